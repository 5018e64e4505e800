package vm

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync"

	"cortado/runtime/heap"
)

// Go's heap holds little but the compiler's buffers. By default Go lets it double between collections, so once it has
// grown, it is given less room for garbage.
const (
	usualGrowth, leastGrowth = 100, 35 // in percent
	roomForGarbage           = 4 << 20
)

// keepGoHeapSmall adjusts Go's collector after each of its cycles, unless the user has set it. That starts with the
// first collection of the Java heap, so that a short program does not pay for it.
func keepGoHeapSmall(h *heap.Heap) {
	if os.Getenv("GOGC") == "" {
		start := sync.OnceFunc(func() { afterGoCollection(usualGrowth) })
		h.Observe(func(heap.Totals) { start() })
	}
}

func afterGoCollection(growth int) {
	runtime.AddCleanup(new(*byte), func(growth int) {
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		live := stats.NextGC * 100 / uint64(100+growth)
		wanted := min(max(int(100*roomForGarbage/live), leastGrowth), usualGrowth)
		if wanted != growth {
			debug.SetGCPercent(wanted)
		}
		afterGoCollection(wanted)
	}, growth)
}
