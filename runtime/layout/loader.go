package layout

import "cortado/frontend/bytecode"

// A LoaderRole tells the JDK's own class loaders from the rest.
type LoaderRole uint8

// The roles.
const (
	LoaderCustom LoaderRole = iota
	LoaderBoot
	LoaderPlatform
	LoaderApplication
	LoaderReflection // holds one generated reflection accessor
)

// A Loader is the VM's side of a class loader. The ClassLoader object keeps alive, through a hidden field, the
// mirrors of the classes that it has defined or been asked for.
type Loader struct {
	Object       Ref // the ClassLoader, or null for the boot loader; weak
	Role         LoaderRole
	Parallel     bool   // it is registered as parallel capable
	InEdges      bool   // one of its modules is in a list of edges
	Kept         uint32 // how many objects its hidden array holds
	Next         Link[Loader]
	Arena        Link[Arena]
	MutableArena Link[Arena]
	Classes      Link[Class] // those it has defined, arrays and hidden classes too, through Class.Next
	Dictionary   Table       // each Class for which it is an initiating loader, by name
	Packages     Table       // each Package, by name
	Constraints  Table       // each Constraint, by name
	Unnamed      Module
}

// IsJDK reports whether l is the boot or the platform loader.
func (l *Loader) IsJDK() bool { return l.Role == LoaderBoot || l.Role == LoaderPlatform }

// IsPermanent reports whether l is one of the three loaders that live as long as the VM.
func (l *Loader) IsPermanent() bool { return l.IsJDK() || l.Role == LoaderApplication }

// A Module is the VM's side of a java.lang.Module.
type Module struct {
	Name, Version, Location Link[Symbol] // Name is nil for an unnamed module
	Loader                  Link[Loader]
	Reads                   Link[ModuleEdge]
	Object                  uint32 // one more than where its loader keeps the Module object, or zero if not yet known
	Domain                  uint32 // the same for the ProtectionDomain of its classes, if it is InImage
	Open, ReadsAllUnnamed   bool
	InImage                 bool // it is one of the JDK's own, in the boot layer
}

// IsNamed reports whether m is not its loader's unnamed module.
func (m *Module) IsNamed() bool { return m.Name.ID() != 0 }

// A ModuleEdge is an element of a list of modules.
type ModuleEdge struct {
	Module Link[Module]
	Next   Link[ModuleEdge]
}

// A Package is a run-time package: equal packages are the same record.
type Package struct {
	Name                        Link[Symbol] // java/lang; empty for the unnamed package
	Module                      Link[Module]
	ExportedTo                  Link[ModuleEdge]
	Exported, ExportedToUnnamed bool
	Source                      Link[Symbol] // for the boot loader, where its first class came from
}

// A Constraint says what a loader must give for a name: a certain class, or else the same class as another loader.
type Constraint struct {
	Name  Link[Symbol]
	Class Link[Class]
	Other Link[Loader]
}

// A Subtype is an element of the list of a class's direct subtypes.
type Subtype struct {
	Class Link[Class]
	Next  Link[Subtype]
}

// ClassTables is the VM-wide part of what package class keeps.
type ClassTables struct {
	Identity                        uint64       // random, and so the same only in the runs of one boot image
	Loaders                         Link[Loader] // every loader, through Loader.Next
	Boot                            Link[Loader]
	JavaBase                        Link[Module]
	Primitives                      [bytecode.Ref]Link[Class] // by bytecode.Kind
	BuiltIn                         [3]Link[Loader]           // the boot, platform and application loaders, once each has a module from the JDK's image
	System, Cloneable, Serializable Link[Class]
	Fields                          JDKFields

	SymbolArena  Link[Arena]
	Symbols      Table
	Strings      Table // the Ref of each interned string; weak
	Fingerprints Table // each class that is not an array, by the upper half of its fingerprint
	Polymorphic  Table // each MethodPolymorphic method

	NoSupertypes Link[Supertype]    // the table of every class that needs no row
	NoMethods    Link[Link[Method]] // the Methods of every row that has not been used

	Loaded, Unloaded           uint32 // counts of classes, arrays aside
	Unloadable                 uint32 // how many classes that are not permanent there are now
	LambdaSerial, HiddenSerial uint32
	ModulesReady               bool // the boot layer is complete
}

// JDKFields is the fields of Class, ClassLoader and Module that loading uses.
type JDKFields struct {
	MirrorLoader, MirrorModule, MirrorComponent, MirrorData, MirrorDomain, MirrorFailure RefOffset
	LoaderKept, LoaderUnnamedModule, LoaderParent, ModuleLoader                          RefOffset
	MirrorModifiers                                                                      Offset[uint16]
	MirrorPrimitive                                                                      Offset[bool]
	SecurityManager                                                                      RefOffset // static, in System
	LoaderRecord, ModuleRecord                                                           Offset[int32]
}
