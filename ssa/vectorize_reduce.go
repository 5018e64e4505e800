package ssa

import "slices"

type reductionKind uint8

const (
	folding    reductionKind = iota // each iteration combines something with it by one op, in any order
	dotProduct                      // the same, where that is a product of two Shorts
	sumOfSums                       // each iteration adds another reduction's running sum, as Adler's and Fletcher's checksums do
	polynomial                      // each iteration multiplies it by a constant and adds something, as hash codes do
	inOrder                         // each iteration adds a floating-point number, so the lanes are added one by one
	previous                        // it is only what the iteration before computed from other things
	sticky                          // under conditions, an iteration sets it to one invariant, as a flag is set
)

// A reduction is a phi of the header whose value only the next iteration needs, so that each lane can keep its own.
type reduction struct {
	phi    *Value
	next   *Value // what the phi is in the next iteration, but for the cut
	cut    *Value // if not nil, keeps only the low bits of next, which can as well be done once at the end
	kind   reductionKind
	op     Op
	term   *Value // what is added, unless the kind is folding
	factor int32  // of a polynomial
	source int    // the reduction that a sumOfSums adds up
	serial bool   // whether its lanes must see the iterations in order
}

func (p *plan) reductionOf(phi *Value) int {
	return slices.IndexFunc(p.reductions, func(r reduction) bool { return r.phi == phi })
}

// findReductions reports whether each phi of the header has a constant stride or is a reduction.
func (p *plan) findReductions() bool {
	const mostReductions = 6
	for _, phi := range p.Header.Phis {
		if s, ok := p.strideOf(phi); !ok || s.factor != nil {
			p.reductions = append(p.reductions, reduction{phi: phi})
		}
	}
	if len(p.reductions) > mostReductions {
		return false
	}
	var isTested bool
	for again := true; again; {
		isTested, again = p.findDependence(), false
		for i := range p.reductions {
			if r := &p.reductions[i]; r.kind != previous && p.depends[p.next(r.phi)] == 0 && r.phi.Type <= Double {
				r.kind, r.next, r.serial, again = previous, p.next(r.phi), true, true
			}
		}
	}
	for i := range p.reductions {
		if r := &p.reductions[i]; isTested || r.kind != previous && !p.classify(r) {
			return false
		}
	}
	for i := range p.reductions {
		if r := &p.reductions[i]; r.kind == sumOfSums {
			source := &p.reductions[r.source]
			if source.op != OpAdd || source.cut != nil || source.kind > dotProduct {
				return false
			}
			source.kind, source.serial, r.serial = folding, true, true
		}
	}
	return true
}

// findDependence fills in p.depends, and reports whether anything is tested or stored that depends on a reduction.
func (p *plan) findDependence() (isTested bool) {
	p.depends = map[*Value]uint32{}
	for i, r := range p.reductions {
		if r.kind != previous {
			p.depends[r.phi] = 1 << i
		}
	}
	var branches uint32 // what the branches so far depend on, and so what a phi's choice may
	for _, b := range p.Blocks {
		for _, v := range slices.Concat(b.Phis, b.Values) {
			if v.Op == OpPhi && b == p.Header {
				continue
			}
			if v.Op == OpPhi {
				p.depends[v] = branches
			}
			for i, arg := range v.Args {
				p.depends[v] |= p.depends[arg]
				isTested = isTested || p.depends[arg] != 0 && (v.Type == Void || v.Op.Has(HasCond) && i < 2)
			}
		}
		branches |= p.depends[b.Control()]
	}
	return isTested
}

func (p *plan) classify(r *reduction) bool {
	next := p.next(r.phi)
	if next.Op == OpNarrow || next.Op == OpAnd && next.Args[1].IsConst() && next.Args[1].Aux&(next.Args[1].Aux+1) == 0 {
		r.cut, next = next, next.Args[0]
	}
	r.next = next
	return p.classifyUncut(r, next) && (r.cut == nil || (r.op == OpAdd || r.op == OpXor) && r.kind != sumOfSums)
}

func (p *plan) classifyUncut(r *reduction, next *Value) bool {
	if next.Op == OpAdd && next.Type == Int {
		r.op = OpAdd
		if p.classifySum(r, next.Args[0], next.Args[1]) || p.classifySum(r, next.Args[1], next.Args[0]) {
			return true
		}
	}
	if next.Type.IsFloat() && (next.Op == OpAdd || next.Op == OpSub) {
		return p.classifyFloatSum(r, next)
	}
	r.op, p.visited = OpInvalid, nil
	exact := func() bool { return r.phi.Type.IsInteger() || r.op == OpMin || r.op == OpMax }
	if p.folds(r, next) && r.op != OpInvalid && exact() {
		return true
	}
	p.visited = nil
	return r.phi.Type.IsInteger() && p.sticks(r, next)
}

// classifyFloatSum accepts a sum only if its terms take longer to compute than to add.
func (p *plan) classifyFloatSum(r *reduction, next *Value) bool {
	const worthWaiting = 16 // instructions
	old, term := next.Args[0], next.Args[1]
	if next.Op == OpAdd && term == r.phi {
		old, term = term, old
	}
	r.kind, r.op, r.term, r.serial = inOrder, next.Op, term, true
	slow := p.size() >= worthWaiting || p.any(func(v *Value) bool { return v.Op == OpDiv || v.Op == OpSqrt })
	return old == r.phi && p.depends[term] == 0 && slow
}

// classifySum recognises the special kinds, in which the next value is old + term.
func (p *plan) classifySum(r *reduction, old, term *Value) bool {
	r.term = term
	switch {
	case old == r.phi && p.depends[term] != 0:
		r.source = slices.IndexFunc(p.reductions, func(other reduction) bool { return p.next(other.phi) == term })
		if r.source >= 0 {
			r.kind = sumOfSums
		}
	case p.depends[term] != 0:
	case old == r.phi && term.Op == OpMul && p.fits(term.Args[0], Short) && p.fits(term.Args[1], Short):
		r.kind = dotProduct
	case old.Op == OpMul && old.Args[0] == r.phi && old.Args[1].IsConst():
		r.kind, r.factor = polynomial, int32(old.Args[1].Aux)
	}
	return r.kind != folding
}

// revisits reports whether a walk has been to v before. It passed then, or the walk would have ended.
func (p *plan) revisits(v *Value) bool {
	seen := slices.Contains(p.visited, v)
	if !seen {
		p.visited = append(p.visited, v)
	}
	return seen
}

// folds reports whether v is r's phi combined with other things by one op, perhaps under conditions.
func (p *plan) folds(r *reduction, v *Value) bool {
	all := func(values []*Value) bool {
		return !slices.ContainsFunc(values, func(arg *Value) bool { return !p.folds(r, arg) })
	}
	switch op := v.Op; {
	case v == r.phi || p.revisits(v):
		return true
	case p.depends[v] != p.depends[r.phi]:
		return false
	case op == OpPhi:
		return all(v.Args)
	case op == OpSelect:
		return all(v.Args[2:])
	case op == OpAdd || op == OpSub || op >= OpAnd && op <= OpXor || op == OpMin || op == OpMax:
		old, term := v.Args[0], v.Args[1]
		if op == OpSub {
			op = OpAdd
		} else if p.depends[old] == 0 {
			old, term = term, old
		}
		agrees := r.op == OpInvalid || r.op == op
		r.op = op
		return agrees && p.depends[term] == 0 && p.folds(r, old)
	}
	return false
}

// sticks reports whether v is, under conditions, either r's phi or always the same invariant.
func (p *plan) sticks(r *reduction, v *Value) bool {
	choices := v.Args
	switch {
	case v == r.phi || p.revisits(v):
		return true
	case p.isInvariant(v):
		agrees := r.kind != sticky || r.term == v
		r.kind, r.term, r.op = sticky, v, OpOr
		return agrees
	case v.Op == OpSelect:
		choices = choices[2:]
	case v.Op != OpPhi || v.Block == p.Header:
		return false
	}
	return !slices.ContainsFunc(choices, func(choice *Value) bool { return !p.sticks(r, choice) }) && r.kind == sticky
}

// kindOf returns the kind that a reduction has in this stage, whose vectors of Shorts may be too short for a dot product.
func (s *stage) kindOf(r *reduction) reductionKind {
	if r.kind == dotProduct && s.vector(Short).Size() < vectorBytes {
		return folding
	}
	return r.kind
}

// laneOf returns the lane by whose vectors a reduction takes the iterations.
func (s *stage) laneOf(r *reduction) Type {
	if s.kindOf(r) == dotProduct {
		return Short
	}
	return r.phi.Type
}

// accumulatorsOf returns where a reduction's vectors are in s.accumulators. There are several so that they can work at once.
func (s *stage) accumulatorsOf(reduction int) (first, count int) {
	for i := range reduction + 1 {
		r := &s.reductions[i]
		first, count = first+count, s.parts(s.laneOf(r))
		if r.serial || r.kind == sticky {
			count = 1
		} else if r.kind != polynomial {
			count = min(count, 2)
		}
	}
	return first, count
}

func (s *stage) accumulator(reduction, part int) **Value {
	first, count := s.accumulatorsOf(reduction)
	return &s.accumulators[first+part%count]
}

// startAccumulators returns the accumulators' first values, given the reductions' own, or nil for a trial.
func (s *stage) startAccumulators(results []*Value) []*Value {
	for i := range s.reductions {
		r, result := &s.reductions[i], s.reductions[i].phi
		if results != nil {
			result = results[i]
		}
		if r.kind == inOrder {
			s.accumulators = append(s.accumulators, result)
			continue
		}
		t := s.vector(r.phi.Type)
		start := s.splat(t, 0)
		if r.op != OpAdd && r.op != OpXor { // an op that takes no notice of repeats
			start = s.before.op(OpBroadcast, t, result)
		}
		_, count := s.accumulatorsOf(i)
		s.accumulators = append(s.accumulators, slices.Repeat([]*Value{start}, count)...)
		if r.kind == polynomial { // the last lane has the weight one
			isLast := s.before.test(OpCompare, t, Test{Eq, s.ramp(t, 1), s.splat(t, int64(t.Lanes()-1))})
			s.accumulators[len(s.accumulators)-1] = s.before.binary(OpAnd, isLast, s.before.op(OpBroadcast, t, result))
		}
	}
	return s.accumulators
}

// accumulate adds one part of an iteration to a reduction.
func (s *stage) accumulate(reduction, part int) {
	r, sum := &s.reductions[reduction], s.accumulator(reduction, part)
	switch c := &s.body; s.kindOf(r) {
	case dotProduct:
		*sum = c.binary(OpAdd, *sum, c.op(OpMulPairs, (*sum).Type, s.get(r.term.Args[0], Short, part), s.get(r.term.Args[1], Short, part)))
	case polynomial:
		*sum = c.binary(OpAdd, c.binary(OpMul, *sum, s.splat((*sum).Type, power(r.factor, s.lanes))), s.get(r.term, Int, part))
	case inOrder:
		*sum = c.op(OpReduce, r.phi.Type, s.get(r.term, r.phi.Type, part), *sum)
		(*sum).Aux = int64(r.op)
	default:
		*sum = s.get(r.next, r.phi.Type, part)
	}
}

// fromBefore returns one part of a reduction's phi.
func (s *stage) fromBefore(reduction int, lane Type, part int) *Value {
	r := &s.reductions[reduction]
	switch {
	case r.kind != previous:
		return *s.accumulator(reduction, part)
	case lane != r.phi.Type:
		return s.cut(r.phi, lane, part)
	}
	first, _ := s.accumulatorsOf(reduction)
	earlier := s.arrived[first]
	if part > 0 {
		earlier = s.get(r.next, lane, part-1)
	}
	return s.body.binary(OpSlide, earlier, s.get(r.next, lane, part))
}

func power(base int32, exponent int) int64 {
	result := int32(1)
	for range exponent {
		result *= base
	}
	return int64(result)
}

// finishAccumulators returns the reductions' results, given those from before a number of iterations.
func (s *stage) finishAccumulators(c *cursor, accumulators, before []*Value, iterations *Value) []*Value {
	reduce := func(op Op, v *Value) *Value {
		result := c.op(OpReduce, v.Type.Lane(), v)
		result.Aux = int64(op)
		return result
	}
	results := make([]*Value, len(before))
	for i, r := range s.reductions {
		first, count := s.accumulatorsOf(i)
		total := accumulators[first]
		t := total.Type
		for _, other := range accumulators[first+1 : first+count] {
			if r.kind == polynomial {
				total = c.binary(OpMul, total, s.splat(t, power(r.factor, t.Lanes())))
			}
			total = c.binary(r.op, total, other)
		}
		switch r.kind {
		case inOrder:
			results[i] = total
		case previous:
			results[i] = reduce(OpCopy, total)
		case sticky:
			changes := c.binary(OpXor, total, c.op(OpBroadcast, t, before[i]))
			results[i] = c.binary(OpXor, before[i], reduce(OpOr, changes))
		case polynomial:
			weights := c.op(OpPowers, t)
			weights.Aux = int64(r.factor)
			results[i] = reduce(OpAdd, c.binary(OpMul, total, weights))
		case sumOfSums:
			// A lane's sum stands for as many running sums as there are lanes, but for those before it in its own vector.
			source, _ := s.accumulatorsOf(r.source)
			early := c.binary(OpMul, accumulators[source], s.ramp(t, 1))
			added := reduce(OpAdd, c.binary(OpSub, c.binary(OpMul, total, s.splat(t, int64(t.Lanes()))), early))
			results[i] = c.binary(OpAdd, c.binary(OpAdd, before[i], added), c.binary(OpMul, before[r.source], iterations))
		default:
			results[i] = c.binary(r.op, before[i], reduce(r.op, total))
		}
		if r.cut != nil { // the first value need not have been cut, and stays if no iteration has run
			cut := c.add(c.f.CloneValue(r.cut))
			cut.Args[0] = results[i]
			results[i] = c.test(OpSelect, cut.Type, Test{Eq, iterations, c.f.Int(0)}, before[i], cut)
		}
	}
	return results
}
