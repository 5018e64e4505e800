package asm

import (
	"strconv"

	"github.com/twitchyliquid64/golang-asm/obj"
)

// An Op is an instruction's mnemonic.
type Op obj.As

func (o Op) String() string { return obj.As(o).String() }

// An Operand is a register, an immediate or a memory address.
type Operand interface{ isOperand() }

// A Reg is a general register, numbered as in the encoding. The mnemonic gives the width.
type Reg uint8

// The general registers.
const (
	RAX Reg = iota
	RCX
	RDX
	RBX
	RSP
	RBP
	RSI
	RDI
	R8
	R9
	R10
	R11
	R12
	R13
	R14
	R15
	// NoReg stands for an absent register.
	NoReg Reg = 0xff
)

func (r Reg) String() string {
	switch {
	case r == NoReg:
		return "none"
	case r >= R8:
		return "r" + strconv.Itoa(int(r))
	}
	return "r" + "axcxdxbxspbpsidi"[2*r:2*r+2]
}

type (
	// XMM is a vector register, by number, as 16 bytes.
	XMM uint8
	// YMM is a vector register as 32 bytes.
	YMM uint8
	// ZMM is a vector register as 64 bytes.
	ZMM uint8
	// Mask is an AVX-512 mask register.
	Mask uint8
)

// The vector registers that need no EVEX prefix.
const (
	X0, Y0 = XMM(iota), YMM(iota)
	X1, Y1
	X2, Y2
	X3, Y3
	X4, Y4
	X5, Y5
	X6, Y6
	X7, Y7
	X8, Y8
	X9, Y9
	X10, Y10
	X11, Y11
	X12, Y12
	X13, Y13
	X14, Y14
	X15, Y15
)

// Vector returns vector register n at a width of 16, 32 or 64 bytes.
func Vector(n uint8, bytes int) Operand {
	switch bytes {
	case 64:
		return ZMM(n)
	case 32:
		return YMM(n)
	}
	return XMM(n)
}

// Imm is an immediate, encoded in the fewest bytes that hold it.
type Imm int64

// A Tag names a patchable field to the code that will patch it. Its meaning is the caller's; zero means no tag.
type Tag uint32

// Imm32 is an immediate that always takes 32 bits. If it has a tag, [Code.Patches] gives its position.
type Imm32 struct {
	Value int32
	Tag   Tag
}

// Address is a 32-bit immediate that holds a label's position plus the origin given to [Assembler.Finish].
type Address Label

// Mem is a memory operand. Make one with [At], [Indexed], [Scaled], [Gather] or [AtLabel].
type Mem struct {
	Base   Reg
	Index  Reg
	Scale  uint8
	vector uint8 // the width in bytes of a vector index
	Disp   int32
	Label  Label // when set, the operand is Label+Disp, relative to the instruction
	Tag    Tag   // when set, Disp takes 32 bits and Code.Patches gives its position
}

// At returns [base + disp].
func At(base Reg, disp int32) Mem { return Mem{Base: base, Index: NoReg, Disp: disp} }

// Indexed returns [base + index*scale + disp].
func Indexed(base, index Reg, scale uint8, disp int32) Mem {
	return Mem{Base: base, Index: index, Scale: scale, Disp: disp}
}

// Scaled returns [index*scale + disp].
func Scaled(index Reg, scale uint8, disp int32) Mem { return Indexed(NoReg, index, scale, disp) }

// Gather returns [base + index*scale + disp], where index is a vector register of the given width in bytes.
func Gather(base Reg, index, bytes, scale uint8, disp int32) Mem {
	return Mem{Base: base, Index: Reg(index), Scale: scale, Disp: disp, vector: bytes}
}

// AtLabel returns the memory at a label, addressed relative to the instruction.
func AtLabel(l Label) Mem { return Mem{Base: NoReg, Index: NoReg, Label: l} }

// Plus returns the address delta bytes further on.
func (m Mem) Plus(delta int32) Mem {
	m.Disp += delta
	return m
}

// Patchable returns the same address with a 32-bit displacement that is reported under tag.
func (m Mem) Patchable(tag Tag) Mem {
	m.Tag = tag
	return m
}

func (Reg) isOperand()     {}
func (XMM) isOperand()     {}
func (YMM) isOperand()     {}
func (ZMM) isOperand()     {}
func (Mask) isOperand()    {}
func (Imm) isOperand()     {}
func (Imm32) isOperand()   {}
func (Address) isOperand() {}
func (Mem) isOperand()     {}

// A Cond is a condition on the flags, numbered as in the encoding.
type Cond uint8

// The conditions. Below and Above compare unsigned values, Less and Greater signed ones.
const (
	Overflow Cond = iota
	NoOverflow
	Below
	AboveEqual
	Equal
	NotEqual
	BelowEqual
	Above
	Sign
	NoSign
	Parity
	NoParity
	Less
	GreaterEqual
	LessEqual
	Greater
	always

	Zero    = Equal
	NotZero = NotEqual
	Carry   = Below
	NoCarry = AboveEqual
)

// Negate returns the condition that holds exactly when c does not.
func (c Cond) Negate() Cond { return c ^ 1 }

// Swap returns the condition that tests the same comparison with its operands exchanged.
func (c Cond) Swap() Cond {
	switch c {
	case Below, Above:
		return Below ^ Above ^ c
	case BelowEqual, AboveEqual:
		return BelowEqual ^ AboveEqual ^ c
	case Less, Greater:
		return Less ^ Greater ^ c
	case LessEqual, GreaterEqual:
		return LessEqual ^ GreaterEqual ^ c
	default:
		return c
	}
}

// Set returns the SETcc mnemonic for c.
func (c Cond) Set() Op { return conditional[c].set }

// MoveL returns the 32-bit CMOVcc mnemonic for c.
func (c Cond) MoveL() Op { return conditional[c].moveL }

// MoveQ returns the 64-bit CMOVcc mnemonic for c.
func (c Cond) MoveQ() Op { return conditional[c].moveQ }

var conditional = [always]struct{ set, moveL, moveQ Op }{
	{SETOS, CMOVLOS, CMOVQOS},
	{SETOC, CMOVLOC, CMOVQOC},
	{SETCS, CMOVLCS, CMOVQCS},
	{SETCC, CMOVLCC, CMOVQCC},
	{SETEQ, CMOVLEQ, CMOVQEQ},
	{SETNE, CMOVLNE, CMOVQNE},
	{SETLS, CMOVLLS, CMOVQLS},
	{SETHI, CMOVLHI, CMOVQHI},
	{SETMI, CMOVLMI, CMOVQMI},
	{SETPL, CMOVLPL, CMOVQPL},
	{SETPS, CMOVLPS, CMOVQPS},
	{SETPC, CMOVLPC, CMOVQPC},
	{SETLT, CMOVLLT, CMOVQLT},
	{SETGE, CMOVLGE, CMOVQGE},
	{SETLE, CMOVLLE, CMOVQLE},
	{SETGT, CMOVLGT, CMOVQGT},
}
