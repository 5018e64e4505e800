package heap

// Marking sets the bit of each reachable object's first word, and pushes the object. Doing that task sets the bits of
// its other words, unless it is pinned or large, and marks what it refers to. Null and the image are marked from
// the start.

import (
	"math/bits"
	"time"

	"cortado/runtime/layout"
)

// A marker is one worker of a full collection.
type marker struct {
	raw
	stack
	marks  bitmap
	shared bool
	full   *marking
	found  []layout.Ref // References whose referents have not been traced
	soft   bool         // it has kept a referent because of a SoftReference
	_      [64]byte     // keeps workers off each other's cache lines
}

// A marking is the first phase of a full collection.
type marking struct {
	*Heap
	gang     gang
	markers  []marker
	softLife time.Duration // how long a SoftReference may have been idle; negative to clear all
}

func (k *marker) tasks() *stack { return &k.stack }

// markBatch is how many objects' headers are loaded together, so that their cache misses overlap.
const markBatch = 16

func (k *marker) work(steps int, shared bool) {
	k.shared = shared
	var objects [markBatch]uintptr
	var headers [markBatch]header
	for steps > 0 && k.top != k.bottom {
		n := 0
		for ; n < markBatch && k.top != k.bottom && !k.at(k.top-taskSize).isRun(); n++ {
			objects[n] = uintptr(k.pop())
			headers[n] = *k.header(objects[n])
		}
		if steps -= n; n == 0 {
			k.markSlots(k.splitRun(k.pop()))
			steps -= runCost
		}
		k.visit(objects[:n], &headers)
	}
}

func (k *marker) visit(objects []uintptr, headers *[markBatch]header) {
	m, marks, shared := k.raw, k.marks, k.shared
	for i := len(objects) - 1; i >= 0; i-- {
		object, c := objects[i], m.class(headers[i%markBatch])
		if !marks.has(offsetOf(c.Mirror)) {
			k.mark(c.Mirror)
		}
		size := m.size(object, c)
		if words := size / wordSize; object/wordSize&63+words < 64 {
			marks.or(object, bit(object)<<(words&63)-bit(object), shared)
		} else if size < largeSize && object >= objectsStart {
			marks.set(Extent{object, object + size}, shared)
		}
		if !isPlain(c) {
			if c.Shape != layout.ShapePrimitiveArray {
				k.markAny(object, c)
			}
			continue
		}
		for refs := c.RefMap; refs != 0; refs &= refs - 1 {
			if target := offsetOf(*m.slot(object + uintptr(bits.TrailingZeros64(refs))*refSize)); marks.claim(target, shared) {
				k.push(task(target))
			}
		}
	}
}

func (k *marker) mark(r layout.Ref) {
	if k.marks.claim(offsetOf(r), k.shared) {
		k.push(task(offsetOf(r)))
	}
}

func (k *marker) markSlots(e Extent) {
	if e.size() > runStep {
		k.pushRun(e)
		return
	}
	for at := e.End; at > e.Start; {
		at -= refSize
		if target := offsetOf(*k.slot(at)); k.marks.claim(target, k.shared) {
			k.push(task(target))
		}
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
		f.markers[i] = marker{raw: h.raw, stack: h.stack(i), marks: h.marks, full: f}
		f.gang.workers = append(f.gang.workers, &f.markers[i])
	}
	for _, e := range [...]Extent{{0, wordSize}, h.pinned.frozen(), h.image} {
		h.marks.set(e, false)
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
	f.gang.finish()
	for i := range f.markers {
		k := &f.markers[i]
		found, k.found = append(found, k.found...), k.found[:0]
	}
	return found
}

func (f *marking) survivor(r layout.Ref) layout.Ref {
	if f.marks.has(offsetOf(r)) {
		return r
	}
	return 0
}
