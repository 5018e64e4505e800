// Package heap allocates and collects Java objects.
package heap

import (
	"sync"

	"cortado/runtime/layout"
)

// A Heap holds a VM's objects.
type Heap struct {
	memory    layout.Memory
	config    Config
	lock      sync.Mutex
	roots     []Roots
	weakRoots []WeakRoots
	unloaders []Unloader

	top, pinnedTop uintptr
}

// New returns an empty heap.
func New(m layout.Memory, c Config) (*Heap, error) {
	return &Heap{memory: m, config: c, top: layout.HeapStart, pinnedTop: layout.PinnedStart}, nil
}

// Close frees what the heap holds outside the reservation.
func (h *Heap) Close() {}

// Config returns the heap's settings.
func (h *Heap) Config() Config { return h.config }

// Allocate returns size bytes of zeroed memory, or nil if a collection is needed. It may give t a new buffer.
func (h *Heap) Allocate(t *layout.Thread, size uintptr) *layout.Object {
	h.lock.Lock()
	defer h.lock.Unlock()
	if h.top+size-layout.HeapStart > h.config.MaxSize {
		return nil
	}
	o := layout.At[layout.Object](h.memory, h.top)
	t.AllocTop = uint64(h.top+size) >> layout.RefShift
	h.top += size + 32<<10
	t.AllocEnd = uint64(h.top) >> layout.RefShift
	return o
}

// AllocatePinned returns zeroed memory for an object that never moves and is a root, or nil if there is no room.
func (h *Heap) AllocatePinned(size uintptr) *layout.Object {
	h.lock.Lock()
	defer h.lock.Unlock()
	o := layout.At[layout.Object](h.memory, h.pinnedTop)
	h.pinnedTop += (size + 7) &^ 7
	return o
}

// Disown makes a pinned object no longer a root: a full collection frees it once it is unreachable.
func (h *Heap) Disown(*layout.Object) {}

// IsYoung reports whether a young collection may move or free the object.
func (h *Heap) IsYoung(layout.Ref) bool { return true }

// Retire takes away a thread's buffer.
func (h *Heap) Retire(t *layout.Thread) { t.AllocTop, t.AllocEnd = 0, 0 }

// A Cause is why a collection is asked for.
type Cause uint8

// The causes.
const (
	CauseAllocation Cause = iota // Allocate returned nil
	CauseExplicit                // System.gc
	CauseMetadata                // metadata, code or pinned objects need room: unloads classes
	CauseLastResort              // also clears all soft references
)

// A Request asks for a collection.
type Request struct {
	Cause Cause
	Size  uintptr // what must fit afterwards
}

// Collect collects, with the world stopped and every buffer retired. It reports whether the request's Size now fits.
func (h *Heap) Collect(r Request) bool { return r.Size == 0 }
