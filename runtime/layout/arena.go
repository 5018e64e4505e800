package layout

import (
	"errors"
	"math/bits"
	"runtime"
	"sync/atomic"
	"unsafe"
)

// ErrMetadataFull is the value that an allocation of metadata panics with when there is no room. A thread that is
// serving Java code turns it into an OutOfMemoryError.
var ErrMetadataFull = errors.New("the metadata space is full")

// An Arena holds zeroed metadata that is freed all at once.
type Arena struct {
	lock     spinLock
	top, end uint32
	size     uint32 // of all its chunks
	chunks   Link[chunk]
}

// A chunk is a power of two bytes of the metadata space, starting with this header.
type chunk struct {
	next  Link[chunk]
	order uint32
}

const (
	smallestChunk = 8  // log2; a hidden class or a reflection loader needs little
	usualChunk    = 16 // log2; arenas grow by this much at most, unless one record needs more
	chunkOrders   = 30
)

// MetadataSpace hands out the chunks of all arenas.
type MetadataSpace struct {
	lock      spinLock
	Committed uint32 // bytes from MetadataStart that have ever been handed out
	Used      uint32 // bytes that arenas hold now
	Epoch     uint32 // changes whenever an arena is freed, after which an ID may name another record
	free      [chunkOrders]Link[chunk]
}

type spinLock struct{ held atomic.Bool }

func (l *spinLock) acquire() {
	for l.held.Swap(true) {
		runtime.Gosched()
	}
}

func (l *spinLock) release() { l.held.Store(false) }

func (s *MetadataSpace) take(order uint32) *chunk {
	s.lock.acquire()
	defer s.lock.release()
	size := uint32(1) << order
	c := s.free[order].Get()
	if c == nil && size > ArchiveStart-MetadataStart-s.Committed {
		panic(ErrMetadataFull)
	}
	if c != nil {
		s.free[order].Set(c.next.Get())
		clear(unsafe.Slice((*byte)(unsafe.Pointer(c)), size))
	} else {
		c = At[chunk](MemoryOf(s), MetadataStart+uintptr(s.Committed))
		s.Committed += size
	}
	s.Used += size
	c.order = order
	return c
}

// NewArena returns an empty arena, which lives in its own first chunk.
func (m Memory) NewArena() *Arena {
	c := m.Globals().Metadata.take(smallestChunk)
	a := &Trailing[Arena](c, 1)[0]
	a.adopt(c)
	a.top += uint32(unsafe.Sizeof(*a))
	return a
}

func (a *Arena) adopt(c *chunk) {
	c.next.Set(a.chunks.Get())
	a.chunks.Set(c)
	a.size += 1 << c.order
	a.top = uint32(OffsetOf(c) + unsafe.Sizeof(*c))
	a.end = uint32(OffsetOf(c)) + 1<<c.order
}

// Size returns the bytes that the arena has taken.
func (a *Arena) Size() int { return int(a.size) }

// Free gives back all of the arena's memory, the arena's own included.
func (a *Arena) Free() {
	s := &MemoryOf(a).Globals().Metadata
	s.lock.acquire()
	defer s.lock.release()
	s.Used -= a.size
	s.Epoch++
	for c := a.chunks.Get(); c != nil; {
		next := c.next.Get()
		c.next.Set(s.free[c.order].Get())
		s.free[c.order].Set(c)
		c = next
	}
}

func (a *Arena) allocate(size, align uintptr) unsafe.Pointer {
	if size >= 1<<(chunkOrders-2) {
		panic(ErrMetadataFull)
	}
	m := MemoryOf(a)
	a.lock.acquire()
	defer a.lock.release()
	start := (uintptr(a.top) + align - 1) &^ (align - 1)
	if start+size > uintptr(a.end) {
		needed := bits.Len(uint(size + unsafe.Sizeof(chunk{}) - 1))
		a.adopt(m.Globals().Metadata.take(uint32(max(needed, min(bits.Len32(a.size)-1, usualChunk)))))
		start = uintptr(a.top)
	}
	a.top = uint32(start + size)
	return unsafe.Add(m.base, start)
}

// New returns a zeroed record. T must hold no Go pointer.
func New[T any](a *Arena) *T { return NewWithTrailing[T, byte](a, 0) }

// NewWithTrailing returns a zeroed record, aligned for T, that is followed by n values of type E. See [Trailing].
func NewWithTrailing[T, E any](a *Arena, n int) *T {
	var record *T
	var element *E
	return (*T)(a.allocate(unsafe.Sizeof(*record)+uintptr(n)*unsafe.Sizeof(*element), unsafe.Alignof(*record)))
}

// NewSlice returns n zeroed records.
func NewSlice[T any](a *Arena, n int) []T {
	var record *T
	return unsafe.Slice((*T)(a.allocate(uintptr(n)*unsafe.Sizeof(*record), unsafe.Alignof(*record))), n)
}

// Clone returns a copy of values in the arena.
func Clone[T any](a *Arena, values []T) []T {
	clone := NewSlice[T](a, len(values))
	copy(clone, values)
	return clone
}
