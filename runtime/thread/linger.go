package thread

import (
	"sync/atomic"
	"time"
)

// A thread that is woken for a lock of java.util.concurrent has no claim to it, and the thread that woke it often takes it
// again at once. Then the sooner the woken one runs, the more both lose to the lock's cache line and to parking again. So
// while that keeps happening, it stays away for longer each time, unless its waker starts to wait too.
type lingering struct {
	waker   atomic.Pointer[parker]
	stay    time.Duration
	resumed time.Time // from the last park for a lock
}

const (
	shortestStay, longestStay = 4 * time.Microsecond, 128 * time.Microsecond
	// A run between two parks was not worth waking for if it was shorter than futileRun and so many stays.
	futileRun, futileStays = 10 * time.Microsecond, 8
)

// UnparkBy is Unpark for a waker that is a Java thread.
func (t *Thread) UnparkBy(waker *Thread) {
	t.waker.Store(&waker.parker)
	t.Unpark()
}

// parksForLock reports whether the thread is about to wait for a lock that has, or has just had, an owner.
func (t *Thread) parksForLock() bool {
	blocker := threadBlocker.Get(t, t.Object())
	return blocker != nil && isOwnable(blocker)
}

// linger is called after a park for a lock, which began at a time.
func (t *Thread) linger(parked time.Time, waker *parker) {
	if parked.Sub(t.resumed) > futileRun+futileStays*t.stay {
		t.stay /= 2
	} else if t.stay = min(max(2*t.stay, shortestStay), longestStay); waker != nil {
		t.Blocking(func() { t.watchFor(waker.waiting.Load, time.Now(), t.stay) })
	}
	t.resumed = time.Now()
}
