package ssa

import (
	"math"
	"slices"
)

// specialize flattens a short loop, such as one over a filter's taps, whose limit is the same throughout a long loop
// around it, on the bet that the limit is what the profile suggests. The outer loop can then be vectorised.
func specialize(f *Func, o *Options) {
	const rounds = 2 // for a square window
	for range rounds {
		changed := false
		f.copyLoops(func(loop *Loop) bool {
			l, ok := f.countedOf(loop)
			ok = ok && l.Inner && l.Parent != nil && l.specialize(o)
			changed = changed || ok
			return ok
		})
		if !changed {
			return
		}
		simplify(f, o)
		hoist(f, o)
		tidy(f, o)
	}
}

func (l *counted) specialize(o *Options) bool {
	const tolerance, longLoop = 0.15, 24
	trips := int64(math.Round(float64(l.trips()))) - 1
	if trips < 2 || trips > 2*int64(o.MaxUnroll) || math.Abs(float64(l.trips())-float64(trips+1)) > tolerance ||
		int(trips)*(l.size()-2) > flattenedSize || l.step != 1 || l.test.X.Op != OpPhi || l.test.Y.IsConst() || !l.canCopy() {
		return false
	}
	outer, ok := l.outermostWith(l.test.Y)
	if !ok || l.preheader().Freq < longLoop*outer.preheader().Freq || !l.any(l.stepsThroughArray) || !l.isAlone() {
		return false
	}
	limit, ok := l.limitFor(trips)
	c := outer.before()
	state := l.f.EdgeState(c.block, outer.Header)
	if !ok || o.lost(state, ReasonTripCount) {
		return false
	}
	c.guard(Test{Eq, l.test.Y, l.f.Const(Int, limit)}, ReasonTripCount, state)
	if !l.first(l.test.X).IsConst() {
		l.test.X.Args[l.entry] = l.f.Const(Int, -limit)
	}
	l.flatten(trips)
	l.f.Remark(l.Header.Values[0].Pos, "specialize", true, "replaced the loop by as many iterations as it has had")
	return true
}

// outermostWith returns the outermost loop around this one in which a value does not change.
func (n *nest) outermostWith(v *Value) (outermost nest, found bool) {
	for l := n.Parent; l != nil && !l.Contains(v.Block); l = l.Parent {
		outer, ok := n.f.nestOf(l)
		if !ok {
			break
		}
		outermost, found = outer, true
	}
	return outermost, found
}

// isAlone reports whether the loop around this one is counted and has no other loop, no other way out and no call.
func (n *nest) isAlone() bool {
	outer, ok := n.f.countedOf(n.Parent)
	return ok && !outer.any(isCall) && !slices.ContainsFunc(outer.Blocks[1:], func(b *Block) bool {
		return b.Loop != n.Loop && b.Loop != n.Parent || slices.ContainsFunc(b.Succs, func(succ *Block) bool { return !outer.Contains(succ) })
	})
}

// limitFor returns the limit at which the loop has so many iterations, if it starts at a constant or at minus its limit.
func (l *counted) limitFor(trips int64) (int64, bool) {
	if !l.isStrict() {
		trips--
	}
	first := l.first(l.test.X)
	if first.IsConst() {
		return first.Aux + trips, first.Aux+trips < math.MaxInt32
	}
	return trips / 2, first.Op == OpNeg && first.Args[0] == l.test.Y && trips%2 == 0
}
