package libc

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// An Account is a user or a group, from whatever name service the system is set to use.
type Account struct {
	Name string
	ID   uint32
	Home string // of a user
}

// accountRecord is struct passwd, whose first three fields struct group shares.
type accountRecord struct {
	name, _    Address
	id, _      uint32
	_, home, _ Address
}

var (
	getpwuid = Function{Name: "getpwuid_r"}
	getpwnam = Function{Name: "getpwnam_r"}
	getgrgid = Function{Name: "getgrgid_r"}
	getgrnam = Function{Name: "getgrnam_r"}
)

// UserByID looks up a user. The error is ENOENT if there is none.
func UserByID(id uint32) (Account, error) { return lookUpAccount(&getpwuid, uintptr(id)) }

// UserByName looks up a user by a C string. The error is ENOENT if there is none.
func UserByName(name Address) (Account, error) { return lookUpAccount(&getpwnam, uintptr(name)) }

// GroupByID looks up a group. The error is ENOENT if there is none.
func GroupByID(id uint32) (Account, error) { return lookUpAccount(&getgrgid, uintptr(id)) }

// GroupByName looks up a group by a C string. The error is ENOENT if there is none.
func GroupByName(name Address) (Account, error) { return lookUpAccount(&getgrnam, uintptr(name)) }

func lookUpAccount(f *Function, key uintptr) (Account, error) {
	for size := 1024; ; size *= 2 {
		var record accountRecord
		var found Address
		buffer := Calloc(size)
		if buffer == 0 {
			return Account{}, unix.ENOMEM
		}
		errno := unix.Errno(int32(f.Call(key, uintptr(unsafe.Pointer(&record)), uintptr(buffer), uintptr(size), uintptr(unsafe.Pointer(&found)))))
		var account Account
		if found != 0 {
			account = Account{record.name.String(), record.id, record.home.String()}
		}
		Free(buffer)
		switch {
		case found != 0:
			return account, nil
		case errno == 0:
			return account, unix.ENOENT
		case errno != unix.ERANGE && errno != unix.EINTR:
			return account, errno
		}
	}
}
