package intrinsic

import (
	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/masm"
	"cortado/runtime/layout"
)

// The routines for strings and arrays need AVX2. They may read, but never write, up to a vector beyond an array's end:
// the heap is mapped there, and a short string then needs no loop.

const vectorSize = 32

// A unit is the size in bytes of a character: 1 in Latin-1, 2 in UTF-16.
type unit uint8

func (u unit) shift() asm.Imm { return asm.Imm(u >> 1) }

func (u unit) pick(latin1, utf16 asm.Op) asm.Op {
	if u == 1 {
		return latin1
	}
	return utf16
}

func (u unit) load() asm.Op { return u.pick(asm.MOVBLZX, asm.MOVWLZX) }

func (g *generator) returnFromVectors() {
	g.VZEROUPPER()
	g.Return()
}

// shiftLeft and shiftRight shift a 64-bit register, and emit nothing for a distance of zero.
func (g *generator) shiftLeft(r asm.Reg, distance asm.Imm) {
	if distance != 0 {
		g.SHLQ(r, distance)
	}
}

func (g *generator) shiftRight(r asm.Reg, distance asm.Imm) {
	if distance != 0 {
		g.SHRQ(r, distance)
	}
}

// differences sets to, and the zero flag, so that its lowest set bit marks the first byte where YMM0 differs from y.
func (g *generator) differences(to asm.Reg, y asm.Mem) {
	g.VPCMPEQB(asm.Y0, asm.Y0, y)
	g.VPMOVMSKB(to, asm.Y0)
	g.INCL(to)
}

// mismatch sets RAX to the offset of the first byte that differs between two addresses, or to something not below size if
// none of the first size bytes does. With widen, x holds Latin-1 that is compared as UTF-16. It changes R12 and R13.
func (g *generator) mismatch(x, y, size asm.Reg, widen bool) {
	const mask, lastVector = r12, r13
	compare := func() {
		if widen {
			g.RORXQ(mask, rax, asm.Imm(1))
			g.VPMOVZXBW(asm.Y0, asm.Indexed(x, mask, 1, 0))
		} else {
			g.VMOVDQU(asm.Y0, asm.Indexed(x, rax, 1, 0))
		}
		g.differences(mask, asm.Indexed(y, rax, 1, 0))
	}
	last, found := g.NewLabel(), g.NewLabel()
	g.XORL(rax, rax)
	g.CMPQ(size, asm.Imm(vectorSize))
	g.JumpIf(asm.Above, g.Cold(func() {
		g.LEAQ(lastVector, asm.At(size, -vectorSize))
		next := g.Here()
		compare()
		g.JumpIf(asm.NotZero, found)
		g.ADDQ(rax, asm.Imm(vectorSize))
		g.CMPQ(rax, lastVector)
		g.JumpIf(asm.Below, next)
		g.Jump(last)
	}))
	g.Bind(last)
	compare()
	g.Bind(found)
	g.TZCNTL(mask, mask)
	g.ADDQ(rax, mask)
}

// equal compares two arrays, either of which may be null, whose elements take 1<<shift bytes.
func (g *generator) equal(shift asm.Imm) {
	no := g.returning(0)
	g.CMPL(rdi, rsi)
	g.JumpIf(asm.Equal, g.returning(1))
	for _, array := range [...]asm.Reg{rdi, rsi} {
		g.TESTL(array, array)
		g.JumpIf(asm.Zero, no)
	}
	g.MOVL(rdx, masm.Field(rdi, layout.ArrayLength))
	g.CMPL(rdx, masm.Field(rsi, layout.ArrayLength))
	g.JumpIf(asm.NotEqual, no)
	g.shiftLeft(rdx, shift)
	g.elements(rdi, rdi)
	g.elements(rsi, rsi)
	g.mismatch(rdi, rsi, rdx, false)
	g.VZEROUPPER()
	g.CMPQ(rax, rdx)
	g.returnIf(asm.AboveEqual)
}

func (g *generator) compareStrings(u unit) {
	const size, excess = rdx, rcx
	g.needObjects(rdi, rsi)
	g.MOVL(size, masm.Field(rsi, layout.ArrayLength))
	g.MOVL(rax, masm.Field(rdi, layout.ArrayLength))
	g.MOVL(excess, rax)
	g.SUBL(excess, size)
	g.CMOVLLT(size, rax)
	g.elements(rdi, rdi)
	g.elements(rsi, rsi)
	g.mismatch(rdi, rsi, size, false)
	if u == 2 {
		g.SARL(excess, asm.Imm(1))
		g.ANDL(rax, asm.Imm(-2))
	}
	g.Emit(u.load(), r8, asm.Indexed(rdi, rax, 1, 0))
	g.Emit(u.load(), r9, asm.Indexed(rsi, rax, 1, 0))
	g.SUBL(r8, r9)
	g.CMPL(rax, size)
	g.CMOVLCC(r8, excess)
	g.MOVL(rax, r8)
	g.returnFromVectors()
}

// vectorizedMismatch may be given any address, so it reads nothing extra, and leaves the last few elements to its caller.
func (g *generator) vectorizedMismatch() {
	const x, y, size, scale, mask = rdx, r9, r10, r11, r12
	g.unsafeAddress(rdi, x)
	g.unsafeAddress(rcx, y)
	g.SHLXQ(size, size, scale)
	g.XORL(rax, rax)
	found := g.Cold(func() {
		g.ADDQ(rax, mask)
		g.SHRXQ(rax, rax, scale)
		g.returnFromVectors()
	})
	atX, atY := asm.Indexed(x, rax, 1, 0), asm.Indexed(y, rax, 1, 0)
	g.repeat(size, vectorSize, func() {
		g.VMOVDQU(asm.Y0, atX)
		g.differences(mask, atY)
		g.TZCNTL(mask, mask)
		g.JumpIf(asm.NoCarry, found)
		g.ADDQ(rax, asm.Imm(vectorSize))
	})
	g.repeat(size, 8, func() {
		g.MOVQ(mask, atX)
		g.XORQ(mask, atY)
		g.TZCNTQ(mask, mask)
		g.RORXQ(mask, mask, asm.Imm(3))
		g.MOVL(mask, mask)
		g.JumpIf(asm.NoCarry, found)
		g.ADDQ(rax, asm.Imm(8))
	})
	g.SHRXQ(rax, size, scale)
	g.NOTL(rax)
	g.returnFromVectors()
}

// repeat runs body while a register has at least step left in it, taking step off each time.
func (g *generator) repeat(left asm.Reg, step asm.Imm, body func()) {
	done := g.NewLabel()
	g.SUBQ(left, step)
	g.JumpIf(asm.Below, done)
	next := g.Here()
	body()
	g.SUBQ(left, step)
	g.JumpIf(asm.AboveEqual, next)
	g.Bind(done)
	g.ADDQ(left, step)
}

// needCharacters falls back unless a byte[] holds at least count characters. It changes RAX.
func (g *generator) needCharacters(u unit, array, count asm.Reg) {
	g.needObjects(array)
	g.MOVQ(rax, count)
	g.shiftLeft(rax, u.shift())
	g.needLength(array, rax)
}

// indexOfChar is (byte[] value, int ch, int from, int end).
func (g *generator) indexOfChar(u unit) {
	const text, at, end, mask = rdi, rdx, rcx, r8
	g.needCharacters(u, text, end)
	g.CMPL(at, end)
	g.fallBackIf(asm.Above)
	if u == 2 {
		g.CMPL(rsi, asm.Imm(0xffff))
		g.fallBackIf(asm.Above)
	}
	g.elements(text, text)
	g.VMOVD(asm.X1, rsi)
	g.Emit(u.pick(asm.VPBROADCASTB, asm.VPBROADCASTW), asm.Y1, asm.X1)
	found := g.NewLabel()
	next := g.Here()
	g.Emit(u.pick(asm.VPCMPEQB, asm.VPCMPEQW), asm.Y0, asm.Y1, asm.Indexed(text, at, uint8(u), 0))
	g.VPMOVMSKB(mask, asm.Y0)
	g.TZCNTL(mask, mask)
	g.JumpIf(asm.NoCarry, found)
	g.ADDL(at, asm.Imm(vectorSize/u))
	g.CMPL(at, end)
	g.JumpIf(asm.Below, next)
	g.Bind(found)
	g.shiftRight(mask, u.shift())
	g.ADDL(at, mask)
	g.MOVL(rax, asm.Imm(-1))
	g.CMPL(at, end)
	g.CMOVLCS(rax, at)
	g.returnFromVectors()
}

// indexOfString is (byte[] value, int count, byte[] wanted, int wantedCount, int from). It compares in full only where both
// the first and the last character match.
func (g *generator) indexOfString(u, wantedUnit unit) {
	const text, limit, wanted, size, at, candidates, place, start = rdi, rsi, rdx, rcx, r8, r9, r10, r11
	g.needCharacters(u, text, limit)
	g.needCharacters(wantedUnit, wanted, size)
	g.TESTL(size, size)
	g.fallBackIf(asm.Zero)
	g.CMPL(at, limit)
	g.fallBackIf(asm.Above)
	g.elements(text, text)
	g.elements(wanted, wanted)
	for i, character := range [...]asm.Mem{asm.At(wanted, 0), asm.Indexed(wanted, size, uint8(wantedUnit), -int32(wantedUnit))} {
		g.Emit(wantedUnit.load(), rax, character)
		g.VMOVD(asm.X0, rax)
		g.Emit(u.pick(asm.VPBROADCASTB, asm.VPBROADCASTW), asm.Y2+asm.YMM(i), asm.X0)
	}
	for _, r := range [...]asm.Reg{limit, size, at} {
		g.shiftLeft(r, u.shift())
	}
	g.SUBQ(limit, size) // the last offset where a match can start
	g.LEAQ(rbx, asm.Indexed(text, size, 1, -int32(u)))
	compare := u.pick(asm.VPCMPEQB, asm.VPCMPEQW)
	none, test, advance := g.NewLabel(), g.NewLabel(), g.NewLabel()
	g.Jump(test)

	candidate := g.Here()
	g.TZCNTL(start, candidates)
	g.ADDQ(start, at)
	g.CMPQ(start, limit)
	g.JumpIf(asm.Greater, none)
	g.LEAQ(place, asm.Indexed(text, start, 1, 0))
	g.mismatch(wanted, place, size, wantedUnit != u)
	g.CMPQ(rax, size)
	g.JumpIf(asm.AboveEqual, g.Cold(func() {
		g.shiftRight(start, u.shift())
		g.MOVL(rax, start)
		g.returnFromVectors()
	}))
	for range u {
		g.BLSRL(candidates, candidates)
	}
	g.JumpIf(asm.NotZero, candidate)

	g.Bind(advance)
	g.ADDQ(at, asm.Imm(vectorSize))
	g.Bind(test)
	g.CMPQ(at, limit)
	g.JumpIf(asm.Greater, none)
	g.Emit(compare, asm.Y0, asm.Y2, asm.Indexed(text, at, 1, 0))
	g.Emit(compare, asm.Y1, asm.Y3, asm.Indexed(rbx, at, 1, 0))
	g.VPAND(asm.Y0, asm.Y0, asm.Y1)
	g.VPMOVMSKB(candidates, asm.Y0)
	g.TESTL(candidates, candidates)
	g.JumpIf(asm.Zero, advance)
	g.Jump(candidate)
	g.Bind(none)
	g.MOVL(rax, asm.Imm(-1))
	g.returnFromVectors()
}

// hasNegatives is (byte[] bytes, int from, int count).
func (g *generator) hasNegatives() {
	const bytes, left = rdi, rdx
	g.needObjects(bytes)
	g.needRange(bytes, rsi, left)
	g.elementAt(bytes, bytes, rsi, 1)
	done := g.NewLabel()
	signs := func() {
		g.VMOVDQU(asm.Y0, asm.At(bytes, 0))
		g.VPMOVMSKB(rax, asm.Y0)
	}
	g.repeat(left, vectorSize, func() {
		signs()
		g.TESTL(rax, rax)
		g.JumpIf(asm.NotZero, done)
		g.ADDQ(bytes, asm.Imm(vectorSize))
	})
	signs()
	g.BZHIL(rax, rax, left)
	g.Bind(done)
	g.VZEROUPPER()
	g.returnIf(asm.NotZero)
}

// countPositives is (byte[] bytes, int from, int count). It returns how many bytes come before the first negative one.
func (g *generator) countPositives() {
	const bytes, count, signs = rdi, rdx, rcx
	g.needObjects(bytes)
	g.needRange(bytes, rsi, count)
	g.elementAt(bytes, bytes, rsi, 1)
	g.XORL(rax, rax)
	next := g.Here()
	g.VMOVDQU(asm.Y0, asm.Indexed(bytes, rax, 1, 0))
	g.VPMOVMSKB(signs, asm.Y0)
	found := g.NewLabel()
	g.TZCNTL(signs, signs)
	g.JumpIf(asm.NoCarry, found)
	g.ADDL(rax, asm.Imm(vectorSize))
	g.CMPL(rax, count)
	g.JumpIf(asm.Below, next)
	g.Bind(found)
	g.ADDL(rax, signs)
	g.CMPL(rax, count)
	g.CMOVLCC(rax, count)
	g.returnFromVectors()
}

// polynomialHash returns the routine for h = 31*h + element over an array whose length counts 1<<lengthShift to an element.
// Each of eight lanes takes every eighth element, and they are weighted and summed at the end.
func polynomialHash(widen asm.Op, size uint8, lengthShift asm.Imm, initial uint32) emitter {
	const lanes, multiplier = 8, 31
	return func(g *generator) {
		const array, left = rdi, rcx
		var weights [3 * lanes]uint32 // the powers of 31 from the 15th down, and then zeros
		weights[2*lanes-1] = 1
		for i := 2*lanes - 2; i >= 0; i-- {
			weights[i] = weights[i+1] * multiplier
		}
		table := g.data(func() { g.Uint32(weights[:]...) })
		g.TESTL(array, array)
		g.JumpIf(asm.Zero, g.returning(0))
		g.MOVL(left, masm.Field(array, layout.ArrayLength))
		g.shiftRight(left, lengthShift)
		g.elements(array, array)
		g.VMOVDQU(asm.Y0, g.data(func() { g.Uint32(0, 0, 0, 0, 0, 0, 0, initial) }))
		g.VPBROADCASTD(asm.Y2, table.Plus(4*(lanes-1)))
		g.repeat(left, lanes, func() {
			g.Emit(widen, asm.Y1, asm.At(array, 0))
			g.VPMULLD(asm.Y0, asm.Y0, asm.Y2)
			g.VPADDD(asm.Y0, asm.Y0, asm.Y1)
			g.ADDQ(array, asm.Imm(lanes*size))
		})
		g.NEGQ(left)
		g.LEAQ(rax, table)
		g.Emit(widen, asm.Y1, asm.At(array, 0))
		g.VPMULLD(asm.Y0, asm.Y0, asm.Indexed(rax, left, 4, 4*lanes))
		g.VPMULLD(asm.Y1, asm.Y1, asm.Indexed(rax, left, 4, 4*2*lanes))
		g.VPADDD(asm.Y0, asm.Y0, asm.Y1)
		g.sumLanes(rax, asm.Y0)
		g.returnFromVectors()
	}
}
