package intrinsic

import (
	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/masm"
	"cortado/runtime/layout"
)

func strictRoutine(name string) emitter {
	for f := range layout.NumFunctions {
		if f.String() == name {
			return with((*generator).evaluate, f)
		}
	}
	return nil
}

// evaluate calls Thread.Evaluate as Go would, which costs a fraction of a service. Go may change any register, and wants
// X15 zero, room to spill its arguments, and in R14 a goroutine. Of that it reads only the stack limit, so zeros will do.
func (g *generator) evaluate(f layout.Function) {
	const spillSize, goroutineSize = 24, 32
	g.MOVQ(rdx, masm.ThreadField(layout.ThreadEvaluate))
	g.TESTQ(rdx, rdx)
	g.fallBackIf(asm.Zero)
	g.EnterFrame()
	g.PUSHQ(masm.Thread)
	g.PUSHQ(masm.Base)
	g.SUBQ(rsp, asm.Imm(spillSize))
	g.LEAQ(asm.R14, g.data(func() {
		for range goroutineSize / 8 {
			g.Uint64(0)
		}
	}))
	g.XORPS(asm.X15, asm.X15)
	g.MOVL(rax, asm.Imm(f))
	g.MOVQ(asm.X0, rsi)
	g.MOVQ(asm.X1, rcx)
	g.CallIndirect(rdx)
	g.MOVQ(rax, asm.X0)
	g.ADDQ(rsp, asm.Imm(spillSize))
	g.POPQ(masm.Base)
	g.POPQ(masm.Thread)
	g.LeaveFrame()
	g.Return()
}
