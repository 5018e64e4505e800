package classfile

import "iter"

// The names of the attributes that the VM reads.
const (
	AttrAnnotationDefault                    = "AnnotationDefault"
	AttrBootstrapMethods                     = "BootstrapMethods"
	AttrCode                                 = "Code"
	AttrConstantValue                        = "ConstantValue"
	AttrDeprecated                           = "Deprecated"
	AttrEnclosingMethod                      = "EnclosingMethod"
	AttrExceptions                           = "Exceptions"
	AttrInnerClasses                         = "InnerClasses"
	AttrLineNumberTable                      = "LineNumberTable"
	AttrLocalVariableTable                   = "LocalVariableTable"
	AttrLocalVariableTypeTable               = "LocalVariableTypeTable"
	AttrMethodParameters                     = "MethodParameters"
	AttrNestHost                             = "NestHost"
	AttrNestMembers                          = "NestMembers"
	AttrPermittedSubclasses                  = "PermittedSubclasses"
	AttrRecord                               = "Record"
	AttrRuntimeInvisibleAnnotations          = "RuntimeInvisibleAnnotations"
	AttrRuntimeInvisibleParameterAnnotations = "RuntimeInvisibleParameterAnnotations"
	AttrRuntimeInvisibleTypeAnnotations      = "RuntimeInvisibleTypeAnnotations"
	AttrRuntimeVisibleAnnotations            = "RuntimeVisibleAnnotations"
	AttrRuntimeVisibleParameterAnnotations   = "RuntimeVisibleParameterAnnotations"
	AttrRuntimeVisibleTypeAnnotations        = "RuntimeVisibleTypeAnnotations"
	AttrSignature                            = "Signature"
	AttrSourceDebugExtension                 = "SourceDebugExtension"
	AttrSourceFile                           = "SourceFile"
	AttrStackMapTable                        = "StackMapTable"
	AttrSynthetic                            = "Synthetic"
)

const attributeHeader = 6

// Attributes are the bytes of a list of attributes, without its count.
type Attributes []byte

// next splits off the first attribute of a list that is not empty.
func (a Attributes) next() (name uint16, body []byte, rest Attributes) {
	end := attributeHeader + int(u32(a, 2))
	return u16(a, 0), a[attributeHeader:end:end], a[end:]
}

// All yields the name and body of each attribute.
func (a Attributes) All(pool *Pool) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for list := a; len(list) > 0; {
			name, body, rest := list.next()
			if !yield(pool.Utf8(name), body) {
				return
			}
			list = rest
		}
	}
}

// Find returns the body of the first attribute with the name, or nil. The body of an empty attribute is not nil.
func (a Attributes) Find(pool *Pool, name string) []byte {
	for found, body := range a.All(pool) {
		if found == name {
			return body
		}
	}
	return nil
}

// Index returns the pool index that a ConstantValue, SourceFile, Signature or NestHost body holds, or 0 for a nil body.
func Index(body []byte) uint16 {
	r := Reader{Rest: body}
	return r.U16()
}

// Indexes is a list of pool indexes.
type Indexes []byte

// IndexList returns the classes that an Exceptions, NestMembers or PermittedSubclasses body lists; none for a nil body.
func IndexList(body []byte) Indexes {
	r := Reader{Rest: body}
	return r.table(2)
}

// Len returns the number of indexes.
func (x Indexes) Len() int { return len(x) / 2 }

// At returns the i'th index.
func (x Indexes) At(i int) uint16 { return u16(x, 2*i) }

// All yields each index.
func (x Indexes) All() iter.Seq[uint16] {
	return func(yield func(uint16) bool) {
		for i := 0; i < x.Len() && yield(x.At(i)); i++ {
		}
	}
}

// rows yields the rows of a counted list, as far as they are whole. A nil body has none.
func rows[T any](body []byte, read func(*Reader) T) iter.Seq[T] {
	return func(yield func(T) bool) {
		r := Reader{Rest: body}
		for count := r.U16(); count > 0; count-- {
			if row := read(&r); r.Short || !yield(row) {
				return
			}
		}
	}
}

// EnclosingMethod returns the class entry and the name-and-type entry, which may be 0, of an EnclosingMethod body.
func EnclosingMethod(body []byte) (class, method uint16) {
	r := Reader{Rest: body}
	return r.U16(), r.U16()
}

// An InnerClass is a row of an InnerClasses attribute. Outer and Name may be 0.
type InnerClass struct {
	Inner, Outer, Name uint16
	Flags              Flags
}

// InnerClasses yields the rows of an InnerClasses body.
func InnerClasses(body []byte) iter.Seq[InnerClass] {
	return rows(body, func(r *Reader) InnerClass { return InnerClass{r.U16(), r.U16(), r.U16(), Flags(r.U16())} })
}

// A Bootstrap is a row of a BootstrapMethods attribute.
type Bootstrap struct {
	Method    uint16 // a MethodHandle entry
	Arguments Indexes
}

func readBootstrap(r *Reader) Bootstrap { return Bootstrap{r.U16(), r.table(2)} }

// BootstrapAt returns one row of a BootstrapMethods body.
func BootstrapAt(body []byte, row uint16) Bootstrap {
	r := Reader{Rest: body[2:]}
	for range row {
		readBootstrap(&r)
	}
	return readBootstrap(&r)
}

func readComponent(r *Reader) Member {
	return Member{Name: r.U16(), Descriptor: r.U16(), Attributes: r.attributes()}
}

// RecordComponents yields the components of a Record body, as members without flags.
func RecordComponents(body []byte) iter.Seq[Member] { return rows(body, readComponent) }

// MethodParameters yields the name entry, which may be 0, and the flags of each row of a MethodParameters body.
func MethodParameters(body []byte) iter.Seq2[uint16, Flags] {
	return func(yield func(uint16, Flags) bool) {
		for at := 1; at+4 <= len(body) && yield(u16(body, at), Flags(u16(body, at+2))); at += 4 {
		}
	}
}

// AnnotationTypes yields the type, a Utf8 entry, of each annotation in a RuntimeVisibleAnnotations body.
// Check does not look inside annotations, so only a trusted class's entries are sure to be valid.
func AnnotationTypes(body []byte) iter.Seq[uint16] { return rows(body, readAnnotation) }

func readAnnotation(r *Reader) uint16 {
	annotation := r.U16()
	for pairs := r.U16(); pairs > 0 && !r.Short; pairs-- {
		r.U16()
		skipElementValue(r)
	}
	return annotation
}

func skipElementValue(r *Reader) {
	switch r.U8() {
	case '@':
		readAnnotation(r)
	case '[':
		for count := r.U16(); count > 0 && !r.Short; count-- {
			skipElementValue(r)
		}
	case 'e':
		r.U32()
	default:
		r.U16()
	}
}
