package layout

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The regions of the reservation, as offsets from its base.
const (
	GuardEnd         = 1 << 20 // above the largest field offset, so every access through null faults
	GlobalsStart     = GuardEnd
	InterpreterStart = 2 << 20
	StubsStart       = InterpreterStart + 512<<10 // stubs and generated intrinsics
	ForeignStart     = CompiledStart - 256<<10    // stubs that call JNI libraries; they belong to one process
	CompiledStart    = 4 << 20
	CodeEnd          = 192 << 20
	CodeMapStart     = CodeEnd   // a Link[Code] for each 1<<CodeGranuleShift bytes below CodeEnd
	CardTableStart   = 256 << 20 // a byte for each 1<<CardShift bytes of the reservation
	PinnedStart      = 320 << 20 // objects that never move
	MetadataStart    = 448 << 20
	HeapStart        = 1 << 30
	ReservationSize  = 32 << 30
)

// Granules of memory.
const (
	PageSize         = 4096
	RefShift         = 3 // a Ref counts 8-byte words
	CardShift        = 9
	CodeGranuleShift = 6 // compiled code starts on such a boundary
)

// CardDirty is what a reference store writes to the card table. A clean card is zero.
const CardDirty = 1

// Memory is a VM's reservation.
type Memory struct{ base unsafe.Pointer }

// Reserve maps an empty reservation. Everything but the guard is accessible, and costs nothing until it is touched.
func Reserve() (Memory, error) {
	const flags = unix.MAP_PRIVATE | unix.MAP_ANONYMOUS | unix.MAP_NORESERVE
	raw, err := unix.MmapPtr(-1, 0, nil, 2*ReservationSize, unix.PROT_NONE, flags)
	if err != nil {
		return Memory{}, fmt.Errorf("cannot reserve address space for the heap: %w", err)
	}
	slack := -uintptr(raw) & (ReservationSize - 1)
	m := Memory{unsafe.Add(raw, slack)}
	if slack > 0 {
		_ = unix.MunmapPtr(raw, slack) // trimming our own mapping cannot fail
	}
	_ = unix.MunmapPtr(unsafe.Add(m.base, ReservationSize), ReservationSize-slack)
	const data = unix.PROT_READ | unix.PROT_WRITE
	err = unix.Mprotect(m.Bytes(GuardEnd, ReservationSize), data)
	if err == nil {
		err = unix.Mprotect(m.Bytes(InterpreterStart, CodeEnd), data|unix.PROT_EXEC)
	}
	if err != nil {
		m.Release()
		return Memory{}, fmt.Errorf("cannot map the heap: %w", err)
	}
	return m, nil
}

// Release unmaps the reservation.
func (m Memory) Release() { _ = unix.MunmapPtr(m.base, ReservationSize) }

// MemoryOf returns the reservation that p points into.
func MemoryOf[T any](p *T) Memory {
	return Memory{unsafe.Add(unsafe.Pointer(p), -int(OffsetOf(p)))}
}

// OffsetOf returns the distance of p from the base of its reservation.
func OffsetOf[T any](p *T) uintptr { return uintptr(unsafe.Pointer(p)) & (ReservationSize - 1) }

// At returns the T at an offset.
func At[T any](m Memory, offset uintptr) *T { return (*T)(unsafe.Add(m.base, offset)) }

// Base returns the address that R15 holds.
func (m Memory) Base() uintptr { return uintptr(m.base) }

// Bytes returns the memory between two offsets.
func (m Memory) Bytes(start, end uintptr) []byte { return unsafe.Slice(At[byte](m, start), end-start) }

// Globals returns the VM-wide record.
func (m Memory) Globals() *Globals { return At[Globals](m, GlobalsStart) }

// A CodeOffset is the offset of machine code in the reservation.
type CodeOffset uint32

// Address returns where the code at c is in this process.
func (m Memory) Address(c CodeOffset) uintptr { return m.Base() + uintptr(c) }

// CodeOffsetOf returns the offset of the address pc, or zero if that is not in generated code.
func (m Memory) CodeOffsetOf(pc uintptr) CodeOffset {
	if offset := pc - m.Base(); offset >= InterpreterStart && offset < CodeEnd {
		return CodeOffset(offset)
	}
	return 0
}
