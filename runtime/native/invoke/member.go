package invoke

import (
	"strings"

	"cortado/frontend/bytecode"
	"cortado/frontend/classfile"
	"cortado/runtime/class"
	"cortado/runtime/layout"
	"cortado/runtime/native/reflection"
	"cortado/runtime/thread"
)

const (
	memberClass     = "java/lang/invoke/MemberName"
	methodTypeClass = "java/lang/invoke/MethodType"
	internalError   = "java/lang/InternalError"
)

var (
	memberHolder   = thread.RefField{Class: memberClass, Name: "clazz"}
	memberName     = thread.RefField{Class: memberClass, Name: "name"}
	memberType     = thread.RefField{Class: memberClass, Name: "type"}
	memberFlags    = thread.Field[int32]{Class: memberClass, Name: "flags"}
	resultType     = thread.RefField{Class: methodTypeClass, Name: "rtype"}
	parameterTypes = thread.RefField{Class: methodTypeClass, Name: "ptypes"}
	siteTarget     = thread.RefField{Class: "java/lang/invoke/CallSite", Name: "target"}
)

// The bits of MemberName.flags above the modifiers.
const (
	isMethod = 1 << (16 + iota)
	isConstructor
	isField
	_
	isCallerSensitive
	isTrustedFinal

	kindShift = 24
	kindMask  = 0xf
)

// unconditionalMode is the lookup mode of MethodHandles.publicLookup, whose class constrains no loader.
const unconditionalMode = 0x20

func handleKind(t *thread.Thread, member *layout.Object) classfile.HandleKind {
	return classfile.HandleKind(memberFlags.Get(t, member) >> kindShift & kindMask)
}

func isResolved(t *thread.Thread, member *layout.Object) bool {
	return t.VM.Globals.MemberTarget.Get(member) != 0
}

func fieldOf(t *thread.Thread, member *layout.Object) *layout.Field {
	if memberFlags.Get(t, t.NonNull(member))&isField == 0 || !isResolved(t, member) {
		t.Throw(internalError, "a resolved field is required")
	}
	return layout.ID[layout.Field](t.VM.Globals.MemberTarget.Get(member)).In(t.VM.Memory)
}

// setMethod makes a MemberName stand for a method that was found in the class named.
func setMethod(t *thread.Thread, member *layout.Object, m *layout.Method, named *layout.Class, dispatch class.Dispatch) {
	flags, kind, holder := int32(m.Access)|isMethod, classfile.InvokeSpecial, m.Holder.Get()
	switch {
	case m.IsStatic():
		kind = classfile.InvokeStatic
	case m.Name.Get().String() == "<init>":
		flags ^= isMethod | isConstructor
	case dispatch == class.Virtual:
		kind = classfile.InvokeVirtual
	case dispatch == class.Interface && named.IsInterface():
		kind = classfile.InvokeInterface
	case dispatch == class.Interface:
		kind, holder = classfile.InvokeVirtual, named
	}
	if m.Is(layout.MethodCallerSensitive) {
		flags |= isCallerSensitive
	}
	memberFlags.Set(t, member, flags|int32(kind)<<kindShift)
	memberHolder.Set(t, member, holder.MirrorObject())
	t.VM.Globals.MemberTarget.Set(member, int32(layout.IDOf(m)))
}

func setField(t *thread.Thread, member *layout.Object, f *layout.Field, setter bool) {
	flags, kind := int32(f.Access)|isField, classfile.GetField
	if f.IsStatic() {
		kind = classfile.GetStatic
	}
	if setter {
		kind += classfile.PutField - classfile.GetField
	}
	if reflection.IsUnmodifiable(f) {
		flags |= isTrustedFinal
	}
	memberFlags.Set(t, member, flags|int32(kind)<<kindShift)
	memberHolder.Set(t, member, f.Holder.Get().MirrorObject())
	t.VM.Globals.MemberTarget.Set(member, int32(layout.IDOf(f)))
}

// A signature-polymorphic method is left unresolved, which the JDK expects.
//
//cortado:native java/lang/invoke/MethodHandleNatives.init(Ljava/lang/invoke/MemberName;Ljava/lang/Object;)V
func initMember(t *thread.Thread, member, reflected *layout.Object) {
	if reflection.IsField(t.NonNull(reflected)) {
		setField(t, member, reflection.FieldOf(t, reflected), false)
	} else if m := reflection.MethodOf(t, reflected); !class.IsSignaturePolymorphic(m) {
		setMethod(t, member, m, m.Holder.Get(), class.DispatchOf(m))
	}
}

//cortado:native java/lang/invoke/MethodHandleNatives.expand(Ljava/lang/invoke/MemberName;)V
func expand(t *thread.Thread, member thread.Handle) {
	if !isResolved(t, t.NonNull(member.Get())) {
		t.Throw(internalError, "nothing to expand")
	}
	var name, descriptor *layout.Symbol
	if memberFlags.Get(t, member.Get())&isField != 0 {
		f := fieldOf(t, member.Get())
		name, descriptor = f.Name.Get(), f.Descriptor.Get()
	} else {
		m := class.MemberMethod(member.Get())
		name, descriptor = m.Name.Get(), m.Descriptor.Get()
	}
	fillText(t, member, &memberName, name)
	fillText(t, member, &memberType, descriptor)
}

// fillText gives a field that is null the String for a symbol.
func fillText(t *thread.Thread, o thread.Handle, field *thread.RefField, symbol *layout.Symbol) {
	if field.Get(t, o.Get()) == nil {
		text := class.Of(t).InternText(t, symbol.String())
		field.Set(t, o.Get(), text)
	}
}

// descriptorOf spells the type of a MemberName, which is a MethodType, a Class or already a String.
func descriptorOf(t *thread.Thread, o *layout.Object) string {
	switch o.Class() {
	case t.VM.Globals.ClassClass.Get():
		return o.Mirrored().Descriptor()
	case t.VM.Globals.StringClass.Get():
		return thread.ModifiedUTF8(o)
	}
	var text strings.Builder
	text.WriteByte('(')
	for parameters, i := parameterTypes.Get(t, o), 0; i < parameters.Len(); i++ {
		text.WriteString(parameters.At(i).Mirrored().Descriptor())
	}
	return text.String() + ")" + resultType.Get(t, o).Mirrored().Descriptor()
}

//cortado:native java/lang/invoke/MethodHandleNatives.resolve(Ljava/lang/invoke/MemberName;Ljava/lang/Class;IZ)Ljava/lang/invoke/MemberName;
func resolve(t *thread.Thread, member thread.Handle, caller *layout.Class, mode int32, speculative bool) *layout.Object {
	s, o := class.Of(t), t.NonNull(member.Get())
	if isResolved(t, o) {
		return o
	}
	holder, nameText, kind := memberHolder.Get(t, o), memberName.Get(t, o), memberType.Get(t, o)
	if holder == nil || nameText == nil || kind == nil {
		t.Throw("java/lang/IllegalArgumentException", "nothing to resolve")
	}
	r, name, descriptor := class.Reference{Class: holder.Mirrored()}, thread.ModifiedUTF8(nameText), descriptorOf(t, kind)
	if mode&unconditionalMode == 0 {
		r.From = caller
	}
	if r.Class.IsArray() {
		r.Class = t.VM.Globals.ObjectClass.Get()
	}
	switch {
	case s.LookupMethod(r.Class, name, descriptor) != nil || s.LookupField(r.Class, name, descriptor) != nil:
		r.Name, r.Descriptor = s.FindSymbol(name), s.FindSymbol(descriptor) // which last as long as the member
	case speculative:
		return nil
	default:
		r.Name, r.Descriptor = s.Symbol(name), s.Symbol(descriptor)
	}
	if exception := t.Try(func() { link(t, member, r) }); exception != nil {
		if speculative {
			return nil
		}
		t.ThrowObject(exception)
	}
	return member.Get()
}

func link(t *thread.Thread, member thread.Handle, r class.Reference) {
	s, kind, flags := class.Of(t), handleKind(t, member.Get()), memberFlags.Get(t, member.Get())
	s.Link(t, r.Class)
	if flags&isField != 0 {
		r.Unchecked = true
		f := s.LinkField(t, r)
		setField(t, member.Get(), f, kind >= classfile.PutField)
		return
	}
	if name := r.Name.String(); strings.HasPrefix(name, "<") && (name == "<init>") != (flags&isConstructor != 0) || name == "<clinit>" {
		t.Throw("java/lang/NoSuchMethodError", name)
	}
	ofInterface := kind == classfile.InvokeInterface || kind != classfile.InvokeVirtual && r.Class.IsInterface()
	m, dispatch := s.LinkMethod(t, r, ofInterface), class.Direct
	switch kind {
	case classfile.InvokeStatic:
		class.CheckInvocation(t, r.Class, m, bytecode.Invokestatic)
	case classfile.InvokeInterface:
		class.CheckInvocation(t, r.Class, m, bytecode.Invokeinterface)
		dispatch = class.DispatchOf(m)
	case classfile.InvokeVirtual:
		class.CheckInvocation(t, r.Class, m, bytecode.Invokevirtual)
		dispatch = class.DispatchOf(m)
	default:
		class.CheckInvocation(t, r.Class, m, bytecode.Invokespecial)
		m = class.SelectSpecial(t, r.From, r.Class, m)
	}
	if class.IsSignaturePolymorphic(m) {
		t.Throw("java/lang/NoSuchMethodError", class.DescribeMethod(m))
	}
	setMethod(t, member.Get(), m, r.Class, dispatch)
}

//cortado:native java/lang/invoke/MethodHandleNatives.objectFieldOffset(Ljava/lang/invoke/MemberName;)J
//cortado:native java/lang/invoke/MethodHandleNatives.staticFieldOffset(Ljava/lang/invoke/MemberName;)J
func fieldOffset(t *thread.Thread, member *layout.Object) int64 {
	return int64(fieldOf(t, member).Offset)
}

//cortado:native java/lang/invoke/MethodHandleNatives.staticFieldBase(Ljava/lang/invoke/MemberName;)Ljava/lang/Object;
func staticFieldBase(t *thread.Thread, member *layout.Object) *layout.Object {
	return fieldOf(t, member).Holder.Get().MirrorObject()
}

// The JDK's assertions want a field's offset and class, or a method's dispatch index and MemberName.
//
//cortado:native java/lang/invoke/MethodHandleNatives.getMemberVMInfo(Ljava/lang/invoke/MemberName;)Ljava/lang/Object;
func getMemberInfo(t *thread.Thread, member thread.Handle) *layout.Object {
	index, target := int64(layout.NoDispatch), member
	if kind := handleKind(t, t.NonNull(member.Get())); kind <= classfile.PutStatic {
		index, target = fieldOffset(t, member.Get()), t.Handle(staticFieldBase(t, member.Get()))
	} else if kind == classfile.InvokeVirtual || kind == classfile.InvokeInterface {
		index = int64(class.MemberMethod(member.Get()).DispatchIndex)
	}
	boxed := t.Handle(class.Box(t, bytecode.Long, thread.Long(index)))
	info := t.NewPrimitiveArray(bytecode.Ref, 2)
	info.SetAt(0, boxed.Get())
	info.SetAt(1, target.Get())
	return info
}

// The JDK's assertions compare constants with the VM's until it gives one without a name. This VM lists none.
//
//cortado:native java/lang/invoke/MethodHandleNatives.getNamedCon(I[Ljava/lang/Object;)I
func getNamedConstant() int32 { return 0 }

//cortado:native java/lang/invoke/MethodHandleNatives.setCallSiteTargetNormal(Ljava/lang/invoke/CallSite;Ljava/lang/invoke/MethodHandle;)V
//cortado:native java/lang/invoke/MethodHandleNatives.setCallSiteTargetVolatile(Ljava/lang/invoke/CallSite;Ljava/lang/invoke/MethodHandle;)V
func setCallSiteTarget(t *thread.Thread, site thread.Handle, target *layout.Object) {
	field := siteTarget.Offset(t, site.Get())
	for !field.CompareAndSwap(site.Get(), field.Get(site.Get()), target) { // a full fence
		continue
	}
	if changed := class.Of(t).Hooks.CallSiteChanged; changed != nil {
		changed(t, site)
	}
}

// Natives are bound by name, and a call site's context holds nothing of the VM's.
//
//cortado:native java/lang/invoke/MethodHandleNatives.registerNatives()V
//cortado:native java/lang/invoke/MethodHandleNatives.clearCallSiteContext(Ljava/lang/invoke/MethodHandleNatives$CallSiteContext;)V
func nothingToDo() {}

//cortado:native java/lang/invoke/MethodHandle.invoke([Ljava/lang/Object;)Ljava/lang/Object;
func invokeReflectively(t *thread.Thread) *layout.Object { return refuseReflection(t, "invoke") }

//cortado:native java/lang/invoke/MethodHandle.invokeExact([Ljava/lang/Object;)Ljava/lang/Object;
func invokeExactReflectively(t *thread.Thread) *layout.Object {
	return refuseReflection(t, "invokeExact")
}

func refuseReflection(t *thread.Thread, name string) *layout.Object {
	t.Throwf("java/lang/UnsupportedOperationException", "MethodHandle.%s cannot be invoked reflectively", name)
	return nil
}
