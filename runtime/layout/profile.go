package layout

import (
	"iter"
	"math"
	"slices"
	"unsafe"
)

// A Profile is what the interpreter has counted in a method. Threads update it without locks, so counts are approximate.
type Profile struct {
	CallsLeft     int32 // counts down; the call that takes it to zero or less goes to ServiceCounterOverflow
	BackEdgesLeft int32 // the same for backward branches and ServiceLoopOverflow
	// The totals that calls and back edges will have reached when those are zero, modulo 2^32.
	callsDue, backEdgesDue uint32

	Exceptions uint32 // how many exceptions have reached a frame of this method
	Catches    uint32 // how many of those it has caught
	// Sites has, in order of BCI, one for each conditional branch, switch, call, checkcast and instanceof.
	Sites Span[ProfileSite]
}

// Never is a countdown that does not end in practice.
const Never = math.MaxInt32

// Calls returns how many times the method has been entered in the interpreter.
func (p *Profile) Calls() uint32 { return p.callsDue - uint32(p.CallsLeft) }

// BackEdges returns how many backward branches the interpreter has taken in the method.
func (p *Profile) BackEdges() uint32 { return p.backEdgesDue - uint32(p.BackEdgesLeft) }

// OverflowAfterCalls makes the n'th call from now go to ServiceCounterOverflow. If that service continues at the
// interpreter's entry, the call that overflowed is the first of the n.
func (p *Profile) OverflowAfterCalls(n int32) { p.callsDue, p.CallsLeft = p.Calls()+uint32(n), n }

// OverflowAfterBackEdges makes the n'th backward branch from now call ServiceLoopOverflow.
func (p *Profile) OverflowAfterBackEdges(n int32) {
	p.backEdgesDue, p.BackEdgesLeft = p.BackEdges()+uint32(n), n
}

// Site returns the counts of the instruction at bci, or nil if it has none or p is nil.
func (p *Profile) Site(bci int) *ProfileSite {
	if p == nil {
		return nil
	}
	sites := p.Sites.Slice()
	i, found := slices.BinarySearchFunc(sites, bci, func(s ProfileSite, bci int) int { return int(s.BCI) - bci })
	if !found {
		return nil
	}
	return &sites[i]
}

// ForgetClasses removes every mention of the classes that are about to be unloaded.
func (p *Profile) ForgetClasses(dead func(*Class) bool) {
	sites := p.Sites.Slice()
	for i := range sites {
		types := sites[i].Types()
		if types == nil {
			continue
		}
		for j := range types.Rows {
			if row := &types.Rows[j]; row.Class != 0 && dead(row.Class.In(MemoryOf(p))) {
				*row = TypeCount{}
			}
		}
	}
}

// SiteKind says what a ProfileSite counts.
type SiteKind uint8

// The kinds of site.
const (
	SiteCounts SiteKind = iota // a branch, or a call with one possible target
	SiteSwitch
	SiteTypes // a virtual or interface call that has been resolved, or a type check that has been
)

// A ProfileSite holds one instruction's counts. Its methods read it, and must be called on the site in place.
type ProfileSite struct {
	BCI   uint16
	Kind  SiteKind
	Threw bool // an exception has come out of the instruction
	// Words is, by Kind: the times taken (or called) and not taken; the Span of a switch's counts; or zero and the link of a
	// TypeProfile.
	Words [2]uint32
}

// Branch returns how often a conditional branch was taken and not taken.
func (s *ProfileSite) Branch() (taken, notTaken uint32) { return s.Words[0], s.Words[1] }

// Cases returns how often a switch chose each of its cases, in the order of bytecode.Switch, and then its default.
func (s *ProfileSite) Cases() []uint32 {
	return unsafe.Slice(ID[uint32](s.Words[0]).In(MemoryOf(s)), s.Words[1])
}

// Types returns the classes seen, or nil if the instruction has never run or is a call with one possible target.
func (s *ProfileSite) Types() *TypeProfile {
	if s == nil || s.Kind != SiteTypes {
		return nil
	}
	return ID[TypeProfile](s.Words[1]).In(MemoryOf(s))
}

// Count returns how often a call or type check has run.
func (s *ProfileSite) Count() uint32 {
	if types := s.Types(); types != nil {
		return types.Total() + types.Nulls
	}
	return s.Words[0]
}

// TypeRows is how many classes a TypeProfile tells apart.
const TypeRows = 5

// A TypeProfile counts the receivers of a call, or the objects tested by checkcast or instanceof.
type TypeProfile struct {
	Rows   [TypeRows]TypeCount // in the order first seen; any of them may be empty
	Others uint32              // objects whose class found no row
	Nulls  uint32              // not counted for calls
}

// A TypeCount is a row of a TypeProfile. It does not keep its class loaded.
type TypeCount struct {
	Class ID[Class]
	Count uint32
}

// Total returns how many objects have been seen, leaving out nulls.
func (t *TypeProfile) Total() uint32 {
	total := t.Others
	for _, row := range t.Rows {
		total += row.Count
	}
	return total
}

// Classes yields each class seen with its count, the most frequent first. It copes with concurrent updates.
func (t *TypeProfile) Classes() iter.Seq2[*Class, uint32] {
	return func(yield func(*Class, uint32) bool) {
		rows := t.Rows
		slices.SortStableFunc(rows[:], func(x, y TypeCount) int { return int(y.Count) - int(x.Count) })
		for i, row := range rows {
			repeated := slices.ContainsFunc(rows[:i], func(r TypeCount) bool { return r.Class == row.Class })
			if row.Class != 0 && !repeated && !yield(row.Class.In(MemoryOf(t)), row.Count) {
				return
			}
		}
	}
}

// Offsets within a Profile, a ProfileSite's Words and a TypeProfile.
const (
	ProfileCallsLeft     = unsafe.Offsetof(Profile{}.CallsLeft)
	ProfileBackEdgesLeft = unsafe.Offsetof(Profile{}.BackEdgesLeft)
	ProfileExceptions    = unsafe.Offsetof(Profile{}.Exceptions)
	ProfileCatches       = unsafe.Offsetof(Profile{}.Catches)

	WordTaken    = 0
	WordNotTaken = 4

	TypeCountClass    = unsafe.Offsetof(TypeCount{}.Class)
	TypeCountCount    = unsafe.Offsetof(TypeCount{}.Count)
	TypeCountSize     = unsafe.Sizeof(TypeCount{})
	TypeProfileOthers = unsafe.Offsetof(TypeProfile{}.Others)
	TypeProfileNulls  = unsafe.Offsetof(TypeProfile{}.Nulls)
)
