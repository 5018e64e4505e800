package bytecode

import "strconv"

// An Op is an opcode.
type Op uint8

// Flags classify opcodes.
type Flags uint16

// The flags of the opcode table.
const (
	Constant      Flags = 1 << iota // pushes Instruction.Value as its kind, or null
	LoadsLocal                      // pushes the local Instruction.Index
	StoresLocal                     // pops into the local Instruction.Index
	LoadsElement                    // reads an array element
	StoresElement                   // writes an array element
	Shuffles                        // rearranges stack slots whatever their kinds
	Branches                        // may continue at Instruction.Target
	Switches                        // is followed by a Switch table
	Returns                         // leaves the method normally
	Stops                           // never continues at the next instruction
	Throws                          // may throw
	UsesPool                        // Instruction.Index is a constant-pool index
	AccessesField                   // reads or writes a field
	Invokes                         // calls a method
	Variable                        // its stack effect depends on its operands: see Instruction.Effect
)

type opInfo struct {
	name, pops, pushes string
	flags              Flags
	length             uint8 // 0 when it depends on the operands
	kind               Kind
	general            Op   // the form that the decoder reports instead, if any
	implied            int8 // the constant or local that the opcode implies
}

// String returns the mnemonic.
func (op Op) String() string {
	if !op.Valid() {
		return "opcode " + strconv.Itoa(int(op))
	}
	return ops[op].name
}

// Valid reports whether a class file may use op.
func (op Op) Valid() bool { return int(op) < NumOps }

// Is reports whether op has any of the flags.
func (op Op) Is(flags Flags) bool { return ops[op].flags&flags != 0 }

// Length returns the instruction's size in bytes, or 0 for wide and the switches.
func (op Op) Length() int { return int(ops[op].length) }

// Kind returns the kind that op works on: of the constant, local, element, returned value or
// operands, or the target of a conversion. It is Byte for baload and bastore, which serve booleans too.
func (op Op) Kind() Kind { return ops[op].kind }

// Signature returns the values popped and pushed, deepest first, as letters for [KindOf]: I, J, F, D and A.
// For an opcode that [Shuffles] they are digits that number single slots: dup_x1 is "01", "101".
// Both are empty for a [Variable] opcode.
func (op Op) Signature() (pops, pushes string) { return ops[op].pops, ops[op].pushes }

// Conditional reports whether op is a two-way branch.
func (op Op) Conditional() bool {
	return op >= Ifeq && op <= IfAcmpne || op == Ifnull || op == Ifnonnull
}

// HasReceiver reports whether op is a call or field access that takes an object.
func (op Op) HasReceiver() bool { return op >= Getfield && op <= Invokeinterface && op != Invokestatic }

// Negate returns the conditional branch that is taken exactly when op is not.
func (op Op) Negate() Op {
	if op >= Ifnull {
		return Ifnull + ((op - Ifnull) ^ 1)
	}
	return Ifeq + ((op - Ifeq) ^ 1)
}
