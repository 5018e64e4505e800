package lang

import (
	"slices"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

//cortado:native java/lang/Thread.sleep(J)V
func threadSleep(t *thread.Thread, millis int64) {
	threadSleepNanos(t, int64(checkedTimeout(t, millis)))
}

//cortado:native java/lang/Thread.sleep0(J)V
//cortado:native java/lang/Thread.sleepNanos0(J)V
func threadSleepNanos(t *thread.Thread, nanos int64) {
	t.Sleep(time.Duration(nanos))
	if nanos == 0 {
		threadYield(t)
	}
}

// firstThreadID is the number of the first thread after the main one.
const firstThreadID = 4

// NextThreadIDAddress returns the address of the counter from which the JDK numbers threads.
//
//cortado:native java/lang/Thread.getNextThreadIdOffset()J
func NextThreadIDAddress(t *thread.Thread) int64 {
	counter := &t.VM.Globals.NextThreadID
	*counter = max(*counter, firstThreadID)
	return int64(t.VM.Memory.Base() + layout.OffsetOf(counter))
}

//cortado:native java/lang/Thread.yield()V
func threadYield(t *thread.Thread) {
	t.Blocking(func() { _, _, _ = unix.Syscall(unix.SYS_SCHED_YIELD, 0, 0, 0) }) // it always succeeds
}

//cortado:native java/lang/Thread.start0()V
func threadStart(t *thread.Thread, this *layout.Object) { t.Start(this) }

//cortado:native java/lang/Thread.holdsLock(Ljava/lang/Object;)Z
func threadHoldsLock(t *thread.Thread, o *layout.Object) bool { return t.HoldsLock(t.NonNull(o)) }

//cortado:native java/lang/Thread.isAlive()Z
func threadIsAlive(t *thread.Thread, this *layout.Object) bool { return t.Find(this) != nil }

//cortado:native java/lang/Thread.interrupt0()V
func threadInterrupt(t *thread.Thread, this *layout.Object) {
	if target := t.Find(this); target != nil {
		target.Unpark()
		target.Wake()
	}
}

// Linux's default scheduler has no priorities for the threads of one process, and the interrupt event is Windows's.
//
//cortado:native java/lang/Thread.setPriority0(I)V
//cortado:native java/lang/Thread.clearInterruptEvent()V
func noEffectOnLinux() {}

//cortado:native java/lang/Thread.stop0(Ljava/lang/Object;)V
func threadStop(t *thread.Thread, this, exception thread.Handle) {
	t.NonNull(exception.Get())
	t.Inject(this, exception)
}

//cortado:native java/lang/Thread.suspend0()V
func threadSuspend(t *thread.Thread, this thread.Handle) { t.Suspend(this, true) }

//cortado:native java/lang/Thread.resume0()V
func threadResume(t *thread.Thread, this thread.Handle) { t.Suspend(this, false) }

//cortado:native java/lang/Thread.setNativeName(Ljava/lang/String;)V
func threadSetNativeName(t *thread.Thread, this *layout.Object, name string) {
	if this != t.Object() || t.OSThread == unix.Getpid() { // the first thread's name is the process's
		return
	}
	var truncated [16]byte
	copy(truncated[:len(truncated)-1], name)
	_, _, _ = unix.RawSyscall(unix.SYS_PRCTL, unix.PR_SET_NAME, uintptr(unsafe.Pointer(&truncated)), 0) // only a label
}

var (
	threadArray = thread.Class{Name: "[Ljava/lang/Thread;"}
	traceArray  = thread.Class{Name: "[[Ljava/lang/StackTraceElement;"}
)

//cortado:native java/lang/Thread.getThreads()[Ljava/lang/Thread;
func getThreads(t *thread.Thread) *layout.Object {
	var alive []thread.Handle
	for other := range t.VM.Threads {
		if o := other.Object(); o != nil && t.Find(o) != nil {
			alive = append(alive, t.Handle(o))
		}
	}
	return t.NewFilledArray(threadArray.Get(t), len(alive), func(i int) *layout.Object { return alive[i].Get() })
}

// As on HotSpot, these traces keep the hidden frames.
//
//cortado:native java/lang/Thread.dumpThreads([Ljava/lang/Thread;)[[Ljava/lang/StackTraceElement;
func dumpThreads(t *thread.Thread, threads thread.Handle) *layout.Object {
	traces := make([][]thread.Position, threads.Get().Len())
	t.StopTheWorld(func() {
		for i := range traces {
			traces[i] = traceOf(t, threads.Get().At(i), true)
		}
	})
	return t.NewFilledArray(traceArray.Get(t), len(traces), func(i int) *layout.Object { return newTraceOrNull(t, traces[i]) })
}

//cortado:native java/lang/Thread.getStackTrace0()Ljava/lang/Object;
func getStackTrace(t *thread.Thread, this thread.Handle) *layout.Object {
	var trace []thread.Position
	t.StopTheWorld(func() { trace = traceOf(t, this.Get(), false) })
	return newTraceOrNull(t, trace)
}

// traceOf returns the frames of a live platform thread or a mounted virtual one, or else nil. The world is stopped.
func traceOf(t *thread.Thread, o *layout.Object, withHidden bool) []thread.Position {
	if t.Runner(o) == nil {
		return nil
	}
	trace := append([]thread.Position{}, t.SnapshotOf(o).Frames...)
	if !withHidden {
		trace = visible(trace)
	}
	t.Keep(trace)
	return trace
}

func visible(trace []thread.Position) []thread.Position {
	return slices.DeleteFunc(trace, func(p thread.Position) bool { return p.Method.Is(layout.MethodHidden) })
}

func newTraceOrNull(t *thread.Thread, trace []thread.Position) *layout.Object {
	if trace == nil {
		return nil
	}
	return NewStackTrace(t, trace)
}
