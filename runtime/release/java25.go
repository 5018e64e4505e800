package release

func java25() *Release {
	r := java21()
	r.Number = 25
	r.UnmountsWithMonitors, r.MirrorHoldsFacts, r.FramesHoldResolvedMethods = true, true, true
	r.SecurityManager, r.ConcatTakesNull = false, false
	r.ExplainsSealing = true
	r.JNIVersion = 24 << 16
	r.MainFinder = "jdk/internal/misc/MethodFinder"
	r.MainValidator = "validateMainMethod"
	r.TerminalEncodings[0] = "stdin_encoding"
	r.SourceLauncher = "jdk.compiler/com.sun.tools.javac.launcher.SourceLauncher"
	r.renames = append(r.renames,
		rename{"java/lang/ref/PhantomReference", "java/lang/ref/Reference", "clear0"},
		rename{"java/nio/MappedMemoryUtils", "java/lang/System", "registerNatives"},
	)
	return r
}
