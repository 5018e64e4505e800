package stubs

import (
	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/masm"
	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
)

// The operands of the copy stubs.
const copyTo, copyFrom, copySize = rdi, rsi, rdx

// copyUnroll is how many vectors a round of the copying loops moves.
const copyUnroll = 4

// copyRefs marks the cards first, which is as good as last since no collection can come between.
func (g *generator) copyRefs() {
	const card, lastCard = rax, rcx
	g.TESTQ(copySize, copySize)
	g.JumpIf(asm.Zero, g.stubs[layout.StubCopy])
	g.MOVQ(card, copyTo)
	g.SUBQ(card, masm.Base)
	g.LEAQ(lastCard, asm.Indexed(card, copySize, 1, -1))
	g.SHRQ(card, asm.Imm(layout.CardShift))
	g.SHRQ(lastCard, asm.Imm(layout.CardShift))
	next := g.Here()
	g.DirtyCard(card)
	g.INCL(card)
	g.CMPL(card, lastCard)
	g.JumpIf(asm.BelowEqual, next)
	g.Jump(g.stubs[layout.StubCopy])
}

func fromEnd(start asm.Reg, distance int32) asm.Mem {
	return asm.Indexed(start, copySize, 1, -distance)
}

// copy moves a short run as its first and last parts, which overlap, loading both before it stores either.
func (g *generator) copy() {
	const smallestVector = 16
	vector := g.VectorSize()
	large, small := g.NewLabel(), g.NewLabel()
	g.CMPQ(copySize, asm.Imm(2*smallestVector))
	g.JumpIf(asm.Above, large)
	g.CMPL(copySize, asm.Imm(smallestVector))
	g.JumpIf(asm.Below, small)
	g.copyEnds(smallestVector, 1)

	g.Bind(small)
	for _, kind := range [...]bytecode.Kind{bytecode.Long, bytecode.Int, bytecode.Char, bytecode.Byte} {
		smaller, size := g.NewLabel(), int32(kind.Size())
		g.CMPL(copySize, asm.Imm(size))
		g.JumpIf(asm.Below, smaller)
		g.Load(kind, rax, asm.At(copyFrom, 0))
		g.Load(kind, rcx, fromEnd(copyFrom, size))
		g.Store(kind, asm.At(copyTo, 0), rax)
		g.Store(kind, fromEnd(copyTo, size), rcx)
		g.Return()
		g.Bind(smaller)
	}
	g.Return()

	g.Bind(large)
	for count := 2 * smallestVector / vector; count <= copyUnroll; count *= 2 {
		larger := g.NewLabel()
		g.CMPQ(copySize, asm.Imm(2*count*vector))
		g.JumpIf(asm.Above, larger)
		g.copyEnds(vector, count)
		g.Bind(larger)
	}
	backwards := g.NewLabel()
	g.SUBQ(copyFrom, copyTo) // from here on, a source is addressed by its destination plus this
	g.MOVQ(rax, copyFrom)
	g.NEGQ(rax)
	g.CMPQ(rax, copySize)
	g.JumpIf(asm.Below, backwards)
	g.copyLoop(true)
	g.Bind(backwards)
	g.copyLoop(false)
}

// copyEnds moves the first and the last count vectors of a size, and returns.
func (g *generator) copyEnds(size, count int32) {
	register := func(i int32) asm.Operand { return asm.Vector(uint8(i), int(size)) }
	for i := range count {
		g.MoveVector(register(2*i), asm.At(copyFrom, i*size))
		g.MoveVector(register(2*i+1), fromEnd(copyFrom, (i+1)*size))
	}
	for i := range count {
		g.MoveVector(asm.At(copyTo, i*size), register(2*i))
		g.MoveVector(fromEnd(copyTo, (i+1)*size), register(2*i+1))
	}
	if size > 16 {
		g.EndVectors()
	}
	g.Return()
}

// copyLoop moves a long run with aligned stores. The vector where it starts and the round where it ends are loaded first and
// stored last, so the loop needs neither head nor tail.
func (g *generator) copyLoop(forwards bool) {
	const cursor, limit = rax, rcx
	const firstKept = copyUnroll
	size := g.VectorSize()
	// at returns the distance from a position to the i'th vector in the direction of travel.
	at := func(i int) int32 { return int32(i) * size }
	start, end, more := copyTo, copySize, asm.Below
	if !forwards {
		at = func(i int) int32 { return -int32(i+1) * size }
		start, end, more = end, start, asm.Above
	}
	step := at(copyUnroll) - at(0)
	g.ADDQ(copySize, copyTo)
	g.LEAQ(limit, asm.At(end, -step))
	g.MoveVector(g.Vector(2*copyUnroll), asm.Indexed(start, copyFrom, 1, at(0)))
	for i := range copyUnroll {
		g.MoveVector(g.Vector(firstKept+i), asm.Indexed(limit, copyFrom, 1, at(i)))
	}
	if forwards {
		g.LEAQ(cursor, asm.At(start, size))
	} else {
		g.MOVQ(cursor, start)
	}
	g.ANDQ(cursor, asm.Imm(-size))
	g.Align(stubAlignment)
	round := g.Here()
	for i := range copyUnroll {
		g.MoveVector(g.Vector(i), asm.Indexed(cursor, copyFrom, 1, at(i)))
	}
	for i := range copyUnroll {
		g.MoveVector(asm.At(cursor, at(i)), g.Vector(i))
	}
	g.ADDQ(cursor, asm.Imm(step))
	g.CMPQ(cursor, limit)
	g.JumpIf(more, round)
	for i := range copyUnroll {
		g.MoveVector(asm.At(limit, at(i)), g.Vector(firstKept+i))
	}
	g.MoveVector(asm.At(start, at(0)), g.Vector(2*copyUnroll))
	g.EndVectors()
	g.Return()
}
