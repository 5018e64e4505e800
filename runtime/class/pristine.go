package class

import (
	"cmp"
	"encoding/binary"
	"io"
	"slices"

	"cortado/runtime/cache"
	"cortado/runtime/layout"
)

// A pristine is the archive's mutable part as its records were made, before the run changed them. That is what is saved.
// It takes next to no memory: it is what the file held, then a spool, and a few words that were set later.
type pristine struct {
	earlier *io.SectionReader // nil on a first run
	added   *cache.Spool
	patches []patch
}

// A patch is the value of the word at an offset in the mutable part.
type patch struct{ offset, value uint32 }

// patchLink makes a link of the mutable part name a record.
func patchLink[T any](p *pristine, link *layout.Link[T], record *T) {
	p.patches = append(p.patches, patch{uint32(layout.OffsetOf(link) - layout.ArchiveMutableStart), uint32(layout.IDOf(record))})
}

// write writes the part, and zeros up to a size.
func (p *pristine) write(w io.Writer, size uintptr) error {
	slices.SortStableFunc(p.patches, func(a, b patch) int { return cmp.Compare(a.offset, b.offset) })
	var from io.Reader = io.NewSectionReader(p.added, 0, p.added.Size())
	used := uintptr(p.added.Size())
	if p.earlier != nil {
		from, used = io.MultiReader(p.earlier, from), used+uintptr(p.earlier.Size())
	}
	buffer, patches := make([]byte, 16*layout.PageSize), p.patches
	for start := uintptr(0); start < size; start += uintptr(len(buffer)) {
		buffer = buffer[:min(uintptr(len(buffer)), size-start)]
		n, err := io.ReadFull(from, buffer[:min(uintptr(len(buffer)), used-min(used, start))])
		if err != nil {
			return err
		}
		clear(buffer[n:])
		for ; len(patches) > 0 && uintptr(patches[0].offset) < start+uintptr(n); patches = patches[1:] {
			binary.LittleEndian.PutUint32(buffer[uintptr(patches[0].offset)-start:], patches[0].value)
		}
		if _, err := w.Write(buffer); err != nil {
			return err
		}
	}
	return nil
}
