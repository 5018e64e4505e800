package heap

import "cortado/runtime/layout"

// A thread's buffers start small, since most threads allocate little, and double up to a share of eden.
const (
	smallestBuffer = 2 << 10
	largestBuffer  = 512 << 10
	leastBuffers   = 32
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
	left := Extent{uintptr(t.AllocTop) * wordSize, uintptr(t.AllocLimit) * wordSize}
	if size <= left.size() {
		return h.allocateInBuffer(t, size)
	}
	buffer := max(min(uintptr(t.AllocBuffer), alignDown(h.eden.size()/leastBuffers, wordSize)), smallestBuffer)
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
		if !h.edenTop.CompareAndSwap(top, end) {
			continue
		}
		if extra == 0 {
			return h.allocateAt(t, Extent{start, end})
		}
		if start != left.Start {
			t.Allocated = AllocatedBy(t)
			t.AllocTop, t.AllocEnd = uint64(start)/wordSize, uint64(start)/wordSize
		}
		t.AllocLimit, t.AllocBuffer = uint64(end)/wordSize, uint32(min(2*buffer, largestBuffer))
		return h.allocateInBuffer(t, size)
	}
}

// allocateInBuffer takes room that the thread's buffer has, and zeroes as much beyond it as generated code has prefetched.
func (h *Heap) allocateInBuffer(t *layout.Thread, size uintptr) *layout.Object {
	o := h.object(uintptr(t.AllocTop) * wordSize)
	t.AllocTop += uint64(size) / wordSize
	end := max(t.AllocEnd, min(t.AllocTop+layout.AllocationAhead/wordSize, t.AllocLimit))
	h.allocateAt(t, Extent{uintptr(t.AllocEnd) * wordSize, uintptr(end) * wordSize})
	t.AllocEnd = end
	return o
}

// allocateAt zeroes memory, and counts it as the thread's.
func (h *Heap) allocateAt(t *layout.Thread, e Extent) *layout.Object {
	clear(h.bytes(e))
	t.Allocated += uint64(e.size())
	return h.object(e.Start)
}

// Retire takes away a thread's buffer.
func (h *Heap) Retire(t *layout.Thread) {
	t.Allocated = AllocatedBy(t)
	t.AllocTop, t.AllocEnd, t.AllocLimit = 0, 0, 0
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
			return h.allocateAt(t, Extent{top, top + size})
		}
	}
}
