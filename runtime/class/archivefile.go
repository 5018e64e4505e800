package class

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strconv"
	"unsafe"

	"golang.org/x/sys/unix"

	"cortado/runtime/cache"
	"cortado/runtime/layout"
	"cortado/runtime/options"
)

// An archive's file is its fixed part and then its pristine part, each in whole pages, and then the size of the first.
const sizeBytes = 8

func wholePages(size uintptr) uintptr { return (size + layout.PageSize - 1) &^ (layout.PageSize - 1) }

// UseArchive reuses the classes in the cache file of that name, and saves it at exit. The VM must have been mapped from a
// boot image, and must not have run yet.
func (s *System) UseArchive(folder cache.Folder, name string, key cache.Key) {
	o := s.vm.Options
	if o.IsSet(options.MaxMetaspaceSize) || o.Bool(options.TraceFrames) { // the limit would not count the archive, and tracing changes bodies
		return
	}
	key = key.With(strconv.FormatUint(s.tables.Identity, 16))
	a := &archive{Archive: s.memory.Archive(), pristine: pristine{added: folder.Spool()}}
	if err := s.mapArchive(a, folder, name, key); err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			o.Logf(options.LogCache, "not using %v", err)
		}
		if errors.Is(err, errPartlyMapped) {
			return
		}
		a.Clear()
	} else {
		o.Logf(options.LogCache, "mapped the class archive %s: %d classes", name, a.ByContent.Len())
	}
	fixed, mutable, _ := a.Sizes()
	a.saved.classes, a.saved.bytes = a.ByContent.Len(), int(fixed+mutable)
	s.archive = a
	s.vm.AtHalt(func() {
		if err := s.saveArchive(folder, name, key); err != nil {
			o.Logf(options.LogCache, "cannot save the class archive: %v", err)
		}
	})
}

const worthPrefetching = 512 << 10

var errPartlyMapped = errors.New("it cannot be mapped")

func (s *System) mapArchive(a *archive, folder cache.Folder, name string, key cache.Key) (err error) {
	file, err := folder.Open(name, key)
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			file.Close()
		}
	}()
	var last [sizeBytes]byte
	if _, err := file.ReadAt(last[:], file.Size-sizeBytes); err != nil {
		return err
	}
	fixed := int64(binary.LittleEndian.Uint64(last[:]))
	mutable := file.Size - sizeBytes - fixed
	for _, part := range [...]struct {
		start        uintptr
		offset, size int64
	}{{layout.ArchiveStart, 0, fixed}, {layout.ArchiveMutableStart, fixed, mutable}} {
		if _, err := unix.MmapPtr(file.Descriptor, part.offset, unsafe.Pointer(layout.At[byte](s.memory, part.start)), uintptr(part.size),
			unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_FIXED); err != nil {
			return fmt.Errorf("%s: %w: %w", name, errPartlyMapped, err)
		}
	}
	_, used, _ := a.Sizes()
	a.pristine.earlier = io.NewSectionReader(file, fixed, int64(used))
	if mutable > worthPrefetching { // nearly every page will be written, and another core can copy them ahead
		pages := s.memory.Bytes(layout.ArchiveMutableStart, layout.ArchiveMutableStart+uintptr(mutable))
		go func() { _ = unix.Madvise(pages, unix.MADV_POPULATE_WRITE) }() // only advice
	}
	return nil
}

// saveArchive writes the archive if this run has added enough to it. One that has become mostly useless is dropped
// instead, and the next run starts another.
func (s *System) saveArchive(folder cache.Folder, name string, key cache.Key) error {
	const (
		leastGrowth = 32 << 10
		growthShare = 64  // or this part of the size, if that is more
		changeBytes = 256 // what a changed entry counts for
		fewClasses  = 64
	)
	a := s.archive
	a.building.Lock()
	defer a.building.Unlock()
	s.lock.Lock()
	defer s.lock.Unlock()
	fixed, mutable, whole := a.Sizes()
	s.vm.Options.Logf(options.LogCache, "reused %d archived classes and added %d", a.adopted, a.ByContent.Len()-a.saved.classes)
	if int(fixed+mutable)-a.saved.bytes+a.changes*changeBytes < max(leastGrowth, a.saved.bytes/growthShare) && a.hasRoom() {
		return nil
	}
	if !whole || a.saved.classes > 2*a.adopted+fewClasses {
		return folder.Remove(name)
	}
	if !a.hasRoom() && a.ByContent.Len() == a.saved.classes {
		return nil
	}
	return folder.Write(name, key, func(w io.Writer) error {
		_, errFixed := w.Write(s.memory.Bytes(layout.ArchiveStart, layout.ArchiveStart+wholePages(fixed)))
		errMutable := a.pristine.write(w, wholePages(mutable+1))
		return errors.Join(errFixed, errMutable, binary.Write(w, binary.LittleEndian, uint64(wholePages(fixed))))
	})
}
