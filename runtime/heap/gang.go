package heap

import (
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A task is the offset of a slot or object or, with a count above it, a run of slots.
type task uint64

const (
	taskCountShift = 35 // offsets are below layout.ReservationSize
	taskSize       = unsafe.Sizeof(task(0))
	longestRun     = 1 << 28 * refSize
	runStep        = 128 * refSize // how much of a run is looked at in one step
	runCost        = 16            // how many more steps that counts as
)

func (t task) isRun() bool { return t>>taskCountShift != 0 }

// A stack holds one worker's tasks. Its memory is reserved for the worst case, so a push needs no check.
type stack struct {
	memory      unsafe.Pointer
	bottom, top uintptr
}

func (s *stack) at(offset uintptr) *task { return (*task)(unsafe.Add(s.memory, offset)) }
func (s *stack) depth() int              { return int((s.top - s.bottom) / taskSize) }

func (s *stack) push(t task) {
	*s.at(s.top) = t
	s.top += taskSize
}

func (s *stack) pop() task {
	s.top -= taskSize
	return *s.at(s.top)
}

func (s *stack) pushRun(e Extent) {
	for ; e.Start < e.End; e.Start += longestRun {
		s.push(task(min(e.size(), longestRun)/refSize<<taskCountShift | e.Start))
	}
}

// splitRun returns the first slots of a run, and pushes the rest in halves, so that there is some to offer and some to keep.
func (s *stack) splitRun(t task) Extent {
	e := Extent{Start: uintptr(t) & (1<<taskCountShift - 1)}
	for e.End = e.Start + uintptr(t>>taskCountShift)*refSize; e.size() > runStep; {
		middle := e.Start + alignUp(e.size()/2, runStep)
		s.pushRun(Extent{middle, e.End})
		e.End = middle
	}
	return e
}

// A worker is one thread's part in tracing the heap.
type worker interface {
	tasks() *stack
	// work does up to steps tasks, and may push more. With shared set, other workers run at the same time.
	work(steps int, shared bool)
}

// A gang traces with one worker, which belongs to the collecting thread, and starts the others only once the job has
// proved long enough to pay for them. A busy worker hands its oldest tasks to an idle one.
type gang struct {
	workers []worker
	batches int // that the first worker has done alone
	shared  bool

	lock    sync.Mutex
	offered []task
	pending atomic.Int32 // helpers at work, plus one while anything is offered
	wanted  atomic.Bool  // a worker is idle and nothing is offered
	ended   atomic.Bool
}

const (
	batchSteps  = 512
	soloBatches = 24  // about the time that it takes to wake a thread, several times over
	mostOffered = 512 // tasks at once
)

// drain works until the first worker has no more than depth tasks.
func (g *gang) drain(depth int) {
	w := g.workers[0]
	for s := w.tasks(); s.depth() > depth; {
		if g.batches++; !g.shared && g.batches > soloBatches && s.depth() > 1 && len(g.workers) > 1 {
			g.shared = true
			for _, helper := range g.workers[1:] {
				go g.help(helper)
			}
		}
		g.batch(w)
	}
}

func (g *gang) batch(w worker) {
	w.work(batchSteps, g.shared)
	if s := w.tasks(); s.depth() == 0 {
		s.bottom, s.top = 0, 0
	} else if s.depth() > 1 && g.wanted.Load() {
		g.offer(s)
	}
}

// finish works until no worker has a task.
func (g *gang) finish() {
	for spins := 0; ; spins++ {
		g.drain(0)
		if g.pending.Load() == 0 {
			return
		}
		if g.take(g.workers[0], -1) {
			spins = 0
		}
		relax(spins)
	}
}

// end dismisses the helpers. They hold no work, so nobody waits for them.
func (g *gang) end() { g.ended.Store(true) }

func (g *gang) help(w worker) {
	for spins := 0; !g.ended.Load(); spins++ {
		if g.take(w, 0) {
			for w.tasks().depth() > 0 {
				g.batch(w)
			}
			g.pending.Add(-1)
			spins = 0
		}
		relax(spins)
	}
}

// offer gives away every other one of a stack's oldest tasks. In a tree each is worth all that are above it.
func (g *gang) offer(s *stack) {
	g.lock.Lock()
	defer g.lock.Unlock()
	if len(g.offered) > 0 {
		return
	}
	n := uintptr(min(s.depth()/2, mostOffered))
	for i := n; i > 0; i-- {
		g.offered = append(g.offered, *s.at(s.bottom + (2*i-2)*taskSize))
		*s.at(s.bottom + (n+i-1)*taskSize) = *s.at(s.bottom + (2*i-1)*taskSize)
	}
	s.bottom += n * taskSize
	g.pending.Add(1)
	g.wanted.Store(false)
}

// take moves what is offered to an idle worker, and then adds change to pending.
func (g *gang) take(w worker, change int32) bool {
	if g.wanted.Load() {
		return false
	}
	g.lock.Lock()
	defer g.lock.Unlock()
	found := len(g.offered) > 0
	if !found {
		g.wanted.Store(true)
		return false
	}
	for i := range g.offered {
		w.tasks().push(g.offered[len(g.offered)-1-i])
	}
	g.offered = g.offered[:0]
	g.pending.Add(change)
	return true
}

// relax lets another thread have the CPU now and then while a worker waits, and less often another goroutine its P.
func relax(spins int) {
	if spins%(1<<16) == 1<<16-1 {
		runtime.Gosched()
	} else if spins%1024 == 1023 {
		_, _, _ = unix.RawSyscall(unix.SYS_SCHED_YIELD, 0, 0, 0)
	}
}

// inParallel calls do for each number below n, on up to workers threads.
func inParallel(n, workers int, do func(i int)) {
	var next atomic.Int64
	var unfinished sync.WaitGroup
	unfinished.Add(n)
	claim := func() {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			do(i)
			unfinished.Done()
		}
	}
	for range min(workers, n) - 1 {
		go claim()
	}
	claim()
	unfinished.Wait()
}
