package ssa

import "slices"

// sink moves each computation down to the block that dominates its uses, if that runs less often. A value with several
// operands stays unless it leaves hot code, since they would all have to be kept in its place.
func sink(f *Func, _ *Options) {
	if len(f.Blocks) <= 2 || f.Irreducible {
		return
	}
	homes := make([]*Block, f.numValues) // the common dominator of the uses seen so far
	use := func(v *Value, b *Block) {
		switch home := homes[v.ID]; {
		case v.Op.Has(Pinned) || v.Op.IsConstant() || home == b:
		case home == nil:
			homes[v.ID] = b
		default:
			homes[v.ID] = CommonDominator(home, b)
		}
	}
	for _, b := range f.Blocks {
		for _, phi := range b.Phis {
			for i, arg := range phi.Args {
				use(arg, b.Preds[i])
			}
		}
	}
	for _, b := range slices.Backward(f.Blocks[1:]) {
		var state *State
		for _, v := range slices.Backward(b.Values) {
			if to := sinkTarget(v, homes[v.ID]); to != b {
				to.Insert(to.prologue(), v)
			}
			for _, arg := range v.Args {
				use(arg, v.Block)
			}
			if v.State != nil && v.State != state {
				state = v.State
				state.EachValue(func(held *Value) { use(held, b) })
			}
		}
		b.Compact()
	}
}

// prologue returns the number of values that must stay first in b.
func (b *Block) prologue() int {
	if b.IsLandingPad() {
		return 1
	}
	return 0
}

func sinkTarget(v *Value, home *Block) *Block {
	best := v.Block
	if home == nil || v.IsVector() {
		return best
	}
	limit := best.Freq * 0.75
	if len(v.Args) > 1 && !v.Args[1].Op.IsConstant() {
		limit = best.Freq / 4
	}
	for b, steps := home, 0; b != v.Block && steps < searchLimit; b, steps = b.Idom, steps+1 {
		if b.Freq < limit && (b.Loop == nil || b.Loop.Contains(v.Block)) {
			best, limit = b, b.Freq
		}
	}
	return best
}
