package intrinsic

import (
	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/masm"
	"cortado/runtime/layout"
)

// A linker is a kind of method-handle intrinsic. Each finds the real target and jumps to it, so it never has a frame.
type linker int

const (
	invokeBasic linker = iota
	linkToStatic
	linkToSpecial
	linkToVirtual // and linkToInterface, since the target says which it needs
)

const (
	lambdaFormClass = "java/lang/invoke/LambdaForm"
	entryPointClass = "jdk/internal/foreign/abi/NativeEntryPoint"
)

func linkerFor(m *layout.Method) Routine {
	var kind linker
	switch m.Name.Get().String() {
	case "invokeBasic":
		return Routine{(*generator).invokeBasic, &layout.MemoryOf(m).Globals().Linkers[invokeBasic][0]}
	case "linkToNative":
		return Routine{emit: (*generator).linkToNative}
	case "linkToStatic":
		kind = linkToStatic
	case "linkToSpecial":
		kind = linkToSpecial
	case "linkToVirtual", "linkToInterface":
		kind = linkToVirtual
	default:
		return Routine{}
	}
	slots := min(int(m.ArgumentSlots), layout.NumArgumentRegisters+1)
	return Routine{func(g *generator) { g.link(kind, slots) }, &layout.MemoryOf(m).Globals().Linkers[kind][slots]}
}

// invokeBasic runs a method handle's lambda form.
func (g *generator) invokeBasic() {
	g.MOVL(rax, masm.Field(rdi, g.field("form")))
	g.MOVL(rax, masm.Field(rax, g.fieldOf(g.needed, "vmentry")))
	g.MOVL(masm.Method, masm.Field(rax, uintptr(g.globals.MemberTarget)))
	g.JumpToMethod()
}

// linkToNative goes on to the stub of its last argument, a NativeEntryPoint.
func (g *generator) linkToNative() {
	if slots := int(g.method.ArgumentSlots); slots <= layout.NumArgumentRegisters {
		g.MOVL(rax, masm.Argument(slots-1))
	} else {
		g.MOVL(rax, asm.At(rsp, layout.SlotSize))
	}
	g.JumpIndirect(masm.Field(rax, g.fieldOf(g.needed, "downcallStubAddress")))
}

// link calls the method that the last argument, a MemberName, stands for.
func (g *generator) link(kind linker, slots int) {
	member := rax
	if slots <= layout.NumArgumentRegisters {
		member = masm.Argument(slots - 1)
	} else {
		g.takeLastStackArgument(member)
	}
	g.MOVL(masm.Method, masm.Field(member, uintptr(g.globals.MemberTarget)))
	if kind != linkToStatic {
		g.TESTL(rdi, rdi)
		g.JumpIf(asm.Zero, g.Cold(func() {
			g.EnterFrame()
			g.Raise(layout.FaultNullPointer)
		}))
	}
	if kind == linkToVirtual {
		g.selectByReceiver()
	}
	g.JumpToMethod()
}

// takeLastStackArgument removes the slot nearest the return address, and moves the other stack arguments into its place.
func (g *generator) takeLastStackArgument(to asm.Reg) {
	const slot, count, value = r12, r13, asm.X0
	test := g.NewLabel()
	g.MOVL(to, asm.At(rsp, layout.SlotSize))
	g.MOVBLZX(count, masm.Record(masm.Method, layout.MethodArgumentSlots))
	g.LEAQ(slot, asm.At(rsp, layout.SlotSize))
	g.Jump(test)
	next := g.Here()
	g.MOVSD(value, asm.At(slot, layout.SlotSize))
	g.MOVSD(asm.At(slot, 0), value)
	g.ADDQ(slot, asm.Imm(layout.SlotSize))
	g.Bind(test)
	g.DECL(count)
	g.CMPL(count, asm.Imm(layout.NumArgumentRegisters))
	g.JumpIf(asm.Above, next)
}

// selectByReceiver replaces the method in RBX with the one that the receiver's class selects for it.
func (g *generator) selectByReceiver() {
	const class, index, holder = rax, r12, r13
	resolved, savedIndex := masm.Scratch(0), masm.Scratch(1)
	done := g.NewLabel()
	g.MOVL(index, masm.Record(masm.Method, layout.MethodDispatchIndex))
	g.TESTL(index, index)
	g.JumpIf(asm.Sign, done)
	g.LoadClass(class, rdi)
	g.MOVL(holder, masm.Record(masm.Method, layout.MethodHolder))
	g.TESTB(masm.Record(holder, layout.ClassAccess+1), asm.Imm(layout.AccInterface>>8))
	g.JumpIf(asm.NotZero, g.Cold(func() {
		g.MOVL(resolved, masm.Method)
		g.MOVL(savedIndex, index)
		g.SelectInterface(index, class, holder, masm.Record(holder, layout.ClassHash), savedIndex, g.Cold(func() {
			g.MOVL(masm.Method, resolved)
			g.JumpExternal(g.Linker.Exit(layout.ServiceSelectInterface))
		}))
		g.JumpToMethod()
	}))
	g.LEAL(class, asm.Indexed(class, index, 4, 0))
	g.MOVL(masm.Method, masm.VTableEntry(class, 0))
	g.Bind(done)
}
