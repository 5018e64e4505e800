package intrinsic

import (
	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/masm"
	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
)

// BigInteger keeps a magnitude as ints, the most significant first. These routines take two at a time as a 64-bit limb, so a
// number is known by the address of its end, and its limbs run downwards from there. With an odd number of ints, the top limb
// takes in the four bytes before the array's first element, which are always zero. They need BMI2 and ADX.

const limbSize = 8

// A limbs emits arithmetic on numbers in one of two formats.
type limbs struct {
	*generator
	// inArray says that each limb has its halves exchanged, as in an int[]; otherwise the numbers are working copies.
	inArray bool
}

// The registers of limbs' routines. The multiplier is in RDX, and RAX, RBX, R12 and R13 are scratch.
const (
	rowTarget, rowSource, rowCount, rowCarry = rdi, rsi, rcx, r8
	// These three are left alone by addRow.
	outerSource, outerTarget, outerCount = r9, r10, r11
)

// What the routines keep in Thread.Scratch.
var (
	innerEnd, innerCount = masm.Scratch(0), masm.Scratch(1)
	targetStart          = masm.Scratch(2) // nothing is stored in a limb that starts below this, which would be zero
	bigResult            = masm.Scratch(3)
)

func limb(end asm.Reg, i int32) asm.Mem { return asm.At(end, -(i+1)*limbSize) }

// load and store keep the flags. store may change the register.
func (l limbs) load(to asm.Reg, from asm.Mem) {
	if l.inArray {
		l.RORXQ(to, from, asm.Imm(32))
	} else {
		l.MOVQ(to, from)
	}
}

func (l limbs) store(to asm.Mem, from asm.Reg) {
	if l.inArray {
		l.RORXQ(from, from, asm.Imm(32))
	}
	l.MOVQ(to, from)
}

// operand returns a limb as an instruction can use it.
func (l limbs) operand(from asm.Mem, scratch asm.Reg) asm.Operand {
	if !l.inArray {
		return from
	}
	l.load(scratch, from)
	return scratch
}

// storeTop stores what may be the top limb of a product, if there is room for it.
func (l limbs) storeTop(end, value asm.Reg) {
	done := l.NewLabel()
	l.CMPQ(end, targetStart)
	l.JumpIf(asm.Below, done)
	l.store(limb(end, 0), value)
	l.Bind(done)
}

// setTargetStart records that a product begins at an address, which it changes.
func (l limbs) setTargetStart(start asm.Reg) {
	l.ADDQ(start, asm.Imm(limbSize/2))
	l.MOVQ(targetStart, start)
}

// addRow adds RDX times rowCount limbs of rowSource to rowTarget. It leaves the carry in rowCarry, and rowTarget after them.
func (l limbs) addRow() {
	const low, zero = rax, r13
	l.XORL(rowCarry, rowCarry)
	for _, unroll := range [...]int32{8, 2, 1} {
		l.repeat(rowCount, asm.Imm(unroll), func() {
			carry, high := rowCarry, rbx
			l.XORL(zero, zero)
			for i := range unroll {
				l.MULXQ(high, low, l.operand(limb(rowSource, i), low))
				l.ADCXQ(low, carry)
				l.ADOXQ(low, l.operand(limb(rowTarget, i), r12))
				l.store(limb(rowTarget, i), low)
				carry, high = high, carry
			}
			l.ADCXQ(carry, zero)
			l.ADOXQ(carry, zero)
			if carry != rowCarry {
				l.MOVQ(rowCarry, carry)
			}
			l.SUBQ(rowSource, asm.Imm(unroll*limbSize))
			l.SUBQ(rowTarget, asm.Imm(unroll*limbSize))
		})
	}
}

// clear zeroes the innerCount lowest limbs of outerTarget. The limbs above are stored before they are read.
func (l limbs) clear() {
	l.MOVQ(rowCount, innerCount)
	l.MOVQ(rowTarget, outerTarget)
	l.repeat(rowCount, 1, func() {
		l.SUBQ(rowTarget, asm.Imm(limbSize))
		l.MOVQ(asm.At(rowTarget, 0), asm.Imm(0))
	})
}

// rows runs a row of the inner number for each of outerCount limbs, with the multiplier that begin loads.
func (l limbs) rows(begin, end func()) {
	l.repeat(outerCount, 1, func() {
		l.MOVQ(rowTarget, outerTarget)
		l.MOVQ(rowSource, innerEnd)
		l.MOVQ(rowCount, innerCount)
		begin()
		l.addRow()
		end()
		l.SUBQ(outerTarget, asm.Imm(limbSize))
	})
}

// multiply sets outerTarget to the product of outerSource and the inner number.
func (l limbs) multiply() {
	l.clear()
	l.rows(func() { l.load(rdx, limb(outerSource, 0)) }, func() {
		l.storeTop(rowTarget, rowCarry)
		l.SUBQ(outerSource, asm.Imm(limbSize))
	})
}

// square sets outerTarget to the square of the inner number: the products of different limbs, doubled, plus each limb's square.
func (l limbs) square() {
	l.clear()
	l.PUSHQ(outerTarget)
	l.MOVQ(outerSource, innerEnd)
	l.MOVQ(outerCount, innerCount)
	l.repeat(outerCount, 1, func() {
		l.load(rdx, limb(outerSource, 0))
		l.SUBQ(outerSource, asm.Imm(limbSize))
		l.MOVQ(rowSource, outerSource)
		l.LEAQ(rowTarget, limb(outerTarget, 0))
		l.MOVQ(rowCount, outerCount)
		l.addRow()
		l.storeTop(rowTarget, rowCarry)
		l.SUBQ(outerTarget, asm.Imm(2*limbSize))
	})

	const low, high, first, second, top = rax, rbx, r12, r13, r9
	l.POPQ(rowTarget)
	l.MOVQ(rowSource, innerEnd)
	l.MOVQ(rowCount, innerCount)
	l.XORL(rowCarry, rowCarry)
	l.repeat(rowCount, 1, func() {
		l.load(rdx, limb(rowSource, 0))
		l.MULXQ(high, low, rdx)
		l.load(first, limb(rowTarget, 0))
		l.load(second, limb(rowTarget, 1))
		l.XORL(top, top)
		l.ADDQ(low, rowCarry)
		l.ADCQ(high, top)
		for _, addend := range [...][2]asm.Reg{{first, second}, {low, high}} {
			l.ADDQ(first, addend[0])
			l.ADCQ(second, addend[1])
			l.ADCQ(top, asm.Imm(0))
		}
		l.MOVL(rowCarry, top)
		l.store(limb(rowTarget, 0), first)
		l.SUBQ(rowTarget, asm.Imm(limbSize))
		l.storeTop(rowTarget, second)
		l.SUBQ(rowTarget, asm.Imm(limbSize))
		l.SUBQ(rowSource, asm.Imm(limbSize))
	})
}

// needInts falls back unless an array has count ints, and that is at least one. It changes RAX.
func (g *generator) needInts(array, count asm.Reg) {
	g.needObjects(array, count)
	g.MOVL(rax, count)
	g.needLength(array, rax)
}

// toLimbs turns an array and a count of ints into the address of a number's end and a count of limbs.
func (g *generator) toLimbs(array, count asm.Reg) {
	g.elementAt(array, array, count, 4)
	g.INCL(count)
	g.SHRL(count, asm.Imm(1))
}

// setProduct makes the first count ints of an array the target of a multiplication, and the routine's result.
func (l limbs) setProduct(array, count asm.Reg) {
	l.MOVQ(bigResult, array)
	l.elementAt(outerTarget, array, count, 4)
	l.elements(rax, array)
	l.setTargetStart(rax)
}

func (g *generator) returnProduct() {
	g.MOVL(rax, bigResult)
	g.Return()
}

// multiplyToLen is (int[] x, int xLength, int[] y, int yLength, int[] product), and makes the product's array if it must.
func (g *generator) multiplyToLen() {
	const x, xLength, y, yLength, product, productSlot, length, class = rdi, rsi, rdx, rcx, r8, 4, r11, r12
	l, ready, ordered := limbs{g, true}, g.NewLabel(), g.NewLabel()
	g.needInts(x, xLength)
	g.needInts(y, yLength)
	g.LEAL(length, asm.Indexed(xLength, yLength, 1, 0))
	allocate := g.Cold(func() {
		g.MOVL(class, asm.Imm(g.globals.ArrayClasses[bytecode.Int].ID()))
		g.NewArray(r13, rax, length, class, 2, g.Cold(func() {
			g.SetOperands(class, length, asm.Imm(productSlot))
			g.JumpExternal(g.Linker.Exit(layout.ServiceSupplyArray))
		}))
		g.MOVL(product, r13)
		g.Jump(ready)
	})
	g.TESTL(product, product)
	g.JumpIf(asm.Zero, allocate)
	g.CMPL(length, masm.Field(product, layout.ArrayLength))
	g.JumpIf(asm.Above, allocate)
	g.Bind(ready)
	l.setProduct(product, length)
	g.CMPL(xLength, yLength)
	g.JumpIf(asm.BelowEqual, ordered)
	g.XCHGL(x, y)
	g.XCHGL(xLength, yLength)
	g.Bind(ordered)
	g.toLimbs(x, xLength)
	g.toLimbs(y, yLength)
	g.MOVQ(outerSource, x)
	g.MOVL(outerCount, xLength)
	g.MOVQ(innerEnd, y)
	g.MOVQ(innerCount, yLength)
	l.multiply()
	g.returnProduct()
}

// squareToLen is (int[] x, int length, int[] product, int productLength).
func (g *generator) squareToLen() {
	l := limbs{g, true}
	g.needInts(rdi, rsi)
	g.needInts(rdx, rcx)
	g.LEAL(rax, asm.Indexed(rsi, rsi, 1, 0))
	g.CMPL(rax, rcx)
	g.fallBackIf(asm.NotEqual)
	l.setProduct(rdx, rcx)
	g.toLimbs(rdi, rsi)
	g.MOVQ(innerEnd, rdi)
	g.MOVQ(innerCount, rsi)
	l.square()
	g.returnProduct()
}

// montgomeryInts is the most ints that BigInteger gives to Montgomery multiplication.
const montgomeryInts = 512

// montgomery is (int[] a, int[] b, int[] modulus, int length, long inverse, int[] product), or the same without b for a square.
// The result fits in length ints, but may not be below the modulus; BigInteger reduces it at the end.
func (g *generator) montgomery(factors int) {
	const room = 4 * montgomeryInts // for one working copy
	const frameSize = 5 * room
	inverse, overflow := masm.Scratch(4), masm.Scratch(5)
	length, product := masm.Argument(factors+1), masm.Argument(factors+4)
	l := limbs{g, false}
	endOf := func(number int) asm.Mem { return asm.At(asm.RBP, int32(-number*room)) } // the factors, and then the modulus
	productEnd := endOf(3)

	g.TESTL(length, asm.Imm(1))
	g.fallBackIf(asm.NotZero)
	g.CMPL(length, asm.Imm(montgomeryInts))
	g.fallBackIf(asm.Above)
	g.needInts(product, length)
	for i := range factors + 1 {
		g.needInts(masm.Argument(i), length)
	}
	g.EnterFrame()
	g.SUBQ(rsp, asm.Imm(frameSize))
	g.MOVQ(inverse, masm.Argument(factors+3))
	g.MOVQ(bigResult, product)
	g.MOVQ(targetStart, rsp)
	g.MOVL(rax, length)
	g.SHRL(rax, asm.Imm(1))
	g.MOVQ(innerCount, rax)
	for i := range factors + 1 {
		g.elementAt(r12, masm.Argument(i), length, 4)
		g.LEAQ(r13, endOf(i))
		g.exchangeHalves(r13, r12)
	}

	setInner := func(number int) {
		g.LEAQ(rax, endOf(number))
		g.MOVQ(innerEnd, rax)
		g.LEAQ(outerTarget, productEnd)
		g.MOVQ(outerCount, innerCount)
	}
	if setInner(0); factors == 1 {
		l.square()
	} else {
		g.LEAQ(outerSource, endOf(1))
		l.multiply()
	}

	// Add the multiples of the modulus that clear the low half, one limb at a time.
	setInner(factors)
	g.MOVQ(overflow, asm.Imm(0))
	l.rows(func() {
		g.MOVQ(rdx, limb(outerTarget, 0))
		g.IMULQ(rdx, inverse)
	}, func() {
		g.MOVL(rax, overflow)
		g.NEGL(rax)
		g.ADCQ(limb(rowTarget, 0), rowCarry)
		g.SBBL(rax, rax)
		g.MOVL(overflow, rax)
	})
	g.subtractIfOverflowed(overflow)
	g.MOVQ(rax, innerCount)
	g.MOVL(r13, bigResult)
	g.elementAt(r13, r13, rax, limbSize)
	g.exchangeHalves(r13, outerTarget)
	g.LeaveFrame()
	g.returnProduct()
}

// exchangeHalves copies innerCount limbs into or out of an array. It changes RAX, RBX and both its operands.
func (g *generator) exchangeHalves(to, from asm.Reg) {
	g.MOVQ(rbx, innerCount)
	g.repeat(rbx, 1, func() {
		g.RORXQ(rax, limb(from, 0), asm.Imm(32))
		g.MOVQ(limb(to, 0), rax)
		g.SUBQ(from, asm.Imm(limbSize))
		g.SUBQ(to, asm.Imm(limbSize))
	})
}

// subtractIfOverflowed takes the inner number from outerTarget if the 32 bits at overflow are not zero.
func (g *generator) subtractIfOverflowed(overflow asm.Mem) {
	done := g.NewLabel()
	g.MOVQ(rowSource, innerEnd)
	g.MOVQ(rowTarget, outerTarget)
	g.MOVQ(rowCount, innerCount)
	g.CMPL(overflow, asm.Imm(0)) // also clears the carry
	g.JumpIf(asm.Equal, done)
	next := g.Here()
	g.MOVQ(rax, limb(rowSource, 0))
	g.SBBQ(limb(rowTarget, 0), rax)
	g.LEAQ(rowSource, limb(rowSource, 0))
	g.LEAQ(rowTarget, limb(rowTarget, 0))
	g.DECL(rowCount)
	g.JumpIf(asm.NotZero, next)
	g.Bind(done)
}

// multiplyAndSubtract is the step of long division: MutableBigInteger's mulsub(int[] q, int[] a, int x, int length, int offset)
// takes x times a from the length ints after q[offset], and returns the borrow.
func (g *generator) multiplyAndSubtract() {
	const target, left, offset, source, borrow, low, high, value = rsi, r8, r9, rdi, rax, r10, r11, r12
	l := limbs{g, true}
	g.needInts(rdx, left)
	g.needObjects(target)
	g.LEAQ(low, asm.At(offset, 1))
	g.needRange(target, low, left)
	g.ADDL(low, left)
	g.elementAt(target, target, low, 4)
	g.elementAt(source, rdx, left, 4)
	g.MOVL(rdx, rcx)
	g.XORL(borrow, borrow)
	g.repeat(left, 2, func() {
		g.MULXQ(high, low, l.operand(limb(source, 0), low))
		l.load(value, limb(target, 0))
		for _, amount := range [...]asm.Reg{low, borrow} {
			g.SUBQ(value, amount)
			g.ADCQ(high, asm.Imm(0))
		}
		g.MOVL(borrow, high)
		l.store(limb(target, 0), value)
		g.SUBQ(source, asm.Imm(limbSize))
		g.SUBQ(target, asm.Imm(limbSize))
	})
	g.repeat(left, 1, func() {
		g.MOVL(low, asm.At(source, -4))
		g.IMULQ(low, rdx)
		g.ADDQ(borrow, low)
		g.RORXQ(high, borrow, asm.Imm(32))
		g.SUBL(asm.At(target, -4), borrow)
		g.ADCL(high, asm.Imm(0))
		g.MOVL(borrow, high)
	})
	g.Return()
}
