package thread

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"cortado/runtime/heap"
	"cortado/runtime/layout"
	"cortado/runtime/options"
	"cortado/runtime/release"
)

// Classes is what threads need of the class system. Both methods may throw.
type Classes interface {
	// BootClass loads a class or array type, by its internal name, with the boot loader.
	BootClass(t *Thread, name string) *layout.Class
	// Initialize links and initialises a class, unless that is done or t is doing it.
	Initialize(t *Thread, c *layout.Class)
}

// A ServiceFunc does what generated code asked for.
type ServiceFunc func(t *Thread, frame *layout.ExitFrame)

// A VM is what its threads share. The exported fields are set before any Java code runs.
type VM struct {
	Memory   layout.Memory
	Globals  *layout.Globals
	Heap     *heap.Heap
	Options  *options.Options
	Release  *release.Release
	Classes  Classes
	Services [layout.NumServices]ServiceFunc // each is set by the package that provides it
	// Exit ends the process. It does not return.
	Exit func(status int)
	// OnOutOfMemory, if set, is called before an OutOfMemoryError is made. It may stop the world, but not allocate.
	OnOutOfMemory func(t *Thread, message string)
	// Evaluate, if set, is a top-level function that generated code calls without leaving its stack.
	Evaluate func(f layout.Function, x, y float64) float64
	Totals   Totals

	serial    uint32
	states    sync.Map
	dormant   dormant
	threads   registry
	world     world
	admitted  admission
	idle      idleWatch
	queues    [numQueues]queue
	globals   globalHandles
	unblocked unblocked
	slots     slotCache
	pending   Mutex // signalled when the collector has found references
	exitMu    sync.Mutex
	exitWork  []func()
}

// serials tells VMs apart in the caches of named classes and members.
var serials atomic.Uint32

// spareProcessors is how many more Ps Go gets than there are CPUs. A thread in generated code keeps its P until Go's
// monitor takes it, and one that comes back to Go must not wait for that.
const spareProcessors = 6

// maxOSThreads lifts Go's own limit, at which it would abort.
const maxOSThreads = 1 << 22

// NewVM returns a VM without threads.
func NewVM(m layout.Memory, h *heap.Heap, o *options.Options) (*VM, error) {
	vm := &VM{Memory: m, Globals: m.Globals(), Heap: h, Options: o, Exit: os.Exit, serial: serials.Add(1)}
	vm.provideServices()
	h.AddRoots(vm)
	runtime.GOMAXPROCS(runtime.NumCPU() + spareProcessors)
	debug.SetMaxThreads(maxOSThreads)
	return vm, installFaultHandler()
}

// State returns the VM's one value of type T, which starts as zero. It is where a package keeps what belongs to this
// process; it is not saved in an image.
func State[T any](vm *VM) *T {
	state, ok := vm.states.Load((*T)(nil))
	if !ok {
		state, _ = vm.states.LoadOrStore((*T)(nil), new(T))
	}
	return state.(*T)
}

// AtHalt adds work for [VM.Halt] to do, such as writing a report or a cache. Other threads may still be running then.
func (vm *VM) AtHalt(work func()) {
	vm.exitMu.Lock()
	defer vm.exitMu.Unlock()
	vm.exitWork = append(vm.exitWork, work)
}

// Finish does the work given to AtHalt, all at once. The caller must not hold the VM.
func (vm *VM) Finish() {
	vm.exitMu.Lock()
	defer vm.exitMu.Unlock()
	var group sync.WaitGroup
	for _, work := range vm.exitWork {
		group.Go(work)
	}
	group.Wait()
	vm.exitWork = nil
}

// Halt ends the process without running shutdown hooks.
func (t *Thread) Halt(status int) {
	t.Blocking(func() {
		t.VM.Finish()
		t.VM.Exit(status)
	})
}
