package ssa

import "slices"

// A Block is a run of values with one entry. No block appears twice among another's successors or predecessors.
type Block struct {
	ID     ID
	Phis   []*Value
	Values []*Value // the last is the block's control
	Preds  []*Block
	Succs  []*Block
	Odds   []float32 // for each successor, the chance of going there
	Cases  []Case    // of an OpSwitch, by rising key

	// Func.Analyze sets these.

	Index int32   // in Func.Blocks
	Depth int32   // in the dominator tree
	Idom  *Block  // nil for the entry
	Loop  *Loop   // the innermost loop that holds the block, or nil
	Freq  float32 // expected runs for each entry to the function

	skip *Block // a higher dominator, placed so that any is reached in a logarithmic number of steps
}

// A Case sends one key of a switch to a successor.
type Case struct {
	Key  int32
	Succ int32   // index in Succs
	Odds float32 // the chance of this key
}

// Control returns the value that ends b.
func (b *Block) Control() *Value { return b.Values[len(b.Values)-1] }

// IsLandingPad reports whether b is entered by the unwinder.
func (b *Block) IsLandingPad() bool { return len(b.Values) > 0 && b.Values[0].Op == OpException }

// Append adds v at the end of b and returns it.
func (b *Block) Append(v *Value) *Value {
	v.Block = b
	b.Values = append(b.Values, v)
	return v
}

// Insert adds v before the value at index i and returns it.
func (b *Block) Insert(i int, v *Value) *Value {
	v.Block = b
	b.Values = slices.Insert(b.Values, i, v)
	return v
}

// InsertBeforeControl adds v just before the value that ends b and returns it.
func (b *Block) InsertBeforeControl(v *Value) *Value { return b.Insert(len(b.Values)-1, v) }

// Compact drops from b's lists the values that were removed, replaced or moved to another block.
func (b *Block) Compact() {
	gone := func(v *Value) bool { return v.Op <= OpCopy || v.Block != b }
	b.Phis = slices.DeleteFunc(b.Phis, gone)
	b.Values = slices.DeleteFunc(b.Values, gone)
}

// AddEdge makes to the next successor of b. The caller gives each phi of to its argument.
func (b *Block) AddEdge(to *Block, odds float32) {
	b.Succs = append(b.Succs, to)
	b.Odds = append(b.Odds, odds)
	to.Preds = append(to.Preds, b)
}

// PredIndex returns the position of pred among b's predecessors, and so among its phis' arguments.
func (b *Block) PredIndex(pred *Block) int { return indexOf(b.Preds, pred) }

// SuccIndex returns the position of succ among b's successors.
func (b *Block) SuccIndex(succ *Block) int { return indexOf(b.Succs, succ) }

// RemovePred forgets that pred leads to b, and drops the phis' arguments for it.
func (b *Block) RemovePred(pred *Block) {
	i := b.PredIndex(pred)
	b.Preds = slices.Delete(b.Preds, i, i+1)
	for _, phi := range b.Phis {
		if phi.Op == OpPhi {
			phi.Args = slices.Delete(phi.Args, i, i+1)
		}
	}
}

// Redirect makes the edge from b to old lead to to instead. The caller gives each phi of to its argument.
func (b *Block) Redirect(old, to *Block) {
	old.RemovePred(b)
	b.Succs[b.SuccIndex(old)] = to
	to.Preds = append(to.Preds, b)
}

// JumpOnlyTo turns b's control, an If or a Switch, into a jump to one of its successors.
func (b *Block) JumpOnlyTo(succ *Block) {
	for _, other := range b.Succs {
		if other != succ {
			other.RemovePred(b)
		}
	}
	b.Succs, b.Odds, b.Cases = append(b.Succs[:0], succ), append(b.Odds[:0], 1), b.Cases[:0]
	control := b.Control()
	control.Op, control.Args = OpJump, control.Args[:0]
}

// Dominates reports whether every path to other passes through b. A block dominates itself.
func (b *Block) Dominates(other *Block) bool { return other.dominatorAt(b.Depth) == b }

// dominatorAt returns b's dominator at a depth in the tree, or b if it is not that deep.
func (b *Block) dominatorAt(depth int32) *Block {
	for b.Depth > depth {
		if b.skip.Depth >= depth {
			b = b.skip
		} else {
			b = b.Idom
		}
	}
	return b
}

// SetIdom makes idom the immediate dominator of b, which as yet dominates no other block.
func (b *Block) SetIdom(idom *Block) {
	b.Idom = idom
	if idom == nil {
		b.Depth, b.skip = 0, b
		return
	}
	b.Depth, b.skip = idom.Depth+1, idom
	if far := idom.skip; idom.Depth-far.Depth == far.Depth-far.skip.Depth {
		b.skip = far.skip
	}
}

// CommonDominator returns the deepest block that dominates both a and b.
func CommonDominator(a, b *Block) *Block {
	if a.Depth > b.Depth {
		a, b = b, a
	}
	for !a.Dominates(b) {
		if a.skip.Dominates(b) {
			a = a.Idom
		} else {
			a = a.skip
		}
	}
	return a
}

func indexOf[T comparable](list []T, item T) int { return slices.Index(list, item) }
