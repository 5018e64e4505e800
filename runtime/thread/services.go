package thread

import (
	"unsafe"

	"cortado/runtime/layout"
)

// provideServices sets the services that need nothing beyond this package.
func (vm *VM) provideServices() {
	s := &vm.Services
	s[layout.ServiceEntryPoll] = serveEntryPoll
	s[layout.ServicePoll] = servePoll
	s[layout.ServiceCrash] = serveCrash
	s[layout.ServiceNullFault] = func(t *Thread, frame *layout.ExitFrame) {
		t.Raise(frame, t.NewThrowable("java/lang/NullPointerException", ""))
	}
	s[layout.ServiceInitialize] = func(t *Thread, _ *layout.ExitFrame) { t.VM.Classes.Initialize(t, t.ClassOperand(0)) }
	s[layout.ServiceNewInstance] = func(t *Thread, _ *layout.ExitFrame) {
		t.SetResult(Ref(t.NewInstance(t.ClassOperand(0))))
	}
	s[layout.ServiceNewWithRoom] = func(t *Thread, _ *layout.ExitFrame) {
		c := t.ClassOperand(0)
		o := t.allocate(uintptr(t.Operand(1).Int()))
		o.SetClass(c)
		t.SetResult(Ref(o))
	}
	s[layout.ServiceNewArray] = func(t *Thread, _ *layout.ExitFrame) {
		t.SetResult(Ref(t.NewArray(t.ClassOperand(0), int(t.Operand(1).Int()))))
	}
	s[layout.ServiceNewMultiArray] = serveNewMultiArray
	s[layout.ServiceFinalizable] = func(t *Thread, _ *layout.ExitFrame) { registerFinalizer.Call(t, t.Operand(0)) }
	s[layout.ServiceIdentityHash] = func(t *Thread, _ *layout.ExitFrame) {
		t.SetResult(Int(t.IdentityHash(t.Operand(0).Object(t))))
	}
	s[layout.ServiceMonitorEnter] = serveMonitorEnter
	s[layout.ServiceMonitorExit] = func(t *Thread, _ *layout.ExitFrame) { t.ExitMonitor(t.NonNull(t.Operand(0).Object(t))) }
	s[layout.ServiceMonitorWake] = func(t *Thread, _ *layout.ExitFrame) { t.wakeSuccessor(t.Operand(0).Object(t)) }
}

// Operand returns an operand of the current service. Read them all before a safepoint.
func (t *Thread) Operand(i int) Value { return Value(t.Record.Operands[i]) }

// ClassOperand returns an operand that is a class.
func (t *Thread) ClassOperand(i int) *layout.Class {
	return layout.ID[layout.Class](t.Operand(i)).In(t.VM.Memory)
}

// SetResult sets the result of the current service, as its last act.
func (t *Thread) SetResult(v Value) { t.Record.Operands[0] = uint64(v) }

func (t *Thread) safepoint() {
	t.Poll()
	t.awaitResume()
}

// servePoll delivers an asynchronous exception only to the interpreter, since compiled loops have no landing pad there.
func servePoll(t *Thread, _ *layout.ExitFrame) {
	t.safepoint()
	if !t.hasInjected() {
		return
	}
	if caller := t.Caller(); caller.Kind == Compiled {
		t.Redirect(&caller)
	} else {
		t.throwInjected()
	}
}

func serveNewMultiArray(t *Thread, _ *layout.ExitFrame) {
	lengths := make([]int32, t.Operand(1).Int())
	for i := range lengths {
		address := uintptr(t.Operand(2)) + uintptr(i)*layout.SlotSize
		if offset := address - t.VM.Memory.Base(); offset < layout.ReservationSize { // compiled code puts them in an array
			lengths[len(lengths)-1-i] = *layout.At[int32](t.VM.Memory, offset)
		} else {
			lengths[len(lengths)-1-i] = *onStack[int32](t, address)
		}
	}
	t.SetResult(Ref(t.NewMultiArray(t.ClassOperand(0), lengths)))
}

// A method with @ReservedStackAccess, such as ReentrantLock's core, would leave its lock broken if it overflowed half
// way. While one is among the newest frames, the limit is lowered by steps instead.
const (
	reservedStep   = 16 << 10
	reservedLimit  = 256 << 10
	reservedFrames = 24
)

func serveEntryPoll(t *Thread, frame *layout.ExitFrame) {
	m := frame.Method(t.VM.Memory)
	t.safepoint()
	t.throwInjected()
	if frame.Address()+unsafe.Sizeof(frame.FrameHeader)-uncheckedFrameSize(m) <= t.limit+layout.SlotSize {
		if t.floor-t.limit >= reservedLimit || !m.Is(layout.MethodReservedStack) && !t.inReservedMethod() {
			t.setLimit(t.floor)
			t.Raise(frame, t.newStackOverflow())
			return
		}
		t.setLimit(t.limit - reservedStep)
	}
	t.Dispatch(frame, m)
}

// uncheckedFrameSize returns at least what m's entry subtracts from RSP before it compares with the limit.
func uncheckedFrameSize(m *layout.Method) uintptr {
	size := (uintptr(m.MaxLocals) + uintptr(m.MaxStack) + frameOverhead) * layout.SlotSize
	if code := m.Code.Get(); code != nil {
		size = max(size, uintptr(code.FrameSize)+frameOverhead*layout.SlotSize)
	}
	return size
}

// frameOverhead is the slots of a frame beside its locals and operands, rounded up.
const frameOverhead = 16

func (t *Thread) inReservedMethod() bool {
	seen := 0
	for f := range t.Frames {
		if f.Method.Is(layout.MethodReservedStack) {
			return true
		}
		if seen++; seen == reservedFrames {
			break
		}
	}
	return false
}
