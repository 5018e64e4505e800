package interp

import (
	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/masm"
	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
)

const lockEntrySize = int32(layout.LockEntrySize)

func lockTop() asm.Mem { return masm.ThreadField(layout.ThreadLockTop) }

// loadLockBytes loads how much of the lock stack the frame has pushed, and sets the flags from that.
func (g *generator) loadLockBytes(to asm.Reg) {
	g.MOVL(to, lockTop())
	g.SUBL(to, inFrame(layout.FrameLockBase))
}

func (g *generator) monitors() {
	g.define(spec{op: BeginLocks, header: bareHeader}, func(h *handler) {
		g.MOVL(rcx, lockTop())
		g.MOVL(inFrame(layout.FrameLockBase), rcx)
		h.next()
	})
	for locks := range int32(2) {
		g.define(spec{op: EndLocks + Operation(locks), header: throwsHeader}, func(h *handler) {
			g.loadLockBytes(rcx)
			g.CMPL(rcx, asm.Imm(locks*lockEntrySize))
			g.JumpIf(asm.NotEqual, g.badMonitor)
			if locks > 0 {
				g.savePC()
				g.Unlock(rsi, rcx)
			}
			h.next()
		})
	}
	g.define(plain(bytecode.Monitorenter), (*handler).monitorEnter)
	g.define(plain(bytecode.Monitorexit), (*handler).monitorExit)
}

func (h *handler) monitorEnter() {
	done, object := h.NewLabel(), h.register(0)
	h.MOVL(rcx, lockTop())
	h.CMPL(rcx, masm.ThreadField(layout.ThreadLockEnd))
	h.JumpIf(asm.AboveEqual, h.raising(layout.FaultStackOverflow))
	h.Lock(object, rcx, h.Cold(func() {
		h.savePC()
		h.CallStub(layout.StubMonitorEnter, object)
		h.Jump(done)
	}))
	h.Bind(done)
	h.next()
}

// monitorExit lets a frame leave only monitors that it entered, though in any order.
func (h *handler) monitorExit() {
	done, object := h.NewLabel(), h.register(0)
	entry := asm.Indexed(masm.Thread, rcx, 1, -lockEntrySize)
	h.LoadClass(rcx, object) // the null check
	h.savePC()
	h.MOVL(rcx, lockTop())
	h.CMPL(rcx, inFrame(layout.FrameLockBase))
	h.JumpIf(asm.BelowEqual, h.badMonitor)
	h.CMPL(object, entry)
	h.JumpIf(asm.NotEqual, h.Cold(func() {
		deeper := h.Here()
		h.SUBL(rcx, asm.Imm(lockEntrySize))
		h.CMPL(rcx, inFrame(layout.FrameLockBase))
		h.JumpIf(asm.BelowEqual, h.badMonitor)
		h.CMPL(object, entry)
		h.JumpIf(asm.NotEqual, deeper)
		h.CallService(layout.ServiceMonitorExit, object)
		h.Jump(done)
	}))
	h.Unlock(object, rcx)
	h.Bind(done)
	h.next()
}
