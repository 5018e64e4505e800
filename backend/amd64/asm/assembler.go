package asm

import (
	"encoding/binary"

	"github.com/twitchyliquid64/golang-asm/obj"
)

// A Label names a position in the code. It may be used before it is bound.
type Label int32

// NoLabel is the zero Label, which names nothing.
const NoLabel Label = 0

// An Assembler collects instructions and data, and lays them out in [Assembler.Finish].
type Assembler struct {
	encoder encoder
	plain   []byte // the encoded instructions, without what the marks insert
	marks   []mark
	placed  int     // how many marks have their position in bytes
	labels  []int32 // positions, or unbound
	data    []byte  // the contents of data marks
	code    Code
}

type markKind uint8

const (
	labelMark         markKind = iota
	branchMark                 // a jump to a label; value is unused
	callMark                   // a call of a label
	externalMark               // a jump or call to a code offset (value), or to be patched (tag)
	alignMark                  // padding to a multiple of value, of at most limit bytes
	dataMark                   // size bytes of Assembler.data from value
	distanceMark               // four bytes: label minus the label in value
	immediateField             // the last four bytes of the instruction before
	displacementField          // four bytes of the instruction before
	relativeField              // the same, relative to the instruction's end
)

// A mark is something between two plain instructions whose bytes, or whose effect, depends on the layout.
type mark struct {
	kind     markKind
	cond     Cond
	after    uint8 // for a field, the bytes of its instruction that follow it
	at       int32 // the position in plain; until flushed, the number of pending instructions before it
	position int32 // the position in the output
	size     int32 // the bytes that it inserts
	value    int32
	limit    int32
	label    Label
	tag      Tag
}

const (
	unbound = -1
	// asCall, as the condition of an external mark, makes it a call.
	asCall = always + 1
)

// New returns an empty Assembler.
func New() *Assembler {
	a := new(Assembler)
	a.encoder.init()
	a.Reset()
	return a
}

// Reset forgets all code and labels, and keeps the memory.
func (a *Assembler) Reset() {
	a.encoder.count, a.placed = 0, 0
	a.plain, a.marks, a.data = a.plain[:0], a.marks[:0], a.data[:0]
	a.labels = append(a.labels[:0], unbound)
}

func (a *Assembler) mark(m mark) {
	m.at = int32(a.encoder.count)
	a.marks = append(a.marks, m)
}

// NewLabel returns an unbound label.
func (a *Assembler) NewLabel() Label {
	a.labels = append(a.labels, unbound)
	return Label(len(a.labels) - 1)
}

// Bind places l at the next instruction.
func (a *Assembler) Bind(l Label) {
	if l == NoLabel || a.Bound(l) {
		panic("asm: a label is bound twice, or was never made")
	}
	a.labels[l] = 0
	a.mark(mark{kind: labelMark, label: l})
}

// Bound reports whether l has been placed.
func (a *Assembler) Bound(l Label) bool { return a.labels[l] != unbound }

// Here returns a new label placed at the next instruction.
func (a *Assembler) Here() Label {
	l := a.NewLabel()
	a.Bind(l)
	return l
}

// Jump jumps to l, in two bytes if it is near enough.
func (a *Assembler) Jump(l Label) { a.JumpIf(always, l) }

// JumpIf jumps to l if c holds.
func (a *Assembler) JumpIf(c Cond, l Label) {
	a.mark(mark{kind: branchMark, cond: c, label: l, size: shortBranchSize})
}

// JumpIndirect jumps to the address in a register or in memory.
func (a *Assembler) JumpIndirect(target Operand) { a.Emit(Op(obj.AJMP), target) }

// Call calls l.
func (a *Assembler) Call(l Label) { a.mark(mark{kind: callMark, cond: asCall, label: l, size: 5}) }

// CallIndirect calls the address in a register or in memory.
func (a *Assembler) CallIndirect(target Operand) { a.Emit(Op(obj.ACALL), target) }

// Return returns to the caller.
func (a *Assembler) Return() { a.Emit(Op(obj.ARET)) }

// An External is the target of a jump or call that leaves this code. Offset is measured as the origin given to
// [Assembler.Finish] is. With a tag, [Code.Patches] gives the position of the 32-bit distance.
type External struct {
	Offset uint32
	Tag    Tag
}

// CallExternal calls code outside this assembly.
func (a *Assembler) CallExternal(target External) { a.JumpExternalIf(asCall, target) }

// JumpExternal jumps to code outside this assembly.
func (a *Assembler) JumpExternal(target External) { a.JumpExternalIf(always, target) }

// JumpExternalIf jumps to code outside this assembly if c holds.
func (a *Assembler) JumpExternalIf(c Cond, target External) {
	a.mark(mark{kind: externalMark, cond: c, value: int32(target.Offset), tag: target.Tag, size: longBranchSize(c)})
}

// Align pads with no-ops to a multiple of n, a power of two. The origin must be at least as well aligned.
func (a *Assembler) Align(n int) { a.AlignWithin(n, n) }

// AlignWithin is Align, but does nothing if that would take more than limit bytes.
func (a *Assembler) AlignWithin(n, limit int) {
	a.mark(mark{kind: alignMark, value: int32(n), limit: int32(min(limit, n-1))})
}

// Bytes adds data, or an instruction that golang-asm does not know.
func (a *Assembler) Bytes(data ...byte) {
	a.mark(mark{kind: dataMark, value: int32(len(a.data)), size: int32(len(data))})
	a.data = append(a.data, data...)
}

// Uint32 adds 32-bit data.
func (a *Assembler) Uint32(values ...uint32) {
	a.mark(mark{kind: dataMark, value: int32(len(a.data)), size: int32(4 * len(values))})
	for _, v := range values {
		a.data = binary.LittleEndian.AppendUint32(a.data, v)
	}
}

// Uint64 adds 64-bit data.
func (a *Assembler) Uint64(values ...uint64) {
	for _, v := range values {
		a.Uint32(uint32(v), uint32(v>>32))
	}
}

// Distance adds 32 bits that hold the signed distance from one label to another: an entry of a jump table.
func (a *Assembler) Distance(from, to Label) {
	a.mark(mark{kind: distanceMark, label: to, value: int32(from), size: 4})
}
