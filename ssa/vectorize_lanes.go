package ssa

import (
	"math"
	"slices"
)

// A stage builds the body of one vector loop, on demand: a scalar value becomes as many vectors, its parts, as its lanes
// need. An integer is computed in the narrowest lanes that its user allows, and only its low bits are then there.
type stage struct {
	*plan
	lanes        int    // scalar iterations in each of its own
	before, body cursor // for what is computed once, and in every iteration
	indices      []*Value
	done         *Value // the iterations before this one
	accumulators []*Value
	arrived      []*Value // the accumulators as the iteration starts
	made         map[piece]*Value
	masks        map[maskPiece]mask
	failed       bool // whether something had no vector form
}

// A piece is one part of a value at one width.
type piece struct {
	value *Value
	lane  Type
	part  int
}

func (p *plan) newStage(lanes int, before cursor) *stage {
	return &stage{plan: p, lanes: lanes, before: before, made: map[piece]*Value{}, masks: map[maskPiece]mask{}}
}

func (s *stage) vector(lane Type) Type { return VectorOf(lane, min(s.lanes, vectorBytes/lane.Size())) }
func (s *stage) parts(lane Type) int   { return s.lanes / s.vector(lane).Lanes() }

// integerLane returns the signed lane of a size in bytes.
func integerLane(size int) Type { return [...]Type{1: Byte, 2: Short, 4: Int, 8: Long}[size] }

// unsignedLane returns the unsigned lane that is as large as a Byte or a Short.
func unsignedLane(lane Type) Type { return [...]Type{1: Boolean, 2: Char}[lane.Size()] }

// laneFor returns the lane that holds an element of an array.
func laneFor(element Type) Type {
	if element.IsFloat() {
		return element
	}
	return integerLane(element.Size())
}

func (p *plan) fits(v *Value, lane Type) bool { return p.ranges.ownRange(v).within(fullRange(lane)) }

// fail notes that there can be no vector loop, and returns a stand-in.
func (s *stage) fail(lane Type) *Value {
	s.failed = true
	return s.f.NewValue(OpRamp, s.vector(lane))
}

// splat returns a vector with the same bits in every lane.
func (s *stage) splat(t Type, bits int64) *Value {
	return s.broadcast(s.f.Const(t.Lane().Widened(), bits), t)
}

func (s *stage) broadcast(v *Value, t Type) *Value {
	key := piece{v, t, -1}
	if s.made[key] == nil {
		if v.Type.IsInteger() {
			v = s.before.convert(t.Lane().Widened(), v)
		}
		s.made[key] = s.before.op(OpBroadcast, t, v)
	}
	return s.made[key]
}

// get returns one part of a value. An integer is cut to a narrower lane, and sign-extended to a wider one.
func (s *stage) get(v *Value, lane Type, part int) *Value {
	key := piece{v, lane, part}
	if slices.Contains(s.fixed, v) {
		key.part = 0
	}
	if s.made[key] == nil {
		s.made[key] = s.make(v, lane, part)
	}
	return s.made[key]
}

func (s *stage) make(v *Value, lane Type, part int) *Value {
	switch {
	case v.IsNull():
		return s.splat(s.vector(lane), 0)
	case v.Type > Double || s.failed:
		return s.fail(lane)
	case s.isInvariant(v):
		return s.broadcast(v, s.vector(lane))
	case slices.Contains(s.fixed, v):
		return s.broadcast(s.before.add(s.f.CloneValue(v)), s.vector(lane))
	case v.Op == OpLoadElement && s.canLoad(v, lane):
		return s.load(v, v.Mem, lane, part)
	case v.Op == OpPopCount && lane == v.Args[0].Type:
		return s.body.op(OpPopCount, s.vector(lane), s.get(v.Args[0], lane, part))
	case v.Op == OpPopCount && lane == Int:
		return s.cut(v, lane, part)
	case lane.Size() > v.Type.Size():
		return s.widen(v.Type, lane, part, func(i int) *Value { return s.get(v, v.Type, i) })
	case v.Op == OpPhi && v.Block == s.Header:
		return s.carried(v, lane, part)
	case v.Op == OpPhi:
		return s.merge(v, lane, part)
	case v.Op == OpSelect:
		return s.choose(s.test(v.Test(), lane.Size(), part), v.Args[2], v.Args[3], lane, part)
	case v.Op == OpCompare:
		return s.where(s.test(v.Test(), lane.Size(), part), s.splat(s.vector(lane), 1))
	case v.Op == OpConvert || v.Op == OpZeroExtend || v.Op == OpNarrow || v.Op == OpBitcast && lane == v.Type:
		return s.convert(v, lane, part)
	case v.Type.IsFloat():
		return s.floating(v, part)
	case v.Op == OpRem && lane == Int && v.Type == Int:
		product := s.body.binary(OpMul, s.quotient(v, part), s.get(v.Args[1], Int, part))
		return s.body.binary(OpSub, s.get(v.Args[0], Int, part), product)
	case v.Op == OpDiv && lane == Int && v.Type == Int:
		return s.quotient(v, part)
	}
	if result := s.integer(v, lane, part); result != nil {
		return result
	}
	if lane == v.Type {
		return s.fail(lane)
	}
	return s.cut(v, lane, part)
}

// carried returns a phi of the header.
func (s *stage) carried(phi *Value, lane Type, part int) *Value {
	if r := s.reductionOf(phi); r >= 0 {
		return s.fromBefore(r, lane, part)
	}
	step, _ := s.strideOf(phi)
	t := s.vector(lane)
	if part > 0 {
		return s.body.binary(OpAdd, s.get(phi, lane, part-1), s.splat(t, step.constant*int64(t.Lanes())))
	}
	first := s.body.convert(lane.Widened(), s.advanced(&s.body, phi, s.done))
	return s.body.binary(OpAdd, s.body.op(OpBroadcast, t, first), s.ramp(t, step.constant))
}

func (s *stage) ramp(t Type, step int64) *Value {
	v := s.before.op(OpRamp, t)
	v.Aux = step
	return v
}

// widen extends one piece of the vectors that source gives, whose lanes are taken as from.
func (s *stage) widen(from, to Type, part int, source func(part int) *Value) *Value {
	pieces := s.parts(to) / s.parts(from)
	v := s.body.op(OpWiden, s.vector(to), source(part/pieces))
	v.Mem, v.Aux = from, int64(part%pieces)
	return v
}

// pack narrows the vectors that source gives, whose values fit in the lane to.
func (s *stage) pack(from, to Type, part int, source func(part int) *Value) *Value {
	if from.Size() == to.Size() {
		return source(part)
	}
	lane := integerLane(to.Size())
	wider := integerLane(2 * to.Size())
	var v *Value
	if s.parts(wider) == s.parts(lane) {
		v = s.body.op(OpPack, s.vector(lane), s.pack(from, wider, part, source))
	} else {
		v = s.body.op(OpPack, s.vector(lane), s.pack(from, wider, 2*part, source), s.pack(from, wider, 2*part+1, source))
	}
	v.Mem = to
	return v
}

// cut computes v in wider lanes than are wanted, and drops the upper bits.
func (s *stage) cut(v *Value, lane Type, part int) *Value {
	from := integerLane(2 * lane.Size())
	if from == Short && !s.suits(v, Short) {
		from = Int
	}
	source := func(i int) *Value { return s.get(v, from, i) }
	switch {
	case lane == Int || s.fits(v, lane):
		return s.pack(from, lane, part, source)
	case s.fits(v, unsignedLane(lane)):
		return s.pack(from, unsignedLane(lane), part, source)
	}
	low := s.splat(s.vector(from), fullRange(unsignedLane(lane)).Max)
	return s.pack(from, unsignedLane(lane), part, func(i int) *Value { return s.body.binary(OpAnd, source(i), low) })
}

// suits reports whether the low bits of v can be had from those of its arguments.
func (s *stage) suits(v *Value, lane Type) bool {
	switch v.Op {
	case OpAdd, OpSub, OpAnd, OpOr, OpXor, OpNeg:
		return true
	case OpMul:
		return lane != Byte
	case OpMin, OpMax, OpAbs:
		return lane == v.Type || !slices.ContainsFunc(v.Args, func(arg *Value) bool { return !s.fits(arg, lane) })
	case OpShl, OpShr, OpUShr:
		x, n := v.Args[0], v.Args[1]
		if lane == v.Type || lane == Byte || !n.IsConst() || n.Aux >= int64(8*lane.Size()) {
			return lane == v.Type
		}
		return v.Op == OpShl || v.Op == OpShr && s.fits(x, lane) || lane == Short && s.fits(x, Char)
	}
	return v.Op == OpByteSwap && lane == v.Type || v.Op == OpRotate && lane == v.Type && v.Args[1].IsConst()
}

// integer returns an arithmetic op in the given lanes, or nil if it cannot be done in them.
func (s *stage) integer(v *Value, lane Type, part int) *Value {
	if !s.suits(v, lane) {
		return nil
	}
	c, t := &s.body, s.vector(lane)
	arg := func(i int) *Value { return s.get(v.Args[i], lane, part) }
	switch x := v.Args[0]; {
	case v.Op == OpAnd && x.Op == OpLoadElement && !s.isInvariant(x) && x.Mem.Size() < min(4, lane.Size()) && s.canLoad(x, lane) &&
		v.Args[1].IsInt(fullRange(unsignedLane(x.Mem)).Max):
		return s.load(x, unsignedLane(x.Mem), lane, part)
	case v.Op == OpNeg:
		return c.binary(OpSub, s.splat(t, 0), arg(0))
	case v.Op == OpAbs && lane == Long:
		return c.binary(OpMax, arg(0), c.binary(OpSub, s.splat(t, 0), arg(0)))
	case v.Op == OpAbs || v.Op == OpByteSwap:
		return c.op(v.Op, t, arg(0))
	case v.Op == OpMul && lane == Long:
		return s.multiplyLongs(arg(0), arg(1), s.fits(x, Int) && s.fits(v.Args[1], Int))
	case v.Op == OpMul && lane == Short && v.Args[1].IsInt(2):
		return c.binary(OpAdd, arg(0), arg(0))
	case v.Op == OpRotate:
		n := v.Args[1].Aux
		return c.binary(OpOr, c.with(OpShl, arg(0), n), c.with(OpUShr, arg(0), int64(8*lane.Size())-n))
	case v.Op >= OpShl && v.Op <= OpUShr:
		return s.shift(v, arg(0), part)
	}
	return c.binary(v.Op, arg(0), arg(1))
}

func (s *stage) multiplyLongs(x, y *Value, small bool) *Value {
	c := &s.body
	low := c.binary(OpMulHalves, x, y)
	if small {
		low.Mem = Int
		return low
	}
	cross := c.binary(OpAdd, c.binary(OpMulHalves, c.with(OpUShr, x, 32), y), c.binary(OpMulHalves, x, c.with(OpUShr, y, 32)))
	return c.binary(OpAdd, low, c.with(OpShl, cross, 32))
}

func (s *stage) shift(v, x *Value, part int) *Value {
	c, lane, op, count := &s.body, x.Type.Lane(), v.Op, v.Args[1]
	if op == OpShr && s.ranges.ownRange(v.Args[0]).Min >= 0 {
		op = OpUShr
	}
	if last := int64(8*lane.Size() - 1); !count.IsConst() && s.isInvariant(count) {
		count = s.before.op(OpBroadcast, x.Type, s.before.convert(lane, s.before.with(OpAnd, count, last)))
	} else if !count.IsConst() {
		count = c.binary(OpAnd, s.get(count, lane, part), s.splat(x.Type, last))
	}
	if op != OpShr || lane != Long {
		return c.binary(op, x, count)
	}
	sign := c.binary(OpUShr, s.splat(x.Type, math.MinInt64), count)
	return c.binary(OpSub, c.binary(OpXor, c.binary(OpUShr, x, count), sign), sign)
}

func (s *stage) floating(v *Value, part int) *Value {
	if op := v.Op; op > OpDiv && op < OpMin || op > OpFMA || op < OpAdd {
		return s.fail(v.Type)
	}
	w := s.f.NewValue(v.Op, s.vector(v.Type), v.Args...)
	for i, arg := range v.Args {
		w.Args[i] = s.get(arg, v.Type, part)
	}
	return s.body.add(w)
}

func (s *stage) convert(v *Value, lane Type, part int) *Value {
	x, c, t := v.Args[0], &s.body, s.vector(lane)
	whole := func(i int) *Value { return s.get(x, x.Type, i) }
	switch from := x.Type; {
	case v.Op == OpBitcast:
		return c.op(OpBitcast, t, whole(part))
	case v.Op == OpNarrow && lane.Size() > v.Mem.Size():
		return s.widen(v.Mem, lane, part, func(i int) *Value { return s.get(x, laneFor(v.Mem), i) })
	case v.Op == OpZeroExtend && lane == Long:
		return c.binary(OpAnd, s.get(x, Long, part), s.splat(t, math.MaxUint32))
	case from.IsInteger() && v.Type.IsInteger():
		return s.get(x, lane, part)
	case from == Long && lane == Double:
		return s.longsToDoubles(whole(part))
	case from == Long || v.Type == Long:
		return s.fail(lane)
	case lane != v.Type:
		return s.cut(v, lane, part)
	case lane == Double:
		return s.widen(from, Double, part, whole)
	case from == Double && s.parts(Double) == s.parts(lane):
		return s.fromDoubles(whole(part), lane)
	case from == Double:
		return c.op(OpJoin, t, s.fromDoubles(whole(2*part), lane), s.fromDoubles(whole(2*part+1), lane))
	case lane == Float:
		return c.op(OpConvert, t, whole(part))
	}
	// What does not fit becomes the least Int, which is right only for negative numbers.
	f := whole(part)
	tooLarge := c.test(OpCompare, t, Test{FloatLe, s.broadcast(s.f.FloatConst(Float, 1<<31), f.Type), f})
	return c.binary(OpAnd, c.binary(OpXor, c.op(OpConvert, t, f), tooLarge), c.test(OpCompare, t, Test{Eq, f, f}))
}

// quotient divides Ints as Doubles, which is exact once the fraction is dropped.
func (s *stage) quotient(v *Value, part int) *Value {
	half := func(half int) *Value {
		arg := func(i int) *Value {
			return s.widen(Int, Double, 2*part+half, func(part int) *Value { return s.get(v.Args[i], Int, part) })
		}
		q := s.body.binary(OpDiv, arg(0), arg(1))
		return s.body.op(OpConvert, VectorOf(Int, q.Type.Lanes()), q)
	}
	if s.parts(Double) == s.parts(Int) {
		return s.fail(Int)
	}
	return s.body.op(OpJoin, s.vector(Int), half(0), half(1))
}

// longsToDoubles puts each half of a Long in the fraction of a Double, and so rounds only when it adds the two.
func (s *stage) longsToDoubles(x *Value) *Value {
	c, t := &s.body, s.vector(Double)
	within := func(half *Value, unit float64) *Value {
		return c.op(OpBitcast, t, c.binary(OpXor, half, s.splat(x.Type, int64(math.Float64bits(unit)))))
	}
	const highBias = 1<<84 + 1<<63 // flips the sign bit, which makes the upper half unsigned
	high := c.binary(OpSub, within(c.with(OpUShr, x, 32), highBias), s.broadcast(s.f.FloatConst(Double, highBias+1<<52), t))
	return c.binary(OpAdd, high, within(c.binary(OpAnd, x, s.splat(x.Type, math.MaxUint32)), 1<<52))
}

// fromDoubles returns a vector of Floats or Ints that is half as large.
func (s *stage) fromDoubles(x *Value, lane Type) *Value {
	if c := &s.body; lane == Int {
		most := s.broadcast(s.f.FloatConst(Double, math.MaxInt32), x.Type)
		x = c.binary(OpAnd, x, c.test(OpCompare, s.vector(Long), Test{Eq, x, x}))
		x = c.op(OpBlend, x.Type, c.test(OpCompare, s.vector(Long), Test{FloatLt, x, most}), x, most)
	}
	return s.body.op(OpConvert, VectorOf(lane, x.Type.Lanes()), x)
}
