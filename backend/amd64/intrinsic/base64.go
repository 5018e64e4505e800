package intrinsic

import "cortado/backend/amd64/asm"

// Base64's encodeBlock is (byte[] source, int from, int end, byte[] target, int at, boolean isURL).
const base64Source, base64From, base64End, base64Target, base64At, base64IsURL = rsi, rdx, rcx, r8, r9, r10

// The registers once beginBase64 has run. The source and target are then addresses.
const base64Groups, base64Table = rcx, r11

const base64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"

// A group of three bytes makes four digits.
const groupBytes, groupDigits = 3, 4

// beginBase64 checks the ranges, counts the groups and selects the alphabet.
func (g *generator) beginBase64() {
	const groups, size = r12, r13
	g.needCharacters(1, base64Source, base64End)
	g.needObjects(base64Target)
	g.MOVL(groups, base64End)
	g.SUBL(groups, base64From)
	g.fallBackIf(asm.Below)
	g.MOVL(rax, asm.Imm(1<<33/groupBytes+1))
	g.IMULQ(groups, rax)
	g.SHRQ(groups, asm.Imm(33))
	g.IMUL3Q(size, groups, asm.Imm(groupDigits))
	g.needRange(base64Target, base64At, size)
	g.MOVL(base64Groups, groups)
	g.elementAt(base64Source, base64Source, base64From, 1)
	g.elementAt(base64Target, base64Target, base64At, 1)
	g.LEAQ(base64Table, g.data(func() { g.Bytes([]byte(base64Digits + "+/")...) }))
	g.LEAQ(rax, g.data(func() { g.Bytes([]byte(base64Digits + "-_")...) }))
	g.TESTL(base64IsURL, base64IsURL)
	g.CMOVQNE(base64Table, rax)
}

// splat fills a vector with an int, and inLanes fills both its halves with 16 bytes.
func (g *generator) splat(to asm.YMM, value uint32) {
	g.VPBROADCASTD(to, g.data(func() { g.Uint32(value) }))
}

func (g *generator) inLanes(to asm.YMM, bytes ...byte) {
	g.VBROADCASTI128(to, g.data(func() { g.Bytes(bytes...) }))
}

func (g *generator) base64Advance(groups asm.Imm) {
	g.ADDQ(base64Source, groups*groupBytes)
	g.ADDQ(base64Target, groups*groupDigits)
}

func (g *generator) encodeBase64() {
	const groupsInVector = vectorSize / 4
	const spread, digit, rest, sixBits, next = asm.Y2, asm.Y3, asm.Y4, asm.Y5, asm.Y6
	g.beginBase64()
	g.inLanes(spread, 2, 1, 0, 0, 5, 4, 3, 0, 8, 7, 6, 0, 11, 10, 9, 0)
	g.splat(next, 0x10101010)
	g.repeat(base64Groups, groupsInVector, func() {
		g.VMOVDQU(asm.X0, asm.At(base64Source, 0))
		g.VINSERTI128(asm.Y0, asm.Y0, asm.At(base64Source, 12), asm.Imm(1))
		g.VPSHUFB(asm.Y0, asm.Y0, spread)
		g.VPXOR(rest, rest, rest)
		for i := range 4 { // move each group's i'th six bits to its i'th byte
			if shift := asm.Imm(18 - 14*i); shift > 0 {
				g.VPSRLD(digit, asm.Y0, shift)
			} else {
				g.VPSLLD(digit, asm.Y0, -shift)
			}
			g.splat(sixBits, 0x3f<<(8*i))
			g.VPAND(digit, digit, sixBits)
			g.VPOR(rest, rest, digit)
		}
		for row := range int32(4) { // each row of the alphabet replaces the earlier ones where the index reaches it
			g.VBROADCASTI128(digit, asm.At(base64Table, 16*row))
			g.VPSHUFB(digit, digit, rest)
			g.VPBLENDVB(asm.Y0, digit, asm.Y0, rest)
			g.VPSUBB(rest, rest, next)
		}
		g.VMOVDQU(asm.At(base64Target, 0), asm.Y0)
		g.base64Advance(groupsInVector)
	})
	g.repeat(base64Groups, 1, func() {
		g.MOVBELL(rdx, asm.At(base64Source, 0))
		for i := range int32(4) {
			g.RORXL(rax, rdx, asm.Imm(26-6*i))
			g.ANDL(rax, asm.Imm(0x3f))
			g.MOVBLZX(rax, asm.Indexed(base64Table, rax, 1, 0))
			g.MOVB(asm.At(base64Target, i), rax)
		}
		g.base64Advance(1)
	})
	g.returnFromVectors()
}
