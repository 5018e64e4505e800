package thread

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"cortado/runtime/machine"
)

// admission keeps Java threads within what the system allows, since Go dies if the kernel refuses it a thread.
type admission struct {
	mu       sync.Mutex
	extra    int // Ps beyond the usual
	polling  sync.Once
	running  int          // threads that Thread.start has made
	starting atomic.Int32 // of those, the ones that the kernel does not know yet
	unbegun  atomic.Int32 // of those, the ones that are not dormant
	idle     int          // kernel threads that those have left, which Go keeps for the next ones
	allowed  int          // the sum of the two, beyond uncheckedThreads, up to which the system is known to have room
}

const (
	uncheckedThreads = 8   // a small program does not pay for asking
	threadsPerCheck  = 256 // other processes may take room meanwhile
	reservedThreads  = 24  // for Go, the compiler and the collector
	mostIdleThreads  = 32
)

// admit reports whether one more thread may start.
func (a *admission) admit() bool {
	a.polling.Do(keepPollerAsleep)
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.idle > 0 {
		a.idle--
	} else if a.running >= uncheckedThreads+a.allowed {
		taken := int(a.starting.Load()) + reservedThreads + min(a.running/2, mostExtraProcessors)
		room := min((machine.ThreadRoom()-taken)/2, threadsPerCheck) // Go may make more than it needs
		if room <= 0 {
			return false
		}
		a.allowed += room
	}
	a.running++
	a.addProcessors()
	a.starting.Add(1)
	return true
}

const leastExtraProcessors, mostExtraProcessors = 16, 64

// addProcessors keeps Go's Ps at half the number of threads, within limits. A thread that the kernel preempts keeps its P,
// and once a few wait for one, each later wake-up takes three switches of thread instead of one.
func (a *admission) addProcessors() {
	wanted := max(2*a.extra, leastExtraProcessors)
	if a.running >= 2*wanted && wanted <= mostExtraProcessors {
		runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + wanted - a.extra)
		a.extra = wanted
	}
}

// keepPollerAsleep gives Go a timer to wait for. Unless one of its threads is waiting in the network poller, Go wakes one
// to look there whenever the last running Java thread blocks.
func keepPollerAsleep() { time.AfterFunc(forever/2, func() {}) }

// mostUnbegun is how many threads may be waiting for a CPU for the first time before Thread.start waits too. Otherwise a
// pool that starts one whenever none is idle would go on to make thousands.
const mostUnbegun = 2

// begin runs a thread's main function on a new goroutine.
func (t *Thread) begin(started *Thread) {
	unbegun, begun := &t.VM.admitted.unbegun, make(chan struct{})
	crowded := unbegun.Add(1) > mostUnbegun
	go func() {
		runtime.LockOSThread() // locks nest, so main still decides whether the kernel thread ends
		unbegun.Add(-1)
		close(begun)
		started.main()
		runtime.UnlockOSThread()
	}()
	if crowded {
		t.Blocking(func() { <-begun })
	}
}

// arrive notes that an admitted thread has its kernel thread, or will not need one.
func (a *admission) arrive() { a.starting.Add(-1) }

// leave notes that a thread has ended, and reports whether its kernel thread should be kept.
func (a *admission) leave() (keep bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.running--
	if keep = a.idle < mostIdleThreads; keep {
		a.idle++
	} else {
		a.allowed = max(a.allowed-1, 0)
	}
	return keep
}
