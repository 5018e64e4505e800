package classfile

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"cortado/frontend/bytecode"
)

func code(b *Builder, maxLocals uint16, attributes ...Attribute) Attribute {
	return b.Attribute(AttrCode, EncodeCode(0, maxLocals, []byte{byte(bytecode.Return)}, nil, attributes...))
}

func sample() *Builder {
	b := NewBuilder(Java17, "p/Sample", ObjectName)
	b.AddField(Static, "f", "J", b.Attribute(AttrConstantValue, U16s(b.Long(-5))))
	b.AddMethod(Static, "m", "()V", code(b, 0, b.Attribute(AttrLineNumberTable, U16s(1, 0, 42))))
	return b
}

func read(f *File, data []byte) error {
	if err := f.Parse(data, Options{Name: "p/Sample", MaxMajor: Java17}); err != nil {
		return err
	}
	return f.Check()
}

func TestReadsWhatTheBuilderWrote(t *testing.T) {
	var f File
	data := sample().Bytes()
	if err := read(&f, data); err != nil {
		t.Fatal(err)
	}
	constant := f.Long(Index(f.Fields[0].Attributes.Find(&f.Pool, AttrConstantValue)))
	if line := f.Code(&f.Methods[0]).LineAt(&f.Pool, 0); f.ClassName() != "p/Sample" || f.SuperName() != ObjectName || constant != -5 || line != 42 {
		t.Errorf("%s extends %s, constant %d, line %d", f.ClassName(), f.SuperName(), constant, line)
	}
	if allocations := testing.AllocsPerRun(10, func() { _ = f.Parse(data, Options{}) }); allocations != 0 {
		t.Errorf("Parse allocates %v times", allocations)
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	data := sample().Bytes()
	for length := range data {
		if err := read(new(File), data[:length]); err == nil || err.Error() != ClassFormatError+": Truncated class file" {
			t.Errorf("%d bytes: %v", length, err)
		}
	}
	if err := read(new(File), append(data, 0)); err == nil || !strings.Contains(err.Error(), "Extra bytes") {
		t.Errorf("one byte more: %v", err)
	}
}

func TestFormatChecks(t *testing.T) {
	method := func(flags Flags, name, descriptor string) func(*Builder) {
		return func(b *Builder) { b.AddMethod(flags, name, descriptor, code(b, 300)) }
	}
	attribute := func(name string, body ...uint16) func(*Builder) {
		return func(b *Builder) { b.Attributes = append(b.Attributes, b.Attribute(name, U16s(body...))) }
	}
	for want, damage := range map[string]func(*Builder){
		"more recent version":              func(b *Builder) { b.Major++ },
		"invalid major version":            func(b *Builder) { b.Major = 44 },
		"invalid non-zero minor":           func(b *Builder) { b.Minor = 1 },
		"--enable-preview":                 func(b *Builder) { b.Minor = previewMinor },
		"Unknown constant tag 2":           func(b *Builder) { b.Entry(2, U16s(0)) },
		"does not support constant tag 16": func(b *Builder) { b.Major = Java6; b.Entry(TagMethodType, U16s(b.Utf8("()V"))) },
		"Invalid constant pool index 999":  func(b *Builder) { b.Entry(TagString, U16s(999)) },
		"Illegal UTF8":                     func(b *Builder) { b.Utf8("long spelling \xc1\x81") },
		`Illegal class name "a//b"`:        func(b *Builder) { b.Class("a//b") },
		`Illegal field name "1st"`:         func(b *Builder) { b.Major = Java4; b.AddField(0, "1st", "I") },
		"Missing BootstrapMethods": func(b *Builder) {
			b.Entry(TagDynamic, U16s(0, b.Entry(TagNameAndType, U16s(b.Utf8("x"), b.Utf8("I")))))
		},
		"Illegal class modifiers":     func(b *Builder) { b.Flags |= Final | Abstract },
		"ACC_MODULE":                  func(b *Builder) { b.Flags = Module },
		"Invalid superclass index 0":  func(b *Builder) { b.Super = 0 },
		"Duplicate interface":         func(b *Builder) { b.Interfaces = []uint16{b.Class("I"), b.Class("I")} },
		"Duplicate field":             func(b *Builder) { b.AddField(0, "f", "J") },
		"Illegal field modifiers":     func(b *Builder) { b.AddField(Final|Volatile, "g", "I") },
		"Inconsistent constant value": func(b *Builder) { b.Fields[0].Descriptor = b.Utf8("I") },
		"Absent Code":                 func(b *Builder) { b.AddMethod(0, "n", "()V") },
		"Arguments can't fit":         func(b *Builder) { b.AddMethod(0, "n", "()V", code(b, 0)) },
		"Invalid pc in LineNumberTable": func(b *Builder) {
			b.AddMethod(0, "n", "()V", code(b, 1, b.Attribute(AttrLineNumberTable, U16s(1, 1, 1))))
		},
		"Code attribute in native":          method(Native, "n", "()V"),
		"has illegal modifiers: 0x3":        method(Public|Private, "n", "()V"),
		`Illegal method name "<n>"`:         method(0, "<n>", "()V"),
		`illegal signature "(V)V"`:          method(0, "n", "(V)V"),
		`illegal signature "()I"`:           method(0, Constructor, "()I"),
		"Too many arguments":                method(0, "n", "("+strings.Repeat("I", 255)+")V"),
		"Wrong SourceFile attribute length": attribute(AttrSourceFile, 1, 1),
		"index 1 in NestHost":               attribute(AttrNestHost, 1),
	} {
		b := sample()
		damage(b)
		var fault *Error
		if err := read(new(File), b.Bytes()); !errors.As(err, &fault) || !strings.Contains(fault.Message, want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSubroutinesAreInlinedWithTheirLines(t *testing.T) {
	b := NewBuilder(Java4, "p/Sample", ObjectName)
	var a bytecode.Assembler
	a.Emit(bytecode.Jsr, 0, 7, bytecode.Jsr, 0, 4, bytecode.Return, bytecode.Astore0, bytecode.Nop, bytecode.Ret, 0)
	attribute, err := b.Code(&a, 1, 1, b.Attribute(AttrLineNumberTable, U16s(2, 7, 20, 0, 10)))
	b.AddMethod(Static, "m", "()V", attribute)
	var f File
	if err = errors.Join(err, read(&f, b.Bytes())); err != nil {
		t.Fatal(err)
	}
	inlined := f.Code(&f.Methods[0])
	var lines []int
	for in := range bytecode.Instructions(inlined.Bytes) {
		if in.Op == bytecode.Jsr || in.Op == bytecode.Nop || in.Op == bytecode.Return {
			lines = append(lines, inlined.LineAt(&f.Pool, in.BCI))
		}
	}
	if !slices.Equal(lines, []int{10, 20, 20}) {
		t.Errorf("lines %v", lines)
	}
}

func TestModifiedUTF8(t *testing.T) {
	const standard, modified = "eight ascii\x00é中😀", "eight ascii\xc0\x80é中\xed\xa0\xbd\xed\xb8\x80"
	if FromUTF8(standard) != modified || ToUTF8(modified) != standard {
		t.Errorf("got %q and %q", FromUTF8(standard), ToUTF8(modified))
	}
	if length, latin1 := Measure(modified); length != 16 || latin1 {
		t.Errorf("length %d, Latin-1 %v", length, latin1)
	}
	if !validUTF8(modified, false) {
		t.Error("refused a valid string")
	}
	for _, bad := range []string{"seven..\x00", "\x80", "a\xc3", "\xe2\x82", "😀"} {
		if validUTF8(bad, true) {
			t.Errorf("accepted %q", bad)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample().Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		var file File
		if read(&file, data) == nil && !ValidClassName(file.ClassName()) {
			t.Errorf("accepted the name %q", file.ClassName())
		}
	})
}
