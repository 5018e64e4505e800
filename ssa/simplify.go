package ssa

import "slices"

// A simplifier sends every value of a function through a Builder again, now that the loops are known.
type simplifier struct {
	*Builder
	values  []*Value
	decided []edge // branches to fold once an irreducible graph has been walked
	changed bool   // whether any edge was removed
}

type edge struct{ from, to *Block }

// simplify folds, numbers values, forwards loads, and removes checks and branches whose outcome is known.
func simplify(f *Func, _ *Options) {
	f.stale = false
	f.removeTrivialPhis()
	s := simplifier{Builder: f.Builder(), values: f.scratch.values}
	for _, block := range f.Blocks[1:] {
		if s.enter(block) {
			s.phis(block)
			s.body(block)
		}
	}
	for _, e := range s.decided {
		e.from.JumpOnlyTo(e.to)
	}
	f.scratch.values = s.values
	if s.changed {
		f.cuts++
		f.Analyze()
		f.removeTrivialPhis()
	}
	f.RemoveDeadCode()
}

// simplifyFirst spares a function without loops a second trip through the builder, if the translator has made the first.
func simplifyFirst(f *Func, o *Options) {
	if f.Folded && len(f.Loops) == 0 {
		f.RemoveDeadCode()
	} else {
		simplify(f, o)
	}
}

// tidy simplifies again if a pass has made that worthwhile.
func tidy(f *Func, o *Options) {
	if f.stale {
		simplify(f, o)
	}
}

// removeTrivialPhis replaces each phi whose arguments are one value and itself.
func (f *Func) removeTrivialPhis() {
	for changed := true; changed; {
		changed = false
		for _, b := range f.Blocks {
			for _, phi := range b.Phis {
				if only := phi.onlyInput(); only != nil {
					phi.ReplaceWith(only)
					changed = true
				}
			}
		}
	}
}

// onlyInput returns the one value other than itself that a phi takes, or nil.
func (v *Value) onlyInput() (only *Value) {
	if v.Op != OpPhi {
		return nil
	}
	v.ResolveArgs()
	for _, arg := range v.Args {
		if arg != v && arg != only {
			if only != nil {
				return nil
			}
			only = arg
		}
	}
	return only
}

// enter makes block current, with what its predecessors leave known. It reports whether control can get there.
func (s *simplifier) enter(block *Block) bool {
	var buffer [8]*Block
	forward := buffer[:0]
	for _, pred := range block.Preds {
		if pred.Index < block.Index {
			forward = append(forward, pred)
		}
	}
	if len(forward) == 0 {
		s.cut(block)
		return false
	}
	if !s.Func.Irreducible {
		idom := forward[0]
		for _, pred := range forward[1:] {
			idom = CommonDominator(idom, pred)
		}
		block.SetIdom(idom)
	}
	s.Block = block
	for _, phi := range block.Phis {
		phi.ResolveArgs()
	}
	s.meet(forward, len(forward) == len(block.Preds))
	if len(forward) < len(block.Preds) {
		s.forgetLoop(block)
	} else if len(forward) == 1 {
		s.assumeEdge(forward[0], block)
	}
	return true
}

// cut removes the edges that leave block.
func (s *simplifier) cut(block *Block) {
	for _, succ := range block.Succs {
		succ.RemovePred(block)
	}
	block.Succs, block.Odds, block.Cases = block.Succs[:0], block.Odds[:0], block.Cases[:0]
	s.changed = true
}

func (s *simplifier) forgetLoop(header *Block) {
	if s.Func.Irreducible {
		s.memory, s.dirty = s.memory[:0], true
		return
	}
	for _, block := range header.Loop.Blocks {
		for _, v := range block.Values {
			if len(s.memory) == 0 {
				return
			}
			s.forget(v.Written())
		}
	}
}

func (s *simplifier) assumeEdge(pred, block *Block) {
	switch control := pred.Control(); {
	case control.Op == OpIf && pred.Succs[0] == block:
		s.Assume(control.Test())
	case control.Op == OpIf:
		s.Assume(control.Test().Not())
	}
}

func (s *simplifier) phis(block *Block) {
	cyclic := slices.ContainsFunc(block.Preds, func(pred *Block) bool { return pred.Index >= block.Index })
	for _, phi := range block.Phis {
		better := phi.onlyInput()
		switch {
		case phi.Op != OpPhi:
		case better != nil:
			phi.ReplaceWith(better)
		case !cyclic:
			if better = s.describePhi(phi); better != phi {
				phi.ReplaceWith(better)
			}
		case phi.Type.IsInteger() && !s.Func.Irreducible:
			s.boundCounter(phi)
		case phi.Type == Ref:
			describeLoopPhi(phi)
		}
	}
}

// describeLoopPhi gives a phi what its arguments have in common wherever they are used.
func describeLoopPhi(phi *Value) {
	flags, class := FlagNonNull|FlagExact, phi.Args[0].Class
	for _, arg := range phi.Args {
		if arg != phi {
			flags &= arg.Flags
			if arg.Class != class {
				class = 0
			}
		}
	}
	if phi.Flags |= flags & FlagNonNull; class != 0 && !phi.Is(FlagExact) {
		phi.Class, phi.Flags = class, phi.Flags|flags
	}
}

// boundCounter notes that a loop's phi never passes its first value, if each trip moves it one way without wrapping.
func (s *simplifier) boundCounter(phi *Value) {
	header := phi.Block
	var start *Value
	var direction int64
	for i, arg := range phi.Args {
		pred := header.Preds[i]
		base, step := splitOffset(arg)
		switch {
		case pred.Index < header.Index && start == nil:
			start = arg
		case arg == phi:
		case pred.Index < header.Index, base == nil, base.Resolved() != phi:
			return
		case step != int64(int32(step)), step*direction < 0, !s.staysInRange(phi, step, arg, pred):
			return
		default:
			direction = step
		}
	}
	bounds, first := fullRange(phi.Type), s.Range(start)
	if direction > 0 {
		bounds.Min = first.Min
		s.addFact(phi, Ge, start)
	} else {
		bounds.Max = first.Max
		s.addFact(phi, Le, start)
	}
	s.setRange(phi, bounds)
}

// staysInRange reports whether the tests on the way from a loop's header to one of its back edges keep next,
// which is phi + step, from wrapping.
func (s *simplifier) staysInRange(phi *Value, step int64, next *Value, latch *Block) bool {
	full := fullRange(phi.Type)
	safe := func(t Test) bool {
		x, y := t.X.Resolved(), t.Y.Resolved()
		if t.Cond.CanSwap() && (y == phi || y == next) {
			t.Cond, x, y = t.Cond.Swapped(), y, x
		}
		if x != phi && x != next {
			return false
		}
		limit := s.ownRange(y)
		if y.Op == OpArrayLength {
			limit = Range{0, maxLength}
		}
		r := full.given(t.Cond, limit)
		if x == next {
			return step > 0 && r.Min >= full.Min+step || step < 0 && r.Max <= full.Max+step
		}
		return step > 0 && r.Max <= full.Max-step || step < 0 && r.Min >= full.Min-step
	}
	for block, n := latch, 0; n < searchLimit && block != phi.Block && block.Index > phi.Block.Index; block, n = block.Idom, n+1 {
		if len(block.Preds) != 1 {
			continue
		}
		if pred := block.Preds[0]; pred.Control().Op == OpIf {
			if t := pred.Control().Test(); pred.Succs[0] == block && safe(t) || pred.Succs[1] == block && safe(t.Not()) {
				return true
			}
		}
	}
	return false
}

func (s *simplifier) body(block *Block) {
	s.values = append(s.values[:0], block.Values...)
	block.Values = block.Values[:0]
	last := len(s.values) - 1
	for _, v := range s.values[:last] {
		if v.Op <= OpCopy {
			continue
		}
		v.ResolveArgs()
		s.Pos = v.Pos
		if v.Op == OpGuard {
			if !s.guard(v) {
				return
			}
		} else if better := s.Emit(v); better == nil {
			v.Remove()
		} else if better != v {
			v.ReplaceWith(better)
		}
	}
	s.control(block, s.values[last])
}

// guard reports whether control can pass v.
func (s *simplifier) guard(v *Value) bool {
	t, a := s.Decide(v.Test())
	switch {
	case a == Yes:
		if s.Func.Explain {
			s.Func.Remark(v.Pos, "simplify", true, "removed a guard against "+v.Reason.String())
		}
		return true
	case a == No && !s.Func.Irreducible:
		v.Op, v.Args = OpDeoptimize, v.Args[:0]
		s.cut(s.Block)
		s.End(v)
		return false
	}
	v.setTest(t)
	s.Block.Append(v)
	s.Assume(t)
	return true
}

func (s *simplifier) control(block *Block, v *Value) {
	v.ResolveArgs()
	s.Pos = v.Pos
	var only *Block
	switch {
	case v.Op == OpIf:
		t, a := s.Decide(v.Test())
		if v.setTest(t); a != Maybe {
			only = block.Succs[a-Yes]
		}
	case v.Op == OpSwitch && v.Args[0].IsConst():
		only = block.caseFor(v.Args[0].Aux)
	}
	s.End(v)
	switch {
	case only == nil:
		return
	case s.Func.Irreducible:
		s.decided = append(s.decided, edge{block, only})
	default:
		block.JumpOnlyTo(only)
	}
	s.changed = true
}

// caseFor returns where b's switch goes for a key.
func (b *Block) caseFor(key int64) *Block {
	for _, c := range b.Cases {
		if int64(c.Key) == key {
			return b.Succs[c.Succ]
		}
	}
	return b.Succs[0]
}
