package class

import (
	"iter"
	"math/bits"
	"slices"

	"cortado/frontend/classfile"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

const (
	constructorName = "<init>"
	initializerName = "<clinit>"
)

// A signature is the name and descriptor of a member.
type signature struct{ name, descriptor layout.ID[layout.Symbol] }

func signatureOf(m *layout.Method) signature { return signature{m.Name.ID(), m.Descriptor.ID()} }

func newSignature(name, descriptor *layout.Symbol) signature {
	return signature{layout.IDOf(name), layout.IDOf(descriptor)}
}

func (s signature) hash() int {
	return int((uint32(s.name)*31 + uint32(s.descriptor)) * 0x9e3779b1 >> 14)
}

// newMethodTable hashes the methods of a class that has too many to search.
func newMethodTable(a *layout.Arena, methods []layout.Method) []uint16 {
	const fewMethods = 8
	if len(methods) <= fewMethods {
		return nil
	}
	table := layout.NewSlice[uint16](a, 1<<bits.Len(uint(len(methods)*3/2)))
	for i := range methods {
		at := signatureOf(&methods[i]).hash()
		for table[at&(len(table)-1)] != 0 {
			at++
		}
		table[at&(len(table)-1)] = uint16(i + 1)
	}
	return table
}

func (s signature) among(methods []layout.Method, table []uint16) *layout.Method {
	if len(table) == 0 {
		for i := range methods {
			if signatureOf(&methods[i]) == s {
				return &methods[i]
			}
		}
		return nil
	}
	for at := s.hash(); table[at&(len(table)-1)] != 0; at++ {
		if m := &methods[table[at&(len(table)-1)]-1]; signatureOf(m) == s {
			return m
		}
	}
	return nil
}

// declaredBy returns the method that c itself declares, or nil.
func (s signature) declaredBy(c *layout.Class) *layout.Method {
	return s.among(c.Methods.Slice(), c.MethodTable.Slice())
}

// isVirtual reports whether m can override and be overridden, if it is not final.
func isVirtual(m *layout.Method) bool {
	return !m.Access.Has(layout.AccStatic|layout.AccPrivate) && m.Name.Get().String() != constructorName
}

func isPackagePrivate(m *layout.Method) bool {
	return !m.Access.Has(layout.AccPublic | layout.AccProtected | layout.AccPrivate)
}

func overridableFrom(m *layout.Method, p *layout.Package) bool {
	return !isPackagePrivate(m) || m.Holder.Get().Package.Get() == p
}

// buildDispatch gives methods their DispatchIndex and fills b.vtable. Only classes' methods are in a vtable: a call
// that resolves to an interface's method is an interface call, whatever its opcode. It returns an interface's RowLength.
func (b *builder) buildDispatch() (rowLength uint32) {
	b.vtable = b.vtable[:0]
	if b.file.Flags.Has(classfile.Interface) {
		for i := range b.methods {
			if m := &b.methods[i]; isVirtual(m) {
				m.DispatchIndex = int32(rowLength)
				rowLength++
			}
		}
		return rowLength
	}
	if b.super != nil {
		inherited := b.super.VTable()
		for slot := range inherited {
			b.vtable = append(b.vtable, b.override(inherited[slot].Get(), slot))
		}
	}
	for i := range b.methods {
		m := &b.methods[i]
		if m.DispatchIndex == layout.NoDispatch && isVirtual(m) && !m.Access.Has(layout.AccFinal) && !b.file.Flags.Has(classfile.Final) {
			m.DispatchIndex = int32(len(b.vtable))
			b.vtable = append(b.vtable, m)
		}
	}
	return 0
}

// override returns what a slot that holds inherited in the superclass holds in the new class (JVMS 5.4.5).
func (b *builder) override(inherited *layout.Method, slot int) *layout.Method {
	m := signatureOf(inherited).among(b.methods, b.methodTable)
	if m == nil || !isVirtual(m) {
		return inherited
	}
	for c := b.super; c != nil && slot < int(c.VTableLength); c = c.Super.Get() {
		if !overridableFrom(c.VTable()[slot].Get(), b.pkg) {
			continue
		}
		// Calls of m may share the slot only if whatever overrides the one overrides the other.
		if !isPackagePrivate(m) || isPackagePrivate(inherited) && c == b.super {
			m.DispatchIndex = int32(slot)
		}
		return m
	}
	return inherited
}

// placeInHierarchy fills in a class's supertypes. It returns scratch, grown, for the next call.
func (s *System) placeInHierarchy(c, super *layout.Class, interfaces, scratch []*layout.Class) []*layout.Class {
	c.Super.Set(super)
	direct := layout.NewSlice[layout.Link[layout.Class]](c.Arena.Get(), len(interfaces))
	for i, each := range interfaces {
		direct[i].Set(each)
	}
	c.Interfaces.Set(direct)
	c.Hash = c.Name.Get().Hash
	if super != nil {
		for i := range c.Display {
			c.Display[i].Set(super.Display[i].Get())
		}
		c.Depth = min(super.Depth+1, layout.DisplayDepth)
		scratch = slices.AppendSeq(scratch, hashedSupertypes(super))
	}
	if c.IsInterface() || c.IsArray() {
		c.Depth = layout.DisplayDepth
	}
	for _, each := range interfaces {
		scratch = slices.AppendSeq(scratch, hashedSupertypes(each))
	}
	if c.Depth < layout.DisplayDepth {
		c.Display[c.Depth].Set(c)
	} else if !c.IsArray() {
		scratch = append(scratch, c)
	}
	slices.SortFunc(scratch, func(a, b *layout.Class) int { return int(layout.IDOf(b)) - int(layout.IDOf(a)) })
	scratch = slices.Compact(scratch)
	s.hashSupertypes(c, scratch)
	return scratch
}

func (s *System) hashSupertypes(c *layout.Class, supertypes []*layout.Class) {
	if len(supertypes) == 0 {
		c.Supertypes.First.Set(s.tables.NoSupertypes.Get())
		c.Supertypes.Length = 1
		return
	}
	rows := layout.NewSlice[layout.Supertype](c.MutableArena.Get(), 1<<bits.Len(uint(len(supertypes)*3/2)))
	for _, each := range supertypes {
		at := int(each.Hash)
		for rows[at&(len(rows)-1)].Class.ID() != 0 {
			at++
		}
		rows[at&(len(rows)-1)].Class.Set(each)
		rows[at&(len(rows)-1)].Methods.Set(s.tables.NoMethods.Get())
	}
	c.Supertypes.Set(rows)
}

// hashedSupertypes yields the interfaces and deep classes that c is a subtype of, c itself among them.
func hashedSupertypes(c *layout.Class) iter.Seq[*layout.Class] {
	return func(yield func(*layout.Class) bool) {
		rows := c.Supertypes.Slice()
		for i := range rows {
			if each := rows[i].Class.Get(); each != nil && !yield(each) {
				return
			}
		}
	}
}

// maximallySpecific returns the methods of c's superinterfaces that no other one of them overrides (JVMS 5.4.3.3).
func (s signature) maximallySpecific(c *layout.Class, found []*layout.Method) []*layout.Method {
	for each := range hashedSupertypes(c) {
		if !each.IsInterface() {
			continue
		}
		m := s.declaredBy(each)
		if m == nil || !isVirtual(m) || slices.ContainsFunc(found, func(o *layout.Method) bool { return o.Holder.Get().IsSubtypeOf(each) }) {
			continue
		}
		found = append(slices.DeleteFunc(found, func(o *layout.Method) bool { return each.IsSubtypeOf(o.Holder.Get()) }), m)
	}
	return found
}

func isAbstract(m *layout.Method) bool { return m.Access.Has(layout.AccAbstract) }

// inInterfaces returns the one maximally specific method that has a body, or else any maximally specific one, or nil.
// Conflict says that several have a body.
func (s signature) inInterfaces(c *layout.Class) (m *layout.Method, conflict bool) {
	var room [4]*layout.Method
	for _, each := range s.maximallySpecific(c, room[:0]) {
		switch {
		case m == nil || isAbstract(m):
			m = each
		case !isAbstract(each):
			return m, true
		}
	}
	return m, false
}

// selectFrom is the search of JVMS 5.4.6, for a method of an interface.
func (s signature) selectFrom(receiver *layout.Class) (m *layout.Method, conflict bool) {
	for c := receiver; c != nil; c = c.Super.Get() {
		if m := s.declaredBy(c); m != nil && isVirtual(m) {
			return m, false
		}
	}
	return s.inInterfaces(receiver)
}

// Select returns the method that a virtual or interface call of resolved runs on an instance of exactly the class
// receiver, or nil if that call throws. Any goroutine may use it.
func Select(receiver *layout.Class, resolved *layout.Method) *layout.Method {
	holder, m := resolved.Holder.Get(), resolved
	switch {
	case !receiver.IsSubtypeOf(holder):
		return nil
	case resolved.DispatchIndex == layout.NoDispatch || receiver.IsInterface():
	case holder.IsInterface():
		var conflict bool
		if m, conflict = signatureOf(resolved).selectFrom(receiver); conflict || !m.Access.Has(layout.AccPublic) {
			return nil
		}
	default:
		m = receiver.VTable()[resolved.DispatchIndex].Get()
	}
	if isAbstract(m) {
		return nil
	}
	return m
}

// SelectMethod is like [Select], but throws what the call would. For an interface's method it fills in the receiver's
// row, as layout.ServiceSelectInterface must.
func (s *System) SelectMethod(t *thread.Thread, receiver *layout.Class, resolved *layout.Method) *layout.Method {
	holder := resolved.Holder.Get()
	var row *layout.Supertype
	if holder.IsInterface() && resolved.DispatchIndex != layout.NoDispatch {
		if row = receiver.Supertype(holder); row != nil {
			if m := row.MethodSlice()[resolved.DispatchIndex].Get(); m != nil {
				return m
			}
		}
	}
	m := Select(receiver, resolved)
	if m == nil {
		ThrowUnselectable(t, receiver, resolved)
	}
	if row != nil {
		if unused := s.tables.NoMethods.Get(); row.Methods.Get() == unused {
			fresh := layout.NewSlice[layout.Link[layout.Method]](receiver.MutableArena.Get(), int(holder.RowLength))
			row.Methods.CompareAndSwap(unused, &fresh[0])
		}
		row.MethodSlice()[resolved.DispatchIndex].Set(m)
	}
	return m
}
