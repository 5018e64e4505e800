// Package foreign generates the code between Java and C: the stubs that call JNI libraries, and the functions that those call.
//
// C runs on the Java stack, below a frame that looks to the stack walker like a call of layout.ServiceNative, and without
// hold of the VM. Neither direction passes through Go, except for the JNI functions that Go implements.
package foreign

import (
	"golang.org/x/sys/unix"

	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/masm"
	"cortado/runtime/layout"
)

const (
	rax, rbx, rcx, rdx, rsi, rdi = asm.RAX, asm.RBX, asm.RCX, asm.RDX, asm.RSI, asm.RDI
	rsp, rbp                     = asm.RSP, asm.RBP

	stackAlignment = 16
	floatArguments = 8
)

// integerArguments are the registers of C's first integer arguments.
var integerArguments = [...]asm.Reg{rdi, rsi, rdx, rcx, asm.R8, asm.R9}

// Operations of futex(2), private to the process.
const (
	futexWait = 128
	futexWake = 129
)

type generator struct{ *masm.Assembler }

func at(base asm.Reg, offset uintptr) asm.Mem { return asm.At(base, int32(offset)) }

// hold takes hold of the VM, unless the thread has kept it for a critical array. It changes only scratch. While the world is
// stopped it waits here, since calling Go would change the stack under the collector.
func (g generator) hold(env, thread, scratch asm.Reg) {
	done, again := g.NewLabel(), g.NewLabel()
	g.CMPL(at(thread, layout.ThreadHolding), asm.Imm(0))
	g.JumpIf(asm.NotEqual, done)
	g.Bind(again)
	g.MOVL(scratch, asm.Imm(1))
	g.XCHGL(at(thread, layout.ThreadHolding), scratch)
	g.MOVQ(scratch, at(env, layout.JNIEnvStopping))
	g.CMPL(at(scratch, 0), asm.Imm(0))
	g.JumpIf(asm.NotEqual, g.Cold(func() {
		saved := [...]asm.Reg{rax, rcx, rdx, rsi, rdi, asm.R10, asm.R11}
		for _, r := range saved {
			g.PUSHQ(r)
		}
		g.PUSHQ(scratch)
		g.release(thread)
		g.LEAQ(rdi, at(thread, layout.ThreadHolding))
		g.futex(futexWake)
		g.POPQ(rdi)
		g.futex(futexWait)
		for i := range saved {
			g.POPQ(saved[len(saved)-1-i])
		}
		g.Jump(again)
	}))
	g.Bind(done)
}

// futex wakes one waiter on the word at RDI, or waits while that is 1.
func (g generator) futex(operation asm.Imm) {
	g.MOVL(rax, asm.Imm(unix.SYS_FUTEX))
	g.MOVL(rsi, operation)
	g.MOVL(rdx, asm.Imm(1))
	g.XORL(asm.R10, asm.R10)
	g.SYSCALL()
}

func (g generator) release(thread asm.Reg) { g.MOVL(at(thread, layout.ThreadHolding), asm.Imm(0)) }

func (g generator) releaseUnlessCritical(env, thread asm.Reg) {
	kept := g.NewLabel()
	g.CMPL(at(env, layout.JNIEnvCritical), asm.Imm(0))
	g.JumpIf(asm.NotEqual, kept)
	g.release(thread)
	g.Bind(kept)
}

func (g generator) callC(function uintptr) {
	g.MOVQ(rax, asm.Imm(function))
	g.CallIndirect(rax)
}

// isTrue makes a jboolean in a register 0 or 1.
func (g generator) isTrue(r asm.Reg) {
	g.TESTB(r, r)
	g.Emit(asm.NotZero.Set(), r)
	g.MOVBLZX(r, r)
}
