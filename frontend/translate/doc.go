// Package translate turns a method's bytecode into SSA, inlining and folding as it goes.
//
// It reads from runtime/layout only what a class's content fixes: bytecode, flags, offsets and supertypes. Whatever
// depends on the run, such as what is loaded, initialised or counted, it asks of an [Oracle], so that the answers
// can be recorded as the code's assumptions.
//
// Every bet that it makes is a guard with a [cortado/ssa.Reason], and it never repeats a bet that the oracle says was lost.
package translate
