package translate

import (
	"strings"

	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
	"cortado/ssa"
)

// intrinsic translates a call of a JDK method into ops that say what it does, and reports whether it did.
// Those that it leaves alone are inlined or called, with the same results.
func (t *Translator) intrinsic(c call) (result *ssa.Value, done bool) {
	m, holder := c.method, c.method.Holder.Get()
	switch {
	case m.Is(layout.MethodPolymorphic):
		return t.polymorphic(c)
	case isObjectConstructor(m):
		t.registerFinalizer(c.args[0])
		return nil, true
	case t.request.NoIntrinsics || !isJDK(holder):
		return nil, false
	}
	switch class, name := nameOf(holder), m.Name.Get().String(); class {
	case "java/lang/Math", "java/lang/StrictMath":
		result = t.mathIntrinsic(name, c)
	case "java/lang/Integer", "java/lang/Long", "java/lang/Short", "java/lang/Character", "java/lang/Float", "java/lang/Double":
		result = t.numberIntrinsic(class, name, c)
	case "java/lang/Class":
		result = t.classIntrinsic(name, c)
	case "jdk/internal/misc/Unsafe":
		result = t.unsafeIntrinsic(name, c)
	default:
		result = t.otherIntrinsic(class, name, c)
	}
	if result != nil && t.f.Explain {
		t.f.Remark(t.b.Pos, "inline", true, m.String()+": intrinsic")
	}
	if m.Result == bytecode.Void {
		return nil, result != nil
	}
	return result, result != nil
}

// void is what an intrinsic without a result returns to say that it has done its work.
func (t *Translator) void() *ssa.Value { return t.f.Int(0) }

func (t *Translator) otherIntrinsic(class, name string, c call) *ssa.Value {
	is := func(wantedClass, wantedName string) bool { return name == wantedName && class == wantedClass }
	switch args := c.args; {
	case is("java/lang/Object", "getClass"):
		return t.mirrorOf(t.loadClass(args[0]))
	case is("java/lang/Object", "hashCode"), is("java/lang/System", "identityHashCode"):
		return t.identityHash(c)
	case is("java/lang/Object", "clone"):
		return t.clone(args[0])
	case is("java/lang/System", "arraycopy"):
		return t.arraycopy(c)
	case is("java/util/Arrays", "copyOf") && len(args) == 3:
		return t.copyOfRange(c, t.f.Int(0), args[1], args[2])
	case is("java/util/Arrays", "copyOfRange") && len(args) == 4:
		return t.copyOfRange(c, args[1], args[2], args[3])
	case is("java/lang/reflect/Array", "newArray"):
		return t.newArrayOf(c, args[0], args[1])
	case is("java/lang/Thread", "currentThread"):
		return t.loadThread(layout.ThreadCurrent, c.method.Holder.Get(), ssa.FlagNonNull)
	case is("java/lang/Thread", "currentCarrierThread"):
		return t.loadThread(layout.ThreadCarrier, c.method.Holder.Get(), ssa.FlagNonNull)
	case is("java/lang/Thread", "scopedValueCache"):
		return t.loadThread(layout.ThreadScopedValues, t.arrayClass(bytecode.Ref), 0)
	case is("java/lang/Thread", "ensureMaterializedForStackWalk"), class == "java/lang/VirtualThread" && strings.HasPrefix(name, "notifyJvmti"):
		return t.void()
	case is("java/lang/ref/Reference", "reachabilityFence"):
		if !args[0].IsNull() {
			t.b.Op(ssa.OpKeepAlive, ssa.Void, args[0])
		}
		return t.void()
	case is("java/lang/ref/Reference", "refersTo0"):
		referent := t.loadField(args[0], c.method.Holder.Get().DeclaredField("referent"))
		return t.b.Compare(ssa.Test{Cond: ssa.Eq, X: referent, Y: args[1]})
	case is("jdk/internal/reflect/Reflection", "getCallerClass"):
		return t.callerClass()
	case is("jdk/internal/util/Preconditions", "checkIndex"):
		return t.checkIndex(c, args[0], args[1], func() *ssa.Value { return args[0] })
	case is("java/lang/String", "checkIndex"):
		return t.checkIndex(c, args[0], args[1], t.void)
	case is("java/lang/StringLatin1", "charAt"):
		t.guard(t.notNull(args[0]), ssa.ReasonNone)
		return t.checkIndex(c, args[1], t.length(args[0]), func() *ssa.Value {
			return t.b.With(ssa.OpAnd, t.loadElement(args[0], args[1], ssa.Byte), 0xff)
		})
	case is("java/lang/StringUTF16", "getChar"), is("java/lang/StringUTF16", "putChar"):
		return t.accessWideChar(args)
	case is("java/lang/invoke/MethodHandleImpl", "isCompileConstant"):
		return t.truth(args[0].Op.IsConstant())
	case is("java/lang/invoke/MethodHandleImpl", "profileBoolean"):
		return args[0]
	}
	return nil
}

// loadThread loads a reference from the current thread's record. Only the current Thread stays the same across a call,
// and not even that under the methods of VirtualThread, which switch it.
func (t *Translator) loadThread(offset uintptr, class *layout.Class, flags ssa.Flags) *ssa.Value {
	v := t.b.New(ssa.OpLoadThread, ssa.Ref)
	v.Mem, v.Aux, v.Class, v.Flags = ssa.Ref, int64(offset), symbolOf(class), flags
	for a := t.a; a != nil; a = a.caller {
		if offset != layout.ThreadCurrent || nameOf(a.method.Holder.Get()) == "java/lang/VirtualThread" {
			v.Alias = ssa.AliasAny
		}
	}
	return t.b.Emit(v)
}

// callerClass returns the class that called the current method, if that has been inlined into it, and otherwise nil.
func (t *Translator) callerClass() *ssa.Value {
	if !t.a.method.Is(layout.MethodCallerSensitive) {
		return nil
	}
	for a := t.a.caller; a != nil; a = a.caller {
		if !a.method.IsReflectionFrame() {
			return t.mirror(a.method.Holder.Get())
		}
	}
	return nil
}

func (t *Translator) truth(holds bool) *ssa.Value {
	if holds {
		return t.f.Int(1)
	}
	return t.f.Int(0)
}

// A shortcut is the usual case of an intrinsic. The other cases deoptimise, or once they have occurred call the method.
type shortcut struct {
	*Translator
	call   call
	guards bool
	misses []outcome
}

func (t *Translator) shortcut(c call) shortcut {
	return shortcut{Translator: t, call: c, guards: !t.lost(ssa.ReasonIntrinsic)}
}

// need goes on only if the test holds.
func (s *shortcut) need(test ssa.Test) {
	test, answer := s.b.Decide(test)
	switch {
	case answer == ssa.Yes:
	case s.guards && answer == ssa.Maybe:
		s.b.Guard(test, ssa.ReasonIntrinsic, s.state())
	default:
		const usual = 0.99
		s.f.Folded = s.f.Folded && answer == ssa.Maybe
		hit, miss := s.b.Branch(test, usual)
		s.misses = append(s.misses, outcome{block: miss})
		s.b.Resume(hit)
	}
}

// finish returns the result of the call, given that of the usual case.
func (s *shortcut) finish(result *ssa.Value) *ssa.Value {
	if len(s.misses) == 0 {
		return result
	}
	results := s.suspend(nil, result)
	s.gather(s.misses)
	if called := s.emitCall(ssa.OpCall, s.call); called != nil {
		result = called
	}
	if merged := s.gather(s.suspend(results, result)); merged != nil {
		return merged
	}
	return result
}

func isObjectConstructor(m *layout.Method) bool {
	return m.Holder.Get() == layout.MemoryOf(m).Globals().ObjectClass.Get() && m.Name.Get().String() == "<init>"
}

func (t *Translator) hasOwnEntry(m *layout.Method) bool {
	return t.request.HasOwnEntry != nil && t.request.HasOwnEntry(m)
}

// registerFinalizer does the work of Object's constructor.
func (t *Translator) registerFinalizer(object *ssa.Value) {
	register := func() {
		t.mayEscape(object)
		v := t.service(layout.ServiceFinalizable, ssa.Void, object)
		v.State = t.callState(t.a)
		t.throwing(v, false)
	}
	if class, exact := t.classOf(object); !exact {
		t.rarely(t.hasBits(t.loadClass(object), layout.ClassTraitsOffset, int64(layout.ClassFinalizable)), register)
	} else if class.Is(layout.ClassFinalizable) {
		register()
	}
}

// hasBits returns the test that a 16-bit field of a record has any of the bits.
func (t *Translator) hasBits(link *ssa.Value, offset uintptr, bits int64) ssa.Test {
	return ssa.Test{Cond: ssa.Ne, X: t.b.With(ssa.OpAnd, t.loadRecord(link, offset, ssa.Char), bits), Y: t.f.Int(0)}
}

func (t *Translator) identityHash(c call) *ssa.Value {
	s := shortcut{Translator: t, call: c}
	s.need(t.notNull(c.args[0]))
	mark := t.b.New(ssa.OpLoadField, ssa.Int, c.args[0])
	mark.Mem, mark.Aux, mark.Alias = ssa.Int, layout.ObjectMark, ssa.AliasAny
	hash := t.b.With(ssa.OpUShr, t.b.Emit(mark), layout.MarkHashShift)
	s.need(ssa.Test{Cond: ssa.Ne, X: hash, Y: t.f.Int(0)})
	return s.finish(hash)
}

func (t *Translator) checkIndex(c call, index, length *ssa.Value, result func() *ssa.Value) *ssa.Value {
	s := t.shortcut(c)
	s.need(t.notNegative(length))
	s.need(ssa.Test{Cond: ssa.Below, X: index, Y: length})
	return s.finish(result())
}

// accessWideChar loads, or with a third argument stores, a char in a byte[]. The caller has checked the index.
func (t *Translator) accessWideChar(args []*ssa.Value) *ssa.Value {
	t.guard(t.notNull(args[0]), ssa.ReasonNone)
	v := t.b.New(ssa.OpLoadElement, ssa.Int, args...)
	if len(args) == 3 {
		v.Op, v.Type = ssa.OpStoreElement, ssa.Void
	}
	v.Mem, v.Alias = ssa.Char, ssa.ElementAlias(ssa.Byte)
	if result := t.b.Emit(v); len(args) == 2 {
		return result
	}
	return t.void()
}

func (t *Translator) classIntrinsic(name string, c call) *ssa.Value {
	switch name {
	case "isInstance":
		return t.b.Compare(ssa.Test{Cond: ssa.Instance, X: c.args[1], Y: t.mirrored(c.args[0])})
	case "cast":
		s := t.shortcut(c)
		if link := t.mirrored(c.args[0]); link.Sym != symbolOf(t.globals().ObjectClass.Get()) {
			s.need(ssa.Test{Cond: ssa.Castable, X: c.args[1], Y: link})
		}
		return s.finish(c.args[1])
	case "isInterface", "isArray", "isPrimitive", "isHidden", "getComponentType", "isAssignableFrom":
		if link := t.knownClassLink(c.args[0]); link != nil && link.Op == ssa.OpConstClass {
			return t.constantClassQuery(name, t.world.class(link.Sym), c)
		}
	}
	switch name {
	case "isInterface":
		return t.b.Compare(t.hasBits(t.mirrored(c.args[0]), layout.ClassAccess, int64(layout.AccInterface)))
	case "getModifiers":
		return t.loadRecord(t.mirrored(c.args[0]), layout.ClassModifiers, ssa.Char)
	case "isPrimitive":
		return t.b.Compare(t.hasBits(t.mirrored(c.args[0]), layout.ClassTraitsOffset, int64(layout.ClassPrimitive)))
	case "isArray":
		return t.b.Compare(ssa.Test{Cond: ssa.Ne, X: t.loadRecord(t.mirrored(c.args[0]), layout.ClassElement, ssa.Int), Y: t.f.Int(0)})
	}
	return nil
}

func (t *Translator) constantClassQuery(name string, class *layout.Class, c call) *ssa.Value {
	switch name {
	case "isInterface":
		return t.truth(class.IsInterface())
	case "isArray":
		return t.truth(class.IsArray())
	case "isPrimitive":
		return t.truth(class.Is(layout.ClassPrimitive))
	case "isHidden":
		return t.truth(class.Is(layout.ClassHidden))
	case "getComponentType":
		if class.Shape == layout.ShapeRefArray {
			return t.mirror(class.Element.Get())
		}
	case "isAssignableFrom":
		if other := t.knownClassLink(c.args[1]); other != nil {
			return t.b.Compare(ssa.Test{Cond: ssa.Subclass, X: other, Y: t.classLink(class)})
		}
	}
	return nil
}
