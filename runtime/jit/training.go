package jit

import "cortado/runtime/layout"

// SetThresholds starts the counters of every method that is still interpreted again, with other thresholds, and
// makes compilation block. It is for a VM that is to be saved, in which only the calling thread is running Java code.
func (j *JIT) SetThresholds(calls, backEdges int) {
	j.policy.calls, j.policy.backEdges, j.policy.blocking = int32(calls), int32(backEdges), true
	for m := range j.profiledMethods {
		if m.Code.Get() == nil && !j.interpreter.HasOwnEntry(m) {
			j.arm(m, j.policy.calls, j.policy.backEdges)
		}
		if h := m.History.Get(); h != nil {
			h.Retirements, h.LoopRetirements = 0, 0
		}
	}
}

// EndTraining frees the code of the methods that unwanted picks, and clears the profile of every method without code, so
// that a program is compiled for what it does itself. The world is stopped.
func (j *JIT) EndTraining(unwanted func(*layout.Method) bool) {
	for code := j.vm.Globals.CodeCache.All.Get(); code != nil; code = code.Next.Get() {
		if unwanted(code.Method.Get()) {
			j.retire(code, "discarded")
		}
	}
	j.sweep()
	for m := range j.profiledMethods {
		if m.Code.Get() == nil {
			clearProfile(m.Profile.Get())
			if h := m.History.Get(); h != nil {
				h.Traps.Set(nil)
			}
		}
	}
}

func clearProfile(p *layout.Profile) {
	p.CallsLeft += int32(p.Calls())
	p.BackEdgesLeft += int32(p.BackEdges())
	p.Exceptions, p.Catches = 0, 0
	sites := p.Sites.Slice()
	for i := range sites {
		site := &sites[i]
		site.Threw = false
		clear(outcomes(site))
		if types := site.Types(); types != nil {
			*types = layout.TypeProfile{}
		}
	}
}
