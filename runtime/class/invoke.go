package class

import (
	"slices"
	"strings"

	"cortado/frontend/bytecode"
	"cortado/frontend/classfile"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

// Linking of method handles, call sites and dynamic constants. The JDK does the work, through these methods.
const (
	linkerClass    = invokePackage + "MethodHandleNatives"
	memberNameType = "L" + memberNameClass + ";"
	bootstrapCall  = "(" + objectDescriptor + objectDescriptor + objectDescriptor + objectDescriptor + objectDescriptor
	indexedCall    = "(" + objectDescriptor + "I" + objectDescriptor + objectDescriptor + objectDescriptor + objectDescriptor
	memberCall     = "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;" + objectDescriptor
)

var (
	findMethodType = thread.Method{
		Class: linkerClass, Name: "findMethodHandleType", Descriptor: "(Ljava/lang/Class;[Ljava/lang/Class;)Ljava/lang/invoke/MethodType;",
	}
	linkHandleConstant  = thread.Method{Class: linkerClass, Name: "linkMethodHandleConstant", Descriptor: memberCall + ")L" + methodHandleClass + ";"}
	linkMethod          = thread.Method{Class: linkerClass, Name: "linkMethod", Descriptor: memberCall + "[" + objectDescriptor + ")" + memberNameType}
	linkCallSite        = thread.Method{Class: linkerClass, Name: "linkCallSite", Descriptor: bootstrapCall + "[" + objectDescriptor + ")" + memberNameType}
	linkDynamicConstant = thread.Method{Class: linkerClass, Name: "linkDynamicConstant", Descriptor: bootstrapCall + ")" + objectDescriptor}
	linkIndexedCallSite = thread.Method{Class: linkerClass, Name: "linkCallSite", Descriptor: indexedCall + "[" + objectDescriptor + ")" + memberNameType}
	linkIndexedConstant = thread.Method{Class: linkerClass, Name: "linkDynamicConstant", Descriptor: indexedCall + ")" + objectDescriptor}
)

// callLinker calls the form of a linker method that this release has, leaving out the index if that does not take it.
func (s *System) callLinker(t *thread.Thread, plain, indexed *thread.Method, arguments []thread.Value) thread.Value {
	if s.vm.Release.BootstrapTakesIndex {
		return indexed.Call(t, arguments...)
	}
	return plain.Call(t, slices.Delete(arguments, 1, 2)...)
}

// MemberMethod returns the method that a resolved MemberName stands for.
func MemberMethod(member *layout.Object) *layout.Method {
	m := layout.MemoryOf(member)
	return layout.ID[layout.Method](m.Globals().MemberTarget.Get(member)).In(m)
}

// Mirrors returns a new Class[].
func (s *System) Mirrors(t *thread.Thread, classes []*layout.Class) *layout.Object {
	array := t.NewArray(s.ArrayOf(t, s.globals.ClassClass.Get()), len(classes))
	for i, c := range classes {
		array.SetAt(i, c.MirrorObject())
	}
	return array
}

// AccessibleType is [System.LoadType] for a type that code in from must have access to.
func (s *System) AccessibleType(t *thread.Thread, from *layout.Class, descriptor string) *layout.Class {
	c := s.LoadType(t, from, descriptor)
	s.CheckClassAccess(t, from, c)
	return c
}

// MethodType returns the MethodType of a descriptor that occurs in the class from.
func (s *System) MethodType(t *thread.Thread, from *layout.Class, descriptor string) *layout.Object {
	parameters := make([]*layout.Class, 0, 8)
	for parameter := range bytecode.Parameters(descriptor) {
		parameters = append(parameters, s.AccessibleType(t, from, parameter))
	}
	result := s.AccessibleType(t, from, bytecode.ReturnType(descriptor))
	return findMethodType.Call(t, thread.Ref(result.MirrorObject()), thread.Ref(s.Mirrors(t, parameters))).Object(t)
}

// nameAndType returns, for a member or dynamic entry, its name as a String and its type as a Class or MethodType.
func (s *System) nameAndType(t *thread.Thread, from *layout.Class, index uint16) (name, kind thread.Handle) {
	nameSymbol, descriptor := from.Pool.NameAndType(index)
	if descriptor.String()[0] == '(' {
		kind = t.Handle(s.MethodType(t, from, descriptor.String()))
	} else {
		kind = t.Handle(s.AccessibleType(t, from, descriptor.String()).MirrorObject())
	}
	return t.Handle(s.InternText(t, nameSymbol.String())), kind
}

func (s *System) makeMethodHandle(t *thread.Thread, from *layout.Class, index uint16) *layout.Object {
	pool := &from.Pool
	handleKind, member := pool.First(index), pool.Second(index)
	named := s.ResolveClass(t, from, pool.First(member))
	if pool.Tag(member) != classfile.TagFieldref {
		checkMethodTag(t, from, named, member)
	}
	name, kind := s.nameAndType(t, from, member)
	return linkHandleConstant.Call(t, thread.Ref(from.MirrorObject()), thread.Int(int32(handleKind)),
		thread.Ref(named.MirrorObject()), name.Value(), kind.Value()).Object(t)
}

// bootstrapArguments returns what linkCallSite and linkDynamicConstant take, with the objects in extra at the end.
func (s *System) bootstrapArguments(t *thread.Thread, from *layout.Class, index uint16, depth int, extra ...thread.Handle) []thread.Value {
	row := BootstrapOf(from, index)
	method := t.Handle(s.resolveConstant(t, from, row.Method, depth).Object(from))
	name, kind := s.nameAndType(t, from, index)
	var static *layout.Object
	if count := row.Arguments.Len(); count > 0 {
		static = t.NewFilledArray(s.globals.ArrayClasses[bytecode.Ref].Get(), count, func(i int) *layout.Object {
			c := s.resolveConstant(t, from, row.Arguments.At(i), depth)
			if c.Kind == bytecode.Ref {
				return c.Object(from)
			}
			return Box(t, c.Kind, c.Bits)
		})
		if only := static.At(0); count == 1 && only != nil && !only.Class().IsArray() {
			static = only
		}
	}
	arguments := []thread.Value{thread.Ref(from.MirrorObject()), thread.Int(int32(index)), method.Value(), name.Value(), kind.Value(), thread.Ref(static)}
	for _, each := range extra {
		arguments = append(arguments, each.Value())
	}
	return arguments
}

func (s *System) makeDynamicConstant(t *thread.Thread, from *layout.Class, index uint16, depth int) *layout.Object {
	const deepest = 2000
	if depth > deepest {
		t.Throw("java/lang/StackOverflowError", "")
	}
	return s.callLinker(t, &linkDynamicConstant, &linkIndexedConstant, s.bootstrapArguments(t, from, index, depth)).Object(t)
}

func adapterCall(from *layout.Class, adapter *layout.Method, slot layout.RefOffset) Call {
	if *slot.Address(from.MirrorObject()) == 0 {
		slot = 0
	}
	return Call{Method: adapter, Appendix: slot}
}

// adapterOf returns the method of the MemberName that the JDK has linked a call to, and keeps it from being unloaded.
// There is one adapter for each shape of call, so they are few.
func (s *System) adapterOf(t *thread.Thread, member thread.Value) *layout.Method {
	adapter := MemberMethod(t.Handle(member.Object(t)).Get())
	if holder := adapter.Holder.Get(); !holder.IsPermanent() && !holder.Is(layout.ClassKept) {
		s.keep(t, s.boot, holder.MirrorObject())
		s.locked(func() { holder.Traits |= layout.ClassKept })
	}
	s.Initialize(t, adapter.Holder.Get())
	return adapter
}

// A Linkage is what a call site is linked to.
type Linkage struct {
	Adapter  *layout.Method // static, in an initialised class that lives as long as the caller does
	Appendix *layout.Object // nil if the adapter takes none
}

// AdapterName is the name of an adapter in a generated class. Reflection does not show it, and it is always inlined.
const AdapterName = "<adapter>"

// BootstrapOf returns the bootstrap method and static arguments of a call site's or dynamic constant's entry.
func BootstrapOf(from *layout.Class, index uint16) classfile.Bootstrap {
	return classfile.BootstrapAt(Attribute(from, classfile.AttrBootstrapMethods), from.Pool.First(index))
}

func (s *System) linkCallSite(t *thread.Thread, from *layout.Class, index uint16) Linkage {
	if s.Hooks.LinkCallSite != nil {
		if linkage := s.Hooks.LinkCallSite(t, from, index, BootstrapOf(from, index)); linkage.Adapter != nil {
			return linkage
		}
	}
	appendix := t.Handle(t.NewPrimitiveArray(bytecode.Ref, 1))
	adapter := s.adapterOf(t, s.callLinker(t, &linkCallSite, &linkIndexedCallSite, s.bootstrapArguments(t, from, index, 0, appendix)))
	return Linkage{adapter, appendix.Get().At(0)}
}

func (s *System) resolveCallSite(t *thread.Thread, from *layout.Class, index uint16, site int) Call {
	link, slot := &from.Pool.Sites.Slice()[site], from.Pool.SiteSlot(site)
	if link.Get() == nil {
		needThread(t)
		s.remembering(t, from, siteFailure+uint32(site), func() {
			linkage := s.linkCallSite(t, from, index)
			s.locked(func() {
				if link.Get() == nil {
					setSlot(from, slot, linkage.Appendix)
					link.Set(linkage.Adapter)
				}
			})
		})
	}
	return adapterCall(from, link.Get(), slot)
}

// IsSignaturePolymorphic reports whether m is one of the declarations that JVMS 2.9.3 describes.
func IsSignaturePolymorphic(m *layout.Method) bool {
	const flags = layout.AccNative | layout.AccVarargs
	if m.Access&flags != flags {
		return false
	}
	holder := m.Holder.Get().Name.Get().String()
	return holder == methodHandleClass || holder == varHandleClass
}

// polymorphicDeclaration returns the signature-polymorphic method that a reference names, or nil.
func polymorphicDeclaration(r Reference) *layout.Method {
	if r.Class.Loader.Get().Role != layout.LoaderBoot || !strings.HasPrefix(r.Class.Name.Get().String(), invokePackage) {
		return nil
	}
	for c := r.Class; c != nil; c = c.Super.Get() {
		methods := c.Methods.Slice()
		for i := range methods {
			if m := &methods[i]; m.Name.Get() == r.Name && IsSignaturePolymorphic(m) {
				return m
			}
		}
	}
	return nil
}

// needsAdapter reports whether a reference is to one of the signature-polymorphic methods that programs can call.
func needsAdapter(r Reference) bool {
	m := polymorphicDeclaration(r)
	return m != nil && m.Access.Has(layout.AccPublic)
}

func (s *System) resolveAdapter(t *thread.Thread, from *layout.Class, r Reference, index uint16) *layout.Method {
	needThread(t)
	defer t.ReleaseHandles(t.MarkHandles())
	name, kind := s.nameAndType(t, from, index)
	appendix := t.Handle(t.NewPrimitiveArray(bytecode.Ref, 1))
	adapter := s.adapterOf(t, linkMethod.Call(t, thread.Ref(from.MirrorObject()), thread.Int(int32(classfile.InvokeVirtual)),
		thread.Ref(polymorphicDeclaration(r).Holder.Get().MirrorObject()), name.Value(), kind.Value(), appendix.Value()))
	s.lock.Lock()
	defer s.lock.Unlock()
	if resolved[layout.Method](from, index) == nil {
		setSlot(from, from.Pool.Slot(index), appendix.Get().At(0))
		setResolved(from, index, adapter)
	}
	return resolved[layout.Method](from, index)
}

// basicDescriptor erases a method descriptor to the types that the JVM tells apart. A MemberName at the end stays.
func basicDescriptor(descriptor string) string {
	basic := func(kind bytecode.Kind) string {
		if kind == bytecode.Ref {
			return objectDescriptor
		}
		return string(kind.OnStack().Letter())
	}
	var text strings.Builder
	text.WriteByte('(')
	parameters := slices.Collect(bytecode.Parameters(descriptor))
	for i, parameter := range parameters {
		if i < len(parameters)-1 || parameter != memberNameType {
			parameter = basic(bytecode.KindOf(parameter[0]))
		}
		text.WriteString(parameter)
	}
	return text.String() + ")" + basic(bytecode.ReturnKind(descriptor))
}

// intrinsicMethod returns the invokeBasic or linkTo* method for a reference's descriptor, or nil for any other reference.
func (s *System) intrinsicMethod(r Reference) *layout.Method {
	declared := polymorphicDeclaration(r)
	if declared == nil || declared.Access.Has(layout.AccPublic) {
		return nil
	}
	return s.Polymorphic(declared, basicDescriptor(r.Descriptor.String()))
}

// Polymorphic returns the form of a declared invokeBasic or linkTo* method that has a basic descriptor.
func (s *System) Polymorphic(declared *layout.Method, basic string) *layout.Method {
	s.lock.Lock()
	defer s.lock.Unlock()
	wanted := signature{declared.Name.ID(), layout.IDOf(s.internLocked(basic))}
	for row := range s.tables.Polymorphic.Matches(uint32(wanted.hash())) {
		if m := layout.ID[layout.Method](row.Value).In(s.memory); signatureOf(m) == wanted {
			return m
		}
	}
	arena := s.boot.MutableArena.Get()
	m := layout.New[layout.Method](arena)
	m.Access, m.Traits = declared.Access&^layout.AccVarargs, layout.MethodPolymorphic|layout.MethodHidden
	m.Holder.Set(declared.Holder.Get())
	s.initMethod(m, declared.Name.Get(), wanted.descriptor.In(s.memory))
	s.tables.Polymorphic.Add(arena, uint32(wanted.hash()), uint32(layout.IDOf(m)))
	return m
}
