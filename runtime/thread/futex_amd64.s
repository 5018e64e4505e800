#include "textflag.h"
#include "go_asm.h"

// func pause()
TEXT ·pause(SB), NOSPLIT, $0-0
	PAUSE
	RET

// func countTurn() uint64
TEXT ·countTurn(SB), NOSPLIT, $0-8
	MOVQ (TLS), AX
	MOVQ 48(AX), AX // g.m
	MOVQ const_processorOfM(AX), AX
	INCL const_turnsOfP(AX)
	MOVQ const_turnsOfP(AX), AX
	MOVQ AX, ret+0(FP)
	RET
