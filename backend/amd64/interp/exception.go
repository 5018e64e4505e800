package interp

import (
	"unsafe"

	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/masm"
	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
)

// The registers of the search for a handler. The exception is in RAX.
const (
	thrownBody    = rsi
	thrownBCI     = rdx
	thrownProfile = r12
	catcher       = rdi
	catchersEnd   = r8
)

// exceptions emits the code that handles the exception in RAX in the interpreted frame at RBP.
func (g *generator) exceptions() {
	g.catch = g.Here()
	g.MOVL(thrownBody, inFrame(layout.FrameBody))
	g.dropOperands(thrownBody)
	g.loadPC(inFrame(layout.FramePC))
	g.MOVWLZX(thrownBCI, cell(layout.CellBCI))
	if g.table.Profiles {
		g.profileException()
	}
	g.searchCatchers()
	g.unwind()
	g.EmitCold()

	g.define(plain(bytecode.Athrow), func(h *handler) {
		g.LoadClass(rcx, h.load(0, rax)) // the null check
		g.savePC()
		g.Jump(g.catch)
	})
}

// profileException counts the exception in the method's profile, and marks the site that it came from if there is one.
func (g *generator) profileException() {
	const siteSize = int32(unsafe.Sizeof(layout.ProfileSite{}))
	const low, count, site = rdi, r8, rbx
	done := g.NewLabel()
	g.MOVL(thrownProfile, masm.Record(thrownBody, unsafe.Offsetof(layout.Body{}.Method)))
	g.MOVL(thrownProfile, masm.Record(thrownProfile, layout.MethodProfile))
	g.INCL(masm.Record(thrownProfile, layout.ProfileExceptions))
	sites := masm.Record(thrownProfile, unsafe.Offsetof(layout.Profile{}.Sites))
	g.MOVL(low, sites.Plus(layout.SpanFirst))
	g.MOVL(count, sites.Plus(layout.SpanLength))
	g.TESTL(count, count)
	g.JumpIf(asm.Zero, done)
	halve := g.Here()
	g.MOVL(rcx, count)
	g.SHRL(rcx, asm.Imm(1))
	g.SUBL(count, rcx)
	g.IMUL3L(site, rcx, asm.Imm(siteSize))
	g.ADDL(site, low)
	g.CMPW(thrownBCI, masm.Record(site, unsafe.Offsetof(layout.ProfileSite{}.BCI)))
	g.CMOVLCC(low, site)
	g.CMPL(count, asm.Imm(1))
	g.JumpIf(asm.Above, halve)
	g.CMPW(thrownBCI, masm.Record(low, unsafe.Offsetof(layout.ProfileSite{}.BCI)))
	g.JumpIf(asm.NotEqual, done)
	g.MOVB(masm.Record(low, unsafe.Offsetof(layout.ProfileSite{}.Threw)), asm.Imm(1))
	g.Bind(done)
}

// searchCatchers continues at the handler if the frame has one, and otherwise falls through.
func (g *generator) searchCatchers() {
	next, test, caught, none := g.NewLabel(), g.NewLabel(), g.NewLabel(), g.NewLabel()
	catchers := masm.Record(thrownBody, layout.BodyCatchers)
	g.MOVL(catcher, catchers.Plus(layout.SpanFirst))
	g.IMUL3L(catchersEnd, catchers.Plus(layout.SpanLength), asm.Imm(layout.CatcherSize))
	g.ADDL(catchersEnd, catcher)
	g.Jump(test)
	g.Bind(next)
	g.ADDL(catcher, asm.Imm(layout.CatcherSize))
	g.Bind(test)
	g.CMPL(catcher, catchersEnd)
	g.JumpIf(asm.AboveEqual, none)
	g.CMPW(thrownBCI, masm.Record(catcher, layout.CatcherStart))
	g.JumpIf(asm.Below, next)
	g.CMPW(thrownBCI, masm.Record(catcher, layout.CatcherEnd))
	g.JumpIf(asm.AboveEqual, next)
	g.MOVL(rcx, masm.Record(catcher, layout.CatcherClass))
	g.CMPL(rcx, asm.Imm(layout.UnresolvedCatcher))
	g.JumpIf(asm.Below, caught)
	g.JumpIf(asm.Equal, g.Cold(func() {
		// If the class cannot be resolved, the error takes the exception's place and the row is passed over.
		g.CallService(layout.ServiceFindHandler, rax, catcher)
		g.MOVL(rax, masm.Operand(0))
		g.CMPL(masm.Record(catcher, layout.CatcherClass), asm.Imm(layout.UnresolvedCatcher))
		g.JumpIf(asm.Equal, next)
		g.Jump(test)
	}))
	g.LoadClass(rbx, rax)
	g.CheckSubtype(rbx, rcx, r9, next)
	g.Bind(caught)
	if g.table.Profiles {
		g.INCL(masm.Record(thrownProfile, layout.ProfileCatches))
	}
	g.PUSHQ(rax)
	g.jumpTo(masm.Record(catcher, layout.CatcherTarget))
	g.Bind(none)
}

// unwind releases the frame's locks and throws in its caller. If the frame's locking was unbalanced, it throws
// IllegalMonitorStateException instead.
func (g *generator) unwind() {
	const expected, held = rdx, r8
	toCaller := g.Linker.Stub(layout.StubUnwindCaller)
	g.MOVL(expected, masm.Record(thrownBody, layout.BodyLockBytes))
	g.CMPL(expected, asm.Imm(layout.NoLocks))
	g.JumpExternalIf(asm.Equal, toCaller)
	g.loadLockBytes(held)
	released := g.NewLabel()
	release := g.Here()
	g.loadLockBytes(rcx)
	g.JumpIf(asm.LessEqual, released)
	g.Unlock(rdi, rcx)
	g.Jump(release)
	g.Bind(released)
	g.CMPL(held, expected)
	g.JumpExternalIf(asm.Equal, toCaller)
	g.CMPL(held, asm.Imm(0)) // a synchronized method may overflow the lock stack before it has locked
	g.JumpExternalIf(asm.Equal, toCaller)
	g.CallService(layout.ServiceUnbalanced)
	g.MOVL(rax, masm.Operand(0))
	g.JumpExternal(toCaller)
}
