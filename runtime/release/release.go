// Package release says how each supported JDK's class library differs in what it expects of a VM. It is a leaf.
//
// The rest of the VM is written for the oldest release and asks about a difference, never about a number. Each later
// release has a file that starts from the one before it.
package release

import "strings"

// A Release is what one version of the class library expects.
type Release struct {
	Number int

	// ThreadHolder says that a Thread keeps its status, priority, stack size and daemon flag in a holder object, and
	// that thread groups do not list their threads.
	ThreadHolder bool
	// UnmountsWithMonitors says that a virtual thread leaves its carrier while it holds, enters or waits on a monitor.
	UnmountsWithMonitors bool
	// SecurityManager says that one can be installed.
	SecurityManager bool
	// MirrorHoldsFacts says that a Class has fields for its modifiers, its protection domain and whether it is primitive.
	MirrorHoldsFacts bool
	// BootstrapTakesIndex says that the JDK is told the constant-pool index of a call site or dynamic constant.
	BootstrapTakesIndex bool
	// FramesHoldResolvedMethods says that a StackWalker's frames hold a ResolvedMethodName and flags, not a MemberName.
	FramesHoldResolvedMethods bool
	// LongBufferCapacity says that the constructor that wraps native memory in a ByteBuffer takes a long.
	LongBufferCapacity bool
	// ChecksTemporaryFolder says that the boot warns if the command line's java.io.tmpdir is not a folder.
	ChecksTemporaryFolder bool
	// NumbersLambdas says that the name of a lambda's class has a serial number of its own.
	NumbersLambdas bool
	// ConcatTakesNull says that the helpers of string concatenation take null, rather than "", for no text.
	ConcatTakesNull bool
	// DescribesMissingFields says that a NoSuchFieldError names the class and the type as well as the field.
	DescribesMissingFields bool
	// ExplainsSealing says that the error for a subclass that is not permitted says which rule it breaks.
	ExplainsSealing bool
	// ExecFailure formats the errno and its text when a program cannot be started.
	ExecFailure string
	// JNIVersion is the latest version of JNI that a library may ask for.
	JNIVersion int32
	// MainFinder is the class whose findMainMethod chooses among static and instance main methods, if there is one.
	MainFinder string
	// MainValidator is the method by which LauncherHelper checks a main class.
	MainValidator string
	// FileSystemField is the static field in which java.io.File keeps its file system.
	FileSystemField string
	// TerminalEncodings are the platform properties for the encodings of standard input, output and error.
	TerminalEncodings [3]string
	// SourceLauncher is the class that runs a .java file.
	SourceLauncher string

	renames []rename
}

// A rename says that natives of a class are those that had other names, or were in another class, in the oldest release.
type rename struct {
	class, oldClass string // oldClass is empty if it is the same
	methods         string // separated by spaces: "new=old", or a name that has moved class or else has gained its final 0
}

// Supported returns the releases, oldest first.
func Supported() []*Release { return []*Release{java17(), java21(), java25()} }

// Of returns the release with a number, or nil if it is not supported.
func Of(number int) *Release {
	for _, r := range Supported() {
		if r.Number == number {
			return r
		}
	}
	return nil
}

func java17() *Release {
	return &Release{
		Number:              17,
		FileSystemField:     "fs",
		MainValidator:       "validateMainClass",
		NumbersLambdas:      true,
		ConcatTakesNull:     true,
		ExecFailure:         "error=%d, %s",
		JNIVersion:          10 << 16,
		SecurityManager:     true,
		BootstrapTakesIndex: true,
		TerminalEncodings:   [...]string{"", "sun_stdout_encoding", "sun_stderr_encoding"},
		SourceLauncher:      "jdk.compiler/com.sun.tools.javac.launcher.Main",
	}
}

// FormerKeys yields the keys, such as java/lang/Object.wait(J)V, that a native method may have had in the oldest release.
func (r *Release) FormerKeys(key string) func(func(string) bool) {
	open := strings.IndexByte(key, '(')
	class, method, _ := strings.Cut(key[:open], ".")
	return func(yield func(string) bool) {
		for _, row := range r.renames {
			if row.class != class {
				continue
			}
			prefix := class + "."
			if row.oldClass != "" {
				prefix = row.oldClass + "."
			}
			for entry := range strings.FieldsSeq(row.methods) {
				name, old, explicit := strings.Cut(entry, "=")
				if !explicit {
					old = name
				}
				if !explicit && row.oldClass == "" {
					old = strings.TrimSuffix(name, "0")
				}
				if name == method && !yield(prefix+old+key[open:]) {
					return
				}
			}
		}
	}
}
