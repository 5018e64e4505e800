package layout

import (
	"sync/atomic"
	"unsafe"

	"cortado/frontend/bytecode"
)

// MethodTraits is what the VM knows of a method beyond its access flags. The annotations count only in the JDK's own classes.
type MethodTraits uint16

// The traits of a method.
const (
	MethodHidden          MethodTraits = 1 << iota // left out of stack traces: @Hidden, or in a hidden class
	MethodCallerSensitive                          // @CallerSensitive
	MethodForceInline                              // @ForceInline
	MethodDontInline                               // @DontInline
	MethodLambdaForm                               // @LambdaForm.Compiled
	MethodIntrinsic                                // @IntrinsicCandidate
	MethodReservedStack                            // @ReservedStackAccess
	MethodPolymorphic                              // invokeBasic or linkTo*, made for one descriptor
	// MethodPrivileged marks AccessController.executePrivileged. Stack walks read its locals, so it is never compiled or inlined.
	MethodPrivileged
	MethodReplaced // its class has been redefined, and its calls go to [Method.Current]
)

// NoDispatch is the DispatchIndex of a method that is always called directly.
const NoDispatch = -1

// A Method describes a method.
type Method struct {
	Entry   atomic.Uint32 // a CodeOffset: where calls go
	Body    Link[Body]    // what the interpreter runs; nil until the first call
	Profile Link[Profile]
	Code    Link[Code] // the installed compiled code
	History Link[History]
	Native  uint32 // how a native method is bound; zero until its first call. With MethodReplaced, the ID of the replacement

	Holder           Link[Class]
	Name, Descriptor Link[Symbol]
	DispatchIndex    int32 // in the vtable, or in its interface's row of Supertypes
	Access           Access
	Traits           MethodTraits
	ArgumentSlots    uint8 // the receiver included
	Result           bytecode.Kind

	MaxStack, MaxLocals uint16
	Bytecode            Span[byte]
	Handlers            Span[bytecode.Handler]
	Lines               Span[Line]
}

// NativeForeign is set in Method.Native when a JNI library has the method.
const NativeForeign = 1 << 31

// Offsets within a Method.
const (
	MethodEntry         = unsafe.Offsetof(Method{}.Entry)
	MethodBody          = unsafe.Offsetof(Method{}.Body)
	MethodProfile       = unsafe.Offsetof(Method{}.Profile)
	MethodNative        = unsafe.Offsetof(Method{}.Native)
	MethodHolder        = unsafe.Offsetof(Method{}.Holder)
	MethodDispatchIndex = unsafe.Offsetof(Method{}.DispatchIndex)
	MethodArgumentSlots = unsafe.Offsetof(Method{}.ArgumentSlots)
)

// A Line is a row of a LineNumberTable.
type Line struct{ Start, Number uint16 }

// What LineAt returns when there is no line, as StackTraceElement expects.
const (
	UnknownLine = -1
	NativeLine  = -2
)

// IsStatic reports whether m has no receiver.
func (m *Method) IsStatic() bool { return m.Access.Has(AccStatic) }

// Is reports whether m has any of the traits.
func (m *Method) Is(traits MethodTraits) bool { return m.Traits&traits != 0 }

// EntryPoint returns where calls of m go now.
func (m *Method) EntryPoint() CodeOffset { return CodeOffset(m.Entry.Load()) }

// SetEntryPoint redirects all later calls of m, unless it has been replaced.
func (m *Method) SetEntryPoint(entry CodeOffset) {
	if !m.Is(MethodReplaced) {
		m.Entry.Store(uint32(entry))
	}
}

// Replace forwards all later calls of m to a method of a revision of its class. The world must be stopped.
func (m *Method) Replace(revised *Method) {
	m.Native, m.Traits = uint32(IDOf(revised)), m.Traits&^MethodForceInline|MethodReplaced|MethodDontInline
	m.Entry.Store(uint32(MemoryOf(m).Globals().Stubs[StubForward]))
}

// Current returns the method that calls of m run.
func (m *Method) Current() *Method {
	if m.Is(MethodReplaced) {
		return ID[Method](m.Native).In(MemoryOf(m))
	}
	return m
}

// LineAt returns the source line of a bytecode.
func (m *Method) LineAt(bci int) int {
	if m.Access.Has(AccNative) {
		return NativeLine
	}
	number, start := UnknownLine, 0
	for _, line := range m.Lines.Slice() {
		if int(line.Start) == bci {
			return int(line.Number)
		}
		if int(line.Start) < bci && int(line.Start) >= start {
			number, start = int(line.Number), int(line.Start)
		}
	}
	return number
}

// Analysable describes m to package bytecode.
func (m *Method) Analysable() bytecode.Method {
	return bytecode.Method{
		Code: m.Bytecode.Slice(), Handlers: m.Handlers.Slice(), MaxLocals: int(m.MaxLocals), MaxStack: int(m.MaxStack),
		Descriptor: m.Descriptor.Get().String(), Static: m.IsStatic(), Pool: &m.Holder.Get().Pool,
	}
}

// String returns a name such as java.lang.String::length.
func (m *Method) String() string { return m.Holder.Get().JavaName() + "::" + m.Name.Get().String() }

// IsReflectionFrame reports whether m is part of the machinery of Method.invoke or of a method handle, which
// caller-sensitive code looks through.
func (m *Method) IsReflectionFrame() bool {
	holder := m.Holder.Get()
	if m.Is(MethodLambdaForm) || holder.Name.Get().String() == "java/lang/reflect/Method" && m.Name.Get().String() == "invoke" {
		return true
	}
	for c := holder; c != nil; c = c.Super.Get() {
		if c.Name.Get().String() == "jdk/internal/reflect/MethodAccessorImpl" {
			return c.Loader.Get().Role == LoaderBoot
		}
	}
	return false
}
