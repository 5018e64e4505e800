package ssa

import "slices"

// cleanUp shortens the control flow. It makes no edge from a block with several successors to one with several predecessors.
func cleanUp(f *Func, _ *Options) {
	const rounds = 3
	for range rounds {
		if f.Irreducible || !f.threadJumps() {
			break
		}
		f.cuts++
		f.Analyze()
		f.removeTrivialPhis()
		f.RemoveDeadCode()
		f.mergeBlocks()
		f.stale = true
	}
	if f.closeDiamonds() {
		f.Analyze()
		f.removeTrivialPhis()
		f.RemoveDeadCode()
		f.stale = true
	}
	f.mergeBlocks()
}

// mergeBlocks appends to each block that ends in a jump the block that only it leads to.
func (f *Func) mergeBlocks() {
	merged := false
	for _, b := range f.Blocks[1:] {
		for len(b.Succs) == 1 && b.Control().Op == OpJump && len(b.Succs[0].Preds) == 1 && len(b.Succs[0].Phis) == 0 {
			next := b.Succs[0]
			b.Values = b.Values[:len(b.Values)-1]
			for _, v := range next.Values {
				b.Append(v)
			}
			next.handOver(b)
			merged = true
		}
	}
	if merged {
		f.Analyze()
	}
}

// handOver gives b's successors to another block, in place of its own.
func (b *Block) handOver(to *Block) {
	for _, succ := range b.Succs {
		succ.Preds[succ.PredIndex(b)] = to
	}
	to.Succs, b.Succs = b.Succs, to.Succs[:0]
	to.Odds, b.Odds = b.Odds, to.Odds[:0]
	to.Cases, b.Cases = b.Cases, to.Cases[:0]
}

// SplitBlock moves b's values from index i on, and its successors, to a new block, which it returns. The caller ends b.
func (f *Func) SplitBlock(b *Block, i int) *Block {
	rest := f.NewBlock()
	for _, v := range b.Values[i:] {
		rest.Append(v)
	}
	b.Values = b.Values[:i]
	b.handOver(rest)
	return rest
}

// isIdle reports whether a block does nothing before its control.
func (b *Block) isIdle() bool {
	return !slices.ContainsFunc(b.Values[:len(b.Values)-1], func(v *Value) bool { return v.Op != OpCheckpoint })
}

// closeDiamonds removes each If whose two ways do nothing but choose between 1 and 0.
func (f *Func) closeDiamonds() (changed bool) {
	for _, b := range f.Blocks {
		if b.Control().Op != OpIf {
			continue
		}
		yes, no := b.Succs[0], b.Succs[1]
		passes := func(way *Block) bool { return len(way.Preds) == 1 && way.Control().Op == OpJump && way.isIdle() }
		if !passes(yes) || !passes(no) || yes.Succs[0] != no.Succs[0] {
			continue
		}
		join := yes.Succs[0]
		i, j := join.PredIndex(yes), join.PredIndex(no)
		if slices.ContainsFunc(join.Phis, func(phi *Value) bool {
			x, y := phi.Args[i], phi.Args[j]
			return x != y && (phi.Type != Int || !(x.IsInt(1) && y.IsInt(0)) && !(x.IsInt(0) && y.IsInt(1)))
		}) {
			continue
		}
		for _, phi := range join.Phis {
			if t := b.Control().Test(); phi.Args[i] != phi.Args[j] {
				compare := b.InsertBeforeControl(f.NewValue(OpCompare, Int, t.X, t.Y))
				compare.Cond, compare.Pos = t.Cond^Cond(phi.Args[j].Aux), b.Control().Pos
				phi.Args[i] = compare
			}
		}
		for _, v := range yes.Values[:len(yes.Values)-1] { // they hold for one way only
			v.Remove()
		}
		b.JumpOnlyTo(yes)
		changed = true
	}
	return changed
}

// A threader sends edges past a block that only branches, where the phis' values on the edge decide the branch. Below such a
// block, each of its children in the dominator tree gets a phi in place of each of its own.
type threader struct {
	*Builder
	threaded []bool // by block
	renamed  map[phiBelow]*Value
}

type phiBelow struct {
	phi   *Value
	child *Block
}

func (f *Func) threadJumps() bool {
	var t threader
	blocks := f.Blocks
	for _, b := range blocks {
		if op := b.Control().Op; len(b.Phis) == 0 || op != OpIf && op != OpSwitch || b.IsHeader() || !b.isIdle() || t.isThreaded(b.Idom) {
			continue
		}
		if t.Builder == nil {
			t = threader{f.Builder(), make([]bool, f.numBlocks), map[phiBelow]*Value{}}
		}
		if slices.ContainsFunc(b.Preds, func(pred *Block) bool { return t.destination(pred, b) != nil }) {
			t.thread(b, blocks[b.Index+1:])
		}
	}
	if !slices.Contains(t.threaded, true) {
		return false
	}
	below := make([]bool, f.numBlocks) // whether a threaded block dominates it
	for _, b := range f.Blocks[1:] {
		below[b.ID] = below[b.Idom.ID] || t.isThreaded(b.Idom)
		t.renamePhis(b)
		if below[b.ID] {
			t.rename(b)
		}
	}
	return true
}

func (t *threader) isThreaded(b *Block) bool { return int(b.ID) < len(t.threaded) && t.threaded[b.ID] }

// destination returns where b goes when it is entered from pred, or nil if that is not known.
func (t *threader) destination(pred, b *Block) (to *Block) {
	control := b.Control()
	onEdge := func(v *Value) *Value {
		if v.Op == OpPhi && v.Block == b {
			return v.Args[b.PredIndex(pred)]
		}
		return v
	}
	t.Block = pred
	if x := onEdge(control.Args[0]); control.Op == OpSwitch && x.IsConst() {
		to = b.caseFor(x.Aux)
	} else if control.Op == OpIf {
		if a := t.Answer(Test{control.Cond, x, onEdge(control.Args[1])}); a != Maybe {
			to = b.Succs[a-Yes]
		}
	}
	if to == nil || pred.Control().Op != OpJump || to.Idom != b || to.IsHeader() || to.PredIndex(b) != 0 {
		return nil
	}
	return to
}

func (t *threader) thread(b *Block, later []*Block) {
	f := t.Func
	t.threaded[b.ID] = true
	for _, child := range later {
		if child.Idom == b {
			for _, phi := range b.Phis {
				below := f.NewPhi(child, phi.Type, slices.Repeat([]*Value{phi}, len(child.Preds))...)
				below.Class, below.Flags, below.Pos = phi.Class, phi.Flags, phi.Pos
				t.renamed[phiBelow{phi, child}] = below
			}
		}
	}
	var entered []*Block
	for _, pred := range slices.Clone(b.Preds) {
		to := t.destination(pred, b)
		if to == nil {
			continue
		}
		if s := f.EdgeState(pred, b); s != nil {
			pred.InsertBeforeControl(f.NewValue(OpCheckpoint, Void)).State = s
		}
		for _, phi := range to.Phis {
			arg := phi.Args[0]
			if arg.Op == OpPhi && arg.Block == b {
				arg = arg.Args[b.PredIndex(pred)]
			}
			phi.Args = append(phi.Args, arg)
		}
		pred.Redirect(b, to)
		entered = append(entered, to)
	}
	for _, to := range entered {
		if to.PredIndex(b) >= 0 {
			f.SplitEdge(b, to).SetIdom(b)
		}
	}
}

func (t *threader) renamePhis(b *Block) {
	for _, phi := range b.Phis {
		for i, arg := range phi.Args {
			phi.Args[i] = t.visible(arg, b.Preds[i])
		}
	}
}

// rename makes the uses in b see the phis that stand in for those of threaded blocks.
func (t *threader) rename(b *Block) {
	var from, to *State
	for _, v := range b.Values {
		for i, arg := range v.Args {
			v.Args[i] = t.visible(arg, b)
		}
		if v.State != nil {
			if v.State != from {
				from, to = v.State, t.Func.MapState(v.State, func(held *Value) *Value { return t.visible(held, b) })
			}
			v.State = to
		}
	}
}

func (t *threader) visible(v *Value, at *Block) *Value {
	for v.Op == OpPhi && v.Block != at && t.isThreaded(v.Block) {
		below := t.renamed[phiBelow{v, at.dominatorAt(v.Block.Depth + 1)}]
		if below == nil {
			break
		}
		v = below
	}
	return v
}
