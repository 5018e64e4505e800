package heap

import "cortado/runtime/layout"

// Roots is a set of references, outside the heap, that keep objects alive.
type Roots interface {
	// VisitRoots passes each place to visit exactly once. visit accepts null, and has updated the place by the time
	// it returns, so the place may be a temporary. A collection may call VisitRoots more than once. Unless full is set, it
	// may leave out places for which [Heap.IsYoung] is false.
	VisitRoots(full bool, visit func(*layout.Ref))
}

// WeakRoots is a table of references that do not keep objects alive.
type WeakRoots interface {
	// VisitWeakRoots passes each place to survives exactly once, which updates it, or makes it null and returns false
	// if the object is dead. It must not look at the objects. Unless full is set, it may leave out places for which
	// [Heap.IsYoung] is false.
	VisitWeakRoots(full bool, survives func(*layout.Ref) bool)
}

// An Unloader forgets dead classes.
type Unloader interface {
	// Unload is called at the end of a full collection, with the world still stopped. The classes' mirrors are gone,
	// and nothing in the heap refers to the classes.
	Unload(dead []*layout.Class)
}

// AddRoots registers roots. Globals.Roots and pinned objects need no registering.
func (h *Heap) AddRoots(r Roots) {
	h.lock.Lock()
	defer h.lock.Unlock()
	h.roots = append(h.roots, r)
}

// AddWeakRoots registers a weak table.
func (h *Heap) AddWeakRoots(r WeakRoots) {
	h.lock.Lock()
	defer h.lock.Unlock()
	h.weakRoots = append(h.weakRoots, r)
}

// AddUnloader registers an Unloader. The last one added is called first, so the one that frees the classes'
// metadata, being the first to exist, is the last to be called.
func (h *Heap) AddUnloader(u Unloader) {
	h.lock.Lock()
	defer h.lock.Unlock()
	h.unloaders = append(h.unloaders, u)
}

// VisitRoots passes visit the places of all roots but the pinned objects. The world must be stopped.
func (h *Heap) VisitRoots(visit func(*layout.Ref)) { h.visitRoots(true, visit) }

func (h *Heap) visitRoots(full bool, visit func(*layout.Ref)) {
	globals := h.memory.Globals()
	for i := range globals.Roots {
		visit(&globals.Roots[i])
	}
	for _, r := range h.roots {
		r.VisitRoots(full, visit)
	}
}

func (h *Heap) visitWeakRoots(full bool, survives func(*layout.Ref) bool) {
	for _, r := range h.weakRoots {
		r.VisitWeakRoots(full, survives)
	}
}
