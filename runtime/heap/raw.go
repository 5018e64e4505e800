package heap

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"

	"cortado/runtime/layout"
)

// The collector names places by their offset in bytes from the base of the reservation.
const (
	wordSize = 1 << layout.RefShift
	refSize  = unsafe.Sizeof(layout.Ref(0))
	cardSize = 1 << layout.CardShift
	hugePage = 2 << 20
)

func offsetOf(r layout.Ref) uintptr   { return uintptr(r) << layout.RefShift }
func refTo(offset uintptr) layout.Ref { return layout.Ref(offset >> layout.RefShift) }

func alignUp(n, unit uintptr) uintptr   { return (n + unit - 1) &^ (unit - 1) }
func alignDown(n, unit uintptr) uintptr { return n &^ (unit - 1) }

// less returns a - b, or zero if b is greater.
func less(a, b uintptr) uintptr { return a - min(a, b) }

// An Extent is the part of the reservation between two offsets.
type Extent struct{ Start, End uintptr }

func (e Extent) size() uintptr           { return e.End - e.Start }
func (e Extent) has(offset uintptr) bool { return offset-e.Start < e.End-e.Start }

// A header is an object's first word: its class's link, then its mark. The collector has two more forms. A
// forwarded object has an odd class and its new Ref as the mark; a filler has no class and its size as the mark.
type header uint64

const (
	forwardedBit header = 1
	markShift           = 32
	ageShift            = markShift + layout.MarkAgeShift
	maxAge              = layout.MarkAgeMask >> layout.MarkAgeShift
)

func forwardingTo(r layout.Ref) header { return header(r)<<markShift | forwardedBit }

func (w header) isForwarded() bool     { return w&forwardedBit != 0 }
func (w header) forwardee() layout.Ref { return layout.Ref(w >> markShift) }
func (w header) hasClass() bool        { return uint32(w) != 0 }
func (w header) age() uint8            { return uint8(w>>ageShift) & maxAge }

// raw is unchecked access to the reservation.
type raw struct{ base unsafe.Pointer }

func (m raw) header(object uintptr) *header { return (*header)(unsafe.Add(m.base, object)) }
func (m raw) word(offset uintptr) *uint64   { return (*uint64)(unsafe.Add(m.base, offset)) }
func (m raw) slot(offset uintptr) *layout.Ref {
	return (*layout.Ref)(unsafe.Add(m.base, offset))
}
func (m raw) object(offset uintptr) *layout.Object {
	return (*layout.Object)(unsafe.Add(m.base, offset))
}
func (m raw) class(w header) *layout.Class { return (*layout.Class)(unsafe.Add(m.base, uint32(w))) }
func (m raw) length(array uintptr) uintptr { return uintptr(*m.slot(array + layout.ArrayLength)) }
func (m raw) bytes(e Extent) []byte {
	return unsafe.Slice((*byte)(unsafe.Add(m.base, e.Start)), e.size())
}

// smallSize is the most that a layout.Class.RefMap describes.
const smallSize = 64 * refSize

// isPlain reports whether a class's RefMap says all that the collector needs to know of an instance's references.
func isPlain(c *layout.Class) bool {
	return c.Shape == layout.ShapeInstance && uintptr(c.InstanceSize) <= smallSize
}

func slotsOf(object uintptr, run layout.RefRun) Extent {
	return Extent{object + uintptr(run.Start), object + uintptr(run.Start) + uintptr(run.Count)*refSize}
}

// size returns the size of an object that is not pinned.
func (m raw) size(object uintptr, c *layout.Class) uintptr {
	if c.InstanceSize != 0 {
		return uintptr(c.InstanceSize)
	}
	return (layout.ArrayElements + m.length(object)<<(c.ElementShift&3) + wordSize - 1) &^ (wordSize - 1)
}

// sizeOrFiller returns the size of the object or filler at an offset.
func (m raw) sizeOrFiller(offset uintptr) uintptr {
	w := *m.header(offset)
	if !w.hasClass() {
		return uintptr(w >> markShift)
	}
	return m.size(offset, m.class(w))
}

func (m raw) elements(array uintptr) Extent {
	return Extent{array + layout.ArrayElements, array + layout.ArrayElements + m.length(array)*refSize}
}

func (m raw) globals() *layout.Globals {
	return (*layout.Globals)(unsafe.Add(m.base, layout.GlobalsStart))
}

func (m raw) referent(reference uintptr) uintptr {
	return reference + uintptr(m.globals().ReferenceReferent)
}

func isReference(c *layout.Class) bool { return c.Shape >= layout.ShapeSoft }

// strongSlots passes visit each run of an object's reference slots, but for a Reference's referent.
func (m raw) strongSlots(object uintptr, visit func(Extent)) {
	c := m.class(*m.header(object))
	if c.Shape == layout.ShapeRefArray {
		visit(m.elements(object))
		return
	}
	for _, run := range c.RefRuns.Slice() {
		visit(slotsOf(object, run))
	}
	if c.Shape == layout.ShapeMirror {
		if mirrored := m.object(object).Mirrored(); mirrored != nil {
			visit(slotsOf(object, mirrored.StaticRefs))
		}
	}
}

// allSlots passes visit each run of an object's reference slots.
func (m raw) allSlots(object uintptr, visit func(Extent)) {
	m.strongSlots(object, visit)
	if isReference(m.class(*m.header(object))) {
		visit(Extent{m.referent(object), m.referent(object) + refSize})
	}
}

// release zeroes the whole pages of an extent by giving them back to the system.
func (m raw) release(e Extent) {
	if e = (Extent{alignUp(e.Start, layout.PageSize), alignDown(e.End, layout.PageSize)}); e.Start < e.End {
		_ = unix.Madvise(m.bytes(e), unix.MADV_DONTNEED) // cannot fail on our own mapping
	}
}

// populate gets an extent's pages before they are used. It changes no byte.
func (m raw) populate(e Extent) { _ = unix.Madvise(m.bytes(e), unix.MADV_POPULATE_WRITE) } // only advice

// preferHugePages asks for pages that cost fewer faults and translations.
func (m raw) preferHugePages(e Extent) {
	if e.Start < e.End {
		_ = unix.Madvise(m.bytes(e), unix.MADV_HUGEPAGE) // the kernel may have none to offer
	}
}

// A scratch is zeroed memory outside the reservation, which costs nothing until it is touched.
type scratch []byte

func newScratch(size uintptr) (scratch, error) {
	s, err := unix.Mmap(-1, 0, int(size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS|unix.MAP_NORESERVE)
	if err != nil {
		return nil, fmt.Errorf("cannot reserve address space for the collector: %w", err)
	}
	return s, nil
}

func (s scratch) at(offset uintptr) unsafe.Pointer { return unsafe.Pointer(&s[offset]) }

// numbers returns the memory as 32-bit numbers.
func (s scratch) numbers() []uint32 { return unsafe.Slice((*uint32)(s.at(0)), len(s)/4) }

// release zeroes the memory by giving it back.
func (s scratch) release() { _ = unix.Madvise(s, unix.MADV_DONTNEED) }

func (s scratch) free() { _ = unix.Munmap(s) }
