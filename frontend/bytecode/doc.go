// Package bytecode describes JVM instructions and analyses method bodies: the opcode table,
// the decoder, descriptors, control flow, liveness and the kinds of a frame's slots.
//
// It imports only the standard library. Except for [Check] and [InlineSubroutines], everything
// here expects verified code without jsr and ret, which the class-file reader has inlined away.
// A long or double takes two slots, in locals and on the operand stack alike.
package bytecode
