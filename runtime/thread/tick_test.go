package thread

import (
	"runtime"
	"syscall"
	"testing"
)

func TestCountTurnFindsTheSchedulersCounts(t *testing.T) {
	if !countsTurns {
		t.Skip("the offsets are not known for this release of Go")
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	const calls = 3
	for range 100 { // the goroutine may change its P meanwhile
		before := countTurn()
		for range calls {
			_, _, _ = syscall.Syscall(syscall.SYS_GETPID, 0, 0, 0)
		}
		if countTurn()-before == calls<<32|1 {
			return
		}
	}
	t.Error("the count of system calls is not beside the count of turns")
}
