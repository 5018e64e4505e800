package layout

import (
	"sync/atomic"
	"unsafe"
)

// A Ref is an object's offset in 8-byte words, as fields, slots and registers hold it. Zero is null.
type Ref uint32

// An Object is the header of a Java object. Go code uses *Object, with nil for null. A safepoint may move the
// object: hold a thread.Handle across one.
type Object struct {
	class Link[Class]
	Mark  atomic.Uint32
}

// Offsets within an object.
const (
	ObjectClass   = 0
	ObjectMark    = 4
	HeaderSize    = 8
	ArrayLength   = 8
	ArrayElements = 16
	MirrorClass   = 8 // in a java.lang.Class, a hidden field with the link of the class that it stands for
)

// MaxArrayLength is the longest array that can be made.
const MaxArrayLength = 1<<31 - 3

// The bits of Object.Mark.
const (
	MarkLocked    = 1 << 0
	MarkContended = 1 << 1 // a thread is parked until the object is unlocked
	MarkAgeShift  = 2      // two bits that belong to the collector
	MarkAgeMask   = 3 << MarkAgeShift
	MarkHashShift = 4 // the identity hash, or zero if there is none yet
)

// Object returns the object that r names, or nil.
func (m Memory) Object(r Ref) *Object {
	if r == 0 {
		return nil
	}
	return (*Object)(unsafe.Add(m.base, uintptr(r)<<RefShift))
}

// Ref returns the reference to o, which may be nil.
func (o *Object) Ref() Ref { return Ref(uintptr(unsafe.Pointer(o)) >> RefShift) }

// Class returns the object's class.
func (o *Object) Class() *Class { return o.class.Get() }

// SetClass makes zeroed memory an object.
func (o *Object) SetClass(c *Class) { o.class.Set(c) }

// Mirrored returns the class that the java.lang.Class object o stands for.
func (o *Object) Mirrored() *Class { return fieldAt[Link[Class]](o, MirrorClass).Get() }

// SetMirrored makes the java.lang.Class object o stand for c.
func (o *Object) SetMirrored(c *Class) { fieldAt[Link[Class]](o, MirrorClass).Set(c) }

// Size returns the object's size in bytes, a multiple of 8. For a mirror it leaves out the static fields.
func (o *Object) Size() uintptr {
	c := o.Class()
	if c.IsArray() {
		return c.ArraySize(o.Len())
	}
	return uintptr(c.InstanceSize)
}

// Bytes returns the object's memory between two offsets. Storing a reference through it needs [Object.Dirty].
func (o *Object) Bytes(start, end uintptr) []byte {
	return unsafe.Slice(fieldAt[byte](o, start), end-start)
}

func fieldAt[T any](o *Object, offset uintptr) *T { return (*T)(unsafe.Add(unsafe.Pointer(o), offset)) }

// Dirty marks the cards under the object's bytes from start up to end. A store to a field of an instance needs only
// the card of the object's first byte.
func (o *Object) Dirty(start, end uintptr) {
	m, offset := MemoryOf(o), OffsetOf(o)
	for card := (offset + start) >> CardShift; card <= (offset+end-1)>>CardShift; card++ {
		*At[byte](m, CardTableStart+card) = CardDirty
	}
}

// Primitive is the Go types of Java's primitives; byte is there for the bytes of a byte[]. It leaves out Ref, so
// that a store cannot skip the card mark.
type Primitive interface {
	bool | int8 | byte | int16 | uint16 | int32 | int64 | float32 | float64
}

// An Offset is where a field of type T is in its object; for a static field that object is the mirror.
type Offset[T Primitive] uint32

// Get loads the field.
func (f Offset[T]) Get(o *Object) T { return *fieldAt[T](o, uintptr(f)) }

// Set stores the field.
func (f Offset[T]) Set(o *Object, v T) { *fieldAt[T](o, uintptr(f)) = v }

// Address returns the field's place, for atomic operations.
func (f Offset[T]) Address(o *Object) *T { return fieldAt[T](o, uintptr(f)) }

// A RefOffset is where a reference field is in its object. That of a revision's constant slot may be negative.
type RefOffset uint32

// Get loads the field.
func (f RefOffset) Get(o *Object) *Object { return MemoryOf(o).Object(*f.Address(o)) }

// Set stores the field and marks its card.
func (f RefOffset) Set(o, v *Object) {
	*f.Address(o) = v.Ref()
	o.Dirty(0, 1)
}

// CompareAndSwap stores v if the field holds old.
func (f RefOffset) CompareAndSwap(o, old, v *Object) bool {
	swapped := atomic.CompareAndSwapUint32((*uint32)(f.Address(o)), uint32(old.Ref()), uint32(v.Ref()))
	o.Dirty(0, 1)
	return swapped
}

// Address returns the field's place, for the collector.
func (f RefOffset) Address(o *Object) *Ref { return fieldAt[Ref](o, uintptr(int32(f))) }

// Len returns an array's length.
func (o *Object) Len() int { return int(*fieldAt[int32](o, ArrayLength)) }

// SetLen gives a new array its length.
func (o *Object) SetLen(n int) { *fieldAt[int32](o, ArrayLength) = int32(n) }

// Elements returns a primitive array's elements in place. The slice is stale after a safepoint.
func Elements[T Primitive](array *Object) []T {
	return unsafe.Slice(fieldAt[T](array, ArrayElements), array.Len())
}

// Refs returns a reference array's elements in place. Storing through it needs [Object.Dirty].
func (o *Object) Refs() []Ref { return unsafe.Slice(fieldAt[Ref](o, ArrayElements), o.Len()) }

// At returns an element of a reference array.
func (o *Object) At(i int) *Object { return MemoryOf(o).Object(o.Refs()[i]) }

// SetAt stores an element of a reference array, without a type check, and marks its card.
func (o *Object) SetAt(i int, v *Object) {
	o.Refs()[i] = v.Ref()
	offset := ArrayElements + uintptr(i)*unsafe.Sizeof(Ref(0))
	o.Dirty(offset, offset+1)
}
