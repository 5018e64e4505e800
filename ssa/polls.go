package ssa

import (
	"cmp"
	"math/bits"
	"slices"
)

const (
	// shortLoop is a number of iterations that no thread minds waiting for.
	shortLoop = 1 << 12
	// stripWork is about how many instructions an array loop may run between polls.
	stripWork = 1 << 21
)

// thinPolls takes the poll out of innermost counted loops without calls, if they are short or step through an array, so
// that they can be vectorised. An array loop bets that it is no longer than a strip. If the profile or a lost bet says
// otherwise it runs a strip at a time, inside a loop that polls.
func thinPolls(f *Func, o *Options) {
	blocks := len(f.Blocks)
	for _, loop := range f.Loops {
		if l, ok := f.pollingLoop(loop); ok && l.isShort(o) {
			l.removePoll()
		}
	}
	if len(f.Blocks) != blocks {
		f.Analyze()
	}
	f.copyLoops(func(loop *Loop) bool {
		l, ok := f.pollingLoop(loop)
		if !ok || l.Header.Values[0].Op != OpCheckpoint || !l.canCopy() || !l.endsWithArray(o) {
			return false
		}
		l.mineStrips(l.strip(o))
		f.Remark(l.Header.Values[0].Pos, "polls", true, "ran the loop in strips, with a safepoint poll between them")
		return true
	})
}

func isPoll(v *Value) bool { return v.Op == OpPoll }

func (n *nest) removePoll() { n.latch.Values = slices.DeleteFunc(n.latch.Values, isPoll) }

// pollingLoop returns false unless the loop polls, is counted and has iterations that each end soon.
func (f *Func) pollingLoop(loop *Loop) (counted, bool) {
	l, ok := f.countedOf(loop)
	return l, ok && l.Inner && slices.ContainsFunc(l.latch.Values, isPoll) && !l.any(mayTakeLong)
}

func mayTakeLong(v *Value) bool {
	return isCall(v) || v.Op == OpArrayCopy || v.Op == OpRem && v.Type.IsFloat()
}

// strip returns how many iterations may run between polls: a power of two, so that all strips are aligned alike.
func (l *counted) strip(o *Options) int64 {
	return int64(cmp.Or(o.Strip, 1<<(bits.Len(uint(stripWork/l.size()|1))-1)))
}

// isShort reports whether the loop is sure to end soon, which it may arrange with a guard.
func (l *counted) isShort(o *Options) bool {
	strip := l.strip(o)
	if trips, known := l.constantTrips(); known {
		return trips <= min(shortLoop, strip) || trips <= strip && l.any(l.stepsThroughArray)
	}
	if l.trips() > shortLoop || !l.any(l.stepsThroughArray) {
		return false
	}
	c := l.before()
	state := l.f.EdgeState(c.block, l.Header)
	if o.lost(state, ReasonLongLoop) || !l.endsWithArray(o) {
		return false
	}
	c.guard(l.endsWithin(&c, strip), ReasonLongLoop, state)
	l.f.stale = true
	return true
}

// endsWithin returns a test, for before the loop, that it has at most about so many iterations.
func (l *counted) endsWithin(c *cursor, trips int64) Test {
	first := l.valueWhen(c, l.test.X, l.first)
	if last := first.Aux + trips*l.step; first.IsConst() && last == int64(int32(last)) {
		return Test{l.test.Cond, l.test.Y, l.f.Const(Int, last)}
	}
	return Test{Le, l.room(c, first), l.f.Long(trips * max(l.step, -l.step))}
}

// endsWithArray reports whether the loop steps through an array, and cannot go on for ever by its counter wrapping around.
// It may add a guard for that.
func (l *counted) endsWithArray(o *Options) bool {
	for b := range l.everyIteration {
		if slices.ContainsFunc(b.Values, l.stepsThroughArray) {
			return true
		}
	}
	if !l.any(l.stepsThroughArray) {
		return false
	}
	if t, inDoubt := l.staysInRange(); inDoubt {
		c := l.before()
		state := l.f.EdgeState(c.block, l.Header)
		if o.lost(state, ReasonLoopLimit) {
			return false
		}
		c.guard(t, ReasonLoopLimit, state)
	}
	return true
}

// mineStrips puts the loop inside another, and has it stop after so many iterations. If it should have gone on, the outer
// loop finishes that iteration, poll and all, and starts it again.
func (l *counted) mineStrips(strip int64) {
	l.close()
	l.prepend(func(c *cursor) []*Value {
		phis := l.enclose(c)
		outer := c.block
		first := l.valueWhen(c, l.test.X, func(phi *Value) *Value { return phis[slices.Index(l.Header.Phis, phi)] })
		nearer := OpMin
		if l.step < 0 {
			nearer = OpMax
		}
		if strip = max(strip-1, 1); !l.isStrict() { // the outer loop does the last
			strip--
		}
		limit := c.convert(Int, c.binary(nearer, c.with(OpAdd, c.convert(Long, first), strip*l.step), c.convert(Long, l.test.Y)))

		exit := l.exit()
		stopped, rest := l.f.SplitEdge(l.Header, exit), cursor{l.f, l.f.NewBlock(), c.pos}
		const another = 0.1
		stopped.Values, stopped.Odds[0] = stopped.Values[:0], 1-another
		(&cursor{l.f, stopped, c.pos}).test(OpIf, Void, l.test.Not())
		stopped.AddEdge(rest.block, another)
		copier := l.copier()
		next := copier.from(l.body, &rest, nil, everyWay)
		l.f.arrive(arrival{rest.block, next}, outer)

		l.setTest(Test{l.test.Cond, l.test.X, limit})
		return phis
	})
	l.removePoll()
}
