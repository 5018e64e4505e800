package jit

import (
	"cmp"
	"slices"

	"golang.org/x/sys/unix"

	"cortado/runtime/layout"
)

const granule = 1 << layout.CodeGranuleShift

// A space hands out blocks of one half of the code cache. Nothing is freed singly: a sweep lists the blocks that are
// still needed, and what lies between them is free.
type space struct {
	start, size uint32
	top         *uint32 // in layout.CodeCache
	gaps        []block
}

type block struct{ start, size uint32 }

func wholeGranules(size uint32) uint32 { return (size + granule - 1) &^ (granule - 1) }

// smallPages is how much of the instructions' space stays on small pages, so that a short program touches little memory.
// Beyond that, huge pages save faults and TLB misses. The tables are read too seldom to gain.
const smallPages = 2 << 20

func (s *space) preferHugePages(m layout.Memory) {
	if s.size > smallPages {
		_ = unix.Madvise(m.Bytes(uintptr(s.start+smallPages), uintptr(s.start+s.size)), unix.MADV_HUGEPAGE) // only advice
	}
}

func (s *space) skipSmallPages() { *s.top = max(*s.top, min(smallPages, s.size/2)) }

// take returns the offset of a new block, or zero if there is no room.
func (s *space) take(size uint32) uint32 {
	size = wholeGranules(size)
	for i := len(s.gaps) - 1; i >= 0; i-- {
		if gap := &s.gaps[i]; gap.size >= size {
			start := gap.start
			if *gap = (block{start + size, gap.size - size}); gap.size == 0 {
				s.gaps = slices.Delete(s.gaps, i, i+1)
			}
			return start
		}
	}
	if *s.top+size > s.size {
		return 0
	}
	*s.top += size
	return s.start + *s.top - size
}

// keepOnly frees all but the given blocks.
func (s *space) keepOnly(used []block) {
	slices.SortFunc(used, func(a, b block) int { return cmp.Compare(a.start, b.start) })
	end := s.start
	s.gaps = s.gaps[:0]
	for _, b := range used {
		if b.start > end {
			s.gaps = append(s.gaps, block{end, b.start - end})
		}
		end = b.start + wholeGranules(b.size)
	}
	*s.top = end - s.start
}

// running returns the code that frames are in. The world is stopped.
func (j *JIT) running() map[*layout.Code]bool {
	running := map[*layout.Code]bool{}
	for _, a := range j.compiledFrames {
		running[a.Code] = true
	}
	j.vm.CountFrozenFrames()
	for c := j.vm.Globals.CodeCache.All.Get(); c != nil; c = c.Next.Get() {
		if c.Frozen.Load() > 0 && !c.Method.Get().Holder.Get().Is(layout.ClassDead) {
			running[c] = true
		}
	}
	return running
}

// makeRoom evicts what does not fit in half of the cache, and sweeps. It keeps first the methods that have been called
// since it last ran, then the rest. To see which are called, it sends the next call of each to the interpreter's entry,
// whose counter brings it back. The world is stopped.
func (j *JIT) makeRoom() {
	running := j.running()
	var called, rest []*layout.Code
	for c := j.vm.Globals.CodeCache.All.Get(); c != nil; c = c.Next.Get() {
		switch m := c.Method.Get(); {
		case c.State != layout.CodeInUse:
		case running[c] || m.EntryPoint() == c.Start:
			called = append(called, c)
		default:
			rest = append(rest, c)
		}
	}
	slices.Reverse(called) // an old method that is still called has proved more than a new one
	var kept uint32
	for _, c := range append(called, rest...) {
		m := c.Method.Get()
		if kept += max(c.Size, c.TablesSize); kept > j.code.size/2 && !running[c] {
			j.uninstall(c, "evicted")
			j.arm(m, j.policy.calls, j.policy.backEdges)
		} else if c.Loop == layout.NoLoop {
			m.Profile.Get().OverflowAfterCalls(1)
			m.SetEntryPoint(j.interpreter.EntryOf(m))
		}
	}
	j.sweep()
}

// reconnect lets calls of m reach its code again after makeRoom.
func (j *JIT) reconnect(m *layout.Method) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if code := m.Code.Get(); code != nil {
		m.SetEntryPoint(code.Start)
	}
}

// sweep frees the code that can no longer run. The world is stopped.
func (j *JIT) sweep() {
	running := j.running()
	var code, tables []block
	link := &j.vm.Globals.CodeCache.All
	for c := link.Get(); c != nil; c = c.Next.Get() {
		if c.State == layout.CodeInUse || running[c] {
			code, tables = append(code, block{uint32(c.Start), c.Size}), append(tables, block{idOf(c), c.TablesSize})
			link = &c.Next
			continue
		}
		if c.State != layout.CodeInvalid {
			c.State = layout.CodeInvalid
			dropAssumptions(c)
		}
		link.Set(c.Next.Get())
	}
	j.young = slices.DeleteFunc(j.young, func(c *layout.Code) bool { return c.State == layout.CodeInvalid && !running[c] })
	j.code.keepOnly(code)
	j.tables.keepOnly(tables)
}
