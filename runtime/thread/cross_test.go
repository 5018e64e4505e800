package thread

import (
	"runtime"
	"sync"
	"testing"

	"cortado/runtime/heap"
	"cortado/runtime/layout"
	"cortado/runtime/options"
	"cortado/runtime/release"
)

func newTestVM(t testing.TB) *VM {
	t.Helper()
	memory, err := layout.Reserve()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(memory.Release)
	o := options.New()
	objects, err := heap.New(memory, heap.ConfigFrom(o))
	if err != nil {
		t.Fatal(err)
	}
	vm, err := NewVM(memory, objects, o)
	if err != nil {
		t.Fatal(err)
	}
	vm.Release = release.Of(17)
	return vm
}

func runThread(t testing.TB, vm *VM, body func(*Thread)) {
	thread, err := vm.NewThread(0)
	if err == nil {
		defer thread.Close()
		err = thread.Run(func() { body(thread) })
	}
	if err != nil {
		t.Error(err)
	}
}

// exitStub returns the machine code of a service's exit stub.
func exitStub(s layout.Service) []byte {
	const routine = layout.ThreadExitRoutine
	return []byte{
		0x55, 0x48, 0x89, 0xe5, 0x6a, byte(s), // push rbp; mov rbp, rsp; push s
		0x41, 0xff, 0xa6, byte(routine), byte(routine >> 8), 0, 0, // jmp [r14+routine]
	}
}

// methodAt returns a static method of slots ints, whose entry is code at an offset among the stubs.
func methodAt(vm *VM, offset uintptr, slots uint8, code []byte) *layout.Method {
	start := layout.StubsStart + offset
	copy(vm.Memory.Bytes(start, start+uintptr(len(code))), code)
	m := layout.New[layout.Method](vm.Memory.NewArena())
	m.Access, m.ArgumentSlots = layout.AccStatic, slots
	m.SetEntryPoint(layout.CodeOffset(start))
	return m
}

// The recursion makes Go move the goroutine's stack, and collect, while Java frames are live.
func TestCallsNestThroughGoWithRegisterAndStackArguments(t *testing.T) {
	vm := newTestVM(t)
	const slots, depth = 10, 500
	m := methodAt(vm, 0, slots, exitStub(layout.ServiceNative))
	vm.Services[layout.ServiceNative] = func(thread *Thread, frame *layout.ExitFrame) {
		a := ArgumentsOf(frame, m)
		sum, next := a.Slot(slots-1), make([]Value, slots)
		for i := range next {
			next[i] = a.Slot(i)
		}
		if next[0]%100 == 0 {
			runtime.GC()
		}
		if next[0]--; next[0] > 0 {
			sum += thread.Call(m, next...)
		}
		frame.Registers[layout.ResultRegister] = uint64(sum + a.Slot(slots-2))
	}
	runThread(t, vm, func(thread *Thread) {
		if got := thread.Call(m, depth, 0, 0, 0, 0, 0, 0, 0, 1000, 7); got != depth*1007 {
			t.Errorf("got %d, want %d", got, depth*1007)
		}
	})
}

func TestNullFaultBecomesAService(t *testing.T) {
	vm := newTestVM(t)
	vm.Globals.Exits[layout.ServiceNullFault] = methodAt(vm, 0, 0, exitStub(layout.ServiceNullFault)).EntryPoint()
	m := methodAt(vm, 64, 1, []byte{0x41, 0x8b, 0x44, 0xff, 0x08, 0xc3}) // mov eax, [r15+rdi*8+8]; ret
	const length = 5
	vm.Services[layout.ServiceNullFault] = func(_ *Thread, frame *layout.ExitFrame) {
		frame.Registers[layout.ResultRegister] = uint64(vm.Memory.CodeOffsetOf(frame.ReturnPC) - m.EntryPoint())
		frame.ReturnPC += length - 1
	}
	runThread(t, vm, func(thread *Thread) {
		if got := thread.Call(m, Ref(nil)); got != 1 {
			t.Errorf("the return address is %d past the load, want 1", got)
		}
	})
}

func TestMonitorExcludesWhileTheWorldStops(t *testing.T) {
	vm := newTestVM(t)
	lock := vm.Heap.AllocatePinned(layout.HeaderSize)
	const threads, rounds = 6, 20_000
	var group sync.WaitGroup
	count := 0
	for range threads {
		group.Go(func() {
			runThread(t, vm, func(thread *Thread) {
				for i := range rounds {
					thread.EnterMonitor(lock)
					thread.EnterMonitor(lock)
					before := count
					if i%1000 == 0 {
						thread.StopTheWorld(func() {})
					}
					thread.ExitMonitor(lock)
					count = before + 1
					thread.ExitMonitor(lock)
					thread.Poll()
				}
			})
		})
	}
	group.Wait()
	if mark := lock.Mark.Load(); count != threads*rounds || mark&layout.MarkLocked != 0 {
		t.Errorf("count %d, want %d; mark %#x", count, threads*rounds, mark)
	}
}

func BenchmarkService(b *testing.B) {
	vm := newTestVM(b)
	methodAt(vm, 0, 0, exitStub(layout.ServicePoll))
	// again: call the stub; dec rdi; jnz again; ret
	loop := methodAt(vm, 64, 1, []byte{0xe8, 0xbb, 0xff, 0xff, 0xff, 0x48, 0xff, 0xcf, 0x75, 0xf6, 0xc3})
	runThread(b, vm, func(thread *Thread) { thread.Call(loop, Value(b.N)) })
}
