version: "2"

formatters:
  enable: [gofmt]

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable: [bidichk, copyloopvar, durationcheck, errorlint, gochecknoinits, misspell, nolintlint, unconvert, wastedassign]
  settings:
    staticcheck:
      checks:
        - all
        - -ST1003 # names follow the JVM's and the CPU's manuals
        - -ST1005 # errors are shown to users in the words that java uses
        - -QF* # matters of taste
  exclusions:
    presets: [std-error-handling]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
