package stubs

import (
	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/masm"
	"cortado/runtime/layout"
)

const (
	rax, rcx, rdx, rsi, rdi = asm.RAX, asm.RCX, asm.RDX, asm.RSI, asm.RDI
	rsp, rbp                = asm.RSP, asm.RBP

	stubAlignment = 32
)

type generator struct {
	*masm.Assembler
	stubs [layout.NumStubs]asm.Label
	exits [layout.NumServices]asm.Label
}

// Generate writes the stubs into the reservation and records in its Globals where they are.
func Generate(m layout.Memory, features masm.Features) {
	g := &generator{Assembler: masm.New(features, nil)}
	for stub := range g.stubs {
		g.stubs[stub] = g.NewLabel()
	}
	for service := range layout.NumServices {
		g.Align(stubAlignment)
		g.exits[service] = g.Here()
		g.exit(service)
	}
	for stub, emit := range [layout.NumStubs]func(){
		layout.StubThrow:              g.throw,
		layout.StubUnwindCaller:       g.unwindCaller,
		layout.StubMonitorEnter:       g.monitorEnter,
		layout.StubSubtype:            g.subtype,
		layout.StubDeoptimizeOnReturn: g.deoptimizeOnReturn,
		layout.StubForward:            g.forward,
		layout.StubCopy:               g.copy,
		layout.StubCopyRefs:           g.copyRefs,
	} {
		g.Align(stubAlignment)
		g.Bind(g.stubs[stub])
		emit()
		g.EmitCold()
	}
	code, globals := g.Install(m, layout.StubsStart, layout.CompiledStart), m.Globals()
	for stub, label := range g.stubs {
		globals.Stubs[stub] = layout.StubsStart + layout.CodeOffset(code.Offset(label))
	}
	for service, label := range g.exits {
		globals.Exits[service] = layout.StubsStart + layout.CodeOffset(code.Offset(label))
	}
	globals.StubsEnd = layout.StubsStart + layout.CodeOffset(len(code.Bytes))
}

func (g *generator) forward() {
	g.MOVL(masm.Method, masm.Record(masm.Method, layout.MethodNative))
	g.JumpToMethod()
}

// exit begins a layout.ExitFrame.
func (g *generator) exit(service layout.Service) {
	if service == layout.ServiceNullFault || service == layout.ServiceCrash {
		// The interpreter does not store its PC before an access that may fault.
		elsewhere := g.NewLabel()
		g.CMPL(asm.At(rsp, 0), asm.Imm(layout.StubsStart))
		g.JumpIf(asm.AboveEqual, elsewhere)
		g.MOVL(asm.At(rbp, layout.FramePC), asm.Reg(layout.PCRegister))
		g.Bind(elsewhere)
	}
	g.EnterFrame()
	g.PUSHQ(asm.Imm(service))
	g.EndVectors()
	g.JumpIndirect(masm.ThreadField(layout.ThreadExitRoutine))
}

// borrow lets a stub use registers that it must preserve. It returns the function that restores them, keeping the flags.
func (g *generator) borrow(registers ...asm.Reg) (restore func()) {
	for _, r := range registers {
		g.PUSHQ(r)
	}
	return func() {
		for i := range registers {
			g.POPQ(registers[len(registers)-1-i])
		}
	}
}

// subtype follows layout.Class.IsSubtypeOf.
func (g *generator) subtype() {
	const class, want = rsi, rdi
	yes, no, elements, hashed := g.NewLabel(), g.NewLabel(), g.NewLabel(), g.NewLabel()
	restore := g.borrow(class, want, rax, rcx)
	answer := func(label asm.Label, result asm.Imm) {
		g.Bind(label)
		g.MOVQ(masm.Operand(0), result)
		restore()
		g.Return()
	}
	g.MOVL(class, masm.Operand(0))
	g.MOVL(want, masm.Operand(1))
	again := g.Here()
	g.CMPL(class, want)
	g.JumpIf(asm.Equal, yes)
	g.CMPB(masm.Record(want, layout.ClassShape), asm.Imm(layout.ShapeRefArray))
	g.JumpIf(asm.Equal, elements)
	g.MOVBLZX(rax, masm.Record(want, layout.ClassDepth))
	g.CMPL(rax, asm.Imm(layout.DisplayDepth))
	g.JumpIf(asm.AboveEqual, hashed)
	g.LEAL(rax, asm.Indexed(class, rax, 4, 0))
	g.CMPL(masm.Record(rax, layout.ClassDisplay), want)
	g.JumpIf(asm.Equal, yes)
	answer(no, 0)

	g.Bind(elements)
	g.CMPB(masm.Record(class, layout.ClassShape), asm.Imm(layout.ShapeRefArray))
	g.JumpIf(asm.NotEqual, no)
	g.MOVL(class, masm.Record(class, layout.ClassElement))
	g.MOVL(want, masm.Record(want, layout.ClassElement))
	g.Jump(again)

	g.Bind(hashed)
	g.FindSupertype(rax, rcx, class, want, masm.Record(want, layout.ClassHash), no)
	answer(yes, 1)
}

// spins bounds how long a thread waits for a monitor before it asks Go to park it.
const spins = 4

func (g *generator) monitorEnter() {
	const object, entry, left = rdi, rcx, rcx
	const entrySize = int32(layout.LockEntrySize)
	notHeld, push, wait := g.NewLabel(), g.NewLabel(), g.NewLabel()
	restore := g.borrow(object, entry)
	g.MOVL(object, masm.Operand(0))
	g.MOVL(entry, masm.ThreadField(layout.ThreadLockTop))
	search := g.Here()
	g.SUBL(entry, asm.Imm(entrySize))
	g.CMPL(entry, asm.Imm(layout.ThreadLocks))
	g.JumpIf(asm.Below, notHeld)
	g.CMPL(object, asm.Indexed(masm.Thread, entry, 1, 0))
	g.JumpIf(asm.NotEqual, search)
	g.BTSQ(object, asm.Imm(32)) // LockEntry.Nested
	g.Bind(push)
	g.PushLock(object, entry)
	restore()
	g.Return()

	g.Bind(notHeld)
	g.MOVL(left, asm.Imm(spins))
	spin := g.Here()
	g.PAUSE()
	g.TESTB(masm.Field(object, layout.ObjectMark), asm.Imm(layout.MarkLocked))
	g.JumpIf(asm.NotZero, wait)
	g.LOCK()
	g.BTSL(masm.Field(object, layout.ObjectMark), asm.Imm(0))
	g.JumpIf(asm.NoCarry, push)
	g.Bind(wait)
	g.DECL(left)
	g.JumpIf(asm.NotZero, spin)
	restore()
	g.Jump(g.exits[layout.ServiceMonitorEnter])
}
