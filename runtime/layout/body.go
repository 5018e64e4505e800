package layout

import "unsafe"

// A Body is a method's bytecode as the interpreter runs it. Its 16-bit cells follow it. An instruction is the cell of its
// handler and then its operands; in one that can call, throw or stop, the first operand is the bytecode index.
type Body struct {
	Method    Link[Method]
	Catchers  Span[Catcher]
	Fragments Link[Fragment]

	LocalBytes uint32 // the size of the locals
	// LockBytes is how far the lock stack is above InterpreterFrame.LockBase when the method returns, or NoLocks.
	LockBytes int32
	CellCount uint32
}

// A Fragment lets a deoptimised frame resume before a bytecode with its whole operand stack in memory. Its cells follow
// it, and go as far as the next branch target, where they rejoin the Body.
type Fragment struct {
	Next  Link[Fragment]
	BCI   uint32
	First uint32 // the PC of that bytecode's own instruction, if it is a call
}

// Start returns the PC of the first cell.
func (f *Fragment) Start() uint32 { return uint32(OffsetOf(f) + unsafe.Sizeof(*f)) }

// NoLocks is the LockBytes of a method that is not synchronized and has no monitor instruction.
const NoLocks = -1

// A Catcher is a row of a Body's exception table.
type Catcher struct {
	Start, End uint16    // bytecode indices
	Class      ID[Class] // zero for any exception, or UnresolvedCatcher
	Target     uint32    // a PC
}

// UnresolvedCatcher is the Class of a Catcher until ServiceFindHandler has resolved it.
const UnresolvedCatcher = 1

// An InterpreterFrame is the fixed part of an interpreted frame. It ends at RBP; local 0 is the slot below it,
// and the operand stack follows the last local. What is on the machine stack is the bottom of the operand stack: the
// interpreter may keep the rest in a register, or not yet have copied it from the locals. So the collector must update
// every local that holds a reference, whether or not a later bytecode loads it.
type InterpreterFrame struct {
	PC       uint32 // the offset of the current instruction's first cell; stored before anything that calls or throws
	_        uint32
	Body     ID[Body]
	LockBase uint32 // Thread.LockTop at entry; set only in methods whose LockBytes is not NoLocks
}

// InterpreterFrameSize is the distance from the end of local 0 to RBP.
const InterpreterFrameSize = unsafe.Sizeof(InterpreterFrame{})

// PCRegister holds the address of the interpreter's current instruction.
const PCRegister = R13

// Offsets within a Body, a Catcher and an instruction, and from RBP.
const (
	BodyCatchers   = unsafe.Offsetof(Body{}.Catchers)
	BodyLocalBytes = unsafe.Offsetof(Body{}.LocalBytes)
	BodyLockBytes  = unsafe.Offsetof(Body{}.LockBytes)
	BodyCells      = unsafe.Sizeof(Body{})

	CatcherStart  = unsafe.Offsetof(Catcher{}.Start)
	CatcherEnd    = unsafe.Offsetof(Catcher{}.End)
	CatcherClass  = unsafe.Offsetof(Catcher{}.Class)
	CatcherTarget = unsafe.Offsetof(Catcher{}.Target)
	CatcherSize   = unsafe.Sizeof(Catcher{})

	CellBCI = 2

	FramePC       = int32(unsafe.Offsetof(InterpreterFrame{}.PC)) - int32(InterpreterFrameSize)
	FrameBody     = int32(unsafe.Offsetof(InterpreterFrame{}.Body)) - int32(InterpreterFrameSize)
	FrameLockBase = int32(unsafe.Offsetof(InterpreterFrame{}.LockBase)) - int32(InterpreterFrameSize)
)

// Cells returns the body's instructions.
func (b *Body) Cells() []uint16 { return Trailing[uint16](b, int(b.CellCount)) }

// Start returns the PC of the first cell.
func (b *Body) Start() uint32 { return uint32(OffsetOf(b) + BodyCells) }

// BCI returns the bytecode index for a frame's PC.
func (b *Body) BCI(pc uint32) int { return int(*At[uint16](MemoryOf(b), uintptr(pc)+CellBCI)) }
