package amd64

import (
	"errors"
	"io"

	"cortado/backend/amd64/masm"
	"cortado/ssa"
)

// Options are the settings of one compilation.
type Options struct {
	Verify  bool      // check the register allocation
	Listing io.Writer // if not nil, receives the annotated disassembly
}

// A Compiler serves one goroutine, and keeps its storage from one function to the next.
type Compiler struct{ features masm.Features }

// NewCompiler returns a compiler for a processor with the given features.
func NewCompiler(features masm.Features) *Compiler { return &Compiler{features} }

// Compile generates code for an optimised function, which it changes. It returns an error for a function past its
// limits, and panics if the function is malformed.
func (c *Compiler) Compile(f *ssa.Func, symbols Symbols, options Options) (*Output, error) {
	return nil, errors.ErrUnsupported
}
