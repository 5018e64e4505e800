package masm

import (
	"unsafe"

	"cortado/backend/amd64/asm"
	"cortado/runtime/layout"
)

const (
	linkSize      = 4
	supertypeSize = unsafe.Sizeof(layout.Supertype{})
)

// CompareDisplay sets the zero flag if class is a subclass of want, whose Depth is below layout.DisplayDepth.
func (a *Assembler) CompareDisplay(class asm.Reg, want asm.Operand, depth uint8) {
	a.CMPL(Record(class, layout.ClassDisplay+uintptr(depth)*linkSize), want)
}

// FindSupertype searches class's Supertypes for want, an interface or deep class. hash is want's Hash: an immediate, a
// register or memory. If there is a row, its link is left in row; otherwise the code jumps to missing.
// row and scratch must differ from every other operand.
func (a *Assembler) FindSupertype(row, scratch, class asm.Reg, want, hash asm.Operand, missing asm.Label) {
	a.MOVL(scratch, hash)
	probe := a.Here()
	a.MOVL(row, Record(class, layout.ClassSupertypes+layout.SpanLength))
	a.DECL(row)
	a.ANDL(scratch, row)
	a.MOVL(row, Record(class, layout.ClassSupertypes+layout.SpanFirst))
	a.LEAL(row, asm.Indexed(row, scratch, uint8(supertypeSize), 0))
	a.CMPL(Record(row, layout.SupertypeClass), want)
	a.JumpIf(asm.NotEqual, a.Cold(func() {
		a.INCL(scratch)
		a.CMPL(Record(row, layout.SupertypeClass), asm.Imm(0))
		a.JumpIf(asm.NotEqual, probe)
		a.Jump(missing)
	}))
}

// CheckSubtype jumps to fail unless class is a subtype of want, when nothing is known of either. It is no safepoint, but
// may call a stub, which pushes a return address.
func (a *Assembler) CheckSubtype(class, want, scratch asm.Reg, fail asm.Label) {
	done := a.NewLabel()
	a.CMPL(class, want)
	a.JumpIf(asm.Equal, done)
	a.MOVBLZX(scratch, Record(want, layout.ClassDepth))
	a.CMPL(scratch, asm.Imm(layout.DisplayDepth))
	a.JumpIf(asm.AboveEqual, a.Cold(func() {
		a.CheckSubtypeByStub(class, want, fail)
		a.Jump(done)
	}))
	a.LEAL(scratch, asm.Indexed(class, scratch, linkSize, 0))
	a.CMPL(Record(scratch, layout.ClassDisplay), want)
	a.JumpIf(asm.NotEqual, fail)
	a.Bind(done)
}

// CheckSubtypeByStub is the short and slow form of CheckSubtype. It needs no register.
func (a *Assembler) CheckSubtypeByStub(class, want asm.Operand, fail asm.Label) {
	a.CallStub(layout.StubSubtype, class, want)
	a.CMPL(Operand(0), asm.Imm(0))
	a.JumpIf(asm.Equal, fail)
}

// VTableEntry returns the address of the method that a virtual call selects in class.
func VTableEntry(class asm.Reg, index int32) asm.Mem {
	return Record(class, layout.ClassVTable).Plus(index * linkSize)
}

// SelectInterface loads into Method what class does for the method of iface with the given DispatchIndex. hash is iface's
// Hash. The slow path must load the interface's own method into Method, and call ServiceSelectInterface in place of the entry.
// Method and scratch must differ from every other operand.
func (a *Assembler) SelectInterface(scratch, class asm.Reg, iface, hash, index asm.Operand, slow asm.Label) {
	a.FindSupertype(Method, scratch, class, iface, hash, slow)
	a.MOVL(Method, Record(Method, layout.SupertypeMethods))
	switch index := index.(type) {
	case asm.Imm:
		a.MOVL(Method, Record(Method, uintptr(index)*linkSize))
	default:
		a.MOVL(scratch, index)
		a.LEAL(Method, asm.Indexed(Method, scratch, linkSize, 0))
		a.MOVL(Method, Record(Method, 0))
	}
	a.TESTL(Method, Method)
	a.JumpIf(asm.Zero, slow)
}

// LoadEntry loads the address of the entry of the method in Method.
func (a *Assembler) LoadEntry(address asm.Reg) {
	a.MOVL(address, Record(Method, layout.MethodEntry))
	a.ADDQ(address, Base)
}

// CallMethod calls the method in Method, whose arguments are in place.
func (a *Assembler) CallMethod() {
	a.LoadEntry(asm.RAX)
	a.CallIndirect(asm.RAX)
}

// JumpToMethod is CallMethod for a caller whose return address is already pushed.
func (a *Assembler) JumpToMethod() {
	a.LoadEntry(asm.RAX)
	a.JumpIndirect(asm.RAX)
}
