package strictmath

import "math"

// π/2 as a sum of pieces of 33 bits, each with what remains after it.
var halfPiPieces = [3]struct{ piece, rest float64 }{
	{1.57079632673412561417e+00, 6.07710050650619224932e-11},
	{6.07710050630396597660e-11, 2.02226624879595063154e-21},
	{2.02226624871116645580e-21, 8.47842766036889956997e-32},
}

// π/2 as a sum of pieces of 24 bits.
var halfPiDigits = [...]float64{
	1.57079625129699707031e+00, 7.54978941586159635335e-08, 5.39030252995776476554e-15, 3.28200341580791294123e-22, 1.27065575308067607349e-29,
}

// The fraction of 2/π in base 2²⁴.
var twoOverPi = [...]int32{
	0xa2f983, 0x6e4e44, 0x1529fc, 0x2757d1, 0xf534dd, 0xc0db62, 0x95993c, 0x439041, 0xfe5163, 0xabdebb, 0xc561b7,
	0x246e3a, 0x424dd2, 0xe00649, 0x2eea09, 0xd1921c, 0xfe1deb, 0x1cb129, 0xa73ee8, 0x8235f5, 0x2ebb44, 0x84e99c,
	0x7026b4, 0x5f7e41, 0x3991d6, 0x398353, 0x39f49c, 0x845f8b, 0xbdf928, 0x3b1ff8, 0x97ffde, 0x05980f, 0xef2f11,
	0x8b5a0a, 0x6d1f6d, 0x367ecf, 0x27cb09, 0xb74f46, 0x3f669e, 0x5fea2d, 0x7527ba, 0xc7ebe5, 0xf17b3d, 0x0739f7,
	0x8a5292, 0xea6bfb, 0x5fb11f, 0x8d5d08, 0x560330, 0x46fc7b, 0x6babf0, 0xcfbc20, 0x9af436, 0x1da9e3, 0x91615e,
	0xe61b08, 0x659985, 0x5f14a0, 0x68408d, 0xffd880, 0x4d7327, 0x310606, 0x1556ca, 0x73a8c9, 0x60e27b, 0xc08c6b,
}

const (
	highQuarterPi = 0x3fe921fb
	highHalfPi    = 0x3ff921fb
	digitBits     = 24
	base          = 1 << digitBits
)

// reduce returns n and head + tail, at most about π/4 in magnitude, such that the finite x is n·π/2 + head + tail. Only the low bits of n are right.
func reduce(x float64) (n int, head, tail float64) {
	switch top, magnitude := high(x), math.Abs(x); {
	case top <= highQuarterPi:
		return 0, x, 0
	case top < 0x4002d97c: // 3π/4
		rest, z := halfPiPieces[0].rest, magnitude-halfPiPieces[0].piece
		if top == highHalfPi {
			rest, z = halfPiPieces[1].rest, z-halfPiPieces[1].piece
		}
		n, head = 1, z-rest
		tail = z - head - rest
	case top <= 0x413921fb: // 2¹⁹·π/2
		n, head, tail = reduceMedium(magnitude)
	default:
		n, head, tail = reduceLarge(magnitude)
	}
	if x < 0 {
		return -n, -head, -tail
	}
	return n, head, tail
}

// reduceMedium subtracts more pieces of n·π/2 as long as too many bits have cancelled.
func reduceMedium(x float64) (n int, head, tail float64) {
	n = int(mul(x, 6.36619772367581382433e-01) + 0.5)
	multiple := float64(n)
	r, w := x-mul(multiple, halfPiPieces[0].piece), mul(multiple, halfPiPieces[0].rest)
	head = r - w
	if n < 32 && high(x) != high(multiple*(math.Pi/2)) {
		return n, head, r - head - w
	}
	for i, allowed := range [...]int32{16, 49} {
		if high(x)>>20-high(head)>>20 <= allowed {
			break
		}
		next, previous := halfPiPieces[i+1], r
		w = mul(multiple, next.piece)
		r = previous - w
		w = mul(multiple, next.rest) - (previous - r - w)
		head = r - w
	}
	return n, head, r - head - w
}

// A product is x·2/π, to as many digits in base 2²⁴ as it takes, without the leading digits that are multiples of 8.
type product struct {
	x        [3]float64 // the digits of x
	first    int        // the digit of 2/π that meets x[0] in the first column
	exponent int        // of the first column's unit
	last     int        // the last column in use
	digits   [20]int32  // the fraction, the least significant digit first
}

func (p *product) column(i int) (sum float64) {
	for j, digit := range p.x {
		if at := p.first + i - j; at >= 0 {
			sum += mul(digit, float64(twoOverPi[at]))
		}
	}
	return sum
}

// split rounds the product to an integer n, and leaves the distance from it in fraction and the digits.
func (p *product) split() (n int, fraction float64, negative bool) {
	z := p.column(p.last)
	for i := range p.last {
		carry := math.Trunc(z / base)
		p.digits[i] = int32(z - mul(carry, base))
		z = p.column(p.last-1-i) + carry
	}
	z = math.Ldexp(z, p.exponent)
	z -= mul(8, math.Floor(z/8))
	n, fraction = int(z), z-math.Floor(z)
	top, fractionBits := &p.digits[p.last-1], digitBits-max(0, p.exponent)
	if negative = fraction >= 0.5; p.exponent >= 0 {
		n += int(*top >> fractionBits)
		*top &= 1<<fractionBits - 1
		negative = *top>>(fractionBits-1) != 0
	}
	if !negative {
		return n, fraction, false
	}
	borrow := int32(0)
	for i, digit := range p.digits[:p.last] {
		if borrow+digit != 0 {
			p.digits[i], borrow = base-borrow-digit, 1
		}
	}
	if *top &= 1<<fractionBits - 1; p.exponent < 0 {
		fraction = 1 - fraction - math.Ldexp(float64(borrow), p.exponent)
	}
	return n + 1, fraction, true
}

// missingDigits returns how many more columns are needed because the leading digits of the fraction have cancelled.
func (p *product) missingDigits(fraction float64, kept int) (count int) {
	for _, digit := range p.digits[kept:p.last] {
		fraction += float64(digit)
	}
	if fraction != 0 {
		return 0
	}
	for count = 1; p.digits[kept-count] == 0; count++ {
	}
	return count
}

// reduceLarge is Payne and Hanek's reduction.
func reduceLarge(x float64) (n int, head, tail float64) {
	const kept = len(halfPiDigits) - 1
	exponent := int(high(x)>>20) - 1023 - (digitBits - 1)
	p := product{first: max(0, (exponent-3)/digitBits), last: kept}
	p.exponent = exponent - digitBits*(p.first+1)
	for i, z := 0, scale(x, int32(-exponent)); i < len(p.x); i++ {
		p.x[i] = math.Trunc(z)
		z = mul(z-p.x[i], base)
	}
	n, fraction, negative := p.split()
	for more := p.missingDigits(fraction, kept); more > 0; more = p.missingDigits(fraction, kept) {
		p.last += more
		n, fraction, negative = p.split()
	}
	head, tail = p.timesHalfPi(fraction)
	if negative {
		return n, -head, -tail
	}
	return n, head, tail
}

func (p *product) timesHalfPi(fraction float64) (head, tail float64) {
	whole := int64(math.Ldexp(fraction, -p.exponent))
	p.digits[p.last], p.digits[p.last+1] = int32(whole%base), int32(whole/base)
	top := p.last + 1
	for p.digits[top] == 0 {
		top--
	}
	var terms [len(p.digits)]float64 // the most significant first
	for i := range top + 1 {
		for k := 0; k < len(halfPiDigits) && k <= i; k++ {
			at := top - i + k
			terms[i] += mul(halfPiDigits[k], math.Ldexp(float64(p.digits[at]), p.exponent+digitBits*(at-p.last)))
		}
	}
	for i := top; i >= 0; i-- {
		head += terms[i]
	}
	tail = terms[0] - head
	for _, term := range terms[1 : top+1] {
		tail += term
	}
	return head, tail
}
