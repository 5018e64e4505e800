package thread

import (
	"slices"
	"testing"
)

func TestDecodeTextReadsBothFormsOfUTF8(t *testing.T) {
	for text, want := range map[string][]uint16{
		"aé栈":                      {'a', 0xe9, 0x6808},
		"\U0001F600":               {0xd83d, 0xde00},
		"\xed\xa0\xbd\xed\xb8\x80": {0xd83d, 0xde00},
		"\xed\xa0\xbd":             {0xd83d},
		"\xc0\x80\x00":             {0, 0},
		"\xffa\xe6\xa0":            {0xfffd, 'a', 0xfffd, 0xfffd},
	} {
		if got := decodeText(text); !slices.Equal(got, want) {
			t.Errorf("%q gives %x, want %x", text, got, want)
		}
	}
}
