#include "textflag.h"
#include "go_asm.h"

// The common case of scavenger.work. It is here for the prefetching, and because Go cannot keep its state in registers.

#define worker DI
#define base R15
#define top R8      // the address of the first free task
#define bottom R9
#define steps SI
#define slot R10    // an offset
#define source R11  // an address
#define class R12   // an offset
#define size DX
#define refs R13    // a layout.Class.RefMap
#define buffer R14  // the address of an Extent
#define clone BX    // an offset

// A distant task is not done at once. Its object is fetched while the task waits in a ring, and the task that has waited
// longest is done instead, so that several cache misses are under way at a time.
#define ringSize 8
#define ringNext (ringSize*8)(SP) // counts the tasks that have entered since the ring was last emptied

// func evacuateSmall(s *scavenger, limit int, shared bool) (left int)
TEXT ·evacuateSmall(SB), NOSPLIT, $72-32
	MOVQ $0, ringNext
	MOVQ s+0(FP), worker
	MOVQ limit+8(FP), steps
	MOVQ scavenger_raw(worker), base
	MOVQ scavenger_stack+stack_memory(worker), top
	MOVQ top, bottom
	ADDQ scavenger_stack+stack_top(worker), top
	ADDQ scavenger_stack+stack_bottom(worker), bottom

	PCALIGN $32
next:
	CMPQ  top, bottom
	JEQ   empty
	TESTQ steps, steps
	JLE   done
	MOVQ  -8(top), slot
	MOVQ  slot, AX
	SHRQ  $const_taskCountShift, AX
	JNZ   done
	TESTB $const_taskDistant, slot
	JNZ   distant

ready:
	MOVL  (base)(slot*1), source
	SHLQ  $3, source
	CMPQ  source, scavenger_from+Extent_Start(worker)
	JCS   done
	CMPQ  source, scavenger_from+Extent_End(worker)
	JCC   done
	ADDQ  base, source
	MOVQ  (source), AX
	TESTB $const_forwardedBit, AX
	JNZ   forwarded

	MOVL AX, class
	CMPB const_classShape(base)(class*1), $const_shapeInstance
	JNE  array
	MOVL const_classInstanceSize(base)(class*1), size
	MOVQ const_classRefMap(base)(class*1), refs

sized:
	CMPQ size, $const_smallSize
	JHI  done

	// The buffer is the survivors' unless the object is old enough, and must have room to copy past the end.
	MOVQ    AX, CX
	SHRQ    $const_ageShift, CX
	ANDL    $const_maxAge, CX
	CMPB    CX, scavenger_tenure(worker)
	SBBQ    class, class                                   // now all ones if it stays young
	MOVQ    class, buffer
	ANDQ    $-Extent__size, buffer
	LEAQ    scavenger_buffers+Extent__size(worker)(buffer*1), buffer
	MOVQ    Extent_Start(buffer), clone
	LEAQ    const_copyUnit(clone)(size*1), CX
	CMPQ    CX, Extent_End(buffer)
	JHI     done

	MOVQ clone, CX
	SHLQ $(const_markShift-3), CX
	INCQ CX
	CMPB shared+16(FP), $0
	JNE  race
	MOVQ CX, (source)

claimed:
	SUBQ   $8, top
	DECQ   steps
	SHRQ   $const_markShift, CX
	MOVL   CX, (base)(slot*1)
	ADDQ   size, Extent_Start(buffer)
	MOVOU  8(source), X0
	MOVOU  24(source), X1
	MOVOU  X0, 8(base)(clone*1)
	MOVOU  X1, 24(base)(clone*1)
	CMPQ   size, $(8+const_copyUnit)
	JHI    longer

copied:
	TESTQ class, class
	JZ    promoted
	MOVQ  $(1<<const_ageShift), CX
	ADDQ  CX, AX
	SHRQ  $const_cardShift, slot
	MOVB  $const_cardDirty, const_cardTable(base)(slot*1)

placed:
	MOVQ  AX, (base)(clone*1)
	TESTQ refs, refs
	JZ    next

field:
	// Each young reference is pushed, last first.
	BSRQ       refs, CX
	MOVL       (source)(CX*4), AX
	BTRQ       CX, refs
	CMPL       AX, scavenger_youngest(worker)
	JCS        nextField
	LEAQ       const_nearby(base)(AX*8), AX
	SUBQ       source, AX
	LEAQ       const_taskDistant(clone)(CX*4), CX
	CMPQ       AX, $(2*const_nearby)
	SBBQ       $0, CX                                // which takes taskDistant off again
	MOVQ       CX, (top)
	ADDQ       $8, top

nextField:
	TESTQ refs, refs
	JNZ   field
	JMP   next

promoted:
	// A small object covers the start of one card at most.
	LEAQ -1(clone)(size*1), CX
	ANDQ $-const_cardSize, CX
	CMPQ CX, clone
	JCS  placed
	SHRQ $const_cardShift, CX
	MOVQ clone, slot
	SHRQ $3, slot
	MOVL slot, const_startTable(base)(CX*4)
	JMP  placed

longer:
	MOVL $(8+const_copyUnit), CX

more:
	MOVOU (source)(CX*1), X0
	MOVOU 16(source)(CX*1), X1
	LEAQ  (clone)(CX*1), buffer
	MOVOU X0, (base)(buffer*1)
	MOVOU X1, 16(base)(buffer*1)
	ADDQ  $const_copyUnit, CX
	CMPQ  CX, size
	JCS   more
	JMP   copied

race:
	LOCK
	CMPXCHGQ CX, (source)
	JEQ      claimed

forwarded:
	SUBQ $8, top
	DECQ steps
	SHRQ $const_markShift, AX
	MOVL AX, (base)(slot*1)
	CMPL AX, scavenger_youngest(worker)
	JCS  next
	SHRQ $const_cardShift, slot
	MOVB $const_cardDirty, const_cardTable(base)(slot*1)
	JMP  next

array:
	CMPB    const_classShape(base)(class*1), $const_shapeRefArray
	JHI     done
	MOVBLZX const_classElementShift(base)(class*1), CX
	MOVL    const_arrayLength(source), size
	SHLQ    CX, size
	ADDQ    $(const_arrayElements+7), size
	ANDQ    $-8, size
	XORL    refs, refs
	CMPB    const_classShape(base)(class*1), $const_shapeRefArray
	JNE     sized
	MOVL    const_arrayLength(source), CX                 // what is past 60 is not small
	BTSQ    CX, refs
	DECQ    refs
	SHLQ    $(const_arrayElements/4), refs
	JMP     sized

distant:
	DECQ       slot
	MOVL       (base)(slot*1), AX
	PREFETCHT0 (base)(AX*8)
	PREFETCHT0 56(base)(AX*8)
	MOVQ       ringNext, CX
	INCQ       ringNext
	MOVQ       CX, AX
	ANDL       $(ringSize-1), AX
	MOVQ       (SP)(AX*8), source
	MOVQ       slot, (SP)(AX*8)
	MOVQ       source, slot
	MOVQ       slot, -8(top)
	CMPQ       CX, $ringSize
	JCC        ready
	SUBQ       $8, top
	JMP        next

empty:
	MOVL $1, DX // to go on
	CMPQ ringNext, $0
	JNE  spill

done:
	XORL DX, DX

spill:
	MOVQ    ringNext, CX
	MOVQ    $0, ringNext
	MOVL    $ringSize, AX
	CMPQ    CX, AX
	CMOVQHI AX, CX
	TESTQ   CX, CX
	JZ      leave
	TESTL   DX, DX
	JNZ     spillOne

	// The task that stopped the loop stays on top, for the caller.
	MOVQ -8(top), slot
	MOVQ (SP), AX
	MOVQ AX, -8(top)
	MOVQ slot, (SP)

spillOne:
	MOVQ  -8(SP)(CX*8), AX
	MOVQ  AX, (top)
	ADDQ  $8, top
	DECQ  CX
	JNZ   spillOne
	TESTL DX, DX
	JNZ   next

leave:
	SUBQ scavenger_stack+stack_memory(worker), top
	MOVQ top, scavenger_stack+stack_top(worker)
	MOVQ steps, left+24(FP)
	RET

// func pushYoung(s *scavenger, start, end uintptr)
TEXT ·pushYoung(SB), NOSPLIT, $0-24
	MOVQ   s+0(FP), worker
	MOVQ   start+8(FP), SI
	MOVQ   end+16(FP), slot
	MOVQ   scavenger_raw(worker), R11
	MOVQ   scavenger_stack+stack_memory(worker), top
	ADDQ   scavenger_stack+stack_top(worker), top

	// SSE2 compares only with a sign, so both sides have theirs turned.
	MOVL   $0x80000000, AX
	MOVD   AX, X4
	PSHUFD $0, X4, X4
	ADDL   scavenger_youngest(worker), AX
	DECL   AX
	MOVD   AX, X5
	PSHUFD $0, X5, X5

slots:
	CMPQ     slot, SI
	JEQ      pushed
	SUBQ     $(const_slotsAtOnce*4), slot
	MOVOU    (R11)(slot*1), X0
	MOVOU    16(R11)(slot*1), X1
	MOVOU    32(R11)(slot*1), X2
	MOVOU    48(R11)(slot*1), X3
	PXOR     X4, X0
	PXOR     X4, X1
	PXOR     X4, X2
	PXOR     X4, X3
	PCMPGTL  X5, X0
	PCMPGTL  X5, X1
	PCMPGTL  X5, X2
	PCMPGTL  X5, X3
	PACKSSLW X1, X0
	PACKSSLW X3, X2
	PACKSSWB X2, X0
	PMOVMSKB X0, AX

young:
	TESTL AX, AX
	JZ    slots
	BSRL  AX, CX
	BTRL  CX, AX
	LEAQ  const_taskDistant(slot)(CX*4), CX
	MOVQ  CX, (top)
	ADDQ  $8, top
	JMP   young

pushed:
	SUBQ scavenger_stack+stack_memory(worker), top
	MOVQ top, scavenger_stack+stack_top(worker)
	RET

// func fetchCard(card unsafe.Pointer, start *layout.Ref)
TEXT ·fetchCard(SB), NOSPLIT, $0-16
	MOVQ       card+0(FP), AX
	MOVQ       start+8(FP), CX
	PREFETCHT0 (CX)
	PREFETCHT0 -64(AX)
	PREFETCHT0 (AX)
	PREFETCHT0 64(AX)
	PREFETCHT0 128(AX)
	PREFETCHT0 192(AX)
	PREFETCHT0 256(AX)
	PREFETCHT0 320(AX)
	PREFETCHT0 384(AX)
	PREFETCHT0 448(AX)
	RET
