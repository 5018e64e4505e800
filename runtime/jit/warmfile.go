package jit

import (
	"cmp"
	"encoding/binary"
	"io"
	"slices"
	"unsafe"

	"cortado/runtime/layout"
)

// A warm file is four tables and then the blobs that they point to: units and profiles.
// Names and facts are shared by all
// units, so that a run checks each of them once. Runs only append to those two tables, which lets them copy older
// blobs unread. Everything is in this build's own memory layout, since no other build accepts the file.
type warmTables struct {
	saves    int    // how many runs have written the file
	names    []name // the first is unused
	facts    []fact // whose records are indexes in names
	methods  []savedMethod
	versions []savedVersion
}

// A name stands for a class, method or field in any run.
type name struct {
	fingerprint uint64 // of the class, or of an array's innermost element
	member      int32  // the index among its methods or fields, or polymorphicMember
	sort        sort
	dimensions  uint8
	_           uint16
}

// polymorphicMember marks a form of invokeBasic or linkTo*. Its fingerprint is a hash of its name and descriptor.
const polymorphicMember = -1

func (n name) compare(other name) int {
	return cmp.Or(cmp.Compare(n.fingerprint, other.fingerprint), cmp.Compare(n.member, other.member))
}

// A savedMethod is what earlier runs learnt of a method. The table is in the order of names.
type savedMethod struct {
	name         name
	profile      blob
	firstVersion uint32
	versions     uint16
	age          uint16 // how many runs have saved the file since one loaded the method's class
}

// A savedVersion is one unit of a method. The best comes first.
type savedVersion struct {
	unit    blob
	loop    int32
	retired uint32 // 1 if the last run that used it gave it up
}

// A blob is a part of the file, counted from the end of the tables.
type blob struct{ offset, size uint32 }

func bytesOf[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(*new(T))))
}

// appendTable adds a count and then the values, which hold no pointer, and keeps 8-byte alignment.
func appendTable[T any](data []byte, values []T) []byte {
	data = append(binary.LittleEndian.AppendUint64(data, uint64(len(values))), bytesOf(values)...)
	return append(data, make([]byte, -len(data)&7)...)
}

// cutTable returns, in place, the table that data starts with, and moves data past it.
func cutTable[T any](data *[]byte) []T {
	count, rest := int(binary.LittleEndian.Uint64(*data)), (*data)[8:]
	size := count * int(unsafe.Sizeof(*new(T)))
	*data = rest[(size+7)&^7:]
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(rest))), count)
}

// write writes the tables of the file that follows earlier, whose names and facts come before t's.
func (t *warmTables) write(w io.Writer, earlier *warmTables) (err error) {
	count := func(n int) []byte { return binary.LittleEndian.AppendUint64(nil, uint64(n)) }
	facts := len(earlier.facts) + len(t.facts)
	for _, part := range [...][]byte{
		appendTable(nil, []int{earlier.saves + 1}),
		count(len(earlier.names) + len(t.names)), bytesOf(earlier.names), bytesOf(t.names),
		count(facts), bytesOf(earlier.facts), bytesOf(t.facts), make([]byte, -facts*int(unsafe.Sizeof(fact{}))&7),
		appendTable(appendTable(nil, t.methods), t.versions),
	} {
		if err == nil {
			_, err = w.Write(part)
		}
	}
	return err
}

// read takes the tables from a file's contents, and returns where the blobs start.
func (t *warmTables) read(contents []byte) int64 {
	data := contents
	t.saves = cutTable[int](&data)[0]
	t.names, t.facts = cutTable[name](&data), cutTable[fact](&data)
	t.methods, t.versions = cutTable[savedMethod](&data), cutTable[savedVersion](&data)
	return int64(len(contents) - len(data))
}

func (t *warmTables) find(n name) (index int, found bool) {
	return slices.BinarySearchFunc(t.methods, n, func(m savedMethod, n name) int { return m.name.compare(n) })
}

// A savedUnit is a unit as a file holds it.
type savedUnit struct {
	unit
	names    []uint32 // of each of its records
	factList []uint32 // indexes in the file's facts, in the order of asking
}

func (s *savedUnit) appendTo(data []byte) []byte {
	data = appendTable(appendTable(appendTable(data, []int{s.loop, s.FrameSize}), s.factList), s.names)
	data = appendTable(appendTable(appendTable(data, s.Code), s.Relocations), s.made)
	return appendTable(appendTable(appendTable(appendTable(data, s.Sites), s.Scopes), s.Roots), s.Deopt)
}

// decode fills in all but the unit's facts and records. It shares data's storage.
func (s *savedUnit) decode(data []byte) {
	numbers := cutTable[int](&data)
	s.loop, s.FrameSize = numbers[0], numbers[1]
	cutInto(&data, &s.factList)
	cutInto(&data, &s.names)
	cutInto(&data, &s.Code)
	cutInto(&data, &s.Relocations)
	cutInto(&data, &s.made)
	cutInto(&data, &s.Sites)
	cutInto(&data, &s.Scopes)
	cutInto(&data, &s.Roots)
	s.Deopt = layout.DeoptTable(cutTable[byte](&data))
}

func cutInto[T any](data *[]byte, table *[]T) { *table = cutTable[T](data) }

// A source is where a blob's bytes are until the file is written.
type source struct {
	file   io.ReaderAt
	offset int64
	size   uint32
}

// readInto returns the bytes, in buffer if that is large enough, or nil if they cannot be read.
func (s source) readInto(buffer []byte) []byte {
	buffer = slices.Grow(buffer[:0], int(s.size))[:s.size]
	if _, err := s.file.ReadAt(buffer, s.offset); err != nil {
		return nil
	}
	return buffer
}
