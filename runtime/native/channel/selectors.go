package channel

import (
	"math"
	"unsafe"

	"golang.org/x/sys/unix"

	"cortado/runtime/layout"
	"cortado/runtime/libc"
	"cortado/runtime/native/posix"
	"cortado/runtime/thread"
)

//cortado:native sun/nio/ch/EPoll.eventSize()I
func eventSize() int { return int(unsafe.Sizeof(unix.EpollEvent{})) }

//cortado:native sun/nio/ch/EPoll.eventsOffset()I
func eventsOffset() int { return int(unsafe.Offsetof(unix.EpollEvent{}.Events)) }

//cortado:native sun/nio/ch/EPoll.dataOffset()I
func dataOffset() int { return int(unsafe.Offsetof(unix.EpollEvent{}.Fd)) }

//cortado:native sun/nio/ch/EPoll.create()I
func newEpoll(t *thread.Thread) int { return status(t, unix.SYS_EPOLL_CREATE1, unix.EPOLL_CLOEXEC) }

//cortado:native sun/nio/ch/EPoll.ctl(IIII)I
func controlEpoll(epoll, operation, fd, events int) int {
	return int(posix.Errno(unix.EpollCtl(epoll, operation, fd, &unix.EpollEvent{Events: uint32(events), Fd: int32(fd)})))
}

//cortado:native sun/nio/ch/EPoll.wait(IJII)I
func waitEpoll(t *thread.Thread, epoll int, events libc.Address, count, timeout int) int {
	ready, err := unix.EpollWait(epoll, libc.Slice[unix.EpollEvent](events, count), 0)
	if ready == 0 && timeout != 0 { // a busy server seldom gets here, and so keeps its processor
		ready, err = posix.Wait(t, unix.SYS_EPOLL_WAIT, uintptr(epoll), uintptr(events), uintptr(count), uintptr(timeout))
	}
	return posix.Status(t, ready, err)
}

//cortado:native sun/nio/ch/PollSelectorImpl.poll(JII)I
func waitPoll(t *thread.Thread, descriptors libc.Address, count, timeout int) int {
	ready, err := posix.Wait(t, unix.SYS_POLL, uintptr(descriptors), uintptr(count), uintptr(timeout))
	return posix.Status(t, ready, err)
}

//cortado:native sun/nio/ch/EventFD.eventfd0()I
func newEvent(t *thread.Thread) int { return status(t, unix.SYS_EVENTFD2, 0, unix.EFD_CLOEXEC) }

//cortado:native sun/nio/ch/EventFD.set0(I)I
func setEvent(t *thread.Thread, fd int) int {
	n, err := unix.Write(fd, []byte{1, 0, 0, 0, 0, 0, 0, 0})
	return posix.Status(t, n, err)
}

//cortado:native sun/nio/ch/IOUtil.makePipe(Z)J
func newPipe(t *thread.Thread, blocking bool) int64 {
	var ends [2]int
	flags := unix.O_CLOEXEC
	if !blocking {
		flags |= unix.O_NONBLOCK
	}
	posix.Check(t, posix.IOException, unix.Pipe2(ends[:], flags))
	return int64(ends[0])<<32 | int64(ends[1])
}

//cortado:native sun/nio/ch/IOUtil.write1(IB)I
func writeOne(t *thread.Thread, fd int, b int8) int {
	return status(t, unix.SYS_WRITE, uintptr(fd), uintptr(unsafe.Pointer(&b)), 1)
}

// drain empties a descriptor that does not block, and reports whether it held anything.
//
//cortado:native sun/nio/ch/IOUtil.drain(I)Z
func drain(t *thread.Thread, fd int) bool {
	var discarded [16]byte
	for found := false; ; found = true {
		n, err := unix.Read(fd, discarded[:])
		if posix.Status(t, n, err) < len(discarded) {
			return found || n > 0
		}
	}
}

//cortado:native sun/nio/ch/IOUtil.drain1(I)I
func drainOne(t *thread.Thread, fd int) int {
	if n := status(t, unix.SYS_READ, uintptr(fd), uintptr(unsafe.Pointer(new(byte))), 1); n != posix.Unavailable {
		return n
	}
	return 0
}

//cortado:native sun/nio/ch/IOUtil.configureBlocking(Ljava/io/FileDescriptor;Z)V
func configureBlocking(t *thread.Thread, fd posix.FD, blocking bool) {
	posix.Check(t, posix.IOException, unix.SetNonblock(fd, !blocking))
}

//cortado:native sun/nio/ch/IOUtil.fdVal(Ljava/io/FileDescriptor;)I
func descriptorNumber(fd posix.FD) int { return fd }

//cortado:native sun/nio/ch/IOUtil.setfdVal(Ljava/io/FileDescriptor;I)V
func setDescriptorNumber(t *thread.Thread, descriptor *layout.Object, fd int) {
	posix.SetFD(t, descriptor, fd)
}

//cortado:native sun/nio/ch/IOUtil.fdLimit()I
func descriptorLimit(t *thread.Thread) int {
	var limit unix.Rlimit
	posix.Check(t, posix.IOException, unix.Getrlimit(unix.RLIMIT_NOFILE, &limit))
	return int(min(limit.Max, math.MaxInt32))
}

// The kernel's UIO_MAXIOV.
//
//cortado:native sun/nio/ch/IOUtil.iovMax()I
func vectorLimit() int { return 1024 }
