package callsite

import (
	"strings"

	"cortado/frontend/bytecode"
	"cortado/frontend/classfile"
	"cortado/runtime/class"
	"cortado/runtime/layout"
)

// A patternSwitch writes the method that finds the first label, from the index in local 1 on, that matches the value in
// local 0. That is -1 for null, and the number of labels if none does. Switches on primitives are left to the JDK.
type patternSwitch struct {
	*site
	*writer
	selector *layout.Class
}

func (s *site) typeSwitch() class.Linkage {
	p := s.newSwitch()
	return p.link(p.matchLabel)
}

func (s *site) enumSwitch() class.Linkage {
	p := s.newSwitch()
	require(isEnum(p.selector))
	return p.link(func(label uint16, miss bytecode.Label) {
		if p.pool.Tag(label) == classfile.TagString {
			p.matchConstant(p.selector, p.pool.Symbol(label).String(), miss)
		} else {
			require(p.pool.Tag(label) == classfile.TagClass && p.ResolveClass(p.thread, p.from, label) == p.selector)
		}
	})
}

func (s *site) newSwitch() *patternSwitch {
	s.requireHost()
	types := s.signature(s.descriptor)
	require(len(types.parameters) == 2 && kind(types.parameters[0]) == bytecode.Ref)
	require(kind(types.parameters[1]) == bytecode.Int && kind(types.result) == bytecode.Int)
	return &patternSwitch{s, newWriter(s.from.Name.Get().String() + "$$TypeSwitch"), types.parameters[0]}
}

func isEnum(c *layout.Class) bool {
	super := c.Super.Get()
	return c.Access.Has(layout.Access(classfile.Enum)) && super != nil && super.Name.Get().String() == "java/lang/Enum"
}

// link takes the function that writes a label's test, which goes on if the label matches.
func (p *patternSwitch) link(match func(label uint16, miss bytecode.Label)) class.Linkage {
	const mostLabels = 1000
	count, present := p.arguments.Len(), p.code.NewLabel()
	require(count <= mostLabels)
	p.code.Emit(bytecode.Iload1)
	p.pushInt(count + 1)
	p.call(bytecode.Invokestatic, "java/util/Objects", "checkIndex", "(II)I")
	p.code.Emit(bytecode.Pop, bytecode.Aload0)
	p.code.EmitBranch(bytecode.Ifnonnull, present)
	p.code.Emit(bytecode.IconstM1, bytecode.Ireturn)
	p.code.Bind(present)
	for i := range count {
		miss := p.code.NewLabel()
		match(p.arguments.At(i), miss)
		p.code.Emit(bytecode.Iload1)
		p.pushInt(i)
		p.code.EmitBranch(bytecode.IfIcmpgt, miss)
		p.pushInt(i)
		p.code.Emit(bytecode.Ireturn)
		p.code.Bind(miss)
	}
	p.pushInt(count)
	p.code.Emit(bytecode.Ireturn)
	p.adapter(p.descriptor, 2)
	return class.Linkage{Adapter: adapterOf(p.define(p.writer))}
}

func (p *patternSwitch) matchLabel(label uint16, miss bytecode.Label) {
	switch p.pool.Tag(label) {
	case classfile.TagClass:
		p.code.Emit(bytecode.Aload0)
		p.withClass(bytecode.Instanceof, p.ResolveClass(p.thread, p.from, label).Name.Get().String())
		p.code.EmitBranch(bytecode.Ifeq, miss)
	case classfile.TagString:
		p.pushText(p.pool.Symbol(label).String())
		p.code.Emit(bytecode.Aload0)
		p.call(bytecode.Invokevirtual, stringClass, "equals", "("+objectType+")Z")
		p.code.EmitBranch(bytecode.Ifeq, miss)
	case classfile.TagInteger:
		boxed := class.BoxedKind(p.selector)
		require(boxed.OnStack() == bytecode.Int && boxed != bytecode.Boolean)
		p.code.Emit(bytecode.Aload0)
		p.unbox(boxed)
		p.code.EmitIndex(bytecode.LdcW, p.Int(int32(p.pool.Bits(label))))
		p.code.EmitBranch(bytecode.IfIcmpne, miss)
	default:
		enum, name := p.describedConstant(label)
		p.code.Emit(bytecode.Aload0)
		p.withClass(bytecode.Instanceof, enum.Name.Get().String()) // so that reading the constant initialises nothing
		p.code.EmitBranch(bytecode.Ifeq, miss)
		p.matchConstant(enum, name, miss)
	}
}

// matchConstant compares with an enum's constant. One that has been removed matches nothing.
func (p *patternSwitch) matchConstant(enum *layout.Class, name string, miss bytecode.Label) {
	f := enum.DeclaredField(name)
	if f == nil || !f.Access.Has(layout.Access(classfile.Enum)) {
		p.code.EmitBranch(bytecode.Goto, miss)
		return
	}
	require(f.IsStatic() && f.Access.Has(layout.AccPublic))
	p.code.Emit(bytecode.Aload0)
	p.field(bytecode.Getstatic, enum.Name.Get().String(), name, f.Descriptor.Get().String())
	p.code.EmitBranch(bytecode.IfAcmpne, miss)
}

// describedConstant reads the dynamic constant that javac writes for EnumDesc.of(ClassDesc.of(class), name).
func (p *patternSwitch) describedConstant(label uint16) (enum *layout.Class, name string) {
	constant := p.factoryCall(label, "java/lang/Enum$EnumDesc", 2)
	className := p.factoryCall(constant.argument(1, classfile.TagDynamic), "java/lang/constant/ClassDesc", 1).text(1, classfile.TagString)
	descriptor := "L" + strings.ReplaceAll(className, ".", "/") + ";"
	require(p.thread.Try(func() { enum = p.resolve(descriptor) }) == nil && isEnum(enum))
	return enum, constant.text(2, classfile.TagString)
}

// factoryCall returns the static arguments, as a site's, of a dynamic constant that calls the method "of" of a class.
func (s *site) factoryCall(entry uint16, holder string, parameters int) *site {
	require(s.pool.Tag(entry) == classfile.TagDynamic)
	bootstrap, call := class.BootstrapOf(s.from, entry), *s
	call.arguments = bootstrap.Arguments
	calls := func(handle uint16, wantedClass, wantedName string) bool {
		holder, name, _ := s.pool.Member(s.pool.Second(handle))
		return holder == wantedClass && name == wantedName
	}
	require(calls(bootstrap.Method, "java/lang/invoke/ConstantBootstraps", "invoke") && call.arguments.Len() == 1+parameters)
	require(calls(call.argument(0, classfile.TagMethodHandle), holder, "of"))
	return &call
}
