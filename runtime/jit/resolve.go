package jit

import (
	"cortado/frontend/bytecode"
	"cortado/frontend/classfile"
	"cortado/runtime/layout"
)

// packInstruction returns all that resolving needs of an instruction, so that equal ones in a method are asked about once.
func packInstruction(in bytecode.Instruction) uint32 {
	if in.Op == bytecode.Invokedynamic {
		return uint32(in.Op)<<16 | uint32(in.BCI)
	}
	return uint32(in.Op)<<16 | uint32(in.Index)
}

func unpackInstruction(m *layout.Method, packed uint32) bytecode.Instruction {
	if op := bytecode.Op(packed >> 16); op != bytecode.Invokedynamic {
		return bytecode.Instruction{Op: op, Index: uint16(packed)}
	}
	return bytecode.Decode(m.Bytecode.Slice(), int(uint16(packed)))
}

// resolve answers a question about a symbolic reference.
func (q *inquiry) resolve(ask question) answer {
	classes := q.jit.classes
	switch ask.topic {
	case topicClass:
		return found(classes.FindClass(q.class(ask.subject), uint16(ask.detail)))
	case topicField:
		m := q.method(ask.subject)
		return found(classes.FindField(m, unpackInstruction(m, ask.detail)))
	case topicCallee:
		m := q.method(ask.subject)
		call := classes.FindCall(m, unpackInstruction(m, ask.detail))
		a := found(call.Method)
		a.class, a.high = idOf(call.Class), uint32(call.Appendix)
		return a
	case topicAppendix:
		return q.constant(layout.RefOffset(ask.detail).Get(q.class(ask.subject).MirrorObject()))
	case topicLiteral:
		return q.literal(q.class(ask.subject), uint16(ask.detail))
	case topicDeclared:
		c := q.class(ask.detail)
		return holds(classes.FindLoaded(q.class(ask.subject).Loader.Get(), c.Name.Get().String()) == c)
	default:
		return found(classes.ArrayOf(q.thread, q.class(ask.subject)))
	}
}

func (q *inquiry) literal(from *layout.Class, index uint16) answer {
	c := q.jit.classes.FindConstant(from, index)
	if c.Kind == bytecode.Void && q.eager && from.Pool.Tag(index) == classfile.TagString {
		c = q.jit.classes.ResolveConstant(q.thread, from, index)
	}
	switch {
	case c.Kind == bytecode.Void:
		return answer{}
	case c.Kind == bytecode.Ref:
		return q.constant(c.Object(from))
	case c.Kind.Slots() == 2:
		return primitive(c.Bits.Long())
	}
	return primitive(int64(c.Bits.Int()))
}

// visible returns the loaded class that a field descriptor in class from stands for, or nil.
func (q *inquiry) visible(from *layout.Class, descriptor string) *layout.Class {
	if descriptor[0] == 'L' {
		descriptor = descriptor[1 : len(descriptor)-1]
	}
	return q.jit.classes.FindLoaded(from.Loader.Get(), descriptor)
}
