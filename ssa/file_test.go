package ssa

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// A fileCase is one function of a test file, with the directives that follow it.
type fileCase struct {
	text       string
	directives [][2]string
}

func readCases(t *testing.T, path string) []fileCase {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var cases []fileCase
	for line := range strings.Lines(string(data)) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
		switch {
		case strings.HasPrefix(line, "func "):
			cases = append(cases, fileCase{text: line})
		case len(cases) == 0:
		case slices.Contains([]string{"passes", "want", "not", "count", "run"}, key):
			cases[len(cases)-1].directives = append(cases[len(cases)-1].directives, [2]string{key, value})
		default:
			cases[len(cases)-1].text += line
		}
	}
	return cases
}

// TestFiles runs the cases in testdata; docs/compiler.md describes their directives.
func TestFiles(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.ssa")
	if err != nil || len(paths) == 0 {
		t.Fatal("no test files", err)
	}
	for _, path := range paths {
		for _, c := range readCases(t, path) {
			name, _, _ := strings.Cut(strings.TrimPrefix(c.text, "func "), "(")
			t.Run(filepath.Base(path)+"/"+name, c.run)
		}
	}
}

func mustParse(t *testing.T, text string) *Func {
	t.Helper()
	f, err := Parse(text)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return f
}

func (c fileCase) run(t *testing.T) {
	f := mustParse(t, c.text)
	for _, d := range c.directives {
		key, value := d[0], d[1]
		switch key {
		case "passes":
			runPasses(t, f, strings.Fields(value))
		case "run":
			checkRun(t, mustParse(t, c.text), value)
			checkRun(t, f, value)
		default:
			checkText(t, f.String(), key, value)
		}
	}
	once := mustParse(t, f.String()).String()
	if strings.Count(once, "\n") != strings.Count(f.String(), "\n") {
		t.Errorf("the text does not read back:\n%s\n%s", f, once)
	}
}

func runPasses(t *testing.T, f *Func, names []string) {
	t.Helper()
	o := &Options{Verify: true, MaxUnroll: 16, VectorBytes: 32}
	for _, name := range names {
		i := slices.IndexFunc(passes[:], func(p pass) bool { return p.name == name })
		if i < 0 {
			t.Fatalf("no pass is called %s", name)
		}
		passes[i].run(f, o)
		if err := o.after(name, f); err != nil {
			t.Fatalf("%v\n%s", err, f)
		}
	}
}

func checkText(t *testing.T, text, key, pattern string) {
	t.Helper()
	want := 0
	if key == "count" {
		number, rest, _ := strings.Cut(pattern, " ")
		want, _ = strconv.Atoi(number)
		pattern = rest
	}
	got := len(regexp.MustCompile("(?m)"+pattern).FindAllString(text, -1))
	if key == "want" && got == 0 || key != "want" && got != want {
		t.Errorf("%s: %s: found %d times in\n%s", key, pattern, got, text)
	}
}

// checkRun takes a line such as "3 -7 = 4" or "0 = deoptimize".
func checkRun(t *testing.T, f *Func, line string) {
	t.Helper()
	inputs, want, _ := strings.Cut(line, "= ")
	var args []int64
	for word := range strings.FieldsSeq(inputs) {
		n, err := strconv.ParseInt(word, 0, 64)
		if err != nil {
			t.Fatal(err)
		}
		args = append(args, n)
	}
	if got := interpret(f, args); got != want {
		t.Errorf("run: %s: got %s from\n%s", line, got, f)
	}
}
