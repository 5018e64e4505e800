package thread

import (
	"fmt"
	"sync/atomic"

	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
)

// The types in this file name the JDK's boot classes and their members for Go code. Declare them as package variables:
//
//	var descriptorFD = thread.Field[int32]{Class: "java/io/FileDescriptor", Name: "fd"}
//
// Each finds its target on first use and remembers it for the last VM that asked.

// memo holds a VM's serial number and a value found in that VM.
type memo struct{ word atomic.Uint64 }

func (m *memo) load(t *Thread) (uint32, bool) {
	word := m.word.Load()
	return uint32(word), uint32(word>>32) == t.VM.serial
}

func (m *memo) store(t *Thread, value uint32) { m.word.Store(uint64(t.VM.serial)<<32 | uint64(value)) }

// A Class names a boot class or array type.
type Class struct {
	Name string
	memo memo
}

// Get returns the class, initialised. It is a safepoint the first time.
func (n *Class) Get(t *Thread) *layout.Class {
	if id, ok := n.memo.load(t); ok {
		return layout.ID[layout.Class](id).In(t.VM.Memory)
	}
	c := t.InitializedClass(n.Name)
	if c.IsInitialized() || c.IsArray() {
		n.memo.store(t, uint32(layout.IDOf(c)))
	}
	return c
}

// InitializedClass loads and initialises a boot class.
func (t *Thread) InitializedClass(name string) *layout.Class {
	c := t.VM.Classes.BootClass(t, name)
	if !c.IsArray() {
		t.VM.Classes.Initialize(t, c)
	}
	return c
}

// A Field names a primitive instance field. Using it is never a safepoint. Without a Class it is in the highest class
// that has one of that name.
type Field[T layout.Primitive] struct {
	Class, Name string
	memo        memo
}

// Offset returns where the field is in o, which must be an instance of its class.
func (f *Field[T]) Offset(t *Thread, o *layout.Object) layout.Offset[T] {
	return layout.Offset[T](f.memo.fieldOffset(t, o, f.Class, f.Name))
}

// Get loads the field.
func (f *Field[T]) Get(t *Thread, o *layout.Object) T { return f.Offset(t, o).Get(o) }

// Set stores the field.
func (f *Field[T]) Set(t *Thread, o *layout.Object, v T) { f.Offset(t, o).Set(o, v) }

// A RefField names a reference instance field. Using it is never a safepoint.
type RefField struct {
	Class, Name string
	memo        memo
}

// Offset returns where the field is in o, which must be an instance of its class.
func (f *RefField) Offset(t *Thread, o *layout.Object) layout.RefOffset {
	return layout.RefOffset(f.memo.fieldOffset(t, o, f.Class, f.Name))
}

// Get loads the field.
func (f *RefField) Get(t *Thread, o *layout.Object) *layout.Object { return f.Offset(t, o).Get(o) }

// Set stores the field.
func (f *RefField) Set(t *Thread, o, v *layout.Object) { f.Offset(t, o).Set(o, v) }

func (m *memo) fieldOffset(t *Thread, o *layout.Object, class, name string) uint32 {
	if offset, ok := m.load(t); ok {
		return offset
	}
	var holder *layout.Class // the last of that name, as a subclass in another loader may share it
	for c := o.Class(); c != nil; c = c.Super.Get() {
		if c.Name.Get().String() == class || class == "" && c.DeclaredField(name) != nil {
			holder = c
		}
	}
	if holder == nil {
		panic(fmt.Errorf("wanted %s.%s of a %s", class, name, o.Class().Name.Get()))
	}
	offset := FieldOf(holder, name).Offset
	m.store(t, offset)
	return offset
}

// FieldOf returns a field that a JDK class must declare.
func FieldOf(c *layout.Class, name string) *layout.Field {
	f := c.DeclaredField(name)
	if f == nil {
		panic(fmt.Errorf("this JDK's %s has no field %s", c.Name.Get(), name))
	}
	return f
}

// StaticRef returns the object in a static field of c.
func StaticRef(c *layout.Class, name string) *layout.Object {
	return layout.RefOffset(FieldOf(c, name).Offset).Get(c.MirrorObject())
}

// SetStaticRef stores an object in a static field of c.
func SetStaticRef(c *layout.Class, name string, v *layout.Object) {
	layout.RefOffset(FieldOf(c, name).Offset).Set(c.MirrorObject(), v)
}

// SetStatic stores a value in a primitive static field of c.
func SetStatic[T layout.Primitive](c *layout.Class, name string, v T) {
	layout.Offset[T](FieldOf(c, name).Offset).Set(c.MirrorObject(), v)
}

// A Method names a method or constructor that a boot class (not an interface, unless the method is static) declares.
type Method struct {
	Class, Name, Descriptor string
	memo                    memo
}

// Get returns the method, with its class initialised. It is a safepoint the first time.
func (n *Method) Get(t *Thread) *layout.Method {
	if id, ok := n.memo.load(t); ok {
		return layout.ID[layout.Method](id).In(t.VM.Memory)
	}
	c := t.InitializedClass(n.Class)
	m := c.DeclaredMethod(n.Name, n.Descriptor)
	if m == nil {
		panic(fmt.Errorf("this JDK's %s has no method %s%s", n.Class, n.Name, n.Descriptor))
	}
	if c.IsInitialized() {
		n.memo.store(t, uint32(layout.IDOf(m)))
	}
	return m
}

// Call calls the method, selecting by the receiver's class if it is virtual.
func (n *Method) Call(t *Thread, arguments ...Value) Value {
	var m *layout.Method
	if _, ok := n.memo.load(t); ok {
		m = n.Get(t)
	} else {
		t.keeping(arguments, n.Descriptor, func() { m = n.Get(t) })
	}
	if !m.IsStatic() {
		receiver := t.NonNull(arguments[0].Object(t))
		if m.DispatchIndex != layout.NoDispatch {
			m = receiver.Class().VTable()[m.DispatchIndex].Get()
		}
	}
	return t.Call(m, arguments...)
}

// New makes an instance with the constructor that n names.
func (n *Method) New(t *Thread, arguments ...Value) *layout.Object {
	defer t.ReleaseHandles(t.MarkHandles())
	var m *layout.Method
	var instance Handle
	t.keeping(arguments, n.Descriptor, func() {
		m = n.Get(t)
		instance = t.Handle(t.NewInstance(m.Holder.Get()))
	})
	t.Call(m, append([]Value{instance.Value()}, arguments...)...)
	return instance.Get()
}

// keeping keeps the references among a call's arguments up to date while work reaches safepoints.
func (t *Thread) keeping(arguments []Value, descriptor string, work func()) {
	handles := make([]Handle, len(arguments))
	i := 0
	for kind := range argumentKinds(descriptor, len(arguments) == bytecode.ParameterCount(descriptor)) {
		if kind == bytecode.Ref {
			handles[i] = t.Handle(arguments[i].Object(t))
		}
		i++
	}
	work()
	for i, h := range handles {
		if h.slot != nil {
			arguments[i] = h.Value()
		}
	}
}
