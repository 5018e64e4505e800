package ssa

import (
	"math/bits"
	"strconv"
)

// A Type is the type of a value, of a memory access or of a vector.
type Type uint8

// The scalar types. Those from Boolean on occur only in memory and as vector lanes: in a register they are an Int.
const (
	Void    Type = iota
	Int          // 32 bits, zero-extended in its register. Links to records, such as a class, are Ints too
	Long         // 64 bits
	Float        // IEEE binary32
	Double       // IEEE binary64
	Ref          // a narrow reference, which the collector must be told of; null is 0
	Addr         // a raw address, never live across a safepoint
	Boolean      // 8 bits, zero-extended by a load
	Byte         // 8 bits, sign-extended
	Char         // 16 bits, zero-extended
	Short        // 16 bits, sign-extended
	numScalars

	laneBits = 4
)

var scalars = [numScalars]struct {
	name string
	size uint8
}{
	Void: {"void", 0}, Int: {"int", 4}, Long: {"long", 8}, Float: {"float", 4}, Double: {"double", 8}, Ref: {"ref", 4},
	Addr: {"addr", 8}, Boolean: {"boolean", 1}, Byte: {"byte", 1}, Char: {"char", 2}, Short: {"short", 2},
}

// VectorOf returns the type of a vector of the given number of lanes, a power of two from 2 to 64.
func VectorOf(lane Type, lanes int) Type {
	return lane | Type(bits.TrailingZeros(uint(lanes)))<<laneBits
}

// IsVector reports whether t has more than one lane.
func (t Type) IsVector() bool { return t>>laneBits != 0 }

// Lane returns the type of one lane; a scalar is its own lane.
func (t Type) Lane() Type { return t & (1<<laneBits - 1) }

// Lanes returns the number of lanes, 1 for a scalar.
func (t Type) Lanes() int { return 1 << (t >> laneBits) }

// Size returns the number of bytes that t takes in memory.
func (t Type) Size() int { return int(scalars[t.Lane()].size) * t.Lanes() }

// IsFloat reports whether t is Float or Double.
func (t Type) IsFloat() bool { return t == Float || t == Double }

// IsInteger reports whether t is Int or Long.
func (t Type) IsInteger() bool { return t == Int || t == Long }

// Slots returns the number of JVM slots that a value of type t takes.
func (t Type) Slots() int {
	switch t {
	case Void:
		return 0
	case Long, Double:
		return 2
	}
	return 1
}

// Widened returns the type of the value that a load of t gives.
func (t Type) Widened() Type {
	if t >= Boolean && t <= Short {
		return Int
	}
	return t
}

func (t Type) String() string {
	if t.IsVector() {
		return scalars[t.Lane()].name + "x" + strconv.Itoa(t.Lanes())
	}
	return scalars[t].name
}

// A Symbol names a class, a method or an object outside the code, which the back end turns into a relocation.
// Equal symbols name the same thing and unequal symbols different things. Zero names nothing.
type Symbol uint32

// A SymbolKind says what a symbol names.
type SymbolKind uint8

// The kinds of symbol.
const (
	ClassSymbol SymbolKind = iota
	MethodSymbol
	ObjectSymbol
)

// SymbolKind returns what the Sym of a value with this op names.
func (o Op) SymbolKind() SymbolKind {
	switch {
	case o == OpConstObject:
		return ObjectSymbol
	case o.IsCall():
		return MethodSymbol
	}
	return ClassSymbol
}

// An Answer is what can be said of a condition before it runs.
type Answer uint8

// The three answers.
const (
	Maybe Answer = iota
	Yes
	No
)

// Not returns the answer for the opposite condition.
func (a Answer) Not() Answer { return [...]Answer{Maybe, No, Yes}[a] }

func answer(holds bool) Answer {
	if holds {
		return Yes
	}
	return No
}

// World answers the passes' questions about symbols.
type World interface {
	// Name returns a symbol's name for dumps and messages.
	Name(s Symbol, kind SymbolKind) string
	// IsSubclass reports whether every instance of class sub is an instance of class super.
	IsSubclass(sub, super Symbol) bool
	// Disjoint reports whether no object can be an instance of both classes.
	Disjoint(a, b Symbol) bool
	// IsLeaf reports whether a class can have no instances but its own.
	IsLeaf(class Symbol) bool
}

// An Alias is a class of memory locations. Accesses of different classes never overlap, except that AliasAny overlaps all but AliasNone.
type Alias uint16

// The fixed alias classes. Those for array elements and for fields follow.
const (
	AliasNone Alias = iota // memory that never changes while the code can see it
	AliasAny
	aliasElements
	// AliasOffHeap is memory outside the Java heap.
	AliasOffHeap = aliasElements + Alias(Addr)
	// AliasFields is the first class that stands for one field.
	AliasFields = aliasElements + Alias(numScalars)
)

// ElementAlias returns the class of the elements of all arrays of t. Boolean and byte arrays share one.
func ElementAlias(t Type) Alias {
	if t = t.Lane(); t == Boolean {
		t = Byte
	}
	return aliasElements + Alias(t)
}

// Overlaps reports whether accesses of the two classes can touch the same memory.
func (a Alias) Overlaps(b Alias) bool {
	return a != AliasNone && b != AliasNone && (a == b || a == AliasAny || b == AliasAny)
}
