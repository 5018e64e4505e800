package jit

import (
	"slices"

	"cortado/runtime/layout"
)

// Code keeps nothing alive by being installed: when an object or class that it names dies, the code goes. A frame that
// is in it does keep them alive; package thread sees to that.

// VisitRoots shows the collector what compilations in progress have been told of.
func (j *JIT) VisitRoots(_ bool, visit func(*layout.Ref)) {
	for _, q := range j.inquiries {
		for _, refs := range [...][]layout.Ref{q.objects, q.mirrors} {
			for i := range refs {
				visit(&refs[i])
			}
		}
	}
}

// VisitWeakRoots updates the references in code, and invalidates the code that has lost one.
func (j *JIT) VisitWeakRoots(full bool, survives func(*layout.Ref) bool) {
	var victims []*layout.Code
	update := func(code *layout.Code) {
		kept, alive := code.Kept.Slice(), true
		for i, ref := range kept {
			if ref != 0 && !survives(&ref) {
				alive = false
			}
			if ref != kept[i] { // a page of an image stays shared until it is written
				kept[i] = ref
			}
		}
		if !alive && code.State != layout.CodeInvalid {
			victims = append(victims, code)
		}
	}
	j.young = slices.DeleteFunc(j.young, func(code *layout.Code) bool { return !j.namesYoung(code) })
	if full {
		for code := j.vm.Globals.CodeCache.All.Get(); code != nil; code = code.Next.Get() {
			update(code)
		}
	} else {
		for _, code := range j.young {
			update(code)
		}
	}
	if len(victims) > 0 {
		j.invalidate(victims, "a class or constant is gone")
	}
}

func (j *JIT) namesYoung(code *layout.Code) bool {
	return slices.ContainsFunc(code.Kept.Slice(), j.vm.Heap.IsYoung)
}

// Unload takes dead classes out of the queue and the profiles, and frees their code.
func (j *JIT) Unload(dead []*layout.Class) {
	isDead := make(map[*layout.Class]bool, len(dead))
	for _, c := range dead {
		isDead[c] = true
	}
	j.queue.tasks = slices.DeleteFunc(j.queue.tasks, func(w waiting) bool { return isDead[w.method.Holder.Get()] })
	j.sweep()
	if j.warm != nil {
		j.warm.forget(isDead)
	}
	for m := range j.profiledMethods {
		m.Profile.Get().ForgetClasses(func(c *layout.Class) bool { return isDead[c] })
	}
}
