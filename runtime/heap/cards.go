package heap

import (
	"bytes"
	"iter"
	"unsafe"

	"cortado/runtime/layout"
)

// The start table has, for each card of the pinned, image and old spaces, the object that covers its first byte.
const (
	startTable   = layout.HeapStart
	objectsStart = startTable + layout.ReservationSize>>layout.CardShift*refSize
)

// cardRemembered marks a card of the image that has been written. Full collections take their roots from such cards.
const cardRemembered = 2

func (m raw) card(offset uintptr) *byte {
	return (*byte)(unsafe.Add(m.base, layout.CardTableStart+offset>>layout.CardShift))
}

// cards returns the cards that an extent overlaps.
func (m raw) cards(e Extent) []byte {
	return unsafe.Slice(m.card(e.Start), (alignUp(e.End, cardSize)-alignDown(e.Start, cardSize))>>layout.CardShift)
}

func startEntry(offset uintptr) uintptr { return startTable + offset>>layout.CardShift*refSize }

// firstObject returns the object that covers the first byte of an offset's card.
func (m raw) firstObject(offset uintptr) uintptr { return offsetOf(*m.slot(startEntry(offset))) }

// recordStart enters an object in the start table.
func (m raw) recordStart(object, end uintptr) {
	for card := (object + cardSize - 1) &^ (cardSize - 1); card < end; card += cardSize {
		*m.slot(startEntry(card)) = refTo(object)
	}
}

// fill makes unused memory in the old space something that a walk can step over.
func (m raw) fill(e Extent) {
	if e.Start < e.End {
		*m.header(e.Start) = header(e.size()) << markShift
		m.recordStart(e.Start, e.End)
	}
}

// cardRuns yields the parts of a space that lie under cards of one value, having given those cards another.
func (m raw) cardRuns(space Extent, value, replacement byte) iter.Seq[Extent] {
	return func(yield func(Extent) bool) {
		cards, origin := m.cards(space), alignDown(space.Start, cardSize)
		for end := 0; end < len(cards); {
			skipped := bytes.IndexByte(cards[end:], value)
			if skipped < 0 {
				return
			}
			first := end + skipped
			for end = first; end < len(cards) && cards[end] == value; end++ {
				cards[end] = replacement
			}
			run := Extent{origin + uintptr(first)*cardSize, origin + uintptr(end)*cardSize}
			if !yield(Extent{max(run.Start, space.Start), min(run.End, space.End)}) {
				return
			}
		}
	}
}

// overlap returns what two extents share, which may end before it starts.
func overlap(a, b Extent) Extent { return Extent{max(a.Start, b.Start), min(a.End, b.End)} }

// imageSlots passes visit, once each, the slots of the image that may refer to objects outside it.
func (h *Heap) imageSlots(visit func(Extent)) {
	for _, space := range [...]Extent{h.pinned.frozen(), h.image} {
		for range h.cardRuns(space, layout.CardDirty, cardRemembered) { // only the replacement is wanted
			continue
		}
		next := space.Start
		for run := range h.cardRuns(space, cardRemembered, cardRemembered) {
			for next = max(next, h.firstObject(run.Start)); next < run.End; {
				object := next
				if space == h.image {
					next += h.sizeOrFiller(object)
				} else {
					object, next = h.pinnedObject(object)
				}
				if h.header(object).hasClass() {
					h.allSlots(object, visit)
				}
			}
		}
	}
}
