package translate

import (
	"strings"

	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
	"cortado/ssa"
)

// A rawAccess is what the name and arguments of one of Unsafe's methods say of its access.
type rawAccess struct {
	base, offset *ssa.Value
	values       []*ssa.Value
	mem          ssa.Type
	mode         string // what follows the type's name, such as "Volatile"
}

func (t *Translator) unsafeIntrinsic(name string, c call) *ssa.Value {
	switch name {
	case "fullFence":
		t.fence(ssa.FenceFull)
		return t.void()
	case "loadFence", "storeFence", "storeStoreFence":
		t.fence(ssa.FenceCompiler)
		return t.void()
	case "allocateInstance":
		return t.allocateInstance(c.args[1])
	case "allocateUninitializedArray":
		if link := t.knownClassLink(c.args[1]); link == nil || link.Op != ssa.OpConstClass || !t.world.class(link.Sym).Is(layout.ClassPrimitive) {
			return nil
		}
		return t.newArrayOf(c, c.args[1], c.args[2])
	}
	if !c.method.Is(layout.MethodIntrinsic) || len(c.args) < 3 || c.args[1].Type != ssa.Ref || c.args[2].Type != ssa.Long {
		return nil
	}
	verb, mem, mode := splitUnsafeName(name)
	r := rawAccess{c.args[1], c.args[2], c.args[3:], mem, mode}
	wide := mem == ssa.Int || mem == ssa.Long || mem == ssa.Ref
	switch {
	case verb == "get":
		return t.unsafeGet(r)
	case verb == "put":
		return t.unsafePut(r)
	case !wide:
	case verb == "getAndAdd":
		return t.rawOp(ssa.OpFetchAdd, mem, r)
	case verb == "getAndSet":
		return t.rawOp(ssa.OpSwap, mem, r)
	case verb == "compareAndExchange":
		return t.rawOp(ssa.OpCompareSwap, mem, r)
	case verb == "compareAndSet" || verb == "weakCompareAndSet":
		return t.b.Compare(ssa.Test{Cond: ssa.Eq, X: t.rawOp(ssa.OpCompareSwap, mem, r), Y: r.values[0]})
	}
	return nil
}

// splitUnsafeName splits a name such as getIntVolatile around its type.
func splitUnsafeName(name string) (verb string, mem ssa.Type, mode string) {
	names := [...]string{
		bytecode.Boolean: "Boolean", bytecode.Byte: "Byte", bytecode.Char: "Char", bytecode.Short: "Short", bytecode.Int: "Int",
		bytecode.Long: "Long", bytecode.Float: "Float", bytecode.Double: "Double", bytecode.Ref: "Reference",
	}
	for kind := bytecode.Boolean; kind <= bytecode.Ref; kind++ {
		if verb, mode, found := strings.Cut(name, names[kind]); found {
			return verb, typeOf(kind), mode
		}
	}
	return "", ssa.Void, ""
}

func (r rawAccess) isPlain() bool { return r.mode == "" || r.mode == "Unaligned" }

func (t *Translator) unsafeGet(r rawAccess) *ssa.Value {
	var v *ssa.Value
	object, field := t.fieldAt(r)
	switch {
	case field == nil:
		v = t.rawOp(ssa.OpLoadRaw, r.mem.Widened(), r)
	case r.isPlain():
		return t.loadField(object, field)
	default:
		v = t.fieldAccess(object, field, nil)
		v.Flags |= ssa.FlagOrdered
		return t.b.Emit(v)
	}
	if r.mem == ssa.Boolean {
		return t.b.Compare(ssa.Test{Cond: ssa.Ne, X: v, Y: t.f.Int(0)})
	}
	return v
}

func (t *Translator) unsafePut(r rawAccess) *ssa.Value {
	if object, field := t.fieldAt(r); field == nil {
		t.rawOp(ssa.OpStoreRaw, ssa.Void, r)
	} else {
		t.mayEscape(r.values...)
		v := t.fieldAccess(object, field, r.values[0])
		if !r.isPlain() {
			v.Flags |= ssa.FlagOrdered
		}
		t.b.Emit(v)
	}
	if r.mode == "Volatile" {
		t.fence(ssa.FenceFull)
	}
	return t.void()
}

func (t *Translator) rawOp(op ssa.Op, result ssa.Type, r rawAccess) *ssa.Value {
	args := append(append(make([]*ssa.Value, 0, 4), r.base, r.offset), r.values...)
	t.mayEscape(args...)
	v := t.b.New(op, result, args...)
	v.Mem, v.Alias = r.mem, ssa.AliasAny
	if class := t.knownArray(r.base); class != nil && t.b.RefInfo(r.base).NonNull {
		v.Alias = ssa.ElementAlias(typeOf(class.ElementKind))
	} else if t.b.RefInfo(r.base).Null {
		v.Alias, v.Args[0] = ssa.AliasOffHeap, t.f.Null()
	}
	if !r.isPlain() || op.Has(ssa.Reads) && op.Has(ssa.Writes) {
		v.Alias, v.Flags = ssa.AliasAny, ssa.FlagOrdered
	}
	return t.b.Emit(v)
}

// fieldAt returns the field that an access at a constant offset names, if it is known; for a static one the object is nil.
func (t *Translator) fieldAt(r rawAccess) (object *ssa.Value, field *layout.Field) {
	info := t.b.RefInfo(r.base)
	if !r.offset.IsConst() || !info.NonNull {
		return nil, nil
	}
	declared := func(c *layout.Class, static bool) *layout.Field {
		fields := c.Fields.Slice()
		for i := range fields {
			if f := &fields[i]; int64(f.Offset) == r.offset.Aux && f.Access.Has(layout.AccStatic) == static && typeOf(f.Kind) == r.mem {
				return f
			}
		}
		return nil
	}
	if link := t.knownClassLink(r.base); link != nil && link.Op == ssa.OpConstClass {
		return nil, declared(t.world.class(link.Sym), true)
	}
	for c := t.world.class(info.Class); c != nil && field == nil; c = c.Super.Get() {
		field = declared(c, false)
	}
	return r.base, field
}

func (t *Translator) allocateInstance(mirror *ssa.Value) *ssa.Value {
	link := t.knownClassLink(mirror)
	if link == nil || link.Op != ssa.OpConstClass {
		return nil
	}
	if class := t.world.class(link.Sym); isInstantiable(class) && t.oracle.IsInitialized(class) {
		return t.newInstance(class)
	}
	return nil
}
