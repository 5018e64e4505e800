package intrinsic

import (
	"math"

	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/masm"
)

// Each elementary function reduces its argument to a small distance from one of tableSize points, and sums a Taylor series
// there with enough extra precision that the result is nearly always the correctly rounded one. Arguments at the edges of
// the domain fall back on StrictMath.

const (
	tableBits    = 7
	tableSize    = 1 << tableBits
	fractionBits = 52

	// rounder, added to a number, leaves the nearest integer in the low bits of the sum.
	rounder = 0x1.8p52

	ln2High   = 0x1.62e42fefa39efp-1
	ln2Short  = 0x1.62e42fefa38p-1 // a multiple of shortUnit
	shortUnit = 0x1p-42            // any exponent times a multiple of this is exact
	piHigh    = 0x1.921fb54442d18p1
	piMiddle  = 0x1.1a62633145c07p-53
	log10High = 0x1.bcb7b1526e50ep-2
)

func mathRoutine(name, descriptor string) emitter {
	switch name {
	case "floor":
		return rounding(1)
	case "ceil":
		return rounding(2)
	case "rint":
		return rounding(0)
	case "fma":
		return fusedMultiplyAdd(descriptor[1] == 'D')
	case "exp":
		return elementary(func(f *formula) double { return f.exponential(f.fromBits(rsi), nil) })
	case "log":
		return elementary(func(f *formula) double { return f.logarithm().high })
	case "log10":
		return elementary((*formula).log10)
	case "pow":
		return elementary((*formula).power)
	case "sin":
		return elementary(func(f *formula) double { return f.sine(f.reduceAngle(true), 0).high })
	case "cos":
		return elementary(func(f *formula) double { return f.sine(f.reduceAngle(false), tableSize/4).high })
	case "tan":
		return elementary((*formula).tangent)
	}
	return nil
}

func elementary(write func(f *formula) double) emitter {
	return func(g *generator) {
		f := &formula{generator: g}
		f.finish(write(f))
	}
}

func rounding(mode asm.Imm) emitter {
	return func(g *generator) {
		g.VMOVQ(asm.X0, rsi)
		g.VROUNDSD(asm.X0, asm.X0, asm.X0, mode)
		g.VMOVQ(rax, asm.X0)
		g.Return()
	}
}

func fusedMultiplyAdd(wide bool) emitter {
	op, slots := asm.VFMADD213SS, 1
	if wide {
		op, slots = asm.VFMADD213SD, 2
	}
	return func(g *generator) {
		for i := range 3 {
			g.VMOVQ(asm.XMM(i), masm.Argument((i+1)*slots-1))
		}
		g.Emit(op, asm.X0, asm.X1, asm.X2)
		g.VMOVQ(rax, asm.X0)
		g.Return()
	}
}

// table returns rows of doubles, and must be given the same number for each.
func (g *generator) table(row func(i int) []float64) asm.Mem {
	return g.data(func() {
		for i := range tableSize {
			for _, value := range row(i) {
				g.Uint64(math.Float64bits(value))
			}
		}
	})
}

// selectRow points R8 at the row, of some doubles, that the low bits of a register choose. It changes R9.
func (g *generator) selectRow(table asm.Mem, index asm.Reg, doubles int) {
	g.MOVL(r9, index)
	g.ANDL(r9, asm.Imm(tableSize-1))
	g.IMUL3L(r9, r9, asm.Imm(8*doubles))
	g.LEAQ(r8, table)
	g.ADDQ(r8, r9)
}

func (f *formula) column(i int32) double { return f.load(asm.At(r8, 8*i)) }

// compareMagnitude compares the size of the double whose bits are in a register with a limit, as unsigned. It changes R8.
func (g *generator) compareMagnitude(x asm.Reg, limit float64) {
	g.LEAQ(r8, asm.Indexed(x, x, 1, 0))
	g.CMPQ(r8, g.data(func() { g.Uint64(math.Float64bits(limit) << 1) }))
}

// nearestMultiple returns the integer nearest x/unit, and leaves its low 32 bits in RAX.
func (f *formula) nearestMultiple(x double, unit float64) double {
	shift := f.constant(rounder)
	sum := f.plusProduct(shift, x, f.constant(1/unit))
	f.toBits(rax, sum)
	return f.subtract(sum, shift)
}

// exponential returns e to the power x, plus tail if there is one, as 2^(k/tableSize) * e^r.
func (f *formula) exponential(x double, tail *double) double {
	const largest = 690 // keeps the correction term, as well as the result, a normal number
	f.toBits(rax, x)
	f.integers(func() {
		f.compareMagnitude(rax, largest)
		f.fallBackIf(asm.Above)
	})
	k := f.nearestMultiple(x, math.Ln2/tableSize)
	r := f.minusProduct(x, k, f.constant(ln2High/tableSize))
	r = f.minusProduct(r, k, f.constant((math.Ln2-ln2High)/tableSize))
	if tail != nil {
		r = f.add(r, *tail)
	}
	powers := f.table(func(i int) []float64 {
		exponent := precise{ln2High, math.Ln2 - ln2High}.times(precise{high: float64(i) / tableSize})
		power := series(precise{high: 1}, exponent, func(n float64) (float64, float64) { return 1, n })
		return []float64{power.high, power.low / power.high}
	})
	f.integers(func() {
		f.selectRow(powers, rax, 2)
		f.SARL(rax, asm.Imm(tableBits))
		f.SHLQ(rax, asm.Imm(fractionBits))
		f.ADDQ(rax, asm.At(r8, 0))
	})
	scale, square := f.fromBits(rax), f.multiply(r, r)
	higher := f.plusProduct(f.polynomial(r, 1./2, 1./6), square, f.polynomial(r, 1./24, 1./120, 1./720))
	return f.plusProduct(scale, scale, f.add(r, f.plusProduct(f.column(1), square, higher)))
}

// logarithm returns the natural logarithm of the first argument, as e*ln 2 + ln c + ln(1+r).
func (f *formula) logarithm() pair {
	const step = 1 << (fractionBits - tableBits)
	const first = 1023<<fractionBits - 75*step - step/2 // about the square root of a half, so that one row's c is exactly 1
	logarithms := f.table(func(i int) []float64 {
		inverse := 1 / math.Float64frombits(uint64(first+i*step+step/2))
		z := precise{high: 1 - inverse}.over(precise{high: 1}.plus(precise{high: inverse}))
		ln := series(z.plus(z), z.times(z), func(n float64) (float64, float64) { return 2*n - 1, 2*n + 1 })
		short := math.Round(ln.high/shortUnit) * shortUnit
		return []float64{inverse, short, ln.high - short + ln.low}
	})
	f.integers(func() {
		f.MOVQ(rax, rsi)
		f.SHRQ(rax, asm.Imm(fractionBits))
		f.DECL(rax)
		f.CMPL(rax, asm.Imm(0x7fe))
		f.fallBackIf(asm.AboveEqual) // not positive, normal and finite
		f.MOVQ(rax, asm.Imm(-first))
		f.ADDQ(rax, rsi)
		f.SARQ(rax, asm.Imm(fractionBits-tableBits))
		f.selectRow(logarithms, rax, 3)
		f.SARQ(rax, asm.Imm(tableBits))
		f.IMUL3Q(r9, rax, asm.Imm(-1))
		f.SHLQ(r9, asm.Imm(fractionBits))
		f.ADDQ(r9, rsi)
	})
	fraction, one := f.fromBits(r9), f.constant(1)
	e := f.do(func(r asm.XMM, in []asm.XMM) { f.VCVTSI2SDQ(r, in[0], rax) }, one)
	ratio := f.exactProduct(fraction, f.column(0))
	r := f.subtract(ratio.high, one)
	linear := f.exactSum(f.plusProduct(f.column(1), e, f.constant(ln2Short)), r)
	low := f.add(f.plusProduct(f.column(2), e, f.constant(math.Ln2-ln2Short)), linear.low)
	second := f.exactProduct(f.multiply(r, f.constant(-1./2)), r)
	sum := f.exactSum(linear.high, second.high)
	low = f.add(f.plusProduct(low, ratio.low, f.polynomial(r, 1, -1, 1)), f.add(second.low, sum.low))
	square := f.multiply(r, r)
	cube := f.multiply(square, r)
	rest := f.plusProduct(f.polynomial(r, 1./3, -1./4, 1./5), cube, f.polynomial(r, -1./6, 1./7, -1./8, 1./9))
	return f.exactSum(sum.high, f.plusProduct(low, cube, rest))
}

func (f *formula) log10() double {
	ln, factor := f.logarithm(), f.constant(log10High)
	low := f.plusProduct(f.multiply(ln.low, factor), ln.high, f.constant(math.Log10E-log10High))
	return f.plusProduct(low, ln.high, factor)
}

// negativePower handles a negative base and a whole exponent, by calling the routine that starts at a label for the magnitude.
func (g *generator) negativePower(start asm.Label) {
	g.VMOVQ(asm.X0, rcx)
	g.VCVTTSD2SIQ(rax, asm.X0)
	g.VCVTSI2SDQ(asm.X1, asm.X0, rax)
	g.VMOVQ(rdx, asm.X1)
	g.CMPQ(rdx, rcx)
	g.fallBackIf(asm.NotEqual)
	g.EnterFrame()
	g.SHLQ(rax, asm.Imm(63))
	g.PUSHQ(rax)
	g.BTRQ(rsi, asm.Imm(63))
	g.Call(start)
	g.XORQ(rax, asm.At(rsp, 0))
	g.LeaveFrame()
	g.Return()
}

func (f *formula) power() double {
	start := f.Here()
	f.CMPQ(rcx, f.data(func() { f.Uint64(math.Float64bits(2)) }))
	f.JumpIf(asm.Equal, f.Cold(func() {
		f.VMOVQ(asm.X0, rsi)
		f.VMULSD(asm.X0, asm.X0, asm.X0)
		f.VMOVQ(rax, asm.X0)
		f.Return()
	}))
	f.TESTQ(rsi, rsi)
	f.JumpIf(asm.Sign, f.Cold(func() { f.negativePower(start) }))
	f.CMPQ(rcx, f.data(func() { f.Uint64(math.Float64bits(0.5)) }))
	f.JumpIf(asm.Equal, f.Cold(f.squareRoot))
	ln, y := f.logarithm(), f.fromBits(rcx)
	exponent := f.exactProduct(y, ln.high)
	tail := f.plusProduct(exponent.low, y, ln.low)
	return f.exponential(exponent.high, &tail)
}

// An angle is a multiple of a tableSize'th of a turn, which is in RAX, plus a small rest r.
type angle struct {
	r        pair
	sin, cos double // sin r - r, and cos r - 1
	sines    asm.Mem
}

// reduceAngle splits the first argument. odd says that the function of a tiny argument is that argument.
func (f *formula) reduceAngle(odd bool) angle {
	const largest, tiny, half = 0x1p26, 0x1p-27, tableSize / 2
	f.compareMagnitude(rsi, largest)
	f.fallBackIf(asm.Above)
	if odd {
		f.compareMagnitude(rsi, tiny)
		f.JumpIf(asm.Below, f.Cold(f.lastArgument))
	}
	x := f.fromBits(rsi)
	k := f.nearestMultiple(x, math.Pi/half)
	middle := f.exactProduct(k, f.constant(-piMiddle/half))
	r := f.exactSum(f.minusProduct(x, k, f.constant(piHigh/half)), middle.high)
	r.low = f.add(r.low, f.minusProduct(middle.low, k, f.constant((math.Pi-piHigh-piMiddle)/half)))
	square := f.multiply(r.high, r.high)
	return angle{
		r:   r,
		sin: f.multiply(f.multiply(square, r.high), f.polynomial(square, -1./6, 1./120, -1./5040, 1./362880)),
		cos: f.multiply(square, f.polynomial(square, -1./2, 1./24, -1./720, 1./40320)),
		sines: f.table(func(i int) []float64 {
			sin, cos := tableSine(i), tableSine(i+tableSize/4)
			return []float64{sin.high, sin.low, cos.high, cos.low}
		}),
	}
}

// tableSine returns the sine of i tableSize'ths of a turn, by way of the first quadrant so that the zeros are exact.
func tableSine(i int) precise {
	const half = tableSize / 2
	sign := float64(1 - i/half%2*2)
	x := precise{piHigh, piMiddle}.times(precise{high: sign * float64(min(i%half, half-i%half)) / half})
	return series(x, x.times(x), func(n float64) (float64, float64) { return -1, 2 * n * (2*n + 1) })
}

// sine returns the sine of an angle plus some rows of the table.
func (f *formula) sine(a angle, rows int32) pair {
	f.integers(func() {
		f.LEAL(r10, asm.At(rax, rows))
		f.selectRow(a.sines, r10, 4)
	})
	sin, cos := f.column(0), f.column(2)
	high := f.plusProduct(sin, cos, a.r.high)
	low := f.plusProduct(f.subtract(sin, high), cos, a.r.high)
	low = f.add(low, f.plusProduct(f.column(1), f.column(3), a.r.high))
	low = f.plusProduct(low, a.r.low, f.minusProduct(cos, sin, a.r.high))
	return f.exactSum(high, f.plusProduct(f.plusProduct(low, cos, a.sin), sin, a.cos))
}

func (f *formula) tangent() double {
	a := f.reduceAngle(true)
	sin, cos := f.sine(a, 0), f.sine(a, tableSize/4)
	quotient := f.apply(asm.VDIVSD, sin.high, cos.high)
	remainder := f.minusProduct(f.add(f.minusProduct(sin.high, quotient, cos.high), sin.low), quotient, cos.low)
	return f.add(quotient, f.apply(asm.VDIVSD, remainder, cos.high))
}
