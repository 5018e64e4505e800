package ssa

import (
	"math"
	"slices"
)

// fold returns a simpler value with the result of v, which has no effects, or nil. It may put v in a canonical form.
// Every rule gives fewer ops, or moves a constant outwards, so folding ends.
func (b *Builder) fold(v *Value) *Value {
	switch op := v.Op; {
	case op >= OpAdd && op <= OpCompare3:
		return b.foldArithmetic(v)
	case op == OpCompare || op == OpSelect:
		return b.foldChoice(v)
	case op == OpArrayLength && v.Args[0].Op == OpNewArray:
		return v.Args[0].Args[1]
	case op == OpLoadClass:
		if info := b.RefInfo(v.Args[0]); info.Exact {
			return b.Func.ConstClass(info.Class)
		} else if v.Args[0].Op == OpNewArray {
			return v.Args[0].Args[0]
		}
	}
	return nil
}

func (b *Builder) foldArithmetic(v *Value) *Value {
	x, y := v.Args[0], v.Args[len(v.Args)-1]
	if x.IsConst() && y.IsConst() {
		return b.Func.evaluate(v)
	}
	if v.Op.Has(Commutes) && (x.IsConst() || !y.IsConst() && v.Type.IsInteger() && x.ID > y.ID) {
		x, y = y, x
		v.Args[0], v.Args[1] = x, y
	}
	switch {
	case len(v.Args) == 1:
		return b.foldUnary(v, x)
	case v.Op == OpCompare3:
		return nil
	case v.Type.IsFloat():
		return b.foldFloat(v, x, y)
	case y.IsConst():
		return b.foldWithConstant(v, x, y.Aux)
	}
	return b.foldPair(v, x, y)
}

func (b *Builder) foldUnary(v, x *Value) *Value {
	switch v.Op {
	case OpNeg, OpByteSwap, OpBitcast:
		if x.Op == v.Op && x.Args[0].Type == v.Type {
			return x.Args[0]
		}
	case OpAbs:
		if x.Type.IsInteger() && b.Range(x).Min >= 0 {
			return x
		}
	case OpNarrow:
		if b.Range(x).within(fullRange(v.Mem)) {
			return x
		}
		mask := int64(1)<<(8*v.Mem.Size()) - 1
		if x.Op == OpNarrow && x.Mem.Size() >= v.Mem.Size() || x.Op == OpAnd && x.Args[1].IsConst() && x.Args[1].Aux&mask == mask {
			return b.Narrow(v.Mem, x.Args[0])
		}
	case OpConvert:
		return b.foldConvert(v, x)
	}
	return nil
}

func (b *Builder) foldConvert(v, x *Value) *Value {
	switch {
	case v.Type == Int && (isWidenedInt(x) || x.Op == OpZeroExtend):
		return x.Args[0]
	case isWidenedInt(x):
		return b.Op(OpConvert, v.Type, x.Args[0])
	case v.Type == Int && x.Type == Long && isCutCheaply(x, 2):
		y := x.Args[1]
		if x.Op != OpShl {
			y = b.Op(OpConvert, Int, y)
		}
		return b.Binary(x.Op, b.Op(OpConvert, Int, x.Args[0]), y)
	case v.Type == Float && x.Op == OpSqrt && x.Args[0].Op == OpConvert && x.Args[0].Args[0].Type == Float:
		return b.Op(OpSqrt, Float, x.Args[0].Args[0])
	}
	return nil
}

// isCutCheaply reports whether the low half of a Long follows from those of its operands, of which one is a widened Int
// or, within some depth, is such a Long.
func isCutCheaply(x *Value, depth int) bool {
	if x.Op != OpAdd && x.Op != OpSub && x.Op != OpMul && (x.Op != OpShl || !x.Args[1].IsConst() || x.Args[1].Aux >= 32) {
		return false
	}
	return slices.ContainsFunc(x.Args, func(arg *Value) bool {
		return arg.Type == Long && (isWidenedInt(arg) || depth > 0 && isCutCheaply(arg, depth-1))
	})
}

func (b *Builder) foldFloat(v, x, y *Value) *Value {
	if v.Op != OpDiv || !y.IsConst() {
		return nil
	}
	const safeExponent = 120 // the reciprocal is a normal number of either type
	if fraction, exponent := math.Frexp(y.Float()); math.Abs(fraction) == 0.5 && max(exponent, -exponent) < safeExponent {
		return b.Binary(OpMul, x, b.Func.FloatConst(v.Type, 1/y.Float()))
	}
	return nil
}

// foldWithConstant folds an integer op whose second operand is n.
func (b *Builder) foldWithConstant(v, x *Value, n int64) *Value {
	op := v.Op
	switch {
	case op >= OpShl && op <= OpRotate:
		return b.foldShift(v, x, n)
	case n == 0 && (op == OpAdd || op == OpOr || op == OpXor), n == 1 && (op == OpMul || op == OpDiv || op == OpUDiv):
		return x
	case n == 0 && (op == OpMul || op == OpAnd), n == -1 && op == OpOr:
		return v.Args[1]
	case op == OpSub:
		return b.With(OpAdd, x, -n)
	case n == -1 && (op == OpMul || op == OpDiv):
		return b.Op(OpNeg, v.Type, x)
	case (n == 1 || n == -1) && op == OpRem:
		return b.Func.Const(v.Type, 0)
	case x.Op == op && op.Has(Commutes) && op != OpMulHigh && op != OpUMulHigh && x.Args[1].IsConst():
		return b.Binary(op, x.Args[0], b.Binary(op, x.Args[1], v.Args[1]))
	case op == OpAdd && x.Op == OpSub && x.Args[0].IsConst():
		return b.Binary(OpSub, b.With(OpAdd, x.Args[0], n), x.Args[1])
	case op == OpXor && n == 1 && x.Op == OpCompare:
		return b.Compare(x.Test().Not())
	case op == OpAnd:
		return b.foldMask(x, n)
	case op >= OpDiv && op <= OpURem && b.Func.late && n != 0:
		return b.expandDivision(v, x, n)
	}
	return b.foldPair(v, x, v.Args[1])
}

func (b *Builder) foldMask(x *Value, mask int64) *Value {
	r := b.Range(x)
	switch {
	case mask == -1, r.Min >= 0 && allOnesUpTo(r.Max)&^mask == 0:
		return x
	case mask == math.MaxUint32 && isWidenedInt(x):
		return b.Op(OpZeroExtend, Long, x.Args[0])
	case x.Op == OpNarrow && uint64(mask)>>(8*x.Mem.Size()) == 0:
		return b.With(OpAnd, x.Args[0], mask)
	}
	return nil
}

func (b *Builder) foldShift(v, x *Value, n int64) *Value {
	width := int64(8 * v.Type.Size())
	n &= width - 1
	v.Args[1] = b.Func.Const(Int, n)
	if n == 0 {
		return x
	}
	if x.Op < OpShl || x.Op > OpUShr || !x.Args[1].IsConst() {
		return nil
	}
	inner, m := x.Args[0], x.Args[1].Aux
	switch {
	case x.Op == v.Op && m+n < width:
		return b.With(v.Op, inner, m+n)
	case x.Op == OpShl && m == n && v.Op == OpUShr:
		return b.With(OpAnd, inner, int64(uint64(1)<<(width-n)-1))
	case x.Op == OpShl && m == n && v.Op == OpShr && n < 32 && product(b.Range(inner), Range{1 << n, 1 << n}).within(Range{-1 << 31, 1<<31 - 1}):
		return inner
	}
	return nil
}

// foldPair folds an integer op by the form or the range of its operands.
func (b *Builder) foldPair(v, x, y *Value) *Value {
	switch op := v.Op; {
	case x == y && (op == OpSub || op == OpXor):
		return b.Func.Const(v.Type, 0)
	case x == y && (op == OpAnd || op == OpOr || op == OpMin || op == OpMax):
		return x
	case op == OpSub:
		return b.foldSub(x, y)
	case op == OpAdd && y.Op == OpNeg:
		return b.Binary(OpSub, x, y.Args[0])
	case op == OpAdd && y.Op == OpSub && y.Args[1] == x:
		return y.Args[0]
	case op == OpOr || op == OpXor || op == OpAdd:
		return b.foldRotate(op, x, y)
	case op >= OpShl && op <= OpRotate && x.IsInt(0):
		return x
	case op >= OpShl && op <= OpRotate:
		if mask := int64(8*v.Type.Size() - 1); y.Op == OpAnd && y.Args[1].IsConst() && y.Args[1].Aux&mask == mask {
			v.Args[1] = y.Args[0]
		}
	case op == OpMin || op == OpMax:
		if a := b.Answer(Test{Le, x, y}); a != Maybe && (a == Yes) == (op == OpMin) {
			return x
		} else if a != Maybe {
			return y
		}
	case op == OpDiv || op == OpRem:
		p, q := b.Range(x), b.Range(y)
		if op == OpRem && p.Min >= 0 && p.Max < q.Min {
			return x
		}
		if p.Min > fullRange(v.Type).Min || q.Min >= 0 {
			v.Flags |= FlagNoOverflow
		}
	}
	return nil
}

func (b *Builder) foldSub(x, y *Value) *Value {
	switch {
	case x.IsInt(0):
		return b.Op(OpNeg, y.Type, y)
	case y.Op == OpNeg:
		return b.Binary(OpAdd, x, y.Args[0])
	case x.Op == OpAdd && x.Args[0] == y:
		return x.Args[1]
	case x.Op == OpAdd && x.Args[1] == y:
		return x.Args[0]
	case y.Op == OpSub && y.Args[0] == x:
		return y.Args[1]
	}
	return nil
}

// foldRotate recognises x << n | x >>> -n.
func (b *Builder) foldRotate(op Op, left, right *Value) *Value {
	if left.Op == OpUShr {
		left, right = right, left
	}
	if left.Op != OpShl || right.Op != OpUShr || left.Args[0] != right.Args[0] {
		return nil
	}
	n, m, width := left.Args[1], right.Args[1], int64(8*left.Type.Size())
	negates := func(p, q *Value) bool {
		return p.Op == OpNeg && p.Args[0] == q || p.Op == OpSub && p.Args[0].IsInt(width) && p.Args[1] == q
	}
	if n.IsConst() && m.IsConst() && n.Aux+m.Aux == width || op == OpOr && (negates(n, m) || negates(m, n)) {
		return b.Binary(OpRotate, left.Args[0], n)
	}
	return nil
}

func (b *Builder) foldChoice(v *Value) *Value {
	t, a := b.Decide(v.Test())
	v.setTest(t)
	if v.Op == OpCompare {
		if a == Maybe {
			return nil
		}
		return b.Func.Int(int32(No - a))
	}
	switch yes, no := v.Args[2], v.Args[3]; {
	case a == Yes || yes == no:
		return yes
	case a == No:
		return no
	case v.Type == Int && yes.IsInt(1) && no.IsInt(0):
		return b.Compare(t)
	case v.Type == Int && yes.IsInt(0) && no.IsInt(1):
		return b.Compare(t.Not())
	}
	return nil
}
