package foreign

import (
	"cortado/backend/amd64/foreign"
	"cortado/runtime/layout"
	"cortado/runtime/libc"
	"cortado/runtime/thread"
)

// registers is the state at an upcall and its return, on the C stack.
type registers struct {
	general [layout.NumRegisters]uint64
	vector  [8][2]uint64
	stack   libc.Address // of the first stack argument
	buffer  uint64       // the address of the return buffer, which is an upcall's only placeholder
}

const storageClass = "jdk/internal/foreign/abi/VMStorage"

var (
	storageType  = thread.Field[int8]{Class: storageClass, Name: "type"}
	storageIndex = thread.Field[int32]{Class: storageClass, Name: "indexOrOffset"}
)

func storagesOf(t *thread.Thread, array *layout.Object) []foreign.Storage {
	storages := make([]foreign.Storage, array.Len())
	for i := range storages {
		storages[i].Kind = foreign.Nowhere
		if o := array.At(i); o != nil {
			storages[i] = foreign.Storage{Kind: foreign.StorageKind(storageType.Get(t, o)), Index: storageIndex.Get(t, o)}
		}
	}
	return storages
}

func (r *registers) at(s foreign.Storage) *uint64 {
	switch s.Kind {
	case foreign.InGeneral:
		return &r.general[s.Index]
	case foreign.InVector:
		return &r.vector[s.Index][0]
	case foreign.OnStack:
		return libc.Pointer[uint64](r.stack + libc.Address(s.Index))
	default:
		return &r.buffer
	}
}

// loadResults moves the results from a return buffer to their registers.
func (r *registers) loadResults(results []foreign.Storage, buffer libc.Address) {
	for _, s := range results {
		*r.at(s) = *libc.Pointer[uint64](buffer)
		buffer += libc.Address(s.Size())
	}
}

func addressOfUpcall() uintptr
