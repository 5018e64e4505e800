package layout

// A Profile is what the interpreter has counted in a method.
type Profile struct {
	CallsLeft     int32 // until ServiceCounterOverflow
	BackEdgesLeft int32 // until ServiceLoopOverflow
}
