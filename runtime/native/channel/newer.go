package channel

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"cortado/runtime/layout"
	"cortado/runtime/native/posix"
	"cortado/runtime/thread"
)

// This file holds the natives that JDK 17 does not have.

func statOf(t *thread.Thread, fd posix.FD) (stat unix.Stat_t) {
	posix.Check(t, posix.IOException, posix.Do(t, func() error { return unix.Fstat(fd, &stat) }))
	return stat
}

//cortado:native sun/nio/ch/FileKey.init(Ljava/io/FileDescriptor;[J)V
func fillKeyArray(t *thread.Thread, fd posix.FD, key thread.Handle) {
	stat := statOf(t, fd)
	copy(layout.Elements[int64](key.Get()), []int64{int64(stat.Dev), int64(stat.Ino)})
}

//cortado:native java/io/FileInputStream.isRegularFile0(Ljava/io/FileDescriptor;)Z
func isRegular(t *thread.Thread, fd posix.FD) bool {
	return statOf(t, fd).Mode&unix.S_IFMT == unix.S_IFREG
}

//cortado:native sun/nio/ch/UnixFileDispatcherImpl.isOther0(Ljava/io/FileDescriptor;)Z
func isOther(t *thread.Thread, fd posix.FD) bool {
	kind := statOf(t, fd).Mode & unix.S_IFMT
	return kind != unix.S_IFREG && kind != unix.S_IFDIR && kind != unix.S_IFLNK
}

//cortado:native sun/nio/ch/UnixFileDispatcherImpl.available0(Ljava/io/FileDescriptor;)I
func available(t *thread.Thread, fd posix.FD) int {
	if isOther(t, fd) {
		count, _ := unix.IoctlGetInt(fd, unix.TIOCINQ) // a device that cannot tell has none
		return int(int32(count))
	}
	return int(min(max(size(t, fd)-seek(t, fd, -1), 0), int64(maxTransfer())))
}

//cortado:native sun/nio/ch/IOUtil.writevMax()J
func maxGathered() int64 { return int64(maxTransfer()) }

//cortado:native sun/nio/ch/FileDispatcherImpl.transferTo0(Ljava/io/FileDescriptor;JJLjava/io/FileDescriptor;Z)J
func transferTo(t *thread.Thread, from posix.FD, position, count int64, to posix.FD, _ bool) int64 {
	return transfer(t, from, position, count, to) // sendfile refuses a target that appends, and the JDK then copies
}

//cortado:native sun/nio/ch/FileDispatcherImpl.transferFrom0(Ljava/io/FileDescriptor;Ljava/io/FileDescriptor;JJZ)J
func transferFrom(t *thread.Thread, from, to posix.FD, position, count int64, _ bool) int64 {
	n, err := posix.Syscall(t, unix.SYS_COPY_FILE_RANGE, uintptr(from), 0, uintptr(to), uintptr(unsafe.Pointer(&position)), uintptr(count))
	switch posix.Errno(err) {
	case unix.EINVAL, unix.EXDEV, unix.ENOSYS, unix.EBADF, unix.EOPNOTSUPP:
		return posix.UnsupportedCase
	}
	return int64(posix.Status(t, n, err))
}
