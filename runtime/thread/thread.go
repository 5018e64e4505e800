package thread

import (
	"fmt"
	"reflect"
	"sync"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"

	"cortado/runtime/layout"
)

// A Thread is a goroutine's right to use the VM. Only that goroutine calls its methods, unless they say otherwise.
type Thread struct {
	VM     *VM
	Record *layout.Thread
	// OSThread is the kernel's ID of the thread, once it runs Java code.
	OSThread int
	// Closing, if set, is called by Close while the world cannot stop.
	Closing func()

	index   int // in the registry
	daemon  bool
	mapping []byte
	limit   uintptr // what Record.Limit is when no poll is wanted
	floor   uintptr // the usual limit, which -Xss gives

	handles    handleStack
	kept       []layout.Ref   // the monitors that C has entered, once for each entry
	exception  *layout.Object // being thrown through Go frames
	injected   *layout.Object // by Thread.stop, and not yet thrown
	faulted    bool           // an Unsafe access has faulted, and InternalError is not yet thrown
	suspended  atomic.Bool
	repose     repose
	exhausted  bool // an OutOfMemoryError is being made
	overdraws  bool // see TryOverdrawing
	redirected map[*layout.FrameHeader]layout.CodeOffset
	mount      *mount // the innermost continuation
	firstMount mount  // room for the outermost
	survey     survey
	slots      slotCache // for freezing continuations
	parker
	waiter
	account
}

// The mapping of a thread is, upwards: a guard page, the reserve, the stack, the record and the lock stack. The
// reserve takes frames that are built without a check: an exit frame, layout.StackSlack, what deoptimisation adds,
// and what @ReservedStackAccess methods are granted.
const (
	stackReserve = 1 << 20
	minStackSize = 64 << 10
	maxStackSize = 1 << 30
)

// registry is a VM's threads.
type registry struct {
	mu      sync.Mutex // held throughout a safepoint
	table   atomic.Pointer[[]atomic.Pointer[Thread]]
	free    []int
	next    int
	spare   [][]byte // mappings of threads that have ended
	counts  Counts
	drained sync.Cond // signalled when a thread that is not a daemon ends
}

// Counts says how many Java threads there are and have been.
type Counts struct{ Live, Daemons, Peak, Started int }

// spareMappings is how many stacks are kept for new threads.
const spareMappings = 4

// NewThread returns a thread that does not hold the VM and has no java.lang.Thread. The goroutine that will use it
// calls [Thread.Run]. A stackSize of zero means the size that -Xss gives. The caller must not hold the VM.
func (vm *VM) NewThread(stackSize int64) (*Thread, error) {
	if stackSize <= 0 {
		stackSize = int64(vm.Options.StackSize())
	}
	size := int(min(max(stackSize, minStackSize), maxStackSize)+layout.PageSize-1) &^ (layout.PageSize - 1)
	r := &vm.threads
	r.mu.Lock()
	defer r.mu.Unlock()
	mapping, err := r.mapStack(2*stackReserve + 3*size) // compiled frames may push a whole stack's worth of locks beyond LockEnd
	if err != nil {
		return nil, err
	}
	// The record shares a page with the stack's first frames, so an idle thread touches as little as it can.
	t := &Thread{VM: vm, mapping: mapping, Record: (*layout.Thread)(unsafe.Pointer(&mapping[stackReserve+size-recordLead]))}
	t.floor = uintptr(unsafe.Pointer(&mapping[stackReserve]))
	*t.Record = layout.Thread{
		LockTop: uint32(layout.ThreadLocks), LockEnd: uint32(size - layout.PageSize),
		Base: vm.Memory.Base(), ExitRoutine: addressOfExit(), Evaluate: reflect.ValueOf(vm.Evaluate).Pointer(),
	}
	t.limit, t.waiter.thread = t.floor, t
	t.Record.Limit.Store(t.limit)
	r.add(t)
	return t, nil
}

const recordLead = 512

func (r *registry) mapStack(size int) ([]byte, error) {
	if last := len(r.spare) - 1; last >= 0 && len(r.spare[last]) == size {
		mapping := r.spare[last]
		r.spare = r.spare[:last]
		return mapping, nil
	}
	const flags = unix.MAP_PRIVATE | unix.MAP_ANONYMOUS | unix.MAP_NORESERVE | unix.MAP_STACK
	mapping, err := unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, flags)
	if err != nil {
		return nil, fmt.Errorf("cannot map a thread's stack: %w", err)
	}
	_ = unix.Madvise(mapping, unix.MADV_NOHUGEPAGE) // only advice
	if err := unix.Mprotect(mapping[:layout.PageSize], unix.PROT_NONE); err != nil {
		_ = unix.Munmap(mapping)
		return nil, fmt.Errorf("cannot guard a thread's stack: %w", err)
	}
	return mapping, nil
}

func (r *registry) add(t *Thread) {
	if last := len(r.free) - 1; last >= 0 {
		t.index, r.free = r.free[last], r.free[:last]
	} else {
		t.index = r.next
		r.next++
	}
	if old := r.slots(); t.index >= len(old) {
		grown := make([]atomic.Pointer[Thread], 2*len(old)+8)
		for i := range old {
			grown[i].Store(old[i].Load())
		}
		r.table.Store(&grown)
	}
	r.slots()[t.index].Store(t)
}

func (r *registry) slots() []atomic.Pointer[Thread] {
	if table := r.table.Load(); table != nil {
		return *table
	}
	return nil
}

// Threads yields every thread, those without a java.lang.Thread too. The set is stable while the world is stopped.
func (vm *VM) Threads(yield func(*Thread) bool) {
	slots := vm.threads.slots()
	for i := range slots {
		if t := slots[i].Load(); t != nil && !yield(t) {
			return
		}
	}
}

// WithSteadyThreads runs work while no thread is made or freed. work must reach no safepoint.
func (t *Thread) WithSteadyThreads(work func()) {
	t.lockRegistry()
	defer t.VM.threads.mu.Unlock()
	work()
}

// Run takes hold of the VM, calls body, and lets go. It returns an exception that body throws as an [*Exception].
func (t *Thread) Run(body func()) error {
	t.hold()
	defer t.release()
	defer t.ReleaseHandles(t.MarkHandles())
	if exception := t.Try(body); exception != nil {
		return t.describe(exception)
	}
	return nil
}

// Close frees a thread that does not hold the VM.
func (t *Thread) Close() {
	r := &t.VM.threads
	r.mu.Lock()
	defer r.mu.Unlock()
	t.VM.Heap.Retire(t.Record)
	t.waker.Store(nil) // or threads that wake one another would form a chain that is never freed
	t.survey.known.flush()
	if t.Closing != nil {
		t.Closing()
	}
	t.VM.Totals.AllocatedByEnded.Add(t.Record.Allocated)
	r.slots()[t.index].Store(nil)
	r.free = append(r.free, t.index)
	if len(r.spare) < spareMappings {
		r.spare = append(r.spare, t.mapping)
	} else {
		_ = unix.Munmap(t.mapping) // our own mapping
	}
}

// StackBottom returns the lowest address of the thread's stack, that of its guard page.
func (t *Thread) StackBottom() uintptr { return uintptr(unsafe.Pointer(&t.mapping[0])) }

// Object returns the platform thread's java.lang.Thread, or nil. Any thread that holds the VM may call it.
func (t *Thread) Object() *layout.Object { return t.VM.Memory.Object(t.Record.Carrier) }

func (t *Thread) setObject(o *layout.Object) { t.Record.Current, t.Record.Carrier = o.Ref(), o.Ref() }
