package verify_test

import (
	"errors"
	"strings"
	"testing"

	. "cortado/frontend/bytecode" // so that the cases read as assembly
	"cortado/frontend/classfile"
)

// A body is the code of a method with two operands and three locals; by default of "static void f(int, String)".
type body struct {
	Assembler
	class    *classfile.Builder
	stackMap []byte
}

func (b *body) call(op Op, class, name, descriptor string) {
	b.EmitIndex(op, b.class.Member(classfile.TagMethodref, class, name, descriptor))
}

func (b *body) newObject(class string) { b.EmitIndex(New, b.class.Class(class)) }

func (b *body) superConstructor() {
	b.call(Invokespecial, classfile.ObjectName, classfile.Constructor, "()V")
}

func raw(ops ...Op) func(*body) { return func(b *body) { b.Emit(ops...) } }

// branchWith branches to the next instruction, for which the stack map has the frame.
func branchWith(frame ...byte) func(*body) {
	return func(b *body) {
		b.Emit(Iload0, Ifeq, 0, 3, Return)
		b.stackMap = append([]byte{0, 1}, frame...)
	}
}

const accepted = ""

// A testCase gives a part of the message for version 61, and for version 49 if that differs.
type testCase struct {
	name        string
	write       func(*body)
	want, old   string
	oldAccepts  bool
	constructor bool
}

var cases = []testCase{
	{name: "control", write: raw(Iconst1, Iconst2, Iadd, Pop, Return)},
	{name: "underflow", write: raw(Iconst1, Iadd, Return), want: "underflow"},
	{name: "overflow", write: raw(Iconst1, Lconst1, Return), want: "overflow"},
	{name: "int as reference", write: raw(Iconst1, Monitorenter, Return), want: "Bad type on operand stack"},
	{name: "reference as int", write: raw(Aload1, Ineg, Return), want: "'java/lang/String' is not assignable to integer"},
	{name: "half a long", write: raw(Lconst1, Pop, Return), want: "category1"},
	{name: "swap a long", write: raw(Lconst1, Swap, Return), want: "category1"},
	{name: "long overwritten", write: raw(Lconst1, Lstore0, Iconst1, Istore1, Lload0, Return), want: "Bad local variable type"},
	{name: "unset local", write: raw(Iload2, Return), want: "Bad local variable type"},
	{name: "local out of range", write: raw(Lconst1, Lstore2, Return), want: "Illegal local variable number"},
	{name: "increment a reference", write: raw(Iinc, 1, 1, Return), want: "Bad local variable type"},
	{name: "wrong return", write: raw(Iconst1, Ireturn), want: "does not expect a return value"},
	{name: "throw a string", write: raw(Aload1, Athrow), want: "java/lang/Throwable"},
	{name: "length of a string", write: raw(Aload1, Arraylength, Return), want: "arraylength"},
	{name: "wrong element", write: raw(Iconst1, Newarray, 8, Iconst0, Iaload, Return), want: "an array of int"},
	{name: "boolean element", write: raw(Iconst1, Newarray, 4, Iconst0, Baload, Return)},
	{name: "no such array type", write: raw(Iconst1, Newarray, 3, Return), want: "Illegal primitive array type"},
	{name: "no such opcode", write: raw(0xed, Return), want: "Bad instruction"},
	{name: "wide nop", write: raw(Wide, Nop, 0, 0, Return), want: "Bad instruction"},
	{name: "off the end", write: raw(Iconst1, Pop), want: "falls through code end", old: "Falling off the end"},
	{name: "cut instruction", write: raw(Nop, Sipush, 1), want: "Bad instruction"},
	{name: "into an instruction", write: raw(Goto, 0, 4, Sipush, Return, Return, Return), want: "Illegal target"},
	{name: "before the start", write: raw(Goto, 0xff, 0xff, Return), want: "Illegal target"},
	{name: "growing stack", write: raw(Iconst1, Goto, 0xff, 0xff), want: "Expecting a stackmap frame", old: "sizes differ"},
	{name: "constant out of range", write: raw(Ldc, 200, Return), want: "Illegal constant pool index 200"},
	{name: "subroutine", write: raw(Jsr, 0, 4, Return, Astore2, Ret, 2), want: "Bad instruction", oldAccepts: true},
	{name: "recursive subroutine", write: raw(Jsr, 0, 4, Return, Astore2, Jsr, 0xff, 0xff, Ret, 2), want: "Bad instruction", old: "Bad subroutine"},
	{name: "address overwritten", write: raw(Jsr, 0, 4, Return, Astore2, Iconst0, Istore2, Ret, 2), want: "Bad instruction", old: "Bad local variable type"},
	{name: "ret to an int", write: raw(Ret, 0), want: "Bad instruction", old: "Bad subroutine"},
	{name: "right map", write: branchWith(4)},
	{name: "chopped map", write: branchWith(250, 0, 4)},
	{name: "wrong primitive in map", write: branchWith(255, 0, 4, 0, 1, 2, 0, 0), want: "Inconsistent stackmap frames", oldAccepts: true},
	{name: "unset local in map", write: branchWith(252, 0, 4, 1), want: "locals[2]", oldAccepts: true},
	{name: "extra operand in map", write: branchWith(64+4, 1), want: "sizes differ", oldAccepts: true},
	{name: "map inside an instruction", write: branchWith(2), want: "bad offset", oldAccepts: true},
	{name: "cut map", write: branchWith(255, 0), want: "StackMapTable format error", oldAccepts: true},
	{name: "uninitialised receiver", want: "uninitialized 0", write: func(b *body) {
		b.newObject(classfile.ObjectName)
		b.call(Invokevirtual, classfile.ObjectName, "hashCode", "()I")
		b.Emit(Return)
	}},
	{name: "initialised twice", want: "Bad operand type when invoking <init>", write: func(b *body) {
		b.newObject(classfile.ObjectName)
		b.Emit(Dup)
		b.superConstructor()
		b.superConstructor()
		b.Emit(Return)
	}},
	{name: "another class's constructor", want: "Call to wrong <init>", write: func(b *body) {
		b.newObject("java/lang/String")
		b.superConstructor()
		b.Emit(Return)
	}},
	{name: "protected method of another object", want: "protected", write: func(b *body) {
		b.Emit(Aload1)
		b.call(Invokevirtual, classfile.ObjectName, "finalize", "()V")
		b.Emit(Return)
	}},
	{name: "handler sees a changed local", want: "Expecting a stackmap frame", old: "Bad local variable type", write: func(b *body) {
		start := b.Here()
		b.Emit(Iconst0, Istore1, Return)
		b.Catch(start, b.Here(), b.Here(), 0)
		b.Emit(Aload1, Return)
	}},
	{name: "catch a string", want: "not a subclass of Throwable", write: func(b *body) {
		start := b.Here()
		b.Emit(Return)
		b.Catch(start, b.Here(), start, b.class.Class("java/lang/String"))
	}},
	{name: "constructor without super", constructor: true, write: raw(Return), want: "must call super()"},
	{name: "constructor", constructor: true, write: func(b *body) {
		b.Emit(Aload0)
		b.superConstructor()
		b.Emit(Return)
	}},
}

func (c testCase) build(t testing.TB, major uint16) []byte {
	t.Helper()
	b := body{class: classfile.NewBuilder(major, "Sample", classfile.ObjectName)}
	c.write(&b)
	code, err := b.class.Code(&b.Assembler, 2, 3, b.class.Attribute(classfile.AttrStackMapTable, b.stackMap))
	if err != nil {
		t.Fatal(err)
	}
	if c.constructor {
		b.class.AddMethod(classfile.Public, classfile.Constructor, "()V", code)
	} else {
		b.class.AddMethod(classfile.Static, "f", "(ILjava/lang/String;)V", code)
	}
	return b.class.Bytes()
}

func (l *library) expect(t *testing.T, data []byte, want string) {
	t.Helper()
	var file classfile.File
	if err := errors.Join(file.Parse(data, classfile.Options{}), file.Check()); err != nil {
		t.Fatal(err)
	}
	err := l.verify(&file)
	if (err == nil) != (want == accepted) || err != nil && !strings.Contains(err.Error(), want) {
		t.Errorf("version %d: got %v, want %q", file.Major, err, want)
	}
}

func TestCases(t *testing.T) {
	l := openLibrary(t)
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			old := c.old
			if old == "" && !c.oldAccepts {
				old = c.want
			}
			l.expect(t, c.build(t, classfile.Java17), c.want)
			l.expect(t, c.build(t, classfile.Java6), old) // by failing over
			l.expect(t, c.build(t, classfile.Java5), old)
		})
	}
}

func TestHugeFramesAreRefused(t *testing.T) {
	class := classfile.NewBuilder(classfile.Java5, "Sample", classfile.ObjectName)
	var a Assembler
	a.Emit(Iconst0)
	a.EmitLocal(Istore, 65000)
	for range 20000 {
		a.Emit(Goto, 0, 3)
	}
	a.Emit(Return)
	code, err := class.Code(&a, 1, 65535)
	if err != nil {
		t.Fatal(err)
	}
	class.AddMethod(classfile.Static, "f", "()V", code)
	openLibrary(t).expect(t, class.Bytes(), "too complex")
}
