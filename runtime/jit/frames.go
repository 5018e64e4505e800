package jit

import (
	"unsafe"

	"cortado/runtime/interp"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

// An interpretedFrame is a frame that deoptimisation is about to write.
type interpretedFrame struct {
	method        *layout.Method
	bci           int
	locals, stack []uint64
	lockBase      int // the depth of the lock stack at the method's entry
}

// resume writes frames, outermost first, over the one at header, and makes the current service end by going on in the
// innermost: at its bytecode, or by throwing exception there unless that is nil.
func (j *JIT) resume(t *thread.Thread, header *layout.FrameHeader, frames []interpretedFrame, exception *layout.Object) {
	const usualDepth = 32
	points := make([]interp.Resumption, 0, usualDepth)
	for _, f := range frames {
		points = append(points, j.interpreter.ResumeAt(f.method, f.bci))
	}
	last := len(frames) - 1
	var sp uintptr
	for i, f := range frames {
		if i > 0 {
			caller := header
			header = t.HeaderAt(sp - unsafe.Sizeof(*header))
			*header = layout.FrameHeader{CallerFP: caller, ReturnPC: j.memory.Address(points[i-1].Return)}
		}
		points[i].WriteFrame(header, i < last, uint32(layout.ThreadLocks+uintptr(f.lockBase)*layout.LockEntrySize))
		for slot := range int(f.method.MaxLocals) {
			*interp.FrameSlot(header, slot) = 0
		}
		for slot, value := range f.locals {
			*interp.FrameSlot(header, slot) = value
		}
		for slot, value := range f.stack {
			*interp.FrameSlot(header, int(f.method.MaxLocals)+slot) = value
		}
		sp = header.Address() - interp.FrameSize(f.method, len(f.stack))
	}
	target := points[last].Before
	if exception != nil {
		target = points[last].Throw
	}
	t.ResumeAt(j.memory.Address(target), header, sp).Registers[layout.ResultRegister] = uint64(exception.Ref())
}

// replaceFrame makes the current service end by moving an interpreted frame into the code for its loop.
func (j *JIT) replaceFrame(t *thread.Thread, a *thread.Activation, code *layout.Code) {
	// The locals go below both frames, and below anything that the code pushes before it has read them.
	const margin = 256
	count := int(code.Method.Get().MaxLocals)
	lowest := min(a.SP(), a.Header.Address()-uintptr(code.FrameSize))
	transfer := t.HeaderAt(lowest - margin - layout.ExitFrameSize - uintptr(count)*layout.SlotSize)
	for i := range count {
		*transfer.Slot(i * layout.SlotSize) = *a.Slot(i)
	}
	t.Record.Transfer = transfer.Address()
	t.ResumeAt(j.memory.Address(code.Start), a.Header, transfer.Address())
}
