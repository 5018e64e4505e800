package callsite

import (
	"strings"

	"cortado/frontend/bytecode"
	"cortado/frontend/classfile"
	"cortado/runtime/class"
)

const (
	objectClass = "java/lang/Object"
	stringClass = "java/lang/String"
	objectType  = "L" + objectClass + ";"
	stringType  = "L" + stringClass + ";"
)

// A writer writes a class, one method at a time. The code is not verified, so it has no stack maps.
type writer struct {
	*classfile.Builder
	code bytecode.Assembler
	name string
}

func newWriter(name string) *writer {
	w := &writer{Builder: classfile.NewBuilder(classfile.Java17, name, objectClass), name: name}
	w.Flags = classfile.Final | classfile.Super | classfile.Synthetic
	return w
}

// method declares a method with the code written since the last one. Its extra slots are the most that it needs on the
// stack, and in locals beyond its parameters.
func (w *writer) method(flags classfile.Flags, name, descriptor string, extraSlots int) {
	code, err := w.Code(&w.code, uint16(extraSlots), uint16(1+bytecode.ParameterSlots(descriptor)+extraSlots))
	require(err == nil)
	w.AddMethod(flags, name, descriptor, code)
	w.code = bytecode.Assembler{Code: w.code.Code[:0]}
}

// adapter is method for what the call site calls, which must be the last in its class.
func (w *writer) adapter(descriptor string, extraSlots int) {
	w.method(classfile.Static|classfile.Private, class.AdapterName, descriptor, extraSlots)
}

// ofKind returns the form for a kind of the opcode that loads, stores or returns an int.
func ofKind(forInt bytecode.Op, kind bytecode.Kind) bytecode.Op {
	return forInt + bytecode.Op(kind.OnStack()-bytecode.Int)
}

func kindOf(descriptor string) bytecode.Kind { return bytecode.KindOf(descriptor[0]) }

// load pushes a local, and returns the next one.
func (w *writer) load(kind bytecode.Kind, local int) int {
	w.code.EmitLocal(ofKind(bytecode.Iload, kind), uint16(local))
	return local + kind.Slots()
}

func (w *writer) store(kind bytecode.Kind, local int) {
	w.code.EmitLocal(ofKind(bytecode.Istore, kind), uint16(local))
}

func (w *writer) leave(kind bytecode.Kind) {
	if kind == bytecode.Void {
		w.code.Emit(bytecode.Return)
	} else {
		w.code.Emit(ofKind(bytecode.Ireturn, kind))
	}
}

func (w *writer) pushInt(value int) { w.code.EmitIndex(bytecode.Sipush, uint16(value)) }

func (w *writer) pushText(text string) { w.code.EmitIndex(bytecode.LdcW, w.StringConstant(text)) }

func (w *writer) withClass(op bytecode.Op, name string) { w.code.EmitIndex(op, w.Class(name)) }

func (w *writer) field(op bytecode.Op, holder, name, descriptor string) {
	w.code.EmitIndex(op, w.Member(classfile.TagFieldref, holder, name, descriptor))
}

// call invokes a method of a class.
func (w *writer) call(op bytecode.Op, holder, name, descriptor string) {
	w.invoke(op, classfile.TagMethodref, holder, name, descriptor)
}

func (w *writer) invoke(op bytecode.Op, tag classfile.Tag, holder, name, descriptor string) {
	w.code.EmitIndex(op, w.Member(tag, holder, name, descriptor))
	if op == bytecode.Invokeinterface {
		w.code.Emit(bytecode.Op(1+bytecode.ParameterSlots(descriptor)), 0)
	}
}

func (w *writer) box(kind bytecode.Kind) {
	box := class.BoxName(kind)
	w.call(bytecode.Invokestatic, box, "valueOf", "("+string(kind.Letter())+")L"+box+";")
}

func (w *writer) unbox(kind bytecode.Kind) {
	w.call(bytecode.Invokevirtual, class.BoxName(kind), kind.String()+"Value", "()"+string(kind.Letter()))
}

// widen converts a primitive to one that it can be widened to.
func (w *writer) widen(from, to bytecode.Kind) {
	switch [...]bytecode.Kind{from.OnStack(), to.OnStack()} {
	case [...]bytecode.Kind{bytecode.Int, bytecode.Long}:
		w.code.Emit(bytecode.I2l)
	case [...]bytecode.Kind{bytecode.Int, bytecode.Float}:
		w.code.Emit(bytecode.I2f)
	case [...]bytecode.Kind{bytecode.Int, bytecode.Double}:
		w.code.Emit(bytecode.I2d)
	case [...]bytecode.Kind{bytecode.Long, bytecode.Float}:
		w.code.Emit(bytecode.L2f)
	case [...]bytecode.Kind{bytecode.Long, bytecode.Double}:
		w.code.Emit(bytecode.L2d)
	case [...]bytecode.Kind{bytecode.Float, bytecode.Double}:
		w.code.Emit(bytecode.F2d)
	}
}

// printedType returns the parameter type of the JDK's methods that turn a value of some kind into text.
func printedType(kind bytecode.Kind) string {
	switch kind {
	case bytecode.Byte, bytecode.Short:
		return "I"
	case bytecode.Ref:
		return objectType
	default:
		return string(kind.Letter())
	}
}

func methodDescriptor(parameters []string, result string) string {
	return "(" + strings.Join(parameters, "") + ")" + result
}
