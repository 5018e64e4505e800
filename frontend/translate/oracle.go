package translate

import (
	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
	"cortado/ssa"
)

// An Oracle answers the questions of one compilation. It never loads, initialises or throws, and it may always answer
// nil or false, except where a method says otherwise. The same question gets the same answer throughout.
//
// The [ssa.Symbol] of a class or method is its layout.ID. That of an object is the oracle's choice, below layout.MetadataStart.
type Oracle interface {
	Resolver
	Hierarchy
	Profiles
	Constants
}

// A Resolver follows symbolic references. It answers only if the reference is resolved, or would resolve without
// loading a class, running Java code or failing. The instruction is one of method m's.
type Resolver interface {
	// Class returns the class at an index of m's constant pool.
	Class(m *layout.Method, index uint16) *layout.Class
	// Field returns the field that a get or put instruction uses.
	Field(m *layout.Method, in bytecode.Instruction) *layout.Field
	// Callee returns what an invoke instruction is linked to.
	Callee(m *layout.Method, in bytecode.Instruction) (Callee, bool)
	// Literal returns what ldc pushes for an index of m's constant pool.
	Literal(m *layout.Method, index uint16) (Constant, bool)
	// Declared returns the loaded class that a field descriptor in class from stands for.
	Declared(from *layout.Class, descriptor string) *layout.Class
	// ArrayOf returns the class of arrays of element, making it if need be.
	ArrayOf(element *layout.Class) *layout.Class
}

// A Callee is the link of one invoke instruction.
type Callee struct {
	// Method is the resolved method; for invokespecial, the selected one. For invokedynamic, and for the invoke and
	// access methods of MethodHandle and VarHandle, it is the static adapter that the JDK chose. For invokeBasic and
	// linkTo* it has the trait MethodPolymorphic.
	Method *layout.Method
	// Class is the class that the instruction names, of which the receiver must be an instance. It is nil for an adapter.
	Class *layout.Class
	// Appendix, unless it is null, is passed to an adapter after the other arguments.
	Appendix Constant
}

// A Hierarchy answers for the classes loaded so far. Code that was told of a unique answer must be made invalid
// before a class that breaks it has an instance.
type Hierarchy interface {
	// IsInitialized reports whether c's initialiser has finished.
	IsInitialized(c *layout.Class) bool
	// Select returns the method that a virtual or interface call of m runs on an instance of exactly class c, or nil if
	// that call throws.
	Select(c *layout.Class, m *layout.Method) *layout.Method
	// UniqueMethod returns the one method that a call of m selects on every instance of c, a class or interface.
	UniqueMethod(c *layout.Class, m *layout.Method) *layout.Method
	// UniqueClass returns the one class that every instance of c, a class or interface, has exactly.
	UniqueClass(c *layout.Class) *layout.Class
}

// Profiles tells what the interpreter has seen. Counts are only hints, and are zero where nothing was counted.
type Profiles interface {
	// Invocations returns how often m has been called.
	Invocations(m *layout.Method) int64
	// Branch returns how often the conditional branch at bci went each way.
	Branch(m *layout.Method, bci int) (taken, notTaken int64)
	// Switch returns how often the switch at bci took its default, then each of its cases in order; or nil.
	Switch(m *layout.Method, bci int) []int64
	// Types returns the receivers of the invokevirtual or invokeinterface at bci, or the objects that the
	// checkcast, instanceof or aastore there tested.
	Types(m *layout.Method, bci int) TypeProfile
	// Threw reports whether an exception has been thrown at bci, or has come out of the call there.
	Threw(m *layout.Method, bci int) bool
	// Deoptimizations returns how often compiled code, of any method, has been given up for that reason at bci of m.
	// Unlike the other counts it must be right, or compilation repeats for ever. A deoptimisation for ssa.ReasonNone
	// is one that compiling again would not cure: it is not counted, and the code stays.
	Deoptimizations(m *layout.Method, bci int, reason ssa.Reason) int
	// CompiledSize returns the bytes of m's own machine code, or 0 if it has none.
	CompiledSize(m *layout.Method) int
}

// MaxProfiledTypes is the most classes that a TypeProfile names.
const MaxProfiledTypes = 6

// A TypeProfile is the classes seen at one instruction.
type TypeProfile struct {
	Rows    [MaxProfiledTypes]TypeCount // the most frequent first; unused rows have no class
	Other   int64                       // the objects of any other class
	SawNull bool
}

// A TypeCount is how many instances of a class were seen.
type TypeCount struct {
	Class *layout.Class
	Count int64
}

// A Constant is a value that is known at compile time. The zero Constant is 0 or null.
type Constant struct {
	Bits   int64         // a primitive: an integer extended as a load extends it, or a float's bits
	Object ssa.Symbol    // a reference that is not null. One object always has the same symbol
	Class  *layout.Class // Object's class
}

// Constants reads the heap. The translator asks only for what cannot change: the final fields that it trusts, and
// @Stable fields and elements, of which it ignores a zero.
type Constants interface {
	// Static returns a static field of an initialised class.
	Static(field *layout.Field) (Constant, bool)
	// Instance returns a field of an object.
	Instance(object ssa.Symbol, field *layout.Field) (Constant, bool)
	// Length returns the length of an array. It always answers.
	Length(array ssa.Symbol) int
	// Element returns an element of an array; the index is in range.
	Element(array ssa.Symbol, index int) (Constant, bool)
	// Mirror returns the java.lang.Class object of c. It always answers.
	Mirror(c *layout.Class) Constant
	// Mirrored returns the class that a java.lang.Class object stands for. It always answers.
	Mirrored(mirror ssa.Symbol) *layout.Class
	// HandleTarget returns the method that invokeBasic runs for a MethodHandle: that of its form's vmentry.
	HandleTarget(handle ssa.Symbol) *layout.Method
	// MemberTarget returns the method of a resolved MemberName, as linkTo* takes it.
	MemberTarget(member ssa.Symbol) *layout.Method
	// CallSiteTarget returns the present target of a CallSite. The code must be made invalid when that changes.
	CallSiteTarget(site ssa.Symbol) (Constant, bool)
}
