package translate

import (
	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
	"cortado/ssa"
)

func (t *Translator) allocate(in bytecode.Instruction) {
	a := t.a
	var class *layout.Class
	if in.Op == bytecode.Newarray {
		class = t.arrayClass(bytecode.ArrayTypeKind(in.Value))
	} else if class = t.oracle.Class(a.method, in.Index); class != nil && in.Op == bytecode.Anewarray {
		class = t.oracle.ArrayOf(class)
	}
	switch {
	case class == nil:
		t.unresolved()
	case in.Op == bytecode.Multianewarray:
		a.push(t.newMultiArray(class, int(in.Value)))
	case in.Op != bytecode.New:
		length := a.pop()
		t.checkLength(length)
		a.push(t.newArray(t.classLink(class), typeOf(class.ElementKind), length))
	case !isInstantiable(class):
		t.deoptimize(ssa.ReasonNone, t.state())
	default:
		t.initialize(class)
		a.push(t.newInstance(class))
	}
}

func isInstantiable(c *layout.Class) bool {
	return !c.Access.Has(layout.AccAbstract|layout.AccInterface) && !c.IsArray() && c.Shape != layout.ShapeMirror
}

func (t *Translator) notNegative(v *ssa.Value) ssa.Test {
	return ssa.Test{Cond: ssa.Ge, X: v, Y: t.f.Const(v.Type, 0)}
}

func (t *Translator) newInstance(class *layout.Class) *ssa.Value {
	v := t.b.New(ssa.OpNew, ssa.Ref)
	v.Sym, v.Class, v.Aux = symbolOf(class), symbolOf(class), int64(class.InstanceSize)
	v.Flags, v.State = ssa.FlagNonNull|ssa.FlagExact, t.state()
	if class.Shape != layout.ShapeInstance || class.Is(layout.ClassFinalizable) {
		v.Flags |= ssa.FlagEscapes
	}
	t.allocated = true
	return t.throwing(v, false)
}

// newArray allocates an array of a class that need not be constant; its length is not negative.
func (t *Translator) newArray(class *ssa.Value, element ssa.Type, length *ssa.Value) *ssa.Value {
	v := t.b.New(ssa.OpNewArray, ssa.Ref, class, length)
	v.Mem, v.Flags, v.State = element, ssa.FlagNonNull, t.state()
	if class.Op == ssa.OpConstClass {
		v.Class, v.Flags = class.Sym, v.Flags|ssa.FlagExact
	} else if class.Op == ssa.OpLoadClass {
		v.Class = t.b.RefInfo(class.Args[0]).Class
	}
	t.allocated = true
	return t.throwing(v, false)
}

func (t *Translator) checkLength(length *ssa.Value) {
	t.check(t.notNegative(length), ssa.ReasonBoundsCheck, layout.FaultNegativeSize, func() (_, _ *ssa.Value) { return length, length })
}

func (t *Translator) newMultiArray(class *layout.Class, dimensions int) *ssa.Value {
	a := t.a
	a.values = a.values[:len(a.values)-dimensions]
	lengths := a.values[len(a.values):a.operands]
	for _, length := range lengths {
		t.checkLength(length)
	}
	return t.newNestedArray(class, lengths)
}

// newNestedArray fills a new array with new arrays in a loop. Until it is done, the instruction can still be run again.
func (t *Translator) newNestedArray(class *layout.Class, lengths []*ssa.Value) *ssa.Value {
	b := t.b
	array := t.newArray(t.classLink(class), typeOf(class.ElementKind), lengths[0])
	if len(lengths) == 1 {
		return array
	}
	header := b.Join([]*ssa.Block{b.Suspend()})
	b.EnterLoop()
	index := t.f.NewPhi(header, ssa.Int, t.f.Int(0))
	t.withState(ssa.OpCheckpoint, t.state())
	body, done := b.Branch(ssa.Test{Cond: ssa.Lt, X: index, Y: lengths[0]}, 1-1.0/usualTrips)
	b.Resume(body)
	t.storeUnchecked(array, index, t.newNestedArray(class.Element.Get(), lengths[1:]), ssa.Ref)
	index.Args = append(index.Args, b.With(ssa.OpAdd, index, 1))
	t.jumpBack(header, t.state())
	b.Resume(done)
	return array
}

// length returns the length of an array that is not null.
func (t *Translator) length(array *ssa.Value) *ssa.Value {
	if array.Op == ssa.OpConstObject && t.world.class(array.Class).IsArray() {
		return t.f.Int(int32(t.oracle.Length(array.Sym)))
	}
	v := t.b.New(ssa.OpArrayLength, ssa.Int, array)
	v.Flags = ssa.FlagNonNegative
	return t.b.Emit(v)
}

func (t *Translator) checkElement(array, index *ssa.Value) {
	t.checkNull(array)
	length := t.length(array)
	t.check(ssa.Test{Cond: ssa.Below, X: index, Y: length}, ssa.ReasonBoundsCheck, layout.FaultIndex,
		func() (_, _ *ssa.Value) { return index, length })
}

func (t *Translator) loadElement(array, index *ssa.Value, mem ssa.Type) *ssa.Value {
	if v := t.constantElement(array, index, mem); v != nil {
		return v
	}
	v := t.b.New(ssa.OpLoadElement, mem.Widened(), array, index)
	v.Mem, v.Alias = mem, ssa.ElementAlias(mem)
	if mem == ssa.Ref {
		if class, _ := t.classOf(array); class != nil && class.Shape == layout.ShapeRefArray {
			v.Class = symbolOf(class.Element.Get())
		}
	}
	return t.b.Emit(v)
}

// constantElement returns an element of a @Stable array that has been set, or nil.
func (t *Translator) constantElement(array, index *ssa.Value, mem ssa.Type) *ssa.Value {
	if array.Op != ssa.OpConstObject || !index.IsConst() || !t.stable[array.Sym] || uint64(index.Aux) >= uint64(t.oracle.Length(array.Sym)) {
		return nil
	}
	class := t.world.class(array.Class)
	if ssa.ElementAlias(typeOf(class.ElementKind)) != ssa.ElementAlias(mem) {
		return nil
	}
	c, known := t.oracle.Element(array.Sym, int(index.Aux))
	if !known || c == (Constant{}) {
		return nil
	}
	if class.Shape == layout.ShapeRefArray && class.Element.Get().IsArray() {
		t.stable[c.Object] = true
	}
	return t.constant(mem, c)
}

func (t *Translator) storeElement(array, index, value *ssa.Value, mem ssa.Type) {
	switch mem {
	case ssa.Ref:
		t.checkStore(array, value)
		t.mayEscape(value)
	case ssa.Byte:
		value = t.fitByteElement(array, value)
	}
	t.storeUnchecked(array, index, value, mem)
}

func (t *Translator) storeUnchecked(array, index, value *ssa.Value, mem ssa.Type) {
	v := t.b.New(ssa.OpStoreElement, ssa.Void, array, index, value)
	v.Mem, v.Alias = mem, ssa.ElementAlias(mem)
	t.b.Emit(v)
}

// fitByteElement keeps only the low bit of a value if the array is a boolean[], which bastore also serves.
func (t *Translator) fitByteElement(array, value *ssa.Value) *ssa.Value {
	if r := t.b.Range(value); r.Min >= 0 && r.Max <= 1 {
		return value
	}
	ofBytes := t.hasClass(array, t.arrayClass(bytecode.Byte))
	if t.b.Answer(ofBytes) == ssa.Maybe && !t.lost(ssa.ReasonTypeProfile) {
		t.guard(ofBytes, ssa.ReasonTypeProfile)
		return value
	}
	return t.b.Select(ofBytes, value, t.fit(ssa.Boolean, value))
}

// hasClass returns the test that an object, which is not null, has exactly the given class.
func (t *Translator) hasClass(object *ssa.Value, class *layout.Class) ssa.Test {
	return ssa.Test{Cond: ssa.Eq, X: t.loadClass(object), Y: t.classLink(class)}
}

// checkStore checks that a reference array can hold a value. It bets that the array's class is the one declared.
func (t *Translator) checkStore(array, value *ssa.Value) {
	if value.IsNull() || value.Op == ssa.OpLoadElement && value.Args[0] == array {
		return
	}
	class, exact := t.classOf(array)
	if class != nil && class.Shape == layout.ShapeRefArray && !exact && !t.lost(ssa.ReasonTypeProfile) && t.mayBeExact(class) {
		t.guard(t.hasClass(array, class), ssa.ReasonTypeProfile)
	}
	element := t.elementClass(t.loadClass(array))
	if element.Sym != symbolOf(t.globals().ObjectClass.Get()) {
		t.check(ssa.Test{Cond: ssa.Castable, X: value, Y: element}, ssa.ReasonStoreCheck, layout.FaultArrayStore,
			func() (_, _ *ssa.Value) { return t.loadClass(value), element })
	}
}

// mayBeExact reports whether an array declared with the given class is likely to have it. Generic code's Object[] seldom does, unless it is in a field.
func (t *Translator) mayBeExact(class *layout.Class) bool {
	return class != t.arrayClass(bytecode.Ref) || !t.a.method.IsStatic()
}

// elementClass returns the link of an array class's element.
func (t *Translator) elementClass(array *ssa.Value) *ssa.Value {
	if class := t.world.class(array.Sym); array.Op == ssa.OpConstClass && class.Shape == layout.ShapeRefArray {
		return t.classLink(class.Element.Get())
	}
	return t.loadRecord(array, layout.ClassElement, ssa.Int)
}

// testType translates checkcast and instanceof.
func (t *Translator) testType(in bytecode.Instruction) {
	a := t.a
	object := a.pop()
	test := ssa.Test{Cond: ssa.Instance, X: object}
	if in.Op == bytecode.Checkcast {
		test.Cond = ssa.Castable
	}
	class := t.oracle.Class(a.method, in.Index)
	switch {
	case class == nil: // only an object that is not null resolves it
		t.guard(t.notNull(object).Not(), t.unresolvedReason())
		object, class = t.f.Null(), t.globals().ObjectClass.Get()
		test.X, test.Y = object, t.classLink(class)
	case class == t.globals().ObjectClass.Get() && in.Op == bytecode.Checkcast:
		a.push(object)
		return
	default:
		if test.Y = t.classLink(class); t.b.Answer(test) == ssa.Maybe {
			t.betOnType(object, class, in.Op == bytecode.Checkcast)
		}
	}
	wanted := test.Y
	if class.IsInterface() && t.b.Answer(test) == ssa.Maybe && t.b.Block.Freq >= hotFrequency {
		if only := t.oracle.UniqueClass(class); only != nil { // a class is tested faster
			test.Y = t.classLink(only)
		}
	}
	if in.Op == bytecode.Instanceof {
		a.push(t.b.Compare(test))
		return
	}
	t.check(test, ssa.ReasonClassCheck, layout.FaultClassCast, func() (_, _ *ssa.Value) { return t.loadClass(object), wanted })
	a.push(object)
}

// betOnType guards that an object about to be tested against a class is like those that the profile saw.
func (t *Translator) betOnType(object *ssa.Value, class *layout.Class, mustPass bool) {
	profile := t.oracle.Types(t.a.method, t.a.in.BCI)
	first := profile.Rows[0]
	if first.Count < matureCount || t.b.RefInfo(object).Null {
		return
	}
	if !profile.SawNull && !t.lost(ssa.ReasonNullCheck) {
		t.guard(t.notNull(object), ssa.ReasonNullCheck)
	}
	if profile.Rows[1].Class != nil || profile.Other > 0 || !t.b.RefInfo(object).NonNull || t.lost(ssa.ReasonTypeProfile) {
		return
	}
	passes, slow := first.Class.IsSubtypeOf(class), class.Depth >= layout.DisplayDepth
	if test := t.hasClass(object, first.Class); (passes || !mustPass) && slow && t.b.Answer(test) == ssa.Maybe {
		t.guard(test, ssa.ReasonTypeProfile)
	}
}
