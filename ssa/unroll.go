package ssa

import (
	"math/bits"
	"slices"
)

// The most values that copies of one loop may add up to.
const (
	flattenedSize  = 320
	unrolledSize   = 56
	unswitchedSize = 80
)

// branchyUnrolledSize is the most values that a loop with branches of its own may have, to be unrolled.
const branchyUnrolledSize = 14

func isCall(v *Value) bool { return v.Op.IsCall() }

// flatten replaces each loop of a few iterations, known in advance, by that many copies of its body.
func flatten(f *Func, o *Options) {
	f.copyLoops(func(loop *Loop) bool {
		l, ok := f.countedOf(loop)
		if !ok {
			return false
		}
		trips, known := l.constantTrips()
		if !known || trips > int64(o.MaxUnroll) || int(trips)*(l.size()-2) > flattenedSize || !l.canCopy() || trips > 2 && l.any(isCall) {
			return false
		}
		l.flatten(trips)
		f.Remark(l.Header.Values[0].Pos, "flatten", true, "replaced the loop by its iterations")
		return true
	})
}

func (l *counted) flatten(trips int64) {
	l.close()
	l.removePoll()
	l.prepend(func(c *cursor) []*Value {
		copier, values := l.copier(), l.starts()
		for range trips {
			values = copier.from(l.Header, c, values, l.skipTest)
		}
		return values
	})
	l.Header.JumpOnlyTo(l.exit())
}

func (l *counted) exit() *Block { return l.Header.Succs[1-l.Header.SuccIndex(l.body)] }

func (l *counted) skipTest(b *Block) *Block {
	if b == l.Header {
		return l.body
	}
	return nil
}

// unroll puts before each small counted loop another that does several iterations for each test.
func unroll(f *Func, o *Options) {
	f.copyLoops(func(loop *Loop) bool {
		l, ok := f.countedOf(loop)
		if !ok || !l.Inner || l.any(func(v *Value) bool { return v.Op.Has(Throws) || isCall(v) || v.IsVector() }) || !l.canCopy() {
			return false
		}
		if l.size() > branchyUnrolledSize && slices.ContainsFunc(l.Blocks[1:], func(b *Block) bool { return len(b.Preds) > 1 }) {
			return false // its own branches cost more than the loop's
		}
		most := min(o.MaxUnroll, 4, unrolledSize/max(l.size()-2, 1), int(l.trips()/4))
		if most < 2 {
			return false
		}
		l.unroll(1 << (bits.Len(uint(most)) - 1))
		f.Remark(l.Header.Values[0].Pos, "unroll", true, "unrolled the loop")
		return true
	})
}

func (l *counted) unroll(factor int) {
	l.close()
	trips := l.trips()
	l.prepend(func(c *cursor) []*Value {
		// The test of the last copy, as a test of the first. Where the limit saturates, a strict test never holds.
		shift, bound, cond := -l.step*int64(factor-1), fullRange(Int).Min, Lt
		clamp, past := OpMax, int64(1)
		if l.step < 0 {
			bound, cond, clamp, past = fullRange(Int).Max, Gt, OpMin, -1
		}
		if !l.isStrict() {
			shift += past
		}
		limit := c.convert(Int, c.with(clamp, c.with(OpAdd, c.convert(Long, l.test.Y), shift), bound))
		phis := l.openCopy(c)
		header := c.block
		counter := l.valueWhen(c, l.test.X, func(phi *Value) *Value { return phis[slices.Index(l.Header.Phis, phi)] })
		done := c.branch(Test{cond, counter, limit}, 1-float32(factor)/trips)
		l.f.arrive(l.repeat(c, phis, factor), header)
		c.block = done
		return phis
	})
	l.expectTrips(float32(factor) / 2)
}

// repeat appends iterations, of which only the last polls, and in which an index is that of the one before plus its stride.
func (l *counted) repeat(c *cursor, values []*Value, count int) arrival {
	var indices []*Value
	for b := range l.everyIteration {
		for _, v := range b.Values {
			if isElementAccess(v) && v.Args[1].Op != OpPhi && !l.isInvariant(v.Args[1]) && !slices.Contains(indices, v.Args[1]) {
				indices = append(indices, v.Args[1])
			}
		}
	}
	copier, previous := l.copier(), make([]*Value, len(indices))
	for i := range count {
		values = copier.from(l.Header, c, values, l.skipTest)
		if i < count-1 {
			c.block.Values = slices.DeleteFunc(c.block.Values, isPoll)
		}
		for j, index := range indices {
			w := copier.copyOf(index)
			switch s, ok := l.strideOf(index); {
			case i == 0 || !ok:
			case s.factor == nil:
				w.Op, w.Args = OpAdd, []*Value{previous[j], l.f.Const(Int, s.constant)}
			case s.constant == 1:
				w.Op, w.Args = OpAdd, []*Value{previous[j], s.factor}
			}
			previous[j] = w
		}
	}
	return arrival{c.block, values}
}

// expectTrips sets the odds of a loop that only finishes what another has begun.
func (l *counted) expectTrips(trips float32) {
	stay := l.Header.SuccIndex(l.body)
	l.Header.Odds[stay] = trips / (trips + 1)
	l.Header.Odds[1-stay] = 1 / (trips + 1)
}

// unswitch makes two loops of an inner loop that has a branch whose outcome does not change.
func unswitch(f *Func, _ *Options) {
	f.copyLoops(func(loop *Loop) bool {
		n, ok := f.nestOf(loop)
		if !ok || !n.Inner || n.trips() < 8 || n.size() > unswitchedSize || n.any(isCall) || !n.canCopy() {
			return false
		}
		for _, b := range n.Blocks {
			if v := b.Control(); v.Op == OpIf && n.isInvariant(v.Args[0]) && n.isInvariant(v.Args[1]) && b.Freq > n.Header.Freq/2 &&
				n.Contains(b.Succs[0]) && n.Contains(b.Succs[1]) {
				n.unswitch(b)
				f.Remark(v.Pos, "unswitch", true, "made a copy of the loop for each way of this branch")
				return true
			}
		}
		return false
	})
}

func (n *nest) unswitch(branch *Block) {
	n.close()
	n.prepend(func(c *cursor) []*Value {
		other := c.branch(branch.Control().Test(), branch.Odds[0])
		phis := n.openCopy(c)
		header, copier := c.block, n.copier()
		next := copier.from(n.Header, c, phis, func(b *Block) *Block {
			if b == branch {
				return b.Succs[0]
			}
			return nil
		})
		n.f.arrive(arrival{c.block, next}, header)
		c.block = other
		return nil
	})
	branch.JumpOnlyTo(branch.Succs[1])
}

// peel does the first iteration before an inner loop that still makes an invariant check each time, because the bet of
// hoisting it was lost or because it is a way out. The loop's own check is then decided, and what depends on it can move.
func peel(f *Func, o *Options) {
	peeled := false
	f.copyLoops(func(loop *Loop) bool {
		n, ok := f.nestOf(loop)
		if !ok || !n.Inner || n.trips() < 8 || n.size() > unswitchedSize || !n.canCopy() || !n.any(n.isRepeatedCheck) || n.any(isCall) {
			return false
		}
		n.close()
		n.prepend(func(c *cursor) []*Value {
			copier := n.copier()
			return copier.from(n.Header, c, n.starts(), everyWay)
		})
		f.Remark(n.Header.Values[0].Pos, "peel", true, "did the first iteration before the loop")
		peeled = true
		return true
	})
	if peeled {
		simplify(f, o)
		hoist(f, o)
	}
}

func (n *nest) isRepeatedCheck(v *Value) bool {
	b := v.Block
	leaves := v.Op == OpIf && !(n.Contains(b.Succs[0]) && n.Contains(b.Succs[1]))
	return (v.Op == OpGuard || leaves) && n.isInvariant(v.Args[0]) && n.isInvariant(v.Args[1]) && b.Dominates(n.latch)
}
