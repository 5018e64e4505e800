package classpath

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"io"
	"math"

	"cortado/frontend/classfile"
)

// A resource that jlink has compressed starts with a header, and may hold another such resource.
const (
	compressedMagic      = 0xcafefafa
	compressedHeaderSize = 29
	compressedSizeAt     = 12
	compressedMethodAt   = 20

	maxCompressionLayers = 2
	maxClassSize         = 1 << 28
)

// The constant-pool tags with which the compact-cp method refers to the image's strings.
const (
	tagSharedString     classfile.Tag = 23
	tagSharedDescriptor classfile.Tag = 25
)

func (m *Image) decompress(data []byte) (_ []byte, err error) {
	for layer := 0; len(data) >= compressedHeaderSize && le32(data, 0) == compressedMagic; layer++ {
		size, content := binary.LittleEndian.Uint64(data[compressedSizeAt:]), data[compressedHeaderSize:]
		if size > maxClassSize || layer == maxCompressionLayers {
			return nil, errDamaged
		}
		switch method := m.text(uint64(le32(data, compressedMethodAt))); method {
		case "zip":
			data, err = inflate(content, int64(size))
		case "compact-cp":
			data, err = m.expandPool(content, int(size))
		default:
			err = fmt.Errorf("run-time image compressed with unknown method %q", method)
		}
		if err != nil {
			return nil, err
		}
	}
	return data, nil
}

func inflate(content []byte, size int64) ([]byte, error) {
	stream, err := zlib.NewReader(bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(stream, size))
}

// expandPool puts back the strings that jlink moved from a class's constant pool into the image's table.
func (m *Image) expandPool(content []byte, size int) ([]byte, error) {
	r := classfile.Reader{Rest: content}
	out := bytes.Clone(r.Bytes(8))
	count := r.U16()
	out = binary.BigEndian.AppendUint16(out, count)
	for index := 1; index < int(count); index++ {
		var text []byte
		switch tag := classfile.Tag(r.U8()); tag {
		case classfile.TagUtf8:
			text = r.Bytes(int(r.U16()))
		case tagSharedString:
			text = []byte(m.text(packedIndex(&r)))
		case tagSharedDescriptor:
			text = m.expandDescriptor(&r)
		case classfile.TagLong, classfile.TagDouble:
			index++
			fallthrough
		default:
			out = append(append(out, byte(tag)), r.Bytes(max(0, tag.Size()-1))...)
			continue
		}
		if len(out) > size || len(text) > math.MaxUint16 {
			return nil, errDamaged
		}
		out = append(binary.BigEndian.AppendUint16(append(out, byte(classfile.TagUtf8)), uint16(len(text))), text...)
	}
	if r.Short {
		return nil, errDamaged
	}
	return append(out, r.Rest...), nil
}

// expandDescriptor reads a descriptor without its class names, and a package and simple name for each.
func (m *Image) expandDescriptor(r *classfile.Reader) (text []byte) {
	skeleton := m.text(packedIndex(r))
	names := classfile.Reader{Rest: r.Bytes(int(packedIndex(r)))}
	for i := 0; i < len(skeleton) && len(text) <= math.MaxUint16; i++ {
		if text = append(text, skeleton[i]); skeleton[i] != 'L' {
			continue
		}
		if pkg := m.text(packedIndex(&names)); pkg != "" {
			text = append(append(text, pkg...), '/')
		}
		text = append(text, m.text(packedIndex(&names))...)
	}
	return text
}

// packedIndex reads a number of four bytes, or of as many as the two bits below a set top bit say.
func packedIndex(r *classfile.Reader) uint64 {
	value, size := uint64(r.U8()), uint64(4)
	if value&0x80 != 0 {
		value, size = value&0x1f, value>>5&3
	}
	for ; size > 1; size-- {
		value = value<<8 | uint64(r.U8())
	}
	return value
}
