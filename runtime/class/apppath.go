package class

import (
	"os"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"cortado/frontend/classfile"
	"cortado/runtime/cache"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

// An appPath is what the VM has learnt of the class path by watching the application class loader. That loader's own
// code defines the first class that each package gets from each folder or jar, and so opens the jar, reads its manifest,
// checks sealing and makes the Package and the ProtectionDomain. Nothing of that differs for the next class, which the
// VM therefore defines itself, if it can tell where the loader would find it: in a folder that only folders precede, or
// in the same jar as in an earlier run whose class path was the same up to there.
type appPath struct {
	mu       sync.Mutex // never held across a safepoint
	elements []*pathElement
	packages map[string][]*pathElement // those that have given each package a class, in order
}

// A pathElement is a folder or jar that the loader has opened.
type pathElement struct {
	index   int
	folder  string   // empty for a jar
	earlier []string // the folders before it
	origin  uint64   // a hash of it and of all before it, or zero if that could stay the same when they change
	// Once the loader has defined a class from it:
	source string
	domain uint32 // where the loader keeps the ProtectionDomain
}

const (
	builtinLoader = "jdk/internal/loader/BuiltinClassLoader"
	classSuffix   = ".class"
)

// follow returns the object at the end of a chain of reference fields, or nil if one is null or not in this JDK.
func follow(o *layout.Object, names ...string) *layout.Object {
	for _, name := range names {
		f := instanceField(o, name)
		if f == nil {
			return nil
		}
		o = layout.RefOffset(f.Offset).Get(o)
	}
	return o
}

func instanceField(o *layout.Object, name string) *layout.Field {
	if o == nil {
		return nil
	}
	for c := o.Class(); c != nil; c = c.Super.Get() {
		if f := c.DeclaredField(name); f != nil && !f.IsStatic() {
			return f
		}
	}
	return nil
}

// callerAt returns the name of the class of the frame at some depth, or "".
func callerAt(t *thread.Thread, depth int) string {
	for f := range t.Frames {
		if depth--; depth < 0 {
			return f.Method.Holder.Get().Name.Get().String()
		}
	}
	return ""
}

// isPlain reports whether nothing can come between the JDK's loaders and the files that they read.
func (s *System) isPlain() bool {
	return !s.guarded() && s.Hooks.Transform == nil && len(s.vm.Options.BootAppend) == 0
}

// describeElement returns what one of URLClassPath's loaders reads, or nil if it is neither a plain folder nor a plain jar.
func describeElement(reader *layout.Object, previous *pathElement) *pathElement {
	e := &pathElement{origin: 1}
	if previous != nil {
		if e.index, e.earlier, e.origin = previous.index+1, previous.earlier, previous.origin; previous.folder != "" {
			e.earlier = append(slices.Clip(e.earlier), previous.folder)
		}
	}
	identity := ""
	if folder := follow(reader, "dir", "path"); folder != nil {
		if e.folder = thread.GoString(folder) + "/"; !classfile.IsASCII(e.folder) { // its bytes depend on the locale
			return nil
		}
		identity = e.folder
	} else if descriptor := follow(reader, "jar", "res", "zsrc", "zfile", "fd"); descriptor != nil && follow(reader, "index") == nil {
		if stamp, ok := cache.StampBeforeStart(int(layout.Offset[int32](instanceField(descriptor, "fd").Offset).Get(descriptor))); ok {
			jar := follow(reader, "jar")
			identity = stamp.String() + describeVersions(jar)
		}
	} else {
		return nil
	}
	if identity == "" || e.origin == 0 {
		e.origin = 0
	} else {
		e.origin = uint64(cache.Key(e.origin).With(identity))
	}
	return e
}

// describeVersions spells out what decides the entries that a multi-release JarFile gives, which properties can change.
func describeVersions(jar *layout.Object) string {
	feature := layout.Offset[int32](instanceField(jar, "versionFeature").Offset).Get(jar)
	enabled := layout.Offset[byte](thread.FieldOf(jar.Class(), "MULTI_RELEASE_ENABLED").Offset).Get(jar.Class().MirrorObject())
	return string([]byte{byte(feature), enabled})
}

// elementOf returns the element that a domain's classes come from, or nil if that is unknown or they are signed.
func (s *System) elementOf(l *layout.Loader, domain *layout.Object) *pathElement {
	p := &s.appPath
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, e := range p.elements {
		if e.domain != 0 && s.kept(l, e.domain) == domain {
			return e
		}
	}
	source, readers := follow(domain, "codesource"), follow(s.LoaderObject(l), "ucp", "loaders", "elementData")
	if readers == nil || source == nil || follow(source, "signers") != nil || follow(source, "certs") != nil {
		return nil
	}
	var previous *pathElement
	for i := 0; i < readers.Len() && readers.At(i) != nil; i++ {
		if i == len(p.elements) {
			e := describeElement(readers.At(i), previous)
			if e == nil {
				break
			}
			p.elements = append(p.elements, e)
		}
		if location := follow(source, "location"); location == follow(readers.At(i), "csu") || location == follow(readers.At(i), "base") {
			return p.elements[i]
		}
		previous = p.elements[i]
	}
	return nil
}

// learn notes where the application loader has found a class.
func (s *System) learn(t *thread.Thread, d *Definition, c *layout.Class) {
	e := s.elementOf(d.Loader, d.Domain.Get())
	if e == nil || c.Module().IsNamed() {
		return
	}
	p, domain, pkg := &s.appPath, e.domain, c.Package.Get().Name.Get().String()
	if domain == 0 {
		domain = s.keep(t, d.Loader, d.Domain.Get())
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if e.domain == 0 {
		e.source, e.domain = d.Source, domain
	}
	if at, found := slices.BinarySearchFunc(p.packages[pkg], e.index, func(e *pathElement, index int) int { return e.index - index }); !found {
		if p.packages == nil {
			p.packages = map[string][]*pathElement{}
		}
		p.packages[pkg] = slices.Insert(slices.Clip(p.packages[pkg]), at, e)
	}
	if entry := entryOf(c); entry != nil && e.folder == "" && e.origin != 0 && entry.Origin != e.origin {
		s.locked(func() {
			entry.Origin = e.origin
			s.archive.ByOrigin.Add(&s.archive.Fixed, c.Name.Get().Hash^uint32(e.origin), uint32(layout.IDOf(entry)))
			s.archive.changes++
		})
	}
}

func (s *System) findByOrigin(origin uint64, name string) *layout.ArchivedClass {
	if s.archive == nil || origin == 0 {
		return nil
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	for row := range s.archive.ByOrigin.Matches(hashText(name) ^ uint32(origin)) {
		if e := layout.ID[layout.ArchivedClass](row.Value).In(s.memory); e.Origin == origin && e.Class.Get().Name.Get().String() == name {
			return e
		}
	}
	return nil
}

// loadFromClassPath defines a class as the application loader would, or returns nil if only that can tell how.
func (s *System) loadFromClassPath(t *thread.Thread, l *layout.Loader, name string) *layout.Class {
	p := &s.appPath
	p.mu.Lock()
	elements := p.packages[packageName(name)]
	p.mu.Unlock()
	if len(elements) == 0 || !s.isPlain() || !classfile.IsASCII(name) || !classfile.ValidClassName(name) {
		return nil
	}
	for _, e := range elements {
		var data []byte
		entry := s.findByOrigin(e.origin, name)
		if e.folder != "" && len(e.earlier) == e.index {
			data, _ = os.ReadFile(e.folder + name + classSuffix) // the loader deals with any error
		}
		if entry == nil && data == nil {
			continue
		}
		if slices.ContainsFunc(e.earlier, func(folder string) bool { return unix.Access(folder+name+classSuffix, unix.F_OK) == nil }) {
			return nil
		}
		return s.defineFromElement(t, Definition{Loader: l, Name: name, Source: e.source, Domain: t.Handle(s.kept(l, e.domain)), Racing: true}, entry, data)
	}
	return nil
}

func (s *System) defineFromElement(t *thread.Thread, d Definition, entry *layout.ArchivedClass, data []byte) *layout.Class {
	b := s.newBuilder()
	defer b.release()
	if b.Definition, b.inImage = d, false; entry != nil {
		return b.defineArchived(t, entry)
	}
	return b.define(t, data)
}

var (
	findResource = thread.Method{Class: "jdk/internal/loader/URLClassPath", Name: "getResource", Descriptor: "(Ljava/lang/String;)Ljdk/internal/loader/Resource;"}
	readResource = thread.Method{Class: "jdk/internal/loader/Resource", Name: "getBytes", Descriptor: "()[B"}
)

// readFromClassPath returns the file of a class that was adopted without it.
func (s *System) readFromClassPath(t *thread.Thread, c *layout.Class) []byte {
	defer t.ReleaseHandles(t.MarkHandles())
	name := t.NewString(c.Name.Get().String() + classSuffix)
	resource := findResource.Call(t, thread.Ref(follow(s.LoaderObject(c.Loader.Get()), "ucp")), thread.Ref(name))
	return slices.Clone(layout.Elements[byte](readResource.Call(t, resource).Object(t)))
}

// FindForLoader answers ClassLoader.findLoadedClass0. When one of the JDK's loaders asks, on its way to loading the class,
// it does the loading if it can.
func (s *System) FindForLoader(t *thread.Thread, l *layout.Loader, name string) *layout.Class {
	const loaderDepth = 2 // below the native and findLoadedClass
	if c := s.Initiated(l, name); c != nil || !l.IsPermanent() || strings.HasPrefix(name, "[") {
		return c
	}
	// ClassLoader's own code asks these loaders only for a class of one of their modules.
	if caller := callerAt(t, loaderDepth); caller == builtinLoader || caller == loaderClass && s.knownDelegate(l, name) == l {
		return s.loadWithoutJava(t, l, name)
	}
	return nil
}
