package thread

import (
	"errors"
	"fmt"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"

	"cortado/runtime/layout"
	"cortado/runtime/libc"
)

// Go cannot preempt generated code, so it is told that the goroutine is in a system call meanwhile. runJava, in
// cross_amd64.s, switches to the Java stack and resumes the exit frame at Record.ExitFP. Each later exit switches back,
// calls serve from runJava's own frame, and resumes again, so every return matches its call.

//go:linkname entersyscall runtime.entersyscall
func entersyscall()

//go:linkname entersyscallblock runtime.entersyscallblock
func entersyscallblock()

//go:linkname exitsyscall runtime.exitsyscall
func exitsyscall()

// The assembly calls these through function values, because a wrapper's frame would be gone when Go looks for it.
//
//nolint:unused // read by cross_amd64.s
var enterSyscall, exitSyscall = entersyscall, exitsyscall

// Offsets for cross_amd64.s.
//
//nolint:unused // read through go_asm.h
const (
	threadOperands = layout.ThreadOperands
	threadExitFP   = unsafe.Offsetof(layout.Thread{}.ExitFP)
	threadBase     = unsafe.Offsetof(layout.Thread{}.Base)
	threadGoSP     = unsafe.Offsetof(layout.Thread{}.GoSP)
	threadGoFP     = unsafe.Offsetof(layout.Thread{}.GoFP)
	threadGoPC     = unsafe.Offsetof(layout.Thread{}.GoPC)
	exitSize       = layout.ExitFrameSize
	exitRegisters  = unsafe.Offsetof(layout.ExitFrame{}.Registers)
	exitContinue   = unsafe.Offsetof(layout.ExitFrame{}.Continue)
	guardEnd       = layout.GuardEnd
	codeStart      = layout.InterpreterStart
	codeEnd        = layout.CodeEnd
	baseMask       = layout.ReservationSize - 1
	globalExits    = layout.GlobalsStart + unsafe.Offsetof(layout.Globals{}.Exits)
	nullFaultExit  = globalExits + uintptr(layout.ServiceNullFault)*4
	crashExit      = globalExits + uintptr(layout.ServiceCrash)*4
)

// runJava runs generated code until it returns to an entry frame.
func runJava(t *Thread, record *layout.Thread)

func addressOfExit() uintptr
func addressOfReturn() uintptr
func addressOfFaultHandler() uintptr
func addressOfRestoreFlags() uintptr

// serve runs the service that the newest exit frame asks for.
//
//nolint:unused // called by cross_amd64.s
func serve(t *Thread) {
	if countsTurns {
		countTurn()
	}
	frame, mark, returned := t.ExitFrame(), t.MarkHandles(), false
	defer func() {
		if !returned {
			t.caught(recover())
			t.Record.ExitFP = frame.Address()
			t.Raise(frame, t.takeException())
		}
		t.ReleaseHandles(mark)
	}()
	t.VM.Services[frame.Service](t, frame)
	returned = true
}

// Raise makes a service end by throwing in its caller, without the cost of a panic.
func (t *Thread) Raise(frame *layout.ExitFrame, exception *layout.Object) {
	if t.deoptimizesToCatch(frame) { // the unwinder would overwrite registers that hold the caller's values
		t.Record.Operands[0], t.Record.Operands[1] = uint64(exception.Ref()), 1
		t.Continue(frame, t.VM.Globals.Exits[layout.ServiceDeoptimizeLate])
		return
	}
	frame.Registers[layout.ResultRegister] = uint64(exception.Ref())
	t.Continue(frame, t.VM.Globals.Stubs[layout.StubThrow])
}

// deoptimizesToCatch reports whether a service's caller is compiled code that an exception deoptimises.
func (t *Thread) deoptimizesToCatch(frame *layout.ExitFrame) bool {
	pc := t.VM.Memory.CodeOffsetOf(frame.ReturnPC)
	if pc < layout.CompiledStart {
		return pc != 0 && pc == t.VM.Globals.Stubs[layout.StubDeoptimizeOnReturn]
	}
	site := t.VM.Memory.CodeAt(pc).SiteAt(pc)
	return site != nil && site.Pad == layout.PadDeoptimize
}

// Continue makes a service end by jumping to code, with the return address still pushed.
func (t *Thread) Continue(frame *layout.ExitFrame, code layout.CodeOffset) {
	frame.Continue = t.VM.Memory.Address(code)
}

// Dispatch makes an argument service end by calling m in its caller's place, with the same arguments.
func (t *Thread) Dispatch(frame *layout.ExitFrame, m *layout.Method) {
	frame.Registers[layout.MethodRegister] = uint64(layout.IDOf(m))
	t.Continue(frame, m.EntryPoint())
}

// ExitFrame returns the newest exit frame, or nil if the thread has no Java frames.
func (t *Thread) ExitFrame() *layout.ExitFrame {
	if t.Record.ExitFP == 0 {
		return nil
	}
	return onStack[layout.ExitFrame](t, t.Record.ExitFP-layout.ExitFrameSize)
}

// HeaderAt returns the frame header at an address in the thread's stack.
func (t *Thread) HeaderAt(address uintptr) *layout.FrameHeader {
	return onStack[layout.FrameHeader](t, address)
}

func onStack[T any](t *Thread, address uintptr) *T {
	return (*T)(unsafe.Pointer(&t.mapping[address-uintptr(unsafe.Pointer(&t.mapping[0]))]))
}

// ResumeAt makes the current service end by going to pc with the given RBP and RSP, instead of returning. It writes a
// new exit frame below sp, over whatever was there, and returns it so that the caller can set registers. The old exit
// frame is not valid afterwards, so the service must not throw other than by Raise on the new one.
func (t *Thread) ResumeAt(pc uintptr, fp *layout.FrameHeader, sp uintptr) *layout.ExitFrame {
	frame := onStack[layout.ExitFrame](t, sp-unsafe.Sizeof(layout.ExitFrame{}))
	frame.Continue, frame.Service = 0, layout.ServicePoll
	frame.CallerFP, frame.ReturnPC = fp, pc
	t.Record.ExitFP = frame.Address()
	return frame
}

// goFaultHandler is where faultHandler sends the faults that are not in generated code.
var goFaultHandler uintptr //nolint:unused // read by cross_amd64.s

var faultHandlerOnce struct {
	sync.Once
	err error
}

// installFaultHandler puts faultHandler in front of Go's own.
func installFaultHandler() error {
	faultHandlerOnce.Do(func() {
		faultHandlerOnce.err = libc.ChangeAction(unix.SIGSEGV, func(a *libc.SignalAction) { goFaultHandler = a.Handler })
		for _, signal := range [...]unix.Signal{unix.SIGSEGV, unix.SIGBUS, unix.SIGILL, unix.SIGFPE, unix.SIGTRAP} {
			faultHandlerOnce.err = errors.Join(faultHandlerOnce.err, HandleSignal(signal, addressOfFaultHandler()))
		}
	})
	return faultHandlerOnce.err
}

// HandleSignal makes a function in assembly the handler of a signal, in place of Go's and on Go's signal stack.
func HandleSignal(signal unix.Signal, handler uintptr) error {
	var model libc.SignalAction
	if err := errors.Join(
		libc.ChangeAction(unix.SIGSEGV, func(a *libc.SignalAction) { model = *a }),
		libc.ChangeAction(signal, func(a *libc.SignalAction) { *a = model; a.Handler = handler }),
	); err != nil {
		return fmt.Errorf("cannot handle %v: %w", signal, err)
	}
	return nil
}
