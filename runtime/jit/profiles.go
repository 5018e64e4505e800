package jit

import (
	"cmp"
	"slices"

	"cortado/frontend/bytecode"
	"cortado/frontend/translate"
	"cortado/runtime/layout"
	"cortado/runtime/options"
	"cortado/ssa"
)

// Counts are hints, so the oracle does not log them. They are this run's and the warm cache's together, since a method
// that got its code from there has counted next to nothing.

// earlier returns a method's counts from earlier runs, and has this run's saved with them.
func (o *oracle) earlier(m *layout.Method) savedProfile {
	w := o.jit.warm
	if w == nil {
		return nil
	}
	p, read := o.profiles[m]
	if !read {
		p = w.savedProfile(m)
		o.profiles[m] = p
		o.worker.holding(func() {
			o.jit.mu.Lock()
			defer o.jit.mu.Unlock()
			w.consulted[m] = true
		})
	}
	return p
}

// Invocations is part of translate.Profiles.
func (o *oracle) Invocations(m *layout.Method) int64 {
	calls := o.earlier(m).times(0, countCalls, 0)
	if p := m.Profile.Get(); p != nil {
		calls += int64(p.Calls())
	}
	return calls
}

// Branch is part of translate.Profiles.
func (o *oracle) Branch(m *layout.Method, bci int) (taken, notTaken int64) {
	var counts [2]int64
	o.addOutcomes(m, bci, func(index int) *int64 { return &counts[index] })
	return counts[0], counts[1]
}

// Switch is part of translate.Profiles.
func (o *oracle) Switch(m *layout.Method, bci int) []int64 {
	counts := make([]int64, bytecode.DecodeSwitch(m.Bytecode.Slice(), bci).Count+1)
	o.addOutcomes(m, bci, func(index int) *int64 { return &counts[(index+1)%len(counts)] }) // the default moves to the front
	if slices.Max(counts) == 0 {
		return nil
	}
	return counts
}

func (o *oracle) addOutcomes(m *layout.Method, bci int, sum func(index int) *int64) {
	for index, times := range outcomes(m.Profile.Get().Site(bci)) {
		*sum(index) += int64(times)
	}
	for _, c := range o.earlier(m).at(bci, countOutcome) {
		*sum(int(c.index)) += int64(c.times)
	}
}

// Types is part of translate.Profiles. Instances of a class that is not loaded in this run count as others.
func (o *oracle) Types(m *layout.Method, bci int) (result translate.TypeProfile) {
	earlier, types := o.earlier(m), m.Profile.Get().Site(bci).Types()
	result.Other, result.SawNull = earlier.times(bci, countOthers, 0), earlier.times(bci, countNulls, 0) != 0
	rows := make([]translate.TypeCount, 0, 2*layout.TypeRows)
	add := func(c *layout.Class, times uint32) {
		switch i := slices.IndexFunc(rows, func(row translate.TypeCount) bool { return row.Class == c }); {
		case c == nil || !o.jit.options.Bool(options.UseTypeProfile):
			result.Other += int64(times)
		case i >= 0:
			rows[i].Count += int64(times)
		default:
			o.keep(c)
			rows = append(rows, translate.TypeCount{Class: c, Count: int64(times)})
		}
	}
	o.worker.holding(func() {
		for _, c := range earlier.at(bci, countClass) {
			add(o.class(o.jit.warm.lookUp(name{fingerprint: c.class, sort: aClass, dimensions: c.dimensions})), c.times)
		}
		if types != nil {
			result.Other, result.SawNull = result.Other+int64(types.Others), result.SawNull || types.Nulls != 0
			for c, times := range types.Classes() {
				add(c, times)
			}
		}
	})
	slices.SortStableFunc(rows, func(a, b translate.TypeCount) int { return cmp.Compare(b.Count, a.Count) })
	for _, row := range rows[copy(result.Rows[:], rows):] {
		result.Other += row.Count
	}
	return result
}

// Threw is part of translate.Profiles.
func (o *oracle) Threw(m *layout.Method, bci int) bool {
	earlier, p := o.earlier(m), m.Profile.Get()
	if site := p.Site(bci); site != nil {
		return site.Threw || earlier.times(bci, countThrows, 0) != 0
	}
	return p != nil && p.Exceptions != 0 || earlier.times(0, countExceptions, 0) != 0
}

// Deoptimizations is part of translate.Profiles. For a method that keeps losing its code, every bet counts as lost.
func (o *oracle) Deoptimizations(m *layout.Method, bci int, reason ssa.Reason) int {
	count := int(o.earlier(m).times(bci, countTraps, int(reason)))
	if trap := trapAt(m, bci, reason); trap != nil {
		count = max(count, int(trap.Count))
	}
	if reason == ssa.ReasonUnreached || reason == ssa.ReasonUnresolved || reason == ssa.ReasonUninitialized || reason == ssa.ReasonTypeProfile {
		return count + max(o.retirements-distrustAfter, 0)
	}
	return count + max(o.retirements-cautiousAfter, 0)
}

// CompiledSize is part of translate.Profiles.
func (o *oracle) CompiledSize(m *layout.Method) (size int) {
	if m.Code.Get() != nil {
		o.worker.holding(func() {
			if code := m.Code.Get(); code != nil {
				size = int(code.Size)
			}
		})
	}
	return size
}
