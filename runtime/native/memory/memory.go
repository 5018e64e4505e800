// Package memory holds the natives of java.lang.ref, and those of Runtime that concern the heap.
package memory

import (
	"sync/atomic"
	"time"

	"cortado/runtime/heap"
	"cortado/runtime/layout"
	"cortado/runtime/options"
	"cortado/runtime/thread"
)

//cortado:native java/lang/Runtime.gc()V
func collect(t *thread.Thread) {
	if !t.VM.Options.Bool(options.DisableExplicitGC) {
		t.Collect(heap.CauseExplicit)
	}
}

//cortado:native java/lang/Runtime.maxMemory()J
func maxMemory(t *thread.Thread) int64 { return int64(t.VM.Heap.Config().MaxSize) }

//cortado:native java/lang/Runtime.totalMemory()J
func totalMemory(t *thread.Thread) int64 { return int64(t.VM.Heap.Usages().Total().Committed) }

//cortado:native java/lang/Runtime.freeMemory()J
func freeMemory(t *thread.Thread) int64 {
	total := t.VM.Heap.Usages().Total()
	return int64(total.Committed - total.Used)
}

//cortado:native java/lang/ref/Reference.getAndClearReferencePendingList()Ljava/lang/ref/Reference;
func takePending(t *thread.Thread) *layout.Object {
	head := (*uint32)(&t.VM.Globals.Roots[layout.RootPendingReferences])
	return t.VM.Memory.Object(layout.Ref(atomic.SwapUint32(head, 0)))
}

//cortado:native java/lang/ref/Reference.hasReferencePendingList()Z
func hasPending(t *thread.Thread) bool { return t.VM.HasPendingReferences() }

//cortado:native java/lang/ref/Reference.waitForReferencePendingList()V
func awaitPending(t *thread.Thread) { t.AwaitPendingReferences() }

//cortado:native java/lang/ref/Reference.refersTo0(Ljava/lang/Object;)Z
//cortado:native java/lang/ref/PhantomReference.refersTo0(Ljava/lang/Object;)Z
func refersTo(t *thread.Thread, this, o *layout.Object) bool {
	return t.VM.Globals.ReferenceReferent.Get(this) == o
}

//cortado:native java/lang/ref/Reference.clear0()V
func clearReferent(t *thread.Thread, this *layout.Object) {
	t.VM.Globals.ReferenceReferent.Set(this, nil)
}

// sinceFullCollection tells RMI's daemon, in milliseconds, how long an unreachable remote object may have gone unnoticed.
//
//cortado:native sun/rmi/transport/GC.maxObjectInspectionAge()J
func sinceFullCollection(t *thread.Thread) int64 {
	statistics := t.VM.Heap.Statistics()
	if statistics.Full.Count == 0 {
		return time.Since(statistics.Started).Milliseconds()
	}
	return time.Since(statistics.Full.Last.Start).Milliseconds()
}
