// Package intrinsic generates hand-written entries for methods of the JDK: natives that are too hot to cross to Go, the
// linkers of method handles, and loops that vector or cryptographic instructions do better than compiled Java.
//
// Each is a Method.Entry like any other, so the interpreter and compiled code share it and get the same results. It is
// generated at the method's first call. It does the common cases without a frame or a safepoint, and leaves the rest, with the
// arguments untouched, to the method's ordinary native or bytecode. Without a frame it must not fault, so it checks for null.
package intrinsic
