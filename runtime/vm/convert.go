package vm

import (
	"reflect"
	"runtime"
	"unsafe"

	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

// An Object is a Java object, kept alive while Go can reach it. A nil *Object is null.
//
// An *Object can stand for any reference type. These are copied instead:
//
//	bool, int8, uint16, int16, int32, int64, float32, float64   boolean, byte, char, short, int, long, float, double
//	a slice of one of those, or []byte                          an array of it; nil is null
//	string                                                      String or a supertype; null becomes ""
type Object struct{ handle thread.Handle }

var primitiveKinds = [...]bytecode.Kind{
	reflect.Bool: bytecode.Boolean, reflect.Int8: bytecode.Byte, reflect.Uint8: bytecode.Byte, reflect.Uint16: bytecode.Char,
	reflect.Int16: bytecode.Short, reflect.Int32: bytecode.Int, reflect.Int64: bytecode.Long,
	reflect.Float32: bytecode.Float, reflect.Float64: bytecode.Double, reflect.UnsafePointer: bytecode.Void,
}

func standsFor(goType reflect.Type, javaType *layout.Class) bool {
	switch {
	case javaType.Is(layout.ClassPrimitive):
		return goType.Kind() != reflect.Uint8 && primitiveKinds[goType.Kind()] == javaType.ElementKind
	case goType.Kind() == reflect.String:
		return layout.MemoryOf(javaType).Globals().StringClass.Get().IsSubtypeOf(javaType)
	case goType.Kind() == reflect.Slice:
		return javaType.Shape == layout.ShapePrimitiveArray && primitiveKinds[goType.Elem().Kind()] == javaType.ElementKind
	}
	return goType == reflect.TypeFor[*Object]()
}

// A heldValue is a primitive or an object, which survives safepoints.
type heldValue struct {
	primitive thread.Value
	object    thread.Handle
}

func (h heldValue) get() thread.Value { return h.primitive | h.object.Value() }

// contents returns the memory of a slice of primitives.
func contents(slice reflect.Value) []byte {
	return unsafe.Slice((*byte)(slice.UnsafePointer()), slice.Len()*int(slice.Type().Elem().Size()))
}

func toJava(t *thread.Thread, value reflect.Value, javaType *layout.Class) heldValue {
	if javaType.Is(layout.ClassPrimitive) {
		return heldValue{primitive: primitiveToJava(value)}
	}
	var o *layout.Object
	switch {
	case value.Kind() == reflect.String:
		o = t.NewString(value.String())
	case value.IsNil():
	case value.Kind() == reflect.Slice:
		o = t.NewArray(javaType, value.Len())
		copy(o.Bytes(layout.ArrayElements, o.Size()), contents(value))
	default:
		o = value.Interface().(*Object).handle.Get()
		checkCast(t, o, javaType)
	}
	return heldValue{object: t.Handle(o)}
}

func checkCast(t *thread.Thread, o *layout.Object, wanted *layout.Class) {
	if !o.Class().IsSubtypeOf(wanted) {
		t.Throwf("java/lang/ClassCastException", "Cannot cast %s to %s", o.Class().JavaName(), wanted.JavaName())
	}
}

func primitiveToJava(value reflect.Value) thread.Value {
	switch value.Kind() {
	case reflect.Bool:
		return thread.Bool(value.Bool())
	case reflect.Uint16:
		return thread.Int(int32(value.Uint()))
	case reflect.Int64:
		return thread.Long(value.Int())
	case reflect.Float32:
		return thread.Float(float32(value.Float()))
	case reflect.Float64:
		return thread.Double(value.Float())
	default:
		return thread.Int(int32(value.Int()))
	}
}

func (v *VM) toGo(t *thread.Thread, value thread.Value, goType reflect.Type) reflect.Value {
	result := reflect.New(goType).Elem()
	switch goType.Kind() {
	case reflect.Bool:
		result.SetBool(value.Bool())
	case reflect.Uint16:
		result.SetUint(uint64(value))
	case reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		result.SetInt(value.Long()) // keeps the low bits
	case reflect.Float32:
		result.SetFloat(float64(value.Float()))
	case reflect.Float64:
		result.SetFloat(value.Double())
	default:
		if o := value.Object(t); o != nil {
			v.setReference(t, result, o)
		}
	}
	return result
}

func (v *VM) setReference(t *thread.Thread, result reflect.Value, o *layout.Object) {
	switch result.Kind() {
	case reflect.String:
		checkCast(t, o, t.VM.Globals.StringClass.Get())
		result.SetString(thread.GoString(o))
	case reflect.Slice:
		result.Set(reflect.MakeSlice(result.Type(), o.Len(), o.Len()))
		copy(contents(result), o.Bytes(layout.ArrayElements, o.Size()))
	default:
		object := &Object{t.VM.NewGlobal(o)}
		runtime.AddCleanup(object, t.VM.DeleteGlobal, object.handle)
		result.Set(reflect.ValueOf(object))
	}
}
