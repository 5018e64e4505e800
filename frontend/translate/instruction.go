package translate

import (
	"slices"

	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
	"cortado/ssa"
)

func (t *Translator) instruction(in bytecode.Instruction) {
	a := t.a
	switch op := in.Op; {
	case op.Is(bytecode.LoadsLocal):
		a.push(a.values[int(in.Index)+op.Kind().Slots()-1])
	case op.Is(bytecode.StoresLocal):
		a.setLocal(int(in.Index), a.pop())
	case op.Is(bytecode.Constant):
		a.push(t.number(typeOf(op.Kind()).Widened(), in.Value))
	case op.Is(bytecode.AccessesField):
		t.accessField(in)
	case op.Is(bytecode.Invokes):
		t.invoke(in)
	case op.Conditional():
		t.branch(in, t.branchTest(op))
	case op.Is(bytecode.Returns):
		t.leave(op)
	case op.Is(bytecode.Shuffles):
		a.values = bytecode.Shuffle(op, a.values)
	case op.Is(bytecode.LoadsElement):
		index, array := a.pop(), a.pop()
		t.checkElement(array, index)
		a.push(t.loadElement(array, index, typeOf(op.Kind())))
	case op.Is(bytecode.StoresElement):
		value, index, array := a.pop(), a.pop(), a.pop()
		t.checkElement(array, index)
		t.storeElement(array, index, value, typeOf(op.Kind()))
	case op == bytecode.Iinc:
		a.values[in.Index] = t.b.With(ssa.OpAdd, a.values[in.Index], int64(in.Value))
	case op >= bytecode.Iadd && op <= bytecode.Dcmpg:
		a.push(t.arithmetic(op))
	case op.Is(bytecode.Switches):
		t.switchOn(in, a.pop())
	default:
		t.otherInstruction(in)
	}
}

func (t *Translator) otherInstruction(in bytecode.Instruction) {
	a := t.a
	switch in.Op {
	case bytecode.Nop:
	case bytecode.Goto:
		t.goTo(in.Target)
	case bytecode.Ldc, bytecode.Ldc2W:
		t.loadLiteral(in.Index)
	case bytecode.Arraylength:
		array := a.pop()
		t.checkNull(array)
		a.push(t.length(array))
	case bytecode.Athrow:
		exception := a.pop()
		t.checkNull(exception)
		t.mayEscape(exception)
		t.throw(exception)
	case bytecode.Checkcast, bytecode.Instanceof:
		t.testType(in)
	case bytecode.Monitorenter:
		object := a.pop()
		t.checkNull(object)
		t.lock(object, in.Next)
	case bytecode.Monitorexit:
		t.exitMonitor(a.pop())
	case bytecode.New, bytecode.Newarray, bytecode.Anewarray, bytecode.Multianewarray:
		t.allocate(in)
	default:
		t.deoptimize(ssa.ReasonNone, t.state())
	}
}

func (t *Translator) number(of ssa.Type, n int32) *ssa.Value {
	if of.IsFloat() {
		return t.f.FloatConst(of, float64(n))
	}
	return t.f.Const(of, int64(n))
}

// constant returns the value of a Constant that was read as the given type.
func (t *Translator) constant(of ssa.Type, c Constant) *ssa.Value {
	if c.Object != 0 {
		return t.f.ConstObject(c.Object, symbolOf(c.Class))
	}
	return t.f.Const(of.Widened(), c.Bits)
}

func (t *Translator) mirror(c *layout.Class) *ssa.Value {
	return t.constant(ssa.Ref, t.oracle.Mirror(c))
}

func (t *Translator) loadLiteral(index uint16) {
	a := t.a
	if c, known := t.oracle.Literal(a.method, index); known {
		a.push(t.constant(typeOf(a.flow.Pool.ConstantKind(index)), c))
	} else {
		t.unresolved()
	}
}

func (t *Translator) arithmetic(op bytecode.Op) *ssa.Value {
	a, b := t.a, t.b
	const kinds = 4 // each of these operations has an opcode for int, long, float and double
	y := a.pop()
	switch {
	case op <= bytecode.Drem:
		operation := [...]ssa.Op{ssa.OpAdd, ssa.OpSub, ssa.OpMul, ssa.OpDiv, ssa.OpRem}[(op-bytecode.Iadd)/kinds]
		x := a.pop()
		if op >= bytecode.Idiv && y.Type.IsInteger() {
			t.check(ssa.Test{Cond: ssa.Ne, X: y, Y: t.f.Const(y.Type, 0)}, ssa.ReasonDivideByZero, layout.FaultDivideByZero, nil)
		}
		return b.Binary(operation, x, y)
	case op <= bytecode.Dneg:
		return b.Op(ssa.OpNeg, y.Type, y)
	case op <= bytecode.Lxor:
		return b.Binary([...]ssa.Op{ssa.OpShl, ssa.OpShr, ssa.OpUShr, ssa.OpAnd, ssa.OpOr, ssa.OpXor}[(op-bytecode.Ishl)/2], a.pop(), y)
	case op <= bytecode.D2f:
		return b.Op(ssa.OpConvert, typeOf(op.Kind()), y)
	case op <= bytecode.I2s:
		return b.Narrow([...]ssa.Type{ssa.Byte, ssa.Char, ssa.Short}[op-bytecode.I2b], y)
	}
	compare := b.New(ssa.OpCompare3, ssa.Int, a.pop(), y)
	compare.Aux = [...]int64{0, -1, 1, -1, 1}[op-bytecode.Lcmp]
	return b.Emit(compare)
}

// branchTest pops a conditional branch's operands.
func (t *Translator) branchTest(op bytecode.Op) ssa.Test {
	a := t.a
	conds := [...]ssa.Cond{ssa.Eq, ssa.Ne, ssa.Lt, ssa.Ge, ssa.Gt, ssa.Le}
	y := a.pop()
	switch {
	case op <= bytecode.Ifle:
		return ssa.Test{Cond: conds[op-bytecode.Ifeq], X: y, Y: t.f.Int(0)}
	case op <= bytecode.IfIcmple:
		return ssa.Test{Cond: conds[op-bytecode.IfIcmpeq], X: a.pop(), Y: y}
	case op >= bytecode.Ifnull:
		return ssa.Test{Cond: conds[op-bytecode.Ifnull], X: y, Y: t.f.Null()}
	}
	x := a.pop()
	if p := t.knownClassLink(x); p != nil {
		if q := t.knownClassLink(y); q != nil {
			x, y = p, q
		}
	}
	return ssa.Test{Cond: conds[op-bytecode.IfAcmpeq], X: x, Y: y}
}

// leave translates a return.
func (t *Translator) leave(op bytecode.Op) {
	a := t.a
	if len(a.locks) != a.ownLocks() {
		t.deoptimize(ssa.ReasonNone, t.state())
		return
	}
	var result *ssa.Value
	if op != bytecode.Return {
		result = t.fit(typeOf(a.method.Result), a.pop())
		if a.caller == nil {
			t.mayEscape(result)
		}
	}
	t.unlock(0)
	switch {
	case a.caller != nil:
		a.returns = t.suspend(a.returns, result)
	case result == nil:
		t.b.End(t.b.New(ssa.OpReturn, ssa.Void))
	default:
		t.b.End(t.b.New(ssa.OpReturn, ssa.Void, result))
	}
}

// fit cuts an int down to a narrower type, as returning it or storing it does.
func (t *Translator) fit(to ssa.Type, v *ssa.Value) *ssa.Value {
	if to == ssa.Boolean {
		return t.b.With(ssa.OpAnd, v, 1)
	}
	return t.b.Narrow(to, v)
}

// ownLocks returns 1 for a synchronized method, else 0.
func (a *activation) ownLocks() int {
	if a.method.Access.Has(layout.AccSynchronized) {
		return 1
	}
	return 0
}

// lock enters the monitor of an object, after which the frame goes on at next. It only notes an entry that is known to be nested.
func (t *Translator) lock(object *ssa.Value, next int) {
	a := t.a
	isReplaced := t.f.OSR && a.caller == nil // its entry holds every lock for real, and must agree with the other ways in
	for holder := a; holder != nil && len(a.locks) < ssa.MaxElided && !isReplaced; holder = holder.caller {
		if slices.Contains(holder.locks, object) {
			a.elided |= 1 << len(a.locks)
			a.locks = append(a.locks, object)
			return
		}
	}
	a.locks = append(a.locks, object)
	t.withState(ssa.OpMonitorEnter, t.snapshot(a, next, a.stack()), object)
}

// exitMonitor leaves to the interpreter any exit but that of the monitor that the frame entered last.
func (t *Translator) exitMonitor(object *ssa.Value) {
	a := t.a
	top := len(a.locks) - 1
	if top < a.ownLocks() {
		t.deoptimize(ssa.ReasonNone, t.state())
		return
	}
	t.guard(ssa.Test{Cond: ssa.Eq, X: object, Y: a.locks[top]}, ssa.ReasonNone)
	t.unlock(top)
	a.locks, a.elided = a.locks[:top], a.elided&^(1<<top)
}

// unlock releases one of the frame's locks, if it has that many. It leaves the frame as it is, for the other ways through it.
func (t *Translator) unlock(i int) {
	if a := t.a; i < len(a.locks) && a.elided>>i&1 == 0 {
		t.b.Op(ssa.OpMonitorExit, ssa.Void, a.locks[i])
	}
}
