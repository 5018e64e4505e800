// Package regalloc gives registers and stack slots to the values of machine instructions in SSA form.
//
// It is a linear scan that splits as it goes. Blocks are visited once, in order, with a picture of what each register
// holds. When none is free, the value whose next use is furthest off leaves its register, and comes back when an
// instruction needs it. A merge inherits the picture of its hottest predecessor; a loop header keeps the values that the
// loop uses most and puts the rest on the stack beforehand. Moves on the other edges make the pictures agree.
//
// A value has one slot for its whole life. It is stored either wherever it leaves a register or once at its definition,
// whichever runs less often. Constants have no slot: they are made again where they are needed. What only a frame state
// uses may be anywhere.
//
// The graph must have no critical edge, other than those of an instruction that throws.
package regalloc
