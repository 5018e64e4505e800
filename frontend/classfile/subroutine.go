package classfile

import (
	"encoding/binary"
	"slices"

	"cortado/frontend/bytecode"
)

// withoutSubroutines returns a copy of the file in which methods have their subroutines inlined, or nil if none has any.
// The file has not been checked yet, so this passes over whatever is malformed.
func (f *File) withoutSubroutines() []byte {
	var out []byte
	copied := 0
	for i := range f.Methods {
		body := f.uncheckedFind(f.Methods[i].Attributes, AttrCode)
		replacement := f.inlineCode(body)
		if replacement == nil {
			continue
		}
		start := f.OffsetOf(body)
		out = binary.BigEndian.AppendUint32(append(out, f.Data[copied:start-4]...), uint32(len(replacement)))
		out, copied = append(out, replacement...), start+len(body)
	}
	if out == nil {
		return nil
	}
	return append(out, f.Data[copied:]...)
}

// uncheckedNamed reports whether an index, which may be invalid, is that of the text.
func (f *File) uncheckedNamed(index uint16, text string) bool {
	return f.Tag(index) == TagUtf8 && f.Utf8(index) == text
}

func (f *File) uncheckedFind(list Attributes, name string) []byte {
	for len(list) > 0 {
		index, body, rest := list.next()
		if f.uncheckedNamed(index, name) {
			return body
		}
		list = rest
	}
	return nil
}

// inlineCode returns the body of an equivalent Code attribute without subroutines, or nil. Of its attributes only the line numbers remain.
func (f *File) inlineCode(body []byte) []byte {
	r := Reader{Rest: body}
	code := readCode(&r)
	if !r.Done() || len(code.Bytes) > bytecode.MaxCodeLength {
		return nil
	}
	inlined, _ := bytecode.InlineSubroutines(bytecode.Method{Code: code.Bytes, Handlers: code.Handlers.AppendTo(nil), MaxLocals: int(code.MaxLocals)})
	if inlined == nil {
		return nil
	}
	var attributes []Attribute
	if name, lines := f.movedLines(code, inlined.Origins); name != 0 {
		attributes = append(attributes, Attribute{name, lines})
	}
	// One more operand, for the return address that the replacement of ret inspects.
	return EncodeCode(max(code.MaxStack, code.MaxStack+1), code.MaxLocals, inlined.Code, inlined.Handlers, attributes...)
}

// movedLines returns the name and body of a LineNumberTable for inlined code; the name is 0 if the original has none.
func (f *File) movedLines(code Code, origins []bytecode.Origin) (name uint16, body []byte) {
	var lines []Line
	for list := code.Attributes; len(list) > 0; {
		index, table, rest := list.next()
		if f.uncheckedNamed(index, AttrLineNumberTable) {
			name, lines = index, slices.AppendSeq(lines, rows(table, func(r *Reader) Line { return Line{r.U16(), r.U16()} }))
		}
		list = rest
	}
	slices.SortStableFunc(lines, func(a, b Line) int { return int(a.Start) - int(b.Start) })
	body, previous := U16s(0), -1
	for _, origin := range origins {
		after, _ := slices.BinarySearchFunc(lines, int(origin.Original)+1, func(l Line, bci int) int { return int(l.Start) - bci })
		if row := after - 1; row >= 0 && row != previous {
			body, previous = append(body, U16s(origin.BCI, lines[row].Number)...), row
		}
	}
	binary.BigEndian.PutUint16(body, uint16(len(body)/lineSize))
	return name, body
}
