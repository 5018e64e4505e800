package regalloc

import (
	"math/bits"

	"cortado/ssa"
)

// A Value is a virtual register. Those of the graph's phis and their arguments are their ssa.IDs.
type Value = ssa.ID

// NoValue stands for an absent result.
const NoValue Value = -1

// A Place is a register or a stack slot. General registers are 0 to 15, as in machine code.
type Place int32

// The places that are not general registers or slots.
const (
	FirstFloat   Place = 16
	numRegisters Place = 32
	// Nowhere is the place of a constant that is in no register, and of an operand that is not fixed to a register.
	Nowhere = numRegisters

	slotTag = 0xff
)

// Slot returns the stack slot at a distance in bytes from the frame pointer.
func Slot(offset int32) Place { return Place(offset<<8 | slotTag) }

// IsRegister reports whether p is a register of either bank.
func (p Place) IsRegister() bool { return uint32(p) < uint32(numRegisters) }

// IsGeneral reports whether p is a general register.
func (p Place) IsGeneral() bool { return uint32(p) < uint32(FirstFloat) }

// IsSlot reports whether p is on the stack.
func (p Place) IsSlot() bool { return p&slotTag == slotTag }

// Offset returns a slot's distance from the frame pointer.
func (p Place) Offset() int32 { return int32(p >> 8) }

// Mask returns the set that holds only p, which is empty unless p is a register.
func (p Place) Mask() Mask { return 1 << uint32(p) }

// A Mask is a set of registers.
type Mask uint32

// The registers that values may have: not RSP, RBP, R14 or R15, nor XMM15, which is the emitter's own.
const (
	General Mask = 0x3fcf
	Floats  Mask = 0x7fff << FirstFloat
)

func (m Mask) first() Place     { return Place(bits.TrailingZeros32(uint32(m))) }
func (m Mask) has(p Place) bool { return m&p.Mask() != 0 }

func (m Mask) all(yield func(Place) bool) {
	for ; m != 0 && yield(m.first()); m &= m - 1 {
	}
}

// A Kind says which registers and how much stack a value takes, and what the collector must know of it.
type Kind uint8

// The kinds.
const (
	Integer Kind = iota
	Reference
	WideReference // the address of an object
	Float
	Vector128
	Vector256
)

const numBanks = 2

var banks = [numBanks]Mask{General, Floats}

func (k Kind) bank() int {
	if k >= Float {
		return 1
	}
	return 0
}

func (k Kind) isRoot() bool { return k == Reference || k == WideReference }

// A Description is what the allocator must be told of a value.
type Description struct {
	Kind     Kind
	Constant bool // it has no definition, and is made again wherever it is needed
}

// An Operand is one use of a value, or a temporary register.
type Operand struct {
	Value Value
	// Place is, beforehand, the register that the operand must be in, or Nowhere; afterwards, where it is.
	Place Place
	// Flexible says that the instruction can read the value from its slot.
	Flexible bool
}

// Traits say how an instruction treats its operands.
type Traits uint16

// The traits.
const (
	Pure         Traits = 1 << iota // it is dropped if its result is unused
	InPlace                         // the result replaces the first input
	Commutes                        // the first two inputs may change places
	EarlyResult                     // the result is written before the inputs have all been read
	EarlyState                      // the frame state is read only before the result is written
	PrefersFirst                    // the instruction is shorter if the result replaces the first input
	Calls                           // no register survives; every input is fixed
	Safepoint                       // objects may move, and vectors in registers are lost
	Catches                         // an exception goes to the block's second successor
	Dropped                         // set by the allocator: the instruction is not to be emitted
)

// A Range is a run of elements in one of a Function's lists.
type Range struct{ Start, End int32 }

// An Instruction is what the allocator knows of a machine instruction.
type Instruction struct {
	// Its operands lie together in Function.Operands: the inputs, then the temporaries, which are general registers,
	// then the values of its frame state.
	First         int32
	Inputs, Temps uint8
	Traits        Traits
	States        int32

	Result   Value
	Place    Place // beforehand, where the result must be, or Nowhere; afterwards, where it is
	Clobbers Mask  // registers that it destroys, which only fixed operands may be in

	Moves Range // set by the allocator: what goes before the instruction
	Roots Range // set by the allocator: at a safepoint, the references that live on
}

// Is reports whether the instruction has any of the traits.
func (in *Instruction) Is(traits Traits) bool { return in.Traits&traits != 0 }

// A Move copies a value. If From is Nowhere, it makes a constant. If Swap is set, two general registers change contents.
type Move struct {
	Value    Value
	From, To Place
	Swap     bool
	// tentative marks a store that is not needed if the value is stored at its definition.
	tentative bool
}

// A Root is where a reference is at a safepoint. One of the places may be Nowhere.
type Root struct {
	Value          Value
	Register, Slot Place
}

// A Function is a graph with machine instructions for its blocks, and afterwards their allocation.
type Function struct {
	Graph        *ssa.Func
	Values       []Description
	Blocks       []Range // of Instructions, by ssa.Block.Index; the last of each block is its jump or branch
	Instructions []Instruction
	Operands     []Operand

	Moves     []Move
	Roots     []Root
	FrameSize int32 // the bytes of slots below the frame pointer
}

// Reset empties f for another graph, and keeps its storage.
func (f *Function) Reset(graph *ssa.Func) {
	f.Graph, f.FrameSize = graph, 0
	f.Values, f.Blocks = ssa.Zeroed(f.Values, graph.NumValues()), ssa.Zeroed(f.Blocks, len(graph.Blocks))
	f.Instructions, f.Operands, f.Moves, f.Roots = f.Instructions[:0], f.Operands[:0], f.Moves[:0], f.Roots[:0]
}

// NewValue returns a value that the graph does not have.
func (f *Function) NewValue(kind Kind) Value {
	f.Values = append(f.Values, Description{Kind: kind})
	return Value(len(f.Values) - 1)
}

// Inputs returns the operands that an instruction reads.
func (f *Function) Inputs(in *Instruction) []Operand { return f.Operands[in.First:][:in.Inputs] }

// Temps returns an instruction's temporaries.
func (f *Function) Temps(in *Instruction) []Operand {
	return f.Operands[in.First+int32(in.Inputs):][:in.Temps]
}

// State returns the values of an instruction's frame state.
func (f *Function) State(in *Instruction) []Operand {
	return f.Operands[in.First+int32(in.Inputs)+int32(in.Temps):][:in.States]
}

// Positions number the moments of the code: an instruction reads its inputs at one, and writes its result at the next.
type position = int32

func before(instruction int32) position { return 2 * instruction }

func (f *Function) start(b *ssa.Block) position { return before(f.Blocks[b.Index].Start) - 1 }
func (f *Function) end(b *ssa.Block) position   { return before(f.Blocks[b.Index].End) - 1 }
