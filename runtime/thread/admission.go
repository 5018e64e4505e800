package thread

import (
	"sync"

	"cortado/runtime/machine"
)

// admission keeps Java threads within what the system allows, since Go dies if the kernel refuses it a thread.
type admission struct {
	mu      sync.Mutex
	running int // threads that Thread.start has made
	idle    int // kernel threads that those have left, which Go keeps for the next ones
	allowed int // the sum of the two, beyond uncheckedThreads, up to which the system is known to have room
}

const (
	uncheckedThreads = 8   // a small program does not pay for asking
	threadsPerCheck  = 256 // other processes may take room meanwhile
	reservedThreads  = 24  // for Go, the compiler, the collector, and threads that are still starting
	mostIdleThreads  = 32
)

// admit reports whether one more thread may start.
func (a *admission) admit() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.idle > 0 {
		a.idle--
	} else if a.running >= uncheckedThreads+a.allowed {
		// Threads that have been admitted may not exist yet, so only half of the room is counted on.
		room := min((machine.ThreadRoom()-reservedThreads)/2, threadsPerCheck)
		if room <= 0 {
			return false
		}
		a.allowed += room
	}
	a.running++
	return true
}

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
