package strictmath

import "math"

// The coefficients of (log((1+s)/(1-s)) - 2s) / s in powers of s², from the first.
var logTerms = [...]float64{
	6.666666666666735130e-01, 3.999999999940941908e-01, 2.857142874366239149e-01, 2.222219843214978396e-01,
	1.818357216161805012e-01, 1.531383769920937332e-01, 1.479819860511658591e-01,
}

// logOfExtreme returns the logarithm, to any base, of an x that is not positive and finite.
func logOfExtreme(x float64) float64 {
	switch {
	case x == 0:
		return math.Inf(-1)
	case x < 0:
		return invalid(x)
	}
	return x + x
}

// decompose returns m in [1, 2) and the exponent such that the positive, finite x is m·2^exponent.
func decompose(x float64) (m float64, exponent int32) {
	if high(x) <= highFraction {
		x, exponent = x*0x1p54, -54
	}
	return withHigh(x, high(x)&highFraction|highOne), exponent + high(x)>>20 - 1023
}

// Log returns the natural logarithm of x.
//
//cortado:native java/lang/StrictMath.log(D)D
func Log(x float64) float64 {
	if x <= 0 || high(x) >= highInfinity {
		return logOfExtreme(x)
	}
	m, exponent := decompose(x)
	fraction := high(m) & highFraction
	if fraction >= 0x6a09c { // √2
		m, exponent = scale(m, -1), exponent+1
	}
	// With an exponent of 0 the terms in k vanish without changing any rounding.
	f, k := m-1, float64(exponent)
	head, tail := mul(k, ln2High), mul(k, ln2Low)
	if (fraction+2)&highFraction < 3 { // |f| < 2⁻²⁰
		return head - (mul(f*f, 0.5-mul(0.33333333333333333, f)) - tail - f)
	}
	s := f / (2 + f)
	z := s * s
	w, c := z*z, &logTerms
	r := mul(z, horner(w, c[0], c[2], c[4], c[6])) + mul(w, horner(w, c[1], c[3], c[5]))
	if fraction >= 0x6147a && fraction <= 0x6b851 {
		halfSquare := mul(0.5*f, f)
		return head - (halfSquare - (mul(s, halfSquare+r) + tail) - f)
	}
	return head - (mul(s, f-r) - tail - f)
}

// Log10 returns the decimal logarithm of x.
//
//cortado:native java/lang/StrictMath.log10(D)D
func Log10(x float64) float64 {
	if x <= 0 || high(x) >= highInfinity {
		return logOfExtreme(x)
	}
	m, exponent := decompose(x)
	if exponent < 0 {
		m, exponent = scale(m, -1), exponent+1
	}
	k := float64(exponent)
	return mul(k, 3.69423907715893078616e-13) + mul(4.34294481903251816668e-01, Log(m)) + mul(k, 3.01029995663611771306e-01)
}

// Log1p returns the natural logarithm of 1 + x.
//
//cortado:native java/lang/StrictMath.log1p(D)D
func Log1p(x float64) float64 {
	top := high(x)
	switch {
	case x <= -1 || top >= highInfinity:
		return logOfExtreme(1 + x)
	case top < 0x3c900000: // 2⁻⁵⁴
		return x
	case top < 0x3e200000: // 2⁻²⁹
		return x - mul(x*x, 0.5)
	case x > 0 && top < 0x3fda827a, x < 0 && top <= 0x3fd2bec3: // 1 + x is between √½ and √2
		return log1pReduced(x, 0, 0, false)
	}
	sum, lost := x, 0.0   // lost is the sum's relative rounding error
	if top < 0x43400000 { // 2⁵³
		if sum = 1 + x; sum >= 2 {
			lost = (1 - (sum - x)) / sum
		} else {
			lost = (x - (sum - 1)) / sum
		}
	}
	m, exponent := decompose(sum)
	distance := high(m) & highFraction
	if distance >= 0x6a09e { // √2
		m, exponent, distance = scale(m, -1), exponent+1, (highFraction+1-distance)>>2
	}
	return log1pReduced(m-1, float64(exponent), lost, distance == 0)
}

// log1pReduced returns k·ln 2 + log(1 + f) + lost.
func log1pReduced(f, k, lost float64, tiny bool) float64 {
	head, tail, halfSquare := mul(k, ln2High), mul(k, ln2Low)+lost, mul(0.5*f, f)
	if k == 0 {
		tail = 0
	}
	if tiny {
		return head - (mul(halfSquare, 1-mul(0.66666666666666666, f)) - tail - f)
	}
	s := f / (2 + f)
	z := s * s
	return head - (halfSquare - (mul(s, halfSquare+mul(z, horner(z, logTerms[:]...))) + tail) - f)
}
