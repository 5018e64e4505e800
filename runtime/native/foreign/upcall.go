package foreign

import (
	"encoding/binary"
	"fmt"
	"os"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"

	"cortado/backend/amd64/foreign"
	"cortado/frontend/bytecode"
	"cortado/runtime/class"
	"cortado/runtime/jni"
	"cortado/runtime/layout"
	"cortado/runtime/libc"
	"cortado/runtime/thread"
)

// An upcall is how C calls a method handle.
type upcall struct {
	target             thread.Handle
	arguments, results []foreign.Storage
	kinds              []bytecode.Kind // of the arguments
	bufferSize         int64           // of the return buffer, if there is one
}

// upcalls holds them by the address of their stubs.
type upcalls struct {
	sync.Map
	mu   sync.Mutex
	free [][]byte // room for stubs
}

const (
	handleClass = "java/lang/invoke/MethodHandle"
	movesClass  = "jdk/internal/foreign/abi/UpcallLinker$CallRegs"
)

var (
	handleType    = thread.RefField{Class: handleClass, Name: "type"}
	handleForm    = thread.RefField{Class: handleClass, Name: "form"}
	formEntry     = thread.RefField{Class: "java/lang/invoke/LambdaForm", Name: "vmentry"}
	argumentMoves = thread.RefField{Class: movesClass, Name: "argRegs"}
	resultMoves   = thread.RefField{Class: movesClass, Name: "retRegs"}
	printTrace    = thread.Method{Class: "java/lang/Throwable", Name: "printStackTrace", Descriptor: "()V"}
)

const stubSize = 64

//cortado:native jdk/internal/foreign/abi/UpcallLinker.makeUpcallStub(Ljava/lang/invoke/MethodHandle;Ljdk/internal/foreign/abi/ABIDescriptor;Ljdk/internal/foreign/abi/UpcallLinker$CallRegs;ZJ)J
func makeUpcall(t *thread.Thread, target thread.Handle, _ *layout.Object, moves thread.Handle, buffered bool, bufferSize int64) libc.Address {
	all := thread.State[upcalls](t.VM)
	stub, err := all.newStub(jni.UpcallFunction(t, all.run))
	if err != nil {
		return 0 // the JDK throws OutOfMemoryError
	}
	u := &upcall{
		target: t.VM.NewGlobal(target.Get()), kinds: parameterKinds(t, handleType.Get(t, target.Get())),
		arguments: storagesOf(t, argumentMoves.Get(t, moves.Get())), results: storagesOf(t, resultMoves.Get(t, moves.Get())),
	}
	if buffered {
		u.bufferSize = bufferSize
	}
	all.Store(stub, u)
	return stub
}

// newStub returns code that goes to the assembly upcall, with its own address as the upcall's number.
func (all *upcalls) newStub(callback libc.Address) (libc.Address, error) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if len(all.free) == 0 {
		page, err := unix.Mmap(-1, 0, layout.PageSize, unix.PROT_READ|unix.PROT_WRITE|unix.PROT_EXEC, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
		if err != nil {
			return 0, err
		}
		for ; len(page) > 0; page = page[stubSize:] {
			all.free = append(all.free, page[:stubSize])
		}
	}
	room := all.free[0]
	all.free = all.free[1:]
	address := uintptr(unsafe.Pointer(&room[0]))
	code := binary.LittleEndian.AppendUint64(append(room[:0], 0x49, 0xba), uint64(address))           // mov r10, address
	code = binary.LittleEndian.AppendUint64(append(code, 0x49, 0xbb), uint64(callback))               // mov r11, callback
	binary.LittleEndian.AppendUint64(append(code, 0xff, 0x25, 0, 0, 0, 0), uint64(addressOfUpcall())) // jmp [rip]
	return libc.Address(address), nil
}

//cortado:native jdk/internal/foreign/abi/UpcallStubs.freeUpcallStub0(J)Z
func freeUpcall(t *thread.Thread, stub libc.Address) bool {
	all := thread.State[upcalls](t.VM)
	u, known := all.LoadAndDelete(stub)
	if known {
		t.VM.DeleteGlobal(u.(*upcall).target)
		all.mu.Lock()
		defer all.mu.Unlock()
		all.free = append(all.free, stub.Bytes(stubSize))
	}
	return known
}

func (all *upcalls) run(t *thread.Thread, stub, state libc.Address) {
	found, _ := all.Load(stub)
	if exception := t.Try(func() { found.(*upcall).call(t, libc.Pointer[registers](state)) }); exception != nil {
		t.Try(func() { printTrace.Call(t, thread.Ref(exception)) })
		fmt.Fprintln(os.Stderr, "Unrecoverable uncaught exception encountered. The VM will now exit")
		t.Halt(1)
	}
}

func (u *upcall) call(t *thread.Thread, r *registers) {
	if u.bufferSize > 0 {
		r.buffer = uint64(libc.Malloc(u.bufferSize))
		defer libc.Free(libc.Address(r.buffer))
	}
	const usual = 8
	arguments := append(make([]thread.Value, 0, usual), u.target.Value())
	for i, s := range u.arguments {
		arguments = append(arguments, thread.Value(*r.at(s)).Narrow(u.kinds[i]))
	}
	result := t.Call(class.MemberMethod(formEntry.Get(t, handleForm.Get(t, u.target.Get()))), arguments...)
	if u.bufferSize > 0 {
		r.loadResults(u.results, libc.Address(r.buffer))
	} else if len(u.results) > 0 {
		*r.at(u.results[0]) = uint64(result)
	}
}
