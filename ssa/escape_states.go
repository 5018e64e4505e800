package ssa

import "slices"

// A describer replaces the tracked objects in states. One state after another has the same callers, whose objects seldom
// change, so it keeps the last chain and shares the outer frames that are still right. Otherwise the states of a deeply
// inlined function would take several times the room of its values.
type describer struct {
	walker *walker
	mapper stateMapper
	frames []describedFrame // the outermost first
	seen   []sighting       // in the order that those frames met them
	chain  []*State
}

// A describedFrame is a frame with its description, and the lengths that the lists had after it.
type describedFrame struct {
	from, to     *State
	seen, copies int
}

// A sighting is an object as it was when a frame was described, and what stands for it there.
type sighting struct {
	tracked
	value *Value
}

// describe returns a state in which each tracked object is replaced by its real value or its description.
func (w *walker) describe(s *State) *State {
	if w.trial || len(w.objects) == 0 {
		return s
	}
	d := &w.describer
	d.walker, d.chain = w, d.chain[:0]
	for ; s != nil; s = s.Parent {
		d.chain = append(d.chain, s)
	}
	slices.Reverse(d.chain)
	described := d.keepOuterFrames()
	for _, frame := range d.chain[len(d.frames):] {
		described = d.mapper.frame(frame, described)
		for i, lock := range described.Locks() {
			if lock.Op == OpVirtual {
				described.Elided |= 1 << i
			}
		}
		d.frames = append(d.frames, describedFrame{frame, described, len(d.seen), len(d.mapper.from)})
	}
	return described
}

// reset forgets the last chain.
func (d *describer) reset(f *Func) {
	d.mapper.f, d.mapper.replace, d.frames = f, d.value, d.frames[:0]
}

// keepOuterFrames drops what no longer describes the chain, and returns the innermost frame that is left.
func (d *describer) keepOuterFrames() *State {
	var last describedFrame
	kept := 0
	for ; kept < min(len(d.frames), len(d.chain)); kept++ {
		frame := d.frames[kept]
		if frame.from != d.chain[kept] || slices.ContainsFunc(d.seen[last.seen:frame.seen], d.hasChanged) {
			break
		}
		last = frame
	}
	d.frames, d.seen = d.frames[:kept], d.seen[:last.seen]
	d.mapper.from, d.mapper.to = d.mapper.from[:last.copies], d.mapper.to[:last.copies]
	return last.to
}

func (d *describer) hasChanged(then sighting) bool {
	now := d.walker.find(then.object)
	return now == nil || now.real != then.real || now.real == nil && !slices.Equal(now.fields, then.fields)
}

func (d *describer) value(v *Value) *Value {
	w := d.walker
	o := w.objectOf(v)
	if o == nil {
		return v
	}
	if i := slices.IndexFunc(d.seen, func(s sighting) bool { return s.object == o }); i >= 0 {
		return d.seen[i].value
	}
	t := w.find(o)
	if t.real != nil {
		d.seen = append(d.seen, sighting{*t, t.real})
		return t.real
	}
	slots, fields := make([]Slot, 0, 8), make([]*Value, 0, 8)
	for i, field := range t.fields {
		if field != nil {
			slots, fields = append(slots, t.shape.slots[i]), append(fields, field.Resolved())
		}
	}
	element, length := Void, 0
	switch t.template.Op {
	case OpNewArray:
		element, length = t.template.Mem, int(t.template.Args[1].Aux)
	case OpBox:
		slots, fields = append(slots, Slot{BoxCacheOffset, Ref}), append(fields, t.template.Args[1])
	}
	virtual := w.f.NewVirtual(t.template.Class, element, length, slots)
	d.seen = append(d.seen, sighting{*t, virtual})
	for i, field := range fields {
		virtual.Args[i] = d.value(field)
	}
	return virtual
}
