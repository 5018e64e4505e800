package classfile

import (
	"slices"

	"cortado/frontend/bytecode"
)

// A place is a sort of structure that has attributes.
type place uint8

const (
	onClass place = 1 << iota
	onField
	onStaticField
	onMethod
	onCode
	onComponent

	onMember      = onField | onStaticField | onMethod
	onDeclaration = onClass | onMember | onComponent
)

// A site is the structure whose attributes are being checked.
type site struct {
	place         place
	descriptor    string // of a field
	argumentSlots int    // of a method
	code          Code
}

// attributeRules say where each attribute means something; anywhere else it is ignored, like an unknown one.
var attributeRules = [...]struct {
	name    string
	places  place
	since   uint16
	repeats bool
}{
	{name: AttrCode, places: onMethod},
	{name: AttrLineNumberTable, places: onCode, repeats: true},
	{name: AttrLocalVariableTable, places: onCode, repeats: true},
	{name: AttrStackMapTable, places: onCode, since: Java6},
	{name: AttrLocalVariableTypeTable, places: onCode, since: Java5, repeats: true},
	{name: AttrSignature, places: onDeclaration, since: Java5},
	{name: AttrExceptions, places: onMethod, repeats: true},
	{name: AttrConstantValue, places: onStaticField},
	{name: AttrSourceFile, places: onClass},
	{name: AttrInnerClasses, places: onClass},
	{name: AttrMethodParameters, places: onMethod},
	{name: AttrEnclosingMethod, places: onClass, since: Java5},
	{name: AttrBootstrapMethods, places: onClass, since: Java7},
	{name: AttrNestHost, places: onClass, since: Java11},
	{name: AttrNestMembers, places: onClass, since: Java11},
	{name: AttrRecord, places: onClass, since: Java16},
	{name: AttrPermittedSubclasses, places: onClass, since: Java17},
	{name: AttrSynthetic, places: onClass | onMember, repeats: true},
	{name: AttrDeprecated, places: onClass | onMember, repeats: true},
	{name: AttrSourceDebugExtension, places: onClass},
	{name: AttrAnnotationDefault, places: onMethod, since: Java5},
	{name: AttrRuntimeVisibleAnnotations, places: onDeclaration, since: Java5},
	{name: AttrRuntimeInvisibleAnnotations, places: onDeclaration, since: Java5},
	{name: AttrRuntimeVisibleTypeAnnotations, places: onDeclaration, since: Java5},
	{name: AttrRuntimeInvisibleTypeAnnotations, places: onDeclaration, since: Java5},
	{name: AttrRuntimeVisibleParameterAnnotations, places: onMethod, since: Java5},
	{name: AttrRuntimeInvisibleParameterAnnotations, places: onMethod, since: Java5},
}

func ruleFor(name string) int {
	for i := range attributeRules {
		if attributeRules[i].name == name {
			return i
		}
	}
	return -1
}

// Recognizes reports whether an attribute's name means anything in a file of this version. One that does not is never checked.
func (f *File) Recognizes(name string) bool {
	rule := ruleFor(name)
	return rule < 0 || f.Major >= attributeRules[rule].since
}

// ClassAttribute returns the body of one of the class's attributes, or nil if it is absent or newer than the file's version.
func (f *File) ClassAttribute(name string) []byte {
	if !f.Recognizes(name) {
		return nil
	}
	return f.Attributes.Find(&f.Pool, name)
}

// An attributeSet has a bit for each row of attributeRules.
type attributeSet uint32

func (s attributeSet) has(name string) bool { return s&(1<<ruleFor(name)) != 0 }

func (c *checker) checkAttributes(list Attributes, at site) (seen attributeSet) {
	for len(list) > 0 {
		index, body, rest := list.next()
		list = rest
		c.expect(index, TagUtf8, " for attribute name")
		name := c.Utf8(index)
		rule := ruleFor(name)
		if rule < 0 || attributeRules[rule].places&at.place == 0 || c.Major < attributeRules[rule].since {
			continue
		}
		if seen&(1<<rule) != 0 && !attributeRules[rule].repeats {
			c.malformed("Multiple '%s' attributes", name)
		}
		seen |= 1 << rule
		r := Reader{Rest: body}
		if c.checkAttribute(name, &r, &at); !r.Done() {
			c.malformed("Wrong %s attribute length %d", name, len(body))
		}
	}
	if at.place == onClass && seen.has(AttrNestHost) && seen.has(AttrNestMembers) {
		c.malformed("Conflicting NestHost and NestMembers attributes")
	}
	return seen
}

func (c *checker) checkAttribute(name string, r *Reader, at *site) {
	switch name {
	case AttrCode:
		if code := readCode(r); r.Done() {
			c.checkCode(code, at.argumentSlots)
		}
	case AttrLineNumberTable:
		for table := r.table(lineSize); len(table) > 0; table = table[lineSize:] {
			if int(u16(table, 0)) >= len(at.code.Bytes) {
				c.malformed("Invalid pc in LineNumberTable")
			}
		}
	case AttrLocalVariableTable, AttrLocalVariableTypeTable:
		for table := (Reader{Rest: r.table(localSize)}); len(table.Rest) > 0; {
			c.checkLocal(readLocal(&table), name, &at.code)
		}
	case AttrSignature, AttrSourceFile:
		c.expectIn(name, r.U16(), TagUtf8)
	case AttrNestHost:
		c.expectIn(name, r.U16(), TagClass)
	case AttrExceptions, AttrNestMembers, AttrPermittedSubclasses:
		if name == AttrPermittedSubclasses && c.Flags.Has(Final) {
			c.malformed("PermittedSubclasses attribute in final class")
		}
		for index := range Indexes(r.table(2)).All() {
			c.expectIn(name, index, TagClass)
		}
	case AttrConstantValue:
		c.checkConstantValue(r.U16(), at.descriptor)
	case AttrInnerClasses:
		c.checkInnerClasses(r)
	case AttrMethodParameters:
		r.Bytes(4 * int(r.U8())) // reflection checks the rows
	case AttrEnclosingMethod:
		c.expectIn(name, r.U16(), TagClass)
		c.allowIn(name, r.U16(), TagNameAndType)
	case AttrBootstrapMethods:
		c.checkBootstraps(r)
	case AttrRecord:
		for count := r.U16(); count > 0; count-- {
			component := readComponent(r)
			c.fieldSignature(component.Name, component.Descriptor)
			c.checkAttributes(component.Attributes, site{place: onComponent})
		}
	case AttrSynthetic, AttrDeprecated:
	default:
		r.Rest = nil
	}
}

func (c *checker) expectIn(attribute string, index uint16, tag Tag) {
	if c.Tag(index) != tag {
		c.malformed("Invalid constant pool index %d in %s attribute", index, attribute)
	}
}

// allowIn is expectIn for an index that may be 0.
func (c *checker) allowIn(attribute string, index uint16, tag Tag) {
	if index != 0 {
		c.expectIn(attribute, index, tag)
	}
}

func (c *checker) checkConstantValue(index uint16, descriptor string) {
	kind, tag := bytecode.KindOf(descriptor[0]).OnStack(), c.Tag(index)
	if tags[tag].kind != kind || kind == bytecode.Ref && (tag != TagString || descriptor != "Ljava/lang/String;") {
		c.malformed("Inconsistent constant value type")
	}
}

func (c *checker) checkCode(code Code, argumentSlots int) {
	length := len(code.Bytes)
	if length == 0 || length > bytecode.MaxCodeLength {
		c.malformed("Invalid method Code length %d", length)
	}
	if argumentSlots > int(code.MaxLocals) {
		c.malformed("Arguments can't fit into locals")
	}
	for i := range code.Handlers.Len() {
		switch h := code.Handlers.At(i); {
		case h.Start >= h.End || int(h.End) > length:
			c.malformed("Illegal exception table range")
		case int(h.Target) >= length:
			c.malformed("Illegal exception table handler")
		case h.CatchType != 0 && c.Tag(h.CatchType) != TagClass:
			c.malformed("Catch type in exception table has bad constant type")
		}
	}
	c.variables, c.generics = c.variables[:0], c.generics[:0]
	c.checkAttributes(code.Attributes, site{place: onCode, code: code})
	if key, found := duplicateKey(c.variables); found && c.Major >= Java5 {
		c.malformed("Duplicated LocalVariableTable attribute entry '%s'", c.Utf8(uint16(key)))
	}
	for _, key := range c.generics {
		if _, found := slices.BinarySearch(c.variables, key); !found && len(c.variables) > 0 {
			c.malformed("LVTT entry for '%s' does not match any LVT entry", c.Utf8(uint16(key)))
		}
	}
}

// rowKey packs the fields that identify a row; the last can be had back by truncation.
func rowKey(a, b, c, last uint16) uint64 {
	return uint64(a)<<48 | uint64(b)<<32 | uint64(c)<<16 | uint64(last)
}

// duplicateKey sorts keys and returns one that occurs twice.
func duplicateKey(keys []uint64) (key uint64, found bool) {
	slices.Sort(keys)
	for i := 1; i < len(keys); i++ {
		if keys[i-1] == keys[i] {
			return keys[i], true
		}
	}
	return 0, false
}

func (c *checker) checkLocal(local Local, table string, code *Code) {
	if int(local.Start) >= len(code.Bytes) || int(local.Start)+int(local.Length) > len(code.Bytes) {
		c.malformed("Invalid pc %d or length %d in %s", local.Start, local.Length, table)
	}
	slots, key := 1, rowKey(local.Start, local.Length, local.Slot, local.Name)
	if table == AttrLocalVariableTable {
		slots = bytecode.KindOf(c.fieldSignature(local.Name, local.Descriptor)[0]).Slots()
		c.variables = append(c.variables, key)
	} else {
		c.text(local.Name, asFieldName)
		c.expectIn(table, local.Descriptor, TagUtf8)
		c.generics = append(c.generics, key)
	}
	if int(local.Slot)+slots > int(code.MaxLocals) {
		c.malformed("Invalid index %d in %s", local.Slot, table)
	}
}

func (c *checker) checkInnerClasses(r *Reader) {
	const rowSize = 8
	var seen []uint64
	for row := range InnerClasses(r.Rest) {
		c.expectIn(AttrInnerClasses, row.Inner, TagClass)
		c.allowIn(AttrInnerClasses, row.Outer, TagClass)
		c.allowIn(AttrInnerClasses, row.Name, TagUtf8)
		if row.Inner == row.Outer {
			c.malformed("Class is both outer and inner class")
		}
		if row.Outer != 0 && c.Text(row.Outer)[0] == '[' {
			c.malformed("Outer class is an array class in InnerClasses attribute")
		}
		c.checkClassFlags(row.Flags)
		seen = append(seen, rowKey(row.Inner, row.Outer, row.Name, uint16(row.Flags)))
	}
	if r.table(rowSize); c.Major < Java5 {
		r.Rest = nil
	} else if _, found := duplicateKey(seen); found {
		c.malformed("Duplicate entry in InnerClasses attribute")
	}
}

func (c *checker) checkBootstraps(r *Reader) {
	count := int(r.U16())
	if count < c.bootstraps {
		c.malformed("Short length on BootstrapMethods")
	}
	for range count {
		row := readBootstrap(r)
		c.expectIn(AttrBootstrapMethods, row.Method, TagMethodHandle)
		for argument := range row.Arguments.All() {
			if !c.Tag(argument).Loadable() {
				c.malformed("argument_index %d has bad constant type", argument)
			}
		}
	}
}
