package interp

import (
	"sync/atomic"

	"cortado/backend/amd64/interp"
	"cortado/backend/amd64/masm"
	"cortado/frontend/bytecode"
	"cortado/runtime/class"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

// A resolver rewrites one instruction.
type resolver struct {
	*Interpreter
	t      *thread.Thread
	method *layout.Method
	from   *layout.Class
	in     bytecode.Instruction
	pc     uintptr
	state  interp.State
	// provisional says that the instruction must come here again, because a class is still being initialised.
	provisional bool
}

func (in *Interpreter) serveResolve(t *thread.Thread, frame *layout.ExitFrame) {
	position := positionOf(in.vm.Memory, frame)
	r := resolver{Interpreter: in, t: t, method: position.Method, from: position.Method.Holder.Get()}
	r.in = bytecode.Decode(r.method.Bytecode.Slice(), position.BCI)
	r.pc = uintptr(uint32(frame.Registers[layout.PCRegister]))
	r.state = *layout.At[interp.State](in.vm.Memory, r.pc+interp.CellState)

	var op interp.Operation
	if accumulator := &frame.Registers[layout.ResultRegister]; r.state.HoldsReference() {
		held := t.Handle(thread.Value(*accumulator).Object(t))
		op = r.resolve()
		*accumulator = uint64(held.Value())
	} else {
		op = r.resolve()
	}
	handler := in.table.Handler(op, r.state.Form())
	if !r.provisional {
		*layout.At[uint16](in.vm.Memory, r.pc) = handler - uint16(r.state.Spill())
	}
	t.SetResult(thread.Value(handler)) // the spill has been done
}

// positionOf returns where the interpreted frame that called a service is.
func positionOf(m layout.Memory, frame *layout.ExitFrame) thread.Position {
	return (&thread.Activation{Header: frame.CallerFP}).Position(m)
}

func (r *resolver) set(offset uintptr, operand uint32) {
	*layout.At[uint32](r.vm.Memory, r.pc+offset) = operand
}

func (r *resolver) setClass(c *layout.Class) { r.set(interp.CellLink, uint32(layout.IDOf(c))) }

func (r *resolver) class() *layout.Class { return r.classes.ResolveClass(r.t, r.from, r.in.Index) }

// initialize initialises a class that the instruction uses. If this thread is in the middle of that, other threads must still
// be made to wait here, unless this is one of the class's own static methods, which they cannot have entered.
func (r *resolver) initialize(c *layout.Class) {
	r.classes.Initialize(r.t, c)
	r.provisional = !c.IsInitialized() && (c != r.from || !r.method.IsStatic())
}

// resolve fills in the instruction's operands and returns its operation.
func (r *resolver) resolve() interp.Operation {
	switch op := r.in.Op; op {
	case bytecode.Ldc, bytecode.Ldc2W:
		return r.constant()
	case bytecode.Getstatic, bytecode.Putstatic, bytecode.Getfield, bytecode.Putfield:
		return r.field()
	case bytecode.New:
		return r.instance()
	case bytecode.Newarray:
		return r.array(r.vm.Globals.ArrayClasses[bytecode.ArrayTypeKind(r.in.Value)].Get())
	case bytecode.Anewarray:
		return r.array(r.classes.ArrayOf(r.t, r.class()))
	case bytecode.Multianewarray:
		r.setClass(r.class())
		r.set(interp.CellExtra, uint32(r.in.Value))
		return interp.Operation(op)
	case bytecode.Checkcast:
		return interp.CheckCast + r.typeTest()
	case bytecode.Instanceof:
		return interp.InstanceOf + r.typeTest()
	default:
		return r.call()
	}
}

// inMirror returns the offset in the reservation of a static field or a constant slot.
func inMirror(c *layout.Class, offset uint32) uint32 {
	return uint32(c.Mirror)<<layout.RefShift + offset
}

func (r *resolver) constant() interp.Operation {
	c := r.classes.ResolveConstant(r.t, r.from, r.in.Index)
	if c.Slot != 0 {
		r.set(interp.CellLink, inMirror(r.from, uint32(c.Slot)))
		return interp.GetStatic.OfKind(bytecode.Ref)
	}
	if c.Class != nil {
		c.Bits = thread.Value(c.Class.Mirror)
	}
	r.set(interp.CellLink, uint32(c.Bits))
	r.set(interp.CellExtra, uint32(c.Bits>>32))
	return interp.Immediate.OfKind(c.Kind.OnStack())
}

func (r *resolver) field() interp.Operation {
	f := r.classes.ResolveField(r.t, r.method, r.in)
	if holder := f.Holder.Get(); f.IsStatic() {
		r.initialize(holder)
		r.set(interp.CellLink, inMirror(holder, f.Offset))
		r.set(interp.CellExtra, uint32(holder.Mirror))
	} else {
		r.set(interp.CellLink, f.Offset)
	}
	return fieldOperation(r.in.Op, f.Kind, f.Access.Has(layout.AccVolatile))
}

func (r *resolver) instance() interp.Operation {
	c := r.class()
	class.CheckInstantiable(r.t, c)
	r.initialize(c)
	r.setClass(c)
	r.set(interp.CellExtra, c.InstanceSize>>layout.RefShift)
	if r.state&interp.Duplicates != 0 {
		return interp.New + 1
	}
	return interp.New
}

func (r *resolver) array(c *layout.Class) interp.Operation {
	r.setClass(c)
	return interp.NewArray + interp.Operation(c.ElementShift)
}

func (r *resolver) typeTest() interp.Operation {
	c := r.class()
	r.setClass(c)
	r.profileTypes()
	if c.Depth == layout.DisplayDepth && !c.IsArray() {
		return interp.TestHashed
	}
	return interp.TestAny
}

// profileTypes gives the instruction its site's TypeProfile, which is made when a copy of it is first resolved.
func (r *resolver) profileTypes() {
	site := r.method.Profile.Get().Site(r.in.BCI)
	if site == nil {
		return
	}
	if site.Words[1] == 0 {
		types := layout.New[layout.TypeProfile](r.from.MutableArena.Get())
		atomic.CompareAndSwapUint32(&site.Words[1], 0, uint32(layout.IDOf(types)))
	}
	site.Kind = layout.SiteTypes
	r.set(interp.CellExtra, site.Words[1])
}

func (r *resolver) call() interp.Operation {
	call := r.classes.ResolveCall(r.t, r.method, r.in)
	if call.Method.IsStatic() {
		r.initialize(call.Method.Holder.Get())
	}
	slots := int(call.Method.ArgumentSlots)
	family, link := dispatchOf(call)
	switch {
	case call.Appendix != 0:
		slots--
		if family = interp.CallHandle; r.in.Op == bytecode.Invokedynamic {
			family = interp.CallSite
		}
		r.set(interp.CellExtra, inMirror(r.from, uint32(call.Appendix)))
	case call.Required != nil:
		checked := layout.New[interp.CheckedCall](r.from.MutableArena.Get())
		*checked = interp.CheckedCall{Interface: layout.IDOf(call.Required), Family: family, Link: link}
		family, link = interp.CallChecked, uint32(layout.IDOf(checked))
		r.profileTypes()
	case call.Dispatch != class.Direct:
		r.profileTypes()
	default:
		r.set(interp.CellExtra, wordsOf(r.method.Profile.Get().Site(r.in.BCI)))
		if call.Method.IsStatic() && !r.in.Op.HasReceiver() {
			family = interp.CallStatic
		}
	}
	r.set(interp.CellLink, link)
	if isObjectConstructor(call.Method) {
		return interp.ObjectInit
	}
	return family + interp.CallVariant(slots)
}

// dispatchOf returns the family of a call with a receiver, and its interp.CellLink.
func dispatchOf(call class.Call) (family interp.Operation, link uint32) {
	switch call.Dispatch {
	case class.Virtual:
		return interp.CallVirtual, uint32(masm.VTableEntry(masm.Method, call.Method.DispatchIndex).Disp)
	case class.Interface:
		return interp.CallInterface, uint32(layout.IDOf(call.Method))
	default:
		return interp.CallDirect, uint32(layout.IDOf(call.Method))
	}
}
