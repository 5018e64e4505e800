package class

import (
	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

var loaderLockMap = thread.RefField{Class: loaderClass, Name: "parallelLockMap"}

func (s *System) newLoader(role layout.LoaderRole) *layout.Loader {
	mutable := s.memory.NewArena()
	l := layout.New[layout.Loader](mutable)
	l.Role = role
	l.MutableArena.Set(mutable)
	l.Arena.Set(mutable)
	if l.IsPermanent() { // it may be saved in an image
		l.Arena.Set(s.memory.NewArena())
	}
	l.Unnamed.Loader.Set(l)
	return l
}

// LoaderOf returns the record of a ClassLoader, or the boot loader's for nil. It is no safepoint.
func (s *System) LoaderOf(t *thread.Thread, object *layout.Object) *layout.Loader {
	if l := s.knownLoader(object); l != nil {
		return l
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	l := s.knownLoader(object)
	if l == nil {
		l = s.newLoader(roleOf(object.Class()))
		l.Object, l.Parallel = object.Ref(), loaderLockMap.Get(t, object) != nil
		l.Next.Set(s.tables.Loaders.Get())
		s.tables.Loaders.Set(l)
		s.tables.Fields.LoaderRecord.Set(object, int32(layout.IDOf(l)))
	}
	return l
}

func (s *System) knownLoader(object *layout.Object) *layout.Loader {
	if object == nil {
		return s.boot
	}
	return layout.ID[layout.Loader](s.tables.Fields.LoaderRecord.Get(object)).In(s.memory)
}

// LoaderObject returns the ClassLoader, or nil for the boot loader.
func (s *System) LoaderObject(l *layout.Loader) *layout.Object { return s.memory.Object(l.Object) }

func (s *System) keptArray(l *layout.Loader) *layout.Object {
	if l == s.boot {
		return s.memory.Object(s.globals.Roots[layout.RootBootLoader])
	}
	return s.tables.Fields.LoaderKept.Get(s.LoaderObject(l))
}

// kept returns the object for which keep gave a number, or nil for zero.
func (s *System) kept(l *layout.Loader, number uint32) *layout.Object {
	if number == 0 {
		return nil
	}
	return s.keptArray(l).At(int(number - 1))
}

// keep makes an object live as long as a loader does, and returns a number for it.
func (s *System) keep(t *thread.Thread, l *layout.Loader, o *layout.Object) uint32 {
	defer t.ReleaseHandles(t.MarkHandles())
	held := t.Handle(o)
	var larger *layout.Object
	for {
		if number := s.tryKeep(l, held.Get(), larger); number != 0 {
			return number
		}
		larger = t.NewPrimitiveArray(bytecode.Ref, 2*int(l.Kept)+2)
	}
}

func (s *System) tryKeep(l *layout.Loader, o, larger *layout.Object) uint32 {
	s.lock.Lock()
	defer s.lock.Unlock()
	array, count := s.keptArray(l), int(l.Kept)
	if array == nil || array.Len() == count {
		if larger == nil || larger.Len() <= count {
			return 0
		}
		for i := range count {
			larger.SetAt(i, array.At(i))
		}
		if array = larger; l == s.boot {
			s.globals.Roots[layout.RootBootLoader] = array.Ref()
		} else {
			s.tables.Fields.LoaderKept.Set(s.LoaderObject(l), array)
		}
	}
	array.SetAt(count, o)
	l.Kept++
	return l.Kept
}

func (s *System) lookupLocked(l *layout.Loader, name string, hash uint32) *layout.Class {
	for row := range l.Dictionary.Matches(hash) {
		if c := layout.ID[layout.Class](row.Value).In(s.memory); c.Name.Get().String() == name {
			return c
		}
	}
	return nil
}

// Initiated returns the class, not an array, for which l has been recorded as an initiating loader, or nil.
func (s *System) Initiated(l *layout.Loader, name string) *layout.Class {
	hash := hashText(name)
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.lookupLocked(l, name, hash)
}

// enter records l as an initiating loader of c, unless it has a class of that name already. It returns the class that
// stands, and throws if that would break a loader constraint.
func (s *System) enter(t *thread.Thread, l *layout.Loader, c *layout.Class) *layout.Class {
	if !c.IsPermanent() {
		s.keep(t, l, c.MirrorObject())
	}
	standing, required := s.tryEnter(l, c)
	if required != nil {
		throwBrokenConstraint(t, l, c, required)
	}
	return standing
}

func (s *System) tryEnter(l *layout.Loader, c *layout.Class) (standing, required *layout.Class) {
	name := c.Name.Get()
	s.lock.Lock()
	defer s.lock.Unlock()
	if standing = s.lookupLocked(l, name.String(), name.Hash); standing != nil {
		return standing, nil
	}
	if l.Constraints.Len() > 0 {
		if required = s.requiredLocked(l, name.String(), name.Hash, nil); required != nil && required != c {
			return nil, required
		}
	}
	l.Dictionary.Add(l.MutableArena.Get(), name.Hash, uint32(layout.IDOf(c)))
	if c.Loader.Get() == l {
		s.listLocked(c)
	}
	return c, nil
}

// listLocked adds a class to those that its loader has defined.
func (s *System) listLocked(c *layout.Class) {
	l := c.Loader.Get()
	c.Next.Set(l.Classes.Get())
	l.Classes.Set(c)
	if !c.IsArray() {
		s.tables.Loaded++
		s.registerLocked(c)
	}
}
