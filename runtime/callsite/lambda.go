package callsite

import (
	"slices"
	"strconv"
	"sync/atomic"

	"cortado/frontend/bytecode"
	"cortado/frontend/classfile"
	"cortado/runtime/class"
	"cortado/runtime/layout"
)

// A signature is a method descriptor with its classes.
type signature struct {
	descriptor string
	parameters []*layout.Class
	result     *layout.Class
}

func (s *site) signature(descriptor string) signature {
	result := signature{descriptor: descriptor}
	for parameter := range bytecode.Parameters(descriptor) {
		result.parameters = append(result.parameters, s.resolve(parameter))
	}
	result.result = s.resolve(bytecode.ReturnType(descriptor))
	return result
}

// A lambda is what LambdaMetafactory is told of a function object.
type lambda struct {
	*site
	*writer
	factory      signature   // takes the captured values and gives the interface
	methods      []signature // the interface's method, then its bridges
	dynamic      signature   // the interface's method with its type variables filled in
	interfaces   []*layout.Class
	serializable bool

	body     uint16 // the entry of the method that does the work
	kind     classfile.HandleKind
	named    *layout.Class
	resolved *layout.Method
	target   signature // with the receiver among the parameters, and a constructor's class as the result
}

func (s *site) plainLambda() class.Linkage {
	require(s.arguments.Len() == plainArguments)
	return s.newLambda().link()
}

// The static arguments that both of LambdaMetafactory's methods start with, and the flags of altMetafactory.
const (
	plainArguments = 3

	flagSerializable = 1
	flagMarkers      = 2
	flagBridges      = 4
)

func (s *site) generalLambda() class.Linkage {
	l, next := s.newLambda(), plainArguments
	number := func() int {
		next++
		return int(s.pool.Bits(s.argument(next-1, classfile.TagInteger)))
	}
	flags := number()
	if flags&flagMarkers != 0 {
		for range number() {
			l.implement(s.ResolveClass(s.thread, s.from, s.argument(next, classfile.TagClass)))
			next++
		}
	}
	if flags&flagBridges != 0 {
		for range number() {
			bridge := s.signature(s.text(next, classfile.TagMethodType))
			require(!slices.ContainsFunc(l.methods, func(m signature) bool { return m.descriptor == bridge.descriptor }))
			l.methods = append(l.methods, bridge)
			next++
		}
	}
	require(next == s.arguments.Len())
	if l.serializable = flags&flagSerializable != 0; l.serializable && !l.isSerializable() {
		l.implement(s.Serializable())
	}
	return l.link()
}

func (s *site) newLambda() *lambda {
	s.requireHost()
	l := &lambda{site: s, factory: s.signature(s.descriptor)}
	l.implement(l.factory.result)
	l.methods = append(l.methods, s.signature(s.text(0, classfile.TagMethodType)))
	l.findTarget(s.argument(1, classfile.TagMethodHandle))
	l.dynamic = s.signature(s.text(2, classfile.TagMethodType))
	return l
}

func (l *lambda) implement(each *layout.Class) {
	require(each.IsInterface() && class.Attribute(each, classfile.AttrPermittedSubclasses) == nil)
	if !slices.Contains(l.interfaces, each) {
		l.interfaces = append(l.interfaces, each)
	}
}

func (l *lambda) isSerializable() bool {
	return slices.ContainsFunc(l.interfaces, func(each *layout.Class) bool { return each.IsSubtypeOf(l.Serializable()) })
}

// findTarget resolves the implementation, which must be one that a nestmate can call with an ordinary instruction.
func (l *lambda) findTarget(handle uint16) {
	l.kind, l.body = classfile.HandleKind(l.pool.First(handle)), l.pool.Second(handle)
	require(l.kind >= classfile.InvokeVirtual)
	l.named = l.ResolveClass(l.thread, l.from, l.pool.First(l.body))
	require(!l.named.IsArray() && l.named.IsInterface() == (l.pool.Tag(l.body) == classfile.TagInterfaceMethodref))
	l.target = l.signature(l.pool.Descriptor(l.body))
	l.Link(l.thread, l.named)
	m := l.FindMethod(l.from, l.body)
	if m == nil && l.pool.Slot(l.body) == 0 { // finding the nest may need loading
		l.NestHost(l.thread, l.from)
		l.NestHost(l.thread, l.named)
		m = l.FindMethod(l.from, l.body)
	}
	require(m != nil && l.pool.Slot(l.body) == 0 && !m.Is(layout.MethodCallerSensitive|layout.MethodPolymorphic))
	holder := m.Holder.Get()
	require(m.IsStatic() == (l.kind == classfile.InvokeStatic))
	require(!m.Access.Has(layout.AccProtected) || holder.Package.ID() == l.from.Package.ID())
	switch l.resolved = m; l.kind {
	case classfile.InvokeStatic:
	case classfile.NewInvokeSpecial:
		require(holder == l.named && !holder.Access.Has(layout.AccAbstract))
		l.target.result = holder
	default:
		require(l.kind != classfile.InvokeSpecial || holder == l.from && l.named == holder && m.Access.Has(layout.AccPrivate))
		l.target.parameters = slices.Insert(l.target.parameters, 0, l.named)
	}
}

// check applies LambdaMetafactory's rules for the types that convert does not meet.
func (l *lambda) check() {
	captured, targets := l.factory.parameters, l.target.parameters
	require(len(captured)+len(l.dynamic.parameters) == len(targets))
	hasReceiver := l.kind != classfile.InvokeStatic && l.kind != classfile.NewInvokeSpecial
	for i, c := range captured {
		require(c == targets[i] || i == 0 && hasReceiver && c.IsSubtypeOf(targets[0]))
	}
	for i, c := range l.dynamic.parameters {
		require(isAdaptable(c, targets[len(captured)+i], true))
	}
	require(!hasReceiver || len(captured) > 0 || kind(l.dynamic.parameters[0]) == bytecode.Ref)
	require(kind(l.dynamic.result) == bytecode.Void || isAdaptable(l.target.result, l.dynamic.result, false))
	for _, m := range l.methods {
		require(slices.EqualFunc(l.dynamic.parameters, m.parameters, (*layout.Class).IsSubtypeOf) && l.dynamic.result.IsSubtypeOf(m.result))
	}
	// The JDK gives a lambda that is serializable by accident methods that refuse, and describes an inherited target in its own way.
	require(l.serializable == l.isSerializable() && (!l.serializable || l.resolved.Holder.Get() == l.named))
}

func kind(c *layout.Class) bytecode.Kind {
	if c.Is(layout.ClassPrimitive) {
		return c.ElementKind
	}
	return bytecode.Ref
}

// isAdaptable reports whether convert can turn one type into another. Unless it is strict, it may cast.
func isAdaptable(from, to *layout.Class, strict bool) bool {
	switch source, wanted := kind(from), kind(to); {
	case source == bytecode.Void:
		return false
	case source == bytecode.Ref && wanted == bytecode.Ref:
		return !strict || from.IsSubtypeOf(to)
	case source == bytecode.Ref:
		return class.BoxedKind(from).WidensTo(wanted)
	case wanted == bytecode.Ref:
		return class.BoxedKind(to) == source || to.Super.Get() == nil
	default:
		return source.WidensTo(wanted)
	}
}

func (l *lambda) convert(from, to *layout.Class) {
	switch source, wanted := kind(from), kind(to); {
	case source == bytecode.Ref && wanted == bytecode.Ref:
		if !from.IsSubtypeOf(to) {
			l.withClass(bytecode.Checkcast, to.Name.Get().String())
		}
	case source == bytecode.Ref:
		l.unbox(class.BoxedKind(from))
		l.widen(class.BoxedKind(from), wanted)
	case wanted == bytecode.Ref:
		l.box(source)
	default:
		l.widen(source, wanted)
	}
}

func (l *lambda) link() class.Linkage {
	l.check()
	name := l.from.Name.Get().String() + "$$Lambda"
	if l.thread.VM.Release.NumbersLambdas {
		name += "$" + strconv.Itoa(int(atomic.AddUint32(&l.thread.VM.Globals.Classes.LambdaSerial, 1)))
	}
	l.writer = newWriter(name)
	for _, each := range l.interfaces {
		l.Interfaces = append(l.Interfaces, l.Class(each.Name.Get().String()))
	}
	l.writeConstructor()
	for i, m := range l.methods {
		l.writeForwarder(m, i > 0)
	}
	if l.serializable {
		l.writeReplace()
	}
	l.writeFactory()
	c := l.define(l.writer)
	linkage := class.Linkage{Adapter: adapterOf(c)}
	if len(l.factory.parameters) == 0 {
		linkage.Appendix = l.thread.NewInstance(c)
	}
	return linkage
}

func capturedName(i int) string { return "arg$" + strconv.Itoa(i+1) }

func (l *lambda) captured(op bytecode.Op, i int) {
	l.field(op, l.writer.name, capturedName(i), l.factory.parameters[i].Descriptor())
}

func (l *lambda) constructorDescriptor() string {
	return l.descriptor[:len(l.descriptor)-len(bytecode.ReturnType(l.descriptor))] + "V"
}

func (l *lambda) writeConstructor() {
	local := l.load(bytecode.Ref, 0)
	l.call(bytecode.Invokespecial, objectClass, "<init>", "()V")
	for i, c := range l.factory.parameters {
		l.AddField(classfile.Private|classfile.Final, capturedName(i), c.Descriptor())
		l.load(bytecode.Ref, 0)
		local = l.load(kind(c), local)
		l.captured(bytecode.Putfield, i)
	}
	l.leave(bytecode.Void)
	l.method(classfile.Private, "<init>", l.constructorDescriptor(), 3)
}

// writeFactory writes the adapter. One that captures nothing returns its appendix, the site's only instance.
func (l *lambda) writeFactory() {
	if len(l.factory.parameters) == 0 {
		l.load(bytecode.Ref, 0)
		l.leave(bytecode.Ref)
		l.adapter("("+l.factory.result.Descriptor()+")"+l.factory.result.Descriptor(), 1)
		return
	}
	l.withClass(bytecode.New, l.writer.name)
	l.code.Emit(bytecode.Dup)
	local := 0
	for _, c := range l.factory.parameters {
		local = l.load(kind(c), local)
	}
	l.call(bytecode.Invokespecial, l.writer.name, "<init>", l.constructorDescriptor())
	l.leave(bytecode.Ref)
	l.adapter(l.descriptor, local+2)
}

func (l *lambda) writeForwarder(m signature, bridge bool) {
	holder, name, descriptor := l.pool.Member(l.body)
	op := bytecode.Invokevirtual
	switch {
	case l.kind == classfile.InvokeStatic:
		op = bytecode.Invokestatic
	case l.kind == classfile.NewInvokeSpecial:
		op = bytecode.Invokespecial
		l.withClass(bytecode.New, holder)
		l.code.Emit(bytecode.Dup)
	case l.named.IsInterface():
		op = bytecode.Invokeinterface
	}
	for i := range l.factory.parameters {
		l.load(bytecode.Ref, 0)
		l.captured(bytecode.Getfield, i)
	}
	local := 1
	for i, c := range m.parameters {
		local = l.load(kind(c), local)
		l.convert(c, l.dynamic.parameters[i])
		l.convert(l.dynamic.parameters[i], l.target.parameters[len(l.factory.parameters)+i])
	}
	l.invoke(op, l.pool.Tag(l.body), holder, name, descriptor)
	if kind(m.result) != bytecode.Void {
		l.convert(l.target.result, m.result)
	}
	l.leave(kind(m.result))
	flags := classfile.Public
	if bridge {
		flags |= classfile.Bridge
	}
	l.method(flags, l.site.name, m.descriptor, bytecode.ParameterSlots(descriptor)+4)
}

func (l *lambda) writeReplace() {
	const (
		serialized = "java/lang/invoke/SerializedLambda"
		threeTexts = stringType + stringType + stringType
		stackSlots = 17
	)
	holder, name, descriptor := l.pool.Member(l.body)
	l.withClass(bytecode.New, serialized)
	l.code.Emit(bytecode.Dup)
	l.withClass(bytecode.LdcW, l.from.Name.Get().String())
	for _, text := range [...]string{l.factory.result.Name.Get().String(), l.site.name, l.methods[0].descriptor} {
		l.pushText(text)
	}
	l.pushInt(int(l.kind))
	for _, text := range [...]string{holder, name, descriptor, l.dynamic.descriptor} {
		l.pushText(text)
	}
	l.pushInt(len(l.factory.parameters))
	l.withClass(bytecode.Anewarray, objectClass)
	for i, c := range l.factory.parameters {
		l.code.Emit(bytecode.Dup)
		l.pushInt(i)
		l.load(bytecode.Ref, 0)
		l.captured(bytecode.Getfield, i)
		if kind(c) != bytecode.Ref {
			l.box(kind(c))
		}
		l.code.Emit(bytecode.Aastore)
	}
	l.call(bytecode.Invokespecial, serialized, "<init>", "(Ljava/lang/Class;"+threeTexts+"I"+threeTexts+stringType+"["+objectType+")V")
	l.leave(bytecode.Ref)
	l.method(classfile.Private|classfile.Final, "writeReplace", "()"+objectType, stackSlots)
}
