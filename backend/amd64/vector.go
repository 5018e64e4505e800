package amd64

import (
	"math/bits"

	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/regalloc"
	"cortado/ssa"
)

// A vectorOp is an AVX2 instruction for lanes of bytes, shorts, ints, longs, floats and doubles.
type vectorOp [6]asm.Op

func (op vectorOp) on(t ssa.Type) asm.Op {
	if lane := t.Lane(); lane.IsFloat() {
		return sized(lane, op[4], op[5])
	}
	return op[bits.TrailingZeros(uint(t.Lane().Size()))]
}

var (
	vectorOps = [...]vectorOp{
		ssa.OpAdd:       {asm.VPADDB, asm.VPADDW, asm.VPADDD, asm.VPADDQ, asm.VADDPS, asm.VADDPD},
		ssa.OpSub:       {asm.VPSUBB, asm.VPSUBW, asm.VPSUBD, asm.VPSUBQ, asm.VSUBPS, asm.VSUBPD},
		ssa.OpMul:       {0, asm.VPMULLW, asm.VPMULLD, 0, asm.VMULPS, asm.VMULPD},
		ssa.OpDiv:       {4: asm.VDIVPS, asm.VDIVPD},
		ssa.OpAnd:       {asm.VPAND, asm.VPAND, asm.VPAND, asm.VPAND, asm.VANDPS, asm.VANDPD},
		ssa.OpOr:        {asm.VPOR, asm.VPOR, asm.VPOR, asm.VPOR, asm.VORPS, asm.VORPD},
		ssa.OpXor:       {asm.VPXOR, asm.VPXOR, asm.VPXOR, asm.VPXOR, asm.VXORPS, asm.VXORPD},
		ssa.OpShl:       {0, asm.VPSLLW, asm.VPSLLD, asm.VPSLLQ},
		ssa.OpShr:       {0, asm.VPSRAW, asm.VPSRAD},
		ssa.OpUShr:      {0, asm.VPSRLW, asm.VPSRLD, asm.VPSRLQ},
		ssa.OpMin:       {asm.VPMINSB, asm.VPMINSW, asm.VPMINSD, 0, asm.VMINPS, asm.VMINPD},
		ssa.OpMax:       {asm.VPMAXSB, asm.VPMAXSW, asm.VPMAXSD, 0, asm.VMAXPS, asm.VMAXPD},
		ssa.OpAbs:       {asm.VPABSB, asm.VPABSW, asm.VPABSD},
		ssa.OpSqrt:      {4: asm.VSQRTPS, asm.VSQRTPD},
		ssa.OpFMA:       {4: asm.VFMADD231PS, asm.VFMADD231PD},
		ssa.OpBroadcast: {asm.VPBROADCASTB, asm.VPBROADCASTW, asm.VPBROADCASTD, asm.VPBROADCASTQ, asm.VBROADCASTSS, asm.VPBROADCASTQ},
		ssa.OpBlend:     {asm.VPBLENDVB, asm.VPBLENDVB, asm.VBLENDVPS, asm.VBLENDVPD, asm.VBLENDVPS, asm.VBLENDVPD},
		ssa.OpAndNot:    {asm.VPANDN, asm.VPANDN, asm.VPANDN, asm.VPANDN, asm.VANDNPS, asm.VANDNPD},
		ssa.OpMulPairs:  {2: asm.VPMADDWD},
		ssa.OpMulHalves: {3: asm.VPMULUDQ},
	}
	laneShifts    = [...]vectorOp{{2: asm.VPSLLVD, asm.VPSLLVQ}, {2: asm.VPSRAVD}, {2: asm.VPSRLVD, asm.VPSRLVQ}}
	vectorEqual   = vectorOp{asm.VPCMPEQB, asm.VPCMPEQW, asm.VPCMPEQD, asm.VPCMPEQQ, asm.VCMPPS, asm.VCMPPD}
	vectorGreater = vectorOp{asm.VPCMPGTB, asm.VPCMPGTW, asm.VPCMPGTD, asm.VPCMPGTQ}
	// extensions gives, for a lane of each type, the instruction that widens it to each other.
	extensions = [...]vectorOp{
		ssa.Boolean: {0, asm.VPMOVZXBW, asm.VPMOVZXBD, asm.VPMOVZXBQ},
		ssa.Byte:    {0, asm.VPMOVSXBW, asm.VPMOVSXBD, asm.VPMOVSXBQ},
		ssa.Char:    {2: asm.VPMOVZXWD, asm.VPMOVZXWQ},
		ssa.Short:   {2: asm.VPMOVSXWD, asm.VPMOVSXWQ},
		ssa.Int:     {3: asm.VPMOVSXDQ, 5: asm.VCVTDQ2PD},
		ssa.Float:   {5: asm.VCVTPS2PD},
	}
	packs = [...]asm.Op{ssa.Boolean: asm.VPACKUSWB, ssa.Byte: asm.VPACKSSWB, ssa.Char: asm.VPACKUSDW, ssa.Short: asm.VPACKSSDW}
	// floatPredicates has the immediates of VCMPPS.
	floatPredicates = [...]int64{ssa.Eq: 0, ssa.FloatLt: 1, ssa.FloatLe: 2}
)

const (
	unorderedPredicate = 3
	evenLanes          = 0x88 // for VSHUFPS
	middleSwapped      = 0xd8 // for VPERMQ
	halfVector         = 16   // bytes that most instructions do not cross
)

func (l *lowerer) newVector(t ssa.Type) value { return l.NewValue(kindOf(t)) }

// vectorSource returns an operand for a vector, which may be its load unless that is narrower than any register.
func (l *lowerer) vectorSource(v *ssa.Value) operand {
	if l.canFuse(v) && v.Mem == v.Type && v.Type.Size() >= halfVector {
		return l.fuse(v)
	}
	return flexible(v.ID)
}

func (l *lowerer) vector(v *ssa.Value) {
	t := v.Type
	switch v.Op {
	case ssa.OpLoadElement, ssa.OpStoreElement, ssa.OpLoadStrided, ssa.OpStoreTriples, ssa.OpGather, ssa.OpStoreMasked:
		l.vectorAccess(v)
	case ssa.OpPopCount:
		l.countBits(v)
	case ssa.OpSlide:
		const innerHalves = 0x21
		middle := l.step(asm.VPERM2I128, t, register(v.Args[0].ID), register(v.Args[1].ID), number(innerHalves))
		l.pure(asm.VPALIGNR, v.ID, register(v.Args[1].ID), middle, number(int64(halfVector-t.Lane().Size())))
	case ssa.OpReverse:
		l.reverse(v)
	case ssa.OpByteSwap:
		l.pure(asm.VPSHUFB, v.ID, register(v.Args[0].ID), l.pattern(1, func(i int) int64 { return int64((t.Lane().Size()-1)^i) % halfVector }))
	case ssa.OpBroadcast:
		l.broadcast(v)
	case ssa.OpRamp, ssa.OpPowers:
		l.series(v)
	case ssa.OpReduce:
		if len(v.Args) > 1 {
			l.reduceInOrder(v)
		} else {
			l.reduce(v)
		}
	case ssa.OpSigns:
		l.pure(asm.VPMOVMSKB, v.ID, register(v.Args[0].ID))
	case ssa.OpBlend:
		l.pure(vectorOps[v.Op].on(t), v.ID, register(v.Args[2].ID), l.vectorSource(v.Args[1]), register(v.Args[0].ID))
	case ssa.OpCompare:
		l.compareVectors(v)
	case ssa.OpWiden, ssa.OpPack, ssa.OpJoin, ssa.OpConvert, ssa.OpBitcast:
		l.reshape(v)
	default:
		l.vectorArithmetic(v)
	}
}

func (l *lowerer) vectorArithmetic(v *ssa.Value) {
	t, x, y := v.Type, v.Args[0], v.Args[len(v.Args)-1]
	switch op := v.Op; {
	case op == ssa.OpNeg:
		l.pure(vectorOps[ssa.OpXor].on(t), v.ID, register(x.ID), pooled(signBits(t), 32))
	case op == ssa.OpAbs && t.Lane().IsFloat():
		l.pure(vectorOps[ssa.OpAnd].on(t), v.ID, register(x.ID), pooled(^signBits(t), 32))
	case op == ssa.OpAbs || op == ssa.OpSqrt:
		l.pure(vectorOps[op].on(t), v.ID, l.vectorSource(x))
	case op >= ssa.OpFloor && op <= ssa.OpRint:
		l.pure(sized(t, asm.VROUNDPS, asm.VROUNDPD), v.ID, l.vectorSource(x), number(roundingControl[op]))
	case op == ssa.OpFMA:
		l.inPlace(vectorOps[op].on(t), v.ID, y.ID, register(x.ID), l.vectorSource(v.Args[1]))
	case op >= ssa.OpShl && op <= ssa.OpUShr && y.IsConst():
		l.pure(vectorOps[op].on(t), v.ID, register(x.ID), number(y.Aux))
	case op >= ssa.OpShl && op <= ssa.OpUShr:
		l.pure(laneShifts[op-ssa.OpShl].on(t), v.ID, register(x.ID), flexible(y.ID))
	case vectorOps[op].on(t) == 0 || t.Lane().IsFloat() && (op == ssa.OpMin || op == ssa.OpMax):
		l.combine(op, t, v.ID, x.ID, y.ID)
	default:
		instruction := vectorOps[op].on(t)
		if op == ssa.OpMulHalves && v.Mem == ssa.Int {
			instruction = asm.VPMULDQ
		}
		if op.Has(ssa.Commutes) {
			x, y = l.ordered(v)
		}
		l.pure(instruction, v.ID, register(x.ID), l.vectorSource(y))
	}
}

// combine adds a binary op on vectors in registers, including the minima and maxima that no one instruction finds.
func (l *lowerer) combine(op ssa.Op, t ssa.Type, result, x, y value) value {
	step := func(op asm.Op, operands ...operand) operand { return l.step(op, t, operands...) }
	a, b, blend := register(x), register(y), vectorOps[ssa.OpBlend].on(t)
	switch isExtreme := op == ssa.OpMin || op == ssa.OpMax; {
	case isExtreme && t.Lane() == ssa.Long:
		greater := step(asm.VPCMPGTQ, a, b)
		if op == ssa.OpMax {
			a, b = b, a
		}
		return l.pure(blend, result, a, b, greater)
	case isExtreme && t.Lane().IsFloat():
		// The instruction gives its second operand if the two are equal or unordered.
		zeros := ssa.OpOr
		if op == ssa.OpMax {
			zeros = ssa.OpAnd
		}
		ordered := step(vectorOps[zeros].on(t), step(vectorOps[op].on(t), a, b), step(vectorOps[op].on(t), b, a))
		return l.pure(blend, result, ordered, step(vectorOps[ssa.OpAdd].on(t), a, b), step(vectorEqual.on(t), a, b, number(unorderedPredicate)))
	}
	return l.pure(vectorOps[op].on(t), result, a, b)
}

func (l *lowerer) compareVectors(v *ssa.Value) {
	x, y := v.Args[0], v.Args[1]
	if v.Cond == ssa.Eq {
		x, y = l.ordered(v)
	}
	switch t := x.Type; {
	case t.Lane().IsFloat():
		l.pure(vectorEqual.on(t), v.ID, register(x.ID), l.vectorSource(y), number(floatPredicates[v.Cond]))
	case v.Cond == ssa.Eq:
		l.pure(vectorEqual.on(t), v.ID, register(x.ID), l.vectorSource(y))
	default:
		l.pure(vectorGreater.on(t), v.ID, register(x.ID), l.vectorSource(y))
	}
}

func (l *lowerer) broadcast(v *ssa.Value) {
	x, op := v.Args[0], vectorOps[v.Op].on(v.Type)
	switch {
	case x.IsConst() && x.Aux == 0:
		l.add(form{emit: func(e *emitter) { e.VPXOR(xmm(e.in.Place), xmm(e.in.Place), xmm(e.in.Place)) }, traits: regalloc.Pure}, v.ID)
	case x.IsConst():
		l.pure(op, v.ID, pooled(x.Aux, 8))
	case x.Type.IsFloat():
		l.pure(op, v.ID, flexible(x.ID))
	default:
		l.pure(op, v.ID, register(l.pure(sized(x.Type, asm.VMOVD, asm.VMOVQ), l.NewValue(regalloc.Float), register(x.ID))))
	}
}

// pattern returns a constant vector whose lanes, of a size in bytes, are what a function makes of their numbers.
func (l *lowerer) pattern(size int, lane func(i int) int64) operand {
	key := poolKey{size: 2 * halfVector}
	for i := range 2 * halfVector / size {
		key.words[i*size/8] |= uint64(lane(i)) << (64 - 8*size) >> (64 - 8*size) << (i * size % 8 * 8)
	}
	l.patterns = append(l.patterns, key)
	return operand{kind: inPatterns, number: int64(len(l.patterns) - 1)}
}

// series loads a vector whose lanes are different constants.
func (l *lowerer) series(v *ssa.Value) {
	l.pure(asm.VMOVDQU, v.ID, l.pattern(v.Type.Lane().Size(), func(i int) int64 {
		if v.Op == ssa.OpRamp {
			return int64(i) * v.Aux
		}
		power := int64(1)
		for range v.Type.Lanes() - 1 - i {
			power *= v.Aux
		}
		return power
	}))
}

// step adds an instruction on the way to a vector of type t, and returns its result as an operand.
func (l *lowerer) step(op asm.Op, t ssa.Type, operands ...operand) operand {
	return register(l.pure(op, l.newVector(t), operands...))
}

// countBits looks up each half of each byte in a table, and adds up the bytes of a lane.
func (l *lowerer) countBits(v *ssa.Value) {
	const nibbles, byteOnes, shortOnes = 0x0f0f0f0f0f0f0f0f, 0x0101010101010101, 0x0001000100010001
	t, x := v.Type, register(v.Args[0].ID)
	table := l.step(asm.VMOVDQU, t, l.pattern(1, func(i int) int64 { return int64(bits.OnesCount(uint(i % halfVector))) }))
	count := func(x operand) operand {
		return l.step(asm.VPSHUFB, t, table, l.step(asm.VPAND, t, x, pooled(nibbles, 32)))
	}
	bytes := l.step(asm.VPADDB, t, count(x), count(l.step(asm.VPSRLW, t, x, number(4))))
	if t.Lane() == ssa.Long {
		l.pure(asm.VPSADBW, v.ID, bytes, pooled(0, 32))
	} else {
		l.pure(asm.VPMADDWD, v.ID, l.step(asm.VPMADDUBSW, t, bytes, pooled(byteOnes, 32)), pooled(shortOnes, 32))
	}
}

func (l *lowerer) reverse(v *ssa.Value) {
	const halvesSwapped = 0x4e
	size, span := v.Type.Lane().Size(), min(v.Type.Size(), halfVector)
	order := l.pattern(1, func(i int) int64 { return int64((span-size)^i) % halfVector })
	if x := register(v.Args[0].ID); span == v.Type.Size() {
		l.pure(asm.VPSHUFB, v.ID, x, order)
	} else {
		l.pure(asm.VPERMQ, v.ID, l.step(asm.VPSHUFB, v.Type, x, order), number(halvesSwapped))
	}
}

// reduceInOrder combines a scalar with one lane after another.
func (l *lowerer) reduceInOrder(v *ssa.Value) {
	x, total, size := v.Args[0].ID, v.Args[1].ID, v.Type.Size()
	for offset := 0; offset < v.Args[0].Type.Size(); offset += size {
		if offset == halfVector {
			x = l.bytesFrom(x, halfVector)
		}
		next := v.ID
		if offset+size < v.Args[0].Type.Size() {
			next = l.NewValue(regalloc.Float)
		}
		lane := flexible(l.bytesFrom(x, offset%halfVector)).sized(halfVector)
		total = l.binaryFloat(floatOps[v.Aux], v.Type, 0, next, register(total), lane)
	}
}

// bytesFrom returns a short vector that starts with the bytes of x from an offset up to the next boundary of its halves.
func (l *lowerer) bytesFrom(x value, offset int) value {
	if offset >= halfVector {
		x = l.pure(asm.VEXTRACTI128, l.NewValue(regalloc.Vector128), register(x), number(1))
	}
	if offset%halfVector != 0 {
		x = l.pure(asm.VPSRLDQ, l.NewValue(regalloc.Vector128), register(x).sized(halfVector), number(int64(offset%halfVector)))
	}
	return x
}

// lowerHalf returns the first 16 bytes of a vector as a value of their own.
func (l *lowerer) lowerHalf(x value) value {
	const traits = regalloc.Pure | regalloc.PrefersFirst
	return l.add(form{op: asm.VMOVDQA, traits: traits}, l.NewValue(regalloc.Vector128), register(x).sized(halfVector))
}

func (l *lowerer) reduce(v *ssa.Value) {
	x, lane := v.Args[0].ID, v.Type
	t := ssa.VectorOf(lane, halfVector/lane.Size())
	for size := v.Args[0].Type.Size() / 2; size >= lane.Size(); size /= 2 {
		upper := l.bytesFrom(x, size)
		if ssa.Op(v.Aux) == ssa.OpCopy {
			x = upper
			continue
		}
		if size == halfVector {
			x = l.lowerHalf(x)
		}
		x = l.combine(ssa.Op(v.Aux), t, l.newVector(t), x, upper)
	}
	if lane.IsFloat() {
		l.pure(asm.VMOVAPS, v.ID, register(x))
	} else {
		l.pure(sized(lane, asm.VMOVD, asm.VMOVQ), v.ID, register(x))
	}
}

// reshape lowers the ops that change the type of the lanes.
func (l *lowerer) reshape(v *ssa.Value) {
	x, t := v.Args[0], v.Type
	switch {
	case v.Op == ssa.OpBitcast:
		l.rename(v.ID, x.ID)
	case v.Op == ssa.OpWiden:
		piece := l.bytesFrom(x.ID, int(v.Aux)*t.Lanes()*v.Mem.Size())
		l.pure(extensions[v.Mem].on(t), v.ID, register(piece).sized(halfVector))
	case v.Op == ssa.OpJoin:
		l.pure(asm.VINSERTI128, v.ID, register(x.ID).sized(2*halfVector), register(v.Args[1].ID), number(1))
	case v.Op == ssa.OpPack:
		l.pack(v)
	case x.Type.Lane() == ssa.Double && t.Lane() == ssa.Float:
		l.pure(asm.VCVTPD2PSY, v.ID, l.vectorSource(x))
	case x.Type.Lane() == ssa.Double:
		l.pure(asm.VCVTTPD2DQY, v.ID, l.vectorSource(x))
	case t.Lane() == ssa.Float:
		l.pure(asm.VCVTDQ2PS, v.ID, l.vectorSource(x))
	default:
		l.pure(asm.VCVTTPS2DQ, v.ID, l.vectorSource(x))
	}
}

// pack works within each half of a register, so the quarters of a wide result must then be put in order.
func (l *lowerer) pack(v *ssa.Value) {
	x, y, result := register(v.Args[0].ID), register(v.Args[len(v.Args)-1].ID), v.ID
	if len(v.Args) == 2 {
		result = l.newVector(v.Type)
	} else if v.Args[0].Type.Size() > halfVector {
		x, y = x.sized(halfVector), register(l.bytesFrom(x.value, halfVector))
	}
	if v.Mem == ssa.Int {
		l.pure(asm.VSHUFPS, result, x, y, number(evenLanes))
	} else {
		l.pure(packs[v.Mem], result, x, y)
	}
	if result != v.ID {
		l.pure(asm.VPERMQ, v.ID, register(result), number(middleSwapped))
	}
}
