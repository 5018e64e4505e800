// Package masm emits the instruction sequences that the interpreter, the stubs and the compiler share: allocation, card
// marks, type tests, dispatch, locking, polls and the arithmetic that amd64 does not do as Java does.
//
// Each helper changes the flags and the registers that it is given as results or scratch, and no others. A reference or a
// link in a register must be zero-extended. Where a class is an [asm.Operand] it is a register or an immediate that holds its link.
package masm
