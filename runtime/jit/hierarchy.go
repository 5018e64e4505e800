package jit

import (
	"iter"

	"cortado/frontend/bytecode"
	"cortado/runtime/class"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

// A class can have instances only once its initialisation has begun, so one that is merely loaded breaks no assumption.

func mayHaveInstances(c *layout.Class) bool {
	return !c.Access.Has(layout.AccAbstract|layout.AccInterface) && c.State.Load() >= layout.ClassInitializing
}

// maxSubtypes bounds the search of a hierarchy; a larger one is taken to have no unique answer.
const maxSubtypes = 2000

// agreed returns what pick gives for every class that may have instances and is a subtype of top, or nil if they differ.
// Unless result is nil, they must all give that.
func agreed[T any](top *layout.Class, result *T, pick func(*layout.Class) *T) *T {
	if top.IsArray() || isArraySupertype(top) {
		return nil
	}
	budget := maxSubtypes
	var visit func(c *layout.Class) bool
	visit = func(c *layout.Class) bool {
		if mayHaveInstances(c) {
			picked := pick(c)
			if picked == nil || result != nil && picked != result {
				return false
			}
			result = picked
		}
		for sub := range c.DirectSubtypes() {
			if budget--; budget < 0 || !visit(sub) {
				return false
			}
		}
		return true
	}
	if !visit(top) {
		return nil
	}
	return result
}

func isArraySupertype(c *layout.Class) bool {
	return layout.MemoryOf(c).Globals().ArrayClasses[bytecode.Ref].Get().IsSubtypeOf(c)
}

func uniqueClass(top, expected *layout.Class) *layout.Class {
	return agreed(top, expected, func(c *layout.Class) *layout.Class { return c })
}

func uniqueMethod(top *layout.Class, m, expected *layout.Method) *layout.Method {
	return agreed(top, expected, func(c *layout.Class) *layout.Method { return class.Select(c, m) })
}

// stillHolds reports whether a fact that can change is true. One about a type that has no instance yet is.
func (q *inquiry) stillHolds(f fact) bool {
	switch f.topic {
	case topicUniqueClass:
		return uniqueClass(q.class(f.subject), q.class(f.result)) != nil
	case topicUniqueMethod:
		return uniqueMethod(q.class(f.subject), q.method(f.detail), q.method(f.result)) != nil
	default:
		return q.evaluate(f.question) == f.answer
	}
}

// assume fills in the code's assumptions, and adds each to the list of its context.
func (j *JIT) assume(code *layout.Code, facts []fact, q *inquiry) {
	for i, f := range facts {
		a := &code.Assumptions.Slice()[i]
		context := q.class(f.subject)
		switch a.Answer = f.result; f.topic {
		case topicUniqueMethod:
			a.Kind, a.Subject = layout.AssumeUniqueMethod, f.detail
		case topicUniqueClass:
			a.Kind = layout.AssumeUniqueClass
		default:
			a.Kind, a.Subject, context = layout.AssumeCallSite, f.subject-1, q.object(f.subject).Class()
		}
		a.Code.Set(code)
		a.Context.Set(context)
		a.Next.Set(context.Dependents.Get())
		context.Dependents.Set(a)
	}
}

// dropAssumptions takes the code's assumptions off their lists. The world is stopped.
func dropAssumptions(code *layout.Code) {
	assumptions := code.Assumptions.Slice()
	for i := range assumptions {
		link := &assumptions[i].Context.Get().Dependents
		for link.Get() != &assumptions[i] {
			link = &link.Get().Next
		}
		link.Set(assumptions[i].Next.Get())
	}
}

// supertypes yields c's superclasses and interfaces, some of them twice.
func supertypes(c *layout.Class) iter.Seq[*layout.Class] {
	return func(yield func(*layout.Class) bool) {
		for super := c; super != nil; super = super.Super.Get() {
			if !yield(super) {
				return
			}
		}
		rows := c.Supertypes.Slice()
		for i := range rows {
			if super := rows[i].Class.Get(); super != nil && !yield(super) {
				return
			}
		}
	}
}

// initializing invalidates the code that an instance of c would break. c's initialisation has just begun.
func (j *JIT) initializing(t *thread.Thread, c *layout.Class) {
	if !mayHaveInstances(c) {
		return
	}
	j.withdraw(t, supertypes(c), "a new subclass", func(a *layout.Assumption) bool {
		switch a.Kind {
		case layout.AssumeUniqueMethod:
			return idOf(class.Select(c, layout.ID[layout.Method](a.Subject).In(j.memory))) != a.Answer
		case layout.AssumeUniqueClass:
			return idOf(c) != a.Answer
		default:
			return false
		}
	})
}

// callSiteChanged invalidates the code that has folded a call site's old target.
func (j *JIT) callSiteChanged(t *thread.Thread, site thread.Handle) {
	context := site.Get().Class()
	victims := j.withdraw(t, func(yield func(*layout.Class) bool) { yield(context) }, "a call site changed",
		func(a *layout.Assumption) bool {
			return a.Kind == layout.AssumeCallSite && a.Code.Get().Kept.Slice()[a.Subject] == site.Get().Ref()
		})
	for _, m := range victims {
		h := historyOf(m)
		h.Retargets = min(h.Retargets+1, maxRetargets)
	}
}

// withdraw invalidates the code that has a broken assumption about one of the contexts, and returns its methods.
func (j *JIT) withdraw(
	t *thread.Thread, contexts iter.Seq[*layout.Class], why string, broken func(*layout.Assumption) bool,
) (methods []*layout.Method) {
	find := func() (victims []*layout.Code) {
		for context := range contexts {
			for a := context.Dependents.Get(); a != nil; a = a.Next.Get() {
				if broken(a) {
					victims = append(victims, a.Code.Get())
				}
			}
		}
		return victims
	}
	j.mu.Lock()
	needed := len(find()) > 0
	j.mu.Unlock()
	if needed {
		t.StopTheWorld(func() {
			victims := find()
			for _, code := range victims {
				methods = append(methods, code.Method.Get())
			}
			j.invalidate(victims, why)
		})
	}
	return methods
}
