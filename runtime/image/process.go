package image

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"cortado/runtime/class"
	"cortado/runtime/layout"
	"cortado/runtime/options"
)

// What the JDK's boot knows of its process is dealt with in one of three ways.
//
//   - Keyed: each value has an image of its own. These are the JDK, the CPU's features, the number of processors, what
//     lang.Platform reports (locale, encodings, kernel), the properties that isKeyed names, --enable-preview, and
//     --add-opens and its kin.
//   - Redone: all other properties are stored again, and the table below repairs each field that was derived from the process.
//   - Refused: checkOptions and checkProperties make the run boot the JDK itself.

// freshFromPlatform is the part of lang.Platform that is not keyed, with the terminals' encodings.
var freshFromPlatform = [...]string{"user_dir", "user_home", "user_name"}

func (p *Plan) isKeyed(key string) bool {
	if rest, ok := strings.CutPrefix(key, "user."); ok {
		return rest != "timezone" && !slices.Contains(redoneProperties[:], key)
	}
	return key == "file.encoding" || key != "" && slices.Contains(p.library.TerminalEncodings[:], strings.ReplaceAll(key, ".", "_"))
}

// redoneProperties may differ between runs although the boot reads them.
var redoneProperties = [...]string{
	"user.dir", "user.home", "user.name",
	"java.class.path", "java.io.tmpdir", "java.library.path", "sun.java.command", "sun.nio.MaxDirectMemorySize",
}

// A redone field is a field of the JDK that each process sets anew, if the release has its class.
// Compiled code never takes it for a constant.
type redone struct {
	class, field string
	// redo, if there is one, runs when the class has been initialised in the image. It may also see to the rows that follow.
	redo func(r *resumption, c *layout.Class, f *layout.Field)
}

const staticProperties = "jdk/internal/util/StaticProperty"

var redoneFields = [...]redone{
	{staticProperties, "USER_DIR", fromProperty("user.dir")},
	{staticProperties, "USER_HOME", fromProperty("user.home")},
	{staticProperties, "USER_NAME", fromProperty("user.name")},
	{staticProperties, "JAVA_IO_TMPDIR", fromProperty("java.io.tmpdir")},
	{staticProperties, "JAVA_LIBRARY_PATH", fromProperty("java.library.path")},
	{"jdk/internal/loader/NativeLibraries$LibraryPaths", "USER_PATHS", redoLibraryPaths},
	{"java/io/UnixFileSystem", "userDir", redoFiles},
	{"sun/nio/fs/UnixFileSystem", "defaultDirectory", redoPaths},
	{"sun/nio/fs/UnixFileSystem", "needToResolveAgainstDefaultDirectory", nil},
	{"jdk/internal/loader/BuiltinClassLoader", "ucp", redoClassPath},
	{"jdk/internal/misc/VM", "directMemory", redoDirectMemory},
	{"jdk/internal/jimage/ImageReaderFactory", "readers", redoModulesFile},
	{"java/nio/Bits", "MEMORY_LIMIT_SET", clearFlag},
	{"java/util/ImmutableCollections", "SALT32L", redoSalt},
	{"java/util/ImmutableCollections", "REVERSE", nil},
	{"java/util/concurrent/ThreadLocalRandom", "seeder", redoSeeder},
	{"java/lang/Terminator", "handler", redoSignals},
	{"java/lang/Thread$ThreadIdentifiers", "NEXT_TID_OFFSET", redoThreadCounter},
}

// neverInitialized are classes whose initialisers read the process, and which an image must therefore leave alone.
var neverInitialized = [...]string{
	"java/lang/ProcessEnvironment", "java/lang/ProcessHandleImpl", "java/io/File$TempDirectory", "java/io/FilePermission",
	"java/nio/file/TempFileHelper", "java/util/TimeZone", "java/util/SplittableRandom",
	"java/lang/Math$RandomNumberGeneratorHolder", "java/security/SecureRandom", "java/security/Security",
	"java/util/concurrent/ForkJoinPool", "sun/nio/ch/IOUtil", "java/net/InetAddress", "java/lang/VirtualThread",
}

// checkCaching refuses a run that must use nothing from the cache.
func checkCaching(o *options.Options) error {
	_, upgraded := o.Property("jdk.module.upgrade.path")
	switch {
	case !o.Share:
		return errors.New("the cache is turned off")
	case o.Launcher == "":
		return errors.New("a program that embeds the VM has no cache")
	case o.Experiment():
		return errors.New("an option sets how code is compiled")
	case len(o.BootAppend)+len(o.PatchModules)+len(o.Agents) > 0 || upgraded || !o.Finalization:
		return errors.New("an option changes the JDK's classes")
	}
	return nil
}

// checkOptions refuses a run whose boot would differ from an image's.
func checkOptions(o *options.Options) error {
	inJDK := func(rule options.AssertionRule) bool {
		root, _, _ := strings.Cut(rule.Name, ".")
		return root == "java" || root == "jdk" || root == "sun"
	}
	switch a := &o.Assertions; {
	case a.System || slices.ContainsFunc(a.Classes, inJDK) || slices.ContainsFunc(a.Packages, inJDK):
		return errors.New("assertions are set in the JDK")
	case o.Logging(options.LogClassLoad) || o.Bool(options.ReduceSignalUsage):
		return errors.New("an option concerns the boot")
	case slices.ContainsFunc(o.Properties, isAboutOtherModules):
		return errors.New("a module option goes beyond the JDK's own modules")
	}
	return nil
}

func isAboutOtherModules(p options.Property) bool {
	return strings.HasPrefix(p.Key, "jdk.module.") && options.RepeatableModuleOption(p.Key) == ""
}

// checkProperties refuses a property that the image's code may have read. Code that reads one has its key as a literal,
// so the key is among the interned strings.
func (p *Plan) checkProperties(m layout.Memory) error {
	built := m.Globals().ImageProperties.Slice()
	p.fresh = slices.DeleteFunc(p.fresh, func(property options.Property) bool { return bytes.Contains(built, encodeProperty(property)) })
	for _, property := range p.fresh {
		key := property.Key
		if !p.serves(property) {
			return fmt.Errorf("no image serves this value of %s", key)
		}
		if p.isHarmless(key) || slices.Contains(redoneProperties[:], key) || !strings.Contains(key, ".") {
			continue
		}
		if class.MayBeInterned(m, key) {
			return fmt.Errorf("the boot depends on %s", key)
		}
	}
	return nil
}

// serves reports whether the boot would take a property's value without complaint.
func (p *Plan) serves(property options.Property) bool {
	switch {
	case property.Key == "user.dir":
		return strings.HasPrefix(property.Value, "/")
	case property.Key == "java.io.tmpdir" && p.library.ChecksTemporaryFolder:
		info, err := os.Stat(property.Value)
		return err == nil && info.IsDir()
	}
	return true
}

func encodeProperty(p options.Property) []byte {
	return []byte("\x00" + p.Key + "=" + p.Value + "\x00")
}

// isHarmless reports whether a property only names a terminal's encoding, which is the default one that the image's
// streams use anyway.
func (p *Plan) isHarmless(key string) bool {
	_, given := p.options.Property(key)
	encoding, other := p.options.Property("file.encoding")
	return !given && (!other || encoding == p.encoding)
}
