package heap

import (
	"fmt"

	"cortado/runtime/layout"
)

// poisonValue faults whether it is followed as a reference or as a class.
const poisonValue = 0xBAD0

// poison overwrites memory that objects have left.
func (m raw) poison(e Extent) {
	for at := e.Start; at < e.End; at += wordSize {
		*m.word(at) = poisonValue<<markShift | poisonValue
	}
}

// A verifier checks the objects that are reachable, by any kind of reference.
type verifier struct {
	*Heap
	stack
	holder uintptr // the object being checked, or zero for a root
}

// verify panics if a reachable reference does not name an object, or if a store has missed its card mark.
func (h *Heap) verify() { h.Walk(func(*layout.Object) {}) }

// Walk passes visit each object that is reachable, if only weakly, and checks the heap on the way. The world must be stopped.
func (h *Heap) Walk(visit func(*layout.Object)) {
	v := verifier{Heap: h, stack: h.stack(0)}
	root := func(place *layout.Ref) { v.check(*place, 0) }
	h.VisitRoots(root)
	h.visitWeakRoots(true, func(place *layout.Ref) bool {
		root(place)
		return *place != 0
	})
	for object := range h.pinnedObjects(Extent{layout.PinnedStart, h.pinned.top}) {
		v.check(refTo(object), 0)
	}
	for v.depth() > 0 {
		v.holder = uintptr(v.pop())
		h.allSlots(v.holder, v.checkSlots)
		visit(h.object(v.holder))
	}
	h.tables.release()
}

func (v *verifier) checkSlots(e Extent) {
	old, immortal := !v.IsYoung(refTo(v.holder)), v.IsImmortal(refTo(v.holder))
	for slot := e.Start; slot < e.End; slot += refSize {
		r := *v.slot(slot)
		if r == 0 {
			continue
		}
		v.check(r, slot)
		cards := *v.card(slot)
		if v.holder < objectsStart || !v.object(v.holder).Class().IsArray() {
			cards |= *v.card(v.holder)
		}
		if old && cards&layout.CardDirty == 0 && v.IsYoung(r) || immortal && cards == 0 && !v.IsImmortal(r) {
			v.fail(r, slot, "was stored without a card mark")
		}
	}
}

func (v *verifier) check(r layout.Ref, slot uintptr) {
	object := offsetOf(r)
	if r == 0 || v.marks.has(object) {
		return
	}
	pinned := Extent{layout.PinnedStart, v.pinned.top}.has(object)
	large := Extent{v.large.low, v.large.end}.has(object) && object%cardSize == largePrefix
	eden := Extent{v.eden.Start, v.edenTop.Load()}.has(object)
	if !pinned && !large && !eden && !v.image.has(object) && !v.old.has(object) && !v.survivors.has(object) {
		v.fail(r, slot, "is outside the spaces in use")
	}
	w := *v.header(object)
	if pinned && !w.hasClass() && slot == 0 {
		return // still being made
	}
	metadata := Extent{layout.MetadataStart, layout.MetadataStart + uintptr(v.globals().Metadata.Committed)}
	archive := Extent{layout.ArchiveStart, layout.HeapStart}
	if class := uintptr(uint32(w)); w.isForwarded() || !metadata.has(class) && !archive.has(class) || v.class(w).Shape > layout.ShapePhantom {
		v.fail(r, slot, fmt.Sprintf("has the header %#x", w))
	}
	*v.marks.cell(object) |= bit(object)
	v.push(task(object))
}

func (v *verifier) fail(r layout.Ref, slot uintptr, problem string) {
	where := "a root"
	if slot != 0 {
		name := v.object(v.holder).Class().JavaName()
		if c := v.mirrored(v.holder); c != nil {
			name = "mirror of " + c.JavaName()
		}
		where = fmt.Sprintf("offset %d of a %s at %#x", slot-v.holder, name, v.holder)
	}
	panic(fmt.Sprintf("heap check: the reference %#x in %s %s", uint32(r), where, problem))
}
