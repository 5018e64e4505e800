package jit

import (
	"cmp"
	"io"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"cortado/runtime/cache"
	"cortado/runtime/layout"
	"cortado/runtime/options"
)

// additions is what a run adds to its warm cache.
type additions struct {
	tablesMu sync.Mutex // guards these; only workers and the final save take it
	next     warmTables // the next file, but for the names and facts that this one has
	// The indexes in next, by hash.
	nameIndex, factIndex map[uint32]uint32
	adding               savedUnit // these two are kept for their storage
	encoded              []byte

	mu     sync.Mutex   // guards these. It is never held across a safepoint
	spool  *cache.Spool // holds the new units and profiles
	closed bool         // no more units are added
	fresh  map[name][]version
	spent  time.Duration // on making those

	// These are guarded by JIT.mu.
	consulted map[*layout.Method]bool // the methods whose profiles the compiler has read
	profiles  map[name]source         // of such methods, once they have been unloaded
	retired   map[uint32]bool         // by Code.Number
}

// A version is a unit that may go into the file.
type version struct {
	source
	loop    int
	number  uint32 // of its Code, or zero if this run has not installed it
	retired bool
}

const (
	maxVersions = 4   // of one method or loop
	maxAge      = 16  // see savedMethod.age
	maxFacts    = 2e6 // beyond these the file starts again, which clears out the names and facts of edited classes
	maxBlobs    = 256 << 20
)

// spoolLocked puts data aside until the file is written.
func (w *warmCache) spoolLocked(data []byte) source {
	return source{w.spool, w.spool.Append(data), uint32(len(data))}
}

// keepProfile puts a method's counts aside. The caller holds the VM, and JIT.mu unless the world is stopped.
func (w *warmCache) keepProfile(m *layout.Method) {
	data := w.mergedProfile(m).encode()
	w.mu.Lock()
	defer w.mu.Unlock()
	w.profiles[nameOfMethod(m)] = w.spoolLocked(data)
}

// intern returns the index that a value will have in a table that is appended to one of length base. It looks neither
// in that one nor past a value with the same hash: a duplicate costs less than a full index would.
func intern[T comparable](base int, table *[]T, index map[uint32]uint32, value T) uint32 {
	hash := uint32(xxhash.Sum64(bytesOf([]T{value})))
	i, found := index[hash]
	if !found || (*table)[i] != value {
		i, *table = uint32(len(*table)), append(*table, value)
		index[hash] = i
	}
	return uint32(base) + i
}

// add keeps a unit that has been installed. Its classes must not be unloaded meanwhile; the VM need not be held.
func (w *warmCache) add(u *unit, c *compilation) {
	w.tablesMu.Lock()
	defer w.tablesMu.Unlock()
	s := &w.adding
	*s = savedUnit{unit: *u, names: append(s.names[:0], 0), factList: s.factList[:0]}
	for _, r := range u.records[1:] {
		s.names = append(s.names, intern(len(w.names), &w.next.names, w.nameIndex, nameOf(w.jit.memory, r)))
	}
	for _, f := range u.facts {
		f = f.mapRecords(func(_ sort, index uint32) uint32 { return s.names[index] })
		s.factList = append(s.factList, intern(len(w.facts), &w.next.facts, w.factIndex, f))
	}
	w.encoded, s.unit = s.appendTo(w.encoded[:0]), unit{}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed {
		return
	}
	method := nameOfMethod(c.method)
	w.fresh[method] = append(w.fresh[method], version{source: w.spoolLocked(w.encoded), loop: u.loop, number: c.number})
	for _, d := range c.phases {
		w.spent += d
	}
}

// worthSaving reports whether the next run would gain more than this one loses by writing the file.
func (w *warmCache) worthSaving() bool {
	const least, perMegabyte = 2 * time.Millisecond, 2 * time.Millisecond
	cost := least
	if w.file != nil {
		cost += time.Duration(w.file.Size>>20) * perMegabyte
	}
	return w.spent > cost
}

// save writes the file again with this run's additions. Other threads may still be running.
func (w *warmCache) save() {
	j := w.jit
	w.mu.Lock()
	w.closed = true
	w.mu.Unlock()
	w.explain()
	if !w.worthSaving() || w.isVoid() {
		return
	}
	w.tablesMu.Lock()
	defer w.tablesMu.Unlock()
	if len(w.facts) > maxFacts || w.file != nil && w.file.Size > maxBlobs {
		j.options.Logf(options.LogCache, "the warm cache %s is full, and starts again", w.name)
		_ = w.folder.Remove(w.name) // else the next run tries
		return
	}
	t, err := j.vm.NewThread(1)
	if err != nil {
		return
	}
	defer t.Close()
	var blobs []source
	if err = t.Run(func() { blobs = w.gather() }); err == nil {
		err = w.folder.Write(w.name, w.key, func(out io.Writer) error { return w.writeFile(out, blobs) })
	}
	if err != nil {
		j.options.Logf(options.LogCache, "cannot save the warm cache: %v", err)
		return
	}
	j.options.Logf(options.LogCache, "saved the warm cache %s: %d methods, %d compiled versions", w.name, len(w.next.methods), len(w.next.versions))
}

// explain logs how much was reused, and what the rest was waiting for.
func (w *warmCache) explain() {
	o := w.jit.options
	if w.file == nil || !o.Logging(options.LogCache) {
		return
	}
	waiting := map[string]int{}
	for _, state := range w.states {
		if state.number == 0 && state.blocker != 0 {
			waiting[w.objection(w.facts[state.blocker-1])]++
		}
	}
	o.Logf(options.LogCache, "reused %d compiled versions", w.jit.Statistics().Reused)
	for _, reason := range slices.Sorted(maps.Keys(waiting)) {
		o.Logf(options.LogCache, "did not reuse %d: %s", waiting[reason], reason)
	}
}

// objection says why a fact has not been confirmed.
func (w *warmCache) objection(f fact) string {
	reason := topics[f.topic].name
	f.mapRecords(func(_ sort, index uint32) uint32 {
		if w.bound[index].Load() == 0 {
			reason = "a class has changed, or is not loaded"
		}
		return index
	})
	return reason
}

// gather fills in the tables of methods and versions, and returns the blobs in their order. It holds the VM.
func (w *warmCache) gather() (blobs []source) {
	w.jit.mu.Lock()
	defer w.jit.mu.Unlock()
	for m := range w.consulted {
		w.keepProfile(m)
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(w.profiles)), maps.Keys(w.fresh))
	for i := range w.methods {
		names = append(names, w.methods[i].name)
	}
	slices.SortFunc(names, name.compare)
	var size uint32
	place := func(s source) blob {
		blobs, size = append(blobs, s), size+s.size
		return blob{size - s.size, s.size}
	}
	for _, n := range slices.Compact(names) {
		method, profile, versions := w.update(n)
		if method.age > maxAge {
			continue
		}
		method.profile = place(profile)
		method.firstVersion, method.versions = uint32(len(w.next.versions)), uint16(len(versions))
		for _, v := range versions {
			saved := savedVersion{unit: place(v.source), loop: int32(v.loop)}
			if v.retired {
				saved.retired = 1
			}
			w.next.versions = append(w.next.versions, saved)
		}
		w.next.methods = append(w.next.methods, method)
	}
	return blobs
}

// update returns what the next file holds for a method.
func (w *warmCache) update(n name) (method savedMethod, profile source, versions []version) {
	method, versions = savedMethod{name: n}, slices.Clone(w.fresh[n])
	slices.Reverse(versions)
	merged, counted := w.profiles[n]
	if index, found := w.find(n); found {
		old := &w.methods[index]
		if profile = w.source(old.profile); w.lookUp(n) == 0 && len(versions) == 0 && !counted {
			method.age = old.age + 1
		}
		for v := old.firstVersion; v < old.firstVersion+uint32(old.versions); v++ {
			saved, state := &w.versions[v], &w.states[v]
			if !state.dead || len(w.fresh[n]) == 0 {
				versions = append(versions, version{w.source(saved.unit), int(saved.loop), state.number, saved.retired != 0})
			}
		}
	}
	if counted {
		profile = merged
	}
	return method, profile, w.choose(versions)
}

// choose keeps the best versions of each entry point. Code that lasted comes before code that was given up, which is
// still of use until the better code's classes have been initialised.
func (w *warmCache) choose(versions []version) []version {
	for i := range versions {
		if v := &versions[i]; v.number != 0 {
			v.retired = w.retired[v.number]
		}
	}
	rank := func(v version) int {
		if v.retired {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(versions, func(a, b version) int { return cmp.Or(a.loop-b.loop, rank(a)-rank(b)) })
	loop, count := layout.NoLoop, 0
	return slices.DeleteFunc(versions, func(v version) bool {
		if v.loop != loop {
			loop, count = v.loop, 0
		}
		count++
		return count > maxVersions
	})
}

func (w *warmCache) writeFile(out io.Writer, blobs []source) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	err := cmp.Or(w.spool.Err(), w.next.write(out, &w.warmTables))
	var buffer []byte
	for _, s := range blobs {
		if err != nil || s.size == 0 {
			continue
		}
		if buffer = s.readInto(buffer); buffer == nil {
			return io.ErrUnexpectedEOF
		}
		_, err = out.Write(buffer)
	}
	return err
}
