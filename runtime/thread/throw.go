package thread

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"cortado/runtime/heap"
	"cortado/runtime/layout"
)

// thrown is the value of the panic that carries Thread.exception.
type thrown struct{}

const throwableClass = "java/lang/Throwable"

var (
	throwableMessage = RefField{Class: throwableClass, Name: "detailMessage"}
	objectToString   = Method{Class: "java/lang/Object", Name: "toString", Descriptor: "()Ljava/lang/String;"}
	outOfMemoryError = Class{Name: "java/lang/OutOfMemoryError"}
	stackOverflow    = Class{Name: "java/lang/StackOverflowError"}
)

// ThrowObject throws a Throwable. It does not return.
func (t *Thread) ThrowObject(exception *layout.Object) {
	t.exception = exception
	panic(thrown{})
}

// Throw throws a new exception of a boot class, named as in java/lang/Error. An empty message is null. It does not return.
func (t *Thread) Throw(class, message string) { t.ThrowObject(t.NewThrowable(class, message)) }

// Throwf is Throw with a formatted message.
func (t *Thread) Throwf(class, format string, arguments ...any) {
	t.Throw(class, fmt.Sprintf(format, arguments...))
}

// NonNull returns o, or throws NullPointerException.
func (t *Thread) NonNull(o *layout.Object) *layout.Object {
	if o == nil {
		t.Throw("java/lang/NullPointerException", "")
	}
	return o
}

// NewThrowable makes an exception as Throw does.
func (t *Thread) NewThrowable(class, message string) *layout.Object {
	if t.VM.Globals.Roots[layout.RootOutOfMemory] == 0 {
		t.Crash(class + " before the JDK could make exceptions: " + message)
	}
	c := t.InitializedClass(class)
	defer t.ReleaseHandles(t.MarkHandles())
	exception := t.Handle(t.NewInstance(c))
	if plain := c.DeclaredMethod("<init>", "()V"); plain != nil && message == "" {
		t.Call(plain, exception.Value())
		return exception.Get()
	}
	var text *layout.Object
	if message != "" {
		text = t.NewString(message)
	}
	t.Call(c.DeclaredMethod("<init>", "(Ljava/lang/String;)V"), exception.Value(), Ref(text))
	return exception.Get()
}

// Message returns a Throwable's detail message, or nil, without calling Java.
func (t *Thread) Message(exception *layout.Object) *layout.Object {
	return throwableMessage.Get(t, exception)
}

// Try runs body and returns the exception that it throws, or nil.
func (t *Thread) Try(body func()) (exception *layout.Object) {
	returned := false
	defer func() {
		if !returned {
			t.caught(recover())
			exception = t.takeException()
		}
	}()
	body()
	returned = true
	return nil
}

// caught leaves a recovered panic's exception in t.exception. Any other panic is a fault in the VM.
func (t *Thread) caught(value any) {
	if _, ok := value.(thrown); ok {
		return
	}
	if err, ok := value.(error); ok && errors.Is(err, layout.ErrMetadataFull) {
		t.Collect(heap.CauseMetadata)
		t.exception = t.newOutOfMemory("Metaspace")
		return
	}
	t.Crash(fmt.Sprint(value))
}

func (t *Thread) takeException() (exception *layout.Object) {
	exception, t.exception = t.exception, nil
	return exception
}

// newBareThrowable makes an exception without running its constructor, for when there is no room to run one.
func (t *Thread) newBareThrowable(c *layout.Class, message string) *layout.Object {
	exception := t.Handle(t.NewInstance(c))
	if message != "" {
		text := t.NewString(message)
		throwableMessage.Set(t, exception.Get(), text)
	}
	t.FillInStackTrace(exception, false)
	return exception.Get()
}

func (t *Thread) newStackOverflow() *layout.Object {
	t.Record.ScopedValues = 0 // the code that would take a stale value out of this cache may be what overflows
	return t.newBareThrowable(stackOverflow.Get(t), "")
}

// PrepareErrors makes what throwing needs when the heap or the stack is full.
func (t *Thread) PrepareErrors() {
	stackOverflow.Get(t)
	t.VM.Globals.Roots[layout.RootOutOfMemory] = t.newBareThrowable(outOfMemoryError.Get(t), "Java heap space").Ref()
}

// ThrowOutOfMemory throws an OutOfMemoryError without running Java code or collecting.
func (t *Thread) ThrowOutOfMemory(message string) { t.ThrowObject(t.newOutOfMemory(message)) }

func (t *Thread) newOutOfMemory(message string) *layout.Object {
	if t.VM.OnOutOfMemory != nil {
		t.VM.OnOutOfMemory(t, message)
	}
	shared := t.VM.Memory.Object(t.VM.Globals.Roots[layout.RootOutOfMemory])
	switch {
	case shared == nil:
		fmt.Fprintln(os.Stderr, "Error occurred during initialization of VM\nToo small maximum heap or metaspace")
		t.Halt(1)
	case t.exhausted:
		return shared
	}
	t.exhausted = true
	defer func() { t.exhausted = false }()
	fresh := shared
	t.Try(func() { fresh = t.newBareThrowable(shared.Class(), message) })
	return fresh
}

// An Exception is a Java exception as a Go error.
type Exception struct {
	Class string   // such as java.lang.Error
	Text  string   // what toString gives
	Trace []string // the frames, newest first
	Lines []string // the same as HotSpot prints them below Text, with their modules
}

func (e *Exception) Error() string { return e.Text }

var throwableCause = RefField{Class: throwableClass, Name: "cause"}

func (t *Thread) describe(exception *layout.Object) *Exception {
	e := &Exception{Class: exception.Class().JavaName()}
	held := t.Handle(exception)
	e.Text = t.summary(exception)
	for depth := 0; exception != nil && depth < maxCauses; depth++ {
		if depth > 0 {
			cause := t.summary(exception)
			e.Trace, e.Lines = append(e.Trace, "caused by "+cause), append(e.Lines, "Caused by: "+cause)
		}
		for _, p := range t.StackTrace(exception) {
			e.Trace, e.Lines = append(e.Trace, p.String()), append(e.Lines, "\tat "+p.qualified())
		}
		cause := throwableCause.Get(t, exception)
		if cause == exception {
			break
		}
		exception = cause
	}
	t.Try(func() { e.Text = GoString(objectToString.Call(t, held.Value()).Object(t)) }) // else the text above stands
	return e
}

// summary is Throwable's own toString.
func (t *Thread) summary(exception *layout.Object) string {
	if message := t.Message(exception); message != nil {
		return exception.Class().JavaName() + ": " + GoString(message)
	}
	return exception.Class().JavaName()
}

// maxCauses bounds a chain of causes, which may be a cycle.
const maxCauses = 16

func (t *Thread) reportFailedHandler(exception *layout.Object) {
	fmt.Fprintf(os.Stderr, "\nException: %s thrown from the UncaughtExceptionHandler in thread \"%s\"\n",
		exception.Class().JavaName(), t.Name())
}

// Faultable runs work, which touches memory at an address from Java, and throws InternalError if that faults, as it
// does in a mapped file that has been cut short.
func (t *Thread) Faultable(work func()) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if recover() != nil {
			t.throwUnsafeFault()
		}
	}()
	work()
}

func (t *Thread) throwUnsafeFault() {
	t.Throw("java/lang/InternalError", "a fault occurred in an unsafe memory access operation")
}
