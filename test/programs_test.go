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
type workshop struct{ jdk, here, classes, launcher, cache string }

func TestPrograms(t *testing.T) {
	here, _ := filepath.Abs("testdata")
	jdk, err := classpath.FindJDK("")
	if err != nil {
		t.Fatal(err)
	}
	w := &workshop{jdk: jdk.Home, here: here, classes: t.TempDir(), launcher: *launcher, cache: t.TempDir()}
	programs := readPrograms(t, here)
	w.build(t, programs)
	for _, p := range programs {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			w.test(t, p)
		})
	}
}

// readPrograms returns the cases that -run may select, so that no other is compiled.
func readPrograms(t *testing.T, folder string) (programs []*program) {
	sources, _ := filepath.Glob(filepath.Join(folder, "*.java"))
	for _, source := range sources {
		p := &program{name: strings.TrimSuffix(filepath.Base(source), ".java"), source: source, directives: map[string][]string{}}
		if !selected(p.name) {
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
	if len(programs) == 0 {
		t.Fatal("no such case")
	}
	return programs
}

func selected(name string) bool {
	levels := strings.Split(flag.Lookup("test.run").Value.String(), "/")
	if len(levels) < 2 {
		return true
	}
	matched, _ := regexp.MatchString(levels[1], name)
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
	return strings.NewReplacer("{classes}", w.classes, "{here}", w.here, "{jdk}", w.jdk).Replace(text)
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
