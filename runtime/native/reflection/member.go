package reflection

import (
	"cortado/frontend/bytecode"
	"cortado/frontend/classfile"
	"cortado/runtime/class"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

const (
	fieldClass       = "java/lang/reflect/Field"
	methodClass      = "java/lang/reflect/Method"
	constructorClass = "java/lang/reflect/Constructor"
	constructorName  = "<init>"
)

// memberFields names the fields that Field, Method and Constructor each declare, as far as they do.
type memberFields struct {
	class, array                                                     thread.Class
	holder, name, result, parameters, exceptions                     thread.RefField
	signature, annotations, parameterAnnotations, annotationDefaults thread.RefField
	slot, modifiers                                                  thread.Field[int32]
}

var (
	fields = memberFields{
		class: thread.Class{Name: fieldClass}, array: thread.Class{Name: "[L" + fieldClass + ";"},
		holder: thread.RefField{Class: fieldClass, Name: "clazz"}, name: thread.RefField{Class: fieldClass, Name: "name"},
		result:      thread.RefField{Class: fieldClass, Name: "type"},
		signature:   thread.RefField{Class: fieldClass, Name: "signature"},
		annotations: thread.RefField{Class: fieldClass, Name: "annotations"},
		slot:        thread.Field[int32]{Class: fieldClass, Name: "slot"}, modifiers: thread.Field[int32]{Class: fieldClass, Name: "modifiers"},
	}
	methods = memberFields{
		class: thread.Class{Name: methodClass}, array: thread.Class{Name: "[L" + methodClass + ";"},
		holder: thread.RefField{Class: methodClass, Name: "clazz"}, name: thread.RefField{Class: methodClass, Name: "name"},
		result:               thread.RefField{Class: methodClass, Name: "returnType"},
		parameters:           thread.RefField{Class: methodClass, Name: "parameterTypes"},
		exceptions:           thread.RefField{Class: methodClass, Name: "exceptionTypes"},
		signature:            thread.RefField{Class: methodClass, Name: "signature"},
		annotations:          thread.RefField{Class: methodClass, Name: "annotations"},
		parameterAnnotations: thread.RefField{Class: methodClass, Name: "parameterAnnotations"},
		annotationDefaults:   thread.RefField{Class: methodClass, Name: "annotationDefault"},
		slot:                 thread.Field[int32]{Class: methodClass, Name: "slot"}, modifiers: thread.Field[int32]{Class: methodClass, Name: "modifiers"},
	}
	constructors = memberFields{
		class: thread.Class{Name: constructorClass}, array: thread.Class{Name: "[L" + constructorClass + ";"},
		holder:               thread.RefField{Class: constructorClass, Name: "clazz"},
		parameters:           thread.RefField{Class: constructorClass, Name: "parameterTypes"},
		exceptions:           thread.RefField{Class: constructorClass, Name: "exceptionTypes"},
		signature:            thread.RefField{Class: constructorClass, Name: "signature"},
		annotations:          thread.RefField{Class: constructorClass, Name: "annotations"},
		parameterAnnotations: thread.RefField{Class: constructorClass, Name: "parameterAnnotations"},
		slot:                 thread.Field[int32]{Class: constructorClass, Name: "slot"},
		modifiers:            thread.Field[int32]{Class: constructorClass, Name: "modifiers"},
	}
	trustedFinal = thread.Field[bool]{Class: fieldClass, Name: "trustedFinal"}
)

// A filler sets the fields of a new object. Each value is computed, perhaps moving the object, before the object is looked up.
type filler struct {
	thread *thread.Thread
	object thread.Handle
}

func newFiller(t *thread.Thread, c *thread.Class) filler {
	return filler{t, t.Handle(t.NewInstance(c.Get(t)))}
}

func (f filler) set(field *thread.RefField, value *layout.Object) {
	field.Set(f.thread, f.object.Get(), value)
}

func bytesOrNull(t *thread.Thread, body []byte) *layout.Object {
	if body == nil {
		return nil
	}
	return t.NewBytes(body)
}

// signatureOrNull returns the text that a Signature attribute of c, or of one of its members, names.
func signatureOrNull(t *thread.Thread, c *layout.Class, body []byte) *layout.Object {
	if body == nil {
		return nil
	}
	return t.NewString(class.Of(t).Text(c, classfile.Index(body)))
}

// start makes a member and sets the fields that all three kinds have.
func (m *memberFields) start(t *thread.Thread, holder *layout.Class, slot int, access layout.Access, attribute func(string) []byte) filler {
	f := newFiller(t, &m.class)
	m.slot.Set(t, f.object.Get(), int32(slot))
	m.modifiers.Set(t, f.object.Get(), int32(access))
	f.set(&m.holder, holder.MirrorObject())
	f.set(&m.signature, signatureOrNull(t, holder, attribute(classfile.AttrSignature)))
	f.set(&m.annotations, bytesOrNull(t, attribute(classfile.AttrRuntimeVisibleAnnotations)))
	return f
}

// IsUnmodifiable reports whether reflection must refuse to change a field even when it has been made accessible.
func IsUnmodifiable(f *layout.Field) bool {
	return f.Access.Has(layout.AccFinal) && (f.IsStatic() || f.Holder.Get().Is(layout.ClassHidden|layout.ClassRecord))
}

// NewField returns a new java.lang.reflect.Field.
func NewField(t *thread.Thread, field *layout.Field) *layout.Object {
	s, holder := class.Of(t), field.Holder.Get()
	f := fields.start(t, holder, class.FieldIndex(field), field.Access, func(name string) []byte { return class.FieldAttribute(field, name) })
	f.set(&fields.name, s.InternText(t, field.Name.Get().String()))
	f.set(&fields.result, s.LoadType(t, holder, field.Descriptor.Get().String()).MirrorObject())
	trustedFinal.Set(t, f.object.Get(), IsUnmodifiable(field))
	return f.object.Get()
}

func isConstructor(m *layout.Method) bool { return m.Name.Get().String() == constructorName }

// NewExecutable returns a new java.lang.reflect.Method or Constructor.
func NewExecutable(t *thread.Thread, m *layout.Method) *layout.Object {
	s, holder, descriptor, kind := class.Of(t), m.Holder.Get(), m.Descriptor.Get().String(), &methods
	if isConstructor(m) {
		kind = &constructors
	}
	attribute := func(name string) []byte { return class.MethodAttribute(m, name) }
	f := kind.start(t, holder, class.MethodIndex(m), m.Access, attribute)
	types := make([]*layout.Class, 0, 8)
	for parameter := range bytecode.Parameters(descriptor) {
		types = append(types, s.LoadType(t, holder, parameter))
	}
	f.set(&kind.parameters, s.Mirrors(t, types))
	if kind == &methods {
		f.set(&kind.result, s.LoadType(t, holder, bytecode.ReturnType(descriptor)).MirrorObject())
		f.set(&kind.name, s.InternText(t, m.Name.Get().String()))
		f.set(&kind.annotationDefaults, bytesOrNull(t, attribute(classfile.AttrAnnotationDefault)))
	}
	types = types[:0]
	for index := range classfile.IndexList(attribute(classfile.AttrExceptions)).All() {
		types = append(types, s.ResolveClass(t, holder, index))
	}
	f.set(&kind.exceptions, s.Mirrors(t, types))
	f.set(&kind.parameterAnnotations, bytesOrNull(t, attribute(classfile.AttrRuntimeVisibleParameterAnnotations)))
	return f.object.Get()
}

// IsField reports whether a member is a java.lang.reflect.Field.
func IsField(member *layout.Object) bool { return member.Class().Name.Get().String() == fieldClass }

// FieldOf returns the field that a java.lang.reflect.Field stands for.
func FieldOf(t *thread.Thread, field *layout.Object) *layout.Field {
	return &fields.holder.Get(t, t.NonNull(field)).Mirrored().Fields.Slice()[fields.slot.Get(t, field)]
}

func kindOfExecutable(executable *layout.Object) *memberFields {
	if executable.Class().Name.Get().String() == methodClass {
		return &methods
	}
	return &constructors
}

// MethodOf returns the method that a java.lang.reflect.Method or Constructor stands for.
func MethodOf(t *thread.Thread, executable *layout.Object) *layout.Method {
	kind := kindOfExecutable(t.NonNull(executable))
	return &kind.holder.Get(t, executable).Mirrored().Methods.Slice()[kind.slot.Get(t, executable)]
}

// declared returns an array of the reflective objects of the members of c that are wanted.
func declared[T any](t *thread.Thread, c *layout.Class, kind *memberFields, members []T, wanted func(*T) bool,
	reflect func(*thread.Thread, *T) *layout.Object,
) *layout.Object {
	class.Of(t).Link(t, c)
	var chosen []*T
	for i := range members {
		if wanted(&members[i]) {
			chosen = append(chosen, &members[i])
		}
	}
	return t.NewFilledArray(kind.array.Get(t), len(chosen), func(i int) *layout.Object { return reflect(t, chosen[i]) })
}

//cortado:native java/lang/Class.getDeclaredFields0(Z)[Ljava/lang/reflect/Field;
func getDeclaredFields(t *thread.Thread, this *layout.Class, publicOnly bool) *layout.Object {
	return declared(t, this, &fields, this.Fields.Slice(), func(f *layout.Field) bool {
		return !f.Access.Has(layout.AccInjected) && (!publicOnly || f.Access.Has(layout.AccPublic))
	}, NewField)
}

//cortado:native java/lang/Class.getDeclaredMethods0(Z)[Ljava/lang/reflect/Method;
func getDeclaredMethods(t *thread.Thread, this *layout.Class, publicOnly bool) *layout.Object {
	return declared(t, this, &methods, this.Methods.Slice(), func(m *layout.Method) bool {
		return m.Name.Get().String()[0] != '<' && (!publicOnly || m.Access.Has(layout.AccPublic))
	}, NewExecutable)
}

//cortado:native java/lang/Class.getDeclaredConstructors0(Z)[Ljava/lang/reflect/Constructor;
func getDeclaredConstructors(t *thread.Thread, this *layout.Class, publicOnly bool) *layout.Object {
	return declared(t, this, &constructors, this.Methods.Slice(), func(m *layout.Method) bool {
		return isConstructor(m) && (!publicOnly || m.Access.Has(layout.AccPublic))
	}, NewExecutable)
}

//cortado:native jdk/internal/misc/Unsafe.objectFieldOffset0(Ljava/lang/reflect/Field;)J
func objectFieldOffset(t *thread.Thread, field *layout.Object) int64 {
	return int64(fieldOfKind(t, field, false).Offset)
}

//cortado:native jdk/internal/misc/Unsafe.staticFieldOffset0(Ljava/lang/reflect/Field;)J
func staticFieldOffset(t *thread.Thread, field *layout.Object) int64 {
	return int64(fieldOfKind(t, field, true).Offset)
}

//cortado:native jdk/internal/misc/Unsafe.staticFieldBase0(Ljava/lang/reflect/Field;)Ljava/lang/Object;
func staticFieldBase(t *thread.Thread, field *layout.Object) *layout.Object {
	return fieldOfKind(t, field, true).Holder.Get().MirrorObject()
}

func fieldOfKind(t *thread.Thread, field *layout.Object, static bool) *layout.Field {
	f := FieldOf(t, field)
	if f.IsStatic() != static {
		t.Throw(illegalArgument, "")
	}
	return f
}

//cortado:native jdk/internal/misc/Unsafe.objectFieldOffset1(Ljava/lang/Class;Ljava/lang/String;)J
func namedFieldOffset(t *thread.Thread, c *layout.Class, name *layout.Object) int64 {
	f := c.DeclaredField(thread.ModifiedUTF8(name))
	if f == nil {
		t.Throw("java/lang/InternalError", thread.GoString(name))
	}
	return int64(f.Offset)
}
