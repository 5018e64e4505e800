package thread

import (
	"sync/atomic"

	"cortado/frontend/bytecode"
	"cortado/runtime/heap"
	"cortado/runtime/layout"
)

// allocate returns zeroed memory for an object, collecting if it must.
func (t *Thread) allocate(size uintptr) *layout.Object {
	record := t.Record
	if top := record.AllocTop + uint64(size>>layout.RefShift); top <= record.AllocEnd {
		o := t.VM.Memory.Object(layout.Ref(record.AllocTop))
		record.AllocTop = top
		return o
	}
	for {
		collections := t.VM.world.collections.Load()
		if o := t.VM.Heap.Allocate(record, size); o != nil {
			return o
		}
		if t.exhausted || !t.collect(heap.Request{Cause: heap.CauseAllocation, Size: size}, collections) {
			break
		}
	}
	var o *layout.Object
	if t.overdraws {
		o = t.VM.Heap.Overdraw(record, size)
	}
	if o == nil {
		t.ThrowOutOfMemory("Java heap space")
	}
	return o
}

// TryOverdrawing is Try for work that makes small objects which the program believes it has already. They may take the
// heap a little past its limit.
func (t *Thread) TryOverdrawing(work func()) *layout.Object {
	t.overdraws = true
	defer func() { t.overdraws = false }()
	return t.Try(work)
}

// AllocatePinned returns zeroed memory for an object that never moves. The caller gives it a class before the next safepoint.
func (t *Thread) AllocatePinned(size uintptr) (o *layout.Object) {
	t.unloadUntil(func() bool {
		o = t.VM.Heap.AllocatePinned(size)
		return o != nil
	})
	return o
}

// MakeRoomForClass unloads classes if the metadata has grown, and throws OutOfMemoryError if it stays at its limit.
func (t *Thread) MakeRoomForClass() {
	if t.VM.Heap.WantsUnloading() {
		t.Collect(heap.CauseMetadata)
	}
	t.unloadUntil(t.VM.Heap.HasMetadataRoom)
}

func (t *Thread) unloadUntil(enough func() bool) {
	for _, cause := range [...]heap.Cause{heap.CauseMetadata, heap.CauseLastResort} {
		if enough() {
			return
		}
		t.Collect(cause)
	}
	if !enough() {
		t.ThrowOutOfMemory("Metaspace")
	}
}

// Collect collects garbage.
func (t *Thread) Collect(cause heap.Cause) { t.collect(heap.Request{Cause: cause}, anyCollections) }

const anyCollections = -1

// collect runs the collector, unless another thread has since the count was read, and reports whether there is room.
func (t *Thread) collect(request heap.Request, collections int64) bool {
	vm, room := t.VM, true
	stale := func() bool { return collections != anyCollections && collections != vm.world.collections.Load() }
	t.stopWorldUnless(stale, func() {
		for other := range vm.Threads {
			vm.Heap.Retire(other.Record)
		}
		room = vm.Heap.Collect(request)
		vm.world.collections.Add(1)
		vm.watchForIdleness()
	})
	if vm.HasPendingReferences() {
		vm.dormant.wake()
		vm.pending.Lock(t)
		vm.pending.Broadcast()
		vm.pending.Unlock()
	}
	return room
}

// HasPendingReferences reports whether the collector has found references that the JDK has not taken yet.
func (vm *VM) HasPendingReferences() bool {
	return atomic.LoadUint32((*uint32)(&vm.Globals.Roots[layout.RootPendingReferences])) != 0
}

// AwaitPendingReferences blocks until HasPendingReferences.
func (t *Thread) AwaitPendingReferences() {
	t.VM.pending.Lock(t)
	defer t.VM.pending.Unlock()
	for !t.VM.HasPendingReferences() {
		t.VM.pending.Wait(t)
	}
}

// NewInstance returns a zeroed instance. It neither initialises the class nor runs a constructor.
func (t *Thread) NewInstance(c *layout.Class) *layout.Object {
	o := t.allocate(uintptr(c.InstanceSize))
	o.SetClass(c)
	return o
}

// NewArray returns a zeroed array of the array class c.
func (t *Thread) NewArray(c *layout.Class, length int) *layout.Object {
	if length < 0 {
		t.Throwf("java/lang/NegativeArraySizeException", "%d", length)
	}
	if length > layout.MaxArrayLength {
		t.ThrowOutOfMemory("Requested array size exceeds VM limit")
	}
	o := t.allocate(c.ArraySize(length))
	o.SetClass(c)
	o.SetLen(length)
	return o
}

// NewPrimitiveArray returns a zeroed array of a primitive kind, or an Object[] for bytecode.Ref.
func (t *Thread) NewPrimitiveArray(kind bytecode.Kind, length int) *layout.Object {
	return t.NewArray(t.VM.Globals.ArrayClasses[kind].Get(), length)
}

// NewArrayOf returns an array with a copy of values, which must not be in the Java heap.
func NewArrayOf[T layout.Primitive](t *Thread, kind bytecode.Kind, values []T) *layout.Object {
	array := t.NewPrimitiveArray(kind, len(values))
	copy(layout.Elements[T](array), values)
	return array
}

// NewBytes returns a byte[] with a copy of bytes, which must not be in the Java heap.
func (t *Thread) NewBytes(bytes []byte) *layout.Object { return NewArrayOf(t, bytecode.Byte, bytes) }

// NewFilledArray returns an array of the array class c whose elements come from element, which may reach safepoints.
func (t *Thread) NewFilledArray(c *layout.Class, length int, element func(i int) *layout.Object) *layout.Object {
	outer := t.MarkHandles()
	array, inner := t.Handle(t.NewArray(c, length)), t.MarkHandles()
	for i := range length {
		v := element(i)
		array.Get().SetAt(i, v)
		t.ReleaseHandles(inner)
	}
	t.ReleaseHandles(outer)
	return array.Get()
}

// NewMultiArray returns nested arrays of the array class c, with the given lengths from the outside in.
func (t *Thread) NewMultiArray(c *layout.Class, lengths []int32) *layout.Object {
	for _, length := range lengths {
		if length < 0 {
			return t.NewArray(c, int(length))
		}
	}
	if len(lengths) == 1 {
		return t.NewArray(c, int(lengths[0]))
	}
	return t.NewFilledArray(c, int(lengths[0]), func(int) *layout.Object {
		return t.NewMultiArray(c.Element.Get(), lengths[1:])
	})
}

var registerFinalizer = Method{Class: "java/lang/ref/Finalizer", Name: "register", Descriptor: "(Ljava/lang/Object;)V"}

// Clone returns a shallow copy of o.
func (t *Thread) Clone(o *layout.Object) *layout.Object {
	c, size, held := o.Class(), o.Size(), t.Handle(o)
	clone := t.allocate(size)
	clone.SetClass(c)
	if size > layout.HeaderSize {
		copy(clone.Bytes(layout.HeaderSize, size), held.Get().Bytes(layout.HeaderSize, size))
	}
	if c.Shape != layout.ShapePrimitiveArray {
		clone.Dirty(0, size)
	}
	held.Set(clone)
	if c.Is(layout.ClassFinalizable) {
		registerFinalizer.Call(t, Ref(clone))
	}
	return held.Get()
}

// IdentityHash returns the identity hash of o, giving it one if it has none. It is no safepoint.
func (t *Thread) IdentityHash(o *layout.Object) int32 {
	for {
		mark := o.Mark.Load()
		if hash := mark >> layout.MarkHashShift; hash != 0 {
			return int32(hash)
		}
		if t.Record.NextHash%(1<<layout.HashBlockBits) == 0 {
			t.Record.NextHash = (atomic.AddUint32(&t.VM.Globals.HashBlocks, 1) - 1) << layout.HashBlockBits
		}
		t.Record.NextHash++
		o.Mark.CompareAndSwap(mark, mark|layout.MixHash(t.Record.NextHash))
	}
}
