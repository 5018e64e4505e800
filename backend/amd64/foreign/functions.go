package foreign

import (
	"unsafe"

	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/masm"
	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
)

// A Process is the addresses that the functions need. They are generated for one process, outside the reservation.
type Process struct {
	// Outside is called, with the JNIEnv or NULL and the layout.JNICall, on a thread that is not running Java code.
	Outside uintptr
	// GetSpecific is pthread_getspecific, and Key its key for the thread's JNIEnv.
	GetSpecific, Key uintptr
	Memmove          uintptr
}

// Functions generates what C code calls. Each method emits one function, and returns its entry.
type Functions struct {
	generator
	process         Process
	withEnv, anyEnv asm.Label
}

// NewFunctions returns a generator that has emitted the code which its functions share.
func NewFunctions(a *masm.Assembler, process Process) *Functions {
	f := &Functions{generator: generator{a}, process: process, withEnv: a.NewLabel(), anyEnv: a.NewLabel()}
	f.toGo()
	return f
}

func (f *Functions) begin() asm.Label {
	f.EmitCold()
	f.Align(stackAlignment)
	return f.Here()
}

// InGo emits a function that Go implements, whose first argument is the JNIEnv.
func (f *Functions) InGo(number int) asm.Label { return f.numbered(number, f.withEnv) }

// InGoWithoutEnv emits a function that Go implements, and that any thread may call.
func (f *Functions) InGoWithoutEnv(number int) asm.Label { return f.numbered(number, f.anyEnv) }

func (f *Functions) numbered(number int, target asm.Label) asm.Label {
	entry := f.begin()
	f.MOVL(rax, asm.Imm(number))
	f.Jump(target)
	return entry
}

var preservedByC = [...]asm.Reg{rbx, envRegister, asm.R13, masm.Thread, masm.Base}

// saveCall makes a frame that holds C's registers and a layout.JNICall for the function whose number is in RAX. It leaves the
// record's address in RBX.
func (f *Functions) saveCall() {
	f.EnterFrame()
	for _, r := range preservedByC {
		f.PUSHQ(r)
	}
	f.SUBQ(rsp, asm.Imm(layout.JNICallSize))
	f.MOVQ(rbx, rsp)
	f.ANDQ(rsp, asm.Imm(-stackAlignment))
	for i, r := range integerArguments {
		f.MOVQ(asm.At(rbx, int32(i)*layout.SlotSize), r)
	}
	for i := range uintptr(floatArguments) {
		f.MOVSD(at(rbx, layout.JNICallFloats+i*unsafe.Sizeof(layout.JNICall{}.Floats[0])), asm.XMM(i))
	}
	f.MOVQ(at(rbx, layout.JNICallFunction), rax)
	f.LEAQ(rax, at(rbp, unsafe.Sizeof(layout.FrameHeader{})))
	f.MOVQ(at(rbx, layout.JNICallStack), rax)
}

// toGo asks for layout.ServiceForeign under a frame that looks like a call from Go, so the stack walker steps over C's frames.
func (f *Functions) toGo() {
	found, outside, done := f.NewLabel(), f.NewLabel(), f.NewLabel()
	f.Bind(f.anyEnv)
	f.saveCall()
	f.currentEnv()
	f.MOVQ(rdi, rax)
	f.TESTQ(rdi, rdi)
	f.JumpIf(asm.Zero, outside)
	f.Jump(found)

	f.Bind(f.withEnv)
	f.saveCall()
	f.Bind(found)
	f.MOVQ(envRegister, rdi)
	f.MOVQ(masm.Thread, at(envRegister, layout.JNIEnvThread))
	f.MOVQ(masm.Base, masm.ThreadField(layout.ThreadBase))
	f.MOVQ(asm.R13, masm.ThreadField(layout.ThreadExitFP))
	f.TESTQ(asm.R13, asm.R13)
	f.JumpIf(asm.Zero, outside)
	f.hold(envRegister, masm.Thread, rax)
	f.PUSHQ(asm.Imm(0))
	f.PUSHQ(asm.R13)
	f.MOVQ(rbp, rsp)
	f.MOVQ(masm.Operand(0), rbx)
	f.MOVL(rax, masm.Global(layout.GlobalsStart+unsafe.Offsetof(layout.Globals{}.Exits)+uintptr(layout.ServiceForeign)*unsafe.Sizeof(layout.CodeOffset(0))))
	f.ADDQ(rax, masm.Base)
	f.CallIndirect(rax)
	f.MOVQ(masm.ThreadField(layout.ThreadExitFP), asm.R13)
	f.releaseUnlessCritical(envRegister, masm.Thread)

	f.Bind(done)
	f.MOVQ(rax, at(rbx, layout.JNICallResult))
	f.MOVQ(asm.XMM(0), rax)
	f.LEAQ(rsp, at(rbx, layout.JNICallSize))
	for i := range preservedByC {
		f.POPQ(preservedByC[len(preservedByC)-1-i])
	}
	f.POPQ(rbp)
	f.Return()

	f.Bind(outside)
	f.MOVQ(rsi, rbx)
	f.callC(f.process.Outside)
	f.Jump(done)
}

func (f *Functions) currentEnv() {
	f.MOVL(rdi, asm.Imm(f.process.Key))
	f.callC(f.process.GetSpecific)
}

// The short functions keep the thread's record in a register that C does not pass arguments in.
const leafThread = asm.R11

func (f *Functions) beginLeaf() asm.Label {
	entry := f.begin()
	f.MOVQ(leafThread, at(rdi, layout.JNIEnvThread))
	f.hold(rdi, leafThread, rax)
	return entry
}

func (f *Functions) endLeaf() {
	f.releaseUnlessCritical(rdi, leafThread)
	f.Return()
}

// address loads the address of the object that the jobject in RSI names.
func (f *Functions) address(to asm.Reg) {
	f.MOVL(to, at(rsi, 0))
	f.SHLQ(to, asm.Imm(layout.RefShift))
	f.ADDQ(to, at(leafThread, layout.ThreadBase))
}

func (f *Functions) field(static bool) asm.Mem {
	if static {
		f.MOVQ(rax, at(leafThread, layout.ThreadBase))
	} else {
		f.address(rax)
	}
	f.SHRQ(rdx, asm.Imm(layout.JNIFieldShift))
	return asm.Indexed(rax, rdx, 1, 0)
}

// GetField emits GetIntField or one of its kin, for a primitive kind.
func (f *Functions) GetField(kind bytecode.Kind, static bool) asm.Label {
	entry := f.beginLeaf()
	f.Load(kind, rax, f.field(static))
	f.MOVQ(asm.XMM(0), rax)
	f.endLeaf()
	return entry
}

// SetField emits SetIntField or one of its kin, for a primitive kind.
func (f *Functions) SetField(kind bytecode.Kind, static bool) asm.Label {
	entry := f.beginLeaf()
	switch kind {
	case bytecode.Float, bytecode.Double:
		f.MOVQ(rcx, asm.XMM(0))
	case bytecode.Boolean:
		f.ANDL(rcx, asm.Imm(1))
	}
	f.Store(kind, f.field(static), rcx)
	f.endLeaf()
	return entry
}

// GetArrayLength emits that function.
func (f *Functions) GetArrayLength() asm.Label {
	entry := f.beginLeaf()
	f.address(rax)
	f.MOVL(rax, at(rax, layout.ArrayLength))
	f.endLeaf()
	return entry
}

// ArrayRegion emits GetIntArrayRegion or one of its kin. A region that is out of bounds goes to outOfBounds, with the same arguments.
func (f *Functions) ArrayRegion(kind bytecode.Kind, set bool, outOfBounds asm.Label) asm.Label {
	const start, length, buffer = rdx, rcx, asm.R8
	entry := f.beginLeaf()
	f.address(rax)
	f.MOVL(start, start)
	f.MOVL(length, length)
	f.MOVL(asm.R9, at(rax, layout.ArrayLength))
	f.LEAQ(asm.R10, asm.Indexed(start, length, 1, 0)) // a negative start or length makes this too large
	f.CMPQ(asm.R10, asm.R9)
	f.JumpIf(asm.Above, outOfBounds)

	f.PUSHQ(rdi)
	elements, other := rsi, rdi
	if set {
		elements, other = rdi, rsi
	}
	f.LEAQ(elements, asm.Indexed(rax, start, uint8(kind.Size()), layout.ArrayElements))
	f.MOVQ(other, buffer)
	f.IMUL3Q(rdx, length, asm.Imm(kind.Size()))
	f.callC(f.process.Memmove)
	f.POPQ(rdi)
	f.MOVQ(leafThread, at(rdi, layout.JNIEnvThread))
	f.endLeaf()
	return entry
}

// GetCritical emits GetPrimitiveArrayCritical.
func (f *Functions) GetCritical() asm.Label {
	entry, unasked := f.beginLeaf(), f.NewLabel()
	f.INCL(at(rdi, layout.JNIEnvCritical))
	f.TESTQ(rdx, rdx)
	f.JumpIf(asm.Zero, unasked)
	f.MOVB(at(rdx, 0), asm.Imm(0)) // not a copy
	f.Bind(unasked)
	f.address(rax)
	f.ADDQ(rax, asm.Imm(layout.ArrayElements))
	f.Return()
	return entry
}

// ReleaseCritical emits ReleasePrimitiveArrayCritical.
func (f *Functions) ReleaseCritical() asm.Label {
	entry := f.begin()
	f.MOVQ(leafThread, at(rdi, layout.JNIEnvThread))
	f.CMPL(at(rdi, layout.JNIEnvCritical), asm.Imm(1))
	f.ADCL(at(rdi, layout.JNIEnvCritical), asm.Imm(-1)) // stays at zero if it is there
	f.endLeaf()
	return entry
}

// ExceptionCheck emits that function.
func (f *Functions) ExceptionCheck() asm.Label {
	entry := f.begin()
	f.XORL(rax, rax)
	f.CMPL(at(rdi, layout.JNIEnvPending), asm.Imm(0))
	f.Emit(asm.NotEqual.Set(), rax)
	f.Return()
	return entry
}

// Forward emits the body of a static native method (long function, long first, long second) that calls function(first, second).
func (f *Functions) Forward() asm.Label {
	entry := f.begin()
	f.MOVQ(rdi, rcx)
	f.MOVQ(rsi, asm.R8)
	f.JumpIndirect(rdx)
	return entry
}

// Offsets in the kernel's siginfo_t and ucontext_t.
const (
	infoAddress = 16
	contextRDI  = 40 + 8*8
	contextRSI  = 40 + 9*8
	contextRDX  = 40 + 12*8
	contextRCX  = 40 + 14*8
	contextRSP  = 40 + 15*8
	contextRIP  = 40 + 16*8
)

// reportGap is how far below the native method's frame a crash is reported from, whatever has become of C's stack.
const reportGap = 4096

// FaultHandler emits a signal handler. It turns a fault in C code that Java has called into report(env, signal, pc, address),
// and passes any other to the handler that a table of addresses holds for the signal.
func (f *Functions) FaultHandler(report asm.Label, previous uintptr) asm.Label {
	const signal, info, context, thread = rdi, rsi, rdx, asm.R8
	entry, other := f.begin(), f.NewLabel()
	f.PUSHQ(signal)
	f.PUSHQ(info)
	f.PUSHQ(context)
	f.currentEnv()
	f.POPQ(context)
	f.POPQ(info)
	f.POPQ(signal)
	f.TESTQ(rax, rax)
	f.JumpIf(asm.Zero, other)
	f.MOVQ(thread, at(rax, layout.JNIEnvThread))
	f.MOVQ(rcx, at(context, contextRSP))
	f.CMPQ(rcx, at(rax, layout.JNIEnvStackBottom))
	f.JumpIf(asm.Below, other)
	f.CMPQ(rcx, thread)
	f.JumpIf(asm.Above, other)
	f.MOVQ(rcx, at(context, contextRIP))
	f.MOVQ(asm.R9, rcx)
	f.SUBQ(asm.R9, at(thread, layout.ThreadBase))
	f.CMPQ(asm.R9, asm.Imm(layout.CodeEnd))
	f.JumpIf(asm.Below, other)

	f.MOVQ(at(context, contextRDI), rax)
	f.MOVQ(at(context, contextRSI), signal)
	f.MOVQ(at(context, contextRDX), rcx)
	f.MOVQ(rax, at(info, infoAddress))
	f.MOVQ(at(context, contextRCX), rax)
	f.MOVQ(rax, at(thread, layout.ThreadExitFP))
	f.SUBQ(rax, asm.Imm(reportGap))
	f.MOVQ(at(context, contextRSP), rax)
	f.LEAQ(rax, asm.AtLabel(report))
	f.MOVQ(at(context, contextRIP), rax)
	f.Return()

	f.Bind(other)
	f.MOVQ(rax, asm.Imm(previous))
	f.JumpIndirect(asm.Indexed(rax, signal, layout.SlotSize, 0))
	return entry
}
