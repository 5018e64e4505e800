package bytecode

import (
	"errors"
	"slices"
	"testing"
)

func assemble(t *testing.T, descriptor string, write func(a *Assembler)) Method {
	t.Helper()
	var a Assembler
	write(&a)
	handlers, err := a.Finish()
	if err != nil {
		t.Fatal(err)
	}
	m := Method{Code: a.Code, Handlers: handlers, MaxLocals: 4, MaxStack: 4, Descriptor: descriptor, Static: true}
	if _, fault := Check(&m, nil); fault != nil {
		t.Fatal(fault)
	}
	return m
}

func TestDecodeGivesGeneralForms(t *testing.T) {
	for _, c := range []struct {
		code []Op
		want Instruction
	}{
		{[]Op{Dload3}, Instruction{Op: Dload, Index: 3}},
		{[]Op{IconstM1}, Instruction{Op: IconstM1, Value: -1}},
		{[]Op{Sipush, 0xff, 0}, Instruction{Op: Sipush, Value: -256}},
		{[]Op{Ldc, 200}, Instruction{Op: Ldc, Index: 200}},
		{[]Op{LdcW, 1, 2}, Instruction{Op: Ldc, Index: 258}},
		{[]Op{Iinc, 7, 0xfe}, Instruction{Op: Iinc, Index: 7, Value: -2}},
		{[]Op{Wide, Iinc, 1, 0, 0x80, 0}, Instruction{Op: Iinc, Index: 256, Value: -32768}},
		{[]Op{Wide, Astore, 1, 1}, Instruction{Op: Astore, Index: 257}},
		{[]Op{GotoW, 0, 1, 0, 0}, Instruction{Op: Goto, Place: Place{Target: 65536}}},
		{[]Op{Multianewarray, 0, 9, 3}, Instruction{Op: Multianewarray, Index: 9, Value: 3}},
	} {
		var a Assembler
		a.Emit(c.code...)
		c.want.Next = len(c.code)
		if got := Decode(a.Code, 0); got != c.want {
			t.Errorf("%v: got %+v, want %+v", c.code, got, c.want)
		}
	}
}

func TestSwitchesRoundTrip(t *testing.T) {
	for _, keys := range [][]int32{{}, {-1, 0, 1}, {-1 << 31, 5, 1<<31 - 1}} {
		for padding := range 4 {
			m := assemble(t, "()V", func(a *Assembler) {
				start, end := a.Here(), a.NewLabel()
				a.Emit(make([]Op, padding)...)
				a.EmitSwitch(keys, slices.Repeat([]Label{start}, len(keys)), end)
				a.Bind(end)
				a.Emit(Return)
			})
			table := DecodeSwitch(m.Code, padding)
			if table.Count != len(keys) || table.Default != len(m.Code)-1 || Next(m.Code, padding) != table.Default {
				t.Fatalf("keys %v after %d bytes: %+v", keys, padding, table)
			}
			for i, want := range keys {
				if key, target := table.Case(i); key != want || target != 0 {
					t.Errorf("case %d of %v: key %d, target %d", i, keys, key, target)
				}
			}
		}
	}
}

func TestDescriptors(t *testing.T) {
	const descriptor = "(J[[Lp/a)b;ZD)Lq)r;"
	if got := slices.Collect(ParameterKinds(descriptor)); !slices.Equal(got, []Kind{Long, Ref, Boolean, Double}) {
		t.Errorf("kinds %v", got)
	}
	if slots, result := Shape(descriptor); slots != 6 || result != "Lq)r;" {
		t.Errorf("%d slots, result %s", slots, result)
	}
	if got := SourceParameters(descriptor); got != "long, p.a)b[][], boolean, double" {
		t.Errorf("source form %q", got)
	}
}

func TestLoopsNest(t *testing.T) {
	g := NewGraph(assemble(t, "(I)V", func(a *Assembler) {
		a.Emit(Nop)
		outer := a.Here()
		a.Emit(Nop)
		inner := a.Here()
		a.Emit(Iload0)
		a.EmitBranch(Ifeq, inner)
		a.Emit(Iload0)
		a.EmitBranch(Ifeq, outer)
		a.Emit(Return, Return)
	}))
	var loops []BlockID
	for _, block := range g.Blocks {
		loops = append(loops, block.Loop)
	}
	if !slices.Equal(loops, []BlockID{NoBlock, NoBlock, 1, 1, NoBlock, NoBlock}) || !g.Blocks[1].LoopHeader || !g.Blocks[2].LoopHeader || g.Irreducible {
		t.Errorf("blocks %+v", g.Blocks)
	}
	if !slices.Equal(g.Order, []BlockID{0, 1, 2, 3, 4}) || g.Blocks[2].Predecessors != 2 {
		t.Errorf("order %v, blocks %+v", g.Order, g.Blocks)
	}
}

func TestALoopWithTwoEntriesIsIrreducible(t *testing.T) {
	g := NewGraph(assemble(t, "(I)V", func(a *Assembler) {
		second := a.NewLabel()
		a.Emit(Iload0)
		a.EmitBranch(Ifeq, second)
		first := a.Here()
		a.Emit(Nop)
		a.Bind(second)
		a.EmitBranch(Goto, first)
	}))
	if !g.Irreducible {
		t.Errorf("blocks %+v", g.Blocks)
	}
}

func TestSlotsAndLivenessAtAHandler(t *testing.T) {
	g := NewGraph(assemble(t, "(Ljava/lang/Object;Ljava/lang/Object;J)V", func(a *Assembler) {
		start := a.Here()
		a.Emit(Iconst0, Istore1, Lload2, Iconst0, Istore3, Return)
		a.Catch(start, a.Here(), a.Here(), 0)
		a.Emit(Aload0, Athrow)
	}))
	var frame Frame
	for bci, want := range map[int]Frame{
		3: {[]Kind{Ref, Int, Long, Void}, []Kind{Long, Void}},
		5: {[]Kind{Ref, Int, Void, Int}, []Kind{Long, Void}},
		6: {[]Kind{Ref, Void, Void, Void}, []Kind{Ref}},
	} {
		if g.SlotTypes().Before(bci, &frame); !slices.Equal(frame.Locals, want.Locals) || !slices.Equal(frame.Stack, want.Stack) {
			t.Errorf("at %d: %v, want %v", bci, frame, want)
		}
	}
	for bci, want := range map[int]uint64{0: 0b1101, 3: 0b0001, 7: 0} {
		if live := g.Liveness().Before(bci, nil); live[0] != want {
			t.Errorf("live at %d: %b, want %b", bci, live[0], want)
		}
	}
}

// A local that a subroutine leaves alone may be a reference for one caller and an int for another.
func TestInliningKeepsEachCallersLocals(t *testing.T) {
	for _, filler := range []int{0, 20000} {
		m := assemble(t, "()V", func(a *Assembler) {
			subroutine := a.NewLabel()
			for _, store := range [][]Op{{AconstNull, Astore0}, {Iconst0, Istore0}, {Fconst0, Fstore0}} {
				a.Emit(store...)
				a.EmitBranch(Jsr, subroutine)
			}
			a.Emit(Return)
			a.Bind(subroutine)
			a.Emit(Astore1)
			a.Emit(make([]Op, filler)...)
			a.EmitLocal(Ret, 1)
		})
		inlined, err := InlineSubroutines(m)
		if err != nil {
			t.Fatal(err)
		}
		var kinds []Kind
		var frame Frame
		original := m.Code
		m.Code = inlined.Code
		types := NewGraph(m).SlotTypes()
		for _, origin := range inlined.Origins {
			if Op(original[origin.Original]) == Ret && types.Before(int(origin.BCI), &frame) {
				kinds = append(kinds, frame.Locals[0])
			}
		}
		if !slices.Equal(kinds, []Kind{Ref, Int, Float}) {
			t.Errorf("with %d bytes of filler, local 0 is %v", filler, kinds)
		}
	}
}

func TestExponentialInliningIsRefused(t *testing.T) {
	m := assemble(t, "()V", func(a *Assembler) {
		for range 40 {
			next := a.NewLabel()
			a.EmitBranch(Jsr, next)
			a.EmitBranch(Jsr, next)
			a.Emit(Return)
			a.Bind(next)
			a.Emit(Astore0)
		}
		a.Emit(Return)
	})
	if _, err := InlineSubroutines(m); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}
