package lang

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

//cortado:native java/lang/Thread.sleep(J)V
func threadSleep(t *thread.Thread, millis int64) {
	t.Sleep(checkedTimeout(t, millis))
	if millis == 0 {
		threadYield(t)
	}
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

//cortado:native java/lang/Thread.dumpThreads([Ljava/lang/Thread;)[[Ljava/lang/StackTraceElement;
func dumpThreads(t *thread.Thread, threads thread.Handle) *layout.Object {
	traces := make([][]thread.Position, threads.Get().Len())
	alive := make([]bool, len(traces))
	t.StopTheWorld(func() {
		for i := range traces {
			if target := t.Find(threads.Get().At(i)); target != nil {
				traces[i], alive[i] = target.VisibleFrames(-1), true
				t.Keep(traces[i])
			}
		}
	})
	return t.NewFilledArray(traceArray.Get(t), len(traces), func(i int) *layout.Object {
		if !alive[i] {
			return nil
		}
		return NewStackTrace(t, traces[i])
	})
}
