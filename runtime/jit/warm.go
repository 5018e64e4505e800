package jit

import (
	"errors"
	"io/fs"
	"sync"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"

	"cortado/runtime/cache"
	"cortado/runtime/class"
	"cortado/runtime/layout"
	"cortado/runtime/options"
	"cortado/runtime/thread"
)

// A warmCache holds what earlier runs of a program have compiled and counted, and collects what this run adds.
type warmCache struct {
	jit    *JIT
	folder cache.Folder
	name   string
	key    cache.Key

	warmTables
	file   *cache.File // nil on a first run
	blobs  int64       // where they start in it
	states []versionState
	busy   []atomic.Bool // for each method: a thread is trying its versions
	// What this run has found out about the tables. Both are cleared, and epoch changes, when classes are unloaded.
	bound []atomic.Uint32 // the ID of each name, or zero
	holds []atomic.Bool   // for each fact: it is true for good
	epoch uint32

	redefined bool
	replays   sync.Pool
	additions
}

// A versionState is what this run knows of a savedVersion.
type versionState struct {
	number   uint32 // of its Code, once it has been installed
	blocker  uint32 // one more than the index of the fact that did not hold at the last try
	failures uint8  // tries that read the unit in vain
	dead     bool   // it will not become valid
}

const (
	// A method with saved code is first tried after this many calls or back edges, which is about what installing costs.
	firstTryCalls, firstTryBackEdges = 4, 100
	// It is not compiled anew before this many, since the classes that the saved code needs usually come soon.
	patienceCalls, patienceBackEdges = 500, 5000
	// maxFailures is how often a version is read in vain before it is given up.
	maxFailures = 24
	// A program that has run before will probably run again, so its next few runs divide the thresholds and compile what
	// is only warm. Later runs have little left to compile.
	warmDiscount, discountedRuns = 8, 2
	// manyVersions is how much saved code makes it worth starting the code cache on huge pages.
	manyVersions = 500
)

// UseWarmCache makes the JIT reuse the cache file of that name, and save it at exit. Call it before the program starts,
// with the world stopped.
func (j *JIT) UseWarmCache(folder cache.Folder, file string, key cache.Key) {
	w := &warmCache{jit: j, folder: folder, name: file, key: key}
	w.replays.New = func() any { return new(replay) }
	w.consulted, w.profiles, w.retired = map[*layout.Method]bool{}, map[name]source{}, map[uint32]bool{}
	w.spool, w.fresh, w.nameIndex, w.factIndex = folder.Spool(), map[name][]version{}, map[uint32]uint32{}, map[uint32]uint32{}
	j.warm = w
	j.vm.AtHalt(w.save)
	w.names = make([]name, 1)
	if err := w.open(); err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			j.options.Logf(options.LogCache, "not using %v", err)
		}
		return
	}
	j.options.Logf(options.LogCache, "opened the warm cache %s: %d methods, %d compiled versions", file, len(w.methods), len(w.versions))
	if w.saves <= discountedRuns {
		j.policy.calls, j.policy.backEdges = j.policy.calls/warmDiscount, j.policy.backEdges/warmDiscount
	}
	if len(w.versions) > manyVersions {
		j.code.skipSmallPages()
	}
	for i := range w.methods { // the boot has made some first calls already
		if m := layout.ID[layout.Method](w.lookUp(w.methods[i].name)).In(j.memory); m != nil && m.Profile.Get() != nil {
			if w.methods[i].versions > 0 && m.Code.Get() == nil && !j.interpreter.HasOwnEntry(m) {
				j.arm(m, j.policy.calls, j.policy.backEdges)
			}
		}
	}
}

func (w *warmCache) open() (err error) {
	file, err := w.folder.Open(w.name, w.key)
	if err != nil {
		return err
	}
	contents, err := file.Map()
	if err != nil {
		file.Close()
		return err
	}
	w.file, w.blobs = file, w.read(contents)
	w.states, w.busy = make([]versionState, len(w.versions)), make([]atomic.Bool, len(w.methods))
	w.bound, w.holds = make([]atomic.Uint32, len(w.names)), make([]atomic.Bool, len(w.facts))
	return nil
}

// source returns where one of the open file's blobs is. Blobs are read, not mapped, so that they take no memory once used.
func (w *warmCache) source(b blob) source { return source{w.file, w.blobs + int64(b.offset), b.size} }

// forget drops all that is known of this run's classes. The world is stopped.
func (w *warmCache) forget(isDead map[*layout.Class]bool) {
	clear(w.bound)
	clear(w.holds)
	w.epoch++
	for m := range w.consulted {
		if isDead[m.Holder.Get()] {
			w.keepProfile(m)
			delete(w.consulted, m)
		}
	}
}

func nameOfClass(c *layout.Class) name {
	n := name{sort: aClass}
	for ; c.IsArray(); c = c.Element.Get() {
		n.dimensions++
	}
	n.fingerprint = c.Fingerprint()
	return n
}

func nameOfMethod(m *layout.Method) name {
	if m.Is(layout.MethodPolymorphic) {
		return name{fingerprint: xxhash.Sum64String(m.Name.Get().String() + m.Descriptor.Get().String()), member: polymorphicMember, sort: aMethod}
	}
	return name{fingerprint: m.Holder.Get().Fingerprint(), member: int32(class.MethodIndex(m)), sort: aMethod}
}

func nameOf(memory layout.Memory, r record) name {
	switch r.sort {
	case aMethod:
		return nameOfMethod(layout.ID[layout.Method](r.id).In(memory))
	case aField:
		f := layout.ID[layout.Field](r.id).In(memory)
		return name{fingerprint: f.Holder.Get().Fingerprint(), member: int32(class.FieldIndex(f)), sort: aField}
	default:
		return nameOfClass(holderOf(memory, aClass, r.id))
	}
}

// lookUp returns the ID of what a name stands for, or zero if that does not exist now.
func (w *warmCache) lookUp(n name) uint32 {
	if n.member == polymorphicMember {
		return idOf(w.jit.classes.FindPolymorphic(func(m *layout.Method) bool { return nameOfMethod(m) == n }))
	}
	c := w.jit.classes.FindFingerprint(n.fingerprint)
	switch {
	case c == nil:
		return 0
	case n.sort == aMethod:
		return idOf(&c.Methods.Slice()[n.member])
	case n.sort == aField:
		return idOf(&c.Fields.Slice()[n.member])
	}
	for i := uint8(0); i < n.dimensions && c != nil; i++ {
		c = c.ArrayClass.Get()
	}
	return idOf(c)
}

// saved returns the index of m in the file's methods, or false. w may be nil.
func (w *warmCache) saved(m *layout.Method) (index int, found bool) {
	if w == nil || len(w.methods) == 0 {
		return 0, false
	}
	return w.find(nameOfMethod(m))
}

// isVoid reports whether an agent has been attached, after which a class may not be what its fingerprint says.
func (w *warmCache) isVoid() bool { return w.redefined || w.jit.classes.Hooks.Transform != nil }

// offers reports whether there is saved code for m that may yet be installed.
func (w *warmCache) offers(m *layout.Method) bool {
	if index, found := w.saved(m); found {
		saved := &w.methods[index]
		for _, state := range w.states[saved.firstVersion:][:saved.versions] {
			if !state.dead && state.number == 0 {
				return true
			}
		}
	}
	return false
}

// reuse installs the best saved version of a task whose facts all hold now, and reports whether there was one.
func (w *warmCache) reuse(t *thread.Thread, wanted task) bool {
	index, found := w.saved(wanted.method)
	if !found || w.isVoid() || w.busy[index].Swap(true) {
		return false
	}
	defer w.busy[index].Store(false)
	r := w.replays.Get().(*replay)
	defer w.replays.Put(r)
	saved, installed := &w.methods[index], false
	for v := saved.firstVersion; v < saved.firstVersion+uint32(saved.versions) && !installed; v++ {
		if state := &w.states[v]; int(w.versions[v].loop) == wanted.loop && !state.dead && state.number == 0 {
			t.Try(func() { installed = r.try(w, t, wanted, v) }) // with the heap full, the method stays interpreted
		}
	}
	return installed
}
