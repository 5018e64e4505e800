package bytecode

import "slices"

// A Frame holds the kind of each slot at one point of a method: Int, Long, Float, Double, Ref or Void.
// A long or double has its kind in the lower-numbered of its slots and Void in the other.
// A local that is unset, or has different kinds on different paths, is Void too.
type Frame struct {
	Locals []Kind
	Stack  []Kind // the deepest slot first; its length is the stack depth
}

// SlotTypes gives the Frame before any instruction of a method. It is safe for concurrent use.
type SlotTypes struct {
	graph   *Graph
	entries []Frame // at each block's start; blocks share slices, which therefore never change in place
	reached Bits
}

// SlotTypes analyses the kinds of the method's slots.
func (g *Graph) SlotTypes() *SlotTypes {
	t := &SlotTypes{graph: g, entries: make([]Frame, len(g.Blocks)), reached: NewBits(len(g.Blocks))}
	s := slotSolver{SlotTypes: t, pending: NewBits(len(g.Blocks))}
	s.frame.Locals = g.entryLocals()
	s.merge(0, nil)
	for s.again = true; s.again; {
		s.again = false
		for _, id := range g.Order {
			if s.pending.Has(int(id)) {
				s.pending.Remove(int(id))
				s.flow(id)
			}
		}
	}
	return t
}

// AtEntry returns the frame at the start of a reachable block. The caller must not change it.
func (t *SlotTypes) AtEntry(id BlockID) Frame { return t.entries[id] }

// Before sets frame, reusing its storage, to the state before the instruction at bci runs: its operands are
// still on the stack. It reports false, and leaves frame empty, if no path reaches bci.
func (t *SlotTypes) Before(bci int, frame *Frame) bool {
	g := t.graph
	id := g.BlockAt(bci)
	frame.set(t.entries[id])
	if !t.reached.Has(int(id)) {
		return false
	}
	for at := g.Blocks[id].Start; at < bci; {
		in := Decode(g.Code, at)
		frame.Step(in, g.Pool)
		at = in.Next
	}
	return true
}

func (f *Frame) set(from Frame) {
	f.Locals, f.Stack = append(f.Locals[:0], from.Locals...), append(f.Stack[:0], from.Stack...)
}

// Step changes the frame as running the instruction does.
func (f *Frame) Step(in Instruction, pool Pool) {
	if in.Op.Is(Shuffles) {
		f.Stack = Shuffle(in.Op, f.Stack)
		return
	}
	if in.Op.Is(StoresLocal) {
		f.store(int(in.Index), in.Op.Kind())
	}
	pops, result := in.Effect(pool)
	f.Stack = appendSlots(f.Stack[:len(f.Stack)-pops], result)
}

func (f *Frame) store(local int, kind Kind) {
	if local > 0 && f.Locals[local-1].Slots() == 2 {
		f.Locals[local-1] = Void
	}
	appendSlots(f.Locals[:local], kind)
}

func appendSlots(slots []Kind, kind Kind) []Kind {
	switch kind.Slots() {
	case 1:
		return append(slots, kind)
	case 2:
		return append(slots, kind, Void)
	}
	return slots
}

func (m *Method) entryLocals() []Kind {
	locals := make([]Kind, 0, m.MaxLocals)
	if !m.Static {
		locals = append(locals, Ref)
	}
	for kind := range ParameterKinds(m.Descriptor) {
		locals = appendSlots(locals, kind.OnStack())
	}
	return locals[:m.MaxLocals]
}

type slotSolver struct {
	*SlotTypes
	frame   Frame
	shared  []Kind // a lasting copy of some recent locals, to be shared if they recur
	pending Bits
	again   bool
}

func (s *slotSolver) flow(id BlockID) {
	g := s.graph
	block := &g.Blocks[id]
	s.frame.set(s.entries[id])
	s.shared = s.entries[id].Locals
	for bci, stored := block.Start, true; bci < block.End; {
		if stored {
			for _, row := range block.Handlers {
				s.merge(g.HandlerBlock(row), []Kind{Ref})
			}
		}
		in := Decode(g.Code, bci)
		stored = in.Op.Is(StoresLocal) && s.frame.Locals[in.Index] != in.Op.Kind()
		s.frame.Step(in, g.Pool)
		bci = in.Next
	}
	for _, to := range block.Successors {
		s.merge(to, s.frame.Stack)
	}
}

// merge lets the current locals and the given stack flow into a block.
func (s *slotSolver) merge(id BlockID, stack []Kind) {
	entry := &s.entries[id]
	if !s.reached.Has(int(id)) {
		s.reached.Add(int(id))
		if !slices.Equal(s.shared, s.frame.Locals) {
			s.shared = slices.Clone(s.frame.Locals)
		}
		*entry = Frame{s.shared, slices.Clone(stack)}
	} else {
		localsChanged := meet(&entry.Locals, s.frame.Locals)
		if !meet(&entry.Stack, stack) && !localsChanged {
			return
		}
		s.again = s.again || s.graph.Blocks[id].LoopHeader
	}
	s.pending.Add(int(id))
}

// meet voids each slot that differs in other, in a copy, and reports whether there was one.
func meet(slots *[]Kind, other []Kind) (changed bool) {
	for i, kind := range *slots {
		if kind != Void && kind != other[i] {
			if !changed {
				*slots, changed = slices.Clone(*slots), true
			}
			(*slots)[i] = Void
		}
	}
	return changed
}
