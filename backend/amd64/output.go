package amd64

import (
	"encoding/binary"

	"cortado/runtime/layout"
	"cortado/ssa"
)

// Output is one compilation's machine code and tables. None of it depends on the process or on where the code is put.
// Its slices belong to the Compiler, and last until the next call of [Compiler.Compile].
type Output struct {
	// Code is entered at its first byte, which must lie on a boundary of 1<<layout.CodeGranuleShift bytes.
	//
	// On-stack replacement code is jumped to with RBP at the frame that it takes over, and sets RSP from that. It reads
	// local i at Thread.Transfer + 8*i before its first safepoint; those slots must lie outside the new frame.
	Code        []byte
	Relocations []Relocation
	Sites       []layout.Site
	Scopes      []Scope
	Roots       []layout.Root
	Deopt       layout.DeoptTable
	FrameSize   int // bytes between RBP and RSP, less than layout.StackSlack
}

// A Scope is a layout.Scope whose method is still a symbol.
type Scope struct {
	Method     ssa.Symbol
	Caller     int32
	BCI, Locks uint16
}

// A RelocationKind says what a relocation's symbol stands for, and which of its numbers the code needs.
type RelocationKind uint8

// The kinds of relocation. Every number is measured from the base of the reservation.
const (
	RelocateClass      RelocationKind = iota // a class: its link
	RelocateMethod                           // a method: its link
	RelocateObjectSlot                       // an object: the offset of a pinned slot that holds its Ref
	RelocateMirror                           // a class: the offset in bytes of its mirror
	RelocateMirrorCard                       // a class: the same offset, which Apply turns into a card's number
	RelocateStub                             // the symbol is a layout.Stub: its CodeOffset
	RelocateExit                             // the symbol is a layout.Service: its exit stub's CodeOffset
	numRelocationKinds
)

// A Relocation is a 32-bit field of the code that names something outside it.
type Relocation struct {
	Offset uint32 // of the field, from the start of the code
	Symbol ssa.Symbol
	Kind   RelocationKind
}

// Apply fills in the field, in a copy of Output.Code that is to run at start. target is the number that Kind asks for.
func (r Relocation) Apply(code []byte, start layout.CodeOffset, target uint32) {
	switch r.Kind {
	case RelocateMirrorCard:
		target >>= layout.CardShift
	case RelocateStub, RelocateExit:
		target -= uint32(start)
	default:
	}
	field := code[r.Offset:]
	binary.LittleEndian.PutUint32(field, binary.LittleEndian.Uint32(field)+target)
}

// Symbols answers the back end's questions about the classes and methods that a function names.
type Symbols interface {
	// Depth returns the class's layout.Class.Depth, and whether it is an array class.
	Depth(class ssa.Symbol) (depth uint8, isArray bool)
	// InterfaceSlot returns the interface that declares a method, and the method's DispatchIndex.
	InterfaceSlot(method ssa.Symbol) (holder ssa.Symbol, index int32)
}
