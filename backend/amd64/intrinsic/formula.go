package intrinsic

import (
	"math"
	"math/bits"

	"cortado/backend/amd64/asm"
)

// A formula is straight-line arithmetic on doubles, written as expressions. It gives each value a register when it is
// complete. It needs AVX and FMA.
type formula struct {
	*generator
	steps []step
}

// A double is a value in a formula: the number of the step that makes it.
type double int

type step struct {
	inputs []double
	emit   func(result asm.XMM, inputs []asm.XMM)
}

// do adds a step. Its result's register differs from those of its inputs.
func (f *formula) do(emit func(result asm.XMM, inputs []asm.XMM), inputs ...double) double {
	f.steps = append(f.steps, step{inputs, emit})
	return double(len(f.steps) - 1)
}

// integers adds a step that uses only general registers.
func (f *formula) integers(emit func()) { f.do(func(asm.XMM, []asm.XMM) { emit() }) }

func (f *formula) load(from asm.Mem) double {
	return f.do(func(r asm.XMM, _ []asm.XMM) { f.VMOVSD(r, from) })
}

func (f *formula) constant(value float64) double {
	return f.load(f.data(func() { f.Uint64(math.Float64bits(value)) }))
}

func (f *formula) fromBits(from asm.Reg) double {
	return f.do(func(r asm.XMM, _ []asm.XMM) { f.VMOVQ(r, from) })
}

func (f *formula) toBits(to asm.Reg, x double) {
	f.do(func(_ asm.XMM, in []asm.XMM) { f.VMOVQ(to, in[0]) }, x)
}

func (f *formula) apply(op asm.Op, x, y double) double {
	return f.do(func(r asm.XMM, in []asm.XMM) { f.Emit(op, r, in[0], in[1]) }, x, y)
}

func (f *formula) add(x, y double) double      { return f.apply(asm.VADDSD, x, y) }
func (f *formula) subtract(x, y double) double { return f.apply(asm.VSUBSD, x, y) }
func (f *formula) multiply(x, y double) double { return f.apply(asm.VMULSD, x, y) }

func (f *formula) fused(op asm.Op, x, y, z double) double {
	return f.do(func(r asm.XMM, in []asm.XMM) {
		f.VMOVAPD(r, in[2])
		f.Emit(op, r, in[0], in[1])
	}, x, y, z)
}

// plusProduct returns z + x*y, minusProduct z - x*y and productMinus x*y - z, each rounded once.
func (f *formula) plusProduct(z, x, y double) double  { return f.fused(asm.VFMADD231SD, x, y, z) }
func (f *formula) minusProduct(z, x, y double) double { return f.fused(asm.VFNMADD231SD, x, y, z) }
func (f *formula) productMinus(x, y, z double) double { return f.fused(asm.VFMSUB231SD, x, y, z) }

// polynomial evaluates at x the polynomial with the given coefficients, the constant first.
func (f *formula) polynomial(x double, coefficients ...float64) double {
	sum := f.constant(coefficients[len(coefficients)-1])
	for i := len(coefficients) - 2; i >= 0; i-- {
		sum = f.plusProduct(f.constant(coefficients[i]), sum, x)
	}
	return sum
}

// A pair is an unevaluated sum of a double and a much smaller one.
type pair struct{ high, low double }

// exactSum returns x + y, where x is zero or not smaller than y.
func (f *formula) exactSum(x, y double) pair {
	high := f.add(x, y)
	return pair{high, f.add(f.subtract(x, high), y)}
}

func (f *formula) exactProduct(x, y double) pair {
	high := f.multiply(x, y)
	return pair{high, f.productMinus(x, y, high)}
}

// finish emits the formula, and returns its result.
func (f *formula) finish(result double) {
	f.toBits(rax, result)
	lastUse := make([]int, len(f.steps))
	for i, s := range f.steps {
		lastUse[i] = i
		for _, input := range s.inputs {
			lastUse[input] = i
		}
	}
	registers, busy := make([]asm.XMM, len(f.steps)), uint16(0)
	for i, s := range f.steps {
		if busy == math.MaxUint16 {
			panic("intrinsic: a formula needs too many registers")
		}
		registers[i] = asm.XMM(bits.TrailingZeros16(^busy))
		busy |= 1 << registers[i]
		inputs := make([]asm.XMM, len(s.inputs))
		for j, input := range s.inputs {
			inputs[j] = registers[input]
		}
		s.emit(registers[i], inputs)
		for _, value := range append(s.inputs, double(i)) {
			if lastUse[value] == i {
				busy &^= 1 << registers[value]
			}
		}
	}
	f.Return()
}

// A precise is a number with twice a float64's digits, for making tables.
type precise struct{ high, low float64 }

func normalized(high, low float64) precise {
	sum := high + low
	return precise{sum, low - (sum - high)}
}

func (x precise) plus(y precise) precise {
	sum := x.high + y.high
	part := sum - x.high
	return normalized(sum, (x.high-(sum-part))+(y.high-part)+x.low+y.low)
}

func (x precise) times(y precise) precise {
	product := float64(x.high * y.high)
	return normalized(product, math.FMA(x.high, y.high, -product)+x.high*y.low+x.low*y.high)
}

func (x precise) over(y precise) precise {
	quotient := x.high / y.high
	return normalized(quotient, x.plus(y.times(precise{high: -quotient})).high/y.high)
}

// series returns the sum of enough terms, of which each is the one before times x and ratio(n), for n from 1.
func series(first, x precise, ratio func(n float64) (numerator, denominator float64)) precise {
	const terms = 30
	sum, term := first, first
	for n := 1.0; n < terms; n++ {
		numerator, denominator := ratio(n)
		term = term.times(x).times(precise{high: numerator}).over(precise{high: denominator})
		sum = sum.plus(term)
	}
	return sum
}
