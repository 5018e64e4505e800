package translate

import (
	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
	"cortado/ssa"
)

// lost reports whether a bet of this kind has failed at the current instruction.
func (t *Translator) lost(reason ssa.Reason) bool {
	return t.oracle.Deoptimizations(t.a.method, t.a.in.BCI, reason) > 0
}

// deoptimize ends the current block.
func (t *Translator) deoptimize(reason ssa.Reason, s *ssa.State) {
	v := t.b.New(ssa.OpDeoptimize, ssa.Void)
	v.Reason, v.State = reason, s
	t.b.End(v)
}

// maxResolutions is how often an instruction may be found unresolved before it is taken never to resolve.
const maxResolutions = 6

// unresolvedReason returns the reason to give for leaving the current instruction to the interpreter to resolve.
func (t *Translator) unresolvedReason() ssa.Reason {
	if t.oracle.Deoptimizations(t.a.method, t.a.in.BCI, ssa.ReasonUnresolved) >= maxResolutions {
		return ssa.ReasonNone
	}
	return ssa.ReasonUnresolved
}

func (t *Translator) unresolved() { t.deoptimize(t.unresolvedReason(), t.state()) }

// open returns a test in its simplest form, and whether it can fail. If it must, the code after it is doomed.
func (t *Translator) open(test ssa.Test) (ssa.Test, bool) {
	test, answer := t.b.Decide(test)
	if answer == ssa.No {
		t.doomed = t.b.Block
	}
	return test, answer != ssa.Yes
}

// guard has the interpreter run the current instruction unless the test holds.
func (t *Translator) guard(test ssa.Test, reason ssa.Reason) {
	if test, canFail := t.open(test); canFail {
		t.b.Guard(test, reason, t.state())
	}
}

// check throws the fault's exception unless the test holds: in the interpreter at first, and in place once that has happened.
// The fault's details, if it has any, are only computed on the way to throwing.
func (t *Translator) check(test ssa.Test, reason ssa.Reason, fault layout.Fault, details func() (x, y *ssa.Value)) {
	test, answer := t.b.Decide(test)
	switch {
	case answer == ssa.Yes:
		return
	case !t.lost(reason):
		t.b.Guard(test, reason, t.state())
	default:
		passed, failed := t.b.Branch(test, 1-rare)
		t.b.Resume(failed)
		t.raise(fault, details)
		t.b.Resume(passed)
	}
	if answer == ssa.No {
		t.doomed = t.b.Block
	}
}

func (t *Translator) raise(fault layout.Fault, details func() (x, y *ssa.Value)) {
	if class := t.faultClass(fault); class != nil && t.isIgnored(class) {
		t.throw(t.newInstance(class)) // needs neither message nor stack trace, and is mostly not even allocated
		return
	}
	x, y := t.f.Int(0), t.f.Int(0)
	if details != nil {
		x, y = details()
	}
	t.throwing(t.service(layout.ServiceRaise, ssa.Void, t.f.Long(int64(fault)), x, y), true)
	t.b.End(t.b.New(ssa.OpUnreachable, ssa.Void))
}

// faultClass returns the class of a fault's exception, if that is initialised.
func (t *Translator) faultClass(fault layout.Fault) *layout.Class {
	name := [...]string{
		layout.FaultNullPointer: "NullPointer", layout.FaultDivideByZero: "Arithmetic", layout.FaultIndex: "ArrayIndexOutOfBounds",
		layout.FaultNegativeSize: "NegativeArraySize", layout.FaultClassCast: "ClassCast", layout.FaultArrayStore: "ArrayStore",
	}[fault]
	if class := t.oracle.Declared(t.globals().ObjectClass.Get(), "Ljava/lang/"+name+"Exception;"); class != nil && t.oracle.IsInitialized(class) {
		return class
	}
	return nil
}

// isIgnored reports whether an exception of the class, thrown here, goes to a handler in this compilation that never looks at it.
func (t *Translator) isIgnored(exception *layout.Class) bool {
	for a := t.a; a != nil; a = a.caller {
		for _, row := range a.block().Handlers {
			handler := a.flow.Handlers[row]
			if handler.CatchType == 0 {
				return false
			}
			class := t.oracle.Class(a.method, handler.CatchType)
			if class == nil {
				return false
			}
			if exception.IsSubtypeOf(class) {
				first := bytecode.Decode(a.flow.Code, int(handler.Target))
				return first.Op == bytecode.Pop || first.Op == bytecode.Astore && !a.flow.live.Before(first.Next, nil).Has(int(first.Index))
			}
		}
		if len(a.locks) != a.ownLocks() {
			return false
		}
	}
	return false
}

func (t *Translator) checkNull(v *ssa.Value) {
	if !v.Is(ssa.FlagNonNull) {
		t.check(t.notNull(v), ssa.ReasonNullCheck, layout.FaultNullPointer, nil)
	}
}

func (t *Translator) notNull(v *ssa.Value) ssa.Test {
	return ssa.Test{Cond: ssa.Ne, X: v, Y: t.f.Null()}
}

// service returns a call of Go, after which the current instruction may be run again.
func (t *Translator) service(s layout.Service, result ssa.Type, operands ...*ssa.Value) *ssa.Value {
	v := t.b.New(ssa.OpCallRuntime, result, operands...)
	v.Aux, v.State = int64(s), t.state()
	return v
}

// throwing emits an op that may throw. Its handlers are compiled if it is known to, and otherwise left to the interpreter.
func (t *Translator) throwing(v *ssa.Value, known bool) *ssa.Value {
	switch {
	case !v.State.Protected:
		return t.b.Emit(v)
	case v.IsAllocation() || v.Op == ssa.OpBox || !known && !t.lost(ssa.ReasonException) && !t.oracle.Threw(t.a.method, t.a.in.BCI):
		v.Flags |= ssa.FlagCatchByDeopt
		return t.b.Emit(v)
	}
	const thrown = 0.02
	from := t.b.Block
	t.b.End(v)
	normal, pad := t.b.Successor(from, 1-thrown), t.b.Successor(from, thrown)
	t.b.Resume(pad)
	exception := t.b.New(ssa.OpException, ssa.Ref)
	exception.Flags = ssa.FlagNonNull
	t.throw(t.b.Emit(exception))
	t.b.Resume(normal)
	return v
}

// throw sends an exception at the current instruction to its handler, or out of the method, and leaves no current block.
// It does not change the frame.
func (t *Translator) throw(exception *ssa.Value) {
	a := t.a
	stack := []*ssa.Value{exception}
	for _, row := range a.block().Handlers {
		handler, answer := a.flow.Handlers[row], ssa.Yes
		var test ssa.Test
		if handler.CatchType != 0 {
			class := t.oracle.Class(a.method, handler.CatchType)
			if class == nil {
				t.rethrow(t.unresolvedReason(), stack)
				return
			}
			test, answer = t.b.Decide(ssa.Test{Cond: ssa.Instance, X: exception, Y: t.classLink(class)})
		}
		switch answer {
		case ssa.Yes:
			t.arrive(t.snapshot(a, int(handler.Target), stack))
			return
		case ssa.Maybe:
			const caught = 0.8
			yes, no := t.b.Branch(test, caught)
			t.b.Resume(yes)
			t.arrive(t.snapshot(a, int(handler.Target), stack))
			t.b.Resume(no)
		}
	}
	if len(a.locks) != a.ownLocks() {
		t.rethrow(ssa.ReasonNone, stack)
		return
	}
	t.unlock(0)
	if a.caller != nil {
		a.unwinds = t.suspend(a.unwinds, exception)
	} else {
		t.b.End(t.b.New(ssa.OpThrow, ssa.Void, exception))
	}
}

func (t *Translator) rethrow(reason ssa.Reason, stack []*ssa.Value) {
	s := t.snapshot(t.a, t.a.in.BCI, stack)
	s.Resume = ssa.Rethrow
	t.deoptimize(reason, s)
}
