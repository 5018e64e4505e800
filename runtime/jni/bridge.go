// Package jni runs the native methods of C libraries, and gives those libraries the Java Native Interface.
//
// Nothing here exists until the first library is loaded. Calls in both directions are made by the code of package foreign;
// most JNI functions then come to Go as layout.ServiceForeign. A thread that C has made is not running Java code, and
// reaches Go through a C callback instead.
package jni

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"

	"cortado/backend/amd64/foreign"
	"cortado/backend/amd64/masm"
	"cortado/runtime/layout"
	"cortado/runtime/libc"
	"cortado/runtime/options"
	"cortado/runtime/thread"
)

// A bridge is a VM's side of JNI.
type bridge struct {
	vm       *thread.VM
	features masm.Features
	key      uint32 // of pthread_getspecific, for the JNIEnv
	exitKey  uint32 // whose destructor detaches a thread that an upcall has attached
	shared   *sharedTables
	inGo     [numFunctions]function
	hook     *layout.Method // calls any C function of two arguments as a native method

	knowsEncoding  atomic.Bool // libjava.so has been told it
	globals, weaks referenceTable
	upcall         atomic.Pointer[Upcall]
	threads        sync.Map // from the address of a JNIEnv to its *thread.Thread

	mu        sync.Mutex
	stubs     map[string]layout.CodeOffset
	stubsEnd  layout.CodeOffset
	bound     uint32 // how many of sharedTables.targets are in use
	libraries []string
}

// sharedTables is what C and generated code read. It is outside Go's heap.
type sharedTables struct {
	javaVM    libc.Address // a JavaVM is the address of this
	functions [numFunctions]libc.Address
	handlers  [32]uintptr // by signal, those that were there before ours
	targets   [1 << 24]libc.Address
}

func addressOf[T any](p *T) libc.Address { return libc.Address(uintptr(unsafe.Pointer(p))) }

// reserve maps a zeroed T, which takes memory only where it is touched.
func reserve[T any]() (*T, error) {
	const flags = unix.MAP_PRIVATE | unix.MAP_ANONYMOUS | unix.MAP_NORESERVE
	p, err := unix.MmapPtr(-1, 0, nil, unsafe.Sizeof(*(*T)(nil)), unix.PROT_READ|unix.PROT_WRITE, flags)
	return (*T)(p), err
}

type bridgeState struct {
	mu    thread.Mutex
	ready atomic.Pointer[bridge]
}

// bridgeOf returns the VM's bridge, making it if it must.
func bridgeOf(t *thread.Thread) *bridge {
	state := thread.State[bridgeState](t.VM)
	if b := state.ready.Load(); b != nil {
		return b
	}
	state.mu.Lock(t)
	defer state.mu.Unlock()
	if state.ready.Load() == nil {
		b, err := newBridge(t)
		if err != nil {
			t.Throwf(linkError, "JNI cannot start: %v", err)
		}
		state.ready.Store(b)
	}
	return state.ready.Load()
}

var (
	keyCreate   = libc.Function{Name: "pthread_key_create"}
	getSpecific = libc.Function{Name: "pthread_getspecific"}
	setSpecific = libc.Function{Name: "pthread_setspecific"}
	memmove     = libc.Function{Name: "memmove"}
)

func newBridge(t *thread.Thread) (b *bridge, err error) {
	b = &bridge{
		vm: t.VM, features: masm.HostFeatures(t.VM.Options.Int(options.UseAVX)), inGo: goFunctions(),
		stubs: map[string]layout.CodeOffset{}, stubsEnd: layout.ForeignStart,
	}
	if b.shared, err = reserve[sharedTables](); err != nil {
		return nil, err
	}
	for _, table := range [...]*referenceTable{&b.globals, &b.weaks} {
		if table.slots, err = reserve[referenceSlots](); err != nil {
			return nil, err
		}
	}
	if err := errors.Join(newKey(&b.key, 0), newKey(&b.exitKey, purego.NewCallback(b.detachAtExit))); err != nil {
		return nil, err
	}
	forward, err := b.generate()
	if err != nil {
		return nil, err
	}
	t.VM.Services[layout.ServiceForeign] = b.serve
	t.VM.Heap.AddRoots(b)
	t.VM.Heap.AddWeakRoots(b)
	b.defineHook(t, forward)
	return b, b.provideLibJVM(t)
}

func newKey(key *uint32, destructor uintptr) error {
	if errno := int32(keyCreate.Call(uintptr(unsafe.Pointer(key)), destructor)); errno != 0 {
		return unix.Errno(errno)
	}
	return nil
}

// generate makes the function tables and installs the fault handler. It returns the body of the hook.
func (b *bridge) generate() (libc.Address, error) {
	f := foreign.NewFunctions(masm.New(b.features, nil), foreign.Process{
		Outside:     purego.NewCallback(b.serveOutside),
		GetSpecific: uintptr(getSpecific.Address()), Key: uintptr(b.key), Memmove: uintptr(memmove.Address()),
	})
	entries := b.entries(f)
	forward, handler := f.Forward(), f.FaultHandler(entries[reportFault], uintptr(addressOf(&b.shared.handlers)))
	f.EmitCold()
	code := f.Finish(0)
	mapping, err := unix.Mmap(-1, 0, len(code.Bytes), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	if err != nil {
		return 0, err
	}
	copy(mapping, code.Bytes)
	if err := unix.Mprotect(mapping, unix.PROT_READ|unix.PROT_EXEC); err != nil {
		return 0, err
	}
	start := libc.AddressOf(mapping)
	for number, entry := range entries {
		b.shared.functions[number] = start + libc.Address(code.Offset(entry))
	}
	b.shared.javaVM = addressOf(&b.shared.functions[invocationTable])
	for _, signal := range [...]unix.Signal{unix.SIGSEGV, unix.SIGBUS, unix.SIGILL, unix.SIGFPE, unix.SIGABRT} {
		if err := libc.ChangeAction(signal, func(a *libc.SignalAction) {
			b.shared.handlers[signal], a.Handler = a.Handler, uintptr(start)+uintptr(code.Offset(handler))
		}); err != nil {
			return 0, fmt.Errorf("cannot handle %v: %w", signal, err)
		}
	}
	return start + libc.Address(code.Offset(forward)), nil
}

// A call is a call of a JNI function. Its thread and JNIEnv are nil on a thread that is not attached.
type call struct {
	*bridge
	t      *thread.Thread
	env    *env
	record *layout.JNICall
}

// A function is a JNI function in Go. What it throws becomes the pending exception.
type function struct {
	run func(call) thread.Value
	// failure is the result if it throws.
	failure thread.Value
}

func (b *bridge) serve(t *thread.Thread, _ *layout.ExitFrame) {
	call{b, t, envOf(t), libc.Pointer[layout.JNICall](libc.Address(t.Operand(0)))}.run()
}

func (c call) run() {
	f := &c.inGo[c.record.Function]
	if exception := c.t.Try(func() { c.record.Result = uint64(f.run(c)) }); exception != nil {
		c.env.Pending, c.record.Result = exception.Ref(), uint64(f.failure)
	}
}

// serveOutside is foreign.Process.Outside.
func (b *bridge) serveOutside(envAddress, record uintptr) {
	c := call{bridge: b, env: libc.Pointer[env](libc.Address(envAddress)), record: libc.Pointer[layout.JNICall](libc.Address(record))}
	if c.env == nil {
		c.record.Result = uint64(c.inGo[c.record.Function].run(c))
		return
	}
	t, _ := b.threads.Load(libc.Address(envAddress))
	c.t = t.(*thread.Thread)
	_ = c.t.Run(c.run) // run lets nothing escape
	if c.t.Object() == nil {
		c.t.Close() // it has been detached
	}
}

// The accessors below take the position of an argument, counting from the one after the JNIEnv.

func (c call) word(i int) uint64          { return c.record.Integers[i+1] }
func (c call) int(i int) int              { return int(int32(c.word(i))) }
func (c call) address(i int) libc.Address { return libc.Address(c.word(i)) }
func (c call) text(i int) string          { return c.address(i).String() }

func (c call) object(i int) *layout.Object { return c.resolve(reference(c.word(i))) }
func (c call) class(i int) *layout.Class   { return c.t.NonNull(c.object(i)).Mirrored() }

func (c call) method(i int) *layout.Method {
	return layout.ID[layout.Method](c.word(i)).In(c.vm.Memory)
}

// setFlag stores a jboolean where an argument points, unless that is NULL.
func (c call) setFlag(i int, value bool) {
	if p := libc.Pointer[bool](c.address(i)); p != nil {
		*p = value
	}
}

// malloc throws if there is no memory.
func (c call) malloc(size int) libc.Address {
	address := libc.Malloc(int64(max(size, 1)))
	if address == 0 {
		c.t.Throw("java/lang/OutOfMemoryError", "C heap space")
	}
	return address
}
