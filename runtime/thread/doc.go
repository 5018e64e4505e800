// Package thread runs Java threads: it crosses between Go and generated code, and gives Go code what it needs to
// serve a thread (allocation, handles, calls, exceptions, locks, parking, safepoints and the stack walker).
//
// Go code that is given a [Thread] holds the VM, so a *layout.Object stays valid until the next safepoint. These are
// safepoints: allocating, calling Java, throwing, loading or initialising a class, locking a [Mutex] or monitor, and
// [Thread.Blocking]. Keep an object in a [Handle] across them. Mind the order of evaluation: in
// field.Set(h.Get(), t.NewString(s)) the first argument is stale by the time the second is made.
//
// A Java exception is a panic. It passes through Go frames, running their deferred calls, up to the service that
// generated code asked for or to a [Thread.Try].
package thread
