package vm

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"cortado/frontend/bytecode"
	"cortado/runtime/class"
	"cortado/runtime/jni"
	"cortado/runtime/layout"
	"cortado/runtime/native"
	"cortado/runtime/thread"
)

// An Exception is a Java exception as a Go error.
type Exception = thread.Exception

var systemLoader = thread.Method{Class: "java/lang/ClassLoader", Name: "getSystemClassLoader", Descriptor: "()Ljava/lang/ClassLoader;"}

// Func returns a Go function of type F that calls a Java method or constructor on the class path. The method is named
// with its descriptor, as in "java.lang.Math.max(II)I" or "java.util.ArrayList.<init>()V".
//
// F takes the receiver, if there is one, and then the parameters. It returns the result, if there is one, and then an
// error, which is an [*Exception] if the method throws. A constructor's result is the new object. See [Object] for the
// types. Any goroutine may call the function; it runs as a daemon thread.
func Func[F any](v *VM, method string) (f F, err error) {
	goType := reflect.TypeFor[F]()
	m, err := v.findMethod(method, goType)
	if err != nil {
		return f, err
	}
	return reflect.MakeFunc(goType, func(in []reflect.Value) []reflect.Value {
		out := make([]reflect.Value, goType.NumOut())
		for i := range out {
			out[i] = reflect.Zero(goType.Out(i))
		}
		if err := v.asGuest(func(t *thread.Thread) {
			if result := v.invoke(t, m, in); len(out) > 1 {
				out[0] = v.toGo(t, result, goType.Out(0))
			}
		}); err != nil {
			out[len(out)-1] = reflect.ValueOf(&err).Elem()
		}
		return out
	}).Interface().(F), nil
}

// Provide makes a Go function the body of a native method on the class path. The name and F are as for [Func]. An
// error that the function returns is thrown as a RuntimeException.
func Provide[F any](v *VM, method string, body F) error {
	m, err := v.findMethod(method, reflect.TypeFor[F]())
	if err != nil {
		return err
	}
	if !m.Access.Has(layout.AccNative) {
		return fmt.Errorf("%s is not native", method)
	}
	v.provided.Store(m.Method, reflect.ValueOf(body))
	return nil
}

// A signature is a method with the Java types of its Go form.
type signature struct {
	*layout.Method
	parameters []*layout.Class // the receiver first
	result     *layout.Class   // nil for void
}

func (s *signature) isConstructor() bool { return s.Name.Get().String() == "<init>" }

func (v *VM) findMethod(method string, goType reflect.Type) (s signature, err error) {
	open := strings.IndexByte(method, '(')
	dot := strings.LastIndexByte(method[:max(open, 0)], '.')
	if dot < 0 {
		return s, fmt.Errorf("%q is not of the form package.Class.method(descriptor)", method)
	}
	if err := v.asGuest(func(t *thread.Thread) {
		loader := v.classes.LoaderOf(t, systemLoader.Call(t).Object(t))
		holder := v.classes.Load(t, loader, strings.ReplaceAll(method[:dot], ".", "/"))
		v.classes.Link(t, holder)
		if s.Method = holder.DeclaredMethod(method[dot+1:open], method[open:]); s.Method == nil {
			t.Throw("java/lang/NoSuchMethodError", method)
		}
		v.loadTypes(t, &s)
	}); err != nil {
		return s, err
	}
	if !s.fits(goType) {
		return s, fmt.Errorf("%v cannot stand for %s", goType, method)
	}
	return s, nil
}

func (v *VM) loadTypes(t *thread.Thread, s *signature) {
	holder, descriptor := s.Holder.Get(), s.Descriptor.Get().String()
	switch {
	case s.isConstructor():
		s.result = holder
	case !s.IsStatic():
		s.parameters = append(s.parameters, holder)
	}
	for parameter := range bytecode.Parameters(descriptor) {
		s.parameters = append(s.parameters, v.classes.LoadType(t, holder, parameter))
	}
	if s.Result != bytecode.Void {
		s.result = v.classes.LoadType(t, holder, bytecode.ReturnType(descriptor))
	}
}

func (s *signature) fits(goType reflect.Type) bool {
	if goType.Kind() != reflect.Func {
		return false
	}
	var results []*layout.Class
	if s.result != nil {
		results = append(results, s.result)
	}
	outs := slices.Collect(goType.Outs())
	return len(outs) > 0 && outs[len(outs)-1] == reflect.TypeFor[error]() &&
		slices.EqualFunc(outs[:len(outs)-1], results, standsFor) &&
		slices.EqualFunc(slices.Collect(goType.Ins()), s.parameters, standsFor)
}

func (v *VM) invoke(t *thread.Thread, s signature, in []reflect.Value) thread.Value {
	holder, m := s.Holder.Get(), s.Method
	v.classes.Initialize(t, holder)
	var values []heldValue
	if s.isConstructor() {
		class.CheckInstantiable(t, holder)
		values = append(values, heldValue{object: t.Handle(t.NewInstance(holder))})
	}
	for i, argument := range in {
		values = append(values, toJava(t, argument, s.parameters[i]))
	}
	if !s.IsStatic() && !s.isConstructor() {
		m = v.classes.SelectMethod(t, t.NonNull(values[0].object.Get()).Class(), m)
	}
	arguments := make([]thread.Value, len(values))
	for i, value := range values {
		arguments[i] = value.get()
	}
	result := t.Call(m, arguments...)
	if s.isConstructor() {
		return values[0].get()
	}
	return result
}

// acceptProvided puts the functions given to Provide in front of JNI libraries.
func (v *VM) acceptProvided() {
	thread.State[native.Foreign](v.shared).Call = func(t *thread.Thread, m *layout.Method, a thread.Arguments) thread.Value {
		if body, ok := v.provided.Load(m); ok {
			return v.callProvided(t, m, a, body.(reflect.Value))
		}
		return jni.Call(t, m)
	}
}

func (v *VM) callProvided(t *thread.Thread, m *layout.Method, a thread.Arguments, body reflect.Value) thread.Value {
	var in, out []reflect.Value
	add := func(value thread.Value) { in = append(in, v.toGo(t, value, body.Type().In(len(in)))) }
	if !m.IsStatic() {
		add(a.This())
	}
	slot, descriptor := 0, m.Descriptor.Get().String()
	for kind := range bytecode.ParameterKinds(descriptor) {
		slot += kind.Slots()
		add(a.Slot(slot - 1))
	}
	t.Blocking(func() { out = body.Call(in) })
	if err, failed := reflect.TypeAssert[error](out[len(out)-1]); failed {
		t.Throw("java/lang/RuntimeException", err.Error())
	}
	if len(out) == 1 {
		return 0
	}
	return toJava(t, out[0], v.classes.LoadType(t, m.Holder.Get(), bytecode.ReturnType(descriptor))).get()
}

// ErrClosed is the error for a call after [VM.Close].
var ErrClosed = errors.New("the VM is closed")

// asGuest runs body on the calling goroutine, as one of the daemon threads that are kept for calls from Go.
func (v *VM) asGuest(body func(*thread.Thread)) (err error) {
	if v.closed.Load() {
		return ErrClosed
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var t *thread.Thread
	v.guestsMu.Lock()
	if last := len(v.guests) - 1; last >= 0 {
		t, v.guests = v.guests[last], v.guests[:last]
	}
	v.guestsMu.Unlock()
	if t == nil {
		if t, err = v.shared.NewThread(0); err != nil {
			return err
		}
	}
	defer func() {
		v.guestsMu.Lock()
		defer v.guestsMu.Unlock()
		v.guests = append(v.guests, t)
	}()
	t.OSThread = unix.Gettid()
	return t.Run(func() {
		if t.Object() == nil {
			t.Attach(layout.RootMainGroup, "Go caller", true)
			t.JoinGroup(layout.RootMainGroup)
			loader := systemLoader.Call(t)
			setContextLoader.Call(t, thread.Ref(t.Object()), loader)
		}
		body(t)
	})
}

var setContextLoader = thread.Method{Class: "java/lang/Thread", Name: "setContextClassLoader", Descriptor: "(Ljava/lang/ClassLoader;)V"}
