package class

import (
	"errors"
	"io/fs"
	"strings"

	"github.com/cespare/xxhash/v2"

	"cortado/frontend/bytecode"
	"cortado/frontend/classfile"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

var (
	loadClass = thread.Method{Class: loaderClass, Name: "loadClass", Descriptor: "(Ljava/lang/String;)Ljava/lang/Class;"}
	initCause = thread.Method{
		Class: "java/lang/Throwable", Name: "initCause", Descriptor: "(Ljava/lang/Throwable;)Ljava/lang/Throwable;",
	}
	checkPackageAccess = thread.Method{
		Class: loaderClass, Name: "checkPackageAccess", Descriptor: "(Ljava/lang/Class;Ljava/security/ProtectionDomain;)V",
	}
)

// MaxDimensions is the most dimensions that an array type has.
const MaxDimensions = 255

const maxNameLength = 1<<16 - 1

// BootClass loads a class or array type with the boot loader, or throws NoClassDefFoundError.
func (s *System) BootClass(t *thread.Thread, name string) *layout.Class {
	return s.Load(t, s.boot, name)
}

// Load returns the class or array type that a loader gives for an internal name, or throws NoClassDefFoundError.
func (s *System) Load(t *thread.Thread, l *layout.Loader, name string) *layout.Class {
	c := s.FindLoaded(l, name)
	if c != nil {
		return c
	}
	needThread(t)
	exception := t.Try(func() { c = s.LoadOrNil(t, l, name) })
	if exception != nil && !IsInstanceOf(exception, "java/lang/ClassNotFoundException") {
		t.ThrowObject(exception)
	}
	if c == nil {
		cause := t.Handle(exception)
		throwWithCause(t, classfile.NoClassDefFoundError, name, cause)
	}
	return c
}

// IsInstanceOf reports whether o's class is, or extends, the boot class of that name.
func IsInstanceOf(o *layout.Object, class string) bool {
	for c := o.Class(); c != nil; c = c.Super.Get() {
		if c.Name.Get().String() == class && c.Loader.Get().Role == layout.LoaderBoot {
			return true
		}
	}
	return false
}

func throwWithCause(t *thread.Thread, class, message string, cause thread.Handle) {
	exception := t.Handle(t.NewThrowable(class, message))
	if cause.Get() != nil {
		initCause.Call(t, exception.Value(), cause.Value())
	}
	t.ThrowObject(exception.Get())
}

// elementName splits a name that starts with '['. The element's name is empty for a primitive, and ok is false if
// the name is malformed.
func elementName(name string) (element string, kind bytecode.Kind, dimensions int, ok bool) {
	rest := strings.TrimLeft(name, "[")
	if dimensions = len(name) - len(rest); dimensions > MaxDimensions || !classfile.ValidFieldDescriptor(rest) {
		return "", bytecode.Void, 0, false
	}
	if kind = bytecode.KindOf(rest[0]); kind == bytecode.Ref {
		element = bytecode.ClassName(rest)
	}
	return element, kind, dimensions, true
}

// arrayNamed returns the array type of a name, with the element class from find and each dimension from array.
func (s *System) arrayNamed(name string, find func(string) *layout.Class, array func(*layout.Class) *layout.Class) (c *layout.Class) {
	element, kind, dimensions, ok := elementName(name)
	switch {
	case !ok:
		return nil
	case kind == bytecode.Ref:
		c = find(element)
	default:
		c = s.Primitive(kind)
	}
	for ; c != nil && dimensions > 0; dimensions-- {
		c = array(c)
	}
	return c
}

// FindLoaded returns the class or array type that [System.Load] would, if that needs no loading, or else nil. Any
// goroutine may call it while no collection runs.
func (s *System) FindLoaded(l *layout.Loader, name string) *layout.Class {
	if strings.HasPrefix(name, "[") {
		return s.arrayNamed(name, func(element string) *layout.Class { return s.FindLoaded(l, element) },
			func(c *layout.Class) *layout.Class { return c.ArrayClass.Get() })
	}
	if c := s.Initiated(l, name); c != nil || l == s.boot {
		return c
	}
	delegate := s.knownDelegate(l, name)
	if delegate == nil || delegate == l {
		return nil
	}
	c := s.FindLoaded(delegate, name)
	if c != nil && l.Role != layout.LoaderReflection {
		c, _ = s.tryEnter(l, c)
	}
	return c
}

// knownDelegate returns the loader that one of the JDK's own loaders is sure to pass a name to, which may be itself, or
// nil if only Java code can tell. Those loaders send each package of the boot layer straight to its module's loader.
func (s *System) knownDelegate(l *layout.Loader, name string) *layout.Loader {
	if l.Role == layout.LoaderReflection {
		return s.knownLoader(s.tables.Fields.LoaderParent.Get(s.LoaderObject(l)))
	}
	if l.IsPermanent() && !s.guarded() {
		if m := s.bootLayerModule(packageName(name)); m != nil {
			return m.Loader.Get()
		}
	}
	return nil
}

// LoadOrNil is like [System.Load], but lets a ClassNotFoundException pass, and returns nil if there is no class and no exception.
func (s *System) LoadOrNil(t *thread.Thread, l *layout.Loader, name string) *layout.Class {
	if strings.HasPrefix(name, "[") {
		return s.arrayNamed(name, func(element string) *layout.Class { return s.LoadOrNil(t, l, element) },
			func(c *layout.Class) *layout.Class { return s.ArrayOf(t, c) })
	}
	if c := s.FindLoaded(l, name); c != nil || name == "" || len(name) > maxNameLength {
		return c
	}
	s.checkCircularity(t, l, name)
	if l == s.boot {
		return s.loadBoot(t, name)
	}
	if c := s.loadWithoutJava(t, l, name); c != nil {
		return c
	}
	return s.askLoader(t, l, name)
}

// loadWithoutJava loads a class for one of the JDK's own loaders, where it is plain what that would do.
func (s *System) loadWithoutJava(t *thread.Thread, l *layout.Loader, name string) *layout.Class {
	switch delegate := s.knownDelegate(l, name); {
	case delegate == nil && l.Role == layout.LoaderApplication:
		return s.loadFromClassPath(t, l, name)
	case delegate == nil || l.Role == layout.LoaderReflection:
	case delegate != l:
		if c := s.LoadOrNil(t, delegate, name); c != nil {
			return s.enter(t, l, c)
		}
	default:
		m := s.bootLayerModule(packageName(name))
		if m.Domain == 0 {
			m.Domain = s.keep(t, l, s.moduleDomain(t, l, name))
		}
		return s.loadFromModule(t, m, name)
	}
	return nil
}

var (
	findModule    = thread.Method{Class: builtinLoader, Name: "findLoadedModule", Descriptor: "(Ljava/lang/String;)L" + builtinLoader + "$LoadedModule;"}
	moduleURL     = thread.Method{Class: builtinLoader + "$LoadedModule", Name: "codeSourceURL", Descriptor: "()Ljava/net/URL;"}
	newCodeSource = thread.Method{Class: "java/security/CodeSource", Name: constructorName, Descriptor: "(Ljava/net/URL;[Ljava/security/CodeSigner;)V"}
	domainFor     = thread.Method{
		Class: "java/security/SecureClassLoader", Name: "getProtectionDomain", Descriptor: "(Ljava/security/CodeSource;)Ljava/security/ProtectionDomain;",
	}
)

// moduleDomain returns the ProtectionDomain that the platform or application loader gives a class of one of its modules.
func (s *System) moduleDomain(t *thread.Thread, l *layout.Loader, class string) *layout.Object {
	name := t.NewString(dotted(class))
	loaded := findModule.Call(t, thread.Ref(s.LoaderObject(l)), thread.Ref(name))
	source := newCodeSource.New(t, moduleURL.Call(t, loaded), thread.Ref(nil))
	return domainFor.Call(t, thread.Ref(s.LoaderObject(l)), thread.Ref(source)).Object(t)
}

func (s *System) askLoader(t *thread.Thread, l *layout.Loader, name string) *layout.Class {
	defer t.ReleaseHandles(t.MarkHandles())
	loader := t.Handle(s.LoaderObject(l))
	if !l.Parallel {
		t.EnterMonitor(loader.Get())
		defer func() { t.ExitMonitor(loader.Get()) }()
		if c := s.Initiated(l, name); c != nil {
			return c
		}
	}
	binaryName := t.NewString(strings.ReplaceAll(name, "/", "."))
	mirror := t.Handle(loadClass.Call(t, loader.Value(), thread.Ref(binaryName)).Object(t)).Get()
	if mirror == nil || mirror.Mirrored().Name.Get().String() != name || mirror.Mirrored().Is(layout.ClassHidden|layout.ClassPrimitive) {
		return nil
	}
	if c := s.Initiated(l, name); c != nil {
		return c
	}
	return s.enter(t, l, mirror.Mirrored())
}

func (s *System) loadBoot(t *thread.Thread, name string) *layout.Class {
	pkg := packageName(name)
	m := s.bootLayerModule(pkg)
	if m != nil && m.Loader.Get() == s.boot {
		return s.loadFromModule(t, m, name)
	}
	if m == nil && !s.tables.ModulesReady {
		if c := s.loadFromModule(t, s.tables.JavaBase.Get(), name); c != nil {
			return c
		}
	}
	data, source, err := s.path.Appended.ReadClass(name)
	if !found(t, name, err) {
		return nil
	}
	return s.Define(t, Definition{Loader: s.boot, Name: name, Source: source, module: &s.boot.Unnamed, Racing: true}, data)
}

func found(t *thread.Thread, name string, err error) bool {
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Throwf(classfile.NoClassDefFoundError, "%s (%v)", name, err)
	}
	return err == nil
}

// loadFromModule defines a class of one of the modules in the JDK's image, or returns nil if there is none.
func (s *System) loadFromModule(t *thread.Thread, m *layout.Module, name string) *layout.Class {
	b := s.newBuilder()
	defer b.release()
	defer t.ReleaseHandles(t.MarkHandles())
	l := m.Loader.Get()
	b.Definition, b.inImage = Definition{Loader: l, Name: name, Domain: t.Handle(s.kept(l, m.Domain)), module: m, Racing: true}, true
	if c := b.defineArchived(t, s.findEntry(b.content(xxhash.Sum64String(name)), anyEntry)); c != nil {
		return c
	}
	data, patch, err := s.path.ReadClass(m.Name.Get().String(), name, b.buffer)
	if !found(t, name, err) || patch != "" && l != s.boot {
		return nil
	}
	if b.Source, b.inImage = patch, patch == ""; b.inImage {
		b.buffer = data
	}
	return b.define(t, data)
}

// LoadFrom is [System.Load] for a name that occurs in the class from.
func (s *System) LoadFrom(t *thread.Thread, from *layout.Class, name string) *layout.Class {
	if from.Is(layout.ClassHidden) && name == from.Name.Get().String() {
		return from
	}
	c := s.Load(t, from.Loader.Get(), name)
	s.CheckPackageAccess(t, from, from.Loader.Get(), c)
	return c
}

// CheckPackageAccess lets the security manager, if there is one, refuse code in from a class that a loader gave.
func (s *System) CheckPackageAccess(t *thread.Thread, from *layout.Class, l *layout.Loader, c *layout.Class) {
	if l == s.boot || !s.guarded() || from == nil || s.DomainOf(from) == nil || c.Innermost().Is(layout.ClassPrimitive) {
		return
	}
	if c = c.Innermost(); s.DomainOf(c) == s.DomainOf(from) {
		return
	}
	needThread(t)
	refusal := t.Try(func() {
		checkPackageAccess.Call(t, thread.Ref(s.LoaderObject(l)), thread.Ref(c.MirrorObject()), thread.Ref(s.DomainOf(from)))
	})
	if refusal != nil && !s.domainHasResolved(from, l, c) {
		t.ThrowObject(refusal)
	}
}

// domainHasResolved reports whether some class of l in the protection domain of from has already resolved c.
// A domain keeps the access that it once had, whatever the policy has become.
func (s *System) domainHasResolved(from *layout.Class, l *layout.Loader, c *layout.Class) bool {
	for _, other := range s.All() {
		if other.Loader.Get() != l || other.Mirror == 0 || s.DomainOf(other) != s.DomainOf(from) {
			continue
		}
		for index, tag := range other.Pool.Tags.Slice() {
			if tag == classfile.TagClass && ResolvedClass(other, uint16(index)) == c {
				return true
			}
		}
	}
	return false
}

// LoadType returns the class of a field descriptor, or of "V", that occurs in the class from.
func (s *System) LoadType(t *thread.Thread, from *layout.Class, descriptor string) *layout.Class {
	if len(descriptor) == 1 {
		return s.Primitive(bytecode.KindOf(descriptor[0]))
	}
	return s.LoadFrom(t, from, bytecode.ClassName(descriptor))
}
