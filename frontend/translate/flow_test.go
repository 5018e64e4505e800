package translate

import (
	"slices"
	"testing"

	"cortado/frontend/bytecode"
	"cortado/ssa"
)

func code(ops ...bytecode.Op) []byte {
	bytes := make([]byte, len(ops))
	for i, op := range ops {
		bytes[i] = byte(op)
	}
	return bytes
}

// The exit of this loop lies between its blocks, in the bytecode and in reverse postorder.
func TestLoopsAreGrouped(t *testing.T) {
	f := newFlow(bytecode.Method{MaxLocals: 4, Code: code(
		bytecode.Iload0, bytecode.Ifeq, 0, 4, // 0: to 5
		bytecode.Return,
		bytecode.Lconst0, bytecode.Lstore2, bytecode.Goto, 0xff, 0xf9, // 5: back to 0
	)})
	if want := []bytecode.BlockID{0, 2, 1}; !slices.Equal(f.order, want) {
		t.Errorf("order %v, want %v", f.order, want)
	}
	l := f.loops[0]
	if l.size != 2 || l.assigned.Has(0) || !l.assigned.Has(2) || !l.assigned.Has(3) {
		t.Errorf("loop of %d blocks that assigns %b; want 2 blocks, and both slots of the long", l.size, l.assigned)
	}
	if !f.computes || f.calls {
		t.Error("the method only computes")
	}
}

func TestLocksAtALoop(t *testing.T) {
	for _, c := range []struct {
		inLoop   bytecode.Op
		balanced bool
	}{{bytecode.Pop, true}, {bytecode.Monitorenter, false}} {
		f := newFlow(bytecode.Method{MaxLocals: 1, Code: code(
			bytecode.Aload0, bytecode.Monitorenter,
			bytecode.Aload0, c.inLoop, bytecode.Goto, 0xff, 0xfe,
		)})
		if locks, balanced := f.locksAt(f.BlockAt(2)); locks != 1 || balanced != c.balanced {
			t.Errorf("with %s: %d locks, balanced %t", c.inLoop, locks, balanced)
		}
	}
}

func TestUnsafeNames(t *testing.T) {
	for _, c := range []struct {
		name, verb string
		mem        ssa.Type
		mode       string
	}{
		{"getIntVolatile", "get", ssa.Int, "Volatile"},
		{"putReference", "put", ssa.Ref, ""},
		{"weakCompareAndSetLongPlain", "weakCompareAndSet", ssa.Long, "Plain"},
		{"copyMemory0", "", ssa.Void, ""},
	} {
		if verb, mem, mode := splitUnsafeName(c.name); verb != c.verb || mem != c.mem || mode != c.mode {
			t.Errorf("%s: got %q %s %q", c.name, verb, mem, mode)
		}
	}
}
