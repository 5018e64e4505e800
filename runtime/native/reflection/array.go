package reflection

import (
	"slices"

	"cortado/frontend/bytecode"
	"cortado/runtime/class"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

//cortado:native java/lang/reflect/Array.getLength(Ljava/lang/Object;)I
func arrayLength(t *thread.Thread, array *layout.Object) int32 {
	if !t.NonNull(array).Class().IsArray() {
		t.Throw(illegalArgument, "Argument is not an array")
	}
	return int32(array.Len())
}

// element returns the kind and offset of an array's element.
func element(t *thread.Thread, array *layout.Object, index int32) (bytecode.Kind, uintptr) {
	if uint32(index) >= uint32(arrayLength(t, array)) {
		t.Throw("java/lang/ArrayIndexOutOfBoundsException", "")
	}
	c := array.Class()
	return c.ElementKind, layout.ArrayElements + uintptr(index)<<c.ElementShift
}

//cortado:native java/lang/reflect/Array.get(Ljava/lang/Object;I)Ljava/lang/Object;
func arrayGet(t *thread.Thread, array *layout.Object, index int32) *layout.Object {
	kind, offset := element(t, array, index)
	if kind == bytecode.Ref {
		return array.At(int(index))
	}
	return class.Box(t, kind, class.LoadPrimitive(array, offset, kind))
}

//cortado:native java/lang/reflect/Array.set(Ljava/lang/Object;ILjava/lang/Object;)V
func arraySet(t *thread.Thread, array *layout.Object, index int32, value *layout.Object) {
	if value == nil && t.NonNull(array).Class().Shape == layout.ShapePrimitiveArray {
		t.Throw(illegalArgument, "") // whatever the index
	}
	kind, offset := element(t, array, index)
	switch {
	case kind != bytecode.Ref:
		class.StorePrimitive(array, offset, kind, unboxTo(t, value, kind))
	case value == nil || value.Class().IsSubtypeOf(array.Class().Element.Get()):
		array.SetAt(int(index), value)
	default:
		t.Throw(illegalArgument, "array element type mismatch")
	}
}

func primitiveElement(t *thread.Thread, array *layout.Object, index int32) (bytecode.Kind, uintptr) {
	if t.NonNull(array).Class().Shape == layout.ShapeRefArray {
		t.Throw(illegalArgument, "Argument is not an array of primitive type")
	}
	return element(t, array, index)
}

func getAs(t *thread.Thread, array *layout.Object, index int32, to bytecode.Kind) thread.Value {
	kind, offset := primitiveElement(t, array, index)
	return widen(t, class.LoadPrimitive(array, offset, kind), kind, to)
}

func setFrom(t *thread.Thread, array *layout.Object, index int32, from bytecode.Kind, v thread.Value) {
	kind, offset := primitiveElement(t, array, index)
	class.StorePrimitive(array, offset, kind, widen(t, v, from, kind))
}

//cortado:native java/lang/reflect/Array.getBoolean(Ljava/lang/Object;I)Z
func getBoolean(t *thread.Thread, a *layout.Object, i int32) bool {
	return getAs(t, a, i, bytecode.Boolean).Bool()
}

//cortado:native java/lang/reflect/Array.setBoolean(Ljava/lang/Object;IZ)V
func setBoolean(t *thread.Thread, a *layout.Object, i int32, v bool) {
	setFrom(t, a, i, bytecode.Boolean, thread.Bool(v))
}

//cortado:native java/lang/reflect/Array.getByte(Ljava/lang/Object;I)B
func getByte(t *thread.Thread, a *layout.Object, i int32) int8 {
	return int8(getAs(t, a, i, bytecode.Byte))
}

//cortado:native java/lang/reflect/Array.setByte(Ljava/lang/Object;IB)V
func setByte(t *thread.Thread, a *layout.Object, i int32, v int8) {
	setFrom(t, a, i, bytecode.Byte, thread.Int(int32(v)))
}

//cortado:native java/lang/reflect/Array.getChar(Ljava/lang/Object;I)C
func getChar(t *thread.Thread, a *layout.Object, i int32) uint16 {
	return uint16(getAs(t, a, i, bytecode.Char))
}

//cortado:native java/lang/reflect/Array.setChar(Ljava/lang/Object;IC)V
func setChar(t *thread.Thread, a *layout.Object, i int32, v uint16) {
	setFrom(t, a, i, bytecode.Char, thread.Int(int32(v)))
}

//cortado:native java/lang/reflect/Array.getShort(Ljava/lang/Object;I)S
func getShort(t *thread.Thread, a *layout.Object, i int32) int16 {
	return int16(getAs(t, a, i, bytecode.Short))
}

//cortado:native java/lang/reflect/Array.setShort(Ljava/lang/Object;IS)V
func setShort(t *thread.Thread, a *layout.Object, i int32, v int16) {
	setFrom(t, a, i, bytecode.Short, thread.Int(int32(v)))
}

//cortado:native java/lang/reflect/Array.getInt(Ljava/lang/Object;I)I
func getInt(t *thread.Thread, a *layout.Object, i int32) int32 {
	return getAs(t, a, i, bytecode.Int).Int()
}

//cortado:native java/lang/reflect/Array.setInt(Ljava/lang/Object;II)V
func setInt(t *thread.Thread, a *layout.Object, i int32, v int32) {
	setFrom(t, a, i, bytecode.Int, thread.Int(v))
}

//cortado:native java/lang/reflect/Array.getLong(Ljava/lang/Object;I)J
func getLong(t *thread.Thread, a *layout.Object, i int32) int64 {
	return getAs(t, a, i, bytecode.Long).Long()
}

//cortado:native java/lang/reflect/Array.setLong(Ljava/lang/Object;IJ)V
func setLong(t *thread.Thread, a *layout.Object, i int32, v int64) {
	setFrom(t, a, i, bytecode.Long, thread.Long(v))
}

//cortado:native java/lang/reflect/Array.getFloat(Ljava/lang/Object;I)F
func getFloat(t *thread.Thread, a *layout.Object, i int32) float32 {
	return getAs(t, a, i, bytecode.Float).Float()
}

//cortado:native java/lang/reflect/Array.setFloat(Ljava/lang/Object;IF)V
func setFloat(t *thread.Thread, a *layout.Object, i int32, v float32) {
	setFrom(t, a, i, bytecode.Float, thread.Float(v))
}

//cortado:native java/lang/reflect/Array.getDouble(Ljava/lang/Object;I)D
func getDouble(t *thread.Thread, a *layout.Object, i int32) float64 {
	return getAs(t, a, i, bytecode.Double).Double()
}

//cortado:native java/lang/reflect/Array.setDouble(Ljava/lang/Object;ID)V
func setDouble(t *thread.Thread, a *layout.Object, i int32, v float64) {
	setFrom(t, a, i, bytecode.Double, thread.Double(v))
}

// arrayType returns the class that has some more dimensions than element.
func arrayType(t *thread.Thread, element *layout.Class, dimensions int) *layout.Class {
	if element == nil {
		t.NonNull(nil)
	}
	if dimensions == 1 && element.ArrayClass.Get() != nil {
		return element.ArrayClass.Get()
	}
	s, total := class.Of(t), dimensions
	for c := element; c.IsArray(); c = c.Element.Get() {
		total++
	}
	if dimensions == 0 || total > class.MaxDimensions || element == s.Primitive(bytecode.Void) {
		t.Throw(illegalArgument, "")
	}
	for range dimensions {
		element = s.ArrayOf(t, element)
	}
	return element
}

//cortado:native java/lang/reflect/Array.newArray(Ljava/lang/Class;I)Ljava/lang/Object;
func newArray(t *thread.Thread, element *layout.Class, length int32) *layout.Object {
	return t.NewArray(arrayType(t, element, 1), int(length))
}

//cortado:native java/lang/reflect/Array.multiNewArray(Ljava/lang/Class;[I)Ljava/lang/Object;
func newMultiArray(t *thread.Thread, element *layout.Class, dimensions *layout.Object) *layout.Object {
	lengths := slices.Clone(layout.Elements[int32](t.NonNull(dimensions)))
	return t.NewMultiArray(arrayType(t, element, len(lengths)), lengths)
}
