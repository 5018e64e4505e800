package layout

import (
	"bytes"
	"iter"
	"sync/atomic"
	"unsafe"

	"cortado/frontend/bytecode"
)

// A Symbol is an interned name or descriptor in modified UTF-8, so equal symbols are the same record. Its bytes follow it.
type Symbol struct {
	Hash   uint32
	Length uint32
}

// String returns the symbol's bytes without copying them, or "" for nil.
func (s *Symbol) String() string {
	if s == nil {
		return ""
	}
	return unsafe.String(unsafe.SliceData(Trailing[byte](s, int(s.Length))), s.Length)
}

// Access is the access flags of a class or member, as in a class file.
type Access uint16

// The access flags.
const (
	AccPublic       Access = 0x0001
	AccPrivate      Access = 0x0002
	AccProtected    Access = 0x0004
	AccStatic       Access = 0x0008
	AccFinal        Access = 0x0010
	AccSynchronized Access = 0x0020
	AccVolatile     Access = 0x0040
	AccVarargs      Access = 0x0080
	AccNative       Access = 0x0100
	AccInterface    Access = 0x0200
	AccAbstract     Access = 0x0400
	AccInjected     Access = 0x8000 // a field that the VM has added
)

// Has reports whether any of the flags is set.
func (a Access) Has(flags Access) bool { return a&flags != 0 }

// ClassState is how far a class has come.
type ClassState = uint32

// The states of a class, in order.
const (
	ClassLoaded ClassState = iota
	ClassLinked
	ClassInitializing
	ClassFailed
	ClassInitialized
)

// Shape tells the collector how to treat a class's instances.
type Shape uint8

// The shapes. The last four are the subclasses of java.lang.ref.Reference, whose RefRuns leave out the referent.
const (
	ShapeInstance Shape = iota
	ShapePrimitiveArray
	ShapeRefArray
	ShapeMirror // java.lang.Class: also has the StaticRefs of the class that it stands for
	ShapeSoft
	ShapeWeak
	ShapeFinal
	ShapePhantom
)

// ClassTraits is what the VM knows of a class beyond its access flags.
type ClassTraits uint16

// The traits of a class.
const (
	ClassPrimitive ClassTraits = 1 << iota
	ClassHidden
	ClassFinalizable // overrides finalize with a body that does something
	ClassCloneable
	ClassRecord
	ClassTrustedFinals // its final instance fields cannot be changed by reflection
	ClassInImage       // its class file is in the JDK's image
	ClassHasDefaults   // an interface that declares an instance method with a body
	ClassSeesDefaults  // it has such an interface among its supertypes
	ClassUnchecked     // access checks do not apply to its code: a reflection accessor
	ClassOwnArena      // a hidden class that can be unloaded before its loader
	ClassUnverified    // linking must verify it
	ClassKept          // the boot loader keeps it alive
	ClassNamesOutside  // a method that can be overridden has a class from outside java/ in its descriptor
	ClassDead          // it is being unloaded
)

// DisplayDepth is how many superclasses can be tested with one compare.
const DisplayDepth = 8

// A Class describes a class, interface, array type or primitive type. Its vtable of Link[Method] follows it.
type Class struct {
	InstanceSize uint32 // in bytes, a multiple of 8; zero for arrays
	Shape        Shape
	ElementKind  bytecode.Kind // of an array; for a primitive type, its own kind
	ElementShift uint8         // log2 of an array element's size
	// Depth is the index that this class has in the Display of each of its subclasses. It is DisplayDepth for
	// interfaces and deeper classes, which are found in Supertypes, and for arrays, which are compared by element.
	Depth   uint8
	RefMap  uint64       // a bit for each 4 bytes of an instance, as far as 64 go, that is set for those in RefRuns
	RefRuns Span[RefRun] // the reference fields of an instance, inherited ones too
	Display [DisplayDepth]Link[Class]

	// Supertypes is an open-addressed table whose length is a power of two, with at least one empty row. The search
	// for t starts at t.Hash modulo the length and steps forward. An interface or deep class has a row for itself.
	Supertypes Span[Supertype]
	Hash       uint32

	State      atomic.Uint32 // a ClassState
	Mirror     Ref           // pinned
	Element    Link[Class]   // of an array
	ArrayClass Link[Class]   // the array of this class, once it has been made
	StaticRefs RefRun        // in the mirror: static reference fields, then constant slots

	Name         Link[Symbol] // java/lang/String, [I, int
	Access       Access
	Traits       ClassTraits
	Super        Link[Class]
	Interfaces   Span[Link[Class]] // direct ones
	Methods      Span[Method]
	Fields       Span[Field]
	Loader       Link[Loader]
	Arena        Link[Arena] // for records that are only read once they are made
	MutableArena Link[Arena] // for records that runs keep writing
	SourceFile   Link[Symbol]
	Pool         ConstantPool
	VTableLength uint32
	RowLength    uint32 // of an interface: how many of its methods have a DispatchIndex

	Package    Link[Package]    // an array has that of its innermost element
	NestHost   Link[Class]      // nil until it is needed
	Next       Link[Class]      // in Loader.Classes
	Subtypes   Link[Subtype]    // the classes that name it as their superclass or as a direct interface
	Dependents Link[Assumption] // what compiled code assumes of it
	Failures   Link[Failure]

	Archived       ID[ArchivedClass] // zero in a boot image, and in a run that has no archive
	FieldsEnd      uint32            // where a subclass's fields may start
	MirrorSize     uint32            // in bytes, with the static fields and constant slots
	MethodTable    Span[uint16]      // in a class with many methods: one more than the index of each, hashed by name
	Attributes     Span[Attribute]
	AttributeBytes Span[byte]
	fingerprint    [2]uint32
	Major, Minor   uint16
	Modifiers      Access // as Class.getModifiers gives them
}

// Offsets within a Class and a Supertype.
const (
	ClassInstanceSize = unsafe.Offsetof(Class{}.InstanceSize)
	ClassShape        = unsafe.Offsetof(Class{}.Shape)
	ClassElementKind  = unsafe.Offsetof(Class{}.ElementKind)
	ClassElementShift = unsafe.Offsetof(Class{}.ElementShift)
	ClassDepth        = unsafe.Offsetof(Class{}.Depth)
	ClassDisplay      = unsafe.Offsetof(Class{}.Display)
	ClassSupertypes   = unsafe.Offsetof(Class{}.Supertypes)
	ClassHash         = unsafe.Offsetof(Class{}.Hash)
	ClassStateOffset  = unsafe.Offsetof(Class{}.State)
	ClassMirror       = unsafe.Offsetof(Class{}.Mirror)
	ClassElement      = unsafe.Offsetof(Class{}.Element)
	ClassArrayClass   = unsafe.Offsetof(Class{}.ArrayClass)
	ClassAccess       = unsafe.Offsetof(Class{}.Access)
	ClassTraitsOffset = unsafe.Offsetof(Class{}.Traits)
	ClassModifiers    = unsafe.Offsetof(Class{}.Modifiers)
	ClassSuper        = unsafe.Offsetof(Class{}.Super)
	ClassVTable       = unsafe.Sizeof(Class{})

	SupertypeClass   = unsafe.Offsetof(Supertype{}.Class)
	SupertypeMethods = unsafe.Offsetof(Supertype{}.Methods)
)

// A RefRun is Count adjacent reference fields.
type RefRun struct {
	Start RefOffset
	Count uint32
}

// A Supertype is a row of Class.Supertypes.
type Supertype struct {
	Class Link[Class]
	// Methods is, for an interface, the first of a Link[Method] for each DispatchIndex. Each is empty until
	// ServiceSelectInterface fills it in.
	Methods Link[Link[Method]]
}

// A Field describes a field.
type Field struct {
	Name, Descriptor Link[Symbol]
	Holder           Link[Class]
	Offset           uint32 // in the instance, or in the mirror if static
	Access           Access
	Kind             bytecode.Kind
	Stable           bool
	Reassigned       bool // the VM changes it although it is final, so it is no constant
}

// SetRefRuns sets RefRuns and RefMap.
func (c *Class) SetRefRuns(runs []RefRun) {
	c.RefRuns.Set(runs)
	for _, run := range runs {
		c.RefMap |= (1<<run.Count - 1) << (run.Start / RefSize)
	}
}

// IsArray reports whether c is an array type.
func (c *Class) IsArray() bool { return c.Shape == ShapePrimitiveArray || c.Shape == ShapeRefArray }

// IsInterface reports whether c is an interface.
func (c *Class) IsInterface() bool { return c.Access.Has(AccInterface) }

// Is reports whether c has any of the traits.
func (c *Class) Is(traits ClassTraits) bool { return c.Traits&traits != 0 }

// IsInitialized reports whether the class's initialiser has finished.
func (c *Class) IsInitialized() bool { return c.State.Load() == ClassInitialized }

// ArraySize returns the bytes that an array of this class takes.
func (c *Class) ArraySize(length int) uintptr {
	return (ArrayElements + uintptr(length)<<c.ElementShift + 7) &^ 7
}

// MirrorObject returns the java.lang.Class object, which never moves.
func (c *Class) MirrorObject() *Object { return MemoryOf(c).Object(c.Mirror) }

// VTable returns the methods that virtual calls select, by DispatchIndex.
func (c *Class) VTable() []Link[Method] { return Trailing[Link[Method]](c, int(c.VTableLength)) }

// Supertype returns the row of c.Supertypes for t, or nil.
func (c *Class) Supertype(t *Class) *Supertype {
	rows := c.Supertypes.Slice()
	for i := t.Hash; ; i++ {
		row := &rows[i&uint32(len(rows)-1)]
		switch row.Class.ID() {
		case IDOf(t):
			return row
		case 0:
			return nil
		}
	}
}

// IsSubtypeOf reports whether a value of class c can be assigned to type t.
func (c *Class) IsSubtypeOf(t *Class) bool {
	for c.Shape == ShapeRefArray && t.Shape == ShapeRefArray {
		c, t = c.Element.Get(), t.Element.Get()
	}
	switch {
	case c == t:
		return true
	case t.IsArray() || (c.Traits|t.Traits)&ClassPrimitive != 0:
		return false
	case t.Depth < DisplayDepth:
		return c.Display[t.Depth].ID() == IDOf(t)
	}
	return c.Supertype(t) != nil
}

// DeclaredField returns the field of that name that c declares, or nil.
func (c *Class) DeclaredField(name string) *Field {
	fields := c.Fields.Slice()
	for i := range fields {
		if fields[i].Name.Get().String() == name {
			return &fields[i]
		}
	}
	return nil
}

// DeclaredMethod returns the method that c declares with that name and descriptor, or nil.
func (c *Class) DeclaredMethod(name, descriptor string) *Method {
	methods := c.Methods.Slice()
	for i := range methods {
		if m := &methods[i]; m.Name.Get().String() == name && m.Descriptor.Get().String() == descriptor {
			return m
		}
	}
	return nil
}

// MethodNamed returns the first method of that name that c declares, or nil. It is for one whose descriptor differs between JDKs.
func (c *Class) MethodNamed(name string) *Method {
	methods := c.Methods.Slice()
	for i := range methods {
		if methods[i].Name.Get().String() == name {
			return &methods[i]
		}
	}
	return nil
}

// JavaName returns the name that Class.getName gives, in modified UTF-8.
func (c *Class) JavaName() string {
	name := []byte(c.Name.Get().String())
	for i, b := range name {
		if b == '/' {
			name[i] = '.'
		}
	}
	if c.Innermost().Is(ClassHidden) {
		name[bytes.LastIndexByte(name, HiddenSeparator)] = '/'
	}
	return string(name)
}

// HiddenSeparator comes between the name in a hidden class's file and its serial number.
const HiddenSeparator = '+'

// Innermost returns the type that is left of c when all of its dimensions are taken away.
func (c *Class) Innermost() *Class {
	for c.IsArray() {
		c = c.Element.Get()
	}
	return c
}

// Original returns c, or the class that c is a revision of. A revision holds only the code that an agent has given a class.
func (c *Class) Original() *Class { return c.MirrorObject().Mirrored() }

// DirectInterfaces yields the interfaces that c names in its declaration.
func (c *Class) DirectInterfaces() iter.Seq[*Class] {
	return func(yield func(*Class) bool) {
		links := c.Interfaces.Slice()
		for i := 0; i < len(links) && yield(links[i].Get()); {
			i++
		}
	}
}

// Module returns the module that c is a member of.
func (c *Class) Module() *Module { return c.Package.Get().Module.Get() }

// Fingerprint returns a hash that is the same in every run: of the class file, without a hidden class's own name, and
// of the supertypes' fingerprints. For a class from the JDK's image it is a hash of the name alone.
func (c *Class) Fingerprint() uint64 { return uint64(c.fingerprint[0]) | uint64(c.fingerprint[1])<<32 }

// SetFingerprint gives a new class its fingerprint.
func (c *Class) SetFingerprint(hash uint64) {
	c.fingerprint = [2]uint32{uint32(hash), uint32(hash >> 32)}
}

// IsPermanent reports whether c is never unloaded.
func (c *Class) IsPermanent() bool { return !c.Is(ClassOwnArena) && c.Loader.Get().IsPermanent() }

// MethodSlice returns the methods of an interface's row, by DispatchIndex.
func (row *Supertype) MethodSlice() []Link[Method] {
	return unsafe.Slice(row.Methods.Get(), row.Class.Get().RowLength)
}

// Descriptor returns the field descriptor of c.
func (c *Class) Descriptor() string {
	switch {
	case c.IsArray():
		return c.Name.Get().String()
	case c.Is(ClassPrimitive):
		return string(c.ElementKind.Letter())
	}
	return "L" + c.Name.Get().String() + ";"
}

// DirectSubtypes yields the linked classes and interfaces that extend or implement c directly. Any thread may run it, and it
// sees each class that was added before it started.
func (c *Class) DirectSubtypes() iter.Seq[*Class] {
	return func(yield func(*Class) bool) {
		for s := c.Subtypes.Get(); s != nil && yield(s.Class.Get()); {
			s = s.Next.Get()
		}
	}
}

// IsStatic reports whether f is in its holder's mirror.
func (f *Field) IsStatic() bool { return f.Access.Has(AccStatic) }
