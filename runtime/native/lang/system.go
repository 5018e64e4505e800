package lang

import (
	"time"
	_ "unsafe" // for go:linkname

	"cortado/runtime/layout"
	"cortado/runtime/libc"
	"cortado/runtime/thread"
)

var systemClass = thread.Class{Name: "java/lang/System"}

// setStream stores to one of System's three final fields that may change.
func setStream(t *thread.Thread, name string, stream thread.Handle) {
	system := systemClass.Get(t)
	thread.SetStaticRef(system, name, stream.Get())
}

//cortado:native java/lang/System.setIn0(Ljava/io/InputStream;)V
func setIn(t *thread.Thread, stream thread.Handle) { setStream(t, "in", stream) }

//cortado:native java/lang/System.setOut0(Ljava/io/PrintStream;)V
func setOut(t *thread.Thread, stream thread.Handle) { setStream(t, "out", stream) }

//cortado:native java/lang/System.setErr0(Ljava/io/PrintStream;)V
func setErr(t *thread.Thread, stream thread.Handle) { setStream(t, "err", stream) }

//cortado:native java/lang/System.currentTimeMillis()J
func currentTimeMillis(t *thread.Thread) int64 {
	provideClock(t)
	return time.Now().UnixMilli()
}

// nanotime reads CLOCK_MONOTONIC through the vDSO.
//
//go:linkname nanotime runtime.nanotime
func nanotime() int64

//cortado:native java/lang/System.nanoTime()J
//cortado:native jdk/internal/perf/Perf.highResCounter()J
func nanoTime(t *thread.Thread) int64 {
	provideClock(t)
	return nanotime()
}

var clockGettime = libc.Function{Name: "clock_gettime"}

// provideClock lets the thread's later readings of the time stay in generated code.
func provideClock(t *thread.Thread) {
	if address, err := clockGettime.Resolve(); err == nil {
		t.Record.Clock = uintptr(address)
	}
}

//cortado:native java/lang/System.mapLibraryName(Ljava/lang/String;)Ljava/lang/String;
func mapLibraryName(name string) string { return "lib" + name + ".so" }

//cortado:native java/lang/Runtime.availableProcessors()I
func availableProcessors(t *thread.Thread) int32 { return int32(t.VM.Heap.Config().Machine.Processors) }

// Nothing has to happen between the decision to exit and the shutdown hooks.
//
//cortado:native java/lang/Shutdown.beforeHalt()V
func beforeHalt() {}

//cortado:native java/lang/Shutdown.halt0(I)V
func halt(t *thread.Thread, status int32) { t.Halt(int(status)) }

var classArray = thread.Class{Name: "[Ljava/lang/Class;"}

//cortado:native java/lang/SecurityManager.getClassContext()[Ljava/lang/Class;
func getClassContext(t *thread.Thread) *layout.Object {
	var classes []*layout.Class
	for f := range t.Frames {
		if !f.Method.Access.Has(layout.AccNative) && !f.Method.IsReflectionFrame() {
			classes = append(classes, f.Method.Holder.Get())
		}
	}
	return t.NewFilledArray(classArray.Get(t), len(classes), func(i int) *layout.Object { return classes[i].MirrorObject() })
}

//cortado:native jdk/internal/misc/PreviewFeatures.isPreviewEnabled()Z
func isPreviewEnabled(t *thread.Thread) bool { return t.VM.Options.Preview }

//cortado:native java/lang/ref/Finalizer.isFinalizationEnabled()Z
func isFinalizationEnabled(t *thread.Thread) bool { return t.VM.Options.Finalization }

// There is no flight recorder to tell.
//
//cortado:native java/lang/ref/Finalizer.reportComplete(Ljava/lang/Object;)V
func reportFinalized() {}
