package layout

import (
	"sync/atomic"
	"unsafe"
)

// An ID names a record by its offset. Unlike a [Link] it may be copied anywhere, and needs the Memory to be followed.
type ID[T any] uint32

// IDOf returns the ID of a record, or zero for nil.
func IDOf[T any](p *T) ID[T] { return ID[T](OffsetOf(p)) }

// In returns the record, or nil for zero.
func (id ID[T]) In(m Memory) *T {
	if id == 0 {
		return nil
	}
	return At[T](m, uintptr(id))
}

// A Link is a field of a record that names another record. It must not be copied; go vet checks that.
type Link[T any] struct{ offset atomic.Uint32 }

// Get returns the record, or nil.
func (l *Link[T]) Get() *T {
	offset := l.offset.Load()
	if offset == 0 {
		return nil
	}
	return (*T)(unsafe.Add(unsafe.Pointer(l), uintptr(offset)-uintptr(unsafe.Pointer(l))&(ReservationSize-1)))
}

// ID returns the offset that the link holds.
func (l *Link[T]) ID() ID[T] { return ID[T](l.offset.Load()) }

// Set names p, which may be nil. Other threads see earlier stores first, as amd64 keeps stores in order.
func (l *Link[T]) Set(p *T) { *(*uint32)(unsafe.Pointer(l)) = uint32(OffsetOf(p)) }

// CompareAndSwap names p if the link still names old.
func (l *Link[T]) CompareAndSwap(old, p *T) bool {
	return l.offset.CompareAndSwap(uint32(OffsetOf(old)), uint32(OffsetOf(p)))
}

// A Span is a field of a record that names an array of records.
type Span[T any] struct {
	First  Link[T]
	Length uint32
}

// Offsets within a Span.
const (
	SpanFirst  = 0
	SpanLength = 4
)

// Slice returns the records in place.
func (s *Span[T]) Slice() []T { return unsafe.Slice(s.First.Get(), s.Length) }

// Set names elements, which must be in the reservation.
func (s *Span[T]) Set(elements []T) {
	if len(elements) == 0 {
		elements = nil
	}
	s.First.Set(unsafe.SliceData(elements))
	s.Length = uint32(len(elements))
}

// Trailing returns the n values of type E that follow a record.
func Trailing[E, T any](record *T, n int) []E {
	return unsafe.Slice((*E)(unsafe.Add(unsafe.Pointer(record), unsafe.Sizeof(*record))), n)
}
