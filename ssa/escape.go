package ssa

// Partial escape analysis. An allocation starts out virtual: its fields are just values, and loads, stores, locks and tests
// on it vanish. It is allocated, with all its fields stored at once, only on the paths where it escapes. States describe it
// until then, for deoptimisation to allocate.
//
// The pass walks the blocks in order, keeping a table of the objects that are live. It first makes trial walks, which change
// nothing. A trial guesses that objects stay virtual around loops, and that wherever one must be allocated there is a state
// to allocate it in. Each wrong guess is written down as a restriction, and the trial is repeated. The first walk without a wrong
// guess is then made again in earnest.

import "slices"

const (
	maxTrials        = 8
	maxTracked       = 48 // objects at one point
	maxVirtualLength = 16
)

// An object is an allocation, or a phi of virtual objects.
type object struct {
	value    *Value // that stands for it in the graph
	template *Value // an allocation like it
	shape    *shape
	lastUse  int32 // the index of the last block that may use it

	// Restrictions.
	neverVirtual bool
	realLocks    bool     // it is allocated before it is locked
	beforeLoops  []*Block // the headers of the loops before which it is allocated
}

// A shape lists the places that are stored to in virtual objects of one class.
type shape struct {
	slots  []Slot
	stores []*Value // one for each slot, to copy
}

type shapeKey struct {
	op    Op
	class Symbol
}

// A tracked is an object's condition at one point.
type tracked struct {
	*object
	fields []*Value // by slot, nil for zero; never changed in place
	real   *Value   // nil while it is virtual
	locks  int
}

// A point is what is known at one place in the walk.
type point struct {
	objects []tracked
	resume  *State // a state from which nothing has been done that could not be done again, or nil
}

func (p *point) find(o *object) *tracked {
	for i := range p.objects {
		if p.objects[i].object == o {
			return &p.objects[i]
		}
	}
	return nil
}

func (t *tracked) field(slot int) *Value {
	if slot >= 0 && slot < len(t.fields) {
		return t.fields[slot]
	}
	return nil
}

type escaper struct {
	f      *Func
	trial  bool
	failed bool
	// unfinished says that the last run allocated some object after all; onEdge, that it did so where paths meet.
	unfinished, onEdge bool
	cuts               int       // Func.cuts after that run
	known              []*object // by value, for an allocation or phi that has been considered
	alias              []*object // by value: the object that it is in this walk
	lastUse            []int32   // by value
	shapes             map[shapeKey]*shape
	points             []point // by block: at its end
	headers            []point // by block: at the start of a loop header
	phis               []loopPhi
	values             []*Value
	tables             slab[tracked]
	walkers            slab[walker]
	describer          describer
	merger             merger
	allocates          []bool // by block: whether it has an allocation that may be virtual
}

// escape removes allocations, or moves them to where their objects escape.
func escape(f *Func, _ *Options) {
	e := &f.scratch.escaper
	e.f, e.unfinished, e.onEdge, e.cuts = f, false, false, f.cuts
	if f.Irreducible || !e.findAllocations() {
		return
	}
	e.trial, e.known = true, Zeroed(e.known, f.numValues)
	e.shapes = map[shapeKey]*shape{}
	e.findLastUses()
	for range maxTrials {
		if e.walk(); !e.failed {
			e.trial = false
			e.describer.reset(f)
			e.walk()
			f.stale = true
			return
		}
	}
}

// escapeAgain finds the objects that escaped only on paths, or into values, that the first round has shown to be dead.
func escapeAgain(f *Func, o *Options) {
	if e := &f.scratch.escaper; e.unfinished {
		if cleanUp(f, o); f.cuts != e.cuts || e.onEdge {
			tidy(f, o)
			escape(f, o)
		}
	}
}

func (e *escaper) findAllocations() (found bool) {
	e.allocates = Zeroed(e.allocates, e.f.numBlocks)
	for _, b := range e.f.Blocks {
		e.allocates[b.ID] = slices.ContainsFunc(b.Values, virtualizable)
		found = found || e.allocates[b.ID]
	}
	return found
}

func virtualizable(v *Value) bool {
	if !v.IsAllocation() && v.Op != OpBox || v.Is(FlagEscapes) {
		return false
	}
	return v.Op != OpNewArray || v.Args[0].Op == OpConstClass && v.Args[1].IsConst() && uint64(v.Args[1].Aux) <= maxVirtualLength
}

// findLastUses finds for each reference the last block that it must live to, taking in any loop that uses it and is after it.
func (e *escaper) findLastUses() {
	f := e.f
	e.lastUse = Zeroed(e.lastUse, f.numValues)
	f.epoch++
	var use func(v *Value, b *Block)
	use = func(v *Value, b *Block) {
		if v == nil || v.Type != Ref {
			return
		}
		if v.Op == OpVirtual {
			(&State{Values: []*Value{v}}).EachValue(func(field *Value) { use(field, b) })
			return
		}
		last := b.Index
		for l := b.Loop; l != nil && !l.Contains(v.Block); l = l.Parent {
			last = l.Blocks[len(l.Blocks)-1].Index
		}
		e.lastUse[v.ID] = max(e.lastUse[v.ID], last)
	}
	for _, b := range slices.Backward(f.Blocks) {
		for _, phi := range b.Phis {
			for i, arg := range phi.Args {
				use(arg, b.Preds[i])
			}
		}
		for _, v := range b.Values {
			for _, arg := range v.Args {
				use(arg, b)
			}
			for s := v.State; s != nil && s.mark != f.epoch; s = s.Parent {
				s.mark = f.epoch
				for _, held := range s.Values {
					use(held, b)
				}
			}
		}
	}
}

func (e *escaper) walk() {
	f := e.f
	e.failed, e.phis = false, e.phis[:0]
	e.alias, e.points, e.headers = Zeroed(e.alias, len(e.known)), Zeroed(e.points, f.numBlocks), Zeroed(e.headers, f.numBlocks)
	e.tables.reset()
	e.walkers.reset()
	for _, b := range f.Blocks[1:] {
		p := &e.points[b.ID]
		if e.enter(b, p); len(p.objects) == 0 && !e.allocates[b.ID] && !b.endsLoop() {
			e.skip(b, p)
			continue
		}
		e.values = append(e.values[:0], b.Values...)
		if !e.trial {
			b.Values = b.Values[:0]
		}
		w := e.newWalker(p, b)
		for _, v := range e.values {
			if w.visit(v) && !e.trial {
				b.Values = append(b.Values, v)
			}
		}
		for _, succ := range b.Succs {
			if succ.Index <= b.Index {
				e.closeLoop(b, succ)
			}
		}
	}
}

func (b *Block) endsLoop() bool {
	return slices.ContainsFunc(b.Succs, func(succ *Block) bool { return succ.Index <= b.Index })
}

// skip passes a block in which no object is tracked, and whose checkpoints are therefore of no use.
func (e *escaper) skip(b *Block, p *point) {
	p.resume = nil
	if !e.trial {
		b.dropCheckpoints()
	}
}

// dropCheckpoints removes all but the one that starts a loop, and reports whether there were any.
func (b *Block) dropCheckpoints() (dropped bool) {
	for i, v := range b.Values {
		if v.Op == OpCheckpoint && (i > 0 || !b.IsHeader()) {
			v.Remove()
			dropped = true
		}
	}
	return dropped
}

func (e *escaper) newWalker(p *point, b *Block) *walker {
	w := &e.walkers.take(1)[0]
	w.escaper, w.point, w.block = e, p, b
	return w
}

// objectOf returns the object that a value is, or nil.
func (e *escaper) objectOf(v *Value) *object {
	if v == nil {
		return nil
	}
	if v = v.Resolved(); int(v.ID) < len(e.alias) {
		return e.alias[v.ID]
	}
	return nil
}

// virtual returns the entry of the object that v is, if that is virtual at p.
func (e *escaper) virtual(p *point, v *Value) *tracked {
	if o := e.objectOf(v); o != nil {
		if t := p.find(o); t != nil && t.real == nil {
			return t
		}
	}
	return nil
}

func (e *escaper) setAlias(v *Value, o *object) {
	e.alias[v.ID], o.lastUse = o, max(o.lastUse, e.lastUse[v.ID])
}

// consider returns the object for an allocation or phi, with the restrictions that earlier trials found.
func (e *escaper) consider(v, template *Value) *object {
	o := e.known[v.ID]
	if o == nil {
		o = &object{value: v}
		e.known[v.ID] = o
	}
	o.template, o.shape, o.lastUse = template, e.shapeOf(template), 0
	return o
}

func (e *escaper) shapeOf(template *Value) *shape {
	key := shapeKey{template.Op, template.Class}
	if e.shapes[key] == nil {
		e.shapes[key] = new(shape)
		if template.Op == OpBox {
			e.shapes[key].slots = []Slot{{int32(template.boxOffset()), template.Mem}}
		}
	}
	return e.shapes[key]
}
