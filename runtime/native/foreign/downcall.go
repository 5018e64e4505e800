package foreign

import (
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/ebitengine/purego"

	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
	"cortado/runtime/libc"
	"cortado/runtime/thread"
)

// A downcall is how a NativeEntryPoint calls C.
type downcall struct {
	arguments, results []storage
	stackBytes         uint64
	result             bytecode.Kind
	buffered           bool // the results go to the return buffer
	capturesErrno      bool
	critical           bool // the VM stays held, so arrays may be passed
}

// downcalls holds them by the number that the JDK takes for a stub's address.
type downcalls struct {
	sync.Map
	count atomic.Int64
}

var (
	entryPointNumber = thread.Field[int64]{Class: "jdk/internal/foreign/abi/NativeEntryPoint", Name: "downcallStubAddress"}
	typeResult       = thread.RefField{Class: "java/lang/invoke/MethodType", Name: "rtype"}
	errnoLocation    = libc.Function{Name: "__errno_location"}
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
func makeDowncall(t *thread.Thread, methodType, _, arguments, results *layout.Object, buffered bool, captured int32, transition bool) int64 {
	const alignment = 16
	d := &downcall{
		arguments: storagesOf(t, arguments), results: storagesOf(t, results), result: typeResult.Get(t, methodType).Mirrored().ElementKind,
		buffered: buffered, capturesErrno: captured != 0, critical: !transition,
	}
	for _, s := range d.arguments {
		if s.kind == onStack {
			d.stackBytes = max(d.stackBytes, uint64(s.index+alignment)&^(alignment-1))
		}
	}
	all := thread.State[downcalls](t.VM)
	number := all.count.Add(1)
	all.Store(number, d)
	return number
}

//cortado:native jdk/internal/foreign/abi/NativeEntryPoint.freeDowncallStub0(J)Z
func freeDowncall(t *thread.Thread, number int64) bool {
	_, known := thread.State[downcalls](t.VM).LoadAndDelete(number)
	return known
}

// LinkToNative runs MethodHandle.linkToNative, whose last argument is the NativeEntryPoint.
func LinkToNative(t *thread.Thread, m *layout.Method, a thread.Arguments) thread.Value {
	found, _ := thread.State[downcalls](t.VM).Load(entryPointNumber.Get(t, a.Slot(int(m.ArgumentSlots)-1).Object(t)))
	d := found.(*downcall)
	r := &registers{stackBytes: d.stackBytes}
	if d.stackBytes > 0 {
		r.stack = libc.Malloc(int64(d.stackBytes))
		defer libc.Free(r.stack)
	}
	d.place(t, r, m, a)
	call := func() {
		if d.capturesErrno {
			r.errno = libc.Address(errnoLocation.Call())
		}
		purego.SyscallN(addressOfDowncall(), uintptr(unsafe.Pointer(r)))
	}
	if d.critical {
		call()
	} else {
		t.Blocking(call)
	}
	if d.capturesErrno {
		*libc.Pointer[int32](libc.Address(r.places[capturedState])) = int32(r.errno)
	}
	switch {
	case d.buffered:
		for register, stored := range r.eachResult(d.results, libc.Address(r.places[returnBuffer])) {
			copy(stored, register)
		}
	case len(d.results) > 0:
		return thread.Value(*r.at(d.results[0])).Narrow(d.result)
	}
	return 0
}

// place moves the arguments. An array is followed by an offset, and the two make one address.
func (d *downcall) place(t *thread.Thread, r *registers, m *layout.Method, a thread.Arguments) {
	slot, i := 0, 0
	var last *uint64
	for kind := range bytecode.ParameterKinds(m.Descriptor.Get().String()) {
		if i == len(d.arguments) {
			return
		}
		slot += kind.Slots()
		value, s := a.Slot(slot-1), d.arguments[i]
		switch i++; {
		case s.kind == nowhere:
			*last += uint64(value)
		case kind == bytecode.Ref:
			last = r.at(s)
			*last = uint64(uintptr(unsafe.Pointer(value.Object(t))))
		default:
			*r.at(s) = uint64(value)
		}
	}
}
