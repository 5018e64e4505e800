package intrinsic

import (
	"math"
	"math/big"

	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/masm"
)

// needBlock falls back unless an array has size bytes from an index. It changes RAX.
func (g *generator) needBlock(array, at asm.Reg, size int32) {
	g.needObjects(array)
	g.LEAQ(rax, asm.At(at, size))
	g.needLength(array, rax)
}

// byteReversal returns the PSHUFB pattern that reverses each group of size bytes.
func (g *generator) byteReversal(size byte) asm.Mem {
	return g.data(func() {
		for i := range byte(16) {
			g.Bytes(i ^ (size - 1))
		}
	})
}

// The registers of the digests' implCompress0(byte[] data, int at), once beginDigest has run.
const digestState, digestData = rdi, rsi

// The sizes of the digests' blocks.
const smallBlock, largeBlock = 64, 128

func (g *generator) beginDigest(blockSize int32) {
	g.needBlock(rsi, rdx, blockSize)
	g.elementAt(digestData, rsi, rdx, 1)
	g.MOVL(digestState, masm.Field(rdi, g.field("state")))
	g.elements(digestState, digestState)
}

// words returns the register that holds the i'th group of four words of a message schedule.
func words(i int) asm.XMM { return asm.X8 + asm.XMM(i&3) }

func (g *generator) loadWords(reversal byte) {
	pattern := g.byteReversal(reversal)
	for i := range 4 {
		g.MOVOU(words(i), asm.At(digestData, int32(16*i)))
		g.PSHUFB(words(i), pattern)
	}
}

func (g *generator) sha1() {
	const abcd, e, earlier, savedABCD, savedE = asm.X1, asm.X2, asm.X3, asm.X4, asm.X5
	const reverse, groups = asm.Imm(0x1b), 20
	g.beginDigest(smallBlock)
	g.loadWords(16)
	g.MOVOU(abcd, asm.At(digestState, 0))
	g.PSHUFD(abcd, abcd, reverse)
	g.MOVL(savedE, asm.At(digestState, 16))
	g.PSLLO(savedE, asm.Imm(12))
	g.MOVO(savedABCD, abcd)
	for i := range groups {
		if i >= 4 {
			g.SHA1MSG1(words(i), words(i+1))
			g.PXOR(words(i), words(i+2))
			g.SHA1MSG2(words(i), words(i+3))
		}
		if i == 0 {
			g.MOVO(e, savedE)
			g.PADDL(e, words(i))
		} else {
			g.MOVO(e, earlier)
			g.SHA1NEXTE(e, words(i))
		}
		g.MOVO(earlier, abcd)
		g.SHA1RNDS4(abcd, e, asm.Imm(i/5))
	}
	g.SHA1NEXTE(earlier, savedE)
	g.PADDL(abcd, savedABCD)
	g.PSHUFD(abcd, abcd, reverse)
	g.MOVOU(asm.At(digestState, 0), abcd)
	g.PEXTRD(asm.At(digestState, 16), earlier, asm.Imm(3))
	g.Return()
}

// shaConstants returns the first 64 bits of the fractions of the cube roots of the first primes.
func shaConstants(count int) (constants []uint64) {
	const fractionBits, wholeBits = 64, 3
	var limit, cube big.Int
	for n := big.NewInt(2); len(constants) < count; n.Add(n, big.NewInt(1)) {
		if !n.ProbablyPrime(0) {
			continue
		}
		limit.Lsh(n, 3*fractionBits)
		root := new(big.Int)
		for bit := fractionBits + wholeBits - 1; bit >= 0; bit-- {
			if root.SetBit(root, bit, 1); cube.Mul(cube.Mul(root, root), root).Cmp(&limit) > 0 {
				root.SetBit(root, bit, 0)
			}
		}
		constants = append(constants, uint64(root.Bits()[0]))
	}
	return constants
}

func (g *generator) sha256() {
	const abef, cdgh, savedABEF, savedCDGH, scratch = asm.X1, asm.X2, asm.X3, asm.X4, asm.X5
	const swapPairs, groups = asm.Imm(0xb1), 16
	first, second := asm.At(digestState, 0), asm.At(digestState, 16)
	constants := g.data(func() {
		for _, constant := range shaConstants(4 * groups) {
			g.Uint32(uint32(constant >> 32))
		}
	})
	g.beginDigest(smallBlock)
	g.loadWords(4)
	g.VPSHUFD(scratch, first, swapPairs)
	g.VPSHUFD(cdgh, second, swapPairs)
	g.VPUNPCKLQDQ(abef, cdgh, scratch)
	g.VPUNPCKHQDQ(cdgh, cdgh, scratch)
	g.MOVO(savedABEF, abef)
	g.MOVO(savedCDGH, cdgh)
	for i := range groups {
		if i >= 4 {
			g.SHA256MSG1(words(i), words(i+1))
			g.VPALIGNR(scratch, words(i+3), words(i+2), asm.Imm(4))
			g.PADDL(words(i), scratch)
			g.SHA256MSG2(words(i), words(i+3))
		}
		g.VPADDD(asm.X0, words(i), constants.Plus(int32(16*i)))
		g.SHA256RNDS2(cdgh, abef, asm.X0)
		g.PSHUFD(asm.X0, asm.X0, asm.Imm(0x0e))
		g.SHA256RNDS2(abef, cdgh, asm.X0)
	}
	g.PADDL(abef, savedABEF)
	g.PADDL(cdgh, savedCDGH)
	g.VPUNPCKHQDQ(scratch, abef, cdgh)
	g.VPUNPCKLQDQ(cdgh, abef, cdgh)
	g.PSHUFD(scratch, scratch, swapPairs)
	g.PSHUFD(cdgh, cdgh, swapPairs)
	g.MOVOU(first, scratch)
	g.MOVOU(second, cdgh)
	g.Return()
}

func (g *generator) md5() {
	const mixed, other, steps = rax, rcx, 64
	rotations := [4][4]asm.Imm{{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}}
	state := [...]asm.Reg{r8, r9, r10, r11}
	g.beginDigest(smallBlock)
	for i, r := range state {
		g.MOVL(r, asm.At(digestState, int32(4*i)))
	}
	for i := range steps {
		a, b, c, d := state[-i&3], state[(1-i)&3], state[(2-i)&3], state[(3-i)&3]
		word := [...]int{i, 5*i + 1, 3*i + 5, 7 * i}[i/16] & 15
		g.ADDL(a, asm.Imm(int32(uint32(math.Abs(math.Sin(float64(i+1)))*(1<<32)))))
		g.ADDL(a, asm.At(digestData, int32(4*word)))
		g.MOVL(mixed, d)
		switch i / 16 { // b is the result of the step before, so each of these uses it as late as it can
		case 0:
			g.XORL(mixed, c)
			g.ANDL(mixed, b)
			g.XORL(mixed, d)
		case 1:
			g.ANDNL(other, d, c)
			g.ADDL(a, other)
			g.ANDL(mixed, b)
		case 2:
			g.XORL(mixed, c)
			g.XORL(mixed, b)
		default:
			g.NOTL(mixed)
			g.ORL(mixed, b)
			g.XORL(mixed, c)
		}
		g.ADDL(a, mixed)
		g.ROLL(a, rotations[i/16][i&3])
		g.ADDL(a, b)
	}
	for i, r := range state {
		g.ADDL(asm.At(digestState, int32(4*i)), r)
	}
	g.Return()
}

// sha512 extends the message two words at a time in vector registers, while the rounds run in the general ones.
func (g *generator) sha512() {
	const rounds = 80
	state := [...]asm.Reg{r8, r9, r10, r11, r12, r13, rbx, rdx}
	constants := g.data(func() { g.Uint64(shaConstants(rounds)...) })
	pair := func(i int) asm.XMM { return asm.X8 + asm.XMM(i&7) }
	g.beginDigest(largeBlock)
	reversal := g.byteReversal(8)
	for i, r := range state {
		g.MOVQ(r, asm.At(digestState, int32(8*i)))
		g.VMOVDQU(pair(i), asm.At(digestData, int32(16*i)))
		g.VPSHUFB(pair(i), pair(i), reversal)
	}
	for i := range rounds / 2 {
		g.VPADDQ(asm.X0, pair(i), constants.Plus(int32(16*i)))
		g.VMOVDQU(masm.Scratch(0), asm.X0)
		if i+len(state) < rounds/2 {
			g.VPALIGNR(asm.X0, pair(i+1), pair(i), asm.Imm(8))
			g.addSigma(pair(i), asm.X0, 1, 8, 7)
			g.VPALIGNR(asm.X0, pair(i+5), pair(i+4), asm.Imm(8))
			g.VPADDQ(pair(i), pair(i), asm.X0)
			g.addSigma(pair(i), pair(i+7), 19, 61, 6)
		}
		for half := range 2 {
			g.sha512Round(func(letter int) asm.Reg { return state[(letter-2*i-half)&7] }, masm.Scratch(half))
		}
	}
	for i, r := range state {
		g.ADDQ(asm.At(digestState, int32(8*i)), r)
	}
	g.Return()
}

// addSigma adds to each word of sum the exclusive or of x rotated twice and shifted once.
func (g *generator) addSigma(sum, x asm.XMM, first, second, shift asm.Imm) {
	g.VPSRLQ(asm.X1, x, shift)
	for _, rotation := range [...]asm.Imm{first, second} {
		g.VPSRLQ(asm.X2, x, rotation)
		g.VPXOR(asm.X1, asm.X1, asm.X2)
		g.VPSLLQ(asm.X2, x, 64-rotation)
		g.VPXOR(asm.X1, asm.X1, asm.X2)
	}
	g.VPADDQ(sum, sum, asm.X1)
}

func (g *generator) sha512Round(variable func(letter int) asm.Reg, word asm.Mem) {
	a, b, c, d, e, f, gee, h := variable(0), variable(1), variable(2), variable(3), variable(4), variable(5), variable(6), variable(7)
	addRotations := func(x asm.Reg, first asm.Imm, others ...asm.Imm) {
		g.RORXQ(rax, x, first)
		for _, rotation := range others {
			g.RORXQ(rcx, x, rotation)
			g.XORQ(rax, rcx)
		}
		g.ADDQ(h, rax)
	}
	addAnd := func(x, y asm.Reg) {
		g.MOVQ(rax, x)
		g.ANDQ(rax, y)
		g.ADDQ(h, rax)
	}
	g.ADDQ(h, word)
	g.ANDNQ(rax, e, gee)
	g.ADDQ(h, rax)
	addAnd(e, f)
	addRotations(e, 14, 18, 41)
	g.ADDQ(d, h)
	addAnd(b, c)
	g.MOVQ(rsi, b)
	g.XORQ(rsi, c)
	addAnd(a, rsi)
	addRotations(a, 28, 34, 39)
}
