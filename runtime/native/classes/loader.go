package classes

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"cortado/frontend/bytecode"
	"cortado/frontend/classfile"
	"cortado/runtime/class"
	"cortado/runtime/layout"
	"cortado/runtime/libc"
	"cortado/runtime/options"
	"cortado/runtime/thread"
)

var bufferAddress = thread.Field[int64]{Class: "java/nio/Buffer", Name: "address"}

func copyRange(t *thread.Thread, array *layout.Object, offset, length int32) []byte {
	data := layout.Elements[byte](t.NonNull(array))
	if offset < 0 || length < 0 || int(offset)+int(length) > len(data) {
		t.Throw("java/lang/ArrayIndexOutOfBoundsException", "")
	}
	return bytes.Clone(data[offset:][:length])
}

func definition(t *thread.Thread, loader, name *layout.Object, domain thread.Handle, source *layout.Object) class.Definition {
	d := class.Definition{Loader: class.Of(t).LoaderOf(t, loader), Domain: domain, Source: thread.GoString(source)}
	if name != nil {
		d.Name = internalName(name)
	}
	return d
}

//cortado:native java/lang/ClassLoader.defineClass1(Ljava/lang/ClassLoader;Ljava/lang/String;[BIILjava/security/ProtectionDomain;Ljava/lang/String;)Ljava/lang/Class;
func defineFromArray(t *thread.Thread, loader, name, array *layout.Object, offset, length int32, domain thread.Handle, source *layout.Object) *layout.Class {
	return class.Of(t).Define(t, definition(t, loader, name, domain, source), copyRange(t, array, offset, length))
}

//cortado:native java/lang/ClassLoader.defineClass2(Ljava/lang/ClassLoader;Ljava/lang/String;Ljava/nio/ByteBuffer;IILjava/security/ProtectionDomain;Ljava/lang/String;)Ljava/lang/Class;
func defineFromBuffer(t *thread.Thread, loader, name, buffer *layout.Object, offset, length int32, domain thread.Handle, source *layout.Object) *layout.Class {
	data := bytes.Clone(libc.Address(bufferAddress.Get(t, buffer) + int64(offset)).Bytes(int(length)))
	return class.Of(t).Define(t, definition(t, loader, name, domain, source), data)
}

//cortado:native jdk/internal/misc/Unsafe.defineClass0(Ljava/lang/String;[BIILjava/lang/ClassLoader;Ljava/security/ProtectionDomain;)Ljava/lang/Class;
func defineUnsafely(t *thread.Thread, name, array *layout.Object, offset, length int32, loader *layout.Object, domain thread.Handle) *layout.Class {
	return defineFromArray(t, loader, name, array, offset, length, domain, nil)
}

// The flags of ClassLoader.defineClass0.
type defineFlags int32

const (
	defineNestmate defineFlags = 1 << iota
	defineHidden
	defineStrong
	definePrivileged
)

//cortado:native java/lang/ClassLoader.defineClass0(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;[BIILjava/security/ProtectionDomain;ZILjava/lang/Object;)Ljava/lang/Class;
func defineByLookup(t *thread.Thread, _ *layout.Object, lookup *layout.Class, name, array *layout.Object, offset, length int32,
	domain thread.Handle, initialize bool, flags defineFlags, classData thread.Handle,
) *layout.Class {
	s, data := class.Of(t), copyRange(t, array, offset, length)
	d := definition(t, s.LoaderObject(nonNull(t, lookup).Loader.Get()), name, domain, nil)
	d.Hidden, d.Strong, d.Privileged = flags&defineHidden != 0, flags&defineStrong != 0, flags&definePrivileged != 0
	d.ClassData, d.Source = classData, "__JVM_LookupDefineClass__"
	if flags&defineNestmate != 0 {
		d.Nest = s.NestHost(t, lookup)
		d.Source = d.Nest.JavaName()
	}
	c := s.Define(t, d, data)
	if c.Package.ID() != lookup.Package.ID() {
		t.Throw("java/lang/IllegalArgumentException", "Lookup class and defined class are in different packages")
	}
	if s.Link(t, c); initialize {
		s.Initialize(t, c)
	}
	return c
}

//cortado:native java/lang/ClassLoader.findBootstrapClass(Ljava/lang/String;)Ljava/lang/Class;
func findBootstrapClass(t *thread.Thread, binaryName *layout.Object) *layout.Class {
	if s := class.Of(t); binaryName != nil {
		if name := internalName(binaryName); strings.HasPrefix(name, "[") || classfile.ValidClassName(name) {
			return s.LoadOrNil(t, s.BootLoader(), name)
		}
	}
	return nil
}

//cortado:native java/lang/ClassLoader.findLoadedClass0(Ljava/lang/String;)Ljava/lang/Class;
func findLoadedClass(t *thread.Thread, this, name *layout.Object) *layout.Class {
	if s := class.Of(t); name != nil {
		return s.FindForLoader(t, s.LoaderOf(t, this), internalName(name))
	}
	return nil
}

const directivesClass = "java/lang/AssertionStatusDirectives"

var (
	newDirectives           = thread.Method{Class: directivesClass, Name: "<init>", Descriptor: "()V"}
	directiveClasses        = thread.RefField{Class: directivesClass, Name: "classes"}
	directiveClassEnabled   = thread.RefField{Class: directivesClass, Name: "classEnabled"}
	directivePackages       = thread.RefField{Class: directivesClass, Name: "packages"}
	directivePackageEnabled = thread.RefField{Class: directivesClass, Name: "packageEnabled"}
	directiveDefault        = thread.Field[bool]{Class: directivesClass, Name: "deflt"}
)

//cortado:native java/lang/ClassLoader.retrieveDirectives()Ljava/lang/AssertionStatusDirectives;
func retrieveDirectives(t *thread.Thread) thread.Handle {
	assertions, directives := &t.VM.Options.Assertions, t.Handle(newDirectives.New(t))
	fill := func(rules []options.AssertionRule, namesField, enabledField *thread.RefField) {
		names, enabled := make([]string, len(rules)), make([]bool, len(rules))
		for i, rule := range rules {
			names[i], enabled[i] = rule.Name, rule.Enabled
		}
		array := t.NewStrings(names)
		namesField.Set(t, directives.Get(), array)
		array = thread.NewArrayOf(t, bytecode.Boolean, enabled)
		enabledField.Set(t, directives.Get(), array)
	}
	fill(assertions.Classes, &directiveClasses, &directiveClassEnabled)
	fill(assertions.Packages, &directivePackages, &directivePackageEnabled)
	directiveDefault.Set(t, directives.Get(), assertions.User)
	return directives
}

//cortado:native jdk/internal/loader/BootLoader.getSystemPackageNames()[Ljava/lang/String;
func getSystemPackageNames(t *thread.Thread) *layout.Object {
	return t.NewStrings(slices.Sorted(slices.Values(class.Of(t).BootPackages())))
}

//cortado:native jdk/internal/loader/BootLoader.getSystemPackageLocation(Ljava/lang/String;)Ljava/lang/String;
func getSystemPackageLocation(t *thread.Thread, name *layout.Object) *layout.Object {
	s := class.Of(t)
	p := s.FindPackage(s.BootLoader(), thread.ModifiedUTF8(t.NonNull(name)))
	if p == nil || p.Source.Get() == nil {
		return nil
	}
	return t.NewString(cmp.Or(p.Module.Get().Location.Get().String(), p.Source.Get().String()))
}
