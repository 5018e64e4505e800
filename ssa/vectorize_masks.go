package ssa

// A mask says in which lanes a condition holds: those that are set in a vector, or those that are clear. The zero mask
// stands for all lanes.
type mask struct {
	vector   *Value
	inverted bool
}

func (m mask) not() mask { return mask{m.vector, !m.inverted} }

// A maskPiece is one part of the mask of a test, in lanes of a size.
type maskPiece struct {
	test       Test
	size, part int
}

// test returns one part of the mask of a test, in lanes of a size.
func (s *stage) test(t Test, size, part int) mask {
	if t.Cond&1 != 0 {
		return s.test(t.Not(), size, part).not()
	}
	key, lane := maskPiece{t, size, part}, integerLane(size)
	m, ok := s.masks[key]
	if ok {
		return m
	}
	if t.Cond >= Subclass || t.X.Type > Double {
		return mask{vector: s.fail(lane)}
	}
	own := s.sizeToCompare(t, size)
	source := func(i int) *Value {
		original := s.test(t, own, i)
		m.inverted = original.inverted
		return original.vector
	}
	var vector *Value
	switch {
	case own < size:
		vector = s.widen(integerLane(own), lane, part, source)
	case own > size:
		vector = s.pack(integerLane(own), lane, part, source)
	default:
		m = s.compare(t, lane, part)
		vector = m.vector
	}
	m.vector = vector
	s.masks[key] = m
	return m
}

// sizeToCompare returns the size of lane, as near to the wanted one as is cheap, in which a test gives the right answer.
func (s *stage) sizeToCompare(t Test, wanted int) int {
	t.Cond &^= 1
	extends := func(v *Value) bool { return s.isInvariant(v) || v.Op == OpLoadElement }
	own := t.X.Type.Size()
	switch {
	case t.X.Type.IsFloat() || t.Cond >= Below:
		return own
	case wanted > own && extends(t.X) && extends(t.Y):
		return wanted
	}
	needed := s.boundsIn(t.X, t.Y).union(s.boundsIn(t.Y, t.X))
	for wanted < own && !needed.within(fullRange(integerLane(wanted))) {
		wanted *= 2
	}
	return min(wanted, own)
}

// boundsIn returns the range of x that matters when it is compared with y. An invariant can be clamped to just beyond y's.
func (s *stage) boundsIn(x, y *Value) Range {
	r, other := s.ranges.ownRange(x), s.ranges.ownRange(y)
	if s.isInvariant(x) && !s.isInvariant(y) && other.within(Range{-1 << 16, 1 << 16}) {
		return Range{min(max(r.Min, other.Min-1), other.Max+1), max(min(r.Max, other.Max+1), other.Min-1)}
	}
	return r
}

func (s *stage) comparand(x, y *Value, lane Type, part int) *Value {
	if lane.Size() >= x.Type.Size() || s.fits(x, lane) {
		return s.get(x, lane, part)
	}
	key := piece{x, lane, -2 - int(y.ID)}
	if r := s.boundsIn(x, y); s.made[key] == nil {
		s.made[key] = s.broadcast(s.before.with(OpMin, s.before.with(OpMax, x, r.Min), r.Max), s.vector(lane))
	}
	return s.made[key]
}

// compare does a test whose condition is the first of its pair.
func (s *stage) compare(t Test, lane Type, part int) mask {
	c, result := &s.body, s.vector(lane)
	if t.X.Type.IsFloat() {
		return mask{vector: c.test(OpCompare, result, Test{t.Cond, s.get(t.X, t.X.Type, part), s.get(t.Y, t.X.Type, part)})}
	}
	x, y := s.comparand(t.X, t.Y, lane, part), s.comparand(t.Y, t.X, lane, part)
	if t.Cond >= Below {
		sign := s.splat(result, fullRange(lane).Min)
		x, y = c.binary(OpXor, x, sign), c.binary(OpXor, y, sign)
	}
	switch t.Cond {
	case Eq:
		return mask{vector: c.test(OpCompare, result, Test{Eq, x, y})}
	case Lt, Below:
		return mask{vector: c.test(OpCompare, result, Test{Gt, y, x})}
	}
	return mask{c.test(OpCompare, result, Test{Gt, x, y}), true}
}

func (s *stage) both(x, y mask) mask {
	switch c := &s.body; {
	case x.vector == nil && !x.inverted, y.vector == nil && y.inverted:
		return y
	case y.vector == nil || x.vector == nil:
		return x
	case x.inverted && y.inverted:
		return mask{c.binary(OpOr, x.vector, y.vector), true}
	case y.inverted:
		return mask{vector: s.where(y, x.vector)}
	}
	return mask{vector: s.where(x, y.vector)}
}

func (s *stage) either(x, y mask) mask { return s.both(x.not(), y.not()).not() }

// where returns x in the lanes of a mask, and zero in the others.
func (s *stage) where(m mask, x *Value) *Value {
	if m.inverted {
		return s.body.op(OpAndNot, x.Type, m.vector, x)
	}
	return s.body.op(OpAnd, x.Type, m.vector, x)
}

// reaches returns the lanes that get to b, among those that get to its dominator root, supposing that none leaves the loop.
func (s *stage) reaches(b, root *Block, size, part int) mask {
	if b == root || b.Dominates(s.latch) {
		return mask{}
	}
	m := mask{}.not()
	for _, pred := range b.Preds {
		m = s.either(m, s.takes(pred, b, root, size, part))
	}
	return m
}

// takes is reaches for an edge.
func (s *stage) takes(from, to, root *Block, size, part int) mask {
	m := s.reaches(from, root, size, part)
	if len(from.Succs) == 1 || !s.Contains(from.Succs[0]) || !s.Contains(from.Succs[1]) {
		return m
	}
	t := from.Control().Test()
	if to != from.Succs[0] {
		t = t.Not()
	}
	return s.both(m, s.test(t, size, part))
}

// merge returns a phi within the loop's body.
func (s *stage) merge(phi *Value, lane Type, part int) *Value {
	b, last := phi.Block, len(phi.Args)-1
	edge := func(i int) mask { return s.takes(b.Preds[i], b, b.Idom, lane.Size(), part) }
	result := s.choose(edge(0), phi.Args[0], phi.Args[last], lane, part)
	for i := 1; i < last; i++ {
		if phi.Args[i] != phi.Args[last] {
			result = s.blend(edge(i), s.get(phi.Args[i], lane, part), result)
		}
	}
	return result
}

func (s *stage) blend(m mask, yes, no *Value) *Value {
	if m.inverted {
		yes, no = no, yes
	}
	if m.vector == nil {
		return yes
	}
	return s.body.op(OpBlend, yes.Type, m.vector, yes, no)
}

// choose returns the vector of one scalar value in the lanes of a mask, and that of another in the rest.
func (s *stage) choose(m mask, yes, no *Value, lane Type, part int) *Value {
	get := func(v *Value) *Value { return s.get(v, lane, part) }
	addend := func(sum, x *Value) *Value {
		switch {
		case sum.Op != OpAdd || sum.Type.IsFloat() || s.isInvariant(sum):
		case sum.Args[0] == x:
			return sum.Args[1]
		case sum.Args[1] == x:
			return sum.Args[0]
		}
		return nil
	}
	if yes.IsConst() && yes.Aux == 0 || addend(no, yes) != nil {
		m, yes, no = m.not(), no, yes
	}
	switch term := addend(yes, no); {
	case m.vector == nil:
	case no.IsConst() && no.Aux == 0:
		return s.where(m, get(yes))
	case term != nil && term.IsInt(1) && !m.inverted:
		return s.body.binary(OpSub, get(no), m.vector)
	case term != nil:
		return s.body.binary(OpAdd, get(no), s.where(m, get(term)))
	}
	return s.blend(m, get(yes), get(no))
}

// exitMask returns a vector that is not zero if any lane would leave the loop, or nil if none can.
func (s *stage) exitMask() *Value {
	if len(s.exits) == 0 {
		return nil
	}
	size := 8
	for _, e := range s.exits {
		size = min(size, s.sizeToCompare(e.test, 1))
	}
	size = max(size, vectorBytes/s.lanes)
	m := mask{}.not()
	for part := range s.parts(integerLane(size)) {
		for _, e := range s.exits {
			m = s.either(m, s.both(s.reaches(e.block, s.Header, size, part), s.test(e.test, size, part)))
		}
	}
	return s.positive(m)
}

// positive returns a vector that is set in the lanes of a mask.
func (s *stage) positive(m mask) *Value {
	if m.inverted {
		return s.body.binary(OpXor, m.vector, s.splat(m.vector.Type, -1))
	}
	return m.vector
}
