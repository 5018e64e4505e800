package class

import (
	"slices"

	"cortado/frontend/classfile"
	"cortado/frontend/verify"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

// A claim says that a thread is linking or initialising a class, and that others must wait.
type claim struct {
	class *layout.Class
	owner *thread.Thread
	done  chan struct{} // made by the first thread that waits
}

// claim waits until no other thread has a claim on c. It then makes one, if c is in the given state and t has none.
func (s *System) claim(t *thread.Thread, c *layout.Class, state layout.ClassState) bool {
	for {
		s.lock.Lock()
		at := slices.IndexFunc(s.claims, func(each claim) bool { return each.class == c })
		linked := state == layout.ClassLoaded && c.State.Load() != state // linking must never wait for an initialiser
		if at < 0 || s.claims[at].owner == t || linked {
			claimed := at < 0 && c.State.Load() == state
			if claimed {
				s.claims = append(s.claims, claim{class: c, owner: t})
			}
			s.lock.Unlock()
			return claimed
		}
		if s.claims[at].done == nil {
			s.claims[at].done = make(chan struct{})
		}
		done := s.claims[at].done
		s.lock.Unlock()
		t.Blocking(func() { <-done })
	}
}

// settle ends the claim on c, and leaves c in a state.
func (s *System) settle(c *layout.Class, state layout.ClassState) {
	s.lock.Lock()
	defer s.lock.Unlock()
	c.State.Store(state)
	at := slices.IndexFunc(s.claims, func(each claim) bool { return each.class == c })
	if done := s.claims[at].done; done != nil {
		close(done)
	}
	s.claims = slices.Delete(s.claims, at, at+1)
}

// Link verifies and prepares a class, after its supertypes (JVMS 5.4), unless that has been done.
func (s *System) Link(t *thread.Thread, c *layout.Class) {
	if c.State.Load() != layout.ClassLoaded {
		return
	}
	needThread(t)
	supertypes := make([]*layout.Class, 0, 8)
	if super := c.Super.Get(); super != nil {
		supertypes = append(supertypes, super)
	}
	supertypes = slices.AppendSeq(supertypes, c.DirectInterfaces())
	for _, super := range supertypes {
		s.Link(t, super)
	}
	if c.Is(layout.ClassUnverified) {
		s.verify(t, c)
	}
	s.constrainOverrides(t, c)
	entries := layout.NewSlice[layout.Subtype](c.MutableArena.Get(), len(supertypes))
	if !s.claim(t, c, layout.ClassLoaded) {
		return
	}
	defer s.settle(c, layout.ClassLinked)
	s.locked(func() {
		if s.Hooks.Transform == nil {
			delete(s.files, c)
		}
		for i, super := range supertypes {
			entries[i].Class.Set(c)
			entries[i].Next.Set(super.Subtypes.Get())
			super.Subtypes.Set(&entries[i])
		}
	})
	if s.Hooks.Linked != nil {
		s.Hooks.Linked(t, c)
	}
}

func (s *System) verify(t *thread.Thread, c *layout.Class) {
	data := s.File(c)
	if data == nil { // another thread has linked it meanwhile
		return
	}
	b := s.newBuilder()
	defer b.release()
	throwFileError(t, b.file.Parse(data, classfile.Options{}))
	b.verify(t, c)
}

func (b *builder) verify(t *thread.Thread, c *layout.Class) {
	throwFileError(t, verify.Class(&b.file, hierarchy{b.System, t, c, b.file.ClassName()}))
}

// A hierarchy answers the verifier's questions about one class.
type hierarchy struct {
	*System
	thread *thread.Thread
	class  *layout.Class
	name   string // in its file
}

func (h hierarchy) load(name string) *layout.Class {
	if name == h.name {
		return h.class
	}
	return h.LoadFrom(h.thread, h.class, name)
}

// IsInterface implements [verify.Hierarchy].
func (h hierarchy) IsInterface(class string) bool { return h.load(class).IsInterface() }

// IsSubclass implements [verify.Hierarchy].
func (h hierarchy) IsSubclass(class, super string) bool {
	wanted := h.load(super)
	return !wanted.IsInterface() && h.load(class).IsSubtypeOf(wanted) || class == super
}

// Superclass implements [verify.Hierarchy].
func (h hierarchy) Superclass(class string) string {
	return h.load(class).Super.Get().Name.Get().String()
}

// IsProtected implements [verify.Hierarchy].
func (h hierarchy) IsProtected(class, name, descriptor string) bool {
	super := h.class.Super.Get()
	for super != nil && super.Name.Get().String() != class {
		super = super.Super.Get()
	}
	if super == nil {
		return false
	}
	wanted := newSignature(h.FindSymbol(name), h.FindSymbol(descriptor))
	foreign := func(access layout.Access, holder *layout.Class) bool {
		return access.Has(layout.AccProtected) && holder.Package.ID() != h.class.Package.ID()
	}
	if descriptor[0] == '(' {
		m := wanted.inSuperclasses(super)
		return m != nil && foreign(m.Access, m.Holder.Get())
	}
	f := wanted.field(super)
	return f != nil && foreign(f.Access, f.Holder.Get())
}
