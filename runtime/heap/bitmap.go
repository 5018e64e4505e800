package heap

import (
	"math/bits"
	"sync/atomic"
	"unsafe"

	"cortado/runtime/layout"
)

// A bitmap has a bit for each word of the reservation, so one of its cells covers a card.
type bitmap struct{ cells unsafe.Pointer }

const bitmapSize = layout.ReservationSize / wordSize / 8

func (b bitmap) cell(offset uintptr) *uint64 {
	return (*uint64)(unsafe.Add(b.cells, offset>>layout.CardShift*8))
}

func bit(offset uintptr) uint64 { return 1 << (offset / wordSize & 63) }

func (b bitmap) has(offset uintptr) bool { return *b.cell(offset)&bit(offset) != 0 }

// set sets the bits of an extent.
func (b bitmap) set(e Extent) {
	for at := e.Start; at < e.End; at = at&^(cardSize-1) + cardSize {
		*b.cell(at) |= bitsOf(Extent{at, e.End})
	}
}

// count returns how many bytes of an extent are marked.
func (b bitmap) count(e Extent) (marked uintptr) {
	for at := e.Start; at < e.End; at = at&^(cardSize-1) + cardSize {
		marked += uintptr(bits.OnesCount64(*b.cell(at)&bitsOf(Extent{at, e.End}))) * wordSize
	}
	return marked
}

// bitsOf returns the bits that an extent has in the cell of its start.
func bitsOf(e Extent) uint64 {
	if e.End < e.Start&^(cardSize-1)+cardSize {
		return bit(e.End) - bit(e.Start)
	}
	return -bit(e.Start)
}

// A markCache is a worker's copies of the cells that it has used last. Neighbours are mostly marked together, so it
// saves nearly all atomic operations. Until it is flushed, another worker may mark the same objects too.
type markCache struct {
	marks  bitmap
	shared bool
	lines  [markLines]markLine
}

const markLines = 32

type markLine struct {
	card uintptr
	bits uint64
}

// line returns the place for an offset's cell, which may hold another.
func (c *markCache) line(offset uintptr) *markLine {
	return &c.lines[offset>>layout.CardShift%markLines]
}

func (l *markLine) holds(offset uintptr) bool { return l.card == offset>>layout.CardShift }

// load makes a line hold an offset's cell.
func (c *markCache) load(l *markLine, offset uintptr) {
	c.store(l)
	l.card, l.bits = offset>>layout.CardShift, *c.marks.cell(offset)
}

func (c *markCache) store(l *markLine) {
	if cell := c.marks.cell(l.card << layout.CardShift); !c.shared {
		*cell |= l.bits
	} else if l.bits&^*cell != 0 {
		atomic.OrUint64(cell, l.bits)
	}
}

// flush puts every mark in the bitmap, and empties the cache.
func (c *markCache) flush() {
	for i := range c.lines {
		c.store(&c.lines[i])
		c.lines[i] = markLine{card: noCard}
	}
}

// noCard is in the guard region, where there is no object.
const noCard = 1

// What next looks for.
const (
	setBit   uint64 = 0
	clearBit        = ^setBit
)

// next returns the first offset from at whose bit is as wanted, or end.
func (b bitmap) next(wanted uint64, at, end uintptr) uintptr {
	for ; at < end; at = at&^(cardSize-1) + cardSize {
		if rest := (*b.cell(at) ^ wanted) >> (at / wordSize & 63); rest != 0 {
			return min(at+uintptr(bits.TrailingZeros64(rest))*wordSize, end)
		}
	}
	return end
}
