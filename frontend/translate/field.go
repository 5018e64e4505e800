package translate

import (
	"math"
	"strings"

	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
	"cortado/ssa"
)

func (t *Translator) accessField(in bytecode.Instruction) {
	a := t.a
	field := t.oracle.Field(a.method, in)
	if field == nil {
		t.unresolved()
		return
	}
	var object, value *ssa.Value
	if in.Op == bytecode.Putfield || in.Op == bytecode.Putstatic {
		value = a.pop()
	}
	if in.Op.HasReceiver() {
		object = a.pop()
		t.checkNull(object)
	} else {
		t.initialize(field.Holder.Get())
	}
	if value == nil {
		a.push(t.loadField(object, field))
		return
	}
	if field.Kind == bytecode.Boolean {
		value = t.fit(ssa.Boolean, value)
	}
	t.mayEscape(value)
	if object == nil || object.Op != ssa.OpNew {
		t.escape(value)
	}
	t.storeField(object, field, value, field.Access.Has(layout.AccVolatile))
}

// initialize makes sure that c is initialised, or is being initialised by this thread.
func (t *Translator) initialize(c *layout.Class) {
	for a := t.a; a != nil; a = a.caller {
		if a.method.IsStatic() && a.method.Holder.Get() == c { // its caller saw to that
			return
		}
	}
	if t.oracle.IsInitialized(c) {
		return
	}
	link := t.classLink(c)
	state := t.b.New(ssa.OpLoadRecord, ssa.Int, link)
	state.Mem, state.Aux, state.Alias, state.Flags = ssa.Int, int64(layout.ClassStateOffset), ssa.AliasAny, ssa.FlagOrdered
	t.rarely(ssa.Test{Cond: ssa.Ne, X: t.b.Emit(state), Y: t.f.Int(int32(layout.ClassInitialized))}, func() {
		t.throwing(t.service(layout.ServiceInitialize, ssa.Void, link), false)
	})
}

func (t *Translator) aliasOf(field *layout.Field) ssa.Alias {
	alias, known := t.aliases[field]
	if !known {
		alias = ssa.Alias(min(int(ssa.AliasFields)+len(t.aliases), math.MaxUint16))
		t.aliases[field] = alias
	}
	return alias
}

// fieldAccess returns a load of the field, or with a value a store. The object of a static field is nil.
func (t *Translator) fieldAccess(object *ssa.Value, field *layout.Field, value *ssa.Value) *ssa.Value {
	mem := typeOf(field.Kind)
	var v *ssa.Value
	switch {
	case object == nil && value == nil:
		v = t.b.New(ssa.OpLoadStatic, mem.Widened())
	case object == nil:
		v = t.b.New(ssa.OpStoreStatic, ssa.Void, value)
	case value == nil:
		v = t.b.New(ssa.OpLoadField, mem.Widened(), object)
	default:
		v = t.b.New(ssa.OpStoreField, ssa.Void, object, value)
	}
	v.Sym, v.Mem, v.Aux, v.Alias = symbolOf(field.Holder.Get()), mem, int64(field.Offset), t.aliasOf(field)
	return v
}

func (t *Translator) loadField(object *ssa.Value, field *layout.Field) *ssa.Value {
	if v := t.constantField(object, field); v != nil {
		return v
	}
	holder := field.Holder.Get()
	v := t.fieldAccess(object, field, nil)
	switch {
	case field.Access.Has(layout.AccVolatile), isReferent(field):
		v.Flags |= ssa.FlagOrdered
	case object != nil && isTrusted(field):
		v.Flags |= ssa.FlagFinal
	}
	if field.Kind == bytecode.Ref {
		v.Class = t.declaredClass(holder, field.Descriptor.Get().String())
		if holder == t.globals().StringClass.Get() && object != nil {
			v.Flags |= ssa.FlagNonNull
		}
	}
	return t.b.Emit(v)
}

func (t *Translator) storeField(object *ssa.Value, field *layout.Field, value *ssa.Value, volatile bool) {
	v := t.fieldAccess(object, field, value)
	// Once a constructor has stored a final field, only reflection can change it, and that is refused for the JDK's classes.
	const accSynthetic = 0x1000
	if object != nil && field.Access.Has(layout.AccFinal) && (isTrusted(field) || isJDK(field.Holder.Get()) || field.Access.Has(accSynthetic)) {
		v.Flags |= ssa.FlagFinal
	}
	if volatile {
		v.Flags |= ssa.FlagOrdered
	}
	t.b.Emit(v)
	if volatile {
		t.fence(ssa.FenceFull)
	}
}

func (t *Translator) fence(strength int64) {
	v := t.b.New(ssa.OpFence, ssa.Void)
	v.Aux = strength
	t.b.Emit(v)
}

// isReferent reports whether the collector may clear the field.
func isReferent(field *layout.Field) bool {
	return field.Kind == bytecode.Ref && field.Offset == uint32(layout.MemoryOf(field).Globals().ReferenceReferent) &&
		nameOf(field.Holder.Get()) == "java/lang/ref/Reference"
}

// isTrusted reports whether an instance field keeps the value that its constructor gave it.
func isTrusted(field *layout.Field) bool {
	holder := field.Holder.Get()
	if !field.Access.Has(layout.AccFinal) {
		return false
	}
	name := nameOf(holder)
	switch {
	case !isJDK(holder):
		return holder.Is(layout.ClassTrustedFinals)
	case name == "java/lang/invoke/CallSite", name == "java/lang/Class":
		return false
	}
	switch name[:strings.LastIndexByte(name, '/')+1] {
	case "java/lang/", "java/lang/invoke/", "sun/invoke/", "sun/invoke/util/":
		return true
	}
	return holder.Is(layout.ClassTrustedFinals) || strings.Contains(name, "FieldUpdater$")
}

// constantField returns the value that a field will always have, or nil.
func (t *Translator) constantField(object *ssa.Value, field *layout.Field) *ssa.Value {
	var c Constant
	var final, known bool
	if object == nil {
		c, final, known = t.constantStatic(field)
	} else if field.Stable || field.Access.Has(layout.AccFinal) {
		c, final, known = t.constantOfObject(object, field)
	}
	if !known || !final && c == (Constant{}) {
		return nil
	}
	if field.Stable && c.Object != 0 && c.Class.IsArray() {
		t.stable[c.Object] = true
	}
	return t.constant(typeOf(field.Kind), c)
}

func (t *Translator) constantStatic(field *layout.Field) (c Constant, final, known bool) {
	holder := field.Holder.Get()
	final = field.Access.Has(layout.AccFinal)
	isStandardStream := nameOf(holder) == "java/lang/System" && strings.HasPrefix(field.Descriptor.Get().String(), "Ljava/io/")
	if (final || field.Stable) && !isStandardStream && t.oracle.IsInitialized(holder) {
		c, known = t.oracle.Static(field)
	}
	return c, final, known
}

func (t *Translator) constantOfObject(object *ssa.Value, field *layout.Field) (c Constant, final, known bool) {
	holder := field.Holder.Get()
	switch {
	case object.Op != ssa.OpConstObject || !t.world.class(object.Class).IsSubtypeOf(holder):
	case nameOf(holder) == "java/lang/invoke/CallSite" && field.Name.Get().String() == "target":
		c, known = t.oracle.CallSiteTarget(object.Sym)
	case field.Stable || isTrusted(field) || isJDK(holder) && holder.Shape != layout.ShapeMirror:
		c, known = t.oracle.Instance(object.Sym, field)
	}
	// Of the JDK's other final fields a zero is not believed, as the object may still be under construction.
	isEnum := holder.Super.Get() != nil && nameOf(holder.Super.Get()) == "java/lang/Enum"
	return c, isTrusted(field) || isEnum && !field.Stable, known
}

// loadRecord loads a field that never changes from the record that a link names.
func (t *Translator) loadRecord(link *ssa.Value, offset uintptr, mem ssa.Type) *ssa.Value {
	v := t.b.New(ssa.OpLoadRecord, mem.Widened(), link)
	v.Mem, v.Aux = mem, int64(offset)
	return t.b.Emit(v)
}

func (t *Translator) loadClass(object *ssa.Value) *ssa.Value {
	return t.b.Op(ssa.OpLoadClass, ssa.Int, object)
}

// mirrorOf returns the java.lang.Class object for a class's link.
func (t *Translator) mirrorOf(link *ssa.Value) *ssa.Value {
	if link.Op == ssa.OpConstClass {
		return t.mirror(t.world.class(link.Sym))
	}
	v := t.loadRecord(link, layout.ClassMirror, ssa.Ref)
	v.Class, v.Flags = symbolOf(t.globals().ClassClass.Get()), ssa.FlagNonNull|ssa.FlagExact
	return v
}

// knownClassLink returns the link of the class that v stands for, if v is a constant mirror or came from mirrorOf; else nil.
func (t *Translator) knownClassLink(v *ssa.Value) *ssa.Value {
	switch {
	case v.Op == ssa.OpLoadRecord && v.Aux == int64(layout.ClassMirror):
		return v.Args[0]
	case v.Op == ssa.OpConstObject && v.Class == symbolOf(t.globals().ClassClass.Get()):
		return t.classLink(t.oracle.Mirrored(v.Sym))
	}
	return nil
}

// mirrored returns the link of the class that a java.lang.Class object, which is not null, stands for.
func (t *Translator) mirrored(mirror *ssa.Value) *ssa.Value {
	if link := t.knownClassLink(mirror); link != nil {
		return link
	}
	v := t.b.New(ssa.OpLoadField, ssa.Int, mirror)
	v.Mem, v.Aux = ssa.Int, layout.MirrorClass
	return t.b.Emit(v)
}
