package posix

import (
	"math"
	"unsafe"

	"golang.org/x/sys/unix"

	"cortado/runtime/thread"
)

// Poll waits for events on descriptors, for a number of milliseconds or, if that is negative, for ever. A signal ends the
// wait with no event and no error.
func Poll(t *thread.Thread, descriptors []unix.PollFd, timeout int64) (ready int, err error) {
	timeout = min(max(timeout, -1), math.MaxInt32)
	ready, err = Wait(t, unix.SYS_POLL, uintptr(unsafe.Pointer(unsafe.SliceData(descriptors))), uintptr(len(descriptors)), uintptr(timeout))
	if Errno(err) == unix.EINTR {
		return 0, nil
	}
	return ready, err
}

// PollOne is [Poll] for one descriptor. It returns the events that occurred.
func PollOne(t *thread.Thread, fd FD, events int16, timeout int64) (int16, error) {
	descriptors := []unix.PollFd{{Fd: int32(fd), Events: events}}
	_, err := Poll(t, descriptors, timeout)
	return descriptors[0].Revents, err
}
