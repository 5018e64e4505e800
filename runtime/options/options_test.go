package options

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func parse(t *testing.T, line string) *Options {
	t.Helper()
	o, err := Parse(strings.Fields(line)...)
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func TestValues(t *testing.T) {
	o := parse(t, "-Xmx2G -Xss1500 -Xss512k -XX:CompileThreshold=0x10 -XX:-Inline -XX:MaxRAMPercentage=62.5 -XX:Profile=a=b -XX:+UseG1GC")
	if o.MaxHeapSize() != 2<<30 || o.StackSize() != 512<<10 || o.Int(CompileThreshold) != 16 || o.Bool(Inline) ||
		o.Float(MaxRAMPercentage) != 62.5 || o.Text(Profile) != "a=b" || !o.IsSet(Inline) || o.IsSet(UseAVX) {
		t.Errorf("got %+v", o.Flags())
	}
}

func TestErrors(t *testing.T) {
	for line, want := range map[string]string{
		"-Xmxlots":                      "Invalid maximum heap size: -Xmxlots",
		"-Xmx33g":                       "at most 32 GiB",
		"-Xmx9999999999t":               "too large",
		"-Xmx1k":                        "too small",
		"-Xms2g -Xmx1g":                 "larger value than the maximum",
		"-Xss12q":                       "Invalid thread stack size",
		"-Xss4k":                        "too small",
		"-XX:CompileTreshold=5":         "Did you mean 'CompileThreshold'?",
		"-XX:+usezgc":                   "Did you mean 'UseZGC'?",
		"-XX:CompileThreshold=0":        "from 1 to",
		"-XX:+CompileThreshold":         "write -XX:CompileThreshold=VALUE",
		"-XX:Inline=true":               "write -XX:+Inline or -XX:-Inline",
		"-XX:MaxRAMPercentage=NaN":      "not a number",
		"-XX:CompileCommand=print":      "not a method pattern",
		"-XX:CompileCommand=shout,A::b": "must be one of",
		"-XX:":                          "Unrecognized VM option ''",
	} {
		if _, err := Parse(strings.Fields(line)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
	parse(t, "-XX:+NoSuchFlag -Xnothing -XX:+IgnoreUnrecognizedVMOptions")
}

func TestExperiment(t *testing.T) {
	for line, want := range map[string]bool{
		"-XX:+VerifyJIT -XX:TieredStopAtLevel=1 -Xmx1g": false,
		"-Xint": true, "-Xbatch": true, "-XX:CompileThreshold=1000": true, "-XX:CompileCommand=exclude,A::b": true,
	} {
		if parse(t, line).Experiment() != want {
			t.Errorf("%s: want %v", line, want)
		}
	}
}

func TestPatterns(t *testing.T) {
	for pattern, want := range map[string]bool{
		"java.lang.String::indexOf": true, "java/lang/String.index*": true, "java/lang/String,*Of": true, "*::*": true, "*": true,
		"*String::*dex*": true, "java.*.Str*::indexOf(I)I": true, "String::indexOf": false, "*::index": false, "*::*Of*f": false,
	} {
		p, err := ParsePattern(pattern)
		if err != nil || p.Matches("java/lang/String", "indexOf") != want {
			t.Errorf("%s: want %v (error %v)", pattern, want, err)
		}
	}
	o := parse(t, "-XX:CompileCommand=compileonly,A::* -XX:CompileCommand=exclude,A::b -XX:CompileCommand=print,A::c")
	if !o.MayCompile("A", "a") || o.MayCompile("A", "b") || o.MayCompile("B", "a") {
		t.Error("exclude and compileonly")
	}
	if !o.Prints(PrintAssembly, "A", "c") || o.Prints(PrintAssembly, "A", "a") || o.Prints(PrintIR, "A", "c") {
		t.Error("print")
	}
}

func TestAssertions(t *testing.T) {
	a := parse(t, "-ea:a... -da:a.b... -ea:a.b.Kept -ea:... -esa").Assertions
	for class, want := range map[string]bool{"a/X": true, "a/c/X": true, "a/b/c/X": false, "a/b/Kept": true, "X": true, "ab/X": false} {
		if a.Enabled(class, false) != want {
			t.Errorf("%s: want %v", class, want)
		}
	}
	if !a.Enabled("java/lang/String", true) {
		t.Error("-esa")
	}
}

func TestModuleProperties(t *testing.T) {
	o := parse(t, "--add-opens=a/b=c --add-opens=d/e=f --module-path=x --module-path=y --patch-module=m=p:q")
	for key, want := range map[string]string{"jdk.module.addopens.1": "d/e=f", "jdk.module.path": "y", "jdk.module.patch.0": "m=p:q"} {
		if got, _ := o.Property(key); got != want {
			t.Errorf("%s = %q, want %q", key, got, want)
		}
	}
}

func TestLogToFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "gc.log")
	o := parse(t, "-Xlog:gc*,safepoint=debug:file="+path+":time:filecount=5")
	o.Logf(LogGC, "GC(%d)", 1)
	o.Logf(LogCache, "not selected")
	if text, _ := os.ReadFile(path); !strings.HasSuffix(string(text), "s][info][gc] GC(1)\n") {
		t.Errorf("got %q", text)
	}
}

func TestOldSpellingsOfSizes(t *testing.T) {
	if o := parse(t, "-ms16m -mx32m -ss512k"); o.Int(InitialHeapSize) != 16<<20 || o.MaxHeapSize() != 32<<20 || o.StackSize() != 512<<10 {
		t.Errorf("got %d, %d and %d", o.Int(InitialHeapSize), o.MaxHeapSize(), o.StackSize())
	}
}
