// Package virtual holds the natives of continuations and virtual threads.
package virtual

import (
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

// Natives are bound by name, and there is no JVMTI agent or flight recorder to tell.
//
//cortado:native jdk/internal/vm/Continuation.registerNatives()V
//cortado:native java/lang/VirtualThread.registerNatives()V
//cortado:native java/lang/VirtualThread.notifyJvmtiStart()V
//cortado:native java/lang/VirtualThread.notifyJvmtiEnd()V
//cortado:native java/lang/VirtualThread.notifyJvmtiMount(Z)V
//cortado:native java/lang/VirtualThread.notifyJvmtiUnmount(Z)V
//cortado:native java/lang/VirtualThread.notifyJvmtiHideFrames(Z)V
//cortado:native java/lang/VirtualThread.notifyJvmtiDisableSuspend(Z)V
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

//cortado:native jdk/internal/vm/Continuation.pin()V
func pin(t *thread.Thread) { t.ChangePins(1) }

//cortado:native jdk/internal/vm/Continuation.unpin()V
func unpin(t *thread.Thread) { t.ChangePins(-1) }

//cortado:native java/lang/VirtualThread.takeVirtualThreadListToUnblock()Ljava/lang/VirtualThread;
func takeUnblocked(t *thread.Thread) *layout.Object { return t.TakeUnblocked() }
