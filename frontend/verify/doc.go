// Package verify proves that a class's code is type-safe (JVMS 4.10), which the interpreter, the compiler
// and the collector all rely on.
//
// One set of rules gives each instruction's effect on a frame of types. For class files with stack maps a single pass
// checks those frames against the recorded ones; for older files the frames are inferred, by merging until none changes.
// Subroutines have been inlined by then. Whatever depends on other classes is asked of a [Hierarchy].
package verify
