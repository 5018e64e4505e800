package intrinsic

import (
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

func (g *generator) beginDigest() {
	const blockSize = 64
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
	g.beginDigest()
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

// sha256Constants returns the first 32 bits of the fractions of the cube roots of the first 64 primes.
func sha256Constants() (constants []uint32) {
	var limit, cube big.Int
	for n := int64(2); len(constants) < 64; n++ {
		if !big.NewInt(n).ProbablyPrime(0) {
			continue
		}
		limit.Lsh(big.NewInt(n), 3*32)
		root := int64(0)
		for bit := int64(1) << 35; bit != 0; bit >>= 1 {
			if try := big.NewInt(root | bit); cube.Mul(cube.Mul(try, try), try).Cmp(&limit) <= 0 {
				root |= bit
			}
		}
		constants = append(constants, uint32(root))
	}
	return constants
}

func (g *generator) sha256() {
	const abef, cdgh, savedABEF, savedCDGH, scratch = asm.X1, asm.X2, asm.X3, asm.X4, asm.X5
	const swapPairs, groups = asm.Imm(0xb1), 16
	first, second := asm.At(digestState, 0), asm.At(digestState, 16)
	constants := g.data(func() { g.Uint32(sha256Constants()...) })
	g.beginDigest()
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
