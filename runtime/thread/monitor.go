package thread

import (
	"slices"
	"time"

	"cortado/runtime/layout"
)

// Threads that wait for a lock or a notification stand in a queue chosen by the object's identity hash. A thread
// that parks sets MarkContended, and an unlock that sees the bit clears it and wakes one thread. Until that thread
// has run, other unlocks stay in generated code; it sets the bit again if any thread is still queued.

// A thread looks at a held lock after pauses that double, up to a limit, before it parks. Each look takes the object's
// cache line from the owner, so an owner that keeps taking the lock again runs best when looks are rare.
const firstBackOff, lastBackOff = 16, 512

func tryLock(o *layout.Object) bool {
	mark := o.Mark.Load()
	return mark&layout.MarkLocked == 0 && o.Mark.CompareAndSwap(mark, mark|layout.MarkLocked)
}

// HoldsLock reports whether the thread has entered o's monitor. Another thread may ask while the world is stopped.
func (t *Thread) HoldsLock(o *layout.Object) bool {
	return o != t.monitor && (t.oldestEntry(o.Ref()) != nil || slices.Contains(t.kept, o.Ref()))
}

// Monitor returns the object that the thread is blocked on or waiting on, or nil. Ask while the world is stopped.
func (t *Thread) Monitor() (o *layout.Object, waiting bool) {
	return t.monitor, t.queued.Load() == awaitingNotify
}

// EnterMonitor locks o.
func (t *Thread) EnterMonitor(o *layout.Object) {
	nested := false
	if !tryLock(o) {
		if nested = t.HoldsLock(o); !nested {
			t.monitor = o
			o = t.acquire(false)
		}
	}
	t.pushLock(o, nested)
}

func (t *Thread) pushLock(o *layout.Object, nested bool) {
	entry := layout.LockEntry{Object: o.Ref()}
	if nested {
		entry.Nested = 1
	}
	t.Record.SetLockCount(len(append(t.Record.Locks(), entry)))
}

// acquire locks t.monitor and returns it. woken says that an unlock has chosen this thread.
func (t *Thread) acquire(woken bool) *layout.Object {
	blocked := false
	for !t.spinFor(t.monitor) {
		if !t.enqueue(&t.waiter) {
			continue
		}
		if !blocked {
			blocked = true
			t.BlockedCount.Add(1)
			t.setStatus(StatusBlocked)
		}
		t.awaitTurn()
		woken = true
	}
	o := t.monitor
	if woken {
		t.passOnContention(o)
	}
	t.monitor = nil
	t.setStatus(StatusRunnable)
	return o
}

// pinnedPatience is how long a virtual thread that cannot leave its carrier stays in a monitor's queue before it tries again.
const pinnedPatience = 20 * time.Millisecond

// awaitTurn returns once the thread has left its monitor's queue. A pinned virtual thread does not rely on being chosen:
// the one ahead of it may be waiting for its carrier.
func (t *Thread) awaitTurn() {
	if t.mount == nil {
		t.await(forever, t.dequeued)
		return
	}
	t.await(pinnedPatience, t.dequeued)
	q := t.lockQueue(t.monitor)
	defer q.mu.Unlock()
	if !t.dequeued() {
		q.remove(&t.waiter)
	}
}

// passOnContention marks o, which a woken thread has locked, if others are still queued for it.
func (t *Thread) passOnContention(o *layout.Object) {
	q := t.lockQueue(o)
	defer q.mu.Unlock()
	if q.first(o, entering) != nil {
		o.Mark.Or(layout.MarkContended)
	}
}

func (t *Thread) dequeued() bool { return t.queued.Load() == notQueued }

func (t *Thread) spinFor(o *layout.Object) bool {
	for pauses := firstBackOff; !tryLock(o); pauses *= 2 {
		if pauses > lastBackOff || t.VM.world.stopping.Load() != 0 {
			return false
		}
		for range pauses {
			pause()
		}
	}
	return true
}

// enqueue queues a waiter for its monitor, unless that has been unlocked.
func (t *Thread) enqueue(w *waiter) bool {
	o := w.monitor
	q := t.lockQueue(o)
	defer q.mu.Unlock()
	mark := o.Mark.Load()
	if mark&layout.MarkLocked == 0 || !o.Mark.CompareAndSwap(mark, mark|layout.MarkContended) {
		return false
	}
	q.add(t, w, entering)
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
	successor := q.first(o, entering)
	if successor == nil {
		q.mu.Unlock()
		return
	}
	q.remove(successor)
	q.mu.Unlock()
	if successor.virtual != nil {
		t.unblock(successor.virtual)
	} else {
		successor.thread.Wake()
	}
}

// Wait is Object.wait. The thread's entries for o stay on its lock stack meanwhile.
func (t *Thread) Wait(o *layout.Object, timeout time.Duration) {
	if !t.HoldsLock(o) {
		t.throwNotOwner()
	}
	t.checkInterrupt("")
	if t.canUnmount() {
		t.waitUnmounted(o, timeout)
		return
	}
	t.WaitedCount.Add(1)
	t.setStatus(statusWaiting.timedUnless(timeout))
	t.monitor = o
	q := t.lockQueue(o)
	q.add(t, &t.waiter, awaitingNotify)
	q.mu.Unlock()
	t.unlock(o)
	t.await(timeout, func() bool { return t.queued.Load() != awaitingNotify || t.disturbed() })

	q.mu.Lock()
	notified := t.queued.Load() != awaitingNotify
	if !notified {
		q.remove(&t.waiter)
	}
	q.mu.Unlock()
	t.awaitTurn()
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
	for w := q.first(o, awaitingNotify); w != nil; w = q.first(o, awaitingNotify) {
		q.unlink(w)
		q.link(w, entering)
		if w.virtual != nil {
			t.notifyVirtual(w.virtual)
		} else {
			w.thread.BlockedCount.Add(1)
			w.thread.setStatus(StatusBlocked)
		}
		o.Mark.Or(layout.MarkContended)
		if !all {
			return
		}
	}
}
