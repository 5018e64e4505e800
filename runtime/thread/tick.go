package thread

import "runtime"

// Go's monitor takes the P from a goroutine that has not been through the scheduler for 10 ms, and then looks again
// every 20 µs for as long as it finds one to take. A Java thread never goes through the scheduler, so it would keep the
// monitor busy on another CPU, and be preempted whenever it was caught in Go. It therefore counts each service as
// a turn of the scheduler. These are the offsets of m.p and p.schedtick in the runtime of checkedGo; a test checks them.
const (
	checkedGo    = "go1.26.8"
	processorOfM = 0xd0
	turnsOfP     = 16
)

// countsTurns says that the offsets are known. With another Go, which may have moved them, threads only lose some speed.
var countsTurns = runtime.Version() == checkedGo
