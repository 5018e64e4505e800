package heap

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"cortado/runtime/layout"
)

// A Heap holds a VM's objects. Its methods may be called by any thread that a collection would wait for.
type Heap struct {
	raw
	memory layout.Memory
	config Config

	lock      sync.Mutex // guards the pinned and large spaces and the lists below, between collections
	roots     []Roots
	weakRoots []WeakRoots
	unloaders []Unloader

	pinned         pinnedSpace
	imageMetadata  uintptr
	image, old     Extent
	large          largeSpace
	survivorSpaces [2]uintptr // where each starts
	survivors      Extent     // what is used of one of them
	edenSpace      Extent
	eden           Extent // the part of edenSpace that may be filled before the next collection
	edenTop        atomic.Uintptr
	untilStress    atomic.Int64 // allocations

	tables     scratch // the marks, then a compaction's places
	marks      bitmap
	stacks     scratch
	scavengers []scavenger

	policy     policy
	statistics Statistics
	observers  []func(Totals)
	soft       atomic.Pointer[softClock]
	softTime   time.Time // what the soft clock stands for
}

const (
	smallestHeap = 2 << 20
	// smallPages is how much of each space is used before it takes huge pages, so that a small program stays small.
	smallPages = 1 << 20
)

// New returns an empty heap.
func New(m layout.Memory, c Config) (*Heap, error) {
	if c.MaxSize < smallestHeap {
		return nil, fmt.Errorf("Too small maximum heap: it must be at least %d MiB", smallestHeap>>20)
	}
	c.Workers = max(c.Workers, 1)
	h := &Heap{raw: raw{unsafe.Pointer(layout.At[byte](m, 0))}, memory: m, config: c, softTime: time.Now()}
	h.policy = newPolicy(c)
	h.statistics.Started = h.softTime
	h.pinned = pinnedSpace{frozenEnd: layout.PinnedStart, top: layout.PinnedStart}
	h.image = Extent{objectsStart, objectsStart}
	h.old = h.image
	h.layOutYoung()

	var err error
	if h.tables, err = newScratch(bitmapSize + placesSize); err != nil {
		return nil, err
	}
	// A task of 8 bytes stands for at least a slot of 4.
	if h.stacks, err = newScratch(uintptr(c.Workers) * alignUp(2*c.MaxSize+layout.MetadataStart, hugePage)); err != nil {
		h.tables.free()
		return nil, err
	}
	h.marks = bitmap{h.tables.at(0)}
	h.scavengers = make([]scavenger, c.Workers)
	h.reopen(0)
	return h, nil
}

// layOutYoung places the young and large spaces at the top of the reservation.
func (h *Heap) layOutYoung() {
	edenSize := alignUp(h.policy.largestEden+smallPages, hugePage)
	survivorSize := alignUp(survivorSizeFor(h.policy.largestEden)+uintptr(h.config.Workers)*2*largeSize, hugePage)
	h.survivorSpaces[1] = layout.ReservationSize - hugePage - survivorSize
	h.edenSpace = Extent{h.survivorSpaces[1] - edenSize + hugePage - smallPages, h.survivorSpaces[1]}
	h.edenSpace.Start -= hugePage
	h.survivorSpaces[0] = alignDown(h.edenSpace.Start, hugePage) - survivorSize
	h.survivors = Extent{h.survivorSpaces[0], h.survivorSpaces[0]}
	h.large = largeSpace{low: h.survivorSpaces[0], end: h.survivorSpaces[0]}
	h.preferHugePages(Extent{alignUp(h.edenSpace.Start, hugePage), h.edenSpace.End})
	h.preferHugePages(Extent{objectsStart + 2*hugePage, h.large.end - hugePage})
}

// stack returns a worker's empty stack.
func (h *Heap) stack(worker int) stack {
	return stack{memory: h.stacks.at(uintptr(worker * (len(h.stacks) / h.config.Workers)))}
}

// Close frees what the heap holds outside the reservation.
func (h *Heap) Close() {
	h.tables.free()
	h.stacks.free()
}

// Config returns the heap's settings.
func (h *Heap) Config() Config { return h.config }

// IsYoung reports whether a young collection may move or free the object.
func (h *Heap) IsYoung(r layout.Ref) bool {
	object := offsetOf(r)
	return object >= h.large.end || object >= h.large.low && h.largeBlock(object).lives > 0
}
