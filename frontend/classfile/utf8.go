package classfile

import (
	"iter"
	"unicode/utf16"
	"unicode/utf8"
)

// asciiPrefix returns the length of the longest prefix of s whose bytes are all between 1 and 127.
func asciiPrefix(s string) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	at := 0
	for ; at+8 <= len(s); at += 8 {
		b := s[at : at+8]
		word := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
			uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
		if (word|(word-ones))&highs != 0 {
			break
		}
	}
	for at < len(s) && s[at]-1 < 0x7f {
		at++
	}
	return at
}

// IsASCII reports whether s is the same in modified UTF-8, UTF-8 and Latin-1.
func IsASCII(s string) bool { return asciiPrefix(s) == len(s) }

// decodeChar returns the first UTF-16 unit of s and its size. A malformed byte stands for itself.
func decodeChar(s string) (char uint16, size int) {
	continues := func(at int) bool { return at < len(s) && s[at]&0xc0 == 0x80 }
	switch first := uint16(s[0]); {
	case first&0xe0 == 0xc0 && continues(1):
		return first&0x1f<<6 | uint16(s[1]&0x3f), 2
	case first&0xf0 == 0xe0 && continues(1) && continues(2):
		return first<<12 | uint16(s[1]&0x3f)<<6 | uint16(s[2]&0x3f), 3
	default:
		return first, 1
	}
}

func charSize(char uint16) int {
	switch {
	case char != 0 && char < 0x80:
		return 1
	case char < 0x800:
		return 2
	}
	return 3
}

// validUTF8 reports whether s is modified UTF-8. Old files may spell a character with more bytes than it needs.
func validUTF8(s string, allowLong bool) bool {
	for s = s[asciiPrefix(s):]; s != ""; {
		char, size := decodeChar(s)
		if need := charSize(char); size < need || size > need && !allowLong {
			return false
		}
		s = s[size:]
	}
	return true
}

// Chars yields the UTF-16 units of a modified UTF-8 string.
func Chars(s string) iter.Seq[uint16] {
	return func(yield func(uint16) bool) {
		for at := 0; at < len(s); {
			char, size := decodeChar(s[at:])
			if !yield(char) {
				return
			}
			at += size
		}
	}
}

// Measure returns the number of UTF-16 units in a modified UTF-8 string, and whether they all fit Latin-1.
func Measure(s string) (length int, latin1 bool) {
	length, latin1 = asciiPrefix(s), true
	for char := range Chars(s[length:]) {
		length++
		latin1 = latin1 && char < 0x100
	}
	return length, latin1
}

// AppendUTF16 appends the UTF-16 units of a modified UTF-8 string.
func AppendUTF16(chars []uint16, s string) []uint16 {
	for char := range Chars(s) {
		chars = append(chars, char)
	}
	return chars
}

// AppendModified appends Latin-1 or UTF-16 units in modified UTF-8.
func AppendModified[T uint8 | uint16](out []byte, chars []T) []byte {
	for _, unit := range chars {
		switch char := uint16(unit); charSize(char) {
		case 1:
			out = append(out, byte(char))
		case 2:
			out = append(out, 0xc0|byte(char>>6), 0x80|byte(char)&0x3f)
		default:
			out = append(out, 0xe0|byte(char>>12), 0x80|byte(char>>6)&0x3f, 0x80|byte(char)&0x3f)
		}
	}
	return out
}

// ToUTF8 converts modified UTF-8 to the standard form; an unpaired surrogate becomes U+FFFD.
func ToUTF8(modified string) string {
	if utf8.ValidString(modified) {
		return modified
	}
	return string(utf16.Decode(AppendUTF16(nil, modified)))
}

// FromUTF8 converts standard UTF-8 to the modified form.
func FromUTF8(standard string) string {
	if IsASCII(standard) {
		return standard
	}
	return string(AppendModified(nil, utf16.Encode([]rune(standard))))
}
