package thread

import (
	"fmt"
	"unsafe"

	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
)

// VisitRoots shows the collector every reference that the threads and global handles hold, and the mirrors of the
// classes whose methods are running. The world is stopped.
func (vm *VM) VisitRoots(visit func(*layout.Ref)) {
	r := rootVisitor{vm: vm, visit: visit}
	vm.globals.mu.Lock()
	for h := range vm.globals.live {
		r.object(h.slot)
	}
	vm.globals.mu.Unlock()
	for t := range vm.Threads {
		r.thread(t)
	}
}

type rootVisitor struct {
	vm      *VM
	visit   func(*layout.Ref)
	scratch layout.Ref
	kept    *layout.Method   // the last whose class was shown
	shown   [32]*layout.Code // some whose constants and classes were
}

// moved returns where the object is after the collector has seen it.
func (r *rootVisitor) moved(ref layout.Ref) layout.Ref {
	r.scratch = ref
	r.visit(&r.scratch)
	return r.scratch
}

func (r *rootVisitor) object(slot **layout.Object) {
	if *slot != nil {
		*slot = r.vm.Memory.Object(r.moved((*slot).Ref()))
	}
}

func (r *rootVisitor) slot(slot *uint64) { r.visit((*layout.Ref)(unsafe.Pointer(slot))) }

func (r *rootVisitor) keep(m *layout.Method) {
	if m != r.kept {
		r.kept = m
		r.moved(m.Holder.Get().Mirror)
	}
}

func (r *rootVisitor) thread(t *Thread) {
	r.visit(&t.Record.Current)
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
	for a := range t.Activations {
		switch a.Kind {
		case Exit:
			r.arguments(a.Exit)
		case Interpreted:
			r.interpreted(a)
		case Compiled:
			r.compiled(a)
		}
	}
}

func (r *rootVisitor) arguments(frame *layout.ExitFrame) {
	if !frame.Service.TakesArguments() {
		return
	}
	m, slot := frame.Method(r.vm.Memory), 0
	r.keep(m)
	for kind := range argumentKinds(m.Descriptor.Get().String(), m.IsStatic()) {
		if kind == bytecode.Ref {
			r.slot(frame.Argument(slot, int(m.ArgumentSlots)))
		}
		slot += kind.Slots()
	}
}

func (r *rootVisitor) interpreted(a *Activation) {
	position := a.Position(r.vm.Memory)
	r.keep(position.Method)
	slots := r.vm.slots.at(r.vm.Globals, position)
	end := int(a.Header.Address()-layout.InterpreterFrameSize-a.SP()) / layout.SlotSize
	if a.Exit == nil || a.Exit.Service.TakesArguments() {
		end = min(end, slots.belowArguments)
	}
	for _, i := range slots.refs {
		if int(i) < end {
			r.slot(a.Slot(int(i)))
		}
	}
}

func (r *rootVisitor) compiled(a *Activation) {
	if a.Site == nil {
		panic(fmt.Errorf("no frame map in the code of %v", a.Code.Method.Get()))
	}
	if shown := &r.shown[a.Code.Number%uint32(len(r.shown))]; *shown != a.Code {
		*shown = a.Code
		for _, ref := range a.Code.Kept.Slice() {
			r.moved(ref)
		}
	}
	base := uint64(r.vm.Memory.Base())
	for _, root := range a.Code.RootsAt(a.Site) {
		place := a.Header.Slot(int(root.Place))
		if root.Place >= 0 && root.Place < int16(layout.NumRegisters) {
			place = &a.Exit.Registers[root.Place]
		}
		if root.Wide {
			*place = base + uint64(r.moved(layout.Ref((*place-base)>>layout.RefShift)))<<layout.RefShift
		} else {
			r.slot(place)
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
}

// maxCachedPositions bounds the memory of a slotCache, which starts again when it is full.
const maxCachedPositions = 8192

func (c *slotCache) at(g *layout.Globals, p Position) frameSlots {
	if c.positions == nil || c.epoch != g.Metadata.Epoch || len(c.positions) > maxCachedPositions {
		*c = slotCache{g.Metadata.Epoch, map[Position]frameSlots{}}
	}
	slots, ok := c.positions[p]
	if !ok {
		slots = analyzeSlots(p)
		c.positions[p] = slots
	}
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
