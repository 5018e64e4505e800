package amd64

import (
	"unsafe"

	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/masm"
	"cortado/backend/amd64/regalloc"
	"cortado/runtime/layout"
	"cortado/ssa"
)

// The registers of an interface call that hold no argument.
const (
	receiverClass    = asm.R12
	interfaceScratch = asm.R13
)

func (l *lowerer) call(v *ssa.Value) {
	var buffer [layout.NumArgumentRegisters + 1]operand
	operands, args := buffer[:0], v.Args
	f := form{emit: (*emitter).callMethod, traits: regalloc.Calls | regalloc.Safepoint, place: mask(asm.RAX), state: v.State}
	switch v.Op {
	case ssa.OpCallVirtual:
		class := l.load(l.temporary(), ssa.Int, l.field(v, layout.ObjectClass))
		entry := from(masm.Base, class, 1, int64(masm.VTableEntry(0, int32(v.Aux)).Disp))
		operands = append(operands, fixed(l.load(l.temporary(), ssa.Int, entry), masm.Method))
	case ssa.OpCallInterface:
		operands = append(operands, fixed(l.load(l.temporary(), ssa.Int, l.field(v, layout.ObjectClass)), receiverClass))
	case ssa.OpCallRuntime:
		for i, arg := range args {
			l.effect(asm.MOVQ, from(masm.Thread, noValue, 1, int64(masm.Operand(i).Disp)), register(l.bitsOf(arg)))
		}
		f.emit, args = (*emitter).callService, nil
	default:
	}
	operands = l.arguments(operands, args)
	l.needsFrame, l.callsJava = true, true
	l.calls++
	switch {
	case v.Type == ssa.Void:
		f.place = 0
		l.add(f, noValue, operands...)
	case v.Type.IsFloat():
		l.toFloat(v.ID, v.Type, l.add(f, l.temporary(), operands...))
	default:
		l.add(f, v.ID, operands...)
	}
}

// arguments stores the arguments that go on the stack, and appends those that go in registers.
func (l *lowerer) arguments(operands []operand, args []*ssa.Value) []operand {
	slots, slot := 0, -1
	for _, arg := range args {
		slots += arg.Type.Slots()
	}
	for _, arg := range args {
		if slot += arg.Type.Slots(); slot < layout.NumArgumentRegisters {
			operands = append(operands, fixed(l.bitsOf(arg), masm.Argument(slot)))
		} else {
			l.effect(asm.MOVQ, from(asm.RSP, noValue, 1, int64(slots-1-slot)*layout.SlotSize), register(l.bitsOf(arg)))
		}
	}
	l.outgoing = max(l.outgoing, int32(slots-layout.NumArgumentRegisters)*layout.SlotSize)
	return operands
}

// leaveVectors spares code that does not use AVX the cost of the upper halves.
func (e *emitter) leaveVectors() {
	if e.wideVectors {
		e.VZEROUPPER()
	}
}

func (e *emitter) callMethod() {
	e.leaveVectors()
	switch v := e.now.source; {
	case v.Op == ssa.OpCall && v.Sym == e.Graph.Scopes[0].Method && !e.Graph.OSR:
		e.Call(e.start)
	case v.Op == ssa.OpCall:
		method := e.links.tag(RelocateMethod, v.Sym)
		e.MOVL(masm.Method, asm.Imm32{Tag: method})
		e.MOVL(asm.RAX, masm.Global(layout.MethodEntry).Patchable(method))
		e.callOffset()
	case v.Op == ssa.OpCallInterface:
		e.callInterface(v.Sym)
	default:
		e.CallMethod()
	}
	e.returnsHere(e.site())
}

// callOffset calls the code whose offset is in RAX.
func (e *emitter) callOffset() {
	e.ADDQ(asm.RAX, masm.Base)
	e.CallIndirect(asm.RAX)
}

func (e *emitter) callInterface(method ssa.Symbol) {
	const selector = layout.GlobalsStart + unsafe.Offsetof(layout.Globals{}.Exits) +
		uintptr(layout.ServiceSelectInterface)*unsafe.Sizeof(layout.CodeOffset(0))
	holder, index := e.symbols.InterfaceSlot(method)
	class, call := e.links.tag(RelocateClass, holder), e.NewLabel()
	slow := e.Cold(func() {
		e.MOVL(masm.Method, asm.Imm32{Tag: e.links.tag(RelocateMethod, method)})
		e.MOVL(asm.RAX, masm.Global(selector))
		e.Jump(call)
	})
	e.SelectInterface(interfaceScratch, receiverClass, asm.Imm32{Tag: class}, masm.Global(layout.ClassHash).Patchable(class), asm.Imm(index), slow)
	e.MOVL(asm.RAX, masm.Record(masm.Method, layout.MethodEntry))
	e.Bind(call)
	e.callOffset()
}

func (e *emitter) callService() {
	e.CallService(layout.Service(e.now.source.Aux))
	e.returnsHere(e.site())
	if e.in.Result != noValue {
		e.Emit(sized(e.now.source.Type, asm.MOVL, asm.MOVQ), e.result(), masm.Operand(0))
	}
}
