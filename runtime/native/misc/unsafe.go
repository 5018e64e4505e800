package misc

import (
	"slices"
	"time"

	"cortado/runtime/layout"
	"cortado/runtime/libc"
	"cortado/runtime/thread"
)

// Natives are bound by name, and the VM needs no notice that the JDK has started.
//
//cortado:native jdk/internal/misc/Unsafe.registerNatives()V
//cortado:native jdk/internal/misc/ScopedMemoryAccess.registerNatives()V
//cortado:native jdk/internal/perf/Perf.registerNatives()V
//cortado:native jdk/internal/misc/VM.initialize()V
func registerNatives() {}

// memoryAt returns the bytes that Unsafe means by an object and an offset, or by null and an address.
func memoryAt(base *layout.Object, offset, length int64) []byte {
	if base == nil {
		return libc.Address(offset).Bytes(int(length))
	}
	return base.Bytes(uintptr(offset), uintptr(offset+length))
}

//cortado:native jdk/internal/misc/Unsafe.allocateMemory0(J)J
func allocateMemory(t *thread.Thread, size int64) int64 {
	provideAllocator(t)
	return int64(libc.Malloc(size))
}

// provideAllocator lets the thread's later calls of malloc and free stay in generated code.
func provideAllocator(t *thread.Thread) {
	malloc, free := libc.Allocator()
	t.Record.Malloc, t.Record.Free = uintptr(malloc), uintptr(free)
}

//cortado:native jdk/internal/misc/Unsafe.reallocateMemory0(JJ)J
func reallocateMemory(address, size int64) int64 {
	return int64(libc.Realloc(libc.Address(address), size))
}

//cortado:native jdk/internal/misc/Unsafe.freeMemory0(J)V
func freeMemory(t *thread.Thread, address int64) {
	provideAllocator(t)
	libc.Free(libc.Address(address))
}

//cortado:native jdk/internal/misc/Unsafe.setMemory0(Ljava/lang/Object;JJB)V
func setMemory(t *thread.Thread, base *layout.Object, offset, length int64, value int8) {
	bytes := memoryAt(base, offset, length)
	t.Faultable(func() {
		if value == 0 {
			clear(bytes)
			return
		}
		bytes[0] = byte(value) // Unsafe has returned already for a length of zero
		for done := 1; done < len(bytes); done *= 2 {
			copy(bytes[done:], bytes[:done])
		}
	})
}

//cortado:native jdk/internal/misc/Unsafe.copyMemory0(Ljava/lang/Object;JLjava/lang/Object;JJ)V
func copyMemory(t *thread.Thread, source *layout.Object, from int64, target *layout.Object, to, length int64) {
	t.Faultable(func() { copy(memoryAt(target, to, length), memoryAt(source, from, length)) })
}

//cortado:native jdk/internal/misc/Unsafe.copySwapMemory0(Ljava/lang/Object;JLjava/lang/Object;JJJ)V
func copySwapMemory(t *thread.Thread, source *layout.Object, from int64, target *layout.Object, to, length, elementSize int64) {
	copyMemory(t, source, from, target, to, length)
	for element := range slices.Chunk(memoryAt(target, to, length), int(elementSize)) {
		slices.Reverse(element)
	}
}

func checkArray(t *thread.Thread, c *layout.Class) {
	if !c.IsArray() {
		t.Throw("java/lang/IllegalArgumentException", "not an array class")
	}
}

//cortado:native jdk/internal/misc/Unsafe.arrayBaseOffset0(Ljava/lang/Class;)I
func arrayBaseOffset(t *thread.Thread, c *layout.Class) int32 {
	checkArray(t, c)
	return layout.ArrayElements
}

//cortado:native jdk/internal/misc/Unsafe.arrayIndexScale0(Ljava/lang/Class;)I
func arrayIndexScale(t *thread.Thread, c *layout.Class) int32 {
	checkArray(t, c)
	return 1 << c.ElementShift
}

//cortado:native jdk/internal/misc/Unsafe.throwException(Ljava/lang/Throwable;)V
func throwException(t *thread.Thread, exception *layout.Object) { t.ThrowObject(t.NonNull(exception)) }

//cortado:native jdk/internal/misc/Unsafe.getLoadAverage0([DI)I
func getLoadAverage(averages *layout.Object, count int32) int32 {
	return int32(copy(layout.Elements[float64](averages), libc.LoadAverages(int(count))))
}

// park takes milliseconds since the epoch if absolute, and else nanoseconds, with zero for no limit.
//
//cortado:native jdk/internal/misc/Unsafe.park(ZJ)V
func park(t *thread.Thread, absolute bool, when int64) {
	switch {
	case absolute:
		t.Park(thread.Millis(max(when, 0) - time.Now().UnixMilli()))
	case when == 0:
		t.Park(thread.Forever)
	default:
		t.Park(min(time.Duration(when), thread.Forever-1))
	}
}

//cortado:native jdk/internal/misc/Unsafe.unpark(Ljava/lang/Object;)V
func unpark(t *thread.Thread, o *layout.Object) {
	if o == nil {
		return
	}
	if target := t.Find(o); target != nil {
		target.UnparkBy(t)
	}
}

//cortado:native java/util/concurrent/atomic/AtomicLong.VMSupportsCS8()Z
func supportsLongCompareAndSet() bool { return true }

// closeScope reports whether no thread is in the middle of an access through ScopedMemoryAccess. Any such access may
// be to this scope, and the JDK then refuses to close it, so the answer waits a little for them to end.
//
//cortado:native jdk/internal/misc/ScopedMemoryAccess.closeScope0(Ljdk/internal/misc/ScopedMemoryAccess$Scope;Ljdk/internal/misc/ScopedMemoryAccess$Scope$ScopedAccessError;)Z
//cortado:native jdk/internal/misc/ScopedMemoryAccess.closeScope0(Ljdk/internal/foreign/MemorySessionImpl;)Z
func closeScope(t *thread.Thread) bool {
	const attempts = 1000
	for range attempts {
		accessing := false
		t.StopTheWorld(func() {
			for other := range t.VM.Threads {
				accessing = accessing || other != t && inScopedAccess(other)
			}
			if !accessing {
				recheckScopes(t.VM)
			}
		})
		if !accessing {
			return true
		}
	}
	return false
}

//cortado:native jdk/internal/misc/ScopedMemoryAccess.closeScope0(Ljdk/internal/foreign/MemorySessionImpl;Ljdk/internal/misc/ScopedMemoryAccess$ScopedAccessError;)V
func closeScopeOrWait(t *thread.Thread) {
	for !closeScope(t) {
		t.Sleep(time.Millisecond)
	}
}

// recheckScopes deoptimises the threads that are running Java, since a compiled loop may have looked at a scope once
// for all its accesses. Code reads memory again after a native call, so threads that are in one are left alone.
func recheckScopes(vm *thread.VM) {
	for t := range vm.Threads {
		if frame := t.ExitFrame(); frame == nil || frame.Service == layout.ServiceNative {
			continue
		}
		for a := range t.Activations {
			if a.Kind == thread.Compiled {
				t.Redirect(a)
			}
		}
	}
}

// scopedDepth is how far from the top of the stack a scoped access can be.
const scopedDepth = 10

func inScopedAccess(t *thread.Thread) bool {
	depth := 0
	for f := range t.Frames {
		if f.Method.Holder.Get().Name.Get().String() == "jdk/internal/misc/ScopedMemoryAccess" {
			return f.Method.Is(layout.MethodForceInline)
		}
		if depth++; depth == scopedDepth {
			break
		}
	}
	return false
}
