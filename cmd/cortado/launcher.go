package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"cortado/runtime/image"
	"cortado/runtime/options"
)

const sourceLauncher = "jdk.compiler/com.sun.tools.javac.launcher.Main"

// An action is what the command line asks for.
type action uint8

const (
	runJava action = iota
	showHelp
	makeHome
	buildCache
	showCache
	clearCache
)

// A launcher turns a command line and the environment into options.
type launcher struct {
	options *options.Options
	getenv  func(string) (string, bool)
	notes   io.Writer
	home    string // the folder made by --make-home that holds this program, if any

	action          action
	newHome         string
	classPath       string
	source          bool // --source was given
	validateModules bool
	done            bool // an option such as -version makes the rest of the line irrelevant
}

func newLauncher(getenv func(string) (string, bool), notes io.Writer) *launcher {
	return &launcher{options: options.New(), getenv: getenv, notes: notes}
}

// read takes the whole command line. Later options win, in this order: JAVA_TOOL_OPTIONS,
// JDK_JAVA_OPTIONS, the command line, _JAVA_OPTIONS.
func (l *launcher) read(command []string) error {
	l.options.JDK = l.home
	l.classPath, _ = l.getenv("CLASSPATH")
	arguments, launcherOptions := command[1:], []string(nil)
	if t := findTool(filepath.Base(command[0])); t != nil {
		arguments = l.toolArguments(t, arguments)
	} else {
		var err error
		if launcherOptions, err = l.variable("JDK_JAVA_OPTIONS", "NOTE: "); err != nil {
			return err
		}
	}
	if err := l.applyVariable("JAVA_TOOL_OPTIONS"); err != nil {
		return err
	}
	if err := l.parse(&words{rest: launcherOptions}); err != nil {
		return err
	}
	if l.options.Launch.Mode != options.LaunchNothing || l.done {
		return errors.New("Error: JDK_JAVA_OPTIONS may not name the program, or hold an option that ends the run")
	}
	if err := l.parse(&words{rest: arguments}); err != nil {
		return err
	}
	if err := l.applyVariable("_JAVA_OPTIONS"); err != nil {
		return err
	}
	for _, agent := range l.options.Agents {
		if err := checkJar(agent.Jar); err != nil {
			return err
		}
	}
	l.describeLaunch()
	return l.options.Finish()
}

// variable returns the words of an environment variable, and tells the user that it is in effect.
func (l *launcher) variable(name, prefix string) ([]string, error) {
	text, ok := l.getenv(name)
	if !ok || (text == "" && prefix == "") {
		return nil, nil
	}
	fmt.Fprintf(l.notes, "%sPicked up %s: %s\n", prefix, name, text)
	list, ok := splitVariable(text)
	if !ok {
		return nil, fmt.Errorf("Error: Unmatched quote in environment variable %s", name)
	}
	return list, nil
}

func (l *launcher) applyVariable(name string) error {
	list, err := l.variable(name, "")
	if err != nil {
		return err
	}
	return l.applyAll(list)
}

func (l *launcher) applyAll(list []string) error {
	for _, argument := range list {
		if err := l.apply(argument); err != nil {
			return err
		}
	}
	return nil
}

// apply passes an option to the VM.
func (l *launcher) apply(argument string) error {
	if path, ok := strings.CutPrefix(argument, "-Djava.class.path="); ok {
		l.classPath = path
		return nil
	}
	if path, ok := strings.CutPrefix(argument, "-XX:VMOptionsFile="); ok {
		return l.applyFile(path)
	}
	return l.options.Apply(argument)
}

func (l *launcher) applyFile(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("Could not open options file: %w", err)
	}
	list, ok := splitVariable(strings.TrimPrefix(string(data), byteOrderMark))
	if !ok || strings.Contains(string(data), "-XX:VMOptionsFile=") {
		return fmt.Errorf("Error: the options file %s has an unmatched quote, or names another options file", path)
	}
	return l.applyAll(list)
}

// parse reads options up to and including the program's name.
func (l *launcher) parse(w *words) error {
	for !l.done {
		word, ok, err := w.next()
		if !ok {
			return err
		}
		if !strings.HasPrefix(word, "-") {
			return l.target(word, w)
		}
		if l.option(word) {
			continue
		}
		if err := l.optionWithValue(word, w); err != nil {
			return err
		}
	}
	return nil
}

// option handles the launcher's options that take no separate value, and reports whether word is one.
func (l *launcher) option(word string) bool {
	launch := &l.options.Launch
	switch word {
	case "-jar":
		launch.Mode = options.LaunchJar
	case "-h", "-?", "-help", "--help", "-X", "--help-extra":
		l.action, l.done = showHelp, true
	case "-version", "--version", "-fullversion", "--full-version":
		l.ask(options.ShowVersion, "", word[1] == '-')
		l.done, launch.Mode = true, options.LaunchNothing
	case "-showversion", "--show-version":
		l.ask(options.ShowVersion, "", word[1] == '-')
	case "--list-modules":
		l.ask(options.ListModules, "", true)
	case image.BuildOption:
		l.action = buildCache
	case "--cache-info":
		l.action, l.done = showCache, true
	case "--cache-clear":
		l.action, l.done = clearCache, true
	case "--dry-run":
		launch.DryRun = true
	case "--validate-modules":
		l.options.SetProperty("jdk.module.validation", "true")
		l.validateModules = true
	case "--show-module-resolution":
		l.options.SetProperty("jdk.module.showModuleResolution", "true")
	case "-Xdiag":
		l.options.SetProperty("sun.java.launcher.diag", "true")
	default:
		if word == "-XshowSettings" || strings.HasPrefix(word, "-XshowSettings:") {
			l.ask(options.ShowSettings, word, false)
			return true
		}
		return strings.HasPrefix(word, "-splash:") // there is no splash screen
	}
	return true
}

func (l *launcher) ask(kind options.QueryKind, argument string, toStdout bool) {
	launch := &l.options.Launch
	launch.Queries = append(launch.Queries, options.Query{Kind: kind, Argument: argument, ToStdout: toStdout})
}

// longName returns the long form of an option that takes a value, or "" for any other word.
func longName(name string) string {
	switch name {
	case "-cp", "-classpath":
		return "--class-path"
	case "-p":
		return "--module-path"
	case "-m":
		return "--module"
	case "-d":
		return "--describe-module"
	case "--class-path", "--module", "--describe-module", "--source", "--jdk", "--make-home":
		return name
	}
	if options.IsModuleOption(name) {
		return name
	}
	return ""
}

// optionWithValue handles "-cp value", "--name value" and "--name=value", and hands any other word to the VM.
func (l *launcher) optionWithValue(word string, w *words) error {
	name, value, ok := word, "", false
	if strings.HasPrefix(word, "--") {
		name, value, ok = strings.Cut(word, "=")
	}
	long := longName(name)
	if long == "" {
		return l.apply(word)
	}
	if !ok {
		var err error
		if value, ok, err = w.next(); err != nil {
			return err
		}
	}
	if !ok || (long != "--class-path" && (value == "" || value[0] == '-')) {
		return fmt.Errorf("Error: %s requires a value", name)
	}
	switch long {
	case "--class-path":
		l.classPath = value
	case "--module":
		l.options.Launch.Mode = options.LaunchModule
		return l.target(value, w)
	case "--describe-module":
		l.ask(options.DescribeModule, value, true)
	case "--source":
		l.source = true
		return l.apply("-Djdk.internal.javac.source=" + value)
	case "--jdk":
		l.options.JDK = value
	case "--make-home":
		l.action, l.newHome, l.done = makeHome, value, true
	default:
		return l.apply(long + "=" + value)
	}
	return nil
}

// target takes the program's name, and leaves the remaining words to the program.
func (l *launcher) target(name string, w *words) error {
	launch := &l.options.Launch
	launch.Name, launch.Arguments, l.done = name, w.remaining(), true
	switch {
	case launch.Mode != options.LaunchNothing && l.source:
		return errors.New("Error: --source cannot be used with -jar or --module")
	case launch.Mode == options.LaunchJar:
		l.classPath = name
		return checkJar(name)
	case launch.Mode == options.LaunchModule:
		module, _, _ := strings.Cut(name, "/")
		return l.apply("-Djdk.module.main=" + module)
	case l.source || (strings.HasSuffix(name, ".java") && exists(name)):
		launch.Mode, launch.Name = options.LaunchSource, sourceLauncher
		launch.Arguments = append([]string{name}, launch.Arguments...)
		return l.apply("--add-modules=ALL-DEFAULT")
	}
	launch.Mode = options.LaunchClass
	return nil
}

// describeLaunch defines the properties by which the class library knows how it was started.
func (l *launcher) describeLaunch() {
	o := l.options
	if o.Launch.Name == "" {
		o.Launch.Mode = options.LaunchNothing
	}
	if o.Launch.Mode != options.LaunchJar {
		l.classPath = expandWildcards(l.classPath)
	}
	o.SetProperty("java.class.path", l.classPath)
	if o.Launch.Mode != options.LaunchNothing {
		o.SetProperty("sun.java.command", strings.Join(append([]string{o.Launch.Name}, o.Launch.Arguments...), " "))
	}
	o.SetProperty("sun.java.launcher", "SUN_STANDARD")
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// expandWildcards replaces each DIR/* of a class path with the jars in DIR. They come in the
// folder's own order, as with java, since which of two copies of a class wins depends on it.
func expandWildcards(classPath string) string {
	entries := strings.Split(classPath, ":")
	for i, entry := range entries {
		folder, wild := strings.CutSuffix(entry, "*")
		if wild && (folder == "" || strings.HasSuffix(folder, "/")) && !exists(entry) {
			if jars := listJars(folder); len(jars) > 0 {
				entries[i] = strings.Join(jars, ":")
			}
		}
	}
	return strings.Join(entries, ":")
}

func listJars(folder string) (jars []string) {
	file, err := os.Open(folder + ".")
	if err != nil {
		return nil
	}
	defer file.Close()
	names, _ := file.Readdirnames(0)
	for _, name := range names {
		if (strings.HasSuffix(name, ".jar") || strings.HasSuffix(name, ".JAR")) && !strings.Contains(name, ":") {
			jars = append(jars, folder+name)
		}
	}
	return jars
}
