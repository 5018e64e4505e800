package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cortado/runtime/classpath"
)

// homeMark is the file by which --make-home knows a folder as its own, and may renew it.
const homeMark = "cortado-home"

// A tool is a program of the JDK's bin folder. Started under that name, the launcher runs its main class.
type tool struct {
	name, main string
	allModules bool // it resolves the default root modules, for the plug-ins that it loads
}

var tools = [...]tool{
	{"jar", "jdk.jartool/sun.tools.jar.Main", false},
	{"jarsigner", "jdk.jartool/sun.security.tools.jarsigner.Main", false},
	{"javac", "jdk.compiler/com.sun.tools.javac.Main", true},
	{"javadoc", "jdk.javadoc/jdk.javadoc.internal.tool.Main", true},
	{"javap", "jdk.jdeps/com.sun.tools.javap.Main", false},
	{"jdeprscan", "jdk.jdeps/com.sun.tools.jdeprscan.Main", false},
	{"jdeps", "jdk.jdeps/com.sun.tools.jdeps.Main", false},
	{"jimage", "jdk.jlink/jdk.tools.jimage.Main", false},
	{"jlink", "jdk.jlink/jdk.tools.jlink.internal.Main", true},
	{"jmod", "jdk.jlink/jdk.tools.jmod.Main", false},
	{"jpackage", "jdk.jpackage/jdk.jpackage.main.Main", false},
	{"jrunscript", "java.scripting/com.sun.tools.script.shell.Main", true},
	{"keytool", "java.base/sun.security.tools.keytool.Main", false},
	{"rmiregistry", "java.rmi/sun.rmi.registry.RegistryImpl", false},
	{"serialver", "jdk.compiler/sun.tools.serialver.SerialVer", false},
}

func findTool(name string) *tool {
	if i := slices.IndexFunc(tools[:], func(t tool) bool { return t.name == name }); i >= 0 {
		return &tools[i]
	}
	return nil
}

// toolArguments rewrites a tool's command line as the launcher's. -Joption goes to the VM.
func (l *launcher) toolArguments(t *tool, arguments []string) []string {
	var forVM, forTool []string
	if l.classPath != "" {
		forVM = append(forVM, "-Denv.class.path="+expandWildcards(l.classPath))
	}
	if t.allModules {
		forVM = append(forVM, "--add-modules=ALL-DEFAULT")
	}
	l.classPath = ""
	for i, argument := range arguments {
		option, isOption := strings.CutPrefix(argument, "-J")
		switch {
		case isOption && option != "":
			forVM = append(forVM, option)
		case i > 0 && longName(arguments[i-1]) == "--class-path":
			forTool = append(forTool, expandWildcards(argument))
		case strings.HasPrefix(argument, "--class-path="):
			forTool = append(forTool, "--class-path="+expandWildcards(strings.TrimPrefix(argument, "--class-path=")))
		default:
			forTool = append(forTool, argument)
		}
	}
	return slices.Concat(forVM, []string{"-Dapplication.home=" + l.home, "-m", t.main}, forTool)
}

// ownHome returns the home that this program is the bin/java of, or "".
func ownHome(program string) string {
	if filepath.Base(program) != "java" {
		return ""
	}
	if home := filepath.Dir(filepath.Dir(program)); exists(filepath.Join(home, homeMark)) {
		return home
	}
	return ""
}

func makeHomeFor(home, namedJDK string) error {
	jdk, err := classpath.FindJDK(namedJDK)
	if err == nil {
		err = writeHome(home, jdk.Home)
	}
	if err != nil {
		return fmt.Errorf("Error: cannot make a home in %s: %w", home, err)
	}
	return nil
}

// writeHome makes a folder shaped like a JDK. Its bin/java is a copy of this program, not a link,
// because scripts find JAVA_HOME by resolving the links to java.
func writeHome(home, jdk string) error {
	if exists(filepath.Join(jdk, homeMark)) {
		return fmt.Errorf("%s is itself a cortado home: name the real JDK with --jdk=DIR", jdk)
	}
	if entries, _ := os.ReadDir(home); len(entries) > 0 && !exists(filepath.Join(home, homeMark)) {
		return errors.New("the folder is not empty")
	}
	return fillHome(home, jdk)
}

func fillHome(home, jdk string) error {
	bin, lib := filepath.Join(home, "bin"), filepath.Join(home, "lib")
	if err := errors.Join(os.MkdirAll(bin, 0o755), os.MkdirAll(lib, 0o755)); err != nil {
		return err
	}
	errs := []error{
		os.WriteFile(filepath.Join(home, homeMark), []byte(jdk+"\n"), 0o644),
		linkEntries(home, jdk, "bin", "lib"),
		linkEntries(lib, filepath.Join(jdk, "lib"), "server", "client", "jvm.cfg"),
		copyProgram(filepath.Join(bin, "java")),
	}
	for _, t := range tools {
		errs = append(errs, relink("java", filepath.Join(bin, t.name)))
	}
	return errors.Join(errs...)
}

// linkEntries links everything in a folder of the JDK but the names left out.
func linkEntries(to, from string, leftOut ...string) error {
	entries, err := os.ReadDir(from)
	for _, entry := range entries {
		if name := entry.Name(); err == nil && !slices.Contains(leftOut, name) {
			err = relink(filepath.Join(from, name), filepath.Join(to, name))
		}
	}
	return err
}

// relink makes a symbolic link, replacing an older link and nothing else.
func relink(target, path string) error {
	if _, err := os.Readlink(path); err == nil {
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	return os.Symlink(target, path)
}

// copyProgram replaces path by renaming, since the old copy may be running.
func copyProgram(path string) error {
	program, err := os.ReadFile("/proc/self/exe")
	if err != nil {
		return err
	}
	if err := os.WriteFile(path+".new", program, 0o755); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}
