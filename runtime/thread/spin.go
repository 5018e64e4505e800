package thread

import (
	"time"

	"golang.org/x/sys/unix"
)

// Sleeping and being woken on another CPU take tens of microseconds, so a thread whose waits have been short first
// watches for its signal, giving its CPU to any other thread that can use it.
type patience struct {
	watch time.Duration // how long to watch next time
	rest  int           // waits to go without watching, since that lost the CPU for long
	shame int           // what rest becomes if that happens again
}

const (
	longestWatch = 60 * time.Microsecond
	// lostCPU is a yield so long that the CPU must have gone to a busy thread, which a sleeper would have preempted.
	lostCPU        = 500 * time.Microsecond
	longestRest    = 4096
	pausesPerYield = 16
)

// watchFor reports whether something happened before it was time to sleep.
func (p *patience) watchFor(happened func() bool, start time.Time, limit time.Duration) bool {
	if p.rest > 0 {
		p.rest--
		return false
	}
	for elapsed := time.Duration(0); elapsed < limit; {
		for range pausesPerYield {
			if pause(); happened() {
				return true
			}
		}
		_, _, _ = unix.RawSyscall(unix.SYS_SCHED_YIELD, 0, 0, 0) // it always succeeds
		before := elapsed
		if elapsed = time.Since(start); elapsed-before > lostCPU {
			p.shame = min(2*p.shame+16, longestRest)
			p.rest = p.shame
		} else {
			p.shame = max(p.shame-1, 0)
		}
	}
	return happened()
}

// learn takes note of how long a wait was.
func (p *patience) learn(waited time.Duration) {
	if waited < 2*longestWatch {
		p.watch = longestWatch
	} else {
		p.watch /= 4
	}
}
