package interp

import (
	"unsafe"

	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
)

// FrameSize returns the distance from RBP to RSP in an interpreted frame of m with some slots on its operand stack.
func FrameSize(m *layout.Method, stackSlots int) uintptr {
	return layout.InterpreterFrameSize + uintptr(int(m.MaxLocals)+stackSlots)*layout.SlotSize
}

// FrameSlot returns a local of the interpreted frame at header or, counting on from MaxLocals, a slot of its operand stack.
func FrameSlot(header *layout.FrameHeader, i int) *uint64 {
	return header.Slot(-int(layout.InterpreterFrameSize) - (i+1)*layout.SlotSize)
}

// A Resumption is the means to continue a method in the interpreter at one bytecode.
type Resumption struct {
	// Before is where to go, with RBP and RSP set, to run the bytecode. Its operands are on the operand stack.
	Before layout.CodeOffset
	// Throw is where to go, with RBP set and an exception in RAX, to throw at the bytecode.
	Throw layout.CodeOffset
	// Return is, if the bytecode is a call, the return address for the callee. The arguments are not on the operand stack.
	Return layout.CodeOffset

	body     *layout.Body
	fragment *layout.Fragment
}

// ResumeAt prepares to continue m at a bytecode. It is no safepoint, but it may allocate metadata, so call it before
// overwriting the stack.
func (in *Interpreter) ResumeAt(m *layout.Method, bci int) Resumption {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.prepare(m)
	r := Resumption{Before: in.table.ResumeAddress(), Throw: layout.InterpreterStart, body: m.Body.Get()}
	if call := bytecode.Decode(m.Bytecode.Slice(), bci); call.Op.Is(bytecode.Invokes) {
		slots, _ := call.Effect(&m.Holder.Get().Pool)
		r.Return = in.table.ReturnAddress(slots)
	}
	for r.fragment = r.body.Fragments.Get(); r.fragment != nil; r.fragment = r.fragment.Next.Get() {
		if int(r.fragment.BCI) == bci {
			return r
		}
	}
	in.translator.scan(m, in.traces(m))
	r.fragment = in.translator.newFragment(bci)
	r.fragment.Next.Set(r.body.Fragments.Get())
	r.body.Fragments.Set(r.fragment)
	return r
}

// WriteFrame fills in the fixed part of the frame at header. inCall says that the frame will continue at Return, and
// lockBase is what Thread.LockTop was when the method was entered, before it locked anything.
func (r Resumption) WriteFrame(header *layout.FrameHeader, inCall bool, lockBase uint32) {
	frame := (*layout.InterpreterFrame)(unsafe.Pointer(header.Slot(-int(layout.InterpreterFrameSize))))
	*frame = layout.InterpreterFrame{PC: r.fragment.Start(), Body: layout.IDOf(r.body), LockBase: lockBase}
	if inCall {
		frame.PC = r.fragment.First
	}
}
