package ssa

import "slices"

// A cursor adds values to the end of a block, before its control if it has one. It improves nothing: simplify does that later.
type cursor struct {
	f     *Func
	block *Block
	pos   Position
}

func (c *cursor) add(v *Value) *Value {
	v.Pos = c.pos
	if n := len(c.block.Values); n > 0 && c.block.Values[n-1].Op.Has(Ends) {
		return c.block.InsertBeforeControl(v)
	}
	return c.block.Append(v)
}

func (c *cursor) op(op Op, t Type, args ...*Value) *Value { return c.add(c.f.NewValue(op, t, args...)) }
func (c *cursor) binary(op Op, x, y *Value) *Value        { return c.op(op, x.Type, x, y) }

// with adds an op on x and a constant.
func (c *cursor) with(op Op, x *Value, n int64) *Value {
	switch {
	case n == 0 && (op == OpAdd || op >= OpShl && op <= OpRotate), n == 1 && (op == OpMul || op == OpDiv):
		return x
	case op >= OpShl && op <= OpRotate:
		return c.binary(op, x, c.f.Const(Int, n))
	}
	return c.binary(op, x, c.f.Const(x.Type, n))
}

// convert returns an integer as another type of integer.
func (c *cursor) convert(t Type, x *Value) *Value {
	if x.Type == t {
		return x
	}
	return c.op(OpConvert, t, x)
}

// test adds an op that has a condition.
func (c *cursor) test(op Op, result Type, t Test, more ...*Value) *Value {
	v := c.f.NewValue(op, result, t.X, t.Y)
	v.Cond, v.Args = t.Cond, append(v.Args, more...)
	return c.add(v)
}

func (c *cursor) guard(t Test, reason Reason, state *State) {
	v := c.test(OpGuard, Void, t)
	v.Reason, v.State = reason, state
}

// branch ends the block with a test, goes on where it holds, and returns the empty block where it does not.
func (c *cursor) branch(t Test, odds float32) *Block {
	c.test(OpIf, Void, t)
	yes, no := c.f.NewBlock(), c.f.NewBlock()
	c.block.AddEdge(yes, odds)
	c.block.AddEdge(no, 1-odds)
	c.block = yes
	return no
}

// A nest is a loop with one way in, from a block that only jumps there.
type nest struct {
	*Loop
	f     *Func
	entry int    // the preheader's index among the header's predecessors
	latch *Block // the one block that goes back to the header, or nil if there are several
	// counter, if it is not nil, is an Int phi that is known not to wrap around. Its Long then has a stride too.
	counter *Value
}

// nestOf returns false for a loop that has no preheader.
func (f *Func) nestOf(l *Loop) (nest, bool) {
	n, outside := nest{Loop: l, f: f}, 0
	for i, pred := range l.Header.Preds {
		if l.Contains(pred) {
			n.latch = pred
		} else {
			n.entry, outside = i, outside+1
		}
	}
	if len(l.Header.Preds) != 2 {
		n.latch = nil
	}
	return n, outside == 1 && n.preheader().Control().Op == OpJump && !f.Irreducible
}

func (n *nest) preheader() *Block { return n.Header.Preds[n.entry] }

// before returns a cursor at the end of the preheader. The entry block is first given a successor that can hold values.
func (n *nest) before() cursor {
	if n.preheader() == n.f.Entry() {
		n.f.SplitEdge(n.preheader(), n.Header).SetIdom(n.f.Entry())
	}
	return cursor{n.f, n.preheader(), n.Header.Values[0].Pos}
}

// trips estimates how often the header runs each time that the loop is entered.
func (n *nest) trips() float32 { return n.Header.Freq / max(n.preheader().Freq, 1e-20) }

func (n *nest) isInvariant(v *Value) bool { return !n.Contains(v.Block) }

// first and next return what a phi of the header is in the first iteration, and in the one after the current.
func (n *nest) first(phi *Value) *Value { return phi.Args[n.entry] }
func (n *nest) next(phi *Value) *Value  { return phi.Args[1-n.entry] }

// size returns the number of the loop's values that become instructions.
func (n *nest) size() (size int) {
	for _, b := range n.Blocks {
		for _, v := range b.Values {
			if v.Op != OpJump && v.Op != OpCheckpoint && v.Op != OpPoll {
				size++
			}
		}
	}
	return size
}

// any reports whether any value in the loop, other than a phi, is one that is sought.
func (n *nest) any(sought func(*Value) bool) bool {
	return slices.ContainsFunc(n.Blocks, func(b *Block) bool { return slices.ContainsFunc(b.Values, sought) })
}

// A stride is what an integer gains in each iteration, modulo its width: a constant, times an invariant if there is one.
type stride struct {
	constant int64
	factor   *Value
}

// strideOf returns the stride of v, if it has one.
func (n *nest) strideOf(v *Value) (stride, bool) { return n.strideWithin(v, 6) }

func (n *nest) strideWithin(v *Value, depth int) (s stride, ok bool) {
	switch {
	case n.isInvariant(v):
		return stride{}, true
	case v.Op == OpPhi:
		return n.strideOfPhi(v)
	case isWidenedInt(v) && v.Args[0] == n.counter:
		return n.strideOfPhi(n.counter)
	case depth == 0 || !v.Type.IsInteger() || v.Op != OpAdd && v.Op != OpSub && v.Op != OpMul && v.Op != OpShl && v.Op != OpNeg:
		return stride{}, false
	}
	x, y := v.Args[0], v.Args[len(v.Args)-1]
	if v.Op == OpMul && n.isInvariant(x) {
		x, y = y, x
	}
	if s, ok = n.strideWithin(x, depth-1); !ok {
		return s, false
	}
	switch {
	case v.Op == OpNeg:
		s.constant = -s.constant
	case v.Op == OpShl && y.IsConst():
		s.constant <<= y.Aux & 63
	case v.Op == OpMul && y.IsConst():
		s.constant *= y.Aux
	case v.Op == OpMul && n.isInvariant(y) && s.factor == nil:
		s.factor = y
	case v.Op == OpAdd || v.Op == OpSub:
		t, known := n.strideWithin(y, depth-1)
		if v.Op == OpSub {
			t.constant = -t.constant
		}
		if s.constant == 0 {
			s.factor = t.factor
		}
		s.constant, ok = s.constant+t.constant, known && (t.constant == 0 || t.factor == s.factor)
	default:
		ok = false
	}
	return s, ok && max(s.constant, -s.constant) < maxStride
}

func (n *nest) stepsThroughArray(v *Value) bool {
	if !isElementAccess(v) {
		return false
	}
	s, ok := n.strideOf(v.Args[1])
	return ok && s.constant != 0 && s.factor == nil
}

// maxStride keeps every product of a stride and a count of iterations within 64 bits.
const maxStride = 1 << 20

func (n *nest) strideOfPhi(phi *Value) (stride, bool) {
	if phi.Block != n.Header || n.latch == nil || !phi.Type.IsInteger() || n.next(phi).Op != OpAdd {
		return stride{}, false
	}
	x, step := n.next(phi).Args[0], n.next(phi).Args[1]
	if step == phi {
		x, step = step, x
	}
	if step.IsConst() {
		return stride{constant: step.Aux}, x == phi && step.Aux > -maxStride && step.Aux < maxStride
	}
	return stride{1, step}, x == phi && n.isInvariant(step)
}

// valueWhen computes a value that has a stride, for the iteration in which the header's phis are what phis says.
func (n *nest) valueWhen(c *cursor, v *Value, phis func(*Value) *Value) *Value {
	switch {
	case n.isInvariant(v):
		return v
	case v.Op == OpPhi:
		return phis(v)
	}
	w := c.f.NewValue(v.Op, v.Type, v.Args...)
	for i, arg := range v.Args {
		w.Args[i] = n.valueWhen(c, arg, phis)
	}
	return c.add(w)
}

// A counted loop runs while an Int with a constant stride has not passed an invariant limit.
type counted struct {
	nest
	test Test // the counter is X
	step int64
	body *Block // where the header goes while the test holds
}

// countedOf returns false unless the header's own test makes the loop counted.
func (f *Func) countedOf(l *Loop) (counted, bool) { return f.countedAs(l, Int) }

// countedAs is countedOf for a counter of any type. Most of the result's methods need an Int.
func (f *Func) countedAs(l *Loop, counter Type) (counted, bool) {
	n, ok := f.nestOf(l)
	control := l.Header.Control()
	if !ok || n.latch == nil || control.Op != OpIf || control.Cond < Lt || control.Cond > Gt || control.Args[0].Type != counter {
		return counted{}, false
	}
	c, exit := counted{nest: n, test: control.Test(), body: l.Header.Succs[0]}, l.Header.Succs[1]
	if !l.Contains(c.body) {
		c.test, c.body, exit = c.test.Not(), exit, c.body
	}
	if n.isInvariant(c.test.X) {
		c.test = Test{c.test.Cond.Swapped(), c.test.Y, c.test.X}
	}
	s, ok := n.strideOf(c.test.X)
	c.step = s.constant
	rises := c.test.Cond == Lt || c.test.Cond == Le
	return c, ok && s.factor == nil && c.step != 0 && rises == (c.step > 0) && n.isInvariant(c.test.Y) && !l.Contains(exit) && len(c.body.Preds) == 1
}

// setTest makes the loop go on while another test holds.
func (l *counted) setTest(t Test) {
	if l.Header.Succs[0] != l.body {
		t = t.Not()
	}
	l.Header.Control().setTest(t)
}

// isStrict reports whether the loop stops at the limit, rather than after it.
func (l *counted) isStrict() bool { return l.test.Cond == Lt || l.test.Cond == Gt }

// room returns, as a Long, how far the counter may move from a value before the test fails. It is negative if it fails already.
func (l *counted) room(c *cursor, counter *Value) *Value {
	from, to := c.convert(Long, counter), c.convert(Long, l.test.Y)
	if l.step < 0 {
		from, to = to, from
	}
	room := c.binary(OpSub, to, from)
	if l.isStrict() {
		room = c.with(OpAdd, room, -1)
	}
	return room
}

// staysInRange returns the test that the counter does not wrap around instead of passing the limit, and whether that is in doubt.
func (l *counted) staysInRange() (Test, bool) {
	beyond := max(l.step, -l.step)
	if l.isStrict() {
		beyond--
	}
	if l.step > 0 {
		return Test{Le, l.test.Y, l.f.Const(Int, fullRange(Int).Max-beyond)}, beyond > 0
	}
	return Test{Ge, l.test.Y, l.f.Const(Int, fullRange(Int).Min+beyond)}, beyond > 0
}

// prepend runs code of the caller's before a loop. build starts in an open block, and returns what each of the header's
// phis then starts as.
func (n *nest) prepend(build func(c *cursor) []*Value) {
	c := n.before()
	from, jump := c.block, c.block.Control()
	from.Values, from.Succs, from.Odds = from.Values[:len(from.Values)-1], from.Succs[:0], from.Odds[:0]
	for i, start := range build(&c) {
		n.Header.Phis[i].Args[n.entry] = start
	}
	c.block.Append(jump)
	c.block.Succs, c.block.Odds = append(c.block.Succs, n.Header), append(c.block.Odds, 1)
	c.block.Freq, c.block.Loop, n.Header.Preds[n.entry] = from.Freq, from.Loop, c.block
}

// starts returns what the header's phis are in the first iteration.
func (n *nest) starts() []*Value {
	values := make([]*Value, len(n.Header.Phis))
	for i, phi := range n.Header.Phis {
		values[i] = n.first(phi)
	}
	return values
}

// An arrival is an open block on its way to a join, with the values that it brings.
type arrival struct {
	block  *Block
	values []*Value
}

// join goes on in a new block that the arrivals jump to, and returns the phis of their values.
func (c *cursor) join(arrivals ...arrival) []*Value {
	c.block = c.f.NewBlock()
	phis := make([]*Value, len(arrivals[0].values))
	for i, v := range arrivals[0].values {
		phis[i] = c.f.NewPhi(c.block, v.Type)
		phis[i].Pos = c.pos
	}
	for _, a := range arrivals {
		c.f.arrive(a, c.block)
	}
	return phis
}

func (f *Func) arrive(a arrival, at *Block) {
	f.Jump(a.block, at)
	for i, v := range a.values {
		at.Phis[i].Args = append(at.Phis[i].Args, v)
	}
}

// lost reports whether a bet of the given kind has failed at a state.
func (o *Options) lost(s *State, reason Reason) bool {
	return s == nil || o.Lost != nil && o.Lost(s, reason)
}
