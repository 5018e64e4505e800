package nullpointer

import (
	"slices"

	"cortado/frontend/bytecode"
)

const (
	unknownSource = -1
	trackedLocals = 64        // any later local counts as overwritten
	maxSlots      = 1_000_000 // in all states; past it, messages go without their cause
)

// A state is what is known before an instruction.
type state struct {
	sources []int32 // for each stack slot, the instruction that pushed it
	stored  uint64  // the locals that have been assigned
}

func (s state) overwritten(local int) bool { return local >= trackedLocals || s.stored&(1<<local) != 0 }

// source returns the one instruction that can have pushed a stack slot, counted from the top, of the instruction at bci.
func (d *describer) source(bci, depth int) (in bytecode.Instruction, known bool) {
	sources := d.states[bci].sources
	if depth >= len(sources) || sources[len(sources)-1-depth] == unknownSource {
		return in, false
	}
	return bytecode.Decode(d.Code, int(sources[len(sources)-1-depth])), true
}

// trace sweeps the code until a sweep arrives at the goal.
func (d *describer) trace(goal int) {
	d.states = map[int]state{0: {}}
	for _, h := range d.Handlers {
		d.states[int(h.Target)] = state{sources: []int32{unknownSource}}
	}
	for known, work := 0, 0; known < len(d.states); {
		known = len(d.states)
		for in := range bytecode.Instructions(d.Code) {
			before, reached := d.states[in.BCI]
			if work += 1 + len(before.sources); reached && in.BCI == goal || work > maxSlots {
				return
			}
			if !reached {
				continue
			}
			after := d.step(before, in)
			if !in.Op.Is(bytecode.Stops) {
				d.merge(in.Next, after)
			}
			for target := range in.Targets(d.Code) {
				work += len(after.sources)
				d.merge(target, after)
			}
		}
	}
}

func (d *describer) step(s state, in bytecode.Instruction) state {
	s.sources = slices.Clone(s.sources)
	switch {
	case in.Op == bytecode.Checkcast:
	case in.Op.Is(bytecode.Shuffles):
		s.sources = bytecode.Shuffle(in.Op, s.sources)
	default:
		pops, pushes := in.SlotEffect(d.Pool)
		s.sources = append(s.sources[:len(s.sources)-pops], slices.Repeat([]int32{int32(in.BCI)}, pushes)...)
	}
	if in.Op.Is(bytecode.StoresLocal) {
		s.stored |= (1<<in.Op.Kind().Slots() - 1) << in.Index
	}
	return s
}

func (d *describer) merge(bci int, s state) {
	if old, reached := d.states[bci]; reached {
		s.sources = slices.Clone(s.sources)
		for i, source := range old.sources {
			if s.sources[i] != source {
				s.sources[i] = unknownSource
			}
		}
	}
	d.states[bci] = s
}
