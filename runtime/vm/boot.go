package vm

import (
	"errors"
	"fmt"
	"strings"

	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

const groupClass = "java/lang/ThreadGroup"

var (
	newSystemGroup = thread.Method{Class: groupClass, Name: "<init>", Descriptor: "()V"}
	newMainGroup   = thread.Method{Class: groupClass, Name: "<init>", Descriptor: "(Ljava/lang/Void;Ljava/lang/ThreadGroup;Ljava/lang/String;)V"}
	newPlainGroup  = thread.Method{Class: groupClass, Name: "<init>", Descriptor: "(Ljava/lang/ThreadGroup;Ljava/lang/String;IZ)V"}
	initPhase1     = thread.Method{Class: "java/lang/System", Name: "initPhase1", Descriptor: "()V"}
	initPhase2     = thread.Method{Class: "java/lang/System", Name: "initPhase2", Descriptor: "(ZZ)I"}
	initPhase3     = thread.Method{Class: "java/lang/System", Name: "initPhase3", Descriptor: "()V"}
)

// ErrReported is the error for a failure that the JDK has already explained to the user.
var ErrReported = errors.New("the JDK could not start")

// errBoot starts the error for an exception that the JDK's boot has thrown.
var errBoot = errors.New("Error occurred during initialization of VM")

// boot takes the JDK through its own three phases: the core library, the module system, and the system class loader.
func (v *VM) boot() error {
	t, modulesFailed := v.main, false
	err := t.Run(func() {
		v.classes.Bootstrap(t)
		initialize(t, "java/lang/String", "java/lang/System", "java/lang/Class")
		describeMachine(t)
		makeMainThread(t)
		initialize(t, "java/lang/Module", "java/lang/reflect/Method", "java/lang/ref/Finalizer")
		t.PrepareErrors()
		initPhase1.Call(t)
		// These are thrown where there may be no stack left to initialise them.
		initialize(t, "java/lang/NullPointerException", "java/lang/ClassCastException", "java/lang/ArrayStoreException",
			"java/lang/ArithmeticException", "java/lang/IllegalMonitorStateException")
		// Initialising these from two threads at once, in different orders, would deadlock.
		initialize(t, "java/lang/invoke/MethodHandle", "java/lang/invoke/MemberName", "java/lang/invoke/MethodHandleNatives")
		if modulesFailed = initPhase2.Call(t, thread.Bool(false), thread.Bool(false)).Int() != 0; modulesFailed {
			return
		}
		v.classes.FinishModules()
		initPhase3.Call(t)
		delayInflation(t)
	})
	if exception, ok := errors.AsType[*thread.Exception](err); ok {
		return fmt.Errorf("%w\n%w\n%s\n", errBoot, err, strings.Join(exception.Lines, "\n")) //nolint:revive // HotSpot's text
	}
	if modulesFailed {
		return ErrReported
	}
	return err
}

// delayInflation raises the number of reflective calls of a method after which JDK 17 generates a class to make them, to
// about where that pays. The property sun.reflect.inflationThreshold still overrides it.
func delayInflation(t *thread.Thread) {
	const field, jdkDefault, calls = "inflationThreshold", 15, 1000
	c := t.InitializedClass("jdk/internal/reflect/ReflectionFactory")
	if f := c.DeclaredField(field); f != nil && layout.Offset[int32](f.Offset).Get(c.MirrorObject()) == jdkDefault {
		thread.SetStatic[int32](c, field, calls)
	}
}

func initialize(t *thread.Thread, classes ...string) {
	for _, name := range classes {
		t.InitializedClass(name)
	}
}

// describeMachine fills in the constants that the JDK leaves to the VM.
func describeMachine(t *thread.Thread) {
	const addressSize = 8
	constants := t.InitializedClass("jdk/internal/misc/UnsafeConstants")
	thread.SetStatic[int32](constants, "ADDRESS_SIZE0", addressSize)
	thread.SetStatic[int32](constants, "PAGE_SIZE", layout.PageSize)
	thread.SetStatic(constants, "UNALIGNED_ACCESS", true)
}

func makeMainThread(t *thread.Thread) {
	roots := &t.VM.Globals.Roots
	roots[layout.RootSystemGroup] = newSystemGroup.New(t).Ref()
	name := thread.Ref(t.NewString("main"))
	if system := thread.Value(roots[layout.RootSystemGroup]); t.VM.Release.ThreadHolder {
		const maxPriority = 10
		roots[layout.RootMainGroup] = newPlainGroup.New(t, system, name, thread.Int(maxPriority), thread.Bool(false)).Ref()
	} else {
		roots[layout.RootMainGroup] = newMainGroup.New(t, thread.Ref(nil), system, name).Ref()
	}
	t.Attach(layout.RootMainGroup, "main", false)
}
