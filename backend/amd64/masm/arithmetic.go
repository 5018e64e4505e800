package masm

import (
	"cortado/backend/amd64/asm"
	"cortado/frontend/bytecode"
)

// Pick returns wide for a long or double, and narrow for any other kind.
func Pick[T any](kind bytecode.Kind, narrow, wide T) T {
	if kind.Slots() == 2 {
		return wide
	}
	return narrow
}

// Load loads a field or element of a kind into a general register, extended as a slot holds it. from may be a register.
func (a *Assembler) Load(kind bytecode.Kind, to asm.Reg, from asm.Operand) {
	a.Emit([...]asm.Op{
		bytecode.Boolean: asm.MOVBLZX, bytecode.Byte: asm.MOVBLSX, bytecode.Char: asm.MOVWLZX, bytecode.Short: asm.MOVWLSX,
		bytecode.Int: asm.MOVL, bytecode.Float: asm.MOVL, bytecode.Ref: asm.MOVL,
		bytecode.Long: asm.MOVQ, bytecode.Double: asm.MOVQ,
	}[kind], to, from)
}

// Store stores a general register or an immediate as a field or element of a kind. It marks no card.
func (a *Assembler) Store(kind bytecode.Kind, to asm.Mem, from asm.Operand) {
	a.Emit([...]asm.Op{1: asm.MOVB, 2: asm.MOVW, 4: asm.MOVL, 8: asm.MOVQ}[kind.Size()], to, from)
}

// Truncate converts a float or double to an int or long: NaN gives zero, and values out of range give the nearest limit.
func (a *Assembler) Truncate(to, from bytecode.Kind, result asm.Reg, value asm.XMM) {
	done := a.NewLabel()
	a.Emit(Pick(from, Pick(to, asm.CVTTSS2SL, asm.CVTTSS2SQ), Pick(to, asm.CVTTSD2SL, asm.CVTTSD2SQ)), result, value)
	a.Emit(Pick(to, asm.CMPL, asm.CMPQ), result, asm.Imm(1)) // overflows only for the minimum, which marks every failure
	a.JumpIf(asm.Overflow, a.Cold(func() {
		a.MOVL(result, asm.Imm(0))
		a.Emit(Pick(from, asm.UCOMISS, asm.UCOMISD), value, value)
		a.JumpIf(asm.Parity, done)
		a.Emit(Pick(from, asm.MOVMSKPS, asm.MOVMSKPD), result, value)
		a.ANDL(result, asm.Imm(1))
		a.Emit(Pick(to, asm.DECL, asm.DECQ), result) // all ones if positive
		a.Emit(Pick(to, asm.BTCL, asm.BTCQ), result, asm.Imm(8*to.Size()-1))
		a.Jump(done)
	}))
	a.Bind(done)
}

// CompareFloats sets result to -1, 0 or 1 as x is below, equal to or above y, and to unordered (-1 or 1) if either is NaN.
func (a *Assembler) CompareFloats(kind bytecode.Kind, result asm.Reg, x, y asm.XMM, unordered int) {
	if unordered > 0 {
		x, y = y, x
	}
	a.XORL(result, result)
	a.Emit(Pick(kind, asm.UCOMISS, asm.UCOMISD), x, y)
	a.SETHI(result)
	a.SBBL(result, asm.Imm(0)) // NaN sets the carry, as below does
	if unordered > 0 {
		a.NEGL(result)
	}
}

// CompareResult sets result to -1, 0 or 1 from the flags of a signed comparison.
func (a *Assembler) CompareResult(result, scratch asm.Reg) {
	a.SETGT(result)
	a.SETLT(scratch)
	a.SUBB(result, scratch)
	a.MOVBLSX(result, result)
}

// Divide divides the int or long in RAX by a divisor that is not zero, leaving the quotient in RAX and the remainder in RDX.
// The minimum divided by -1 wraps around, where the instruction alone would trap.
func (a *Assembler) Divide(kind bytecode.Kind, divisor asm.Reg) {
	done := a.NewLabel()
	a.Emit(Pick(kind, asm.CMPL, asm.CMPQ), divisor, asm.Imm(-1))
	a.JumpIf(asm.Equal, a.Cold(func() {
		a.Emit(Pick(kind, asm.NEGL, asm.NEGQ), asm.RAX)
		a.XORL(asm.RDX, asm.RDX)
		a.Jump(done)
	}))
	a.Emit(Pick(kind, asm.CDQ, asm.CQO))
	a.Emit(Pick(kind, asm.IDIVL, asm.IDIVQ), divisor)
	a.Bind(done)
}

// Remainder sets result to Java's x % y for floats or doubles. result may be either operand.
func (a *Assembler) Remainder(kind bytecode.Kind, result, x, y asm.XMM) {
	const incomplete = 1 << 2 // C2, in the high byte of the status word
	move := Pick(kind, asm.MOVSS, asm.MOVSD)
	load := Pick(kind, byte(0xd9), 0xdd)
	// golang-asm names the x87 registers in ways of its own, so these few are spelt out. Their operand is [rsp-8].
	slot, operand := asm.At(asm.RSP, -8), func(opcode, extension byte) { a.Bytes(opcode, 0x44|extension<<3, 0x24, 0xf8) }
	for _, value := range [...]asm.XMM{y, x} {
		a.Emit(move, slot, value)
		operand(load, 0) // fld
	}
	again := a.Here()
	a.FPREM()
	operand(0xdd, 7) // fnstsw
	a.TESTB(slot.Plus(1), asm.Imm(incomplete))
	a.JumpIf(asm.NotZero, again)
	operand(load, 3)    // fstp
	a.Bytes(0xdd, 0xd8) // fstp st0
	a.Emit(move, result, slot)
}
