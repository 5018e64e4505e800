package translate

import (
	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
	"cortado/ssa"
)

// knownArray returns an array class that v is an instance of, or nil.
func (t *Translator) knownArray(v *ssa.Value) *layout.Class {
	if class, _ := t.classOf(v); class != nil && class.IsArray() {
		return class
	}
	return nil
}

// maxSingleCopies is the largest constant count of elements that are copied one by one.
const maxSingleCopies = 6

// copyElements takes the arguments of System.arraycopy, which have been checked.
func (t *Translator) copyElements(element ssa.Type, args ...*ssa.Value) {
	if count := args[4]; count.IsConst() && uint64(count.Aux) <= maxSingleCopies {
		if element == ssa.Boolean {
			element = ssa.Byte
		}
		values := make([]*ssa.Value, count.Aux, maxSingleCopies)
		for i := range values {
			values[i] = t.loadElement(args[0], t.b.With(ssa.OpAdd, args[1], int64(i)), element)
		}
		t.mayEscape(values...)
		for i, v := range values {
			t.storeUnchecked(args[2], t.b.With(ssa.OpAdd, args[3], int64(i)), v, element)
		}
		return
	}
	t.mayEscape(args...)
	v := t.b.New(ssa.OpArrayCopy, ssa.Void, args...)
	v.Mem, v.Alias = element, ssa.ElementAlias(element)
	t.b.Emit(v)
}

// arraycopy copies in place if the kind of either array is known.
func (t *Translator) arraycopy(c call) *ssa.Value {
	from, to, count := c.args[0], c.args[2], c.args[4]
	class := t.knownArray(to)
	if class == nil {
		class = t.knownArray(from)
	}
	if class == nil {
		return nil
	}
	s := t.shortcut(c)
	s.need(t.notNull(from))
	s.need(t.notNull(to))
	source, target := t.loadClass(from), t.loadClass(to)
	switch {
	case class.Shape == layout.ShapePrimitiveArray:
		s.need(t.hasClass(from, class))
		s.need(t.hasClass(to, class))
	case target.Op == ssa.OpConstClass && t.b.Answer(ssa.Test{Cond: ssa.Subclass, X: source, Y: target}) == ssa.Yes:
	default:
		s.need(ssa.Test{Cond: ssa.Eq, X: source, Y: target})
	}
	s.need(t.notNegative(count))
	s.needRange(from, c.args[1], count)
	s.needRange(to, c.args[3], count)
	t.copyElements(typeOf(class.ElementKind), c.args...)
	return s.finish(t.void())
}

// needRange needs an array to have count elements, which is not negative, from start.
func (s *shortcut) needRange(array, start, count *ssa.Value) {
	s.need(s.notNegative(start))
	s.need(ssa.Test{Cond: ssa.Le, X: count, Y: s.b.Binary(ssa.OpSub, s.length(array), start)})
}

// copyOfRange copies part of a reference array into a new one of the same class, or an Object[].
func (t *Translator) copyOfRange(c call, start, end, mirror *ssa.Value) *ssa.Value {
	b, original := t.b, c.args[0]
	s := t.shortcut(c)
	s.need(t.notNull(original))
	s.need(t.notNull(mirror))
	class := t.mirrored(mirror)
	if class.Sym != symbolOf(t.arrayClass(bytecode.Ref)) {
		s.need(ssa.Test{Cond: ssa.Eq, X: t.loadClass(original), Y: class})
	}
	s.need(ssa.Test{Cond: ssa.BelowEq, X: start, Y: t.length(original)})
	s.need(ssa.Test{Cond: ssa.Ge, X: end, Y: start})
	length := b.Binary(ssa.OpSub, end, start)
	result := t.newArray(class, ssa.Ref, length)
	count := b.Binary(ssa.OpMin, b.Binary(ssa.OpSub, t.length(original), start), length)
	t.copyElements(ssa.Ref, original, start, result, t.f.Int(0), count)
	return s.finish(result)
}

// newArrayOf allocates an array whose element class is constant.
func (t *Translator) newArrayOf(c call, mirror, length *ssa.Value) *ssa.Value {
	link := t.knownClassLink(mirror)
	if link == nil || link.Op != ssa.OpConstClass {
		return nil
	}
	element := t.world.class(link.Sym)
	var class *layout.Class
	switch {
	case !element.Is(layout.ClassPrimitive):
		class = t.oracle.ArrayOf(element)
	case element.ElementKind != bytecode.Void:
		class = t.arrayClass(element.ElementKind)
	}
	if class == nil {
		return nil
	}
	s := t.shortcut(c)
	s.need(t.notNegative(length))
	return s.finish(t.newArray(t.classLink(class), typeOf(class.ElementKind), length))
}

// maxClonedSize is the size in bytes of the largest instance that is cloned field by field.
const maxClonedSize = 80

func (t *Translator) clone(object *ssa.Value) *ssa.Value {
	class, exact := t.classOf(object)
	switch {
	case class == nil:
		return nil
	case class.IsArray():
		element, length, zero := typeOf(class.ElementKind), t.length(object), t.f.Int(0)
		result := t.newArray(t.loadClass(object), element, length)
		t.copyElements(element, object, zero, result, zero, length)
		return result
	case !exact || !class.Is(layout.ClassCloneable) || class.Is(layout.ClassFinalizable), class.Shape != layout.ShapeInstance,
		class.InstanceSize > maxClonedSize:
		return nil
	}
	result := t.newInstance(class)
	for c := class; c != nil; c = c.Super.Get() {
		fields := c.Fields.Slice()
		for i := range fields {
			if field := &fields[i]; !field.Access.Has(layout.AccStatic) {
				t.storeField(result, field, t.loadField(object, field), false)
			}
		}
	}
	return result
}
