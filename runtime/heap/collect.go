package heap

import (
	"time"

	"cortado/runtime/layout"
)

// A Cause is why a collection is asked for.
type Cause uint8

// The causes. All but the first ask for a full collection.
const (
	CauseAllocation Cause = iota // Allocate returned nil
	CauseExplicit                // System.gc
	CauseMetadata                // metadata, code or pinned objects need room: unloads classes
	CauseLastResort              // also clears all soft references
	CauseIdle                    // the program has gone quiet, and memory can go back to the system
)

// String returns the name that HotSpot gives the cause.
func (c Cause) String() string {
	return [...]string{"Allocation Failure", "System.gc()", "Metadata GC Threshold", "Allocation Failure", "Periodic Collection"}[c]
}

// A Request asks for a collection.
type Request struct {
	Cause Cause
	Size  uintptr // what must fit afterwards
}

const (
	// graceSize is how far the heap may pass its limit, so that an OutOfMemoryError can be made and handled.
	graceSize = 512 << 10
	// overdraftSize is how far it may pass its limit for objects that compiled code had left out.
	overdraftSize = 2 * graceSize
	// leastRoom is what must be free besides the request for a collection to count as a success.
	leastRoom = 64 << 10
)

// Collect collects, with the world stopped and every buffer retired. It goes on from a young collection to a full
// one, and to clearing soft references, as needed. False means that the request's Size does not fit.
func (h *Heap) Collect(r Request) bool {
	if h.statistics.Young.Count+h.statistics.Full.Count == 0 {
		h.expectGrowth()
	}
	need := r.Size
	if need >= largeSize {
		need = largeBlockSize(need)
	}
	if r.Cause == CauseAllocation && need <= h.config.MaxSize {
		h.youngPause()
		if h.fits(need) && !h.wantsFull(need) {
			h.reopen(need)
			return true
		}
	}
	soft := r.Cause == CauseLastResort
	if !soft {
		soft = h.fullPause(r.Cause, h.softLife(), need) && h.isScarce(need)
	}
	if soft {
		h.fullPause(r.Cause, -1, need)
	}
	ok := r.Size == 0 || h.fits(need) && !h.policy.isThrashing(h.isScarce(need))
	if !ok {
		need = 0
	}
	h.reopen(need)
	return ok
}

func (h *Heap) youngPause() {
	if h.config.Stress > 0 {
		h.verify()
		defer h.verify()
	}
	c := h.beginPause(false, CauseAllocation)
	aged := h.survivors
	promoted, cards := h.collectYoung()
	h.emptyEden(aged)
	h.endPause(c)
	h.policy.afterYoung(youngOutcome{c.Start.Add(c.Duration), c.cost, aged.size(), h.survivors.size(), promoted, h.used(), cards})
	h.prepareOld(promoted)
}

// prepareOld has the system supply, on another CPU, the memory that a large and growing program will promote to next.
// Clearing new pages would take as long as the copying does.
func (h *Heap) prepareOld(promoted uintptr) {
	if h.used() < largeHeap || h.config.Workers == 1 || h.config.Stress > 0 {
		return
	}
	next := Extent{alignUp(max(h.old.End, h.oldTouched), hugePage), alignUp(h.old.End+promoted+promoted/4, hugePage)}
	if next.Start < next.End && next.End+hugePage < h.large.low {
		h.oldTouched = next.End
		go h.populate(next)
	}
}

// fullPause reports whether soft references kept anything alive.
func (h *Heap) fullPause(cause Cause, softLife time.Duration, need uintptr) bool {
	if h.config.Stress > 0 {
		h.verify()
		defer h.verify()
	}
	c := h.beginPause(true, cause)
	aged, promoted := h.survivors, Extent{max(h.compacted, h.old.Start), h.old.End}
	how := tight
	if cause != CauseIdle && softLife >= 0 && h.used()+need < h.config.MaxSize/4*3 {
		how = loose
	}
	soft, promotedLive := h.collectFull(softLife, promoted, how)
	h.emptyEden(aged)
	h.endPause(c)
	if !h.fits(need) {
		need = 0
	}
	h.policy.afterFull(fullOutcome{cause, c.Start.Add(c.Duration), c.cost, promoted.size(), promotedLive, h.used() + need, h.metadataUsed()})
	keep := h.old.End
	if cause == CauseAllocation { // the program will soon fill the old space again
		keep += less(min(h.policy.fullAt, h.config.MaxSize-h.policy.edenSize), h.used()+need)
	}
	h.releaseOld(keep)
	return soft
}

// releaseOld gives back the memory that the old space has used beyond an offset.
func (h *Heap) releaseOld(keep uintptr) {
	if h.config.Stress == 0 && keep < h.oldTouched {
		h.release(Extent{alignUp(keep, hugePage), min(alignUp(h.oldTouched, hugePage), alignDown(h.large.low, hugePage))})
		h.oldTouched = keep
	}
}

// emptyEden forgets eden's objects, and those of the survivor space that went with them.
func (h *Heap) emptyEden(aged Extent) {
	if h.config.Stress > 0 {
		h.poison(aged)
		h.poison(Extent{h.eden.Start, h.edenTop.Load()})
		h.eden.Start = alignUp(h.edenTop.Load(), cardSize) // a stale reference finds poison, not a new object
	}
	h.edenTop.Store(h.eden.Start)
}

// used returns the bytes of all objects outside eden and the pinned space.
func (h *Heap) used() uintptr {
	return h.image.size() + h.old.size() + h.large.used + h.survivors.size()
}

// room returns what can be allocated within a limit, and within the addresses that are left for promotion.
func (h *Heap) room(limit uintptr) uintptr {
	return min(less(limit, h.used()), less(h.large.low-h.old.End, h.policy.largestEden*2))
}

func (h *Heap) fits(need uintptr) bool {
	return need+leastRoom <= h.room(h.config.MaxSize) && (need < largeSize || h.hasPlace(need))
}

// isScarce reports whether a request would leave so little free that collections would follow one another.
func (h *Heap) isScarce(need uintptr) bool {
	return !h.fits(need + h.config.MaxSize/50)
}

func (h *Heap) wantsFull(need uintptr) bool {
	if h.config.Stress > 0 && h.statistics.Young.Count%2 == 0 {
		return true
	}
	return h.isScarce(need) || h.used()-h.survivors.size()+need > h.policy.fullAt
}

func (h *Heap) softLife() time.Duration {
	return time.Duration(h.room(h.config.MaxSize)>>20) * h.config.SoftLifePerMB
}

// reopen divides what may be allocated before the next collection, need included, between eden and the large space.
func (h *Heap) reopen(need uintptr) {
	room := max(h.room(h.config.MaxSize), min(h.room(h.config.MaxSize+graceSize), graceSize/4))
	var edenNeed, largeNeed uintptr
	if need < largeSize {
		edenNeed = need
	} else {
		largeNeed = need
	}
	room = less(room, need)
	h.large.allowance = min(h.policy.largeAllowance(h.large.used), room/2)
	if h.large.allowance < largeSize {
		h.large.allowance = 0
	}
	size := alignDown(max(min(h.policy.edenSize, room-h.large.allowance), edenNeed), wordSize)
	h.large.allowance += largeNeed

	if h.config.Stress == 0 || h.eden.Start+size > min(h.edenSpace.End, h.edenSpace.Start+4*size) || h.eden.Start == 0 {
		h.eden.Start = h.edenSpace.Start
	}
	h.eden.End = h.eden.Start + size
	h.edenTop.Store(h.eden.Start)
	h.untilStress.Store(int64(h.config.Stress))
	if h.edenTouched = max(h.edenTouched, size); h.config.Stress == 0 && size+hugePage < h.edenTouched {
		h.edenTouched = size
		h.releaseYoung()
	}
}

// releaseYoung gives back the memory of the young space that is not to be used soon.
func (h *Heap) releaseYoung() {
	h.release(Extent{alignUp(h.eden.End, hugePage), h.edenSpace.End})
	for i, end := range [...]uintptr{h.edenSpace.Start, layout.ReservationSize} {
		unused := Extent{h.survivorSpaces[i], end}
		if unused.Start == h.survivors.Start {
			unused.Start = h.survivors.End
		}
		h.release(unused)
	}
}

// leastSlack is how much memory is worth a collection to give back.
const leastSlack = 16 << 20

// HasSlack reports whether a collection for CauseIdle might give much back. Ask while no collection can start.
func (h *Heap) HasSlack() bool {
	h.lock.Lock()
	defer h.lock.Unlock()
	settled := h.policy.settled
	return h.used()+h.eden.size() > h.config.InitialSize && less(h.used(), settled)+less(h.eden.size(), h.policy.restingEden()) > max(leastSlack, settled/8)
}
