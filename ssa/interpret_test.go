package ssa

import (
	"fmt"
	"strconv"
	"strings"
)

// A machine runs a function whose values are integers and references. A reference is an index into objects.
type machine struct {
	f       *Func
	scratch Func // holds the constants that evaluation makes
	values  map[*Value]int64
	objects []map[int64]int64 // by offset, or for an array by index; the first is the statics
}

const lengthKey = -1

// interpret returns the function's result, or "deoptimize" followed by the locals of the state, with objects spelt out.
func interpret(f *Func, args []int64) string {
	m := machine{f: f, values: map[*Value]int64{}, objects: []map[int64]int64{{}}}
	m.scratch.Reset("", nil)
	var from *Block
	for b := f.Entry(); ; {
		inputs := map[*Value]int64{}
		for _, phi := range b.Phis {
			inputs[phi] = m.values[phi.Args[b.PredIndex(from)]]
		}
		for phi, n := range inputs {
			m.values[phi] = n
		}
		for _, v := range b.Values {
			switch {
			case v.Op == OpParam:
				m.values[v] = args[v.Aux]
			case v.Op == OpDeoptimize, v.Op == OpGuard && !m.holds(v):
				return strings.TrimSpace("deoptimize " + m.describe(v.State.Locals()))
			case v.Op == OpReturn:
				return m.describe(v.Args)
			default:
				m.values[v] = m.compute(v)
			}
		}
		from, b = b, m.next(b)
	}
}

func (m *machine) next(b *Block) *Block {
	switch control := b.Control(); {
	case control.Op == OpSwitch:
		return b.caseFor(m.values[control.Args[0]])
	case control.Op == OpIf && !m.holds(control):
		return b.Succs[1]
	}
	return b.Succs[0]
}

func (m *machine) constant(v *Value) *Value {
	return &Value{Op: OpConst, Type: v.Type, Aux: m.values[v]}
}

func (m *machine) holds(v *Value) bool {
	return holds(Test{v.Cond, m.constant(v.Args[0]), m.constant(v.Args[1])})
}

func (m *machine) compute(v *Value) int64 {
	arg := func(i int) int64 { return m.values[v.Args[i]] }
	switch v.Op {
	case OpConst:
		return v.Aux
	case OpCompare:
		return int64(No - answer(m.holds(v)))
	case OpSelect:
		return arg(1 + int(answer(m.holds(v))))
	case OpNew:
		m.objects = append(m.objects, map[int64]int64{})
		return int64(len(m.objects) - 1)
	case OpNewArray, OpNewBeside:
		m.objects = append(m.objects, map[int64]int64{lengthKey: arg(1)})
		return int64(len(m.objects) - 1)
	case OpArrayLength:
		return m.objects[arg(0)][lengthKey]
	}
	if v.Op >= OpLoadField && v.Op <= OpStoreElement {
		return m.access(v)
	}
	if v.Op < OpAdd || v.Op > OpCompare3 {
		return 0
	}
	folded := *v
	folded.Args = nil
	for _, a := range v.Args {
		folded.Args = append(folded.Args, m.constant(a))
	}
	return m.scratch.evaluate(&folded).Aux
}

func (m *machine) access(v *Value) int64 {
	object, key := m.objects[0], v.Aux
	if address := v.address(); len(address) > 0 {
		object = m.objects[m.values[address[0]]]
		if len(address) > 1 {
			key = m.values[address[1]]
		}
	}
	if v.isStore() {
		object[key] = m.values[v.Args[len(v.Args)-1]]
	} else if v.Mem > Boolean {
		return narrow(v.Mem, object[key])
	}
	return object[key]
}

// describe spells a reference as its fields at offsets 8 and 12, which are taken to be numbers.
func (m *machine) describe(values []*Value) string {
	var words []string
	for _, v := range values {
		switch {
		case v == nil:
		case v.Op == OpVirtual:
			fields := map[int64]int64{}
			for i, slot := range m.f.Slots(v) {
				fields[int64(slot.Offset)] = m.values[v.Args[i]]
			}
			words = append(words, fmt.Sprintf("{%d %d}", fields[8], fields[12]))
		case v.Type == Ref && m.values[v] != 0:
			words = append(words, fmt.Sprintf("{%d %d}", m.objects[m.values[v]][8], m.objects[m.values[v]][12]))
		default:
			words = append(words, strconv.FormatInt(m.values[v], 10))
		}
	}
	return strings.Join(words, " ")
}
