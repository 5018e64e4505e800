package strictmath

import "math"

// What float64 leaves out of π and π/2.
const (
	piLow     float64 = 1.2246467991473531772e-16
	halfPiLow float64 = 6.12323399573676603587e-17
)

const highHalf = 0x3fe00000

// asinExcess returns (asin x - x) / x, given x².
func asinExcess(z float64) float64 {
	p := z * horner(z, 1.66666666666666657415e-01, -3.25565818622400915405e-01, 2.01212532134862925881e-01,
		-4.00555345006794114027e-02, 7.91534994289814532176e-04, 3.47933107596021167570e-05)
	return p / horner(z, 1, -2.40339491173441421878e+00, 2.02094576023350569471e+00, -6.88283971605453293030e-01, 7.70381505559019352791e-02)
}

// splitRoot returns the square root of z, and the same as a short head and a tail.
func splitRoot(z float64) (root, head, tail float64) {
	root = math.Sqrt(z)
	head = leading(root)
	return root, head, (z - mul(head, head)) / (root + head)
}

// Asin returns the arc sine of x.
//
//cortado:native java/lang/StrictMath.asin(D)D
func Asin(x float64) float64 {
	switch top := high(x); {
	case math.Abs(x) == 1:
		return x * (math.Pi / 2)
	case top >= highOne:
		return invalid(x)
	case top < highTiny:
		return x
	case top < highHalf:
		return x + mul(x, asinExcess(x*x))
	}
	z := mul(1-math.Abs(x), 0.5)
	excess := asinExcess(z)
	root, head, tail := splitRoot(z)
	if high(x) >= 0x3fef3333 { // 0.975
		return signed(math.Pi/2-(mul(2, root+mul(root, excess))-halfPiLow), x)
	}
	return signed(math.Pi/4-(mul(2*root, excess)-(halfPiLow-mul(2, tail))-(math.Pi/4-mul(2, head))), x)
}

// Acos returns the arc cosine of x.
//
//cortado:native java/lang/StrictMath.acos(D)D
func Acos(x float64) float64 {
	switch top := high(x); {
	case x == 1:
		return 0
	case x == -1:
		return math.Pi
	case top >= highOne:
		return invalid(x)
	case top <= 0x3c600000: // 2⁻⁵⁷
		return math.Pi / 2
	case top < highHalf:
		return math.Pi/2 - (x - (halfPiLow - mul(x, asinExcess(x*x))))
	}
	z := mul(1-math.Abs(x), 0.5)
	root, head, tail := splitRoot(z)
	excess := mul(asinExcess(z), root)
	if x < 0 {
		return math.Pi - mul(2, root+(excess-halfPiLow))
	}
	return 2 * (head + (excess + tail))
}

// Atan returns the arc tangent of x.
//
//cortado:native java/lang/StrictMath.atan(D)D
func Atan(x float64) float64 {
	// The angle is head + tail, the arc tangent of 1/2, 1, 3/2 or infinity, plus the arc tangent of t.
	var head, tail, t float64
	switch top, a := high(x), math.Abs(x); {
	case math.IsNaN(x):
		return x + x
	case top >= 0x44100000: // 2⁶⁶
		return signed(math.Pi/2, x)
	case top < 0x3e200000: // 2⁻²⁹
		return x
	case top < 0x3fdc0000: // 7/16
		return x - atanDeficit(x)
	case top < 0x3fe60000: // 11/16
		head, tail, t = 4.63647609000806093515e-01, 2.26987774529616870924e-17, (mul(2, a)-1)/(2+a)
	case top < 0x3ff30000: // 19/16
		head, tail, t = math.Pi/4, halfPiLow/2, (a-1)/(a+1)
	case top < 0x40038000: // 39/16
		head, tail, t = 9.82793723247329054082e-01, 1.39033110312309984516e-17, (a-1.5)/(1+mul(1.5, a))
	default:
		head, tail, t = math.Pi/2, halfPiLow, -1/a
	}
	return signed(head-(atanDeficit(t)-tail-t), x)
}

// atanDeficit returns x - atan x.
func atanDeficit(x float64) float64 {
	z := x * x
	w := z * z
	odd := mul(z, horner(w, 3.33333333333329318027e-01, 1.42857142725034663711e-01, 9.09088713343650656196e-02,
		6.66107313738753120669e-02, 4.97687799461593236017e-02, 1.62858201153657823623e-02))
	even := mul(w, horner(w, -1.99999999998764832476e-01, -1.11111104054623557880e-01, -7.69187620504482999495e-02,
		-5.83357013379057348645e-02, -3.65315727442169155270e-02))
	return mul(x, odd+even)
}

// Atan2 returns the angle of the point (x, y).
//
//cortado:native java/lang/StrictMath.atan2(DD)D
func Atan2(y, x float64) float64 {
	var angle float64
	switch orders := (high(y) - high(x)) >> 20; {
	case math.IsNaN(x) || math.IsNaN(y):
		return x + y
	case x == 1:
		return Atan(y)
	case x == 0 || y == 0 || math.IsInf(x, 0) || math.IsInf(y, 0):
		return math.Atan2(y, x) // a multiple of π/4
	case orders > 60:
		angle = math.Pi / 2
	case x > 0 || orders >= -60:
		angle = Atan(math.Abs(y / x))
	}
	if x < 0 {
		angle = math.Pi - (angle - piLow)
	}
	return signed(angle, y)
}
