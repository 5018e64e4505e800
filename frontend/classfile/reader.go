package classfile

// A Reader takes big-endian values from the front of its bytes. Past their end it gives zeros and sets Short.
type Reader struct {
	Rest  []byte
	Short bool
}

// Bytes takes count bytes, or returns nil if there are fewer.
func (r *Reader) Bytes(count int) []byte {
	if count > len(r.Rest) {
		r.Rest, r.Short = nil, true
		return nil
	}
	taken := r.Rest[:count:count]
	r.Rest = r.Rest[count:]
	return taken
}

// U8 takes one byte.
func (r *Reader) U8() uint8 {
	if b := r.Bytes(1); len(b) == 1 {
		return b[0]
	}
	return 0
}

// U16 takes two bytes.
func (r *Reader) U16() uint16 {
	if b := r.Bytes(2); len(b) == 2 {
		return uint16(b[0])<<8 | uint16(b[1])
	}
	return 0
}

// U32 takes four bytes.
func (r *Reader) U32() uint32 {
	if b := r.Bytes(4); len(b) == 4 {
		return u32(b, 0)
	}
	return 0
}

// Done reports whether exactly all of the bytes were taken.
func (r *Reader) Done() bool { return !r.Short && len(r.Rest) == 0 }

// table takes a count and that many rows of a fixed size.
func (r *Reader) table(rowSize int) []byte { return r.Bytes(int(r.U16()) * rowSize) }

// attributes takes a count and that many attributes.
func (r *Reader) attributes() Attributes {
	count := r.U16()
	data, end := r.Rest, 0
	for ; count > 0 && end+attributeHeader <= len(data); count-- {
		end += attributeHeader + int(u32(data, end+2))
	}
	if count > 0 {
		end = len(data) + 1
	}
	return r.Bytes(end)
}
