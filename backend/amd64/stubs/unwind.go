package stubs

import (
	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/masm"
	"cortado/runtime/layout"
)

// throw finds what kind of frame the return address is in, and lets that frame deal with the exception in RAX.
func (g *generator) throw() {
	const pc = rcx
	late := g.Cold(func() {
		g.SetOperands(rax, asm.Imm(1))
		g.Jump(g.exits[layout.ServiceDeoptimizeLate])
	})
	g.MOVQ(pc, asm.At(rsp, 0))
	g.SUBQ(pc, masm.Base)
	g.CMPQ(pc, asm.Imm(layout.CodeEnd))
	g.JumpIf(asm.AboveEqual, g.Cold(func() {
		g.MOVL(masm.ThreadField(layout.ThreadException), rax)
		g.Return()
	}))
	g.CMPL(pc, asm.Imm(layout.StubsStart))
	g.JumpExternalIf(asm.Below, asm.External{Offset: layout.InterpreterStart})
	g.CMPL(pc, asm.Address(g.stubs[layout.StubDeoptimizeOnReturn]))
	g.JumpIf(asm.Equal, late)
	g.CMPL(pc, asm.Imm(layout.CompiledStart))
	g.JumpIf(asm.Below, g.stubs[layout.StubUnwindCaller])

	const code, site = rdx, rsi
	g.MOVL(code, pc)
	g.SHRL(code, asm.Imm(layout.CodeGranuleShift))
	g.MOVL(code, asm.Indexed(masm.Base, code, 4, layout.CodeMapStart))
	g.SUBL(pc, masm.Record(code, layout.CodeStart))
	g.findSite(site, code, pc)
	g.MOVL(pc, masm.Record(site, layout.SitePad))
	g.CMPL(pc, asm.Imm(layout.PadDeoptimize))
	g.JumpIf(asm.Below, g.stubs[layout.StubUnwindCaller])
	g.JumpIf(asm.Equal, late)
	g.ADDL(pc, masm.Record(code, layout.CodeStart))
	g.ADDQ(pc, masm.Base)
	g.POPQ(code)
	g.JumpIndirect(pc)
}

// findSite searches a Code's sites for a return offset, which must be among them. It changes RDI, R8 and R9.
func (g *generator) findSite(site, code, offset asm.Reg) {
	const count, half, middle = rdi, asm.R8, asm.R9
	g.MOVL(site, masm.Record(code, layout.CodeSites+layout.SpanFirst))
	g.MOVL(count, masm.Record(code, layout.CodeSites+layout.SpanLength))
	halve := g.Here()
	g.MOVL(half, count)
	g.SHRL(half, asm.Imm(1))
	g.SUBL(count, half)
	g.IMUL3L(middle, half, asm.Imm(layout.SiteSize))
	g.ADDL(middle, site)
	g.CMPL(offset, masm.Record(middle, layout.SiteReturn))
	g.CMOVLCC(site, middle)
	g.CMPL(count, asm.Imm(1))
	g.JumpIf(asm.Above, halve)
}

func (g *generator) unwindCaller() {
	g.LeaveFrame()
	g.Jump(g.stubs[layout.StubThrow])
}

func (g *generator) deoptimizeOnReturn() {
	g.SetOperands(rax, asm.Imm(0))
	g.LEAQ(rax, asm.AtLabel(g.stubs[layout.StubDeoptimizeOnReturn]))
	g.PUSHQ(rax)
	g.MOVQ(rax, masm.Operand(0)) // after a service, any register may hold one of the frame's values
	g.Jump(g.exits[layout.ServiceDeoptimizeLate])
}
