package ssa

import "slices"

// A loopPhi carries one field of a virtual object around a loop.
type loopPhi struct {
	phi    *Value
	object *object
	slot   int
}

// enter sets p to what is known at the start of b.
func (e *escaper) enter(b *Block, p *point) {
	switch {
	case b.IsHeader():
		e.openLoop(b, p)
		e.headers[b.ID].objects = e.table(p.objects)
	case len(b.Preds) == 1:
		from := &e.points[b.Preds[0].ID]
		p.objects, p.resume = e.table(from.objects), from.resume
		for _, phi := range b.Phis {
			e.newWalker(p, b).load(phi, phi.Args[0])
		}
	default:
		e.merge(b, p)
	}
	e.dropDead(p, b)
}

// table returns a copy of a list of objects, with room for a few more.
func (e *escaper) table(objects []tracked) []tracked {
	if len(objects) == 0 {
		return nil
	}
	return append(e.tables.take(len(objects) + 2)[:0], objects...)
}

// dropDead keeps the objects that b or a later block uses, and those that they refer to.
func (e *escaper) dropDead(p *point, b *Block) {
	live := 0
	keep := func(i int) {
		p.objects[i], p.objects[live] = p.objects[live], p.objects[i]
		live++
	}
	for i := range p.objects {
		if p.objects[i].lastUse >= b.Index || p.objects[i].locks > 0 {
			keep(i)
		}
	}
	for next := 0; next < live && live < len(p.objects); next++ {
		if t := p.objects[next]; t.real == nil {
			for _, field := range t.fields {
				o := e.objectOf(field)
				if i := slices.IndexFunc(p.objects, func(t tracked) bool { return t.object == o }); i >= live {
					keep(i)
				}
			}
		}
	}
	p.objects = p.objects[:live]
}

// edge returns a walker for the end of pred, on the way to b.
func (e *escaper) edge(pred, b *Block) *walker {
	w := e.newWalker(&e.points[pred.ID], pred)
	w.finished = true
	switch {
	case len(pred.Succs) > 1: // the point is shared with other edges, and there is no place for an allocation
		w.point = &point{objects: e.table(w.objects)}
	case w.resume != nil || b.Index <= pred.Index || b.Values[0].Op != OpCheckpoint || len(w.objects) == 0:
	case e.trial:
		w.resume = b.Values[0].State
	default:
		w.resume = w.describe(e.f.EdgeState(pred, b))
	}
	return w
}

// A merger finds what is known where several edges meet.
type merger struct {
	*escaper
	block   *Block
	edges   []*walker
	joined  []joined
	changed bool
	inputs  []*tracked
}

// A joined is an object after a merge, with the value that it is on each edge.
type joined struct {
	*object
	inputs []*Value // nil if it is the same object on all
}

func (j joined) input(edge int) *Value {
	if j.inputs == nil {
		return j.value
	}
	return j.inputs[edge]
}

func (e *escaper) merge(b *Block, p *point) {
	if !slices.ContainsFunc(b.Preds, func(pred *Block) bool { return len(e.points[pred.ID].objects) > 0 }) {
		return
	}
	m := &e.merger
	m.escaper, m.block, m.edges = e, b, m.edges[:0]
	for _, pred := range b.Preds {
		m.edges = append(m.edges, e.edge(pred, b))
	}
	for m.changed = true; m.changed; {
		m.changed = false
		m.plan()
	}
	for _, j := range m.joined {
		p.objects = append(p.objects, m.join(j))
	}
	m.settlePhis()
}

// plan lists the objects that live on, and allocates on the edges those that cannot stay virtual.
func (m *merger) plan() {
	m.joined = m.joined[:0]
	for _, t := range m.edges[0].objects {
		if (t.lastUse >= m.block.Index || t.locks > 0) && m.onAllEdges(t.object) {
			m.keep(t.object)
		}
	}
	for _, phi := range m.block.Phis {
		if o := m.sameObject(phi.Args); o != nil {
			m.keep(o)
		}
	}
	for _, phi := range m.block.Phis {
		switch {
		case phi.Type != Ref || m.sameObject(phi.Args) != nil:
		case m.canJoin(phi):
			m.joined = append(m.joined, joined{m.known[phi.ID], phi.Args})
		default:
			m.materializeEach(phi.Args)
		}
	}
	for i := 0; i < len(m.joined); i++ {
		m.planFields(m.joined[i])
	}
}

func (m *merger) onAllEdges(o *object) bool {
	return !slices.ContainsFunc(m.edges, func(w *walker) bool { return w.find(o) == nil })
}

func (m *merger) keep(o *object) {
	if !m.isKept(o) {
		m.joined = append(m.joined, joined{object: o})
	}
}

func (m *merger) isKept(o *object) bool {
	return slices.ContainsFunc(m.joined, func(j joined) bool { return j.object == o })
}

// sameObject returns the object that all the values are, or nil.
func (e *escaper) sameObject(values []*Value) *object {
	o := e.objectOf(values[0])
	for _, v := range values[1:] {
		if e.objectOf(v) != o {
			return nil
		}
	}
	return o
}

func (m *merger) materializeEach(values []*Value) {
	for i, w := range m.edges {
		if m.virtual(w.point, values[i]) != nil {
			w.materialize(values[i])
			m.changed = true
		}
	}
}

// canJoin reports whether a phi can be a virtual object: its inputs are alike, and are used for nothing else from here on.
func (m *merger) canJoin(phi *Value) bool {
	var template *Value
	for i, w := range m.edges {
		t := m.virtual(w.point, phi.Args[i])
		if t == nil || m.isKept(t.object) || !w.isSoleUse(t, phi, i) || template != nil && !alike(template, t.template) {
			return false
		}
		template = t.template
	}
	return !m.consider(phi, template).neverVirtual
}

func alike(a, b *Value) bool {
	return a.Op == b.Op && a.Class == b.Class && (a.Op != OpNewArray || a.Args[1] == b.Args[1])
}

// isSoleUse reports whether no lock, virtual object or other phi refers to the object that a phi takes on an edge.
func (w *walker) isSoleUse(t *tracked, phi *Value, edge int) bool {
	isIt := func(v *Value) bool { return w.objectOf(v) == t.object }
	for _, other := range phi.Block.Phis {
		if other != phi && len(other.Args) > edge && isIt(other.Args[edge]) {
			return false
		}
	}
	for _, holder := range w.objects {
		if holder.real == nil && slices.ContainsFunc(holder.fields, isIt) {
			return false
		}
	}
	return t.locks == 0
}

// entries returns j's entry on each edge, and whether all of them are virtual. The next call reuses the slice.
func (m *merger) entries(j joined) (entries []*tracked, virtual bool) {
	entries, virtual = Zeroed(m.inputs, len(m.edges)), true
	m.inputs = entries
	for i, w := range m.edges {
		entries[i] = w.find(m.objectOf(j.input(i)))
		virtual = virtual && entries[i].real == nil
	}
	return entries, virtual
}

func (m *merger) fieldOnEach(entries []*tracked, slot int) []*Value {
	values := m.f.pointers.take(len(entries))
	for i, t := range entries {
		values[i] = t.field(slot)
	}
	return values
}

func (m *merger) planFields(j joined) {
	entries, virtual := m.entries(j)
	if !virtual {
		values := m.f.pointers.take(len(entries))
		for i := range values {
			values[i] = j.input(i)
		}
		m.materializeEach(values)
		return
	}
	for slot, place := range j.shape.slots {
		if place.Mem != Ref {
			continue
		}
		if values := m.fieldOnEach(entries, slot); m.sameObject(values) != nil {
			m.keep(m.objectOf(values[0]))
		} else {
			m.materializeEach(values)
		}
	}
}

// join returns an object's entry after the merge.
func (m *merger) join(j joined) tracked {
	entries, virtual := m.entries(j)
	t := tracked{object: j.object, locks: entries[0].locks}
	if !virtual {
		values := m.f.pointers.take(len(entries))
		for i, entry := range entries {
			values[i] = entry.real
		}
		t.real = m.phi(Ref, values)
		return t
	}
	t.fields = m.f.pointers.take(len(j.shape.slots))
	for slot, place := range j.shape.slots {
		values := m.fieldOnEach(entries, slot)
		if t.fields[slot] = values[0]; m.sameObject(values) != nil || !slices.ContainsFunc(values, func(v *Value) bool { return v != values[0] }) {
			continue
		}
		for i, w := range m.edges {
			values[i] = m.orZero(w.materialize(values[i]), place.Mem)
		}
		t.fields[slot] = m.phi(place.Mem.Widened(), values)
	}
	return t
}

// phi merges real values. In a trial any value that is no object will do.
func (m *merger) phi(t Type, values []*Value) *Value {
	switch {
	case m.trial:
		return m.block.Control()
	case !slices.ContainsFunc(values, func(v *Value) bool { return v != values[0] }):
		return values[0]
	}
	return m.f.NewPhi(m.block, t, values...)
}

// settlePhis makes each of the block's own phis an alias of its object, or gives it real arguments.
func (m *merger) settlePhis() {
	for _, phi := range m.block.Phis {
		if int(phi.ID) >= len(m.alias) {
			continue
		}
		o := m.sameObject(phi.Args)
		if o == nil && m.known[phi.ID] != nil && m.isKept(m.known[phi.ID]) {
			o = m.known[phi.ID]
		}
		if o != nil {
			m.setAlias(phi, o)
			continue
		}
		for i, w := range m.edges {
			w.materializeAll(phi.Args[i : i+1])
		}
	}
}

// openLoop guesses that what is virtual on entry stays so, and gives each field a phi.
func (e *escaper) openLoop(header *Block, p *point) {
	entry := slices.IndexFunc(header.Preds, func(pred *Block) bool { return pred.Index < header.Index })
	w := e.edge(header.Preds[entry], header)
	for i, pred := range header.Preds {
		if i != entry && pred.Index < header.Index {
			e.refuseAll(&e.points[pred.ID])
			e.refuseAll(w.point)
		}
	}
	for _, t := range w.objects {
		if slices.Contains(t.beforeLoops, header) {
			w.materialize(t.value)
		}
	}
	joins := func(phi *Value) bool {
		t := e.virtual(w.point, phi.Args[entry])
		return t != nil && t.lastUse < header.Index && w.isSoleUse(t, phi, entry) && !e.consider(phi, t.template).neverVirtual
	}
	phis := header.Phis
	for _, phi := range phis {
		if !joins(phi) {
			w.materialize(phi.Args[entry])
		}
	}
	for _, phi := range phis {
		if t := e.virtual(w.point, phi.Args[entry]); t != nil {
			for _, field := range t.fields {
				w.materialize(field)
			}
		}
	}
	p.objects = e.table(w.objects)
	for _, phi := range phis {
		if t := e.virtual(w.point, phi.Args[entry]); t != nil {
			p.objects = append(p.objects, tracked{object: e.known[phi.ID], fields: t.fields})
			e.setAlias(phi, e.known[phi.ID])
		} else {
			w.materializeAll(phi.Args[entry : entry+1])
		}
	}
	e.dropDead(p, header)
	for i := range p.objects {
		if t := &p.objects[i]; t.real == nil {
			e.addLoopPhis(t, header, w)
		}
	}
}

// refuseAll leaves all the objects at a point alone from the next trial on.
func (e *escaper) refuseAll(p *point) {
	for _, t := range p.objects {
		t.neverVirtual, e.failed = true, true
	}
}

// addLoopPhis gives a phi to each field of t, but for those that hold virtual objects, which the loop must not change.
func (e *escaper) addLoopPhis(t *tracked, header *Block, entry *walker) {
	fields := e.f.pointers.take(len(t.shape.slots))
	for slot, place := range t.shape.slots {
		first := t.field(slot)
		switch {
		case e.virtual(entry.point, first) != nil:
			fields[slot] = first
		case !e.trial:
			first = e.orZero(entry.materialize(first), place.Mem)
			fields[slot] = e.f.NewPhi(header, first.Type, slices.Repeat([]*Value{first}, len(header.Preds))...)
			e.phis = append(e.phis, loopPhi{fields[slot], t.object, slot})
		}
	}
	t.fields = fields
}

// closeLoop checks the guesses made at a header against one back edge, and completes its phis.
func (e *escaper) closeLoop(latch, header *Block) {
	edge, w, start := header.PredIndex(latch), e.edge(latch, header), &e.headers[header.ID]
	for _, phi := range header.Phis {
		if int(phi.ID) < len(e.alias) && e.alias[phi.ID] == nil {
			w.materializeAll(phi.Args[edge : edge+1])
		}
	}
	next := func(o *object) *tracked { // what o is on the next trip, if that is virtual
		if o.value.Op == OpPhi && o.value.Block == header {
			return e.virtual(w.point, o.value.Args[edge])
		}
		return e.virtual(w.point, o.value)
	}
	for _, t := range start.objects {
		if now := next(t.object); t.real == nil && now != nil {
			for slot, field := range now.fields {
				if e.objectOf(t.field(slot)) == nil {
					w.materialize(field)
				}
			}
		}
	}
	for i := range start.objects {
		if t := &start.objects[i]; t.real == nil {
			e.checkGuess(t, next(t.object), header, w)
		}
	}
	for _, p := range e.phis {
		if p.phi.Block == header {
			p.phi.Args[edge] = e.orZero(w.materialize(next(p.object).field(p.slot)), p.phi.Type)
		}
	}
}

// checkGuess restricts an object that was virtual at a loop's header unless it is so, in the same way, at the back edge.
func (e *escaper) checkGuess(then, now *tracked, header *Block, w *walker) {
	if phi := then.value; phi.Op == OpPhi && phi.Block == header {
		outlives := func(o *object) bool {
			return e.headers[header.ID].find(o) != nil && (o.value.Op != OpPhi || o.value.Block != header)
		}
		if now == nil || !alike(then.template, now.template) || outlives(now.object) || !w.isSoleUse(now, phi, header.PredIndex(w.block)) {
			then.neverVirtual, e.failed = true, true
		}
		return
	}
	same := now != nil && now.locks == then.locks
	for slot, field := range then.fields {
		same = same && (e.objectOf(field) == nil || e.objectOf(field) == e.objectOf(now.field(slot)))
	}
	if !same {
		then.beforeLoops, e.failed = append(then.beforeLoops, header), true
	}
}
