package ssa

import "slices"

// A closer gives each value that is used outside its loop a phi at the loop's exits, so that copies of the loop can
// leave by the same exits. It needs a fresh analysis.
type closer struct {
	*nest
	phis map[phiBelow]*Value
}

// canCopy reports whether a copy of the loop's blocks could share its exits.
func (n *nest) canCopy() bool {
	return n.latch != nil && n.latch.Control().Op == OpJump && !slices.ContainsFunc(n.Blocks, func(b *Block) bool {
		return b.Control().Op.Has(Throws) || slices.ContainsFunc(b.Succs, func(succ *Block) bool {
			return !n.Contains(succ) && (len(succ.Preds) > 1 || succ.IsHeader())
		})
	})
}

func (n *nest) close() {
	c := closer{n, map[phiBelow]*Value{}}
	for _, b := range n.f.Blocks {
		for _, phi := range b.Phis {
			for i, arg := range phi.Args {
				phi.Args[i] = c.outside(arg, b.Preds[i])
			}
		}
		if b.Index > n.Header.Index && !n.Contains(b) && n.Header.Dominates(b) {
			n.f.mapUses(b.Values, func(v *Value) *Value { return c.outside(v, b) })
		}
	}
}

// mapUses replaces the arguments of values, and the contents of their states.
func (f *Func) mapUses(values []*Value, replace func(*Value) *Value) {
	var from, to *State
	for _, v := range values {
		for i, arg := range v.Args {
			v.Args[i] = replace(arg)
		}
		if v.State != nil {
			if v.State != from {
				from, to = v.State, f.MapState(v.State, replace)
			}
			v.State = to
		}
	}
}

// outside returns what stands for v in block b.
func (c *closer) outside(v *Value, b *Block) *Value {
	if c.isInvariant(v) || c.Contains(b) {
		return v
	}
	for !c.Contains(b.Idom) {
		b = b.Idom
	}
	phi := c.phis[phiBelow{v, b}]
	if phi == nil {
		phi = c.f.NewPhi(b, v.Type)
		phi.Class, phi.Flags, phi.Pos = v.Class, v.Flags&(FlagNonNull|FlagExact), v.Pos
		c.phis[phiBelow{v, b}] = phi
		for _, pred := range b.Preds {
			phi.Args = append(phi.Args, c.outside(v, pred))
		}
	}
	return phi
}

// A copier makes copies of single iterations of a closed loop.
type copier struct {
	*nest
	values []*Value // by the ID of the original
	blocks []*Block // by the original's position in the loop
}

func (n *nest) copier() copier {
	return copier{n, make([]*Value, n.f.numValues), make([]*Block, len(n.Blocks))}
}

func (c *copier) copyOf(v *Value) *Value {
	if int(v.ID) < len(c.values) && c.values[v.ID] != nil {
		return c.values[v.ID]
	}
	return v
}

func (c *copier) blockFor(b *Block) *Block { return c.blocks[b.Index-c.Header.Index] }

// openCopy goes on in the header of a new loop whose phis start as this one's do, and returns them.
func (n *nest) openCopy(c *cursor) []*Value {
	phis := c.join(arrival{c.block, n.starts()})
	for i, phi := range n.Header.Phis {
		phis[i].Class, phis[i].Flags = phi.Class, phi.Flags
	}
	return phis
}

// enclose is openCopy for a loop around this one, whose header starts with a checkpoint. So does the new header.
func (n *nest) enclose(c *cursor) []*Value {
	phis := n.openCopy(c)
	checkpoint := c.add(n.f.CloneValue(n.Header.Values[0]))
	checkpoint.State = n.f.MapState(checkpoint.State, func(v *Value) *Value {
		if i := slices.Index(n.Header.Phis, v); i >= 0 {
			return phis[i]
		}
		return v
	})
	return phis
}

// from appends at the cursor the part of an iteration that starts at root, whose phis have the given values, and returns
// what the header's phis are next. decide may give, for a block that branches, the one successor that the copy is to have.
func (c *copier) from(root *Block, at *cursor, starts []*Value, decide func(*Block) *Block) []*Value {
	for i, phi := range root.Phis {
		c.values[phi.ID] = starts[i]
	}
	for i, b := range c.Blocks {
		if !root.Dominates(b) {
			continue
		}
		if c.blocks[i] = at.block; b != root {
			c.blocks[i] = c.f.NewBlock()
			for _, phi := range b.Phis {
				c.values[phi.ID] = c.f.CloneValue(phi)
				c.values[phi.ID].Block, c.values[phi.ID].Args = c.blocks[i], nil
				c.blocks[i].Phis = append(c.blocks[i].Phis, c.values[phi.ID])
			}
		}
		first := len(c.blocks[i].Values)
		for _, v := range b.Values {
			c.values[v.ID] = c.blocks[i].Append(c.f.CloneValue(v))
		}
		c.f.mapUses(c.blocks[i].Values[first:], c.copyOf)
	}
	for _, b := range c.Blocks {
		if b != c.latch && root.Dominates(b) {
			c.copyEdges(b, decide(b))
		}
	}
	at.block = c.blockFor(c.latch)
	at.block.Values = at.block.Values[:len(at.block.Values)-1]
	next := make([]*Value, len(c.Header.Phis))
	for i, phi := range c.Header.Phis {
		next[i] = c.copyOf(c.next(phi))
	}
	return next
}

// everyWay, given to from, keeps each branch.
func everyWay(*Block) *Block { return nil }

func (c *copier) copyEdges(b, only *Block) {
	from := c.blockFor(b)
	if only != nil {
		from.Control().Op, from.Control().Args = OpJump, nil
	} else {
		from.Cases = append(from.Cases, b.Cases...)
	}
	for i, succ := range b.Succs {
		to, odds := succ, b.Odds[i]
		if only != nil {
			if odds = 1; succ != only {
				continue
			}
		}
		if c.Contains(succ) {
			to = c.blockFor(succ)
		}
		from.AddEdge(to, odds)
		for j, phi := range succ.Phis {
			to.Phis[j].Args = append(to.Phis[j].Args, c.copyOf(phi.Args[succ.PredIndex(b)]))
		}
	}
}

// SplitCriticalEdges puts a block on each edge from one with several successors to one with several predecessors.
func (f *Func) SplitCriticalEdges() {
	for _, b := range f.Blocks {
		for _, succ := range b.Succs {
			if len(b.Succs) > 1 && len(succ.Preds) > 1 {
				f.SplitEdge(b, succ)
			}
		}
	}
}

// settle restores what holds between passes, after loops have been copied.
func (f *Func) settle() {
	f.SplitCriticalEdges()
	f.Analyze()
	f.removeTrivialPhis()
	f.RemoveDeadCode()
	f.stale = true
}

// mostCopiedLoops bounds the work of a pass that copies loops, each of which costs a new analysis.
const mostCopiedLoops = 12

// copyLoops offers the hot loops to transform one at a time, inner ones first. It analyses the function again whenever
// transform reports a change.
func (f *Func) copyLoops(transform func(*Loop) bool) {
	var headers []*Block
	for _, l := range slices.Backward(f.Loops) {
		if l.Header.Freq >= 0.5 {
			headers = append(headers, l.Header)
		}
	}
	copied := 0
	for _, header := range headers {
		reachable := int(header.Index) < len(f.Blocks) && f.Blocks[header.Index] == header
		if copied < mostCopiedLoops && reachable && header.IsHeader() && transform(header.Loop) {
			copied++
			f.settle()
		}
	}
}
