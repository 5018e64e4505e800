package class

import (
	"strings"

	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

// This file holds what loading must know of particular JDK classes.

const (
	javaBase            = "java.base"
	objectClass         = "java/lang/Object"
	mirrorClass         = "java/lang/Class"
	loaderClass         = "java/lang/ClassLoader"
	moduleClass         = "java/lang/Module"
	cloneableClass      = "java/lang/Cloneable"
	referenceClass      = "java/lang/ref/Reference"
	invokePackage       = "java/lang/invoke/"
	memberNameClass     = invokePackage + "MemberName"
	methodHandleClass   = invokePackage + "MethodHandle"
	varHandleClass      = invokePackage + "VarHandle"
	contendedAnnotation = "Ljdk/internal/vm/annotation/Contended;"
	stableAnnotation    = "Ljdk/internal/vm/annotation/Stable;"
	objectDescriptor    = "Ljava/lang/Object;"
)

// An injectedField is one that the VM adds to a JDK class. Its name is one that no class file can use.
type injectedField struct{ name, descriptor string }

func injectedFields(class string) []injectedField {
	switch class {
	case mirrorClass:
		return []injectedField{{"vm/domain", objectDescriptor}, {"vm/signers", objectDescriptor}, {"vm/failure", objectDescriptor}}
	case loaderClass:
		return []injectedField{{"vm/record", "I"}, {"vm/kept", objectDescriptor}}
	case moduleClass:
		return []injectedField{{"vm/record", "I"}}
	case memberNameClass, invokePackage + "ResolvedMethodName":
		return []injectedField{{"vm/target", "I"}}
	case "jdk/internal/vm/StackChunk":
		return []injectedField{{"vm/words", objectDescriptor}, {"vm/refs", objectDescriptor}}
	}
	return nil
}

func (s *System) findFields(t *thread.Thread) {
	offset := func(class, field string) uint32 { return s.BootClass(t, class).DeclaredField(field).Offset }
	ref := func(class, field string) layout.RefOffset { return layout.RefOffset(offset(class, field)) }
	g := s.globals
	g.StringValue, g.StringCoder = ref("java/lang/String", "value"), layout.Offset[int8](offset("java/lang/String", "coder"))
	g.ReferenceReferent, g.ReferenceDiscovered = ref(referenceClass, "referent"), ref(referenceClass, "discovered")
	g.MemberTarget = layout.Offset[int32](offset(memberNameClass, "vm/target"))
	s.tables.Fields = layout.JDKFields{
		MirrorLoader: ref(mirrorClass, "classLoader"), MirrorModule: ref(mirrorClass, "module"),
		MirrorComponent: ref(mirrorClass, "componentType"), MirrorData: ref(mirrorClass, "classData"),
		MirrorDomain: ref(mirrorClass, "vm/domain"), MirrorFailure: ref(mirrorClass, "vm/failure"),
		LoaderRecord: layout.Offset[int32](offset(loaderClass, "vm/record")), LoaderKept: ref(loaderClass, "vm/kept"),
		LoaderUnnamedModule: ref(loaderClass, "unnamedModule"), LoaderParent: ref(loaderClass, "parent"),
		ModuleRecord: layout.Offset[int32](offset(moduleClass, "vm/record")), ModuleLoader: ref(moduleClass, "loader"),
	}
	if fields := &s.tables.Fields; s.vm.Release.MirrorHoldsFacts {
		fields.MirrorDomain = ref(mirrorClass, "protectionDomain")
		fields.MirrorModifiers = layout.Offset[uint16](offset(mirrorClass, "modifiers"))
		fields.MirrorPrimitive = layout.Offset[bool](offset(mirrorClass, "primitive"))
	}
}

// bootTraits returns the traits that a boot class has because of its name.
func bootTraits(class string) layout.ClassTraits {
	switch class {
	case cloneableClass:
		return layout.ClassCloneable
	case "jdk/internal/reflect/MagicAccessorImpl":
		return layout.ClassUnchecked
	case "java/lang/String", "java/lang/Boolean", "java/lang/Byte", "java/lang/Character", "java/lang/Short",
		"java/lang/Integer", "java/lang/Long", "java/lang/Float", "java/lang/Double":
		return layout.ClassTrustedFinals
	}
	if strings.HasPrefix(class, invokePackage) || strings.HasPrefix(class, "java/util/concurrent/atomic/") && strings.HasSuffix(class, "UpdaterImpl") {
		return layout.ClassTrustedFinals
	}
	return 0
}

func bootShape(class string, inherited layout.Shape) layout.Shape {
	switch class {
	case mirrorClass:
		return layout.ShapeMirror
	case "java/lang/ref/SoftReference":
		return layout.ShapeSoft
	case referenceClass, "java/lang/ref/WeakReference":
		return layout.ShapeWeak
	case "java/lang/ref/FinalReference":
		return layout.ShapeFinal
	case "java/lang/ref/PhantomReference":
		return layout.ShapePhantom
	}
	return inherited
}

func annotationTrait(annotation string) layout.MethodTraits {
	switch annotation {
	case "Ljdk/internal/vm/annotation/Hidden;":
		return layout.MethodHidden
	case "Ljdk/internal/reflect/CallerSensitive;":
		return layout.MethodCallerSensitive
	case "Ljdk/internal/vm/annotation/ForceInline;":
		return layout.MethodForceInline
	case "Ljdk/internal/vm/annotation/DontInline;":
		return layout.MethodDontInline
	case "Ljava/lang/invoke/LambdaForm$Compiled;":
		return layout.MethodLambdaForm
	case "Ljdk/internal/vm/annotation/IntrinsicCandidate;":
		return layout.MethodIntrinsic
	case "Ljdk/internal/vm/annotation/ReservedStackAccess;":
		return layout.MethodReservedStack
	}
	return 0
}

func roleOf(loader *layout.Class) layout.LoaderRole {
	if loader.Loader.Get().Role == layout.LoaderBoot {
		switch loader.Name.Get().String() {
		case "jdk/internal/loader/ClassLoaders$PlatformClassLoader":
			return layout.LoaderPlatform
		case "jdk/internal/loader/ClassLoaders$AppClassLoader":
			return layout.LoaderApplication
		case "jdk/internal/reflect/DelegatingClassLoader":
			return layout.LoaderReflection
		}
	}
	return layout.LoaderCustom
}

func isPrivilegedCall(class, method string) bool {
	return method == "executePrivileged" && class == "java/security/AccessController"
}

// guarded reports whether there is a security manager.
func (s *System) guarded() bool {
	return s.vm.Release.SecurityManager && s.tables.Fields.SecurityManager.Get(s.tables.System.Get().MirrorObject()) != nil
}
