package intrinsic

import (
	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/masm"
	"cortado/runtime/layout"
)

const (
	aesClass     = "com/sun/crypto/provider/AESCrypt"
	aesBlockSize = 16
	// aesLanes is how many independent blocks go through the rounds together.
	aesLanes = 8

	// The expanded key, as addresses, and the pattern that puts its ints in the instructions' byte order.
	aesKey, aesKeyEnd, aesKeyOrder = r12, r13, asm.X15
)

// loadKey finds the expanded key of an AESCrypt.
func (g *generator) loadKey(cipher asm.Reg) {
	g.MOVL(aesKey, masm.Field(cipher, g.fieldOf(g.needed, "K")))
	g.needObjects(aesKey)
	g.MOVL(aesKeyEnd, masm.Field(aesKey, layout.ArrayLength))
	g.elements(aesKey, aesKey)
	g.LEAQ(aesKeyEnd, asm.Indexed(aesKey, aesKeyEnd, 4, 0))
	g.VMOVDQU(aesKeyOrder, g.byteReversal(4))
}

// aes runs the cipher on the blocks in the first few vector registers. It changes RAX and XMM14. A key for decrypting has
// its last round first.
func (g *generator) aes(blocks int, decrypt bool) {
	const roundKey = asm.X14
	round := func(op asm.Op, key asm.Mem) {
		g.VMOVDQU(roundKey, key)
		g.VPSHUFB(roundKey, roundKey, aesKeyOrder)
		for i := range asm.XMM(blocks) {
			g.Emit(op, i, i, roundKey)
		}
	}
	middle, last, skipped, lastKey := asm.VAESENC, asm.VAESENCLAST, int32(0), asm.At(aesKeyEnd, -aesBlockSize)
	if decrypt {
		middle, last, skipped, lastKey = asm.VAESDEC, asm.VAESDECLAST, aesBlockSize, asm.At(aesKey, 0)
	}
	round(asm.VPXOR, asm.At(aesKey, skipped))
	g.LEAQ(rax, asm.At(aesKey, 2*aesBlockSize))
	next := g.Here()
	round(middle, asm.At(rax, skipped-aesBlockSize))
	g.ADDQ(rax, asm.Imm(aesBlockSize))
	g.CMPQ(rax, aesKeyEnd)
	g.JumpIf(asm.Below, next)
	round(last, lastKey)
}

// aesBlock is AESCrypt's (byte[] in, int inAt, byte[] out, int outAt).
func (g *generator) aesBlock(decrypt bool) {
	g.needBlock(rsi, rdx, aesBlockSize)
	g.needBlock(rcx, r8, aesBlockSize)
	g.loadKey(rdi)
	g.elementAt(rsi, rsi, rdx, 1)
	g.elementAt(rcx, rcx, r8, 1)
	g.VMOVDQU(asm.X0, asm.At(rsi, 0))
	g.aes(1, decrypt)
	g.VMOVDQU(asm.At(rcx, 0), asm.X0)
	g.Return()
}

// The registers of a mode's (byte[] in, int inAt, int length, byte[] out, int outAt), once beginMode has run.
const modeIn, modeLeft, modeOut, modeLength = rsi, rcx, r8, r10

// beginMode falls back unless the receiver's cipher is AES and the ranges are sound.
func (g *generator) beginMode() {
	g.MOVL(r10, masm.Field(rdi, g.field("embeddedCipher")))
	g.CMPL(masm.Field(r10, layout.ObjectClass), asm.Imm(layout.IDOf(g.needed)))
	g.fallBackIf(asm.NotEqual)
	g.needObjects(modeIn, modeOut)
	g.needRange(modeIn, rdx, modeLeft)
	g.needRange(modeOut, r9, modeLeft)
	g.loadKey(r10)
	g.elementAt(modeIn, modeIn, rdx, 1)
	g.elementAt(modeOut, modeOut, r9, 1)
	g.MOVL(modeLength, modeLeft)
}

// inBlocks runs body on as many groups of some blocks as are left.
func (g *generator) inBlocks(blocks int, body func()) {
	size := asm.Imm(blocks * aesBlockSize)
	g.repeat(modeLeft, size, func() {
		body()
		g.ADDQ(modeIn, size)
		g.ADDQ(modeOut, size)
	})
}

func blockAt(data asm.Reg, i asm.XMM) asm.Mem { return asm.At(data, int32(i)*aesBlockSize) }

// fieldElements loads the address of the elements of an array in a field of the receiver.
func (g *generator) fieldElements(to asm.Reg, name string) {
	g.MOVL(to, masm.Field(rdi, g.field(name)))
	g.elements(to, to)
}

// chain is CipherBlockChaining's implEncrypt and implDecrypt.
func (g *generator) chain(decrypt bool) {
	const previous, register = asm.X13, r9
	g.TESTL(modeLeft, asm.Imm(aesBlockSize-1))
	g.fallBackIf(asm.NotZero)
	g.beginMode()
	g.fieldElements(register, "r")
	g.VMOVDQU(previous, asm.At(register, 0))
	if !decrypt {
		g.inBlocks(1, func() {
			g.VPXOR(asm.X0, previous, blockAt(modeIn, 0))
			g.aes(1, false)
			g.VMOVDQU(blockAt(modeOut, 0), asm.X0)
			g.VMOVDQU(previous, asm.X0)
		})
	}
	for _, blocks := range [...]asm.XMM{aesLanes, 1} {
		if !decrypt {
			break
		}
		g.inBlocks(int(blocks), func() {
			for i := range blocks {
				g.VMOVDQU(i, blockAt(modeIn, i))
			}
			g.aes(int(blocks), true)
			for i := range blocks {
				g.VPXOR(i, i, previous)
				g.VMOVDQU(previous, blockAt(modeIn, i))
				g.VMOVDQU(blockAt(modeOut, i), i)
			}
		})
	}
	g.VMOVDQU(asm.At(register, 0), previous)
	g.MOVL(rax, modeLength)
	g.Return()
}

// counterMode is CounterMode's implCrypt. The object keeps the last block of key stream, and how much of it is used.
func (g *generator) counterMode() {
	const counter, stream, used, high, low = r9, rdx, rbx, r11, rax
	usedField := masm.Field(rdi, g.field("used"))
	g.beginMode()
	g.fieldElements(counter, "counter")
	g.fieldElements(stream, "encryptedCounter")
	g.MOVL(used, usedField)
	encryptCounters := func(blocks asm.XMM) {
		g.MOVBEQQ(high, asm.At(counter, 0))
		g.MOVBEQQ(low, asm.At(counter, 8))
		reversal := g.byteReversal(aesBlockSize)
		for i := range blocks {
			g.VMOVQ(i, low)
			g.VPINSRQ(i, i, high, asm.Imm(1))
			g.VPSHUFB(i, i, reversal)
			g.ADDQ(low, asm.Imm(1))
			g.ADCQ(high, asm.Imm(0))
		}
		g.MOVBEQQ(asm.At(counter, 0), high)
		g.MOVBEQQ(asm.At(counter, 8), low)
		g.aes(int(blocks), false)
	}
	test, done, oneByte := g.Here(), g.NewLabel(), g.NewLabel()
	g.CMPL(used, asm.Imm(aesBlockSize))
	g.JumpIf(asm.Below, oneByte)
	for _, blocks := range [...]asm.XMM{aesLanes, 1} {
		g.inBlocks(int(blocks), func() {
			encryptCounters(blocks)
			for i := range blocks {
				g.VPXOR(i, i, blockAt(modeIn, i))
				g.VMOVDQU(blockAt(modeOut, i), i)
			}
		})
	}
	g.JumpIf(asm.Zero, done)
	encryptCounters(1)
	g.VMOVDQU(asm.At(stream, 0), asm.X0)
	g.XORL(used, used)

	g.Bind(oneByte)
	g.SUBL(modeLeft, asm.Imm(1))
	g.JumpIf(asm.Below, done)
	g.MOVBLZX(rax, asm.Indexed(stream, used, 1, 0))
	g.XORB(rax, asm.At(modeIn, 0))
	g.MOVB(asm.At(modeOut, 0), rax)
	for _, r := range [...]asm.Reg{used, modeIn, modeOut} {
		g.INCQ(r)
	}
	g.Jump(test)
	g.Bind(done)
	g.MOVL(usedField, used)
	g.MOVL(rax, modeLength)
	g.Return()
}

// ghash is (byte[] data, int at, int blocks, long[] state, long[] key). Field elements are kept with their bits reversed, as
// GCM writes them. The key is divided by x beforehand, which makes up for a reversed product being one bit short.
func (g *generator) ghash() {
	const data, blocks, state, key = rdi, rdx, rcx, r8
	const hash, low, middle, high, block, scratch, polynomial, firstPower = asm.X0, asm.X1, asm.X2, asm.X3, asm.X4, asm.X5, asm.X6, asm.X8
	const swapHalves, group = asm.Imm(0x4e), 4
	g.needObjects(data, state, key)
	g.MOVL(r9, blocks)
	g.SHLQ(r9, asm.Imm(4))
	g.needRange(data, rsi, r9)
	g.elementAt(data, data, rsi, 1)
	g.elements(state, state)
	g.elements(key, key)
	reversal := g.byteReversal(aesBlockSize)
	g.VMOVDQU(polynomial, g.data(func() { g.Uint64(1, 0xc2<<56) }))

	g.MOVQ(r9, asm.At(key, 0))
	g.MOVQ(r10, asm.At(key, 8))
	g.ADDQ(r10, r10)
	g.ADCQ(r9, r9)
	g.SBBQ(rax, rax)
	g.VMOVQ(firstPower, r10)
	g.VPINSRQ(firstPower, firstPower, r9, asm.Imm(1))
	g.VMOVQ(scratch, rax)
	g.VPBROADCASTQ(scratch, scratch)
	g.VPAND(scratch, scratch, polynomial)
	g.VPXOR(firstPower, firstPower, scratch)

	// sumProducts sets result to the sum of count products, of which factors gives each pair.
	sumProducts := func(result asm.XMM, count asm.XMM, factors func(i asm.XMM) (x, y asm.XMM)) {
		for _, sum := range [...]asm.XMM{low, middle, high} {
			g.VPXOR(sum, sum, sum)
		}
		for i := range count {
			x, y := factors(i)
			for halves, sum := range [...]asm.XMM{low, middle, middle, high} {
				g.VPCLMULQDQ(scratch, x, y, asm.Imm(halves&1|halves&2<<3))
				g.VPXOR(sum, sum, scratch)
			}
		}
		for _, fold := range [...][2]asm.XMM{{low, middle}, {middle, high}} {
			g.VPCLMULQDQ(scratch, fold[0], polynomial, asm.Imm(0x10))
			g.VPSHUFD(fold[0], fold[0], swapHalves)
			g.VPXOR(fold[1], fold[1], fold[0])
			g.VPXOR(fold[1], fold[1], scratch)
		}
		g.VMOVDQU(result, high)
	}
	fewBlocks := g.NewLabel()
	g.VPSHUFD(hash, asm.At(state, 0), swapHalves)
	g.CMPL(blocks, asm.Imm(2*group))
	g.JumpIf(asm.Below, fewBlocks)
	for i := asm.XMM(1); i < group; i++ {
		sumProducts(firstPower+i, 1, func(asm.XMM) (x, y asm.XMM) { return firstPower, firstPower + i - 1 })
	}
	for _, count := range [...]asm.XMM{group, 1} {
		if count == 1 {
			g.Bind(fewBlocks)
		}
		g.repeat(blocks, asm.Imm(count), func() {
			sumProducts(hash, count, func(i asm.XMM) (x, y asm.XMM) {
				g.VMOVDQU(block, blockAt(data, i))
				g.VPSHUFB(block, block, reversal)
				if i == 0 {
					g.VPXOR(block, block, hash)
				}
				return block, firstPower + count - 1 - i
			})
			g.ADDQ(data, asm.Imm(count*aesBlockSize))
		})
	}
	g.VPSHUFD(hash, hash, swapHalves)
	g.VMOVDQU(asm.At(state, 0), hash)
	g.Return()
}
