#include "go_asm.h"
#include "textflag.h"

// EACH_ARGUMENT applies a move to each register that C passes arguments or results in, with its offset in registers.
#define EACH_ARGUMENT(GENERAL, VECTOR) \
	GENERAL(AX, 0*8); GENERAL(CX, 1*8); GENERAL(DX, 2*8); GENERAL(SI, 6*8); GENERAL(DI, 7*8); GENERAL(R8, 8*8); GENERAL(R9, 9*8); \
	VECTOR(X0, 0*16); VECTOR(X1, 1*16); VECTOR(X2, 2*16); VECTOR(X3, 3*16); \
	VECTOR(X4, 4*16); VECTOR(X5, 5*16); VECTOR(X6, 6*16); VECTOR(X7, 7*16)

#define LOAD(register, offset) MOVQ (registers_general+offset)(BX), register
#define LOAD_VECTOR(register, offset) MOVUPS (registers_vector+offset)(BX), register
#define STORE(register, offset) MOVQ register, (registers_general+offset)(BX)
#define STORE_VECTOR(register, offset) MOVUPS register, (registers_vector+offset)(BX)

// The frame holds the registers and the caller's BX, and leaves the stack aligned.
#define UPCALL_FRAME ((registers__size+15)/16*16+8)

// upcall is jumped to in place of a C function, with the upcall's number in R10 and the C function that runs it in R11.
TEXT upcall<>(SB), NOSPLIT|NOFRAME, $0
	SUBQ $UPCALL_FRAME, SP
	MOVQ BX, (UPCALL_FRAME-8)(SP)
	MOVQ SP, BX
	EACH_ARGUMENT(STORE, STORE_VECTOR)
	LEAQ (UPCALL_FRAME+8)(SP), AX
	MOVQ AX, registers_stack(BX)
	MOVQ R10, DI
	MOVQ BX, SI
	CALL R11
	EACH_ARGUMENT(LOAD, LOAD_VECTOR)
	MOVQ (UPCALL_FRAME-8)(SP), BX
	ADDQ $UPCALL_FRAME, SP
	RET

// func addressOfUpcall() uintptr
TEXT ·addressOfUpcall(SB), NOSPLIT, $0-8
	LEAQ upcall<>(SB), AX
	MOVQ AX, ret+0(FP)
	RET
