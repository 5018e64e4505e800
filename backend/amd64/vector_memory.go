package amd64

import (
	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/masm"
	"cortado/backend/amd64/regalloc"
	"cortado/runtime/layout"
	"cortado/ssa"
)

func vectorMove(t ssa.Type) asm.Op {
	switch t.Size() {
	case 4:
		return asm.VMOVD
	case 8:
		return asm.VMOVQ
	}
	return asm.VMOVDQU
}

func (l *lowerer) vectorAccess(v *ssa.Value) {
	switch {
	case v.Op == ssa.OpLoadElement && v.Mem == v.Type:
		l.loadValue(v)
	case v.Op == ssa.OpLoadElement:
		l.pure(extensions[v.Mem.Lane()].on(v.Type), v.ID, l.address(v))
	case v.Op == ssa.OpLoadStrided:
		l.loadStrided(v)
	case v.Op == ssa.OpStoreTriples:
		l.storeTriples(v)
	case v.Op == ssa.OpGather:
		l.add(form{emit: (*emitter).gather, traits: regalloc.Pure | regalloc.EarlyResult}, v.ID,
			register(l.wide(v.Args[0])), register(v.Args[1].ID), register(v.Args[2].ID))
	case v.Op == ssa.OpStoreElement:
		l.effect(vectorMove(v.Mem), l.address(v), register(v.Args[2].ID))
	case v.Mem.Lane().Size() >= 4:
		l.effect(sized(v.Mem, asm.VPMASKMOVD, asm.VPMASKMOVQ), l.address(v), register(v.Args[3].ID), register(v.Args[2].ID))
	default:
		l.add(form{emit: (*emitter).storeMasked, temps: 3}, noValue,
			register(l.pure(asm.LEAQ, l.temporary(), l.address(v))), register(v.Args[2].ID), register(v.Args[3].ID))
	}
}

// loadStrided loads the elements of each half of the result together, and shuffles them into place.
func (l *lowerer) loadStrided(v *ssa.Value) {
	t, element, step := v.Type, v.Mem.Lane(), int(v.Args[2].Aux)
	size, first := element.Size(), l.address(v)
	second := first
	if second.number += int64(t.Lanes() / 2 * step * size); size >= 4 {
		low := l.step(asm.VMOVDQU, t, first)
		if size == 4 {
			low = l.step(asm.VSHUFPS, t, low, second, number(evenLanes))
		} else {
			low = l.step(asm.VUNPCKLPD, t, low, second)
		}
		l.pure(asm.VPERMQ, v.ID, low, number(middleSwapped))
		return
	}
	const laneSize, zero = 4, -1
	signed, low := element == ssa.Byte || element == ssa.Short, l.pure(asm.VMOVDQU, l.NewValue(regalloc.Vector128), first)
	both := l.step(asm.VINSERTI128, t, register(low).sized(2*halfVector), second, number(1))
	order := l.pattern(1, func(i int) int64 {
		lane, part := i%halfVector/laneSize, i%laneSize
		if signed { // to the top of the lane, for the shift to extend
			part -= laneSize - size
		}
		if part < 0 || part >= size {
			return zero
		}
		return int64(lane*step*size + part)
	})
	if signed {
		l.pure(asm.VPSRAD, v.ID, l.step(asm.VPSHUFB, t, both, order), number(int64(8*(laneSize-size))))
	} else {
		l.pure(asm.VPSHUFB, v.ID, both, order)
	}
}

// storeTriples closes the gaps within each half of the vector and then between them, and stores 24 bytes.
func (l *lowerer) storeTriples(v *ssa.Value) {
	t, address := v.Args[2].Type, l.address(v)
	closeGaps := func(i int) int64 { return int64(i + i/3) }
	halves := l.step(asm.VPSHUFB, t, register(v.Args[2].ID), l.pattern(1, func(i int) int64 { return closeGaps(i % halfVector) }))
	all := l.step(asm.VPERMD, t, l.step(asm.VMOVDQU, t, l.pattern(4, closeGaps)), halves)
	l.effect(asm.VMOVDQU, address, all.sized(halfVector))
	address.number += halfVector
	l.effect(asm.VMOVQ, address, register(l.bytesFrom(all.value, halfVector)))
}

func (e *emitter) gather() {
	v, result, mask := e.now.source, xmm(e.in.Place), asm.YMM(scratchFloat)
	e.VMOVDQA(mask, asm.YMM(e.floatInput(2))) // the instruction clears it
	e.VPXOR(result, result, result)
	address := asm.Gather(e.input(0), uint8(e.floatInput(1)), 2*halfVector, uint8(v.Mem.Size()), layout.ArrayElements)
	e.Emit(sized(v.Type, asm.VPGATHERDD, asm.VPGATHERQQ), asm.YMM(result), address, mask)
}

// storeMasked stores bytes or shorts one by one, unless all are wanted. Writing back the others could undo another thread's store.
func (e *emitter) storeMasked() {
	t, target, wanted, offset := e.now.source.Mem, e.input(0), e.temp(0), e.temp(1)
	contents, mask := e.Inputs(e.in)[1], e.Inputs(e.in)[2]
	some, done, all := e.NewLabel(), e.NewLabel(), uint32(1<<t.Size()-1)
	if t.Lane().Size() == 2 {
		all &= 0x55555555
	}
	e.VPMOVMSKB(wanted, e.register(mask.Value, mask.Place, 0))
	e.ANDL(wanted, asm.Imm(int32(all)))
	e.JumpIf(asm.Zero, done)
	e.CMPL(wanted, asm.Imm(int32(all)))
	e.JumpIf(asm.NotEqual, some)
	e.Emit(vectorMove(t), asm.At(target, 0), e.register(contents.Value, contents.Place, 0))
	e.Jump(done)
	e.Bind(some)
	e.VMOVDQU(masm.Scratch(0), e.register(contents.Value, contents.Place, 0))
	next, lane := e.Here(), e.temp(2)
	e.TZCNTL(offset, wanted)
	e.MOVWLZX(lane, asm.Indexed(masm.Thread, offset, 1, masm.Scratch(0).Disp))
	e.Emit(integerStore(t.Lane()), asm.Indexed(target, offset, 1, 0), lane)
	e.BLSRL(wanted, wanted)
	e.JumpIf(asm.NotZero, next)
	e.Bind(done)
}
