package jit

import (
	"cortado/frontend/translate"
	"cortado/runtime/layout"
	"cortado/runtime/options"
	"cortado/ssa"
)

// Counts are hints, so the oracle does not log them.

// Invocations is part of translate.Profiles.
func (o *oracle) Invocations(m *layout.Method) int64 {
	if p := m.Profile.Get(); p != nil {
		return int64(p.Calls())
	}
	return 0
}

// Branch is part of translate.Profiles.
func (o *oracle) Branch(m *layout.Method, bci int) (taken, notTaken int64) {
	if site := m.Profile.Get().Site(bci); site != nil {
		taken, notTaken := site.Branch()
		return int64(taken), int64(notTaken)
	}
	return 0, 0
}

// Switch is part of translate.Profiles.
func (o *oracle) Switch(m *layout.Method, bci int) []int64 {
	site := m.Profile.Get().Site(bci)
	if site == nil || site.Kind != layout.SiteSwitch {
		return nil
	}
	cases := site.Cases()
	counts := make([]int64, len(cases))
	for i, count := range cases {
		counts[(i+1)%len(cases)] = int64(count) // the default moves from last to first
	}
	return counts
}

// Types is part of translate.Profiles.
func (o *oracle) Types(m *layout.Method, bci int) (result translate.TypeProfile) {
	types := m.Profile.Get().Site(bci).Types()
	if types == nil {
		return result
	}
	result.Other, result.SawNull = int64(types.Total()), types.Nulls != 0
	if !o.jit.options.Bool(options.UseTypeProfile) {
		return result
	}
	o.worker.holding(func() {
		rows := result.Rows[:0]
		for c, count := range types.Classes() {
			o.keep(c)
			rows = append(rows, translate.TypeCount{Class: c, Count: int64(count)})
		}
		result.Other = int64(types.Others)
	})
	return result
}

// Threw is part of translate.Profiles.
func (o *oracle) Threw(m *layout.Method, bci int) bool {
	p := m.Profile.Get()
	if site := p.Site(bci); site != nil {
		return site.Threw
	}
	return p != nil && p.Exceptions != 0
}

// Deoptimizations is part of translate.Profiles. For a method that keeps losing its code, every bet counts as lost.
func (o *oracle) Deoptimizations(m *layout.Method, bci int, reason ssa.Reason) int {
	count := max(int(o.history.Retirements)-cautiousAfter, 0)
	if trap := trapAt(m, bci, reason); trap != nil {
		count += int(trap.Count)
	}
	return count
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
