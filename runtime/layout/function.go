package layout

// A Function is one of StrictMath's natives, which generated code may run on its own stack through Thread.Evaluate.
type Function uint8

// The functions.
const (
	FunctionRemainder Function = iota
	FunctionAcos
	FunctionAsin
	FunctionAtan
	FunctionAtan2
	FunctionCos
	FunctionCosh
	FunctionExpm1
	FunctionLog
	FunctionLog10
	FunctionLog1p
	FunctionSin
	FunctionSinh
	FunctionTan
	FunctionTanh
	NumFunctions
)

// String returns the name of the function's method.
func (f Function) String() string {
	return [NumFunctions]string{
		"IEEEremainder", "acos", "asin", "atan", "atan2", "cos", "cosh", "expm1", "log", "log10", "log1p", "sin", "sinh", "tan", "tanh",
	}[f]
}
