package intrinsic

import (
	"strings"

	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/masm"
	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
)

// The first arguments of Unsafe's accessors. The values start at slot 4.
const unsafeBase, unsafeOffset, unsafeValueSlot = rsi, rcx, 4

// unsafeRoutine has the fences, and the accessors that the rest are written with: getInt, putIntVolatile, compareAndSetInt,
// compareAndExchangeInt and so on for each type.
func unsafeRoutine(name, descriptor string, features masm.Features) emitter {
	switch name {
	case "copyMemory0":
		return with((*generator).copyMemory, false)
	case "copySwapMemory0":
		return only(features.AVX2, with((*generator).copyMemory, true))
	case "setMemory0":
		return only(features.AVX2, (*generator).setMemory)
	case "allocateMemory0":
		return with((*generator).callAllocator, layout.ThreadMalloc)
	case "freeMemory0":
		return with((*generator).callAllocator, layout.ThreadFree)
	case "loadFence", "storeFence":
		return (*generator).Return // amd64 orders these already
	case "fullFence":
		return func(g *generator) {
			g.Fence()
			g.Return()
		}
	}
	if !strings.HasPrefix(descriptor, "(Ljava/lang/Object;J") {
		return nil
	}
	name, volatile := strings.CutSuffix(name, "Volatile")
	for kind := bytecode.Boolean; kind <= bytecode.Ref; kind++ {
		verb, found := strings.CutSuffix(strings.ToLower(name), kind.String())
		word := kind == bytecode.Int || kind == bytecode.Long || kind == bytecode.Ref
		switch {
		case found && verb == "get":
			return unsafeAccess(kind, (*generator).unsafeGet)
		case found && verb == "put":
			return unsafeAccess(kind, func(g *generator, kind bytecode.Kind, place asm.Mem) { g.unsafePut(kind, place, volatile) })
		case found && word && (verb == "compareandset" || verb == "compareandexchange"):
			return unsafeAccess(kind, (*generator).unsafeExchange)
		}
	}
	return nil
}

// unsafeAccess wraps an access in a frame, since the address is the caller's word and may fault.
func unsafeAccess(kind bytecode.Kind, access func(g *generator, kind bytecode.Kind, place asm.Mem)) emitter {
	return func(g *generator) {
		g.EnterFrame()
		g.LEAQ(rdx, masm.Field(unsafeBase, 0))
		g.TESTL(unsafeBase, unsafeBase)
		g.CMOVQEQ(rdx, unsafeBase) // without an object, the offset is an address
		access(g, kind, asm.Indexed(rdx, unsafeOffset, 1, 0))
		g.POPQ(asm.RBP)
		g.Return()
	}
}

// unsafeValue returns the register of the i'th argument, of a kind, after the offset.
func unsafeValue(kind bytecode.Kind, i int) asm.Reg {
	return masm.Argument(unsafeValueSlot + (i+1)*kind.Slots() - 1)
}

func (g *generator) unsafeGet(kind bytecode.Kind, place asm.Mem) {
	g.Load(kind, rax, place)
	if kind == bytecode.Boolean {
		g.TESTL(rax, rax)
		g.SETNE(rax)
	}
}

func (g *generator) unsafePut(kind bytecode.Kind, place asm.Mem, volatile bool) {
	g.Store(kind, place, unsafeValue(kind, 0))
	g.unsafeMark(kind)
	if volatile {
		g.Fence()
	}
}

func (g *generator) unsafeExchange(kind bytecode.Kind, place asm.Mem) {
	g.MOVQ(rax, unsafeValue(kind, 0))
	g.LOCK()
	g.Emit(masm.Pick(kind, asm.CMPXCHGL, asm.CMPXCHGQ), place, unsafeValue(kind, 1))
	if g.method.Result == bytecode.Boolean {
		g.SETEQ(rax)
		g.MOVBLZX(rax, rax)
	}
	g.unsafeMark(kind)
}

func (g *generator) unsafeMark(kind bytecode.Kind) {
	if kind != bytecode.Ref {
		return
	}
	outside := g.NewLabel()
	g.TESTL(unsafeBase, unsafeBase)
	g.JumpIf(asm.Zero, outside)
	g.MarkOffset(unsafeBase, unsafeOffset, rdx)
	g.Bind(outside)
}

// unsafeAddress turns an offset into an address, unless there is no object and it is one already. It changes RAX.
func (g *generator) unsafeAddress(base, offset asm.Reg) {
	g.LEAQ(rax, masm.Field(base, 0))
	g.TESTL(base, base)
	g.CMOVQEQ(rax, base)
	g.ADDQ(offset, rax)
}

// callAllocator passes a long to the C function in a field of the thread, once the native has filled that in.
func (g *generator) callAllocator(field uintptr) {
	const stackAlignment = 16
	g.MOVQ(rax, masm.ThreadField(field))
	g.TESTQ(rax, rax)
	g.fallBackIf(asm.Zero)
	g.EnterFrame()
	g.ANDQ(rsp, asm.Imm(-stackAlignment))
	g.MOVQ(rdi, rdx)
	g.EndVectors()
	g.CallIndirect(rax)
	g.LeaveFrame()
	g.Return()
}

// longest is the most bytes that are copied or filled here. Longer runs are left to Go, which gives up at the first fault.
const longest = 64 << 10

func (g *generator) setMemory() {
	const left, value = r9, r10
	g.CMPQ(left, asm.Imm(longest))
	g.fallBackIf(asm.Above)
	g.EnterFrame()
	g.unsafeAddress(unsafeBase, unsafeOffset)
	g.VMOVD(asm.X0, value)
	g.VPBROADCASTB(asm.Y0, asm.X0)
	g.VMOVQ(value, asm.X0)
	to := asm.At(unsafeOffset, 0)
	fill := func(size asm.Imm, op asm.Op, from asm.Operand) {
		g.repeat(left, size, func() {
			g.Emit(op, to, from)
			g.ADDQ(unsafeOffset, size)
		})
	}
	fill(vectorSize, asm.VMOVDQU, asm.Y0)
	fill(8, asm.MOVQ, value)
	fill(4, asm.MOVL, value)
	fill(2, asm.MOVW, value)
	fill(1, asm.MOVB, value)
	g.LeaveFrame()
	g.returnFromVectors()
}

// copyMemory is Unsafe's copyMemory0 or copySwapMemory0.
func (g *generator) copyMemory(swap bool) {
	const size, sizeSlot = r9, 8
	onStack := func(slot int) asm.Mem { return asm.At(rsp, int32(int(g.method.ArgumentSlots)-slot)*layout.SlotSize) }
	g.CMPQ(onStack(sizeSlot), asm.Imm(longest))
	g.fallBackIf(asm.Above)
	g.MOVQ(size, onStack(sizeSlot))
	if swap {
		g.MOVQ(r11, onStack(sizeSlot+2))
	}
	g.EnterFrame()
	g.unsafeAddress(rsi, rcx)
	g.unsafeAddress(r8, r10)
	g.MOVQ(rsi, rcx)
	g.MOVQ(rdi, r10)
	g.MOVQ(rdx, size)
	g.CallStub(layout.StubCopy)
	if swap {
		g.swapElements(r10, size, r11)
	}
	g.LeaveFrame()
	g.Return()
}

// swapElements reverses the bytes of each element, of 2, 4 or 8 bytes, in some memory.
func (g *generator) swapElements(data, left, elementSize asm.Reg) {
	const pattern = asm.X1
	done := g.NewLabel()
	for _, kind := range [...]bytecode.Kind{bytecode.Char, bytecode.Int, bytecode.Long} {
		size := asm.Imm(kind.Size())
		g.CMPL(elementSize, size)
		g.JumpIf(asm.Equal, g.Cold(func() {
			g.VMOVDQU(pattern, g.byteReversal(byte(size)))
			g.repeat(left, 16, func() {
				g.VMOVDQU(asm.X0, asm.At(data, 0))
				g.VPSHUFB(asm.X0, asm.X0, pattern)
				g.VMOVDQU(asm.At(data, 0), asm.X0)
				g.ADDQ(data, asm.Imm(16))
			})
			g.repeat(left, size, func() {
				g.Load(kind, rax, asm.At(data, 0))
				g.BSWAPQ(rax)
				g.shiftRight(rax, 64-8*size)
				g.Store(kind, asm.At(data, 0), rax)
				g.ADDQ(data, size)
			})
			g.Jump(done)
		}))
	}
	g.Bind(done)
}
