package jit

import (
	"slices"

	"cortado/frontend/bytecode"
	"cortado/runtime/class"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
	"cortado/ssa"
)

// A topic is a kind of question that the compiler asks about the state of the VM.
type topic uint32

// The topics. Each is the method of translate.Oracle that has the same name.
const (
	topicClass topic = iota
	topicField
	topicCallee
	topicLiteral
	topicDeclared
	topicArrayOf
	topicInitialized
	topicSelect
	topicStatic
	topicInstance
	topicLength
	topicElement
	topicMirror
	topicMirrored
	topicHandleTarget
	topicMemberTarget
	topicAppendix
	// The answers to these can change, so they become assumptions.
	topicUniqueMethod
	topicUniqueClass
	topicCallSiteTarget
	numTopics
)

func (t topic) canChange() bool { return t >= topicUniqueMethod }

// A sort says what a number in a fact stands for.
type sort uint8

const (
	plain sort = iota // itself, or an object's symbol
	aClass
	aMethod
	aField
)

// topics gives the sorts of each topic's operands and of its result.
var topics = [numTopics]struct {
	name                    string
	subject, detail, result sort
}{
	topicClass:          {"a class is not resolved", aClass, plain, aClass},
	topicField:          {"a field is not resolved", aMethod, plain, aField},
	topicCallee:         {"a call is not linked", aMethod, plain, aMethod},
	topicLiteral:        {"a constant is not resolved", aClass, plain, plain},
	topicDeclared:       {"a class is not visible", aClass, aClass, plain},
	topicArrayOf:        {"an array class is missing", aClass, plain, aClass},
	topicInitialized:    {"a class is not initialised", aClass, plain, plain},
	topicSelect:         {"a call selects another method", aClass, aMethod, aMethod},
	topicStatic:         {"a static field has another value", aField, plain, plain},
	topicInstance:       {"a constant's field has another value", plain, aField, plain},
	topicLength:         {"a constant array has another length", plain, plain, plain},
	topicElement:        {"a constant array has another element", plain, plain, plain},
	topicMirror:         {"a class is another constant", aClass, plain, plain},
	topicMirrored:       {"a constant is another class", plain, plain, aClass},
	topicHandleTarget:   {"a method handle has another form", plain, plain, aMethod},
	topicMemberTarget:   {"a method handle has another target", plain, plain, aMethod},
	topicAppendix:       {"a call site is linked differently", aClass, plain, plain},
	topicUniqueMethod:   {"a method has been overridden", aClass, aMethod, aMethod},
	topicUniqueClass:    {"a class has been extended", aClass, plain, aClass},
	topicCallSiteTarget: {"a call site has another target", plain, plain, plain},
}

// A question is a topic with its operands. Classes, methods and fields appear as their IDs.
type question struct {
	topic           topic
	subject, detail uint32
}

// An answer is the zero answer if the question cannot be answered now.
type answer struct {
	known  uint32 // 1 or 0
	result uint32 // a record, an object's symbol or the low half of a primitive
	class  uint32 // the class of that object, or the class that a call names
	high   uint32 // the high half of a primitive, or the slot of a call's appendix
}

// A fact is a question that was answered. Code is right wherever all of its facts hold.
type fact struct {
	question
	answer
}

// mapRecords returns f with each class, method and field replaced by what change gives for it.
func (f fact) mapRecords(change func(sort, uint32) uint32) fact {
	sorts := &topics[f.topic]
	apply := func(s sort, n uint32) uint32 {
		if s == plain || n == 0 {
			return n
		}
		return change(s, n)
	}
	f.subject, f.detail = apply(sorts.subject, f.subject), apply(sorts.detail, f.detail)
	f.result, f.class = apply(sorts.result, f.result), apply(aClass, f.class)
	return f
}

// An inquiry answers the questions of one compilation, or of one check of saved code. While it is open, the objects
// and classes that it has told of stay alive. Its methods need the VM to be held.
type inquiry struct {
	jit     *JIT
	thread  *thread.Thread
	objects []layout.Ref // the object of each symbol, from 1
	mirrors []layout.Ref // of the classes that could be unloaded
	// eager lets it intern the strings that the code has not used yet in this run.
	eager bool
	// outdated says that a class has been redefined since it was opened.
	outdated bool
}

func (q *inquiry) open(j *JIT, t *thread.Thread) {
	q.jit, q.thread, q.objects, q.mirrors = j, t, q.objects[:0], q.mirrors[:0]
	j.mu.Lock()
	defer j.mu.Unlock()
	j.inquiries, q.outdated = append(j.inquiries, q), false
}

func (q *inquiry) close() {
	j := q.jit
	j.mu.Lock()
	defer j.mu.Unlock()
	j.inquiries = slices.DeleteFunc(j.inquiries, func(other *inquiry) bool { return other == q })
}

func (q *inquiry) class(id uint32) *layout.Class { return layout.ID[layout.Class](id).In(q.jit.memory) }
func (q *inquiry) field(id uint32) *layout.Field { return layout.ID[layout.Field](id).In(q.jit.memory) }

func (q *inquiry) method(id uint32) *layout.Method {
	return layout.ID[layout.Method](id).In(q.jit.memory)
}

func (q *inquiry) object(symbol uint32) *layout.Object {
	return q.jit.memory.Object(q.objects[symbol-1])
}

func idOf[T any](record *T) uint32 { return uint32(layout.IDOf(record)) }

// holderOf returns the class that a record is, or belongs to.
func holderOf(m layout.Memory, s sort, id uint32) *layout.Class {
	switch s {
	case aMethod:
		return layout.ID[layout.Method](id).In(m).Holder.Get()
	case aField:
		return layout.ID[layout.Field](id).In(m).Holder.Get()
	default:
		return layout.ID[layout.Class](id).In(m)
	}
}

// keep stops a class from being unloaded while the inquiry is open.
func (q *inquiry) keep(c *layout.Class) {
	if !c.IsPermanent() && !slices.Contains(q.mirrors, c.Mirror) {
		q.mirrors = append(q.mirrors, c.Mirror)
	}
}

func found[T any](record *T) answer {
	if record == nil {
		return answer{}
	}
	return answer{known: 1, result: idOf(record)}
}

func holds(condition bool) answer {
	if condition {
		return answer{known: 1}
	}
	return answer{}
}

func primitive(bits int64) answer {
	return answer{known: 1, result: uint32(bits), high: uint32(bits >> 32)}
}

// constant gives an object its symbol.
func (q *inquiry) constant(o *layout.Object) answer {
	if o == nil {
		return answer{known: 1}
	}
	i := slices.Index(q.objects, o.Ref())
	if i < 0 {
		i, q.objects = len(q.objects), append(q.objects, o.Ref())
	}
	return answer{known: 1, result: uint32(i + 1), class: idOf(o.Class())}
}

// evaluate answers a question from the VM as it is now. It never loads or initialises a class, nor runs Java code.
func (q *inquiry) evaluate(ask question) answer {
	subject, detail := ask.subject, ask.detail
	switch ask.topic {
	case topicInitialized:
		return holds(q.class(subject).IsInitialized())
	case topicSelect:
		return found(class.Select(q.class(subject), q.method(detail)))
	case topicUniqueMethod:
		return found(uniqueMethod(q.class(subject), q.method(detail), nil))
	case topicUniqueClass:
		return found(uniqueClass(q.class(subject), nil))
	case topicClass, topicField, topicCallee, topicAppendix, topicLiteral, topicDeclared, topicArrayOf:
		return q.resolve(ask)
	case topicMirror:
		return q.constant(q.class(subject).MirrorObject())
	case topicStatic:
		field := q.field(subject)
		if !field.Holder.Get().IsInitialized() {
			return answer{}
		}
		return q.loadField(field.Holder.Get().MirrorObject(), field)
	default:
		return q.inspect(q.object(subject), ask)
	}
}

var (
	handleForm     = thread.RefField{Class: "java/lang/invoke/MethodHandle", Name: "form"}
	formEntry      = thread.RefField{Class: "java/lang/invoke/LambdaForm", Name: "vmentry"}
	callSiteTarget = thread.RefField{Class: "java/lang/invoke/CallSite", Name: "target"}
)

// inspect answers a question about a constant object.
func (q *inquiry) inspect(o *layout.Object, ask question) answer {
	t := q.thread
	switch ask.topic {
	case topicInstance:
		if field := q.field(ask.detail); o.Class().IsSubtypeOf(field.Holder.Get()) {
			return q.loadField(o, field)
		}
	case topicLength:
		return primitive(int64(o.Len()))
	case topicElement:
		if c := o.Class(); int(ask.detail) < o.Len() {
			return unlessZero(q.load(o, layout.ArrayElements+ask.detail<<c.ElementShift, c.ElementKind))
		}
	case topicMirrored:
		return found(o.Mirrored())
	case topicHandleTarget:
		return q.memberTarget(formEntry.Get(t, handleForm.Get(t, o)))
	case topicMemberTarget:
		return q.memberTarget(o)
	case topicCallSiteTarget:
		return unlessZero(q.constant(callSiteTarget.Get(t, o)))
	default:
	}
	return answer{}
}

func (q *inquiry) memberTarget(member *layout.Object) answer {
	if member == nil {
		return answer{}
	}
	return found(q.method(uint32(q.jit.vm.Globals.MemberTarget.Get(member))))
}

// unlessZero withholds a value that may yet be replaced, so that no code depends on it.
func unlessZero(a answer) answer {
	if a == (answer{known: 1}) {
		return answer{}
	}
	return a
}

func (q *inquiry) loadField(o *layout.Object, field *layout.Field) answer {
	if field.Reassigned {
		return answer{}
	}
	a := q.load(o, field.Offset, field.Kind)
	if !field.Access.Has(layout.AccFinal) {
		return unlessZero(a)
	}
	return a
}

func (q *inquiry) load(o *layout.Object, offset uint32, kind bytecode.Kind) answer {
	switch kind {
	case bytecode.Ref:
		return q.constant(layout.RefOffset(offset).Get(o))
	case bytecode.Boolean:
		return primitive(int64(layout.Offset[byte](offset).Get(o)))
	case bytecode.Byte:
		return primitive(int64(layout.Offset[int8](offset).Get(o)))
	case bytecode.Char:
		return primitive(int64(layout.Offset[uint16](offset).Get(o)))
	case bytecode.Short:
		return primitive(int64(layout.Offset[int16](offset).Get(o)))
	case bytecode.Int, bytecode.Float:
		return primitive(int64(layout.Offset[int32](offset).Get(o)))
	default:
		return primitive(layout.Offset[int64](offset).Get(o))
	}
}

// symbolOf returns the symbol of a class or method.
func symbolOf[T layout.Class | layout.Method](record *T) ssa.Symbol { return ssa.Symbol(idOf(record)) }
