package layout

import "unsafe"

// A JNIEnv is what C code knows of a thread. It is outside the reservation, and the thread's local references follow it.
//
// A jobject is the address of a Ref: a local or global reference, an argument's slot in an exit frame, or Class.Mirror.
type JNIEnv struct {
	Functions   uintptr // the function table, where C looks for it
	Thread      uintptr // the thread's record
	Stopping    uintptr // the futex that is 1 while the world is stopping
	Targets     uintptr // the C function of each bound method, by the low bits of Method.Native
	StackBottom uintptr
	Top         uintptr // the first free local reference
	Hole        uintptr // a local reference that was deleted last, and may be free
	Pending     Ref     // the exception
	Critical    int32   // how many arrays C is using in place; meanwhile the thread keeps hold of the VM
}

// Offsets within a JNIEnv.
const (
	JNIEnvFunctions   = unsafe.Offsetof(JNIEnv{}.Functions)
	JNIEnvThread      = unsafe.Offsetof(JNIEnv{}.Thread)
	JNIEnvStopping    = unsafe.Offsetof(JNIEnv{}.Stopping)
	JNIEnvTargets     = unsafe.Offsetof(JNIEnv{}.Targets)
	JNIEnvStackBottom = unsafe.Offsetof(JNIEnv{}.StackBottom)
	JNIEnvTop         = unsafe.Offsetof(JNIEnv{}.Top)
	JNIEnvPending     = unsafe.Offsetof(JNIEnv{}.Pending)
	JNIEnvCritical    = unsafe.Offsetof(JNIEnv{}.Critical)
)

// Among the local references, these mark where a native method and PushLocalFrame began. No object has such a Ref.
const (
	LocalsOfMethod Ref = 1
	LocalsOfFrame  Ref = 2
)

// A JNICall is a call of a JNI function, on the C stack. It begins as the register save area of a va_list does.
type JNICall struct {
	Integers [6]uint64
	Floats   [8][2]uint64
	Stack    uintptr // the arguments beyond the registers
	Function uint64  // its number
	Result   uint64
}

// Offsets within a JNICall.
const (
	JNICallFloats   = unsafe.Offsetof(JNICall{}.Floats)
	JNICallStack    = unsafe.Offsetof(JNICall{}.Stack)
	JNICallFunction = unsafe.Offsetof(JNICall{}.Function)
	JNICallResult   = unsafe.Offsetof(JNICall{}.Result)
	JNICallSize     = unsafe.Sizeof(JNICall{})
)

// JNIFieldShift is where a jfieldID keeps its offset: within the object or, for a static field, within the reservation.
// The low half is the field's link.
const JNIFieldShift = 32
