package amd64

import (
	"math"

	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/regalloc"
	"cortado/ssa"
)

// A floatOp is an instruction for floats and for doubles, first as SSE has it and then as AVX has it.
type floatOp [4]asm.Op

var (
	floatOps = [...]floatOp{
		ssa.OpAdd:  {asm.ADDSS, asm.ADDSD, asm.VADDSS, asm.VADDSD},
		ssa.OpSub:  {asm.SUBSS, asm.SUBSD, asm.VSUBSS, asm.VSUBSD},
		ssa.OpMul:  {asm.MULSS, asm.MULSD, asm.VMULSS, asm.VMULSD},
		ssa.OpDiv:  {asm.DIVSS, asm.DIVSD, asm.VDIVSS, asm.VDIVSD},
		ssa.OpAnd:  {asm.ANDPS, asm.ANDPS, asm.VANDPS, asm.VANDPS},
		ssa.OpOr:   {asm.ORPS, asm.ORPS, asm.VORPS, asm.VORPS},
		ssa.OpXor:  {asm.XORPS, asm.XORPS, asm.VXORPS, asm.VXORPS},
		ssa.OpMin:  {asm.MINSS, asm.MINSD, asm.VMINSS, asm.VMINSD},
		ssa.OpMax:  {asm.MAXSS, asm.MAXSD, asm.VMAXSS, asm.VMAXSD},
		ssa.OpSqrt: {asm.SQRTSS, asm.SQRTSD, asm.VSQRTSS, asm.VSQRTSD},
	}
	floatMove       = floatOp{asm.MOVSS, asm.MOVSD, asm.VMOVSS, asm.VMOVSD}
	floatCopy       = floatOp{asm.MOVAPS, asm.MOVAPS, asm.VMOVAPS, asm.VMOVAPS}
	floatTransfer   = floatOp{asm.MOVL, asm.MOVQ, asm.VMOVD, asm.VMOVQ}
	floatRound      = floatOp{asm.ROUNDSS, asm.ROUNDSD, asm.VROUNDSS, asm.VROUNDSD}
	floatOrder      = floatOp{asm.UCOMISS, asm.UCOMISD, asm.VUCOMISS, asm.VUCOMISD}
	floatCompare    = floatOp{asm.CMPSS, asm.CMPSD, asm.VCMPSS, asm.VCMPSD}
	floatFromOther  = floatOp{asm.CVTSD2SS, asm.CVTSS2SD, asm.VCVTSD2SS, asm.VCVTSS2SD}
	floatFromInt    = floatOp{asm.CVTSL2SS, asm.CVTSL2SD, asm.VCVTSI2SSL, asm.VCVTSI2SDL}
	floatFromLong   = floatOp{asm.CVTSQ2SS, asm.CVTSQ2SD, asm.VCVTSI2SSQ, asm.VCVTSI2SDQ}
	roundingControl = [...]int64{ssa.OpRint: 8, ssa.OpFloor: 9, ssa.OpCeil: 10}
)

func (u *unit) floatOp(op floatOp, t ssa.Type) asm.Op {
	if u.features.AVX2 {
		return sized(t, op[2], op[3])
	}
	return sized(t, op[0], op[1])
}

// signBits returns 8 bytes in which the sign of each lane is set.
func signBits(t ssa.Type) int64 { return sized[int64](t, math.MinInt64|1<<31, math.MinInt64) }

func (l *lowerer) floating(v *ssa.Value) {
	x, t := v.Args[0], v.Type
	switch v.Op {
	case ssa.OpAdd, ssa.OpMul:
		x, y := l.ordered(v)
		l.binaryFloat(floatOps[v.Op], t, regalloc.Commutes, v.ID, register(x.ID), l.readable(y))
	case ssa.OpSub, ssa.OpDiv:
		l.binaryFloat(floatOps[v.Op], t, 0, v.ID, register(x.ID), l.readable(v.Args[1]))
	case ssa.OpNeg:
		l.binaryFloat(floatOps[ssa.OpXor], t, 0, v.ID, register(x.ID), pooled(signBits(t), 16))
	case ssa.OpAbs:
		l.binaryFloat(floatOps[ssa.OpAnd], t, 0, v.ID, register(x.ID), pooled(^signBits(t), 16))
	case ssa.OpSqrt:
		l.binaryFloat(floatOps[v.Op], t, 0, v.ID, register(x.ID), register(x.ID))
	case ssa.OpFloor, ssa.OpCeil, ssa.OpRint:
		l.binaryFloat(floatRound, t, 0, v.ID, register(x.ID), register(x.ID), number(roundingControl[v.Op]))
	case ssa.OpFMA:
		l.inPlace(sized(t, asm.VFMADD231SS, asm.VFMADD231SD), v.ID, v.Args[2].ID, register(x.ID), l.readable(v.Args[1]))
	case ssa.OpMin, ssa.OpMax:
		const traits = regalloc.Pure | regalloc.InPlace | regalloc.Commutes
		l.add(form{emit: (*emitter).floatExtreme, traits: traits}, v.ID, register(x.ID), register(v.Args[1].ID))
	case ssa.OpRem:
		l.add(form{emit: (*emitter).floatRemainder, traits: regalloc.Pure}, v.ID, register(x.ID), register(v.Args[1].ID))
	default:
		unsupported(v)
	}
}

// blendFloats lowers a select between floats by a test of floats of the same type.
func (l *lowerer) blendFloats(v *ssa.Value) {
	t, cond, x, y, yes, no := v.Type, v.Cond&^1, v.Args[0], v.Args[1], v.Args[2], v.Args[3]
	if isOpposite(v.Cond) {
		yes, no = no, yes
	}
	switch {
	case cond == ssa.FloatLt && yes == x && no == y:
		l.binaryFloat(floatOps[ssa.OpMin], t, 0, v.ID, register(x.ID), l.readable(y))
	case cond == ssa.FloatLt && yes == y && no == x:
		l.binaryFloat(floatOps[ssa.OpMax], t, 0, v.ID, register(y.ID), l.readable(x))
	default:
		holds := l.binaryFloat(floatCompare, t, 0, l.NewValue(regalloc.Float), register(x.ID), l.readable(y), number(floatPredicates[cond]))
		l.pure(vectorOps[ssa.OpBlend].on(t), v.ID, register(no.ID), register(yes.ID), register(holds))
	}
}

// binaryFloat adds an instruction that, without AVX, replaces its first operand.
func (l *lowerer) binaryFloat(op floatOp, t ssa.Type, traits regalloc.Traits, result value, operands ...operand) value {
	if !l.features.AVX2 {
		traits |= regalloc.InPlace
	}
	return l.add(form{op: l.floatOp(op, t), traits: traits | regalloc.Pure}, result, operands...)
}

// updateFloat emits x = x op y.
func (e *emitter) updateFloat(op floatOp, t ssa.Type, x, y asm.XMM) {
	if e.features.AVX2 {
		e.Emit(e.floatOp(op, t), x, x, y)
	} else {
		e.Emit(e.floatOp(op, t), x, y)
	}
}

// floatExtreme emits Math.min or max. The instructions are right unless the operands are equal, as -0 and +0 are, or unordered.
func (e *emitter) floatExtreme() {
	v, x, y, done := e.now.source, e.floatInput(0), e.floatInput(1), e.NewLabel()
	zeros := ssa.OpOr
	if v.Op == ssa.OpMax {
		zeros = ssa.OpAnd
	}
	e.Emit(e.floatOp(floatOrder, v.Type), x, y)
	e.JumpIf(asm.Equal, e.Cold(func() {
		unordered := e.NewLabel()
		e.JumpIf(asm.Parity, unordered)
		e.updateFloat(floatOps[zeros], v.Type, x, y)
		e.Jump(done)
		e.Bind(unordered)
		e.updateFloat(floatOps[ssa.OpAdd], v.Type, x, y)
		e.Jump(done)
	}))
	e.updateFloat(floatOps[v.Op], v.Type, x, y)
	e.Bind(done)
}

func (e *emitter) floatRemainder() {
	e.Remainder(javaKind(e.now.source.Type), xmm(e.in.Place), e.floatInput(0), e.floatInput(1))
}

func (l *lowerer) toFloat(result value, t ssa.Type, bits value) {
	l.pure(l.floatOp(floatTransfer, t), result, register(bits))
}

// bitsOf returns v as it travels in a general register.
func (l *lowerer) bitsOf(v *ssa.Value) value {
	switch {
	case !v.Type.IsFloat():
		return v.ID
	case v.IsConst():
		return l.pure(sized(v.Type, asm.MOVL, asm.MOVQ), l.temporary(), number(v.Aux))
	}
	return l.pure(l.floatOp(floatTransfer, v.Type), l.temporary(), register(v.ID))
}

// conversion lowers the ops whose argument and result may be in different kinds of register.
func (l *lowerer) conversion(v *ssa.Value) {
	x := v.Args[0]
	switch to, from := v.Type, x.Type; {
	case v.Op == ssa.OpCompare3 && from.IsFloat():
		l.add(form{emit: (*emitter).compareFloats, traits: regalloc.Pure}, v.ID, register(x.ID), register(v.Args[1].ID))
	case v.Op == ssa.OpCompare3:
		l.effect(sized(from, asm.CMPL, asm.CMPQ), register(x.ID), l.any(v.Args[1]))
		l.add(form{emit: (*emitter).compareResult, traits: regalloc.Pure, temps: 1, keepsFlags: true}, v.ID)
	case v.Op == ssa.OpBitcast && to.IsFloat() != from.IsFloat():
		l.pure(l.floatOp(floatTransfer, to), v.ID, register(x.ID))
	case v.Op == ssa.OpBitcast || to == ssa.Long && from == ssa.Int && x.Is(ssa.FlagNonNegative):
		l.rename(v.ID, x.ID)
	case to.IsFloat() && from.IsFloat():
		l.binaryFloat(floatFromOther, to, 0, v.ID, register(x.ID), register(x.ID))
	case to.IsFloat():
		l.add(form{emit: (*emitter).fromInteger, traits: regalloc.Pure}, v.ID, register(x.ID))
	case from.IsFloat():
		l.add(form{emit: (*emitter).truncate, traits: regalloc.Pure}, v.ID, register(x.ID))
	case to == ssa.Long:
		l.pure(asm.MOVLQSX, v.ID, l.readable(x))
	default:
		l.pure(asm.MOVL, v.ID, l.readable(x))
	}
}

func (e *emitter) compareFloats() {
	v := e.now.source
	e.CompareFloats(javaKind(v.Args[0].Type), e.result(), e.floatInput(0), e.floatInput(1), int(v.Aux))
}

func (e *emitter) compareResult() { e.CompareResult(e.result(), e.temp(0)) }

func (e *emitter) truncate() {
	v := e.now.source
	e.Truncate(javaKind(v.Type), javaKind(v.Args[0].Type), e.result(), e.floatInput(0))
}

func (e *emitter) fromInteger() {
	v, result := e.now.source, xmm(e.in.Place)
	op := e.floatOp(sized(v.Args[0].Type, floatFromInt, floatFromLong), v.Type)
	e.updateFloat(floatOps[ssa.OpXor], v.Type, result, result) // or the conversion would wait for the register's old contents
	if e.features.AVX2 {
		e.Emit(op, result, result, e.input(0))
	} else {
		e.Emit(op, result, e.input(0))
	}
}
