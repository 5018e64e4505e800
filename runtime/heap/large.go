package heap

import (
	"cmp"
	"slices"
	"sync/atomic"
	"unsafe"

	"cortado/runtime/layout"
)

// largeSize is the size from which an object is never copied.
const largeSize = 128 << 10

// largePrefix is how far into its block a large object starts, so that an array's elements start on a cache line.
const largePrefix = 64 - layout.ArrayElements

// largeLives is how many young collections a primitive array survives before it is old. Any other large object is
// old after one, since a young object is scanned whole each time.
const largeLives = 6

// A largeBlock is at the start of a large object's block.
type largeBlock struct {
	reached     atomic.Bool // in this young collection
	lives       uint8       // young collections to go; zero when old
	destination layout.Ref  // where a full collection leaves the object: where it is, unless the heap is being frozen
}

// A largeSpace is blocks of whole cards, from low to end, with free extents between them.
type largeSpace struct {
	low, end  uintptr
	blocks    []Extent
	free      []Extent // from high to low
	used      uintptr
	young     uintptr // the part of used that is young
	allowance uintptr // what may be allocated before the next collection
	touched   []bool  // for each huge page from the end down: it may not be zero
}

func (m raw) largeBlock(object uintptr) *largeBlock {
	return (*largeBlock)(unsafe.Add(m.base, object-largePrefix))
}

func largeBlockSize(size uintptr) uintptr { return alignUp(largePrefix+size, cardSize) }

func (s *largeSpace) page(offset uintptr) int { return int((s.end - 1 - offset) / hugePage) }

// place returns the index of the highest free extent that can hold a block, or -1.
func (s *largeSpace) place(size uintptr) int {
	return slices.IndexFunc(s.free, func(e Extent) bool { return e.size() >= size })
}

// hasPlace reports whether there are addresses for a large block, leaving the old space enough for all that is young.
func (h *Heap) hasPlace(size uintptr) bool {
	return h.large.place(size) >= 0 || size+2*(h.policy.largestEden+hugePage) <= h.large.low-h.old.End
}

func (h *Heap) allocateLarge(size uintptr) *layout.Object {
	block, stale := h.takeLarge(largeBlockSize(size))
	if block.Start == 0 {
		return nil
	}
	for _, e := range stale {
		clear(h.bytes(e))
	}
	object := block.Start + largePrefix
	h.largeBlock(object).lives = largeLives
	return h.object(object)
}

// takeLarge returns a new block, if it is allowed, and the parts of it that are not yet zero.
func (h *Heap) takeLarge(size uintptr) (block Extent, stale []Extent) {
	h.lock.Lock()
	defer h.lock.Unlock()
	s := &h.large
	if size > s.allowance || !h.hasPlace(size) {
		return Extent{}, nil
	}
	frontier := s.low
	if h.oldTouched+size+hugePage > s.low { // a new block must be zero
		h.releaseOld(h.old.End)
	}
	if i := s.place(size); i >= 0 {
		s.free[i].End -= size
		block = Extent{s.free[i].End, s.free[i].End + size}
	} else {
		s.low -= size
		block = Extent{s.low, frontier}
	}
	s.blocks = append(s.blocks, block)
	s.allowance -= size
	s.used += size
	s.young += size
	s.touched = append(s.touched, make([]bool, max(0, s.page(block.Start)+1-len(s.touched)))...)
	for page := alignDown(block.Start, hugePage); page < block.End; page += hugePage {
		if touched := &s.touched[s.page(page)]; *touched {
			stale = append(stale, overlap(block, Extent{page, page + hugePage}))
		} else {
			*touched = true
		}
	}
	return block, stale
}

// sweepLarge frees the large objects that do not survive, and gives back all free memory beyond keep bytes.
func (h *Heap) sweepLarge(survives func(object uintptr) bool, keep uintptr) {
	s := &h.large
	s.blocks = slices.DeleteFunc(s.blocks, func(b Extent) bool { return !survives(b.Start + largePrefix) })
	slices.SortFunc(s.blocks, func(a, b Extent) int { return cmp.Compare(b.Start, a.Start) })
	s.free, s.low, s.used, s.young = s.free[:0], s.end, 0, 0
	for _, b := range s.blocks {
		if s.low-b.End >= largeSize {
			s.free = append(s.free, Extent{b.End, s.low})
		}
		s.low = b.Start
		s.used += b.size()
		if h.largeBlock(b.Start+largePrefix).lives > 0 {
			s.young += b.size()
		}
	}
	for _, e := range s.free {
		keep = h.releaseLarge(e, keep)
	}
	h.releaseLarge(Extent{max(s.end-uintptr(len(s.touched))*hugePage, h.old.End), s.low}, keep)
}

// releaseHoles gives back the small pages between the blocks, and below the lowest.
func (h *Heap) releaseHoles() {
	s := &h.large
	above := s.end
	for _, b := range s.blocks {
		h.release(Extent{b.End, above})
		above = b.Start
	}
	h.release(Extent{max(alignDown(s.low, hugePage), h.old.End), s.low})
}

// releaseLarge gives back the huge pages of a free extent but for keep bytes, and returns what is left of keep.
func (h *Heap) releaseLarge(e Extent, keep uintptr) uintptr {
	s := &h.large
	for end := alignDown(e.End, hugePage); end >= e.Start+hugePage; end -= hugePage {
		switch touched := &s.touched[s.page(end-1)]; {
		case !*touched:
		case keep > 0:
			keep = less(keep, hugePage)
		default:
			h.release(Extent{end - hugePage, end})
			*touched = false
		}
	}
	return keep
}
