package intrinsic

import (
	"strings"

	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/masm"
	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
)

// sortRoutine has the sort(Sorter, array, bits, low, high) methods of DualPivotQuicksort.
func sortRoutine(name, descriptor string) emitter {
	rest, found := strings.CutPrefix(descriptor, "(Ljava/util/DualPivotQuicksort$Sorter;[")
	if !found || name != "sort" || rest[1:] != "III)V" {
		return nil
	}
	return with((*generator).sort, bytecode.KindOf(rest[0]))
}

// sort inserts each element of a short range in its place, and leaves a longer one to Go. There are no NaNs.
func (g *generator) sort(kind bytecode.Kind) {
	const array, low, high, count, next, place, value, other = rsi, rcx, r8, r9, r10, r11, rax, rdx
	const longestInserted = 24
	g.needObjects(array)
	g.MOVL(count, high)
	g.SUBL(count, low)
	g.fallBackIf(asm.Below)
	g.needRange(array, low, count)
	g.CMPL(count, asm.Imm(longestInserted))
	g.JumpIf(asm.Above, g.Cold(func() { g.JumpExternal(g.Linker.Exit(layout.ServiceNative)) }))

	size := uint8(kind.Size())
	at := func(index asm.Reg, distance int32) asm.Mem {
		return asm.Indexed(array, index, size, distance*int32(size))
	}
	g.elementAt(array, array, low, size)
	g.XORL(next, next)
	advance, placed := g.NewLabel(), g.NewLabel()
	g.Jump(advance)
	take := g.Here()
	g.Load(kind, value, at(next, 0))
	g.MOVL(place, next)
	shift := g.Here()
	g.Load(kind, other, at(place, -1))
	g.JumpIf(g.isNotAbove(kind, other, value), placed)
	g.Store(kind, at(place, 0), other)
	g.DECL(place)
	g.JumpIf(asm.NotZero, shift)
	g.Bind(placed)
	g.Store(kind, at(place, 0), value)
	g.Bind(advance)
	g.INCL(next)
	g.CMPL(next, count)
	g.JumpIf(asm.Below, take)
	g.Return()
}

// isNotAbove compares two numbers in general registers, and returns the condition for x <= y.
func (g *generator) isNotAbove(kind bytecode.Kind, x, y asm.Reg) asm.Cond {
	if kind == bytecode.Int || kind == bytecode.Long {
		g.Emit(masm.Pick(kind, asm.CMPL, asm.CMPQ), x, y)
		return asm.LessEqual
	}
	g.MOVQ(asm.X0, x)
	g.MOVQ(asm.X1, y)
	g.Emit(masm.Pick(kind, asm.UCOMISS, asm.UCOMISD), asm.X0, asm.X1)
	return asm.BelowEqual
}
