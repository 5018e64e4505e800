package ssa

import "slices"

// work adds the reductions and the stores of an iteration. It finishes with one part before it starts on the next, to
// save registers, but stores nothing until all has been loaded.
func (s *stage) work() {
	stores := slices.DeleteFunc(slices.Clone(s.accesses), func(a access) bool { return !a.isStore() || s.neighbours(a)[0] != a })
	pending := make([][]*Value, len(stores))
	for at := 0; at < s.lanes; at += vectorBytes / 8 {
		for i := range s.reductions {
			if n := s.vector(s.laneOf(&s.reductions[i])).Lanes(); at%n == 0 {
				s.accumulate(i, at/n)
			}
		}
		for i, a := range stores {
			if n := s.vector(s.laneToStore(a)).Lanes(); at%n == 0 {
				pending[i] = append(pending[i], s.store(a, at/n))
			}
		}
	}
	for _, v := range slices.Concat(pending...) {
		s.body.add(v)
	}
}

// neighbours returns, in order, the stores that with a fill each step of its stream, or nil if they do not.
func (p *plan) neighbours(a access) []access {
	step := p.streams[a.stream].step
	if step < 2 {
		return []access{a}
	}
	group := slices.DeleteFunc(slices.Clone(p.accesses), func(other access) bool {
		return !other.isStore() || other.stream != a.stream || other.Args[0] != a.Args[0]
	})
	slices.SortFunc(group, func(x, y access) int { return int(x.offset - y.offset) })
	for i, member := range group {
		if len(group) != int(step) || member.offset != group[0].offset+int64(i) {
			return nil
		}
	}
	return group
}

// laneToStore returns the lane that holds what an iteration stores with a and its neighbours.
func (p *plan) laneToStore(a access) Type {
	if step := p.streams[a.stream].step; step > 1 {
		return integerLane(a.Mem.Size() * int(step+step%2))
	}
	return laneFor(a.Mem)
}

// storeNeighbours joins the elements that each iteration stores into one wider lane.
func (s *stage) storeNeighbours(group []access, part int) *Value {
	c, first := &s.body, group[0]
	lane, width := s.laneToStore(first), int64(8*first.Mem.Size())
	t := s.vector(lane)
	var all *Value
	for i, a := range group {
		x := a.Args[2]
		var v *Value
		if x.Type == Float {
			v = s.widen(Int, lane, part, func(i int) *Value { return c.op(OpBitcast, s.vector(Int), s.get(x, Float, i)) })
		} else {
			v = s.get(x, lane, part)
		}
		if i < len(group)-1 {
			v = c.binary(OpAnd, v, s.splat(t, 1<<width-1))
		}
		if v = c.with(OpShl, v, int64(i)*width); i > 0 {
			v = c.binary(OpOr, all, v)
		}
		all = v
	}
	v := s.element(first, OpStoreElement, VectorOf(laneFor(first.Mem), t.Lanes()), part)
	if v.Mem, v.Args = VectorOf(v.Mem.Lane(), t.Size()/first.Mem.Size()), append(v.Args, all); len(group) == 3 {
		v.Op = OpStoreTriples
	}
	return v
}

// store returns, in no block, one part of a store.
func (s *stage) store(a access, part int) *Value {
	if group := s.neighbours(a); len(group) > 1 {
		return s.storeNeighbours(group, part)
	}
	lane := laneFor(a.Mem)
	v := s.element(a, OpStoreElement, s.vector(lane), part)
	v.Args = append(v.Args, s.inOrderOf(a, s.get(a.Args[2], lane, part)))
	if m := s.reaches(a.Block, s.Header, lane.Size(), part); m.vector != nil {
		v.Op, v.Args = OpStoreMasked, append(v.Args, s.inOrderOf(a, s.positive(m)))
	}
	return v
}

// inOrderOf turns the order of iterations into that of an access's elements, or back.
func (s *stage) inOrderOf(a access, v *Value) *Value {
	if s.streams[a.stream].step < 0 {
		return s.body.op(OpReverse, v.Type, v)
	}
	return v
}

// element returns, in no block, an access to one part of what a scalar access touches.
func (s *stage) element(a access, op Op, mem Type, part int) *Value {
	step, lanes := s.streams[a.stream].step, int64(mem.Lanes())
	first := a.offset - s.streams[a.stream].lowest + int64(part)*lanes*step
	if step < 0 {
		first -= lanes - 1
	}
	v := s.f.NewValue(op, Void, a.Args[0], s.indices[a.stream])
	v.Mem, v.Alias, v.Aux = mem, a.Alias, first*int64(mem.Lane().Size())
	return v
}

// accessOf returns false for a gather.
func (p *plan) accessOf(load *Value) (access, bool) {
	if i := slices.IndexFunc(p.accesses, func(a access) bool { return a.Value == load }); i >= 0 {
		return p.accesses[i], true
	}
	return access{}, false
}

// canLoad reports whether a load can give the lane directly.
func (p *plan) canLoad(v *Value, lane Type) bool {
	if a, ok := p.accessOf(v); ok && p.streams[a.stream].step <= 1 {
		return v.Mem.Size() <= lane.Size()
	}
	return lane == v.Type && !slices.Contains(p.fixed, v)
}

// load returns one part of a load, with each element taken as an element and extended to the lane.
func (s *stage) load(scalar *Value, element, lane Type, part int) *Value {
	t := s.vector(lane)
	if element.Size() == lane.Size() {
		element = lane
	}
	a, ok := s.accessOf(scalar)
	if !ok {
		return s.gather(scalar, element, part)
	}
	v := s.element(a, OpLoadElement, VectorOf(element, t.Lanes()), part)
	if step := s.streams[a.stream].step; step > 1 {
		v.Op, v.Args = OpLoadStrided, append(v.Args, s.f.Const(Int, step))
	}
	v.Type = t
	return s.inOrderOf(a, s.body.add(v))
}

// gather loads from any indices. Lanes that do not get to the load may have any index, so those out of range are masked.
func (s *stage) gather(scalar *Value, element Type, part int) *Value {
	c, array, t, lane := &s.body, scalar.Args[0], s.vector(scalar.Type), integerLane(scalar.Type.Size())
	key := piece{array, Int, -1}
	if s.made[key] == nil {
		s.made[key] = s.before.op(OpArrayLength, Int, array)
	}
	valid := s.positive(s.test(Test{Below, scalar.Args[1], s.made[key]}, lane.Size(), part))
	v := c.op(OpGather, t, array, s.get(scalar.Args[1], lane, part), valid)
	v.Mem, v.Alias = element, scalar.Alias
	switch unused := int64(8 * (lane.Size() - element.Size())); element {
	case Boolean, Char:
		return c.binary(OpAnd, v, s.splat(t, fullRange(element).Max))
	case Byte, Short:
		return c.with(OpShr, c.with(OpShl, v, unused), unused)
	}
	return v
}
