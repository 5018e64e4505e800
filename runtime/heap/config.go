package heap

import (
	"cmp"
	"runtime"
	"time"

	"cortado/runtime/machine"
	"cortado/runtime/options"
)

// Config is a heap's settings. Sizes are in bytes, and the zero value of each field but MaxSize is a usable default.
type Config struct {
	MaxSize     uintptr
	InitialSize uintptr // what the program may fill before the old space is collected
	YoungSize   uintptr // zero adapts it to the program
	MaxMetadata uintptr // beyond the image's; zero for as much as there is
	Machine     machine.Resources
	Workers     int // the most threads that share a collection

	// SoftLifePerMB is how long an unused soft reference lives for each free megabyte.
	SoftLifePerMB time.Duration
	// Stress, if not zero, makes every Stress-th allocation collect and check the heap.
	Stress int
	// Log, if not nil, gets a line for each collection.
	Log func(format string, args ...any)
}

// ConfigFrom returns the settings that the options ask for on this machine.
func ConfigFrom(o *options.Options) Config {
	resources := machine.Host
	if o.Bool(options.UseContainerSupport) {
		resources = machine.Container
	}
	c := Config{
		MaxSize:       uintptr(o.MaxHeapSize()),
		InitialSize:   uintptr(o.Int(options.InitialHeapSize)),
		YoungSize:     uintptr(o.Int(options.MaxNewSize)),
		MaxMetadata:   uintptr(o.Int(options.MaxMetaspaceSize)),
		Machine:       resources(),
		SoftLifePerMB: time.Duration(o.Int(options.SoftRefLRUPolicyMSPerMB)) * time.Millisecond,
		Stress:        o.Int(options.StressGC),
	}
	if n := o.Int(options.ActiveProcessorCount); n > 0 {
		c.Machine.Processors = n
	}
	c.Workers = min(cmp.Or(o.Int(options.ParallelGCThreads), min(c.Machine.Processors, usualMaxWorkers)), runtime.NumCPU())
	if c.MaxSize == 0 {
		memory := cmp.Or(uintptr(o.Int(options.MaxRAM)), c.Machine.Memory)
		c.MaxSize = uintptr(float64(memory) * o.Float(options.MaxRAMPercentage) / 100)
		if !o.IsSet(options.MaxRAMPercentage) {
			c.MaxSize = max(c.MaxSize, min(memory/2, smallMachineHeap))
		}
		c.MaxSize = min(max(c.MaxSize, c.InitialSize), options.MaxHeap)
	}
	c.Log = func(format string, args ...any) { o.Logf(options.LogGC, format, args...) }
	return c
}

const (
	usualMaxWorkers  = 8
	smallMachineHeap = 128 << 20 // a small machine gives half of its memory to the heap, up to this
)
