package heap

// Compaction slides the marked objects of the old and young spaces together, in order, at the start of the old space.
// Every live word is marked, so an object's new place is its card's entry in a table plus a count of bits, and
// headers are left alone. Several threads each update the references in a stripe, and then, in the order of the stripes,
// move its runs of live words while those are still in the cache.
//
// The start of the old space stays where it is for as far as it is dense. Its few gaps get fillers, and of its objects only
// those under dirty cards are updated.

import (
	"math/bits"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"cortado/runtime/layout"
)

const (
	placesSize = layout.ReservationSize >> layout.CardShift * refSize
	stripeSize = 256 << 10 // what a thread updates at a time
	// stripesPerWorker is how many are worth starting another thread.
	stripesPerWorker = 6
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
	if space.size() == 0 {
		return top
	}
	next := refTo(top) - layout.Ref(bits.OnesCount64(*c.marks.cell(space.Start)&(bit(space.Start)-1)))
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

// mendStripe fills the gaps of a stripe that stays where it is, and updates its objects that start under dirty cards.
func (c *compaction) mendStripe(e Extent) {
	for gap := c.marks.next(clearBit, e.Start, e.End); gap < e.End; {
		end := c.marks.next(setBit, gap, e.End)
		c.fill(Extent{gap, end})
		gap = c.marks.next(clearBit, end, e.End)
	}
	object := e.Start
	for run := range c.cardRuns(e, layout.CardDirty, layout.CardDirty) {
		if alignDown(run.Start, cardSize) > e.Start {
			object = max(object, c.firstObject(run.Start))
		}
		for ; object < run.End; object += c.sizeOrFiller(object) {
			if c.header(object).hasClass() && c.class(*c.header(object)).Shape != layout.ShapePrimitiveArray {
				c.allSlots(object, c.updateSlots)
			}
		}
	}
}

// denseEnd returns how far the old space stays where it is. Unless it must be tight, a large one may keep a little garbage.
func (h *Heap) denseEnd(tight bool) uintptr {
	const leastLoose, bytesPerDeadByte = 16 << 20, 32
	end, dead := h.old.Start, uintptr(0)
	for at := end; !tight && at+stripeSize < h.old.End && dead <= h.old.size()/bytesPerDeadByte; {
		dead += stripeSize - h.marks.count(Extent{at, at + stripeSize})
		if at += stripeSize; dead*bytesPerDeadByte+leastLoose <= at-h.old.Start && h.marks.has(at-wordSize) {
			end = at
		}
	}
	return h.marks.next(clearBit, end, h.old.End)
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

// A thoroughness says how much a full collection moves.
type thoroughness uint8

const (
	loose    thoroughness = iota // what is worth moving
	tight                        // all that has garbage below it
	freezing                     // the large objects too, to the old space
)

// collectFull runs a full collection, and reports whether SoftReferences kept anything and how much of an extent lived.
func (h *Heap) collectFull(softLife time.Duration, watched Extent, how thoroughness) (soft bool, lived uintptr) {
	soft = h.markLive(softLife)
	lived = h.marks.count(watched)
	dead := h.sweepPinned()
	h.compact(how)
	h.tables.release()
	h.stacks.release()
	for i := len(h.unloaders) - 1; i >= 0 && len(dead) > 0; i-- {
		h.unloaders[i].Unload(dead)
	}
	return soft, lived
}

func (h *Heap) compact(how thoroughness) {
	freeze := how == freezing
	c := &compaction{raw: h.raw, marks: h.marks, places: h.tables.at(bitmapSize), large: Extent{h.large.low, h.large.end}}
	start := h.image.End
	if h.config.Stress > 0 && h.old.Start == start && !freeze && h.statistics.Full.Count%3 != 0 {
		start = alignUp(h.old.End, cardSize) + cardSize // so that everything moves, as it does on the way back
	}
	c.fixed = refTo(h.old.Start)
	if start == h.old.Start {
		c.fixed = refTo(h.denseEnd(how != loose))
	}
	spaces := [...]Extent{{offsetOf(c.fixed), h.old.End}, h.survivors, {h.eden.Start, h.edenTop.Load()}}
	top := start + offsetOf(c.fixed) - h.old.Start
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

	h.updateRoots(c)
	h.slide(c, spaces[1:], large)
	for _, object := range large {
		if size := h.sizeOrFiller(object); freeze {
			copy(h.bytes(Extent{slidTop, top}), h.bytes(Extent{object, object + size}))
			h.recordStart(slidTop, slidTop+size)
			slidTop += size
		}
	}
	h.replaceOld(Extent{start, top})
	h.sweepLarge(func(object uintptr) bool { return !freeze && h.marks.has(object) }, 0)
	h.releaseHoles()
	h.survivors.End = h.survivors.Start
}

// updateRoots updates the references outside the spaces that are collected, and clears the weak ones to unmarked objects.
func (h *Heap) updateRoots(c *compaction) {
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
}

// slide updates and moves the old and young objects, and updates the large ones.
func (h *Heap) slide(c *compaction, young []Extent, large []uintptr) {
	var slots []Extent
	for _, object := range large {
		h.allSlots(object, func(e Extent) {
			for ; e.Start < e.End; e.Start += stripeSize {
				slots = append(slots, Extent{e.Start, min(e.Start+stripeSize, e.End)})
			}
		})
	}
	dense := Extent{h.old.Start, offsetOf(c.fixed)}
	cards := h.cards(Extent{max(dense.Start, less(dense.End, nearby)), dense.End})
	for i := range cards {
		cards[i] = layout.CardDirty
	}
	staying, stripes := h.stripesOf(dense), append(h.stripesOf(Extent{dense.End, h.old.End}), young...)
	mover := mover{compaction: c, stripes: stripes, updated: make([]atomic.Bool, len(stripes))}
	tasks := len(slots) + len(staying) + len(stripes)
	inParallel(tasks, min(h.config.Workers, 1+tasks/stripesPerWorker), func(i int) {
		if i < len(slots) {
			c.updateSlots(slots[i])
			return
		}
		if i -= len(slots); i < len(staying) {
			c.mendStripe(staying[i])
			return
		}
		i -= len(staying)
		c.updateStripe(stripes[i])
		mover.updated[i].Store(true)
		mover.catchUp()
	})
	mover.catchUp()
}

// A mover moves stripes in their order, each once it has been updated.
type mover struct {
	*compaction
	stripes []Extent
	updated []atomic.Bool
	lock    sync.Mutex
	next    int
}

// catchUp moves those whose turn has come, unless another thread is doing so.
func (m *mover) catchUp() {
	if m.lock.TryLock() {
		for ; m.next < len(m.stripes) && m.updated[m.next].Load(); m.next++ {
			m.move(m.stripes[m.next])
		}
		m.lock.Unlock()
	}
}

// stripesOf cuts a part of the old space between objects.
func (h *Heap) stripesOf(e Extent) (stripes []Extent) {
	for e.Start+stripeSize+cardSize < e.End {
		end := h.firstObject(e.Start + stripeSize)
		if end == e.Start { // a filler can be that long
			end += h.sizeOrFiller(end)
		}
		stripes, e.Start = append(stripes, Extent{e.Start, end}), end
	}
	return append(stripes, e)
}

// replaceOld makes an extent the old space, with clean cards.
func (h *Heap) replaceOld(old Extent) {
	clear(h.cards(h.old))
	clear(h.cards(h.pinned.mortal()))
	if h.config.Stress > 0 {
		h.poison(overlap(h.old, Extent{0, old.Start}))
		h.poison(overlap(h.old, Extent{old.End, h.old.End}))
	}
	h.old, h.compacted, h.oldTouched = old, old.End, max(h.oldTouched, h.old.End)
}
