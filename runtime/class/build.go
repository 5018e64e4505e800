package class

import (
	"encoding/binary"
	"strings"
	"sync/atomic"

	"cortado/frontend/bytecode"
	"cortado/frontend/classfile"
	"cortado/runtime/layout"
)

// The access flags to which JVMS 4 gives a meaning.
const (
	classFlags  = 0x7631
	fieldFlags  = 0x50df
	methodFlags = 0x1dff
)

// A builder turns one class file into records. Builders are reused for the sake of their buffers.
type builder struct {
	*System
	file   classfile.File
	buffer []byte // for reading the JDK's image

	Definition
	inImage        bool
	borrows        bool // the class can be unloaded, and its symbols with it
	fileHash       uint64
	interfaceNames []string
	pkg            *layout.Package
	super          *layout.Class
	interfaces     []*layout.Class
	arena, mutable *layout.Arena

	tags         []classfile.Tag
	values       []uint32
	slotted      []uint16
	lastResolved int // the last entry that can be resolved
	hasSites     bool
	sites        int
	methods      []layout.Method
	methodTable  []uint16
	vtable       []*layout.Method
	traits       layout.ClassTraits

	attributes     []layout.Attribute
	attributeBytes []byte
	lines          []layout.Line
	supertypes     []*layout.Class
}

func (s *System) newBuilder() *builder {
	s.lock.Lock()
	defer s.lock.Unlock()
	if n := len(s.builders); n > 0 {
		b := s.builders[n-1]
		s.builders = s.builders[:n-1]
		return b
	}
	return &builder{System: s}
}

func (b *builder) release() {
	const mostIdle = 8
	b.Definition, b.file.Data, b.borrows = Definition{}, nil, false
	b.lock.Lock()
	defer b.lock.Unlock()
	if len(b.builders) < mostIdle {
		b.builders = append(b.builders, b)
	}
}

// privileged reports whether the annotations that speak to the VM count in this class.
func (b *builder) privileged() bool { return b.Loader.IsJDK() || b.Privileged }

// build makes the records of a class whose supertypes have been loaded. It has no loader yet, and nothing names it.
func (b *builder) build(arena, mutable *layout.Arena) *layout.Class {
	b.arena, b.mutable, b.traits = arena, mutable, b.initialTraits()
	b.attributes, b.attributeBytes = b.attributes[:0], b.attributeBytes[:0]
	b.keepAttributes(ownerClass, b.file.Attributes)
	b.buildPool()
	fields := b.buildFields()
	b.buildMethods()
	b.keepRecordComponents()
	rowLength := b.buildDispatch()

	c := layout.NewWithTrailing[layout.Class, layout.Link[layout.Method]](b.mutable, len(b.vtable))
	b.describe(c)
	b.adoptPool(c)
	c.VTableLength, c.RowLength = uint32(len(b.vtable)), rowLength
	for i, m := range b.vtable {
		c.VTable()[i].Set(m)
	}
	c.Methods.Set(b.methods)
	c.MethodTable.Set(b.methodTable)
	for i := range b.methods {
		b.methods[i].Holder.Set(c)
	}
	c.Fields.Set(fields)
	for i := range fields {
		fields[i].Holder.Set(c)
	}
	c.Attributes.Set(layout.Clone(b.arena, b.attributes))
	c.AttributeBytes.Set(layout.Clone(b.arena, b.attributeBytes))
	b.supertypes = b.placeInHierarchy(c, b.super, b.interfaces, b.supertypes[:0])
	b.layOut(c)
	return c
}

func (b *builder) initialTraits() (traits layout.ClassTraits) {
	const inherited = layout.ClassFinalizable | layout.ClassCloneable | layout.ClassSeesDefaults | layout.ClassUnchecked
	if b.super != nil {
		traits = b.super.Traits & inherited
	}
	for _, i := range b.interfaces {
		traits |= i.Traits & (layout.ClassCloneable | layout.ClassSeesDefaults)
		if i.Is(layout.ClassHasDefaults) {
			traits |= layout.ClassSeesDefaults
		}
	}
	if b.inImage {
		traits |= layout.ClassInImage
	}
	if b.Generated {
		traits |= layout.ClassTrustedFinals
	}
	if b.Hidden {
		traits |= layout.ClassHidden | layout.ClassTrustedFinals
		if !b.Strong {
			traits |= layout.ClassOwnArena
		}
	}
	if b.Loader == b.boot {
		traits |= bootTraits(b.file.ClassName())
	}
	if b.super != nil && b.super.Name.Get().String() == "java/lang/Record" && b.file.Major >= classfile.Java16 &&
		b.file.Flags.Has(classfile.Final) && b.file.ClassAttribute(classfile.AttrRecord) != nil {
		traits |= layout.ClassRecord | layout.ClassTrustedFinals
	}
	return traits
}

// describe fills in the class's names and flags.
func (b *builder) describe(c *layout.Class) {
	f := &b.file
	c.Name.Set(layout.ID[layout.Symbol](b.values[f.This]).In(b.memory))
	c.Access, c.Traits = layout.Access(f.Flags)&classFlags, b.traits
	if c.IsInterface() {
		c.Access |= layout.AccAbstract // old files may leave it out
	}
	c.Modifiers = c.Access
	for row := range classfile.InnerClasses(f.ClassAttribute(classfile.AttrInnerClasses)) {
		if row.Inner != 0 && !b.Hidden && b.values[row.Inner] == b.values[f.This] {
			c.Modifiers = layout.Access(row.Flags) & (classFlags | layout.AccPrivate | layout.AccProtected | layout.AccStatic)
			if c.IsInterface() {
				c.Modifiers |= layout.AccAbstract
			}
			break
		}
	}
	c.Modifiers &^= layout.Access(classfile.Super)
	c.Major, c.Minor = f.Major, f.Minor
	c.Arena.Set(b.arena)
	c.MutableArena.Set(b.mutable)
	if index := classfile.Index(f.ClassAttribute(classfile.AttrSourceFile)); index != 0 {
		c.SourceFile.Set(b.symbolAt(index))
	}
	c.SetFingerprint(b.fingerprint())
}

// hiddenName returns the part of a hidden class's name that comes before its serial number.
func (b *builder) hiddenName() string {
	if b.Name != "" {
		return b.Name
	}
	return b.file.ClassName()
}

// fingerprint hashes the class file, without a hidden class's name, and the supertypes' fingerprints.
func (b *builder) fingerprint() uint64 {
	sum := b.fileHash
	if b.inImage {
		return sum
	}
	if b.super != nil {
		sum = mix(sum, b.super.Fingerprint())
	}
	for _, i := range b.interfaces {
		sum = mix(sum, i.Fingerprint())
	}
	return sum
}

// buildPool copies the constant pool. Of a class in the image it interns only the texts that other entries or members use.
func (b *builder) buildPool() {
	f := &b.file
	b.tags, b.values = layout.NewSlice[classfile.Tag](b.arena, f.Len()), layout.NewSlice[uint32](b.arena, f.Len())
	b.slotted, b.lastResolved, b.hasSites, b.sites = b.slotted[:0], 0, false, 0
	b.lock.Lock()
	defer b.lock.Unlock()
	for i := 1; i < f.Len(); i++ {
		b.copyEntry(uint16(i))
	}
	for _, members := range [...][]classfile.Member{f.Fields, f.Methods} {
		for i := range members {
			b.textLocked(members[i].Name)
			b.textLocked(members[i].Descriptor)
		}
	}
}

func (b *builder) copyEntry(index uint16) {
	f := &b.file
	tag := f.Tag(index)
	b.tags[index] = tag
	switch tag {
	case classfile.TagNone:
	case classfile.TagUtf8:
		if !b.inImage {
			b.textLocked(index)
		}
	case classfile.TagInteger, classfile.TagFloat:
		b.values[index] = uint32(f.Bits(index))
	case classfile.TagLong, classfile.TagDouble:
		b.values[index], b.values[index+1] = uint32(f.Bits(index)), uint32(f.Bits(index)>>32)
	case classfile.TagNameAndType:
		b.textLocked(f.First(index))
		b.textLocked(f.Second(index))
		b.values[index] = pair(f.First(index), f.Second(index))
	case classfile.TagInvokeDynamic:
		b.values[index], b.hasSites = pair(f.First(index), f.Second(index)), true
	default:
		b.copyResolvable(index, tag)
	}
}

func (b *builder) copyResolvable(index uint16, tag classfile.Tag) {
	f := &b.file
	b.lastResolved = int(index)
	slotted := true
	switch tag {
	case classfile.TagClass, classfile.TagString, classfile.TagMethodType:
		b.values[index], slotted = b.textLocked(f.First(index)), tag != classfile.TagClass
	case classfile.TagMethodHandle:
		kind, member := f.MethodHandle(index)
		b.values[index] = pair(uint16(kind), member)
	default:
		b.values[index] = pair(f.First(index), f.Second(index))
		slotted = tag == classfile.TagDynamic ||
			tag == classfile.TagMethodref && mayNeedAppendix(f.Text(f.First(index)), f.Name(index))
	}
	if slotted {
		b.slotted = append(b.slotted, index)
	}
}

func pair(first, second uint16) uint32 { return uint32(first)<<16 | uint32(second) }

func mayNeedAppendix(class, name string) bool {
	rest, ok := strings.CutPrefix(class, invokePackage)
	return ok && (name == "invoke" || name == "invokeExact" || strings.Contains(rest, "VarHandle"))
}

func (b *builder) textLocked(index uint16) uint32 {
	switch {
	case b.values[index] != 0:
	case b.borrows:
		b.values[index] = uint32(layout.IDOf(b.borrowLocked(b.file.Utf8(index))))
	default:
		b.values[index] = uint32(layout.IDOf(b.internLocked(b.file.Utf8(index))))
	}
	return b.values[index]
}

func (b *builder) symbolAt(index uint16) *layout.Symbol {
	if b.values[index] == 0 {
		b.values[index] = uint32(layout.IDOf(b.Symbol(b.file.Utf8(index))))
	}
	return layout.ID[layout.Symbol](b.values[index]).In(b.memory)
}

func (b *builder) adoptPool(c *layout.Class) {
	p := &c.Pool
	p.Tags.Set(b.tags)
	p.Values.Set(b.values)
	p.Slotted.Set(layout.Clone(b.arena, b.slotted))
	p.Resolved.Set(layout.NewSlice[atomic.Uint32](b.mutable, b.lastResolved+1))
	p.Sites.Set(layout.NewSlice[layout.Link[layout.Method]](b.mutable, b.sites))
	p.Resolved.Slice()[b.file.This].Store(uint32(layout.IDOf(c)))
}

func (b *builder) buildFields() []layout.Field {
	var injected []injectedField
	if b.Loader == b.boot {
		injected = injectedFields(b.file.ClassName())
	}
	fields := layout.NewSlice[layout.Field](b.arena, len(b.file.Fields)+len(injected))
	for i := range b.file.Fields {
		member, field := &b.file.Fields[i], &fields[i]
		field.Name.Set(b.symbolAt(member.Name))
		field.Descriptor.Set(b.symbolAt(member.Descriptor))
		field.Access = layout.Access(member.Flags) & fieldFlags
		field.Kind = bytecode.KindOf(b.file.Utf8(member.Descriptor)[0])
		b.keepAttributes(ownerField|owner(i), member.Attributes)
		if b.privileged() {
			for annotation := range classfile.AnnotationTypes(member.Attributes.Find(&b.file.Pool, classfile.AttrRuntimeVisibleAnnotations)) {
				field.Stable = field.Stable || b.annotationName(annotation) == stableAnnotation
			}
		}
	}
	for i, extra := range injected {
		field := &fields[len(b.file.Fields)+i]
		field.Name.Set(b.Symbol(extra.name))
		field.Descriptor.Set(b.Symbol(extra.descriptor))
		field.Access, field.Kind = layout.AccPrivate|layout.AccInjected, bytecode.KindOf(extra.descriptor[0])
	}
	return fields
}

func (b *builder) annotationName(index uint16) string {
	if b.file.Tag(index) != classfile.TagUtf8 {
		return ""
	}
	return b.file.Utf8(index)
}

func (b *builder) buildMethods() {
	b.methods = layout.NewSlice[layout.Method](b.mutable, len(b.file.Methods))
	for i := range b.methods {
		b.buildMethod(&b.methods[i], &b.file.Methods[i], ownerMethod|owner(i))
	}
	b.methodTable = newMethodTable(b.arena, b.methods)
}

func (b *builder) buildMethod(m *layout.Method, member *classfile.Member, o owner) {
	m.Access = layout.Access(member.Flags) & methodFlags
	name := b.symbolAt(member.Name)
	if name.String() == initializerName {
		m.Access = m.Access&layout.Access(classfile.Strict) | layout.AccStatic
	}
	b.initMethod(m, name, b.symbolAt(member.Descriptor))
	if b.Hidden || b.Generated {
		m.Traits = layout.MethodHidden
	}
	if b.Generated && name.String() == AdapterName {
		m.Traits |= layout.MethodForceInline
	}
	for attribute, body := range member.Attributes.All(&b.file.Pool) {
		if attribute == classfile.AttrCode {
			b.copyCode(m, classfile.DecodeCode(body), o)
			continue
		}
		b.keepAttribute(o, attribute, body)
		if attribute == classfile.AttrRuntimeVisibleAnnotations && b.privileged() {
			for annotation := range classfile.AnnotationTypes(body) {
				m.Traits |= annotationTrait(b.annotationName(annotation))
			}
		}
	}
	if m.IsStatic() {
		if b.Loader == b.boot && isPrivilegedCall(b.file.ClassName(), name.String()) {
			m.Traits = m.Traits&^layout.MethodForceInline | layout.MethodDontInline | layout.MethodPrivileged
		}
		return
	}
	if b.traits&layout.ClassNamesOutside == 0 && isVirtual(m) && namesOutside(m.Descriptor.Get().String()) {
		b.traits |= layout.ClassNamesOutside
	}
	if b.file.Flags.Has(classfile.Interface) && !m.Access.Has(layout.AccAbstract) {
		b.traits |= layout.ClassHasDefaults
	}
	if name.String() == "finalize" && m.Descriptor.Get().String() == "()V" && !b.file.Flags.Has(classfile.Interface) && b.vm.Options.Finalization {
		b.traits |= layout.ClassFinalizable
		if code := m.Bytecode.Slice(); len(code) == 1 && bytecode.Op(code[0]) == bytecode.Return {
			b.traits &^= layout.ClassFinalizable
		}
	}
}

// initMethod fills in what follows from a method's name, descriptor and access flags.
func (s *System) initMethod(m *layout.Method, name, descriptor *layout.Symbol) {
	m.Name.Set(name)
	m.Descriptor.Set(descriptor)
	slots, result := bytecode.Shape(descriptor.String())
	if !m.IsStatic() {
		slots++
	}
	m.ArgumentSlots, m.Result, m.DispatchIndex = uint8(slots), bytecode.KindOf(result[0]), layout.NoDispatch
	m.SetEntryPoint(s.globals.Exits[layout.ServiceFirstCall])
}

func (b *builder) copyCode(m *layout.Method, code classfile.Code, o owner) {
	m.MaxStack, m.MaxLocals = code.MaxStack, code.MaxLocals
	bytes := layout.Clone(b.arena, code.Bytes)
	m.Bytecode.Set(bytes)
	if b.hasSites {
		b.numberSites(bytes)
	}
	if n := code.Handlers.Len(); n > 0 {
		m.Handlers.Set(code.Handlers.AppendTo(layout.NewSlice[bytecode.Handler](b.arena, n)[:0]))
	}
	b.lines = b.lines[:0]
	for line := range code.Lines(&b.file.Pool) {
		b.lines = append(b.lines, layout.Line(line))
	}
	if len(b.lines) > 0 {
		m.Lines.Set(layout.Clone(b.arena, b.lines))
	}
	if !b.inImage {
		b.keepAttributes(o, code.Attributes)
	}
}

// siteNumberAt is where, in the two spare bytes of an invokedynamic instruction, its index in ConstantPool.Sites is kept.
const siteNumberAt = 3

// numberSites gives each invokedynamic instruction its index. The code has not been verified yet.
func (b *builder) numberSites(code []byte) {
	const mostSites = 1 << 16
	for bci := 0; bci < len(code); {
		next := bytecode.CheckedNext(code, bci)
		if next < 0 {
			return
		}
		if bytecode.Op(code[bci]) == bytecode.Invokedynamic {
			if b.sites == mostSites {
				classfile.Fail(classfile.ClassFormatError, "More than %d invokedynamic instructions in class file %s", mostSites, b.file.ClassName())
			}
			binary.BigEndian.PutUint16(code[bci+siteNumberAt:], uint16(b.sites))
			b.sites++
		}
		bci = next
	}
}
