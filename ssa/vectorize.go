package ssa

import "slices"

// The vectoriser puts vector loops before a counted loop, which then finishes whatever they leave. A vector iteration
// first finds out whether any of its lanes would leave the loop or fail a guard, and if so hands over to the scalar
// loop with nothing done. Otherwise it does all of its loads, and then its stores. Tests before the loop make sure that
// every access is in range and that this order changes nothing, so vector code never deoptimises.

// vectorBytes is the width of the vectors that are used.
const vectorBytes = 32

// Limits on the loops that are vectorised.
const (
	mostVectorBlocks  = 14
	mostVectorValues  = 200
	fewestVectorTrips = 6
)

// A plan is what the vectoriser has found out about one loop.
type plan struct {
	counted
	ranges     *Builder
	accesses   []access // in the order of the code
	fixed      []*Value // the loads of one element, which stay in the loop because it stores to arrays of that type
	gathers    []*Value // the loads that step through no array
	streams    []stream // the first rises by one, and counts the iterations
	checks     []*Value // bounds checks that tests before the loop replace
	conditions []Test   // likewise, those of guards that do not change
	exits      []exit
	reductions []reduction
	visited    []*Value          // by a walk through a reduction's values
	depends    map[*Value]uint32 // for each value, a bit for each reduction that it is computed from
}

// An access is a load or store of successive elements.
type access struct {
	*Value
	stream int
	offset int64 // from the stream's base
}

// A stream is a set of indices that differ by constants.
type stream struct {
	base   *Value
	step   int64
	lowest int64 // of the offsets
}

// An exit is a way out of the loop, other than its own test.
type exit struct {
	block *Block
	test  Test // holds when it is taken
}

func vectorize(f *Func, o *Options) {
	if o.VectorBytes < vectorBytes {
		return
	}
	f.copyLoops(func(loop *Loop) bool {
		l, ok := f.countedOf(loop)
		if !ok || !l.Inner || !l.any(isElementAccess) {
			return false
		}
		p := plan{counted: l, ranges: &f.scratch.builder}
		obstacle := p.study()
		if obstacle == "" {
			obstacle = p.transform()
		}
		if pos := l.Header.Values[0].Pos; obstacle == "" {
			f.Remark(pos, "vectorize", true, "vectorised the loop")
		} else if f.Explain {
			f.Remark(pos, "vectorize", false, "left the loop scalar: "+obstacle)
		}
		return obstacle == ""
	})
}

func isElementAccess(v *Value) bool { return v.Op == OpLoadElement || v.Op == OpStoreElement }

// study fills in the plan, or returns what stands in the way.
func (p *plan) study() string {
	switch {
	case p.trips() < fewestVectorTrips:
		return "it has few iterations"
	case len(p.Blocks) > mostVectorBlocks || p.size() > mostVectorValues:
		return "it is large"
	}
	for _, b := range p.Blocks {
		for _, v := range b.Values {
			if obstacle := p.studyValue(v); obstacle != "" {
				return obstacle
			}
		}
	}
	const worthAGather = 9 // instructions besides it
	switch {
	case len(p.accesses) == 0 || len(p.gathers)*worthAGather > p.size()-len(p.checks)-len(p.exits):
		return "it does little but pick elements from here and there"
	case slices.ContainsFunc(p.accesses, func(a access) bool { return a.isStore() && p.neighbours(a) == nil }):
		return "its stores leave gaps"
	case !p.findReductions():
		return "an iteration needs a result of the one before"
	}
	p.chooseCounter()
	return ""
}

// chooseCounter puts first a stream that rises by one, making one up if need be.
func (p *plan) chooseCounter() {
	counter := slices.IndexFunc(p.streams, func(s stream) bool { return s.step == 1 })
	if counter < 0 {
		counter, p.streams = len(p.streams), append(p.streams, stream{base: p.f.Int(0), step: 1})
	}
	p.streams[0], p.streams[counter] = p.streams[counter], p.streams[0]
	for i := range p.accesses {
		if a := &p.accesses[i]; a.stream == 0 || a.stream == counter {
			a.stream = counter - a.stream
		}
	}
}

func (p *plan) studyValue(v *Value) string {
	switch b := v.Block; {
	case v.Is(FlagOrdered):
		return "it has an ordered access"
	case isElementAccess(v):
		return p.studyAccess(v)
	case v.Op == OpGuard && v.Cond == Below && p.isSteadyCheck(v) && p.stepOf(v.Args[0]) != 0:
		p.checks = append(p.checks, v)
	case v.Op == OpGuard && v.Cond.CanSwap() && p.isInvariant(v.Args[0]) && p.isInvariant(v.Args[1]):
		p.conditions = append(p.conditions, v.Test())
	case v.Op == OpGuard:
		p.exits = append(p.exits, exit{b, v.Test().Not()})
	case v.Op == OpIf && b != p.Header && !p.Contains(b.Succs[0]):
		p.exits = append(p.exits, exit{b, v.Test()})
	case v.Op == OpIf && b != p.Header && !p.Contains(b.Succs[1]):
		p.exits = append(p.exits, exit{b, v.Test().Not()})
	case v.Op == OpIf || v.Op == OpJump || v.Op == OpCheckpoint:
	case !v.Removable() || v.Op.Has(Throws):
		return "it has a " + v.Op.String()
	}
	return ""
}

// stepOf returns the stride of an index if that is a constant, and otherwise zero.
func (p *plan) stepOf(index *Value) int64 {
	if s, ok := p.strideOf(index); ok && s.factor == nil {
		return s.constant
	}
	return 0
}

// widestStep gives, by the size of an element, the largest step at which a load can shuffle its elements together.
var widestStep = [...]int64{1: 5, 2: 2, 4: 2, 8: 2}

func (p *plan) studyAccess(v *Value) string {
	step := p.stepOf(v.Args[1])
	switch {
	case v.Mem == Ref && !(v.isStore() && v.Args[2].IsNull() && step == 1) || v.Aux != 0 || !p.isInvariant(v.Args[0]):
		return "an access is not to one array of primitives"
	case step == 1 || step == -1:
	case v.isStore() && (step < 2 || step > 4 || step*int64(v.Mem.Size()) > 8 || step == 3 && v.Mem.Size() > 1 || !v.Block.Dominates(p.latch)):
		return "a store does not step through its array"
	case v.isStore():
	case p.isInvariant(v.Args[1]):
		p.fixed = append(p.fixed, v)
		return ""
	case step <= 0 || step > widestStep[v.Mem.Size()]:
		p.gathers = append(p.gathers, v)
		return ""
	}
	base, offset := splitOffset(v.Args[1])
	if max(offset, -offset) > maxStride {
		base, offset = v.Args[1], 0
	}
	i := slices.IndexFunc(p.streams, func(s stream) bool { return s.base == base })
	if i < 0 {
		i, p.streams = len(p.streams), append(p.streams, stream{base, step, offset})
	}
	p.streams[i].lowest = min(p.streams[i].lowest, offset)
	p.accesses = append(p.accesses, access{v, i, offset})
	return ""
}

// A hazard is two accesses that cannot be done many iterations at a time if they are in one array and the first
// is ahead of the second by at least least iterations, and by less than the lanes of a vector iteration.
type hazard struct {
	ahead, behind access
	least         int64
	step          int64 // of both; zero if they do not keep in step, and so must be in different arrays
}

func (p *plan) hazards() (list []hazard) {
	meet := func(x, y *Value) bool {
		return x.Alias.Overlaps(y.Alias) && (x.isStore() || y.isStore()) && !distinctObjects(x.Args[0], y.Args[0])
	}
	for i, x := range p.accesses {
		for _, y := range p.accesses[i+1:] {
			h := hazard{ahead: y, behind: x, least: 1} // a store spoils a later iteration's earlier access
			if !y.isStore() {
				h = hazard{ahead: x, behind: y}
			}
			if step := p.streams[x.stream].step; step == p.streams[y.stream].step {
				h.step = step
			}
			if h.step > 1 && x.isStore() { // neighbouring stores are joined, and so change order
				h.least = 0
			}
			if meet(x.Value, y.Value) {
				list = append(list, h)
			}
		}
		for _, load := range slices.Concat(p.gathers, p.fixed) {
			if meet(x.Value, load) && !p.stopsShortOf(x, load) {
				list = append(list, hazard{ahead: x, behind: access{Value: load}})
			}
		}
	}
	if len(list) > mostHazards {
		return byArrays(list)
	}
	return list
}

// stopsShortOf reports whether a store steps through the very array of a fixed load, as in the elimination of a matrix's
// row. The vector loops then end before it gets to that element.
func (p *plan) stopsShortOf(a access, load *Value) bool {
	return a.isStore() && a.Args[0] == load.Args[0] && p.streams[a.stream].step == 1 && slices.Contains(p.fixed, load)
}

// byArrays replaces the hazards between each two arrays by one, which wants them to differ.
func byArrays(hazards []hazard) (list []hazard) {
	for _, h := range hazards {
		x, y := h.ahead.Args[0], h.behind.Args[0]
		if x != y {
			h.step = 0
		}
		if x == y || !slices.ContainsFunc(list, func(other hazard) bool { return other.ahead.Args[0] == x && other.behind.Args[0] == y }) {
			list = append(list, h)
		}
	}
	return list
}

// mostHazards bounds the tests before a loop.
const mostHazards = 24

// transform returns what stands in the way, if it changes nothing.
func (p *plan) transform() string {
	narrow, wide := p.chooseLanes()
	if narrow == 0 {
		return "an operation has no vector form"
	}
	hazards := p.hazards()
	for _, h := range hazards {
		if h.isCertain(wide) {
			wide = narrow
		}
		if h.isCertain(wide) || len(hazards) > mostHazards {
			return "an iteration may read or overwrite what another stores"
		}
	}
	trips := p.trips()
	p.prepend(func(c *cursor) []*Value {
		at := progress{p.f.Int(0), make([]*Value, len(p.reductions))}
		for i, r := range p.reductions {
			at.results[i] = p.first(r.phi)
		}
		start, firsts := at.values(), p.firstIndices(c)
		count, skipped := p.admit(c, firsts, narrow)
		for _, h := range hazards {
			if h.isPossible(wide) {
				skipped = append(skipped, c.branch(p.absenceOf(c, h, firsts, wide), likely))
			}
		}
		if wide > narrow {
			at, trips = p.runStage(c, wide, trips, firsts, count, at), float32(wide)/2
		}
		at = p.runStage(c, narrow, trips, firsts, count, at)
		arrivals := []arrival{{c.block, at.values()}}
		for _, b := range skipped {
			arrivals = append(arrivals, arrival{b, start})
		}
		return p.resume(c, progressOf(c.join(arrivals...)))
	})
	p.expectTrips(float32(narrow) / 2)
	return ""
}

func (h hazard) isFixed() bool { return h.step == 0 || h.ahead.stream == h.behind.stream }

// isPossible reports whether the hazard could be real, if the arrays are one.
func (h hazard) isPossible(lanes int) bool {
	d := h.ahead.offset - h.behind.offset
	return h.step == 0 || !h.isFixed() || d%h.step == 0 && d/h.step >= h.least && d/h.step < int64(lanes)
}

func (h hazard) isCertain(lanes int) bool {
	return h.isFixed() && h.isPossible(lanes) && h.ahead.Args[0] == h.behind.Args[0]
}

// absenceOf returns the test that a hazard is not real.
func (p *plan) absenceOf(c *cursor, h hazard, firsts []*Value, lanes int) Test {
	apart := Test{Ne, h.ahead.Args[0], h.behind.Args[0]}
	if h.isFixed() {
		return apart
	}
	size := max(h.step, -h.step)
	lanes *= int(size)
	lead := c.with(OpMul, c.binary(OpSub, p.firstIndex(c, firsts, h.ahead), p.firstIndex(c, firsts, h.behind)), h.step/size)
	lead = c.test(OpSelect, Int, apart, p.f.Int(int32(lanes)), c.with(OpAdd, lead, -h.least))
	return Test{AboveEq, lead, p.f.Const(Int, int64(lanes)-h.least)}
}

// chooseLanes returns how many iterations the two vector loops do at once, or zeros if there can be none. It tries the
// body out, in a block that is thrown away.
func (p *plan) chooseLanes() (narrow, wide int) {
	smallest := 8
	for _, a := range p.accesses {
		smallest = min(smallest, a.Mem.Size())
	}
	for _, v := range p.gathers {
		smallest = min(smallest, v.Mem.Size())
	}
	for _, r := range p.reductions {
		smallest = min(smallest, r.phi.Type.Size())
	}
	narrow, wide = vectorBytes/max(smallest, 4), vectorBytes/smallest
	trial := p.newStage(narrow, cursor{f: p.f, block: new(Block)})
	trial.body = cursor{f: p.f, block: new(Block)}
	trial.indices, trial.done = slices.Repeat([]*Value{p.f.Int(0)}, len(p.streams)), p.f.Int(0)
	trial.arrived = slices.Clone(trial.startAccumulators(nil))
	trial.exitMask()
	trial.work()
	if trial.failed {
		return 0, 0
	}
	const enough = 48 // instructions in an iteration, to make little of the loop's own
	most := max(4*narrow, 2*wide)
	for size := len(trial.body.block.Values); wide < most && 2*size*wide/narrow <= enough; {
		wide *= 2
	}
	for wide > narrow && float32(wide) > 2*p.trips() {
		wide /= 2
	}
	return narrow, wide
}

// firstIndices returns the lowest index of each stream in the first iteration.
func (p *plan) firstIndices(c *cursor) []*Value {
	firsts := make([]*Value, len(p.streams))
	for i, s := range p.streams {
		firsts[i] = c.with(OpAdd, p.valueWhen(c, s.base, p.first), s.lowest)
	}
	return firsts
}

func (p *plan) firstIndex(c *cursor, firsts []*Value, a access) *Value {
	return c.with(OpAdd, firsts[a.stream], a.offset-p.streams[a.stream].lowest)
}

// likely is the chance that a test before the loop passes.
const likely = 0.995

// admit adds the tests that keep the vector loops within their arrays. It returns how many iterations they may do, and
// the open blocks where a test has failed.
func (p *plan) admit(c *cursor, firsts []*Value, lanes int) (count *Value, skipped []*Block) {
	require := func(t Test) { skipped = append(skipped, c.branch(t, likely)) }
	// steps returns how many times a step can be taken from the start of a distance, and stay short of its end.
	steps := func(distance *Value, step int64) *Value {
		if step = max(step, -step); step == 1 {
			return distance
		}
		return c.with(OpAdd, c.with(OpDiv, c.with(OpAdd, distance, -1), step), 1)
	}
	within := func(first, length *Value, step int64) {
		require(Test{Below, first, length})
		distance := c.binary(OpSub, length, first)
		if step < 0 {
			distance = c.with(OpAdd, first, 1)
		}
		count = c.binary(OpMin, count, steps(distance, step))
	}
	from, to := p.valueWhen(c, p.test.X, p.first), p.test.Y
	require(Test{p.test.Cond, from, to})
	if p.step < 0 {
		from, to = to, from
	}
	if count = c.binary(OpSub, to, from); !p.isStrict() {
		count = c.with(OpAdd, count, 1)
	}
	require(Test{Ge, count, p.f.Int(int32(lanes))}) // fails too if the difference has overflowed
	count = steps(count, p.step)
	for _, t := range p.conditions {
		require(t)
	}
	for _, check := range p.checks {
		within(p.valueWhen(c, check.Args[0], p.first), check.Args[1], p.stepOf(check.Args[0]))
	}
	for _, a := range p.accesses {
		if len(p.exits) > 0 || !a.Block.Dominates(p.latch) {
			require(Test{Ne, a.Args[0], p.f.Null()})
			within(p.firstIndex(c, firsts, a), c.op(OpArrayLength, Int, a.Args[0]), p.streams[a.stream].step)
		}
	}
	for _, v := range slices.Concat(p.gathers, p.fixed) {
		require(Test{Ne, v.Args[0], p.f.Null()})
	}
	for _, v := range p.fixed {
		require(Test{Below, v.Args[1], c.op(OpArrayLength, Int, v.Args[0])})
		for _, a := range p.accesses {
			if p.stopsShortOf(a, v) {
				distance := c.binary(OpSub, v.Args[1], p.firstIndex(c, firsts, a))
				count = c.test(OpSelect, Int, Test{Below, distance, count}, distance, count)
			}
		}
	}
	return count, skipped
}

// A progress is how far the vector loops have come.
type progress struct {
	done    *Value   // the number of iterations
	results []*Value // of the reductions
}

func (at progress) values() []*Value      { return append([]*Value{at.done}, at.results...) }
func progressOf(values []*Value) progress { return progress{values[0], values[1:]} }

// resume returns what the header's phis are after some progress.
func (p *plan) resume(c *cursor, at progress) []*Value {
	values := make([]*Value, len(p.Header.Phis))
	for i, phi := range p.Header.Phis {
		if r := p.reductionOf(phi); r >= 0 {
			values[i] = at.results[r]
		} else {
			values[i] = p.advanced(c, phi, at.done)
		}
	}
	return values
}

// advanced returns a phi that has a constant stride, after a number of iterations.
func (p *plan) advanced(c *cursor, phi, done *Value) *Value {
	s, _ := p.strideOf(phi)
	return c.binary(OpAdd, p.first(phi), c.with(OpMul, c.convert(phi.Type, done), s.constant))
}

// runStage adds a loop that goes on from some progress, a number of lanes at a time, while as many of count are left.
// trips is how many are expected to be.
func (p *plan) runStage(c *cursor, lanes int, trips float32, firsts []*Value, count *Value, at progress) progress {
	last := c.with(OpAdd, count, -int64(lanes))
	skipped := c.branch(Test{Le, at.done, last}, 0.9)
	s := p.newStage(lanes, *c)
	last = c.binary(OpAdd, firsts[0], last)
	var start []*Value
	for i, first := range firsts {
		start = append(start, c.binary(OpAdd, first, c.with(OpMul, at.done, p.streams[i].step)))
	}
	start = append(start, s.startAccumulators(at.results)...)
	phis := c.join(arrival{c.block, start})
	header := c.block
	s.body, s.done = *c, c.binary(OpSub, phis[0], firsts[0])
	s.indices, s.arrived, s.accumulators = phis[:len(firsts)], phis[len(firsts):], slices.Clone(phis[len(firsts):])
	var ends []arrival
	if mask := s.exitMask(); mask != nil {
		ends = append(ends, arrival{s.body.branch(Test{Eq, s.body.op(OpSigns, Int, mask), p.f.Int(0)}, 0.99), phis})
	}
	s.work()
	*c = s.body
	var next []*Value
	for i, index := range s.indices {
		next = append(next, c.with(OpAdd, index, int64(lanes)*p.streams[i].step))
	}
	next = append(next, s.accumulators...)
	trips = max(trips/float32(lanes), 2)
	ends = append(ends, arrival{c.branch(Test{Le, next[0], last}, 1-1/trips), next})
	p.f.arrive(arrival{c.block, next}, header)
	final := c.join(ends...)
	after := progress{done: c.binary(OpSub, final[0], firsts[0])}
	after.results = s.finishAccumulators(c, final[len(firsts):], at.results, c.binary(OpSub, after.done, at.done))
	return progressOf(c.join(arrival{c.block, after.values()}, arrival{skipped, at.values()}))
}
