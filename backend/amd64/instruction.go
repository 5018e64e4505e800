package amd64

import (
	"math"

	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/masm"
	"cortado/backend/amd64/regalloc"
	"cortado/ssa"
)

// A value is a virtual register.
type value = regalloc.Value

const noValue = regalloc.NoValue

type operandKind uint8

const (
	absent     operandKind = iota
	inRegister             // a value
	anywhere               // a value in a register or in its slot
	immediate
	inMemory
	inPool     // a constant that follows the code, whose bits fill size bytes
	inPatterns // likewise, one of unit.patterns
)

// An operand is an operand of a machine instruction, before registers are allocated.
type operand struct {
	kind operandKind
	// register is, for a value, the general register that it must be in; for memory, the base if that is not a value.
	register asm.Reg
	scale    uint8
	size     uint8 // the bytes of a vector register that are used, if not as many as the value has
	tag      asm.Tag
	value    value // or the base of an address
	index    value
	number   int64 // an immediate or a displacement
}

func register(v value) operand { return operand{kind: inRegister, register: asm.NoReg, value: v} }
func flexible(v value) operand { return operand{kind: anywhere, register: asm.NoReg, value: v} }
func number(n int64) operand   { return operand{kind: immediate, number: n} }

func fixed(v value, r asm.Reg) operand { return operand{kind: inRegister, register: r, value: v} }

// pooled returns a constant in memory. If it has more than 8 bytes, the bits are repeated.
func pooled(bits int64, size uint8) operand { return operand{kind: inPool, number: bits, size: size} }

// at returns the address [base + index*scale + offset]. Either value may be absent.
func at(base, index value, scale uint8, offset int64) operand {
	return operand{kind: inMemory, register: asm.NoReg, value: base, index: index, scale: scale, number: offset}
}

// from returns an address that starts from one of the reserved registers.
func from(base asm.Reg, index value, scale uint8, offset int64) operand {
	return operand{kind: inMemory, register: base, value: noValue, index: index, scale: scale, number: offset}
}

// global returns the address that a relocation gives, plus an offset.
func global(tag asm.Tag, offset int64) operand {
	o := from(masm.Base, noValue, 1, offset)
	o.tag = tag
	return o
}

func (o operand) sized(size uint8) operand {
	o.size = size
	return o
}

func (o operand) isValue() bool { return o.kind == inRegister || o.kind == anywhere }

func fitsImmediate(n int64) bool { return n >= math.MinInt32 && n <= math.MaxInt32 }

// An instruction is what the emitter knows of a machine instruction, or of a short sequence of them.
type instruction struct {
	// emit, if it is nil, stands for one op whose operands are the result, unless it is implied, and then those here.
	// The first of those is left out if the result replaces it.
	emit       func(*emitter)
	op         asm.Op
	cond       asm.Cond
	keepsFlags bool // it reads the flags that an earlier instruction set
	operands   [4]operand
	source     *ssa.Value
	nullCheck  *ssa.Value // the guard that its access to memory stands for
}

// A form describes an instruction to be added, apart from its operands.
type form struct {
	op         asm.Op
	emit       func(*emitter)
	traits     regalloc.Traits
	cond       asm.Cond
	keepsFlags bool
	temps      uint8
	place      regalloc.Mask // the one register that the result must be in, if any
	clobbers   regalloc.Mask
	state      *ssa.State
}

func mask(registers ...asm.Reg) (m regalloc.Mask) {
	for _, r := range registers {
		m |= regalloc.Place(r).Mask()
	}
	return m
}

// sized returns narrow for a value of 32 bits, and wide for one of 64.
func sized[T any](t ssa.Type, narrow, wide T) T {
	if t.Lane().Size() == 8 {
		return wide
	}
	return narrow
}

func kindOf(t ssa.Type) regalloc.Kind {
	switch {
	case t.IsVector() && t.Size() > 16:
		return regalloc.Vector256
	case t.IsVector():
		return regalloc.Vector128
	case t.IsFloat():
		return regalloc.Float
	case t == ssa.Ref:
		return regalloc.Reference
	}
	return regalloc.Integer
}
