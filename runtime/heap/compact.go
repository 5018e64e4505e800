package heap

// Compaction slides the marked objects of the old and young spaces together, in order, at the start of the old space.
// Every live word is marked, so an object's new place is its card's entry in a table plus a count of bits, and
// headers are left alone. References are updated in place, by several threads; then runs of live words are moved.

import (
	"math/bits"
	"time"
	"unsafe"

	"cortado/runtime/layout"
)

const (
	placesSize = layout.ReservationSize >> layout.CardShift * refSize
	stripeSize = 1 << 20 // what a thread updates at a time
)

// A compaction knows where each marked object is going.
type compaction struct {
	raw
	marks  bitmap
	places unsafe.Pointer // for each card, the new Ref of its first live word
	fixed  layout.Ref     // no object below this moves
	large  Extent
}

func (c *compaction) place(offset uintptr) *layout.Ref {
	return (*layout.Ref)(unsafe.Add(c.places, offset>>layout.CardShift*refSize))
}

// slid returns the new place of a marked word in the old or young space.
func (c *compaction) slid(offset uintptr) layout.Ref {
	return *c.place(offset) + layout.Ref(bits.OnesCount64(*c.marks.cell(offset)&(bit(offset)-1)))
}

func (c *compaction) update(place *layout.Ref) {
	if *place >= c.fixed {
		*place = c.destination(offsetOf(*place))
	}
}

func (c *compaction) destination(object uintptr) layout.Ref {
	if c.large.has(object) {
		return c.largeBlock(object).destination
	}
	return c.slid(object)
}

func (c *compaction) updateSlots(e Extent) {
	for at := e.Start; at < e.End; at += refSize {
		if place := c.slot(at); *place >= c.fixed {
			*place = c.destination(offsetOf(*place))
		}
	}
}

// plan fills in the places of a space's objects, which go to top onward, and returns the new top.
func (c *compaction) plan(space Extent, top uintptr) uintptr {
	next := refTo(top)
	for card := alignDown(space.Start, cardSize); card < space.End; card += cardSize {
		*c.place(card) = next
		next += layout.Ref(bits.OnesCount64(*c.marks.cell(card)))
	}
	return offsetOf(next)
}

// updateStripe updates the marked objects that start in an extent, and enters their new places in the start table.
func (c *compaction) updateStripe(e Extent) {
	m := c.raw
	object := c.marks.next(setBit, e.Start, e.End)
	if object == e.End {
		return
	}
	for moved := offsetOf(c.slid(object)); object < e.End; {
		class := m.class(*m.header(object))
		size := m.size(object, class)
		if isPlain(class) {
			for refs := class.RefMap; refs != 0; refs &= refs - 1 {
				if place := m.slot(object + uintptr(bits.TrailingZeros64(refs))*refSize); *place >= c.fixed {
					*place = c.destination(offsetOf(*place))
				}
			}
		} else if class.Shape != layout.ShapePrimitiveArray {
			m.allSlots(object, c.updateSlots)
		}
		m.recordStart(moved, moved+size)
		moved += size
		if object += size; !c.marks.has(object) {
			object = c.marks.next(setBit, object, e.End)
		}
	}
}

// move slides a space's live words to their places.
func (c *compaction) move(space Extent) {
	for start := c.marks.next(setBit, space.Start, space.End); start < space.End; {
		end := c.marks.next(clearBit, start, space.End)
		if to := offsetOf(c.slid(start)); to != start {
			copy(c.bytes(Extent{to, to + end - start}), c.bytes(Extent{start, end}))
		}
		start = c.marks.next(setBit, end, space.End)
	}
}

// collectFull runs a full collection, and reports whether SoftReferences kept anything. To freeze, it also moves the
// large objects to the old space.
func (h *Heap) collectFull(softLife time.Duration, freeze bool) (soft bool) {
	soft = h.markLive(softLife)
	dead := h.sweepPinned()
	h.compact(freeze)
	h.tables.release()
	h.stacks.release()
	for i := len(h.unloaders) - 1; i >= 0 && len(dead) > 0; i-- {
		h.unloaders[i].Unload(dead)
	}
	return soft
}

func (h *Heap) compact(freeze bool) {
	c := &compaction{raw: h.raw, marks: h.marks, places: h.tables.at(bitmapSize), large: Extent{h.large.low, h.large.end}}
	start := h.image.End
	if h.config.Stress > 0 && h.old.Start == start && !freeze {
		start = alignUp(h.old.End, cardSize) + cardSize // so that everything moves
	}
	c.fixed = refTo(h.old.Start)
	if start == h.old.Start {
		c.fixed = refTo(h.marks.next(clearBit, start, h.old.End))
	}
	spaces := [...]Extent{h.old, h.survivors, {h.eden.Start, h.edenTop.Load()}}
	top := start
	for _, space := range spaces {
		top = c.plan(space, top)
	}
	var large []uintptr
	slidTop := top
	for _, b := range h.large.blocks {
		if object := b.Start + largePrefix; h.marks.has(object) {
			large = append(large, object)
			block := h.largeBlock(object)
			block.lives, block.destination = 0, refTo(object)
			if freeze {
				block.destination = refTo(top)
				top += h.sizeOrFiller(object)
			}
			clear(h.cards(b))
		}
	}

	h.updateAll(c, spaces[1:], large)
	for _, space := range spaces {
		c.move(space)
	}
	for _, object := range large {
		if size := h.sizeOrFiller(object); freeze {
			copy(h.bytes(Extent{slidTop, top}), h.bytes(Extent{object, object + size}))
			h.recordStart(slidTop, slidTop+size)
			slidTop += size
		}
	}
	h.replaceOld(Extent{start, top})
	h.sweepLarge(func(object uintptr) bool { return !freeze && h.marks.has(object) }, 0)
	h.survivors.End = h.survivors.Start
}

// updateAll updates every reference to a marked object, and clears the weak roots that refer to others.
func (h *Heap) updateAll(c *compaction, young []Extent, large []uintptr) {
	h.VisitRoots(c.update)
	h.visitWeakRoots(true, func(place *layout.Ref) bool {
		if !h.marks.has(offsetOf(*place)) {
			*place = 0
		}
		c.update(place)
		return *place != 0
	})
	h.imageSlots(c.updateSlots)
	for object := range h.pinnedObjects(h.pinned.mortal()) {
		h.allSlots(object, c.updateSlots)
	}

	var slots []Extent
	for _, object := range large {
		h.allSlots(object, func(e Extent) {
			for ; e.Start < e.End; e.Start += stripeSize {
				slots = append(slots, Extent{e.Start, min(e.Start+stripeSize, e.End)})
			}
		})
	}
	stripes := append([]Extent(nil), young...)
	for start := h.old.Start; start < h.old.End; {
		end := h.old.End
		if start+stripeSize+cardSize < end {
			end = h.firstObject(start + stripeSize)
		}
		stripes, start = append(stripes, Extent{start, end}), end
	}
	inParallel(len(stripes)+len(slots), min(h.config.Workers, 1+int(h.old.size()/stripeSize)+len(slots)), func(i int) {
		if i < len(stripes) {
			c.updateStripe(stripes[i])
		} else {
			c.updateSlots(slots[i-len(stripes)])
		}
	})
}

// replaceOld makes an extent the old space, with clean cards.
func (h *Heap) replaceOld(old Extent) {
	clear(h.cards(h.old))
	clear(h.cards(h.pinned.mortal()))
	if h.config.Stress > 0 {
		h.poison(overlap(h.old, Extent{0, old.Start}))
		h.poison(overlap(h.old, Extent{old.End, h.old.End}))
	}
	h.old, h.oldTouched = old, max(h.oldTouched, h.old.End)
}
