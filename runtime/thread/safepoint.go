package thread

import (
	"sync"
	"sync/atomic"
	"time"

	"cortado/runtime/layout"
)

// A thread says that it holds the VM, then checks that the world is not stopping; the thread that stops the world
// says so, then waits until no other holds the VM. Both use sequentially consistent stores, so one sees the other.
type world struct {
	stopping    atomic.Uint32
	collections atomic.Int64
}

// stopSpins is how long a thread spins for another, in turns of pause, before it sleeps.
const stopSpins = 2000

// recheckHolding bounds that sleep, because generated code lets go of the VM to call C without waking anyone.
const recheckHolding = 200 * time.Microsecond

// Stopping returns the futex that is 1 while the world is stopping, for generated code that takes hold of the VM.
func (vm *VM) Stopping() *atomic.Uint32 { return &vm.world.stopping }

func (t *Thread) hold() {
	stopping := &t.VM.world.stopping
	for t.Record.Holding.Store(1); stopping.Load() != 0; t.Record.Holding.Store(1) {
		t.release()
		futexWait(stopping, 1, forever)
	}
}

func (t *Thread) release() {
	t.Record.Holding.Store(0)
	if t.VM.world.stopping.Load() != 0 {
		futexWake(&t.Record.Holding, 1)
	}
}

// Blocking lets go of the VM while work runs, so that collections need not wait for it. work must not touch the heap.
func (t *Thread) Blocking(work func()) {
	t.release()
	defer t.hold()
	work()
}

// A repose says whether a thread's frames can change.
type repose uint8

const (
	active repose = iota
	resting
	restingAmongOld // and they refer to no young object, so young collections pass them by
)

// Resting is Blocking for work that may take long, and that does not come back into the VM.
func (t *Thread) Resting(work func()) {
	t.repose = resting
	t.Blocking(work)
	t.repose = active
}

// Poll lets another thread stop the world, if one is waiting to.
func (t *Thread) Poll() {
	if t.VM.world.stopping.Load() != 0 {
		t.release()
		t.hold()
	}
}

// StopTheWorld runs work while no other thread holds the VM, and none starts or ends. work must reach no safepoint.
func (t *Thread) StopTheWorld(work func()) { t.stopWorldUnless(func() bool { return false }, work) }

func (t *Thread) stopWorldUnless(needless func() bool, work func()) {
	vm := t.VM
	t.lockRegistry()
	defer vm.threads.mu.Unlock()
	if needless() {
		return
	}
	start := time.Now()
	vm.world.stopping.Store(1)
	defer vm.restartWorld()
	for other := range vm.Threads {
		other.Record.Limit.Store(layout.PollRequested)
	}
	for other := range vm.Threads {
		for spins := 0; other != t && other.Record.Holding.Load() != 0; spins++ {
			if spins < stopSpins {
				pause()
			} else {
				futexWait(&other.Record.Holding, 1, recheckHolding)
			}
		}
	}
	vm.Totals.Safepoints.Add(1)
	vm.Totals.StoppingTime.Add(int64(time.Since(start)))
	work()
	vm.Totals.SafepointTime.Add(int64(time.Since(start)))
}

func (vm *VM) restartWorld() {
	for t := range vm.Threads {
		if !t.hasInjected() && !t.suspended.Load() {
			t.Record.Limit.Store(t.limit)
		}
	}
	vm.world.stopping.Store(0)
	futexWake(&vm.world.stopping, everyWaiter)
}

func (t *Thread) lockRegistry() { t.lock(&t.VM.threads.mu) }

func (t *Thread) lock(mu *sync.Mutex) {
	if !mu.TryLock() {
		t.Blocking(mu.Lock)
	}
}

// setLimit changes the stack limit and withdraws a request for a poll that has been met.
func (t *Thread) setLimit(limit uintptr) {
	t.limit = limit
	t.Record.Limit.Store(limit)
	if t.VM.world.stopping.Load() != 0 || t.hasInjected() {
		t.Record.Limit.Store(layout.PollRequested)
	}
}

// A Mutex is a lock, with one condition, that may be held across safepoints. Waiting for it is a safepoint. Code that
// runs while the world is stopped must not take it. The zero Mutex is ready to use.
type Mutex struct {
	mu      sync.Mutex
	changed sync.Cond
}

// Lock takes the lock.
func (m *Mutex) Lock(t *Thread) { t.lock(&m.mu) }

// Unlock gives up the lock.
func (m *Mutex) Unlock() { m.mu.Unlock() }

// Wait gives up the lock until a Broadcast, and takes it again.
func (m *Mutex) Wait(t *Thread) {
	m.changed.L = &m.mu
	t.Blocking(m.changed.Wait)
}

// Broadcast wakes the threads in Wait. The caller holds the lock.
func (m *Mutex) Broadcast() { m.changed.Broadcast() }
