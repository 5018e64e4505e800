package heap

import "cortado/runtime/layout"

// A thread's buffers start small, since most threads allocate little, and double up to a size that is still in the
// CPU's cache when the thread uses what was zeroed.
const (
	smallestBuffer = 2 << 10
	largestBuffer  = 32 << 10
)

// Allocate returns size bytes of zeroed memory, or nil if a collection is needed. It may give t a new buffer. The
// memory is young, and must be given a class before the next collection.
func (h *Heap) Allocate(t *layout.Thread, size uintptr) *layout.Object {
	stress := h.config.Stress > 0
	if stress && h.untilStress.Add(-1) < 0 {
		return nil
	}
	if size >= largeSize {
		o := h.allocateLarge(size)
		if o != nil {
			t.Allocated += uint64(size)
		}
		return o
	}
	left := Extent{uintptr(t.AllocTop) * wordSize, uintptr(t.AllocEnd) * wordSize}
	buffer := max(uintptr(t.AllocBuffer), smallestBuffer)
	for {
		top := h.edenTop.Load()
		start, extra := top, buffer
		if left.End == top {
			start = left.Start // the buffer grows in place
		} else if stress || left.size() > buffer/16 {
			extra = 0 // the buffer is worth keeping
		}
		if start+size > h.eden.End {
			return nil
		}
		end := min(start+size+extra, h.eden.End)
		if !h.edenTop.CompareAndSwap(top, max(top, end)) {
			continue
		}
		end = max(top, end)
		clear(h.bytes(Extent{top, end}))
		t.Allocated += uint64(end - start)
		if extra > 0 {
			t.Allocated -= uint64(left.size())
			t.AllocTop, t.AllocEnd = uint64(start+size)/wordSize, uint64(end)/wordSize
			t.AllocBuffer = uint32(min(2*buffer, largestBuffer))
		}
		return h.object(start)
	}
}

// Retire takes away a thread's buffer.
func (h *Heap) Retire(t *layout.Thread) {
	t.Allocated = AllocatedBy(t)
	t.AllocTop, t.AllocEnd = 0, 0
	t.AllocBuffer /= 2
}

// AllocatedBy returns the bytes that a thread has ever allocated.
func AllocatedBy(t *layout.Thread) uint64 { return t.Allocated - (t.AllocEnd-t.AllocTop)*wordSize }

// Overdraw is Allocate for a small object that must be made although a collection has found no room. It takes memory
// from beyond eden's end, and returns nil only if the heap is well past its limit.
func (h *Heap) Overdraw(t *layout.Thread, size uintptr) *layout.Object {
	for {
		top := h.edenTop.Load()
		if top+size > min(h.edenSpace.End, h.eden.Start+h.room(h.config.MaxSize+overdraftSize)) {
			return nil
		}
		if h.edenTop.CompareAndSwap(top, top+size) {
			clear(h.bytes(Extent{top, top + size}))
			t.Allocated += uint64(size)
			return h.object(top)
		}
	}
}
