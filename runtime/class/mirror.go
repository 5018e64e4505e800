package class

import (
	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

// makeMirror gives a class its java.lang.Class object, which is a root until it is disowned.
func (s *System) makeMirror(t *thread.Thread, c *layout.Class) *layout.Object {
	mirror := t.AllocatePinned(uintptr(c.MirrorSize))
	mirror.SetMirrored(c)
	mirror.SetClass(s.globals.ClassClass.Get())
	c.Mirror = mirror.Ref()
	fields := &s.tables.Fields
	fields.MirrorLoader.Set(mirror, s.LoaderObject(c.Loader.Get()))
	fields.MirrorModule.Set(mirror, s.ModuleObject(c.Module()))
	if s.vm.Release.MirrorHoldsFacts {
		fields.MirrorModifiers.Set(mirror, uint16(c.Modifiers))
		fields.MirrorPrimitive.Set(mirror, c.Is(layout.ClassPrimitive))
	}
	return mirror
}

// disown lets the collector unload c, if it is not permanent, once the current service has ended.
func (s *System) disown(t *thread.Thread, c *layout.Class) {
	if !c.IsPermanent() {
		s.vm.Heap.Disown(t.Handle(c.MirrorObject()).Get())
	}
}

// DomainOf returns a class's ProtectionDomain, or nil.
func (s *System) DomainOf(c *layout.Class) *layout.Object {
	return s.tables.Fields.MirrorDomain.Get(c.MirrorObject())
}

// adoptSurroundings gives a class that has no file the loader, arenas and package of another.
func (s *System) adoptSurroundings(c, other *layout.Class) {
	c.Loader.Set(other.Loader.Get())
	c.Arena.Set(other.Arena.Get())
	c.MutableArena.Set(other.MutableArena.Get())
	c.Package.Set(other.Package.Get())
	c.State.Store(layout.ClassInitialized)
	s.layOutMirror(c)
}

func (s *System) newPrimitive(t *thread.Thread, kind bytecode.Kind) *layout.Class {
	c := layout.New[layout.Class](s.boot.MutableArena.Get())
	c.Name.Set(s.Symbol(kind.String()))
	c.Access = layout.AccPublic | layout.AccFinal | layout.AccAbstract
	c.Modifiers, c.Traits, c.ElementKind, c.Depth = c.Access, layout.ClassPrimitive, kind, layout.DisplayDepth
	c.SetFingerprint(uint64(kind) + 1)
	s.adoptSurroundings(c, s.globals.ObjectClass.Get())
	s.placeInHierarchy(c, nil, nil, nil)
	s.makeMirror(t, c)
	return c
}

// ArrayOf returns the class of arrays of element, which is not void.
func (s *System) ArrayOf(t *thread.Thread, element *layout.Class) *layout.Class {
	if c := element.ArrayClass.Get(); c != nil {
		return c
	}
	needThread(t)
	c := s.newArrayClass(element)
	s.tables.Fields.MirrorComponent.Set(s.makeMirror(t, c), element.MirrorObject())
	s.disown(t, c)
	s.lock.Lock()
	defer s.lock.Unlock()
	if element.ArrayClass.CompareAndSwap(nil, c) {
		s.listLocked(c)
	}
	return element.ArrayClass.Get()
}

func (s *System) newArrayClass(element *layout.Class) *layout.Class {
	const visibility = layout.AccPublic | layout.AccPrivate | layout.AccProtected
	object := s.globals.ObjectClass.Get()
	c := layout.NewWithTrailing[layout.Class, layout.Link[layout.Method]](element.MutableArena.Get(), int(object.VTableLength))
	c.VTableLength = object.VTableLength
	for i := range c.VTable() {
		c.VTable()[i].Set(object.VTable()[i].Get())
	}
	c.Name.Set(privateSymbol(element.Arena.Get(), "["+element.Descriptor()))
	c.Shape, c.ElementKind = layout.ShapeRefArray, bytecode.Ref
	if element.Is(layout.ClassPrimitive) {
		c.Shape, c.ElementKind = layout.ShapePrimitiveArray, element.ElementKind
	}
	for 1<<c.ElementShift < c.ElementKind.Size() {
		c.ElementShift++
	}
	c.Element.Set(element)
	c.Access = element.Access&layout.AccPublic | layout.AccFinal | layout.AccAbstract
	c.Modifiers = element.Modifiers&visibility | layout.AccFinal | layout.AccAbstract
	c.Traits = layout.ClassCloneable | element.Traits&layout.ClassOwnArena
	c.SetFingerprint(element.Fingerprint()*31 + '[')
	s.adoptSurroundings(c, element)
	s.placeInHierarchy(c, object, []*layout.Class{s.tables.Cloneable.Get(), s.tables.Serializable.Get()}, nil)
	return c
}
