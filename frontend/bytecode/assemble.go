package bytecode

import (
	"encoding/binary"
	"errors"
	"math"
)

// A Label is a place in the code that an Assembler is writing.
type Label int32

// An Assembler writes a method's code. Its zero value is ready for use.
type Assembler struct {
	Code []byte
	Far  bool // write every branch so that it reaches the whole method

	labels   []int
	branches []branch
	catches  []catch
}

type branch struct {
	from, at int // the instruction and its offset field
	to       Label
	wide     bool
}

type catch struct {
	start, end, target Label
	class              uint16
}

// The errors of [Assembler.Finish].
var (
	ErrTooFar   = errors.New("a branch does not reach its target")
	ErrTooLarge = errors.New("the method is too large")
	ErrUnbound  = errors.New("a label is not bound")
)

// NewLabel returns a label to be bound later.
func (a *Assembler) NewLabel() Label {
	a.labels = append(a.labels, -1)
	return Label(len(a.labels) - 1)
}

// Bind puts a label at the end of the code.
func (a *Assembler) Bind(label Label) { a.labels[label] = len(a.Code) }

// Here returns a new label at the end of the code.
func (a *Assembler) Here() Label {
	label := a.NewLabel()
	a.Bind(label)
	return label
}

// Offset returns where a label is bound.
func (a *Assembler) Offset(label Label) int { return a.labels[label] }

// Emit writes opcodes, or any other bytes.
func (a *Assembler) Emit(ops ...Op) {
	for _, op := range ops {
		a.Code = append(a.Code, byte(op))
	}
}

// EmitIndex writes an instruction with a 16-bit operand, such as a constant-pool index.
func (a *Assembler) EmitIndex(op Op, index uint16) {
	a.Code = binary.BigEndian.AppendUint16(append(a.Code, byte(op)), index)
}

// EmitLocal writes a load, store or ret, given in its general form.
func (a *Assembler) EmitLocal(op Op, local uint16) {
	if local <= math.MaxUint8 {
		a.Emit(op, Op(local))
		return
	}
	a.Emit(Wide)
	a.EmitIndex(op, local)
}

// EmitBranch writes a goto, jsr or conditional branch.
func (a *Assembler) EmitBranch(op Op, to Label) {
	if a.Far {
		if op.Conditional() {
			a.EmitIndex(op.Negate(), uint16(op.Length()+GotoW.Length()))
		}
		if op == Jsr {
			op = JsrW
		} else {
			op = GotoW
		}
	}
	a.Emit(op)
	a.offset(len(a.Code)-1, to, a.Far)
}

func (a *Assembler) offset(from int, to Label, wide bool) {
	a.branches = append(a.branches, branch{from, len(a.Code), to, wide})
	if a.Code = append(a.Code, 0, 0); wide {
		a.Code = append(a.Code, 0, 0)
	}
}

func (a *Assembler) word(value int32) { a.Code = binary.BigEndian.AppendUint32(a.Code, uint32(value)) }

// EmitSwitch writes a tableswitch if the keys, which must ascend, have no gaps, and otherwise a lookupswitch.
func (a *Assembler) EmitSwitch(keys []int32, targets []Label, otherwise Label) {
	from, op := len(a.Code), Lookupswitch
	if last := len(keys) - 1; last >= 0 && int(keys[last])-int(keys[0]) == last {
		op = Tableswitch
	}
	a.Emit(op)
	a.Code = append(a.Code, make([]byte, switchOperands(from)-len(a.Code))...)
	a.offset(from, otherwise, true)
	if op == Tableswitch {
		a.word(keys[0])
		a.word(keys[len(keys)-1])
	} else {
		a.word(int32(len(keys)))
	}
	for i, target := range targets {
		if op == Lookupswitch {
			a.word(keys[i])
		}
		a.offset(from, target, true)
	}
}

// Catch adds a row to the exception table. Class is a constant-pool index, or 0 for any exception.
func (a *Assembler) Catch(start, end, target Label, class uint16) {
	a.catches = append(a.catches, catch{start, end, target, class})
}

// Finish fills in the branches, and returns the exception table.
func (a *Assembler) Finish() ([]Handler, error) {
	if len(a.Code) > MaxCodeLength || len(a.catches) > math.MaxUint16 {
		return nil, ErrTooLarge
	}
	for _, b := range a.branches {
		switch distance := a.labels[b.to] - b.from; {
		case a.labels[b.to] < 0:
			return nil, ErrUnbound
		case b.wide:
			binary.BigEndian.PutUint32(a.Code[b.at:], uint32(distance))
		case distance != int(int16(distance)):
			return nil, ErrTooFar
		default:
			binary.BigEndian.PutUint16(a.Code[b.at:], uint16(distance))
		}
	}
	handlers := make([]Handler, len(a.catches))
	for i, c := range a.catches {
		start, end, target := a.labels[c.start], a.labels[c.end], a.labels[c.target]
		if min(start, end, target) < 0 {
			return nil, ErrUnbound
		}
		handlers[i] = Handler{uint16(start), uint16(end), uint16(target), c.class}
	}
	return handlers, nil
}
