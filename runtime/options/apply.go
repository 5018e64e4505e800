package options

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// minimumStack is the smallest -Xss on which the class library can start.
const minimumStack = 136 << 10

// minimumHeap is the smallest -Xmx on which the class library can start.
const minimumHeap = 2 << 20

// moduleOptions gives the system property that each module option becomes. A property that ends in
// a dot is numbered, so its option may be repeated.
var moduleOptions = [...]struct{ option, property string }{
	{"--module-path", "jdk.module.path"},
	{"--upgrade-module-path", "jdk.module.upgrade.path"},
	{"--limit-modules", "jdk.module.limitmods"},
	{"--add-modules", "jdk.module.addmods."},
	{"--add-reads", "jdk.module.addreads."},
	{"--add-exports", "jdk.module.addexports."},
	{"--add-opens", "jdk.module.addopens."},
	{"--patch-module", "jdk.module.patch."},
	{"--enable-native-access", "jdk.module.enable.native.access."},
}

// IsModuleOption reports whether name, such as "--add-opens", takes a value after "=".
func IsModuleOption(name string) bool { return moduleProperty(name) != "" }

func moduleProperty(option string) string {
	for _, m := range moduleOptions {
		if m.option == option {
			return m.property
		}
	}
	return ""
}

// Parse returns the options that result from a list of VM options.
func Parse(arguments ...string) (*Options, error) {
	o := New()
	for _, argument := range arguments {
		if err := o.Apply(argument); err != nil {
			return nil, err
		}
	}
	return o, o.Finish()
}

// Apply takes one VM option, such as "-Xmx1g" or "--add-opens=java.base/java.lang=ALL-UNNAMED".
// An unknown option is reported by [Options.Finish], since a later one may ask to ignore it.
func (o *Options) Apply(argument string) error {
	o.InputArguments = append(o.InputArguments, argument)
	err := o.apply(argument)
	if _, unknown := errors.AsType[*UnknownError](err); !unknown {
		return err
	}
	if o.unknown == nil {
		o.unknown = err
	}
	return nil
}

// Finish checks the options against each other, derives what follows from them and opens the logs.
func (o *Options) Finish() error {
	if o.unknown != nil && !o.Bool(IgnoreUnrecognizedVMOptions) {
		return o.unknown
	}
	switch limit := o.MaxHeapSize(); {
	case o.IsSet(MaxHeapSize) && limit < minimumHeap:
		return fmt.Errorf("The maximum heap size of %d bytes is too small: give at least -Xmx%dm", limit, minimumHeap>>20)
	case limit > 0 && o.Int(InitialHeapSize) > limit:
		return errors.New("Initial heap size set to a larger value than the maximum heap size")
	case o.StackSize() < minimumStack:
		return fmt.Errorf("The Java thread stack size specified is too small. Specify at least %dk", minimumStack>>10)
	}
	if o.IsSet(Explain) {
		if o.Mode == Interpreted {
			return errors.New("-XX:Explain shows compiled code, and -Xint compiles none: try -XX:+TraceFrames")
		}
		if _, err := ParsePattern(o.Text(Explain)); err != nil {
			return fmt.Errorf("Improperly specified VM option 'Explain': %w", err)
		}
	}
	if o.IsSet(MaxDirectMemorySize) {
		o.SetProperty("sun.nio.MaxDirectMemorySize", strconv.Itoa(o.Int(MaxDirectMemorySize)))
	}
	if len(o.BootAppend) > 0 {
		o.SetProperty("jdk.boot.class.path.append", strings.Join(o.BootAppend, ":"))
	}
	if len(o.Agents) > 0 {
		o.addNumbered("jdk.module.addmods.", "java.instrument")
	}
	if slices.ContainsFunc(o.Properties, func(p Property) bool { return strings.HasPrefix(p.Key, "com.sun.management") }) {
		o.addNumbered("jdk.module.addmods.", "jdk.management.agent")
	}
	return o.openLogs()
}

func (o *Options) apply(argument string) error {
	if o.applySwitch(argument) {
		return nil
	}
	if definition, ok := strings.CutPrefix(argument, "-D"); ok {
		key, value, _ := strings.Cut(definition, "=")
		o.SetProperty(key, value)
		return nil
	}
	if name, value, _ := strings.Cut(argument, "="); IsModuleOption(name) {
		return o.applyModuleOption(name, value)
	} else if name == "--illegal-access" {
		return nil // without effect since Java 17
	}
	if size := strings.TrimLeft(argument, "-msx"); size != "" && size[0] >= '0' && size[0] <= '9' {
		if old := strings.TrimSuffix(argument, size); old == "-mx" || old == "-ms" || old == "-ss" {
			argument = "-X" + argument[1:] // old start scripts still spell them so
		}
	}
	if len(argument) >= len("-Xmx") {
		switch argument[:4] {
		case "-Xmx":
			return o.applySize(argument, MaxHeapSize, "maximum heap")
		case "-Xms":
			return o.applySize(argument, InitialHeapSize, "initial heap")
		case "-Xmn":
			return o.applySize(argument, MaxNewSize, "young generation")
		case "-Xss":
			return o.applyStackSize(argument)
		}
	}
	name, value, _ := strings.Cut(argument, ":")
	return o.applyWithValue(argument, name, value)
}

const unsafeAccess = "--sun-misc-unsafe-memory-access="

// applySwitch handles the options that take no value or one of a few, and reports whether argument is one.
func (o *Options) applySwitch(argument string) bool {
	switch argument {
	case "-Xint":
		o.Mode = Interpreted
	case "-Xmixed":
		o.Mode = Mixed
	case "-Xcomp":
		o.Mode = Compiled
		o.SetBool(BackgroundCompilation, false)
	case "-Xbatch":
		o.SetBool(BackgroundCompilation, false)
	case "-Xrs":
		o.SetBool(ReduceSignalUsage, true)
	case "-Xshare:off", "-Xshare:on", "-Xshare:auto":
		o.Share = argument != "-Xshare:off"
	case "-noverify", "-Xverify:none", "-XX:-BytecodeVerificationRemote":
		o.Verify = false
	case "-verify", "-Xverify", "-Xverify:all", "-Xverify:remote", "-XX:+BytecodeVerificationRemote":
		o.Verify = true
	case "--enable-preview":
		o.Preview = true
	case "--finalization=enabled", "--finalization=disabled":
		o.Finalization = argument == "--finalization=enabled"
	case "--illegal-native-access=allow", "--illegal-native-access=warn", "--illegal-native-access=deny":
		o.SetProperty("jdk.module.illegal.native.access", strings.TrimPrefix(argument, "--illegal-native-access="))
	case unsafeAccess + "allow", unsafeAccess + "warn", unsafeAccess + "debug", unsafeAccess + "deny":
		o.SetProperty("sun.misc.unsafe.memory.access", strings.TrimPrefix(argument, unsafeAccess))
	case "-esa", "-enablesystemassertions":
		o.Assertions.System = true
	case "-dsa", "-disablesystemassertions":
		o.Assertions.System = false
	case "-verbose", "-verbose:class":
		o.applyLog("class+load,class+unload")
	case "-verbose:gc", "-verbosegc", "-XX:+PrintGC", "-XX:+PrintGCDetails":
		o.applyLog("gc")
	case "-verbose:jni":
		o.applyLog("jni+resolve")
	case "-server", "-client", "-Xnoclassgc", "-Xcheck:jni", "-Xdebug", "-Xfuture", "-verbose:module":
	default:
		return false
	}
	return true
}

// applyWithValue handles the options of the form name:value.
func (o *Options) applyWithValue(argument, name, value string) error {
	switch name {
	case "-XX":
		return o.applyFlag(value)
	case "-ea", "-enableassertions":
		o.Assertions.add(value, true)
	case "-da", "-disableassertions":
		o.Assertions.add(value, false)
	case "-Xlog":
		o.applyLog(value)
	case "-Xloggc":
		o.setLog(LogGC, value, true)
	case "-Xbootclasspath/a":
		o.BootAppend = append(o.BootAppend, filepath.SplitList(value)...)
	case "-javaagent":
		jar, arguments, has := strings.Cut(value, "=")
		o.Agents = append(o.Agents, Agent{jar, arguments, has})
	case "-agentlib", "-agentpath", "-Xrunjdwp":
		return fmt.Errorf("%s is not supported: cortado has no JVMTI, so only -javaagent agents work", argument)
	case "-Xbootclasspath", "-Xbootclasspath/p":
		return fmt.Errorf("%s is no longer a supported option: use --patch-module", name)
	default:
		return &UnknownError{"Unrecognized option: " + argument + suggestOption(argument)}
	}
	return nil
}

func suggestOption(argument string) string {
	known := strings.Fields("-cp -classpath --class-path -jar --module --source -version --version --help " +
		"-Xint -Xcomp -Xbatch -Xlog -verbose -javaagent --enable-preview --list-modules --describe-module --jdk")
	for _, m := range moduleOptions {
		known = append(known, m.option)
	}
	if i := strings.IndexAny(argument, ":="); i >= 0 {
		argument = argument[:i]
	}
	return Suggest(argument, known)
}

func (o *Options) applySize(argument string, flag IntFlag, what string) error {
	if err := o.setValue(int(flag), argument[4:]); err != nil {
		return fmt.Errorf("Invalid %s size: %s: %w", what, argument, err)
	}
	return nil
}

func (o *Options) applyStackSize(argument string) error {
	size, err := ParseSize(argument[4:])
	if err == nil && (size < 0 || size > table[ThreadStackSize].max<<10) {
		err = errors.New("a stack may be at most 1 GiB")
	}
	if err != nil {
		return fmt.Errorf("Invalid thread stack size: %s: %w", argument, err)
	}
	o.SetInt(ThreadStackSize, int(size+1023)>>10)
	return nil
}

// RepeatableModuleOption returns the option, such as --add-opens, that a numbered jdk.module property stands for, or "".
func RepeatableModuleOption(key string) string {
	for _, row := range moduleOptions {
		if strings.HasSuffix(row.property, ".") && strings.HasPrefix(key, row.property) {
			return row.option
		}
	}
	return ""
}

func (o *Options) applyModuleOption(name, value string) error {
	if name == "--patch-module" {
		module, path, ok := strings.Cut(value, "=")
		if !ok {
			return errors.New("--patch-module needs a value of the form module=path")
		}
		o.PatchModules = append(o.PatchModules, Patch{module, filepath.SplitList(path)})
	}
	if property := moduleProperty(name); strings.HasSuffix(property, ".") {
		o.addNumbered(property, value)
	} else {
		o.SetProperty(property, value)
	}
	return nil
}

// addNumbered defines the first of prefix0, prefix1... that is free.
func (o *Options) addNumbered(prefix, value string) {
	n := 0
	for _, p := range o.Properties {
		if strings.HasPrefix(p.Key, prefix) {
			n++
		}
	}
	o.SetProperty(prefix+strconv.Itoa(n), value)
}
