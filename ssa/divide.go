package ssa

import (
	"math/bits"
	"slices"
)

// divideByConstant returns x / d or x % d, as v asks, without a division. d is not 0, 1 or -1.
//
// For a divisor of n bits, multiplying by 2^(width-1+n) / d, rounded up, and shifting that power out again is exact for
// every dividend of width-1 bits and a sign (Granlund and Montgomery, 1994).
func (b *Builder) divideByConstant(v, x *Value, d int64) *Value {
	width, size := int64(8*v.Type.Size()), uint64(max(d, -d))
	signed := b.Range(x).Min < 0
	var q *Value
	switch n := int64(bits.Len64(size - 1)); {
	case size&(size-1) == 0 && !signed && v.Op == OpRem:
		return b.With(OpAnd, x, int64(size-1))
	case size&(size-1) == 0 && !signed:
		q = b.With(OpShr, x, n)
	case size&(size-1) == 0:
		bias := x
		if n > 1 {
			bias = b.With(OpShr, x, width-1)
		}
		biased := b.Binary(OpAdd, x, b.With(OpUShr, bias, width-n))
		if v.Op == OpRem {
			return b.Binary(OpSub, x, b.With(OpAnd, biased, -int64(size)))
		}
		q = b.With(OpShr, biased, n)
	default:
		if q = b.floorQuotient(x, size, n); signed {
			q = b.Binary(OpSub, q, b.With(OpShr, x, width-1))
		}
	}
	switch {
	case v.Op == OpRem:
		return b.Binary(OpSub, x, b.With(OpMul, q, int64(size)))
	case d < 0:
		return b.Op(OpNeg, v.Type, q)
	}
	return q
}

// floorQuotient returns x / d, less one if x is negative. d has n bits and is no power of two.
func (b *Builder) floorQuotient(x *Value, d uint64, n int64) *Value {
	if x.Type == Int {
		// The smallest shift whose error is too small to matter gives the smallest factor.
		for shift := int64(31); ; shift++ {
			if factor := 1<<shift/d + 1; factor*d-1<<shift <= 1<<(shift-31) {
				return b.Op(OpConvert, Int, b.With(OpShr, b.With(OpMul, b.Op(OpConvert, Long, x), int64(factor)), shift))
			}
		}
	}
	for shift := int64(0); ; shift++ {
		factor, remainder := bits.Div64(1<<shift, 0, d)
		if factor++; shift < n-1 && d-remainder > 2<<shift {
			continue
		}
		high := b.With(OpMulHigh, x, int64(factor))
		if int64(factor) < 0 {
			high = b.Binary(OpAdd, high, x)
		}
		return b.With(OpShr, high, shift)
	}
}

// expandDivision returns cheaper ops with the result of v, a division of x by a constant other than zero, or nil.
func (b *Builder) expandDivision(v, x *Value, d int64) *Value {
	switch power := d > 0 && d&(d-1) == 0; {
	case v.Op == OpDiv || v.Op == OpRem:
		return b.divideByConstant(v, x, d)
	case v.Op == OpUDiv && power:
		return b.With(OpUShr, x, int64(bits.TrailingZeros64(uint64(d))))
	case v.Op == OpURem && power:
		return b.With(OpAnd, x, d-1)
	}
	return nil
}

// divideByInvariants divides once before a loop, so that its divisions of Ints by one divisor can be multiplications.
// The factor is 2^62 / |d| rounded up, by the rule of divideByConstant.
func divideByInvariants(f *Func, _ *Options) {
	const enoughUses = 8 // for each entry to the loop
	blocks := len(f.Blocks)
	for _, l := range f.Loops {
		n, ok := f.nestOf(l)
		for _, b := range l.Blocks {
			if !ok || b.Loop != l || b.Freq < enoughUses*n.preheader().Freq {
				continue
			}
			for i := 0; i < len(b.Values); i++ {
				if v := b.Values[i]; (v.Op == OpDiv || v.Op == OpRem) && v.Type == Int && n.isInvariant(v.Args[1]) {
					steps := cursor{f, new(Block), v.Pos}
					v.ReplaceWith(n.divide(&steps, v))
					for _, step := range steps.block.Values {
						b.Insert(i, step)
						i++
					}
					f.stale = true
				}
			}
		}
	}
	if len(f.Blocks) != blocks {
		f.Analyze()
	}
	if f.stale {
		f.RemoveDeadCode()
	}
}

func (n *nest) divide(c *cursor, v *Value) *Value {
	before, x, d := n.before(), v.Args[0], v.Args[1]
	size := before.with(OpMax, before.op(OpAbs, Long, before.convert(Long, d)), 1) // a zero never gets to the division
	factor := before.with(OpAdd, before.binary(OpUDiv, n.f.Long(1<<62), size), 1)
	q := c.convert(Int, c.binary(OpMulHigh, c.with(OpShl, c.convert(Long, x), 2), factor))
	q = c.binary(OpSub, q, c.with(OpShr, x, 31))
	if v.Op == OpRem {
		return c.binary(OpSub, x, c.binary(OpMul, q, before.convert(Int, size)))
	}
	sign := before.with(OpShr, d, 31)
	return c.binary(OpSub, c.binary(OpXor, q, sign), sign)
}

// reduceStrength simplifies, replacing divisions by constants, and marks the integers that are never negative, which
// the back end can then use as parts of addresses. No later pass may move a value up.
func reduceStrength(f *Func, o *Options) {
	gains := func(v *Value) bool {
		return v.Op >= OpDiv && v.Op <= OpURem && v.Args[1].IsConst() || v.Op == OpLoadElement || v.Op == OpStoreElement
	}
	if !f.stale && (f.late || !slices.ContainsFunc(f.Blocks, func(b *Block) bool { return slices.ContainsFunc(b.Values, gains) })) {
		return
	}
	f.late = true
	simplify(f, o)
	f.mergeBlocks()
	for _, b := range f.Blocks[1:] {
		for _, list := range [...][]*Value{b.Phis, b.Values} {
			for _, v := range list {
				if v.Type == Int && f.scratch.builder.ownRange(v).Min >= 0 {
					v.Flags |= FlagNonNegative
				}
			}
		}
	}
}
