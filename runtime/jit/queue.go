package jit

import (
	"sync"
	"time"

	"cortado/runtime/layout"
	"cortado/runtime/options"
)

// A task is a method to compile.
type task struct {
	method *layout.Method
	loop   int // the bytecode index to enter at, or layout.NoLoop
}

// A waiting task is ranked by how fast its method has run since it joined the queue.
type waiting struct {
	task
	profile *layout.Profile
	since   time.Duration // from queue.start
	work    uint32        // what workOf gave then
}

// A queue holds the tasks for the background workers.
type queue struct {
	start         time.Time
	tasks         []waiting
	wake          chan struct{}
	workers, most int
	idleMu        sync.Mutex // guards JIT.idle
}

// backlog is how many tasks may wait for each worker before another one starts.
const backlog = 8

func (q *queue) init(o *options.Options, processors int) {
	if q.most = o.Int(options.CICompilerCount); q.most == 0 {
		q.most = min(max(processors/2, 1), 4)
	}
	q.start, q.wake = time.Now(), make(chan struct{}, q.most)
}

// workOf estimates how much the interpreter has done in a method, modulo 2^32.
func workOf(p *layout.Profile) uint32 { return 4*p.Calls() + p.BackEdges() }

func (w *waiting) heat(now time.Duration) float64 {
	const headStart, patience = 100, time.Millisecond // so that a new task is neither first nor last by default
	return float64(workOf(w.profile)-w.work+headStart) / float64(now-w.since+patience)
}

func (j *JIT) enqueue(task task) {
	j.mu.Lock()
	defer j.mu.Unlock()
	q, profile := &j.queue, task.method.Profile.Get()
	q.tasks = append(q.tasks, waiting{task, profile, time.Since(q.start), workOf(profile)})
	if q.workers < q.most && len(q.tasks) > q.workers*backlog {
		q.workers++
		go j.work()
	}
	select {
	case q.wake <- struct{}{}:
	default:
	}
}

// isBehind reports whether the workers have a backlog.
func (j *JIT) isBehind() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return len(j.queue.tasks) > j.queue.most*backlog
}

// dequeue takes the hottest task. Its method is nil if there is none.
func (j *JIT) dequeue() task {
	j.mu.Lock()
	defer j.mu.Unlock()
	q, now := &j.queue, time.Since(j.queue.start)
	if len(q.tasks) == 0 {
		return task{}
	}
	hottest, most := 0, 0.0
	for i := range q.tasks {
		if heat := q.tasks[i].heat(now); heat > most {
			hottest, most = i, heat
		}
	}
	next, last := q.tasks[hottest].task, len(q.tasks)-1
	q.tasks[hottest], q.tasks = q.tasks[last], q.tasks[:last]
	return next
}

// restAfter is how long an idle worker keeps its storage.
const restAfter = 2 * time.Second

// work is the life of a background worker.
func (j *JIT) work() {
	for w := j.borrowWorker(); w != nil; {
		if w.run(j.dequeue) {
			continue
		}
		select {
		case <-j.queue.wake:
		case <-time.After(restAfter):
			w.dropStorage()
			<-j.queue.wake
		}
	}
}

// borrowWorker returns a worker that nobody is using, or nil if none can be made. The caller does not hold the VM.
func (j *JIT) borrowWorker() *worker {
	j.queue.idleMu.Lock()
	defer j.queue.idleMu.Unlock()
	if last := len(j.idle) - 1; last >= 0 {
		w := j.idle[last]
		j.idle = j.idle[:last]
		return w
	}
	return j.newWorker()
}

func (j *JIT) returnWorker(w *worker) {
	j.queue.idleMu.Lock()
	defer j.queue.idleMu.Unlock()
	j.idle = append(j.idle, w)
}
