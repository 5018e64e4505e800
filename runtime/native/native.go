package native

import (
	"slices"
	"strings"

	"cortado/runtime/jni"
	"cortado/runtime/layout"
	"cortado/runtime/release"
	"cortado/runtime/thread"
)

// Method.Native is a package's index and a native's index within it, plus one, so it is the same in every process of one build.
const packageShift = 16

// Foreign runs the native methods that are not written in Go. Set it through thread.State.
type Foreign struct {
	// Call runs m, or throws UnsatisfiedLinkError.
	Call func(t *thread.Thread, m *layout.Method, a thread.Arguments) thread.Value
}

// Install provides layout.ServiceNative.
func Install(vm *thread.VM) { vm.Services[layout.ServiceNative] = serve }

// Has reports whether there is a native for a release's method, named by a key such as java/lang/Object.hashCode()I.
func Has(r *release.Release, key string) bool { return bind(r, key) != 0 }

func bind(r *release.Release, key string) uint32 {
	for former := range r.FormerKeys(key) {
		if index := find(former); index != 0 {
			return index
		}
	}
	return find(key)
}

func find(key string) uint32 {
	for i, natives := range packages {
		at, ok := slices.BinarySearchFunc(natives, key, func(n thread.Native, key string) int { return strings.Compare(n.Key, key) })
		if ok {
			return uint32(i<<packageShift|at) + 1
		}
	}
	return 0
}

func serve(t *thread.Thread, frame *layout.ExitFrame) {
	m := frame.Method(t.VM.Memory)
	a := thread.ArgumentsOf(frame, m)
	if m.Access.Has(layout.AccSynchronized) {
		lock := t.Handle(m.Holder.Get().MirrorObject())
		if !m.IsStatic() {
			lock.Set(a.This().Object(t))
		}
		t.EnterMonitor(lock.Get())
		defer func() { t.ExitMonitor(lock.Get()) }()
	}
	if m.Is(layout.MethodPolymorphic) { // linkToNative, on a thread's first downcall
		jni.PrepareThread(t)
		t.Dispatch(frame, m)
		return
	}
	if m.Native == 0 && m.Holder.Get().Loader.Get().IsJDK() {
		m.Native = bind(t.VM.Release, m.Holder.Get().Name.Get().String()+"."+m.Name.Get().String()+m.Descriptor.Get().String())
	}
	var result thread.Value
	if index := m.Native - 1; m.Native != 0 && m.Native&layout.NativeForeign == 0 {
		result = packages[index>>packageShift][uint16(index)].Call(t, a)
	} else {
		result = thread.State[Foreign](t.VM).Call(t, m, a)
	}
	frame.Registers[layout.ResultRegister] = uint64(result)
}
