package class

import (
	"fmt"

	"cortado/frontend/classfile"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

// A refusal is why one class may not use another.
type refusal uint8

const (
	granted refusal = iota
	notPublic
	notRead
	notExported
)

// classAccess applies JVMS 5.4.4 to a class that is not an array.
func (s *System) classAccess(from, c *layout.Class) refusal {
	p := c.Package.Get()
	if from.Package.Get() == p || from.Is(layout.ClassUnchecked) || c.Is(layout.ClassPrimitive) {
		return granted
	}
	if !c.Access.Has(layout.AccPublic) {
		return notPublic
	}
	reader, owner := from.Module(), p.Module.Get()
	switch {
	case reader == owner || !s.tables.ModulesReady:
	case reader.IsNamed() && owner != s.tables.JavaBase.Get() && (!reader.ReadsAllUnnamed || owner.IsNamed()) && !hasEdge(&reader.Reads, owner):
		return notRead
	case owner.IsNamed() && !owner.Open && !p.Exported && (!p.ExportedToUnnamed || reader.IsNamed()) && !hasEdge(&p.ExportedTo, reader):
		return notExported
	}
	return granted
}

// isLenient reports whether access goes unchecked between two classes. Compilers before Java 5 got some accesses wrong,
// and HotSpot lets those pass within one code source on the class path.
func (s *System) isLenient(from, c *layout.Class) bool {
	return from.Major < classfile.Java5 && c.Major < classfile.Java5 && from.Loader.ID() == c.Loader.ID() &&
		from.Loader.Get().IsPermanent() && s.DomainOf(from) == s.DomainOf(c)
}

// CheckClassAccess throws IllegalAccessError unless code in from may name c.
func (s *System) CheckClassAccess(t *thread.Thread, from, c *layout.Class) {
	c = c.Innermost()
	refusal := s.classAccess(from, c)
	if refusal == granted || refusal == notPublic && s.isLenient(from, c) {
		return
	}
	needThread(t)
	if refusal == notPublic {
		t.Throwf(illegalAccess, "failed to access class %s from class %s (%s)", c.JavaName(), from.JavaName(), whereAre(t, c, from, false))
	}
	t.Throw(illegalAccess, s.moduleRefusal(t, refusal, from, c))
}

func (s *System) moduleRefusal(t *thread.Thread, why refusal, from, c *layout.Class) string {
	name := func(m *layout.Module) string {
		if m.IsNamed() {
			return "module " + m.Name.Get().String()
		}
		return fmt.Sprintf("unnamed module @0x%x", t.IdentityHash(s.ModuleObject(m)))
	}
	reader, owner := name(from.Module()), name(c.Module())
	reason := fmt.Sprintf("%s does not read %s", reader, owner)
	if why == notExported {
		reason = fmt.Sprintf("%s does not export %s to %s", owner, dotted(c.Package.Get().Name.Get().String()), reader)
	}
	return fmt.Sprintf("class %s (in %s) cannot access class %s (in %s) because %s", from.JavaName(), reader, c.JavaName(), owner, reason)
}

// mayAccessMember applies JVMS 5.4.4 to a member that holder declares and that was looked up in named.
func (s *System) mayAccessMember(t *thread.Thread, from, named, holder *layout.Class, access layout.Access) bool {
	switch {
	case access.Has(layout.AccPublic) || from == nil || from == holder || from.Is(layout.ClassUnchecked):
		return true
	case access.Has(layout.AccPrivate):
		if from.Package.ID() == holder.Package.ID() && s.NestHost(t, from) == s.NestHost(t, holder) {
			return true
		}
	case from.Package.ID() == holder.Package.ID():
		return true
	case access.Has(layout.AccProtected) && from.IsSubtypeOf(holder):
		if access.Has(layout.AccStatic) || named == holder || from.IsSubtypeOf(named) || named.IsSubtypeOf(from) {
			return true
		}
	}
	return s.isLenient(from, holder)
}

// NestHost returns the host of c's nest. That is c itself if the one that it names cannot be loaded or does not own it.
func (s *System) NestHost(t *thread.Thread, c *layout.Class) *layout.Class {
	if host := c.NestHost.Get(); host != nil {
		return host
	}
	host := c
	if index := classfile.Index(Attribute(c, classfile.AttrNestHost)); index != 0 && !c.Is(layout.ClassHidden) {
		named := s.TryResolveClass(t, c, index)
		if named != nil && named.Package.ID() == c.Package.ID() && listsClass(named, Attribute(named, classfile.AttrNestMembers), c) {
			host = named
		}
	}
	c.NestHost.CompareAndSwap(nil, host)
	return c.NestHost.Get()
}

// nestProblems returns what to add to the refusal of a private member, if either class has been denied the nest that it names.
func (s *System) nestProblems(t *thread.Thread, from, holder *layout.Class, access layout.Access) (text string) {
	for _, c := range [...]*layout.Class{from, holder} {
		index := classfile.Index(Attribute(c, classfile.AttrNestHost))
		if !access.Has(layout.AccPrivate) || index == 0 || c.Is(layout.ClassHidden) || s.NestHost(t, c) != c {
			continue
		}
		host, reason := ResolvedClass(c, index), "current type is not listed as a nest member"
		if host == nil {
			text += fmt.Sprintf("), (Nest host resolution of %s with host %s failed", c.JavaName(), dotted(c.Pool.Symbol(index).String()))
			continue
		}
		if host.Package.ID() != c.Package.ID() {
			reason = "types are in different packages"
		}
		text += fmt.Sprintf("), (Type %s (loader: %s) is not a nest member of type %s (loader: %s): %s",
			c.JavaName(), loaderName(t, c.Loader.Get()), host.JavaName(), loaderName(t, host.Loader.Get()), reason)
	}
	return text
}
