package class

import (
	"math/rand/v2"
	"testing"

	"cortado/frontend/bytecode"
	"cortado/frontend/classfile"
	"cortado/runtime/classpath"
	"cortado/runtime/heap"
	"cortado/runtime/layout"
	"cortado/runtime/options"
	"cortado/runtime/release"
	"cortado/runtime/thread"
)

// These tests run no Java code, so they cover what does not throw. The errors are in test/testdata.

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A bench is a VM that has only been bootstrapped.
type bench struct {
	*System
	t *thread.Thread
}

func withBench(t *testing.T, body func(bench)) {
	t.Helper()
	o, memory, jdk := options.New(), must(layout.Reserve()), must(classpath.FindJDK(""))
	defer memory.Release()
	vm := must(thread.NewVM(memory, must(heap.New(memory, heap.ConfigFrom(o))), o))
	vm.Release = release.Of(jdk.Release)
	b := bench{New(vm, must(classpath.OpenBoot(jdk))), must(vm.NewThread(0))}
	if err := b.t.Run(func() {
		b.Bootstrap(b.t)
		body(b)
	}); err != nil {
		t.Fatal(err)
	}
}

// declare defines a class or interface whose one method, if it has flags, is m()V.
func (b bench) declare(flags classfile.Flags, name, super string, method classfile.Flags, interfaces ...string) *layout.Class {
	w := classfile.NewBuilder(classfile.Java17, name, super)
	w.Flags = classfile.Public | flags
	for _, each := range interfaces {
		w.Interfaces = append(w.Interfaces, w.Class(each))
	}
	if method.Has(classfile.Abstract) {
		w.AddMethod(method, "m", "()V")
	} else if method != 0 {
		w.AddMethod(method, "m", "()V", must(w.Code(&bytecode.Assembler{Code: []byte{byte(bytecode.Return)}}, 0, 1)))
	}
	return b.Define(b.t, Definition{Loader: b.boot}, w.Bytes())
}

func selected(receiver, declaring *layout.Class) string {
	if m := Select(receiver, declaring.DeclaredMethod("m", "()V")); m != nil {
		return m.Holder.Get().JavaName()
	}
	return "nothing"
}

func TestOverridingAcrossPackages(t *testing.T) {
	const packagePrivate = classfile.Synthetic
	withBench(t, func(b bench) {
		top := b.declare(0, "a/Top", objectClass, packagePrivate)
		stranger := b.declare(0, "b/Stranger", "a/Top", packagePrivate)
		returned := b.declare(0, "a/Returned", "b/Stranger", classfile.Public)
		far := b.declare(0, "c/Far", "a/Returned", classfile.Public)
		hiding := b.declare(0, "a/Hiding", "a/Top", classfile.Private)
		for _, test := range []struct {
			receiver, declaring *layout.Class
			want                string
		}{
			{stranger, top, "a.Top"},
			{returned, top, "a.Returned"},
			{returned, stranger, "b.Stranger"},
			{far, top, "c.Far"}, // through a.Returned
			{far, stranger, "b.Stranger"},
			{hiding, top, "a.Top"},
		} {
			if got := selected(test.receiver, test.declaring); got != test.want {
				t.Errorf("%s.m on a %s selects %s, want %s", test.declaring.JavaName(), test.receiver.JavaName(), got, test.want)
			}
		}
	})
}

func TestDefaultMethods(t *testing.T) {
	const face, public = classfile.Interface | classfile.Abstract, classfile.Public
	withBench(t, func(b bench) {
		general := b.declare(face, "General", objectClass, public)
		b.declare(face, "Special", objectClass, public, "General")
		b.declare(face, "Rival", objectClass, public, "General")
		b.declare(face, "Withdrawn", objectClass, public|classfile.Abstract, "General")
		b.declare(0, "Parent", objectClass, public)
		b.declare(0, "Shy", objectClass, classfile.Protected)
		for _, test := range []struct {
			name, super string
			interfaces  []string
			want        string
		}{
			{"MostSpecific", objectClass, []string{"General", "Special"}, "Special"},
			{"Conflict", objectClass, []string{"Special", "Rival"}, "nothing"},
			{"Abstracted", objectClass, []string{"Withdrawn"}, "nothing"},
			{"OneBody", objectClass, []string{"Withdrawn", "Rival"}, "Rival"},
			{"ClassWins", "Parent", []string{"Special"}, "Parent"},
			{"NotPublic", "Shy", []string{"General"}, "nothing"},
		} {
			if got := selected(b.declare(0, test.name, test.super, 0, test.interfaces...), general); got != test.want {
				t.Errorf("%s selects %s, want %s", test.name, got, test.want)
			}
		}
	})
}

func TestSubtypesBeyondTheDisplay(t *testing.T) {
	withBench(t, func(b bench) {
		chain := []*layout.Class{b.globals.ObjectClass.Get()}
		for i := range 2 * layout.DisplayDepth {
			chain = append(chain, b.declare(0, "Level"+string(rune('A'+i)), chain[i].Name.Get().String(), 0))
		}
		for i, sub := range chain {
			for j, super := range chain {
				if sub.IsSubtypeOf(super) != (i >= j) || b.ArrayOf(b.t, sub).IsSubtypeOf(b.ArrayOf(b.t, super)) != (i >= j) {
					t.Errorf("level %d against level %d is wrong", i, j)
				}
			}
		}
	})
}

func TestConstraintsAreTransitive(t *testing.T) {
	withBench(t, func(b bench) {
		first, middle, last := b.newLoader(layout.LoaderCustom), b.newLoader(layout.LoaderCustom), b.newLoader(layout.LoaderCustom)
		c := b.declare(0, "p/Shared", objectClass, 0)
		if !b.constrain("p/Shared", first, middle) || !b.constrain("p/Shared", middle, last) {
			t.Fatal("free loaders cannot be constrained")
		}
		b.tryEnter(first, c)
		other := layout.New[layout.Class](b.boot.MutableArena.Get())
		other.Name.Set(c.Name.Get())
		if _, required := b.tryEnter(last, other); required != c {
			t.Error("the last loader may differ from the first")
		}
		if standing, _ := b.tryEnter(last, c); standing != c {
			t.Error("the last loader may not agree with the first")
		}
	})
}

func TestFieldsArePackedWithoutOverlap(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		fields, start, extra := make([]layout.Field, random.IntN(12)), layout.HeaderSize+random.Uint32N(8), random.Uint32N(3)
		used, references := extra*layout.RefSize, extra
		for i := range fields {
			fields[i].Kind = bytecode.Boolean + bytecode.Kind(random.IntN(bytecode.NumKinds-1))
			used += uint32(fields[i].Kind.Size())
		}
		run, end := pack(fields, false, start, extra)
		taken := map[uint32]bool{}
		for i := range fields {
			f, size := &fields[i], uint32(fields[i].Kind.Size())
			inRun := f.Offset >= uint32(run.Start) && f.Offset < uint32(run.Start)+run.Count*layout.RefSize
			if f.Offset%size != 0 || f.Offset < start || f.Offset+size > end || inRun != (f.Kind == bytecode.Ref) {
				t.Fatalf("a %v is at %d, with fields from %d to %d and references in %v", f.Kind, f.Offset, start, end, run)
			}
			for at := f.Offset; at < f.Offset+size; at++ {
				if taken[at] {
					t.Fatalf("two fields share byte %d", at)
				}
				taken[at] = true
			}
			references += uint32(thread.Bool(inRun))
		}
		if padding := end - start - used; run.Count != references || padding > 7 {
			t.Fatalf("%d references, want %d; %d bytes of padding", run.Count, references, padding)
		}
	}
}

func TestContendedCellsShareNoCacheLine(t *testing.T) {
	withBench(t, func(b bench) {
		cell := b.BootClass(b.t, "java/util/concurrent/atomic/Striped64$Cell")
		if value := cell.DeclaredField("value").Offset; value < 56 || cell.InstanceSize < value+64 {
			t.Errorf("the value is at %d of %d bytes", value, cell.InstanceSize)
		}
	})
}

func TestBasicDescriptor(t *testing.T) {
	for descriptor, want := range map[string]string{
		"()V":                          "()V",
		"(Z[ILjava/lang/String;JD)S":   "(I" + objectDescriptor + objectDescriptor + "JD)I",
		"(F" + memberNameType + ")[B":  "(F" + memberNameType + ")" + objectDescriptor,
		"(" + memberNameType + "C)Lp;": "(" + objectDescriptor + "I)" + objectDescriptor,
	} {
		if got := basicDescriptor(descriptor); got != want {
			t.Errorf("%s erases to %s, want %s", descriptor, got, want)
		}
	}
}

func TestSymbolsGoWithTheirLastUnloadableClass(t *testing.T) {
	withBench(t, func(b bench) {
		define := func(field string) *layout.Class {
			w := classfile.NewBuilder(classfile.Java17, "Passing", objectClass)
			w.AddField(0, field, "I")
			w.AddField(0, "adopted", "I")
			return b.Define(b.t, Definition{Loader: b.boot, Hidden: true}, w.Bytes())
		}
		first, second := define("first"), define("other")
		room := b.FindSymbol("first")
		b.Symbol("adopted")
		b.Unload([]*layout.Class{first})
		if b.FindSymbol("first") != nil || b.FindSymbol("Passing") == nil {
			t.Error("unloading one class must free its own symbols, and only those")
		}
		if b.Symbol("fifth") != room {
			t.Error("a freed symbol's room is not reused")
		}
		b.Unload([]*layout.Class{second})
		if b.FindSymbol("Passing") != nil || b.FindSymbol("adopted") == nil {
			t.Error("unloading the last class must free the shared symbols, but for one that was interned for good")
		}
	})
}
