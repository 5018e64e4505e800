package classfile

import (
	"iter"

	"cortado/frontend/bytecode"
)

const (
	handlerSize = 8
	lineSize    = 4
	localSize   = 10
)

// Code is a view of a Code attribute.
type Code struct {
	MaxStack, MaxLocals uint16
	Bytes               []byte
	Handlers            Handlers
	Attributes          Attributes
}

// DecodeCode splits up the body of a Code attribute. Bytes is empty for a nil body.
func DecodeCode(body []byte) Code { return readCode(&Reader{Rest: body}) }

func readCode(r *Reader) Code {
	return Code{r.U16(), r.U16(), r.Bytes(int(r.U32())), r.table(handlerSize), r.attributes()}
}

// Code returns a method's code, whose Bytes are empty if it is abstract or native.
func (f *File) Code(method *Member) Code {
	return DecodeCode(method.Attributes.Find(&f.Pool, AttrCode))
}

// Analysable describes a method to package bytecode.
func (f *File) Analysable(method *Member) bytecode.Method {
	code := f.Code(method)
	return bytecode.Method{
		Code: code.Bytes, Handlers: code.Handlers.AppendTo(nil),
		MaxLocals: int(code.MaxLocals), MaxStack: int(code.MaxStack),
		Descriptor: f.Utf8(method.Descriptor), Static: method.Flags.Has(Static), Pool: &f.Pool,
	}
}

// Handlers are the rows of an exception table.
type Handlers []byte

// Len returns the number of rows.
func (h Handlers) Len() int { return len(h) / handlerSize }

// At returns the i'th row.
func (h Handlers) At(i int) bytecode.Handler {
	row := h[i*handlerSize:]
	return bytecode.Handler{Start: u16(row, 0), End: u16(row, 2), Target: u16(row, 4), CatchType: u16(row, 6)}
}

// AppendTo appends every row to list.
func (h Handlers) AppendTo(list []bytecode.Handler) []bytecode.Handler {
	for i := range h.Len() {
		list = append(list, h.At(i))
	}
	return list
}

// A Line says that the code from Start on comes from a line of the source.
type Line struct{ Start, Number uint16 }

// Lines yields the rows of all of the code's LineNumberTable attributes, in no particular order.
func (c Code) Lines(pool *Pool) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		for name, body := range c.Attributes.All(pool) {
			for at := 2; name == AttrLineNumberTable && at+lineSize <= len(body); at += lineSize {
				if !yield(Line{u16(body, at), u16(body, at+2)}) {
					return
				}
			}
		}
	}
}

// LineAt returns the source line of the instruction at bci, or -1 if the code has no line numbers.
func (c Code) LineAt(pool *Pool, bci int) int {
	number, nearest := -1, 0
	for line := range c.Lines(pool) {
		if start := int(line.Start); start == bci {
			return int(line.Number)
		} else if nearest <= start && start < bci {
			number, nearest = int(line.Number), start
		}
	}
	return number
}

// A Local is a row of a LocalVariableTable: a named variable that a slot holds for a range of the code.
type Local struct{ Start, Length, Name, Descriptor, Slot uint16 }

func readLocal(r *Reader) Local { return Local{r.U16(), r.U16(), r.U16(), r.U16(), r.U16()} }

// LocalVariables yields the rows of a LocalVariableTable body.
func LocalVariables(body []byte) iter.Seq[Local] { return rows(body, readLocal) }
