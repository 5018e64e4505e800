// Package interp generates the interpreter's machine code: a handler for each [Operation] in each [Form] that is worth
// having. Package runtime/interp turns bytecode into the instructions that these handlers run.
//
// The operand stack is the JVM's, but its top need not be in memory. One value may be in the accumulator (RAX, or XMM0 for a
// float or double), and a value that a bytecode loads from a local or a constant stays where it is until an instruction
// uses it. A Form says where each of an instruction's operands is. It is chosen when the body is made, so no handler tests it.
// What is on the machine stack is always the bottom of the operand stack, and at a branch target it is all of it.
//
// An instruction is a header (the handler's cell and the operation's own operands), a cell for each operand in a local or the
// bits of each constant, and then, if the result goes straight to a local, that local's cell.
//
// R13 holds the instruction's address. Every other register that the runtime does not reserve is scratch.
package interp
