package ssa

import "math"

// An ID numbers the values, or the blocks, of one function densely, so that a pass can keep what it knows in a slice.
type ID int32

// Flags qualify a value.
type Flags uint16

// The flags.
const (
	FlagNonNull      Flags = 1 << iota // a Ref that is never null
	FlagExact                          // a Ref whose class, unless it is null, is exactly Class
	FlagOrdered                        // an access that is neither removed nor moved, and that no other access may cross
	FlagNoBarrier                      // a store of a Ref that needs no card mark
	FlagOnHeap                         // a raw access whose base is not null
	FlagCatchByDeopt                   // an exception here deoptimises the frame (ReasonException) and is thrown in the interpreter
	FlagNoOverflow                     // a Div or Rem that is never MIN / -1
	FlagNonNegative                    // an integer that is never negative
	FlagFinal                          // an access to a final field, whose value may be assumed to stay once it is stored
	FlagEscapes                        // an allocation that escape analysis must leave alone
	FlagNoWrites                       // a call that changes no memory
)

// A Position is the bytecode that a value came from.
type Position struct {
	Scope uint16 // index in Func.Scopes
	BCI   uint16
}

// A Value is one instruction and its result. Which fields matter depends on the [Op].
type Value struct {
	ID     ID
	Op     Op
	Type   Type // of the result
	Mem    Type // of the memory accessed
	Cond   Cond
	Reason Reason
	Flags  Flags
	Alias  Alias
	Pos    Position
	Sym    Symbol
	Class  Symbol // for a Ref, a class that it is an instance of unless it is null; 0 if none is known
	Aux    int64
	Args   []*Value
	State  *State
	Block  *Block

	inline [3]*Value // the storage of most Args
}

// Is reports whether v has any of the given flags.
func (v *Value) Is(flags Flags) bool { return v.Flags&flags != 0 }

// IsVector reports whether v makes, stores or reads a vector.
func (v *Value) IsVector() bool {
	return v.Type.IsVector() || v.Mem.IsVector() || v.Op == OpReduce || v.Op == OpSigns
}

// IsConst reports whether v is a numeric constant or null.
func (v *Value) IsConst() bool { return v.Op == OpConst }

// IsInt reports whether v is the integer constant n.
func (v *Value) IsInt(n int64) bool { return v.Op == OpConst && v.Aux == n && v.Type.IsInteger() }

// IsNull reports whether v is the null constant.
func (v *Value) IsNull() bool { return v.Op == OpConst && v.Type == Ref }

// Float returns the value of a Float or Double constant.
func (v *Value) Float() float64 {
	if v.Type == Float {
		return float64(math.Float32frombits(uint32(v.Aux)))
	}
	return math.Float64frombits(uint64(v.Aux))
}

// IsNullCheck reports whether v is a guard that the back end may fold into a following access to its first argument,
// which then faults in its place. A guard with any other reason is expected to fail too often for that.
func (v *Value) IsNullCheck() bool {
	return v.Op == OpGuard && v.Reason == ReasonNullCheck && v.Cond == Ne && v.Args[1].IsNull()
}

// Written returns the class of memory that v may change, or that other accesses may not be moved across v for.
func (v *Value) Written() Alias {
	switch {
	case v.Is(FlagOrdered):
		return AliasAny
	case v.Op.Has(Writes) && !v.Is(FlagNoWrites):
		return v.Alias
	}
	return AliasNone
}

// Removable reports whether v may be dropped if its result is unused.
func (v *Value) Removable() bool {
	if v.Op == OpNewArray { // a program may count on a large one failing
		return v.Args[1].IsConst() && v.Args[1].Aux <= maxVirtualLength
	}
	return !v.Op.Has(Keep) && !v.Is(FlagOrdered)
}

// ReplaceWith makes every use of v a use of w, by turning v into a copy that [Value.Resolved] sees through.
func (v *Value) ReplaceWith(w *Value) {
	v.Op, v.State, v.Flags = OpCopy, nil, 0
	v.Args = append(v.inline[:0], w)
}

// Remove drops v, which has no uses. It stays in its block's list until [Block.Compact].
func (v *Value) Remove() { v.Op, v.State, v.Args, v.Flags = OpInvalid, nil, v.inline[:0], 0 }

// Resolved returns the value that v stands for.
func (v *Value) Resolved() *Value {
	for v.Op == OpCopy {
		v = v.Args[0]
	}
	return v
}

// ResolveArgs makes v's arguments skip any copies.
func (v *Value) ResolveArgs() {
	for i, arg := range v.Args {
		if arg.Op == OpCopy {
			v.Args[i] = arg.Resolved()
		}
	}
}
