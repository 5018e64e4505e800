package heap

// Marking sets the bit of each reachable object's first word, and pushes the object. Doing that task sets the bits of
// its other words, unless it is pinned or large, and marks what it refers to. Null and the image are marked from
// the start. Two workers may both do an object, which is harmless. An object that may refer to one far ahead of it
// gets a dirty card, for the sake of a compaction that leaves it in place.

import (
	"slices"
	"time"

	"cortado/runtime/layout"
)

// A marker is one worker of a full collection.
type marker struct {
	raw
	stack
	markCache
	full  *marking
	found []layout.Ref // References whose referents have not been traced
	soft  bool         // it has kept a referent because of a SoftReference
	_     [64]byte     // keeps workers off each other's cache lines
}

// A marking is the first phase of a full collection.
type marking struct {
	*Heap
	gang     gang
	markers  []marker
	softLife time.Duration // how long a SoftReference may have been idle; negative to clear all
}

func (k *marker) tasks() *stack { return &k.stack }

// markPlain does up to limit tasks, for as long as each is a run, or a small instance or array whose class is marked. It
// returns what is left of the limit.
//
//go:noescape
func markPlain(k *marker, limit int) (left int)

func (k *marker) work(steps int, shared bool) {
	k.shared = shared
	for steps = markPlain(k, steps); steps > 0 && k.top != k.bottom; steps = markPlain(k, steps-1) {
		k.visit(uintptr(k.pop()))
	}
	k.flush()
}

// visit does an object of any shape and size.
func (k *marker) visit(object uintptr) {
	c := k.class(*k.header(object))
	if k.mark(c.Mirror); !k.marks.has(offsetOf(c.Mirror)) {
		k.flush() // since markPlain looks for it in the bitmap
	}
	if size := k.size(object, c); size < largeSize && object >= objectsStart {
		k.markWords(Extent{object, object + size})
		*k.card(object) = layout.CardDirty
	}
	if c.Shape != layout.ShapePrimitiveArray {
		k.markAny(object, c)
	}
}

func (k *marker) markWords(e Extent) {
	for at := e.Start; at < e.End; at = at&^(cardSize-1) + cardSize {
		l := k.line(at)
		if !l.holds(at) {
			k.load(l, at)
		}
		l.bits |= bitsOf(Extent{at, e.End})
	}
}

func (k *marker) mark(r layout.Ref) {
	object := offsetOf(r)
	l := k.line(object)
	if !l.holds(object) {
		if k.marks.has(object) {
			return
		}
		k.load(l, object)
	}
	if l.bits&bit(object) == 0 {
		l.bits |= bit(object)
		k.push(task(object))
	}
}

func (k *marker) markSlots(e Extent) {
	if e.size() > runStep {
		k.pushRun(e)
		return
	}
	for at := e.End; at > e.Start; {
		at -= refSize
		k.mark(*k.slot(at))
	}
}

// markAny marks what an object of any shape refers to.
func (k *marker) markAny(object uintptr, c *layout.Class) {
	if c.Shape == layout.ShapeRefArray {
		k.markSlots(k.elements(object))
		return
	}
	k.strongSlots(object, k.markSlots)
	if isReference(c) {
		k.visitReferent(object, c)
	} else if c.Shape == layout.ShapeMirror {
		k.markRelatives(k.object(object).Mirrored())
	}
}

func (k *marker) markRelatives(c *layout.Class) {
	if c == nil {
		return
	}
	keep := func(link *layout.Link[layout.Class]) {
		if relative := link.Get(); relative != nil {
			k.mark(relative.Mirror)
		}
	}
	keep(&c.Super)
	keep(&c.Element)
	keep(&c.ArrayClass)
	interfaces := c.Interfaces.Slice()
	for i := range interfaces {
		keep(&interfaces[i])
	}
}

func (k *marker) visitReferent(object uintptr, c *layout.Class) {
	switch referent := *k.slot(k.referent(object)); {
	case k.marks.has(offsetOf(referent)):
	case c.Shape == layout.ShapeSoft && k.full.idleTime(k.object(object)) <= k.full.softLife:
		k.soft = true
		k.mark(referent)
	case !k.isActive(object):
		k.mark(referent)
	default:
		k.found = append(k.found, refTo(object))
	}
}

// markLive marks all that lives, and reports whether SoftReferences kept any of it.
func (h *Heap) markLive(softLife time.Duration) (soft bool) {
	f := &marking{Heap: h, markers: make([]marker, h.config.Workers), softLife: softLife}
	for i := range f.markers {
		f.markers[i] = marker{raw: h.raw, stack: h.stack(i), markCache: markCache{marks: h.marks}, full: f}
		f.markers[i].flush()
		f.gang.workers = append(f.gang.workers, &f.markers[i])
	}
	for _, e := range [...]Extent{{0, wordSize}, h.pinned.frozen(), h.image} {
		h.marks.set(e)
	}
	first := &f.markers[0]
	h.imageSlots(first.markSlots)
	for object := range h.pinnedObjects(h.pinned.mortal()) {
		if h.isRoot(object) {
			first.mark(refTo(object))
		}
	}
	h.VisitRoots(f.keep)
	h.processReferences(f)
	f.gang.end()
	for i := range f.markers {
		soft = soft || f.markers[i].soft
	}
	return soft
}

func (f *marking) keep(place *layout.Ref) {
	first := &f.markers[0]
	first.shared = f.gang.shared
	if f.marks.has(offsetOf(*place)) {
		return
	}
	if f.header(offsetOf(*place)).hasClass() { // else a pinned object that is still being made
		first.mark(*place)
	}
}

func (f *marking) trace(found []layout.Ref) []layout.Ref {
	f.markers[0].flush()
	f.gang.finish()
	for i := range f.markers {
		k := &f.markers[i]
		found, k.found = append(found, k.found...), k.found[:0]
	}
	if f.gang.shared {
		slices.Sort(found)
		found = slices.Compact(found)
	}
	return found
}

func (f *marking) survivor(r layout.Ref) layout.Ref {
	if f.marks.has(offsetOf(r)) {
		return r
	}
	return 0
}
