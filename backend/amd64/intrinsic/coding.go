package intrinsic

import (
	"cortado/backend/amd64/asm"
	"cortado/runtime/layout"
)

// The routines in this file take the arguments of System.arraycopy, counted in characters.

// A holder is how an array holds characters: their size, and how many of its elements each takes.
type holder struct {
	size     uint8
	elements unit
}

var (
	latin1Bytes = holder{1, 1}
	utf16Bytes  = holder{2, 2}
	chars       = holder{2, 1}
)

// copyAddresses checks the ranges, and leaves the address of the source in RDI and of the target in RDX.
func (g *generator) copyAddresses(source, target holder) {
	g.needObjects(copySource, copyTarget)
	check := func(h holder, array, at asm.Reg) {
		g.LEAQ(rax, asm.Indexed(at, copyCount, 1, 0))
		g.shiftLeft(rax, h.elements.shift())
		g.needLength(array, rax)
	}
	check(source, copySource, copySourceAt)
	check(target, copyTarget, copyTargetAt)
	g.elementAt(copySource, copySource, copySourceAt, source.size)
	g.elementAt(copyTarget, copyTarget, copyTargetAt, target.size)
}

// inflate widens Latin-1 characters to UTF-16.
func (g *generator) inflate(target holder) {
	g.copyAddresses(latin1Bytes, target)
	from, to := asm.Indexed(copySource, rax, 1, 0), asm.Indexed(copyTarget, rax, 2, 0)
	g.XORL(rax, rax)
	for _, step := range [...]asm.Imm{16, 4, 1} {
		g.repeat(copyCount, step, func() {
			switch step {
			case 16:
				g.VPMOVZXBW(asm.Y0, from)
				g.VMOVDQU(to, asm.Y0)
			case 4:
				g.VPMOVZXBW(asm.X0, from)
				g.VMOVQ(to, asm.X0)
			default:
				g.MOVBLZX(rcx, from)
				g.MOVW(to, rcx)
			}
			g.ADDL(rax, step)
		})
	}
	g.returnFromVectors()
}

const lastLatin1, lastASCII = 0xff, 0x7f

// compress is StringUTF16's. It was all or nothing until the JDK update that added coderFromArrayLen.
func (g *generator) compress(source holder) {
	g.narrow(source, lastLatin1, g.method.Holder.Get().DeclaredMethod("coderFromArrayLen", "([BI)B") == nil)
}

// narrow stores UTF-16 characters as bytes up to the first above a limit, and returns how many that was or, if allOrNothing
// is set and there was such a character, zero.
func (g *generator) narrow(source holder, limit uint16, allOrNothing bool) {
	const end = r9
	g.copyAddresses(source, latin1Bytes)
	from, to := asm.Indexed(copySource, rax, 2, 0), asm.Indexed(copyTarget, rax, 1, 0)
	singly, done := g.NewLabel(), g.NewLabel()
	g.XORL(rax, rax)
	g.MOVL(end, copyCount)
	g.VPBROADCASTW(asm.Y2, g.data(func() { g.Uint32(uint32(^limit)) }))
	g.repeat(copyCount, 16, func() {
		g.VMOVDQU(asm.Y0, from)
		g.VPTEST(asm.Y0, asm.Y2)
		g.JumpIf(asm.NotZero, singly)
		g.VEXTRACTI128(asm.X1, asm.Y0, asm.Imm(1))
		g.VPACKUSWB(asm.X0, asm.X0, asm.X1)
		g.VMOVDQU(to, asm.X0)
		g.ADDL(rax, asm.Imm(16))
	})
	g.repeat(copyCount, 4, func() {
		g.VMOVQ(asm.X0, from)
		g.VPTEST(asm.X0, asm.X2)
		g.JumpIf(asm.NotZero, singly)
		g.VPACKUSWB(asm.X0, asm.X0, asm.X0)
		g.VMOVD(to, asm.X0)
		g.ADDL(rax, asm.Imm(4))
	})
	g.Bind(singly)
	g.CMPL(rax, end)
	g.JumpIf(asm.AboveEqual, done)
	g.MOVWLZX(rcx, from)
	g.CMPL(rcx, asm.Imm(limit))
	stop := g.NewLabel()
	g.JumpIf(asm.Above, stop)
	g.MOVB(to, rcx)
	g.INCL(rax)
	g.Jump(singly)
	g.Bind(stop)
	if allOrNothing {
		g.XORL(rax, rax)
	}
	g.Bind(done)
	g.returnFromVectors()
}

// getChars is (byte[] utf16, int from, int end, char[] target, int at).
func (g *generator) getChars() {
	const text, from, end, target, at, count = rdi, rsi, rdx, rcx, r8, r9
	g.needCharacters(2, text, end)
	g.needObjects(target)
	g.MOVL(count, end)
	g.SUBL(count, from)
	g.fallBackIf(asm.Below)
	g.needRange(target, at, count)
	g.elementAt(rax, text, from, 2)
	g.MOVQ(rsi, rax)
	g.elementAt(rdi, target, at, 2)
	g.LEAQ(rdx, asm.Indexed(count, count, 1, 0))
	g.JumpExternal(g.Linker.Stub(layout.StubCopy))
}
