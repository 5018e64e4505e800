package interp

import (
	"unsafe"

	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/masm"
	"cortado/runtime/layout"
)

// manyLocals stands for any number of locals, beyond the arguments, that has no entry of its own.
const manyLocals = 15

// entries defines the method entries. No local is cleared, since the collector knows which ones have been set.
func (g *generator) entries() {
	for slots := range manySlots {
		for others := range manyLocals + 1 {
			g.define(spec{op: entry + Operation(slots*16+others)}, func(*handler) {
				g.beginFrame(rsp, slots)
				if others == manyLocals {
					g.dropOperands(rax)
				} else if others > 0 {
					g.SUBQ(rsp, asm.Imm(others*slotSize))
				}
				g.dispatch(0)
			})
		}
	}
	g.define(spec{op: generalEntry}, func(*handler) { g.generalEntry() })
}

// beginFrame polls with the stack's deepest point in a register, counts the call, and builds the frame as far as some
// arguments. It leaves the body in RAX, and the PC at its start.
func (g *generator) beginFrame(deepest asm.Reg, slots int) {
	g.CMPQ(deepest, masm.ThreadField(layout.ThreadLimit))
	g.JumpExternalIf(asm.BelowEqual, g.Linker.Exit(layout.ServiceEntryPoll))
	if g.table.Profiles {
		g.MOVL(rax, masm.Record(masm.Method, layout.MethodProfile))
		g.DECL(masm.Record(rax, layout.ProfileCallsLeft))
		g.JumpExternalIf(asm.LessEqual, g.Linker.Exit(layout.ServiceCounterOverflow))
	}
	g.MOVL(rax, masm.Record(masm.Method, layout.MethodBody))
	g.EnterFrame()
	g.LEAQ(pc, masm.Record(rax, layout.BodyCells))
	g.PUSHQ(rax)
	g.PUSHQ(pc)
	for slot := range slots {
		g.PUSHQ(masm.Argument(slot))
	}
}

// dropOperands sets RSP for an empty operand stack in a frame of the body in a register. It changes RCX.
func (g *generator) dropOperands(body asm.Reg) {
	g.LEAQ(rsp, inFrame(-frameSize))
	g.MOVL(rcx, masm.Record(body, layout.BodyLocalBytes))
	g.SUBQ(rsp, rcx)
}

// generalEntry serves methods with arguments on the stack or with large frames.
func (g *generator) generalEntry() {
	const callerSlots = int32(unsafe.Sizeof(layout.FrameHeader{}))
	g.MOVWLZX(rax, masm.Record(masm.Method, unsafe.Offsetof(layout.Method{}.MaxLocals)))
	g.MOVWLZX(r12, masm.Record(masm.Method, unsafe.Offsetof(layout.Method{}.MaxStack)))
	g.ADDL(rax, r12)
	g.NEGQ(rax)
	g.LEAQ(rax, asm.Indexed(rsp, rax, slotSize, 0))
	g.beginFrame(rax, layout.NumArgumentRegisters)
	done := g.NewLabel()
	g.MOVBLZX(rcx, masm.Record(masm.Method, layout.MethodArgumentSlots))
	g.SUBL(rcx, asm.Imm(layout.NumArgumentRegisters))
	g.JumpIf(asm.LessEqual, done)
	next := g.Here()
	g.PUSHQ(asm.Indexed(rbp, rcx, slotSize, callerSlots-slotSize))
	g.DECL(rcx)
	g.JumpIf(asm.NotZero, next)
	g.Bind(done)
	g.dropOperands(rax)
	g.dispatch(0)
}
