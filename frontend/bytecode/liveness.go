package bytecode

import "slices"

// Liveness tells which locals may still be read. Both slots of a long or double are live together,
// and whatever a handler reads is live throughout the blocks that it covers.
type Liveness struct {
	graph   *Graph
	words   int
	entries []uint64 // each block's live locals at its start
	scratch []int32
}

// Liveness analyses the method's locals. The result is not safe for concurrent use.
func (g *Graph) Liveness() *Liveness {
	l := &Liveness{graph: g, words: wordsFor(g.MaxLocals)}
	l.entries = make([]uint64, l.words*len(g.Blocks))
	live := NewBits(g.MaxLocals)
	for changed := true; changed; {
		changed = false
		for _, id := range slices.Backward(g.Order) {
			live = l.Before(g.Blocks[id].Start, live)
			if l.AtEntry(id).Union(live) && g.Blocks[id].LoopHeader {
				changed = true
			}
		}
	}
	return l
}

// AtEntry returns the locals that are live at the start of a block. The caller must not change the set.
func (l *Liveness) AtEntry(id BlockID) Bits { return l.entries[int(id)*l.words : int(id+1)*l.words] }

// Before returns the locals that are live before the instruction at bci runs, reusing the storage of into, which may be nil.
func (l *Liveness) Before(bci int, into Bits) Bits {
	g := l.graph
	block := &g.Blocks[g.BlockAt(bci)]
	live := slices.Grow(into[:0], l.words)[:l.words]
	clear(live)
	for _, to := range block.Successors {
		live.Union(l.AtEntry(to))
	}
	l.scratch = l.scratch[:0]
	for ; bci < block.End; bci = Next(g.Code, bci) {
		if op := Op(g.Code[bci]); op.Is(LoadsLocal|StoresLocal) || op == Iinc || op == Wide {
			l.scratch = append(l.scratch, int32(bci))
		}
	}
	for _, at := range slices.Backward(l.scratch) {
		in := Decode(g.Code, int(at))
		for slot := range in.Op.Kind().Slots() {
			if in.Op.Is(StoresLocal) {
				live.Remove(int(in.Index) + slot)
			} else {
				live.Add(int(in.Index) + slot)
			}
		}
	}
	for _, row := range block.Handlers {
		live.Union(l.AtEntry(g.HandlerBlock(row)))
	}
	return live
}
