package classfile

import (
	"encoding/binary"
	"math"
	"unsafe"

	"cortado/frontend/bytecode"
)

// A Tag is the sort of a constant-pool entry.
type Tag uint8

// The tags. TagNone marks entry 0, the entry after a long or double, and any index beyond the pool.
const (
	TagNone               Tag = 0
	TagUtf8               Tag = 1
	TagInteger            Tag = 3
	TagFloat              Tag = 4
	TagLong               Tag = 5
	TagDouble             Tag = 6
	TagClass              Tag = 7
	TagString             Tag = 8
	TagFieldref           Tag = 9
	TagMethodref          Tag = 10
	TagInterfaceMethodref Tag = 11
	TagNameAndType        Tag = 12
	TagMethodHandle       Tag = 15
	TagMethodType         Tag = 16
	TagDynamic            Tag = 17
	TagInvokeDynamic      Tag = 18
	TagModule             Tag = 19
	TagPackage            Tag = 20
)

var tags = [256]struct {
	size  uint8         // with the tag, and without a Utf8's text
	since uint8         // the first major version that allows it
	kind  bytecode.Kind // what ldc pushes, if it is loadable
}{
	TagUtf8:               {size: 3},
	TagInteger:            {size: 5, kind: bytecode.Int},
	TagFloat:              {size: 5, kind: bytecode.Float},
	TagLong:               {size: 9, kind: bytecode.Long},
	TagDouble:             {size: 9, kind: bytecode.Double},
	TagClass:              {size: 3, kind: bytecode.Ref},
	TagString:             {size: 3, kind: bytecode.Ref},
	TagFieldref:           {size: 5},
	TagMethodref:          {size: 5},
	TagInterfaceMethodref: {size: 5},
	TagNameAndType:        {size: 5},
	TagMethodHandle:       {size: 4, since: Java7, kind: bytecode.Ref},
	TagMethodType:         {size: 3, since: Java7, kind: bytecode.Ref},
	TagDynamic:            {size: 5, since: Java11},
	TagInvokeDynamic:      {size: 5, since: Java7},
	TagModule:             {size: 3, since: Java9},
	TagPackage:            {size: 3, since: Java9},
}

// Loadable reports whether ldc can push, or a bootstrap method receive, an entry of this sort.
func (t Tag) Loadable() bool { return tags[t].kind != bytecode.Void || t == TagDynamic }

// Kind returns the kind of the value that ldc pushes for such an entry; Void for a dynamic constant, whose descriptor says.
func (t Tag) Kind() bytecode.Kind { return tags[t].kind }

// A HandleKind is the reference kind of a method-handle constant.
type HandleKind uint8

// The reference kinds.
const (
	GetField HandleKind = iota + 1
	GetStatic
	PutField
	PutStatic
	InvokeVirtual
	InvokeStatic
	InvokeSpecial
	NewInvokeSpecial
	InvokeInterface
)

// A Pool is a view of a constant pool. It can be rebuilt from copies of its two slices.
type Pool struct {
	Data    []byte   // the class file, at least as far as the pool's end
	Offsets []uint32 // where in Data each entry's tag lies; 0 for TagNone
}

func u16(data []byte, at int) uint16 { return binary.BigEndian.Uint16(data[at:]) }
func u32(data []byte, at int) uint32 { return binary.BigEndian.Uint32(data[at:]) }

func view(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

// Len returns the number of entries, counting entry 0.
func (p *Pool) Len() int { return len(p.Offsets) }

// Tag returns the sort of an entry. It accepts any index.
func (p *Pool) Tag(index uint16) Tag {
	if int(index) >= len(p.Offsets) || p.Offsets[index] == 0 {
		return TagNone
	}
	return Tag(p.Data[p.Offsets[index]])
}

func (p *Pool) body(index uint16) int { return int(p.Offsets[index]) + 1 }

// First returns an entry's first index: the text of a class, string or method type, the class of a member,
// the name of a name-and-type, or the bootstrap method of a dynamic entry.
func (p *Pool) First(index uint16) uint16 { return u16(p.Data, p.body(index)) }

// Second returns an entry's second index: the name-and-type of a member or dynamic entry, or the descriptor of a name-and-type.
func (p *Pool) Second(index uint16) uint16 { return u16(p.Data, p.body(index)+2) }

// Utf8 returns the text of a Utf8 entry.
func (p *Pool) Utf8(index uint16) string {
	at := p.body(index)
	return view(p.Data[at+2 : at+2+int(u16(p.Data, at))])
}

// Text returns a class's name, a string's value or a method type's descriptor.
func (p *Pool) Text(index uint16) string { return p.Utf8(p.First(index)) }

// Bits returns the bits of a numeric entry; those of an int or float are zero-extended.
func (p *Pool) Bits(index uint16) uint64 {
	if tags[p.Tag(index)].kind.Slots() == 2 {
		return binary.BigEndian.Uint64(p.Data[p.body(index):])
	}
	return uint64(u32(p.Data, p.body(index)))
}

// Int returns the value of an Integer entry.
func (p *Pool) Int(index uint16) int32 { return int32(p.Bits(index)) }

// Long returns the value of a Long entry.
func (p *Pool) Long(index uint16) int64 { return int64(p.Bits(index)) }

// Float returns the value of a Float entry.
func (p *Pool) Float(index uint16) float32 { return math.Float32frombits(uint32(p.Bits(index))) }

// Double returns the value of a Double entry.
func (p *Pool) Double(index uint16) float64 { return math.Float64frombits(p.Bits(index)) }

// NameAndType returns the two texts of a NameAndType entry.
func (p *Pool) NameAndType(index uint16) (name, descriptor string) {
	return p.Utf8(p.First(index)), p.Utf8(p.Second(index))
}

// Member returns what a field, method or interface-method entry names.
func (p *Pool) Member(index uint16) (class, name, descriptor string) {
	name, descriptor = p.NameAndType(p.Second(index))
	return p.Text(p.First(index)), name, descriptor
}

// Name returns the name of a member or dynamic entry.
func (p *Pool) Name(index uint16) string { return p.Utf8(p.First(p.Second(index))) }

// Descriptor returns the descriptor of a member or dynamic entry.
func (p *Pool) Descriptor(index uint16) string { return p.Utf8(p.Second(p.Second(index))) }

// MethodHandle returns the kind of a MethodHandle entry and the member entry that it refers to.
func (p *Pool) MethodHandle(index uint16) (kind HandleKind, member uint16) {
	at := p.body(index)
	return HandleKind(p.Data[at]), u16(p.Data, at+1)
}

// ConstantKind returns the kind of the value that ldc pushes for an entry, or Void if it is not loadable.
func (p *Pool) ConstantKind(index uint16) bytecode.Kind {
	tag := p.Tag(index)
	if tag == TagDynamic {
		return bytecode.KindOf(p.Descriptor(index)[0])
	}
	return tags[tag].kind
}

// Size returns the bytes that an entry takes, with its tag but without a Utf8's text; 0 for an unknown tag.
func (t Tag) Size() int { return int(tags[t].size) }

// OffsetOf returns where in Data a view of it, which must not be empty, starts.
func (p *Pool) OffsetOf(part []byte) int {
	return int(uintptr(unsafe.Pointer(&part[0])) - uintptr(unsafe.Pointer(&p.Data[0])))
}
