package ssa

import "slices"

// A hoister moves what does not change in one loop to its preheader.
//
// Nothing records which checks make a load safe. But a check that says something of an object names that object, so a
// load may move if no such check stays behind in the loop before it.
//
// Guards that move bet that they would have been reached. If they fail, the next compilation leaves them be: those that
// every iteration reaches under ReasonLoopLimit, and the others under ReasonHoisted.
type hoister struct {
	nest
	*Options
	at             cursor
	state          *State // on entry to the loop
	written        []Alias
	nullness       []*Value // objects that a check in the loop compares with another, or with null
	typed          []*Value // objects whose class it tests
	tried, carried []*Value // loads of locations that the loop may write
	carriers       int      // the loops that have carried any, each of which costs a pass over the function
}

// A value moves out of a loop only if at least this share of iterations compute it, or if a rare way that steps
// through an array would otherwise keep the loop from being vectorised.
const warmShare = 1.0 / 32

// hoist moves invariant values, loads and guards out of loops, the innermost first.
func hoist(f *Func, o *Options) {
	h := hoister{Options: o}
	blocks := len(f.Blocks)
	for _, l := range slices.Backward(f.Loops) {
		var ok bool
		if h.nest, ok = f.nestOf(l); ok && h.trips() > 1.2 {
			h.loop()
		}
	}
	if len(f.Blocks) != blocks {
		f.Analyze()
	}
}

func (h *hoister) loop() {
	h.at = h.before()
	h.state = h.f.EdgeState(h.at.block, h.Header)
	h.written, h.nullness, h.typed = h.written[:0], h.nullness[:0], h.typed[:0]
	h.tried, h.carried = h.tried[:0], h.carried[:0]
	for _, b := range h.Blocks {
		for _, v := range b.Values {
			if alias := v.Written(); alias != AliasNone && !slices.Contains(h.written, alias) {
				h.written = append(h.written, alias)
			}
		}
	}
	for _, b := range h.Blocks {
		warm := b.Freq > h.at.block.Freq/2 && (b.Freq >= h.Header.Freq*warmShare || h.Inner && slices.ContainsFunc(b.Values, h.stepsThroughArray))
		moved := false
		for _, v := range b.Values {
			if warm && h.move(v) {
				moved = true
			} else if v.Op.Has(HasCond) && v.Type == Void {
				h.noteCheck(v)
			}
		}
		if moved {
			b.Compact()
			h.f.stale = true
		}
	}
	for _, load := range h.carried {
		h.carry(load)
	}
	if len(h.carried) > 0 {
		h.carriers++
		h.f.removeTrivialPhis()
		h.f.RemoveDeadCode()
		h.f.stale = true
	}
}

func (h *hoister) noteCheck(v *Value) {
	for _, x := range v.Args {
		switch {
		case x.Op == OpLoadClass && h.isInvariant(x.Args[0]):
			h.typed = append(h.typed, x.Args[0])
		case x.Type != Ref || x.Op.IsConstant() || !h.isInvariant(x):
		case v.Args[1].IsNull():
			h.nullness = append(h.nullness, x)
		default:
			h.typed = append(h.typed, x)
		}
	}
}

// isSettled reports whether all that the loop knows of an object so far is known before the loop.
func (h *hoister) isSettled(object *Value) bool {
	return !slices.Contains(h.nullness, object) && !slices.Contains(h.typed, object)
}

func (h *hoister) isWritten(v *Value) bool {
	return slices.ContainsFunc(h.written, func(a Alias) bool {
		return a.Overlaps(v.Alias) && (a != AliasAny || !v.Is(FlagFinal))
	})
}

// move takes v out of the loop, if it can.
func (h *hoister) move(v *Value) bool {
	if v.Op.Has(Writes|Unique|Ends|Safepoint) || v.Is(FlagOrdered) || slices.ContainsFunc(v.Args, func(arg *Value) bool { return h.Contains(arg.Block) }) {
		return false
	}
	if v.Op.Has(Reads) && h.isWritten(v) {
		h.noteCarried(v)
		return false
	}
	if v.Op.Has(Pinned) && !h.unpin(v) {
		return false
	}
	h.at.block.InsertBeforeControl(v)
	return true
}

// unpin makes a pinned value safe in the preheader, if it can.
func (h *hoister) unpin(v *Value) bool {
	switch v.Op {
	case OpGuard:
		reason, ok := h.bet(v)
		if ok {
			if v.Cond == Ne && v.Args[1].IsNull() {
				h.nullness = slices.DeleteFunc(h.nullness, func(x *Value) bool { return x == v.Args[0] })
			}
			v.Reason, v.State = reason, h.state
		}
		return ok
	case OpLoadField, OpArrayLength, OpLoadClass:
		return h.isSettled(v.Args[0])
	case OpLoadElement:
		reason, ok := h.bet(v)
		if ok = ok && v.Aux == 0 && h.isSettled(v.Args[0]); ok {
			h.at.guard(Test{Below, v.Args[1], h.at.op(OpArrayLength, Int, v.Args[0])}, reason, h.state)
		}
		return ok
	case OpLoadRecord:
		return v.Args[0].Op == OpConstClass || v.Args[0].Op == OpLoadClass
	case OpLoadStatic, OpLoadThread:
		return true
	case OpDiv, OpRem:
		return v.Type.IsFloat() || v.Args[1].IsConst() && v.Args[1].Aux > 0
	}
	return false
}

// bet returns the reason for a guard that stands for v before the loop, unless such a guard has failed.
func (h *hoister) bet(v *Value) (Reason, bool) {
	reason, isCheck := ReasonHoisted, v.Op != OpGuard || v.Reason == ReasonNullCheck || v.Reason == ReasonBoundsCheck
	if isCheck && h.latch != nil && v.Block.Dominates(h.latch) {
		reason = ReasonLoopLimit
	} else if v.Block.Freq < 2*h.at.block.Freq {
		return reason, false // it would gain too little to risk a deoptimisation
	}
	return reason, !h.lost(h.state, reason)
}
