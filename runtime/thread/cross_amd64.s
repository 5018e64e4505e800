#include "funcdata.h"
#include "go_asm.h"
#include "textflag.h"

// EACH_REGISTER applies MOVE to each register that an exit frame holds, with its offset there.
#define EACH_REGISTER(MOVE) \
	MOVE(AX, const_exitRegisters+0*8); MOVE(CX, const_exitRegisters+1*8); MOVE(DX, const_exitRegisters+2*8); \
	MOVE(BX, const_exitRegisters+3*8); MOVE(SI, const_exitRegisters+6*8); MOVE(DI, const_exitRegisters+7*8); \
	MOVE(R8, const_exitRegisters+8*8); MOVE(R9, const_exitRegisters+9*8); MOVE(R10, const_exitRegisters+10*8); \
	MOVE(R11, const_exitRegisters+11*8); MOVE(R12, const_exitRegisters+12*8); MOVE(R13, const_exitRegisters+13*8); \
	MOVE(X0, 0*8); MOVE(X1, 1*8); MOVE(X2, 2*8); MOVE(X3, 3*8); \
	MOVE(X4, 4*8); MOVE(X5, 5*8); MOVE(X6, 6*8); MOVE(X7, 7*8); \
	MOVE(X8, 8*8); MOVE(X9, 9*8); MOVE(X10, 10*8); MOVE(X11, 11*8); \
	MOVE(X12, 12*8); MOVE(X13, 13*8); MOVE(X14, 14*8); MOVE(X15, 15*8)

#define SAVE(register, offset) MOVQ register, (offset)(SP)
#define RESTORE(register, offset) MOVQ (offset)(SP), register

// CALL_RUNTIME calls a Go function value in Go's internal convention.
#define CALL_RUNTIME(function) \
	MOVQ  (TLS), R14;   \
	XORPS X15, X15;     \
	MOVQ  function, DX; \
	MOVQ  (DX), AX;     \
	CALL  AX

// TO_GO switches to the goroutine's stack and continues in runJava.
#define TO_GO \
	MOVQ const_threadGoSP(R14), SP; \
	MOVQ const_threadGoFP(R14), BP; \
	MOVQ const_threadGoPC(R14), AX; \
	JMP  AX

// func runJava(t *Thread, record *layout.Thread)
TEXT ·runJava(SB), 0, $16-16
	NO_LOCAL_POINTERS
	CALL_RUNTIME(·enterSyscall(SB))
	MOVQ record+8(FP), R14
	CALL firstResume<>(SB)

	// Generated code comes here, with BX zero if it has returned and one if it wants a service.
	MOVQ  BX, 8(SP)
	CALL_RUNTIME(·exitSyscall(SB))
	CMPQ  8(SP), $0
	JEQ   done
	MOVQ  t+0(FP), AX
	MOVQ  AX, 0(SP)
	CALL  ·serve(SB)
	CALL_RUNTIME(·enterSyscall(SB))
	MOVQ  record+8(FP), R14
	LEAQ  resume<>(SB), AX
	JMP   AX

done:
	RET

TEXT firstResume<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ (SP), AX
	MOVQ AX, const_threadGoPC(R14)
	ADDQ $8, SP
	JMP  resume<>(SB)

// resume leaves the goroutine's stack, which may have moved since the last time, for the newest exit frame.
TEXT resume<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ SP, const_threadGoSP(R14)
	MOVQ BP, const_threadGoFP(R14)
	MOVQ const_threadBase(R14), R15
	MOVQ const_threadExitFP(R14), BP
	LEAQ -const_exitSize(BP), SP
	EACH_REGISTER(RESTORE)
	CMPQ const_exitContinue(SP), $0
	LEAQ 8(BP), SP
	MOVQ (BP), BP
	JNE  elsewhere
	RET

elsewhere:
	JMP (const_exitContinue-const_exitSize-8)(SP) // signals have a stack of their own, so this is intact

// exit is Thread.ExitRoutine. The exit stub has set BP and pushed the service.
TEXT exit<>(SB), NOSPLIT|NOFRAME, $0
	LEAQ -const_exitSize(BP), SP
	EACH_REGISTER(SAVE)
	MOVQ $0, const_exitContinue(SP)
	MOVQ BP, const_threadExitFP(R14)
	MOVL $1, BX
	TO_GO

// returned is the return address of every entry frame.
TEXT returned<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ AX, const_threadOperands(R14)
	XORL BX, BX
	TO_GO

// restoreFlags returns from ServiceCrash with the flags that the fault found.
TEXT restoreFlags<>(SB), NOSPLIT|NOFRAME, $0
	PUSHQ (const_threadOperands+16)(R14)
	POPFQ
	RET

// Offsets in the kernel's siginfo_t and ucontext_t.
#define INFO_ADDRESS 16
#define CONTEXT_R14 (40+6*8)
#define CONTEXT_R15 (40+7*8)
#define CONTEXT_RSP (40+15*8)
#define CONTEXT_RIP (40+16*8)
#define CONTEXT_FLAGS (40+17*8)

// faultHandler is a signal handler, called with the signal in DI, its siginfo_t in SI and its ucontext_t in DX.
// It turns a fault in generated code into a call of ServiceNullFault or ServiceCrash from the faulting pc + 1.
TEXT faultHandler<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ  CONTEXT_R15(DX), R8
	MOVQ  $const_baseMask, AX
	TESTQ AX, R8
	JNE   foreign
	TESTQ R8, R8
	JEQ   foreign
	MOVQ  CONTEXT_RIP(DX), R9
	LEAQ  -const_codeStart(R9), AX
	SUBQ  R8, AX
	CMPQ  AX, $(const_codeEnd-const_codeStart)
	JAE   foreign

	MOVQ CONTEXT_RSP(DX), AX
	INCQ R9
	MOVQ R9, -8(AX)
	SUBQ $8, CONTEXT_RSP(DX)
	MOVL const_nullFaultExit(R8), CX
	MOVQ INFO_ADDRESS(SI), R10
	MOVQ R10, AX
	SUBQ R8, AX
	CMPQ AX, $const_guardEnd
	JB   redirect
	MOVQ CONTEXT_R14(DX), AX
	MOVQ DI, const_threadOperands(AX)
	MOVQ R10, (const_threadOperands+8)(AX)
	MOVQ CONTEXT_FLAGS(DX), CX
	MOVQ CX, (const_threadOperands+16)(AX)
	MOVL const_crashExit(R8), CX

redirect:
	ADDQ R8, CX
	MOVQ CX, CONTEXT_RIP(DX)
	RET

foreign:
	MOVQ ·goFaultHandler(SB), AX
	JMP  AX

// func addressOfExit() uintptr
TEXT ·addressOfExit(SB), NOSPLIT, $0-8
	LEAQ exit<>(SB), AX
	MOVQ AX, ret+0(FP)
	RET

// func addressOfReturn() uintptr
TEXT ·addressOfReturn(SB), NOSPLIT, $0-8
	LEAQ returned<>(SB), AX
	MOVQ AX, ret+0(FP)
	RET

// func addressOfFaultHandler() uintptr
TEXT ·addressOfFaultHandler(SB), NOSPLIT, $0-8
	LEAQ faultHandler<>(SB), AX
	MOVQ AX, ret+0(FP)
	RET

// func addressOfRestoreFlags() uintptr
TEXT ·addressOfRestoreFlags(SB), NOSPLIT, $0-8
	LEAQ restoreFlags<>(SB), AX
	MOVQ AX, ret+0(FP)
	RET
