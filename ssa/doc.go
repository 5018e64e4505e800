// Package ssa defines the JIT's intermediate form and the passes that improve it.
//
// It imports only the standard library: frontend knows bytecode, backend/amd64 knows
// registers, and both import ssa. Classes, methods and objects are opaque [Symbol]s, and
// facts about them arrive through [World].
//
// Values run in the order in which their block lists them. Memory is not a value: each op
// declares its [Effects], and each access names an [Alias] class. A check produces no value
// either, so a [Pinned] op is valid only below the guards and branches that made it safe.
//
// A value that can deoptimise carries the interpreter [State] to resume from. A pass that
// moves such a value must keep that state valid; [Func.Verify] checks what it can.
//
// There are no use lists. [Value.ReplaceWith] leaves a forwarding copy behind, which
// [Func.RemoveDeadCode] clears away.
package ssa
