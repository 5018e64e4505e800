package classfile

import (
	"encoding/binary"
	"math"

	"cortado/frontend/bytecode"
)

// A Builder writes a class file. It checks nothing, so that tests can write bad ones.
type Builder struct {
	Minor, Major    uint16
	Flags           Flags
	This, Super     uint16
	Interfaces      []uint16
	Fields, Methods []Declaration
	Attributes      []Attribute

	pool    []byte
	count   uint16
	entries map[string]uint16
}

// A Declaration is a field or method for a Builder.
type Declaration struct {
	Flags            Flags
	Name, Descriptor uint16
	Attributes       []Attribute
}

// An Attribute is an attribute for a Builder.
type Attribute struct {
	Name uint16
	Body []byte
}

// NewBuilder starts a public class.
func NewBuilder(major uint16, name, super string) *Builder {
	const usualEntries, usualPoolBytes = 28, 768 // those of a lambda's class, which the VM writes by the thousand
	b := &Builder{Major: major, Flags: Public | Super, count: 1, entries: make(map[string]uint16, usualEntries), pool: make([]byte, 0, usualPoolBytes)}
	b.This, b.Super = b.Class(name), b.Class(super)
	return b
}

// U16s encodes numbers of two bytes each.
func U16s(values ...uint16) []byte {
	out := make([]byte, 0, 2*len(values))
	for _, value := range values {
		out = binary.BigEndian.AppendUint16(out, value)
	}
	return out
}

// Entry returns the index of a constant-pool entry, adding it if it is new.
func (b *Builder) Entry(tag Tag, body []byte) uint16 {
	return b.keepIfNew(append(append(b.pool, byte(tag)), body...))
}

// keepIfNew takes the pool with one more entry, and returns the index of that or of an equal one.
func (b *Builder) keepIfNew(longer []byte) uint16 {
	entry := longer[len(b.pool):]
	index, ok := b.entries[view(entry)]
	if !ok {
		index = b.count
		b.entries[view(entry)], b.pool = index, longer // bytes in the pool never change
		b.count += uint16(max(1, tags[entry[0]].kind.Slots()))
	}
	return index
}

// Utf8 returns the entry for a text in modified UTF-8.
func (b *Builder) Utf8(text string) uint16 {
	return b.keepIfNew(append(append(b.pool, byte(TagUtf8), byte(len(text)>>8), byte(len(text))), text...))
}

// Class returns the entry for a class.
func (b *Builder) Class(name string) uint16 { return b.Entry(TagClass, U16s(b.Utf8(name))) }

// StringConstant returns the entry for a string.
func (b *Builder) StringConstant(text string) uint16 { return b.Entry(TagString, U16s(b.Utf8(text))) }

// Int returns the entry for an int.
func (b *Builder) Int(value int32) uint16 {
	return b.Entry(TagInteger, binary.BigEndian.AppendUint32(nil, uint32(value)))
}

// Long returns the entry for a long.
func (b *Builder) Long(value int64) uint16 {
	return b.Entry(TagLong, binary.BigEndian.AppendUint64(nil, uint64(value)))
}

// Float returns the entry for a float.
func (b *Builder) Float(value float32) uint16 {
	return b.Entry(TagFloat, binary.BigEndian.AppendUint32(nil, math.Float32bits(value)))
}

// Double returns the entry for a double.
func (b *Builder) Double(value float64) uint16 {
	return b.Entry(TagDouble, binary.BigEndian.AppendUint64(nil, math.Float64bits(value)))
}

// Member returns the entry, with the given tag, for a field or method.
func (b *Builder) Member(tag Tag, class, name, descriptor string) uint16 {
	return b.Entry(tag, U16s(b.Class(class), b.Entry(TagNameAndType, U16s(b.Utf8(name), b.Utf8(descriptor)))))
}

// Attribute returns an attribute with the given name.
func (b *Builder) Attribute(name string, body []byte) Attribute { return Attribute{b.Utf8(name), body} }

// Code finishes the assembler's code and returns it as a Code attribute.
func (b *Builder) Code(a *bytecode.Assembler, maxStack, maxLocals uint16, attributes ...Attribute) (Attribute, error) {
	handlers, err := a.Finish()
	return b.Attribute(AttrCode, EncodeCode(maxStack, maxLocals, a.Code, handlers, attributes...)), err
}

// AddField declares a field.
func (b *Builder) AddField(flags Flags, name, descriptor string, attributes ...Attribute) {
	b.Fields = append(b.Fields, Declaration{flags, b.Utf8(name), b.Utf8(descriptor), attributes})
}

// AddMethod declares a method.
func (b *Builder) AddMethod(flags Flags, name, descriptor string, attributes ...Attribute) {
	b.Methods = append(b.Methods, Declaration{flags, b.Utf8(name), b.Utf8(descriptor), attributes})
}

// Bytes returns the class file.
func (b *Builder) Bytes() []byte {
	out := append(binary.BigEndian.AppendUint32(make([]byte, 0, len(b.pool)*3/2), magic), U16s(b.Minor, b.Major, b.count)...)
	out = append(out, b.pool...)
	out = append(out, U16s(uint16(b.Flags), b.This, b.Super, uint16(len(b.Interfaces)))...)
	out = append(out, U16s(b.Interfaces...)...)
	for _, members := range [][]Declaration{b.Fields, b.Methods} {
		out = append(out, U16s(uint16(len(members)))...)
		for _, m := range members {
			out = appendAttributes(append(out, U16s(uint16(m.Flags), m.Name, m.Descriptor)...), m.Attributes)
		}
	}
	return appendAttributes(out, b.Attributes)
}

// EncodeCode returns the body of a Code attribute.
func EncodeCode(maxStack, maxLocals uint16, code []byte, handlers []bytecode.Handler, attributes ...Attribute) []byte {
	const fixedBytes = 12
	out := append(make([]byte, 0, fixedBytes+len(code)), U16s(maxStack, maxLocals)...)
	out = append(binary.BigEndian.AppendUint32(out, uint32(len(code))), code...)
	out = append(out, U16s(uint16(len(handlers)))...)
	for _, h := range handlers {
		out = append(out, U16s(h.Start, h.End, h.Target, h.CatchType)...)
	}
	return appendAttributes(out, attributes)
}

func appendAttributes(out []byte, attributes []Attribute) []byte {
	out = append(out, U16s(uint16(len(attributes)))...)
	for _, a := range attributes {
		out = append(binary.BigEndian.AppendUint32(append(out, U16s(a.Name)...), uint32(len(a.Body))), a.Body...)
	}
	return out
}
