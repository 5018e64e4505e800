package class

import (
	"bytes"
	"slices"

	"cortado/frontend/bytecode"
	"cortado/frontend/classfile"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

// Redefining a class changes none of its records, so frames that are running its old code go on undisturbed. The new
// file becomes a revision: a Class that has its own pool and methods but shares the original's mirror, and that nothing
// can name. Each method whose code differs then forwards its calls to its revision.

// A Redefinition is a class with a new file for it.
type Redefinition struct {
	Class *layout.Class
	File  []byte
}

// IsModifiable reports whether a class can be redefined.
func IsModifiable(c *layout.Class) bool {
	return !c.IsArray() && !c.Is(layout.ClassPrimitive|layout.ClassHidden)
}

// Redefine gives classes new method bodies: all of them, or none if it throws. It does not call Hooks.Transform. The
// files must have the same supertypes, fields and methods as before. Reflection still shows the first file's annotations.
func (s *System) Redefine(t *thread.Thread, redefinitions []Redefinition) {
	revisions := make([]*layout.Class, len(redefinitions))
	for i, r := range redefinitions {
		if !IsModifiable(r.Class) {
			t.Throw("java/lang/instrument/UnmodifiableClassException", r.Class.JavaName())
		}
		s.Link(t, r.Class)
		revisions[i] = s.revise(t, r.Class, r.File)
	}
	t.StopTheWorld(func() {
		for i, r := range redefinitions {
			methods := r.Class.Methods.Slice()
			for j := range methods {
				if m, revised := &methods[j], &revisions[i].Methods.Slice()[j]; !sameCode(m.Current(), revised) {
					m.Replace(revised)
				}
			}
		}
		if s.Hooks.Redefined != nil {
			s.Hooks.Redefined()
		}
	})
}

func (s *System) revise(t *thread.Thread, c *layout.Class, data []byte) *layout.Class {
	b := s.newBuilder()
	defer b.release()
	b.Definition, b.inImage = Definition{Loader: c.Loader.Get(), Name: c.Name.Get().String(), Nest: s.NestHost(t, c)}, false
	b.parse(t, data)
	if change := b.alignWith(c); change != "" {
		t.Throw("java/lang/UnsupportedOperationException", "class redefinition failed: attempted to "+change)
	}
	if b.vm.Options.Verify {
		b.verify(t, c)
	}
	revision := b.buildAnew(t)
	b.settleIn(t, revision)
	revision.Mirror = c.Mirror
	revision.State.Store(layout.ClassInitialized)
	setResolved(revision, b.file.This, c)

	slots := int(revision.Pool.Slotted.Length + revision.Pool.Sites.Length)
	objects := s.globals.ArrayClasses[bytecode.Ref].Get()
	array := t.AllocatePinned(objects.ArraySize(slots))
	array.SetLen(slots)
	array.SetClass(objects)
	revision.Pool.FirstSlot = layout.RefOffset(layout.OffsetOf(array) + layout.ArrayElements - layout.OffsetOf(c.MirrorObject()))
	s.keep(t, b.Loader, array)
	s.vm.Heap.Disown(array)
	return revision
}

// alignWith gives the builder c's surroundings, and puts the file's methods in c's order. It returns what the file tries
// to change that cannot be, or "".
func (b *builder) alignWith(c *layout.Class) (change string) {
	f := &b.file
	b.pkg, b.super, b.interfaces = c.Package.Get(), c.Super.Get(), slices.AppendSeq(b.interfaces[:0], c.DirectInterfaces())
	if b.super != nil && b.super.Name.Get().String() != f.SuperName() || !slices.EqualFunc(b.interfaces, slices.Collect(f.Interfaces.All()),
		func(each *layout.Class, index uint16) bool { return each.Name.Get().String() == f.Text(index) }) {
		return "change superclass or interfaces"
	}
	if (layout.Access(f.Flags)^c.Access)&classFlags&^layout.Access(classfile.Super) != 0 {
		return "change the class modifiers"
	}
	if !b.hasFields(c.Fields.Slice()) {
		return "change the schema (add/remove fields)"
	}
	ordered := make([]classfile.Member, c.Methods.Length)
	for _, member := range f.Methods {
		m := newSignature(b.FindSymbol(f.Utf8(member.Name)), b.FindSymbol(f.Utf8(member.Descriptor))).declaredBy(c)
		if m == nil {
			return "add a method"
		}
		if m.Access != layout.Access(member.Flags)&methodFlags && m.Name.Get().String() != initializerName {
			return "change method modifiers"
		}
		ordered[MethodIndex(m)] = member
	}
	if len(f.Methods) != len(ordered) {
		return "delete a method"
	}
	f.Methods = ordered
	return ""
}

func (b *builder) hasFields(fields []layout.Field) bool {
	for len(fields) > 0 && fields[len(fields)-1].Access.Has(layout.AccInjected) {
		fields = fields[:len(fields)-1]
	}
	if len(fields) != len(b.file.Fields) {
		return false
	}
	for i, member := range b.file.Fields {
		if f := &fields[i]; f.Access != layout.Access(member.Flags)&fieldFlags ||
			f.Name.Get().String() != b.file.Utf8(member.Name) || f.Descriptor.Get().String() != b.file.Utf8(member.Descriptor) {
			return false
		}
	}
	return true
}

// sameCode reports whether two methods are sure to behave alike, so that the first can stay, with its profile.
func sameCode(a, b *layout.Method) bool {
	if !bytes.Equal(a.Bytecode.Slice(), b.Bytecode.Slice()) || !slices.Equal(a.Handlers.Slice(), b.Handlers.Slice()) ||
		!slices.Equal(a.Lines.Slice(), b.Lines.Slice()) {
		return false
	}
	first, second := &a.Holder.Get().Pool, &b.Holder.Get().Pool
	for _, handler := range a.Handlers.Slice() {
		if !sameEntry(first, second, handler.CatchType) {
			return false
		}
	}
	for in := range bytecode.Instructions(a.Bytecode.Slice()) {
		if in.Op.Is(bytecode.UsesPool) && !sameEntry(first, second, in.Index) {
			return false
		}
	}
	return true
}

func sameEntry(a, b *layout.ConstantPool, index uint16) bool {
	tag := a.Tag(index)
	if tag != b.Tag(index) {
		return false
	}
	switch tag {
	case classfile.TagFieldref, classfile.TagMethodref, classfile.TagInterfaceMethodref:
		name, descriptor := a.NameAndType(index)
		return newSignature(name, descriptor) == newSignature(b.NameAndType(index)) && a.Symbol(a.First(index)) == b.Symbol(b.First(index))
	case classfile.TagMethodHandle, classfile.TagDynamic, classfile.TagInvokeDynamic:
		return false
	default:
		return a.Bits(index) == b.Bits(index)
	}
}
