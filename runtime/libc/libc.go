// Package libc calls the system's C library, for what must agree with C code in the same process or with the system's
// configuration: malloc, locales and the user database. It also views memory at the addresses that Java keeps in longs.
package libc

import (
	"fmt"
	"sync/atomic"
	"unsafe"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// A Function names a function of the C library. It is looked up on first use.
type Function struct {
	Name    string
	address atomic.Uintptr
}

// Call calls the function with integer or pointer arguments.
//
//go:uintptrescapes
func (f *Function) Call(arguments ...uintptr) uintptr {
	address := f.address.Load()
	if address == 0 {
		var err error
		if address, err = purego.Dlsym(purego.RTLD_DEFAULT, f.Name); err != nil {
			panic(fmt.Errorf("the C library has no %s: %w", f.Name, err))
		}
		f.address.Store(address)
	}
	result, _, _ := purego.SyscallN(address, arguments...)
	return result
}

// An Address is a place outside Go's heap.
type Address int64

// Pointer returns the T at an address.
func Pointer[T any](a Address) *T { return (*T)(unsafe.Add(nil, a)) }

// Bytes returns the memory at an address.
func (a Address) Bytes(length int) []byte { return unsafe.Slice(Pointer[byte](a), length) }

// String returns a copy of the NUL-terminated text at an address, or "" for zero.
func (a Address) String() string { return unix.BytePtrToString(Pointer[byte](a)) }

var (
	realloc    = Function{Name: "realloc"}
	free       = Function{Name: "free"}
	setlocale  = Function{Name: "setlocale"}
	langinfo   = Function{Name: "nl_langinfo"}
	getpwuid   = Function{Name: "getpwuid"}
	getloadavg = Function{Name: "getloadavg"}
)

// Malloc returns memory that is not zeroed, or zero if there is none.
func Malloc(size int64) Address { return Realloc(0, size) }

// Realloc resizes memory from Malloc, or returns zero and leaves it alone.
func Realloc(a Address, size int64) Address { return Address(realloc.Call(uintptr(a), uintptr(size))) }

// Free frees memory from Malloc.
func Free(a Address) { free.Call(uintptr(a)) }

// Locale is what the environment selects and the system has installed.
type Locale struct {
	Format, Display string // such as en_US.UTF-8, or C
	Encoding        string
}

// Constants of glibc's locale.h and langinfo.h.
const (
	lcCType    = 0
	lcMessages = 5
	lcAll      = 6
	codeset    = 14
)

// SelectLocale makes the process use the environment's locale, and returns it.
func SelectLocale() Locale {
	empty := new(byte)
	setlocale.Call(lcAll, uintptr(unsafe.Pointer(empty)))
	return Locale{
		Format:   Address(setlocale.Call(lcCType, 0)).String(),
		Display:  Address(setlocale.Call(lcMessages, 0)).String(),
		Encoding: Address(langinfo.Call(codeset)).String(),
	}
}

// passwd is the start of C's struct of that name.
type passwd struct {
	name, password Address
	uid, gid       uint32
	gecos, home    Address
}

// User returns the name and home folder of the real user, if the user database has them.
func User() (name, home string, ok bool) {
	entry := Pointer[passwd](Address(getpwuid.Call(uintptr(unix.Getuid()))))
	if entry == nil {
		return "", "", false
	}
	return entry.name.String(), entry.home.String(), true
}

// LoadAverages returns up to count of the system's load averages.
func LoadAverages(count int) []float64 {
	averages := new([3]float64)
	return averages[:max(int32(getloadavg.Call(uintptr(unsafe.Pointer(averages)), uintptr(min(count, len(averages))))), 0)]
}
