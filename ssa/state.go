package ssa

// A Scope is the compiled method, or one inlining of a method into it.
type Scope struct {
	Method Symbol
	Caller Position // the call; unused in scope 0
}

// Resume says how an interpreted frame goes on after deoptimisation.
type Resume uint8

// The ways to resume.
const (
	// Reexecute runs the bytecode at BCI, whose operands are on the stack. If the value that carries the state
	// has a result, such as a new object, that is dropped.
	Reexecute Resume = iota
	// InCall is inside the invoke at BCI, whose arguments are off the stack: the result is pushed and the next
	// bytecode runs. Every state that is a Parent is InCall.
	InCall
	// Rethrow throws at BCI the exception that is the stack's only value. Only an OpDeoptimize has such a state.
	Rethrow
)

// A State describes one interpreted frame and, through Parent, those of the methods that it is inlined into.
// Values share states, so a pass that wants a different one for some of them makes a copy with [Func.MapState].
type State struct {
	Parent *State
	// Values holds the locals, then the operand stack from its bottom, then the locked objects in the order of their
	// locking, a synchronized method's own first. A dead slot is nil. A Long or Double lies in the second of its two
	// slots, as in an interpreted frame, and the first is nil.
	Values    []*Value
	Method    Symbol
	Pos       Position
	NumLocals uint16
	NumStack  uint16
	Resume    Resume
	// Elided has bit i set if lock i is not on the thread's lock stack, so that deoptimisation must take it.
	Elided uint32
	// Protected says that an exception here would have handlers to search or locks to release, in this frame or a parent.
	Protected bool

	mark uint32
}

// MaxElided is the number of bits in State.Elided.
const MaxElided = 32

// Locals returns the frame's local variables.
func (s *State) Locals() []*Value { return s.Values[:s.NumLocals] }

// Stack returns the frame's operand stack, bottom first.
func (s *State) Stack() []*Value { return s.Values[s.NumLocals:][:s.NumStack] }

// Locks returns the objects that the frame has locked, oldest first.
func (s *State) Locks() []*Value { return s.Values[int(s.NumLocals)+int(s.NumStack):] }

// A Slot is a field or element of a virtual object.
type Slot struct {
	Offset int32 // from the start of the object; in an array, from its first element
	Mem    Type
}

// Slots returns where each argument of an OpVirtual goes; the rest of the object is zero. The object's class is v.Sym.
// For an array, v.Mem is the element type, and [Value.VirtualLength] the length; for an instance, v.Mem is Void.
// An argument may be another OpVirtual, even in a cycle. Within one chain of states, one *Value is one object.
func (f *Func) Slots(v *Value) []Slot { return f.slots[uint32(v.Aux):][:len(v.Args)] }

// VirtualLength returns the length of a virtual array.
func (v *Value) VirtualLength() int { return int(v.Aux >> 32) }

// NewVirtual returns an OpVirtual with room for one argument for each slot.
func (f *Func) NewVirtual(class Symbol, element Type, length int, slots []Slot) *Value {
	v := f.NewValue(OpVirtual, Ref)
	v.Sym, v.Class, v.Mem, v.Flags = class, class, element, FlagNonNull|FlagExact
	v.Aux = int64(length)<<32 | int64(len(f.slots))
	v.Args = f.pointers.take(len(slots))
	f.slots = append(f.slots, slots...)
	return v
}

// NewState returns a state with room for n values, all nil.
func (f *Func) NewState(n int) *State {
	s := &f.states.take(1)[0]
	s.Values = f.pointers.take(n)
	return s
}

// CopyState returns a copy of one frame of a state, which shares its parent.
func (f *Func) CopyState(s *State) *State {
	c := f.NewState(len(s.Values))
	values := c.Values
	copy(values, s.Values)
	*c = *s
	c.Values, c.mark = values, 0
	return c
}

// EachValue calls visit for every value, other than nil, in the chain of states; for a virtual object it visits the
// contents instead. A value may be visited more than once.
func (s *State) EachValue(visit func(*Value)) {
	var buffer [8]*Value
	virtuals := buffer[:0]
	for ; s != nil; s = s.Parent {
		virtuals = visitValues(s.Values, virtuals, visit)
	}
	for i := 0; i < len(virtuals); i++ {
		virtuals = visitValues(virtuals[i].Args, virtuals, visit)
	}
}

func visitValues(values, virtuals []*Value, visit func(*Value)) []*Value {
	for _, v := range values {
		switch {
		case v == nil:
		case v.Op != OpVirtual:
			visit(v)
		case indexOf(virtuals, v) < 0:
			virtuals = append(virtuals, v)
		}
	}
	return virtuals
}

// MapState returns a chain of states like s, with each value v, also within virtual objects, replaced by replace(v).
// Frames that do not change are shared.
func (f *Func) MapState(s *State, replace func(*Value) *Value) *State {
	m := stateMapper{f: f, replace: replace}
	return m.state(s)
}

type stateMapper struct {
	f        *Func
	replace  func(*Value) *Value
	from, to []*Value // the virtual objects copied so far
}

func (m *stateMapper) state(s *State) *State {
	if s == nil {
		return nil
	}
	return m.frame(s, m.state(s.Parent))
}

// frame maps one frame, whose parent has been mapped.
func (m *stateMapper) frame(s, parent *State) *State {
	result := s
	if parent != s.Parent {
		result = m.f.CopyState(s)
		result.Parent = parent
	}
	for i, v := range s.Values {
		if v == nil {
			continue
		}
		if w := m.value(v); w != v {
			if result == s {
				result = m.f.CopyState(s)
			}
			result.Values[i] = w
		}
	}
	return result
}

func (m *stateMapper) value(v *Value) *Value {
	if v = v.Resolved(); v.Op != OpVirtual {
		return m.replace(v)
	}
	if i := indexOf(m.from, v); i >= 0 {
		return m.to[i]
	}
	w := m.f.CloneValue(v)
	m.from, m.to = append(m.from, v), append(m.to, w)
	for i, arg := range v.Args {
		w.Args[i] = m.value(arg)
	}
	return w
}

// EdgeState returns a Reexecute state that is valid at the end of the edge from pred to b, or nil if b does not start with
// a checkpoint. The translator starts every loop header with one, so this is the state for a guard hoisted to a preheader.
func (f *Func) EdgeState(pred, b *Block) *State {
	if first := b.Values[0]; first.Op == OpCheckpoint {
		edge := b.PredIndex(pred)
		return f.MapState(first.State, func(v *Value) *Value {
			if v.Op == OpPhi && v.Block == b {
				return v.Args[edge].Resolved()
			}
			return v
		})
	}
	return nil
}
