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

// claim sets a bit, and reports whether it was clear.
func (b bitmap) claim(offset uintptr, shared bool) bool {
	cell, mask := b.cell(offset), bit(offset)
	old := *cell
	if old&mask != 0 {
		return false
	}
	if shared {
		return atomic.OrUint64(cell, mask)&mask == 0
	}
	*cell = old | mask
	return true
}

// or sets bits in an offset's cell.
func (b bitmap) or(offset uintptr, mask uint64, shared bool) {
	if shared {
		atomic.OrUint64(b.cell(offset), mask)
	} else {
		*b.cell(offset) |= mask
	}
}

// set sets the bits of an extent.
func (b bitmap) set(e Extent, shared bool) {
	for at := e.Start; at < e.End; at = at&^(cardSize-1) + cardSize {
		mask := -bit(at)
		if e.End < at&^(cardSize-1)+cardSize {
			mask &= bit(e.End) - 1
		}
		b.or(at, mask, shared)
	}
}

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
