package regalloc

import (
	"slices"

	"cortado/ssa"
)

// joinEdge adds, before the jump that ends from, the moves that turn its picture into that of to.
func (a *Allocator) joinEdge(from, to *ssa.Block) {
	exit, entry := &a.blocks[from.Index].exit, &a.blocks[to.Index].entry
	jump := &a.Instructions[a.Blocks[from.Index].End-1]
	jump.Moves.Start = int32(len(a.Moves))
	a.markLiveIn(to)
	for r := range exit.taken.all {
		if v := exit.holds[r]; a.lives[v].stamp == a.stamp && !exit.clean.has(r) {
			if there := entry.find(v); there == Nowhere || entry.clean.has(there) {
				a.store(v, r, from.Freq)
			}
		}
	}
	source := func(v Value) Place {
		if r := exit.find(v); r != Nowhere {
			return r
		}
		return a.slotOf(v)
	}
	for r := range entry.taken.all {
		if v := entry.holds[r]; a.lives[v].stamp == a.stamp {
			a.addPending(v, source(v), r)
		}
	}
	a.eachPhiArgument(from, func(phi, arg Value) {
		target, r := entry.find(phi), exit.find(arg)
		if target == Nowhere {
			target = a.lives[phi].slot
		}
		if target != a.lives[arg].slot || r != Nowhere && !exit.clean.has(r) {
			a.addPending(arg, source(arg), target)
		}
	})
	a.flushPending()
	jump.Moves.End = int32(len(a.Moves))
}

func (a *Allocator) addPending(v Value, from, to Place) {
	if from != to {
		a.pending = append(a.pending, Move{Value: v, From: from, To: to})
	}
}

// flushPending orders the pending moves, which have different targets, so that none overwrites what another has yet to read.
func (a *Allocator) flushPending() {
	for len(a.pending) > 0 {
		waiting := len(a.pending)
		for i := 0; i < len(a.pending); {
			m := a.pending[i]
			if slices.ContainsFunc(a.pending, func(other Move) bool { return other.From == m.To }) {
				i++
				continue
			}
			a.Moves = append(a.Moves, m)
			a.pending = slices.Delete(a.pending, i, i+1)
		}
		if len(a.pending) == waiting {
			a.breakCycle()
		}
	}
}

// breakCycle frees the target of one move, when only cycles are left.
func (a *Allocator) breakCycle() {
	m := a.pending[0]
	reader := &a.pending[slices.IndexFunc(a.pending, func(other Move) bool { return other.From == m.To })]
	if m.From.IsGeneral() && m.To.IsGeneral() {
		m.Swap = true
		a.Moves = append(a.Moves, m)
		reader.From = m.From
		a.pending = slices.DeleteFunc(a.pending, func(other Move) bool { return other.To == m.To || other.From == other.To })
		return
	}
	if a.spare == Nowhere {
		a.spare = a.growFrame(vectorSize)
	}
	a.Moves = append(a.Moves, Move{Value: reader.Value, From: reader.From, To: a.spare})
	reader.From = a.spare
}
