package thread

import (
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"

	"cortado/frontend/bytecode"
	"cortado/frontend/classfile"
	"cortado/runtime/layout"
)

// The values of String.coder.
const (
	coderLatin1 = 0
	coderUTF16  = 1
)

// StringContent returns a String's characters in place: as Latin-1 bytes or else as UTF-16 units. The slices are stale
// after a safepoint.
func StringContent(s *layout.Object) (latin1 []byte, units []uint16) {
	g := layout.MemoryOf(s).Globals()
	bytes := layout.Elements[byte](g.StringValue.Get(s))
	if g.StringCoder.Get(s) == coderLatin1 {
		return bytes, nil
	}
	return nil, asUnits(bytes)
}

func asUnits(bytes []byte) []uint16 {
	return unsafe.Slice((*uint16)(unsafe.Pointer(unsafe.SliceData(bytes))), len(bytes)/2)
}

// UTF16 returns a copy of a String's characters.
func UTF16(s *layout.Object) []uint16 {
	latin1, units := StringContent(s)
	result := append(make([]uint16, 0, len(latin1)+len(units)), units...)
	for _, b := range latin1 {
		result = append(result, uint16(b))
	}
	return result
}

// GoString returns a String as UTF-8, with U+FFFD for a lone surrogate, or "" for nil.
func GoString(s *layout.Object) string {
	if s == nil {
		return ""
	}
	if latin1, units := StringContent(s); units == nil && isPlainASCII(latin1) {
		return string(latin1)
	}
	return string(utf16.Decode(UTF16(s)))
}

// ModifiedUTF8 returns a String as class files and symbols spell it.
func ModifiedUTF8(s *layout.Object) string {
	if latin1, units := StringContent(s); units == nil && isPlainASCII(latin1) {
		return string(latin1)
	}
	return string(classfile.AppendModified(nil, UTF16(s)))
}

func isPlainASCII[T string | []byte](text T) bool {
	for i := range len(text) {
		if text[i]-1 >= utf8.RuneSelf-1 {
			return false
		}
	}
	return true
}

// NewString returns a new String for text in UTF-8 or modified UTF-8. A byte that is neither becomes U+FFFD.
func (t *Thread) NewString(text string) *layout.Object {
	if !isPlainASCII(text) {
		return t.NewStringUTF16(decodeText(text))
	}
	value := t.NewPrimitiveArray(bytecode.Byte, len(text))
	copy(layout.Elements[byte](value), text)
	return t.wrapString(value, coderLatin1)
}

// decodeText reads UTF-8, and the two forms that only modified UTF-8 has: a two-byte NUL and encoded surrogates.
func decodeText(text string) []uint16 {
	units := make([]uint16, 0, len(text))
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case size > 1:
		case len(text) >= 2 && text[:2] == "\xc0\x80":
			r, size = 0, 2
		case len(text) >= 3 && text[0] == 0xed && text[1]&0xe0 == 0xa0 && text[2]&0xc0 == 0x80:
			r, size = 0xd000|rune(text[1]&0x3f)<<6|rune(text[2]&0x3f), 3
		}
		if utf16.IsSurrogate(r) {
			units = append(units, uint16(r))
		} else {
			units = utf16.AppendRune(units, r)
		}
		text = text[size:]
	}
	return units
}

// NewStringUTF16 returns a new String. The units must not be in the Java heap.
func (t *Thread) NewStringUTF16(units []uint16) *layout.Object {
	var all uint16
	for _, unit := range units {
		all |= unit
	}
	if all > 0xff {
		value := t.NewPrimitiveArray(bytecode.Byte, 2*len(units))
		copy(asUnits(layout.Elements[byte](value)), units)
		return t.wrapString(value, coderUTF16)
	}
	value := t.NewPrimitiveArray(bytecode.Byte, len(units))
	bytes := layout.Elements[byte](value)
	for i, unit := range units {
		bytes[i] = byte(unit)
	}
	return t.wrapString(value, coderLatin1)
}

func (t *Thread) wrapString(value *layout.Object, coder int8) *layout.Object {
	g, mark, kept := t.VM.Globals, t.MarkHandles(), t.Handle(value)
	s := t.NewInstance(g.StringClass.Get())
	g.StringValue.Set(s, kept.Get())
	g.StringCoder.Set(s, coder)
	t.ReleaseHandles(mark)
	return s
}

var stringArray = Class{Name: "[Ljava/lang/String;"}

// NewStrings returns a new String[].
func (t *Thread) NewStrings(texts []string) *layout.Object {
	return t.NewFilledArray(stringArray.Get(t), len(texts), func(i int) *layout.Object { return t.NewString(texts[i]) })
}
