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
	Kept         uint32 // how many objects its hidden array holds
	Next         Link[Loader]
	Arena        Link[Arena]
	MutableArena Link[Arena]
	Classes      Link[Class] // those it has defined, arrays and hidden classes too, through Class.Next
	Dictionary   Table       // each Class for which it is an initiating loader, by name
	Packages     Table       // each Package, by name
	Unnamed      Module
}

// IsJDK reports whether l is the boot or the platform loader.
func (l *Loader) IsJDK() bool { return l.Role == LoaderBoot || l.Role == LoaderPlatform }

// A Module is the VM's side of a java.lang.Module.
type Module struct {
	Name, Version, Location Link[Symbol] // Name is nil for an unnamed module
	Loader                  Link[Loader]
	Reads                   Link[ModuleEdge]
	Object                  uint32 // one more than where its loader keeps the Module object, or zero if not yet known
	Open, ReadsAllUnnamed   bool
}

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
	Source                      uint16 // for the boot loader, one more than the search-path entry that gave it a class
}

// A Constraint says that some loaders must agree on the class that a name stands for.
type Constraint struct {
	Name    Link[Symbol]
	Class   Link[Class] // nil until one of them has loaded it
	Loaders Span[ID[Loader]]
	Room    uint32 // the capacity of Loaders
}

// A Subtype is an element of the list of a class's direct subtypes.
type Subtype struct {
	Class Link[Class]
	Next  Link[Subtype]
}

// ClassTables is the VM-wide part of what package class keeps.
type ClassTables struct {
	Loaders     Link[Loader] // every loader, through Loader.Next
	Boot        Link[Loader]
	JavaBase    Link[Module]
	Primitives  [bytecode.Ref]Link[Class] // by bytecode.Kind
	Symbols     Table
	Strings     Table // the Ref of each interned string; weak
	Constraints Table
	Polymorphic Table // each MethodPolymorphic method

	NoSupertypes Link[Supertype]    // the table of every class that needs no row
	NoMethods    Link[Link[Method]] // the Methods of every row that has not been used

	Loaded, Unloaded uint32 // counts of classes, arrays aside
	HiddenSerial     uint32
	ModulesReady     bool // the boot layer is complete
}
