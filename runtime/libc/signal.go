package libc

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// A SignalAction is the kernel's struct sigaction.
type SignalAction struct {
	Handler, Flags, Restorer uintptr
	Mask                     uint64
}

// ChangeAction edits what a signal does, keeping the rest of what Go has set up, such as its signal stack.
func ChangeAction(signal unix.Signal, change func(*SignalAction)) error {
	var action SignalAction
	const size = unsafe.Sizeof(action.Mask)
	_, _, errno := unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(signal), 0, uintptr(unsafe.Pointer(&action)), size, 0, 0)
	if errno == 0 {
		change(&action)
		_, _, errno = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(signal), uintptr(unsafe.Pointer(&action)), 0, size, 0, 0)
	}
	if errno != 0 {
		return errno
	}
	return nil
}
