package jit

import (
	"unsafe"

	"cortado/backend/amd64"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

// install makes a unit's code the one that runs. q has answered the unit's questions, and holds its objects.
func (j *JIT) install(t *thread.Thread, u *unit, q *inquiry, number uint32) (*layout.Code, error) {
	for _, r := range u.records[1:] {
		q.keep(holderOf(j.memory, r.sort, r.id))
	}
	code, err := j.tryInstall(u, q, number)
	if err == errFull { //nolint:errorlint // it is not wrapped
		t.StopTheWorld(j.makeRoom)
		code, err = j.tryInstall(u, q, number)
	}
	return code, err
}

func (j *JIT) tryInstall(u *unit, q *inquiry, number uint32) (*layout.Code, error) {
	m := u.method(j.memory)
	history := historyOf(m)
	j.mu.Lock()
	defer j.mu.Unlock()
	if q.outdated {
		return nil, errOutdated
	}
	for _, f := range u.assumed {
		if !q.stillHolds(f) {
			return nil, errOutdated
		}
	}
	code := j.allocate(u, len(u.assumed), len(q.objects)+len(q.mirrors))
	if code == nil {
		return nil, errFull
	}
	code.Method.Set(m)
	code.Number, code.Loop, code.FrameSize = number, int32(u.loop), uint32(u.FrameSize)
	copy(code.Kept.Slice()[copy(code.Kept.Slice(), q.objects):], q.mirrors)
	j.copyTables(code, u)
	j.relocate(code, u)
	j.assume(code, u.assumed, q)
	j.register(code)
	if u.loop != layout.NoLoop {
		code.NextLoop.Set(history.Loops.Get())
		history.Loops.Set(code)
		return code, nil
	}
	if old := m.Code.Get(); old != nil {
		old.State = layout.CodeRetired
	}
	history.BackEdgesAtInstall = m.Profile.Get().BackEdges()
	m.Profile.Get().OverflowAfterCalls(layout.Never)
	m.Code.Set(code)
	m.SetEntryPoint(code.Start)
	return code, nil
}

// A carver lays out the tables of one Code in a block, or only measures them if it has no block.
type carver struct {
	memory      layout.Memory
	start, size uint32
}

func carve[T any](c *carver, span *layout.Span[T], n int) {
	var element *T
	if c.start != 0 {
		span.Set(unsafe.Slice(layout.At[T](c.memory, uintptr(c.start+c.size)), n))
	}
	c.size += (uint32(n)*uint32(unsafe.Sizeof(*element)) + 3) &^ 3
}

// allocate returns a Code with room for everything, or nil.
func (j *JIT) allocate(u *unit, assumptions, kept int) *layout.Code {
	lay := func(code *layout.Code, start uint32) uint32 {
		c := carver{j.memory, start, uint32(unsafe.Sizeof(*code))}
		carve(&c, &code.Kept, kept)
		carve(&c, &code.Assumptions, assumptions)
		carve(&c, &code.Sites, len(u.Sites))
		carve(&c, &code.Roots, len(u.Roots))
		carve(&c, &code.Scopes, len(u.Scopes))
		carve(&c, &code.Made, len(u.made))
		carve(&c, &code.Deopt, len(u.Deopt))
		return c.size
	}
	size := lay(&layout.Code{}, 0)
	tables, start := j.tables.take(size), j.code.take(uint32(len(u.Code)))
	if tables == 0 || start == 0 {
		return nil // the next sweep finds the half that was taken
	}
	code := layout.At[layout.Code](j.memory, uintptr(tables))
	*code = layout.Code{Start: layout.CodeOffset(start), Size: uint32(len(u.Code)), TablesSize: size}
	lay(code, tables)
	return code
}

func (j *JIT) copyTables(code *layout.Code, u *unit) {
	copy(code.Sites.Slice(), u.Sites)
	copy(code.Roots.Slice(), u.Roots)
	copy(code.Deopt.Slice(), u.Deopt)
	scopes := code.Scopes.Slice()
	for i, s := range u.Scopes {
		scopes[i].Method.Set(layout.ID[layout.Method](u.records[s.Method].id).In(j.memory))
		scopes[i].Caller, scopes[i].BCI, scopes[i].Locks = s.Caller, s.BCI, s.Locks
	}
	for i, made := range u.made {
		code.Made.Slice()[i] = layout.MadeClass{Symbol: made.symbol, Class: layout.ID[layout.Class](u.records[made.record].id)}
	}
}

func (j *JIT) relocate(code *layout.Code, u *unit) {
	text := j.memory.Bytes(uintptr(code.Start), uintptr(code.Start)+uintptr(code.Size))
	copy(text, u.Code)
	for _, r := range u.Relocations {
		var target uint32
		switch r.Kind {
		case amd64.RelocateObjectSlot:
			target = idOf(&code.Kept.Slice()[r.Symbol-1])
		case amd64.RelocateMirror, amd64.RelocateMirrorCard:
			target = uint32(holderOf(j.memory, aClass, u.records[r.Symbol].id).Mirror) << layout.RefShift
		case amd64.RelocateStub:
			target = uint32(j.vm.Globals.Stubs[r.Symbol])
		case amd64.RelocateExit:
			target = uint32(j.vm.Globals.Exits[r.Symbol])
		default:
			target = u.records[r.Symbol].id
		}
		r.Apply(text, code.Start, target)
	}
}

// register lets stack walks, sweeps and collections find the code.
func (j *JIT) register(code *layout.Code) {
	for pc := code.Start; pc < code.Start+layout.CodeOffset(code.Size); pc += granule {
		j.memory.CodeMapEntry(pc).Set(code)
	}
	all := &j.vm.Globals.CodeCache.All
	code.Next.Set(all.Get())
	all.Set(code)
	if j.namesYoung(code) {
		j.young = append(j.young, code)
	}
}

// retire stops new frames from entering the code, and reports whether it was in use. The caller holds JIT.mu or has
// stopped the world.
func (j *JIT) retire(code *layout.Code, why string) bool {
	if code.State != layout.CodeInUse {
		return false
	}
	j.uninstall(code, why)
	j.reprofile(task{code.Method.Get(), int(code.Loop)})
	return true
}

// uninstall is retire for code that is in use and has done nothing wrong.
func (j *JIT) uninstall(code *layout.Code, why string) {
	code.State = layout.CodeRetired
	m := code.Method.Get()
	if code.Loop == layout.NoLoop {
		m.Code.Set(nil)
		m.SetEntryPoint(j.interpreter.EntryOf(m))
	} else {
		link := &m.History.Get().Loops
		for link.Get() != code {
			link = &link.Get().NextLoop
		}
		link.Set(code.NextLoop.Get())
	}
	if j.warm != nil {
		j.warm.retired[code.Number] = true
	}
	j.report.retired(code, why)
}

// invalidate makes code unreachable, by new frames and by those that are in it. The world is stopped.
func (j *JIT) invalidate(victims []*layout.Code, why string) {
	for _, code := range victims {
		if code.State != layout.CodeInvalid {
			j.retire(code, why)
			code.State = layout.CodeInvalid
			dropAssumptions(code)
		}
	}
	for t, a := range j.compiledFrames {
		if a.Code.State == layout.CodeInvalid {
			t.Redirect(a)
		}
	}
}

// compiledFrames yields the compiled frames of all threads. The world is stopped.
func (j *JIT) compiledFrames(yield func(*thread.Thread, *thread.Activation) bool) {
	for t := range j.vm.Threads {
		for a := range t.Activations {
			if a.Kind == thread.Compiled && !yield(t, a) {
				return
			}
		}
	}
}

// redefined gives up all code, since any of it may have inlined a method that has been replaced. The world is stopped.
func (j *JIT) redefined() {
	if j.warm != nil {
		j.warm.redefined = true
	}
	var all []*layout.Code
	for code := j.vm.Globals.CodeCache.All.Get(); code != nil; code = code.Next.Get() {
		all = append(all, code)
	}
	j.invalidate(all, "a class was redefined")
	for _, q := range j.inquiries {
		q.outdated = true
	}
}
