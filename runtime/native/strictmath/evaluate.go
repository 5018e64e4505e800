package strictmath

import "cortado/runtime/layout"

// Evaluate applies a function to x, and to y if it has two parameters.
//
// Generated code calls it on a Java stack, unknown to Go's runtime. So nothing that it runs may allocate, panic or block.
func Evaluate(f layout.Function, x, y float64) float64 {
	switch f {
	case layout.FunctionRemainder:
		return Remainder(x, y)
	case layout.FunctionAcos:
		return Acos(x)
	case layout.FunctionAsin:
		return Asin(x)
	case layout.FunctionAtan:
		return Atan(x)
	case layout.FunctionAtan2:
		return Atan2(x, y)
	case layout.FunctionCos:
		return Cos(x)
	case layout.FunctionCosh:
		return Cosh(x)
	case layout.FunctionExpm1:
		return Expm1(x)
	case layout.FunctionLog:
		return Log(x)
	case layout.FunctionLog10:
		return Log10(x)
	case layout.FunctionLog1p:
		return Log1p(x)
	case layout.FunctionSin:
		return Sin(x)
	case layout.FunctionSinh:
		return Sinh(x)
	case layout.FunctionTan:
		return Tan(x)
	default:
		return Tanh(x)
	}
}
