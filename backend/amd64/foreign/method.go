package foreign

import (
	"unsafe"

	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/masm"
	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
)

// A Shape is what the stub for a native method depends on, so methods of one shape share a stub.
type Shape struct {
	Static, Synchronized bool
	Parameters           string // a bytecode.Kind for each
	Result               bytecode.Kind
}

// ShapeOf returns the shape of a method.
func ShapeOf(m *layout.Method) Shape {
	var kinds []byte
	for kind := range bytecode.ParameterKinds(m.Descriptor.Get().String()) {
		kinds = append(kinds, byte(kind))
	}
	return Shape{m.IsStatic(), m.Access.Has(layout.AccSynchronized), string(kinds), m.Result}
}

// LockOwner is the number, beyond those of JNI, of the function that enters the monitor of a synchronized method.
const LockOwner = 239

// C preserves these registers for the stub.
const (
	envRegister    = asm.R12
	localsRegister = asm.R13 // JNIEnv.Top before the call
	keptResult     = rbx
)

// An argument is where a parameter is in the stub's frame.
type argument struct {
	kind  bytecode.Kind
	place asm.Mem
}

// Method emits the entry of the native methods of a shape. It falls back on layout.ServiceNative if the thread has no JNIEnv.
func Method(a *masm.Assembler, shape Shape) {
	g := generator{a}
	arguments := g.enter(shape)
	if shape.Synchronized {
		g.lock(shape)
	}
	g.passArguments(shape, arguments)
	g.MOVL(rax, masm.Record(masm.Method, layout.MethodNative))
	g.SHLL(rax, asm.Imm(3)) // which also drops layout.NativeForeign
	g.ADDQ(rax, at(envRegister, layout.JNIEnvTargets))
	g.EndVectors()
	g.release(masm.Thread)
	g.CallIndirect(at(rax, 0))
	g.takeResult(shape.Result)
	g.leave(shape)
}

// leave ends the local references and the frame, and returns keptResult or throws the pending exception.
func (g generator) leave(shape Shape) {
	g.MOVQ(at(envRegister, layout.JNIEnvTop), localsRegister)
	if shape.Synchronized {
		g.Unlock(rsi, rdi)
	}
	g.LeaveFrame()
	g.CMPL(at(envRegister, layout.JNIEnvPending), asm.Imm(0))
	g.JumpIf(asm.NotEqual, g.Cold(func() {
		g.MOVL(rax, at(envRegister, layout.JNIEnvPending))
		g.MOVL(at(envRegister, layout.JNIEnvPending), asm.Imm(0))
		g.JumpExternal(g.Linker.Stub(layout.StubThrow))
	}))
	g.MOVQ(rax, keptResult)
	g.Return()
}

func savedRegister(r asm.Reg) asm.Mem {
	return asm.At(rbp, int32(unsafe.Offsetof(layout.ExitFrame{}.Registers))+int32(r)*layout.SlotSize-int32(layout.ExitFrameSize))
}

// enter polls, builds an exit frame with the method and its arguments, begins its local references, and returns where the
// parameters are.
func (g generator) enter(shape Shape) (arguments []argument) {
	g.Poll(g.Cold(func() { g.JumpExternal(g.Linker.Exit(layout.ServiceEntryPoll)) }))
	g.MOVQ(envRegister, masm.ThreadField(layout.ThreadJNIEnv))
	g.TESTQ(envRegister, envRegister)
	g.JumpIf(asm.Zero, g.Cold(func() { g.JumpExternal(g.Linker.Exit(layout.ServiceNative)) }))
	g.EnterFrame()
	g.PUSHQ(asm.Imm(layout.ServiceNative))
	g.LEAQ(rsp, asm.At(rbp, -int32(layout.ExitFrameSize)-int32(len(shape.Parameters))*layout.SlotSize))
	g.ANDQ(rsp, asm.Imm(-stackAlignment))
	g.MOVQ(savedRegister(masm.Method), masm.Method)
	kinds, slots := []byte(shape.Parameters), 0
	if !shape.Static {
		kinds = append([]byte{byte(bytecode.Ref)}, kinds...)
	}
	for _, kind := range kinds {
		slots += bytecode.Kind(kind).Slots()
	}
	slot := -1
	for _, kind := range kinds {
		slot += bytecode.Kind(kind).Slots()
		place := asm.At(rbp, int32(unsafe.Sizeof(layout.FrameHeader{}))+int32(slots-1-slot)*layout.SlotSize)
		if slot < layout.NumArgumentRegisters {
			place = savedRegister(masm.Argument(slot))
			g.MOVQ(place, masm.Argument(slot))
		}
		arguments = append(arguments, argument{bytecode.Kind(kind), place})
	}
	g.MOVQ(masm.ThreadField(layout.ThreadExitFP), rbp)
	g.MOVQ(localsRegister, at(envRegister, layout.JNIEnvTop))
	g.MOVL(at(localsRegister, 0), asm.Imm(layout.LocalsOfMethod))
	g.LEAQ(rax, at(localsRegister, unsafe.Sizeof(layout.LocalsOfMethod)))
	g.MOVQ(at(envRegister, layout.JNIEnvTop), rax)
	return arguments[len(kinds)-len(shape.Parameters):]
}

// passOwner sets the first two C arguments: the JNIEnv, and the receiver or the class.
func (g generator) passOwner(shape Shape) {
	g.MOVQ(rdi, envRegister)
	if shape.Static {
		g.MOVL(rsi, masm.Record(masm.Method, layout.MethodHolder))
		g.LEAQ(rsi, masm.Record(rsi, layout.ClassMirror))
	} else {
		g.LEAQ(rsi, savedRegister(masm.Argument(0)))
	}
}

// lock enters the monitor at once if it is free, or is the last that the thread entered; otherwise it calls Go as C would.
func (g generator) lock(shape Shape) {
	done, contended := g.NewLabel(), g.NewLabel()
	g.passOwner(shape)
	g.MOVL(rcx, at(rsi, 0))
	g.Lock(rcx, rax, g.Cold(func() {
		g.MOVL(rax, masm.ThreadField(layout.ThreadLockTop))
		g.CMPL(rcx, asm.Indexed(masm.Thread, rax, 1, -int32(layout.LockEntrySize)))
		g.JumpIf(asm.NotEqual, contended)
		g.BTSQ(rcx, asm.Imm(32)) // LockEntry.Nested
		g.PushLock(rcx, rax)
		g.Jump(done)

		g.Bind(contended)
		g.MOVQ(rax, at(envRegister, layout.JNIEnvFunctions))
		g.CallIndirect(at(rax, LockOwner*layout.SlotSize))
		g.hold(envRegister, masm.Thread, rax)
		g.Jump(done)
	}))
	g.Bind(done)
}

func (g generator) passArguments(shape Shape, arguments []argument) {
	g.passOwner(shape)
	integers, floats, stacked := integerArguments[2:], asm.XMM(0), int32(0)
	for _, a := range arguments {
		isFloat := a.kind == bytecode.Float || a.kind == bytecode.Double
		switch {
		case isFloat && floats < floatArguments:
			g.MOVSD(floats, a.place)
			floats++
		case !isFloat && len(integers) > 0:
			g.loadArgument(integers[0], a)
			integers = integers[1:]
		default:
			g.loadArgument(rax, a)
			g.MOVQ(asm.At(rsp, stacked), rax)
			stacked += layout.SlotSize
		}
	}
}

// loadArgument makes a reference the address of its slot, or NULL.
func (g generator) loadArgument(to asm.Reg, a argument) {
	if a.kind != bytecode.Ref {
		g.MOVQ(to, a.place)
		return
	}
	g.MOVL(to, a.place)
	g.LEAQ(asm.R11, a.place)
	g.TESTL(to, to)
	g.Emit(asm.NotZero.MoveQ(), to, asm.R11)
}

// keepResult moves C's result to keptResult, as Java has it but for a reference.
func (g generator) keepResult(kind bytecode.Kind) {
	switch kind {
	case bytecode.Void:
	case bytecode.Float:
		g.MOVL(keptResult, asm.XMM(0))
	case bytecode.Double:
		g.MOVQ(keptResult, asm.XMM(0))
	case bytecode.Ref:
		g.MOVQ(keptResult, rax)
	case bytecode.Boolean:
		g.isTrue(rax)
		fallthrough
	default:
		g.Load(kind, keptResult, rax)
	}
}

// takeResult takes hold of the VM again, and leaves the result in keptResult as Java has it.
func (g generator) takeResult(kind bytecode.Kind) {
	g.keepResult(kind)
	g.hold(envRegister, masm.Thread, rax)
	if kind == bytecode.Ref {
		null := g.NewLabel()
		g.CMPL(at(envRegister, layout.JNIEnvPending), asm.Imm(0)) // then the result may be anything
		g.JumpIf(asm.NotEqual, null)
		g.TESTQ(keptResult, keptResult)
		g.JumpIf(asm.Zero, null)
		g.MOVL(keptResult, at(keptResult, 0))
		g.Bind(null)
	}
}
