// Package native binds the JDK's native methods to Go functions, which its subpackages hold by JDK package.
//
// A native is a function with one or more directives:
//
//	//cortado:native java/lang/Object.hashCode()I
//	func objectHashCode(t *thread.Thread, this *layout.Object) int32
//
// The first parameter may be the thread. The receiver follows if the function wants it, then every parameter of the
// descriptor; a function that needs none of these may leave them all out. The types are bool, int8, uint16, int16, int32,
// int64, float32 and float64, or any named type with one of those underneath that is declared in the same package; also int for an
// int, libc.Address for a long, and posix.FD for a FileDescriptor parameter. A
// reference is one of:
//
//	*layout.Object   stale after a safepoint; nil for null
//	thread.Handle    follows the object; may hold null
//	string           a String, in UTF-8; null throws NullPointerException
//	*layout.Class    the class that a java.lang.Class stands for; nil for null
//
// All four may be results too. "go generate ./runtime/native" checks each signature against its descriptor and writes
// the tables. A method with no native is looked for in JNI libraries, and then throws UnsatisfiedLinkError.
package native

//go:generate go run ./gen
