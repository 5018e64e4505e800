package thread

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"cortado/runtime/layout"
)

// Threads that wait for a lock or a notification stand in a queue chosen by the object's identity hash. A thread
// that parks sets MarkContended, and an unlock that sees the bit clears it and wakes one thread. Until that thread
// has run, other unlocks stay in generated code; it sets the bit again if any thread is still queued.

const numQueues = 64

type queue struct {
	mu      sync.Mutex // never held across a safepoint
	threads []*Thread
}

// What a waiter is doing.
const (
	notQueued uint32 = iota
	entering
	awaitingNotify
)

type waiter struct {
	monitor *layout.Object // that the thread is entering or waiting on
	queued  atomic.Uint32
}

// enterSpins is how often a thread looks at a held lock before it parks.
const enterSpins = 20

// lockQueue returns the object's queue, locked.
func (t *Thread) lockQueue(o *layout.Object) *queue {
	q := &t.VM.queues[t.IdentityHash(o)%numQueues]
	q.mu.Lock()
	return q
}

func (q *queue) find(o *layout.Object, state uint32) int {
	return slices.IndexFunc(q.threads, func(t *Thread) bool { return t.monitor == o && t.queued.Load() == state })
}

func (q *queue) add(t *Thread, state uint32) {
	t.queued.Store(state)
	q.threads = append(q.threads, t)
}

func (q *queue) remove(i int) *Thread {
	t := q.threads[i]
	q.threads = slices.Delete(q.threads, i, i+1)
	t.queued.Store(notQueued)
	return t
}

func tryLock(o *layout.Object) bool {
	mark := o.Mark.Load()
	return mark&layout.MarkLocked == 0 && o.Mark.CompareAndSwap(mark, mark|layout.MarkLocked)
}

// HoldsLock reports whether the thread has entered o's monitor. Another thread may ask while the world is stopped.
func (t *Thread) HoldsLock(o *layout.Object) bool {
	return o != t.monitor && slices.ContainsFunc(t.Record.Locks(), func(e layout.LockEntry) bool { return e.Object == o.Ref() })
}

// Monitor returns the object that the thread is blocked on or waiting on, or nil. Ask while the world is stopped.
func (t *Thread) Monitor() (o *layout.Object, waiting bool) {
	return t.monitor, t.queued.Load() == awaitingNotify
}

// EnterMonitor locks o.
func (t *Thread) EnterMonitor(o *layout.Object) {
	var entry layout.LockEntry
	switch {
	case tryLock(o):
	case t.HoldsLock(o):
		entry.Nested = 1
	default:
		t.monitor = o
		o = t.acquire(false)
	}
	entry.Object = o.Ref()
	locks := append(t.Record.Locks(), entry)
	t.Record.SetLockCount(len(locks))
}

// acquire locks t.monitor and returns it. woken says that an unlock has chosen this thread.
func (t *Thread) acquire(woken bool) *layout.Object {
	blocked := false
	for !t.spinFor(t.monitor) {
		if !t.enqueue() {
			continue
		}
		if !blocked {
			blocked = true
			t.BlockedCount.Add(1)
			t.setStatus(StatusBlocked)
		}
		t.await(forever, t.dequeued)
		woken = true
	}
	o := t.monitor
	if woken {
		q := t.lockQueue(o)
		if q.find(o, entering) >= 0 {
			o.Mark.Or(layout.MarkContended)
		}
		q.mu.Unlock()
	}
	t.monitor = nil
	t.setStatus(StatusRunnable)
	return o
}

func (t *Thread) dequeued() bool { return t.queued.Load() == notQueued }

func (t *Thread) spinFor(o *layout.Object) bool {
	for range enterSpins {
		if tryLock(o) {
			return true
		}
		pause()
	}
	return false
}

// enqueue queues the thread for its monitor, unless that has been unlocked.
func (t *Thread) enqueue() bool {
	o := t.monitor
	q := t.lockQueue(o)
	defer q.mu.Unlock()
	mark := o.Mark.Load()
	if mark&layout.MarkLocked == 0 || !o.Mark.CompareAndSwap(mark, mark|layout.MarkContended) {
		return false
	}
	q.add(t, entering)
	return true
}

// ExitMonitor unlocks o, or throws IllegalMonitorStateException. It is no safepoint unless it throws.
func (t *Thread) ExitMonitor(o *layout.Object) {
	locks := t.Record.Locks()
	for i, entry := range slices.Backward(locks) {
		if entry.Object == o.Ref() {
			t.Record.SetLockCount(len(slices.Delete(locks, i, i+1)))
			if entry.Nested == 0 {
				t.unlock(o)
			}
			return
		}
	}
	t.throwNotOwner()
}

// ExitMonitorsAbove unlocks all but the first count entries of the lock stack.
func (t *Thread) ExitMonitorsAbove(count int) {
	for locks := t.Record.Locks(); len(locks) > count; locks = t.Record.Locks() {
		t.ExitMonitor(t.VM.Memory.Object(locks[len(locks)-1].Object))
	}
}

func (t *Thread) throwNotOwner() {
	t.Throw("java/lang/IllegalMonitorStateException", "current thread is not owner")
}

func (t *Thread) unlock(o *layout.Object) {
	if o.Mark.And(^uint32(layout.MarkLocked))&layout.MarkContended != 0 {
		t.wakeSuccessor(o)
	}
}

func (t *Thread) wakeSuccessor(o *layout.Object) {
	q := t.lockQueue(o)
	o.Mark.And(^uint32(layout.MarkContended))
	i := q.find(o, entering)
	if i < 0 {
		q.mu.Unlock()
		return
	}
	successor := q.remove(i)
	q.mu.Unlock()
	successor.Wake()
}

// Wait is Object.wait. The thread's entries for o stay on its lock stack meanwhile.
func (t *Thread) Wait(o *layout.Object, timeout time.Duration) {
	if !t.HoldsLock(o) {
		t.throwNotOwner()
	}
	t.checkInterrupt("")
	t.WaitedCount.Add(1)
	t.setStatus(statusWaiting.timedUnless(timeout))
	t.monitor = o
	q := t.lockQueue(o)
	q.add(t, awaitingNotify)
	q.mu.Unlock()
	t.unlock(o)
	t.await(timeout, func() bool { return t.queued.Load() != awaitingNotify || t.disturbed() })

	q.mu.Lock()
	notified := t.queued.Load() != awaitingNotify
	if !notified {
		q.remove(slices.Index(q.threads, t))
	}
	q.mu.Unlock()
	t.await(forever, t.dequeued)
	t.acquire(notified)
	if !notified {
		t.checkInterrupt("")
	}
}

// Notify is Object.notify or, with all, notifyAll. The chosen threads sleep on until the lock is free.
func (t *Thread) Notify(o *layout.Object, all bool) {
	if !t.HoldsLock(o) {
		t.throwNotOwner()
	}
	if o.Mark.Load()>>layout.MarkHashShift == 0 {
		return // a thread that waited would have given it a hash
	}
	q := t.lockQueue(o)
	defer q.mu.Unlock()
	for _, other := range q.threads {
		if other.monitor == o && other.queued.CompareAndSwap(awaitingNotify, entering) {
			other.BlockedCount.Add(1)
			other.setStatus(StatusBlocked)
			o.Mark.Or(layout.MarkContended)
			if !all {
				return
			}
		}
	}
}
