package class

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"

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
	const loaderDepth = 3  // below the native and two methods named defineClass
	if !d.Loader.IsJDK() { // the JDK's classes are few, and are needed to handle the error
		t.MakeRoomForClass()
	}
	b := s.newBuilder()
	defer b.release()
	b.Definition = d
	usual := (d.Loader.Role == layout.LoaderApplication || d.Loader.Role == layout.LoaderPlatform) && !d.Hidden && callerAt(t, loaderDepth) == builtinLoader
	inImage := usual && s.isFromImage(d)
	b.inImage, b.Racing = inImage, d.Racing || usual // the VM may be loading it for another thread
	if d.Loader != s.boot && !d.Loader.Parallel && !d.Hidden {
		loader := t.Handle(s.LoaderObject(d.Loader))
		t.EnterMonitor(loader.Get())
		defer func() { t.ExitMonitor(loader.Get()) }()
	}
	c := b.define(t, data)
	if usual && !inImage && d.Loader.Role == layout.LoaderApplication && s.isPlain() {
		s.learn(t, &d, c)
	}
	return c
}

// isFromImage reports whether one of the JDK's loaders has read a class from the JDK's image.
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
	b.interfaceNames = b.interfaceNames[:0]
	for index := range b.file.Interfaces.All() {
		b.interfaceNames = append(b.interfaceNames, b.file.Text(index))
	}
	if standing := b.surround(t, name, b.file.SuperName()); standing != nil {
		return standing
	}
	c := b.adopt(b.content(b.fileHash))
	if c == nil {
		c = b.buildAnew(t)
	}
	return b.finish(t, c)
}

// surround finds the package and loads the supertypes. If another thread has defined the class meanwhile, it returns that.
func (b *builder) surround(t *thread.Thread, name, super string) (standing *layout.Class) {
	b.pkg = b.packageOf(b.Loader, packageName(name), b.module)
	b.loadSupertypes(t, name, super)
	if !b.Hidden {
		if standing := b.Initiated(b.Loader, name); standing != nil {
			return b.duplicate(t, standing)
		}
	}
	return nil
}

// finish gives a class that has been built or adopted its place and its mirror, and publishes it.
func (b *builder) finish(t *thread.Thread, c *layout.Class) *layout.Class {
	b.settleIn(t, c)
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
	throwFileError(t, err)
	if !b.trusted() && (b.Hidden || b.findEntry(b.content(xxhash.Sum64(f.Data)), anyEntry) == nil) {
		throwFileError(t, f.Check())
	}
	b.fileHash = b.hashFile()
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
func (b *builder) loadSupertypes(t *thread.Thread, name, super string) {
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
	for _, interfaceName := range b.interfaceNames {
		each := b.Load(t, b.Loader, interfaceName)
		if !each.IsInterface() {
			t.Throwf(incompatibleChange, "class %s can not implement %s, because it is not an interface (%s)",
				dotted(name), each.JavaName(), whereIs(t, each, false))
		}
		b.interfaces = append(b.interfaces, each)
	}
	if super != "" {
		b.super = b.Load(t, b.Loader, super)
		if b.super.IsInterface() {
			t.Throwf(incompatibleChange, "class %s has interface %s as super class", dotted(name), b.super.JavaName())
		}
		if b.super.Access.Has(layout.AccFinal) {
			t.Throwf(incompatibleChange, "class %s cannot inherit from final class %s", dotted(name), b.super.JavaName())
		}
	}
}

// buildAnew builds the class, in the archive if it may be kept there.
func (b *builder) buildAnew(t *thread.Thread) (c *layout.Class) {
	var err error
	func() {
		defer classfile.Catch(&err)
		if content := b.content(b.fileHash); b.mayArchive(content) {
			c = b.buildInArchive(content)
			return
		}
		b.borrows = !b.Loader.IsPermanent() || b.Hidden && !b.Strong
		if c = b.build(b.arenas()); b.archive != nil {
			c.Archived = layout.NotArchived
		}
	}()
	throwFileError(t, err)
	return c
}

// arenas returns where the new class's records go if not in the archive: with its loader's, unless it can be unloaded alone.
func (b *builder) arenas() (arena, mutable *layout.Arena) {
	if b.Hidden && !b.Strong {
		own := b.memory.NewArena()
		return own, own
	}
	return b.Loader.Arena.Get(), b.Loader.MutableArena.Get()
}

// settleIn gives a class what belongs to this run, and checks it against its supertypes.
func (b *builder) settleIn(t *thread.Thread, c *layout.Class) {
	c.Loader.Set(b.Loader)
	c.Package.Set(b.pkg)
	c.NestHost.Set(b.Nest)
	if entryOf(c) != nil {
		arena, mutable := b.arenas()
		c.Arena.Set(arena)
		c.MutableArena.Set(mutable)
	}
	if b.Hidden {
		serial := atomic.AddUint32(&b.tables.HiddenSerial, 1)
		c.Name.Set(privateSymbol(c.Arena.Get(), fmt.Sprintf("%s%c0x%016x", b.hiddenName(), layout.HiddenSeparator, serial)))
	}
	if b.inImage || b.Generated || b.super == nil {
		return
	}
	b.checkSupertype(t, c, b.super)
	for _, each := range b.interfaces {
		b.checkSupertype(t, c, each)
	}
	if e := entryOf(c); e == nil || !e.Verified { // which it was only after passing this
		checkFinalOverrides(t, c)
	}
}

func (s *System) checkSupertype(t *thread.Thread, c, super *layout.Class) {
	s.checkSealed(t, c, super)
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

func (s *System) checkSealed(t *thread.Thread, c, super *layout.Class) {
	permitted := Attribute(super, classfile.AttrPermittedSubclasses)
	var message string
	switch {
	case permitted == nil:
		return
	case c.Module() != super.Module():
		place := func(c *layout.Class) string {
			return fmt.Sprintf("%s is in module '%s' with loader %s", c.JavaName(), cmp.Or(c.Module().Name.Get().String(), "unnamed module"), loaderName(t, c.Loader.Get()))
		}
		message = "Failed same module check: subclass " + place(c) + ", and sealed class " + place(super)
	case !c.Access.Has(layout.AccPublic) && c.Package.ID() != super.Package.ID():
		place := func(c *layout.Class) string {
			return fmt.Sprintf("%s is in package '%s' with classloader %s", c.JavaName(), cmp.Or(c.Package.Get().Name.Get().String(), "unnamed"), loaderName(t, c.Loader.Get()))
		}
		message = "Failed same package check: non-public subclass " + place(c) + ", and sealed class " + place(super)
	case !listsClass(super, permitted, c):
		message = "Failed listed permitted subclass check: class " + c.JavaName() + " is not a permitted subclass of " + super.JavaName()
	default:
		return
	}
	if !s.vm.Release.ExplainsSealing {
		relation := "implement sealed interface"
		if !super.IsInterface() {
			relation = "inherit from sealed class"
		} else if c.IsInterface() {
			relation = "extend sealed interface"
		}
		message = "class " + c.JavaName() + " cannot " + relation + " " + super.JavaName()
	}
	t.Throw(incompatibleChange, message)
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
