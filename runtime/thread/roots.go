package thread

import (
	"fmt"
	"unsafe"

	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
)

// VisitRoots shows the collector every reference that the threads and global handles hold, and the mirrors of the
// classes whose methods are running. The world is stopped.
func (vm *VM) VisitRoots(full bool, visit func(*layout.Ref)) {
	r := rootVisitor{vm: vm, visit: visit, full: full}
	vm.globals.mu.Lock()
	for h := range vm.globals.live {
		r.object(h.slot)
	}
	vm.globals.mu.Unlock()
	for t := range vm.Threads {
		r.thread(t)
	}
	r.object(&vm.unblocked.first)
	for i := range vm.queues {
		for _, w := range vm.queues[i].virtuals {
			r.object(&w.virtual)
			r.object(&w.monitor)
		}
	}
}

// A frameVisitor is shown what a frame refers to.
type frameVisitor interface {
	reference(slot *uint64, wide bool) // wide is as in layout.Root
	class(*layout.Class)               // of a running method that is not compiled
	code(*layout.Code)
}

type rootVisitor struct {
	vm      *VM
	visit   func(*layout.Ref)
	full    bool
	young   bool // the frames so far refer to a young object
	scratch layout.Ref
	kept    *layout.Class    // the last that was shown
	shown   [32]*layout.Code // some whose constants and classes were
}

// moved returns where the object is after the collector has seen it.
func (r *rootVisitor) moved(ref layout.Ref) layout.Ref {
	r.scratch = ref
	r.place(&r.scratch)
	return r.scratch
}

func (r *rootVisitor) place(place *layout.Ref) {
	r.visit(place)
	r.young = r.young || r.full || r.vm.Heap.IsYoung(*place)
}

func (r *rootVisitor) object(slot **layout.Object) {
	if *slot != nil {
		*slot = r.vm.Memory.Object(r.moved((*slot).Ref()))
	}
}

func (r *rootVisitor) reference(slot *uint64, wide bool) {
	if !wide {
		r.place((*layout.Ref)(unsafe.Pointer(slot)))
		return
	}
	base := uint64(r.vm.Memory.Base())
	*slot = base + uint64(r.moved(layout.Ref((*slot-base)>>layout.RefShift)))<<layout.RefShift
}

func (r *rootVisitor) class(c *layout.Class) {
	if c != r.kept {
		r.kept = c
		r.moved(c.Mirror)
	}
}

func (r *rootVisitor) code(code *layout.Code) {
	if shown := &r.shown[code.Number%uint32(len(r.shown))]; *shown != code {
		*shown = code
		for _, ref := range code.Kept.Slice() {
			r.moved(ref)
		}
	}
}

func (r *rootVisitor) thread(t *Thread) {
	t.survey.known.forgetKeepers()
	r.visit(&t.Record.Current)
	r.visit(&t.Record.Carrier)
	r.visit(&t.Record.ScopedValues)
	r.visit(&t.Record.Exception)
	r.object(&t.exception)
	r.object(&t.injected)
	r.object(&t.monitor)
	for i := range t.handles.count {
		r.object(t.handles.at(i))
	}
	locks := t.Record.Locks()
	for i := range locks {
		r.visit(&locks[i].Object)
	}
	for i := range t.kept {
		r.visit(&t.kept[i])
	}
	if !r.full && t.repose == restingAmongOld {
		return
	}
	if r.young = false; t.repose == resting && !r.full {
		clear(r.shown[:]) // so that young constants are noticed for this thread too
	}
	for a := range t.Activations {
		r.vm.visitFrame(&r.vm.slots, a, r)
	}
	if t.repose == resting && !r.young && !r.full {
		t.repose = restingAmongOld
	}
}

func (vm *VM) visitFrame(cache *slotCache, a *Activation, v frameVisitor) {
	switch {
	case a.Kind == Interpreted:
		position := a.Position(vm.Memory)
		v.class(position.Method.Holder.Get())
		visitInterpreted(a, cache.at(vm.Globals, position), v)
	case a.Kind == Compiled:
		visitCompiled(a, v)
	case a.Exit.Service.TakesArguments():
		visitArguments(a.Exit, a.Exit.Method(vm.Memory), v)
	}
}

func visitArguments(frame *layout.ExitFrame, m *layout.Method, v frameVisitor) {
	v.class(m.Holder.Get())
	slot := 0
	for kind := range argumentKinds(m.Descriptor.Get().String(), m.IsStatic()) {
		if kind == bytecode.Ref {
			v.reference(frame.Argument(slot, int(m.ArgumentSlots)), false)
		}
		slot += kind.Slots()
	}
}

func visitInterpreted(a *Activation, slots frameSlots, v frameVisitor) {
	end := int(a.Header.Address()-layout.InterpreterFrameSize-a.SP()) / layout.SlotSize
	if a.Exit == nil || a.Exit.Service.TakesArguments() {
		end = min(end, slots.belowArguments)
	}
	for _, i := range slots.refs {
		if int(i) < end {
			v.reference(a.Slot(int(i)), false)
		}
	}
}

func visitCompiled(a *Activation, v frameVisitor) {
	if a.Site == nil {
		panic(fmt.Errorf("no frame map in the code of %v", a.Code.Method.Get()))
	}
	v.code(a.Code)
	for _, root := range a.Code.RootsAt(a.Site) {
		if wide := root&layout.RootWide != 0; root&layout.RootInRegister != 0 {
			v.reference(&a.Exit.Registers[root.Register()], wide)
		} else {
			v.reference(a.Header.Slot(root.Offset()), wide)
		}
	}
}

// frameSlots says which slots of an interpreted frame hold references at one position.
type frameSlots struct {
	refs           []int32 // numbered as for Activation.Slot
	belowArguments int     // the first slot of the arguments, if the instruction is a call
}

// A slotCache remembers frameSlots, since the same frames are on the stack at many collections.
type slotCache struct {
	epoch     uint32
	positions map[Position]frameSlots
	recent    []recentSlots // in front of the map
}

type recentSlots struct {
	Position
	frameSlots
}

const recentPositions = 251

// maxCachedPositions bounds the memory of a slotCache, which starts again when it is full.
const maxCachedPositions = 8192

func (c *slotCache) at(g *layout.Globals, p Position) frameSlots {
	if c.positions == nil || c.epoch != g.Metadata.Epoch || len(c.positions) > maxCachedPositions {
		*c = slotCache{g.Metadata.Epoch, map[Position]frameSlots{}, make([]recentSlots, recentPositions)}
	}
	recent := &c.recent[(uint32(layout.IDOf(p.Method))/layout.SlotSize+uint32(p.BCI))%recentPositions]
	if recent.Position == p {
		return recent.frameSlots
	}
	slots, ok := c.positions[p]
	if !ok {
		slots = analyzeSlots(p)
		c.positions[p] = slots
	}
	*recent = recentSlots{p, slots}
	return slots
}

func analyzeSlots(p Position) frameSlots {
	method := p.Method.Analysable()
	var frame bytecode.Frame
	bytecode.NewGraph(method).SlotTypes().Before(p.BCI, &frame)
	slots := frameSlots{belowArguments: method.MaxLocals + len(frame.Stack)}
	for i, kind := range frame.Locals {
		if kind == bytecode.Ref {
			slots.refs = append(slots.refs, int32(i))
		}
	}
	for i, kind := range frame.Stack {
		if kind == bytecode.Ref {
			slots.refs = append(slots.refs, int32(method.MaxLocals+i))
		}
	}
	if in := bytecode.Decode(method.Code, p.BCI); in.Op.Is(bytecode.Invokes) {
		arguments, _ := in.Effect(method.Pool)
		slots.belowArguments -= arguments
	}
	return slots
}
