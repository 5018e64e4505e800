package masm

import "cortado/backend/amd64/asm"

// VectorSize returns the bytes in the vectors that hand-written routines use: 32 with AVX2, and otherwise 16.
func (a *Assembler) VectorSize() int32 {
	if a.Features.AVX2 {
		return 32
	}
	return 16
}

// Vector returns vector register n at VectorSize.
func (a *Assembler) Vector(n int) asm.Operand { return asm.Vector(uint8(n), int(a.VectorSize())) }

// MoveVector moves a vector of any size, from or to memory that need not be aligned.
func (a *Assembler) MoveVector(to, from asm.Operand) {
	if a.Features.AVX2 {
		a.VMOVDQU(to, from)
	} else {
		a.MOVOU(to, from)
	}
}

// EndVectors must follow the use of 32-byte vectors, before any SSE instruction, Go or C runs.
func (a *Assembler) EndVectors() {
	if a.Features.AVX2 {
		a.VZEROUPPER()
	}
}
