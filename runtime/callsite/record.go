package callsite

import (
	"slices"
	"strings"

	"cortado/frontend/bytecode"
	"cortado/frontend/classfile"
	"cortado/runtime/class"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

var getSimpleName = thread.Method{Class: "java/lang/Class", Name: "getSimpleName", Descriptor: "()" + stringType}

// A record writes the equals, hashCode or toString method of a record class, whose instance is in local 0.
type record struct {
	*writer
	holder string
	fields []*layout.Field
}

func (s *site) recordMethod() class.Linkage {
	const firstGetter = 2
	s.requireHost()
	r := record{holder: s.from.Name.Get().String()}
	require(s.text(0, classfile.TagClass) == r.holder)
	for i := firstGetter; i < s.arguments.Len(); i++ {
		handle := s.argument(i, classfile.TagMethodHandle)
		holder, name, descriptor := s.pool.Member(s.pool.Second(handle))
		f := s.LookupField(s.from, name, descriptor)
		require(classfile.HandleKind(s.pool.First(handle)) == classfile.GetField && holder == r.holder)
		require(f != nil && !f.IsStatic() && f.Holder.Get() == s.from)
		s.resolve(descriptor)
		r.fields = append(r.fields, f)
	}
	r.writer = newWriter(r.holder + "$$" + s.name)
	switch own, names := s.from.Descriptor(), s.text(1, classfile.TagString); s.name + s.descriptor {
	case "equals(" + own + objectType + ")Z":
		r.writeEquals()
	case "hashCode(" + own + ")I":
		r.writeHashCode()
	case "toString(" + own + ")" + stringType:
		labels := strings.FieldsFunc(names, func(r rune) bool { return r == ';' })
		require(len(labels) == len(r.fields) && strings.Join(labels, ";") == names)
		r.writeToString(thread.ModifiedUTF8(getSimpleName.Call(s.thread, thread.Ref(s.from.MirrorObject())).Object(s.thread)), labels)
	default:
		require(false)
	}
	r.adapter(s.descriptor, 5)
	return class.Linkage{Adapter: adapterOf(s.define(r.writer))}
}

func (r record) get(local int, f *layout.Field) {
	r.load(bytecode.Ref, local)
	r.field(bytecode.Getfield, r.holder, f.Name.Get().String(), f.Descriptor.Get().String())
}

// writeEquals compares the last field first, as the JDK does.
func (r record) writeEquals() {
	same, different := r.code.NewLabel(), r.code.NewLabel()
	r.code.Emit(bytecode.Aload0, bytecode.Aload1)
	r.code.EmitBranch(bytecode.IfAcmpeq, same)
	r.code.Emit(bytecode.Aload1)
	r.withClass(bytecode.Instanceof, r.holder)
	r.code.EmitBranch(bytecode.Ifeq, different)
	r.code.Emit(bytecode.Aload1)
	r.withClass(bytecode.Checkcast, r.holder)
	r.store(bytecode.Ref, 1)
	for _, f := range slices.Backward(r.fields) {
		r.get(0, f)
		r.get(1, f)
		r.compare(f, different)
	}
	r.code.Bind(same)
	r.code.Emit(bytecode.Iconst1, bytecode.Ireturn)
	r.code.Bind(different)
	r.code.Emit(bytecode.Iconst0, bytecode.Ireturn)
}

// compare pops both values of a field, and branches if they differ.
func (r record) compare(f *layout.Field, different bytecode.Label) {
	switch letter := string(f.Kind.Letter()); f.Kind {
	case bytecode.Ref:
		same := r.code.NewLabel()
		r.code.EmitBranch(bytecode.IfAcmpeq, same)
		r.get(0, f)
		r.code.EmitBranch(bytecode.Ifnull, different)
		r.get(0, f)
		r.get(1, f)
		r.call(bytecode.Invokevirtual, objectClass, "equals", "("+objectType+")Z")
		r.code.EmitBranch(bytecode.Ifeq, different)
		r.code.Bind(same)
	case bytecode.Float, bytecode.Double:
		r.call(bytecode.Invokestatic, class.BoxName(f.Kind), "compare", "("+letter+letter+")I")
		r.code.EmitBranch(bytecode.Ifne, different)
	case bytecode.Long:
		r.code.Emit(bytecode.Lcmp)
		r.code.EmitBranch(bytecode.Ifne, different)
	default:
		r.code.EmitBranch(bytecode.IfIcmpne, different)
	}
}

func (r record) writeHashCode() {
	const multiplier = 31
	r.code.Emit(bytecode.Iconst0)
	for _, f := range r.fields {
		r.pushInt(multiplier)
		r.code.Emit(bytecode.Imul)
		r.get(0, f)
		next := r.code.NewLabel()
		if f.Kind == bytecode.Ref {
			r.code.EmitBranch(bytecode.Ifnull, next)
			r.get(0, f)
			r.call(bytecode.Invokevirtual, objectClass, "hashCode", "()I")
		} else {
			r.call(bytecode.Invokestatic, class.BoxName(f.Kind), "hashCode", "("+string(f.Kind.Letter())+")I")
		}
		r.code.Emit(bytecode.Iadd)
		r.code.Bind(next)
	}
	r.leave(bytecode.Int)
}

func (r record) writeToString(simpleName string, labels []string) {
	const builder = "java/lang/StringBuilder"
	add := func(descriptor string) {
		r.call(bytecode.Invokevirtual, builder, "append", "("+descriptor+")L"+builder+";")
	}
	r.withClass(bytecode.New, builder)
	r.code.Emit(bytecode.Dup)
	r.call(bytecode.Invokespecial, builder, "<init>", "()V")
	text := simpleName + "["
	for i, f := range r.fields {
		r.pushText(text + labels[i] + "=")
		add(stringType)
		r.get(0, f)
		add(printedType(f.Kind))
		text = ", "
	}
	r.pushText(strings.TrimSuffix(text, ", ") + "]")
	add(stringType)
	r.call(bytecode.Invokevirtual, builder, "toString", "()"+stringType)
	r.leave(bytecode.Ref)
}
