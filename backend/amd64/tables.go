package amd64

import (
	"bytes"
	"hash/maphash"
	"math/bits"
	"slices"

	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/regalloc"
	"cortado/runtime/layout"
	"cortado/ssa"
)

// tables is what the emitter needs to describe the frame at each site, sharing whatever sites have in common.
type tables struct {
	sites     []pendingSite
	exits     map[layout.Site]asm.Label // the calls of ServiceDeoptimize that guards jump to
	exitOrder []layout.Site
	scopes    map[Scope]uint16
	records   map[uint64]uint32 // in the deoptimisation table, by hash
	rootLists map[uint64]uint32 // likewise
	seed      maphash.Seed

	places   []regalloc.Place // by value, at the current site
	virtuals []*ssa.Value
	roots    []layout.Root
	values   []layout.DeoptValue
	record   []byte
}

// A pendingSite is a site whose Return is relative to a label, and whose Pad, if it has one, is a label's number.
type pendingSite struct {
	layout.Site
	label asm.Label
}

func (e *emitter) resetTables() {
	if e.exits == nil {
		e.exits, e.scopes = map[layout.Site]asm.Label{}, map[Scope]uint16{}
		e.records, e.rootLists, e.seed = map[uint64]uint32{}, map[uint64]uint32{}, maphash.MakeSeed()
	}
	clear(e.exits)
	clear(e.scopes)
	clear(e.records)
	clear(e.rootLists)
	e.sites, e.exitOrder, e.places = e.sites[:0], e.exitOrder[:0], ssa.Zeroed(e.places, len(e.Values))
	o := &e.output
	o.Relocations, o.Sites, o.Scopes, o.Roots, o.Deopt = o.Relocations[:0], o.Sites[:0], o.Scopes[:0], o.Roots[:0], append(o.Deopt[:0], 0)
}

// returnsHere records the site of the call just emitted.
func (e *emitter) returnsHere(site layout.Site) {
	e.sites = append(e.sites, pendingSite{site, e.Here()})
}

// faultsHere records the site of the next instruction, which faults instead of a null check.
func (e *emitter) faultsHere() {
	site := e.describe(e.now.nullCheck)
	site.Return = 1
	e.returnsHere(site)
}

// exit returns where the current instruction, a guard, goes when it fails.
func (e *emitter) exit() asm.Label {
	site := e.site()
	label, ok := e.exits[site]
	if !ok {
		label = e.NewLabel()
		e.exits[site], e.exitOrder = label, append(e.exitOrder, site)
	}
	return label
}

func (e *emitter) emitExits() {
	e.note("deoptimisation exits")
	if len(e.exitOrder) == 0 {
		return
	}
	deoptimize := e.Here() // so that all share one relocation
	e.JumpExternal(e.Linker.Exit(layout.ServiceDeoptimize))
	for _, site := range e.exitOrder {
		e.Bind(e.exits[site])
		e.Call(deoptimize)
		e.returnsHere(site)
	}
}

// site describes the frame at the current instruction.
func (e *emitter) site() layout.Site {
	v := e.now.source
	site := e.describe(v)
	switch {
	case e.in.Is(regalloc.Catches):
		site.Pad = uint32(e.label(e.block.Succs[1]))
	case v.Is(ssa.FlagCatchByDeopt):
		site.Pad = layout.PadDeoptimize // the entry block's label, which is no pad
	}
	return site
}

func (e *emitter) describe(v *ssa.Value) layout.Site {
	e.roots = e.roots[:0]
	for _, o := range e.State(e.in) {
		if e.places[o.Value] = o.Place; !e.in.Is(regalloc.Safepoint) && e.Values[o.Value].Kind == regalloc.Reference {
			e.addRoot(o.Value, o.Place)
		}
	}
	for _, root := range e.Roots[e.in.Roots.Start:e.in.Roots.End] {
		e.addRoot(root.Value, root.Register)
		e.addRoot(root.Value, root.Slot)
	}
	e.virtuals = e.virtuals[:0]
	frame, scope := e.frame(v.State)
	var objects []layout.DeoptObject
	for i := 0; i < len(e.virtuals); i++ { // an object may add others
		objects = append(objects, e.object(e.virtuals[i]))
	}
	e.record = layout.AppendDeoptPoint(e.record[:0], uint8(v.Reason), uint8(v.State.Resume), frame, objects)
	return layout.Site{Deopt: e.shareRecord(), FirstRoot: e.shareRoots(), RootCount: uint16(len(e.roots)), Scope: uint16(scope)}
}

func (e *emitter) addRoot(v value, p regalloc.Place) {
	root := layout.Root(p)*layout.SlotSize | layout.RootInRegister
	if p.IsSlot() {
		root = layout.Root(p.Offset())
	}
	if e.Values[v].Kind == regalloc.WideReference {
		root |= layout.RootWide
	}
	if p != regalloc.Nowhere {
		e.roots = append(e.roots, root)
	}
}

func (e *emitter) shareRoots() uint32 {
	slices.Sort(e.roots)
	hash := uint64(len(e.roots))
	for _, root := range e.roots {
		hash = hash*0x9e3779b97f4a7c15 + uint64(uint16(root))
	}
	first, ok := e.rootLists[hash]
	if rest := e.output.Roots[first:]; !ok || !slices.Equal(rest[:min(len(rest), len(e.roots))], e.roots) {
		first = uint32(len(e.output.Roots))
		e.rootLists[hash], e.output.Roots = first, append(e.output.Roots, e.roots...)
	}
	return first
}

// shareRecord returns the position of a copy of the current record in the deoptimisation table.
func (e *emitter) shareRecord() uint32 {
	hash := maphash.Bytes(e.seed, e.record)
	at, ok := e.records[hash]
	if !ok || !bytes.HasPrefix(e.output.Deopt[at:], e.record) {
		at = uint32(len(e.output.Deopt))
		e.records[hash], e.output.Deopt = at, append(e.output.Deopt, e.record...)
	}
	return at
}

// frame encodes a state after those of its callers, and returns its record and its scope.
func (e *emitter) frame(s *ssa.State) (record uint32, scope int32) {
	if s == nil {
		return 0, layout.NoCaller
	}
	caller, callerScope := e.frame(s.Parent)
	e.values = e.values[:0]
	for _, v := range s.Values {
		e.values = append(e.values, e.locate(v))
	}
	e.record = layout.AppendDeoptFrame(e.record[:0], caller, e.values, int(s.NumLocals), int(s.NumStack), s.Elided)
	key := Scope{s.Method, callerScope, s.Pos.BCI, uint16(len(s.Locks()) - bits.OnesCount32(s.Elided))}
	index, ok := e.scopes[key]
	if !ok {
		index = uint16(len(e.output.Scopes))
		e.scopes[key], e.output.Scopes = index, append(e.output.Scopes, key)
	}
	return e.shareRecord(), int32(index)
}

// locate says where a value of the current site's state is.
func (e *emitter) locate(v *ssa.Value) layout.DeoptValue {
	if v == nil {
		return layout.DeoptValue{}
	}
	d := layout.DeoptValue{Width: sized(v.Type, layout.Width32, layout.Width64)}
	if v.Type == ssa.Ref {
		d.Width = layout.WidthRef
	}
	switch p := e.places[v.ID]; {
	case v.Op == ssa.OpConst:
		d.Where, d.Index = layout.Constant, v.Aux
	case v.Op == ssa.OpConstObject:
		d.Where, d.Index = layout.OfSymbol, int64(v.Sym)
	case v.Op == ssa.OpVirtual:
		if !slices.Contains(e.virtuals, v) {
			e.virtuals = append(e.virtuals, v)
		}
		d.Where, d.Index = layout.OfObject, int64(slices.Index(e.virtuals, v))
	case v.Op.IsConstant():
		unsupported(v)
	case p.IsSlot():
		d.Where, d.Index = layout.InSlot, int64(p.Offset())
	case p.IsGeneral():
		d.Where, d.Index = layout.InRegister, int64(p)
	default:
		d.Where, d.Index = layout.InFloat, int64(xmm(p))
	}
	return d
}

func (e *emitter) object(v *ssa.Value) layout.DeoptObject {
	o, start := layout.DeoptObject{Class: uint32(v.Sym), Fields: make([]layout.DeoptField, len(v.Args))}, int32(0)
	if v.Mem != ssa.Void {
		o.ElementSize, o.Length, start = uint8(v.Mem.Size()), int32(v.VirtualLength()), layout.ArrayElements
	}
	for i, slot := range e.Graph.Slots(v) {
		o.Fields[i] = layout.DeoptField{Offset: uint32(start + slot.Offset), Size: uint8(slot.Mem.Size()), Value: e.locate(v.Args[i])}
	}
	return o
}

// finish completes the output, now that the labels have their positions.
func (e *emitter) finish(code *asm.Code) {
	o := &e.output
	o.Code, o.FrameSize = code.Bytes, int(e.frameSize())
	for _, site := range e.sites {
		if site.Return += uint32(code.Offset(site.label)); site.Pad > layout.PadDeoptimize {
			site.Pad = uint32(code.Offset(asm.Label(site.Pad)))
		}
		o.Sites = append(o.Sites, site.Site)
	}
	for _, patch := range code.Patches {
		relocation := e.links[patch.Tag-1]
		relocation.Offset = uint32(patch.Offset)
		o.Relocations = append(o.Relocations, relocation)
	}
}
