// Package posix holds what the natives for files, sockets and processes share: making system calls outside the VM, turning
// their errors into exceptions, and converting descriptors and file names.
//
// A system call that may wait runs inside [Do], [Get] or [Wait], and must not touch the heap. Every descriptor is opened
// close-on-exec.
package posix

import (
	"errors"

	"golang.org/x/sys/unix"

	"cortado/runtime/layout"
	"cortado/runtime/libc"
	"cortado/runtime/thread"
)

// Exceptions that many natives throw.
const (
	IOException     = "java/io/IOException"
	SocketException = "java/net/SocketException"
)

// An FD is a file descriptor. As a native's parameter it stands for a java.io.FileDescriptor.
type FD = int

// Closed is the FD of a FileDescriptor that is not open.
const Closed = -1

var descriptorFD = thread.Field[int32]{Class: "java/io/FileDescriptor", Name: "fd"}

// FDOf returns the number in a FileDescriptor.
func FDOf(t *thread.Thread, descriptor *layout.Object) FD {
	return FD(descriptorFD.Get(t, t.NonNull(descriptor)))
}

// SetFD stores the number in a FileDescriptor.
func SetFD(t *thread.Thread, descriptor *layout.Object, fd FD) {
	descriptorFD.Set(t, t.NonNull(descriptor), int32(fd))
}

// Errno returns the error number in err, or zero.
func Errno(err error) unix.Errno {
	if err == nil {
		return 0
	}
	if errno, ok := errors.AsType[unix.Errno](err); ok {
		return errno
	}
	return unix.EIO
}

// Text returns the C library's message for an error.
func Text(err error) string { return libc.ErrorText(Errno(err)) }

// Check throws an exception of a class, with the error's message, unless err is nil.
func Check(t *thread.Thread, class string, err error) {
	if err != nil {
		t.Throw(class, Text(err))
	}
}

// Do makes a system call outside the VM, again if a signal interrupts it.
func Do(t *thread.Thread, call func() error) (err error) {
	t.Blocking(func() {
		for err = call(); Errno(err) == unix.EINTR; {
			err = call()
		}
	})
	return err
}

// Get is [Do] for a call with a result.
func Get[T any](t *thread.Thread, call func() (T, error)) (result T, err error) {
	err = Do(t, func() (err error) {
		result, err = call()
		return err
	})
	return result, err
}

// Syscall makes one system call outside the VM. EINTR is returned, since that is how closing a channel frees its users.
//
//go:uintptrescapes
func Syscall(t *thread.Thread, number uintptr, arguments ...uintptr) (result int, err error) {
	var a [6]uintptr
	copy(a[:], arguments)
	t.Resting(func() {
		r, _, errno := unix.Syscall6(number, a[0], a[1], a[2], a[3], a[4], a[5])
		result, err = int(r), errorOf(errno)
	})
	return result, err
}

// Wait is [Syscall] for a call that is expected to sleep. It gives Go's processor away at once, so that a thread coming back
// to Go does not wait for it.
//
//go:uintptrescapes
func Wait(t *thread.Thread, number uintptr, arguments ...uintptr) (result int, err error) {
	var a [6]uintptr
	copy(a[:], arguments)
	t.Resting(func() {
		r, errno := thread.SleepIn(number, &a)
		result, err = int(r), errorOf(errno)
	})
	return result, err
}

func errorOf(errno unix.Errno) error {
	if errno == 0 {
		return nil
	}
	return errno
}

// The values of sun.nio.ch.IOStatus.
const (
	EndOfFile       = -1
	Unavailable     = -2
	Interrupted     = -3
	UnsupportedCase = -6
)

// Status returns a call's result, or the IOStatus for its error, or throws an IOException.
func Status(t *thread.Thread, result int, err error) int {
	switch Errno(err) {
	case unix.EAGAIN:
		return Unavailable
	case unix.EINTR:
		return Interrupted
	}
	Check(t, IOException, err)
	return result
}

// ReadStatus is [Status] for a read, where no bytes mean the end.
func ReadStatus(t *thread.Thread, count int, err error) int {
	if err == nil && count == 0 {
		return EndOfFile
	}
	return Status(t, count, err)
}

// Close closes a descriptor. Linux frees it even when a signal interrupts the call.
func Close(t *thread.Thread, fd FD) error {
	if _, err := Syscall(t, unix.SYS_CLOSE, uintptr(fd)); Errno(err) != unix.EINTR {
		return err
	}
	return nil
}

// Redirect makes the descriptor to name the file that from does. Only the standard streams are left open across exec.
func Redirect(from, to FD) error {
	if to <= unix.Stderr || from == to {
		return unix.Dup2(from, to)
	}
	return unix.Dup3(from, to, unix.O_CLOEXEC)
}

var (
	directBuffer     = thread.Method{Class: "java/nio/DirectByteBuffer", Name: "<init>", Descriptor: "(JI)V"}
	longDirectBuffer = thread.Method{Class: "java/nio/DirectByteBuffer", Name: "<init>", Descriptor: "(JJ)V"}
)

// NewDirectBuffer returns a ByteBuffer over memory that it does not own.
func NewDirectBuffer(t *thread.Thread, address libc.Address, capacity int32) *layout.Object {
	if t.VM.Release.LongBufferCapacity {
		return longDirectBuffer.New(t, thread.Long(int64(address)), thread.Long(int64(capacity)))
	}
	return directBuffer.New(t, thread.Long(int64(address)), thread.Int(capacity))
}
