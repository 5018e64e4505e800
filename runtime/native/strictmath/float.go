package strictmath

import "math"

// The thresholds in this package are the top 32 bits of a double's magnitude. These recur.
const (
	highOne      = 0x3ff00000
	highInfinity = 0x7ff00000
	highFraction = 0x000fffff
)

// ln 2 in two parts, of which the first can be multiplied by any exponent exactly.
const (
	ln2High float64 = 6.93147180369123816490e-01
	ln2Low  float64 = 1.90821492927058770002e-10
)

// mul returns the rounded product.
func mul(a, b float64) float64 { return float64(a * b) }

// horner evaluates the polynomial with the given coefficients, the constant term first.
func horner(x float64, coefficients ...float64) float64 {
	sum := coefficients[len(coefficients)-1]
	for i := len(coefficients) - 2; i >= 0; i-- {
		sum = coefficients[i] + mul(x, sum)
	}
	return sum
}

// high returns the top 32 bits of |x|.
func high(x float64) int32 { return int32(math.Float64bits(x)>>32) & math.MaxInt32 }

// withHigh replaces the top 32 bits of x.
func withHigh(x float64, bits int32) float64 {
	return math.Float64frombits(uint64(uint32(bits))<<32 | math.Float64bits(x)&math.MaxUint32)
}

// leading returns x without its low 32 bits, so that its square is exact.
func leading(x float64) float64 { return math.Float64frombits(math.Float64bits(x) &^ math.MaxUint32) }

// scale adds to the exponent of x, which must stay in range.
func scale(x float64, exponent int32) float64 {
	return math.Float64frombits(math.Float64bits(x) + uint64(exponent)<<52)
}

// signed returns x, negated if the sign bit of like is set.
func signed(x, like float64) float64 {
	if math.Signbit(like) {
		return -x
	}
	return x
}

// invalid returns the result of an invalid operation on x: x itself if it is a NaN, and otherwise the CPU's default NaN.
func invalid(x float64) float64 {
	zero := x - x
	return zero / zero
}

// Remainder returns the IEEE 754 remainder of x / y.
//
//cortado:native java/lang/StrictMath.IEEEremainder(DD)D
func Remainder(x, y float64) float64 {
	if math.IsNaN(x) || math.IsNaN(y) || math.IsInf(x, 0) || y == 0 {
		return invalid(x * y)
	}
	return math.Remainder(x, y) // exact, so any correct method agrees
}

// Sqrt returns the square root of x.
//
//cortado:native java/lang/StrictMath.sqrt(D)D
func Sqrt(x float64) float64 { return math.Sqrt(x) }
