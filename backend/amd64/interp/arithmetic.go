package interp

import (
	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/masm"
	"cortado/frontend/bytecode"
)

var stackKinds = [...]bytecode.Kind{bytecode.Int, bytecode.Long, bytecode.Float, bytecode.Double, bytecode.Ref}

// plain returns the spec of a bytecode that has no operands of its own.
func plain(op bytecode.Op) spec {
	pops, pushes := op.Signature()
	s := spec{op: Operation(op), header: bareHeader, operands: anywhere(pops)}
	if op.Is(bytecode.Throws) {
		s.header = throwsHeader
	}
	if pushes != "" {
		s.result = bytecode.KindOf(pushes[0])
	}
	return s
}

func (g *generator) moves() {
	for _, kind := range stackKinds {
		operands := anywhere(string(kind.Letter()))
		g.define(spec{op: Move.OfKind(kind), header: bareHeader, operands: operands, result: kind}, func(h *handler) {
			if isFloating(kind) {
				h.loadVector(0, asm.X0)
			} else {
				h.load(0, rax)
			}
			h.next()
		})
		g.define(spec{op: Push.OfKind(kind), header: bareHeader, operands: []string{bits(kind)}}, (*handler).push)
	}
	g.define(spec{op: PushSlots + 2, header: bareHeader, operands: anywhere("II")}, (*handler).push)
	g.define(spec{op: PushSlots + 3, header: bareHeader, operands: anywhere("III")}, (*handler).push)
	g.define(spec{op: Increment, header: bareHeader + 2*CellSize}, func(h *handler) {
		g.increment(bareHeader)
		h.next()
	})
	for op := bytecode.Pop; op <= bytecode.Swap; op++ {
		g.define(spec{op: Operation(op), header: bareHeader}, func(h *handler) {
			registers := [...]asm.Reg{rax, rcx, rdx, rsi}
			pops, pushes := op.Signature()
			for i := range pops {
				g.POPQ(registers[len(pops)-1-i])
			}
			for _, digit := range pushes {
				g.PUSHQ(registers[digit-'0'])
			}
			h.next()
		})
	}
}

func (h *handler) push() {
	for i := range h.operands {
		value := h.register(i)
		for range h.kind(i).Slots() {
			h.PUSHQ(value)
		}
	}
	h.next()
}

// increment does the iinc whose local and amount are at an offset in the instruction.
func (g *generator) increment(offset int32) {
	local := g.localAt(offset, rsi)
	g.MOVWLSX(rcx, cell(offset+CellSize))
	g.ADDL(rcx, local)
	g.MOVQ(local, rcx) // all 64 bits, so that a load of the whole slot can be forwarded from this store
}

type instruction struct {
	op   bytecode.Op
	does asm.Op
}

var (
	binaryInstructions = [...]instruction{
		{bytecode.Iadd, asm.ADDL}, {bytecode.Ladd, asm.ADDQ}, {bytecode.Fadd, asm.ADDSS}, {bytecode.Dadd, asm.ADDSD},
		{bytecode.Isub, asm.SUBL}, {bytecode.Lsub, asm.SUBQ}, {bytecode.Fsub, asm.SUBSS}, {bytecode.Dsub, asm.SUBSD},
		{bytecode.Imul, asm.IMULL}, {bytecode.Lmul, asm.IMULQ}, {bytecode.Fmul, asm.MULSS}, {bytecode.Dmul, asm.MULSD},
		{bytecode.Fdiv, asm.DIVSS}, {bytecode.Ddiv, asm.DIVSD},
		{bytecode.Iand, asm.ANDL}, {bytecode.Land, asm.ANDQ}, {bytecode.Ior, asm.ORL}, {bytecode.Lor, asm.ORQ},
		{bytecode.Ixor, asm.XORL}, {bytecode.Lxor, asm.XORQ},
	}
	shiftInstructions = [...]instruction{
		{bytecode.Ishl, asm.SHLL}, {bytecode.Lshl, asm.SHLQ}, {bytecode.Ishr, asm.SARL}, {bytecode.Lshr, asm.SARQ},
		{bytecode.Iushr, asm.SHRL}, {bytecode.Lushr, asm.SHRQ},
	}
	integerConversions = [...]instruction{
		{bytecode.I2l, asm.MOVLQSX}, {bytecode.L2i, asm.MOVL},
		{bytecode.I2b, asm.MOVBLSX}, {bytecode.I2c, asm.MOVWLZX}, {bytecode.I2s, asm.MOVWLSX},
	}
	floatingConversions = [...]instruction{
		{bytecode.I2f, asm.CVTSL2SS}, {bytecode.I2d, asm.CVTSL2SD}, {bytecode.L2f, asm.CVTSQ2SS}, {bytecode.L2d, asm.CVTSQ2SD},
		{bytecode.F2d, asm.CVTSS2SD}, {bytecode.D2f, asm.CVTSD2SS},
	}
)

// compute defines a bytecode by the code that leaves its result in the accumulator.
func (g *generator) compute(op bytecode.Op, emit func(h *handler)) {
	g.define(plain(op), func(h *handler) {
		emit(h)
		h.next()
	})
}

// computeRarely is compute for a bytecode that is too rare or slow to deserve many forms.
func (g *generator) computeRarely(op bytecode.Op, emit func(h *handler)) {
	s := plain(op)
	for i, operand := range s.operands {
		s.operands[i] = operand[:2]
	}
	g.define(s, func(h *handler) {
		emit(h)
		h.next()
	})
}

func (g *generator) arithmetic() {
	for _, in := range binaryInstructions {
		g.compute(in.op, func(h *handler) {
			if second := h.pair(); h.wantsVector(0) {
				g.Emit(in.does, asm.X0, second)
			} else {
				g.Emit(in.does, rax, second)
			}
		})
	}
	for _, in := range shiftInstructions {
		g.compute(in.op, func(h *handler) {
			h.load(1, rcx)
			g.Emit(in.does, h.load(0, rax), rcx)
		})
	}
	g.division()
	g.negation()
	g.conversions()
	g.comparisons()
}

func (g *generator) division() {
	for _, op := range [...]bytecode.Op{bytecode.Idiv, bytecode.Ldiv, bytecode.Irem, bytecode.Lrem} {
		g.compute(op, func(h *handler) {
			divisor := h.load(1, rcx)
			h.load(0, rax)
			g.TESTQ(divisor, divisor)
			g.JumpIf(asm.Zero, g.divideByZero)
			g.Divide(h.result, divisor)
			if op == bytecode.Irem || op == bytecode.Lrem {
				g.MOVQ(rax, rdx)
			}
		})
	}
	for _, op := range [...]bytecode.Op{bytecode.Frem, bytecode.Drem} {
		g.computeRarely(op, func(h *handler) { g.Remainder(h.result, asm.X0, h.vector(0), h.vector(1)) })
	}
}

func (g *generator) negation() {
	for op := bytecode.Ineg; op <= bytecode.Dneg; op++ {
		g.compute(op, func(h *handler) {
			if !isFloating(h.result) {
				g.Emit(masm.Pick(h.result, asm.NEGL, asm.NEGQ), h.load(0, rax))
				return
			}
			g.MOVQ(rcx, asm.Imm(1)<<(8*h.result.Size()-1))
			g.MOVQ(asm.X3, rcx)
			g.XORPS(h.loadVector(0, asm.X0), asm.X3)
		})
	}
}

func (g *generator) conversions() {
	for _, in := range integerConversions {
		g.compute(in.op, func(h *handler) { g.Emit(in.does, rax, h.operand(0)) })
	}
	for _, in := range floatingConversions {
		g.compute(in.op, func(h *handler) {
			g.XORPS(asm.X3, asm.X3) // a conversion keeps the rest of its destination
			g.Emit(in.does, asm.X3, h.operand(0))
			g.MOVAPS(asm.X0, asm.X3)
		})
	}
	for _, op := range [...]bytecode.Op{bytecode.F2i, bytecode.F2l, bytecode.D2i, bytecode.D2l} {
		g.compute(op, func(h *handler) { g.Truncate(h.result, h.kind(0), rax, h.vector(0)) })
	}
}

// comparisons defines the comparisons that no branch follows.
func (g *generator) comparisons() {
	g.computeRarely(bytecode.Lcmp, func(h *handler) {
		g.CMPQ(h.register(0), h.operand(1))
		g.CompareResult(rax, rcx)
	})
	for op := bytecode.Fcmpl; op <= bytecode.Dcmpg; op++ {
		unordered := -1
		if op == bytecode.Fcmpg || op == bytecode.Dcmpg {
			unordered = 1
		}
		g.computeRarely(op, func(h *handler) { g.CompareFloats(h.kind(0), rax, h.vector(0), h.vector(1), unordered) })
	}
}
