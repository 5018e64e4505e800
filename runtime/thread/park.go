package thread

import (
	"sync/atomic"
	"time"
)

// A parker is the one futex that a thread sleeps on, whatever it is waiting for.
type parker struct {
	signals  atomic.Uint32
	sleeping atomic.Bool
	waiting  atomic.Bool // sleeping or watching
	permit   atomic.Bool // of LockSupport
	patience
	lingering
}

// Wake makes the thread look again at what it is waiting for. Any goroutine may call it.
func (p *parker) Wake() {
	p.signals.Add(1)
	if p.sleeping.Load() {
		futexWake(&p.signals, 1)
	}
}

// Forever is the timeout of a wait that has none.
const Forever = forever

// await blocks until ready, which is called with the VM held, or until the timeout.
func (t *Thread) await(timeout time.Duration, ready func() bool) {
	for left := timeout; ; {
		signals := t.signals.Load()
		if ready() || left <= 0 {
			return
		}
		start := time.Now()
		t.Resting(func() { t.sleepOn(signals, start, left) })
		waited := time.Since(start)
		t.learn(waited)
		if timeout != forever {
			left -= waited
		}
	}
}

// sleepOn returns when the signals have changed or the timeout has passed, and may return sooner.
func (p *parker) sleepOn(signals uint32, start time.Time, timeout time.Duration) {
	p.waiting.Store(true)
	defer p.waiting.Store(false)
	signalled := func() bool { return p.signals.Load() != signals }
	if !p.watchFor(signalled, start, min(timeout, p.watch)) {
		if p.sleeping.Store(true); !signalled() {
			futexWait(&p.signals, signals, timeout)
		}
		p.sleeping.Store(false)
	}
}

// Park is LockSupport.park.
func (t *Thread) Park(timeout time.Duration) {
	if t.permit.Swap(false) || timeout <= 0 {
		return
	}
	t.WaitedCount.Add(1)
	t.setStatus(statusParked.timedUnless(timeout))
	forLock, start := timeout == forever && t.parksForLock(), time.Now()
	t.await(timeout, func() bool { return t.permit.Load() || t.disturbed() })
	if waker := t.waker.Swap(nil); forLock {
		t.linger(start, waker)
	}
	t.permit.Store(false)
	t.setStatus(StatusRunnable)
}

// Unpark is LockSupport.unpark. Any goroutine may call it.
func (t *Thread) Unpark() {
	if !t.permit.Swap(true) {
		t.Wake()
	}
}

// Sleep is Thread.sleep.
func (t *Thread) Sleep(duration time.Duration) {
	t.WaitedCount.Add(1)
	t.setStatus(statusSleeping.timedUnless(0))
	t.await(duration, t.disturbed)
	t.setStatus(StatusRunnable)
	t.checkInterrupt("sleep interrupted")
}

// disturbed reports whether a wait should end early.
func (t *Thread) disturbed() bool {
	return t.injected != nil || threadInterrupted.Get(t, t.Object())
}

// checkInterrupt throws InterruptedException, and clears the flag, if the thread is interrupted.
func (t *Thread) checkInterrupt(message string) {
	t.throwInjected()
	if threadInterrupted.Get(t, t.Object()) {
		threadInterrupted.Set(t, t.Object(), false)
		t.Throw("java/lang/InterruptedException", message)
	}
}

// Millis returns a Java timeout as a Duration, and Forever for one too long to hold.
func Millis(millis int64) time.Duration {
	if millis >= int64(forever/time.Millisecond) {
		return forever
	}
	return time.Duration(millis) * time.Millisecond
}
