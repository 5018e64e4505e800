package interp

import (
	"unsafe"

	"cortado/runtime/layout"
)

const (
	// A handler's cell is its distance from layout.InterpreterStart in granules.
	granule    = 4
	tableStart = layout.InterpreterStart + granule<<16
)

// A Table finds the handlers of a generated interpreter. It is in the reservation, after them.
type Table struct {
	// Profiles says whether the handlers count calls, branches and types.
	Profiles bool
	// CodeSize is the bytes that the handlers take, from layout.InterpreterStart.
	CodeSize uint32
	rows     [numOperations]uint16 // where each operation's cells start, by Form
	cells    [12 << 10]uint16
}

// TableOf returns the table of the interpreter in a reservation.
func TableOf(m layout.Memory) *Table { return layout.At[Table](m, tableStart) }

// Extent returns the offsets between which the table lies.
func (t *Table) Extent() (start, end uintptr) { return tableStart, tableStart + unsafe.Sizeof(*t) }

// Handler returns the cell for an operation in a form, or zero if there is no such handler.
func (t *Table) Handler(op Operation, form Form) uint16 { return t.cells[t.rows[op]+uint16(form)] }

func (t *Table) address(op Operation) layout.CodeOffset {
	return layout.InterpreterStart + layout.CodeOffset(t.Handler(op, 0))*granule
}

// Entry returns the entry that builds an interpreted frame for m, which must have a Body by the time it is called.
func (t *Table) Entry(m *layout.Method) layout.CodeOffset {
	slots, locals := int(m.ArgumentSlots), int(m.MaxLocals)
	if slots >= manySlots || (locals+int(m.MaxStack))*layout.SlotSize > layout.StackSlack/2 {
		return t.address(generalEntry)
	}
	return t.address(entry + Operation(slots*16+min(locals-slots, manyLocals)))
}

// ReturnAddress returns where a callee should return to a frame whose PC is at a call that took a number of slots, all
// from the machine stack. The arguments must no longer be on that frame's operand stack.
func (t *Table) ReturnAddress(slots int) layout.CodeOffset {
	if slots >= manySlots {
		return t.address(resume + 1)
	}
	return t.address(resume)
}

// ResumeAddress returns the code that continues the frame at RBP from its PC, with RSP at the top of its operand stack.
func (t *Table) ResumeAddress() layout.CodeOffset { return t.address(resume + 2) }
