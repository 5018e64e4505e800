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
	compacted      uintptr // where the old space ended after the last full collection
	oldTouched     uintptr // where the old space ended at its longest, unless that has been given back
	large          largeSpace
	survivorSpaces [2]uintptr // where each starts
	survivors      Extent     // what is used of one of them
	edenSpace      Extent
	eden           Extent  // the part of edenSpace that may be filled before the next collection
	edenTouched    uintptr // its greatest size since memory was last given back
	edenTop        atomic.Uintptr
	untilStress    atomic.Int64 // allocations

	tables     scratch // the marks, then a compaction's places; in a young collection, the dirty cards
	marks      bitmap
	stacks     scratch
	scavengers []scavenger

	policy     policy
	statistics Statistics
	observers  []func(Totals)
	soft       atomic.Pointer[softClock]
	softTime   time.Time // what the soft clock stands for; zero until it starts
}

const (
	smallestHeap = 2 << 20
	// smallPages is how much of each young space is used before it takes huge pages, so that a small program stays
	// small. A huge page costs about as much time as this many small ones.
	smallPages = 256 << 10
)

// New returns an empty heap.
func New(m layout.Memory, c Config) (*Heap, error) {
	if c.MaxSize < smallestHeap {
		return nil, fmt.Errorf("Too small maximum heap: it must be at least %d MiB", smallestHeap>>20)
	}
	c.Workers = max(c.Workers, 1)
	h := &Heap{raw: raw{unsafe.Pointer(layout.At[byte](m, 0))}, memory: m, config: c}
	h.policy = newPolicy(c)
	h.statistics.Started = time.Now()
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
	edenSize := alignUp(h.policy.largestEden, hugePage) + hugePage
	survivorSize := alignUp(survivorSizeFor(h.policy.largestEden)+uintptr(h.config.Workers)*2*largeSize, hugePage) + hugePage
	h.survivorSpaces[1] = layout.ReservationSize - survivorSize - smallPages
	h.edenSpace = Extent{h.survivorSpaces[1] - edenSize, h.survivorSpaces[1]}
	h.survivorSpaces[0] = h.edenSpace.Start - survivorSize
	h.survivors = Extent{h.survivorSpaces[0], h.survivorSpaces[0]}
	h.large.end = alignDown(h.survivorSpaces[0], hugePage)
	h.large.low = h.large.end
	h.preferHugePages(Extent{h.edenSpace.Start + smallPages, alignDown(h.edenSpace.End, hugePage)})
}

// expectGrowth asks for huge pages in the other spaces, once the program has proved large enough to need a collection.
func (h *Heap) expectGrowth() {
	for _, e := range [...]Extent{
		{h.old.End, h.large.end - hugePage},
		{h.survivorSpaces[0] + hugePage, h.edenSpace.Start},
		{h.survivorSpaces[1] + hugePage, layout.ReservationSize - hugePage},
	} {
		h.preferHugePages(Extent{alignUp(e.Start, hugePage), alignDown(e.End, hugePage)})
	}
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
