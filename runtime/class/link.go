package class

import (
	"slices"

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
}
