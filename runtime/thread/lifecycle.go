package thread

import (
	"runtime"
	"strconv"
	"time"

	"golang.org/x/sys/unix"

	"cortado/runtime/layout"
)

const threadClass = "java/lang/Thread"

var (
	threadHandle      = Field[int64]{Class: threadClass, Name: "eetop"} // the index in the registry, plus one, while alive
	threadStatus      = Field[int32]{Name: "threadStatus"}
	threadDaemon      = Field[bool]{Name: "daemon"}
	threadPriority    = Field[int32]{Name: "priority"}
	threadStackSize   = Field[int64]{Name: "stackSize"}
	threadInterrupted = Field[bool]{Class: threadClass, Name: "interrupted"}
	threadHolder      = RefField{Class: threadClass, Name: "holder"}
	threadName        = RefField{Class: threadClass, Name: "name"}

	threadType     = Class{Name: threadClass}
	threadInit     = Method{Class: threadClass, Name: "<init>", Descriptor: "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V"}
	threadRun      = Method{Class: threadClass, Name: "run", Descriptor: "()V"}
	threadExit     = Method{Class: threadClass, Name: "exit", Descriptor: "()V"}
	threadUncaught = Method{Class: threadClass, Name: "dispatchUncaughtException", Descriptor: "(Ljava/lang/Throwable;)V"}
	groupAdd       = Method{Class: "java/lang/ThreadGroup", Name: "add", Descriptor: "(Ljava/lang/Thread;)V"}
)

// holderOf returns the object that has a java.lang.Thread's status, priority, stack size and daemon flag. That is nil
// while the thread's constructor has not made it.
func (t *Thread) holderOf(o *layout.Object) *layout.Object {
	if o != nil && t.VM.Release.ThreadHolder {
		return threadHolder.Get(t, o)
	}
	return o
}

// A Status is Thread.threadStatus: JVMTI's thread state bits.
type Status int32

// The bits of a Status.
const (
	StatusAlive      Status = 0x1
	StatusTerminated Status = 0x2
	StatusUntimed    Status = 0x10
	StatusTimed      Status = 0x20
	StatusInSleep    Status = 0x40
	StatusWaiting    Status = 0x80
	StatusInWait     Status = 0x100
	StatusInPark     Status = 0x200

	StatusRunnable = StatusAlive | 0x4
	StatusBlocked  = StatusAlive | 0x400
	statusSleeping = StatusAlive | StatusWaiting | StatusInSleep
	statusWaiting  = StatusAlive | StatusWaiting | StatusInWait
	statusParked   = StatusAlive | StatusWaiting | StatusInPark
)

func (s Status) timedUnless(timeout time.Duration) Status {
	if timeout == forever {
		return s | StatusUntimed
	}
	return s | StatusTimed
}

func (t *Thread) setStatus(s Status) {
	if holder := t.holderOf(t.Object()); holder != nil {
		if t.VM.Totals.TimeWaits.Load() {
			t.timeStatus(t.Status())
		}
		threadStatus.Set(t, holder, int32(s))
	}
}

// Status returns the state of a thread that has a java.lang.Thread. Any thread that holds the VM may call it.
func (t *Thread) Status() Status { return Status(threadStatus.Get(t, t.holderOf(t.Object()))) }

// Name returns the name of a thread that has a java.lang.Thread. Any thread that holds the VM may call it.
func (t *Thread) Name() string { return GoString(threadName.Get(t, t.Object())) }

// Find returns the thread of a java.lang.Thread, or nil if that is not alive. Unless the world is stopped, the thread
// may end at any time, after which only Wake and Unpark may be called.
func (t *Thread) Find(o *layout.Object) *Thread {
	if handle := threadHandle.Get(t, o); handle != 0 {
		return t.VM.threads.slots()[handle-1].Load()
	}
	return nil
}

// Counts returns the counts of Java threads. With resetPeak it first lowers the peak to the number now alive.
func (t *Thread) Counts(resetPeak bool) Counts {
	t.lockRegistry()
	defer t.VM.threads.mu.Unlock()
	counts := &t.VM.threads.counts
	if resetPeak {
		counts.Peak = counts.Live
	}
	return *counts
}

// Bind makes the java.lang.Thread o alive as the thread target, which is t or has not begun to run.
func (t *Thread) Bind(target *Thread, o *layout.Object) {
	target.setObject(o)
	target.daemon = threadDaemon.Get(t, t.holderOf(o))
	threadHandle.Set(t, o, int64(target.index)+1)
	target.setStatus(StatusRunnable)
	t.count(target, 1)
}

func (t *Thread) count(target *Thread, change int) {
	r := &t.VM.threads
	t.lockRegistry()
	defer r.mu.Unlock()
	r.counts.Live += change
	r.counts.Started += max(change, 0)
	r.counts.Peak = max(r.counts.Peak, r.counts.Live)
	if target.daemon {
		r.counts.Daemons += change
	} else if change < 0 {
		r.drained.Broadcast()
	}
}

// normalPriority is Thread.NORM_PRIORITY.
const normalPriority = 5

// Attach gives the thread a new java.lang.Thread, in one of the groups in Globals.Roots.
func (t *Thread) Attach(group layout.GlobalRoot, name string, daemon bool) {
	t.attach(t.Handle(t.VM.Memory.Object(t.VM.Globals.Roots[group])), name, daemon)
}

var (
	nextThreadNumber = Method{Class: threadClass, Name: "nextThreadNum", Descriptor: "()I"}
	nextThreadName   = Method{Class: threadClass, Name: "genThreadName", Descriptor: "()Ljava/lang/String;"}
)

// AttachTo is Attach and JoinGroup for any group. Null stands for the main group, and "" for the next default name.
func (t *Thread) AttachTo(group Handle, name string, daemon bool) {
	if group.Get() == nil {
		group = t.Handle(t.VM.Memory.Object(t.VM.Globals.Roots[layout.RootMainGroup]))
	}
	if name == "" && t.VM.Release.ThreadHolder {
		name = GoString(nextThreadName.Call(t).Object(t))
	} else if name == "" {
		name = "Thread-" + strconv.Itoa(int(nextThreadNumber.Call(t).Int()))
	}
	t.attach(group, name, daemon)
	if !t.VM.Release.ThreadHolder {
		groupAdd.Call(t, group.Value(), Ref(t.Object()))
	}
}

func (t *Thread) attach(group Handle, name string, daemon bool) {
	t.OSThread = unix.Gettid()
	o := t.NewInstance(threadType.Get(t))
	if !t.VM.Release.ThreadHolder { // the constructor copies the priority from the current thread, which is this one
		threadPriority.Set(t, o, normalPriority)
	}
	t.setObject(o)
	text := t.NewString(name)
	threadInit.Call(t, Ref(t.Object()), group.Value(), Ref(text))
	threadDaemon.Set(t, t.holderOf(t.Object()), daemon)
	t.Bind(t, t.Object())
}

// JoinGroup adds an attached thread to its group, which Thread.start would have done.
func (t *Thread) JoinGroup(group layout.GlobalRoot) {
	if !t.VM.Release.ThreadHolder {
		groupAdd.Call(t, Value(t.VM.Globals.Roots[group]), Ref(t.Object()))
	}
}

// Start is Thread.start0.
func (t *Thread) Start(o *layout.Object) {
	held := t.Handle(o)
	started := t.newJavaThread(threadStackSize.Get(t, t.holderOf(o)))
	t.Bind(started, held.Get())
	t.begin(started)
}

func (t *Thread) newJavaThread(size int64) (started *Thread) {
	t.Blocking(func() {
		if t.VM.admitted.admit() {
			if started, _ = t.VM.NewThread(size); started == nil {
				t.VM.admitted.arrive()
				t.VM.admitted.leave()
			}
		}
	})
	if started == nil {
		t.Throw("java/lang/OutOfMemoryError", "unable to create native thread: possibly out of memory or process/resource limits reached")
	}
	return started
}

func (t *Thread) main() {
	runtime.LockOSThread()
	t.VM.admitted.arrive()
	t.adoptOSThread()
	_ = t.Run(func() { // Detach lets nothing escape
		t.Detach(t.Try(func() { threadRun.Call(t, Ref(t.Object())) }))
	})
	t.Close()
	if t.VM.admitted.leave() {
		runtime.UnlockOSThread() // so that Go keeps the kernel thread for the next one
	}
}

// Detach ends the thread's java.lang.Thread, after reporting the exception that ended it, if there is one.
func (t *Thread) Detach(uncaught *layout.Object) {
	if uncaught != nil {
		if second := t.Try(func() { threadUncaught.Call(t, Ref(t.Object()), Ref(uncaught)) }); second != nil {
			t.reportFailedHandler(second)
		}
	}
	t.Try(func() { threadExit.Call(t, Ref(t.Object())) })
	t.ExitMonitorsAbove(0)
	t.releaseKeptMonitors()
	t.count(t, -1)
	t.EnterMonitor(t.Object())
	t.setStatus(StatusTerminated)
	threadHandle.Set(t, t.Object(), 0)
	t.Notify(t.Object(), true)
	t.ExitMonitor(t.Object())
	t.setObject(nil)
	t.injected = nil
}

// AwaitLastThread blocks until every other Java thread that is not a daemon has ended. t must not be a daemon.
func (t *Thread) AwaitLastThread() {
	r := &t.VM.threads
	t.Blocking(func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.drained.L = &r.mu
		for r.counts.Live-r.counts.Daemons > 1 {
			r.drained.Wait()
		}
	})
}

// Inject is Thread.stop: the thread of the java.lang.Thread o throws the exception at its next call or wait.
func (t *Thread) Inject(o, exception Handle) {
	t.StopTheWorld(func() {
		if target := t.Find(o.Get()); target != nil {
			target.injected = exception.Get()
			target.Wake()
		}
	})
	t.throwInjected()
}

func (t *Thread) hasInjected() bool { return t.injected != nil || t.faulted }

func (t *Thread) throwInjected() {
	if t.faulted {
		t.faulted = false
		t.setLimit(t.limit)
		t.throwUnsafeFault()
	}
	if exception := t.injected; exception != nil {
		t.injected = nil
		t.setLimit(t.limit)
		t.ThrowObject(exception)
	}
}

// Suspend is Thread.suspend and, with false, Thread.resume.
func (t *Thread) Suspend(o Handle, suspended bool) {
	t.StopTheWorld(func() {
		if target := t.Find(o.Get()); target != nil {
			target.suspended.Store(suspended)
			target.Wake()
		}
	})
	t.awaitResume()
}

// IsSuspended reports whether Thread.suspend has stopped the thread. Any goroutine may call it.
func (t *Thread) IsSuspended() bool { return t.suspended.Load() }

func (t *Thread) awaitResume() { t.await(forever, func() bool { return !t.suspended.Load() }) }
