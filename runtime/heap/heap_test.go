package heap

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"
	"time"

	"cortado/runtime/layout"
)

// A shadow is what an object of a random graph must hold. The object's identity hash is its index.
type shadow struct {
	length int
	edges  map[int]int // by slot
}

// A graph is changed at random, in the heap and in Go alike.
type graph struct {
	*world
	random  *rand.Rand
	shadows []shadow
	ids     []int // of the roots
}

func newGraph(w *world) *graph {
	return &graph{w, rand.New(rand.NewPCG(1, 2)), make([]shadow, 1), make([]int, len(w.roots))}
}

func idOf(o *layout.Object) int {
	if o == nil {
		return 0
	}
	return int(o.Mark.Load() >> layout.MarkHashShift)
}

func (g *graph) slots(o *layout.Object) int {
	switch o.Class() {
	case g.node:
		return 2
	case g.array:
		return o.Len()
	}
	return 0
}

func (g *graph) edge(o *layout.Object, slot int) *layout.Object {
	if o.Class().IsArray() {
		return o.At(slot)
	}
	return (nodeLeft + layout.RefOffset(4*slot)).Get(o)
}

func (g *graph) newObject() *layout.Object {
	id, length := len(g.shadows), g.random.IntN(40)
	if g.random.IntN(60) == 0 {
		length = g.random.IntN(1 << g.random.IntN(18))
	}
	var o *layout.Object
	switch g.random.IntN(5) {
	case 0:
		o = g.newArray(g.array, length)
	case 1:
		o = g.newArray(g.longs, length)
		for i, v := range layout.Elements[int64](o) {
			if v != 0 {
				g.Fatalf("element %d of a new array is %d", i, v)
			}
			layout.Elements[int64](o)[i] = int64(id + i)
		}
	default:
		o = g.newNode(id)
	}
	o.Mark.Store(uint32(id<<layout.MarkHashShift | id&3))
	g.shadows = append(g.shadows, shadow{length, map[int]int{}})
	return o
}

// step stores a new object, or a root, at the end of a random path.
func (g *graph) step() {
	value := g.newObject()
	if g.random.IntN(4) == 0 {
		value = g.root(g.random.IntN(len(g.roots)))
	}
	i := g.random.IntN(len(g.roots))
	o := g.root(i)
	if o == nil || g.slots(o) == 0 || g.random.IntN(2000) == 0 {
		g.roots[i], g.ids[i] = value.Ref(), idOf(value)
		return
	}
	slot := g.random.IntN(g.slots(o))
	for target := g.edge(o, slot); target != nil && g.slots(target) > 0 && g.random.IntN(30) > 0; target = g.edge(o, slot) {
		o, slot = target, g.random.IntN(g.slots(target))
	}
	if o.Class().IsArray() {
		o.SetAt(slot, value)
	} else {
		(nodeLeft + layout.RefOffset(4*slot)).Set(o, value)
	}
	g.shadows[idOf(o)].edges[slot] = idOf(value)
}

func (g *graph) check() {
	seen := map[int]*layout.Object{}
	var todo []*layout.Object
	expect := func(o *layout.Object, id int) {
		if idOf(o) != id || seen[id] != nil && seen[id] != o {
			g.Fatalf("found object %d, or a second copy, in place of %d", idOf(o), id)
		}
		if o != nil && seen[id] == nil {
			seen[id], todo = o, append(todo, o)
		}
	}
	for i := range g.roots {
		expect(g.root(i), g.ids[i])
	}
	for i := 0; i < len(todo); i++ {
		o, id := todo[i], idOf(todo[i])
		intact := int(o.Mark.Load()&3) == id&3
		if o.Class() == g.node {
			intact = intact && nodeID.Get(o) == int64(id)
		} else if intact = intact && o.Len() == g.shadows[id].length; o.Class() == g.longs && o.Len() > 0 {
			intact = intact && layout.Elements[int64](o)[o.Len()-1] == int64(id+o.Len()-1)
		}
		if !intact {
			g.Fatalf("object %d is damaged", id)
		}
		for slot, target := range g.shadows[id].edges {
			expect(g.edge(o, slot), target)
		}
	}
}

func (g *graph) run(rounds, steps int) {
	for round := range rounds {
		for range steps {
			g.step()
		}
		if round%3 == 2 {
			g.full()
		}
		g.check()
	}
	g.verify()
}

func TestRandomGraphsSurvive(t *testing.T) {
	for name, c := range map[string]Config{
		"serial":     {MaxSize: 512 << 20},
		"parallel":   {MaxSize: 512 << 20, Workers: 4, YoungSize: 24 << 20},
		"tiny young": {MaxSize: 512 << 20, Workers: 2, YoungSize: 400 << 10},
	} {
		t.Run(name, func(t *testing.T) { newGraph(newWorld(t, c)).run(7, 30_000) })
	}
}

// A large old space with few gaps stays where it is, while what it refers to moves.
func TestDenseOldSpaceKeepsItsReferences(t *testing.T) {
	const count, megabyte = 1_500_000, 1 << 20
	for _, workers := range [...]int{1, 4} {
		w := newWorld(t, Config{MaxSize: 512 << 20, Workers: workers})
		w.roots[0] = w.newArray(w.array, count).Ref()
		want := make([]int64, count) // the ID of each node's left child
		for i := range count {
			n := w.newNode(i)
			w.root(0).SetAt(i, n)
		}
		w.full()
		random := rand.New(rand.NewPCG(3, 4))
		for round := range 4 {
			for range count / 400 {
				i, id := random.IntN(count), 1+random.IntN(count)
				child := w.newNode(id)
				if w.root(0).SetAt(random.IntN(count), nil); w.root(0).At(i) == nil {
					continue
				}
				if near := w.root(0).At(min(i+random.IntN(3000), count-1)); round%2 == 1 && near != nil {
					child = near
				}
				nodeLeft.Set(w.root(0).At(i), child)
				want[i] = nodeID.Get(child)
			}
			w.full()
			w.verify()
			for i := range count {
				if n := w.root(0).At(i); n != nil && (nodeID.Get(n) != int64(i) || want[i] != 0 && nodeID.Get(nodeLeft.Get(n)) != want[i]) {
					t.Fatalf("round %d: node %d has changed", round, i)
				}
			}
		}
		loose := w.old.size()
		w.collect(Request{Cause: CauseLastResort})
		if kept := loose - w.old.size(); kept == 0 || kept > 2*megabyte {
			t.Errorf("%d bytes of garbage were kept in %d", kept, loose)
		}
	}
}

func TestStressMovesEverything(t *testing.T) {
	w := newWorld(t, Config{MaxSize: 64 << 20, Stress: 50})
	newGraph(w).run(3, 1000)
	if s := w.Statistics(); s.Young.Count < 50 || s.Full.Count < 25 {
		t.Errorf("%d young and %d full collections in 3000 allocations", s.Young.Count, s.Full.Count)
	}
	w.roots[0] = w.newNode(1).Ref()
	for range 3 {
		stale := w.root(0)
		if w.full(); stale == w.root(0) || nodeID.Get(stale) == 1 {
			t.Error("a stale reference still works")
		}
	}
}

func TestVerifyFindsAMissedCardMark(t *testing.T) {
	w := newWorld(t, Config{MaxSize: 64 << 20})
	w.roots[0] = w.newNode(1).Ref()
	w.full()
	young := w.newNode(2)
	*nodeLeft.Address(w.root(0)) = young.Ref()
	defer func() {
		if message := fmt.Sprint(recover()); !regexp.MustCompile("offset 16 of a Test .* without a card mark").MatchString(message) {
			t.Error(message)
		}
	}()
	w.verify()
}

func TestDeepAndWideShapes(t *testing.T) {
	w := newWorld(t, Config{MaxSize: 256 << 20, Workers: 3})
	const length = 1_000_000
	w.roots[31] = w.newArray(w.array, length).Ref()
	for i := range length {
		n := w.newNode(i)
		nodeLeft.Set(n, w.root(30))
		w.roots[30] = n.Ref()
		w.root(31).SetAt(i, n)
	}
	w.newTree(18)
	w.full()
	n := w.root(30)
	for i := length - 1; i >= 0; i, n = i-1, nodeLeft.Get(n) {
		if nodeID.Get(n) != int64(i) || w.root(31).At(i) != n {
			t.Fatalf("node %d is wrong", i)
		}
	}
	if got := countTree(w.root(18)); got != 1<<19-1 {
		t.Errorf("the tree has %d nodes", got)
	}
}

func TestLargeArraysStayPutAndDieYoung(t *testing.T) {
	w := newWorld(t, Config{MaxSize: 256 << 20})
	kept := w.newArray(w.longs, 1<<17)
	w.roots[0] = kept.Ref()
	for range 200 {
		w.newArray(w.longs, 1<<17)
	}
	if s := w.Statistics(); s.Full.Count > 0 || s.Peak.Total().Used > 16<<20 {
		t.Errorf("%d full collections, and a peak of %d", s.Full.Count, s.Peak.Total().Used)
	}
	if w.full(); w.root(0) != kept {
		t.Error("the array moved")
	}
}

func TestReferenceStrengths(t *testing.T) {
	for name, collect := range map[string]func(*world){"young": (*world).young, "full": (*world).full} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, Config{MaxSize: 64 << 20})
			w.roots[0] = w.newNode(7).Ref()
			w.weak = []layout.Ref{w.roots[0]}
			w.newReference(w.weakRef, 1, 0)
			w.newReference(w.final, 2, 0)
			w.newReference(w.phantom, 3, 0)
			expect := func(pending int, kept ...bool) {
				t.Helper()
				collect(w)
				var got []bool
				for _, o := range []*layout.Object{referent.Get(w.root(1)), referent.Get(w.root(2)), referent.Get(w.root(3)), w.memory.Object(w.weak[0])} {
					got = append(got, o != nil && nodeID.Get(o) == 7)
				}
				if n := w.takePending(); n != pending || !slices.Equal(got, kept) {
					t.Errorf("%d pending; weak, final, phantom and table kept: %v", n, got)
				}
			}
			expect(0, true, true, true, true)
			w.roots[0] = 0
			expect(2, false, true, true, true)
			collect = (*world).full
			expect(0, false, true, true, true)
			referent.Set(w.root(2), nil)
			expect(1, false, false, false, false)
		})
	}
}

func TestSoftReferencesYieldToAgeAndNeed(t *testing.T) {
	w := newWorld(t, Config{MaxSize: 16 << 20, SoftLifePerMB: time.Hour})
	for i := 1; i <= 2; i++ {
		w.roots[0] = w.newArray(w.longs, 1<<19).Ref()
		w.newReference(w.soft, i, 0)
	}
	w.roots[0] = 0
	timestamp.Set(w.root(1), -(100 * time.Hour).Milliseconds())
	if w.full(); referent.Get(w.root(1)) != nil || referent.Get(w.root(2)) == nil {
		t.Error("only the idle reference should be cleared")
	}
	if w.newArray(w.longs, 13<<17) == nil || referent.Get(w.root(2)) != nil {
		t.Error("the other should make room")
	}
}

func TestExhaustionIsPromptAndRecoverable(t *testing.T) {
	const limit = 16 << 20
	for _, length := range []int{10, 3000, 200_000} {
		w := newWorld(t, Config{MaxSize: limit, Workers: 2})
		for range 2 {
			held := 0
			for a := w.newArray(w.array, length); a != nil; a = w.newArray(w.array, length) {
				a.SetAt(0, w.root(0))
				w.roots[0], held = a.Ref(), held+int(a.Size())
			}
			if held < limit*9/10 || held > limit+graceSize || w.newArray(w.longs, 100) == nil {
				t.Errorf("length %d: held %d bytes, or no room is left for an error", length, held)
			}
			w.roots[0] = 0
		}
		if n := w.Statistics().Full.Count; n > 30 {
			t.Errorf("length %d: %d full collections", length, n)
		}
	}
}

func TestClassesLiveByTheirInstancesAndSubclasses(t *testing.T) {
	w := newWorld(t, Config{MaxSize: 64 << 20})
	super, sub, unused := w.define(layout.ShapeInstance, 8), w.define(layout.ShapeInstance, 8), w.define(layout.ShapeInstance, 8)
	sub.Super.Set(super)
	for _, c := range []*layout.Class{super, sub, unused} {
		w.Disown(c.MirrorObject())
	}
	firstStatic.Set(super.MirrorObject(), w.newNode(5))
	w.roots[0] = w.allocate(sub, 8).Ref()
	w.young()
	w.full()
	if !slices.Equal(w.dead, []*layout.Class{unused}) || nodeID.Get(firstStatic.Get(super.MirrorObject())) != 5 {
		t.Errorf("%d classes died, or a static field did", len(w.dead))
	}
	w.roots[0] = 0
	top := w.pinned.top
	if w.full(); len(w.dead) != 3 {
		t.Errorf("%d classes died", len(w.dead))
	}
	if c := w.define(layout.ShapeInstance, 8); w.pinned.top != top || firstStatic.Get(c.MirrorObject()) != nil {
		t.Error("a dead mirror's memory was not cleared and reused")
	}
}

func TestAnImageRunsInAnotherHeap(t *testing.T) {
	config := Config{MaxSize: 256 << 20, Workers: 2}
	g := newGraph(newWorld(t, config))
	g.run(1, 30_000)
	g.Retire(&g.thread)
	image := g.Freeze()
	g.check()

	from, to := g.world, newEmptyWorld(t, config)
	records := []Extent{{layout.GlobalsStart, layout.InterpreterStart}, {layout.MetadataStart, layout.MetadataStart + 1<<20}}
	for _, e := range append(records, image.Extents()...) {
		copy(to.bytes(e), from.bytes(e))
	}
	to.Adopt(image)
	copy(to.roots, from.roots)
	to.node, to.longs, to.array = layout.IDOf(from.node).In(to.memory), layout.IDOf(from.longs).In(to.memory), layout.IDOf(from.array).In(to.memory)
	g.world = to
	if r := to.roots[0]; !to.IsImmortal(r) {
		t.Errorf("%#x is not in the image", r)
	}
	firstStatic.Set(to.node.MirrorObject(), to.newNode(9))
	g.run(6, 10_000)
	if nodeID.Get(firstStatic.Get(to.node.MirrorObject())) != 9 {
		t.Error("a static field of the image was lost")
	}
}

func TestLogAndCounts(t *testing.T) {
	var lines []string
	w := newWorld(t, Config{MaxSize: 64 << 20, Log: func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }})
	for i := range 1000 {
		w.newNode(i)
	}
	if got := AllocatedBy(&w.thread); got != 24_000 {
		t.Errorf("allocated %d bytes", got)
	}
	w.young()
	w.full()
	for i, pattern := range []string{`GC\(0\) Pause Young \(Allocation Failure\)`, `GC\(1\) Pause Full \(System.gc\(\)\)`} {
		if !regexp.MustCompile(`^` + pattern + ` 0M->0M\(\d+M\) \d+\.\d{3}ms$`).MatchString(lines[i]) {
			t.Error(lines[i])
		}
	}
}

func benchmarkTree(b *testing.B, collect func(*world)) {
	const depth = 19
	for _, workers := range []int{1, 2} {
		b.Run(fmt.Sprint(workers), func(b *testing.B) {
			w := newWorld(b, Config{MaxSize: 4 << 30, InitialSize: 2 << 30, YoungSize: 256 << 20, Workers: workers})
			best := time.Hour
			for b.Loop() {
				w.newTree(depth)
				start := time.Now()
				collect(w)
				best = min(best, time.Since(start))
			}
			b.ReportMetric(float64(best)/(2<<depth), "ns/object")
		})
	}
}

func BenchmarkYoung(b *testing.B) { benchmarkTree(b, (*world).young) }
func BenchmarkFull(b *testing.B)  { benchmarkTree(b, (*world).full) }
