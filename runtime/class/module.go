package class

import (
	"iter"
	"strings"

	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

const (
	illegalArgument = "java/lang/IllegalArgumentException"
	illegalState    = "java/lang/IllegalStateException"
)

// packageName returns the internal name of a class's package.
func packageName(class string) string { return class[:max(strings.LastIndexByte(class, '/'), 0)] }

func (s *System) findPackageLocked(l *layout.Loader, name string, hash uint32) *layout.Package {
	for row := range l.Packages.Matches(hash) {
		if p := layout.ID[layout.Package](row.Value).In(s.memory); p.Name.Get().String() == name {
			return p
		}
	}
	return nil
}

// FindPackage returns a loader's package of an internal name, or nil.
func (s *System) FindPackage(l *layout.Loader, name string) *layout.Package {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.findPackageLocked(l, name, hashText(name))
}

func (s *System) addPackageLocked(l *layout.Loader, name string, m *layout.Module) *layout.Package {
	p := layout.New[layout.Package](l.MutableArena.Get())
	p.Name.Set(privateSymbol(l.Arena.Get(), name))
	p.Module.Set(m)
	l.Packages.Add(l.MutableArena.Get(), p.Name.Get().Hash, uint32(layout.IDOf(p)))
	return p
}

// packageOf returns a loader's package. One that it does not have yet goes in m, or else in its unnamed module.
func (s *System) packageOf(l *layout.Loader, name string, m *layout.Module) *layout.Package {
	s.lock.Lock()
	defer s.lock.Unlock()
	if p := s.findPackageLocked(l, name, hashText(name)); p != nil {
		return p
	}
	if m == nil {
		m = &l.Unnamed
	}
	return s.addPackageLocked(l, name, m)
}

func (s *System) packagesLocked(l *layout.Loader) iter.Seq[*layout.Package] {
	return func(yield func(*layout.Package) bool) {
		for _, row := range l.Packages.Rows() {
			if row.Value != 0 && !yield(layout.ID[layout.Package](row.Value).In(s.memory)) {
				return
			}
		}
	}
}

// BootPackages returns the names of the packages in which the boot loader has defined a class.
func (s *System) BootPackages() (names []string) {
	s.lock.Lock()
	defer s.lock.Unlock()
	for p := range s.packagesLocked(s.boot) {
		if p.Source.ID() != 0 && p.Name.Get().Length > 0 {
			names = append(names, p.Name.Get().String())
		}
	}
	return names
}

// bootLayerModule returns the module of the JDK's image that has a package and is defined to one of the JDK's loaders, or nil.
func (s *System) bootLayerModule(pkg string) *layout.Module {
	hash := hashText(pkg)
	s.lock.Lock()
	defer s.lock.Unlock()
	for i := range s.tables.BuiltIn {
		if l := s.tables.BuiltIn[i].Get(); l != nil {
			if p := s.findPackageLocked(l, pkg, hash); p != nil && p.Module.Get().InImage {
				return p.Module.Get()
			}
		}
	}
	return nil
}

// ModuleOf returns the record of a java.lang.Module. It is no safepoint.
func (s *System) ModuleOf(t *thread.Thread, object *layout.Object) *layout.Module {
	if m := layout.ID[layout.Module](s.tables.Fields.ModuleRecord.Get(object)).In(s.memory); m != nil {
		return m
	}
	return &s.LoaderOf(t, s.tables.Fields.ModuleLoader.Get(object)).Unnamed
}

// ModuleObject returns the java.lang.Module, or nil while the JDK has not made it yet.
func (s *System) ModuleObject(m *layout.Module) *layout.Object {
	l := m.Loader.Get()
	if m == &l.Unnamed && l != s.boot {
		return s.tables.Fields.LoaderUnnamedModule.Get(s.LoaderObject(l))
	}
	return s.kept(l, m.Object)
}

// bindModule ties a record to its object, and tells the mirrors that were made without one.
func (s *System) bindModule(t *thread.Thread, m *layout.Module, object thread.Handle) {
	l := m.Loader.Get()
	s.tables.Fields.ModuleRecord.Set(object.Get(), int32(layout.IDOf(m)))
	m.Object = s.keep(t, l, object.Get())
	if m != s.tables.JavaBase.Get() && m != &s.boot.Unnamed {
		return
	}
	for _, c := range s.All() {
		if c.Module() == m {
			s.tables.Fields.MirrorModule.Set(c.MirrorObject(), object.Get())
		}
	}
	for i := range s.tables.Primitives {
		s.tables.Fields.MirrorModule.Set(s.tables.Primitives[i].Get().MirrorObject(), s.ModuleObject(s.tables.JavaBase.Get()))
	}
}

// SetBootUnnamedModule says which object is the boot loader's unnamed module.
func (s *System) SetBootUnnamedModule(t *thread.Thread, object thread.Handle) {
	s.bindModule(t, &s.boot.Unnamed, object)
}

// A ModuleDefinition describes a named module.
type ModuleDefinition struct {
	Object                  thread.Handle
	Name, Version, Location string
	Open                    bool
	Packages                []string // by internal name
}

// DefineModule makes a named module and its packages known to the module's loader.
func (s *System) DefineModule(t *thread.Thread, d ModuleDefinition) {
	l := s.LoaderOf(t, s.tables.Fields.ModuleLoader.Get(d.Object.Get()))
	for _, name := range d.Packages {
		if !l.IsJDK() && (name == "java" || strings.HasPrefix(name, "java/")) {
			t.Throwf(illegalArgument, "Class loader (instance of): %s tried to define prohibited package name: %s",
				s.LoaderObject(l).Class().JavaName(), dotted(name))
		}
	}
	m, taken := s.addModule(l, &d)
	switch {
	case taken == nil:
		s.bindModule(t, m, d.Object)
	case taken.Module.Get().Name.Get().String() == d.Name:
		t.Throwf(illegalState, "Module %s is already defined", d.Name)
	case taken.Module.Get() == &l.Unnamed:
		t.Throwf(illegalState, "Package %s for module %s is already in the unnamed module defined to the class loader",
			dotted(taken.Name.Get().String()), d.Name)
	default:
		t.Throwf(illegalState, "Package %s for module %s is already in another module, %s, defined to the class loader",
			dotted(taken.Name.Get().String()), d.Name, taken.Module.Get().Name.Get())
	}
}

func (s *System) addModule(l *layout.Loader, d *ModuleDefinition) (m *layout.Module, taken *layout.Package) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if m = s.tables.JavaBase.Get(); l != s.boot || d.Name != javaBase {
		m = layout.New[layout.Module](l.MutableArena.Get())
	}
	for _, name := range d.Packages {
		if p := s.findPackageLocked(l, name, hashText(name)); p != nil && p.Module.Get() != m {
			return nil, p
		}
	}
	m.Name.Set(privateSymbol(l.Arena.Get(), d.Name))
	m.Version.Set(privateSymbol(l.Arena.Get(), d.Version))
	m.Location.Set(privateSymbol(l.Arena.Get(), d.Location))
	m.Loader.Set(l)
	m.Open = d.Open
	if m.InImage = l.IsPermanent() && d.Location == "jrt:/"+d.Name; m.InImage {
		s.tables.BuiltIn[l.Role-layout.LoaderBoot].Set(l)
	}
	for _, name := range d.Packages {
		if s.findPackageLocked(l, name, hashText(name)) == nil {
			s.addPackageLocked(l, name, m)
		}
	}
	return m, nil
}

// FinishModules says that the boot layer is complete. Access between modules is checked from then on.
func (s *System) FinishModules() { s.tables.ModulesReady = true }

func hasEdge(list *layout.Link[layout.ModuleEdge], m *layout.Module) bool {
	for e := list.Get(); e != nil; e = e.Next.Get() {
		if e.Module.Get() == m {
			return true
		}
	}
	return false
}

func (s *System) addEdge(from *layout.Module, list *layout.Link[layout.ModuleEdge], to *layout.Module) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if from == to || hasEdge(list, to) {
		return
	}
	e := layout.New[layout.ModuleEdge](from.Loader.Get().MutableArena.Get())
	e.Module.Set(to)
	e.Next.Set(list.Get())
	list.Set(e)
	to.Loader.Get().InEdges = true
}

// AddReads makes a module read another.
func (s *System) AddReads(from, to *layout.Module) {
	if from.IsNamed() {
		s.addEdge(from, &from.Reads, to)
	}
}

// PackageToExport returns a package of a module, or nil if all of the module's packages are exported anyway.
func (s *System) PackageToExport(t *thread.Thread, m *layout.Module, name string) *layout.Package {
	if !m.IsNamed() || m.Open {
		return nil
	}
	p := s.FindPackage(m.Loader.Get(), name)
	if p == nil || p.Module.Get() != m {
		t.Throwf(illegalArgument, "Package %s not found in from_module %s", name, m.Name.Get())
	}
	return p
}

// Export exports a package to one module.
func (s *System) Export(p *layout.Package, to *layout.Module) {
	s.addEdge(p.Module.Get(), &p.ExportedTo, to)
}
