package intrinsic

import (
	"hash/crc32"

	"cortado/backend/amd64/asm"
)

// The registers of a checksum, once beginChecksum has run.
const checksumData, checksumLeft = rsi, rcx

// beginChecksum takes (int sum, byte[] data, int from, int count), or the same with an address for the array. The last
// argument may be the end instead.
func (g *generator) beginChecksum(direct, lastIsEnd bool) {
	data, from, last := rsi, rdx, rcx
	if direct {
		data, from, last = rdx, rcx, r8
	}
	g.MOVL(r9, last)
	if lastIsEnd {
		g.SUBL(r9, from)
		g.fallBackIf(asm.Below)
	}
	if !direct {
		g.needObjects(data)
		g.needRange(data, from, r9)
		g.elements(data, data)
	}
	g.LEAQ(checksumData, asm.Indexed(data, from, 1, 0))
	g.MOVL(checksumLeft, r9)
}

// consume runs body on each whole piece of some size.
func (g *generator) consume(size asm.Imm, body func()) {
	g.repeat(checksumLeft, size, func() {
		body()
		g.ADDQ(checksumData, size)
	})
}

// crc32Byte is CRC32's update(int crc, int b). Its other methods do well in Go.
func (g *generator) crc32Byte() {
	g.LEAQ(rdx, g.data(func() { g.Uint32(crc32.MakeTable(crc32.IEEE)[:]...) }))
	g.NOTL(rdi)
	g.XORL(rsi, rdi)
	g.MOVBLZX(rsi, rsi)
	g.SHRL(rdi, asm.Imm(8))
	g.XORL(rdi, asm.Indexed(rdx, rsi, 4, 0))
	g.NOTL(rdi)
	g.MOVL(rax, rdi)
	g.Return()
}

// crc32c hides the instruction's latency by taking three lanes of a long input at once.
func (g *generator) crc32c(direct bool) {
	const lane, word = 256, 8
	sums := [...]asm.Reg{rax, r8, r9}
	// A carry-less product with this, put through the instruction, moves a sum past a lane of zeros.
	pastLane := uint32(1) << 31
	for range 8*lane - 33 {
		pastLane = pastLane>>1 ^ crc32.Castagnoli&-(pastLane&1)
	}
	g.beginChecksum(direct, true)
	g.MOVL(rax, rdi)
	g.consume(lane*asm.Imm(len(sums)), func() {
		g.XORL(r8, r8)
		g.XORL(r9, r9)
		for at := 0; at < lane; at += word {
			for i, sum := range sums {
				g.CRC32Q(sum, asm.At(checksumData, int32(i*lane+at)))
			}
		}
		for _, sum := range sums[1:] {
			g.VMOVD(asm.X0, rax)
			g.VPCLMULQDQ(asm.X0, asm.X0, g.data(func() { g.Uint32(pastLane, 0, 0, 0) }), asm.Imm(0))
			g.VMOVQ(rdx, asm.X0)
			g.XORL(rax, rax)
			g.CRC32Q(rax, rdx)
			g.XORL(rax, sum)
		}
	})
	g.consume(word, func() { g.CRC32Q(rax, asm.At(checksumData, 0)) })
	g.consume(1, func() { g.CRC32B(rax, asm.At(checksumData, 0)) })
	g.Return()
}

// sumLanes sets a register to the sum of the ints in a vector, which it changes along with XMM1.
func (g *generator) sumLanes(to asm.Reg, vector asm.YMM) {
	low := asm.XMM(vector)
	g.VEXTRACTI128(asm.X1, vector, asm.Imm(1))
	for _, order := range [...]asm.Imm{0x4e, 0xb1} {
		g.VPADDD(low, low, asm.X1)
		g.VPSHUFD(asm.X1, low, order)
	}
	g.VPADDD(low, low, asm.X1)
	g.VMOVD(to, low)
}

func (g *generator) adler32(direct bool) {
	const modulus, longest = 65521, 173 * vectorSize // the most bytes whose sums fit in 32 bits
	const low, high, remaining = rdi, r8, r10
	const lows, earlier, highs, zero, weights, ones = asm.Y2, asm.Y3, asm.Y4, asm.Y5, asm.Y6, asm.Y7
	g.beginChecksum(direct, false)
	g.MOVL(remaining, checksumLeft)
	g.RORXL(high, low, asm.Imm(16))
	g.MOVWLZX(high, high)
	g.MOVWLZX(low, low)
	g.VPXOR(zero, zero, zero)
	g.VPBROADCASTD(ones, g.data(func() { g.Uint32(0x10001) }))
	g.VMOVDQU(weights, g.data(func() {
		for i := range byte(vectorSize) {
			g.Bytes(vectorSize - i)
		}
	}))
	run := g.Here()
	g.MOVL(checksumLeft, asm.Imm(longest))
	g.CMPL(remaining, checksumLeft)
	g.CMOVLCS(checksumLeft, remaining)
	g.SUBL(remaining, checksumLeft)
	g.VMOVD(asm.XMM(lows), low)
	g.VMOVD(asm.XMM(highs), high)
	g.VPXOR(earlier, earlier, earlier)
	g.consume(vectorSize, func() {
		g.VMOVDQU(asm.Y0, asm.At(checksumData, 0))
		g.VPADDD(earlier, earlier, lows)
		g.VPSADBW(asm.Y1, asm.Y0, zero)
		g.VPADDD(lows, lows, asm.Y1)
		g.VPMADDUBSW(asm.Y0, asm.Y0, weights)
		g.VPMADDWD(asm.Y0, asm.Y0, ones)
		g.VPADDD(highs, highs, asm.Y0)
	})
	g.VPSLLD(earlier, earlier, asm.Imm(5))
	g.VPADDD(highs, highs, earlier)
	g.sumLanes(low, lows)
	g.sumLanes(high, highs)
	g.consume(1, func() {
		g.MOVBLZX(rax, asm.At(checksumData, 0))
		g.ADDL(low, rax)
		g.ADDL(high, low)
	})
	g.MOVL(r9, asm.Imm(modulus))
	for _, sum := range [...]asm.Reg{low, high} {
		g.MOVL(rax, sum)
		g.XORL(rdx, rdx)
		g.DIVL(r9)
		g.MOVL(sum, rdx)
	}
	g.TESTL(remaining, remaining)
	g.JumpIf(asm.NotZero, run)
	g.SHLL(high, asm.Imm(16))
	g.LEAL(rax, asm.Indexed(low, high, 1, 0))
	g.returnFromVectors()
}
