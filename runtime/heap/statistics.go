package heap

import (
	"time"

	"golang.org/x/sys/unix"
)

// A Pool is a part of the heap, as monitoring tools see it.
type Pool uint8

// The pools.
const (
	PoolEden Pool = iota
	PoolSurvivor
	PoolOld // with the image, the pinned and the large objects
	NumPools
)

// Usage is the bytes that objects take, and those that they may take before the heap next grows.
type Usage struct{ Used, Committed uintptr }

// Max returns the greater of each size.
func (u Usage) Max(other Usage) Usage {
	return Usage{max(u.Used, other.Used), max(u.Committed, other.Committed)}
}

// Usages has the usage of each pool.
type Usages [NumPools]Usage

// Total returns the usage of the whole heap.
func (u Usages) Total() (total Usage) {
	for _, pool := range u {
		total.Used += pool.Used
		total.Committed += pool.Committed
	}
	return total
}

// A Collection is one pause.
type Collection struct {
	Full          bool
	Cause         Cause
	Start         time.Time
	Duration      time.Duration
	Before, After Usages

	cost time.Duration // the collecting thread's CPU time, which other processes cannot inflate
}

// Totals counts the collections of one kind.
type Totals struct {
	Count int
	Time  time.Duration
	Last  Collection
}

// Statistics is what the collector has done.
type Statistics struct {
	Started     time.Time
	Young, Full Totals
	Peak        Usages // as seen at the start of each collection
}

// Statistics returns what the collector has done.
func (h *Heap) Statistics() Statistics {
	h.lock.Lock()
	defer h.lock.Unlock()
	h.notePeak(h.usages())
	return h.statistics
}

// ResetPeak makes a pool's peak its present usage.
func (h *Heap) ResetPeak(p Pool) {
	h.lock.Lock()
	defer h.lock.Unlock()
	h.statistics.Peak[p] = h.usages()[p]
}

// Usages returns the present usage of each pool. Threads' buffers count as used.
func (h *Heap) Usages() Usages {
	h.lock.Lock()
	defer h.lock.Unlock()
	return h.usages()
}

func (h *Heap) usages() Usages {
	var u Usages
	u[PoolEden] = Usage{min(h.edenTop.Load(), h.eden.End) - h.eden.Start, h.eden.size()}
	u[PoolSurvivor] = Usage{h.survivors.size(), h.survivors.size()}
	old := h.used() - h.survivors.size() + h.pinned.used()
	most := less(h.config.MaxSize, h.eden.size()+h.survivors.size())
	u[PoolOld] = Usage{min(old, most), min(max(alignUp(old, hugePage), less(h.config.InitialSize, h.eden.size())), most)}
	return u
}

func (h *Heap) notePeak(u Usages) {
	for i := range u {
		h.statistics.Peak[i] = h.statistics.Peak[i].Max(u[i])
	}
}

// Observe has a function called at the end of each collection, with the world stopped.
func (h *Heap) Observe(observer func(Totals)) {
	h.lock.Lock()
	defer h.lock.Unlock()
	h.observers = append(h.observers, observer)
}

func threadTime() time.Duration {
	var ts unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &ts) // the clock exists
	return time.Duration(ts.Nano())
}

func (h *Heap) beginPause(full bool, cause Cause) *Collection {
	totals := &h.statistics.Young
	if full {
		totals = &h.statistics.Full
	}
	totals.Last = Collection{Full: full, Cause: cause, Start: time.Now(), Before: h.usages(), cost: -threadTime()}
	h.notePeak(totals.Last.Before)
	return &totals.Last
}

func (h *Heap) endPause(c *Collection) {
	now, s := time.Now(), &h.statistics
	h.advanceSoftClock(now)
	c.Duration, c.After = now.Sub(c.Start), h.usages()
	c.cost = min(max(c.cost+threadTime(), 0), c.Duration)
	totals, kind := &s.Young, "Young"
	if c.Full {
		totals, kind = &s.Full, "Full"
	}
	if h.config.Log != nil {
		after := c.After.Total()
		h.config.Log("GC(%d) Pause %s (%v) %dM->%dM(%dM) %.3fms", s.Young.Count+s.Full.Count, kind, c.Cause,
			c.Before.Total().Used>>20, after.Used>>20, after.Committed>>20, c.Duration.Seconds()*1000)
	}
	totals.Count++
	totals.Time += c.Duration
	for _, observer := range h.observers {
		observer(*totals)
	}
}
