package jit

import (
	"cortado/backend/amd64"
	"cortado/runtime/layout"
	"cortado/ssa"
)

// A unit is compiled code that is not tied to a process. Wherever its parts name a class, method or field, they hold
// an index in records, and only that table holds IDs.
type unit struct {
	amd64.Output
	loop    int
	facts   []fact
	assumed []fact // those that can change, with IDs in place of indexes
	made    []madeClass
	records []record // the first is unused; the second is the compiled method
}

const compiledMethod = 1

// A record is a class, method or field.
type record struct {
	sort sort
	id   uint32
}

// A madeClass is the class of an object that deoptimisation makes.
type madeClass struct{ symbol, record uint32 }

// relocationSort returns what the symbol of a relocation stands for.
func relocationSort(kind amd64.RelocationKind) sort {
	switch kind {
	case amd64.RelocateClass, amd64.RelocateMirror, amd64.RelocateMirrorCard:
		return aClass
	case amd64.RelocateMethod:
		return aMethod
	default:
		return plain
	}
}

// A unitMaker makes one unit at a time, and keeps its storage for the next.
type unitMaker struct {
	unit    unit
	indexes map[uint32]uint32
}

// make gathers the records of a compilation into one table. It changes output and log, and shares their storage.
func (k *unitMaker) make(task task, output *amd64.Output, log []fact) *unit {
	u := &k.unit
	*u = unit{Output: *output, loop: task.loop, facts: log, assumed: u.assumed[:0], records: append(u.records[:0], record{})}
	if k.indexes == nil {
		k.indexes = map[uint32]uint32{}
	}
	indexes := k.indexes
	clear(indexes)
	index := func(s sort, id uint32) uint32 {
		if s == plain {
			return id
		}
		if indexes[id] == 0 {
			indexes[id], u.records = uint32(len(u.records)), append(u.records, record{s, id})
		}
		return indexes[id]
	}
	index(aMethod, idOf(task.method))
	for i, f := range u.facts {
		if f.topic.canChange() {
			u.assumed = append(u.assumed, f)
		}
		u.facts[i] = f.mapRecords(index)
	}
	for i, r := range u.Relocations {
		u.Relocations[i].Symbol = ssa.Symbol(index(relocationSort(r.Kind), uint32(r.Symbol)))
	}
	for i, scope := range u.Scopes {
		u.Scopes[i].Method = ssa.Symbol(index(aMethod, uint32(scope.Method)))
	}
	seen := map[uint32]bool{}
	for _, site := range u.Sites {
		for _, object := range u.Deopt.Objects(site.Deopt) {
			if !seen[object.Class] {
				seen[object.Class], u.made = true, append(u.made, madeClass{object.Class, index(aClass, object.Class)})
			}
		}
	}
	return u
}

func (u *unit) method(m layout.Memory) *layout.Method {
	return layout.ID[layout.Method](u.records[compiledMethod].id).In(m)
}
