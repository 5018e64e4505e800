package jit

import (
	"cmp"
	"math"
	"slices"

	"cortado/runtime/layout"
	"cortado/ssa"
)

// A savedProfile is a method's counts from earlier runs, in the order of their keys.
type savedProfile []count

// A count is one number of a profile.
type count struct {
	class      uint64 // for countClass, with dimensions, a name
	bci        uint16
	kind       countKind
	dimensions uint8
	index      uint32
	times      uint32
	_          uint32
}

// A countKind says what a count counts.
type countKind uint8

const (
	countCalls      countKind = iota // of the method; the bci is zero
	countExceptions                  // likewise
	countOutcome                     // of a branch or switch, by index
	countThrows
	countOthers
	countNulls
	countClass
	countTraps // by reason
)

func (c count) compare(other count) int {
	return cmp.Or(cmp.Compare(c.bci, other.bci), cmp.Compare(c.kind, other.kind), cmp.Compare(c.index, other.index),
		cmp.Compare(c.class, other.class), cmp.Compare(c.dimensions, other.dimensions))
}

func (p savedProfile) encode() []byte { return appendTable(nil, p) }

// at returns the counts of one kind at a bytecode.
func (p savedProfile) at(bci int, kind countKind) savedProfile {
	start, _ := slices.BinarySearchFunc(p, count{bci: uint16(bci), kind: kind}, count.compare)
	end := start
	for end < len(p) && int(p[end].bci) == bci && p[end].kind == kind {
		end++
	}
	return p[start:end]
}

func (p savedProfile) times(bci int, kind countKind, index int) int64 {
	for _, c := range p.at(bci, kind) {
		if int(c.index) == index {
			return int64(c.times)
		}
	}
	return 0
}

// savedProfile returns what the file holds for m. w may be nil.
func (w *warmCache) savedProfile(m *layout.Method) savedProfile {
	index, found := w.saved(m)
	if !found || w.methods[index].profile.size == 0 {
		return nil
	}
	data := w.source(w.methods[index].profile).readInto(nil)
	if data == nil {
		return nil
	}
	return cutTable[count](&data)
}

// mergedProfile adds this run's counts to the saved ones. The caller holds the VM.
func (w *warmCache) mergedProfile(m *layout.Method) savedProfile {
	all := appendTraps(appendCounts(w.savedProfile(m), m.Profile.Get()), m.History.Get())
	slices.SortFunc(all, count.compare)
	merged := all[:0]
	for _, c := range all {
		switch last := len(merged) - 1; {
		case c.times == 0:
		case last < 0 || merged[last].compare(c) != 0:
			merged = append(merged, c)
		case c.kind == countTraps: // the same run repeated loses the same bets
			merged[last].times = max(merged[last].times, c.times)
		default:
			merged[last].times = uint32(min(uint64(merged[last].times)+uint64(c.times), math.MaxUint32))
		}
	}
	return merged
}

func appendCounts(counts savedProfile, p *layout.Profile) savedProfile {
	if p == nil {
		return counts
	}
	counts = append(counts, count{kind: countCalls, times: p.Calls()}, count{kind: countExceptions, times: p.Exceptions})
	sites := p.Sites.Slice()
	for i := range sites {
		site := &sites[i]
		add := func(kind countKind, index int, times uint32) {
			if times != 0 {
				counts = append(counts, count{bci: site.BCI, kind: kind, index: uint32(index), times: times})
			}
		}
		if site.Threw {
			add(countThrows, 0, 1)
		}
		for index, times := range outcomes(site) {
			add(countOutcome, index, times)
		}
		if types := site.Types(); types != nil {
			add(countOthers, 0, types.Others)
			add(countNulls, 0, types.Nulls)
			for c, times := range types.Classes() {
				n := nameOfClass(c)
				counts = append(counts, count{class: n.fingerprint, bci: site.BCI, kind: countClass, dimensions: n.dimensions, times: times})
			}
		}
	}
	return counts
}

// outcomes returns the counts of a branch or a switch.
func outcomes(site *layout.ProfileSite) []uint32 {
	switch {
	case site == nil || site.Kind == layout.SiteTypes:
		return nil
	case site.Kind == layout.SiteSwitch:
		return site.Cases()
	}
	return site.Words[:]
}

func appendTraps(counts savedProfile, h *layout.History) savedProfile {
	if h == nil {
		return counts
	}
	for trap := h.Traps.Get(); trap != nil; trap = trap.Next.Get() {
		// What was not linked or initialised in time says nothing about the next compilation.
		if reason := ssa.Reason(trap.Reason); reason != ssa.ReasonUnresolved && reason != ssa.ReasonUninitialized {
			counts = append(counts, count{bci: trap.BCI, kind: countTraps, index: uint32(reason), times: uint32(trap.Count)})
		}
	}
	return counts
}
