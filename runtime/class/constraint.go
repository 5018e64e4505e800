package class

import (
	"strings"

	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

// Loader constraints (JVMS 5.3.4) are a graph. Each loader lists, for a name, the class that it must give or the other
// loaders that it must agree with. Edges to a dead loader or class are dropped, as no value can pass through those.

// requiredLocked returns the class that a loader has given, or must give, for a name, or nil if it is still free to choose.
func (s *System) requiredLocked(l *layout.Loader, name string, hash uint32, seen map[*layout.Loader]bool) *layout.Class {
	if c := s.lookupLocked(l, name, hash); c != nil {
		return c
	}
	for row := range l.Constraints.Matches(hash) {
		constraint := layout.ID[layout.Constraint](row.Value).In(s.memory)
		if constraint.Name.Get().String() != name {
			continue
		}
		c := constraint.Class.Get()
		if other := constraint.Other.Get(); c == nil && !seen[other] {
			if seen == nil {
				seen = map[*layout.Loader]bool{l: true}
			}
			seen[other] = true
			c = s.requiredLocked(other, name, hash, seen)
		}
		if c != nil {
			return c
		}
	}
	return nil
}

// constrain makes two loaders agree on a name from now on, and reports whether they can.
func (s *System) constrain(name string, a, b *layout.Loader) bool {
	if strings.HasPrefix(name, "java/") { // only the JDK's loaders may define it, and one of them does
		return true
	}
	hash := hashText(name)
	s.lock.Lock()
	defer s.lock.Unlock()
	ofA, ofB := s.requiredLocked(a, name, hash, nil), s.requiredLocked(b, name, hash, nil)
	if ofA == nil {
		s.addConstraintLocked(a, name, ofB, b)
	}
	if ofB == nil {
		s.addConstraintLocked(b, name, ofA, a)
	}
	return ofA == ofB || ofA == nil || ofB == nil
}

func (s *System) addConstraintLocked(l *layout.Loader, name string, c *layout.Class, other *layout.Loader) {
	hash := hashText(name)
	for row := range l.Constraints.Matches(hash) {
		if old := layout.ID[layout.Constraint](row.Value).In(s.memory); old.Name.Get().String() == name && old.Other.Get() == other {
			return
		}
	}
	constraint := layout.New[layout.Constraint](l.MutableArena.Get())
	constraint.Name.Set(privateSymbol(l.Arena.Get(), name))
	if constraint.Class.Set(c); c == nil {
		constraint.Other.Set(other)
	}
	l.Constraints.Add(l.MutableArena.Get(), hash, uint32(layout.IDOf(constraint)))
}

// constrainDescriptor makes the loaders of two classes agree on each class in a field or method descriptor. It returns
// the name of one on which they cannot, or "".
func (s *System) constrainDescriptor(descriptor string, a, b *layout.Class) string {
	first, second := a.Loader.Get(), b.Loader.Get()
	if first == second {
		return ""
	}
	for {
		start := strings.IndexByte(descriptor, bytecode.Ref.Letter())
		if start < 0 {
			return ""
		}
		var name string
		if name, descriptor, _ = strings.Cut(descriptor[start+1:], ";"); !s.constrain(name, first, second) {
			return name
		}
	}
}

// constrainOverrides imposes the constraints of preparation (JVMS 5.4.2).
func (s *System) constrainOverrides(t *thread.Thread, c *layout.Class) {
	if c.IsInterface() || c.Super.Get() == nil || c.Is(layout.ClassInImage) || !meetsOtherLoader(c) {
		return
	}
	check := func(table string, selected, overridden *layout.Method) {
		holder, other := selected.Holder.Get(), overridden.Holder.Get()
		if name := s.constrainDescriptor(selected.Descriptor.Get().String(), holder, other); name != "" {
			t.Throwf(linkageError, "loader constraint violation for class %s: when selecting %s method %s the class loader %s of the "+
				"selected method's type %s and the class loader %s for its super type %s have different Class objects for the type %s "+
				"used in the signature (%s; %s)", c.JavaName(), table, describeMethod(holder, selected), loaderName(t, holder.Loader.Get()),
				holder.JavaName(), loaderName(t, other.Loader.Get()), other.JavaName(), dotted(name), whereIs(t, holder, true), whereIs(t, other, true))
		}
	}
	inherited := c.Super.Get().VTable()
	for slot := range inherited {
		if m := c.VTable()[slot].Get(); m != inherited[slot].Get() {
			check("overriding", m, inherited[slot].Get())
		}
	}
	for each := range hashedSupertypes(c) {
		if !each.IsInterface() || c.Super.Get().IsSubtypeOf(each) && !declaresAny(c, each) {
			continue
		}
		methods := each.Methods.Slice()
		for i := range methods {
			if m := &methods[i]; isVirtual(m) && namesOutside(m.Descriptor.Get().String()) {
				if selected, _ := signatureOf(m).selectFrom(c); selected != nil {
					check("implementing", selected, m)
				}
			}
		}
	}
}

// meetsOtherLoader reports whether c has a supertype from another loader whose methods could lead to a constraint.
func meetsOtherLoader(c *layout.Class) bool {
	meets := func(super *layout.Class) bool {
		return super.Is(layout.ClassNamesOutside) && super.Loader.ID() != c.Loader.ID()
	}
	for super := c.Super.Get(); super != nil; super = super.Super.Get() {
		if meets(super) {
			return true
		}
	}
	for super := range hashedSupertypes(c) {
		if meets(super) {
			return true
		}
	}
	return false
}

// declaresAny reports whether c declares a method of an interface, or has interfaces that may bring default methods.
func declaresAny(c, of *layout.Class) bool {
	methods := c.Methods.Slice()
	for i := range methods {
		if signatureOf(&methods[i]).declaredBy(of) != nil {
			return true
		}
	}
	return c.Interfaces.Length > 0
}

// namesOutside reports whether a descriptor may name a class on which two loaders could disagree.
func namesOutside(descriptor string) bool {
	return strings.Count(descriptor, ";") != strings.Count(descriptor, "Ljava/")
}

func (s *System) dropDeadConstraints() {
	for l := s.tables.Loaders.Get(); l != nil; l = l.Next.Get() {
		l.Constraints.Update(func(value uint32) uint32 {
			constraint := layout.ID[layout.Constraint](value).In(s.memory)
			if c := constraint.Class.Get(); c != nil && c.Is(layout.ClassDead) || c == nil && isDead(constraint.Other.Get()) {
				return 0
			}
			return value
		})
	}
}

func throwBrokenConstraint(t *thread.Thread, l *layout.Loader, c, required *layout.Class) {
	t.Throwf(linkageError, "loader constraint violation: loader %s wants to load %s %s. A different %s with the same name was "+
		"previously loaded by %s. (%s)", loaderName(t, l), kindOf(c), c.JavaName(), kindOf(required),
		loaderName(t, required.Loader.Get()), whereIs(t, required, true))
}
