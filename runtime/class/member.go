package class

import (
	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

// A Reference names a field or method.
type Reference struct {
	From             *layout.Class // whose access is checked and whose loader is constrained; may be nil
	Class            *layout.Class // where the search starts
	Name, Descriptor *layout.Symbol
	Unchecked        bool // From is constrained, but has access to everything
}

func (r Reference) signature() signature { return newSignature(r.Name, r.Descriptor) }

// field is the search of JVMS 5.4.3.2.
func (s signature) field(c *layout.Class) *layout.Field {
	for ; c != nil; c = c.Super.Get() {
		fields := c.Fields.Slice()
		for i := range fields {
			if f := &fields[i]; f.Name.ID() == s.name && f.Descriptor.ID() == s.descriptor {
				return f
			}
		}
		for each := range c.DirectInterfaces() {
			if f := s.field(each); f != nil {
				return f
			}
		}
	}
	return nil
}

// LookupField returns the field that a class declares or inherits, or nil.
func (s *System) LookupField(c *layout.Class, name, descriptor string) *layout.Field {
	return newSignature(s.FindSymbol(name), s.FindSymbol(descriptor)).field(c)
}

// LinkField resolves a reference to a field.
func (s *System) LinkField(t *thread.Thread, r Reference) *layout.Field {
	f := r.signature().field(r.Class)
	if f == nil && s.vm.Release.DescribesMissingFields {
		throw(t, noSuchField, "Class %s does not have member field '%s %s'", r.Class.JavaName(), bytecode.SourceType(r.Descriptor.String()), r.Name)
	}
	if f == nil {
		throw(t, noSuchField, "%s", r.Name)
	}
	holder := f.Holder.Get()
	if r.From == nil {
		return f
	}
	if !r.Unchecked && !s.mayAccessMember(t, r.From, r.Class, holder, f.Access) {
		throw(t, illegalAccess, "class %s tried to access %sfield %s.%s (%s%s)",
			r.From.JavaName(), describeAccess(f.Access), holder.JavaName(), r.Name, whereAre(t, r.From, holder, false), s.nestProblems(t, r.From, holder, f.Access))
	}
	if name := s.constrainDescriptor(r.Descriptor.String(), r.From, holder); name != "" {
		throw(t, linkageError, "loader constraint violation: when resolving field \"%s\" of type %s, the class loader %s of the current "+
			"class, %s, and the class loader %s for the field's defining %s, %s, have different Class objects for type %s (%s; %s)",
			r.Name, dotted(name), loaderName(t, r.From.Loader.Get()), r.From.JavaName(), loaderName(t, holder.Loader.Get()),
			kindOf(holder), holder.JavaName(), dotted(name), whereIs(t, r.From, true), whereIs(t, holder, true))
	}
	return f
}

func (s signature) inSuperclasses(c *layout.Class) *layout.Method {
	for ; c != nil; c = c.Super.Get() {
		if m := s.declaredBy(c); m != nil {
			return m
		}
	}
	return nil
}

// method is the search of JVMS 5.4.3.3 and 5.4.3.4.
func (s signature) method(c *layout.Class) *layout.Method {
	m := s.inSuperclasses(c)
	if m != nil && (!c.IsInterface() || m.Holder.Get() == c || m.Access&(layout.AccPublic|layout.AccStatic) == layout.AccPublic) {
		return m
	}
	m, _ = s.inInterfaces(c)
	return m
}

// LookupMethod returns the method that a class declares or inherits, or nil.
func (s *System) LookupMethod(c *layout.Class, name, descriptor string) *layout.Method {
	return newSignature(s.FindSymbol(name), s.FindSymbol(descriptor)).method(c)
}

// LinkMethod resolves a reference to a method of a class or of an interface.
func (s *System) LinkMethod(t *thread.Thread, r Reference, ofInterface bool) *layout.Method {
	switch {
	case ofInterface && !r.Class.IsInterface():
		throw(t, incompatibleChange, "Found class %s, but interface was expected", r.Class.JavaName())
	case !ofInterface && r.Class.IsInterface():
		throw(t, incompatibleChange, "Found interface %s, but class was expected", r.Class.JavaName())
	}
	m := s.intrinsicMethod(r)
	if m == nil {
		m = r.signature().method(r.Class)
	}
	if m == nil {
		throw(t, noSuchMethod, "%s", quoteMethod(r.Class, r.Name.String(), r.Descriptor.String()))
	}
	if r.From != nil {
		s.checkMethodAccess(t, r, m)
	}
	return m
}

func (s *System) checkMethodAccess(t *thread.Thread, r Reference, m *layout.Method) {
	holder := m.Holder.Get()
	arrayClone := r.Class.IsArray() && r.Name.String() == "clone"
	if !r.Unchecked && !arrayClone && !s.mayAccessMember(t, r.From, r.Class, holder, m.Access) {
		throw(t, illegalAccess, "class %s tried to access %smethod %s (%s%s)",
			r.From.JavaName(), describeAccess(m.Access), DescribeMethod(m), whereAre(t, r.From, holder, false), s.nestProblems(t, r.From, holder, m.Access))
	}
	if name := s.constrainDescriptor(m.Descriptor.Get().String(), r.From, holder); name != "" {
		kind := "method"
		if r.Class.IsInterface() {
			kind = "interface method"
		}
		throw(t, linkageError, "loader constraint violation: when resolving %s %s the class loader %s of the current class, %s, and "+
			"the class loader %s for the method's defining class, %s, have different Class objects for the type %s used in the signature (%s; %s)",
			kind, describeMethod(r.Class, m), loaderName(t, r.From.Loader.Get()), r.From.Name.Get(), loaderName(t, holder.Loader.Get()),
			holder.Name.Get(), name, whereIs(t, r.From, true), whereIs(t, holder, true))
	}
}

// CheckInvocation throws unless an invoke opcode suits the method that was resolved in the class named.
func CheckInvocation(t *thread.Thread, named *layout.Class, m *layout.Method, op bytecode.Op) {
	switch static := op == bytecode.Invokestatic; {
	case static && !m.IsStatic():
		throw(t, incompatibleChange, "Expected static method %s", DescribeMethod(m))
	case op == bytecode.Invokevirtual && m.IsStatic():
		throw(t, incompatibleChange, "Expecting non-static method %s", describeMethod(named, m))
	case !static && m.IsStatic():
		throw(t, incompatibleChange, "Expected instance not static method %s", describeMethod(named, m))
	case m.Holder.Get() != named && m.Name.Get().String() == constructorName:
		throw(t, noSuchMethod, "%s: method '%s' not found", named.JavaName(), spellMethod("", constructorName, m.Descriptor.Get().String()))
	}
}

// SelectSpecial returns the method that invokespecial runs in the class from, which may be nil.
func SelectSpecial(t *thread.Thread, from, named *layout.Class, m *layout.Method) *layout.Method {
	if m.Name.Get().String() == constructorName {
		return m
	}
	wanted := signatureOf(m)
	if from != nil && named != from && !named.IsInterface() && !from.IsInterface() && from.IsSubtypeOf(named) && !m.Access.Has(layout.AccPrivate) {
		named = from.Super.Get()
		found := wanted.inSuperclasses(named)
		for found != nil && found.IsStatic() {
			found = wanted.inSuperclasses(found.Holder.Get().Super.Get())
		}
		if m = found; m == nil { // the resolved method was an interface's
			m, _ = wanted.inInterfaces(named)
		}
	}
	if holder := m.Holder.Get(); holder.IsInterface() && holder != named {
		if _, conflict := wanted.inInterfaces(named); conflict {
			throwConflict(t, named, wanted)
		}
	}
	if isAbstract(m) {
		throw(t, abstractMethod, "%s", describeMethod(named, m))
	}
	return m
}
