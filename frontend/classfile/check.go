package classfile

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"

	"cortado/frontend/bytecode"
)

// ObjectName is the internal name of the root class.
const ObjectName = "java/lang/Object"

// A role is a use of a Utf8 entry that has rules of its own.
type role uint8

const (
	asClassName role = 1 << iota
	asFieldName
	asMethodName
	asFieldDescriptor
	asMethodDescriptor
)

type checker struct {
	*File
	syntax              syntax
	passed              []role // for each entry, the roles in which it is known to be legal: shared text is read once
	bootstraps          int    // how many bootstrap methods the pool needs
	keys                [][2]string
	variables, generics []uint64 // the keys of a method's LocalVariableTable and LocalVariableTypeTable rows
}

// Check applies the format checks to a parsed file. Its error is an [*Error].
// It leaves to the loader the class's expected name and whatever depends on other classes, and to the verifier the instructions.
func (f *File) Check() (err error) {
	defer Catch(&err)
	c := &f.checker
	c.File, c.syntax, c.bootstraps = f, syntax{f.Major < Java5}, 0
	c.passed = append(c.passed[:0], make([]role, f.Len())...)
	c.checkPool()
	c.checkHeader()
	c.checkMembers(f.Fields, "field", c.checkField)
	c.checkMembers(f.Methods, "method", c.checkMethod)
	seen := c.checkAttributes(f.Attributes, site{place: onClass})
	if c.bootstraps > 0 && !seen.has(AttrBootstrapMethods) {
		c.malformed("Missing BootstrapMethods attribute")
	}
	return nil
}

// expect fails unless the entry has the tag.
func (c *checker) expect(index uint16, tag Tag, what string) {
	if c.Tag(index) != tag {
		c.malformed("Invalid constant pool index %d%s", index, what)
	}
}

// text returns a Utf8 entry after checking that it can play the role.
func (c *checker) text(index uint16, as role) string {
	c.expect(index, TagUtf8, "")
	text := c.Utf8(index)
	if c.passed[index]&as != 0 {
		return text
	}
	c.passed[index] |= as
	switch {
	case as == asClassName && !c.syntax.classOrArray(text):
		c.malformed("Illegal class name \"%s\"", text)
	case as == asFieldName && !c.syntax.name(text, fieldName):
		Fail(ClassFormatError, "Illegal field name \"%s\" in class %s", text, c.label)
	case as == asMethodName && text != Constructor && text != Initializer && !c.syntax.name(text, methodName):
		Fail(ClassFormatError, "Illegal method name \"%s\" in class %s", text, c.label)
	}
	return text
}

func (c *checker) illegalSignature(what, name, descriptor string) {
	Fail(ClassFormatError, "%s \"%s\" in class %s has illegal signature \"%s\"", what, name, c.label, descriptor)
}

func (c *checker) fieldSignature(nameIndex, descriptorIndex uint16) (descriptor string) {
	name := c.text(nameIndex, asFieldName)
	c.expect(descriptorIndex, TagUtf8, " for field signature")
	descriptor = c.Utf8(descriptorIndex)
	if c.passed[descriptorIndex]&asFieldDescriptor == 0 && !c.syntax.fieldDescriptor(descriptor) {
		c.illegalSignature("Field", name, descriptor)
	}
	c.passed[descriptorIndex] |= asFieldDescriptor
	return descriptor
}

func (c *checker) methodDescriptor(name string, index uint16) string {
	c.expect(index, TagUtf8, " for method signature")
	descriptor := c.Utf8(index)
	if c.passed[index]&asMethodDescriptor == 0 && !c.syntax.methodDescriptor(descriptor) {
		c.illegalSignature("Method", name, descriptor)
	}
	c.passed[index] |= asMethodDescriptor
	return descriptor
}

func (c *checker) methodSignature(nameIndex, descriptorIndex uint16) (name, descriptor string) {
	name = c.text(nameIndex, asMethodName)
	descriptor = c.methodDescriptor(name, descriptorIndex)
	if name[0] == '<' && !strings.HasSuffix(descriptor, ")V") || name == Initializer && c.Major >= Java7 && descriptor != "()V" {
		c.illegalSignature("Method", name, descriptor)
	}
	return name, descriptor
}

// checkPool goes over the pool three times, so that each entry is checked after those that it refers to.
func (c *checker) checkPool() {
	for index := range uint16(c.Len()) {
		switch tag := c.Tag(index); {
		case uint16(tags[tag].since) > c.Major:
			c.malformed("Class file version does not support constant tag %d", tag)
		case tag == TagUtf8 && !validUTF8(c.Utf8(index), c.Major < Java4):
			c.malformed("Illegal UTF8 string in constant pool")
		case (tag == TagModule || tag == TagPackage) && !c.Flags.Has(Module):
			c.malformed("Unknown constant tag %d", tag)
		case tag == TagNameAndType:
			c.expect(c.Second(index), TagUtf8, "")
			fallthrough
		case tag == TagClass || tag == TagString || tag == TagMethodType:
			c.expect(c.First(index), TagUtf8, "")
		}
	}
	for index := range uint16(c.Len()) {
		c.checkEntry(index)
	}
	for index := range uint16(c.Len()) {
		if c.Tag(index) == TagMethodHandle {
			c.checkMethodHandle(index)
		}
	}
}

func (c *checker) checkEntry(index uint16) {
	switch tag := c.Tag(index); tag {
	case TagClass:
		c.text(c.First(index), asClassName)
	case TagMethodType:
		c.methodDescriptor("", c.First(index))
	case TagNameAndType:
		if strings.HasPrefix(c.Utf8(c.Second(index)), "(") {
			c.methodDescriptor(c.text(c.First(index), asMethodName), c.Second(index))
		} else {
			c.fieldSignature(c.First(index), c.Second(index))
		}
	case TagFieldref, TagMethodref, TagInterfaceMethodref:
		c.expect(c.First(index), TagClass, "")
		if name := c.checkNameAndType(index, tag == TagFieldref); tag == TagMethodref && name == Initializer {
			c.malformed("Bad method name at constant pool index %d", c.First(c.Second(index)))
		}
	case TagDynamic, TagInvokeDynamic:
		c.bootstraps = max(c.bootstraps, int(c.First(index))+1)
		c.checkNameAndType(index, tag == TagDynamic)
	default:
	}
}

func (c *checker) checkNameAndType(owner uint16, isField bool) (name string) {
	pair := c.Second(owner)
	c.expect(pair, TagNameAndType, "")
	if isField {
		c.fieldSignature(c.First(pair), c.Second(pair))
	} else {
		c.methodSignature(c.First(pair), c.Second(pair))
	}
	return c.Name(owner)
}

func (c *checker) checkMethodHandle(index uint16) {
	kind, member := c.MethodHandle(index)
	want := TagMethodref
	switch {
	case kind < GetField || kind > InvokeInterface:
		c.malformed("Bad method handle kind at constant pool index %d", index)
	case kind <= PutStatic:
		want = TagFieldref
	case kind == InvokeInterface,
		(kind == InvokeStatic || kind == InvokeSpecial) && c.Major >= Java8 && c.Tag(member) == TagInterfaceMethodref:
		want = TagInterfaceMethodref
	}
	c.expect(member, want, " for method handle")
	if want != TagFieldref && (c.Name(member) == Constructor) != (kind == NewInvokeSpecial) {
		c.malformed("Bad method name at constant pool index %d", member)
	}
}

func (c *checker) checkHeader() {
	if c.Flags.Has(Interface) && c.Major < Java6 {
		c.Flags |= Abstract
	}
	c.checkClassFlags(c.Flags)
	if c.Tag(c.This) != TagClass {
		c.malformed("Invalid this class index %d in constant pool", c.This)
	}
	if c.label = c.ClassName(); c.label[0] == '[' {
		c.malformed("Bad class name")
	}
	if (c.Super != 0 || c.label != ObjectName) && c.Tag(c.Super) != TagClass {
		c.malformed("Invalid superclass index %d", c.Super)
	}
	if strings.HasPrefix(c.SuperName(), "[") {
		c.malformed("Bad superclass name")
	}
	if c.Flags.Has(Interface) && c.SuperName() != ObjectName {
		c.malformed("Interfaces must have java.lang.Object as superclass")
	}
	c.keys = c.keys[:0]
	for index := range c.Interfaces.All() {
		if c.Tag(index) != TagClass {
			c.malformed("Interface name has bad constant pool index %d", index)
		}
		if c.Text(index)[0] == '[' {
			c.malformed("Bad interface name")
		}
		c.keys = append(c.keys, [2]string{c.Text(index)})
	}
	if key, found := duplicate(c.keys); found {
		c.malformed("Duplicate interface name \"%s\"", key[0])
	}
}

func (c *checker) checkClassFlags(flags Flags) {
	if flags.Has(Module) && c.Major >= Java9 {
		Fail(NoClassDefFoundError, "%s is not a class because access_flag ACC_MODULE is set", c.label)
	}
	isInterface, modern := flags.Has(Interface), c.Major >= Java5
	if isInterface && c.Major < Java6 {
		flags |= Abstract
	}
	if flags.Has(Abstract) && flags.Has(Final) ||
		isInterface && (!flags.Has(Abstract) || modern && flags.Has(Super|Enum)) ||
		!isInterface && modern && flags.Has(Annotation) {
		Fail(ClassFormatError, "Illegal class modifiers in class %s: 0x%X", c.label, uint16(flags))
	}
}

func compareKeys(a, b [2]string) int {
	if order := cmp.Or(len(a[0])-len(b[0]), strings.Compare(a[0], b[0])); order != 0 {
		return order
	}
	return strings.Compare(a[1], b[1])
}

// duplicate sorts keys and returns one that occurs twice.
func duplicate(keys [][2]string) (key [2]string, found bool) {
	slices.SortFunc(keys, compareKeys)
	for i := 1; i < len(keys); i++ {
		if keys[i-1] == keys[i] {
			return keys[i], true
		}
	}
	return key, false
}

func (c *checker) checkMembers(members []Member, what string, check func(*Member)) {
	c.keys = c.keys[:0]
	for i := range members {
		check(&members[i])
		c.keys = append(c.keys, [2]string{c.Utf8(members[i].Name), c.Utf8(members[i].Descriptor)})
	}
	if key, found := duplicate(c.keys); found {
		c.malformed("Duplicate %s name \"%s\" with signature \"%s\"", what, key[0], key[1])
	}
}

func oneVisibility(flags Flags) bool { return bits.OnesCount16(uint16(flags&visibility)) <= 1 }

func (c *checker) checkField(field *Member) {
	flags := field.Flags
	legal := oneVisibility(flags) && flags&(Final|Volatile) != Final|Volatile
	if c.Flags.Has(Interface) {
		const needed = Public | Static | Final
		legal = legal && flags&needed == needed && !flags.Has(Transient) && (c.Major < Java5 || !flags.Has(Enum))
	}
	if !legal {
		Fail(ClassFormatError, "Illegal field modifiers in class %s: 0x%X", c.label, uint16(flags))
	}
	descriptor := c.fieldSignature(field.Name, field.Descriptor)
	place := onField
	if flags.Has(Static) {
		place = onStaticField
	}
	c.checkAttributes(field.Attributes, site{place: place, descriptor: descriptor})
}

func (c *checker) checkMethod(method *Member) {
	name, descriptor := c.methodSignature(method.Name, method.Descriptor)
	switch {
	case name == Initializer && c.Major >= Java7 && !method.Flags.Has(Static):
		c.malformed("Method <clinit> is not static")
	case name == Initializer:
		method.Flags = method.Flags&Strict | Static // the other flags of an initialiser are ignored
	case name == Constructor && c.Flags.Has(Interface):
		c.malformed("Interface cannot have a method named <init>")
	case !c.legalMethodFlags(method.Flags, name == Constructor):
		Fail(ClassFormatError, "Method %s in class %s has illegal modifiers: 0x%X", name, c.label, uint16(method.Flags))
	}
	slots := bytecode.ParameterSlots(descriptor)
	if !method.Flags.Has(Static) {
		slots++
	}
	if slots > MaxParameterSlots {
		c.malformed("Too many arguments in method signature")
	}
	hasCode := c.checkAttributes(method.Attributes, site{place: onMethod, argumentSlots: slots}).has(AttrCode)
	if bodiless := method.Flags.Has(Abstract | Native); hasCode && bodiless {
		c.malformed("Code attribute in native or abstract methods")
	} else if !hasCode && !bodiless {
		c.malformed("Absent Code attribute in method that is not native or abstract")
	}
}

func (c *checker) legalMethodFlags(flags Flags, isConstructor bool) bool {
	notWithAbstract := Final | Native | Private | Static
	if c.Major >= Java5 {
		notWithAbstract |= Synchronized
		if c.Major < Java17 {
			notWithAbstract |= Strict
		}
	}
	switch isInterface := c.Flags.Has(Interface); {
	case isInterface && c.Major < Java5:
		return flags.Has(Public) && flags.Has(Abstract) && !flags.Has(Static|Final|Native)
	case !oneVisibility(flags), flags.Has(Abstract) && flags.Has(notWithAbstract):
		return false
	case isInterface && c.Major < Java8:
		return flags.Has(Public) && flags.Has(Abstract)
	case isInterface:
		return flags.Has(Public|Private) && !flags.Has(Native|Final|Synchronized)
	case isConstructor:
		return !flags.Has(Static|Final|Synchronized|Native|Abstract) && (c.Major < Java5 || !flags.Has(Bridge))
	}
	return true
}
