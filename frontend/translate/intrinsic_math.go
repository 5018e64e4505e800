package translate

import (
	"math"

	"cortado/ssa"
)

func (t *Translator) mathIntrinsic(name string, c call) *ssa.Value {
	op, cpu := ssa.OpInvalid, t.request.CPU
	when := func(available bool, candidate ssa.Op) {
		if available {
			op = candidate
		}
	}
	switch name {
	case "min":
		op = ssa.OpMin
	case "max":
		op = ssa.OpMax
	case "abs":
		op = ssa.OpAbs
	case "sqrt":
		op = ssa.OpSqrt
	case "multiplyHigh":
		op = ssa.OpMulHigh
	case "unsignedMultiplyHigh":
		op = ssa.OpUMulHigh
	case "floor":
		when(cpu.SSE41, ssa.OpFloor)
	case "ceil":
		when(cpu.SSE41, ssa.OpCeil)
	case "rint":
		when(cpu.SSE41, ssa.OpRint)
	case "fma":
		when(cpu.FMA, ssa.OpFMA)
	case "pow":
		if y := c.args[1]; y.IsConst() && y.Float() == 2 {
			return t.b.Binary(ssa.OpMul, c.args[0], c.args[0])
		}
	case "addExact":
		return t.exact(c, ssa.OpAdd, ssa.AddFits)
	case "subtractExact":
		return t.exact(c, ssa.OpSub, ssa.SubFits)
	case "multiplyExact":
		return t.exact(c, ssa.OpMul, ssa.MulFits)
	case "round":
		if cpu.SSE41 {
			return t.round(c.args[0])
		}
	case "floorMod":
		if x, y := c.args[0], c.args[1]; x.Type == y.Type && t.b.Range(y).Min > 0 {
			return t.floorMod(x, y)
		}
	}
	if op == ssa.OpInvalid {
		return nil
	}
	return t.b.Op(op, c.args[0].Type, c.args...)
}

func (t *Translator) exact(c call, op ssa.Op, fits ssa.Cond) *ssa.Value {
	x, y := c.args[0], c.args[1]
	if x.Type != y.Type {
		return nil
	}
	s := t.shortcut(c)
	s.need(ssa.Test{Cond: fits, X: x, Y: y})
	return s.finish(t.b.Binary(op, x, y))
}

// round needs no branch. Adding a half and then taking the floor would be wrong just below a half, and for large odd numbers.
func (t *Translator) round(x *ssa.Value) *ssa.Value {
	b, result := t.b, ssa.Int
	if x.Type == ssa.Double {
		result = ssa.Long
	}
	floor := b.Op(ssa.OpFloor, x.Type, x)
	up := ssa.Test{Cond: ssa.FloatLe, X: t.f.FloatConst(x.Type, 0.5), Y: b.Binary(ssa.OpSub, x, floor)}
	return b.Op(ssa.OpConvert, result, b.Select(up, b.Binary(ssa.OpAdd, floor, t.f.FloatConst(x.Type, 1)), floor))
}

// floorMod needs no branch for a positive divisor.
func (t *Translator) floorMod(x, y *ssa.Value) *ssa.Value {
	b := t.b
	if y.IsConst() && y.Aux&(y.Aux-1) == 0 {
		return b.With(ssa.OpAnd, x, y.Aux-1)
	}
	remainder := b.Binary(ssa.OpRem, x, y)
	return b.Binary(ssa.OpAdd, remainder, b.Binary(ssa.OpAnd, b.With(ssa.OpShr, remainder, -1), y))
}

// numberIntrinsic has the static methods of the wrapper classes.
func (t *Translator) numberIntrinsic(class, name string, c call) *ssa.Value {
	if !c.method.IsStatic() || len(c.args) == 0 || c.args[0].Type == ssa.Ref {
		return nil
	}
	b, cpu, x, result := t.b, t.request.CPU, c.args[0], typeOf(c.method.Result)
	switch {
	case name == "valueOf":
		return t.box(c)
	case name == "bitCount" && cpu.POPCNT:
		return b.Op(ssa.OpPopCount, ssa.Int, x)
	case name == "numberOfLeadingZeros" && cpu.LZCNT:
		return b.Op(ssa.OpLeadingZeros, ssa.Int, x)
	case name == "numberOfTrailingZeros" && cpu.BMI1:
		return b.Op(ssa.OpTrailingZeros, ssa.Int, x)
	case name == "reverseBytes" && result.IsInteger():
		return b.Op(ssa.OpByteSwap, result, x)
	case name == "compare" && (class == "java/lang/Integer" || class == "java/lang/Long"):
		return b.Op(ssa.OpCompare3, ssa.Int, c.args...)
	case name == "divideUnsigned":
		return t.divideUnsigned(c, ssa.OpUDiv)
	case name == "remainderUnsigned":
		return t.divideUnsigned(c, ssa.OpURem)
	}
	switch name {
	case "floatToRawIntBits", "intBitsToFloat", "doubleToRawLongBits", "longBitsToDouble":
		return b.Op(ssa.OpBitcast, result, x)
	case "floatToIntBits", "doubleToLongBits":
		nan := t.f.Long(int64(math.Float64bits(math.Inf(1))) | 1<<51)
		if result == ssa.Int {
			nan = t.f.Int(int32(math.Float32bits(float32(math.Inf(1)))) | 1<<22)
		}
		return b.Select(ssa.Test{Cond: ssa.Eq, X: x, Y: x}, b.Op(ssa.OpBitcast, result, x), nan)
	}
	return nil
}

func (t *Translator) divideUnsigned(c call, op ssa.Op) *ssa.Value {
	x, y := c.args[0], c.args[1]
	s := t.shortcut(c)
	s.need(ssa.Test{Cond: ssa.Ne, X: y, Y: t.f.Const(y.Type, 0)})
	return s.finish(t.b.Binary(op, x, y))
}

// box translates Integer.valueOf and Long.valueOf, whose caches it must know.
func (t *Translator) box(c call) *ssa.Value {
	class := c.method.Holder.Get()
	var descriptor string
	switch nameOf(class) {
	case "java/lang/Integer":
		descriptor = "Ljava/lang/Integer$IntegerCache;"
	case "java/lang/Long":
		descriptor = "Ljava/lang/Long$LongCache;"
	default:
		return nil
	}
	holder := t.oracle.Declared(class, descriptor)
	if holder == nil || holder.DeclaredField("cache") == nil {
		return nil
	}
	cache, field := t.constantField(nil, holder.DeclaredField("cache")), class.DeclaredField("value")
	if cache == nil || cache.Op != ssa.OpConstObject {
		return nil
	}
	v := t.b.New(ssa.OpBox, ssa.Ref, c.args[0], cache)
	v.Class, v.Flags, v.State = symbolOf(class), ssa.FlagNonNull|ssa.FlagExact, t.state()
	v.Mem, v.Alias = c.args[0].Type, t.aliasOf(field)
	v.Aux = ssa.BoxAux(uint8(class.InstanceSize), uint8(field.Offset), int32(t.oracle.Length(cache.Sym)))
	t.allocated = true
	return t.throwing(v, false)
}
