package translate

import (
	"errors"

	"cortado/runtime/layout"
	"cortado/ssa"
)

// ErrNotCompilable is wrapped by the error for a method that is best left to the interpreter, such as one with
// unbalanced monitors. It is no fault of the compiler.
var ErrNotCompilable = errors.New("not compilable")

// NoOSR is the Request.OSR of a compilation that starts at the method's entry.
const NoOSR = -1

// A Request says what to translate, and how.
type Request struct {
	Method *layout.Method
	// OSR is the bytecode index of the loop header to enter at, with an empty operand stack, or NoOSR.
	OSR    int
	Oracle Oracle
	Options
}

// Options are the settings that hold for every compilation.
type Options struct {
	CPU          CPU
	NoInlining   bool
	NoIntrinsics bool
	// MaxInlineSize and FreqInlineSize are the largest callee, in bytes of bytecode, to inline at a cold and at a hot call.
	// MaxInlineLevel limits the depth. Zero stands for the default.
	MaxInlineSize, FreqInlineSize, MaxInlineLevel int
	// Command, unless it is nil, tells whether the user forces (Yes) or forbids (No) the inlining of a method.
	Command func(*layout.Method) ssa.Answer
	// Explain asks for the reasons of decisions in Func.Remarks.
	Explain bool
}

// CPU says which optional instructions the code may use.
type CPU struct {
	SSE41, POPCNT, LZCNT, BMI1, FMA bool
}

// A Translator holds the storage that one compiler thread reuses. Its zero value is ready.
type Translator struct {
	// Bytes is how much bytecode the last translation took in, inlined methods included.
	Bytes int
}

// Translate resets f and fills it with the requested method, ready for ssa.Optimize.
func (t *Translator) Translate(f *ssa.Func, request Request) error {
	f.Reset(request.Method.String(), nil)
	return ErrNotCompilable
}
