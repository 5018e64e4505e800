package heap

import (
	"slices"
	"time"

	"cortado/runtime/layout"
)

// A tracer is a collection that has been given its roots.
type tracer interface {
	// keep makes a place a root, and updates it.
	keep(place *layout.Ref)
	// trace finds all that is reachable, and appends the References that it met whose referents it left alone.
	trace(found []layout.Ref) []layout.Ref
	// survivor returns where an object that has been reached is, or null.
	survivor(r layout.Ref) layout.Ref
}

// processReferences finishes the tracing, and puts the References whose referents are not strongly reachable on the
// pending list. Soft and weak ones are cleared before finalizable objects come back to life, phantom ones after.
func (h *Heap) processReferences(t tracer) {
	var phantoms, finals []layout.Ref
	for found := t.trace(nil); len(found) > 0; found = t.trace(found[:0]) {
		finals = finals[:0]
		for _, r := range found {
			switch h.object(offsetOf(r)).Class().Shape {
			case layout.ShapePhantom:
				phantoms = append(phantoms, r)
			case layout.ShapeFinal:
				finals = append(finals, r)
			default:
				h.clearIfDead(t, r)
			}
		}
		finals = slices.DeleteFunc(finals, func(r layout.Ref) bool { return h.updateReferent(t, r) })
		for _, r := range finals {
			reference := h.object(offsetOf(r))
			t.keep(h.slot(h.referent(offsetOf(r))))
			nextField(reference).Set(reference, reference)
			h.makePending(reference)
		}
	}
	for _, r := range phantoms {
		h.clearIfDead(t, r)
	}
}

// updateReferent follows a referent that has been reached, and reports whether it has.
func (h *Heap) updateReferent(t tracer, r layout.Ref) bool {
	place := h.slot(h.referent(offsetOf(r)))
	survivor := t.survivor(*place)
	if survivor != 0 {
		*place, *h.card(offsetOf(r)) = survivor, layout.CardDirty
	}
	return survivor != 0
}

func (h *Heap) clearIfDead(t tracer, r layout.Ref) {
	if !h.updateReferent(t, r) {
		*h.slot(h.referent(offsetOf(r))) = 0
		h.makePending(h.object(offsetOf(r)))
	}
}

func (h *Heap) makePending(reference *layout.Object) {
	g := h.globals()
	g.ReferenceDiscovered.Set(reference, h.memory.Object(g.Roots[layout.RootPendingReferences]))
	g.Roots[layout.RootPendingReferences] = reference.Ref()
}

// isActive reports whether a Reference with a referent has yet to be made pending. Only a FinalReference keeps its
// referent afterwards, and then its next field is set.
func (m raw) isActive(object uintptr) bool {
	reference := m.object(object)
	return reference.Class().Shape != layout.ShapeFinal || nextField(reference).Get(reference) == nil
}

// kindOf returns SoftReference, WeakReference, FinalReference or PhantomReference, whichever a Reference is.
func kindOf(reference *layout.Object) *layout.Class {
	const depth = 2 // below Object and Reference
	return reference.Class().Display[depth].Get()
}

func nextField(reference *layout.Object) layout.RefOffset {
	return layout.RefOffset(kindOf(reference).Super.Get().DeclaredField("next").Offset)
}

// A softClock is SoftReference's static clock, in milliseconds, which SoftReference.get copies into the instance.
type softClock struct {
	mirror           *layout.Object
	clock, timestamp layout.Offset[int64]
}

func softClockOf(reference *layout.Object) *softClock {
	c := kindOf(reference)
	return &softClock{c.MirrorObject(), layout.Offset[int64](c.DeclaredField("clock").Offset), layout.Offset[int64](c.DeclaredField("timestamp").Offset)}
}

// idleTime returns for how long a SoftReference had gone unused when the last collection ended.
func (h *Heap) idleTime(reference *layout.Object) time.Duration {
	s := h.soft.Load()
	if s == nil {
		s = softClockOf(reference)
		h.soft.Store(s)
	}
	return time.Duration(s.clock.Get(s.mirror)-s.timestamp.Get(reference)) * time.Millisecond
}

// advanceSoftClock brings the clock up to date, once a collection has met a SoftReference.
func (h *Heap) advanceSoftClock(now time.Time) {
	if s := h.soft.Load(); s != nil {
		if h.softTime.IsZero() {
			h.softTime = now
		}
		elapsed := now.Sub(h.softTime).Truncate(time.Millisecond)
		s.clock.Set(s.mirror, s.clock.Get(s.mirror)+elapsed.Milliseconds())
		h.softTime = h.softTime.Add(elapsed)
	}
}
