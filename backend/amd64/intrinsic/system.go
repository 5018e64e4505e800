package intrinsic

import (
	"time"

	"golang.org/x/sys/unix"

	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/masm"
	"cortado/runtime/layout"
)

// readClock calls C's clock_gettime, once the native has told the thread where that is. It leaves the seconds in RDX and the
// nanoseconds in RAX.
func (g *generator) readClock(clock asm.Imm) {
	const timespecSize = 16
	g.MOVQ(rax, masm.ThreadField(layout.ThreadClock))
	g.TESTQ(rax, rax)
	g.fallBackIf(asm.Zero)
	g.EnterFrame()
	g.SUBQ(rsp, asm.Imm(timespecSize))
	g.ANDQ(rsp, asm.Imm(-timespecSize))
	g.MOVL(rdi, clock)
	g.MOVQ(rsi, rsp)
	g.CallIndirect(rax)
	g.POPQ(rdx)
	g.POPQ(rax)
	g.LeaveFrame()
}

func (g *generator) nanoTime() {
	g.readClock(unix.CLOCK_MONOTONIC)
	g.IMUL3Q(rdx, rdx, asm.Imm(time.Second))
	g.ADDQ(rax, rdx)
	g.Return()
}

func (g *generator) currentTimeMillis() {
	g.readClock(unix.CLOCK_REALTIME)
	g.IMUL3Q(rsi, rdx, asm.Imm(time.Second/time.Millisecond))
	g.XORL(rdx, rdx)
	g.MOVL(rcx, asm.Imm(time.Millisecond))
	g.DIVL(rcx)
	g.ADDQ(rax, rsi)
	g.Return()
}

// findLock jumps to notHeld unless the object in RDI is on the lock stack.
func (g *generator) findLock(notHeld asm.Label) {
	g.MOVL(rcx, masm.ThreadField(layout.ThreadLockTop))
	search := g.Here()
	g.SUBL(rcx, asm.Imm(layout.LockEntrySize))
	g.CMPL(rcx, asm.Imm(layout.ThreadLocks))
	g.JumpIf(asm.Below, notHeld)
	g.CMPL(rdi, asm.Indexed(masm.Thread, rcx, 1, 0))
	g.JumpIf(asm.NotEqual, search)
}

// holdsLock asks Go about a locked object that is not on the lock stack, since C may have entered it.
func (g *generator) holdsLock() {
	g.needObjects(rdi)
	g.TESTB(masm.Field(rdi, layout.ObjectMark), asm.Imm(layout.MarkLocked))
	g.JumpIf(asm.Zero, g.returning(0))
	g.findLock(g.fallback)
	g.returnInt(1)
}

// notify has nothing to do for an object without an identity hash, since a thread that waits gives it one.
func (g *generator) notify() {
	g.findLock(g.fallback)
	g.CMPL(masm.Field(rdi, layout.ObjectMark), asm.Imm(1<<layout.MarkHashShift))
	g.fallBackIf(asm.AboveEqual)
	g.Return()
}

func (g *generator) pin() {
	g.INCL(masm.ThreadField(layout.ThreadPins))
	g.Return()
}

func (g *generator) unpin() {
	g.CMPL(masm.ThreadField(layout.ThreadPins), asm.Imm(0))
	g.fallBackIf(asm.Equal)
	g.DECL(masm.ThreadField(layout.ThreadPins))
	g.Return()
}
