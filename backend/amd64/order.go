package amd64

import (
	"slices"

	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/regalloc"
	"cortado/ssa"
)

// A placement is what the emitter knows of one block.
type placement struct {
	label  asm.Label
	target *ssa.Block // where a jump to the block really goes: itself, unless it is empty
	cold   bool
	placed bool
	align  bool
}

// A block is cold if it runs less than a share as often as its loop's header or the entry, or is the rare way of a branch.
const (
	coldShare = 1.0 / 64
	rareShare = 1.0 / 16
)

// orderBlocks chooses the order of the code: likely successors fall through, loops have their test at the bottom,
// empty blocks are left out and cold ones go last.
func (e *emitter) orderBlocks() {
	blocks := e.Graph.Blocks
	e.placements, e.order = ssa.Zeroed(e.placements, len(blocks)), e.order[:0]
	for _, b := range blocks {
		p := &e.placements[b.Index]
		p.label, p.target, p.cold = e.NewLabel(), b, e.isCold(b)
	}
	for _, b := range slices.Backward(blocks[1:]) {
		if e.isEmpty(b) {
			p := &e.placements[b.Index]
			p.target, p.placed = e.target(b.Succs[0]), true
		}
	}
	for _, cold := range [...]bool{false, true} {
		for _, b := range blocks {
			for b != nil && !e.placements[b.Index].placed && e.placements[b.Index].cold == cold {
				e.placements[b.Index].placed = true
				e.order = append(e.order, b)
				b = e.follower(b)
			}
		}
	}
	e.rotateLoops()
}

func (e *emitter) isCold(b *ssa.Block) bool {
	warm := func(pred *ssa.Block) bool { return pred.Index < b.Index && !e.placements[pred.Index].cold }
	switch idom := b.Idom; {
	case b.Index <= 1:
		return false
	case !slices.ContainsFunc(b.Preds, warm):
		return !b.IsHeader() || b.Freq < 1
	case b.Loop == idom.Loop && idom.Control().Op == ssa.OpIf && b.Freq < idom.Freq*rareShare:
		return true
	case b.Loop != nil:
		return b.Freq < b.Loop.Header.Freq*coldShare
	}
	return b.Freq < coldShare || b.Control().Op == ssa.OpDeoptimize
}

// The most instructions that are repeated in place of a jump to them. A switch gains most, since the processor
// predicts each copy by itself.
const (
	repeatedBranch = 4
	repeatedSwitch = 10
)

// isWorthRepeating reports whether the current block should end with a copy of b rather than jump to it.
func (e *emitter) isWorthRepeating(b *ssa.Block) bool {
	limit := int32(repeatedBranch)
	switch op := b.Control().Op; {
	case b == e.next || e.placements[e.block.Index].cold || e.block.Freq < 0.25:
		return false
	case op == ssa.OpSwitch:
		limit = repeatedSwitch
	case op != ssa.OpIf && op != ssa.OpReturn || b.Control().Cond.IsTypeTest():
		return false
	}
	for i := e.Blocks[b.Index].Start; i < e.Blocks[b.Index].End && limit >= 0; i++ {
		if in := &e.Instructions[i]; in.Is(regalloc.Safepoint) {
			return false
		} else if !in.Is(regalloc.Dropped) {
			limit -= 1 + in.Moves.End - in.Moves.Start
		}
	}
	return limit >= 0
}

func (e *emitter) isEmpty(b *ssa.Block) bool {
	code := e.Blocks[b.Index]
	if b.Control().Op != ssa.OpJump || b.IsHeader() || b.IsLandingPad() || e.Graph.Irreducible && b.Succs[0].Index <= b.Index {
		return false
	}
	for _, phi := range b.Phis {
		if _, stored := e.StoreOfPhi(phi); stored {
			return false
		}
	}
	for i := code.Start; i < code.End; i++ {
		in := &e.Instructions[i]
		if i < code.End-1 && !in.Is(regalloc.Dropped) {
			return false
		}
		for m := in.Moves.Start; m < in.Moves.End; m++ {
			if e.Needed(&e.Moves[m]) {
				return false
			}
		}
	}
	return true
}

func (e *emitter) target(b *ssa.Block) *ssa.Block { return e.placements[b.Index].target }
func (e *emitter) label(b *ssa.Block) asm.Label   { return e.placements[b.Index].label }

func (e *emitter) jumpTo(b *ssa.Block) {
	if b != e.next {
		e.Jump(e.label(b))
	}
}

// follower returns the successor that b should fall through to, or nil.
func (e *emitter) follower(b *ssa.Block) *ssa.Block {
	var best *ssa.Block
	var bestOdds float32 = -1
	for i, succ := range b.Succs {
		next := e.target(succ)
		leavesLoop := b.Loop != nil && !b.Loop.Contains(next)
		if !e.placements[next.Index].placed && !leavesLoop && b.Odds[i] > bestOdds && e.mayFollow(next, b.Freq*b.Odds[i]) {
			best, bestOdds = next, b.Odds[i]
		}
	}
	return best
}

// mayFollow reports whether b should be placed now, for an edge of the given frequency, rather than wait for its other predecessors.
func (e *emitter) mayFollow(b *ssa.Block, frequency float32) bool {
	if len(b.Preds) == 1 || b.IsHeader() || frequency > 0.7*b.Freq {
		return true
	}
	return !slices.ContainsFunc(b.Preds, func(pred *ssa.Block) bool {
		p := &e.placements[pred.Index]
		return !p.placed && !p.cold
	})
}

// rotateLoops moves the test at the top of a loop below the block that jumps back to it, and marks the loops to align.
func (e *emitter) rotateLoops() {
	for _, loop := range slices.Backward(e.Graph.Loops) {
		first := slices.Index(e.order, loop.Header)
		latch, hottest := -1, float32(0)
		for i := first; i < len(e.order) && loop.Contains(e.order[i]); i++ {
			if b := e.order[i]; b.Control().Op == ssa.OpJump && e.target(b.Succs[0]) == loop.Header && b.Freq > hottest {
				latch, hottest = i, b.Freq
			}
		}
		// The loop's last test that leaves it, and that most iterations reach, becomes its bottom.
		for i := latch - 1; i >= first && hottest > 0.4*loop.Header.Freq; i-- {
			if b := e.order[i]; b.Loop == loop && b.Freq > 0.4*loop.Header.Freq && e.exitsTo(b, e.order[i+1]) {
				rotate(e.order[first:latch+1], i+1-first)
				break
			}
		}
		if loop.Inner && loop.Header.Freq >= 4*loop.Header.Idom.Freq && !e.placements[loop.Header.Index].cold {
			e.placements[e.order[first].Index].align = true
		}
	}
}

// exitsTo reports whether b branches between next and warm code outside its loop.
func (e *emitter) exitsTo(b, next *ssa.Block) bool {
	if b.Control().Op != ssa.OpIf {
		return false
	}
	stay, leave := e.target(b.Succs[0]), b.Succs[1]
	if stay != next {
		stay, leave = e.target(leave), b.Succs[0]
	}
	return stay == next && !b.Loop.Contains(leave)
}

// rotate moves the first n blocks to the end.
func rotate(blocks []*ssa.Block, n int) {
	slices.Reverse(blocks[:n])
	slices.Reverse(blocks[n:])
	slices.Reverse(blocks)
}
