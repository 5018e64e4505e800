package masm

import (
	"cortado/backend/amd64/asm"
	"cortado/runtime/layout"
)

// The registers that all generated code reserves.
const (
	Base   = asm.Reg(layout.BaseRegister)
	Thread = asm.Reg(layout.ThreadRegister)
	Method = asm.Reg(layout.MethodRegister)
)

// Argument returns the register of an argument slot below layout.NumArgumentRegisters.
func Argument(slot int) asm.Reg { return asm.Reg(layout.ArgumentRegister(slot)) }

// A Linker says how code reaches the shared stubs.
type Linker interface {
	Stub(stub layout.Stub) asm.External
	Exit(service layout.Service) asm.External
}

// Installed is the Linker for code that is assembled in place, after the stubs.
type Installed struct{ Globals *layout.Globals }

// Stub returns where a stub is.
func (l Installed) Stub(stub layout.Stub) asm.External {
	return asm.External{Offset: uint32(l.Globals.Stubs[stub])}
}

// Exit returns where a service's exit stub is.
func (l Installed) Exit(service layout.Service) asm.External {
	return asm.External{Offset: uint32(l.Globals.Exits[service])}
}

// An Assembler is an asm.Assembler that knows the runtime's conventions.
type Assembler struct {
	*asm.Assembler
	Features Features
	Linker   Linker
	cold     []coldPath
}

type coldPath struct {
	label asm.Label
	emit  func()
}

// New returns an empty Assembler.
func New(features Features, linker Linker) *Assembler {
	return &Assembler{Assembler: asm.New(), Features: features, Linker: linker}
}

// Reset forgets all code, cold paths included.
func (a *Assembler) Reset() {
	a.Assembler.Reset()
	a.cold = a.cold[:0]
}

// Cold returns the label of code that emit will produce out of line, in the next [Assembler.EmitCold].
func (a *Assembler) Cold(emit func()) asm.Label {
	l := a.NewLabel()
	a.cold = append(a.cold, coldPath{l, emit})
	return l
}

// EmitCold emits the pending cold paths. Several helpers make them, so it must come before Finish.
func (a *Assembler) EmitCold() {
	for i := 0; i < len(a.cold); i++ { // a cold path may add another
		a.Bind(a.cold[i].label)
		a.cold[i].emit()
	}
	clear(a.cold)
	a.cold = a.cold[:0]
}

// Install copies the code to an offset in the reservation, and panics if it would pass limit.
func (a *Assembler) Install(m layout.Memory, start, limit layout.CodeOffset) *asm.Code {
	a.EmitCold()
	code := a.Finish(uint32(start))
	if copy(m.Bytes(uintptr(start), uintptr(limit)), code.Bytes) < len(code.Bytes) {
		panic("masm: generated code overflows its region")
	}
	return code
}

// Field returns the address of a field of the object that ref names.
func Field(ref asm.Reg, offset uintptr) asm.Mem {
	return asm.Indexed(Base, ref, 1<<layout.RefShift, int32(offset))
}

// Record returns the address of a field of the record that link names.
func Record(link asm.Reg, offset uintptr) asm.Mem { return asm.Indexed(Base, link, 1, int32(offset)) }

// Global returns the address at an offset in the reservation.
func Global(offset uintptr) asm.Mem { return asm.At(Base, int32(offset)) }

// ThreadField returns the address of a field of the current layout.Thread.
func ThreadField(offset uintptr) asm.Mem { return asm.At(Thread, int32(offset)) }

// Operand returns the address of an operand of a service or stub.
func Operand(i int) asm.Mem { return ThreadField(layout.ThreadOperands + uintptr(i)*layout.SlotSize) }

// Scratch returns the address of a slot of Thread.Scratch.
func Scratch(i int) asm.Mem { return ThreadField(layout.ThreadScratch + uintptr(i)*layout.SlotSize) }

// SetOperands stores registers or immediates as the operands of a service or stub.
func (a *Assembler) SetOperands(operands ...asm.Operand) {
	for i, operand := range operands {
		a.MOVQ(Operand(i), operand)
	}
}

// CallService calls a service. Its result is left in Operand(0).
func (a *Assembler) CallService(service layout.Service, operands ...asm.Operand) {
	a.SetOperands(operands...)
	a.CallExternal(a.Linker.Exit(service))
}

// CallStub calls a stub.
func (a *Assembler) CallStub(stub layout.Stub, operands ...asm.Operand) {
	a.SetOperands(operands...)
	a.CallExternal(a.Linker.Stub(stub))
}

// Raise throws the exception for a fault. The return address names the site, and is never returned to.
func (a *Assembler) Raise(fault layout.Fault, details ...asm.Operand) {
	for i, detail := range details {
		a.MOVQ(Operand(1+i), detail)
	}
	a.CallService(layout.ServiceRaise, asm.Imm(fault))
}

// Poll jumps to slow if the stack is exhausted or a safepoint is wanted.
func (a *Assembler) Poll(slow asm.Label) {
	a.CMPQ(asm.RSP, ThreadField(layout.ThreadLimit))
	a.JumpIf(asm.BelowEqual, slow)
}

// EnterFrame begins a frame.
func (a *Assembler) EnterFrame() {
	a.PUSHQ(asm.RBP)
	a.MOVQ(asm.RBP, asm.RSP)
}

// LeaveFrame drops the frame, and leaves RSP at the return address.
func (a *Assembler) LeaveFrame() {
	a.MOVQ(asm.RSP, asm.RBP)
	a.POPQ(asm.RBP)
}

// Fence orders earlier stores before later loads.
func (a *Assembler) Fence() {
	a.LOCK()
	a.ADDL(asm.At(asm.RSP, -64), asm.Imm(0)) // away from the slots that are about to be read
}
