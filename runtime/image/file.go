package image

import (
	"encoding/binary"
	"fmt"
	"io"
	"unsafe"

	"golang.org/x/sys/unix"

	"cortado/runtime/cache"
	"cortado/runtime/heap"
	"cortado/runtime/interp"
	"cortado/runtime/layout"
	"cortado/runtime/options"
)

// An image file is a page of 64-bit numbers and then the pages of each extent. The numbers are the two of a heap.Image,
// and the start and end of each extent; a zero follows the last.
const heapNumbers = 2

// extents returns the parts of the reservation that hold a frozen VM, in whole pages.
func extents(m layout.Memory, objects heap.Image) []heap.Extent {
	g, list := m.Globals(), objects.Extents()
	add := func(start, end uintptr) {
		const mask = layout.PageSize - 1
		if start < end {
			list = append(list, heap.Extent{Start: start &^ mask, End: (end + mask) &^ mask})
		}
	}
	add(layout.GlobalsStart, layout.GlobalsStart+unsafe.Sizeof(*g))
	for _, e := range interp.Extents(m) {
		add(e[0], e[1])
	}
	codeEnd := layout.CompiledStart + layout.CodeOffset(g.CodeCache.CodeTop)
	add(layout.CompiledStart, uintptr(codeEnd))
	add(layout.TablesStart, layout.TablesStart+uintptr(g.CodeCache.TablesTop))
	add(layout.OffsetOf(m.CodeMapEntry(layout.CompiledStart)), layout.OffsetOf(m.CodeMapEntry(codeEnd)))
	add(layout.MetadataStart, layout.MetadataStart+uintptr(g.Metadata.Committed))
	return list
}

func write(w io.Writer, m layout.Memory, objects heap.Image) error {
	list := extents(m, objects)
	var numbers [layout.PageSize / 8]uint64
	head := append(numbers[:0], uint64(objects.PinnedEnd), uint64(objects.ObjectsEnd))
	for _, e := range list {
		head = append(head, uint64(e.Start), uint64(e.End))
	}
	err := binary.Write(w, binary.LittleEndian, numbers[:])
	for _, e := range list {
		if err == nil {
			_, err = w.Write(m.Bytes(e.Start, e.End))
		}
	}
	return err
}

// Map returns a new reservation that holds the plan's image, which it builds if need be, and the heap to adopt.
func (p *Plan) Map() (layout.Memory, heap.Image, error) {
	if err := checkOptions(p.options); err != nil {
		return layout.Memory{}, heap.Image{}, err
	}
	file, err := p.open()
	if err != nil {
		return layout.Memory{}, heap.Image{}, err
	}
	defer file.Close()
	m, err := layout.Reserve()
	if err != nil {
		return m, heap.Image{}, err
	}
	objects, err := load(file, m, p.options.Bool(options.PerfMap))
	if err == nil {
		err = p.checkProperties(m)
	}
	if err != nil {
		m.Release()
		return layout.Memory{}, heap.Image{}, err
	}
	p.options.Logf(options.LogCache, "mapped the boot image %s at %#x, with %d compilations", p.name, m.Base(), m.Globals().CodeCache.Compilations)
	return m, objects, nil
}

// load maps the extents. With copyCode it reads machine code instead, since perf applies a map only to anonymous memory.
func load(file *cache.File, m layout.Memory, copyCode bool) (heap.Image, error) {
	var head [512]byte
	if _, err := file.ReadAt(head[:], 0); err != nil {
		return heap.Image{}, err
	}
	number := func(i int) uintptr { return uintptr(binary.LittleEndian.Uint64(head[8*i:])) }
	offset := int64(layout.PageSize)
	for i := heapNumbers; number(i) != 0; i += 2 {
		pages := m.Bytes(number(i), number(i+1))
		code := number(i) >= layout.InterpreterStart && number(i) < layout.TablesStart
		if code && copyCode || mapPages(file, offset, pages, code) != nil { // as it fails in a folder mounted noexec
			if _, err := file.ReadAt(pages, offset); err != nil {
				return heap.Image{}, fmt.Errorf("cannot read the image: %w", err)
			}
		}
		offset += int64(len(pages))
	}
	return heap.Image{PinnedEnd: number(0), ObjectsEnd: number(1)}, nil
}

func mapPages(file *cache.File, offset int64, pages []byte, code bool) error {
	protection := unix.PROT_READ | unix.PROT_WRITE
	if code {
		protection |= unix.PROT_EXEC
	}
	_, err := unix.MmapPtr(file.Descriptor, offset, unsafe.Pointer(&pages[0]), uintptr(len(pages)), protection, unix.MAP_PRIVATE|unix.MAP_FIXED)
	return err
}
