package amd64

import (
	"slices"

	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/masm"
	"cortado/backend/amd64/regalloc"
	"cortado/runtime/layout"
	"cortado/ssa"
)

const refScale = 1 << layout.RefShift

func (l *lowerer) memory(v *ssa.Value) {
	switch v.Op {
	case ssa.OpLoadField, ssa.OpLoadStatic, ssa.OpLoadElement, ssa.OpLoadRaw, ssa.OpArrayLength, ssa.OpLoadClass,
		ssa.OpLoadRecord, ssa.OpLoadThread:
		l.loadValue(v)
	case ssa.OpStoreField, ssa.OpStoreStatic, ssa.OpStoreElement, ssa.OpStoreRaw:
		l.store(v)
	case ssa.OpCompareSwap, ssa.OpSwap, ssa.OpFetchAdd:
		l.atomic(v)
	case ssa.OpAddress:
		l.pure(asm.LEAQ, v.ID, l.address(v))
	case ssa.OpArrayCopy:
		l.arrayCopy(v)
	case ssa.OpFence:
		if v.Aux == ssa.FenceFull {
			l.add(form{emit: func(e *emitter) { e.Fence() }}, noValue)
		}
	default:
		unsupported(v)
	}
}

func (l *lowerer) loadOp(t ssa.Type) asm.Op {
	switch {
	case t.IsVector():
		return vectorMove(t)
	case t.IsFloat():
		return l.floatOp(floatMove, t)
	case t >= ssa.Boolean:
		return [...]asm.Op{asm.MOVBLZX, asm.MOVBLSX, asm.MOVWLZX, asm.MOVWLSX}[t-ssa.Boolean]
	}
	return sized(t, asm.MOVL, asm.MOVQ)
}

func (l *lowerer) storeOp(t ssa.Type) asm.Op {
	if t.IsVector() || t.IsFloat() {
		return l.loadOp(t)
	}
	return integerStore(t)
}

func integerStore(t ssa.Type) asm.Op {
	return [...]asm.Op{1: asm.MOVB, 2: asm.MOVW, 4: asm.MOVL, 8: asm.MOVQ}[t.Size()]
}

func (l *lowerer) load(result value, t ssa.Type, address operand) value {
	return l.pure(l.loadOp(t), result, address)
}

func (l *lowerer) loadValue(v *ssa.Value) {
	if v.Mem == ssa.Void {
		v.Mem = v.Type
	}
	if v.Is(ssa.FlagOrdered) {
		l.add(form{op: l.loadOp(v.Mem)}, v.ID, l.address(v))
		return
	}
	l.load(v.ID, v.Mem, l.address(v))
	l.facts[v.ID].load, l.facts[v.ID].epoch = int32(len(l.code)), l.epoch
}

// deferNullCheck looks for an access that can fault in the guard's place, with nothing that matters in between.
func (l *lowerer) deferNullCheck(guard *ssa.Value, rest []*ssa.Value) bool {
	const horizon = 8
	for _, v := range rest[:min(len(rest), horizon)] {
		switch v.Op {
		case ssa.OpLoadField, ssa.OpArrayLength, ssa.OpLoadClass, ssa.OpStoreField, ssa.OpCallVirtual, ssa.OpCallInterface:
			if v.Args[0] == guard.Args[0] && v.Aux < layout.GuardEnd/2 {
				l.nullCheck, l.nullAccess = guard, v
				return true
			}
			if v.Op.Has(ssa.Keep) {
				return false
			}
		case ssa.OpLoadStatic, ssa.OpCheckpoint:
		default:
			if v.Op.Has(ssa.Pinned | ssa.Keep) {
				return false
			}
		}
	}
	return false
}

// field returns the address of a field of v's first argument. It must go to the very next instruction that is added.
func (l *lowerer) field(v *ssa.Value, offset int64) operand {
	if v == l.nullAccess {
		l.faults, l.nullAccess = l.nullCheck, nil
	}
	return from(masm.Base, v.Args[0].ID, refScale, offset)
}

// address returns the memory that v accesses.
func (l *lowerer) address(v *ssa.Value) operand {
	switch v.Op {
	case ssa.OpLoadField, ssa.OpStoreField:
		return l.field(v, v.Aux)
	case ssa.OpArrayLength:
		return l.field(v, layout.ArrayLength)
	case ssa.OpLoadClass:
		return l.field(v, layout.ObjectClass)
	case ssa.OpLoadStatic, ssa.OpStoreStatic:
		return global(l.links.tag(RelocateMirror, v.Sym), v.Aux)
	case ssa.OpLoadThread:
		return from(masm.Thread, noValue, 1, v.Aux)
	case ssa.OpLoadRecord:
		if link, ok := l.asImmediate(v.Args[0]); ok {
			return global(link.tag, link.number+v.Aux)
		}
		return from(masm.Base, v.Args[0].ID, 1, v.Aux)
	case ssa.OpLoadElement, ssa.OpStoreElement, ssa.OpLoadStrided, ssa.OpStoreTriples, ssa.OpStoreMasked:
		return l.element(v.Args[0], v.Args[1], v.Mem.Lane(), v.Aux)
	}
	return l.rawAddress(v.Args[0], v.Args[1], v.Is(ssa.FlagOnHeap) || v.Args[0].Is(ssa.FlagNonNull))
}

// splitIndex returns an index as a value, or nil, plus a constant. The value is never negative, so its register
// holds the same number in 64 bits.
func (l *lowerer) splitIndex(index *ssa.Value) (*ssa.Value, int64) {
	const limit = 1 << 24
	small := func(v *ssa.Value) bool { return v.IsConst() && v.Aux > -limit && v.Aux < limit }
	switch {
	case small(index):
		return nil, index.Aux
	case l.is(index, ssa.OpAdd) && small(index.Args[1]) && index.Args[0].Is(ssa.FlagNonNegative):
		return index.Args[0], index.Args[1].Aux
	}
	return index, 0
}

func (l *lowerer) element(array, index *ssa.Value, t ssa.Type, extra int64) operand {
	variable, constant := l.splitIndex(index)
	offset := layout.ArrayElements + extra + constant*int64(t.Size())
	switch {
	case array.Type == ssa.Addr && variable == nil:
		return at(array.ID, noValue, 1, offset)
	case array.Type == ssa.Addr:
		return at(array.ID, variable.ID, uint8(t.Size()), offset)
	case variable == nil:
		return from(masm.Base, array.ID, refScale, offset)
	}
	return at(l.wide(array), variable.ID, uint8(t.Size()), offset)
}

// wide returns the address of an object, reusing an earlier one unless a call has put it on the stack.
func (l *lowerer) wide(object *ssa.Value) value {
	f := &l.facts[object.ID]
	if b := f.wideBlock; b != nil && b.Dominates(l.block) {
		if f.wideCalls == hoisted && b.Succs[0].Loop.Contains(l.block) || f.wideCalls == l.calls && b.Loop == l.block.Loop {
			return f.wide
		}
	}
	f.wide = l.pure(asm.LEAQ, l.NewValue(regalloc.WideReference), from(masm.Base, object.ID, refScale, 0))
	f.wideBlock, f.wideCalls = l.block, l.calls
	return f.wide
}

// hoistAddresses computes, before a loop, the addresses of the arrays that it indexes often and does not define.
func (l *lowerer) hoistAddresses(loop *ssa.Loop) {
	for _, b := range loop.Blocks {
		if b.Loop != loop || b.Freq < loop.Header.Freq/16 {
			continue
		}
		for _, v := range b.Values {
			if v.Op != ssa.OpLoadElement && v.Op != ssa.OpStoreElement && (v.Op < ssa.OpLoadStrided || v.Op > ssa.OpStoreMasked) {
				continue
			}
			array := v.Args[0]
			f := &l.facts[array.ID]
			if v.Args[1].IsConst() || array.Type != ssa.Ref || loop.Contains(array.Block) || f.wideBlock == l.block && f.wideCalls == hoisted {
				continue
			}
			f.wide, f.wideBlock, f.wideCalls = l.wide(array), l.block, hoisted
		}
	}
}

// rawAddress returns the memory at a Long offset from an object, or from zero if the object is null.
func (l *lowerer) rawAddress(base, offset *ssa.Value, onHeap bool) operand {
	var constant int64
	switch {
	case offset.IsConst() && fitsImmediate(offset.Aux) && onHeap:
		return from(masm.Base, base.ID, refScale, offset.Aux)
	case l.is(offset, ssa.OpAdd) && offset.Args[1].IsConst() && fitsImmediate(offset.Args[1].Aux):
		offset, constant = offset.Args[0], offset.Args[1].Aux
	}
	if base.IsNull() {
		return at(offset.ID, noValue, 1, constant)
	}
	index, scale := l.scaled(offset)
	if onHeap {
		return at(l.wide(base), index.ID, scale, constant)
	}
	start := l.add(form{emit: (*emitter).addressOrZero, traits: regalloc.Pure | regalloc.EarlyResult}, l.temporary(), register(base.ID))
	return at(start, index.ID, scale, constant)
}

func (e *emitter) addressOrZero() {
	object := e.input(0)
	e.LEAQ(e.result(), masm.Field(object, 0))
	e.TESTL(object, object)
	e.CMOVQEQ(e.result(), object)
}

func (l *lowerer) store(v *ssa.Value) {
	x := v.Args[len(v.Args)-1]
	if l.updateInPlace(v, x) {
		return
	}
	op, contents := l.storeOp(v.Mem), register(x.ID)
	if l.is(x, ssa.OpNarrow) && x.Mem.Size() >= v.Mem.Size() {
		contents = register(x.Args[0].ID)
	}
	if constant, ok := l.asImmediate(x); ok || x.IsConst() && fitsImmediate(x.Aux) {
		unused := 64 - 8*v.Mem.Size()
		constant.number = constant.number << unused >> unused
		op, contents = integerStore(v.Mem), constant
	}
	l.effect(op, l.address(v), contents)
	l.markCard(v, x)
}

// updateInPlace lowers a store of x as one instruction, if x only changes what the location holds by a constant.
func (l *lowerer) updateInPlace(store, x *ssa.Value) bool {
	if op := x.Op; op != ssa.OpAdd && op != ssa.OpAnd && op != ssa.OpOr || store.Mem != x.Type || !x.Type.IsInteger() || !l.only(x, op) {
		return false
	}
	load := x.Args[0]
	change, ok := l.asImmediate(x.Args[1])
	same := load.Op == store.Op-1 && load.Aux == store.Aux && load.Sym == store.Sym && load.Mem == store.Mem &&
		slices.Equal(load.Args, store.Args[:len(store.Args)-1])
	if !ok || !same || store.Is(ssa.FlagOrdered) || !l.canFuse(load) {
		return false
	}
	l.effect(integerOp(x.Op, x.Type), l.address(store), change)
	return true
}

// markCard follows a store of x.
func (l *lowerer) markCard(v, x *ssa.Value) {
	if v.Mem != ssa.Ref || x.IsNull() || v.Is(ssa.FlagNoBarrier) {
		return
	}
	switch object := v.Args[0]; {
	case v.Op == ssa.OpStoreStatic:
		l.effect(asm.MOVB, global(l.links.tag(RelocateMirrorCard, v.Sym), layout.CardTableStart), number(layout.CardDirty))
	case v.Op == ssa.OpStoreField && object.ID == l.marked:
	case v.Op == ssa.OpStoreField:
		l.add(form{emit: func(e *emitter) { e.MarkField(e.input(0), e.result()) }, traits: regalloc.PrefersFirst}, l.temporary(), register(object.ID))
		l.marked = object.ID
	case v.Op == ssa.OpStoreElement:
		l.add(form{emit: func(e *emitter) { e.MarkElement(e.input(0), e.input(1), e.result()) }}, l.temporary(),
			register(object.ID), register(l.elementIndex(v)))
	default:
		l.add(form{emit: func(e *emitter) { e.MarkOffset(e.input(0), e.input(1), e.temp(0)) }, temps: 1}, noValue,
			register(object.ID), register(v.Args[1].ID))
	}
}

// elementIndex returns the index of the element that v accesses.
func (l *lowerer) elementIndex(v *ssa.Value) value {
	if v.Aux == 0 {
		return v.Args[1].ID
	}
	return l.pure(asm.LEAL, l.temporary(), at(v.Args[1].ID, noValue, 1, v.Aux/int64(v.Mem.Size())))
}

// atomicOps has, for each of the three atomic ops, its instructions for 1, 2, 4 and 8 bytes.
var atomicOps = [...][9]asm.Op{
	{1: asm.CMPXCHGB, 2: asm.CMPXCHGW, 4: asm.CMPXCHGL, 8: asm.CMPXCHGQ},
	{1: asm.XCHGB, 2: asm.XCHGW, 4: asm.XCHGL, 8: asm.XCHGQ},
	{1: asm.XADDB, 2: asm.XADDW, 4: asm.XADDL, 8: asm.XADDQ},
}

func (l *lowerer) atomic(v *ssa.Value) {
	x, found := v.Args[len(v.Args)-1], v.ID
	if v.Mem != v.Type {
		found = l.temporary()
	}
	f := form{emit: (*emitter).atomic, op: atomicOps[v.Op-ssa.OpCompareSwap][v.Mem.Size()]}
	if address := l.address(v); v.Op == ssa.OpCompareSwap {
		f.place = mask(asm.RAX)
		l.add(f, found, register(x.ID), address, fixed(v.Args[2].ID, asm.RAX))
	} else {
		f.traits = regalloc.InPlace | regalloc.EarlyResult
		l.add(f, found, register(x.ID), address)
	}
	if found != v.ID {
		l.load(v.ID, v.Mem, register(found))
	}
	l.markCard(v, x)
}

func (e *emitter) atomic() {
	if e.now.source.Op != ssa.OpSwap {
		e.LOCK()
	}
	address, _ := e.memory(&e.now.operands[1], e.Inputs(e.in)[1:])
	e.Emit(e.now.op, address, e.input(0))
}

func (l *lowerer) arrayCopy(v *ssa.Value) {
	source := l.pure(asm.LEAQ, l.temporary(), l.element(v.Args[0], v.Args[1], v.Mem, 0))
	target := l.pure(asm.LEAQ, l.temporary(), l.element(v.Args[2], v.Args[3], v.Mem, 0))
	size := v.Args[4].ID
	if v.Mem.Size() > 1 {
		size = l.pure(asm.LEAQ, l.temporary(), at(noValue, size, uint8(v.Mem.Size()), 0))
	}
	l.needsFrame = true
	l.add(form{emit: (*emitter).arrayCopy, clobbers: mask(asm.RAX, asm.RCX, asm.RDX, asm.RSI, asm.RDI) | regalloc.Floats}, noValue,
		fixed(source, asm.RSI), fixed(target, asm.RDI), fixed(size, asm.RDX))
}

func (e *emitter) arrayCopy() {
	if v := e.now.source; v.Mem == ssa.Ref && !v.Is(ssa.FlagNoBarrier) {
		e.CallStub(layout.StubCopyRefs)
	} else {
		e.CallStub(layout.StubCopy)
	}
}
