package ssa

import "slices"

// narrowCounters gives an Int counter to each loop that indexes arrays or checks offsets by a Long one, on the bet that all of its values
// fit. The loop is then counted.
func narrowCounters(f *Func, o *Options) {
	blocks := len(f.Blocks)
	for _, loop := range f.Loops {
		control := loop.Header.Control()
		if control.Op != OpIf || control.Cond < Lt || control.Cond > Gt || control.Args[0].Type != Long {
			continue
		}
		if l, ok := f.countedAs(loop, Long); ok && (l.any(l.cutsCounter) || l.any(l.isSteadyLongCheck)) {
			l.narrow(o)
		}
	}
	if len(f.Blocks) != blocks {
		f.Analyze()
	}
}

// cutsCounter reports whether v is the Int of a Long that has a stride.
func (l *counted) cutsCounter(v *Value) bool {
	if v.Op != OpConvert || v.Type != Int || v.Args[0].Type != Long {
		return false
	}
	s, ok := l.strideOf(v.Args[0])
	return ok && s.constant != 0
}

func (l *counted) narrow(o *Options) {
	phi, offset := splitOffset(l.test.X)
	if phi.Op != OpPhi || offset != 0 && offset != l.step {
		return
	}
	c := l.before()
	state := l.f.EdgeState(c.block, l.Header)
	if o.lost(state, ReasonLoopLimit) {
		return
	}
	// The counter goes no more than two steps past either of these.
	for _, end := range [...]*Value{l.first(phi), l.test.Y} {
		c.guard(Test{Ge, end, l.f.Long(fullRange(Int).Min + 2*maxStride)}, ReasonLoopLimit, state)
		c.guard(Test{Le, end, l.f.Long(fullRange(Int).Max - 2*maxStride)}, ReasonLoopLimit, state)
	}
	counter := l.f.NewPhi(l.Header, Int, nil, nil)
	header := cursor{l.f, l.Header, phi.Pos}
	next := header.with(OpAdd, counter, l.step)
	counter.Pos, counter.Args[l.entry], counter.Args[1-l.entry] = phi.Pos, c.convert(Int, l.first(phi)), next
	test := Test{l.test.Cond, counter, c.convert(Int, l.test.Y)}
	if offset != 0 {
		test.X = next
	}
	l.setTest(test)

	// The old phi becomes the widened counter, and the checkpoint, which must stay first, gets a phi of its own for it.
	wide := l.f.NewPhi(l.Header, Long, phi.Args...)
	wide.Args[1-l.entry] = header.with(OpAdd, wide, l.step)
	l.Header.Values[0].State = l.f.MapState(l.Header.Values[0].State, func(v *Value) *Value {
		if v == phi {
			return wide
		}
		return v
	})
	l.Header.Phis = slices.DeleteFunc(l.Header.Phis, func(v *Value) bool { return v == phi })
	phi.Op, phi.Args = OpConvert, append(phi.inline[:0], counter)
	l.Header.Insert(1, phi)
	l.f.stale = true
	l.f.Remark(phi.Pos, "narrow", true, "counted the loop with an int instead of a long")
}
