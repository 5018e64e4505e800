package jit

import (
	"cortado/frontend/bytecode"
	"cortado/frontend/translate"
	"cortado/runtime/layout"
	"cortado/ssa"
)

// An oracle is a compilation's view of the VM. It logs every question that it answers. A question without an answer is
// not logged: the code that is made for it works whatever the answer becomes.
type oracle struct {
	inquiry
	worker      *worker
	history     *layout.History // of the method being compiled
	retirements int             // of the task
	answers     map[question]answer
	profiles    map[*layout.Method]savedProfile
	log         []fact
}

func (o *oracle) open(w *worker, k task) {
	m := k.method
	o.retirements = int(*k.retirements())
	o.inquiry.open(w.jit, w.thread)
	o.keep(m.Holder.Get())
	o.worker, o.history, o.log = w, historyOf(m), o.log[:0]
	if o.answers == nil {
		o.answers, o.profiles = map[question]answer{}, map[*layout.Method]savedProfile{}
	}
	clear(o.answers)
	clear(o.profiles)
}

func (o *oracle) ask(topic topic, subject, detail uint32) answer {
	f := fact{question: question{topic, subject, detail}}
	if a, asked := o.answers[f.question]; asked {
		return a
	}
	o.worker.holding(func() {
		f.answer = o.evaluate(f.question)
		f.mapRecords(func(s sort, id uint32) uint32 {
			o.keep(holderOf(o.jit.memory, s, id))
			return id
		})
	})
	if o.answers[f.question] = f.answer; f.known != 0 {
		o.log = append(o.log, f)
	}
	return f.answer
}

func (o *oracle) askConstant(topic topic, subject, detail uint32) (translate.Constant, bool) {
	a := o.ask(topic, subject, detail)
	if a.class != 0 {
		return translate.Constant{Object: ssa.Symbol(a.result), Class: o.class(a.class)}, true
	}
	return translate.Constant{Bits: int64(a.high)<<32 | int64(a.result)}, a.known != 0
}

// Class is part of translate.Resolver.
func (o *oracle) Class(m *layout.Method, index uint16) *layout.Class {
	return o.class(o.ask(topicClass, idOf(m.Holder.Get()), uint32(index)).result)
}

// Field is part of translate.Resolver.
func (o *oracle) Field(m *layout.Method, in bytecode.Instruction) *layout.Field {
	return o.field(o.ask(topicField, idOf(m), packInstruction(in)).result)
}

// Callee is part of translate.Resolver.
func (o *oracle) Callee(m *layout.Method, in bytecode.Instruction) (translate.Callee, bool) {
	a := o.ask(topicCallee, idOf(m), packInstruction(in))
	callee := translate.Callee{Method: o.method(a.result), Class: o.class(a.class)}
	if slot := a.high; slot != 0 {
		callee.Appendix, _ = o.askConstant(topicAppendix, idOf(m.Holder.Get()), slot)
	}
	return callee, callee.Method != nil
}

// Literal is part of translate.Resolver.
func (o *oracle) Literal(m *layout.Method, index uint16) (translate.Constant, bool) {
	return o.askConstant(topicLiteral, idOf(m.Holder.Get()), uint32(index))
}

// Declared is part of translate.Resolver.
func (o *oracle) Declared(from *layout.Class, descriptor string) *layout.Class {
	var c *layout.Class
	o.worker.holding(func() {
		if c = o.visible(from, descriptor); c != nil {
			o.keep(c)
		}
	})
	if c == nil || o.ask(topicDeclared, idOf(from), idOf(c)).known == 0 {
		return nil
	}
	return c
}

// ArrayOf is part of translate.Resolver.
func (o *oracle) ArrayOf(element *layout.Class) *layout.Class {
	return o.class(o.ask(topicArrayOf, idOf(element), 0).result)
}

// IsInitialized is part of translate.Hierarchy.
func (o *oracle) IsInitialized(c *layout.Class) bool {
	return o.ask(topicInitialized, idOf(c), 0).known != 0
}

// Select is part of translate.Hierarchy.
func (o *oracle) Select(c *layout.Class, m *layout.Method) *layout.Method {
	return o.method(o.ask(topicSelect, idOf(c), idOf(m)).result)
}

// UniqueMethod is part of translate.Hierarchy.
func (o *oracle) UniqueMethod(c *layout.Class, m *layout.Method) *layout.Method {
	return o.method(o.ask(topicUniqueMethod, idOf(c), idOf(m)).result)
}

// UniqueClass is part of translate.Hierarchy.
func (o *oracle) UniqueClass(c *layout.Class) *layout.Class {
	return o.class(o.ask(topicUniqueClass, idOf(c), 0).result)
}

// Static is part of translate.Constants.
func (o *oracle) Static(field *layout.Field) (translate.Constant, bool) {
	return o.askConstant(topicStatic, idOf(field), 0)
}

// Instance is part of translate.Constants.
func (o *oracle) Instance(object ssa.Symbol, field *layout.Field) (translate.Constant, bool) {
	return o.askConstant(topicInstance, uint32(object), idOf(field))
}

// Length is part of translate.Constants.
func (o *oracle) Length(array ssa.Symbol) int {
	return int(o.ask(topicLength, uint32(array), 0).result)
}

// Element is part of translate.Constants.
func (o *oracle) Element(array ssa.Symbol, index int) (translate.Constant, bool) {
	return o.askConstant(topicElement, uint32(array), uint32(index))
}

// Mirror is part of translate.Constants.
func (o *oracle) Mirror(c *layout.Class) translate.Constant {
	mirror, _ := o.askConstant(topicMirror, idOf(c), 0)
	return mirror
}

// Mirrored is part of translate.Constants.
func (o *oracle) Mirrored(mirror ssa.Symbol) *layout.Class {
	return o.class(o.ask(topicMirrored, uint32(mirror), 0).result)
}

// HandleTarget is part of translate.Constants.
func (o *oracle) HandleTarget(handle ssa.Symbol) *layout.Method {
	return o.method(o.ask(topicHandleTarget, uint32(handle), 0).result)
}

// MemberTarget is part of translate.Constants.
func (o *oracle) MemberTarget(member ssa.Symbol) *layout.Method {
	return o.method(o.ask(topicMemberTarget, uint32(member), 0).result)
}

// CallSiteTarget is part of translate.Constants.
func (o *oracle) CallSiteTarget(site ssa.Symbol) (translate.Constant, bool) {
	if o.history.Retargets >= maxRetargets {
		return translate.Constant{}, false
	}
	return o.askConstant(topicCallSiteTarget, uint32(site), 0)
}

// Depth is part of amd64.Symbols.
func (o *oracle) Depth(class ssa.Symbol) (depth uint8, isArray bool) {
	c := o.class(uint32(class))
	return c.Depth, c.IsArray()
}

// InterfaceSlot is part of amd64.Symbols.
func (o *oracle) InterfaceSlot(method ssa.Symbol) (holder ssa.Symbol, index int32) {
	m := o.method(uint32(method))
	return symbolOf(m.Holder.Get()), m.DispatchIndex
}
