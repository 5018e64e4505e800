package thread

import (
	"sync"
	"sync/atomic"
	"time"

	"cortado/runtime/layout"
)

// A virtual thread that must wait for a monitor stands in the monitor's queue and unmounts. When its turn comes it is
// handed to the JDK's unblocker thread, which schedules it, and it tries again as it is thawed.

const virtualClass = "java/lang/VirtualThread"

var (
	virtualState    = Field[int32]{Class: virtualClass, Name: "state"}
	virtualNotified = Field[bool]{Class: virtualClass, Name: "notified"}
	virtualTimeout  = Field[int64]{Class: virtualClass, Name: "timeout"}
	virtualListed   = Field[bool]{Class: virtualClass, Name: "onWaitingList"}
	virtualNext     = RefField{Class: virtualClass, Name: "next"}
)

// Values of VirtualThread.state.
const (
	virtualNew          = 0
	virtualRunning      = 2
	virtualParked       = 4
	virtualTimedParked  = 7
	virtualBlocking     = 12
	virtualBlocked      = 13
	virtualWaiting      = 15
	virtualInWait       = 16
	virtualTimedWaiting = 17
	virtualInTimedWait  = 18
	virtualTerminated   = 99
	virtualSuspended    = 1 << 8 // a flag, set while another thread reads the frames
)

// unmountedStatus returns the status that goes with the state of a virtual thread that is not mounted.
func unmountedStatus(state int32) Status {
	switch state &^ virtualSuspended {
	case virtualNew:
		return 0
	case virtualParked:
		return statusParked | StatusUntimed
	case virtualTimedParked:
		return statusParked | StatusTimed
	case virtualBlocked:
		return StatusBlocked
	case virtualInWait:
		return statusWaiting | StatusUntimed
	case virtualInTimedWait:
		return statusWaiting | StatusTimed
	case virtualTerminated:
		return StatusTerminated
	}
	return StatusRunnable
}

// unblocked is the virtual threads whose turn has come, linked through VirtualThread.next.
type unblocked struct {
	mu    sync.Mutex // never held across a safepoint
	first *layout.Object
	taker *Thread
}

// Current returns what Thread.currentThread does: the virtual thread, if one is mounted.
func (t *Thread) Current() *layout.Object { return t.VM.Memory.Object(t.Record.Current) }

// canUnmount reports whether the current service may unmount a virtual thread rather than block its carrier.
func (t *Thread) canUnmount() bool {
	return t.mount != nil && t.mount.virtual && t.VM.Release.UnmountsWithMonitors && t.Record.Current != t.Record.Carrier &&
		t.pin() == NotPinned
}

func serveMonitorEnter(t *Thread, _ *layout.ExitFrame) {
	if o := t.Operand(0).Object(t); t.mount != nil && !t.HoldsLock(o) && t.canUnmount() {
		t.reenter(suspension{blockedEntering, o})
	} else {
		t.EnterMonitor(o)
	}
}

// reenter goes on with a virtual thread's entry or wait, and unmounts it again if the monitor is still held.
func (t *Thread) reenter(blocked suspension) {
	t.monitor = blocked.monitor
	t.leaveQueue()
	if blocked.why == blockedWaiting {
		blocked.why = blockedReentering
	}
	for !tryLock(t.monitor) && (t.monitor.Mark.Load()&layout.MarkContended != 0 || !t.spinFor(t.monitor)) { // behind a queue, unmounting is cheaper
		if t.Try(func() { t.measure(blocked.why) }) != nil { // no room for its frames, so it stays
			o := t.acquire(true)
			t.monitor = o
			break
		}
		virtualState.Set(t, t.Current(), virtualBlocking)
		if t.enqueue(&waiter{monitor: t.monitor, virtual: t.Current()}) {
			t.unmount(blocked.why)
			return
		}
		virtualState.Set(t, t.Current(), virtualRunning)
	}
	o := t.monitor
	t.monitor = nil
	t.passOnContention(o)
	if blocked.why == blockedEntering {
		t.pushLock(o, false)
	} else if !virtualNotified.Get(t, t.Current()) {
		t.checkInterrupt("")
	}
}

// leaveQueue takes the virtual thread out of its monitor's queue, where a timeout or an interrupt leaves it.
func (t *Thread) leaveQueue() {
	q := t.lockQueue(t.monitor)
	defer q.mu.Unlock()
	if w := q.virtuals[threadNumber.Get(t, t.Current())]; w != nil {
		q.remove(w)
	}
}

func (t *Thread) unmount(why reason) {
	o := t.monitor
	t.monitor = nil
	continuationPreempted.Set(t, t.mount.continuation.Get(), true)
	t.freeze(suspension{why, o})
}

// waitUnmounted is Object.wait for a virtual thread that holds o.
func (t *Thread) waitUnmounted(o *layout.Object, timeout time.Duration) {
	held := t.Handle(o)
	t.measure(blockedWaiting)
	o, current, state := held.Get(), t.Current(), int32(virtualWaiting)
	if timeout != forever {
		state = virtualTimedWaiting
		virtualTimeout.Set(t, current, timeout.Milliseconds())
	}
	virtualNotified.Set(t, current, false)
	virtualState.Set(t, current, state)
	q := t.lockQueue(o)
	q.add(t, &waiter{monitor: o, virtual: current}, awaitingNotify)
	q.mu.Unlock()
	t.unlock(o)
	t.monitor = o
	t.unmount(blockedWaiting)
}

// notifyVirtual tells a waiting virtual thread that it is now waiting for the lock.
func (t *Thread) notifyVirtual(virtual *layout.Object) {
	virtualNotified.Set(t, virtual, true)
	state := virtualState.Offset(t, virtual).Address(virtual)
	if !atomic.CompareAndSwapInt32(state, virtualInWait, virtualBlocked) {
		atomic.CompareAndSwapInt32(state, virtualInTimedWait, virtualBlocked)
	}
}

func (t *Thread) unblock(virtual *layout.Object) {
	u := &t.VM.unblocked
	u.mu.Lock()
	defer u.mu.Unlock()
	if !virtualListed.Get(t, virtual) {
		virtualListed.Set(t, virtual, true)
		virtualNext.Set(t, virtual, u.first)
		u.first = virtual
	}
	if u.taker != nil {
		u.taker.Wake()
	}
}

// TakeUnblocked blocks until there are virtual threads to schedule, and returns the first.
func (t *Thread) TakeUnblocked() (first *layout.Object) {
	u := &t.VM.unblocked
	t.await(forever, func() bool {
		u.mu.Lock()
		defer u.mu.Unlock()
		first, u.first, u.taker = u.first, nil, t
		return first != nil
	})
	return first
}
