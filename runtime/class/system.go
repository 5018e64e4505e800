package class

import (
	"math/rand/v2"
	"sync"
	"unsafe"

	"cortado/frontend/bytecode"
	"cortado/frontend/classfile"
	"cortado/runtime/classpath"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

// A System is the classes of one VM.
type System struct {
	Hooks Hooks

	vm      *thread.VM
	memory  layout.Memory
	globals *layout.Globals
	tables  *layout.ClassTables
	boot    *layout.Loader
	path    *classpath.Boot
	archive *archive // nil if there is none
	appPath appPath

	lock         sync.Mutex
	builders     []*builder
	defining     []definitionInProgress
	claims       []claim
	files        map[*layout.Class][]byte            // until a class is linked, or for good if Hooks.Transform is set; nil if it was never read
	borrowed     map[layout.ID[layout.Symbol]]uint32 // for each symbol that may be freed, how many pool entries have it
	freeSymbols  map[int][]layout.ID[layout.Symbol]  // by their room
	youngStrings []layout.TableRow                   // the interned strings that a young collection may move
}

// Hooks are called when something changes that other packages depend on. Any may be nil.
type Hooks struct {
	// Initializing is called when the initialisation of a class has begun, before it can have an instance. It may reach a safepoint.
	Initializing func(t *thread.Thread, c *layout.Class)
	// CallSiteChanged is called when a CallSite has been given another target. It may reach a safepoint.
	CallSiteChanged func(t *thread.Thread, site thread.Handle)
	// LinkCallSite is offered each invokedynamic entry before its bootstrap method is. It returns the zero Linkage to decline.
	LinkCallSite func(t *thread.Thread, from *layout.Class, index uint16, bootstrap classfile.Bootstrap) Linkage
	// Redefined is called, with the world stopped, when methods have been replaced.
	Redefined func()
	// Transform is offered the file of each class that is not hidden before it is parsed. It returns the file to use
	// instead, or nil. The Definition's Name may be empty.
	Transform func(t *thread.Thread, d *Definition, data []byte) []byte
}

// New returns the class system of a VM, and makes it vm.Classes. The memory is empty, and [System.Bootstrap] comes
// next, or else it holds a saved VM.
func New(vm *thread.VM, path *classpath.Boot) *System {
	s := &System{vm: vm, memory: vm.Memory, globals: vm.Globals, tables: &vm.Globals.Classes, path: path}
	s.boot = s.tables.Boot.Get()
	vm.Classes = s
	vm.Heap.AddWeakRoots(s)
	vm.Heap.AddUnloader(s)
	return s
}

// Of returns the class system of a thread's VM.
func Of(t *thread.Thread) *System { return t.VM.Classes.(*System) }

// Path returns what the boot loader reads.
func (s *System) Path() *classpath.Boot { return s.path }

// Bootstrap loads the classes without which no object can be made, and fills in layout.Globals. It runs no Java code.
// Globals.Exits must have been filled in.
func (s *System) Bootstrap(t *thread.Thread) {
	s.makeTables()
	g := s.globals
	g.ObjectClass.Set(s.BootClass(t, objectClass))
	s.tables.Cloneable.Set(s.BootClass(t, cloneableClass))
	s.tables.Serializable.Set(s.BootClass(t, "java/io/Serializable"))
	g.StringClass.Set(s.BootClass(t, "java/lang/String"))
	mirrors := s.BootClass(t, mirrorClass)
	s.findFields(t)
	g.ClassClass.Set(mirrors)
	for c := s.boot.Classes.Get(); c != nil; c = c.Next.Get() {
		s.layOutMirror(c)
		s.makeMirror(t, c)
	}
	s.tables.System.Set(s.BootClass(t, "java/lang/System"))
	if s.vm.Release.SecurityManager {
		s.tables.Fields.SecurityManager = layout.RefOffset(s.tables.System.Get().DeclaredField("security").Offset)
	}
	for kind := bytecode.Void; kind < bytecode.Ref; kind++ {
		s.tables.Primitives[kind].Set(s.newPrimitive(t, kind))
		if kind != bytecode.Void {
			g.ArrayClasses[kind].Set(s.ArrayOf(t, s.Primitive(kind)))
		}
	}
	g.ArrayClasses[bytecode.Ref].Set(s.ArrayOf(t, g.ObjectClass.Get()))
}

func (s *System) makeTables() {
	const mostMethods = 1 << 16       // their empty links are the untouched end of the region of Globals, which no image holds
	s.tables.Identity = rand.Uint64() //nolint:gosec // it tells images apart, and is no secret
	s.boot = s.newLoader(layout.LoaderBoot)
	s.tables.Boot.Set(s.boot)
	s.tables.Loaders.Set(s.boot)
	s.tables.SymbolArena.Set(s.memory.NewArena())
	s.tables.NoSupertypes.Set(layout.New[layout.Supertype](s.boot.Arena.Get()))
	s.tables.NoMethods.Set(layout.At[layout.Link[layout.Method]](s.memory, layout.InterpreterStart-mostMethods*unsafe.Sizeof(s.tables.NoMethods)))
	base := layout.New[layout.Module](s.boot.MutableArena.Get())
	base.Name.Set(s.Symbol(javaBase))
	base.Loader.Set(s.boot)
	base.InImage = true
	s.tables.BuiltIn[0].Set(s.boot)
	s.tables.JavaBase.Set(base)
}

// BootLoader returns the boot loader.
func (s *System) BootLoader() *layout.Loader { return s.boot }

// Primitive returns the class of a primitive kind, or of void.
func (s *System) Primitive(kind bytecode.Kind) *layout.Class { return s.tables.Primitives[kind].Get() }

// Serializable returns the interface java.io.Serializable.
func (s *System) Serializable() *layout.Class { return s.tables.Serializable.Get() }

// Counts returns how many classes have been loaded, and how many of those unloaded. Arrays do not count.
func (s *System) Counts() (loaded, unloaded int) {
	s.lock.Lock()
	defer s.lock.Unlock()
	return int(s.tables.Loaded), int(s.tables.Unloaded)
}

// All returns every class, hidden classes and arrays too. They stay valid until the next safepoint.
func (s *System) All() (classes []*layout.Class) {
	s.lock.Lock()
	defer s.lock.Unlock()
	for l := s.tables.Loaders.Get(); l != nil; l = l.Next.Get() {
		for c := l.Classes.Get(); c != nil; c = c.Next.Get() {
			classes = append(classes, c)
		}
	}
	return classes
}

// locked runs work, which must reach no safepoint, under the lock.
func (s *System) locked(work func()) {
	s.lock.Lock()
	defer s.lock.Unlock()
	work()
}
