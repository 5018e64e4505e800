package ssa

import "slices"

// fewTrips is the number of runs of a header below which work before its loop does not pay. It is low, because a profile
// often shows only the first and shortest uses of a loop.
const fewTrips = 1.9

// predicate replaces the bounds checks of counted loops by checks of their first and last iterations.
func predicate(f *Func, o *Options) {
	blocks := len(f.Blocks)
	for _, loop := range f.Loops {
		f.orderEquality(loop, o)
		if l, ok := f.countedOf(loop); ok && l.trips() >= fewTrips {
			l.predicate(o)
		}
	}
	if len(f.Blocks) != blocks || f.stale {
		f.Analyze()
		f.RemoveDeadCode()
		f.stale = true
	}
}

// orderEquality makes a loop that steps by one until it meets its limit, as an iterator does, a counted one.
func (f *Func) orderEquality(loop *Loop, o *Options) {
	n, ok := f.nestOf(loop)
	control := loop.Header.Control()
	if !ok || n.latch == nil || control.Op != OpIf || control.Cond > Ne || control.Args[0].Type != Int {
		return
	}
	counter, limit := control.Args[0], control.Args[1]
	if n.isInvariant(counter) {
		counter, limit = limit, counter
	}
	s, ok := n.strideOf(counter)
	ifEqual := loop.Header.Succs[control.Cond-Eq]
	if !ok || s.factor != nil || max(s.constant, -s.constant) != 1 || !n.isInvariant(limit) || loop.Contains(ifEqual) {
		return
	}
	c := n.before()
	state := f.EdgeState(c.block, loop.Header)
	if o.lost(state, ReasonLoopLimit) {
		return
	}
	starts, goesOn := Le, Lt
	if s.constant < 0 {
		starts, goesOn = Ge, Gt
	}
	c.guard(Test{starts, n.valueWhen(&c, counter, n.first), limit}, ReasonLoopLimit, state)
	if control.Cond == Eq {
		goesOn = goesOn.Not()
	}
	control.setTest(Test{goesOn, counter, limit})
	f.stale = true
}

// everyIteration yields the blocks that each iteration passes through after the test, last first.
func (l *counted) everyIteration(yield func(*Block) bool) {
	for b := l.latch; b != l.Header && b.Index >= l.body.Index; b = b.Idom {
		if b.Loop == l.Loop && !yield(b) {
			return
		}
	}
}

// isSteadyCheck reports whether v checks an index that has a stride against a limit that does not change: for the VM, or
// in Java code whose other way has never been taken.
func (n *nest) isSteadyCheck(v *Value) bool {
	isBounds := v.Cond == Below && (v.Reason == ReasonBoundsCheck || v.Reason == ReasonIntrinsic)
	isOrder := v.Cond >= Lt && v.Cond <= Gt && v.Reason == ReasonUnreached
	if v.Op != OpGuard || !isBounds && !isOrder || v.Args[0].Type != Int || !n.isInvariant(v.Args[1]) {
		return false
	}
	s, ok := n.strideOf(v.Args[0])
	return ok && s.constant != 0 && (s.factor == nil || max(s.constant, -s.constant) == 1)
}

// isSteadyLongCheck reports whether v checks a Long offset that has a stride, as memory segments do: for its range, or for an
// alignment that the stride keeps.
func (l *counted) isSteadyLongCheck(v *Value) bool {
	if v.Op != OpGuard || v.Args[0].Type != Long || !l.isInvariant(v.Args[1]) {
		return false
	}
	offset, mask := v.Args[0], int64(0)
	if v.Cond == Eq && offset.Op == OpAnd && offset.Args[1].IsConst() {
		offset, mask = offset.Args[0], offset.Args[1].Aux
	} else if v.Cond != Below || v.Reason != ReasonIntrinsic {
		return false
	}
	s, ok := l.strideOf(offset)
	return ok && s.factor == nil && s.constant != 0 && mask&(mask+1) == 0 && s.constant&mask == 0
}

func (l *counted) predicate(o *Options) {
	if l.test.X.Op == OpPhi {
		l.counter = l.test.X // by the guard below
	}
	var checks []*Value
	for b := range l.everyIteration {
		for _, v := range b.Values {
			if l.isSteadyCheck(v) || l.isSteadyLongCheck(v) {
				checks = append(checks, v)
			}
		}
	}
	checks = append(checks, l.checksOnEveryWay()...)
	if len(checks) == 0 || float32(len(checks)) > 8*l.trips() {
		return
	}
	state := l.f.EdgeState(l.before().block, l.Header)
	if o.lost(state, ReasonLoopLimit) {
		l.f.Remark(l.Header.Values[0].Pos, "predicate", false, "kept the bounds checks, since checking the whole range failed before")
		return
	}
	l.prepend(func(c *cursor) []*Value {
		counter := l.valueWhen(c, l.test.X, l.first)
		skipped := c.branch(Test{l.test.Cond, counter, l.test.Y}, 0.95)
		if t, inDoubt := l.staysInRange(); inDoubt {
			c.guard(t, ReasonLoopLimit, state)
		}
		last := c.with(OpDiv, l.room(c, counter), max(l.step, -l.step))
		for _, check := range slices.Backward(checks) {
			l.checkEnds(c, check, last, state)
		}
		c.join(arrival{block: c.block}, arrival{block: skipped})
		return nil
	})
	l.f.Remark(l.Header.Values[0].Pos, "predicate", true, "moved the bounds checks before the loop")
}

// checksOnEveryWay returns the steady checks that no one block makes in each iteration, but that several together do.
func (l *counted) checksOnEveryWay() []*Value {
	var checks []*Value
	for _, b := range l.Blocks[1:] {
		if b.Loop == l.Loop && !b.Dominates(l.latch) {
			for _, v := range b.Values {
				if l.isSteadyCheck(v) && len(checks) < searchLimit {
					checks = append(checks, v)
				}
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(checks), func(v *Value) bool {
		var frequency float32
		for _, other := range checks {
			if other.Test() == v.Test() {
				frequency += other.Block.Freq
			}
		}
		return frequency < 0.999*l.body.Freq || frequency == v.Block.Freq
	})
}

// checkEnds replaces a check by the same in the first iteration and in the one numbered last.
func (l *counted) checkEnds(c *cursor, check, last *Value, state *State) {
	index, length := check.Args[0], check.Args[1]
	s, _ := l.strideOf(index)
	first, travel := l.valueWhen(c, index, l.first), c.with(OpMul, last, s.constant)
	if s.factor != nil {
		travel = c.binary(OpMul, travel, c.convert(Long, s.factor))
	}
	c.guard(Test{check.Cond, first, length}, ReasonLoopLimit, state)
	if index.Type == Long {
		if check.Cond == Below {
			c.guard(Test{Ge, length, l.f.Long(0)}, ReasonLoopLimit, state)
			c.guard(Test{Below, c.binary(OpAdd, first, travel), length}, ReasonLoopLimit, state)
		}
		check.Remove()
		return
	}
	if check.Cond != Below {
		end := c.binary(OpAdd, c.convert(Long, first), travel)
		narrowed := c.convert(Int, end)
		c.guard(Test{Eq, c.convert(Long, narrowed), end}, ReasonLoopLimit, state)
		c.guard(Test{check.Cond, narrowed, length}, ReasonLoopLimit, state)
		check.Remove()
		return
	}
	c.guard(Test{Below, c.binary(OpAdd, c.op(OpZeroExtend, Long, first), travel), c.op(OpZeroExtend, Long, length)}, ReasonLoopLimit, state)
	if index.Block.Index >= l.body.Index && length.Op == OpArrayLength {
		index.Flags |= FlagNonNegative
	}
	check.Remove()
}

// constantTrips returns how often the test holds, if that is known.
func (l *counted) constantTrips() (int64, bool) {
	phi, offset := splitOffset(l.test.X)
	if phi.Op != OpPhi || !l.first(phi).IsConst() || !l.test.Y.IsConst() {
		return 0, false
	}
	if t, _ := l.staysInRange(); !holds(t) {
		return 0, false
	}
	room := l.test.Y.Aux - int64(int32(l.first(phi).Aux+offset))
	if l.step < 0 {
		room = -room
	}
	if l.isStrict() {
		room--
	}
	if room < 0 {
		return 0, true
	}
	return room/max(l.step, -l.step) + 1, true
}
