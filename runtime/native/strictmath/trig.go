package strictmath

import "math"

// Sin returns the sine of x.
//
//cortado:native java/lang/StrictMath.sin(D)D
func Sin(x float64) float64 { return sinTurned(x, 0) }

// Cos returns the cosine of x.
//
//cortado:native java/lang/StrictMath.cos(D)D
func Cos(x float64) float64 { return sinTurned(x, 1) }

// sinTurned returns sin(x + quarters·π/2).
func sinTurned(x float64, quarters int) float64 {
	if high(x) >= highInfinity {
		return invalid(x)
	}
	n, head, tail := reduce(x)
	var result float64
	if n += quarters; n&1 == 0 {
		result = sinSmall(head, tail, high(x) > highQuarterPi)
	} else {
		result = cosSmall(head, tail)
	}
	if n&2 != 0 {
		return -result
	}
	return result
}

const highTiny = 0x3e400000 // 2⁻²⁷

func sinSmall(x, tail float64, hasTail bool) float64 {
	const cubic = -1.66666666666666324348e-01
	if high(x) < highTiny {
		return x
	}
	z := mul(x, x)
	cube := mul(z, x)
	r := horner(z, 8.33333333332248946124e-03, -1.98412698298579493134e-04, 2.75573137070700676789e-06,
		-2.50507602534068634195e-08, 1.58969099521155010221e-10)
	if !hasTail {
		return x + mul(cube, cubic+mul(z, r))
	}
	return x - (mul(z, mul(0.5, tail)-mul(cube, r)) - tail - mul(cube, cubic))
}

func cosSmall(x, tail float64) float64 {
	top, z := high(x), mul(x, x)
	if top < highTiny {
		return 1
	}
	r := z * horner(z, 4.16666666666666019037e-02, -1.38888888888741095749e-03, 2.48015872894767294178e-05,
		-2.75573143513906633035e-07, 2.08757232129817482790e-09, -1.13596475577881948265e-11)
	var exact float64 // a part of x²/2 that can be taken from 1 without rounding
	if top > 0x3fe90000 {
		exact = 0.28125
	} else if top >= 0x3fd33333 {
		exact = scale(leading(math.Abs(x)), -2)
	}
	return 1 - exact - (mul(0.5, z) - exact - (mul(z, r) - mul(x, tail)))
}

// Tan returns the tangent of x.
//
//cortado:native java/lang/StrictMath.tan(D)D
func Tan(x float64) float64 {
	if high(x) >= highInfinity {
		return invalid(x)
	}
	n, head, tail := reduce(x)
	return tanSmall(head, tail, n&1 != 0)
}

// tanSmall returns tan(x + tail), or if turned the tangent of that angle plus π/2.
func tanSmall(x, tail float64, turned bool) float64 {
	if high(x) < 0x3e300000 { // 2⁻²⁸
		if turned {
			return negativeReciprocal(x, tail)
		}
		return x
	}
	if high(x) < 0x3fe59428 { // 0.6744
		r := tanExcess(x, tail)
		if turned {
			return negativeReciprocal(x, r)
		}
		return x + r
	}
	mirrored := math.Pi/4 - math.Abs(x) + (3.06161699786838301793e-17 - signed(tail, x))
	r, one := tanExcess(mirrored, 0), 1.0
	if turned {
		one = -1
	}
	w := mirrored + r
	return signed(one-mul(2, mirrored-(w*w/(w+one)-r)), x)
}

// tanExcess returns tan(x + tail) - x.
func tanExcess(x, tail float64) float64 {
	z := x * x
	w, cube := z*z, z*x
	odd := horner(w, 1.33333333333201242699e-01, 2.18694882948595424599e-02, 3.59207910759131235356e-03,
		5.88041240820264096874e-04, 7.81794442939557092300e-05, -1.85586374855275456654e-05)
	even := horner(w, 5.39682539762260521377e-02, 8.86323982359930005737e-03, 1.45620945432529025516e-03,
		2.46463134818469906812e-04, 7.14072491382608190305e-05, 2.59073051863633712884e-05)
	return tail + mul(z, mul(cube, odd+mul(z, even))+tail) + mul(3.33333333333334091986e-01, cube)
}

// negativeReciprocal returns -1/(a + b) with extra care.
func negativeReciprocal(a, b float64) float64 {
	sum := a + b
	head, estimate := leading(sum), -1/sum
	tail, t := b-(head-a), leading(estimate)
	return t + mul(estimate, 1+mul(t, head)+mul(t, tail))
}
