package layout

import (
	"cortado/frontend/bytecode"
)

// Globals is the VM-wide record, at GlobalsStart.
type Globals struct {
	Stubs [NumStubs]CodeOffset
	Exits [NumServices]CodeOffset // the exit stub of each service
	// StubsEnd is where the next generated intrinsic goes.
	StubsEnd CodeOffset
	// Linkers has the entries of the method-handle intrinsics that have been generated, by kind and argument slots.
	Linkers [4][NumArgumentRegisters + 2]CodeOffset

	ObjectClass, ClassClass, StringClass Link[Class]
	// ArrayClasses has the array of each primitive kind and, for bytecode.Ref, Object[].
	ArrayClasses [bytecode.Ref + 1]Link[Class]

	// Fields of JDK classes that the collector, generated code or hot natives use.
	StringValue                            RefOffset
	StringCoder                            Offset[int8]
	ReferenceReferent, ReferenceDiscovered RefOffset
	// MemberTarget is the hidden field of a resolved MemberName that holds the ID of its Method or Field.
	MemberTarget Offset[int32]

	// Roots that the VM keeps.
	Roots [NumGlobalRoots]Ref

	NextThreadID int64  // in releases that leave the counter to the VM
	HashBlocks   uint32 // how many blocks of identity hashes threads have taken
	Classes      ClassTables
	// ImageProperties is the system properties that the command line gave the process that saved an image.
	ImageProperties Span[byte]

	CodeCache CodeCache
	Metadata  MetadataSpace
}

// A GlobalRoot names an element of Globals.Roots.
type GlobalRoot uint8

// The global roots.
const (
	RootPendingReferences GlobalRoot = iota // linked through Reference.discovered
	RootOutOfMemory                         // the error that is thrown when there is no room for a new one
	RootSystemGroup
	RootMainGroup
	RootBootLoader   // the array of what the boot loader keeps alive
	RootImageThreads // the threads that were alive when an image was saved
	NumGlobalRoots
)
