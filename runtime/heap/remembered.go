package heap

// A young collection lists the dirty cards, and its workers share the list. Each fetches the cards ahead of the one
// that it scans, since they lie anywhere in the heap.

import (
	"math/bits"
	"unsafe"

	"cortado/runtime/layout"
)

const (
	// taskCards marks a run that stands for entries of scavenge.dirty, as though they were slots from offset zero.
	taskCards = 2
	// cardsCost is how many steps the cards of one such run count as.
	cardsCost  = 512
	cardsAhead = 4
)

// fetchCard prefetches a card's memory and the cache line before it.
//
//go:noescape
func fetchCard(card unsafe.Pointer, start *layout.Ref)

// scanCards cleans the dirty cards, and pushes tasks for the slots under them.
func (y *scavenge) scanCards() {
	for _, b := range y.large.blocks {
		switch object := b.Start + largePrefix; {
		case y.largeBlock(object).lives > 0:
			clear(y.cards(b))
		case y.object(object).Class().Shape != layout.ShapePrimitiveArray:
			y.listLarge(b, object)
		}
	}
	for i, space := range [...]Extent{y.pinned.mortal(), y.pinned.frozen()} {
		for run := range y.cardRuns(space, layout.CardDirty, byte(i)*cardRemembered) {
			for object := range y.pinnedObjects(run) {
				y.allSlots(object, y.first.pushAny)
			}
		}
	}
	for i, space := range [...]Extent{y.old, y.image} {
		for run := range y.cardRuns(space, layout.CardDirty, byte(i)*cardRemembered) {
			y.list(run)
		}
	}
	y.first.pushRun(Extent{taskCards, taskCards + uintptr(len(y.dirty))*refSize})
}

func (y *scavenge) list(run Extent) {
	for at := run.Start; at < run.End; at += cardSize {
		y.dirty = append(y.dirty, uint32(at>>layout.CardShift))
	}
}

// listLarge lists the cards of an old large object that hold only slots, and scans the others.
func (y *scavenge) listLarge(block Extent, object uintptr) {
	var whole Extent
	if y.object(object).Class().Shape == layout.ShapeRefArray {
		elements := y.elements(object)
		whole = Extent{alignUp(elements.Start, cardSize), alignDown(elements.End, cardSize)}
	}
	for run := range y.cardRuns(whole, layout.CardDirty, 0) {
		y.list(run)
	}
	for _, rest := range [...]Extent{{block.Start, max(whole.Start, block.Start)}, {max(whole.End, block.Start), block.End}} {
		for run := range y.cardRuns(rest, layout.CardDirty, 0) {
			y.first.scanObject(object, run)
		}
	}
}

// scanListed pushes the slots under some of the listed cards.
func (s *scavenger) scanListed(entries Extent) {
	cards, large := s.young.dirty[entries.Start/refSize:entries.End/refSize], s.young.large.low
	for i := -cardsAhead; i < len(cards); i++ {
		if i+cardsAhead < len(cards) {
			at := uintptr(cards[i+cardsAhead]) * cardSize
			fetchCard(unsafe.Add(s.base, at), s.slot(startEntry(at)))
		}
		if i < 0 {
			continue
		}
		if at := uintptr(cards[i]) * cardSize; at >= large {
			pushYoung(s, at, at+cardSize)
		} else {
			s.scanCard(Extent{at, at + cardSize})
		}
	}
}

// scanCard pushes the slots of the objects under a card of the old space or the image.
func (s *scavenger) scanCard(card Extent) {
	m := s.raw
	for object := m.firstObject(card.Start); object < card.End; {
		w := *m.header(object)
		if c := m.class(w); w.hasClass() && isPlain(c) {
			for refs := c.RefMap; refs != 0; refs &= refs - 1 {
				s.pushSlot(object + uintptr(bits.TrailingZeros64(refs))*refSize)
			}
			object += uintptr(c.InstanceSize)
		} else {
			if w.hasClass() && c.Shape != layout.ShapePrimitiveArray {
				s.scanObject(object, card)
			}
			object += m.sizeOrFiller(object)
		}
	}
}

// scanObject pushes an instance's slots, or those of an array that are in a run of cards.
func (s *scavenger) scanObject(object uintptr, run Extent) {
	if s.object(object).Class().Shape != layout.ShapeRefArray {
		s.allSlots(object, s.pushAny)
	} else if e := overlap(s.elements(object), run); e.Start < e.End {
		s.pushAny(e)
	}
}
