package layout

import "unsafe"

// The class archive takes the end of the metadata region. Its records name the boot image's, and each other, by the same
// offsets in every run.
const (
	ArchivePartSize = 64 << 20
	// ArchiveStart holds the Archive and the records that are saved as they stand: those that runs only read, or only add to.
	ArchiveStart = HeapStart - 2*ArchivePartSize
	// ArchiveMutableStart holds the records that a run changes.
	ArchiveMutableStart = ArchiveStart + ArchivePartSize
)

// An Archive is the classes that earlier runs of a program have built, and the symbols that they added to the boot image's.
type Archive struct {
	Fixed, Mutable Arena
	Symbols        Table
	ByContent      Table // each ArchivedClass
	ByOrigin       Table // those that came from a jar, by that and their name
}

// An ArchivedClass describes a class in the Archive. The class has no Loader until a run adopts it.
type ArchivedClass struct {
	Content  uint64 // a hash of the file and of how it was defined
	Origin   uint64 // a hash of the class path up to the jar that last supplied it, or zero
	Class    Link[Class]
	Packages uint32 // a hash of which of its superclasses were in its package
	// Answers is what the verifier learnt of other classes, if Verified. The same answers give the same verdict.
	Answers  Span[Answer]
	Verified bool
}

// NotArchived is the ID in Class.Archived of a class that lasts for only this run, although there is an archive.
const NotArchived ID[ArchivedClass] = 1

// An Answer is one of the verifier's questions, with its answer.
type Answer struct {
	Class, Other ID[Symbol]
	Question     uint8
	Yes          bool
}

// Archive returns the archive's record, which is zero if there is none.
func (m Memory) Archive() *Archive { return At[Archive](m, ArchiveStart) }

// Clear makes the archive empty and ready for use. Its memory must be zero.
func (a *Archive) Clear() {
	a.Fixed.top, a.Fixed.end = ArchiveStart+uint32(unsafe.Sizeof(*a)), ArchiveStart+ArchivePartSize
	a.Mutable.top, a.Mutable.end = ArchiveMutableStart, ArchiveMutableStart+ArchivePartSize
}

// Sizes returns the bytes in use in the archive's two parts. It reports false if one has overflowed into ordinary metadata.
func (a *Archive) Sizes() (fixed, mutable uintptr, whole bool) {
	return uintptr(a.Fixed.top) - ArchiveStart, uintptr(a.Mutable.top) - ArchiveMutableStart, a.Fixed.size+a.Mutable.size == 0
}
