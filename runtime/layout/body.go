package layout

import "unsafe"

// A Body is a method's bytecode as the interpreter runs it.
type Body struct {
	Method Link[Method]
	Cells  Span[uint16]
	BCIs   Span[uint16] // for each cell, the bytecode that it belongs to
}

// An InterpreterFrame is the fixed part of an interpreted frame. It ends at RBP; local 0 is the slot below it,
// and the operand stack follows the last local.
type InterpreterFrame struct {
	PC       uint32 // the offset of a cell of the current instruction; stored before anything that calls, throws or faults
	_        uint32
	Body     ID[Body]
	LockBase uint32 // Thread.LockTop at entry; set only in methods that are synchronized or use monitorenter
}

// InterpreterFrameSize is the distance from the end of local 0 to RBP.
const InterpreterFrameSize = unsafe.Sizeof(InterpreterFrame{})

// BCI returns the bytecode index for a frame's PC.
func (b *Body) BCI(pc uint32) int { return int(b.BCIs.Slice()[(pc-uint32(b.Cells.First.ID()))/2]) }
