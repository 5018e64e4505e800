package layout

import (
	"sync/atomic"
	"unsafe"
)

// A Register is a general register, numbered as in machine code.
type Register uint8

// The general registers.
const (
	RAX Register = iota
	RCX
	RDX
	RBX
	RSP
	RBP
	RSI
	RDI
	R8
	R9
	R10
	R11
	R12
	R13
	R14
	R15
	NumRegisters
)

// The roles of registers.
const (
	BaseRegister   = R15
	ThreadRegister = R14
	MethodRegister = RBX
	ResultRegister = RAX
)

// NumArgumentRegisters is how many argument slots travel in registers.
const NumArgumentRegisters = 8

// ArgumentRegister returns the register of an argument slot below NumArgumentRegisters.
func ArgumentRegister(slot int) Register {
	return [NumArgumentRegisters]Register{RDI, RSI, RDX, RCX, R8, R9, R10, R11}[slot]
}

// SlotSize is the size of a stack slot.
const SlotSize = 8

// StackSlack is how many bytes of frame a method may build after comparing RSP itself with Thread.Limit. A larger
// frame compares RSP less its size.
const StackSlack = 32 << 10

// PollRequested is the Thread.Limit that makes every poll fail.
const PollRequested = ^uintptr(0)

// A Thread is what generated code knows of its thread. It is outside the reservation, just above the thread's stack,
// and may hold absolute addresses. The lock stack follows it.
type Thread struct {
	Limit atomic.Uintptr // the lowest usable RSP, or PollRequested

	// The zeroed part of the allocation buffer, in 8-byte words from the base, so AllocTop is the next object's Ref.
	AllocTop, AllocEnd uint64

	LockTop      uint32 // the distance from this record to the first free LockEntry
	LockEnd      uint32 // the interpreter raises FaultStackOverflow rather than push beyond this
	Current      Ref    // the java.lang.Thread, which may be a virtual one
	Carrier      Ref    // the platform thread's
	ScopedValues Ref    // the JDK's cache of them
	Exception    Ref    // where the unwinder leaves an exception for an entry frame

	// Operands holds the operands of a service or of a register-preserving stub, and then its result in the first.
	Operands [4]uint64
	// Scratch is for stubs that need somewhere to keep registers. It does not survive a service.
	Scratch [8]uint64
	// Transfer is the address of the slots that on-stack replacement code starts from: local i is at Transfer + 8*i.
	Transfer uintptr

	// NextHash is the last identity hash given out, before mixing; see MixHash. When its low HashBlockBits are zero the
	// thread's block is used up, and Go must give it another.
	NextHash uint32
	// Pins is how many times the innermost continuation has been pinned and not unpinned.
	Pins uint32

	// Holding is 1 while the thread may touch the heap, so that the world cannot stop without it.
	Holding atomic.Uint32
	// JNIEnv is the address of the thread's JNIEnv, or zero before its first call into a library.
	JNIEnv uintptr

	ExitRoutine      uintptr // where exit stubs jump
	ExitFP           uintptr // RBP of the newest exit frame
	Base             uintptr // of the reservation
	GoSP, GoFP, GoPC uintptr // where the goroutine left off

	Clock        uintptr // C's clock_gettime, or zero until a native has looked it up
	Malloc, Free uintptr // likewise
	Evaluate     uintptr // the code of VM.Evaluate, in Go's internal convention, or zero

	Allocated   uint64 // bytes of objects and buffers that the heap has given the thread
	AllocLimit  uint64 // where its buffer ends, in words
	AllocBuffer uint32 // the size of its next buffer
	_           uint32
}

// Offsets within a Thread.
const (
	ThreadLimit        = unsafe.Offsetof(Thread{}.Limit)
	ThreadAllocTop     = unsafe.Offsetof(Thread{}.AllocTop)
	ThreadAllocEnd     = unsafe.Offsetof(Thread{}.AllocEnd)
	ThreadLockTop      = unsafe.Offsetof(Thread{}.LockTop)
	ThreadLockEnd      = unsafe.Offsetof(Thread{}.LockEnd)
	ThreadCurrent      = unsafe.Offsetof(Thread{}.Current)
	ThreadCarrier      = unsafe.Offsetof(Thread{}.Carrier)
	ThreadScopedValues = unsafe.Offsetof(Thread{}.ScopedValues)
	ThreadException    = unsafe.Offsetof(Thread{}.Exception)
	ThreadOperands     = unsafe.Offsetof(Thread{}.Operands)
	ThreadScratch      = unsafe.Offsetof(Thread{}.Scratch)
	ThreadTransfer     = unsafe.Offsetof(Thread{}.Transfer)
	ThreadNextHash     = unsafe.Offsetof(Thread{}.NextHash)
	ThreadPins         = unsafe.Offsetof(Thread{}.Pins)
	ThreadHolding      = unsafe.Offsetof(Thread{}.Holding)
	ThreadJNIEnv       = unsafe.Offsetof(Thread{}.JNIEnv)
	ThreadExitFP       = unsafe.Offsetof(Thread{}.ExitFP)
	ThreadBase         = unsafe.Offsetof(Thread{}.Base)
	ThreadClock        = unsafe.Offsetof(Thread{}.Clock)
	ThreadMalloc       = unsafe.Offsetof(Thread{}.Malloc)
	ThreadFree         = unsafe.Offsetof(Thread{}.Free)
	ThreadEvaluate     = unsafe.Offsetof(Thread{}.Evaluate)
	ThreadExitRoutine  = unsafe.Offsetof(Thread{}.ExitRoutine)
	// ThreadLocks is the LockTop of a thread that holds no lock. A zero entry lies just below it.
	ThreadLocks = unsafe.Sizeof(Thread{}) + LockEntrySize
)

// Identity hashes are a counter scrambled by an odd multiplier, so none repeats until all are used.
const (
	HashBlockBits  = 10
	HashMultiplier = 0x61C88647
)

// MixHash returns the hash bits of a Mark for a value of Thread.NextHash.
func MixHash(counter uint32) uint32 { return counter * HashMultiplier << MarkHashShift }

// A LockEntry records one entry into a monitor.
//
// To lock: set MarkLocked with "lock bts" and, if it was clear, push the object with Nested zero; if it was set,
// call StubMonitorEnter. To unlock the top entry: pop it and, unless it is nested, clear MarkLocked with "lock and",
// then call ServiceMonitorWake if MarkContended is set. Any other unlock goes to ServiceMonitorExit.
type LockEntry struct {
	Object Ref
	Nested uint32 // 1 if an entry below this one holds the same object
}

// LockEntrySize is the size of a LockEntry.
const LockEntrySize = unsafe.Sizeof(LockEntry{})

// Locks returns the lock stack, oldest entry first.
func (t *Thread) Locks() []LockEntry {
	first := (*LockEntry)(unsafe.Add(unsafe.Pointer(t), ThreadLocks))
	count := (uintptr(t.LockTop) - ThreadLocks) / LockEntrySize
	return unsafe.Slice(first, max(count+1, (uintptr(t.LockEnd)-ThreadLocks)/LockEntrySize))[:count]
}

// SetLockCount makes the lock stack n entries deep.
func (t *Thread) SetLockCount(n int) { t.LockTop = uint32(ThreadLocks + uintptr(n)*LockEntrySize) }

// A FrameHeader is what RBP points to, in every kind of frame.
type FrameHeader struct {
	CallerFP *FrameHeader
	ReturnPC uintptr
}

// Slot returns the stack slot at a distance in bytes from the header.
func (f *FrameHeader) Slot(offset int) *uint64 {
	return (*uint64)(unsafe.Add(unsafe.Pointer(f), offset))
}

// Address returns the value of RBP in this frame.
func (f *FrameHeader) Address() uintptr { return uintptr(unsafe.Pointer(f)) }

// An ExitFrame is the frame of a call to Go. An exit stub begins it:
//
//	push rbp; mov rbp, rsp; push service; vzeroupper (with AVX); jmp [r14+ExitRoutine]
//
// and the exit routine saves the registers, runs the service, restores them and leaves the frame. The flags and all but
// the low 8 bytes of XMM0 to XMM15 are lost.
type ExitFrame struct {
	Floats    [16]uint64
	Registers [NumRegisters]uint64 // but for RSP, RBP, R14 and R15
	Continue  uintptr              // if not zero, the address to jump to instead of returning, with ReturnPC still pushed
	Service   Service
	FrameHeader
}

// ExitFrameSize is the distance from an exit frame's RSP to its RBP.
const ExitFrameSize = unsafe.Offsetof(ExitFrame{}.FrameHeader)

// Method returns the method of an argument service.
func (f *ExitFrame) Method(m Memory) *Method { return ID[Method](f.Registers[MethodRegister]).In(m) }

// Argument returns the place of one of count argument slots, in an argument service.
func (f *ExitFrame) Argument(slot, count int) *uint64 {
	if slot < NumArgumentRegisters {
		return &f.Registers[ArgumentRegister(slot)]
	}
	return f.Slot(int(unsafe.Sizeof(f.FrameHeader)) + (count-1-slot)*SlotSize)
}

// AllocationAhead is how much of a buffer is zeroed at a time. Each allocation prefetches that far ahead, so that zeroing
// finds its memory in the cache.
const AllocationAhead = 16 << 10
