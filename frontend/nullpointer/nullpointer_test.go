package nullpointer

import (
	"testing"

	"cortado/frontend/bytecode"
)

// A pool has a field at index 1 and a method at index 2.
type pool struct{}

func (pool) member(index uint16) (class, name, descriptor string) {
	if index == 1 {
		return "p/Node", "next", "Lp/Node;"
	}
	return "java/lang/String", "find", "(Ljava/lang/StringBuilder;JLjava/util/List;)[I"
}

func (p pool) Descriptor(index uint16) string {
	_, _, descriptor := p.member(index)
	return descriptor
}

func (pool) ConstantKind(uint16) bytecode.Kind { return bytecode.Ref }

func TestMessage(t *testing.T) {
	const method = "String.find(StringBuilder, long, java.util.List)"
	call := []bytecode.Op{bytecode.Aload3, bytecode.AconstNull, bytecode.Lconst0, bytecode.AconstNull, bytecode.Invokevirtual, 0, 2}
	// Each case is the code of an instance method (long, Object) whose last instruction fails.
	for want, code := range map[string][]bytecode.Op{
		`Cannot read field "next" because "this.next" is null`:                              {bytecode.Aload0, bytecode.Getfield, 0, 1, bytecode.Getfield, 0, 1},
		`Cannot invoke "` + method + `" because "<parameter2>" is null`:                     call,
		`Cannot read the array length because the return value of "` + method + `" is null`: append(call[:len(call):len(call)], bytecode.Arraylength),
		`Cannot throw exception because "<local3>" is null`:                                 {bytecode.AconstNull, bytecode.Astore3, bytecode.Aload3, bytecode.Athrow},
		`Cannot enter synchronized block because "named[-1]" is null`:                       {bytecode.Aload, 4, bytecode.IconstM1, bytecode.Aaload, bytecode.Dup, bytecode.Monitorenter},
		`Cannot exit synchronized block`: {
			bytecode.Aload0, bytecode.Aload0, bytecode.Ifnull, 0, 5, bytecode.Pop, bytecode.Aload3, bytecode.Monitorexit,
		},
		``: {bytecode.Return},
	} {
		var a bytecode.Assembler
		a.Emit(code...)
		last := 0
		for in := range bytecode.Instructions(a.Code) {
			last = in.BCI
		}
		names := Names{pool{}.member, func(slot, _ int) string { return map[int]string{4: "named"}[slot] }}
		if got := Message(bytecode.Method{Code: a.Code, Descriptor: "(JLjava/lang/Object;)V", Pool: pool{}}, names, last); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
