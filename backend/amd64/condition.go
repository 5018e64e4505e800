package amd64

import (
	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/masm"
	"cortado/backend/amd64/regalloc"
	"cortado/runtime/layout"
	"cortado/ssa"
)

// A comparison is the operands of the integer compare that last set the flags.
type comparison struct{ x, y *ssa.Value }

var integerConds = [...]asm.Cond{
	ssa.Eq: asm.Equal, ssa.Ne: asm.NotEqual, ssa.Lt: asm.Less, ssa.Ge: asm.GreaterEqual, ssa.Le: asm.LessEqual,
	ssa.Gt: asm.Greater, ssa.Below: asm.Below, ssa.AboveEq: asm.AboveEqual, ssa.BelowEq: asm.BelowEqual, ssa.Above: asm.Above,
}

// isOpposite reports whether c is the second of its pair.
func isOpposite(c ssa.Cond) bool { return c&1 != 0 }

// conditional lowers the ops that test a condition. Most set the flags with one instruction and read them with the next.
func (l *lowerer) conditional(v *ssa.Value) {
	if v.Cond.IsTypeTest() && v.Type == ssa.Void {
		l.typeTest(v)
		return
	}
	if v.Op == ssa.OpSelect && v.Type.IsFloat() && v.Args[0].Type == v.Type && l.features.AVX2 {
		l.blendFloats(v)
		return
	}
	f := form{cond: l.setFlags(v), keepsFlags: true, state: v.State}
	switch v.Op {
	case ssa.OpGuard:
		f.emit = (*emitter).guard
		l.add(f, noValue)
	case ssa.OpIf:
		f.emit = (*emitter).branch
		l.add(f, noValue)
	case ssa.OpCompare:
		f.emit, f.traits = (*emitter).set, regalloc.Pure
		l.add(f, v.ID)
	default:
		l.choose(v.ID, v.Type, f.cond, v.Args[2].ID, v.Args[3].ID)
	}
}

// setFlags tests v's condition, and returns the flags that then say that it holds.
func (l *lowerer) setFlags(v *ssa.Value) asm.Cond {
	x, y := v.Args[0], v.Args[1]
	var holds asm.Cond
	switch c := v.Cond &^ 1; {
	case c.IsTypeTest():
		l.typeTest(v)
		holds = asm.Equal
	case c >= ssa.AddFits:
		op := [...]ssa.Op{ssa.OpAdd, ssa.OpSub, ssa.OpMul}[(c-ssa.AddFits)/2]
		l.add(form{op: integerOp(op, x.Type), traits: regalloc.InPlace}, l.temporary(), register(x.ID), flexible(y.ID))
		holds = asm.NoOverflow
	case !x.Type.IsFloat():
		return l.compare(v.Cond, x, y, true)
	case c == ssa.Eq:
		equal := l.binaryFloat(floatCompare, x.Type, 0, l.NewValue(regalloc.Float), register(x.ID), l.readable(y), number(0))
		bits := l.pure(l.floatOp(floatTransfer, ssa.Float), l.temporary(), register(equal))
		l.effect(asm.TESTL, register(bits), register(bits))
		holds = asm.NotZero
	default: // NaN sets the carry, so ask whether y is above x
		l.effect(l.floatOp(floatOrder, x.Type), register(y.ID), l.readable(x))
		if holds = asm.Above; c == ssa.FloatLe {
			holds = asm.AboveEqual
		}
	}
	if isOpposite(v.Cond) {
		return holds.Negate()
	}
	return holds
}

// compare compares integers or references. If mayFuse is set, the arguments need not be in registers afterwards.
func (l *lowerer) compare(c ssa.Cond, x, y *ssa.Value, mayFuse bool) asm.Cond {
	cond, now := integerConds[c], comparison{x, y}
	switch l.compared {
	case now:
		return cond
	case comparison{y, x}:
		return cond.Swap()
	}
	if x.Op.IsConstant() {
		x, y, cond, now = y, x, cond.Swap(), comparison{y, x}
	}
	op, test := sized(x.Type, asm.CMPL, asm.CMPQ), sized(x.Type, asm.TESTL, asm.TESTQ)
	constant, isImmediate := l.asImmediate(y)
	isZero, fuses := y.IsConst() && y.Aux == 0, mayFuse && l.canFuse(x)
	switch {
	case !mayFuse && !isImmediate:
		l.effect(op, register(x.ID), register(y.ID))
	case isZero && mayFuse && l.only(x, ssa.OpAnd):
		bits, ok := l.asImmediate(x.Args[1])
		if !ok {
			bits = register(x.Args[1].ID)
		}
		l.effect(test, flexible(x.Args[0].ID), bits)
	case fuses && y.IsConst() && x.Mem.Size() == 1 && c <= ssa.Ne && uint64(y.Aux) < 0x80:
		l.effect(asm.CMPB, l.fuse(x), constant)
		return cond
	case fuses && x.Mem == x.Type && isImmediate:
		l.effect(op, l.fuse(x), constant)
	case fuses && x.Mem == x.Type && !l.canFuse(y):
		l.effect(op, l.fuse(x), register(y.ID))
	case isZero:
		l.add(form{emit: (*emitter).test, op: op}, noValue, flexible(x.ID))
	case isImmediate:
		l.effect(op, flexible(x.ID), constant)
	default:
		l.effect(op, register(x.ID), l.readable(y))
	}
	l.compared = now
	return cond
}

// test emits a comparison with zero.
func (e *emitter) test() {
	switch place := e.Inputs(e.in)[0].Place; {
	case place.IsSlot():
		e.Emit(e.now.op, slot(place), asm.Imm(0))
	case e.now.op == asm.CMPL:
		e.TESTL(asm.Reg(place), asm.Reg(place))
	default:
		e.TESTQ(asm.Reg(place), asm.Reg(place))
	}
}

// choose makes result yes if the flags satisfy cond, and otherwise no.
func (l *lowerer) choose(result value, t ssa.Type, cond asm.Cond, yes, no value) {
	f := form{emit: (*emitter).choose, cond: cond, keepsFlags: true, traits: regalloc.Pure | regalloc.InPlace | regalloc.Commutes}
	isNumber := func(v value) bool {
		return int(v) < len(l.constants) && l.constants[v] != nil && l.constants[v].IsConst()
	}
	if isNumber(no) {
		f.cond, yes, no = cond.Negate(), no, yes
	}
	switch {
	case t.IsFloat():
		l.add(f, result, register(no), register(yes))
	case isNumber(yes) && l.block.Loop != nil: // a load is cheaper than making the constant each time
		f.emit, f.op = nil, sized(t, f.cond.MoveL(), f.cond.MoveQ())
		l.add(f, result, register(no), pooled(l.constants[yes].Aux, 8))
	default:
		l.add(f, result, register(no), flexible(yes))
	}
}

func (e *emitter) choose() {
	cond, t, inputs := e.now.cond, e.now.source.Type, e.Inputs(e.in)
	if inputs[0].Value != e.now.operands[0].value {
		cond = cond.Negate()
	}
	if !t.IsFloat() {
		e.withPlace(sized(t, cond.MoveL(), cond.MoveQ()), e.result(), inputs[1].Place)
		return
	}
	done := e.NewLabel()
	e.JumpIf(cond.Negate(), done)
	e.Emit(e.floatOp(floatCopy, t), e.floatInput(0), e.floatInput(1))
	e.Bind(done)
}

func (e *emitter) set() {
	e.Emit(e.now.cond.Set(), e.result())
	e.MOVBLZX(e.result(), e.result())
}

func (e *emitter) guard() { e.JumpIf(e.now.cond.Negate(), e.exit()) }

func (e *emitter) branch() {
	cond, yes, no := e.now.cond, e.target(e.block.Succs[0]), e.target(e.block.Succs[1])
	if yes == e.next || no != e.next && e.block.Odds[1] > e.block.Odds[0] {
		cond, yes, no = cond.Negate(), no, yes
	}
	e.JumpIf(cond, e.label(yes))
	e.jumpTo(no)
}

// A typeTestKind is the way to tell whether a class is a subtype of a certain other.
type typeTestKind = int64

const (
	testUnknown typeTestKind = iota // the other class is in a register
	testExact
	testDisplay
	testSupertypes
	testArray
)

// typeTest adds one instruction that tests a class and goes on as v does. For a Select or Compare, it sets the zero
// flag if the first of the pair of conditions holds.
func (l *lowerer) typeTest(v *ssa.Value) {
	f, class := form{emit: (*emitter).typeTest, state: v.State}, v.Args[1]
	kind, wanted := testUnknown, register(class.ID)
	if class.Op == ssa.OpConstClass {
		wanted, _ = l.asImmediate(class)
		switch depth, isArray := l.symbols.Depth(class.Sym); {
		case l.Graph.World.IsLeaf(class.Sym):
			kind = testExact
		case isArray:
			kind = testArray
		case depth < layout.DisplayDepth:
			kind = testDisplay
		default:
			kind = testSupertypes
		}
	}
	f.temps = [...]uint8{testUnknown: 1, testSupertypes: 2, testArray: 0}[kind]
	if v.Cond > ssa.NotSubclass && kind != testExact {
		f.temps++
	}
	l.needsFrame = l.needsFrame || kind == testUnknown || kind == testArray
	l.add(f, noValue, register(v.Args[0].ID), wanted, number(kind))
}

func (e *emitter) typeTest() {
	v, pass := e.now.source, e.NewLabel()
	switch v.Op {
	case ssa.OpGuard:
		if exit := e.exit(); isOpposite(v.Cond) {
			e.testType(exit, pass)
			e.Jump(exit)
		} else {
			e.testType(pass, exit)
		}
		e.Bind(pass)
	case ssa.OpIf:
		yes, no := e.target(e.block.Succs[0]), e.target(e.block.Succs[1])
		if isOpposite(v.Cond) {
			yes, no = no, yes
		}
		e.testType(e.label(yes), e.label(no))
		e.jumpTo(yes)
	default:
		fail, done := e.NewLabel(), e.NewLabel()
		e.testType(pass, fail)
		e.Bind(pass)
		e.CMPL(asm.RSP, asm.RSP)
		e.Jump(done)
		e.Bind(fail)
		e.TESTQ(asm.RSP, asm.RSP)
		e.Bind(done)
	}
}

// testType jumps to fail unless the first of the instruction's pair of conditions holds. Otherwise it jumps to pass or goes on.
func (e *emitter) testType(pass, fail asm.Label) {
	v, class, kind := e.now.source, e.input(0), e.now.operands[2].number
	wanted := asm.Imm32{Tag: e.now.operands[1].tag}
	if v.Cond > ssa.NotSubclass {
		object := class
		if !v.Args[0].Is(ssa.FlagNonNull) {
			ifNull := fail
			if v.Cond >= ssa.Castable {
				ifNull = pass
			}
			e.TESTL(object, object)
			e.JumpIf(asm.Zero, ifNull)
		}
		if kind == testExact {
			e.CMPL(masm.Field(object, layout.ObjectClass), wanted)
			e.JumpIf(asm.NotEqual, fail)
			return
		}
		class = e.temp(int(e.in.Temps) - 1)
		e.LoadClass(class, object)
	}
	switch kind {
	case testExact:
		e.CMPL(class, wanted)
		e.JumpIf(asm.NotEqual, fail)
	case testDisplay:
		depth, _ := e.symbols.Depth(v.Args[1].Sym)
		e.CompareDisplay(class, wanted, depth)
		e.JumpIf(asm.NotEqual, fail)
	case testSupertypes:
		e.FindSupertype(e.temp(0), e.temp(1), class, wanted, masm.Global(layout.ClassHash).Patchable(wanted.Tag), fail)
	case testArray:
		e.CMPL(class, wanted)
		e.JumpIf(asm.Equal, pass)
		e.CheckSubtypeByStub(class, wanted, fail)
	default:
		e.CheckSubtype(class, e.input(1), e.temp(0), fail)
	}
}
