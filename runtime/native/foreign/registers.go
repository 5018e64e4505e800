package foreign

import (
	"unsafe"

	"cortado/runtime/layout"
	"cortado/runtime/libc"
	"cortado/runtime/thread"
)

// registers is the state at a C call or return. Its address is given to C, so it holds no Go pointer.
type registers struct {
	general    [layout.NumRegisters]uint64
	vector     [8][2]uint64
	stack      libc.Address // of the first stack argument
	stackBytes uint64
	places     [numPlaceholders]uint64
	errno      libc.Address // where it is before a downcall, if it is wanted, and its value after
}

// The arguments that are in no register, numbered as in the JDK's StubLocations.
const (
	targetAddress = iota
	returnBuffer
	capturedState
	numPlaceholders
)

// A storage is a VMStorage.
type storage struct {
	kind  storageKind
	index int32 // of a register or placeholder, or in bytes from the first stack argument
}

type storageKind int8

// The kinds, numbered as in the JDK's X64Architecture.
const (
	nowhere storageKind = iota - 1
	inGeneral
	inVector
	_ // x87, which the JDK never asks for
	onStack
	inPlaceholder
)

const storageClass = "jdk/internal/foreign/abi/VMStorage"

var (
	storageType  = thread.Field[int8]{Class: storageClass, Name: "type"}
	storageIndex = thread.Field[int32]{Class: storageClass, Name: "indexOrOffset"}
)

func storagesOf(t *thread.Thread, array *layout.Object) []storage {
	storages := make([]storage, array.Len())
	for i := range storages {
		storages[i].kind = nowhere
		if o := array.At(i); o != nil {
			storages[i] = storage{storageKind(storageType.Get(t, o)), storageIndex.Get(t, o)}
		}
	}
	return storages
}

func (r *registers) at(s storage) *uint64 {
	switch s.kind {
	case inGeneral:
		return &r.general[s.index]
	case inVector:
		return &r.vector[s.index][0]
	case onStack:
		return libc.Pointer[uint64](r.stack + libc.Address(s.index))
	default:
		return &r.places[s.index]
	}
}

// eachResult yields the bytes of each result register and their place in a return buffer.
func (r *registers) eachResult(results []storage, buffer libc.Address) func(func(register, stored []byte) bool) {
	return func(yield func(register, stored []byte) bool) {
		for _, s := range results {
			size := int(unsafe.Sizeof(r.general[0]))
			if s.kind == inVector {
				size = int(unsafe.Sizeof(r.vector[0]))
			}
			if !yield(unsafe.Slice((*byte)(unsafe.Pointer(r.at(s))), size), buffer.Bytes(size)) {
				return
			}
			buffer += libc.Address(size)
		}
	}
}

func addressOfDowncall() uintptr
func addressOfUpcall() uintptr
