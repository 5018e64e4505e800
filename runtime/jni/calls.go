package jni

import (
	"cortado/frontend/bytecode"
	"cortado/runtime/class"
	"cortado/runtime/layout"
	"cortado/runtime/libc"
	"cortado/runtime/thread"
)

// A form is how C passes the arguments of a Java method.
type form int

const (
	formEllipsis form = iota
	formList          // a va_list
	formArray         // of jvalue
	numForms
)

// An argumentList is a va_list. An array of jvalue is read as one whose registers are used up.
type argumentList struct {
	integer, float uint32 // offsets in registers
	stack          libc.Address
	registers      libc.Address
}

const (
	integersEnd = uint32(layout.JNICallFloats)
	floatsEnd   = uint32(layout.JNICallStack)
	floatSize   = 16
)

func (c call) argumentList(f form, position int) argumentList {
	switch f {
	case formEllipsis:
		return argumentList{uint32(position+1) * layout.SlotSize, integersEnd, libc.Address(c.record.Stack), addressOf(c.record)}
	case formList:
		return *libc.Pointer[argumentList](c.address(position))
	}
	return argumentList{integersEnd, floatsEnd, c.address(position), 0}
}

func (l *argumentList) next(kind bytecode.Kind) thread.Value {
	place, isFloat := l.stack, kind == bytecode.Float || kind == bytecode.Double
	switch {
	case isFloat && l.float < floatsEnd:
		place, l.float = l.registers+libc.Address(l.float), l.float+floatSize
	case !isFloat && l.integer < integersEnd:
		place, l.integer = l.registers+libc.Address(l.integer), l.integer+layout.SlotSize
	default:
		l.stack += layout.SlotSize
	}
	return *libc.Pointer[thread.Value](place)
}

// narrow makes a word from C a Java value. Outside an array, C has widened a float to a double.
func (c call) narrow(kind bytecode.Kind, word thread.Value, f form) thread.Value {
	switch kind {
	case bytecode.Boolean:
		return thread.Bool(uint8(word) != 0)
	case bytecode.Byte:
		return thread.Int(int32(int8(word)))
	case bytecode.Char:
		return thread.Value(uint16(word))
	case bytecode.Short:
		return thread.Int(int32(int16(word)))
	case bytecode.Long, bytecode.Double:
		return word
	case bytecode.Ref:
		return thread.Ref(c.resolve(reference(word)))
	case bytecode.Float:
		if f != formArray {
			return thread.Float(float32(word.Double()))
		}
	}
	return thread.Int(word.Int())
}

// invoke calls exactly m, with the arguments that start at a position.
func (c call) invoke(m *layout.Method, receiver *layout.Object, f form, position int) thread.Value {
	values, list := make([]thread.Value, 0, 16), c.argumentList(f, position)
	if !m.IsStatic() {
		values = append(values, thread.Ref(c.t.NonNull(receiver)))
	}
	if int(m.ArgumentSlots) > len(values) {
		for kind := range bytecode.ParameterKinds(m.Descriptor.Get().String()) {
			values = append(values, c.narrow(kind, list.next(kind), f))
		}
	}
	result, exception := c.t.TryCall(m, values...)
	switch {
	case exception != nil:
		c.env.Pending = exception.Ref()
		return 0
	case m.Result == bytecode.Ref:
		return c.local(result.Object(c.t))
	}
	return result
}

func (c call) callVirtual(f form) thread.Value {
	m, receiver := c.method(1), c.t.NonNull(c.object(0))
	if m.DispatchIndex != layout.NoDispatch && m.Holder.Get() != receiver.Class() {
		m = class.Of(c.t).SelectMethod(c.t, receiver.Class(), m)
	}
	return c.invoke(m, c.object(0), f, 2)
}

func (c call) allocObject() thread.Value { return c.local(class.Of(c.t).Instantiate(c.t, c.class(0))) }

func (c call) newObject(f form) thread.Value {
	instance, before := c.allocObject(), c.env.Pending != 0
	if c.invoke(c.method(1), c.resolve(reference(instance)), f, 2); c.env.Pending != 0 && !before {
		return 0
	}
	return instance
}
