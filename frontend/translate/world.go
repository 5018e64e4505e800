package translate

import (
	"strconv"

	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
	"cortado/ssa"
)

// A world answers the passes' questions from the class records.
type world struct{ memory layout.Memory }

func symbolOf(c *layout.Class) ssa.Symbol { return ssa.Symbol(layout.IDOf(c)) }

func methodSymbol(m *layout.Method) ssa.Symbol { return ssa.Symbol(layout.IDOf(m)) }

func (w *world) class(s ssa.Symbol) *layout.Class { return layout.ID[layout.Class](s).In(w.memory) }

// Name returns the name of a class or method, or the number of an object.
func (w *world) Name(s ssa.Symbol, kind ssa.SymbolKind) string {
	switch kind {
	case ssa.ClassSymbol:
		return w.class(s).JavaName()
	case ssa.MethodSymbol:
		return layout.ID[layout.Method](s).In(w.memory).String()
	}
	return "object" + strconv.Itoa(int(s))
}

// IsSubclass reports whether sub can be assigned to super.
func (w *world) IsSubclass(sub, super ssa.Symbol) bool {
	return sub == super || w.class(sub).IsSubtypeOf(w.class(super))
}

// Disjoint reports whether no class can be a subtype of both.
func (w *world) Disjoint(a, b ssa.Symbol) bool {
	x, y := w.class(a), w.class(b)
	for x.Shape == layout.ShapeRefArray && y.Shape == layout.ShapeRefArray {
		x, y = x.Element.Get(), y.Element.Get()
	}
	if x.IsSubtypeOf(y) || y.IsSubtypeOf(x) {
		return false
	}
	closed := func(c *layout.Class) bool { return c.IsArray() || c.Access.Has(layout.AccFinal) }
	return !x.IsInterface() && !y.IsInterface() || closed(x) || closed(y)
}

// IsLeaf reports whether a class is final, or an array of such.
func (w *world) IsLeaf(s ssa.Symbol) bool {
	c := innermostElement(w.class(s))
	return c.IsArray() || c.Access.Has(layout.AccFinal)
}

// innermostElement strips all dimensions from c, but for that of a primitive array.
func innermostElement(c *layout.Class) *layout.Class {
	for c.Shape == layout.ShapeRefArray {
		c = c.Element.Get()
	}
	return c
}

func typeOf(kind bytecode.Kind) ssa.Type {
	return [...]ssa.Type{
		bytecode.Void: ssa.Void, bytecode.Boolean: ssa.Boolean, bytecode.Byte: ssa.Byte, bytecode.Char: ssa.Char,
		bytecode.Short: ssa.Short, bytecode.Int: ssa.Int, bytecode.Long: ssa.Long, bytecode.Float: ssa.Float,
		bytecode.Double: ssa.Double, bytecode.Ref: ssa.Ref,
	}[kind]
}

func nameOf(c *layout.Class) string { return c.Name.Get().String() }

func isJDK(c *layout.Class) bool { return c.Loader.Get().Role == layout.LoaderBoot }

func (t *Translator) globals() *layout.Globals { return t.world.memory.Globals() }

// arrayClass returns the array of a primitive kind, or Object[].
func (t *Translator) arrayClass(kind bytecode.Kind) *layout.Class {
	return t.globals().ArrayClasses[kind].Get()
}

func (t *Translator) classLink(c *layout.Class) *ssa.Value { return t.f.ConstClass(symbolOf(c)) }

// declaredClass returns the class that a value declared with a descriptor is sure to be an instance of, or 0.
// The verifier lets any object pass for an interface.
func (t *Translator) declaredClass(from *layout.Class, descriptor string) ssa.Symbol {
	switch {
	case len(descriptor) == 1 || descriptor == "Ljava/lang/Object;":
		return 0
	case len(descriptor) == 2:
		return symbolOf(t.arrayClass(bytecode.KindOf(descriptor[1])))
	}
	if c := t.oracle.Declared(from, descriptor); c != nil && !innermostElement(c).IsInterface() {
		return symbolOf(c)
	}
	return 0
}

// classOf returns a class that v is an instance of unless it is null, or nil, and whether it is v's own.
func (t *Translator) classOf(v *ssa.Value) (c *layout.Class, exact bool) {
	info := t.b.RefInfo(v)
	return t.world.class(info.Class), info.Exact
}
