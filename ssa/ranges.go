package ssa

import (
	"math"
	"math/bits"
)

// A Range holds the integers from Min to Max.
type Range struct{ Min, Max int64 }

func fullRange(t Type) Range {
	switch t {
	case Boolean:
		return Range{0, math.MaxUint8}
	case Byte:
		return Range{math.MinInt8, math.MaxInt8}
	case Char:
		return Range{0, math.MaxUint16}
	case Short:
		return Range{math.MinInt16, math.MaxInt16}
	case Int:
		return Range{math.MinInt32, math.MaxInt32}
	}
	return Range{math.MinInt64, math.MaxInt64}
}

// maxLength is the length of the longest array.
const maxLength = math.MaxInt32 - 2

func (r Range) union(s Range) Range     { return Range{min(r.Min, s.Min), max(r.Max, s.Max)} }
func (r Range) intersect(s Range) Range { return Range{max(r.Min, s.Min), min(r.Max, s.Max)} }
func (r Range) within(s Range) bool     { return r.Min >= s.Min && r.Max <= s.Max }

// small reports whether sums of r's members are safe from overflow in 64 bits.
func (r Range) small() bool { return r.within(Range{-1 << 61, 1 << 61}) }

func (b *Builder) setRange(v *Value, r Range) {
	n := b.note(v)
	n.bounds, n.bounded = r, true
}

// ownRange returns the values that the integer v can have anywhere.
func (b *Builder) ownRange(v *Value) Range {
	if v.IsConst() {
		return Range{v.Aux, v.Aux}
	}
	if n := b.note(v); n.bounded {
		return n.bounds
	}
	r := fullRange(v.Type)
	if v.Is(FlagNonNegative) {
		r.Min = 0
	}
	return r
}

// Range returns the values that the integer v can have here.
func (b *Builder) Range(v *Value) Range {
	r := b.ownRange(v)
	if v.IsConst() {
		return r
	}
	own := r
	for f := range b.factsOf(v) {
		r = r.given(f.cond, b.ownRange(f.other))
	}
	if r.Min > r.Max { // control cannot get here
		return own
	}
	return r
}

// given narrows r by the knowledge that its value relates by cond to one in s.
func (r Range) given(cond Cond, s Range) Range {
	switch {
	case cond == Eq:
		return r.intersect(s)
	case cond == Ne && s.Min == s.Max && r.Min == s.Min && r.Min < r.Max:
		r.Min++
	case cond == Ne && s.Min == s.Max && r.Max == s.Min && r.Min < r.Max:
		r.Max--
	case cond == Lt && s.Max > math.MinInt64:
		r.Max = min(r.Max, s.Max-1)
	case cond == Le:
		r.Max = min(r.Max, s.Max)
	case cond == Gt && s.Min < math.MaxInt64:
		r.Min = max(r.Min, s.Min+1)
	case cond == Ge:
		r.Min = max(r.Min, s.Min)
	case cond == Below && s.Min >= 0:
		return r.intersect(Range{0, s.Max - 1})
	case cond == BelowEq && s.Min >= 0:
		return r.intersect(Range{0, s.Max})
	case cond == Above && r.Min >= 0 && s.Min < math.MaxInt64:
		r.Min = max(r.Min, max(s.Min, 0)+1)
	}
	return r
}

// infer returns the range of a new integer value.
func (b *Builder) infer(v *Value) Range {
	full := fullRange(v.Type)
	r := full
	switch op := v.Op; {
	case op >= OpAdd && op <= OpMax:
		r = inferBinary(v, b.Range(v.Args[0]), b.Range(v.Args[1]))
	case op == OpArrayLength:
		r = Range{0, maxLength}
	case op == OpCompare:
		r = Range{0, 1}
	case op == OpCompare3:
		r = Range{-1, 1}
	case op == OpSelect:
		r = b.Range(v.Args[2]).union(b.Range(v.Args[3]))
	case op >= OpPopCount && op <= OpTrailingZeros:
		r = Range{0, int64(8 * v.Args[0].Type.Size())}
	case op == OpConvert && v.Args[0].Type.IsInteger():
		r = b.Range(v.Args[0])
	case op == OpZeroExtend:
		r = Range{0, math.MaxUint32}
	case op == OpAbs || op == OpNeg:
		if x := b.Range(v.Args[0]); x.Min > full.Min && op == OpAbs {
			r = Range{0, max(-x.Min, x.Max)}
		} else if x.Min > full.Min {
			r = Range{-x.Max, -x.Min}
		}
	case v.Mem >= Boolean:
		r = fullRange(v.Mem)
	}
	if !r.within(full) {
		r = full
	}
	if v.Is(FlagNonNegative) {
		r.Min = max(r.Min, 0)
	}
	return r
}

// inferBinary may return more than the type holds, which stands for overflow.
func inferBinary(v *Value, x, y Range) Range {
	switch v.Op {
	case OpAdd:
		if x.small() && y.small() {
			return Range{x.Min + y.Min, x.Max + y.Max}
		}
	case OpSub:
		if x.small() && y.small() {
			return Range{x.Min - y.Max, x.Max - y.Min}
		}
	case OpMul:
		return product(x, y)
	case OpDiv:
		if y.Min > 0 {
			return Range{min(x.Min/y.Min, 0), max(x.Max/y.Min, 0)}
		}
	case OpRem:
		if y.Min >= 0 && y.Max > 0 {
			return Range{min(0, max(x.Min, 1-y.Max)), max(0, min(x.Max, y.Max-1))}
		} else if x.Min >= 0 {
			return Range{0, x.Max}
		}
	case OpMin:
		return Range{min(x.Min, y.Min), min(x.Max, y.Max)}
	case OpMax:
		return Range{max(x.Min, y.Min), max(x.Max, y.Max)}
	case OpAnd, OpOr, OpXor:
		return inferLogic(v.Op, x, y)
	case OpShl, OpShr, OpUShr:
		return inferShift(v, x, y)
	}
	return fullRange(Long)
}

func product(x, y Range) Range {
	if !x.within(fullRange(Int)) || !y.within(Range{-1 << 31, 1 << 31}) {
		return fullRange(Long)
	}
	p, q, r, s := x.Min*y.Min, x.Min*y.Max, x.Max*y.Min, x.Max*y.Max
	return Range{min(p, q, r, s), max(p, q, r, s)}
}

func inferLogic(op Op, x, y Range) Range {
	switch {
	case x.Min >= 0 && y.Min >= 0 && op == OpAnd:
		return Range{0, min(x.Max, y.Max)}
	case x.Min >= 0 && y.Min >= 0:
		return Range{0, allOnesUpTo(x.Max | y.Max)}
	case x.Min >= 0 && op == OpAnd:
		return Range{0, x.Max}
	case y.Min >= 0 && op == OpAnd:
		return Range{0, y.Max}
	}
	return fullRange(Long)
}

// allOnesUpTo sets every bit below the highest one of n.
func allOnesUpTo(n int64) int64 { return int64(uint64(1)<<bits.Len64(uint64(n)) - 1) }

func inferShift(v *Value, x, count Range) Range {
	width := int64(8 * v.Type.Size())
	n := count.Min & (width - 1)
	switch {
	case count.Min != count.Max:
		if v.Op != OpShl && x.Min >= 0 {
			return Range{0, x.Max}
		}
	case v.Op == OpShl:
		if n < 32 {
			return product(x, Range{1 << n, 1 << n})
		}
	case v.Op == OpShr || x.Min >= 0:
		return Range{x.Min >> n, x.Max >> n}
	case n > 0:
		return Range{0, fullRange(v.Type).Max >> (n - 1)}
	}
	return fullRange(Long)
}
