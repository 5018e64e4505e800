// Package channel holds the natives of sun.nio.ch that are not about sockets: file channels, mappings, pipes and selectors.
//
// Closing a channel frees the threads that are blocked on it in two steps. Its descriptor is made to name a socket whose
// peer has gone, so that no later call blocks, and each thread is sent a signal, which ends the call in progress with EINTR.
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

//cortado:native sun/nio/ch/FileKey.initIDs()V
//cortado:native sun/nio/ch/IOUtil.initIDs()V
//cortado:native sun/nio/ch/NativeThread.init()V
func nothingToPrepare() {}

//cortado:native sun/nio/ch/FileDispatcherImpl.read0(Ljava/io/FileDescriptor;JI)I
func read(t *thread.Thread, fd posix.FD, buffer libc.Address, length int) int {
	n, err := posix.Syscall(t, unix.SYS_READ, uintptr(fd), uintptr(buffer), uintptr(length))
	return posix.ReadStatus(t, n, err)
}

//cortado:native sun/nio/ch/FileDispatcherImpl.pread0(Ljava/io/FileDescriptor;JIJ)I
func readAt(t *thread.Thread, fd posix.FD, buffer libc.Address, length int, position int64) int {
	n, err := posix.Syscall(t, unix.SYS_PREAD64, uintptr(fd), uintptr(buffer), uintptr(length), uintptr(position))
	return posix.ReadStatus(t, n, err)
}

//cortado:native sun/nio/ch/FileDispatcherImpl.readv0(Ljava/io/FileDescriptor;JI)J
func readScattered(t *thread.Thread, fd posix.FD, vectors libc.Address, count int) int64 {
	n, err := posix.Syscall(t, unix.SYS_READV, uintptr(fd), uintptr(vectors), uintptr(count))
	return int64(posix.ReadStatus(t, n, err))
}

// status makes a system call, and returns its result or an IOStatus.
//
//go:uintptrescapes
func status(t *thread.Thread, number uintptr, arguments ...uintptr) int {
	result, err := posix.Syscall(t, number, arguments...)
	return posix.Status(t, result, err)
}

//cortado:native sun/nio/ch/FileDispatcherImpl.write0(Ljava/io/FileDescriptor;JI)I
func write(t *thread.Thread, fd posix.FD, buffer libc.Address, length int) int {
	return status(t, unix.SYS_WRITE, uintptr(fd), uintptr(buffer), uintptr(length))
}

//cortado:native sun/nio/ch/FileDispatcherImpl.pwrite0(Ljava/io/FileDescriptor;JIJ)I
func writeAt(t *thread.Thread, fd posix.FD, buffer libc.Address, length int, position int64) int {
	return status(t, unix.SYS_PWRITE64, uintptr(fd), uintptr(buffer), uintptr(length), uintptr(position))
}

//cortado:native sun/nio/ch/FileDispatcherImpl.writev0(Ljava/io/FileDescriptor;JI)J
func writeGathered(t *thread.Thread, fd posix.FD, vectors libc.Address, count int) int64 {
	return int64(status(t, unix.SYS_WRITEV, uintptr(fd), uintptr(vectors), uintptr(count)))
}

//cortado:native sun/nio/ch/FileDispatcherImpl.force0(Ljava/io/FileDescriptor;Z)I
func force(t *thread.Thread, fd posix.FD, metadata bool) int {
	if metadata {
		return status(t, unix.SYS_FSYNC, uintptr(fd))
	}
	return status(t, unix.SYS_FDATASYNC, uintptr(fd))
}

// A negative position asks for the current one.
//
//cortado:native sun/nio/ch/FileDispatcherImpl.seek0(Ljava/io/FileDescriptor;J)J
func seek(t *thread.Thread, fd posix.FD, position int64) int64 {
	if position < 0 {
		return int64(status(t, unix.SYS_LSEEK, uintptr(fd), 0, unix.SEEK_CUR))
	}
	return int64(status(t, unix.SYS_LSEEK, uintptr(fd), uintptr(position), unix.SEEK_SET))
}

//cortado:native sun/nio/ch/FileDispatcherImpl.truncate0(Ljava/io/FileDescriptor;J)I
func truncate(t *thread.Thread, fd posix.FD, size int64) int {
	return status(t, unix.SYS_FTRUNCATE, uintptr(fd), uintptr(size))
}

//cortado:native sun/nio/ch/FileDispatcherImpl.size0(Ljava/io/FileDescriptor;)J
func size(t *thread.Thread, fd posix.FD) int64 {
	n, err := posix.Get(t, func() (int64, error) { return posix.SizeOf(fd) })
	posix.Check(t, posix.IOException, err)
	return n
}

// The results of FileDispatcher.lock.
const (
	notLocked       = -1
	locked          = 0
	lockInterrupted = 2
)

func setLock(t *thread.Thread, fd posix.FD, command uintptr, kind int16, start, length int64) error {
	region := unix.Flock_t{Type: kind, Start: start, Len: length}
	if length == math.MaxInt64 {
		region.Len = 0 // to the end, wherever that comes to be
	}
	_, err := posix.Syscall(t, unix.SYS_FCNTL, uintptr(fd), command, uintptr(unsafe.Pointer(&region)))
	return err
}

//cortado:native sun/nio/ch/FileDispatcherImpl.lock0(Ljava/io/FileDescriptor;ZJJZ)I
func lock(t *thread.Thread, fd posix.FD, wait bool, start, length int64, shared bool) int {
	command, kind := uintptr(unix.F_SETLK), int16(unix.F_WRLCK)
	if wait {
		command = unix.F_SETLKW
	}
	if shared {
		kind = unix.F_RDLCK
	}
	err := setLock(t, fd, command, kind, start, length)
	switch errno := posix.Errno(err); {
	case errno == unix.EINTR:
		return lockInterrupted
	case !wait && (errno == unix.EAGAIN || errno == unix.EACCES):
		return notLocked
	}
	posix.Check(t, posix.IOException, err)
	return locked
}

//cortado:native sun/nio/ch/FileDispatcherImpl.release0(Ljava/io/FileDescriptor;JJ)V
func unlock(t *thread.Thread, fd posix.FD, start, length int64) {
	posix.Check(t, posix.IOException, setLock(t, fd, unix.F_SETLK, unix.F_UNLCK, start, length))
}

//cortado:native sun/nio/ch/FileDispatcherImpl.close0(Ljava/io/FileDescriptor;)V
func closeDescriptor(t *thread.Thread, fd posix.FD) { closeNumber(t, fd) }

//cortado:native sun/nio/ch/FileDispatcherImpl.closeIntFD(I)V
//cortado:native sun/nio/ch/InheritedChannel.close0(I)V
func closeNumber(t *thread.Thread, fd int) {
	if fd != posix.Closed {
		posix.Check(t, posix.IOException, posix.Close(t, fd))
	}
}

//cortado:native sun/nio/ch/FileDispatcherImpl.dup0(Ljava/io/FileDescriptor;Ljava/io/FileDescriptor;)V
func redirectDescriptor(t *thread.Thread, from, to posix.FD) { redirect(t, from, to) }

//cortado:native sun/nio/ch/InheritedChannel.dup2(II)V
func redirect(t *thread.Thread, from, to int) {
	posix.Check(t, posix.IOException, posix.Do(t, func() error { return posix.Redirect(from, to) }))
}

//cortado:native sun/nio/ch/InheritedChannel.dup(I)I
func duplicate(t *thread.Thread, fd int) int {
	return status(t, unix.SYS_FCNTL, uintptr(fd), unix.F_DUPFD_CLOEXEC)
}

//cortado:native sun/nio/ch/InheritedChannel.open0(Ljava/lang/String;I)I
func open(t *thread.Thread, path string, flags int) int {
	fd, err := posix.Get(t, func() (int, error) { return unix.Open(path, flags|unix.O_CLOEXEC, 0) })
	posix.Check(t, posix.IOException, err)
	return fd
}

// setDirect returns the size to which direct transfers must be aligned.
//
//cortado:native sun/nio/ch/FileDispatcherImpl.setDirect0(Ljava/io/FileDescriptor;)I
func setDirect(t *thread.Thread, fd posix.FD) int {
	status(t, unix.SYS_FCNTL, uintptr(fd), unix.F_SETFL, uintptr(status(t, unix.SYS_FCNTL, uintptr(fd), unix.F_GETFL)|unix.O_DIRECT))
	var store unix.Statfs_t
	status(t, unix.SYS_FSTATFS, uintptr(fd), uintptr(unsafe.Pointer(&store)))
	return int(store.Frsize)
}

//cortado:native sun/nio/ch/FileDispatcherImpl.canTransferToFromOverlappedMap0()Z
func canTransferFromOverlappedMap() bool { return true }

//cortado:native sun/nio/ch/FileChannelImpl.transferTo0(Ljava/io/FileDescriptor;JJLjava/io/FileDescriptor;)J
func transfer(t *thread.Thread, from posix.FD, position, count int64, to posix.FD) int64 {
	n, err := posix.Syscall(t, unix.SYS_SENDFILE, uintptr(to), uintptr(from), uintptr(unsafe.Pointer(&position)), uintptr(count))
	if posix.Errno(err) == unix.EINVAL {
		return posix.UnsupportedCase
	}
	return int64(posix.Status(t, n, err))
}

// The most that Linux moves in one call.
//
//cortado:native sun/nio/ch/FileChannelImpl.maxDirectTransferSize0()I
func maxTransfer() int { return math.MaxInt32 &^ (layout.PageSize - 1) }

var (
	keyDevice = thread.Field[int64]{Class: "sun/nio/ch/FileKey", Name: "st_dev"}
	keyInode  = thread.Field[int64]{Class: "sun/nio/ch/FileKey", Name: "st_ino"}
)

//cortado:native sun/nio/ch/FileKey.init(Ljava/io/FileDescriptor;)V
func fillKey(t *thread.Thread, this thread.Handle, fd posix.FD) {
	stat := statOf(t, fd)
	keyDevice.Set(t, this.Get(), int64(stat.Dev))
	keyInode.Set(t, this.Get(), int64(stat.Ino))
}
