package heap

import (
	"testing"

	"cortado/runtime/layout"
)

// The fields of the test classes.
const (
	nodeID    layout.Offset[int64] = 8
	nodeLeft  layout.RefOffset     = 16
	nodeRight layout.RefOffset     = 20

	referent   layout.RefOffset     = 8
	next       layout.RefOffset     = 12
	discovered layout.RefOffset     = 16
	timestamp  layout.Offset[int64] = 24

	firstStatic layout.RefOffset     = 16
	clock       layout.Offset[int64] = 24
)

// A world is a heap with one thread, some made-up classes and a table of roots.
type world struct {
	testing.TB
	*Heap
	thread layout.Thread
	arena  *layout.Arena
	roots  []layout.Ref
	weak   []layout.Ref
	dead   []*layout.Class

	mirror, node, longs, array *layout.Class
	soft, weakRef, final       *layout.Class
	phantom                    *layout.Class
}

func newEmptyWorld(t testing.TB, c Config) *world {
	t.Helper()
	m, err := layout.Reserve()
	if err != nil {
		t.Fatal(err)
	}
	h, err := New(m, c)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.Release)
	t.Cleanup(h.Close)
	w := &world{TB: t, Heap: h, roots: make([]layout.Ref, 64)}
	h.AddRoots(w)
	h.AddWeakRoots(w)
	h.AddUnloader(w)
	return w
}

func newWorld(t testing.TB, c Config) *world {
	t.Helper()
	w := newEmptyWorld(t, c)
	w.arena = w.memory.NewArena()
	w.mirror = w.define(layout.ShapeMirror, 16)
	w.node = w.define(layout.ShapeInstance, 24, layout.RefRun{Start: nodeLeft, Count: 2})
	w.longs, w.array = w.define(layout.ShapePrimitiveArray, 0), w.define(layout.ShapeRefArray, 0)
	w.longs.ElementShift, w.array.ElementShift = 3, 2

	g := w.globals()
	g.ReferenceReferent, g.ReferenceDiscovered = referent, discovered
	reference := w.define(layout.ShapeInstance, 24)
	w.declare(reference, map[string]uint32{"next": uint32(next)})
	for i, c := range []**layout.Class{&w.soft, &w.weakRef, &w.final, &w.phantom} {
		*c = w.define(layout.ShapeSoft+layout.Shape(i), 32, layout.RefRun{Start: next, Count: 2})
		(*c).Super.Set(reference)
		(*c).Display[2].Set(*c)
	}
	w.declare(w.soft, map[string]uint32{"clock": uint32(clock), "timestamp": uint32(timestamp)})
	return w
}

func (w *world) symbol(text string) *layout.Symbol {
	s := layout.NewWithTrailing[layout.Symbol, byte](w.arena, len(text))
	s.Length = uint32(copy(layout.Trailing[byte](s, len(text)), text))
	return s
}

func (w *world) define(shape layout.Shape, size uint32, runs ...layout.RefRun) *layout.Class {
	c := layout.New[layout.Class](w.arena)
	c.Shape, c.InstanceSize, c.StaticRefs = shape, size, layout.RefRun{Start: firstStatic, Count: 2}
	c.Name.Set(w.symbol("Test"))
	c.SetRefRuns(layout.Clone(w.arena, runs))
	mirror := w.AllocatePinned(32)
	mirror.SetClass(c)
	if w.mirror != nil {
		mirror.SetClass(w.mirror)
	}
	mirror.SetMirrored(c)
	c.Mirror = mirror.Ref()
	return c
}

func (w *world) declare(c *layout.Class, offsets map[string]uint32) {
	fields := layout.NewSlice[layout.Field](w.arena, len(offsets))
	c.Fields.Set(fields)
	for name, offset := range offsets {
		fields[0].Name.Set(w.symbol(name))
		fields[0].Offset = offset
		fields = fields[1:]
	}
}

func (w *world) VisitRoots(_ bool, visit func(*layout.Ref)) {
	for i := range w.roots {
		visit(&w.roots[i])
	}
}

func (w *world) VisitWeakRoots(_ bool, survives func(*layout.Ref) bool) {
	for i := range w.weak {
		survives(&w.weak[i])
	}
}

func (w *world) Unload(dead []*layout.Class) { w.dead = append(w.dead, dead...) }

func (w *world) root(i int) *layout.Object { return w.memory.Object(w.roots[i]) }

func (w *world) collect(r Request) bool {
	w.Retire(&w.thread)
	return w.Collect(r)
}

func (w *world) young() { w.collect(Request{}) }
func (w *world) full()  { w.collect(Request{Cause: CauseExplicit}) }

// allocate does what generated code and the thread package do. It returns nil if the heap is full.
func (w *world) allocate(c *layout.Class, size uintptr) *layout.Object {
	var o *layout.Object
	if t := &w.thread; t.AllocTop+uint64(size/wordSize) <= t.AllocEnd {
		o = w.memory.Object(layout.Ref(t.AllocTop))
		t.AllocTop += uint64(size / wordSize)
	}
	for o == nil {
		if o = w.Allocate(&w.thread, size); o == nil && !w.collect(Request{Size: size}) {
			return nil
		}
	}
	o.SetClass(c)
	return o
}

func (w *world) newNode(id int) *layout.Object {
	o := w.allocate(w.node, 24)
	nodeID.Set(o, int64(id))
	return o
}

func (w *world) newArray(c *layout.Class, length int) *layout.Object {
	o := w.allocate(c, c.ArraySize(length))
	if o != nil {
		o.SetLen(length)
	}
	return o
}

// newReference makes roots[at] a Reference to roots[to].
func (w *world) newReference(c *layout.Class, at, to int) {
	o := w.allocate(c, 32)
	referent.Set(o, w.root(to))
	w.roots[at] = o.Ref()
}

// newTree makes roots[depth] a complete binary tree, with the roots below it as scratch.
func (w *world) newTree(depth int) {
	n := w.newNode(depth)
	w.roots[depth] = n.Ref()
	for _, side := range [...]layout.RefOffset{nodeLeft, nodeRight} {
		if depth > 0 {
			w.newTree(depth - 1)
			side.Set(w.root(depth), w.root(depth-1))
			w.roots[depth-1] = 0
		}
	}
}

func countTree(n *layout.Object) int {
	if n == nil {
		return 0
	}
	return 1 + countTree(nodeLeft.Get(n)) + countTree(nodeRight.Get(n))
}

// takePending empties the pending list, and returns its length.
func (w *world) takePending() (n int) {
	head := &w.globals().Roots[layout.RootPendingReferences]
	for r := w.memory.Object(*head); r != nil; n++ {
		rest := discovered.Get(r)
		discovered.Set(r, nil)
		r = rest
	}
	*head = 0
	return n
}
