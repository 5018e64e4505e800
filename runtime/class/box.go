package class

import (
	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

var boxClasses = [bytecode.Ref]thread.Class{
	bytecode.Boolean: {Name: "java/lang/Boolean"}, bytecode.Byte: {Name: "java/lang/Byte"},
	bytecode.Char: {Name: "java/lang/Character"}, bytecode.Short: {Name: "java/lang/Short"},
	bytecode.Int: {Name: "java/lang/Integer"}, bytecode.Long: {Name: "java/lang/Long"},
	bytecode.Float: {Name: "java/lang/Float"}, bytecode.Double: {Name: "java/lang/Double"},
}

// boxValue is the offset of a box's one field.
const boxValue = layout.HeaderSize

// LoadPrimitive returns the primitive at an offset in an object.
func LoadPrimitive(o *layout.Object, offset uintptr, kind bytecode.Kind) thread.Value {
	switch kind {
	case bytecode.Boolean, bytecode.Byte:
		return thread.Int(int32(layout.Offset[int8](offset).Get(o)))
	case bytecode.Char:
		return thread.Int(int32(layout.Offset[uint16](offset).Get(o)))
	case bytecode.Short:
		return thread.Int(int32(layout.Offset[int16](offset).Get(o)))
	case bytecode.Int, bytecode.Float:
		return thread.Int(layout.Offset[int32](offset).Get(o))
	default:
		return thread.Long(layout.Offset[int64](offset).Get(o))
	}
}

// StorePrimitive stores a primitive at an offset in an object, narrowing it.
func StorePrimitive(o *layout.Object, offset uintptr, kind bytecode.Kind, v thread.Value) {
	switch kind {
	case bytecode.Boolean:
		layout.Offset[int8](offset).Set(o, int8(v&1))
	case bytecode.Byte:
		layout.Offset[int8](offset).Set(o, int8(v))
	case bytecode.Char, bytecode.Short:
		layout.Offset[int16](offset).Set(o, int16(v))
	case bytecode.Int, bytecode.Float:
		layout.Offset[int32](offset).Set(o, v.Int())
	default:
		layout.Offset[int64](offset).Set(o, v.Long())
	}
}

// Box returns a value as an object: a new box for a primitive, the object itself for a reference, and nil for void.
func Box(t *thread.Thread, kind bytecode.Kind, v thread.Value) *layout.Object {
	switch kind {
	case bytecode.Void:
		return nil
	case bytecode.Ref:
		return v.Object(t)
	default:
		box := t.NewInstance(boxClasses[kind].Get(t))
		StorePrimitive(box, boxValue, kind, v)
		return box
	}
}

// BoxName returns the name of the class that boxes a primitive kind.
func BoxName(kind bytecode.Kind) string { return boxClasses[kind].Name }

// BoxedKind returns the kind that instances of c hold, or Void if they are not boxes.
func BoxedKind(c *layout.Class) bytecode.Kind {
	for kind := bytecode.Boolean; kind < bytecode.Ref && c.Loader.Get().Role == layout.LoaderBoot; kind++ {
		if BoxName(kind) == c.Name.Get().String() {
			return kind
		}
	}
	return bytecode.Void
}

// Unbox returns what a box holds, or the kind Void for null and any other object.
func Unbox(o *layout.Object) (bytecode.Kind, thread.Value) {
	if o != nil {
		if kind := BoxedKind(o.Class()); kind != bytecode.Void {
			return kind, LoadPrimitive(o, boxValue, kind)
		}
	}
	return bytecode.Void, 0
}
