// Package amd64 turns optimised SSA into machine code: it selects instructions, has package regalloc give them registers,
// lays out the blocks and emits them with the tables that the collector, the unwinder and deoptimisation read.
//
// The code is position-independent given R15, and names all else through relocations, so it can be kept between runs.
// It is never patched once it is installed.
package amd64
