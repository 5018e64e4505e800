package interp

import (
	"cortado/backend/amd64/interp"
	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
)

// newProfile makes the profile of the method that has been scanned.
func (t *translator) newProfile(arena *layout.Arena) *layout.Profile {
	p := layout.New[layout.Profile](arena)
	for i := range t.sites {
		if site := &t.sites[i]; site.Kind == layout.SiteSwitch {
			counts := layout.NewSlice[uint32](arena, bytecode.DecodeSwitch(t.code, int(site.BCI)).Count+1)
			site.Words = [...]uint32{uint32(layout.IDOf(&counts[0])), uint32(len(counts))}
		}
	}
	p.Sites.Set(layout.Clone(arena, t.sites))
	p.OverflowAfterCalls(layout.Never)
	p.OverflowAfterBackEdges(layout.Never)
	return p
}

// newBody makes the body of the method that has been scanned.
func (t *translator) newBody(arena *layout.Arena) *layout.Body {
	m := t.method
	t.translateMethod()
	handlers := m.Handlers.Slice()
	firstHandler := len(t.jumps)
	for _, h := range handlers {
		j := jump{cell: noCell, target: int(h.Target)}
		if h.Target < h.End {
			j.target = ^j.target
		}
		t.jumps = append(t.jumps, j)
	}
	detours := t.addBackEdges()

	body := layout.NewWithTrailing[layout.Body, uint16](arena, len(t.cells))
	body.Method.Set(m)
	body.CellCount, body.LocalBytes = uint32(len(t.cells)), uint32(m.MaxLocals)*layout.SlotSize
	if m.Access.Has(layout.AccSynchronized) {
		body.LockBytes = int32(layout.LockEntrySize)
	} else if !t.locks {
		body.LockBytes = layout.NoLocks
	}
	place := placement{t, detours, body.Start(), body.Start()}
	place.copyTo(body.Cells())

	catchers := layout.NewSlice[layout.Catcher](arena, len(handlers))
	for i, h := range handlers {
		catchers[i] = layout.Catcher{Start: h.Start, End: h.End, Target: place.pc(t.jumps[firstHandler+i].target)}
		if h.CatchType != 0 {
			catchers[i].Class = layout.UnresolvedCatcher
		}
	}
	body.Catchers.Set(catchers)
	return body
}

// newFragment makes a fragment for the method that has been scanned, which has a body.
func (t *translator) newFragment(bci int) *layout.Fragment {
	t.translateMethod() // to find the branch targets in the body again
	first := t.translateFragment(bci)
	detours := t.addBackEdges()
	f := layout.NewWithTrailing[layout.Fragment, uint16](t.method.Holder.Get().MutableArena.Get(), len(t.cells))
	f.BCI, f.First = uint32(bci), f.Start()+uint32(first)*interp.CellSize
	placement{t, detours, f.Start(), t.method.Body.Get().Start()}.copyTo(layout.Trailing[uint16](f, len(t.cells)))
	return f
}

// noCell is the cell of a jump that is not an operand of any instruction.
const noCell = -1

// A placement knows where translated cells are going, and where the method's body is.
type placement struct {
	*translator
	detours     map[int]int
	start, body uint32
}

// pc returns where a jump's target is.
func (p placement) pc(target int) uint32 {
	if target < 0 {
		return p.start + uint32(p.detours[target])*interp.CellSize
	}
	return p.body + uint32(p.positions[target])*interp.CellSize
}

func (p placement) copyTo(cells []uint16) {
	copy(cells, p.cells)
	for _, j := range p.jumps {
		if j.cell != noCell {
			pc := p.pc(j.target)
			cells[j.cell], cells[j.cell+1] = low(pc), high(pc)
		}
	}
}
