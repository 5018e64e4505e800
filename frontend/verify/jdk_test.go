package verify_test

import (
	"slices"
	"strings"
	"testing"

	"cortado/frontend/bytecode"
	"cortado/frontend/classfile"
	"cortado/frontend/verify"
	"cortado/runtime/classpath"
)

// A library is the JDK's classes, as a hierarchy for the class in current.
type library struct {
	image   *classpath.Image
	files   map[string]*classfile.File
	current *classfile.File
}

// missingClass is the panic of a library that is asked about a class that it lacks.
type missingClass string

func openLibrary(t testing.TB) *library {
	t.Helper()
	jdk, err := classpath.FindJDK("")
	if err != nil {
		t.Fatal(err)
	}
	image, err := classpath.OpenImage(jdk.ImagePath())
	if err != nil {
		t.Fatal(err)
	}
	return &library{image: image, files: map[string]*classfile.File{}}
}

func (l *library) load(name string) *classfile.File {
	if l.current != nil && l.current.ClassName() == name {
		return l.current
	}
	if l.files[name] == nil {
		data, _ := l.image.ReadClass(l.image.ModuleOf(name[:max(0, strings.LastIndexByte(name, '/'))]), name, nil)
		file := new(classfile.File)
		if file.Parse(data, classfile.Options{}) != nil {
			panic(missingClass(name))
		}
		l.files[name] = file
	}
	return l.files[name]
}

func (l *library) IsInterface(class string) bool  { return l.load(class).Flags.Has(classfile.Interface) }
func (l *library) Superclass(class string) string { return l.load(class).SuperName() }

func (l *library) IsSubclass(class, super string) bool {
	for class != "" && class != super {
		class = l.Superclass(class)
	}
	return class != ""
}

func (l *library) IsProtected(class, name, descriptor string) bool {
	if !l.IsSubclass(l.current.SuperName(), class) {
		return false
	}
	packageOf := func(class string) string { return class[:1+strings.LastIndexByte(class, '/')] }
	for ; class != ""; class = l.Superclass(class) {
		f := l.load(class)
		for _, m := range slices.Concat(f.Fields, f.Methods) {
			if f.Utf8(m.Name) == name && f.Utf8(m.Descriptor) == descriptor {
				return m.Flags.Has(classfile.Protected) && packageOf(class) != packageOf(l.current.ClassName())
			}
		}
	}
	return false
}

func (l *library) verify(file *classfile.File) error {
	l.current = file
	return verify.Class(file, l)
}

// analyse runs the analyses that trust verified code, and checks that they agree with each instruction.
func analyse(t testing.TB, file *classfile.File) {
	t.Helper()
	var frame bytecode.Frame
	for i := range file.Methods {
		method := file.Analysable(&file.Methods[i])
		if len(method.Code) == 0 {
			continue
		}
		graph := bytecode.NewGraph(method)
		types, liveness := graph.SlotTypes(), graph.Liveness()
		for _, id := range graph.Order {
			block := graph.Blocks[id]
			types.Before(block.Start, &frame)
			for local, kind := range frame.Locals {
				if liveness.AtEntry(id).Has(local) && kind == bytecode.Void && (local == 0 || frame.Locals[local-1].Slots() != 2) {
					t.Fatalf("%s.%s @%d: local %d is live but has no kind", file.ClassName(), file.Utf8(file.Methods[i].Name), block.Start, local)
				}
			}
			for bci := block.Start; bci < block.End; bci = bytecode.Next(method.Code, bci) {
				in := bytecode.Decode(method.Code, bci)
				wrongLocal := in.Op.Is(bytecode.LoadsLocal) && frame.Locals[in.Index] != in.Op.Kind()
				if frame.Step(in, method.Pool); wrongLocal || len(frame.Stack) > method.MaxStack {
					t.Fatalf("%s.%s @%d: frame %v after %v", file.ClassName(), file.Utf8(file.Methods[i].Name), bci, frame, in.Op)
				}
			}
		}
	}
}

func TestTheJDKPassesBothVerifiers(t *testing.T) {
	l := openLibrary(t)
	count := 0
	for module, name := range l.image.Classes {
		if module != "java.base" && module != "jdk.compiler" {
			continue
		}
		file := l.load(name)
		if err := file.Check(); err != nil {
			t.Fatal(err)
		}
		if err := l.verify(file); err != nil {
			t.Fatal(err)
		}
		if err := verify.Infer(file, l); err != nil {
			t.Fatal(err)
		}
		analyse(t, file)
		count++
	}
	if count < 5000 {
		t.Errorf("only %d classes found", count)
	}
}

func BenchmarkClass(b *testing.B) {
	l := openLibrary(b)
	file := l.load("java/util/concurrent/ConcurrentHashMap")
	for name, step := range map[string]func() error{
		"parse":  func() error { return file.Parse(file.Data, classfile.Options{}) },
		"check":  file.Check,
		"verify": func() error { return l.verify(file) },
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(file.Data)))
			for b.Loop() {
				if err := step(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// FuzzClass checks that no file makes the parser, the checks or the verifier panic, and that the analyses can trust what they accept.
func FuzzClass(f *testing.F) {
	l := openLibrary(f)
	for _, name := range []string{"java/util/Optional", "java/io/FilterOutputStream", "java/util/BitSet$1BitSetSpliterator"} {
		f.Add(l.load(name).Data)
	}
	for _, c := range cases {
		f.Add(c.build(f, classfile.Java5))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		defer func() {
			if cause := recover(); cause != nil {
				if _, expected := cause.(missingClass); !expected {
					panic(cause)
				}
			}
		}()
		var file classfile.File
		if file.Parse(data, classfile.Options{}) != nil || file.Check() != nil {
			return
		}
		if l.current = nil; l.IsSubclass(file.SuperName(), file.ClassName()) || file.Super == 0 {
			return // the loader refuses a circular hierarchy
		}
		if l.verify(&file) == nil {
			analyse(t, &file)
		}
	})
}
