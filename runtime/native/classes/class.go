package classes

import (
	"slices"
	"strings"

	"cortado/frontend/bytecode"
	"cortado/frontend/classfile"
	"cortado/runtime/class"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

const (
	mirrorClass   = "java/lang/Class"
	classNotFound = "java/lang/ClassNotFoundException"
)

var (
	mirrorName    = thread.RefField{Class: mirrorClass, Name: "name"}
	mirrorSigners = thread.RefField{Class: mirrorClass, Name: "vm/signers"}
)

// Natives are bound by name, so there is nothing to register.
//
//cortado:native java/lang/Class.registerNatives()V
//cortado:native java/lang/ClassLoader.registerNatives()V
//cortado:native java/io/ObjectStreamClass.initNative()V
func registerNatives() {}

// internalName returns a binary name as class files spell it.
func internalName(name *layout.Object) string {
	return strings.ReplaceAll(thread.ModifiedUTF8(name), ".", "/")
}

func nonNull(t *thread.Thread, c *layout.Class) *layout.Class {
	if c == nil {
		t.NonNull(nil)
	}
	return c
}

//cortado:native java/lang/Class.forName0(Ljava/lang/String;ZLjava/lang/ClassLoader;Ljava/lang/Class;)Ljava/lang/Class;
func forName(t *thread.Thread, binaryName *layout.Object, initialize bool, loader *layout.Object, caller *layout.Class) *layout.Class {
	s, name := class.Of(t), thread.ModifiedUTF8(t.NonNull(binaryName))
	if strings.Contains(name, "/") {
		t.Throw(classNotFound, name)
	}
	name = strings.ReplaceAll(name, ".", "/")
	var c *layout.Class
	l := s.LoaderOf(t, loader)
	if strings.HasPrefix(name, "[") || classfile.ValidClassName(name) {
		c = s.LoadOrNil(t, l, name)
	}
	if c == nil {
		t.ThrowObject(newClassNotFound.New(t, thread.Ref(t.NewString(name))))
	}
	s.CheckPackageAccess(t, caller, l, c)
	if initialize {
		s.Initialize(t, c)
	}
	return c
}

var newClassNotFound = thread.Method{Class: classNotFound, Name: "<init>", Descriptor: "(Ljava/lang/String;)V"}

//cortado:native java/lang/Class.isInstance(Ljava/lang/Object;)Z
func isInstance(this *layout.Class, o *layout.Object) bool {
	return o != nil && o.Class().IsSubtypeOf(this)
}

//cortado:native java/lang/Class.isAssignableFrom(Ljava/lang/Class;)Z
func isAssignableFrom(t *thread.Thread, this, other *layout.Class) bool {
	return nonNull(t, other).IsSubtypeOf(this)
}

//cortado:native java/lang/Class.isInterface()Z
func isInterface(this *layout.Class) bool { return this.IsInterface() }

//cortado:native java/lang/Class.isArray()Z
func isArray(this *layout.Class) bool { return this.IsArray() }

//cortado:native java/lang/Class.isPrimitive()Z
func isPrimitive(this *layout.Class) bool { return this.Is(layout.ClassPrimitive) }

//cortado:native java/lang/Class.isHidden()Z
func isHidden(this *layout.Class) bool { return this.Is(layout.ClassHidden) }

//cortado:native java/lang/Class.isRecord0()Z
func isRecord(this *layout.Class) bool { return this.Is(layout.ClassRecord) }

//cortado:native java/lang/Class.initClassName()Ljava/lang/String;
func initClassName(t *thread.Thread, this *layout.Class) *layout.Object {
	name := class.Of(t).InternText(t, this.JavaName())
	mirrorName.Set(t, this.MirrorObject(), name)
	return name
}

//cortado:native java/lang/Class.getSuperclass()Ljava/lang/Class;
func getSuperclass(this *layout.Class) *layout.Class {
	if this.IsInterface() {
		return nil
	}
	return this.Super.Get()
}

//cortado:native java/lang/Class.getInterfaces0()[Ljava/lang/Class;
func getInterfaces(t *thread.Thread, this *layout.Class) *layout.Object {
	return class.Of(t).Mirrors(t, slices.Collect(this.DirectInterfaces()))
}

//cortado:native java/lang/Class.getModifiers()I
func getModifiers(this *layout.Class) int32 { return int32(this.Modifiers) }

//cortado:native jdk/internal/reflect/Reflection.getClassAccessFlags(Ljava/lang/Class;)I
func getClassAccessFlags(t *thread.Thread, c *layout.Class) int32 {
	if nonNull(t, c).IsArray() {
		return 0
	}
	return int32(c.Access)
}

//cortado:native java/lang/Class.getSigners()[Ljava/lang/Object;
func getSigners(t *thread.Thread, this *layout.Class) *layout.Object {
	if signers := mirrorSigners.Get(t, this.MirrorObject()); signers != nil {
		return t.Clone(signers)
	}
	return nil
}

//cortado:native java/lang/Class.setSigners([Ljava/lang/Object;)V
func setSigners(t *thread.Thread, this *layout.Class, signers *layout.Object) {
	if !this.IsArray() && !this.Is(layout.ClassPrimitive) {
		mirrorSigners.Set(t, this.MirrorObject(), signers)
	}
}

//cortado:native java/lang/Class.getProtectionDomain0()Ljava/security/ProtectionDomain;
func getProtectionDomain(t *thread.Thread, this *layout.Class) *layout.Object {
	return class.Of(t).DomainOf(this.Innermost())
}

//cortado:native java/lang/Class.getPrimitiveClass(Ljava/lang/String;)Ljava/lang/Class;
func getPrimitiveClass(t *thread.Thread, name string) *layout.Class {
	for kind := bytecode.Void; kind < bytecode.Ref; kind++ {
		if kind.String() == name {
			return class.Of(t).Primitive(kind)
		}
	}
	t.Throw(classNotFound, name)
	return nil
}

//cortado:native java/lang/Class.desiredAssertionStatus0(Ljava/lang/Class;)Z
func desiredAssertionStatus(t *thread.Thread, c *layout.Class) bool {
	return t.VM.Options.Assertions.Enabled(classfile.ToUTF8(c.Name.Get().String()), c.Loader.Get().Role == layout.LoaderBoot)
}

//cortado:native java/io/ObjectStreamClass.hasStaticInitializer(Ljava/lang/Class;)Z
func hasStaticInitializer(t *thread.Thread, c *layout.Class) bool {
	class.Of(t).Initialize(t, nonNull(t, c))
	return class.Initializer(c) != nil
}

//cortado:native java/lang/String.intern()Ljava/lang/String;
func intern(t *thread.Thread, this *layout.Object) *layout.Object { return class.Of(t).Intern(this) }

//cortado:native jdk/internal/misc/Unsafe.shouldBeInitialized0(Ljava/lang/Class;)Z
func shouldBeInitialized(c *layout.Class) bool { return !c.IsInitialized() }

//cortado:native jdk/internal/misc/Unsafe.ensureClassInitialized0(Ljava/lang/Class;)V
func ensureClassInitialized(t *thread.Thread, c *layout.Class) { class.Of(t).Initialize(t, c) }

//cortado:native jdk/internal/misc/Unsafe.allocateInstance(Ljava/lang/Class;)Ljava/lang/Object;
func allocateInstance(t *thread.Thread, c *layout.Class) *layout.Object {
	return class.Of(t).Instantiate(t, nonNull(t, c))
}
