package class

import (
	"slices"
	"sort"
	"unsafe"

	"cortado/frontend/classfile"
	"cortado/runtime/layout"
)

// An owner is the class itself or one of its members, by index. Attributes are kept in the order of their owners.
type owner uint32

const (
	ownerClass owner = iota << 16
	ownerField
	ownerMethod
	ownerComponent
)

const attributeCodeBits = 8

// attributeCode returns the number under which attributes of a name are kept, or zero if they are not.
func attributeCode(name string) uint32 {
	kept := [...]string{
		classfile.AttrSignature, classfile.AttrLocalVariableTable, classfile.AttrExceptions, classfile.AttrConstantValue,
		classfile.AttrRuntimeVisibleAnnotations, classfile.AttrRuntimeVisibleParameterAnnotations,
		classfile.AttrRuntimeVisibleTypeAnnotations, classfile.AttrAnnotationDefault, classfile.AttrMethodParameters,
		classfile.AttrInnerClasses, classfile.AttrEnclosingMethod, classfile.AttrBootstrapMethods, classfile.AttrNestHost,
		classfile.AttrNestMembers, classfile.AttrPermittedSubclasses, classfile.AttrRecord,
	}
	return uint32(slices.Index(kept[:], name) + 1)
}

// keepAttributes keeps those of a list that reflection and linking will want.
func (b *builder) keepAttributes(o owner, list classfile.Attributes) {
	for name, body := range list.All(&b.file.Pool) {
		b.keepAttribute(o, name, body)
	}
}

func (b *builder) keepAttribute(o owner, name string, body []byte) {
	if name == classfile.AttrLineNumberTable || name == classfile.AttrStackMapTable { // the commonest
		return
	}
	if code := attributeCode(name); code != 0 && b.recognizes(o, name) {
		b.attributeBytes = append(b.attributeBytes, body...)
		b.attributes = append(b.attributes, layout.Attribute{Key: uint32(o)<<attributeCodeBits | code, End: uint32(len(b.attributeBytes))})
	}
}

// recognizes reports whether an attribute means anything in a file of this version; one that does not was never checked.
func (b *builder) recognizes(o owner, name string) bool {
	if name == classfile.AttrConstantValue {
		return o&^0xffff == ownerField && b.file.Fields[uint16(o)].Flags.Has(classfile.Static)
	}
	return b.file.Recognizes(name)
}

func (b *builder) keepRecordComponents() {
	if b.traits&layout.ClassRecord == 0 {
		return
	}
	o := ownerComponent
	for component := range classfile.RecordComponents(b.file.ClassAttribute(classfile.AttrRecord)) {
		b.keepAttributes(o, component.Attributes)
		o++
	}
}

func attribute(c *layout.Class, o owner, name string) []byte {
	rows, first := c.Attributes.Slice(), uint32(o)<<attributeCodeBits
	key := first | attributeCode(name)
	for i := sort.Search(len(rows), func(i int) bool { return rows[i].Key >= first }); i < len(rows) && owner(rows[i].Key>>attributeCodeBits) == o; i++ {
		if rows[i].Key != key {
			continue
		}
		start := uint32(0)
		if i > 0 {
			start = rows[i-1].End
		}
		if start == rows[i].End {
			return []byte{}
		}
		return c.AttributeBytes.Slice()[start:rows[i].End]
	}
	return nil
}

// Attribute returns the body of one of a class's attributes, or nil.
func Attribute(c *layout.Class, name string) []byte { return attribute(c, ownerClass, name) }

// FieldAttribute returns the body of one of a field's attributes, or nil.
func FieldAttribute(f *layout.Field, name string) []byte {
	return attribute(f.Holder.Get(), ownerField|owner(FieldIndex(f)), name)
}

// MethodAttribute returns the body of one of a method's attributes, or nil.
func MethodAttribute(m *layout.Method, name string) []byte {
	if m.Is(layout.MethodPolymorphic) {
		return nil
	}
	return attribute(m.Holder.Get(), ownerMethod|owner(MethodIndex(m)), name)
}

// ComponentAttribute returns the body of one of the attributes of a record's i'th component, or nil.
func ComponentAttribute(c *layout.Class, i int, name string) []byte {
	return attribute(c, ownerComponent|owner(i), name)
}

func indexIn[T any](list *layout.Span[T], element *T) int {
	return int(uintptr(layout.IDOf(element)-list.First.ID()) / unsafe.Sizeof(*element))
}

// FieldIndex returns where f is in its holder's Fields.
func FieldIndex(f *layout.Field) int { return indexIn(&f.Holder.Get().Fields, f) }

// MethodIndex returns where m is in its holder's Methods.
func MethodIndex(m *layout.Method) int { return indexIn(&m.Holder.Get().Methods, m) }

// reread parses the file of a class from the image again.
func (b *builder) reread(c *layout.Class) {
	data, err := b.path.Image.ReadClass(c.Module().Name.Get().String(), c.Name.Get().String(), b.buffer)
	if err == nil {
		b.buffer = data
		err = b.file.Parse(data, classfile.Options{})
	}
	if err != nil {
		panic("the JDK's image has changed under a running VM: " + err.Error())
	}
}

// Text returns a Utf8 entry of c's pool, or "" for index 0.
func (s *System) Text(c *layout.Class, index uint16) string {
	if c.Pool.Symbol(index) == nil && index != 0 {
		b := s.newBuilder()
		defer b.release()
		b.reread(c)
		b.values = c.Pool.Values.Slice()
		s.lock.Lock()
		defer s.lock.Unlock()
		for i, tag := range c.Pool.Tags.Slice() {
			if tag == classfile.TagUtf8 {
				b.textLocked(uint16(i))
			}
		}
	}
	return c.Pool.Symbol(index).String()
}

// LocalName returns the source name of the variable that is in a slot at a bytecode, or "" if the class file does not say.
func (s *System) LocalName(m *layout.Method, slot, bci int) string {
	c := m.Holder.Get()
	table := MethodAttribute(m, classfile.AttrLocalVariableTable)
	if c.Is(layout.ClassInImage) && m.Bytecode.Length > 0 {
		b := s.newBuilder()
		defer b.release()
		b.reread(c)
		table = b.file.Code(&b.file.Methods[MethodIndex(m)]).Attributes.Find(&b.file.Pool, classfile.AttrLocalVariableTable)
	}
	for local := range classfile.LocalVariables(table) {
		if int(local.Slot) == slot && int(local.Start) <= bci && bci <= int(local.Start)+int(local.Length) {
			return s.Text(c, local.Name)
		}
	}
	return ""
}
