// Package asm assembles amd64 machine code. It is the only importer of golang-asm, which encodes the instructions; branches,
// alignment, labels and patchable fields are laid out here.
//
// Mnemonics are Go's (MOVL, ADDQ, MOVLQSX, VPADDD), but operands are in Intel's order: the destination first, then an AVX-512
// mask if there is one, then the sources. Every mnemonic is both an [Op] for [Assembler.Emit] and a method of [Assembler].
//
// A bad instruction panics, possibly a little later than it was emitted, since instructions are encoded in batches.
// An Assembler serves one goroutine, and is meant to be reused through [Assembler.Reset].
package asm

//go:generate go run ./internal/genops
