// Package libc calls the system's C library, for what must agree with C code in the same process or with the system's
// configuration: malloc, locales and the user database. It also views memory at the addresses that Java keeps in longs, and
// opens other shared libraries.
package libc

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// An Address is a place outside Go's heap.
type Address int64

// Pointer returns the T at an address, or nil for zero. It avoids unsafe.Add, whose result the compiler takes never to be nil.
func Pointer[T any](a Address) *T { return *(**T)(unsafe.Pointer(&a)) }

// AddressOf returns the address of the first element. The memory must not move while the address is in use.
func AddressOf[T any](elements []T) Address {
	return Address(uintptr(unsafe.Pointer(unsafe.SliceData(elements))))
}

// Slice returns the values of type T at an address, in place.
func Slice[T any](a Address, length int) []T { return unsafe.Slice(Pointer[T](a), length) }

// Bytes returns the memory at an address.
func (a Address) Bytes(length int) []byte { return unsafe.Slice(Pointer[byte](a), length) }

// String returns a copy of the NUL-terminated text at an address, or "" for zero.
func (a Address) String() string { return unix.BytePtrToString(Pointer[byte](a)) }

var (
	realloc    = Function{Name: "realloc"}
	malloc     = Function{Name: "malloc"}
	free       = Function{Name: "free"}
	setlocale  = Function{Name: "setlocale"}
	langinfo   = Function{Name: "nl_langinfo"}
	calloc     = Function{Name: "calloc"}
	strerror   = Function{Name: "strerror"}
	getloadavg = Function{Name: "getloadavg"}
)

// Allocator returns the addresses of malloc and free.
func Allocator() (Address, Address) { return malloc.Address(), free.Address() }

// Malloc returns memory that is not zeroed, or zero if there is none.
func Malloc(size int64) Address { return Realloc(0, size) }

// Calloc is Malloc for zeroed memory.
func Calloc(size int) Address { return Address(calloc.Call(1, uintptr(max(size, 1)))) }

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

// User returns the name and home folder of the real user, if the user database has them.
func User() (name, home string, ok bool) {
	account, err := UserByID(uint32(unix.Getuid()))
	return account.Name, account.Home, err == nil
}

// ErrorText returns the C library's message for an error number, which is what Java programs expect to read.
func ErrorText(errno unix.Errno) string { return Address(strerror.Call(uintptr(errno))).String() }

// LoadAverages returns up to count of the system's load averages.
func LoadAverages(count int) []float64 {
	averages := new([3]float64)
	return averages[:max(int32(getloadavg.Call(uintptr(unsafe.Pointer(averages)), uintptr(min(count, len(averages))))), 0)]
}
