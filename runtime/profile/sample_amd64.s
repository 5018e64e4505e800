#include "go_asm.h"
#include "textflag.h"

// Offsets in the kernel's ucontext_t.
#define CONTEXT_R14 (40+6*8)
#define CONTEXT_R15 (40+7*8)
#define CONTEXT_RBP (40+10*8)
#define CONTEXT_RSP (40+15*8)
#define CONTEXT_RIP (40+16*8)

// handler is the signal handler, called with a ucontext_t in DX. It follows RBP only in generated code, and only
// upwards between RSP and the thread's record, which ends the stack.
TEXT handler<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ  ·active(SB), DI
	MOVL  $1, AX
	LOCK
	XADDQ AX, ring_next(DI)
	ANDQ  $(const_ringSize-1), AX
	IMULQ $sample__size, AX
	LEAQ  ring_samples(DI)(AX*1), DI
	CMPQ  sample_count(DI), $0
	JNE   full
	LEAQ  sample_frames(DI), SI
	MOVQ  CONTEXT_RIP(DX), R9
	MOVQ  R9, rawFrame_pc(SI)
	MOVL  $1, CX

	MOVQ  CONTEXT_R15(DX), R8
	MOVQ  $const_baseMask, AX
	TESTQ AX, R8
	JNE   done
	TESTQ R8, R8
	JEQ   done
	LEAQ  -const_codeStart(R9), AX
	SUBQ  R8, AX
	CMPQ  AX, $(const_codeEnd-const_codeStart)
	JAE   done

	MOVQ CONTEXT_RSP(DX), R8
	MOVQ (R8), AX
	MOVQ AX, sample_top(DI)
	MOVQ CONTEXT_RBP(DX), R10
	MOVQ CONTEXT_R14(DX), R11

walk:
	MOVQ $0, (rawFrame_fixed+8)(SI)
	CMPQ R10, R8
	JB   done
	CMPQ R10, R11
	JAE  done
	MOVQ -16(R10), AX
	MOVQ AX, rawFrame_fixed(SI)
	MOVQ -8(R10), AX
	MOVQ AX, (rawFrame_fixed+8)(SI)
	CMPQ CX, $const_maxFrames
	JEQ  done
	ADDQ $rawFrame__size, SI
	INCQ CX
	MOVQ 8(R10), AX
	MOVQ AX, rawFrame_pc(SI)
	LEAQ 16(R10), R8
	MOVQ (R10), R10
	JMP  walk

done:
	MOVQ CX, sample_count(DI)

full:
	RET

// func addressOfHandler() uintptr
TEXT ·addressOfHandler(SB), NOSPLIT, $0-8
	LEAQ handler<>(SB), AX
	MOVQ AX, ret+0(FP)
	RET
