package class

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"cortado/frontend/classfile"
	"cortado/runtime/layout"
	"cortado/runtime/options"
	"cortado/runtime/thread"
)

// A Definition says how a class file is to become a class. Its caller keeps the loader alive.
type Definition struct {
	Loader *layout.Loader
	Name   string // the internal name that the class must have, or ""; a hidden class is given it instead
	Source string // where the file came from, for the log
	Domain thread.Handle

	Racing    bool // another thread may define the same class from the same file, and the first one stands
	Generated bool // the VM wrote the file, which is not checked; stack traces leave out its methods

	Hidden     bool
	Strong     bool          // a hidden class lives as long as its loader
	Privileged bool          // the annotations that speak to the VM count, whatever the loader
	Nest       *layout.Class // the host of the nest that a hidden class joins
	ClassData  thread.Handle

	module *layout.Module // to put the package in, if the loader does not know it yet
}

type definitionInProgress struct {
	thread *thread.Thread
	loader *layout.Loader
	name   string
}

// Define makes a class from a file, which it may keep and the caller must not change. The class is safe from unloading
// until the current service ends.
func (s *System) Define(t *thread.Thread, d Definition, data []byte) *layout.Class {
	if !d.Loader.IsJDK() { // the JDK's classes are few, and are needed to handle the error
		t.MakeRoomForClass()
	}
	b := s.newBuilder()
	defer b.release()
	b.Definition = d
	b.inImage = !d.Hidden && d.Loader.IsPermanent() && strings.HasPrefix(d.Source, "jrt:/") && s.isFromImage(d)
	if d.Loader != s.boot && !d.Loader.Parallel && !d.Hidden {
		loader := t.Handle(s.LoaderObject(d.Loader))
		t.EnterMonitor(loader.Get())
		defer func() { t.ExitMonitor(loader.Get()) }()
	}
	inImage := b.inImage
	c := b.define(t, data)
	if m := c.Module(); inImage && m.Domain == 0 && d.Domain.Get() != nil {
		m.Domain = s.keep(t, d.Loader, d.Domain.Get())
	}
	return c
}

// isFromImage reports whether a loader's own code is defining a class of a module in the JDK's image.
func (s *System) isFromImage(d Definition) bool {
	m := s.bootLayerModule(packageName(d.Name))
	return m != nil && m.Loader.Get() == d.Loader && m.Location.Get().String() == d.Source
}

func (b *builder) define(t *thread.Thread, data []byte) *layout.Class {
	if b.Hooks.Transform != nil && !b.Hidden && !b.Generated {
		if changed := b.Hooks.Transform(t, &b.Definition, data); changed != nil {
			data, b.inImage = changed, false
		}
	}
	name := b.parse(t, data)
	b.pkg = b.packageOf(b.Loader, packageName(name), b.module)
	b.loadSupertypes(t, name)
	if !b.Hidden {
		if standing := b.Initiated(b.Loader, name); standing != nil {
			return b.duplicate(t, standing)
		}
	}
	c := b.buildChecked(t)
	if b.globals.ClassClass.Get() != nil {
		mirror := b.makeMirror(t, c)
		b.tables.Fields.MirrorDomain.Set(mirror, b.Domain.Get())
		b.tables.Fields.MirrorData.Set(mirror, b.ClassData.Get())
	}
	return b.publish(t, c)
}

func (b *builder) duplicate(t *thread.Thread, standing *layout.Class) *layout.Class {
	if !b.Racing {
		t.Throwf(linkageError, "loader %s attempted duplicate %s definition for %s. (%s)",
			loaderName(t, b.Loader), kindOf(standing), standing.JavaName(), whereIs(t, standing, true))
	}
	return standing
}

// trusted reports whether the file needs neither checking nor verifying.
func (b *builder) trusted() bool { return b.inImage || b.Generated || b.Loader == b.boot && b.Hidden }

// parse reads and checks the file, and returns the name that the class will have.
func (b *builder) parse(t *thread.Thread, data []byte) string {
	f := &b.file
	err := f.Parse(data, classfile.Options{Name: b.Name, MaxMajor: classfile.MajorVersion(b.path.JDK.Release), Preview: b.vm.Options.Preview})
	if err == nil && !b.trusted() {
		err = f.Check()
	}
	throwFileError(t, err)
	name := f.ClassName()
	if b.Hidden {
		name = b.hiddenName()
	} else if b.Name != "" && b.Name != name {
		t.Throwf(classfile.NoClassDefFoundError, "%s (wrong name: %s)", b.Name, name)
	}
	if !b.Loader.IsJDK() && strings.HasPrefix(name, "java/") {
		t.Throwf("java/lang/SecurityException", "Prohibited package name: %s", dotted(packageName(name)))
	}
	return name
}

func throwFileError(t *thread.Thread, err error) {
	if err != nil {
		fault, _ := errors.AsType[*classfile.Error](err)
		t.Throw(fault.Class, fault.Message)
	}
}

func (s *System) checkCircularity(t *thread.Thread, l *layout.Loader, name string) {
	s.lock.Lock()
	circular := slices.Contains(s.defining, definitionInProgress{t, l, name})
	s.lock.Unlock()
	if circular {
		t.Throw("java/lang/ClassCircularityError", name)
	}
}

// loadSupertypes loads the direct interfaces and then the superclass, in HotSpot's order, and checks that the class may have them.
func (b *builder) loadSupertypes(t *thread.Thread, name string) {
	if !b.Hidden {
		b.checkCircularity(t, b.Loader, name)
		entry := definitionInProgress{t, b.Loader, name}
		b.locked(func() { b.defining = append(b.defining, entry) })
		defer b.locked(func() {
			at := slices.Index(b.defining, entry)
			b.defining = slices.Delete(b.defining, at, at+1)
		})
	}
	b.super, b.interfaces = nil, b.interfaces[:0]
	for index := range b.file.Interfaces.All() {
		each := b.Load(t, b.Loader, b.file.Text(index))
		if !each.IsInterface() {
			t.Throwf(incompatibleChange, "class %s can not implement %s, because it is not an interface (%s)",
				dotted(name), each.JavaName(), whereIs(t, each, false))
		}
		b.interfaces = append(b.interfaces, each)
	}
	if super := b.file.SuperName(); super != "" {
		b.super = b.Load(t, b.Loader, super)
		if b.super.IsInterface() {
			t.Throwf(incompatibleChange, "class %s has interface %s as super class", dotted(name), b.super.JavaName())
		}
		if b.super.Access.Has(layout.AccFinal) {
			t.Throwf(incompatibleChange, "class %s cannot inherit from final class %s", dotted(name), b.super.JavaName())
		}
	}
}

// buildChecked builds the class and checks it against its supertypes.
func (b *builder) buildChecked(t *thread.Thread) (c *layout.Class) {
	var err error
	func() {
		defer classfile.Catch(&err)
		c = b.build()
	}()
	throwFileError(t, err)
	if b.inImage || b.Generated || b.super == nil {
		return c
	}
	b.checkSupertype(t, c, b.super)
	for _, each := range b.interfaces {
		b.checkSupertype(t, c, each)
	}
	checkFinalOverrides(t, c)
	return c
}

func (s *System) checkSupertype(t *thread.Thread, c, super *layout.Class) {
	if permitted := Attribute(super, classfile.AttrPermittedSubclasses); permitted != nil && !permits(super, permitted, c) {
		switch {
		case !super.IsInterface():
			t.Throwf(incompatibleChange, "class %s cannot inherit from sealed class %s", c.JavaName(), super.JavaName())
		case c.IsInterface():
			t.Throwf(incompatibleChange, "class %s cannot extend sealed interface %s", c.JavaName(), super.JavaName())
		}
		t.Throwf(incompatibleChange, "class %s cannot implement sealed interface %s", c.JavaName(), super.JavaName())
	}
	if l := c.Loader.Get(); super.Is(layout.ClassUnchecked) && l != s.boot && l.Role != layout.LoaderReflection {
		t.Throwf(illegalAccess, "class %s loaded by %s cannot access jdk/internal/reflect superclass %s",
			c.JavaName(), loaderName(t, l), super.JavaName())
	}
	role := "superclass"
	if super.IsInterface() {
		role = "superinterface"
	}
	switch refusal := s.classAccess(c, super); {
	case refusal == granted:
	case refusal != notPublic:
		t.Throwf(illegalAccess, "%s check failed: %s", role, s.moduleRefusal(t, refusal, c, super))
	case !super.IsInterface() && super.Access.Has(layout.AccAbstract):
		role = "abstract superclass"
		fallthrough
	default:
		t.Throwf(illegalAccess, "class %s cannot access its %s %s (%s)", c.JavaName(), role, super.JavaName(), whereAre(t, c, super, false))
	}
}

func permits(sealed *layout.Class, permitted []byte, c *layout.Class) bool {
	return c.Module() == sealed.Module() && (c.Access.Has(layout.AccPublic) || c.Package.ID() == sealed.Package.ID()) &&
		listsClass(sealed, permitted, c)
}

// listsClass reports whether an attribute of holder that is a list of classes has c's name.
func listsClass(holder *layout.Class, list []byte, c *layout.Class) bool {
	for index := range classfile.IndexList(list).All() {
		if holder.Pool.Symbol(index) == c.Name.Get() {
			return true
		}
	}
	return false
}

func checkFinalOverrides(t *thread.Thread, c *layout.Class) {
	methods := c.Methods.Slice()
	for i := range methods {
		m := &methods[i]
		for super := c.Super.Get(); super != nil && isVirtual(m); super = super.Super.Get() {
			if other := signatureOf(m).declaredBy(super); other != nil && other.Access.Has(layout.AccFinal) &&
				isVirtual(other) && overridableFrom(other, c.Package.Get()) {
				t.Throwf(incompatibleChange, "class %s overrides final method %s.%s%s", c.JavaName(), super.JavaName(), m.Name.Get(), m.Descriptor.Get())
			}
		}
	}
}

// publish makes a class known to its loader, and returns the class that stands.
func (b *builder) publish(t *thread.Thread, c *layout.Class) *layout.Class {
	verified := b.trusted() || b.Loader == b.boot || !b.vm.Options.Verify || c.Is(layout.ClassUnchecked)
	if !verified {
		c.Traits |= layout.ClassUnverified
	}
	b.locked(func() {
		if !b.inImage && (!verified || b.Hooks.Transform != nil) {
			if b.files == nil {
				b.files = map[*layout.Class][]byte{}
			}
			b.files[c] = b.file.Data
		}
		if !c.IsPermanent() {
			b.tables.Unloadable++
		}
		if b.Hidden {
			b.listLocked(c)
		}
	})
	b.disown(t, c)
	if !b.Hidden {
		if standing := b.enter(t, b.Loader, c); standing != c {
			return b.duplicate(t, standing)
		}
	} else if b.Strong && !c.IsPermanent() {
		b.keep(t, b.Loader, c.MirrorObject())
	}
	if b.Loader == b.boot && b.pkg.Source.ID() == 0 {
		b.pkg.Source.Set(b.Symbol(b.source(c)))
	}
	if o := b.vm.Options; o.Logging(options.LogClassLoad) {
		o.Logf(options.LogClassLoad, "%s source: %s", classfile.ToUTF8(c.JavaName()), b.source(c))
	}
	return c
}

func (b *builder) source(c *layout.Class) string {
	if b.Source == "" && b.module != nil {
		return "jrt:/" + c.Module().Name.Get().String()
	}
	return cmp.Or(b.Source, "__JVM_DefineClass__")
}

// File returns the class file that c was made from, or nil if that has not been kept. Files from outside the JDK's image
// are kept while Hooks.Transform is set.
func (s *System) File(c *layout.Class) []byte {
	if c.Is(layout.ClassInImage) {
		data, _ := s.path.Image.ReadClass(c.Module().Name.Get().String(), c.Name.Get().String(), nil) // nil on an error
		return data
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.files[c]
}
