package layout

import (
	"slices"
	"sync/atomic"

	"cortado/frontend/bytecode"
	"cortado/frontend/classfile"
)

// A ConstantPool is a class's constants, at the indexes of its class file, with what has been resolved of them.
type ConstantPool struct {
	Tags Span[classfile.Tag]
	// Values holds the ID of a Symbol for a text, class, string or method type; the bits of a number, the low half
	// first for a long or double; and for the rest, the first index or the handle kind above the second index.
	// A JDK class's texts that only attributes use are zero until they are wanted.
	Values Span[uint32]
	// Resolved is zero for an entry that has not been resolved, and otherwise the ID of its class, field or method, or 1.
	Resolved Span[atomic.Uint32]
	// Slotted lists, in order, the entries that have a constant slot in the mirror. The slots start at FirstSlot.
	// Those of a revision are in a pinned array, and are still counted from the mirror.
	Slotted   Span[uint16]
	FirstSlot RefOffset
	// Sites has the method that each invokedynamic instruction is linked to. Their constant slots follow the entries'.
	Sites Span[Link[Method]]
}

// Tag returns the sort of an entry. It accepts any index.
func (p *ConstantPool) Tag(index uint16) classfile.Tag {
	if uint32(index) >= p.Tags.Length {
		return classfile.TagNone
	}
	return p.Tags.Slice()[index]
}

// First returns the class of a member, the name of a name-and-type, the bootstrap method of a dynamic entry or the kind of a method handle.
func (p *ConstantPool) First(index uint16) uint16 { return uint16(p.Values.Slice()[index] >> 16) }

// Second returns the name-and-type of a member or dynamic entry, the descriptor of a name-and-type or the member of a method handle.
func (p *ConstantPool) Second(index uint16) uint16 { return uint16(p.Values.Slice()[index]) }

// Symbol returns a text, a class's name, a string's value or a method type's descriptor.
func (p *ConstantPool) Symbol(index uint16) *Symbol {
	return ID[Symbol](p.Values.Slice()[index]).In(MemoryOf(p))
}

// NameAndType returns the two texts of a member or dynamic entry.
func (p *ConstantPool) NameAndType(index uint16) (name, descriptor *Symbol) {
	pair := p.Second(index)
	return p.Symbol(p.First(pair)), p.Symbol(p.Second(pair))
}

// Member returns what a field, method or interface-method entry names.
func (p *ConstantPool) Member(index uint16) (class, name, descriptor string) {
	n, d := p.NameAndType(index)
	return p.Symbol(p.First(index)).String(), n.String(), d.String()
}

// Descriptor returns the descriptor of a field, method, call site or dynamic constant.
func (p *ConstantPool) Descriptor(index uint16) string {
	return p.Symbol(p.Second(p.Second(index))).String()
}

// Bits returns the bits of a numeric entry; those of an int or float are zero-extended.
func (p *ConstantPool) Bits(index uint16) uint64 {
	values := p.Values.Slice()
	if p.ConstantKind(index).Slots() == 2 {
		return uint64(values[index]) | uint64(values[index+1])<<32
	}
	return uint64(values[index])
}

// ConstantKind returns the kind of what ldc pushes for an entry.
func (p *ConstantPool) ConstantKind(index uint16) bytecode.Kind {
	tag := p.Tag(index)
	if tag == classfile.TagDynamic {
		return bytecode.KindOf(p.Descriptor(index)[0])
	}
	return tag.Kind()
}

// Slot returns the constant slot of a string, method type, method handle, dynamic constant or signature-polymorphic
// method, or zero for any other entry. It holds null until the entry is resolved.
func (p *ConstantPool) Slot(index uint16) RefOffset {
	if i, found := slices.BinarySearch(p.Slotted.Slice(), index); found {
		return p.FirstSlot + RefOffset(i)*RefSize
	}
	return 0
}

// SiteSlot returns the constant slot that holds the appendix of one of Sites.
func (p *ConstantPool) SiteSlot(site int) RefOffset {
	return p.FirstSlot + RefOffset(int(p.Slotted.Length)+site)*RefSize
}

// RefSize is the size of a reference field.
const RefSize = 4

// A Failure is a linkage error that is remembered, so that every later attempt fails in the same way.
type Failure struct {
	Next                  Link[Failure]
	Key                   uint32 // what failed: a pool entry, a call site, linking or initialising
	Error, Cause          Link[Class]
	Message, CauseMessage Link[Symbol]
}

// An Attribute locates the body of a class-file attribute in Class.AttributeBytes. It starts where the one before it ends.
type Attribute struct {
	Key uint32 // its owner and name
	End uint32
}
