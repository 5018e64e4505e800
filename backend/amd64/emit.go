package amd64

import (
	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/masm"
	"cortado/backend/amd64/regalloc"
	"cortado/runtime/layout"
	"cortado/ssa"
)

// scratchFloat is the vector register that no value has.
const scratchFloat = asm.X15

// An emitter assembles allocated instructions.
type emitter struct {
	*unit
	*masm.Assembler
	tables
	output Output

	placements  []placement // by ssa.Block.Index
	order       []*ssa.Block
	block, next *ssa.Block
	start       asm.Label

	index int32 // of the current instruction
	in    *regalloc.Instruction
	now   *instruction

	slowPaths  []slowPath
	jumpTables []jumpTable
	pool       map[poolKey]asm.Label
	poolOrder  []poolKey
	listing    *listing
}

func (e *emitter) emit(options *Options) *Output {
	e.Assembler.Reset()
	e.resetTables()
	e.slowPaths, e.jumpTables, e.poolOrder, e.listing = e.slowPaths[:0], e.jumpTables[:0], e.poolOrder[:0], nil
	if clear(e.pool); options.Listing != nil || options.Origin != nil {
		e.listing = new(listing)
	}
	e.orderBlocks()
	e.enter()
	for i, b := range e.order {
		e.block, e.next = b, nil
		if i+1 < len(e.order) {
			e.next = e.order[i+1]
		}
		e.emitBlock(b)
	}
	e.emitSlowPaths()
	e.emitExits()
	e.EmitCold()
	e.UD2() // so that every return address is inside the code
	end := e.Here()
	e.emitJumpTables()
	e.emitPool()
	code := e.Finish(0)
	e.finish(code)
	if e.listing != nil {
		e.report(options, code, end)
	}
	return &e.output
}

// largeFrame is the size from which even a method that calls no other checks the stack, so that the slack is left for
// whatever deoptimisation builds.
const largeFrame = 1024

func (e *emitter) enter() {
	e.start = e.Here()
	e.needsFrame = e.needsFrame || e.frameSize() > 0
	if e.Graph.OSR {
		e.resetStack()
		return
	}
	if e.callsJava || e.frameSize() >= largeFrame {
		e.Poll(e.Cold(func() {
			e.MOVL(masm.Method, asm.Imm32{Tag: e.links.tag(RelocateMethod, e.Graph.Scopes[0].Method)})
			e.JumpExternal(e.Linker.Exit(layout.ServiceEntryPoll))
		}))
	}
	if e.needsFrame {
		e.EnterFrame()
	}
	if size := e.frameSize(); size > 0 {
		e.SUBQ(asm.RSP, asm.Imm(size))
	}
}

// loopAlignment is the size of the blocks in which the processor fetches decoded instructions.
const loopAlignment = 32

func (e *emitter) emitBlock(b *ssa.Block) {
	if e.placements[b.Index].align {
		e.Align(loopAlignment)
	}
	e.Bind(e.label(b))
	e.annotateBlock()
	e.emitBody(b)
}

func (e *emitter) emitBody(b *ssa.Block) {
	for _, phi := range b.Phis {
		if m, ok := e.StoreOfPhi(phi); ok {
			e.move(&m, false)
		}
	}
	for i := e.Blocks[b.Index].Start; i < e.Blocks[b.Index].End; i++ {
		if e.visit(i); !e.in.Is(regalloc.Dropped) {
			e.emitInstruction()
		}
	}
}

func (e *emitter) visit(i int32) { e.index, e.in, e.now = i, &e.Instructions[i], &e.code[i] }

func (e *emitter) emitInstruction() {
	for i := e.in.Moves.Start; i < e.in.Moves.End; i++ {
		if m := &e.Moves[i]; e.Needed(m) {
			e.move(m, e.now.keepsFlags)
		}
	}
	e.annotate()
	if e.now.nullCheck != nil {
		e.faultsHere()
	}
	if e.now.emit != nil {
		e.now.emit(e)
	} else {
		e.plain()
	}
	if m, ok := e.StoreAfter(e.in); ok {
		e.move(&m, true)
	}
}

func (e *emitter) nothing() {}

func (e *emitter) input(i int) asm.Reg      { return asm.Reg(e.Inputs(e.in)[i].Place) }
func (e *emitter) floatInput(i int) asm.XMM { return xmm(e.Inputs(e.in)[i].Place) }
func (e *emitter) temp(i int) asm.Reg       { return asm.Reg(e.Temps(e.in)[i].Place) }
func (e *emitter) result() asm.Reg          { return asm.Reg(e.in.Place) }

func xmm(p regalloc.Place) asm.XMM  { return asm.XMM(p - regalloc.FirstFloat) }
func slot(p regalloc.Place) asm.Mem { return asm.At(asm.RBP, p.Offset()) }

// register returns the register that holds v, at a given size or, for zero, at that of v.
func (e *emitter) register(v value, p regalloc.Place, size uint8) asm.Operand {
	switch {
	case p.IsGeneral():
		return asm.Reg(p)
	case size > 16 || size == 0 && e.Values[v].Kind == regalloc.Vector256:
		return asm.YMM(xmm(p))
	}
	return xmm(p)
}

// withPlace emits an instruction whose second operand is a general register or a slot.
func (e *emitter) withPlace(op asm.Op, first asm.Reg, second regalloc.Place) {
	if second.IsSlot() {
		e.Emit(op, first, slot(second))
	} else {
		e.Emit(op, first, asm.Reg(second))
	}
}

// memory returns an address, whose registers are the first of inputs, and the inputs that are left.
func (e *emitter) memory(o *operand, inputs []regalloc.Operand) (asm.Mem, []regalloc.Operand) {
	m := asm.Mem{Base: o.register, Index: asm.NoReg, Disp: int32(o.number), Tag: o.tag}
	if o.value != noValue {
		m.Base, inputs = asm.Reg(inputs[0].Place), inputs[1:]
	}
	if o.index != noValue {
		m.Index, m.Scale, inputs = asm.Reg(inputs[0].Place), o.scale, inputs[1:]
	}
	return m, inputs
}

// plain emits an instruction that is one op. Memory and immediates are put in the list last, which keeps them off the heap.
func (e *emitter) plain() {
	var list [6]asm.Operand
	var memory asm.Mem
	var constant *operand
	const unused = len(list) - 1
	n, memoryAt, constantAt, inputs := 0, unused, unused, e.Inputs(e.in)
	if e.in.Result != noValue && !e.in.Is(regalloc.InPlace) {
		list[0], n = e.register(e.in.Result, e.in.Place, 0), 1
	}
	for i := 0; i < len(e.now.operands) && e.now.operands[i].kind != absent; i, n = i+1, n+1 {
		switch o := &e.now.operands[i]; {
		case o.kind == immediate:
			constant, constantAt = o, n
		case o.kind == inPool:
			memory, memoryAt = e.pooled(o.number, o.size), n
		case o.kind == inPatterns:
			memory, memoryAt = e.pooledWords(e.patterns[o.number]), n
		case o.kind == inMemory:
			memory, inputs = e.memory(o, inputs)
			memoryAt = n
		case inputs[0].Place.IsSlot():
			memory, memoryAt, inputs = slot(inputs[0].Place), n, inputs[1:]
		default:
			list[n], inputs = e.register(inputs[0].Value, inputs[0].Place, o.size), inputs[1:]
		}
	}
	list[memoryAt] = memory
	if constant != nil && constant.tag != 0 {
		list[constantAt] = asm.Imm32{Value: int32(constant.number), Tag: constant.tag}
	} else if constant != nil {
		list[constantAt] = asm.Imm(constant.number)
	}
	e.Emit(e.now.op, list[:n]...)
}

// move emits one of the allocator's moves.
func (e *emitter) move(m *regalloc.Move, keepFlags bool) {
	switch {
	case m.Swap:
		e.XCHGQ(asm.Reg(m.From), asm.Reg(m.To))
	case m.From == regalloc.Nowhere:
		e.materialise(e.constants[m.Value], m.To, keepFlags)
	case m.From.IsSlot() && m.To.IsSlot():
		scratch := regalloc.FirstFloat + regalloc.Place(scratchFloat)
		e.move(&regalloc.Move{Value: m.Value, From: m.From, To: scratch}, keepFlags)
		e.move(&regalloc.Move{Value: m.Value, From: scratch, To: m.To}, keepFlags)
	case m.To.IsSlot():
		e.Emit(e.slotMove(m.Value, m.From), slot(m.To), e.register(m.Value, m.From, 0))
	case m.From.IsSlot():
		e.Emit(e.slotMove(m.Value, m.To), e.register(m.Value, m.To, 0), slot(m.From))
	case m.To.IsGeneral():
		e.MOVQ(asm.Reg(m.To), asm.Reg(m.From))
	default:
		e.Emit(e.floatOp(floatCopy, ssa.Double), e.register(m.Value, m.To, 0), e.register(m.Value, m.From, 0))
	}
}

func (e *emitter) slotMove(v value, r regalloc.Place) asm.Op {
	switch {
	case r.IsGeneral():
		return asm.MOVQ
	case e.Values[v].Kind > regalloc.Float:
		return asm.VMOVDQU
	}
	return e.floatOp(floatMove, ssa.Double)
}

// materialise makes a constant in a register or a slot.
func (e *emitter) materialise(v *ssa.Value, to regalloc.Place, keepFlags bool) {
	bits := v.Aux
	if v.Type.Size() == 4 {
		bits = int64(uint32(bits))
	}
	switch {
	case to.IsSlot() && v.IsConst() && fitsImmediate(bits):
		e.MOVQ(slot(to), asm.Imm(bits))
	case to.IsSlot():
		e.MOVQ(masm.Scratch(0), asm.RAX)
		e.materialise(v, regalloc.Place(asm.RAX), keepFlags)
		e.MOVQ(slot(to), asm.RAX)
		e.MOVQ(asm.RAX, masm.Scratch(0))
	case v.Op == ssa.OpConstObject:
		e.MOVL(asm.Reg(to), masm.Global(0).Patchable(e.links.tag(RelocateObjectSlot, v.Sym)))
	case v.Op == ssa.OpConstClass:
		e.MOVL(asm.Reg(to), e.classOf(v))
	case !to.IsGeneral() && bits == 0:
		e.updateFloat(floatOps[ssa.OpXor], v.Type, xmm(to), xmm(to))
	case !to.IsGeneral():
		e.Emit(e.floatOp(floatMove, v.Type), xmm(to), e.pooled(v.Aux, 8))
	case bits == 0 && !keepFlags:
		e.XORL(asm.Reg(to), asm.Reg(to))
	case bits == 0:
		e.MOVL(asm.Reg(to), asm.Imm32{}) // the assembler would turn a plain zero into xor
	case uint64(bits)>>32 == 0:
		e.MOVL(asm.Reg(to), asm.Imm(int32(bits)))
	default:
		e.MOVQ(asm.Reg(to), asm.Imm(bits))
	}
}

// A poolKey is the contents of a constant that follows the code.
type poolKey struct {
	words [4]uint64
	size  uint8
}

func (e *emitter) pooled(bits int64, size uint8) asm.Mem {
	word := uint64(bits)
	return e.pooledWords(poolKey{[4]uint64{word, word, word, word}, size})
}

func (e *emitter) pooledWords(key poolKey) asm.Mem {
	label, ok := e.pool[key]
	if !ok {
		if label = e.NewLabel(); e.pool == nil {
			e.pool = map[poolKey]asm.Label{}
		}
		e.pool[key], e.poolOrder = label, append(e.poolOrder, key)
	}
	return asm.AtLabel(label)
}

// emitPool emits the constants, the largest first so that each is aligned.
func (e *emitter) emitPool() {
	for size := uint8(32); size >= 8; size /= 2 {
		for _, key := range e.poolOrder {
			if key.size == size {
				e.Align(int(size))
				e.Bind(e.pool[key])
				e.Uint64(key.words[:size/8]...)
			}
		}
	}
}
