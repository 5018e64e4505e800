package strictmath

import "math"

const (
	largestExponent = 7.09782712893383973096e+02 // whose exponential is finite
	highHalfLn2     = 0x3fd62e42
)

// splitExponent returns k, head and tail such that x is k·ln 2 + head - tail, and the difference is at most about ½ ln 2.
func splitExponent(x float64) (k int32, head, tail float64) {
	if top := high(x); top >= 0x3ff0a2b2 { // 1.5 ln 2
		k = int32(mul(1.44269504088896338700e+00, x) + signed(0.5, x))
	} else if top > highHalfLn2 {
		k = int32(signed(1, x))
	}
	return k, x - mul(float64(k), ln2High), mul(float64(k), ln2Low)
}

// exp returns the exponential of an x between ½ ln 2 and largestExponent. The JDK has the whole function in Java.
func exp(x float64) float64 {
	k, head, tail := splitExponent(x)
	r := head - tail
	z := r * r
	c := r - mul(z, horner(z, 1.66666666666666019037e-01, -2.77777777770155933842e-03, 6.61375632143793436117e-05,
		-1.65339022054652515390e-06, 4.13813679705723846039e-08))
	return scale(1-(tail-r*c/(2-c)-head), k)
}

// Expm1 returns the exponential of x, minus 1.
//
//cortado:native java/lang/StrictMath.expm1(D)D
func Expm1(x float64) float64 {
	switch top := high(x); {
	case math.IsNaN(x):
		return x + x
	case x > largestExponent:
		return math.Inf(1)
	case x < 0 && top >= 0x4043687a: // 56 ln 2
		return -1
	case top < 0x3c900000: // 2⁻⁵⁴
		return x
	}
	k, head, tail := splitExponent(x)
	x = head - tail
	lost, halfSquare := head-x-tail, mul(x, 0.5*x)
	r := horner(halfSquare, 1, -3.33333333333331316428e-02, 1.58730158725481460165e-03, -7.93650757867487942473e-05,
		4.00821782732936239552e-06, -2.01099218183624371326e-07)
	t := 3 - mul(r, 0.5*x)
	e := mul(halfSquare, (r-t)/(6-mul(x, t)))
	if k == 0 {
		return x - (mul(x, e) - halfSquare)
	}
	return rebuildExpm1(k, x, mul(x, e-lost)-lost-halfSquare)
}

// rebuildExpm1 returns 2^k·(1 + x - e) - 1, in the order that loses least.
func rebuildExpm1(k int32, x, e float64) float64 {
	switch {
	case k == -1:
		return mul(0.5, x-e) - 0.5
	case k == 1 && x < -0.25:
		return -2 * (e - (x + 0.5))
	case k == 1:
		return 1 + mul(2, x-e)
	case k <= -2 || k > 56:
		return scale(1-(e-x), k) - 1
	case k < 20:
		return scale(1-scale(1, -k)-(e-x), k)
	}
	return scale(x-(e+scale(1, -k))+1, k)
}

const high22 = 0x40360000 // from here on the exponential of -x no longer counts

// halfExp returns half of the exponential of an x of at least 22.
func halfExp(x float64) float64 {
	switch {
	case high(x) < 0x40862e42:
		return 0.5 * exp(x)
	case math.Float64bits(x) <= 0x408633ce8fb9f87d:
		root := exp(mul(0.5, x))
		return 0.5 * root * root
	}
	return x * math.MaxFloat64
}

// Sinh returns the hyperbolic sine of x.
//
//cortado:native java/lang/StrictMath.sinh(D)D
func Sinh(x float64) float64 {
	switch top := high(x); {
	case top >= high22:
		return signed(halfExp(math.Abs(x)), x)
	case top < 0x3e300000: // 2⁻²⁸
		return x
	}
	t := Expm1(math.Abs(x))
	if high(x) < highOne {
		return signed(0.5, x) * (mul(2, t) - t*t/(t+1))
	}
	return signed(0.5, x) * (t + t/(t+1))
}

// Cosh returns the hyperbolic cosine of x.
//
//cortado:native java/lang/StrictMath.cosh(D)D
func Cosh(x float64) float64 {
	switch top := high(x); {
	case top >= high22:
		return halfExp(math.Abs(x))
	case top > highHalfLn2:
		t := exp(math.Abs(x))
		return mul(0.5, t) + 0.5/t
	}
	t := Expm1(math.Abs(x))
	return 1 + t*t/(1+t+(1+t))
}

// Tanh returns the hyperbolic tangent of x.
//
//cortado:native java/lang/StrictMath.tanh(D)D
func Tanh(x float64) float64 {
	switch top := high(x); {
	case math.IsNaN(x):
		return x + x
	case top >= high22:
		return signed(1, x)
	case top < 0x3c800000: // 2⁻⁵⁵
		return x * (1 + x)
	case top >= highOne:
		return signed(1-2/(Expm1(mul(2, math.Abs(x)))+2), x)
	}
	t := Expm1(mul(-2, math.Abs(x)))
	return signed(-t/(t+2), x)
}
