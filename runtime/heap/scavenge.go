package heap

// A young collection copies the reachable objects of eden and one survivor space, depth first, to the other
// survivor space or the old space. Each task is a slot that may refer to a young object. Doing it copies the object if
// nobody has, pushes the copy's slots, updates the slot, and dirties its card if the object is still young. Doing a
// slot twice is harmless.

import (
	"sync/atomic"
	"unsafe"

	"cortado/runtime/layout"
)

// A destination is a space that survivors are copied to.
type destination struct {
	top atomic.Uintptr
	end uintptr
}

// copyBufferSize is how much of a destination a worker takes at a time.
const copyBufferSize = 16 << 10

// What the assembly needs to know.
const (
	// copyUnit is how much of a small object is copied at a time. Copying past its end saves branches that mispredict.
	copyUnit = 32
	// taskDistant marks a slot whose object is probably not in the cache: it is not within nearby bytes of its holder.
	taskDistant, nearby = 1, 32 << 10
	slotsAtOnce         = 16
)

// Offsets for the assembly.
//
//nolint:unused // read through go_asm.h
const (
	classShape, classInstanceSize   = layout.ClassShape, layout.ClassInstanceSize
	classRefMap, classElementShift  = unsafe.Offsetof(layout.Class{}.RefMap), layout.ClassElementShift
	classMirror                     = layout.ClassMirror
	shapeInstance, shapeRefArray    = layout.ShapeInstance, layout.ShapeRefArray
	arrayLength, arrayElements      = layout.ArrayLength, layout.ArrayElements
	cardTable, cardShift, cardDirty = layout.CardTableStart, layout.CardShift, layout.CardDirty
)

// A scavenger is one worker of a young collection.
type scavenger struct {
	raw
	stack
	youngest layout.Ref // no reference below this is young
	from     Extent
	tenure   uint8     // the age at which an object is promoted
	buffers  [2]Extent // what is left of this worker's part of each destination
	young    *scavenge
	found    []layout.Ref // References whose referents have not been traced
	_        [64]byte     // keeps workers off each other's cache lines
}

// The indexes of scavenger.buffers and scavenge.destinations.
const (
	toSurvivors = iota
	toOld
)

// A scavenge is one young collection.
type scavenge struct {
	*Heap
	gang         gang
	first        *scavenger
	destinations [2]destination
	dirty        []uint32 // the cards that wait to be scanned
}

func (s *scavenger) tasks() *stack { return &s.stack }

// evacuateSmall does up to limit tasks, for as long as each is a slot whose object is forwarded, or is a small
// instance or array that its buffer has room for. It returns what is left of the limit.
//
//go:noescape
func evacuateSmall(s *scavenger, limit int, shared bool) (left int)

func (s *scavenger) work(steps int, shared bool) {
	for steps = evacuateSmall(s, steps, shared); steps > 0 && s.top != s.bottom; steps = evacuateSmall(s, steps-1, shared) {
		t := s.pop()
		if slot := uintptr(t &^ taskDistant); t.isRun() && t&taskCards != 0 {
			s.scanListed(s.splitRun(t))
			steps -= cardsCost
		} else if t.isRun() {
			s.pushSlots(s.splitRun(t))
			steps -= runCost
		} else if object := offsetOf(*s.slot(slot)); s.from.has(object) {
			s.update(slot, s.evacuate(object))
		} else {
			s.visitUnmoved(slot, object)
		}
	}
}

// evacuate copies an object of any shape and size, unless another worker has, and returns the copy.
func (s *scavenger) evacuate(object uintptr) layout.Ref {
	w := *s.header(object)
	if w.isForwarded() {
		return w.forwardee()
	}
	size, to, aged := s.size(object, s.class(w)), toOld, w
	if w.age() < s.tenure && s.makeRoom(toSurvivors, size) {
		to, aged = toSurvivors, w+1<<ageShift
	} else {
		s.makeRoom(toOld, size)
	}
	clone := s.buffers[to].Start
	if !atomic.CompareAndSwapUint64(s.word(object), uint64(w), uint64(forwardingTo(refTo(clone)))) {
		return s.header(object).forwardee()
	}
	if s.buffers[to].Start += size; to == toOld {
		s.recordStart(clone, clone+size)
	}
	copy(s.bytes(Extent{clone, clone + size}), s.bytes(Extent{object, object + size}))
	*s.header(clone) = aged
	s.pushFields(clone, s.class(w))
	return refTo(clone)
}

// update makes a slot refer to a copy.
func (s *scavenger) update(slot uintptr, clone layout.Ref) {
	*s.slot(slot) = clone
	if clone >= s.youngest {
		*s.card(slot) = layout.CardDirty
	}
}

// pushSlots pushes those of some slots that may refer to young objects, so that the first is done first.
func (s *scavenger) pushSlots(e Extent) {
	if whole := alignDown(e.size(), slotsAtOnce*refSize); whole > 0 {
		pushYoung(s, e.End-whole, e.End)
		e.End -= whole
	}
	for at := e.End; at > e.Start; at -= refSize {
		s.pushSlot(at - refSize)
	}
}

// pushYoung is pushSlots for a multiple of slotsAtOnce.
//
//go:noescape
func pushYoung(s *scavenger, start, end uintptr)

func (s *scavenger) pushSlot(slot uintptr) {
	if *s.slot(slot) >= s.youngest {
		s.push(task(slot) | taskDistant)
	}
}

func (s *scavenger) pushAny(e Extent) {
	if e.End > e.Start+runStep {
		s.pushRun(e)
	} else {
		s.pushSlots(e)
	}
}

func (s *scavenger) pushFields(clone uintptr, c *layout.Class) {
	switch {
	case c.Shape == layout.ShapePrimitiveArray:
	case c.Shape == layout.ShapeRefArray:
		s.pushAny(s.elements(clone))
	case c.Shape > layout.ShapeSoft && *s.slot(s.referent(clone)) >= s.youngest && s.young.isActive(clone):
		s.found = append(s.found, refTo(clone))
		s.strongSlots(clone, s.pushAny)
	default:
		s.allSlots(clone, s.pushAny)
	}
}

// visitUnmoved does a slot whose object is large, or already a copy.
func (s *scavenger) visitUnmoved(slot, object uintptr) {
	if refTo(object) < s.youngest {
		return
	}
	if object < s.young.large.end {
		block := s.largeBlock(object)
		if block.lives == 0 {
			return
		}
		if !block.reached.Load() && !block.reached.Swap(true) {
			s.allSlots(object, s.pushAny)
		}
	}
	*s.card(slot) = layout.CardDirty
}

// makeRoom gives a buffer room for an object. If the survivor space is full, it fails, and the worker promotes from now on.
func (s *scavenger) makeRoom(to int, size uintptr) bool {
	buffer, d := &s.buffers[to], &s.young.destinations[to]
	if size+copyUnit <= buffer.size() {
		return true
	}
	size += copyBufferSize
	if to == toSurvivors && d.top.Load()+size > d.end {
		s.tenure = 0
		return false
	}
	end := d.top.Add(size)
	if start := end - size; start != buffer.End {
		if to == toOld {
			s.fill(*buffer)
		}
		buffer.Start = start
	}
	buffer.End = end
	return true
}

// collectYoung runs a young collection, and returns the bytes that it promoted and the cards that were dirty.
func (h *Heap) collectYoung() (promoted uintptr, cards int) {
	// Promoted objects start on a new card, so that cleaning the cards below cannot undo their marks.
	h.fill(Extent{h.old.End, alignUp(h.old.End, cardSize)})
	h.old.End = alignUp(h.old.End, cardSize)
	from, to := Extent{h.survivorSpaces[0], h.survivorSpaces[1]}, h.survivorSpaces[1]
	if h.survivors.Start == to {
		from, to = Extent{h.edenSpace.Start, layout.ReservationSize}, h.survivorSpaces[0]
	}
	y := &scavenge{Heap: h, first: &h.scavengers[0], dirty: h.tables.numbers()[:0]}
	y.destinations[toOld].top.Store(h.old.End)
	y.destinations[toSurvivors].top.Store(to)
	y.destinations[toSurvivors].end = to + h.policy.survivorSize
	for i := range h.scavengers {
		s := &h.scavengers[i]
		*s = scavenger{raw: h.raw, stack: h.stack(i), youngest: refTo(h.large.low), from: from, tenure: h.policy.tenure, young: y, found: s.found[:0]}
		y.gang.workers = append(y.gang.workers, s)
	}

	y.scanCards()
	h.visitRoots(false, y.keep)
	h.processReferences(y)
	y.gang.end()
	clear(y.dirty)
	h.visitWeakRoots(false, func(place *layout.Ref) bool {
		*place = y.survivor(*place)
		return *place != 0
	})

	promotedFrom := h.old.End
	h.survivors, h.old.End = Extent{to, y.close(toSurvivors)}, y.close(toOld)
	if h.large.young > 0 {
		h.sweepLarge(y.ageLarge, h.policy.largeAllowance(h.large.used))
	}
	return h.old.End - promotedFrom, len(y.dirty)
}

// close gives back or fills what is left of the workers' buffers, and returns the destination's top.
func (y *scavenge) close(index int) uintptr {
	top := y.destinations[index].top.Load()
	for i := range y.scavengers {
		if buffer := y.scavengers[i].buffers[index]; buffer.End == top {
			top = buffer.Start
		} else if index == toOld {
			y.fill(buffer)
		}
	}
	return top
}

func (y *scavenge) ageLarge(object uintptr) bool {
	block := y.largeBlock(object)
	if block.lives == 0 {
		return true
	}
	if !block.reached.Swap(false) {
		return false
	}
	if block.lives--; y.object(object).Class().Shape != layout.ShapePrimitiveArray {
		block.lives = 0
	}
	return true
}

// rootSlot is where a root is put while it is a task.
const rootSlot = layout.ReservationSize - wordSize

func (y *scavenge) keep(place *layout.Ref) {
	if s := y.first; *place >= s.youngest {
		*y.slot(rootSlot) = *place
		s.push(rootSlot)
		s.work(1, y.gang.shared)
		*place = *y.slot(rootSlot)
	}
}

func (y *scavenge) trace(found []layout.Ref) []layout.Ref {
	y.gang.finish()
	for i := range y.scavengers {
		s := &y.scavengers[i]
		found, s.found = append(found, s.found...), s.found[:0]
	}
	return found
}

func (y *scavenge) survivor(r layout.Ref) layout.Ref {
	switch object := offsetOf(r); {
	case y.first.from.has(object):
		if w := *y.header(object); w.isForwarded() {
			return w.forwardee()
		}
		return 0
	case r >= y.first.youngest && object < y.large.end:
		if block := y.largeBlock(object); block.lives > 0 && !block.reached.Load() {
			return 0
		}
	}
	return r
}
