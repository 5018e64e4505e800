package ssa

import (
	"fmt"
	"slices"
)

// A pass improves a function. It starts from an analysed graph without copies, and leaves one; but if it marks the function
// stale it may leave copies and dead values to the "tidy" that follows.
type pass struct {
	name     string
	run      func(*Func, *Options)
	required bool
}

var passes = [...]pass{
	{name: "simplify", run: simplifyFirst, required: true},
	{name: "cleanup", run: cleanUp},
	{name: "tidy", run: tidy, required: true},
	{name: "escape", run: escape},
	{name: "tidy", run: tidy, required: true},
	{name: "escape", run: escapeAgain},
	{name: "boxes", run: expandBoxes, required: true},
	{name: "tidy", run: tidy, required: true},
	{name: "cleanup", run: cleanUp},
	{name: "select", run: chooseByValue},
	{name: "flatten", run: flatten},
	{name: "tidy", run: tidy, required: true},
	{name: "isolate", run: isolate},
	{name: "reassociate", run: reassociate},
	{name: "hoist", run: hoist},
	{name: "peel", run: peel},
	{name: "specialize", run: specialize},
	{name: "narrow", run: narrowCounters},
	{name: "unswitch", run: unswitch},
	{name: "tidy", run: tidy, required: true},
	{name: "predicate", run: predicate},
	{name: "select", run: chooseInLoops},
	{name: "polls", run: thinPolls},
	{name: "strength", run: reduceStrength, required: true},
	{name: "vectorize", run: vectorize},
	{name: "divide", run: divideByInvariants},
	{name: "bytes", run: joinBytes},
	{name: "unroll", run: unroll},
	{name: "strength", run: reduceStrength, required: true},
	{name: "locks", run: coarsenLocks},
	{name: "allocations", run: joinAllocations},
	{name: "stores", run: trimStores},
	{name: "finish", run: finish, required: true},
	{name: "sink", run: sink},
}

// Options steer Optimize.
type Options struct {
	// Off names the passes to leave out.
	Off []string
	// Verify checks the function after each pass.
	Verify bool
	// Dump, unless it is nil, sees the function as it came ("translate") and after each pass.
	Dump func(pass string, f *Func)
	// Lost, unless it is nil, reports whether code has been deoptimised for the reason at the innermost frame of the state.
	// A pass asks before it makes a bet of its own.
	Lost func(s *State, reason Reason) bool
	// VectorBytes is the width of the widest vector that may be used, or 0 for none.
	VectorBytes int
	// MaxUnroll is the most copies that may be made of a loop's body.
	MaxUnroll int
	// ArrayBase is the offset of an array's first element.
	ArrayBase int64
	// Strip, unless it is 0, is the most iterations that an array loop may do without a poll.
	Strip int
}

// PassNames returns the names of the passes that can be turned off.
func PassNames() []string {
	var names []string
	for _, p := range passes {
		if !p.required && !slices.Contains(names, p.name) {
			names = append(names, p.name)
		}
	}
	return names
}

// Optimize runs the passes. The result is analysed, and has no copies, checkpoints or dead values.
func Optimize(f *Func, o *Options) error {
	if err := o.after("translate", f); err != nil {
		return err
	}
	for _, p := range passes {
		if !p.required && slices.Contains(o.Off, p.name) {
			continue
		}
		p.run(f, o)
		if err := o.after(p.name, f); err != nil {
			return err
		}
	}
	return nil
}

func (o *Options) after(pass string, f *Func) error {
	if f.stale && (o.Dump != nil || o.Verify) {
		f.RemoveDeadCode()
	}
	if o.Dump != nil {
		o.Dump(pass, f)
	}
	if o.Verify {
		if err := f.Verify(); err != nil {
			return fmt.Errorf("%s: bad IR after %s: %w", f.Name, pass, err)
		}
	}
	return nil
}

// finish drops what only the passes needed.
func finish(f *Func, _ *Options) {
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			if v.Op == OpCheckpoint {
				v.Remove()
			}
		}
	}
	f.RemoveDeadCode()
}
