package ssa

import "slices"

// chooseByValue turns short branches that are hard to predict into selects.
func chooseByValue(f *Func, _ *Options) {
	const rounds = 3 // for choices within choices
	for range rounds {
		changed := false
		for _, b := range f.Blocks {
			if b.Loop != nil && len(b.Preds) > 1 && !b.IsHeader() {
				f.mergeStores(b)
			}
		}
		for _, b := range slices.Backward(f.Blocks) {
			if d, ok := diamondAt(b); ok && d.isWorthClosing() {
				d.close(f)
				changed = true
			}
		}
		if !changed {
			return
		}
		f.Analyze()
		f.removeTrivialPhis()
		f.RemoveDeadCode()
		f.mergeBlocks()
		f.stale = true
	}
}

// chooseInLoops looks again, once checks have left the branches of loops.
func chooseInLoops(f *Func, o *Options) {
	if len(f.Loops) > 0 {
		chooseByValue(f, o)
	}
}

// lastStore returns the store of a primitive element that is the last thing that b does before it jumps, or nil.
func lastStore(b *Block) *Value {
	for _, v := range slices.Backward(b.Values) {
		if v.Op == OpStoreElement && v.Mem != Ref && !v.Is(FlagOrdered) {
			return v
		} else if v.Op != OpJump && v.Op.Has(Pinned|Keep) {
			break
		}
	}
	return nil
}

// mergeStores replaces the stores to one element with which all of b's predecessors end by one in b.
func (f *Func) mergeStores(b *Block) {
	first := lastStore(b.Preds[0])
	if first == nil || slices.ContainsFunc(b.Preds, func(pred *Block) bool {
		v := lastStore(pred)
		return v == nil || !sameLocation(v, first)
	}) {
		return
	}
	merged, phi := b.Insert(0, f.CloneValue(first)), f.NewPhi(b, first.Args[2].Type)
	merged.Args[2], phi.Pos = phi, first.Pos
	for _, pred := range b.Preds {
		v := lastStore(pred)
		phi.Args = append(phi.Args, v.Args[2])
		v.Remove()
		pred.Compact()
	}
	f.stale = true
}

// A diamond is a branch whose two ways are each one block, and then join.
type diamond struct{ top, yes, no, join *Block }

func diamondAt(b *Block) (diamond, bool) {
	if b.Control().Op != OpIf || b.Control().Cond >= Subclass {
		return diamond{}, false
	}
	yes, no := b.Succs[0], b.Succs[1]
	passes := func(way *Block) bool { return len(way.Preds) == 1 && len(way.Phis) == 0 && way.Control().Op == OpJump }
	if !passes(yes) || !passes(no) || yes.Succs[0] != no.Succs[0] || yes.Succs[0].IsHeader() {
		return diamond{}, false
	}
	return diamond{b, yes, no, yes.Succs[0]}, true
}

// speculationCost estimates the cycles that running a block needlessly takes, or returns false if it cannot be so run.
func speculationCost(b *Block) (cost int, ok bool) {
	for _, v := range b.Values[:len(b.Values)-1] {
		switch {
		case v.Op == OpCheckpoint:
		case v.Op.Has(Pinned|Keep|Reads|Writes) || v.Op == OpSqrt || v.Op.Has(HasCond) && v.Cond >= Subclass:
			return 0, false
		case v.Op == OpMul || v.Type.IsFloat() && v.Op != OpSelect || v.Op == OpConvert && v.Args[0].Type.IsFloat():
			cost += 3
		default:
			cost++
		}
	}
	return cost, true
}

func (d diamond) choices(phi *Value) (yes, no *Value) {
	return phi.Args[d.join.PredIndex(d.yes)], phi.Args[d.join.PredIndex(d.no)]
}

// extreme returns OpMin or OpMax if choosing yes when the test holds, and otherwise no, is that.
func extreme(t Test, yes, no *Value) Op {
	if t.X == no && t.Y == yes && t.Cond.CanSwap() {
		t = Test{t.Cond.Swapped(), t.Y, t.X}
	}
	switch {
	case t.X != yes || t.Y != no:
	case t.Cond == Lt || t.Cond == Le:
		return OpMin
	case t.Cond == Gt || t.Cond == Ge:
		return OpMax
	}
	return OpInvalid
}

func (d diamond) isWorthClosing() bool {
	yesCost, ok := speculationCost(d.yes)
	noCost, alsoOK := speculationCost(d.no)
	if !ok || !alsoOK {
		return false
	}
	cost, plain := yesCost+noCost, true
	for _, phi := range d.join.Phis {
		switch yes, no := d.choices(phi); {
		case yes == no:
		case phi.Type.IsFloat() && phi.Type != d.top.Control().Args[0].Type:
			return false // the select would be a branch
		case phi.Type.IsFloat():
			cost, plain = cost+2, false
		default:
			cost, plain = cost+1, plain && extreme(d.top.Control().Test(), yes, no) != OpInvalid
		}
	}
	// A miss costs about this many times as much as a simple instruction, and the rarer way is missed about half the time.
	const missCost = 44
	return plain && yesCost+noCost == 0 || cost <= 10 && float32(cost) <= missCost/2*min(d.top.Odds[0], d.top.Odds[1])
}

func (d diamond) close(f *Func) {
	control := d.top.Control()
	c, t := cursor{f, d.top, control.Pos}, control.Test()
	for _, way := range [...]*Block{d.yes, d.no} {
		for _, v := range way.Values[:len(way.Values)-1] {
			if v.Op != OpCheckpoint {
				v.Flags &^= FlagNonNegative
				d.top.InsertBeforeControl(v)
			}
		}
		way.Values = append(way.Values[:0], way.Control())
	}
	for _, phi := range d.join.Phis {
		yes, no := d.choices(phi)
		if yes != no {
			phi.Args[d.join.PredIndex(d.yes)] = c.choose(t, yes, no)
		}
	}
	d.top.JumpOnlyTo(d.yes)
}

// choose returns yes if the test holds, else no.
func (c *cursor) choose(t Test, yes, no *Value) *Value {
	if op := extreme(t, yes, no); op != OpInvalid {
		return c.binary(op, yes, no)
	}
	v := c.test(OpSelect, yes.Type, t, yes, no)
	if v.Flags = yes.Flags & no.Flags & FlagNonNull; yes.Class == no.Class {
		v.Class, v.Flags = yes.Class, v.Flags|yes.Flags&no.Flags&FlagExact
	}
	return v
}
