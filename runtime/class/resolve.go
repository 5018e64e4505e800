package class

import (
	"encoding/binary"

	"cortado/frontend/bytecode"
	"cortado/frontend/classfile"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

// resolved returns the record that an entry of c's pool has been resolved to, or nil.
func resolved[T any](c *layout.Class, index uint16) *T {
	return layout.ID[T](c.Pool.Resolved.Slice()[index].Load()).In(layout.MemoryOf(c))
}

func setResolved[T any](c *layout.Class, index uint16, record *T) {
	c.Pool.Resolved.Slice()[index].Store(uint32(layout.IDOf(record)))
}

// ResolvedClass returns the class of an entry that has been resolved, or else nil. It takes no lock.
func ResolvedClass(from *layout.Class, index uint16) *layout.Class {
	return resolved[layout.Class](from, index)
}

// ResolveClass resolves a class entry of from's pool. It neither links nor initialises the class.
func (s *System) ResolveClass(t *thread.Thread, from *layout.Class, index uint16) *layout.Class {
	c := resolved[layout.Class](from, index)
	if c == nil {
		s.remembering(t, from, uint32(index), func() {
			c = s.LoadFrom(t, from, from.Pool.Symbol(index).String())
			s.CheckClassAccess(t, from, c)
		})
		setResolved(from, index, c)
	}
	return c
}

// TryResolveClass is like ResolveClass, but returns nil for any exception other than a VirtualMachineError.
func (s *System) TryResolveClass(t *thread.Thread, from *layout.Class, index uint16) (c *layout.Class) {
	if t == nil {
		return s.ResolveClass(nil, from, index)
	}
	exception := t.Try(func() { c = s.ResolveClass(t, from, index) })
	if exception != nil && IsInstanceOf(exception, "java/lang/VirtualMachineError") {
		t.ThrowObject(exception)
	}
	return c
}

// FindClass returns what ResolveClass would if that needs no loading and cannot throw, and otherwise nil. Like all the
// Find methods, any goroutine may call it while no collection runs.
func (s *System) FindClass(from *layout.Class, index uint16) *layout.Class {
	if c := resolved[layout.Class](from, index); c != nil {
		return c
	}
	if s.FindLoaded(from.Loader.Get(), from.Pool.Symbol(index).String()) == nil {
		return nil
	}
	defer catchGivingUp()
	return s.ResolveClass(nil, from, index)
}

// ResolveField resolves the field of a get or put instruction of m. The caller initialises a static field's holder.
func (s *System) ResolveField(t *thread.Thread, m *layout.Method, in bytecode.Instruction) *layout.Field {
	from := m.Holder.Get()
	f := s.resolveFieldEntry(t, from, in.Index)
	if static := in.Op == bytecode.Getstatic || in.Op == bytecode.Putstatic; static != f.IsStatic() {
		throw(t, incompatibleChange, "Expected %s field %s", staticWord(static), fieldEntryName(from, in.Index))
	}
	if (in.Op == bytecode.Putfield || in.Op == bytecode.Putstatic) && f.Access.Has(layout.AccFinal) {
		checkFinalStore(t, m, f, in.Index)
	}
	return f
}

func staticWord(static bool) string {
	if static {
		return "static"
	}
	return "non-static"
}

func fieldEntryName(from *layout.Class, index uint16) string {
	class, name, _ := from.Pool.Member(index)
	return dotted(class) + "." + name
}

func checkFinalStore(t *thread.Thread, m *layout.Method, f *layout.Field, index uint16) {
	from, initializer := m.Holder.Get(), constructorName
	if f.IsStatic() {
		initializer = initializerName
	}
	if f.Holder.Get() != from.Original() {
		throw(t, illegalAccess, "Update to %s final field %s attempted from a different class (%s) than the field's declaring class",
			staticWord(f.IsStatic()), fieldEntryName(from, index), from.JavaName())
	}
	if from.Major >= classfile.Java9 && m.Name.Get().String() != initializer {
		throw(t, illegalAccess, "Update to %s final field %s attempted from a different method (%s) than the initializer method %s ",
			staticWord(f.IsStatic()), fieldEntryName(from, index), m.Name.Get(), initializer)
	}
}

func (s *System) resolveFieldEntry(t *thread.Thread, from *layout.Class, index uint16) *layout.Field {
	f := resolved[layout.Field](from, index)
	if f == nil {
		name, descriptor := from.Pool.NameAndType(index)
		f = s.LinkField(t, Reference{From: from.Original(), Class: s.ResolveClass(t, from, from.Pool.First(index)), Name: name, Descriptor: descriptor})
		setResolved(from, index, f)
	}
	return f
}

// FindField is ResolveField without a thread; see [System.FindClass].
func (s *System) FindField(m *layout.Method, in bytecode.Instruction) *layout.Field {
	if from := m.Holder.Get(); s.FindClass(from, from.Pool.First(in.Index)) == nil {
		return nil
	}
	defer catchGivingUp()
	return s.ResolveField(nil, m, in)
}

// A Dispatch is how a call finds the method to run.
type Dispatch uint8

// The kinds of dispatch, which need not match the opcode.
const (
	Direct    Dispatch = iota // the method itself
	Virtual                   // the receiver's vtable, at the method's DispatchIndex
	Interface                 // the receiver's row for the method's holder, at the method's DispatchIndex
)

// A Call is what an invoke instruction is linked to.
type Call struct {
	// Method is the resolved method; for invokespecial, the selected one. For invokedynamic, and for the invoking methods
	// of MethodHandle and VarHandle, it is a static adapter that takes the instruction's operands, receiver included.
	// The caller initialises the holder of a static method.
	Method   *layout.Method
	Dispatch Dispatch
	// Class is the class that the instruction names, or nil for an adapter.
	Class *layout.Class
	// Required, if set, is an interface that the receiver must implement, where dispatch does not prove that: the one
	// that invokeinterface names, or the one that holds an invokespecial.
	Required *layout.Class
	// Appendix is zero, or the slot in the caller's mirror that holds one more argument, to be passed last.
	Appendix layout.RefOffset
}

// DispatchOf returns how a virtual or interface call of a resolved method goes.
func DispatchOf(m *layout.Method) Dispatch {
	holder := m.Holder.Get()
	switch {
	case m.DispatchIndex == layout.NoDispatch || (m.Access | holder.Access).Has(layout.AccFinal):
		return Direct
	case holder.IsInterface():
		return Interface
	}
	return Virtual
}

// ResolveCall links an invoke instruction of m, invokedynamic included.
func (s *System) ResolveCall(t *thread.Thread, m *layout.Method, in bytecode.Instruction) Call {
	from := m.Holder.Get()
	if in.Op == bytecode.Invokedynamic {
		return s.resolveCallSite(t, from, in.Index, siteOf(m, in))
	}
	named := s.ResolveClass(t, from, from.Pool.First(in.Index))
	if in.Op == bytecode.Invokestatic || in.Op == bytecode.Invokespecial {
		checkMethodTag(t, from, named, in.Index)
	}
	call := Call{Method: s.resolveMethodEntry(t, from, named, in.Index), Class: named}
	if slot := from.Pool.Slot(in.Index); slot != 0 && in.Op == bytecode.Invokevirtual && call.Method.Is(layout.MethodLambdaForm) {
		return adapterCall(from, call.Method, slot)
	}
	CheckInvocation(t, named, call.Method, in.Op)
	switch in.Op {
	case bytecode.Invokestatic:
	case bytecode.Invokespecial:
		call.Method = SelectSpecial(t, from.Original(), named, call.Method)
		if from.IsInterface() && call.Method.Name.Get().String() != "<init>" {
			call.Required = from.Original()
		}
	default:
		call.Dispatch = DispatchOf(call.Method)
		if in.Op == bytecode.Invokeinterface && (call.Dispatch != Interface || call.Method.Holder.Get() != named) {
			call.Required = named
		}
	}
	return call
}

// checkMethodTag throws unless a method entry is of the sort that suits the class that it names.
func checkMethodTag(t *thread.Thread, from, named *layout.Class, index uint16) {
	if named.IsInterface() == (from.Pool.Tag(index) == classfile.TagInterfaceMethodref) {
		return
	}
	sort := "Methodref"
	if named.IsInterface() {
		sort = "InterfaceMethodref"
	}
	_, name, descriptor := from.Pool.Member(index)
	throw(t, incompatibleChange, "Method %s must be %s constant", quoteMethod(named, name, descriptor), sort)
}

func siteOf(m *layout.Method, in bytecode.Instruction) int {
	return int(binary.BigEndian.Uint16(m.Bytecode.Slice()[in.BCI+siteNumberAt:]))
}

func (s *System) resolveMethodEntry(t *thread.Thread, from, named *layout.Class, index uint16) *layout.Method {
	m := resolved[layout.Method](from, index)
	if m != nil {
		return m
	}
	name, descriptor := from.Pool.NameAndType(index)
	r := Reference{From: from.Original(), Class: named, Name: name, Descriptor: descriptor}
	if from.Pool.Slot(index) != 0 && needsAdapter(r) {
		return s.resolveAdapter(t, from, r, index)
	}
	m = s.LinkMethod(t, r, from.Pool.Tag(index) == classfile.TagInterfaceMethodref)
	setResolved(from, index, m)
	return m
}

// FindMethod resolves a method entry without a thread; see [System.FindClass].
func (s *System) FindMethod(from *layout.Class, index uint16) *layout.Method {
	defer catchGivingUp()
	return s.resolveMethodEntry(nil, from, s.ResolveClass(nil, from, from.Pool.First(index)), index)
}

// FindCall is ResolveCall without a thread; see [System.FindClass]. It gives the zero Call if it cannot answer.
func (s *System) FindCall(m *layout.Method, in bytecode.Instruction) Call {
	from := m.Holder.Get()
	if in.Op == bytecode.Invokedynamic {
		if from.Pool.Sites.Slice()[siteOf(m, in)].Get() == nil {
			return Call{}
		}
	} else if s.FindClass(from, from.Pool.First(in.Index)) == nil {
		return Call{}
	}
	defer catchGivingUp()
	return s.ResolveCall(nil, m, in)
}
