package intrinsic

import (
	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/masm"
	"cortado/runtime/layout"
)

func (g *generator) getClass() {
	g.LoadClass(rax, rdi)
	g.MOVL(rax, masm.Record(rax, layout.ClassMirror))
	g.Return()
}

func threadGetter(field uintptr) emitter {
	return func(g *generator) {
		g.MOVL(rax, masm.ThreadField(field))
		g.Return()
	}
}

func threadSetter(field uintptr, argument asm.Reg) emitter {
	return func(g *generator) {
		g.MOVL(masm.ThreadField(field), argument)
		g.Return()
	}
}

// lastArgument serves the conversions between numbers and their bits, which travel in the same registers.
func (g *generator) lastArgument() {
	g.MOVQ(rax, masm.Argument(int(g.method.ArgumentSlots)-1))
	g.Return()
}

func (g *generator) squareRoot() {
	g.MOVQ(asm.X0, rsi)
	g.SQRTSD(asm.X0, asm.X0)
	g.MOVQ(rax, asm.X0)
	g.Return()
}

func (g *generator) refersTo() {
	g.CMPL(rsi, masm.Field(rdi, g.field("referent")))
	g.returnIf(asm.Equal)
}

func (g *generator) clearReferent() {
	g.MOVL(masm.Field(rdi, g.field("referent")), asm.Imm(0))
	g.Return()
}

// identityHash gives out hashes as thread.IdentityHash does, which also provides each new block of them.
func (g *generator) identityHash() {
	mark, counter := masm.Field(rdi, layout.ObjectMark), masm.ThreadField(layout.ThreadNextHash)
	none := g.NewLabel()
	g.TESTL(rdi, rdi)
	g.JumpIf(asm.Zero, g.returning(0))
	again := g.Here()
	g.IdentityHash(rax, rdi, none)
	g.Return()

	g.Bind(none)
	g.MOVL(rcx, counter)
	g.TESTL(rcx, asm.Imm(1<<layout.HashBlockBits-1))
	g.fallBackIf(asm.Zero)
	g.INCL(rcx)
	g.MOVL(counter, rcx)
	g.IMUL3L(rcx, rcx, asm.Imm(int32(layout.MixHash(1))))
	g.MOVL(rax, mark)
	g.ANDL(rax, asm.Imm(1<<layout.MarkHashShift-1)) // so that the exchange fails if another thread has given it one
	g.ORL(rcx, rax)
	g.LOCK()
	g.CMPXCHGL(mark, rcx)
	g.Jump(again)
}

// clone copies arrays and plain instances into the allocation buffer, where no card needs marking.
func (g *generator) clone() {
	const class, size, result = r8, rdx, r9
	array, allocate := g.NewLabel(), g.NewLabel()
	g.LoadClass(class, rdi)
	g.MOVL(size, masm.Record(class, layout.ClassInstanceSize))
	g.TESTL(size, size)
	g.JumpIf(asm.Zero, array)
	g.CMPB(masm.Record(class, layout.ClassShape), asm.Imm(layout.ShapeInstance))
	g.fallBackIf(asm.NotEqual)
	g.MOVWLZX(rax, masm.Record(class, layout.ClassTraitsOffset))
	g.ANDL(rax, asm.Imm(layout.ClassCloneable|layout.ClassFinalizable))
	g.CMPL(rax, asm.Imm(layout.ClassCloneable))
	g.fallBackIf(asm.NotEqual)
	g.Jump(allocate)

	g.Bind(array)
	g.MOVL(size, masm.Field(rdi, layout.ArrayLength))
	g.MOVBLZX(rcx, masm.Record(class, layout.ClassElementShift))
	g.SHLQ(size, rcx)
	g.ADDQ(size, asm.Imm(layout.ArrayElements+layout.SlotSize-1))
	g.ANDQ(size, asm.Imm(-layout.SlotSize))

	g.Bind(allocate)
	g.MOVQ(rax, size)
	g.SHRQ(rax, asm.Imm(layout.RefShift))
	g.AllocateWords(result, rax, g.fallback)
	g.MOVL(masm.Field(result, layout.ObjectClass), class)
	g.LEAQ(rsi, masm.Field(rdi, layout.HeaderSize))
	g.LEAQ(rdi, masm.Field(result, layout.HeaderSize))
	g.SUBQ(size, asm.Imm(layout.HeaderSize))
	g.CallStub(layout.StubCopy)
	g.MOVL(rax, result)
	g.Return()
}

// compareArrayShape sets the flags to Above unless the class is an array's. It changes RAX.
func (g *generator) compareArrayShape(class asm.Reg) {
	g.MOVBLZX(rax, masm.Record(class, layout.ClassShape))
	g.SUBL(rax, asm.Imm(layout.ShapePrimitiveArray))
	g.CMPL(rax, asm.Imm(layout.ShapeRefArray-layout.ShapePrimitiveArray))
}

// The arguments of System.arraycopy.
const copySource, copySourceAt, copyTarget, copyTargetAt, copyCount = rdi, rsi, rdx, rcx, r8

func (g *generator) arraycopy() {
	const sourceClass, targetClass = r9, r10
	different, references := g.NewLabel(), g.NewLabel()
	g.needObjects(copySource, copyTarget)
	g.LoadClass(sourceClass, copySource)
	g.LoadClass(targetClass, copyTarget)
	g.compareArrayShape(sourceClass)
	g.fallBackIf(asm.Above)
	g.needRange(copySource, copySourceAt, copyCount)
	g.CMPL(sourceClass, targetClass)
	g.JumpIf(asm.NotEqual, different)
	g.needRange(copyTarget, copyTargetAt, copyCount)
	g.CMPB(masm.Record(sourceClass, layout.ClassShape), asm.Imm(layout.ShapeRefArray))
	g.JumpIf(asm.Equal, references)
	g.copyElements(sourceClass, layout.StubCopy)

	g.Bind(different)
	for _, class := range [...]asm.Reg{sourceClass, targetClass} {
		g.CMPB(masm.Record(class, layout.ClassShape), asm.Imm(layout.ShapeRefArray))
		g.fallBackIf(asm.NotEqual)
	}
	g.needRange(copyTarget, copyTargetAt, copyCount)
	g.MOVL(sourceClass, masm.Record(sourceClass, layout.ClassElement))
	g.MOVL(r11, masm.Record(targetClass, layout.ClassElement))
	g.CheckSubtype(sourceClass, r11, rax, g.Cold(func() { g.copyChecking(r11) }))
	g.Bind(references)
	g.copyElements(targetClass, layout.StubCopyRefs)
}

// copyElements ends arraycopy in a copy stub.
func (g *generator) copyElements(class asm.Reg, stub layout.Stub) {
	const targetAt = rax
	g.MOVL(targetAt, copyTargetAt)
	g.MOVBLZX(rcx, masm.Record(class, layout.ClassElementShift))
	for _, index := range [...]asm.Reg{copySourceAt, targetAt, copyCount} {
		g.SHLQ(index, rcx)
	}
	g.elements(copySource, copySource)
	g.ADDQ(rsi, copySource)
	g.elementAt(rdi, copyTarget, targetAt, 1)
	g.MOVQ(rdx, copyCount)
	g.JumpExternal(g.Linker.Stub(stub))
}

// copyChecking copies references one by one, while they are instances of a class. At one that is not it falls back, and the
// native does the same stores again before it throws; the arrays differ, so that is harmless.
func (g *generator) copyChecking(want asm.Reg) {
	const done, index, value, class = r9, r10, r12, r13
	test, store := g.NewLabel(), g.NewLabel()
	element := func(array, start asm.Reg) asm.Mem {
		g.LEAL(index, asm.Indexed(start, done, 1, 0))
		g.elements(rax, array)
		return asm.Indexed(rax, index, layout.RefSize, 0)
	}
	g.XORL(done, done)
	g.Jump(test)
	next := g.Here()
	g.MOVL(value, element(copySource, copySourceAt))
	g.TESTL(value, value)
	g.JumpIf(asm.Zero, store)
	g.LoadClass(class, value)
	g.CheckSubtype(class, want, rax, g.fallback)
	g.Bind(store)
	g.MOVL(element(copyTarget, copyTargetAt), value)
	g.MarkElement(copyTarget, index, index)
	g.INCL(done)
	g.Bind(test)
	g.CMPL(done, copyCount)
	g.JumpIf(asm.Below, next)
	g.Return()
}
