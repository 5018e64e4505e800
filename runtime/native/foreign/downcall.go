package foreign

import (
	"cortado/backend/amd64/foreign"
	"cortado/frontend/bytecode"
	"cortado/runtime/jni"
	"cortado/runtime/layout"
	"cortado/runtime/libc"
	"cortado/runtime/thread"
)

const typeClass = "java/lang/invoke/MethodType"

var (
	typeResult     = thread.RefField{Class: typeClass, Name: "rtype"}
	typeParameters = thread.RefField{Class: typeClass, Name: "ptypes"}
	errnoLocation  = libc.Function{Name: "__errno_location"}
)

// Natives are bound by name.
//
//cortado:native jdk/internal/foreign/abi/NativeEntryPoint.registerNatives()V
//cortado:native jdk/internal/foreign/abi/UpcallLinker.registerNatives()V
//cortado:native jdk/internal/foreign/abi/UpcallStubs.registerNatives()V
func registerNatives() {}

//cortado:native jdk/internal/vm/ForeignLinkerSupport.isSupported0()Z
func isSupported() bool { return true }

//cortado:native jdk/internal/foreign/abi/NativeEntryPoint.makeDowncallStub(Ljava/lang/invoke/MethodType;Ljdk/internal/foreign/abi/ABIDescriptor;[Ljdk/internal/foreign/abi/VMStorage;[Ljdk/internal/foreign/abi/VMStorage;ZIZ)J
func makeDowncall(t *thread.Thread, methodType, _, arguments, results *layout.Object, buffered bool, captured int32, transition bool) libc.Address {
	d := &foreign.Downcall{
		Shape: foreign.Shape{
			Static: true, Parameters: string(append(parameterKinds(t, methodType), bytecode.Ref)), Result: kindOf(typeResult.Get(t, methodType)),
		},
		Arguments: storagesOf(t, arguments), Results: storagesOf(t, results), Buffered: buffered, Critical: !transition,
	}
	if captured != 0 {
		d.ErrnoLocation = uintptr(errnoLocation.Address())
	}
	return jni.DowncallStub(t, d)
}

// Calls of one shape share a stub, so it is kept.
//
//cortado:native jdk/internal/foreign/abi/NativeEntryPoint.freeDowncallStub0(J)Z
func freeDowncall() bool { return true }

func kindOf(mirror *layout.Object) bytecode.Kind {
	if c := mirror.Mirrored(); c.Is(layout.ClassPrimitive) {
		return c.ElementKind
	}
	return bytecode.Ref
}

func parameterKinds(t *thread.Thread, methodType *layout.Object) []bytecode.Kind {
	parameters := typeParameters.Get(t, methodType)
	kinds := make([]bytecode.Kind, parameters.Len())
	for i := range kinds {
		kinds[i] = kindOf(parameters.At(i))
	}
	return kinds
}
