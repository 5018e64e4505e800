package thread

import (
	"sync"
	"sync/atomic"

	"cortado/runtime/machine"
)

// admission keeps Java threads within what the system allows, since Go dies if the kernel refuses it a thread.
type admission struct {
	mu       sync.Mutex
	running  int          // threads that Thread.start has made
	starting atomic.Int32 // of those, the ones that the kernel does not know yet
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
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.idle > 0 {
		a.idle--
	} else if a.running >= uncheckedThreads+a.allowed {
		starting := int(a.starting.Load())
		room := min((machine.ThreadRoom()-starting-reservedThreads)/2, threadsPerCheck) // Go may make more than it needs
		if room <= 0 {
			return false
		}
		a.allowed += room
	}
	a.running++
	a.starting.Add(1)
	return true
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
