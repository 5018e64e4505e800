package heap

import (
	"cmp"
	"iter"
	"math/bits"
	"sync/atomic"
	"unsafe"

	"cortado/runtime/layout"
)

// A pinnedSpace is a sequence of blocks. A freed block keeps its size, and waits for an object of that size.
type pinnedSpace struct {
	frozenEnd, top uintptr
	free           map[uint32][]uintptr // blocks by size
	freeBytes      uintptr
	disowned       int // since the last full collection
}

// A pinnedBlock precedes its object.
type pinnedBlock struct {
	size     uint32 // with the object
	disowned bool
}

const pinnedBlockSize = unsafe.Sizeof(pinnedBlock{})

func (p *pinnedSpace) frozen() Extent { return Extent{layout.PinnedStart, p.frozenEnd} }
func (p *pinnedSpace) mortal() Extent { return Extent{p.frozenEnd, p.top} }
func (p *pinnedSpace) used() uintptr  { return p.top - layout.PinnedStart - p.freeBytes }

func (m raw) pinnedBlock(object uintptr) *pinnedBlock {
	return (*pinnedBlock)(unsafe.Add(m.base, object-pinnedBlockSize))
}

// pinnedObject returns the object in a block, and the next block.
func (m raw) pinnedObject(block uintptr) (object, next uintptr) {
	object = block + pinnedBlockSize
	return object, block + uintptr(m.pinnedBlock(object).size)
}

// pinnedObjects yields the objects that have a class and whose blocks overlap an extent.
func (m raw) pinnedObjects(e Extent) iter.Seq[uintptr] {
	return func(yield func(uintptr) bool) {
		if e.Start == e.End {
			return
		}
		for next := m.firstObject(e.Start); next < e.End; {
			var object uintptr
			if object, next = m.pinnedObject(next); m.header(object).hasClass() && !yield(object) {
				return
			}
		}
	}
}

// AllocatePinned returns zeroed memory for an object that never moves and is a root, or nil if there is no room.
// The collector passes over it until it has a class.
func (h *Heap) AllocatePinned(size uintptr) *layout.Object {
	size += pinnedBlockSize
	size = alignUp(size, max(wordSize, uintptr(1)<<bits.Len(uint(size))/16)) // eight sizes to an octave, so blocks are reused
	h.lock.Lock()
	defer h.lock.Unlock()
	p := &h.pinned
	block := p.top
	if list := p.free[uint32(size)]; len(list) > 0 {
		block, p.free[uint32(size)] = list[len(list)-1], list[:len(list)-1]
		p.freeBytes -= size
	} else {
		if size > layout.MetadataStart-block {
			return nil
		}
		p.top += size
		h.recordStart(block, p.top)
	}
	object := block + pinnedBlockSize
	*h.pinnedBlock(object) = pinnedBlock{size: uint32(size)}
	*h.card(object) = layout.CardDirty
	return h.object(object)
}

// Disown makes a pinned object no longer a root: a full collection frees it once it is unreachable. If it is a
// mirror, that unloads its class.
func (h *Heap) Disown(o *layout.Object) {
	h.lock.Lock()
	defer h.lock.Unlock()
	if object := layout.OffsetOf(o); h.pinned.mortal().has(object) {
		h.pinnedBlock(object).disowned = true
		h.pinned.disowned++
	}
}

// isRoot reports whether a pinned object lives whether or not anything refers to it. An array class does if its
// element type is in the image, whose mirrors are not traced.
func (h *Heap) isRoot(object uintptr) bool {
	if !h.pinnedBlock(object).disowned {
		return true
	}
	c := h.mirrored(object)
	return c != nil && c.Element.ID() != 0 && h.pinned.frozen().has(offsetOf(c.Element.Get().Mirror))
}

// mirrored returns the class that an object is the mirror of, or nil.
func (m raw) mirrored(object uintptr) *layout.Class {
	if o := m.object(object); o.Class().Shape == layout.ShapeMirror {
		return o.Mirrored()
	}
	return nil
}

// sweepPinned frees the unmarked pinned objects, and returns the classes whose mirrors were among them.
func (h *Heap) sweepPinned() (dead []*layout.Class) {
	p := &h.pinned
	p.disowned = 0
	for object := range h.pinnedObjects(p.mortal()) {
		if h.marks.has(object) {
			continue
		}
		if c := h.mirrored(object); c != nil {
			dead = append(dead, c)
		}
		block, size := object-pinnedBlockSize, h.pinnedBlock(object).size
		clear(h.bytes(Extent{object, block + uintptr(size)}))
		if p.free == nil {
			p.free = map[uint32][]uintptr{}
		}
		p.free[size] = append(p.free[size], block)
		p.freeBytes += uintptr(size)
	}
	return dead
}

// mostMetadata leaves room in the metadata space for running the classes that there are.
const mostMetadata = layout.ArchiveStart - layout.MetadataStart - 64<<20

func (h *Heap) metadataUsed() uintptr { return uintptr(atomic.LoadUint32(&h.globals().Metadata.Used)) }

// MetadataLimit returns how much metadata there may be when a class is defined.
func (h *Heap) MetadataLimit() uintptr {
	return min(h.imageMetadata+cmp.Or(h.config.MaxMetadata, mostMetadata), mostMetadata)
}

// HasMetadataRoom reports whether another class may be defined.
func (h *Heap) HasMetadataRoom() bool { return h.metadataUsed() < h.MetadataLimit() }

// WantsUnloading reports whether the metadata has grown enough to be worth a collection for CauseMetadata.
func (h *Heap) WantsUnloading() bool {
	h.lock.Lock()
	defer h.lock.Unlock()
	return h.policy.wantsUnloading(h.metadataUsed(), h.pinned.disowned)
}
