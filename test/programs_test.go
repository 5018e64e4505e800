package test

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"cortado/runtime/classpath"
	"cortado/runtime/release"
)

var (
	record   = flag.Bool("record", false, "write the expected outputs from the JDK's own java")
	launcher = flag.String("launcher", "", "the cortado to test, instead of building one")
)

// modes are the ways in which each case is run.
var modes = [...]struct{ name, flags string }{
	{"default", ""},
	{"interpreter", "-Xint"},
	{"jit", "-Xbatch -XX:CompileThreshold=20 -XX:BackEdgeThreshold=200 -XX:+VerifyJIT"},
	{"gc", "-XX:StressGC=5000"},
}

// A program is a case with its directives.
type program struct {
	name, source string
	directives   map[string][]string
}

// A workshop holds what all runs share.
type workshop struct{ jdk, release, here, classes, launcher, cache string }

func TestPrograms(t *testing.T) { testAll(t, oldestRelease(t), readPrograms(t, "testdata/*.java")) }

func oldestRelease(t *testing.T) *classpath.JDK { return installed(t, release.Supported()[0]) }

// installed returns a JDK of a release, or skips the test.
func installed(t *testing.T, r *release.Release) *classpath.JDK {
	jdk := classpath.InstalledJDK(r.Number)
	if jdk == nil {
		t.Skipf("JDK %d was not found", r.Number)
	}
	return jdk
}

// TestReleases runs, on each later JDK that is installed, the cases for its features and those that every release shares.
func TestReleases(t *testing.T) {
	onLaterReleases(t, func(t *testing.T, jdk *classpath.JDK) {
		programs := slices.DeleteFunc(readPrograms(t, "testdata/*.java"), func(p *program) bool { return p.directives["releases"] == nil })
		for _, p := range programs {
			p.directives["modes"] = []string{"default"}
		}
		for _, r := range release.Supported()[1:] {
			if r.Number <= jdk.Release {
				programs = append(programs, readPrograms(t, fmt.Sprintf("testdata/java%d/*.java", r.Number))...)
			}
		}
		testAll(t, jdk, programs)
	})
}

// onLaterReleases runs a subtest for each supported release but the oldest, and skips those that are not installed.
func onLaterReleases(t *testing.T, test func(*testing.T, *classpath.JDK)) {
	for _, r := range release.Supported()[1:] {
		t.Run(strconv.Itoa(r.Number), func(t *testing.T) { test(t, installed(t, r)) })
	}
}

// TestInstalledJDKs is what make test prints last: go test shows nothing of a package that passes.
func TestInstalledJDKs(t *testing.T) {
	found := 0
	for _, r := range release.Supported() {
		if jdk := classpath.InstalledJDK(r.Number); jdk == nil {
			fmt.Printf("JDK %d was not found, so it is not tested\n", r.Number)
		} else {
			fmt.Printf("JDK %d is tested in %s\n", r.Number, jdk.Home)
			found++
		}
	}
	if found == 0 {
		t.Error("no supported JDK is installed")
	}
}

func testAll(t *testing.T, jdk *classpath.JDK, programs []*program) {
	if len(programs) == 0 {
		t.Fatal("no such case")
	}
	here, _ := filepath.Abs("testdata")
	w := &workshop{jdk: jdk.Home, release: strconv.Itoa(jdk.Release), here: here, classes: t.TempDir(), launcher: *launcher, cache: t.TempDir()}
	w.build(t, programs)
	for _, p := range programs {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			w.test(t, p)
		})
	}
}

// readPrograms returns the cases that -run may select, so that no other is compiled.
func readPrograms(t *testing.T, patterns ...string) (programs []*program) {
	var sources []string
	for _, pattern := range patterns {
		pattern, _ = filepath.Abs(pattern)
		matches, _ := filepath.Glob(pattern)
		sources = append(sources, matches...)
	}
	for _, source := range sources {
		p := &program{name: strings.TrimSuffix(filepath.Base(source), ".java"), source: source, directives: map[string][]string{}}
		if !selected(t, p.name) {
			continue
		}
		text, err := os.ReadFile(source)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(text)) {
			if key, value, ok := strings.Cut(line, ": "); ok && strings.HasPrefix(key, "// ") {
				p.directives[key[3:]] = append(p.directives[key[3:]], strings.TrimSpace(value))
			}
		}
		programs = append(programs, p)
	}
	return programs
}

func selected(t *testing.T, name string) bool {
	levels, depth := strings.Split(flag.Lookup("test.run").Value.String(), "/"), strings.Count(t.Name(), "/")+1
	if len(levels) <= depth {
		return true
	}
	matched, _ := regexp.MatchString(levels[depth], name)
	return matched
}

func (w *workshop) build(t *testing.T, programs []*program) {
	arguments := []string{"-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8", "-g", "-nowarn", "-d", w.classes}
	for _, p := range programs {
		arguments = append(arguments, p.source)
	}
	mustRun(t, exec.Command(filepath.Join(w.jdk, "bin", "javac"), arguments...))
	if w.launcher == "" && !*record {
		w.launcher = filepath.Join(t.TempDir(), "cortado")
		command := exec.Command("go", "build", "-trimpath", "-o", w.launcher, "../cmd/cortado")
		command.Env = append(os.Environ(), "CGO_ENABLED=0")
		mustRun(t, command)
	}
}

func mustRun(t *testing.T, command *exec.Cmd) {
	t.Helper()
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", command, err, output)
	}
}

func (w *workshop) expand(p *program, text string) string {
	text = strings.ReplaceAll(text, "{main}", "-cp {classes} "+p.name)
	return strings.NewReplacer("{classes}", w.classes, "{here}", w.here, "{jdk}", w.jdk, "{release}", w.release).Replace(text)
}

func (w *workshop) test(t *testing.T, p *program) {
	for _, line := range p.directives["setup"] {
		command := exec.Command("sh", "-ec", w.expand(p, line))
		command.Dir = w.classes
		mustRun(t, command)
	}
	expected := strings.TrimSuffix(p.source, ".java") + ".out"
	if *record {
		if err := os.WriteFile(expected, []byte(w.run(t, p, filepath.Join(w.jdk, "bin", "java"), "")), 0o644); err != nil {
			t.Fatal(err)
		}
		return
	}
	want, err := os.ReadFile(expected)
	if err != nil {
		t.Fatal(err)
	}
	for _, mode := range modes {
		if only := p.directives["modes"]; only == nil || slices.Contains(strings.Fields(only[0]), mode.name) {
			t.Run(mode.name, func(t *testing.T) {
				if got := w.run(t, p, w.launcher, mode.flags); got != string(want) {
					t.Error(firstDifference(got, string(want)))
				}
			})
		}
	}
}

// run makes each of a case's runs, and returns their joined outputs.
func (w *workshop) run(t *testing.T, p *program, vm, flags string) string {
	runs, status := p.directives["run"], 0
	if runs == nil {
		runs = []string{"{main}"}
	}
	if given := p.directives["status"]; given != nil {
		status, _ = strconv.Atoi(given[0])
	}
	var output bytes.Buffer
	for _, line := range runs {
		ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
		command := exec.CommandContext(ctx, vm, strings.Fields(flags+" "+w.expand(p, line))...)
		var errorOutput bytes.Buffer
		command.Dir, command.Stdout, command.Stderr, command.WaitDelay = t.TempDir(), &output, &errorOutput, time.Second
		command.Env = []string{"PATH=" + os.Getenv("PATH"), "JAVA_HOME=" + w.jdk, "XDG_CACHE_HOME=" + w.cache, "LC_ALL=C.UTF-8"}
		for _, variable := range p.directives["env"] {
			command.Env = append(command.Env, w.expand(p, variable))
		}
		err := command.Run()
		cancel()
		if command.ProcessState.ExitCode() != status {
			t.Fatalf("%s: %v, want status %d\n%s%s", command, err, status, &output, &errorOutput)
		}
	}
	return output.String()
}

func firstDifference(got, want string) string {
	gotLines, wantLines := append(strings.Split(got, "\n"), "(the end)"), append(strings.Split(want, "\n"), "(the end)")
	i := 0
	for i < min(len(gotLines), len(wantLines))-1 && gotLines[i] == wantLines[i] {
		i++
	}
	return fmt.Sprintf("line %d:\n got: %s\nwant: %s", i+1, gotLines[i], wantLines[i])
}
