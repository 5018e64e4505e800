package ssa

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
)

// holds evaluates a test of two constants.
func holds(t Test) bool {
	if t.Cond&1 != 0 {
		return !holds(t.Not())
	}
	x, y := t.X.Aux, t.Y.Aux
	switch t.Cond {
	case Eq:
		if t.X.Type.IsFloat() {
			return t.X.Float() == t.Y.Float()
		}
		return x == y
	case Lt:
		return x < y
	case Le:
		return x <= y
	case Below:
		return uint64(x) < uint64(y)
	case BelowEq:
		return uint64(x) <= uint64(y)
	case FloatLt:
		return t.X.Float() < t.Y.Float()
	case FloatLe:
		return t.X.Float() <= t.Y.Float()
	}
	exact := big.NewInt(x)
	switch t.Cond {
	case AddFits:
		exact.Add(exact, big.NewInt(y))
	case SubFits:
		exact.Sub(exact, big.NewInt(y))
	default:
		exact.Mul(exact, big.NewInt(y))
	}
	return exact.IsInt64() && Range{exact.Int64(), exact.Int64()}.within(fullRange(t.X.Type))
}

// evaluate returns the result of arithmetic on constants, or nil if it leaves that to the machine.
func (f *Func) evaluate(v *Value) *Value {
	x, y := v.Args[0], v.Args[len(v.Args)-1]
	switch {
	case v.Op == OpBitcast:
		return f.Const(v.Type, x.Aux)
	case v.Op == OpConvert:
		return f.convert(x, v.Type)
	case v.Op == OpNarrow:
		return f.Const(Int, narrow(v.Mem, x.Aux))
	case v.Op == OpCompare3 && !x.Type.IsFloat():
		return f.Const(Int, int64(cmp.Compare(x.Aux, y.Aux)))
	case v.Op == OpCompare3 && (math.IsNaN(x.Float()) || math.IsNaN(y.Float())):
		return f.Const(Int, v.Aux)
	case v.Op == OpCompare3:
		return f.Const(Int, int64(cmp.Compare(x.Float(), y.Float())))
	case v.Type.IsFloat():
		// Rounding twice, to double and then to float, is exact for these ops. A NaN's bits are the machine's to choose.
		if result := evaluateFloat(v.Op, x.Float(), y.Float()); !math.IsNaN(result) {
			return f.FloatConst(v.Type, result)
		}
	case v.Op >= OpDiv && v.Op <= OpURem && y.Aux == 0:
	default:
		return f.Const(v.Type, evaluateInteger(v.Op, 8*x.Type.Size(), x.Aux, y.Aux))
	}
	return nil
}

func narrow(t Type, n int64) int64 {
	switch t {
	case Byte:
		return int64(int8(n))
	case Char:
		return int64(uint16(n))
	}
	return int64(int16(n))
}

func (f *Func) convert(x *Value, to Type) *Value {
	switch {
	case x.Type.IsInteger() && to.IsInteger():
		return f.Const(to, x.Aux)
	case x.Type.IsInteger() && to == Float:
		return f.FloatConst(to, float64(float32(x.Aux)))
	case x.Type.IsInteger():
		return f.FloatConst(to, float64(x.Aux))
	}
	limits := fullRange(to)
	switch n := x.Float(); {
	case math.IsNaN(n) && to.IsFloat():
		return nil
	case to.IsFloat():
		return f.FloatConst(to, n)
	case math.IsNaN(n):
		return f.Const(to, 0)
	case n >= float64(limits.Max):
		return f.Const(to, limits.Max)
	case n <= float64(limits.Min):
		return f.Const(to, limits.Min)
	default:
		return f.Const(to, int64(n))
	}
}

// evaluateNumber has the ops that Go does as Java does, for integers and floats alike.
func evaluateNumber[T int64 | float64](op Op, x, y T) T {
	switch op {
	case OpAdd:
		return x + y
	case OpSub:
		return x - y
	case OpMul:
		return x * y
	case OpDiv:
		return x / y
	case OpMin:
		return min(x, y)
	case OpMax:
		return max(x, y)
	default:
		return -x
	}
}

// evaluateFloat returns NaN for an op that it does not know.
func evaluateFloat(op Op, x, y float64) float64 {
	switch op {
	case OpAdd, OpSub, OpMul, OpDiv, OpMin, OpMax, OpNeg:
		return evaluateNumber(op, x, y)
	case OpRem:
		return math.Mod(x, y)
	case OpAbs:
		return math.Abs(x)
	case OpSqrt:
		return math.Sqrt(x)
	case OpFloor:
		return math.Floor(x)
	case OpCeil:
		return math.Ceil(x)
	case OpRint:
		return math.RoundToEven(x)
	}
	return math.NaN()
}

// evaluateInteger takes sign-extended operands of the given width in bits. The caller cuts the result to size.
func evaluateInteger(op Op, width int, x, y int64) int64 {
	switch op {
	case OpAdd, OpSub, OpMul, OpDiv, OpMin, OpMax, OpNeg:
		return evaluateNumber(op, x, y)
	case OpRem:
		return x % y
	case OpAnd:
		return x & y
	case OpOr:
		return x | y
	case OpXor:
		return x ^ y
	case OpShl:
		return x << (int(y) & (width - 1))
	case OpShr:
		return x >> (int(y) & (width - 1))
	case OpAbs:
		return max(x, -x)
	case OpMulHigh:
		high, _ := bits.Mul64(uint64(x), uint64(y))
		return int64(high) - x>>63&y - y>>63&x
	}
	mask := ^uint64(0) >> (64 - width)
	return int64(evaluateUnsigned(op, width, uint64(x)&mask, uint64(y)&mask))
}

func evaluateUnsigned(op Op, width int, x, y uint64) uint64 {
	count := int(y) & (width - 1)
	switch op {
	case OpUDiv:
		return x / y
	case OpURem:
		return x % y
	case OpUMulHigh:
		high, _ := bits.Mul64(x, y)
		return high
	case OpUShr:
		return x >> count
	case OpRotate:
		return x<<count | x>>(width-count)
	case OpPopCount:
		return uint64(bits.OnesCount64(x))
	case OpLeadingZeros:
		return uint64(width - bits.Len64(x))
	case OpTrailingZeros:
		return uint64(min(width, bits.TrailingZeros64(x)))
	case OpByteSwap:
		return bits.ReverseBytes64(x) >> (64 - width)
	case OpZeroExtend:
		return x
	}
	panic("ssa: no evaluation of " + op.String())
}
