package options

import (
	"slices"
	"strings"
)

// Options is everything a VM needs to start. Make one with [New].
type Options struct {
	// JDK is the folder whose lib/modules is the class library; if empty, JAVA_HOME or PATH decides.
	JDK string
	// Launcher is the path of the running cortado command, which can build a boot image. Without one there is no cache.
	Launcher string
	// Properties are the system properties that the command line defines, in order, each key once.
	// They include java.class.path, sun.java.command and the jdk.module.* forms of the module options.
	Properties []Property
	// InputArguments are the VM options as given, for RuntimeMXBean and jdk.internal.misc.VM.
	InputArguments []string

	Mode         Mode
	Verify       bool // verify classes from outside the JDK
	Share        bool // use the boot image and the warm cache
	Preview      bool // accept class files that use preview features
	Finalization bool // run finalize methods
	Assertions   Assertions

	BootAppend   []string // folders and jars that the boot loader searches after the JDK
	PatchModules []Patch
	Agents       []Agent
	Logs         []Log

	Launch Launch

	flags    [flagCount]setting
	commands []compileCommand
	unknown  error // the first option not recognised, reported by Finish
}

// A Property is a system property.
type Property struct{ Key, Value string }

// A Mode says how methods are run.
type Mode uint8

// The execution modes.
const (
	Mixed       Mode = iota // interpret, and compile what is hot
	Interpreted             // -Xint
	Compiled                // -Xcomp: compile each method at its first call
)

// String returns the mode as java.vm.info gives it.
func (m Mode) String() string {
	return [...]string{"mixed mode", "interpreted mode", "compiled mode"}[m]
}

// A Patch is one --patch-module option.
type Patch struct {
	Module string
	Path   []string
}

// An Agent is one -javaagent option.
type Agent struct {
	Jar          string
	Arguments    string
	HasArguments bool // premain gets null, not "", without an equals sign
}

// A LaunchMode says what kind of thing is run. The numbers are sun.launcher.LauncherHelper's.
type LaunchMode int32

// The launch modes.
const (
	LaunchNothing LaunchMode = iota
	LaunchClass
	LaunchJar
	LaunchModule
	LaunchSource
)

// Launch is what the launcher asks of a booted VM.
type Launch struct {
	Mode LaunchMode
	// Name is what LauncherHelper.checkAndLoadMain takes: a class, a jar's path or module[/class].
	// For LaunchSource it is the JDK's source launcher, and the file is the first argument.
	Name      string
	Arguments []string

	// Queries are answered in order after the boot and before the program, if there is one.
	Queries []Query
	// DryRun stops after loading the main class.
	DryRun bool
}

// A Query is a launcher option that prints something that only a booted VM knows.
type Query struct {
	Kind     QueryKind
	Argument string
	ToStdout bool // else to standard error
}

// A QueryKind tells queries apart.
type QueryKind uint8

// The queries.
const (
	ShowSettings QueryKind = iota // Argument is the whole option
	ShowVersion
	ListModules
	DescribeModule // Argument is the module
)

// New returns the default options.
func New() *Options {
	o := &Options{Verify: true, Share: true, Finalization: true}
	for i := range table {
		o.flags[i].number = table[i].value
	}
	return o
}

// MaxHeapSize returns -Xmx in bytes, or 0 if the heap is to be sized by the machine's memory.
func (o *Options) MaxHeapSize() int { return o.Int(MaxHeapSize) }

// StackSize returns -Xss in bytes.
func (o *Options) StackSize() int {
	if size := o.Int(ThreadStackSize); size > 0 {
		return size << 10
	}
	return int(table[ThreadStackSize].value) << 10
}

// Property returns the value that the command line gave a system property.
func (o *Options) Property(key string) (value string, ok bool) {
	if i := o.propertyIndex(key); i >= 0 {
		return o.Properties[i].Value, true
	}
	return "", false
}

// SetProperty defines a system property, replacing an earlier value.
func (o *Options) SetProperty(key, value string) {
	if i := o.propertyIndex(key); i >= 0 {
		o.Properties[i].Value = value
	} else {
		o.Properties = append(o.Properties, Property{key, value})
	}
}

func (o *Options) propertyIndex(key string) int {
	return slices.IndexFunc(o.Properties, func(p Property) bool { return p.Key == key })
}

// Assertions holds the -ea, -da, -esa and -dsa options.
type Assertions struct {
	User, System bool            // the defaults outside and inside the boot loader
	Classes      []AssertionRule // in command-line order; names use dots
	Packages     []AssertionRule // the unnamed package is ""
}

// An AssertionRule turns assertions on or off for a class, or for a package and those below it.
type AssertionRule struct {
	Name    string
	Enabled bool
}

// Enabled answers Class.desiredAssertionStatus0. The name may use dots or slashes; system says that
// the boot loader defined the class.
func (a *Assertions) Enabled(class string, system bool) bool {
	name := strings.ReplaceAll(class, "/", ".")
	if enabled, ok := lastRule(a.Classes, name); ok {
		return enabled
	}
	for {
		name = name[:max(strings.LastIndexByte(name, '.'), 0)]
		if enabled, ok := lastRule(a.Packages, name); ok {
			return enabled
		}
		if !strings.Contains(name, ".") {
			break
		}
	}
	if system {
		return a.System
	}
	return a.User
}

func lastRule(rules []AssertionRule, name string) (enabled, ok bool) {
	for _, rule := range slices.Backward(rules) {
		if rule.Name == name {
			return rule.Enabled, true
		}
	}
	return false, false
}

func (a *Assertions) add(target string, enabled bool) {
	if name, ok := strings.CutSuffix(target, "..."); ok {
		a.Packages = append(a.Packages, AssertionRule{name, enabled})
	} else if target != "" {
		a.Classes = append(a.Classes, AssertionRule{target, enabled})
	} else {
		a.User = enabled
	}
}
