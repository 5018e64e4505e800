package jit

import (
	"sync/atomic"

	"cortado/runtime/options"
	"cortado/runtime/thread"
)

// A replay asks a saved unit's questions again, and installs it if the answers are the same.
type replay struct {
	inquiry
	cache  *warmCache
	epoch  uint32
	buffer []byte
	saved  savedUnit
}

// A verdict is what became of a fact.
type verdict uint8

const (
	confirmed verdict = iota
	notYet            // something that it names is not loaded, initialised or linked
	refuted
)

// try reports whether it has installed one of the cache's versions.
func (r *replay) try(w *warmCache, t *thread.Thread, wanted task, version uint32) bool {
	state := &w.states[version]
	r.cache, r.epoch, r.eager = w, w.epoch, true
	r.open(w.jit, t)
	defer r.close()
	if state.blocker != 0 && r.stillBlocks(w.facts[state.blocker-1]) {
		return false
	}
	if r.buffer = w.source(w.versions[version].unit).readInto(r.buffer); r.buffer == nil {
		state.dead = true
		return false
	}
	r.saved.decode(r.buffer)
	outcome, blocker := r.checkFacts()
	if outcome == confirmed && r.bindRecords() && r.saved.method(w.jit.memory) == wanted.method {
		number := atomic.AddUint32(&t.VM.Globals.CodeCache.Compilations, 1)
		if code, err := w.jit.install(t, &r.saved.unit, &r.inquiry, number); err == nil {
			state.number = number
			w.jit.report.reused(code)
			return true
		}
	}
	state.blocker, state.failures = blocker, state.failures+1
	state.dead = outcome == refuted || state.failures == maxFailures
	if o := w.jit.options; outcome == refuted && o.Logging(options.LogCache) {
		o.Logf(options.LogCache, "not reusing %s: %s", title(wanted.method, wanted.loop), w.objection(w.facts[blocker-1]))
	}
	return false
}

// stillBlocks reports whether a fact that held a version back cannot be answered yet, if that can be told by itself.
func (r *replay) stillBlocks(f fact) bool {
	if f.topic.isAboutObject() {
		return false
	}
	blocked := r.check(f) == notYet
	r.objects = r.objects[:0]
	return blocked
}

// checkFacts returns the first verdict other than confirmed, and one more than the index of its fact.
func (r *replay) checkFacts() (outcome verdict, blocker uint32) {
	w, u := r.cache, &r.saved
	u.assumed = u.assumed[:0]
	for _, index := range u.factList {
		if w.holds[index].Load() {
			continue
		}
		f := w.facts[index]
		if outcome := r.check(f); outcome != confirmed {
			return outcome, index + 1
		}
		if f.topic.canChange() {
			u.assumed = append(u.assumed, f.mapRecords(r.bind))
		} else if !f.namesObject() && r.epoch == w.epoch {
			w.holds[index].Store(true)
		}
	}
	return confirmed, 0
}

func (r *replay) check(saved fact) verdict {
	missing := false
	bind := func(s sort, index uint32) uint32 {
		id := r.bind(s, index)
		missing = missing || id == 0
		return id
	}
	f := fact{question: saved.question}.mapRecords(bind)
	if missing {
		return notYet
	}
	if f.topic == topicUniqueClass || f.topic == topicUniqueMethod {
		if f = saved.mapRecords(bind); missing {
			return notYet
		} else if !r.stillHolds(f) {
			return refuted
		}
		return confirmed
	}
	// Answering may make what the saved answer names, so that is bound afterwards.
	switch now := r.evaluate(f.question); {
	case now.known == 0:
		return notYet
	case now != saved.mapRecords(bind).answer || missing:
		return refuted
	}
	return confirmed
}

// bind returns the ID that one of the cache's names has in this run, or zero.
func (r *replay) bind(s sort, index uint32) uint32 {
	w := r.cache
	id := w.bound[index].Load()
	if id == 0 {
		if id = r.lookUp(w.names[index]); id == 0 {
			return 0
		}
		w.bound[index].Store(id)
	}
	if w.jit.vm.Globals.Classes.Unloadable > 0 {
		r.keep(holderOf(w.jit.memory, s, id))
	}
	return id
}

// lookUp makes an array class if only that is missing.
func (r *replay) lookUp(n name) uint32 {
	id := r.cache.lookUp(n)
	if id != 0 || n.dimensions == 0 {
		return id
	}
	n.dimensions--
	element := r.class(r.lookUp(n))
	if element == nil {
		return 0
	}
	r.keep(element)
	return idOf(r.jit.classes.ArrayOf(r.thread, element))
}

// bindRecords fills in the unit's records, and reports whether they all exist.
func (r *replay) bindRecords() bool {
	u := &r.saved
	u.records = append(u.records[:0], record{})
	for _, index := range u.names[1:] {
		s := r.cache.names[index].sort
		id := r.bind(s, index)
		if id == 0 {
			return false
		}
		u.records = append(u.records, record{s, id})
	}
	return r.epoch == r.cache.epoch
}

func (t topic) isAboutObject() bool {
	switch t {
	case topicInstance, topicLength, topicElement, topicMirrored, topicHandleTarget, topicMemberTarget, topicCallSiteTarget:
		return true
	default:
		return false
	}
}

// namesObject reports whether a fact holds the symbol of an object, and so means something only within its unit.
func (f fact) namesObject() bool {
	return f.topic.isAboutObject() || f.class != 0 && f.topic != topicCallee
}
