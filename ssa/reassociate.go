package ssa

// reassociate regroups (x op y) op z in loops, so that the operand that is ready last comes last. That makes
// invariant parts that can be hoisted, and shortens the chains that lead from one iteration to the next.
func reassociate(f *Func, _ *Options) {
	if len(f.Loops) == 0 || f.Irreducible {
		return
	}
	values := f.numValues
	r := regrouper{uses: make([]int32, f.numValues), ready: make([]int32, f.numValues)}
	for _, b := range f.Blocks {
		for _, list := range [...][]*Value{b.Phis, b.Values} {
			for _, v := range list {
				for _, arg := range v.Args {
					r.uses[arg.ID]++
				}
			}
		}
	}
	for _, l := range f.Loops {
		if n, ok := f.nestOf(l); ok && l.Inner {
			r.nest = n
			r.loop()
		}
	}
	if len(r.ready) > values {
		f.RemoveDeadCode()
	}
}

type regrouper struct {
	nest
	uses  []int32 // other than by states
	ready []int32 // how late in an iteration each value is there; zero for an invariant
}

// carried is how late a value is that must wait for the previous iteration.
const carried = 1 << 10

func (r *regrouper) readiness(v *Value) int32 {
	if r.isInvariant(v) || int(v.ID) >= len(r.ready) {
		return 0
	}
	return r.ready[v.ID]
}

func (r *regrouper) loop() {
	for _, phi := range r.Header.Phis {
		if r.ready[phi.ID] = carried; r.latch != nil {
			if _, steady := r.strideOf(phi); steady {
				r.ready[phi.ID] = 1
			}
		}
	}
	for _, b := range r.Blocks {
		for i := 0; i < len(b.Values); i++ {
			v := b.Values[i]
			inner := r.regroup(v)
			if inner != nil {
				b.Insert(i, inner)
				r.ready, r.uses = append(r.ready, 0), append(r.uses, 1)
				r.note(inner)
				i++
			}
			r.note(v)
		}
	}
}

func (r *regrouper) note(v *Value) {
	var latest int32
	for _, arg := range v.Args {
		latest = max(latest, r.readiness(arg))
	}
	if latest > 0 || v.Op.Has(Pinned) {
		r.ready[v.ID] = latest + 1
	}
}

// regroup changes v, and returns a new value that must go before it, or nil.
func (r *regrouper) regroup(v *Value) *Value {
	if op := v.Op; !v.Type.IsInteger() || op != OpAdd && op != OpMul && op != OpMin && op != OpMax && (op < OpAnd || op > OpXor) {
		return nil
	}
	pair, other := v.Args[0], v.Args[1]
	if r.readiness(other) > r.readiness(pair) {
		pair, other = other, pair
	}
	if pair.Op != v.Op || pair.Block != v.Block || r.uses[pair.ID] != 1 || other.IsConst() {
		return nil
	}
	late, early := pair.Args[0], pair.Args[1]
	if r.readiness(early) > r.readiness(late) {
		late, early = early, late
	}
	rest := max(r.readiness(early), r.readiness(other))
	if early.IsConst() || r.readiness(late) <= rest || rest > 0 && r.readiness(late) < carried {
		return nil
	}
	inner := r.f.NewValue(v.Op, v.Type, early, other)
	inner.Pos = v.Pos
	v.Args[0], v.Args[1] = late, inner
	r.f.stale = true
	return inner
}
