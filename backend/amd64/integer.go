package amd64

import (
	"math/bits"

	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/regalloc"
	"cortado/frontend/bytecode"
	"cortado/ssa"
)

// integerOps gives the 32-bit and 64-bit instruction of the ops that are just one.
var integerOps = [...][2]asm.Op{
	ssa.OpAdd: {asm.ADDL, asm.ADDQ}, ssa.OpSub: {asm.SUBL, asm.SUBQ}, ssa.OpMul: {asm.IMULL, asm.IMULQ},
	ssa.OpAnd: {asm.ANDL, asm.ANDQ}, ssa.OpOr: {asm.ORL, asm.ORQ}, ssa.OpXor: {asm.XORL, asm.XORQ},
	ssa.OpShl: {asm.SHLL, asm.SHLQ}, ssa.OpShr: {asm.SARL, asm.SARQ}, ssa.OpUShr: {asm.SHRL, asm.SHRQ},
	ssa.OpRotate: {asm.ROLL, asm.ROLQ}, ssa.OpNeg: {asm.NEGL, asm.NEGQ}, ssa.OpByteSwap: {asm.BSWAPL, asm.BSWAPQ},
	ssa.OpPopCount: {asm.POPCNTL, asm.POPCNTQ}, ssa.OpLeadingZeros: {asm.LZCNTL, asm.LZCNTQ},
	ssa.OpTrailingZeros: {asm.TZCNTL, asm.TZCNTQ},
}

func integerOp(op ssa.Op, t ssa.Type) asm.Op { return sized(t, integerOps[op][0], integerOps[op][1]) }

func javaKind(t ssa.Type) bytecode.Kind {
	return [...]bytecode.Kind{ssa.Int: bytecode.Int, ssa.Long: bytecode.Long, ssa.Float: bytecode.Float, ssa.Double: bytecode.Double}[t]
}

func (l *lowerer) integer(v *ssa.Value) {
	x := v.Args[0]
	switch v.Op {
	case ssa.OpAdd:
		l.addition(v)
	case ssa.OpSub:
		l.inPlace(integerOp(v.Op, v.Type), v.ID, x.ID, l.any(v.Args[1]))
	case ssa.OpMul:
		l.multiplication(v)
	case ssa.OpAnd, ssa.OpOr, ssa.OpXor:
		l.bitwise(v)
	case ssa.OpShl, ssa.OpShr, ssa.OpUShr, ssa.OpRotate:
		l.shift(v)
	case ssa.OpDiv, ssa.OpUDiv, ssa.OpRem, ssa.OpURem, ssa.OpMulHigh, ssa.OpUMulHigh:
		l.doubleWidth(v)
	case ssa.OpMin, ssa.OpMax:
		cond := l.compare(ssa.Lt, x, v.Args[1], false)
		if v.Op == ssa.OpMax {
			cond = cond.Negate()
		}
		l.choose(v.ID, v.Type, cond, x.ID, v.Args[1].ID)
	case ssa.OpAbs:
		l.choose(v.ID, v.Type, asm.Sign, x.ID, l.inPlace(integerOp(ssa.OpNeg, v.Type), l.temporary(), x.ID))
	case ssa.OpNeg, ssa.OpByteSwap:
		l.inPlace(integerOp(v.Op, v.Type), v.ID, x.ID)
	case ssa.OpPopCount, ssa.OpLeadingZeros, ssa.OpTrailingZeros:
		l.add(form{op: integerOp(v.Op, x.Type), traits: regalloc.Pure | regalloc.PrefersFirst}, v.ID, flexible(x.ID))
	case ssa.OpZeroExtend:
		l.rename(v.ID, x.ID)
	case ssa.OpNarrow:
		l.narrow(v, x, v.Mem)
	default:
		unsupported(v)
	}
}

// narrow extends the low bits of x, straight from memory if it can.
func (l *lowerer) narrow(v, x *ssa.Value, to ssa.Type) {
	if l.canFuse(x) && x.Mem.Size() >= to.Size() {
		l.pure(l.loadOp(to), v.ID, l.fuse(x))
		return
	}
	l.pure(l.loadOp(to), v.ID, flexible(x.ID))
}

// A sum is base + index*scale + offset, which one lea computes.
type sum struct {
	base, index value
	scale       uint8
	offset      int64
}

// scaled returns x and n if v is x*n for a scale that an address can have, and has no other use.
func (l *lowerer) scaled(v *ssa.Value) (*ssa.Value, uint8) {
	if n := v.Args; l.only(v, ssa.OpShl) && n[1].IsConst() && n[1].Aux >= 1 && n[1].Aux <= 3 {
		return n[0], 1 << n[1].Aux
	} else if l.only(v, ssa.OpMul) && (n[1].IsInt(2) || n[1].IsInt(4) || n[1].IsInt(8)) {
		return n[0], uint8(n[1].Aux)
	}
	return v, 1
}

func (l *lowerer) sumOf(x, y *ssa.Value) sum {
	if y.IsConst() && fitsImmediate(y.Aux) {
		if index, scale := l.scaled(x); scale > 1 {
			return sum{noValue, index.ID, scale, y.Aux}
		}
		return sum{x.ID, noValue, 1, y.Aux}
	}
	if index, scale := l.scaled(x); scale > 1 {
		return sum{y.ID, index.ID, scale, 0}
	}
	index, scale := l.scaled(y)
	return sum{x.ID, index.ID, scale, 0}
}

func (l *lowerer) addition(v *ssa.Value) {
	x, y := l.ordered(v)
	s := l.sumOf(x, y)
	if s.scale == 1 && (l.canFuse(y) && y.Mem == y.Type || y.IsConst() && !fitsImmediate(y.Aux)) {
		l.inPlace(integerOp(ssa.OpAdd, v.Type), v.ID, x.ID, l.readable(y))
		return
	}
	if s.scale == 1 && s.index != noValue {
		l.add(form{emit: (*emitter).add, traits: regalloc.Pure | regalloc.PrefersFirst}, v.ID, flexible(x.ID), flexible(y.ID))
		return
	}
	l.lea(v, s)
}

func (l *lowerer) lea(v *ssa.Value, s sum) {
	l.add(form{op: sized(v.Type, asm.LEAL, asm.LEAQ), traits: regalloc.Pure | regalloc.PrefersFirst}, v.ID, at(s.base, s.index, s.scale, s.offset))
}

// add emits the sum of two values, each in a register or a slot, into any register.
func (e *emitter) add() {
	t, result := e.now.source.Type, e.in.Place
	x, y := e.Inputs(e.in)[0].Place, e.Inputs(e.in)[1].Place
	if y == result || x != result && y.IsSlot() {
		x, y = y, x
	}
	if x != result && x.IsRegister() {
		e.Emit(sized(t, asm.LEAL, asm.LEAQ), asm.Reg(result), asm.Indexed(asm.Reg(x), asm.Reg(y), 1, 0))
		return
	}
	if x != result {
		e.withPlace(asm.MOVQ, asm.Reg(result), x)
	}
	e.withPlace(integerOp(ssa.OpAdd, t), asm.Reg(result), y)
}

func (l *lowerer) multiplication(v *ssa.Value) {
	x, y := l.ordered(v)
	shift := func(n int64) operand { return number(int64(bits.TrailingZeros64(uint64(n)))) }
	isPower := func(n int64) bool { return n > 1 && n&(n-1) == 0 }
	switch n, shl := y.Aux, integerOp(ssa.OpShl, v.Type); {
	case !y.IsConst() || !fitsImmediate(n):
		l.commutative(integerOp(v.Op, v.Type), v.ID, x.ID, l.readable(y))
	case n == 2 || n == 3 || n == 5 || n == 9:
		l.lea(v, sum{x.ID, x.ID, uint8(n - 1), 0})
	case isPower(n):
		l.inPlace(shl, v.ID, x.ID, shift(n))
	case isPower(n + 1):
		l.inPlace(integerOp(ssa.OpSub, v.Type), v.ID, l.inPlace(shl, l.temporary(), x.ID, shift(n+1)), flexible(x.ID))
	default:
		l.pure(sized(v.Type, asm.IMUL3L, asm.IMUL3Q), v.ID, l.readable(x), number(n))
	}
}

func (l *lowerer) commutative(op asm.Op, result, x value, y operand) {
	l.add(form{op: op, traits: regalloc.Pure | regalloc.InPlace | regalloc.Commutes}, result, register(x), y)
}

func (l *lowerer) bitwise(v *ssa.Value) {
	x, y := l.ordered(v)
	switch {
	case v.Op == ssa.OpXor && y.IsInt(-1):
		l.inPlace(sized(v.Type, asm.NOTL, asm.NOTQ), v.ID, x.ID)
	case v.Op == ssa.OpAnd && y.IsInt(0xff):
		l.narrow(v, x, ssa.Boolean)
	case v.Op == ssa.OpAnd && y.IsInt(0xffff):
		l.narrow(v, x, ssa.Char)
	case v.Op == ssa.OpAnd && y.IsInt(0xffffffff):
		if l.is(x, ssa.OpConvert) && x.Args[0].Type == ssa.Int {
			l.rename(v.ID, x.Args[0].ID)
		} else {
			l.narrow(v, x, ssa.Int)
		}
	case v.Op == ssa.OpAnd && l.features.AVX2 && (l.maskPattern(v, x, y) || l.maskPattern(v, y, x)):
	default:
		l.commutative(integerOp(v.Op, v.Type), v.ID, x.ID, l.any(y))
	}
}

// maskPattern lowers v, which is x & y, if it is one instruction of BMI.
func (l *lowerer) maskPattern(v, x, y *ssa.Value) bool {
	switch {
	case l.is(x, ssa.OpXor) && x.Args[1].IsInt(-1) && x.Block == l.block && !y.IsConst():
		l.pure(sized(v.Type, asm.ANDNL, asm.ANDNQ), v.ID, register(x.Args[0].ID), flexible(y.ID))
	case x.Op == ssa.OpAdd && x.Args[1].IsInt(-1) && x.Args[0] == y:
		l.pure(sized(v.Type, asm.BLSRL, asm.BLSRQ), v.ID, flexible(y.ID))
	case x.Op == ssa.OpNeg && x.Args[0] == y:
		l.pure(sized(v.Type, asm.BLSIL, asm.BLSIQ), v.ID, flexible(y.ID))
	default:
		return false
	}
	return true
}

func (l *lowerer) shift(v *ssa.Value) {
	x, count, op, last := v.Args[0], v.Args[1], integerOp(v.Op, v.Type), int64(8*v.Type.Size()-1)
	if l.is(count, ssa.OpAnd) && count.Args[1].IsConst() && count.Args[1].Aux&last == last {
		count = count.Args[0]
	}
	switch {
	case count.IsConst() && v.Op == ssa.OpRotate && l.features.AVX2:
		l.pure(sized(v.Type, asm.RORXL, asm.RORXQ), v.ID, flexible(x.ID), number(-count.Aux&last))
	case count.IsConst() && v.Op == ssa.OpShl && count.Aux == 1:
		l.lea(v, sum{x.ID, x.ID, 1, 0})
	case count.IsConst():
		l.inPlace(op, v.ID, x.ID, number(count.Aux&last))
	case l.features.AVX2 && v.Op != ssa.OpRotate:
		ops := [...][2]asm.Op{{asm.SHLXL, asm.SHLXQ}, {asm.SARXL, asm.SARXQ}, {asm.SHRXL, asm.SHRXQ}}[v.Op-ssa.OpShl]
		l.pure(sized(v.Type, ops[0], ops[1]), v.ID, flexible(x.ID), register(count.ID))
	default:
		l.inPlace(op, v.ID, x.ID, fixed(count.ID, asm.RCX))
	}
}

// doubleWidth lowers the ops that work on RDX:RAX.
func (l *lowerer) doubleWidth(v *ssa.Value) {
	f := form{emit: (*emitter).doubleWidth, traits: regalloc.Pure, place: mask(asm.RDX), clobbers: mask(asm.RAX, asm.RDX)}
	x, y := v.Args[0], v.Args[1]
	switch {
	case v.Op == ssa.OpDiv || v.Op == ssa.OpUDiv:
		f.place = mask(asm.RAX)
	case v.Op.Has(ssa.Commutes) && y.IsConst():
		x, y = y, x
	}
	l.add(f, v.ID, fixed(x.ID, asm.RAX), register(y.ID))
}

func (e *emitter) doubleWidth() {
	v, y := e.now.source, e.input(1)
	switch {
	case v.Op == ssa.OpMulHigh:
		e.IMULQ(y)
	case v.Op == ssa.OpUMulHigh:
		e.MULQ(y)
	case v.Op == ssa.OpUDiv || v.Op == ssa.OpURem:
		e.XORL(asm.RDX, asm.RDX)
		e.Emit(sized(v.Type, asm.DIVL, asm.DIVQ), y)
	case v.Is(ssa.FlagNoOverflow):
		e.Emit(sized(v.Type, asm.CDQ, asm.CQO))
		e.Emit(sized(v.Type, asm.IDIVL, asm.IDIVQ), y)
	default:
		e.Divide(javaKind(v.Type), y)
	}
}
