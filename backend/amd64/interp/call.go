package interp

import (
	"unsafe"

	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/masm"
	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
)

// receiver is the register of the first argument.
const receiver = rdi

func callHeader(slots int) int32 {
	if slots >= manySlots {
		return PoolHeader + CellSize
	}
	return PoolHeader
}

func (g *generator) calls() {
	checked := g.checkedSelector()
	for slots := range manySlots + 1 {
		g.defineCall(CallStatic, slots, g.selectDirect)
		g.defineAppendixCall(CallSite, slots)
		if slots == 0 {
			continue
		}
		g.defineCall(CallDirect, slots, func() {
			g.checkReceiver()
			g.selectDirect()
		})
		g.defineCall(CallVirtual, slots, g.selectVirtual)
		g.defineCall(CallInterface, slots, g.selectInterface)
		g.defineCall(CallChecked, slots, func() {
			g.checkReceiver()
			g.Call(checked)
		})
		g.defineAppendixCall(CallHandle, slots)
	}
	g.objectInit()
	g.returns()
	g.define(spec{op: resume}, func(*handler) { g.afterCall(callHeader(0), false) })
	g.define(spec{op: resume + 1}, func(*handler) { g.afterCall(callHeader(manySlots), false) })
	g.define(spec{op: resume + 2}, func(*handler) { g.jumpTo(inFrame(layout.FramePC)) })
}

// defineCall defines a call by the code that, with the arguments in place and the PC saved, loads the method into RBX and
// its entry into RAX. That code may also change R12 and R13.
func (g *generator) defineCall(family Operation, slots int, choose func()) {
	s := spec{op: family + Operation(slots), header: callHeader(slots)}
	onStack := 0 // the slots that the form does not describe
	if slots < manySlots {
		onStack = max(slots-MaxOperands, 0)
		for slot := onStack; slot < slots; slot++ {
			s.operands, s.homes = append(s.operands, "Ial"), append(s.homes, masm.Argument(slot))
		}
	}
	g.define(s, func(h *handler) {
		g.savePC()
		for i, home := range s.homes[:len(s.operands)] {
			h.load(i, home)
		}
		g.popArguments(onStack)
		if slots == manySlots {
			g.MOVWLZX(rax, cell(CellSlots))
			g.copyArguments()
		}
		choose()
		g.CallIndirect(rax)
		g.afterCall(h.size, slots == manySlots)
	})
}

func (g *generator) popArguments(slots int) {
	for slot := slots - 1; slot >= 0; slot-- {
		g.POPQ(masm.Argument(slot))
	}
}

// copyArguments fills the argument registers from the RAX slots on top of the stack, which stay there.
func (g *generator) copyArguments() {
	for slot := range layout.NumArgumentRegisters {
		g.MOVQ(masm.Argument(slot), asm.Indexed(rsp, rax, slotSize, int32(-(slot+1)*slotSize)))
	}
}

// afterCall continues after a call instruction of some size, with the result in both halves of the accumulator.
func (g *generator) afterCall(size int32, dropArguments bool) {
	g.loadPC(inFrame(layout.FramePC))
	if dropArguments {
		g.MOVWLZX(rcx, cell(CellSlots))
		g.LEAQ(rsp, asm.Indexed(rsp, rcx, slotSize, 0))
	}
	g.MOVQ(asm.X0, rax)
	g.dispatch(size)
}

func (g *generator) checkReceiver() { g.LoadClass(rbx, receiver) }

func (g *generator) selectDirect() {
	g.count(CellExtra, layout.WordTaken)
	g.MOVL(masm.Method, cell(CellLink))
	g.LoadEntry(rax)
}

func (g *generator) selectVirtual() {
	g.checkReceiver()
	g.profileType()
	g.selectFromVTable(cell(CellLink))
}

// selectFromVTable chooses from the class in RBX by the offset of a vtable entry.
func (g *generator) selectFromVTable(entry asm.Mem) {
	g.ADDL(rbx, entry)
	g.MOVL(masm.Method, masm.Record(rbx, 0))
	g.LoadEntry(rax)
}

func (g *generator) selectInterface() {
	g.checkReceiver()
	g.profileType()
	g.selectFromRow(cell(CellLink))
}

// selectFromRow chooses from the class in RBX by an interface's method.
func (g *generator) selectFromRow(method asm.Mem) {
	const iface = pc // there is no other register left
	resolved, index := masm.Scratch(0), masm.Scratch(1)
	done := g.NewLabel()
	g.MOVL(rax, rbx)
	g.MOVL(rbx, method)
	g.MOVL(resolved, rbx)
	g.MOVL(r12, masm.Record(rbx, layout.MethodDispatchIndex))
	g.MOVL(index, r12)
	g.MOVL(iface, masm.Record(rbx, layout.MethodHolder))
	g.SelectInterface(r12, rax, iface, masm.Record(iface, layout.ClassHash), index, g.Cold(func() {
		g.MOVL(masm.Method, resolved)
		g.LEAQ(rax, masm.Global(uintptr(g.Linker.Exit(layout.ServiceSelectInterface).Offset)))
		g.Jump(done)
	}))
	g.LoadEntry(rax)
	g.Bind(done)
}

// A CheckedCall is what the CellLink of a CallChecked names.
type CheckedCall struct {
	Interface layout.ID[layout.Class] // that the receiver must implement
	Family    Operation               // CallDirect, CallVirtual or CallInterface
	Link      uint32                  // what that family has in CellLink
}

// checkedSelector emits the routine that chooses for a CallChecked from the class in RBX.
func (g *generator) checkedSelector() asm.Label {
	const call, want = r12, pc
	field := func(offset uintptr) asm.Mem { return masm.Record(call, offset) }
	family, link := field(unsafe.Offsetof(CheckedCall{}.Family)), field(unsafe.Offsetof(CheckedCall{}.Link))
	start := g.Here()
	g.profileType()
	g.MOVL(call, cell(CellLink))
	g.MOVL(masm.Scratch(0), call)
	g.MOVL(want, field(unsafe.Offsetof(CheckedCall{}.Interface)))
	g.FindSupertype(rax, r12, rbx, want, masm.Record(want, layout.ClassHash), g.Cold(func() {
		g.POPQ(rax)
		g.Raise(layout.FaultNotImplementing, rbx, want)
	}))
	g.MOVL(call, masm.Scratch(0))
	g.CMPW(family, asm.Imm(CallVirtual))
	g.JumpIf(asm.Equal, g.Cold(func() {
		g.selectFromVTable(link)
		g.Return()
	}))
	g.JumpIf(asm.Below, g.Cold(func() {
		g.MOVL(masm.Method, link)
		g.LoadEntry(rax)
		g.Return()
	}))
	g.selectFromRow(link)
	g.Return()
	g.EmitCold()
	return start
}

// defineAppendixCall defines a call whose arguments are all on the machine stack, and that adds one from a constant slot.
func (g *generator) defineAppendixCall(family Operation, slots int) {
	g.define(spec{op: family + Operation(slots), header: callHeader(slots)}, func(h *handler) {
		g.savePC()
		g.MOVL(rax, cell(CellExtra))
		if slots < layout.NumArgumentRegisters {
			g.MOVL(masm.Argument(slots), masm.Record(rax, 0))
			g.popArguments(slots)
		} else {
			g.MOVL(rax, masm.Record(rax, 0))
			g.PUSHQ(rax)
			g.appendixCallSlots(rax, slots)
			g.copyArguments()
		}
		if family == CallHandle {
			g.checkReceiver()
		}
		g.MOVL(masm.Method, cell(CellLink))
		g.CallMethod()
		if slots >= layout.NumArgumentRegisters {
			g.loadPC(inFrame(layout.FramePC))
			g.appendixCallSlots(rcx, slots)
			g.LEAQ(rsp, asm.Indexed(rsp, rcx, slotSize, 0))
		}
		g.afterCall(h.size, false)
	})
}

func (g *generator) appendixCallSlots(to asm.Reg, slots int) {
	if slots == manySlots {
		g.MOVWLZX(to, cell(CellSlots))
		g.INCL(to)
	} else {
		g.MOVL(to, asm.Imm(slots+1))
	}
}

func (g *generator) objectInit() {
	for variant, header := range [...]int32{PoolHeader, throwsHeader} {
		g.define(spec{op: ObjectInit + Operation(variant), header: header, operands: []string{reference}}, func(h *handler) {
			done, object := g.NewLabel(), h.register(0)
			if header == PoolHeader {
				g.count(CellExtra, layout.WordTaken)
			}
			g.LoadClass(rbx, object)
			g.TESTB(masm.Record(rbx, layout.ClassTraitsOffset), asm.Imm(layout.ClassFinalizable))
			g.JumpIf(asm.NotZero, g.Cold(func() {
				g.service(layout.ServiceFinalizable, object)
				g.Jump(done)
			}))
			g.Bind(done)
			h.next()
		})
	}
}

func (g *generator) returns() {
	for kind := bytecode.Void; kind <= bytecode.Ref; kind++ {
		s := spec{op: Return.OfKind(kind), header: bareHeader}
		if kind != bytecode.Void {
			s.operands = []string{bits(kind)}
		}
		g.define(s, func(h *handler) {
			if kind != bytecode.Void {
				h.load(0, rax)
			}
			if kind == bytecode.Boolean {
				g.ANDL(rax, asm.Imm(1))
			} else if kind != kind.OnStack() {
				g.Load(kind, rax, rax)
			}
			g.LeaveFrame()
			g.Return()
		})
	}
}
