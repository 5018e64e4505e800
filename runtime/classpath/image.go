package classpath

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	imageMagic        = 0xcafedada
	imageMajorVersion = 1
	imageHeaderSize   = 28
	hashMultiplier    = 0x01000193
)

// The attributes of a resource's location. The first four are offsets of strings.
const (
	locationModule = iota + 1
	locationParent
	locationBase
	locationExtension
	locationOffset
	locationCompressedSize
	locationSize
	numLocationAttributes
)

var errDamaged = errors.New("damaged run-time image")

// An Image is a JDK's lib/modules file, in the jimage format: a perfect hash table of names, then the resources.
type Image struct {
	data []byte
	file io.ReaderAt // the same bytes

	redirects, offsets, locations, strings []byte
	contentStart                           int
}

// A location describes a resource.
type location [numLocationAttributes]uint64

func le32(data []byte, at int) uint32 { return binary.LittleEndian.Uint32(data[at:]) }

// OpenImage maps a run-time image. The mapping lasts as long as the process.
func OpenImage(path string) (*Image, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	image, err := mapImage(file)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), file.Close())
	}
	return image, nil
}

func mapImage(file *os.File) (*Image, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() == 0 {
		return nil, errDamaged
	}
	data, err := unix.Mmap(int(file.Fd()), 0, int(info.Size()), unix.PROT_READ, unix.MAP_SHARED)
	if err != nil {
		return nil, err
	}
	image, err := newImage(data, file)
	if err != nil {
		return nil, errors.Join(err, unix.Munmap(data))
	}
	return image, nil
}

func newImage(data []byte, file io.ReaderAt) (*Image, error) {
	if len(data) < imageHeaderSize || le32(data, 0) != imageMagic {
		return nil, errDamaged
	}
	if major := le32(data, 4) >> 16; major != imageMajorVersion {
		return nil, fmt.Errorf("run-time image of unknown version %d", major)
	}
	table := 4 * int(le32(data, 16))
	offsets := imageHeaderSize + table
	locations := offsets + table
	texts := locations + int(le32(data, 20))
	end := texts + int(le32(data, 24))
	if table == 0 || end > len(data) {
		return nil, errDamaged
	}
	return &Image{
		data: data, file: file, contentStart: end,
		redirects: data[imageHeaderSize:offsets], offsets: data[offsets:locations], locations: data[locations:texts], strings: data[texts:end],
	}, nil
}

// Bytes returns the whole read-only mapping, which the JDK's own image reader shares.
func (m *Image) Bytes() []byte { return m.data }

// text returns a view of the string at an offset of the string table.
func (m *Image) text(offset uint64) string {
	rest := m.strings[min(offset, uint64(len(m.strings))):]
	return unsafe.String(unsafe.SliceData(rest), max(0, bytes.IndexByte(rest, 0)))
}

func (m *Image) slot(seed uint32, name []byte) int {
	for _, b := range name {
		seed = seed*hashMultiplier ^ uint32(b)
	}
	return int(seed & 0x7fffffff % uint32(len(m.offsets)/4))
}

// locate finds the resource whose name is the parts joined.
func (m *Image) locate(parts ...string) (found location, ok bool) {
	var wanted, actual [192]byte
	name := wanted[:0]
	for _, part := range parts {
		name = append(name, part...)
	}
	redirect := int32(le32(m.redirects, 4*m.slot(hashMultiplier, name)))
	index := -1 - int(redirect)
	if redirect > 0 {
		index = m.slot(uint32(redirect), name)
	}
	if index < 0 || 4*index >= len(m.offsets) {
		return found, false
	}
	found = m.location(index)
	return found, bytes.Equal(m.appendName(actual[:0], &found), name)
}

func (m *Image) location(index int) (l location) {
	stream := m.locations[min(int(le32(m.offsets, 4*index)), len(m.locations)):]
	for len(stream) > 0 {
		kind, size := stream[0]>>3, int(stream[0]&7)+1
		if kind == 0 || kind >= numLocationAttributes || size >= len(stream) {
			break
		}
		for _, b := range stream[1 : 1+size] {
			l[kind] = l[kind]<<8 | uint64(b)
		}
		stream = stream[1+size:]
	}
	return l
}

func (m *Image) appendName(name []byte, l *location) []byte {
	if module := m.text(l[locationModule]); module != "" {
		name = append(append(append(name, '/'), module...), '/')
	}
	if parent := m.text(l[locationParent]); parent != "" {
		name = append(append(name, parent...), '/')
	}
	name = append(name, m.text(l[locationBase])...)
	if extension := m.text(l[locationExtension]); extension != "" {
		name = append(append(name, '.'), extension...)
	}
	return name
}

// read copies a resource into buffer. Reading through the mapping would make its neighbours resident too.
func (m *Image) read(l *location, buffer []byte) ([]byte, error) {
	size, room := l[locationSize], uint64(len(m.data)-m.contentStart)
	if l[locationCompressedSize] != 0 {
		size = l[locationCompressedSize]
	}
	if size > room || l[locationOffset] > room-size {
		return nil, errDamaged
	}
	buffer = slices.Grow(buffer[:0], int(size))[:size]
	if _, err := m.file.ReadAt(buffer, int64(m.contentStart)+int64(l[locationOffset])); err != nil {
		return nil, err
	}
	if l[locationCompressedSize] != 0 {
		return m.decompress(buffer)
	}
	return buffer, nil
}

func (m *Image) readNamed(buffer []byte, parts ...string) ([]byte, error) {
	l, ok := m.locate(parts...)
	if !ok {
		return nil, fs.ErrNotExist
	}
	return m.read(&l, buffer)
}

// ReadClass returns the class file of a module's class, in buffer if that is large enough.
// The error is [fs.ErrNotExist] itself if there is none.
func (m *Image) ReadClass(module, class string, buffer []byte) ([]byte, error) {
	return m.readNamed(buffer, "/", module, "/", class, classSuffix)
}

// ModuleOf returns the module that has classes in a package such as "java/lang", or "".
func (m *Image) ModuleOf(pkg string) string {
	// The resource has a row for each module with such a folder: whether it is empty, and the module's name.
	const rowSize = 8
	rows, _ := m.readNamed(nil, "/packages/", strings.ReplaceAll(pkg, "/", "."))
	for ; len(rows) >= rowSize; rows = rows[rowSize:] {
		if le32(rows, 0) == 0 {
			return m.text(uint64(le32(rows, 4)))
		}
	}
	return ""
}

// Classes yields the module and internal name of every class in the image, in no particular order.
func (m *Image) Classes(yield func(module, class string) bool) {
	for index := range len(m.offsets) / 4 {
		l := m.location(index)
		module, parent := m.text(l[locationModule]), m.text(l[locationParent])
		if m.text(l[locationExtension]) != classSuffix[1:] || parent == "" || module == "modules" || module == "packages" {
			continue
		}
		if !yield(module, parent+"/"+m.text(l[locationBase])) {
			return
		}
	}
}
