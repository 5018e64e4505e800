package thread

import (
	"math"
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Operations of futex(2), private to the process.
const (
	futexWaitPrivate = 128
	futexWakePrivate = 129
)

const (
	forever     = time.Duration(math.MaxInt64)
	everyWaiter = math.MaxInt32
)

// futexWait sleeps while word holds value, for at most the timeout. It may return early.
func futexWait(word *atomic.Uint32, value uint32, timeout time.Duration) {
	limit := unix.NsecToTimespec(int64(timeout))
	if timeout == forever {
		blockOn(word, value, nil)
	} else {
		blockOn(word, value, &limit)
	}
}

// blockOn cannot grow the stack, which might move the timeout.
//
//go:nosplit
func blockOn(word *atomic.Uint32, value uint32, timeout *unix.Timespec) {
	arguments := [6]uintptr{uintptr(unsafe.Pointer(word)), futexWaitPrivate, uintptr(value), uintptr(unsafe.Pointer(timeout))}
	_, _ = SleepIn(unix.SYS_FUTEX, &arguments) // callers check their condition again, whatever ended the wait
}

// SleepIn makes a system call and gives the P away at once, where a plain one would keep it until Go's monitor noticed.
//
//go:nosplit
//go:noinline
func SleepIn(number uintptr, a *[6]uintptr) (uintptr, unix.Errno) {
	entersyscallblock()
	r, _, errno := syscall.RawSyscall6(number, a[0], a[1], a[2], a[3], a[4], a[5])
	exitsyscall()
	return r, errno
}

func futexWake(word *atomic.Uint32, count uintptr) {
	_, _, _ = unix.RawSyscall(unix.SYS_FUTEX, uintptr(unsafe.Pointer(word)), futexWakePrivate, count) // cannot fail
}

// pause tells the CPU that this is a spin loop.
func pause()

// countTurn adds one to the scheduler's turns on the current P; see tick.go. It returns that count, with the P's count
// of system calls, which follows it, in the upper half.
func countTurn() uint64
