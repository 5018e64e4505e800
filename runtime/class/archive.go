package class

import (
	"sync"

	"github.com/cespare/xxhash/v2"

	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

// The archive keeps the records of classes from one run of a program to the next, so that loading one again takes no
// parsing, checking or building. A record is adopted only for the same file, defined in the same way, over the very same
// supertypes. So the archive never changes which class is loaded, or when.

// An archive is a run's use of the layout.Archive.
type archive struct {
	*layout.Archive
	// building is held while records are added to the mutable part, so that each addition is one range. It is taken
	// before System.lock, which guards the tables, and never held across a safepoint.
	building sync.Mutex
	pristine pristine
	saved    struct{ classes, bytes int } // what the file held
	adopted  int
	changes  int // to entries, which add no bytes
}

const (
	// archiveFull is the size of either part at which no more is added, well below what it could take.
	archiveFull = layout.ArchivePartSize * 3 / 4
	// mostUnloadable is the size of the mutable part above which classes that can be unloaded are left out, as their room
	// would not come back.
	mostUnloadable = 8 << 20
	// mostTwins is how many hidden classes with the same file are kept.
	mostTwins = 64
)

// entryOf returns a class's entry in the archive, or nil.
func entryOf(c *layout.Class) *layout.ArchivedClass {
	if c.Archived == layout.NotArchived {
		return nil
	}
	return c.Archived.In(layout.MemoryOf(c))
}

// hashFile returns a hash of the parsed file without a hidden class's name, or of the name of a class in the JDK's image.
func (b *builder) hashFile() uint64 {
	const utf8Header = 3
	f := &b.file
	switch {
	case b.inImage:
		return xxhash.Sum64String(f.ClassName())
	case b.Hidden:
		at := int(f.Offsets[f.First(f.This)])
		return mix(xxhash.Sum64(f.Data[:at]), xxhash.Sum64(f.Data[at+utf8Header+len(f.ClassName()):]))
	}
	return xxhash.Sum64(f.Data)
}

// content returns the Content of an entry for the file that has a hash.
func (b *builder) content(fileHash uint64) uint64 {
	manner := uint64(b.Loader.Role)
	for _, flag := range [...]bool{b.inImage, b.Generated, b.Hidden, b.Strong, b.Privileged, b.vm.Options.Preview} {
		manner = manner<<1 | uint64(thread.Bool(flag))
	}
	return mix(fileHash, manner)
}

// findEntry returns the first entry with some content that is wanted, or nil.
func (s *System) findEntry(content uint64, wanted func(*layout.ArchivedClass) bool) *layout.ArchivedClass {
	if s.archive == nil {
		return nil
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	for row := range s.archive.ByContent.Matches(uint32(content >> 32)) {
		if e := layout.ID[layout.ArchivedClass](row.Value).In(s.memory); e.Content == content && wanted(e) {
			return e
		}
	}
	return nil
}

func anyEntry(*layout.ArchivedClass) bool { return true }

// packages hashes which superclasses are in the new class's package, which decides what it overrides and may access.
func (b *builder) packages() (hash uint32) {
	for c := b.super; c != nil; c = c.Super.Get() {
		hash = hash*3 + uint32(thread.Bool(c.Package.Get() == b.pkg))
	}
	return hash
}

// fits reports whether an entry was built over the supertypes that the builder has loaded.
func (b *builder) fits(e *layout.ArchivedClass) bool {
	c, i := e.Class.Get(), 0
	for each := range c.DirectInterfaces() {
		if each != b.interfaces[i] {
			return false
		}
		i++
	}
	return c.Super.Get() == b.super && e.Packages == b.packages()
}

// adopt claims an archived class that has some content and suits the builder, or returns nil.
func (b *builder) adopt(content uint64) *layout.Class {
	e := b.findEntry(content, func(e *layout.ArchivedClass) bool {
		if e.Class.Get().Loader.ID() != 0 || !b.fits(e) {
			return false
		}
		e.Class.Get().Loader.Set(b.Loader)
		b.archive.adopted++
		return true
	})
	if e == nil {
		return nil
	}
	return e.Class.Get()
}

// mayArchive reports whether the class that is about to be built can be of use to a later run. Code that a security manager
// distrusts must not reach later runs, nor must an agent's revisions.
func (b *builder) mayArchive(content uint64) bool {
	if b.archive == nil || !b.isPlain() || b.super.Archived == layout.NotArchived {
		return false
	}
	for _, each := range b.interfaces {
		if each.Archived == layout.NotArchived {
			return false
		}
	}
	_, mutable, _ := b.archive.Sizes()
	if !b.archive.hasRoom() || mutable > mostUnloadable && (!b.Loader.IsPermanent() || b.Hidden && !b.Strong) {
		return false
	}
	twins := 0
	return b.findEntry(content, func(e *layout.ArchivedClass) bool {
		twins++
		return !b.Hidden && b.fits(e) || twins == mostTwins
	}) == nil
}

func (a *archive) hasRoom() bool {
	fixed, mutable, _ := a.Sizes()
	return max(fixed, mutable) < archiveFull
}

// extend runs work, which makes records in the mutable part, and preserves them as they then are.
func (a *archive) extend(work func()) {
	a.building.Lock()
	defer a.building.Unlock()
	_, start, _ := a.Sizes()
	work()
	_, end, _ := a.Sizes()
	a.pristine.added.Append(layout.MemoryOf(a.Archive).Bytes(layout.ArchiveMutableStart+start, layout.ArchiveMutableStart+end))
}

// buildInArchive builds a class that is the builder's own, but that later runs find unclaimed.
func (b *builder) buildInArchive(content uint64) (c *layout.Class) {
	a := b.archive
	var e *layout.ArchivedClass
	a.extend(func() {
		c = b.build(&a.Fixed, &a.Mutable)
		e = layout.New[layout.ArchivedClass](&a.Fixed)
		e.Content, e.Packages = content, b.packages()
		e.Class.Set(c)
		c.Archived = layout.IDOf(e)
	})
	c.Loader.Set(b.Loader)
	b.locked(func() { a.ByContent.Add(&a.Fixed, uint32(content>>32), uint32(layout.IDOf(e))) })
	return c
}

// Prepare gives a method the Body that translate makes in an arena, after giving it a Profile if it is to have one. Both
// may be kept for later runs, and so must depend only on the class file; but a static synchronized method's may name the
// mirror, which is elsewhere in each run. Any goroutine may call it.
func (s *System) Prepare(m *layout.Method, translate func(*layout.Arena) *layout.Body) {
	a, locksMirror := s.archive, m.IsStatic() && m.Access.Has(layout.AccSynchronized)
	if a == nil || entryOf(m.Holder.Get()) == nil || locksMirror || !a.hasRoom() {
		m.Body.Set(translate(m.Holder.Get().MutableArena.Get()))
		return
	}
	var body *layout.Body
	a.extend(func() {
		body = translate(&a.Mutable)
		patchLink(&a.pristine, &m.Body, body)
		patchLink(&a.pristine, &m.Profile, m.Profile.Get())
	})
	m.Body.Set(body) // only now, since a thread that runs it rewrites it
}

// defineArchived defines the class that an entry's file would, without that file. It returns nil if the archive cannot.
func (b *builder) defineArchived(t *thread.Thread, e *layout.ArchivedClass) *layout.Class {
	if e == nil || b.Hooks.Transform != nil || e.Class.Get().Name.Get().String() != b.Name {
		return nil
	}
	model := e.Class.Get()
	b.file.Data, b.interfaceNames = nil, b.interfaceNames[:0]
	for each := range model.DirectInterfaces() {
		b.interfaceNames = append(b.interfaceNames, each.Name.Get().String())
	}
	if standing := b.surround(t, b.Name, model.Super.Get().Name.Get().String()); standing != nil {
		return standing
	}
	if c := b.adopt(e.Content); c != nil {
		return b.finish(t, c)
	}
	return nil
}
