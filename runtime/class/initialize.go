package class

import (
	"fmt"

	"cortado/frontend/bytecode"
	"cortado/frontend/classfile"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

const (
	throwableClass   = "java/lang/Throwable"
	initializerError = "java/lang/ExceptionInInitializerError"
)

var (
	newInitializerError = thread.Method{Class: initializerError, Name: constructorName, Descriptor: "(Ljava/lang/Throwable;)V"}
	getStackTrace       = thread.Method{Class: throwableClass, Name: "getStackTrace", Descriptor: "()[Ljava/lang/StackTraceElement;"}
	throwableTrace      = thread.RefField{Class: throwableClass, Name: "stackTrace"}
	throwableBacktrace  = thread.RefField{Class: throwableClass, Name: "backtrace"}
	throwableCause      = thread.RefField{Class: throwableClass, Name: "cause"}
)

// Initialize links and initialises a class (JVMS 5.5), unless that is done or t is doing it.
func (s *System) Initialize(t *thread.Thread, c *layout.Class) {
	if c.IsInitialized() {
		return
	}
	s.Link(t, c)
	if !s.claim(t, c, layout.ClassLinked) {
		if c.State.Load() == layout.ClassFailed {
			cause := t.Handle(s.tables.Fields.MirrorFailure.Get(c.MirrorObject()))
			throwWithCause(t, classfile.NoClassDefFoundError, "Could not initialize class "+c.JavaName(), cause)
		}
		return
	}
	c.State.Store(layout.ClassInitializing)
	if s.Hooks.Initializing != nil {
		s.Hooks.Initializing(t, c)
	}
	mark := t.MarkHandles()
	if exception := t.Try(func() { s.runInitializers(t, c) }); exception != nil {
		s.failInitializing(t, c, t.Handle(exception))
	}
	t.ReleaseHandles(mark)
	s.settle(c, layout.ClassInitialized)
}

func (s *System) runInitializers(t *thread.Thread, c *layout.Class) {
	s.setConstantFields(t, c)
	if super := c.Super.Get(); super != nil && !c.IsInterface() {
		s.Initialize(t, super)
		s.initializeInterfaces(t, c)
	}
	if m := Initializer(c); m != nil {
		t.Call(m)
	}
}

// Initializer returns a class's static initialiser, or nil.
func Initializer(c *layout.Class) *layout.Method {
	methods := c.Methods.Slice()
	for i := len(methods) - 1; i >= 0; i-- { // compilers put it last
		if m := &methods[i]; m.Access&^layout.Access(classfile.Strict) == layout.AccStatic && m.ArgumentSlots == 0 &&
			m.Name.Get().String() == initializerName {
			return m
		}
	}
	return nil
}

// initializeInterfaces initialises the superinterfaces of c that have default methods.
func (s *System) initializeInterfaces(t *thread.Thread, c *layout.Class) {
	for each := range c.DirectInterfaces() {
		if each.Is(layout.ClassSeesDefaults) {
			s.initializeInterfaces(t, each)
		}
		if each.Is(layout.ClassHasDefaults) {
			s.Initialize(t, each)
		}
	}
}

func (s *System) setConstantFields(t *thread.Thread, c *layout.Class) {
	fields := c.Fields.Slice()
	for i := range fields {
		f := &fields[i]
		if !f.IsStatic() {
			continue
		}
		switch index := classfile.Index(FieldAttribute(f, classfile.AttrConstantValue)); {
		case index == 0:
		case f.Kind == bytecode.Ref:
			layout.RefOffset(f.Offset).Set(c.MirrorObject(), s.ResolveConstant(t, c, index).Object(c))
		default:
			StorePrimitive(c.MirrorObject(), uintptr(f.Offset), f.Kind, thread.Value(c.Pool.Bits(index)))
		}
	}
}

// failInitializing marks c as erroneous, keeps a description of the exception for later attempts, and throws.
func (s *System) failInitializing(t *thread.Thread, c *layout.Class, exception thread.Handle) {
	t.Try(func() { // without room for the description, the later errors have no cause
		text := "Exception " + exception.Get().Class().JavaName()
		if message := t.Message(exception.Get()); message != nil {
			text += ": " + thread.GoString(message)
		}
		trace := t.Handle(getStackTrace.Call(t, exception.Value()).Object(t))
		description := t.NewThrowable(initializerError, fmt.Sprintf("%s [in thread \"%s\"]", text, t.Name()))
		throwableTrace.Set(t, description, trace.Get())
		throwableBacktrace.Set(t, description, nil)
		s.tables.Fields.MirrorFailure.Set(c.MirrorObject(), description)
	})
	s.settle(c, layout.ClassFailed)
	if !IsInstanceOf(exception.Get(), "java/lang/Error") {
		exception.Set(newInitializerError.New(t, exception.Value()))
	}
	t.ThrowObject(exception.Get())
}

// CheckInstantiable throws what the new instruction does for an interface or abstract class.
func CheckInstantiable(t *thread.Thread, c *layout.Class) {
	if c.Access.Has(layout.AccInterface | layout.AccAbstract) {
		throw(t, "java/lang/InstantiationError", "%s", c.JavaName())
	}
}

// Instantiate initialises a class and returns a zeroed instance, throwing as reflection does if it can have none.
func (s *System) Instantiate(t *thread.Thread, c *layout.Class) *layout.Object {
	if c.Access.Has(layout.AccInterface | layout.AccAbstract) {
		t.Throw("java/lang/InstantiationException", c.JavaName())
	}
	if c.Shape == layout.ShapeMirror {
		t.Throw("java/lang/IllegalAccessException", c.JavaName())
	}
	s.Initialize(t, c)
	return t.NewInstance(c)
}
