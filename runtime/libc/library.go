package libc

import (
	"runtime"
	"sync/atomic"

	"github.com/ebitengine/purego"
)

// A Function names a C function. Declare it as a package variable.
type Function struct {
	Library string // empty for the C library
	Name    string
	address atomic.Uintptr
}

// Resolve returns the function's address, opening its library if that has not been done.
func (f *Function) Resolve() (Address, error) {
	if address := f.address.Load(); address != 0 {
		return Address(address), nil
	}
	library := Library(purego.RTLD_DEFAULT)
	if f.Library != "" {
		var err error
		if library, err = Open(f.Library); err != nil {
			return 0, err
		}
	}
	address, err := library.Find(f.Name)
	f.address.Store(uintptr(address))
	return address, err
}

// Address returns the function's address. One that may be missing must be resolved first.
func (f *Function) Address() Address {
	address, err := f.Resolve()
	if err != nil {
		panic(err)
	}
	return address
}

// Call calls a function whose arguments are integers and pointers.
//
//go:uintptrescapes
func (f *Function) Call(arguments ...uintptr) uintptr {
	result, _, _ := purego.SyscallN(uintptr(f.Address()), arguments...)
	return result
}

// A Library is an open shared library.
type Library uintptr

// Open is dlopen, with lazy binding.
func Open(path string) (Library, error) {
	runtime.LockOSThread() // dlerror's message is kept by thread
	defer runtime.UnlockOSThread()
	handle, err := purego.Dlopen(path, purego.RTLD_LAZY)
	return Library(handle), err
}

// Find is dlsym.
func (l Library) Find(name string) (Address, error) {
	address, err := purego.Dlsym(uintptr(l), name)
	return Address(address), err
}

// Close is dlclose.
func (l Library) Close() error { return purego.Dlclose(uintptr(l)) }
