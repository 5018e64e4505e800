package intrinsic

import "cortado/backend/amd64/masm"

type emitter = func(*generator)

// find returns the routine for a method that is native or an @IntrinsicCandidate, or nil.
func find(class, name, descriptor string, _ masm.Features) emitter {
	switch class {
	case "java/lang/Class":
		return classRoutine(name)
	case "jdk/internal/misc/Unsafe":
		return unsafeRoutine(name, descriptor)
	}
	return coreRoutine(class + "." + name)
}

// coreRoutine has the routines that need no particular processor, for methods that have no overloads.
func coreRoutine(key string) emitter {
	switch key {
	case "java/lang/Object.getClass":
		return (*generator).getClass
	case "java/lang/Object.hashCode", "java/lang/System.identityHashCode":
		return (*generator).identityHash
	case "java/lang/Object.clone":
		return (*generator).clone
	case "java/lang/System.arraycopy":
		return (*generator).arraycopy
	case "java/lang/Thread.currentThread", "java/lang/Thread.currentCarrierThread":
		return (*generator).currentThread
	case "java/lang/reflect/Array.newArray":
		return (*generator).newArray
	case "java/lang/reflect/Array.getLength":
		return (*generator).arrayLength
	case "java/lang/ref/Reference.refersTo0", "java/lang/ref/PhantomReference.refersTo0":
		return (*generator).refersTo
	case "java/lang/Float.floatToRawIntBits", "java/lang/Float.intBitsToFloat",
		"java/lang/Double.doubleToRawLongBits", "java/lang/Double.longBitsToDouble":
		return (*generator).lastArgument
	case "java/lang/Math.sqrt", "java/lang/StrictMath.sqrt":
		return (*generator).squareRoot
	}
	return nil
}
