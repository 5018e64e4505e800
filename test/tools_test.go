package test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"cortado/runtime/classpath"
)

// laboratory has a hot loop with an inlined call, a branch that is first taken late, and text that must not become markup.
const laboratory = `public class Laboratory {
    static long step(long x) { return x * 6364136223846793005L / ((x | 1) % 1000 + 1001); }

    static long spin(long x, boolean late) {
        for (int i = 0; i < 1000; i++) x = step(x + i);
        return late ? "<img src=x>".length() : x;
    }

    public static void main(String[] args) {
        long x = 0;
        for (long end = System.nanoTime() + 1_000_000_000L, n = 0; n < 2000 || System.nanoTime() < end; n++) x += spin(x, false);
        spin(x, true);
    }
}
`

// runLaboratory runs that program with flags, and returns its folder.
func runLaboratory(t *testing.T, flags ...string) string {
	jdk, err := classpath.FindJDK("")
	if err != nil {
		t.Fatal(err)
	}
	w := &workshop{jdk: jdk.Home, classes: t.TempDir(), launcher: *launcher}
	source := filepath.Join(w.classes, "Laboratory.java")
	if err := os.WriteFile(source, []byte(laboratory), 0o600); err != nil {
		t.Fatal(err)
	}
	w.build(t, []*program{{source: source}})
	command := exec.Command(w.launcher, append(flags, "-Xshare:off", "-Xbatch", "Laboratory")...)
	command.Dir = w.classes
	mustRun(t, command)
	return w.classes
}

func TestProfileShowsInlinedFrames(t *testing.T) {
	data, err := os.ReadFile(filepath.Join(runLaboratory(t, "-XX:Profile=cpu.pprof", "-XX:CompileCommand=dontinline,Laboratory::spin"), "cpu.pprof"))
	if err != nil {
		t.Fatal(err)
	}
	p, err := profile.ParseData(data)
	if err != nil {
		t.Fatal(err)
	}
	if !slices.ContainsFunc(p.Sample, func(s *profile.Sample) bool {
		lines := s.Location[0].Line
		return len(s.Location) == 2 && len(lines) == 2 && lines[0].Function.Name == "Laboratory::step" && lines[0].Line == 2 &&
			lines[1].Function.Name == "Laboratory::spin" && s.Location[1].Line[0].Function.Name == "Laboratory::main"
	}) {
		t.Errorf("no sample is in step, inlined into spin, called by main:\n%v", p)
	}
}

func TestExplainPage(t *testing.T) {
	path := filepath.Join(runLaboratory(t, "-XX:Explain=Laboratory::sp*"), "explain.html")
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"Line 5: inlined Laboratory::step", "&lt;img src=x&gt;", "Line 6: went back to the interpreter", "idiv"} {
		if !bytes.Contains(page, []byte(want)) {
			t.Errorf("the page lacks %q", want)
		}
	}
	if bytes.Contains(page, []byte("<img")) {
		t.Error("the program's text has become markup")
	}

	t.Run("hover", func(t *testing.T) {
		browser, err := exec.LookPath("chromium")
		if err != nil {
			t.Skip("chromium is not installed")
		}
		const hover = `<script>
			const shown = document.querySelector("main:not([hidden])");
			shown.querySelector('.source [data-line="5"]').dispatchEvent(new MouseEvent("mouseover", {bubbles: true}));
			document.title = "linked:" + [...shown.querySelectorAll(".panes section")].filter(s => s.querySelector(".line")).map(s => s.className);
			</script>`
		if err := os.WriteFile(path, append(page, hover...), 0o600); err != nil {
			t.Fatal(err)
		}
		arguments := strings.Fields("--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking " +
			"--disable-component-update --disable-sync --dump-dom")
		if os.Geteuid() == 0 {
			arguments = append(arguments, "--no-sandbox")
		}
		dom, err := exec.CommandContext(t.Context(), browser, append(arguments, "--user-data-dir="+t.TempDir(), "file://"+path)...).Output()
		if want := "<title>linked:source,bytecode,ssa,machine</title>"; err != nil || !bytes.Contains(dom, []byte(want)) {
			t.Errorf("%v: the page's title is not %s", err, want)
		}
	})
}
