package interp

import (
	"math"

	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
)

// An Operation is what an instruction does. Below 256 it is the bytecode of that number: arithmetic, conversions,
// comparisons that push their result, array accesses, stack shuffles, switches, athrow, the monitor instructions and
// multianewarray. The rest come in families of up to 16 variants.
type Operation uint16

// The families, each with what tells its variants apart.
const (
	Move              Operation = 256 + iota*16 // by kind: copies its operand to the accumulator or a local
	Push                                        // by kind: copies its operand to the machine stack, and keeps the accumulator
	PushSlots                                   // by count, 2 or 3: Push for several ints or references
	Increment                                   // iinc; keeps the accumulator
	Goto                                        // forwards
	GotoBack                                    // 1 to do an Increment first; counts and polls
	IfInt                                       // by Comparison; also for references
	IfLong                                      // by Comparison
	IfFloat                                     // by Comparison, plus NaNGreater
	IfDouble                                    // by Comparison, plus NaNGreater
	Return                                      // by kind
	Resolve                                     // the first state of most instructions that name the constant pool
	Immediate                                   // by kind: a resolved constant
	GetStatic                                   // by kind
	PutStatic                                   // by kind
	PutStaticVolatile                           // by kind
	GetField                                    // by kind
	PutField                                    // by kind
	PutFieldVolatile                            // by kind
	New                                         // 1 to do a dup after it
	NewArray                                    // by log2 of the element's size
	CheckCast                                   // by TypeTest
	InstanceOf                                  // by TypeTest
	CallStatic                                  // by CallVariant, as are the other calls
	CallDirect                                  // has a receiver, but only one possible target
	CallVirtual                                 //
	CallInterface                               //
	CallChecked                                 // an invokeinterface whose dispatch does not prove that the receiver implements the interface named
	CallSite                                    // invokedynamic: passes an appendix after the arguments
	CallHandle                                  // a signature-polymorphic method with an appendix
	ObjectInit                                  // 0 stands for a call of Object.<init>, and 1 is its body
	BeginLocks                                  // starts a method that locks
	EndLocks                                    // 1 in a synchronized method; comes before a Return and keeps the accumulator
	Mark                                        // does nothing but have a layout.CellBCI
	Trace                                       // 1 at the entry of the method; reports the frame, for -XX:+TraceFrames
	resume                                      // 0 after a call, 1 after a call of many slots, 2 anywhere; not an instruction
	generalEntry                                // not an instruction
	entry                                       // one family for each number of argument slots, by the number of other locals
	numOperations     = entry + (layout.NumArgumentRegisters+1)*16
)

// OfKind returns the variant of a family for a kind.
func (o Operation) OfKind(kind bytecode.Kind) Operation { return o + Operation(kind) }

// Comparison returns the variant of an If family that tests what a conditional branch does.
func Comparison(branch bytecode.Op) Operation {
	if branch == bytecode.Ifnull || branch == bytecode.Ifnonnull {
		return Operation(branch - bytecode.Ifnull)
	}
	return Operation(branch-bytecode.Ifeq) % NaNGreater
}

// NaNGreater is added to a Comparison of floats or doubles that takes NaN as greater, as fcmpg does.
const NaNGreater Operation = 6

// The variants of CheckCast and InstanceOf.
const (
	TestUnresolved Operation = iota // lets null pass, and resolves the class for anything else
	TestAny
	TestHashed // for a class that is found in Supertypes
)

// CallVariant returns the variant of a call for a number of argument slots.
func CallVariant(slots int) Operation { return Operation(min(slots, manySlots)) }

// manySlots stands for any number of argument slots that do not all fit in registers.
const manySlots = layout.NumArgumentRegisters + 1

// The operands in headers, as distances in bytes from the handler's cell.
const (
	CellSize = 2

	// An instruction that names the constant pool has layout.CellBCI and then these.
	CellState = 4  // a State
	CellLink  = 6  // 32 bits: a class, a method, or the offset of a field, a static field or a vtable entry
	CellExtra = 10 // 32 bits: a size in words, a mirror, where to count, or the offset of an appendix
	CellSlots = 14 // only in a call of many slots

	// A conditional branch, a Goto or a switch has these.
	CellTarget = 2 // 32 bits: a PC; a switch's default
	CellCounts = 6 // 32 bits: where to count

	// A switch has these too, and after its operand a PC for each case or, if it is sparse, a key and a PC.
	cellCases = 10 // 32 bits
	cellLow   = 14 // 32 bits

	// A GotoBack has the layout.CellBCI of its target and then these.
	CellBackTarget = 4 // 32 bits: a PC
	cellProfile    = 8 // 32 bits
)

// The sizes of headers in bytes.
const (
	bareHeader   = CellSize
	throwsHeader = layout.CellBCI + CellSize
	// FieldHeader is for instance fields and new arrays, and PoolHeader for whatever else names the constant pool.
	FieldHeader  = CellExtra
	PoolHeader   = CellSlots
	branchHeader = cellCases
	switchHeader = cellLow + 4
	backHeader   = cellProfile + 4
)

// LocalCell returns the operand that names a local's slot.
func LocalCell(slot int) uint16 { return uint16(math.MaxUint16 - slot) }

// A Source is where an operand is.
type Source uint8

// The sources.
const (
	Stack Source = iota
	Accumulator
	Local
	Constant
)

// MaxOperands is how many operands a Form describes. A call's earlier slots are on the machine stack.
const MaxOperands = 3

// A Form says where an instruction's operands are and where its result goes. The zero Form takes all its operands from the
// machine stack and leaves its result in the accumulator; every operation has it.
type Form uint8

// ToLocal is set in a Form that stores its result in a local.
const ToLocal Form = 1

// With returns the form that takes operand i, counting from the deepest, from a source.
func (f Form) With(i int, source Source) Form { return f | Form(source)<<(1+2*i) }

// Source returns where operand i is.
func (f Form) Source(i int) Source { return Source(f >> (1 + 2*i) & 3) }

// A Spill pushes the accumulator before an instruction that has no operand in it or on the machine stack. It is
// subtracted from the handler's cell.
type Spill uint8

// The spills. There is none for a float.
const (
	NoSpill     Spill = 0
	SpillSlot   Spill = 1
	SpillLong   Spill = 2
	SpillDouble Spill = 4
)

// A State is what resolving an instruction must know of how it was translated.
type State uint16

const (
	holdsReference State = 1 << 7
	// Duplicates is set in the State of a new that also stands for the dup after it.
	Duplicates State = 1 << 15
)

// NewState returns the State of an instruction. reference says whether, after the spill, the accumulator holds one.
func NewState(form Form, spill Spill, reference bool) State {
	s := State(form) | State(spill)<<8
	if reference {
		s |= holdsReference
	}
	return s
}

// Form returns the instruction's form.
func (s State) Form() Form { return Form(s &^ holdsReference) }

// Spill returns the instruction's spill.
func (s State) Spill() Spill { return Spill(s &^ Duplicates >> 8) }

// HoldsReference reports whether one of the instruction's operands is a reference in the accumulator.
func (s State) HoldsReference() bool { return s&holdsReference != 0 }
