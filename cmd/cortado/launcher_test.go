package main

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"cortado/runtime/options"
)

func launch(environment map[string]string, command ...string) (l *launcher, notes string, err error) {
	var written strings.Builder
	l = newLauncher(func(name string) (string, bool) { value, ok := environment[name]; return value, ok }, &written)
	err = l.read(command)
	return l, written.String(), err
}

func inFolderWith(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestLaunchTargets(t *testing.T) {
	inFolderWith(t, map[string]string{"a.jar": zipEndSignature + strings.Repeat("\x00", 18), "A.java": "", "lib/x.jar": "", "lib/y.txt": "", "args": "-cp 'a b'\r\nMain @one"})
	for _, test := range []struct {
		command   string
		want      options.Launch
		classPath string
	}{
		{"-cp x Main -cp @y", options.Launch{Mode: options.LaunchClass, Name: "Main", Arguments: []string{"-cp", "@y"}}, "x"},
		{"--class-path=lib/*:none/* Main", options.Launch{Mode: options.LaunchClass, Name: "Main"}, "lib/x.jar:none/*"},
		{"-cp x -jar -Xint a.jar", options.Launch{Mode: options.LaunchJar, Name: "a.jar"}, "a.jar"},
		{"-p mods -m m/p.C -x", options.Launch{Mode: options.LaunchModule, Name: "m/p.C", Arguments: []string{"-x"}}, "env"},
		{"A.java 1", options.Launch{Mode: options.LaunchSource, Name: sourceLauncher, Arguments: []string{"A.java", "1"}}, "env"},
		{"B.java", options.Launch{Mode: options.LaunchClass, Name: "B.java"}, "env"},
		{"@args @two", options.Launch{Mode: options.LaunchClass, Name: "Main", Arguments: []string{"@one", "@two"}}, "a b"},
		{"@@odd", options.Launch{Mode: options.LaunchClass, Name: "@odd"}, "env"},
		{"--disable-@files @args", options.Launch{Mode: options.LaunchClass, Name: "@args"}, "env"},
		{"--version Main", options.Launch{Queries: []options.Query{{Kind: options.ShowVersion, ToStdout: true}}}, "env"},
	} {
		l, _, err := launch(map[string]string{"CLASSPATH": "env"}, strings.Fields("cortado "+test.command)...)
		if err != nil {
			t.Errorf("%s: %v", test.command, err)
			continue
		}
		classPath, _ := l.options.Property("java.class.path")
		if !reflect.DeepEqual(l.options.Launch, test.want) || classPath != test.classPath {
			t.Errorf("%s: got %+v with class path %q", test.command, l.options.Launch, classPath)
		}
	}
}

func TestBadCommandLines(t *testing.T) {
	inFolderWith(t, map[string]string{"wide": "\xff\xfe-\x00D\x00"})
	for command, want := range map[string]string{
		"-cp":                       "-cp requires a value",
		"--add-opens -cp x":         "--add-opens requires a value",
		"-jar absent.jar":           "Unable to access jarfile absent.jar",
		"-jar wide":                 "Invalid or corrupt jarfile wide",
		"-javaagent:wide M":         "Invalid or corrupt jarfile wide",
		"@absent":                   "could not open `absent'",
		"@wide":                     "save it as UTF-8",
		"--clas-path x Main":        "Did you mean '--class-path'?", //nolint:misspell // that is the test
		"--source 17 -jar wide":     "cannot be used with -jar",
		"-agentlib:jdwp=server=y M": "-agentlib:jdwp=server=y is not supported",
	} {
		if _, _, err := launch(nil, strings.Fields("cortado "+command)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", command, err, want)
		}
	}
}

func TestEnvironmentOrder(t *testing.T) {
	l, notes, err := launch(map[string]string{
		"JAVA_TOOL_OPTIONS": "-Da=tool -Db=tool -Dc=tool -Dd=tool",
		"JDK_JAVA_OPTIONS":  `"-Db=two words" -Dc=launcher`,
		"_JAVA_OPTIONS":     "-Dd=last",
	}, "cortado", "-Dc=line", "-Dd=line", "Main")
	if err != nil {
		t.Fatal(err)
	}
	for key, want := range map[string]string{"a": "tool", "b": "two words", "c": "line", "d": "last"} {
		if got, _ := l.options.Property(key); got != want {
			t.Errorf("%s = %q, want %q", key, got, want)
		}
	}
	if !strings.HasPrefix(notes, "NOTE: Picked up JDK_JAVA_OPTIONS: \"-Db=two words\" -Dc=launcher\nPicked up JAVA_TOOL_OPTIONS: ") {
		t.Errorf("notes: %q", notes)
	}
	if _, _, err := launch(map[string]string{"JDK_JAVA_OPTIONS": "Evil"}, "cortado", "Main"); err == nil {
		t.Error("JDK_JAVA_OPTIONS chose the main class")
	}
}

func TestArgumentFileSyntax(t *testing.T) {
	for text, want := range map[string][]string{
		"a  b\r\n\tc":                {"a", "b", "c"},
		"# all\na # rest\nb":         {"a", "b"},
		`"a#b" x'y "z"'w ""`:         {"a#b", `xy "z"w`, ""},
		`"t\tn\n\\\q" c:\dir`:        {"t\tn\n\\q", `c:\dir`},
		"\"one \\\r\n    two\" next": {"one two", "next"},
		"\"open\nnext":               {"open", "next"},
	} {
		if got := splitArgumentFile(text); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestToolName(t *testing.T) {
	l, _, err := launch(nil, "/home/bin/javac", "-J-Xmx64m", "-d", "out", "@sources")
	if err != nil {
		t.Fatal(err)
	}
	got := l.options.Launch
	if got.Name != "jdk.compiler/com.sun.tools.javac.Main" || !slices.Equal(got.Arguments, []string{"-d", "out", "@sources"}) || l.options.MaxHeapSize() != 64<<20 {
		t.Errorf("got %+v with -Xmx%d", got, l.options.MaxHeapSize())
	}
}

func TestMakeHome(t *testing.T) {
	inFolderWith(t, map[string]string{"jdk/lib/modules": "", "jdk/lib/server/libjvm.so": "", "jdk/release": "", "used/notes": ""})
	jdk, _ := filepath.Abs("jdk")
	for range 2 {
		if err := writeHome("home", jdk); err != nil {
			t.Fatal(err)
		}
	}
	if !exists("home/lib/modules") || !exists("home/bin/javac") || !exists("home/release") || exists("home/lib/server") {
		t.Error("the home is not shaped like a JDK without HotSpot")
	}
	if err := writeHome("used", jdk); err == nil {
		t.Error("wrote into a folder that holds the user's files")
	}
}
