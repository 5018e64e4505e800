package verify

import (
	"fmt"
	"strings"

	"cortado/frontend/bytecode"
	"cortado/frontend/classfile"
)

// A vtype is a verification type.
type vtype uint32

const (
	top vtype = iota // unusable; also the second slot of a long or double in the locals
	integer
	float
	long
	double
	half // the second slot of a long or double on the stack
	null
	uninitializedThis
	uninitialized // plus the index of the new instruction
)

// Classes and arrays are numbered from object on, starting with wellKnown.
const (
	object = uninitialized + bytecode.MaxCodeLength + iota
	throwable
	cloneable
	serializable
)

var wellKnown = [...]string{classfile.ObjectName, "java/lang/Throwable", "java/lang/Cloneable", "java/io/Serializable"}

var primitives = [bytecode.NumKinds]vtype{bytecode.Int: integer, bytecode.Float: float, bytecode.Long: long, bytecode.Double: double}

func (t vtype) isWide() bool      { return t == long || t == double }
func (t vtype) isReference() bool { return t >= null }
func (t vtype) isNamed() bool     { return t >= object }

// appendSlots appends t, and after a long or double the filler.
func appendSlots(slots []vtype, t, filler vtype) []vtype {
	if t.isWide() {
		return append(slots, t, filler)
	}
	return append(slots, t)
}

// A typeTable numbers the class and array types that one class file mentions.
type typeTable struct {
	names      []string
	numbers    map[string]vtype
	subtypes   map[[2]vtype]bool
	entries    []uint32 // for a class or field descriptor in the pool its type; for a method descriptor one more than its place in signatures
	signatures []vtype  // for each method descriptor: the number of parameters, the result, the parameters
}

// forgetTypes prepares the table for another class file.
func (table *typeTable) forgetTypes(poolSize int) {
	const reusable = 200 // clearing a larger map would cost a small class more than making one
	if table.numbers == nil || len(table.numbers) > reusable || len(table.subtypes) > reusable {
		table.numbers, table.subtypes = map[string]vtype{}, map[[2]vtype]bool{}
	}
	clear(table.numbers)
	clear(table.subtypes)
	table.names, table.signatures, table.entries = table.names[:0], table.signatures[:0], zeroed(table.entries, poolSize)
	for _, name := range wellKnown {
		table.named(name)
	}
}

// named returns the type for a class's internal name or an array's descriptor.
func (table *typeTable) named(name string) vtype {
	t, ok := table.numbers[name]
	if !ok {
		t = object + vtype(len(table.names))
		table.names, table.numbers[name] = append(table.names, name), t
	}
	return t
}

func (table *typeTable) name(t vtype) string { return table.names[t-object] }

func (table *typeTable) isArray(t vtype) bool { return t.isNamed() && table.name(t)[0] == '[' }

// described returns the type of a value with a descriptor; top for void.
func (table *typeTable) described(descriptor string) vtype {
	if kind := bytecode.KindOf(descriptor[0]); kind != bytecode.Ref {
		return primitives[kind.OnStack()]
	}
	return table.named(bytecode.ClassName(descriptor))
}

// elementKind returns the kind of an array type's elements, and Void for any other type.
func (table *typeTable) elementKind(t vtype) bytecode.Kind {
	if !table.isArray(t) {
		return bytecode.Void
	}
	return bytecode.KindOf(table.name(t)[1])
}

func (table *typeTable) element(array vtype) vtype { return table.described(table.name(array)[1:]) }

func (table *typeTable) arrayOf(t vtype) vtype {
	if table.isArray(t) {
		return table.named("[" + table.name(t))
	}
	return table.named("[L" + table.name(t) + ";")
}

func (table *typeTable) dimensions(t vtype) int {
	return len(table.name(t)) - len(strings.TrimLeft(table.name(t), "["))
}

func (table *typeTable) describe(t vtype) string {
	switch {
	case t.isNamed():
		return "'" + table.name(t) + "'"
	case t >= uninitialized:
		return fmt.Sprint("uninitialized ", t-uninitialized)
	}
	return [...]string{"top", "integer", "float", "long", "double", "second half of a long or double", "null", "uninitializedThis"}[t]
}

// class returns the type that a pool entry names, and fails unless it is a class entry.
func (v *verifier) class(index uint16) vtype {
	v.expect(index, v.file.Tag(index) == classfile.TagClass)
	if v.entries[index] == 0 {
		v.entries[index] = uint32(v.named(v.file.Text(index)))
	}
	return vtype(v.entries[index])
}

// fieldType returns the type for the field descriptor in a Utf8 entry.
func (v *verifier) fieldType(index uint16) vtype {
	if v.entries[index] == 0 {
		v.entries[index] = uint32(v.described(v.file.Utf8(index)))
	}
	return vtype(v.entries[index])
}

// signature returns the types for the method descriptor in a Utf8 entry.
func (v *verifier) signature(index uint16) (parameters []vtype, result vtype) {
	if v.entries[index] == 0 {
		descriptor, start := v.file.Utf8(index), len(v.signatures)
		v.signatures = append(v.signatures, 0, v.described(bytecode.ReturnType(descriptor)))
		for parameter := range bytecode.Parameters(descriptor) {
			v.signatures = append(v.signatures, v.described(parameter))
			v.signatures[start]++
		}
		v.entries[index] = uint32(start + 1)
	}
	row := v.signatures[v.entries[index]-1:]
	return row[2 : 2+row[0]], row[1]
}

// assignable reports whether a value of one type may be used as another. As the specification has it, any class passes for any interface.
func (v *verifier) assignable(from, to vtype) bool {
	switch {
	case from == to || to == top:
		return true
	case !to.isNamed() || !from.isNamed():
		return from == null && to.isNamed()
	case to == object:
		return true
	}
	answer, known := v.subtypes[[2]vtype{from, to}]
	if !known {
		answer = v.isSubtype(from, to)
		v.subtypes[[2]vtype{from, to}] = answer
	}
	return answer
}

func (v *verifier) isSubtype(from, to vtype) bool {
	switch {
	case v.isArray(to):
		return v.bothHoldReferences(from, to) && v.assignable(v.element(from), v.element(to))
	case v.isArray(from):
		return to == cloneable || to == serializable
	}
	return v.hierarchy.IsInterface(v.name(to)) || v.hierarchy.IsSubclass(v.name(from), v.name(to))
}

func (v *verifier) bothHoldReferences(a, b vtype) bool {
	return v.elementKind(a) == bytecode.Ref && v.elementKind(b) == bytecode.Ref
}

// join returns the most exact type that covers both, which is top if there is no other.
func (v *verifier) join(a, b vtype) vtype {
	switch {
	case a == b, b == null && a.isNamed():
		return a
	case a == null && b.isNamed():
		return b
	case !a.isNamed() || !b.isNamed():
		return top
	case v.bothHoldReferences(a, b):
		return v.arrayOf(v.join(v.element(a), v.element(b)))
	case b == object || v.isArray(a) || v.isArray(b):
		return object
	}
	v.spend(64)
	for a != object && !v.hierarchy.IsSubclass(v.name(b), v.name(a)) {
		a = v.named(v.hierarchy.Superclass(v.name(a)))
	}
	return a
}
