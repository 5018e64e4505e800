package thread

import (
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// Totals is what a VM counts for monitoring tools. Times are in nanoseconds.
type Totals struct {
	// TimeWaits says whether threads measure how long they block and wait.
	TimeWaits atomic.Bool
	// Safepoints counts the times that the world has stopped. StoppingTime is the part of SafepointTime that threads
	// took to stop.
	Safepoints, SafepointTime, StoppingTime atomic.Int64
	// AllocatedByEnded is the bytes that threads which have ended allocated.
	AllocatedByEnded atomic.Uint64
	// CompileTime is kept by the compiler.
	CompileTime atomic.Int64
}

// account is what a thread counts for monitoring tools.
type account struct {
	// Counts of how often the thread has blocked on a monitor, and waited, slept or parked.
	BlockedCount, WaitedCount atomic.Int64

	blockedTime, waitedTime atomic.Int64
	statusSince             atomic.Int64 // zero unless the present status is being timed
	cpuBefore               [2]time.Duration
}

func now() int64 {
	var ts unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_MONOTONIC, &ts) // the clock exists
	return ts.Nano()
}

// timeStatus charges the time since the last change of status to the status that is ending.
func (t *Thread) timeStatus(ending Status) {
	end := now()
	switch since := t.statusSince.Swap(end); {
	case since == 0:
	case ending == StatusBlocked:
		t.blockedTime.Add(end - since)
	case ending&StatusWaiting != 0:
		t.waitedTime.Add(end - since)
	}
}

// WaitTimes returns how long the thread has blocked and waited while Totals.TimeWaits was set. Ask while the world is stopped.
func (t *Thread) WaitTimes() (blocked, waited time.Duration) {
	t.timeStatus(t.Status())
	return time.Duration(t.blockedTime.Load()), time.Duration(t.waitedTime.Load())
}

// ResetWaitTimes starts WaitTimes again from zero. Any goroutine may call it.
func (t *Thread) ResetWaitTimes() {
	t.statusSince.Store(0)
	t.blockedTime.Store(0)
	t.waitedTime.Store(0)
}

// A CPUClock is a kind of CPU time.
type CPUClock uint8

// The CPU clocks.
const (
	UserTime CPUClock = iota
	TotalTime
)

// CPUTime returns the CPU time that the thread has used. Any goroutine may call it.
func (t *Thread) CPUTime(clock CPUClock) time.Duration {
	if t.OSThread == 0 {
		return 0
	}
	// The kernel names a thread's clock by its inverted ID, a bit for "thread", and 1 for user time or 2 for all.
	const perThread = 4
	var ts unix.Timespec
	_ = unix.ClockGettime(int32(^t.OSThread<<3|perThread|(int(clock)+1)), &ts) // zero if the thread has gone
	return max(time.Duration(ts.Nano())-t.cpuBefore[clock], 0)
}

// adoptOSThread notes the kernel's thread, which may have run other Java threads before.
func (t *Thread) adoptOSThread() {
	t.OSThread = unix.Gettid()
	t.cpuBefore = [...]time.Duration{t.CPUTime(UserTime), t.CPUTime(TotalTime)}
}
