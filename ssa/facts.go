package ssa

import "iter"

// A Test is a condition with its operands.
type Test struct {
	Cond Cond
	X, Y *Value
}

// Test returns the condition that v, an op with HasCond, tests.
func (v *Value) Test() Test { return Test{v.Cond, v.Args[0], v.Args[1]} }

func (v *Value) setTest(t Test) { v.Cond, v.Args[0], v.Args[1] = t.Cond, t.X, t.Y }

// Not returns the opposite test.
func (t Test) Not() Test { return Test{t.Cond.Not(), t.X, t.Y} }

// A fact says that its value relates by cond to other, wherever block dominates.
type fact struct {
	block *Block
	other *Value
	older int32
	cond  Cond
}

// Assume records that a test holds from here on.
func (b *Builder) Assume(t Test) {
	b.addFact(t.X, t.Cond, t.Y)
	if t.Cond.CanSwap() {
		b.addFact(t.Y, t.Cond.Swapped(), t.X)
	}
}

func (b *Builder) addFact(v *Value, cond Cond, other *Value) {
	if v.Op.IsConstant() {
		return
	}
	if v.Op == OpLoadClass && other.Op == OpConstClass { // kept with the object, so that RefInfo finds it
		v = v.Args[0]
	}
	n := b.note(v)
	b.facts = append(b.facts, fact{b.Block, other, n.fact, cond})
	n.fact = int32(len(b.facts) - 1)
}

// factsOf yields the facts about v that hold here.
func (b *Builder) factsOf(v *Value) iter.Seq[*fact] {
	return func(yield func(*fact) bool) {
		for i, n := b.note(v).fact, 0; i != 0 && n < searchLimit; i, n = b.facts[i].older, n+1 {
			if f := &b.facts[i]; f.block.Dominates(b.Block) && !yield(f) {
				return
			}
		}
	}
}

// A RefInfo is what is known of a reference.
type RefInfo struct {
	Class         Symbol // of which it is an instance unless it is null; or 0
	Exact         bool
	NonNull, Null bool
	Constant      *Value // an OpConstObject that it equals, or nil
}

// RefInfo returns what is known of a reference here.
func (b *Builder) RefInfo(v *Value) RefInfo {
	info := RefInfo{Class: v.Class, Exact: v.Is(FlagExact), NonNull: v.Is(FlagNonNull), Null: v.IsNull()}
	if v.Op == OpConstObject {
		info.Constant = v
		return info
	}
	for f := range b.factsOf(v) {
		switch other := f.other; {
		case other.IsNull():
			info.Null, info.NonNull = info.Null || f.cond == Eq, info.NonNull || f.cond == Ne
		case f.cond == Eq && other.Op == OpConstObject:
			return b.RefInfo(other)
		case f.cond == Eq && other.Op == OpConstClass:
			info.Class, info.Exact = other.Sym, true
		case f.cond == Subclass || f.cond == Instance || f.cond == Castable:
			info.NonNull = info.NonNull || f.cond != Castable
			if other.Op == OpConstClass && !info.Exact && (info.Class == 0 || b.Func.World.IsSubclass(other.Sym, info.Class)) {
				info.Class = other.Sym
			}
		}
	}
	info.Exact = info.Exact || info.Class != 0 && b.Func.World.IsLeaf(info.Class)
	return info
}

// Decide returns the simplest form of a test, and its answer here if that is known. It may emit values.
func (b *Builder) Decide(t Test) (Test, Answer) {
	t = b.simplest(t)
	if a := b.Answer(t); a != Maybe || !t.Cond.IsTypeTest() {
		return t, a
	}
	if t.Cond >= Instance && b.RefInfo(t.X).NonNull {
		t.Cond, t.X = Subclass|t.Cond&1, b.Op(OpLoadClass, Int, t.X)
	}
	if t.Cond <= NotSubclass && t.Y.Op == OpConstClass && b.Func.World.IsLeaf(t.Y.Sym) {
		t.Cond = Eq | t.Cond&1
	}
	return t, b.Answer(t)
}

// simplest puts a constant on the right, and looks through values that only hold the outcome of another test.
func (b *Builder) simplest(t Test) Test {
	if t.Cond.CanSwap() && t.X.Op.IsConstant() && !t.Y.Op.IsConstant() {
		t = Test{t.Cond.Swapped(), t.Y, t.X}
	}
	x, y := t.X, t.Y
	switch {
	case x.Op == OpCompare3 && y.IsInt(0) && t.Cond <= Gt:
		return b.simplest(signTest(t.Cond, x))
	case x.Op == OpCompare && t.Cond <= Ne && (y.IsInt(0) || y.IsInt(1)):
		if (t.Cond == Eq) == y.IsInt(1) {
			return x.Test()
		}
		return x.Test().Not()
	case (x.Op == OpSub || x.Op == OpXor) && t.Cond <= Ne && y.IsInt(0):
		return b.simplest(Test{t.Cond, x.Args[0], x.Args[1]})
	case isWidenedInt(x) && t.Cond.CanSwap() && isWidenedInt(y):
		return Test{t.Cond, x.Args[0], y.Args[0]}
	case isWidenedInt(x) && t.Cond.CanSwap() && y.IsConst() && y.Aux == int64(int32(y.Aux)):
		return Test{t.Cond, x.Args[0], b.Func.Const(Int, y.Aux)}
	}
	return t
}

func isWidenedInt(v *Value) bool { return v.Op == OpConvert && v.Type == Long && v.Args[0].Type == Int }

// signTest returns the test that holds when the result of a three-way comparison relates by cond to 0.
func signTest(cond Cond, compare *Value) Test {
	x, y := compare.Args[0], compare.Args[1]
	switch {
	case cond <= Ne || !x.Type.IsFloat():
		return Test{cond, x, y}
	case cond == Ge || cond == Gt:
		return signTest(cond.Not(), compare).Not()
	case cond == Lt && compare.Aux > 0:
		return Test{FloatLt, x, y}
	case cond == Lt:
		return Test{FloatNotLe, y, x}
	case compare.Aux > 0:
		return Test{FloatLe, x, y}
	}
	return Test{FloatNotLt, y, x}
}

// Answer returns what is known of a test here. It emits nothing.
func (b *Builder) Answer(t Test) Answer {
	if t.Cond&1 != 0 {
		return b.Answer(t.Not()).Not()
	}
	if t.X.IsConst() && t.Y.IsConst() {
		return answer(holds(t))
	}
	for f := range b.factsOf(t.X) {
		if f.other == t.Y && f.cond&^1 == t.Cond {
			return answer(f.cond == t.Cond)
		}
	}
	switch {
	case t.Cond.IsTypeTest() || t.Y.Op == OpConstClass:
		return b.answerType(t)
	case t.X.Type == Ref:
		return b.answerSame(t.X, t.Y)
	case t.X.Type.IsInteger() && t.Cond.CanSwap():
		return b.answerOrder(t)
	}
	return Maybe
}

func (b *Builder) answerSame(x, y *Value) Answer {
	if x == y {
		return Yes
	}
	p, q := b.RefInfo(x), b.RefInfo(y)
	switch {
	case p.Null && q.Null:
		return Yes
	case p.Constant != nil && q.Constant != nil:
		return answer(p.Constant == q.Constant)
	case p.Null && q.NonNull, q.Null && p.NonNull, distinctObjects(x, y):
		return No
	case (p.NonNull || q.NonNull) && p.Class != 0 && q.Class != 0:
		if b.classAnswer(p.Class, p.Exact, q.Class) == No || b.classAnswer(q.Class, q.Exact, p.Class) == No {
			return No
		}
	}
	return Maybe
}

// answerType answers Subclass, Instance, Castable, or Eq with a constant class.
func (b *Builder) answerType(t Test) Answer {
	if t.Cond == Instance || t.Cond == Castable {
		return b.answerObject(t)
	}
	switch {
	case t.X == t.Y:
		return Yes
	case t.Y.Op != OpConstClass:
		return Maybe
	case t.X.Op == OpConstClass:
		return answer(t.Cond == Subclass && b.Func.World.IsSubclass(t.X.Sym, t.Y.Sym))
	case t.X.Op != OpLoadClass:
		return Maybe
	case t.Cond == Subclass:
		return b.isInstance(t.X.Args[0], t.Y)
	}
	object := t.X.Args[0]
	switch info := b.RefInfo(object); {
	case info.Exact:
		return answer(info.Class == t.Y.Sym)
	case info.Class != 0 && !b.Func.World.IsSubclass(t.Y.Sym, info.Class), b.isInstance(object, t.Y) == No:
		return No
	}
	for f := range b.factsOf(object) {
		if f.cond == Ne && f.other == t.Y {
			return No
		}
	}
	return Maybe
}

func (b *Builder) answerObject(t Test) Answer {
	info := b.RefInfo(t.X)
	ifNull := answer(t.Cond == Castable)
	if info.Null {
		return ifNull
	}
	if t.Y.Op == OpConstClass {
		if otherwise := b.isInstance(t.X, t.Y); info.NonNull || otherwise == ifNull {
			return otherwise
		}
	}
	return Maybe
}

// isInstance answers for an object that is taken not to be null.
func (b *Builder) isInstance(object, class *Value) Answer {
	if a := b.classAnswer(object.Class, object.Is(FlagExact), class.Sym); a != Maybe {
		return a
	}
	for f := range b.factsOf(object) {
		a := Maybe
		switch {
		case f.cond == Eq && f.other.Op == OpConstObject:
			a = b.classAnswer(f.other.Class, true, class.Sym)
		case f.other.Op != OpConstClass:
		case f.cond == Ne:
			if f.other == class && b.Func.World.IsLeaf(class.Sym) {
				a = No
			}
		case f.cond&1 == 0:
			a = b.classAnswer(f.other.Sym, f.cond == Eq, class.Sym)
		case b.Func.World.IsSubclass(class.Sym, f.other.Sym):
			a = No
		}
		if a != Maybe {
			return a
		}
	}
	return Maybe
}

// classAnswer says whether an instance of known is one of wanted.
func (b *Builder) classAnswer(known Symbol, exact bool, wanted Symbol) Answer {
	switch world := b.Func.World; {
	case known == 0:
	case world.IsSubclass(known, wanted):
		return Yes
	case exact || world.Disjoint(known, wanted):
		return No
	}
	return Maybe
}

// answerOrder answers Eq, Lt, Le, Below or BelowEq on integers.
func (b *Builder) answerOrder(t Test) Answer {
	x, y := t.X, t.Y
	if x == y {
		return answer(t.Cond != Lt && t.Cond != Below)
	}
	const depth = 2
	gap := int64(0) // the test is x + gap <= y
	if t.Cond == Lt || t.Cond == Below {
		gap = 1
	}
	p, q := b.Range(x), b.Range(y)
	switch {
	case t.Cond == Eq && p.Min == p.Max && p == q:
		return Yes
	case t.Cond == Eq:
		if b.atMost(x, 1, y, 1) || b.atMost(y, 1, x, 1) {
			return No
		}
	case t.Cond >= Below && p.Max < 0 && q.Min >= 0:
		return No
	case t.Cond >= Below && p.Min < 0:
	case b.atMost(x, gap, y, depth):
		return Yes
	case (t.Cond < Below || q.Min >= 0) && b.atMost(y, 1-gap, x, 1):
		return No
	}
	return Maybe
}

// atMost tries to prove x + gap <= y, in numbers that do not wrap, by chains of up to depth known relations.
func (b *Builder) atMost(x *Value, gap int64, y *Value, depth int) bool {
	if x == y {
		return gap <= 0
	}
	p, q := b.Range(x), b.Range(y)
	if p.Max < q.Min && gap <= 1 || p.Max <= q.Min && gap <= 0 || p.small() && q.small() && p.Max+gap <= q.Min {
		return true
	}
	if depth == 0 || x.IsConst() {
		return false
	}
	for f := range b.factsOf(x) {
		step, ok := int64(0), f.cond == Le || f.cond == Eq || f.cond == Lt
		if f.cond == Below || f.cond == BelowEq {
			ok = b.ownRange(f.other).Min >= 0
		}
		if f.cond == Lt || f.cond == Below {
			step = 1
		}
		if ok && !f.other.IsConst() && b.atMost(f.other, gap-step, y, depth-1) {
			return true
		}
	}
	if base, offset := b.exactOffset(y); base != nil && b.atMost(x, gap-offset, base, depth-1) {
		return true
	}
	return b.operandAtMost(x, gap, y, depth)
}

// exactOffset writes v as base + offset without wrapping, or returns nil.
func (b *Builder) exactOffset(v *Value) (*Value, int64) {
	base, offset := splitOffset(v)
	if base == nil || base == v || offset != int64(int32(offset)) {
		return nil, 0
	}
	r, full := b.Range(base), fullRange(v.Type)
	if offset > 0 && r.Max > full.Max-offset || offset < 0 && r.Min < full.Min-offset {
		return nil, 0
	}
	return base, offset
}

// operandAtMost is atMost by way of an operand that bounds x.
func (b *Builder) operandAtMost(x *Value, gap int64, y *Value, depth int) bool {
	bounds := func(operand *Value, step int64) bool {
		return b.Range(operand).Min >= 0 && b.atMost(operand, gap-step, y, depth-1)
	}
	switch x.Op {
	case OpAdd:
		base, offset := b.exactOffset(x)
		return base != nil && b.atMost(base, gap+offset, y, depth-1)
	case OpMin:
		return b.atMost(x.Args[0], gap, y, depth-1) || b.atMost(x.Args[1], gap, y, depth-1)
	case OpAnd:
		return bounds(x.Args[1], 0) || bounds(x.Args[0], 0)
	case OpRem:
		return bounds(x.Args[1], 1)
	case OpShr, OpUShr:
		return bounds(x.Args[0], 0)
	}
	return false
}
