package thread

import (
	"runtime/debug"
	"time"

	"golang.org/x/sys/unix"

	"cortado/runtime/heap"
)

// idleWatch gives memory back to the system once a program that has grown goes quiet.
type idleWatch struct {
	timer *time.Timer
	cpu   time.Duration // that the process had used when the timer was set
}

const (
	idleTime = 10 * time.Second
	// idleCPU is the most CPU time that a quiet program uses in idleTime.
	idleCPU = idleTime / 50
)

// ProcessTime returns the CPU time that the process has used.
func ProcessTime() time.Duration {
	var ts unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &ts) // the clock exists
	return time.Duration(ts.Nano())
}

// watchForIdleness is called after a collection, with the registry locked.
func (vm *VM) watchForIdleness() {
	if w := &vm.idle; w.timer == nil && vm.Heap.HasSlack() {
		w.cpu, w.timer = ProcessTime(), time.AfterFunc(idleTime, vm.collectIfIdle)
	}
}

func (vm *VM) collectIfIdle() {
	w := &vm.idle
	vm.threads.mu.Lock()
	idle := ProcessTime()-w.cpu < idleCPU && vm.threads.counts.Live > 0
	if w.timer = nil; !idle && vm.threads.counts.Live > 0 {
		vm.watchForIdleness()
	}
	vm.threads.mu.Unlock()
	if !idle {
		return
	}
	if t, err := vm.NewThread(0); err == nil {
		_ = t.Run(func() { t.Collect(heap.CauseIdle) }) // collecting throws nothing
		t.Close()
		debug.FreeOSMemory()
	}
}
