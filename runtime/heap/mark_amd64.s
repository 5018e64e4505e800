#include "textflag.h"
#include "go_asm.h"

// The common case of marker.work. It is here for the prefetching, and because Go cannot keep its state in registers.

#define worker DI
#define base R15
#define cells R14  // of the bitmap
#define top R8     // the address of the first free task
#define bottom R9
#define steps SI
#define object R10 // an offset
#define slots R11  // the offset that refs counts from
#define refs R13   // a layout.Class.RefMap
#define at BX      // the offset whose bit is wanted
#define card CX    // its card
#define line DX    // the offset of its markLine in the cache

#define lineCard (marker_markCache+markCache_lines+markLine_card)(worker)(line*1)
#define lineBits (marker_markCache+markCache_lines+markLine_bits)(worker)(line*1)

// FIND_LINE compares the card of at with the one that its line holds.
#define FIND_LINE \
	MOVQ at, card;                          \
	SHRQ $const_cardShift, card;            \
	MOVL card, line;                        \
	ANDL $(const_markLines-1), line;        \
	SHLL $4, line;                          \
	CMPQ card, lineCard

// LOAD_LINE is markCache.load. It changes AX and R12.
#define LOAD_LINE(alone, stored) \
	MOVQ lineCard, AX;                                       \
	MOVQ (cells)(AX*8), R12;                                 \
	NOTQ R12;                                                \
	ANDQ lineBits, R12;                                      \
	JZ   stored;                                             \
	CMPB (marker_markCache+markCache_shared)(worker), $0;    \
	JEQ  alone;                                              \
	LOCK;                                                    \
	ORQ  R12, (cells)(AX*8);                                 \
	JMP  stored;                                             \
alone:                                                       \
	ORQ  R12, (cells)(AX*8);                                 \
stored:                                                      \
	MOVQ (cells)(card*8), AX;                                \
	MOVQ card, lineCard;                                     \
	MOVQ AX, lineBits

// An object is fetched while it waits in a ring, so that many cache misses are under way at a time.
#define ringSize 16
#define ringIn (ringSize*8)(SP)
#define ringOut (ringSize*8+8)(SP)
#define objectEnd (ringSize*8+16)(SP)

// func markPlain(k *marker, limit int) (left int)
TEXT ·markPlain(SB), NOSPLIT, $152-24
	MOVQ $0, ringIn
	MOVQ $0, ringOut
	MOVQ k+0(FP), worker
	MOVQ limit+8(FP), steps
	MOVQ marker_raw(worker), base
	MOVQ (marker_markCache+markCache_marks)(worker), cells
	MOVQ (marker_stack+stack_memory)(worker), top
	MOVQ top, bottom
	ADDQ (marker_stack+stack_top)(worker), top
	ADDQ (marker_stack+stack_bottom)(worker), bottom

	PCALIGN $32
next:
	TESTQ      steps, steps
	JLE        done
	MOVQ       ringIn, CX
	MOVQ       ringOut, DX
	CMPQ       top, bottom
	JEQ        empty

enter:
	MOVQ       -8(top), object
	MOVQ       object, refs
	SHRQ       $const_taskCountShift, refs
	JNZ        run
	SUBQ       $8, top
	PREFETCHT0 (base)(object*1)
	MOVL       CX, AX
	ANDL       $(ringSize-1), AX
	MOVQ       object, (SP)(AX*8)
	INCQ       CX
	MOVQ       CX, ringIn
	LEAQ       ringSize(DX), AX
	CMPQ       CX, AX
	JEQ        take
	CMPQ       top, bottom
	JNE        enter

empty:
	CMPQ CX, DX
	JEQ  done

take:
	INCQ ringOut
	ANDL $(ringSize-1), DX
	MOVQ (SP)(DX*8), object
	CMPQ object, $const_objectsStart
	JCS  unusual

	MOVL (base)(object*1), R12                   // the class
	MOVL const_classMirror(base)(R12*1), AX
	MOVL AX, CX
	SHRL $6, CX
	MOVQ (cells)(CX*8), CX
	BTQ  AX, CX
	JCC  unusual
	CMPB const_classShape(base)(R12*1), $const_shapeInstance
	JNE  array
	MOVL const_classInstanceSize(base)(R12*1), AX
	MOVQ const_classRefMap(base)(R12*1), refs
	CMPQ AX, $const_smallSize
	JHI  unusual

sized:
	DECQ steps
	ADDQ object, AX
	MOVQ AX, objectEnd
	MOVQ object, at
	MOVQ object, slots

words:
	FIND_LINE
	JNE loadWords

wordsLoaded:
	MOVQ at, CX
	SHRQ $3, CX
	MOVQ $-1, R12
	SHLQ CX, R12                  // the bits from at on
	ORQ  $(const_cardSize-1), at
	MOVQ objectEnd, CX
	CMPQ CX, at
	JHI  crosses
	SHRQ $3, CX
	MOVL $1, AX
	SHLQ CX, AX
	ADDQ AX, R12                  // without those from the end on
	ORQ  R12, lineBits

fields:
	TESTQ  refs, refs
	JZ     next

field:
	TZCNTQ refs, CX               // a CPU without it runs BSFQ, which gives the same
	LEAQ   -1(refs), AX
	ANDQ   AX, refs
	LEAQ   (slots)(CX*4), AX
	MOVL   (base)(AX*1), at
	SHLQ   $3, at
	LEAQ   const_nearby(object), AX
	CMPQ   at, AX
	JCC    farAhead

noted:
	FIND_LINE
	JNE loadTarget

targetLoaded:
	MOVQ at, CX
	SHRQ $3, CX
	MOVQ lineBits, AX
	BTSQ CX, AX
	JCS  fields
	MOVQ AX, lineBits
	MOVQ at, (top)
	ADDQ $8, top
	TESTQ refs, refs
	JNZ  field
	JMP  next

farAhead:
	MOVQ object, AX
	SHRQ $const_cardShift, AX
	MOVB $const_cardDirty, const_cardTable(base)(AX*1)
	JMP  noted

loadTarget:
	MOVQ at, R12
	SHRQ $3, R12
	MOVQ (cells)(card*8), AX
	BTQ  R12, AX
	JCS  fields
	LOAD_LINE(targetAlone, targetStored)
	JMP  targetLoaded

loadWords:
	LOAD_LINE(wordsAlone, wordsStored)
	JMP wordsLoaded

crosses:
	ORQ  R12, lineBits
	INCQ at
	CMPQ at, CX
	JCS  words
	JMP  fields

array:
	CMPB    const_classShape(base)(R12*1), $const_shapeRefArray
	JHI     unusual
	MOVBLZX const_classElementShift(base)(R12*1), CX
	MOVL    const_arrayLength(base)(object*1), DX
	MOVL    DX, AX
	SHLQ    CX, AX
	ADDQ    $(const_arrayElements+7), AX
	ANDQ    $-8, AX
	XORL    refs, refs
	CMPQ    AX, $const_largeSize
	JCC     unusual
	CMPB    const_classShape(base)(R12*1), $const_shapeRefArray
	JNE     sized
	CMPQ    AX, $const_smallSize
	JHI     unusual
	BTSQ    DX, refs
	DECQ    refs
	SHLQ    $(const_arrayElements/4), refs
	JMP     sized

run:
	// refs is its length. A long one is cut in two, as stack.splitRun does.
	MOVQ refs, AX
	SHLQ $const_taskCountShift, AX
	MOVQ object, slots
	SUBQ AX, slots
	CMPQ refs, $64
	JCS  shortRun
	SHRQ $1, refs
	MOVQ refs, AX
	SHLQ $const_taskCountShift, AX
	SUBQ AX, object
	LEAQ (object)(refs*4), object
	MOVQ object, -8(top)
	ADDQ AX, slots
	MOVQ slots, (top)
	ADDQ $8, top
	JMP  enter

shortRun:
	SUBQ $8, top
	SUBQ $(const_runCost/2), steps
	MOVQ refs, CX
	XORL refs, refs
	BTSQ CX, refs
	DECQ refs
	JMP  field                    // object is the task, which nothing is far ahead of

done:
	XORL object, object

unusual:
	// What waits goes back on the stack, and then the object that is for the caller.
	MOVQ ringIn, CX

spill:
	CMPQ CX, ringOut
	JEQ  spilled
	DECQ CX
	MOVL CX, AX
	ANDL $(ringSize-1), AX
	MOVQ (SP)(AX*8), AX
	MOVQ AX, (top)
	ADDQ $8, top
	JMP  spill

spilled:
	TESTQ object, object
	JZ    leave
	MOVQ  object, (top)
	ADDQ  $8, top

leave:
	SUBQ (marker_stack+stack_memory)(worker), top
	MOVQ top, (marker_stack+stack_top)(worker)
	MOVQ steps, left+16(FP)
	RET
