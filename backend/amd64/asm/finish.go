package asm

import (
	"encoding/binary"
	"fmt"
)

// Code is finished machine code. Its slices belong to the Assembler, and last until the next Reset.
type Code struct {
	Bytes   []byte
	Patches []Patch // in the order of their instructions
	labels  []int32
}

// A Patch is the position of a tagged 32-bit field.
type Patch struct {
	Offset   int
	Tag      Tag
	Relative bool // the field is the distance from its own end to the target of a jump or call
}

// Offset returns the position of a label in Bytes.
func (c *Code) Offset(l Label) int {
	if c.labels[l] == unbound {
		panic(fmt.Errorf("asm: label %d is not bound", l))
	}
	return int(c.labels[l])
}

const (
	shortBranchSize = 2
	// exactPasses bounds the search for the smallest layout. A chain of branches that each push the next out of range
	// would otherwise take a pass apiece.
	exactPasses = 6
)

func longBranchSize(c Cond) int32 {
	if c >= always {
		return 5
	}
	return 6
}

// Finish lays out the code for a place origin bytes after the point from which Address and External are measured.
// It may be called again with another origin; the size does not depend on the origin.
func (a *Assembler) Finish(origin uint32) *Code {
	a.flush()
	a.code = Code{Bytes: a.code.Bytes[:0], Patches: a.code.Patches[:0], labels: a.labels}
	a.sizeBranches()
	copied := int32(0)
	for i := range a.marks {
		m := &a.marks[i]
		a.code.Bytes = append(a.code.Bytes, a.plain[copied:m.at]...)
		copied = m.at
		a.write(m, int32(origin))
	}
	a.code.Bytes = append(a.code.Bytes, a.plain[copied:]...)
	return &a.code
}

// sizeBranches starts with every branch short, and lengthens those that do not reach until all do.
func (a *Assembler) sizeBranches() {
	for range exactPasses {
		a.place(false)
		if !a.lengthen() {
			return
		}
	}
	a.place(true) // a branch that reaches now reaches in any layout
	a.lengthen()
	a.place(false)
}

// place gives each mark its position. In the worst case, every branch is long and all padding is at its limit.
func (a *Assembler) place(worstCase bool) {
	inserted := int32(0)
	for i := range a.marks {
		m := &a.marks[i]
		m.position = m.at + inserted
		switch {
		case m.kind == labelMark:
			a.labels[m.label] = m.position
		case m.kind == alignMark && worstCase:
			m.size = m.limit
		case m.kind == alignMark:
			if m.size = -m.position & (m.value - 1); m.size > m.limit {
				m.size = 0
			}
		case m.kind == branchMark && worstCase:
			inserted += longBranchSize(m.cond) - m.size
		}
		inserted += m.size
	}
}

func (a *Assembler) lengthen() (changed bool) {
	for i := range a.marks {
		if m := &a.marks[i]; m.kind == branchMark && m.size == shortBranchSize {
			if distance := a.labels[m.label] - m.position - shortBranchSize; distance != int32(int8(distance)) {
				m.size, changed = longBranchSize(m.cond), true
			}
		}
	}
	return changed
}

func (a *Assembler) write(m *mark, origin int32) {
	c := &a.code
	end := m.position + m.size
	switch m.kind {
	case labelMark:
	case branchMark, callMark:
		c.branch(m, int32(c.Offset(m.label))-end)
	case externalMark:
		c.branch(m, m.value-origin-end)
	case alignMark:
		c.pad(int(m.size))
	case dataMark:
		c.Bytes = append(c.Bytes, a.data[m.value:m.value+m.size]...)
	case distanceMark:
		c.Bytes = binary.LittleEndian.AppendUint32(c.Bytes, uint32(c.Offset(m.label)-c.Offset(Label(m.value))))
	case immediateField, displacementField:
		if m.label != NoLabel {
			c.fill(m, origin+int32(c.Offset(m.label)))
		} else {
			c.fill(m, m.value)
		}
	case relativeField:
		c.fill(m, int32(c.Offset(m.label))+m.value-end)
	}
}

// fill sets a field of the instruction just written.
func (c *Code) fill(m *mark, value int32) {
	at := len(c.Bytes) - int(m.after) - 4
	binary.LittleEndian.PutUint32(c.Bytes[at:], uint32(value))
	if m.tag != 0 {
		c.Patches = append(c.Patches, Patch{Offset: at, Tag: m.tag, Relative: m.kind == externalMark})
	}
}

func (c *Code) branch(m *mark, distance int32) {
	switch short := m.size == shortBranchSize; {
	case short && m.cond == always:
		c.Bytes = append(c.Bytes, 0xeb, byte(distance))
		return
	case short:
		c.Bytes = append(c.Bytes, 0x70|byte(m.cond), byte(distance))
		return
	case m.cond == always:
		c.Bytes = append(c.Bytes, 0xe9, 0, 0, 0, 0)
	case m.cond == asCall:
		c.Bytes = append(c.Bytes, 0xe8, 0, 0, 0, 0)
	default:
		c.Bytes = append(c.Bytes, 0x0f, 0x80|byte(m.cond), 0, 0, 0, 0)
	}
	c.fill(m, distance)
}

// nops holds the no-op of each length that the processor manuals recommend.
var nops = [...]string{
	"", "\x90", "\x66\x90", "\x0f\x1f\x00", "\x0f\x1f\x40\x00", "\x0f\x1f\x44\x00\x00", "\x66\x0f\x1f\x44\x00\x00",
	"\x0f\x1f\x80\x00\x00\x00\x00", "\x0f\x1f\x84\x00\x00\x00\x00\x00", "\x66\x0f\x1f\x84\x00\x00\x00\x00\x00",
	"\x66\x66\x0f\x1f\x84\x00\x00\x00\x00\x00", "\x66\x66\x66\x0f\x1f\x84\x00\x00\x00\x00\x00",
}

func (c *Code) pad(size int) {
	for size > 0 {
		n := min(size, len(nops)-1)
		c.Bytes = append(c.Bytes, nops[n]...)
		size -= n
	}
}
