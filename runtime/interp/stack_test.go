package interp

import (
	"slices"
	"testing"

	"cortado/backend/amd64/interp"
	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
	"cortado/runtime/options"
)

func generated(t *testing.T) layout.Memory {
	t.Helper()
	m, err := layout.Reserve()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.Release)
	Generate(m, options.New())
	return m
}

// staticMethod returns a method that returns an int and names no constants.
func staticMethod(memory layout.Memory, code ...bytecode.Op) *layout.Method {
	arena := memory.NewArena()
	holder, m := layout.New[layout.Class](arena), layout.New[layout.Method](arena)
	holder.Super.Set(holder)
	holder.MutableArena.Set(arena)
	m.Holder.Set(holder)
	m.Access, m.Result, m.MaxLocals = layout.AccStatic, bytecode.Int, 4
	bytes := layout.NewSlice[byte](arena, len(code))
	for i, op := range code {
		bytes[i] = byte(op)
	}
	m.Bytecode.Set(bytes)
	return m
}

func form(sources ...interp.Source) (f interp.Form) {
	for i, source := range sources {
		f = f.With(i, source)
	}
	return f
}

func TestForms(t *testing.T) {
	const stack, accumulator, local = interp.Stack, interp.Accumulator, interp.Local
	memory := generated(t)
	table, slot := interp.TableOf(memory), interp.LocalCell
	of := func(op bytecode.Op, f interp.Form) uint16 { return table.Handler(interp.Operation(op), f) }
	forInts := func(family interp.Operation, f interp.Form) uint16 {
		return table.Handler(family.OfKind(bytecode.Int), f)
	}
	tests := []struct {
		name string
		code []bytecode.Op
		want []uint16
	}{{
		"loads and a store join their operation",
		[]bytecode.Op{bytecode.Iload0, bytecode.Iload1, bytecode.Iadd, bytecode.Istore2},
		[]uint16{of(bytecode.Iadd, form(local, local)|interp.ToLocal), slot(0), slot(1), slot(2)},
	}, {
		"a long is in its second slot",
		[]bytecode.Op{bytecode.Lload0, bytecode.Lneg, bytecode.Lstore2},
		[]uint16{of(bytecode.Lneg, form(local)|interp.ToLocal), slot(1), slot(3)},
	}, {
		"the accumulator is spilled by the next instruction",
		[]bytecode.Op{bytecode.Iload0, bytecode.Ineg, bytecode.Iload1, bytecode.Ineg, bytecode.Isub, bytecode.Ireturn},
		[]uint16{
			of(bytecode.Ineg, form(local)), slot(0), of(bytecode.Ineg, form(local)) - uint16(interp.SpillSlot), slot(1),
			of(bytecode.Isub, form(stack, accumulator)), forInts(interp.Return, form(accumulator)),
		},
	}, {
		"a local is pushed before it is overwritten",
		[]bytecode.Op{bytecode.Iload0, bytecode.Iload1, bytecode.Istore0, bytecode.Ireturn},
		[]uint16{
			forInts(interp.Push, form(local)), slot(0), forInts(interp.Move, form(local)|interp.ToLocal), slot(1), slot(0),
			forInts(interp.Return, form(stack)),
		},
	}, {
		"a dup or pop of a local costs nothing",
		[]bytecode.Op{bytecode.Iload3, bytecode.Dup, bytecode.Iload2, bytecode.Pop, bytecode.Imul},
		[]uint16{of(bytecode.Imul, form(local, local)), slot(3), slot(3)},
	}}
	for _, test := range tests {
		tr := translator{writer: writer{table: table}}
		tr.scan(staticMethod(memory, test.code...), false)
		if got := tr.newBody(tr.method.Holder.Get().MutableArena.Get()).Cells(); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", test.name, got, test.want)
		}
	}
}

func TestFragmentsStartWithTheStackInMemory(t *testing.T) {
	memory := generated(t)
	table := interp.TableOf(memory)
	tr := translator{writer: writer{table: table}}
	m := staticMethod(memory, bytecode.Iload0, bytecode.Iload1, bytecode.Iadd, bytecode.Ireturn)
	tr.scan(m, false)
	m.Body.Set(tr.newBody(tr.method.Holder.Get().MutableArena.Get()))
	f := tr.newFragment(1)
	if bci := m.Body.Get().BCI(f.Start()); bci != 1 {
		t.Errorf("the fragment starts at bytecode %d", bci)
	}
	want := table.Handler(interp.Operation(bytecode.Iadd), form(interp.Stack, interp.Local))
	if got := layout.Trailing[uint16](f, 3)[2]; got != want {
		t.Errorf("its addition has handler %d, want %d", got, want)
	}
}
