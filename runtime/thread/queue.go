package thread

import (
	"sync"
	"sync/atomic"

	"cortado/runtime/layout"
)

const numQueues = 64

// A queue holds the waiters of the monitors whose identity hashes choose it. No operation searches, since a million
// virtual threads may be waiting.
type queue struct {
	mu       sync.Mutex        // never held across a safepoint
	lines    map[line]*waiter  // the oldest of each ring
	virtuals map[int64]*waiter // by thread ID
}

// A line is the waiters that do the same at monitors with the same hash, which are nearly always one monitor.
type line struct{ hash, state uint32 }

// What a waiter is doing.
const (
	notQueued uint32 = iota
	entering
	awaitingNotify
)

// A waiter is a platform thread, or a virtual one that is not mounted.
type waiter struct {
	monitor        *layout.Object // that the thread is entering or waiting on
	thread         *Thread
	virtual        *layout.Object
	virtualID      int64
	next, previous *waiter
	queued         atomic.Uint32
}

// lockQueue returns the object's queue, locked.
func (t *Thread) lockQueue(o *layout.Object) *queue {
	q := &t.VM.queues[t.IdentityHash(o)%numQueues]
	q.mu.Lock()
	return q
}

func lineOf(o *layout.Object, state uint32) line {
	return line{o.Mark.Load() >> layout.MarkHashShift, state}
}

// first returns the waiter that has been longest in a state at o, or nil.
func (q *queue) first(o *layout.Object, state uint32) *waiter {
	oldest := q.lines[lineOf(o, state)]
	for w := oldest; w != nil; {
		if w.monitor == o {
			return w
		}
		if w = w.next; w == oldest {
			break
		}
	}
	return nil
}

func (q *queue) add(t *Thread, w *waiter, state uint32) {
	if q.lines == nil {
		q.lines, q.virtuals = map[line]*waiter{}, map[int64]*waiter{}
	}
	if w.virtual != nil {
		w.virtualID = threadNumber.Get(t, w.virtual)
		q.virtuals[w.virtualID] = w
	}
	q.link(w, state)
}

func (q *queue) remove(w *waiter) {
	q.unlink(w)
	if w.virtual != nil {
		delete(q.virtuals, w.virtualID)
	}
	w.queued.Store(notQueued)
}

func (q *queue) link(w *waiter, state uint32) {
	key := lineOf(w.monitor, state)
	if oldest := q.lines[key]; oldest != nil {
		w.next, w.previous = oldest, oldest.previous
		w.previous.next, oldest.previous = w, w
	} else {
		w.next, w.previous, q.lines[key] = w, w, w
	}
	w.queued.Store(state)
}

func (q *queue) unlink(w *waiter) {
	switch key := lineOf(w.monitor, w.queued.Load()); {
	case w.next == w:
		delete(q.lines, key)
	case q.lines[key] == w:
		q.lines[key] = w.next
	}
	w.previous.next, w.next.previous = w.next, w.previous
	w.next, w.previous = nil, nil
}
