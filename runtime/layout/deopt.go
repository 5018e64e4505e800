package layout

import "encoding/binary"

// A DeoptTable says, for each Site of a Code, how to rebuild the interpreted frames that the compiled frame stands for.
// It is a series of variable-length records of unsigned varints, which sites share wherever they agree:
//
//	point: reason<<2 | resume, innermost frame, object count, objects
//	frame: caller's frame (0 for none), local count, stack depth<<1 | locked, if so lock count and elided locks, values
//	object: class, element size (0 for an instance), length, field count, then offset, size and value of each field
//
// Records name each other by their distance from the table's start, whose first byte is unused. Classes and object
// constants are the compilation's symbols, so the table does not depend on the process.
type DeoptTable []byte

// A Where says how a DeoptValue is found.
type Where uint8

// The ways to find a value, with what DeoptValue.Index then means.
const (
	Dead       Where = iota // the slot holds nothing
	InRegister              // a Register of the exit frame
	InFloat                 // an element of ExitFrame.Floats
	InSlot                  // the distance in bytes from RBP
	Constant                // the bits themselves; for a reference, null
	OfSymbol                // the symbol of an object constant
	OfObject                // an index in DeoptPoint.Objects
)

// A Width says which bits of a value count.
type Width uint8

// The widths.
const (
	Width32  Width = iota // an int or a float: the upper half of its place may hold anything
	Width64               // a long or a double
	WidthRef              // a Ref
)

// A DeoptValue is the contents of one slot of an interpreted frame, or of one field.
type DeoptValue struct {
	Where Where
	Width Width
	Index int64
}

// Bits returns a value that is not OfSymbol or OfObject as an interpreter's slot holds it. frame is the compiled frame.
// exit is the exit frame that it called, and may be nil at a call of a method, which keeps nothing in registers.
func (v DeoptValue) Bits(frame *FrameHeader, exit *ExitFrame) uint64 {
	var bits uint64
	switch v.Where {
	case InRegister:
		bits = exit.Registers[v.Index]
	case InFloat:
		bits = exit.Floats[v.Index]
	case InSlot:
		bits = *frame.Slot(int(v.Index))
	case Constant:
		bits = uint64(v.Index)
	default:
	}
	if v.Width != Width64 {
		return uint64(uint32(bits))
	}
	return bits
}

// A DeoptFrame is one interpreted frame. Its method and bytecode index are those of the matching Scope.
type DeoptFrame struct {
	// A long or a double is in the second of its slots. The stack is bottom first, and the locks are oldest first.
	Locals, Stack, Locks []DeoptValue
	// Elided has bit i set if lock i is not on the thread's lock stack, so that deoptimisation must take it.
	Elided uint32
}

// A DeoptObject is an object that the compiled code never allocated. What its fields leave out is zero.
type DeoptObject struct {
	Class       uint32 // a symbol
	ElementSize uint8  // zero for an instance
	Length      int32
	Fields      []DeoptField
}

// A DeoptField is a field or element of a DeoptObject.
type DeoptField struct {
	Offset uint32 // from the start of the object
	Size   uint8
	Value  DeoptValue
}

// A DeoptPoint is everything that a DeoptTable says of one site.
type DeoptPoint struct {
	Reason  uint8        // an ssa.Reason; zero at a site that is no guard
	Resume  uint8        // the ssa.Resume of the innermost frame; the others are inside their calls
	Frames  []DeoptFrame // the innermost first: one for the site's Scope and one for each of that scope's callers
	Objects []DeoptObject
}

// DeoptAt decodes what is known at a site.
func (c *Code) DeoptAt(s *Site) DeoptPoint { return DeoptTable(c.Deopt.Slice()).Point(s.Deopt) }

// Point decodes the record that a Site.Deopt names. For zero, which marks a site that never stops, it has no frames.
func (t DeoptTable) Point(at uint32) DeoptPoint {
	var p DeoptPoint
	if at == 0 {
		return p
	}
	r := deoptReader{t[at:]}
	head := r.number()
	p.Reason, p.Resume = uint8(head>>resumeBits), uint8(head&(1<<resumeBits-1))
	for next := r.number(); next != 0; {
		fr := deoptReader{t[next:]}
		next = fr.number()
		p.Frames = append(p.Frames, fr.frame())
	}
	p.Objects = t.Objects(at)
	return p
}

// Objects decodes only the objects of the record that a Site.Deopt names.
func (t DeoptTable) Objects(at uint32) []DeoptObject {
	if at == 0 {
		return nil
	}
	r := deoptReader{t[at:]}
	r.number() // the reason
	r.number() // the frame
	objects := make([]DeoptObject, r.number())
	for i := range objects {
		objects[i] = r.object()
	}
	return objects
}

const resumeBits = 2

// A value starts with one varint, whose low bits are its form and whose others are a number. The forms make the commonest
// values one byte.
const (
	registerForm = 0 // plus the Width; the number is the register
	slotForm     = 3 // plus the Width; the number counts slots down from the first below RBP
	deadForm     = 6 // a run of dead slots; the number is their count less one
	otherForm    = 7 // the number is Where and Width, and the Index follows with its sign in the lowest bit
	formBits     = 3
	widthBits    = 2
)

type deoptReader struct{ rest []byte }

func (r *deoptReader) number() uint64 {
	n, size := binary.Uvarint(r.rest)
	r.rest = r.rest[size:]
	return n
}

func (r *deoptReader) value() DeoptValue {
	head := r.number()
	switch form, n := Width(head&(1<<formBits-1)), int64(head>>formBits); {
	case form < slotForm:
		return DeoptValue{InRegister, form - registerForm, n}
	case form < deadForm:
		return DeoptValue{InSlot, form - slotForm, -(n + 1) * SlotSize}
	case form == deadForm:
		return DeoptValue{Index: n}
	default:
		index := r.number()
		return DeoptValue{Where(n >> widthBits), Width(n & (1<<widthBits - 1)), int64(index>>1) ^ -int64(index&1)}
	}
}

func (r *deoptReader) frame() DeoptFrame {
	var locks, elided uint64
	locals, stack := r.number(), r.number()
	if stack&1 != 0 {
		locks, elided = r.number(), r.number()
	}
	stack >>= 1
	values := make([]DeoptValue, locals+stack+locks)
	for i := 0; i < len(values); i++ {
		if v := r.value(); v.Where == Dead {
			i += int(v.Index)
		} else {
			values[i] = v
		}
	}
	return DeoptFrame{Locals: values[:locals], Stack: values[locals:][:stack], Locks: values[locals+stack:], Elided: uint32(elided)}
}

func (r *deoptReader) object() DeoptObject {
	o := DeoptObject{Class: uint32(r.number()), ElementSize: uint8(r.number()), Length: int32(r.number())}
	o.Fields = make([]DeoptField, r.number())
	for i := range o.Fields {
		o.Fields[i] = DeoptField{Offset: uint32(r.number()), Size: uint8(r.number()), Value: r.value()}
	}
	return o
}

func appendNumbers(record []byte, numbers ...uint64) []byte {
	for _, n := range numbers {
		record = binary.AppendUvarint(record, n)
	}
	return record
}

func (v DeoptValue) append(record []byte) []byte {
	head := func(form Width, n int64) uint64 { return uint64(n)<<formBits | uint64(form) }
	switch {
	case v.Where == Dead:
		return binary.AppendUvarint(record, head(deadForm, v.Index))
	case v.Where == InRegister:
		return binary.AppendUvarint(record, head(registerForm+v.Width, v.Index))
	case v.Where == InSlot && v.Index < 0:
		return binary.AppendUvarint(record, head(slotForm+v.Width, -v.Index/SlotSize-1))
	}
	return appendNumbers(record, head(otherForm, int64(v.Where)<<widthBits|int64(v.Width)), uint64(v.Index<<1^v.Index>>63))
}

// AppendDeoptFrame encodes a frame whose caller's record is at caller. values holds its locals, stack and locks.
func AppendDeoptFrame(record []byte, caller uint32, values []DeoptValue, locals, stack int, elided uint32) []byte {
	locks := len(values) - locals - stack
	if record = appendNumbers(record, uint64(caller), uint64(locals), uint64(stack<<1|min(locks, 1))); locks > 0 {
		record = appendNumbers(record, uint64(locks), uint64(elided))
	}
	for i := 0; i < len(values); i++ {
		v := values[i]
		for v.Where == Dead && i+1 < len(values) && values[i+1].Where == Dead {
			v.Index++
			i++
		}
		record = v.append(record)
	}
	return record
}

// AppendDeoptPoint encodes a point whose innermost frame's record is at frame.
func AppendDeoptPoint(record []byte, reason, resume uint8, frame uint32, objects []DeoptObject) []byte {
	record = appendNumbers(record, uint64(reason)<<resumeBits|uint64(resume), uint64(frame), uint64(len(objects)))
	for _, o := range objects {
		record = appendNumbers(record, uint64(o.Class), uint64(o.ElementSize), uint64(o.Length), uint64(len(o.Fields)))
		for _, f := range o.Fields {
			record = f.Value.append(appendNumbers(record, uint64(f.Offset), uint64(f.Size)))
		}
	}
	return record
}
