package main

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/perf/benchfmt"

	"cortado/bench"
	"cortado/runtime/classpath"
)

// fakeVM acts as the words of its command line say.
const fakeVM = `#!/bin/sh
case "$*" in
*Unknown*) echo "no such flag" >&2; exit 1;;
*-version) exit 0;;
*-Xint*Fails*) echo "<script>broken</script>" >&2; exit 3;;
*-Xint*Hangs) sleep 60;;
*-Xint*Differs) echo other;;
*Varies) echo $$;;
*Threshold=1\ *) sleep 0.2;;
esac
echo result
for n in 9000000 3000000 1000000 1000000; do echo "iteration_ns $n" >&2; done
case "$*" in *CITime*) printf 'Compiler totals\n  methods compiled: 7\n  compile time: %s ms\n  code size: 2048 bytes\n' $$;; esac
`

type outcome struct {
	status         int
	stdout, stderr string
	folder         string
	report         bench.Report
}

func (o *outcome) file(name string) []byte {
	content, _ := os.ReadFile(filepath.Join(o.folder, name))
	return content
}

func try(ctx context.Context, t *testing.T, verb string, arguments ...string) *outcome {
	t.Helper()
	o := &outcome{folder: t.TempDir()}
	vm := filepath.Join(o.folder, "fake vm")
	if err := os.WriteFile(vm, []byte(fakeVM), 0o700); err != nil {
		t.Fatal(err)
	}
	common := []string{verb, "--vm", vm, "--out", o.folder}
	if verb != verbSweep {
		common = append(common, "--hotspot", vm)
	}
	var stdout, stderr bytes.Buffer
	o.status = run(ctx, append(common, arguments...), &stdout, &stderr)
	o.stdout, o.stderr = stdout.String(), stderr.String()
	if content := o.file("results.json"); content != nil {
		if err := json.Unmarshal(content, &o.report); err != nil {
			t.Fatal(err)
		}
	}
	return o
}

func TestCompareWritesEveryForm(t *testing.T) {
	o := try(t.Context(), t, verbCompare, "--", "-cp", ".", "Main")
	if o.status != 0 || !strings.Contains(o.stdout, "the same in every run") || !strings.Contains(o.stderr, "[24/24]") {
		t.Fatalf("%+v", o)
	}
	figures := o.report.Groups[0].Results[0].Figures
	if figures["peakIterationSeconds"].Median != 0.001 || float32(figures["secondsToPeak"].Median) != 0.013 || len(figures["totalSeconds"].Interval) != 2 {
		t.Errorf("figures %v", figures)
	}
	if memory := figures["peakBytes"].Median; memory > 5<<20 {
		t.Errorf("a shell took %v bytes: the harness's own memory was counted", memory)
	}
	lines := 0
	for reader := benchfmt.NewReader(bytes.NewReader(o.file("results.benchstat")), ""); reader.Scan(); {
		if _, ok := reader.Result().(*benchfmt.Result); ok {
			lines++
		}
	}
	if lines != 24 || !bytes.Contains(o.file(bench.PageName), []byte(`alt="warm-up`)) {
		t.Errorf("%d benchstat lines; page %.300s", lines, o.file(bench.PageName))
	}
}

func TestSweepNamesTheBest(t *testing.T) {
	o := try(t.Context(), t, verbSweep, "-XX:CompileThreshold=1,100", "--runs=3", "--", "Main")
	if o.status != 0 || !strings.Contains(o.stdout, "Best total time: CompileThreshold=100.") {
		t.Fatalf("%+v", o)
	}
	if figures := o.report.Groups[0].Results[1].Figures; figures["methodsCompiled"].Median != 7 || figures["codeBytes"].Median != 2048 {
		t.Errorf("figures %v", figures)
	}
}

func TestABadRunIsNeverATime(t *testing.T) {
	for program, want := range map[string]string{"Fails": "exit status 3", "Hangs": "still running after 2s", "Differs": "output differs from that of hotspot"} {
		o := try(t.Context(), t, verbCompare, "--runs=2", "--timeout=2s", "--", program)
		results := o.report.Groups[0].Results
		if o.status != statusFailed || !strings.Contains(o.stdout, want) || len(results[0].Figures) != 0 || len(results[1].Runs) != 2 {
			t.Errorf("%s: %+v", program, o)
		}
	}
	if o := try(t.Context(), t, verbCompare, "--runs=2", "--", "Varies"); o.status != 0 || !strings.Contains(o.stdout, "changes from run to run") {
		t.Errorf("varying output: %+v", o)
	}
}

func TestNamesStayText(t *testing.T) {
	o := try(t.Context(), t, verbCompare, "--runs=1", "--", "=Fails<img>\x1b[2J")
	rows, err := csv.NewReader(bytes.NewReader(o.file("results.csv"))).ReadAll()
	if err != nil || !strings.HasPrefix(rows[1][0], "'=Fails") {
		t.Errorf("CSV %q, %v", rows, err)
	}
	if page := string(o.file(bench.PageName)); strings.Contains(page, "<img>") || !strings.Contains(page, "&lt;script&gt;broken") {
		t.Errorf("page %s", page)
	}
	if strings.Contains(o.stdout+o.stderr, "\x1b") {
		t.Error("an escape reached the terminal")
	}
}

func TestInterruptKeepsFinishedRuns(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer time.AfterFunc(3*time.Second, cancel).Stop()
	o := try(ctx, t, verbCompare, "--settings=hotspot,interpreter", "--", "Hangs")
	if o.status != statusInterrupted || !o.report.Interrupted || len(o.report.Groups[0].Results[0].Runs) != 1 || o.report.Failed() {
		t.Errorf("%+v", o)
	}
}

func TestMistakesAreExplained(t *testing.T) {
	for want, arguments := range map[string][]string{
		"go after --":         {verbCompare, "-cp", ".", "Main"},
		"must be positive":    {verbCompare, "--runs=0"},
		"no setting":          {verbCompare, "--settings=fast"},
		"no kernel matches":   {verbCompare, "--only=Nothing"},
		"needs a flag":        {verbSweep, "--", "Main"},
		"list of values":      {verbSweep, "-XX:+Inline", "--", "Main"},
		"no such flag":        {verbSweep, "-XX:Unknown=1,2", "--", "Main"},
		"--repeat needs":      {verbCompare, "--repeat=2", "--", "Main.java"},
		"there is no command": {"race"},
	} {
		if o := try(t.Context(), t, arguments[0], arguments[1:]...); o.status == 0 || !strings.Contains(o.stderr, want) {
			t.Errorf("%v: status %d, %q", arguments, o.status, o.stderr)
		}
	}
}

func TestRepeatCallsMainInOneVM(t *testing.T) {
	jdk, err := classpath.FindJDK("")
	folder := t.TempDir()
	source := filepath.Join(folder, "Count.java")
	if err == nil {
		err = os.WriteFile(source, []byte(`class Count { static int n; public static void main(String[] a) { if (++n > a.length) throw new Error(); } }`), 0o600)
	}
	if err == nil {
		err = exec.Command(filepath.Join(jdk.Home, "bin", "javac"), source).Run()
	}
	if err != nil {
		t.Fatal(err)
	}
	for repeat, want := range map[string]int{"3": 3, "4": 0} {
		o := try(t.Context(), t, verbCompare, "--hotspot=", "--settings=hotspot", "--runs=1", "--repeat="+repeat, "--", "-cp", folder, "Count", "a", "b", "c")
		if runs := o.report.Groups[0].Results[0].Runs; (len(runs) == 0) != (want == 0) || want > 0 && len(runs[0].Iterations) != want {
			t.Errorf("--repeat=%s: %+v", repeat, o)
		}
	}
}

func TestThePageInABrowser(t *testing.T) {
	browser, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not installed")
	}
	o := try(t.Context(), t, verbCompare, "--runs=1", "--", "Fails<img>")
	arguments := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--user-data-dir=" + filepath.Join(o.folder, "profile"), "--dump-dom", "file://" + filepath.Join(o.folder, bench.PageName),
	}
	if os.Geteuid() == 0 {
		arguments = append(arguments, "--no-sandbox")
	}
	dom, err := exec.CommandContext(t.Context(), browser, arguments...).Output()
	if err != nil {
		t.Fatal(err)
	}
	for element, want := range map[string]int{"<h2>Fails&lt;img&gt;</h2>": 1, "<tr>": 5, "<td>FAILED</td>": 1, "<img": 5, "<script": 0} {
		if got := bytes.Count(dom, []byte(element)); got != want {
			t.Errorf("%d of %s, want %d", got, element, want)
		}
	}
}
