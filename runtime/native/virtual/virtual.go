// Package virtual holds the natives of continuations and virtual threads.
package virtual

import (
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

// Natives are bound by name, and there is no flight recorder to tell.
//
//cortado:native jdk/internal/vm/Continuation.registerNatives()V
//cortado:native java/lang/VirtualThread.registerNatives()V
//cortado:native java/lang/VirtualThread.postPinnedEvent(Ljava/lang/String;)V
func nobodyListens() {}

//cortado:native jdk/internal/vm/ContinuationSupport.isSupported0()Z
func isSupported() bool { return true }

//cortado:native jdk/internal/vm/Continuation.enterSpecial(Ljdk/internal/vm/Continuation;ZZ)V
func enter(t *thread.Thread, continuation thread.Handle, resume, virtual bool) {
	t.RunContinuation(continuation, resume, virtual)
}

//cortado:native jdk/internal/vm/Continuation.doYield()I
func yield(t *thread.Thread) int32 { return int32(t.Yield()) }

//cortado:native jdk/internal/vm/Continuation.isPinned0(Ljdk/internal/vm/ContinuationScope;)I
func isPinned(t *thread.Thread, scope *layout.Object) int32 { return int32(t.Pinned(scope)) }

// Generated code counts the pins, and comes here when there is none to take away.
//
//cortado:native jdk/internal/vm/Continuation.unpin()V
func unpin(t *thread.Thread) {
	if t.InContinuation() {
		t.Throw("java/lang/IllegalStateException", "not pinned")
	}
}

//cortado:native java/lang/VirtualThread.takeVirtualThreadListToUnblock()Ljava/lang/VirtualThread;
func takeUnblocked(t *thread.Thread) *layout.Object { return t.TakeUnblocked() }
