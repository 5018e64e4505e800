package masm

import (
	"cortado/backend/amd64/asm"
	"cortado/runtime/layout"
)

const wordSize = 1 << layout.RefShift

// LoadClass loads an object's class. It faults if the reference is null.
func (a *Assembler) LoadClass(class, ref asm.Reg) { a.MOVL(class, Field(ref, layout.ObjectClass)) }

// claim moves the top of the allocation buffer to end, or jumps to slow if it does not fit.
func (a *Assembler) claim(end asm.Reg, slow asm.Label) {
	a.CMPQ(end, ThreadField(layout.ThreadAllocEnd))
	a.JumpIf(asm.Above, slow)
	a.MOVQ(ThreadField(layout.ThreadAllocTop), end)
	a.PREFETCHT0(Field(end, layout.AllocationAhead))
}

// Allocate takes size zeroed bytes, a multiple of 8, and leaves their Ref in result. It writes no header.
func (a *Assembler) Allocate(result, scratch asm.Reg, size int32, slow asm.Label) {
	a.MOVQ(result, ThreadField(layout.ThreadAllocTop))
	a.LEAQ(scratch, asm.At(result, size/wordSize))
	a.claim(scratch, slow)
}

// AllocateWords is Allocate for the number of 8-byte words in a register, which it changes.
func (a *Assembler) AllocateWords(result, words asm.Reg, slow asm.Label) {
	a.MOVQ(result, ThreadField(layout.ThreadAllocTop))
	a.ADDQ(words, result)
	a.claim(words, slow)
}

// NewInstance allocates an object of a known size. The slow path calls ServiceNewInstance.
func (a *Assembler) NewInstance(result, scratch asm.Reg, class asm.Operand, size int32, slow asm.Label) {
	a.Allocate(result, scratch, size, slow)
	a.MOVL(Field(result, layout.ObjectClass), class)
}

// NewArray allocates an array whose elements take 1<<shift bytes. The slow path, which a negative length also takes, calls
// ServiceNewArray. The length register is not changed, and must differ from the others.
func (a *Assembler) NewArray(result, scratch, length asm.Reg, class asm.Operand, shift uint8, slow asm.Label) {
	a.TESTL(length, length)
	a.JumpIf(asm.Sign, slow)
	if shift == layout.RefShift {
		a.LEAL(scratch, asm.At(length, layout.ArrayElements/wordSize))
	} else {
		a.LEAL(scratch, asm.At(length, (layout.ArrayElements+wordSize-1)>>shift))
		a.SHRL(scratch, asm.Imm(layout.RefShift-shift))
	}
	a.AllocateWords(result, scratch, slow)
	a.MOVL(Field(result, layout.ObjectClass), class)
	a.MOVL(Field(result, layout.ArrayLength), length)
}

// NewArrayOfClass is NewArray for a class that is known only at run time. It also changes RCX, which may be result.
func (a *Assembler) NewArrayOfClass(result, scratch, length, class asm.Reg, slow asm.Label) {
	a.TESTL(length, length)
	a.JumpIf(asm.Sign, slow)
	a.MOVBLZX(asm.RCX, Record(class, layout.ClassElementShift))
	a.MOVL(scratch, length)
	a.SHLQ(scratch, asm.RCX)
	a.ADDQ(scratch, asm.Imm(layout.ArrayElements+wordSize-1))
	a.SHRQ(scratch, asm.Imm(layout.RefShift))
	a.AllocateWords(result, scratch, slow)
	a.MOVL(Field(result, layout.ObjectClass), class)
	a.MOVL(Field(result, layout.ArrayLength), length)
}

// DirtyCard marks the card whose number is in a register.
func (a *Assembler) DirtyCard(card asm.Reg) {
	a.MOVB(Record(card, layout.CardTableStart), asm.Imm(layout.CardDirty))
}

// MarkField marks the card for a store to a reference field of an instance or mirror. scratch may be ref.
func (a *Assembler) MarkField(ref, scratch asm.Reg) {
	if scratch != ref {
		a.MOVL(scratch, ref)
	}
	a.SHRL(scratch, asm.Imm(layout.CardShift-layout.RefShift))
	a.DirtyCard(scratch)
}

// MarkElement marks the card for a store to an element of a reference array. scratch may be either of the others.
func (a *Assembler) MarkElement(array, index, scratch asm.Reg) {
	const refShift = 2 // count in 4-byte units, so that one lea finds the element
	a.LEAQ(scratch, asm.Indexed(index, array, wordSize>>refShift, layout.ArrayElements>>refShift))
	a.SHRQ(scratch, asm.Imm(layout.CardShift-refShift))
	a.DirtyCard(scratch)
}

// MarkOffset marks the cards for a store at a byte offset in an object that may be an array or an instance.
func (a *Assembler) MarkOffset(ref, offset, scratch asm.Reg) {
	a.LEAQ(scratch, asm.Indexed(offset, ref, wordSize, 0))
	a.SHRQ(scratch, asm.Imm(layout.CardShift))
	a.DirtyCard(scratch)
	a.MarkField(ref, scratch)
}

// IdentityHash loads an object's identity hash, or jumps to none if it has not been given one.
func (a *Assembler) IdentityHash(result, ref asm.Reg, none asm.Label) {
	a.MOVL(result, Field(ref, layout.ObjectMark))
	a.SHRL(result, asm.Imm(layout.MarkHashShift))
	a.JumpIf(asm.Zero, none)
}

// Lock enters the monitor of an object that no thread holds. Otherwise it jumps to slow, which must do
// CallStub(layout.StubMonitorEnter, ref), a safepoint, and continue after this code. ref must be zero-extended and not null.
func (a *Assembler) Lock(ref, scratch asm.Reg, slow asm.Label) {
	a.LOCK()
	a.BTSL(Field(ref, layout.ObjectMark), asm.Imm(0)) // MarkLocked
	a.JumpIf(asm.Carry, slow)
	a.PushLock(ref, scratch)
}

// PushLock pushes the layout.LockEntry that a register holds.
func (a *Assembler) PushLock(entry, scratch asm.Reg) {
	a.MOVL(scratch, ThreadField(layout.ThreadLockTop))
	a.MOVQ(asm.Indexed(Thread, scratch, 1, 0), entry)
	a.ADDL(scratch, asm.Imm(layout.LockEntrySize))
	a.MOVL(ThreadField(layout.ThreadLockTop), scratch)
}

// Unlock leaves the monitor that the thread entered last, and loads its object into the first register. It is no
// safepoint, though it may call ServiceMonitorWake from a cold path, so the frame must have been made.
func (a *Assembler) Unlock(object, scratch asm.Reg) {
	const nested = 4
	done := a.NewLabel()
	a.MOVL(scratch, ThreadField(layout.ThreadLockTop))
	a.SUBL(scratch, asm.Imm(layout.LockEntrySize))
	a.MOVL(ThreadField(layout.ThreadLockTop), scratch)
	a.MOVL(object, asm.Indexed(Thread, scratch, 1, 0))
	a.CMPL(asm.Indexed(Thread, scratch, 1, nested), asm.Imm(0))
	a.JumpIf(asm.NotEqual, done)
	a.LOCK()
	a.ANDL(Field(object, layout.ObjectMark), asm.Imm(^layout.MarkLocked))
	a.TESTB(Field(object, layout.ObjectMark), asm.Imm(layout.MarkContended))
	a.JumpIf(asm.NotZero, a.Cold(func() {
		a.CallService(layout.ServiceMonitorWake, object)
		a.Jump(done)
	}))
	a.Bind(done)
}
