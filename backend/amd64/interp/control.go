package interp

import (
	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/masm"
	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
)

// The conditions of each Comparison, for integers and after ucomiss or ucomisd.
var (
	signedConditions   = [NaNGreater]asm.Cond{asm.Equal, asm.NotEqual, asm.Less, asm.GreaterEqual, asm.Greater, asm.LessEqual}
	floatingConditions = [NaNGreater]asm.Cond{asm.Equal, asm.NotEqual, asm.Below, asm.AboveEqual, asm.Above, asm.BelowEqual}
)

// count adds one to a profile's counter. Its link is at an offset in the instruction, and the counter a distance after that.
func (g *generator) count(offset int32, distance uintptr) {
	if g.table.Profiles {
		g.MOVL(rbx, cell(offset))
		g.INCL(masm.Record(rbx, distance))
	}
}

func (g *generator) branches() {
	for variant := range NaNGreater {
		g.branchOnIntegers(IfInt+variant, "II", signedConditions[variant])
		g.branchOnIntegers(IfLong+variant, "JJ", signedConditions[variant])
	}
	for variant := range 2 * NaNGreater {
		g.branchOnFloats(IfFloat+variant, "FF", floatingConditions[variant%NaNGreater], variant >= NaNGreater)
		g.branchOnFloats(IfDouble+variant, "DD", floatingConditions[variant%NaNGreater], variant >= NaNGreater)
	}
	g.define(spec{op: Goto, header: CellCounts}, func(*handler) { g.jumpTo(cell(CellTarget)) })
	g.define(spec{op: GotoBack, header: backHeader}, func(*handler) { g.gotoBack() })
	g.define(spec{op: GotoBack + 1, header: backHeader + 2*CellSize}, func(*handler) {
		g.increment(backHeader)
		g.gotoBack()
	})
}

// branch defines a conditional branch by the code that jumps to one label or the other, or falls through if it is not taken.
func (g *generator) branch(op Operation, kinds string, test func(h *handler, taken, notTaken asm.Label)) {
	operands := []string{kinds[:1] + "al", kinds[1:] + "alc"}
	g.define(spec{op: op, header: branchHeader, operands: operands}, func(h *handler) {
		taken, notTaken := g.NewLabel(), g.NewLabel()
		test(h, taken, notTaken)
		g.Bind(notTaken)
		g.count(CellCounts, layout.WordNotTaken)
		h.next()
		g.Bind(taken)
		g.count(CellCounts, layout.WordTaken)
		g.jumpTo(cell(CellTarget))
	})
}

func (g *generator) branchOnIntegers(op Operation, kinds string, cond asm.Cond) {
	g.branch(op, kinds, func(h *handler, taken, _ asm.Label) {
		g.Emit(masm.Pick(h.kind(0), asm.CMPL, asm.CMPQ), h.register(0), h.operand(1))
		g.JumpIf(cond, taken)
	})
}

// branchOnFloats relies on NaN comparing as below, and exchanges the operands where it should count as above.
func (g *generator) branchOnFloats(op Operation, kinds string, cond asm.Cond, nanGreater bool) {
	if nanGreater && cond.Swap() == cond {
		g.table.rows[op] = g.table.rows[op-NaNGreater] // equality does not care
		return
	}
	g.branch(op, kinds, func(h *handler, taken, notTaken asm.Label) {
		compare := masm.Pick(h.kind(0), asm.UCOMISS, asm.UCOMISD)
		if nanGreater {
			g.Emit(compare, h.vector(1), h.operand(0))
			g.JumpIf(cond.Swap(), taken)
			return
		}
		g.Emit(compare, h.vector(0), h.operand(1))
		if cond == asm.Equal {
			g.JumpIf(asm.Parity, notTaken)
		} else if cond == asm.NotEqual {
			g.JumpIf(asm.Parity, taken)
		}
		g.JumpIf(cond, taken)
	})
}

// gotoBack counts, polls and jumps. Its services see the frame as if it were at the target already.
func (g *generator) gotoBack() {
	unless := func(cond asm.Cond, service layout.Service) {
		done := g.NewLabel()
		g.JumpIf(cond, g.Cold(func() {
			g.service(service)
			g.Jump(done)
		}))
		g.Bind(done)
	}
	if g.table.Profiles {
		g.MOVL(rbx, cell(cellProfile))
		g.DECL(masm.Record(rbx, layout.ProfileBackEdgesLeft))
		unless(asm.LessEqual, layout.ServiceLoopOverflow)
	}
	g.CMPQ(rsp, masm.ThreadField(layout.ThreadLimit))
	unless(asm.BelowEqual, layout.ServicePoll)
	g.jumpTo(cell(CellBackTarget))
}

func (g *generator) switches() {
	g.defineSwitch(bytecode.Tableswitch, func(h *handler, missing asm.Label) asm.Mem {
		g.SUBL(rax, cell(cellLow))
		g.CMPL(rax, cell(cellCases))
		g.JumpIf(asm.AboveEqual, missing)
		return asm.Indexed(pc, rax, 4, h.size)
	})
	g.defineSwitch(bytecode.Lookupswitch, func(h *handler, missing asm.Label) asm.Mem {
		// A binary search without branches on the key: the case is among the RCX rows from RDX on.
		key := func(row asm.Reg) asm.Mem { return asm.Indexed(pc, row, 8, h.size) }
		g.MOVL(rcx, cell(cellCases))
		g.TESTL(rcx, rcx)
		g.JumpIf(asm.Zero, missing)
		g.XORL(rdx, rdx)
		halve := g.Here()
		g.MOVL(rsi, rcx)
		g.SHRL(rsi, asm.Imm(1))
		g.LEAL(rdi, asm.Indexed(rdx, rsi, 1, 0))
		g.SUBL(rcx, rsi)
		g.CMPL(rax, key(rdi))
		g.CMOVLGE(rdx, rdi)
		g.CMPL(rcx, asm.Imm(1))
		g.JumpIf(asm.Above, halve)
		g.CMPL(rax, key(rdx))
		g.JumpIf(asm.NotEqual, missing)
		g.MOVL(rax, rdx)
		return key(rax).Plus(4)
	})
}

// defineSwitch defines a switch by the code that turns the key in RAX into the number of its case, and finds that case's PC.
func (g *generator) defineSwitch(op bytecode.Op, find func(h *handler, missing asm.Label) asm.Mem) {
	g.define(spec{op: Operation(op), header: switchHeader, operands: []string{"Ial"}}, func(h *handler) {
		take := func(target asm.Mem) {
			if g.table.Profiles {
				g.MOVL(rbx, cell(CellCounts))
				g.ADDQ(rbx, masm.Base)
				g.INCL(asm.Indexed(rbx, rax, 4, 0))
			}
			g.jumpTo(target)
		}
		missing := g.NewLabel()
		h.load(0, rax)
		take(find(h, missing))
		g.Bind(missing)
		g.MOVL(rax, cell(cellCases))
		take(cell(CellTarget))
	})
}
