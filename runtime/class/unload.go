package class

import (
	"cortado/frontend/classfile"
	"cortado/runtime/layout"
	"cortado/runtime/options"
)

// isDead reports whether the collector has found a loader unreachable.
func isDead(l *layout.Loader) bool { return l.Object == 0 && l.Role != layout.LoaderBoot }

// Unload implements [heap.Unloader]. It frees the dead classes' metadata, and that of dead loaders.
func (s *System) Unload(dead []*layout.Class) {
	s.lock.Lock()
	defer s.lock.Unlock()
	supertypes, loaders := map[*layout.Class]bool{}, map[*layout.Loader]bool{}
	var arenas []*layout.Arena
	for _, c := range dead {
		c.Traits |= layout.ClassDead
		loaders[c.Loader.Get()] = true
		if c.IsArray() {
			continue
		}
		s.forget(c)
		supertypes[c.Super.Get()] = true
		for each := range c.DirectInterfaces() {
			supertypes[each] = true
		}
		if c.Is(layout.ClassOwnArena) {
			arenas = append(arenas, c.Arena.Get())
		}
	}
	for super := range supertypes {
		unlink(&super.Subtypes, func(e *layout.Subtype) (*layout.Link[layout.Subtype], bool) {
			return &e.Next, e.Class.Get().Is(layout.ClassDead)
		})
	}
	for l := range loaders {
		unlink(&l.Classes, func(c *layout.Class) (*layout.Link[layout.Class], bool) {
			if c.Is(layout.ClassDead) && !c.IsArray() {
				s.tables.Unloaded++
			}
			return &c.Next, c.Is(layout.ClassDead)
		})
	}
	arenas = append(arenas, s.dropDeadLoaders()...)
	for _, c := range dead {
		s.returnSymbolsLocked(&c.Pool)
	}
	for _, a := range arenas {
		a.Free()
	}
}

func (s *System) forget(c *layout.Class) {
	delete(s.files, c)
	s.unregisterLocked(c)
	s.tables.Unloadable--
	if o := s.vm.Options; o.Logging(options.LogClassUnload) {
		o.Logf(options.LogClassUnload, "unloading class %s", classfile.ToUTF8(c.JavaName()))
	}
}

// dropDeadLoaders removes every mention of the dead loaders, and returns their arenas.
func (s *System) dropDeadLoaders() (arenas []*layout.Arena) {
	mentioned := false
	unlink(&s.tables.Loaders, func(l *layout.Loader) (*layout.Link[layout.Loader], bool) {
		if isDead(l) {
			arenas, mentioned = append(arenas, l.MutableArena.Get()), mentioned || l.InEdges
		}
		return &l.Next, isDead(l)
	})
	if len(arenas) > 0 {
		s.dropDeadConstraints()
	}
	for l := s.tables.Loaders.Get(); l != nil && mentioned; l = l.Next.Get() {
		for p := range s.packagesLocked(l) {
			s.dropDeadEdges(&p.ExportedTo)
			s.dropDeadEdges(&p.Module.Get().Reads)
		}
	}
	return arenas
}

func (s *System) dropDeadEdges(list *layout.Link[layout.ModuleEdge]) {
	unlink(list, func(e *layout.ModuleEdge) (*layout.Link[layout.ModuleEdge], bool) {
		return &e.Next, isDead(e.Module.Get().Loader.Get())
	})
}

// unlink takes out of a list the elements for which visit, which also gives an element's link to the next, says so.
func unlink[T any](head *layout.Link[T], visit func(*T) (next *layout.Link[T], remove bool)) {
	for element := head.Get(); element != nil; element = head.Get() {
		if next, remove := visit(element); remove {
			head.Set(next.Get())
		} else {
			head = next
		}
	}
}
