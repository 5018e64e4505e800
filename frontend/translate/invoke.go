package translate

import (
	"slices"

	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
	"cortado/ssa"
)

// A call is a method with its arguments, the receiver first.
type call struct {
	method *layout.Method
	args   []*ssa.Value
}

func (t *Translator) invoke(in bytecode.Instruction) {
	a := t.a
	callee, linked := t.oracle.Callee(a.method, in)
	if !linked {
		t.unresolved()
		return
	}
	c := call{callee.Method, t.popArguments(in)}
	if callee.Appendix.Object != 0 {
		c.args = append(c.args, t.constant(ssa.Ref, callee.Appendix))
	}
	if in.Op.HasReceiver() {
		t.checkNull(c.args[0])
	}
	if t.endIfDoomed(); t.b.Block == nil {
		return
	}
	var result *ssa.Value
	switch holder := c.method.Holder.Get(); {
	case c.method.IsStatic():
		if in.Op == bytecode.Invokestatic && !c.method.Is(layout.MethodPolymorphic) {
			t.initialize(holder)
		}
		result = t.direct(c)
	case in.Op == bytecode.Invokespecial:
		if sender := a.method.Holder.Get().Original(); sender.IsInterface() && c.method.Name.Get().String() != "<init>" {
			t.guard(t.instanceOf(c.args[0], sender), ssa.ReasonNone)
		}
		result = t.direct(c)
	default:
		result = t.dispatch(c, callee.Class)
	}
	t.finishInvoke(in, result)
}

// popArguments returns a slice that is good until the current frame's next invoke.
func (t *Translator) popArguments(in bytecode.Instruction) []*ssa.Value {
	a := t.a
	slots, _ := in.Effect(a.flow.Pool)
	rest := len(a.values) - slots
	a.args = a.args[:0]
	for _, v := range a.values[rest:] {
		if v != nil {
			a.args = append(a.args, v)
		}
	}
	a.values = a.values[:rest]
	return a.args
}

func (t *Translator) finishInvoke(in bytecode.Instruction, result *ssa.Value) {
	a, block := t.a, t.b.Block
	if block == nil {
		return
	}
	if _, kind := in.Effect(a.flow.Pool); kind != bytecode.Void {
		a.push(result)
	}
	if t.allocated && len(block.Values) == 0 && len(block.Preds) > 1 {
		t.withState(ssa.OpCheckpoint, t.snapshot(a, in.Next, a.stack()))
	}
}

func (t *Translator) instanceOf(object *ssa.Value, class *layout.Class) ssa.Test {
	return ssa.Test{Cond: ssa.Instance, X: object, Y: t.classLink(class)}
}

// direct runs exactly the given method, and returns its result. It may leave no current block.
func (t *Translator) direct(c call) *ssa.Value {
	if result, done := t.intrinsic(c); done {
		return result
	}
	if isMathFunction(c.method) || c.method.Bytecode.Length > trivialSize && t.isPure(c.method) {
		return t.callPure(c)
	}
	if t.shouldInline(c) {
		return t.inline(c)
	}
	if c.method.Is(layout.MethodIntrinsic) && onlyReads(c.method) {
		return t.emitCallWith(ssa.OpCall, c, ssa.FlagNoWrites)
	}
	return t.emitCall(ssa.OpCall, c)
}

func (t *Translator) emitCall(op ssa.Op, c call) *ssa.Value { return t.emitCallWith(op, c, 0) }

func (t *Translator) emitCallWith(op ssa.Op, c call, flags ssa.Flags) *ssa.Value {
	t.mayEscape(c.args...)
	t.escape(c.args...)
	v := t.b.New(op, typeOf(c.method.Result).Widened(), c.args...)
	v.Sym, v.State, v.Flags = methodSymbol(c.method), t.callState(t.a), flags
	if op == ssa.OpCallVirtual {
		v.Aux = int64(c.method.DispatchIndex)
	}
	switch kind := c.method.Result; kind {
	case bytecode.Ref:
		v.Class = t.declaredClass(c.method.Holder.Get(), bytecode.ReturnType(c.method.Descriptor.Get().String()))
	case bytecode.Boolean, bytecode.Char:
		v.Flags |= ssa.FlagNonNegative
	}
	if v = t.throwing(v, false); v.Type == ssa.Void {
		return nil
	}
	return v
}

// inline translates a callee in place.
func (t *Translator) inline(c call) *ssa.Value {
	caller, pos := t.a, t.b.Pos
	callee := t.activate(c.method)
	t.enterMethod(c.args)
	t.translateBody(callee)
	t.a, t.b.Pos, t.b.Block = caller, pos, nil
	if exception := t.gather(callee.unwinds); exception != nil {
		t.throw(exception)
	}
	return t.gather(callee.returns)
}

// dispatch makes a virtual or interface call on a receiver, not null, that must be an instance of the named class.
func (t *Translator) dispatch(c call, named *layout.Class) *ssa.Value {
	m, receiver := c.method, c.args[0]
	if named == nil {
		named = m.Holder.Get()
	}
	if m.DispatchIndex < 0 || m.Access.Has(layout.AccFinal|layout.AccPrivate) {
		if named.IsInterface() {
			t.guard(t.instanceOf(receiver, named), ssa.ReasonNone)
		}
		return t.direct(c)
	}
	known, exact := t.classOf(receiver)
	if known == nil || !known.IsSubtypeOf(named) {
		known, exact = named, !named.IsInterface() && t.world.IsLeaf(symbolOf(named))
	}
	if exact {
		if target := t.oracle.Select(known, m); target != nil {
			return t.direct(call{target, c.args})
		}
		return t.dynamicCall(c, named)
	}
	if !known.IsInterface() {
		if target := t.oracle.UniqueMethod(known, m); target != nil {
			return t.uniqueCall(call{target, c.args})
		}
	}
	return t.profiledCall(c, known, named)
}

// uniqueCall calls the one method that the receiver can select, which shows it to be an instance of that method's class.
func (t *Translator) uniqueCall(c call) *ssa.Value {
	if test := t.instanceOf(c.args[0], c.method.Holder.Get()); t.b.Answer(test) == ssa.Maybe {
		t.b.Assume(test)
	}
	return t.direct(c)
}

// dynamicCall selects the method at run time. Selection checks the receiver only against the interface that declares the method.
func (t *Translator) dynamicCall(c call, named *layout.Class) *ssa.Value {
	if named.IsInterface() && named != c.method.Holder.Get() {
		t.guard(t.instanceOf(c.args[0], named), ssa.ReasonNone)
	}
	if c.method.Holder.Get().IsInterface() {
		return t.emitCall(ssa.OpCallInterface, c)
	}
	return t.emitCall(ssa.OpCallVirtual, c)
}

// A receiverCase is a class that a call's receiver has been seen to have.
type receiverCase struct {
	TypeCount
	target *layout.Method
}

// The share of a call's receivers that a class needs to be tested for, and that all the tested ones need together.
const (
	minClassShare = 0.02
	minTotalShare = 0.6
)

// receiverCases returns the classes worth testing for, how many receivers there were in all, and whether those were all the classes.
func (t *Translator) receiverCases(c call, known *layout.Class, cases []receiverCase) (_ []receiverCase, total int64, complete bool) {
	profile := t.oracle.Types(t.a.method, t.a.in.BCI)
	total, complete = profile.Other, profile.Other == 0
	for _, row := range profile.Rows {
		if row.Class != nil && row.Class.IsSubtypeOf(known) && t.b.Answer(t.hasClass(c.args[0], row.Class)) != ssa.No {
			cases = append(cases, receiverCase{row, t.oracle.Select(row.Class, c.method)})
			total += row.Count
		}
	}
	seen, covered := len(cases), int64(0)
	cases = slices.DeleteFunc(cases, func(r receiverCase) bool {
		return r.target == nil || !(complete && seen <= 2) && float32(r.Count) < minClassShare*float32(total)
	})
	for _, r := range cases {
		covered += r.Count
	}
	if float32(covered) < minTotalShare*float32(total) {
		return nil, total, false
	}
	return cases, total, complete && len(cases) == seen && total >= matureCount
}

// profiledCall tests the receiver for the classes that it has had.
func (t *Translator) profiledCall(c call, known, named *layout.Class) *ssa.Value {
	cases, total, complete := t.receiverCases(c, known, make([]receiverCase, 0, MaxProfiledTypes))
	if len(cases) != 1 && known.IsInterface() && !t.lost(ssa.ReasonClassCheck) {
		if target := t.oracle.UniqueMethod(known, c.method); target != nil {
			t.guard(t.instanceOf(c.args[0], known), ssa.ReasonClassCheck)
			return t.uniqueCall(call{target, c.args})
		}
	}
	if len(cases) > 1 && t.b.Block.Freq < warmFrequency {
		cases = nil
	}
	complete = complete && len(cases) > 0 && !t.lost(ssa.ReasonTypeProfile)
	matches := make([]outcome, 0, MaxProfiledTypes)
	for i, r := range cases {
		test := t.hasClass(c.args[0], r.Class)
		if complete && i == len(cases)-1 {
			t.guard(test, ssa.ReasonTypeProfile)
			matches = append(matches, outcome{block: t.b.Suspend()})
			break
		}
		yes, no := t.b.Branch(test, (float32(r.Count)+0.5)/(float32(total)+1))
		total -= r.Count
		matches = append(matches, outcome{block: yes})
		t.b.Resume(no)
	}
	results := make([]outcome, 0, MaxProfiledTypes+1)
	if t.b.Block != nil {
		results = t.suspend(results, t.dynamicCall(c, named))
	}
	return t.gather(t.callCases(c, cases, matches, results))
}

// callCases calls each case's target in the block where it matched, once for all the cases that share a target.
func (t *Translator) callCases(c call, cases []receiverCase, matches, results []outcome) []outcome {
	for i, r := range cases {
		if slices.ContainsFunc(cases[:i], func(earlier receiverCase) bool { return earlier.target == r.target }) {
			continue
		}
		same := make([]outcome, 0, MaxProfiledTypes)
		for j := i; j < len(cases); j++ {
			if cases[j].target == r.target {
				same = append(same, matches[j])
			}
		}
		t.gather(same)
		results = t.suspend(results, t.uniqueCall(call{r.target, c.args}))
	}
	return results
}

// polymorphic calls the target of invokeBasic or linkTo*, if its handle or member is constant.
func (t *Translator) polymorphic(c call) (result *ssa.Value, done bool) {
	name, last := c.method.Name.Get().String(), len(c.args)-1
	var target *layout.Method
	switch {
	case name == "invokeBasic" && c.args[0].Op == ssa.OpConstObject:
		target = t.oracle.HandleTarget(c.args[0].Sym)
	case name != "invokeBasic" && name != "linkToNative" && c.args[last].Op == ssa.OpConstObject:
		target, c.args = t.oracle.MemberTarget(c.args[last].Sym), c.args[:last]
	}
	if target == nil || target.Result.OnStack() != c.method.Result.OnStack() && c.method.Result != bytecode.Void || !fits(target, c.args) {
		return nil, false
	}
	if c.method = target; !target.IsStatic() {
		t.checkNull(c.args[0])
	}
	if !target.IsStatic() && (name == "linkToVirtual" || name == "linkToInterface") {
		return t.dispatch(c, nil), true
	}
	return t.direct(c), true
}

// fits reports whether the arguments have the types of m's parameters.
func fits(m *layout.Method, args []*ssa.Value) bool {
	if !m.IsStatic() {
		if len(args) == 0 || args[0].Type != ssa.Ref {
			return false
		}
		args = args[1:]
	}
	for kind := range bytecode.ParameterKinds(m.Descriptor.Get().String()) {
		if len(args) == 0 || args[0].Type != typeOf(kind).Widened() {
			return false
		}
		args = args[1:]
	}
	return len(args) == 0
}
