package jni

import (
	"fmt"
	"os"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"

	"cortado/runtime/class"
	"cortado/runtime/layout"
	"cortado/runtime/libc"
	"cortado/runtime/thread"
)

var printStackTrace = thread.Method{Class: "java/lang/Throwable", Name: "printStackTrace", Descriptor: "()V"}

func (c call) throw() thread.Value {
	c.env.Pending = c.t.NonNull(c.object(0)).Ref()
	return statusOK
}

func (c call) throwNew() thread.Value {
	holder, descriptor := c.class(0), "()V"
	exception := c.t.Handle(class.Of(c.t).Instantiate(c.t, holder))
	var message []thread.Value
	if c.address(1) != 0 {
		descriptor, message = "(Ljava/lang/String;)V", append(message, thread.Ref(c.t.NewString(c.text(1))))
	}
	constructor := holder.DeclaredMethod("<init>", descriptor)
	if constructor == nil {
		c.t.Throw("java/lang/NoSuchMethodError", holder.JavaName()+".<init>"+descriptor)
	}
	c.t.Call(constructor, append([]thread.Value{exception.Value()}, message...)...)
	c.env.Pending = exception.Get().Ref()
	return statusOK
}

func (c call) pending() *layout.Object         { return c.vm.Memory.Object(c.env.Pending) }
func (c call) exceptionOccurred() thread.Value { return c.local(c.pending()) }

func (c call) exceptionClear() thread.Value {
	c.env.Pending = 0
	return 0
}

func (c call) exceptionDescribe() thread.Value {
	if exception := c.pending(); exception != nil {
		c.exceptionClear()
		fmt.Fprintf(os.Stderr, "Exception in thread \"%s\" ", c.t.Name())
		c.t.Try(func() { printStackTrace.Call(c.t, thread.Ref(exception)) })
	}
	return 0
}

func (c call) fatalError() thread.Value { return c.abort("FATAL ERROR in native method: " + c.text(0)) }

// abortStatus is what a shell reports for a process that aborted.
const abortStatus = 134

// abort ends the process with a message and the Java stack.
func (c call) abort(message string) thread.Value {
	var report strings.Builder
	fmt.Fprintln(&report, message)
	if c.t != nil {
		for f := range c.t.Frames {
			fmt.Fprintf(&report, "\tat %v\n", f.Position)
		}
	}
	fmt.Fprint(os.Stderr, report.String())
	os.Exit(abortStatus)
	return 0
}

var dladdr = libc.Function{Name: "dladdr"}

func (c call) reportFault() thread.Value {
	signal, pc := unix.Signal(c.int(0)), c.address(1)
	var info struct{ file, base, symbol, start libc.Address }
	place := "a JNI function, which was given a bad argument"
	if int32(dladdr.Call(uintptr(pc), uintptr(unsafe.Pointer(&info)))) != 0 {
		place = fmt.Sprintf("%s+%#x", info.file, int64(pc-info.base))
	}
	if info.symbol != 0 {
		place += fmt.Sprintf(" (%s+%#x)", info.symbol, int64(pc-info.start))
	}
	if signal != unix.SIGABRT {
		place += fmt.Sprintf(", at address %#x", c.word(2))
	}
	return c.abort(fmt.Sprintf("cortado: C code crashed with %s in %s\nThread \"%s\":", unix.SignalName(signal), place, c.t.Name()))
}
