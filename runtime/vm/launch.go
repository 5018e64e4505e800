package vm

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"unicode/utf8"

	"cortado/runtime/class"
	"cortado/runtime/layout"
	"cortado/runtime/native/instrument"
	"cortado/runtime/native/reflection"
	"cortado/runtime/options"
	"cortado/runtime/thread"
)

const launcherHelper = "sun/launcher/LauncherHelper"

var (
	checkAndLoadMain = thread.Method{Class: launcherHelper, Name: "checkAndLoadMain", Descriptor: "(ZILjava/lang/String;)Ljava/lang/Class;"}
	platformString   = thread.Method{Class: launcherHelper, Name: "makePlatformString", Descriptor: "(Z[B)Ljava/lang/String;"}
	runShutdownHooks = thread.Method{Class: "java/lang/Shutdown", Name: "shutdown", Descriptor: "()V"}
	startJMXAgent    = thread.Method{Class: "jdk/internal/agent/Agent", Name: "startAgent", Descriptor: "()V"}
	stringArray      = thread.Class{Name: "[Ljava/lang/String;"}
)

// Main does what the java command does with its options, and returns the exit status. A program that calls
// System.exit ends the process from within.
func Main(o *options.Options) (status int, err error) {
	v, err := New(o)
	if errors.Is(err, errBoot) {
		fmt.Println(err) // on standard output, where scripts written for HotSpot look
		return 1, nil
	}
	if errors.Is(err, ErrReported) {
		return 1, nil
	}
	if err != nil {
		return 1, err
	}
	defer v.Close()
	keepGoHeapSmall(v.shared.Heap)
	return v.Launch(&o.Launch)
}

// Launch runs a program's main method on the main thread, which ends with it, and returns the exit status that its
// end calls for. Call it at most once, from the goroutine that made the VM.
func (v *VM) Launch(l *options.Launch) (status int, err error) {
	t := v.main
	err = t.Run(func() {
		uncaught := t.Try(func() { launch(t, l) })
		if uncaught != nil {
			status = 1
		}
		t.Detach(uncaught)
	})
	return status, err
}

func launch(t *thread.Thread, l *options.Launch) {
	instrument.Start(t, t.VM.Options.Agents)
	if wantsJMXAgent(t.VM.Options) {
		startJMXAgent.Call(t)
	}
	if !answer(t, l.Queries) || l.Mode == options.LaunchNothing {
		return
	}
	target := l.Name
	if l.Mode == options.LaunchSource {
		target = t.VM.Release.SourceLauncher
	}
	name := newPlatformString(t, target)
	mainClass := checkAndLoadMain.Call(t, thread.Bool(true), thread.Int(int32(l.Mode)), thread.Ref(name)).Class(t)
	if l.DryRun {
		return
	}
	t.VM.Classes.Initialize(t, mainClass)
	main := findMain(t, mainClass)
	var held []thread.Handle
	if !main.IsStatic() {
		instance := t.Handle(class.Of(t).Instantiate(t, mainClass))
		t.Call(mainClass.DeclaredMethod("<init>", "()V"), instance.Value())
		held = append(held, instance)
	}
	if int(main.ArgumentSlots) > len(held) {
		held = append(held, t.Handle(t.NewFilledArray(stringArray.Get(t), len(l.Arguments), func(i int) *layout.Object {
			return newPlatformString(t, l.Arguments[i])
		})))
	}
	var arguments []thread.Value
	for _, h := range held {
		arguments = append(arguments, h.Value())
	}
	t.Call(main, arguments...)
}

// wantsJMXAgent reports whether a client could reach the agent. Without a port, only the attach mechanism would find it.
func wantsJMXAgent(o *options.Options) bool {
	_, port := o.Property("com.sun.management.jmxremote.port")
	_, file := o.Property("com.sun.management.config.file")
	return port || file
}

// findMain returns the main method that LauncherHelper has accepted.
func findMain(t *thread.Thread, c *layout.Class) *layout.Method {
	if t.VM.Release.MainFinder == "" {
		return class.Of(t).LookupMethod(c, "main", "([Ljava/lang/String;)V")
	}
	finder := thread.Method{Class: t.VM.Release.MainFinder, Name: "findMainMethod", Descriptor: "(Ljava/lang/Class;)Ljava/lang/reflect/Method;"}
	return reflection.MethodOf(t, finder.Call(t, thread.Mirror(c)).Object(t))
}

// newPlatformString decodes a word of the command line in the locale's encoding.
func newPlatformString(t *thread.Thread, text string) *layout.Object {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return t.NewString(text)
	}
	return platformString.Call(t, thread.Bool(true), thread.Ref(t.NewBytes([]byte(text)))).Object(t)
}

// Close waits for the last thread that is not a daemon and runs the shutdown hooks. Call it from the goroutine that
// made the VM. Daemon threads and the VM's memory remain until the process ends.
func (v *VM) Close() {
	t := v.main
	_ = t.Run(func() { // only exhaustion can be thrown here, and the status stands
		if t.Object() == nil {
			t.Attach(layout.RootMainGroup, "DestroyJavaVM", false)
			t.JoinGroup(layout.RootMainGroup)
		}
		t.AwaitLastThread()
		runShutdownHooks.Call(t)
	})
	v.closed.Store(true)
	v.shared.Finish()
	runtime.UnlockOSThread()
}
