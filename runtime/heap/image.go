package heap

import "cortado/runtime/layout"

// An Image says where a frozen heap's objects end. It holds no pointer, and may be saved as it is.
type Image struct{ PinnedEnd, ObjectsEnd uintptr }

// Extents returns the parts of the reservation that hold the image, in whole pages and in order. Its cards are
// clean, and need not be saved.
func (i Image) Extents() []Extent {
	pages := func(start, end uintptr) Extent {
		return Extent{alignDown(start, layout.PageSize), alignUp(end, layout.PageSize)}
	}
	return []Extent{
		pages(layout.PinnedStart, i.PinnedEnd),
		pages(startEntry(layout.PinnedStart), startEntry(i.PinnedEnd)+refSize),
		pages(startEntry(objectsStart), startEntry(i.ObjectsEnd)+refSize),
		pages(objectsStart, i.ObjectsEnd),
	}
}

// Freeze collects, as Collect does, and makes all that lives an image: objects that never move or die, and whose
// pages a collection touches only where the program has stored a reference. The heap remains usable.
func (h *Heap) Freeze() Image {
	h.collectFull(h.softLife(), Extent{}, freezing)
	objectsEnd := alignUp(h.old.End, layout.PageSize)
	h.fill(Extent{h.old.End, objectsEnd})
	pinnedEnd := alignUp(h.pinned.top+2*pinnedBlockSize, cardSize)
	*h.pinnedBlock(h.pinned.top + pinnedBlockSize) = pinnedBlock{size: uint32(pinnedEnd - h.pinned.top)}
	h.recordStart(h.pinned.top, pinnedEnd)
	image := Image{pinnedEnd, objectsEnd}
	h.Adopt(image)
	clear(h.cards(h.pinned.frozen()))
	clear(h.cards(h.image))
	return image
}

// Adopt takes over an image whose Extents have been mapped into a new heap's reservation.
func (h *Heap) Adopt(i Image) {
	h.pinned = pinnedSpace{frozenEnd: i.PinnedEnd, top: i.PinnedEnd}
	h.image.End = i.ObjectsEnd
	h.old = Extent{i.ObjectsEnd, i.ObjectsEnd}
	h.imageMetadata = h.metadataUsed()
	h.policy.metadataUsed = h.imageMetadata
	h.reopen(0)
}

// IsImmortal reports whether an object is part of the image, and so keeps its Ref in every run that maps it.
func (h *Heap) IsImmortal(r layout.Ref) bool {
	return h.image.has(offsetOf(r)) || h.pinned.frozen().has(offsetOf(r))
}
