package reflection

import (
	"cortado/frontend/bytecode"
	"cortado/runtime/class"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

const (
	illegalArgument = "java/lang/IllegalArgumentException"
	typeMismatch    = "argument type mismatch"
)

var newTargetException = thread.Method{
	Class: "java/lang/reflect/InvocationTargetException", Name: constructorName, Descriptor: "(Ljava/lang/Throwable;)V",
}

// widen applies a widening primitive conversion (JLS 5.1.2), or throws if there is none.
func widen(t *thread.Thread, v thread.Value, from, to bytecode.Kind) thread.Value {
	if from == to {
		return v
	}
	if !from.WidensTo(to) {
		t.Throw(illegalArgument, typeMismatch)
	}
	integer := int64(v.Int())
	if from == bytecode.Long {
		integer = v.Long()
	}
	switch {
	case from == bytecode.Float:
		return thread.Double(float64(v.Float()))
	case to == bytecode.Double:
		return thread.Double(float64(integer))
	case to == bytecode.Float:
		return thread.Float(float32(integer))
	case to == bytecode.Long:
		return thread.Long(integer)
	}
	return v
}

// unboxTo returns what a box holds as a value of a primitive kind.
func unboxTo(t *thread.Thread, box *layout.Object, to bytecode.Kind) thread.Value {
	if box == nil {
		t.Throw(illegalArgument, "")
	}
	from, v := class.Unbox(box)
	return widen(t, v, from, to)
}

// appendArguments checks and unboxes the arguments of a reflective call. It reaches no safepoint unless it throws.
func appendArguments(t *thread.Thread, values []thread.Value, types, arguments *layout.Object) []thread.Value {
	if arguments == nil && types.Len() != 0 || arguments != nil && arguments.Len() != types.Len() {
		t.Throw(illegalArgument, "wrong number of arguments")
	}
	for i := range types.Len() {
		wanted, argument := types.At(i).Mirrored(), arguments.At(i)
		switch {
		case wanted.Is(layout.ClassPrimitive):
			values = append(values, unboxTo(t, argument, wanted.ElementKind))
		case argument == nil || argument.Class().IsSubtypeOf(wanted):
			values = append(values, thread.Ref(argument))
		default:
			t.Throw(illegalArgument, typeMismatch)
		}
	}
	return values
}

func wrapThrown(t *thread.Thread, exception *layout.Object) {
	if exception != nil {
		t.ThrowObject(newTargetException.New(t, thread.Ref(exception)))
	}
}

//cortado:native jdk/internal/reflect/NativeMethodAccessorImpl.invoke0(Ljava/lang/reflect/Method;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;
func invoke(t *thread.Thread, method, receiver, arguments thread.Handle) *layout.Object {
	s, m := class.Of(t), MethodOf(t, method.Get())
	s.Initialize(t, m.Holder.Get())
	values := make([]thread.Value, 0, 8)
	if !m.IsStatic() {
		c := t.NonNull(receiver.Get()).Class()
		if !c.IsSubtypeOf(m.Holder.Get()) {
			t.Throw(illegalArgument, "object is not an instance of declaring class")
		}
		wrapThrown(t, t.Try(func() { m = s.SelectMethod(t, c, m) }))
		values = append(values, receiver.Value())
	}
	result, exception := t.TryCall(m, appendArguments(t, values, methods.parameters.Get(t, method.Get()), arguments.Get())...)
	wrapThrown(t, exception)
	return class.Box(t, m.Result, result)
}

//cortado:native jdk/internal/reflect/NativeConstructorAccessorImpl.newInstance0(Ljava/lang/reflect/Constructor;[Ljava/lang/Object;)Ljava/lang/Object;
func newInstance(t *thread.Thread, constructor, arguments thread.Handle) thread.Handle {
	m := MethodOf(t, constructor.Get())
	instance := t.Handle(class.Of(t).Instantiate(t, m.Holder.Get()))
	values := append(make([]thread.Value, 0, 8), instance.Value())
	_, exception := t.TryCall(m, appendArguments(t, values, constructors.parameters.Get(t, constructor.Get()), arguments.Get())...)
	wrapThrown(t, exception)
	return instance
}
