package lang

import (
	"fmt"

	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

const (
	arrayStoreException = "java/lang/ArrayStoreException"
	arrayIndexException = "java/lang/ArrayIndexOutOfBoundsException"
)

// arraycopy takes the calls that the generated entry leaves: those that throw, and those that check each element.
//
//cortado:native java/lang/System.arraycopy(Ljava/lang/Object;ILjava/lang/Object;II)V
func arraycopy(t *thread.Thread, source *layout.Object, from int32, target *layout.Object, to, length int32) {
	sourceClass, targetClass := t.NonNull(source).Class(), t.NonNull(target).Class()
	if fault := typeFault(sourceClass, targetClass); fault != "" {
		t.Throw(arrayStoreException, "arraycopy: "+fault)
	}
	if fault := rangeFault(source, int(from), target, int(to), int(length)); fault != "" {
		t.Throw(arrayIndexException, "arraycopy: "+fault)
	}
	if length == 0 {
		return
	}
	if !sourceClass.IsSubtypeOf(targetClass) {
		copyChecked(t, source, int(from), target, int(to), int(length))
		return
	}
	offset := func(index int32) uintptr { return layout.ArrayElements + uintptr(index)<<sourceClass.ElementShift }
	copy(target.Bytes(offset(to), offset(to+length)), source.Bytes(offset(from), offset(from+length)))
	if targetClass.Shape == layout.ShapeRefArray {
		target.Dirty(offset(to), offset(to+length))
	}
}

func elementName(c *layout.Class) string {
	if c.Shape == layout.ShapeRefArray {
		return "object array"
	}
	return c.ElementKind.String()
}

func typeFault(source, target *layout.Class) string {
	switch {
	case !source.IsArray():
		return "source type " + source.JavaName() + " is not an array"
	case !target.IsArray():
		return "destination type " + target.JavaName() + " is not an array"
	case source.ElementKind != target.ElementKind:
		return fmt.Sprintf("type mismatch: can not copy %s[] into %s[]", elementName(source), elementName(target))
	}
	return ""
}

func rangeFault(source *layout.Object, from int, target *layout.Object, to, length int) string {
	outside := func(what string, index int, array *layout.Object) string {
		return fmt.Sprintf("%s index %d out of bounds for %s[%d]", what, index, elementName(array.Class()), array.Len())
	}
	switch {
	case from < 0:
		return outside("source", from, source)
	case to < 0:
		return outside("destination", to, target)
	case length < 0:
		return fmt.Sprintf("length %d is negative", length)
	case from+length > source.Len():
		return outside("last source", from+length, source)
	case to+length > target.Len():
		return outside("last destination", to+length, target)
	}
	return ""
}

// copyChecked copies between arrays of different types, which therefore do not overlap.
func copyChecked(t *thread.Thread, source *layout.Object, from int, target *layout.Object, to, length int) {
	have, want := source.Class().Element.Get(), target.Class().Element.Get()
	for i := range length {
		element := source.At(from + i)
		switch {
		case element == nil || element.Class().IsSubtypeOf(want):
			target.SetAt(to+i, element)
		case want.IsSubtypeOf(have):
			t.Throwf(arrayStoreException, "arraycopy: element type mismatch: can not cast one of the elements of %s[] "+
				"to the type of the destination array, %s", have.JavaName(), want.JavaName())
		default:
			t.Throwf(arrayStoreException, "arraycopy: type mismatch: can not copy %s[] into %s[]", have.JavaName(), want.JavaName())
		}
	}
}
