package jni

import (
	"math"

	"cortado/frontend/classfile"
	"cortado/runtime/class"
	"cortado/runtime/layout"
	"cortado/runtime/libc"
	"cortado/runtime/native/posix"
	"cortado/runtime/thread"
)

const indexException = "java/lang/ArrayIndexOutOfBoundsException"

func (c call) newString() thread.Value {
	return c.local(c.t.NewStringUTF16(libc.Slice[uint16](c.address(0), c.int(1))))
}

func (c call) newStringUTF() thread.Value {
	if c.address(0) == 0 {
		return 0
	}
	return c.local(c.t.NewString(c.text(0)))
}

func (c call) string() *layout.Object { return c.t.NonNull(c.object(0)) }

func (c call) getStringLength() thread.Value {
	latin1, units := thread.StringContent(c.string())
	return thread.Value(len(latin1) + len(units))
}

func (c call) getStringUTFLength() thread.Value {
	return thread.Value(len(thread.ModifiedUTF8(c.string())))
}

// copyUnits copies a String's characters, from an index, until the buffer is full.
func copyUnits(buffer []uint16, s *layout.Object, start int) {
	latin1, units := thread.StringContent(s)
	if units != nil {
		copy(buffer, units[start:])
		return
	}
	for i := range buffer {
		buffer[i] = uint16(latin1[start+i])
	}
}

func (c call) getStringChars() thread.Value {
	length := int(c.getStringLength())
	address := c.malloc(2 * (length + 1))
	buffer := libc.Slice[uint16](address, length+1)
	copyUnits(buffer[:length], c.string(), 0)
	buffer[length] = 0
	c.setFlag(1, true)
	return thread.Value(address)
}

func storeText(address libc.Address, text string) {
	buffer := address.Bytes(len(text) + 1)
	buffer[copy(buffer, text)] = 0
}

func (c call) getStringUTFChars() thread.Value {
	if c.object(0) == nil {
		return 0
	}
	text := thread.ModifiedUTF8(c.object(0))
	address := c.malloc(len(text) + 1)
	storeText(address, text)
	c.setFlag(1, true)
	return thread.Value(address)
}

func (c call) releaseString() thread.Value {
	libc.Free(c.address(1))
	return 0
}

func (c call) stringRegion() (start, length int) {
	if start, length = c.int(1), c.int(2); start < 0 || length < 0 || start+length > int(c.getStringLength()) {
		c.t.Throw("java/lang/StringIndexOutOfBoundsException", "")
	}
	return start, length
}

func (c call) getStringRegion() thread.Value {
	start, length := c.stringRegion()
	copyUnits(libc.Slice[uint16](c.address(3), length), c.string(), start)
	return 0
}

func (c call) getStringUTFRegion() thread.Value {
	start, length := c.stringRegion()
	units := make([]uint16, length)
	if copyUnits(units, c.string(), start); c.address(3) != 0 {
		storeText(c.address(3), string(classfile.AppendModified(nil, units)))
	}
	return 0
}

func (c call) newObjectArray() thread.Value {
	array := c.t.NewArray(class.Of(c.t).ArrayOf(c.t, c.initialize(c.class(1))), c.int(0))
	if initial := c.object(2); initial != nil {
		for i := range array.Len() {
			array.SetAt(i, initial)
		}
	}
	return c.local(array)
}

func (c call) element() (array *layout.Object, index int) {
	if array, index = c.t.NonNull(c.object(0)), c.int(1); index < 0 || index >= array.Len() {
		c.t.Throwf(indexException, "Index %d out of bounds for length %d", index, array.Len())
	}
	return array, index
}

func (c call) getObjectArrayElement() thread.Value {
	array, index := c.element()
	return c.local(array.At(index))
}

func (c call) setObjectArrayElement() thread.Value {
	array, index := c.element()
	value, wanted := c.object(2), array.Class().Element.Get()
	if value != nil && !value.Class().IsSubtypeOf(wanted) {
		c.t.Throwf("java/lang/ArrayStoreException", "type mismatch: can not store %s to %s[%d]", value.Class().JavaName(), wanted.JavaName(), index)
	}
	array.SetAt(index, value)
	return 0
}

func (c call) throwForRegion() thread.Value {
	start, length := c.int(1), c.int(2)
	if length < 0 {
		c.t.Throwf(indexException, "Length %d is negative", length)
	}
	c.t.Throwf(indexException, "Array region %d..%d out of bounds for length %d", start, start+length, c.object(0).Len())
	return 0
}

func (c call) arrayBytes() []byte {
	array := c.t.NonNull(c.object(0))
	return (addressOf(array) + layout.ArrayElements).Bytes(array.Len() << array.Class().ElementShift)
}

func (c call) getArrayElements() thread.Value {
	elements := c.arrayBytes()
	address := c.malloc(len(elements))
	copy(address.Bytes(len(elements)), elements)
	c.setFlag(1, true)
	return thread.Value(address)
}

func (c call) releaseArrayElements() thread.Value {
	const commit, abort = 1, 2
	if elements := c.arrayBytes(); c.int(2) != abort {
		copy(elements, c.address(1).Bytes(len(elements)))
	}
	if c.int(2) != commit {
		libc.Free(c.address(1))
	}
	return 0
}

var (
	bufferAddress  = thread.Field[int64]{Class: "java/nio/Buffer", Name: "address"}
	bufferCapacity = thread.Field[int32]{Class: "java/nio/Buffer", Name: "capacity"}
	directBuffer   = thread.Class{Name: "sun/nio/ch/DirectBuffer"}
)

func (c call) newDirectByteBuffer() thread.Value {
	if capacity := c.word(1); capacity > math.MaxInt32 {
		c.t.Throwf("java/lang/IllegalArgumentException", "a direct buffer cannot have a capacity of %d", int64(capacity))
	}
	return c.local(posix.NewDirectBuffer(c.t, c.address(0), int32(c.word(1))))
}

func (c call) isDirect() bool {
	direct := directBuffer.Get(c.t)
	return c.object(0) != nil && c.object(0).Class().IsSubtypeOf(direct)
}

func (c call) getDirectBufferAddress() thread.Value {
	if !c.isDirect() {
		return 0
	}
	return thread.Long(bufferAddress.Get(c.t, c.object(0)))
}

func (c call) getDirectBufferCapacity() thread.Value {
	if !c.isDirect() {
		return statusError
	}
	return thread.Int(bufferCapacity.Get(c.t, c.object(0)))
}
