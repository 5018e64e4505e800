package jni

import (
	"slices"
	"strings"

	"cortado/runtime/class"
	"cortado/runtime/layout"
	"cortado/runtime/native/reflection"
	"cortado/runtime/thread"
)

var (
	systemLoader = thread.Method{Class: "java/lang/ClassLoader", Name: "getSystemClassLoader", Descriptor: "()Ljava/lang/ClassLoader;"}
	loadingClass = thread.Method{Class: librariesClass, Name: "getFromClass", Descriptor: "()Ljava/lang/Class;"}
	classModule  = thread.RefField{Class: "java/lang/Class", Name: "module"}
)

func (c call) mirror(of *layout.Class) thread.Value {
	if of == nil {
		return 0
	}
	return c.local(of.MirrorObject())
}

// loader returns the loader of the native method's class, or of the class that is loading a library, or else the system's.
func (c call) loader() *layout.Loader {
	var caller *layout.Method
	for f := range c.t.Frames {
		caller = f.Method
		break
	}
	if caller != nil && caller != c.hook {
		return caller.Holder.Get().Loader.Get()
	}
	if caller != nil {
		if from := loadingClass.Call(c.t).Class(c.t); from != nil {
			return from.Loader.Get()
		}
	}
	return class.Of(c.t).LoaderOf(c.t, systemLoader.Call(c.t).Object(c.t))
}

func (c call) findClass() thread.Value {
	name := c.text(0)
	if strings.HasPrefix(name, "L") && strings.HasSuffix(name, ";") { // not allowed, but libraries do it and HotSpot lets them
		name = name[1 : len(name)-1]
	}
	if name == "" || strings.Contains(name, ".") {
		c.t.Throw("java/lang/NoClassDefFoundError", name)
	}
	found := class.Of(c.t).Load(c.t, c.loader(), name)
	result := c.mirror(found)
	c.initialize(found)
	return result
}

func (c call) initialize(holder *layout.Class) *layout.Class {
	if !holder.IsArray() && !holder.Is(layout.ClassPrimitive) {
		c.vm.Classes.Initialize(c.t, holder)
	}
	return holder
}

func (c call) defineClass() thread.Value {
	classes := class.Of(c.t)
	definition := class.Definition{Loader: classes.LoaderOf(c.t, c.object(1)), Name: c.text(0)}
	return c.mirror(classes.Define(c.t, definition, slices.Clone(c.address(2).Bytes(max(c.int(3), 0)))))
}

func (c call) getSuperclass() thread.Value {
	if c.class(0).IsInterface() {
		return 0
	}
	return c.mirror(c.class(0).Super.Get())
}

func (c call) isAssignableFrom() thread.Value { return thread.Bool(c.class(0).IsSubtypeOf(c.class(1))) }
func (c call) getObjectClass() thread.Value   { return c.mirror(c.t.NonNull(c.object(0)).Class()) }
func (c call) getModule() thread.Value {
	return c.local(classModule.Get(c.t, c.class(0).MirrorObject()))
}

func (c call) isInstanceOf() thread.Value {
	return thread.Bool(c.object(0) == nil || c.object(0).Class().IsSubtypeOf(c.class(1)))
}

func (c call) methodID(static bool) thread.Value {
	holder, name, descriptor := c.initialize(c.class(0)), c.text(1), c.text(2)
	m := class.Of(c.t).LookupMethod(holder, name, descriptor)
	if m == nil || m.IsStatic() != static || name == "<init>" && m.Holder.Get() != holder {
		c.t.Throw("java/lang/NoSuchMethodError", name)
	}
	return thread.Value(layout.IDOf(m))
}

func (c call) fieldID(static bool) thread.Value {
	f := class.Of(c.t).LookupField(c.initialize(c.class(0)), c.text(1), c.text(2))
	if f == nil || f.IsStatic() != static {
		c.t.Throw("java/lang/NoSuchFieldError", c.text(1))
	}
	return idOfField(f)
}

func idOfField(f *layout.Field) thread.Value {
	offset := uintptr(f.Offset)
	if f.IsStatic() {
		offset += layout.OffsetOf(f.Holder.Get().MirrorObject())
	}
	return thread.Value(offset)<<layout.JNIFieldShift | thread.Value(layout.IDOf(f))
}

func (c call) field(i int) *layout.Field { return layout.ID[layout.Field](c.word(i)).In(c.vm.Memory) }

// fieldOwner returns the object that holds the field of the second argument.
func (c call) fieldOwner() *layout.Object {
	if f := c.field(1); f.IsStatic() {
		return f.Holder.Get().MirrorObject()
	}
	return c.t.NonNull(c.object(0))
}

func (c call) getObjectField() thread.Value {
	return c.local(layout.RefOffset(c.field(1).Offset).Get(c.fieldOwner()))
}

func (c call) setObjectField() thread.Value {
	layout.RefOffset(c.field(1).Offset).Set(c.fieldOwner(), c.object(2))
	return 0
}

func (c call) fromReflectedMethod() thread.Value {
	m := reflection.MethodOf(c.t, c.t.NonNull(c.object(0)))
	c.initialize(m.Holder.Get())
	return thread.Value(layout.IDOf(m))
}

func (c call) fromReflectedField() thread.Value {
	f := reflection.FieldOf(c.t, c.t.NonNull(c.object(0)))
	c.initialize(f.Holder.Get())
	return idOfField(f)
}

func (c call) toReflectedMethod() thread.Value {
	return c.local(reflection.NewExecutable(c.t, c.method(1)))
}
func (c call) toReflectedField() thread.Value { return c.local(reflection.NewField(c.t, c.field(1))) }
