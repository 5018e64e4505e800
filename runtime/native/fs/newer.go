package fs

import (
	"golang.org/x/sys/unix"

	"cortado/runtime/libc"
	"cortado/runtime/native/posix"
	"cortado/runtime/thread"
)

// This file holds the natives that JDK 17 does not have. Those that return an int here return an error number.

//cortado:native sun/nio/fs/UnixNativeDispatcher.access0(JI)I
func tryAccess(t *thread.Thread, path libc.Address, mode int) int {
	_, err := try(t, unix.SYS_ACCESS, uintptr(path), uintptr(mode))
	return int(posix.Errno(err))
}

//cortado:native sun/nio/fs/UnixNativeDispatcher.stat0(JLsun/nio/fs/UnixFileAttributes;)I
func tryStat(t *thread.Thread, path libc.Address, attributes thread.Handle) int {
	return int(posix.Errno(readAttributes(t, unix.AT_FDCWD, path, 0, attributes)))
}

//cortado:native sun/nio/fs/LinuxNativeDispatcher.posix_fadvise(IJJI)I
func advise(fd int, offset, length int64, advice int) int {
	return int(posix.Errno(unix.Fadvise(fd, offset, length, advice)))
}

//cortado:native sun/nio/fs/LinuxNativeDispatcher.directCopy0(IIJ)I
func directCopy(t *thread.Thread, to, from int, cancelled libc.Address) int {
	copyFile(t, to, from, cancelled)
	return 0
}

//cortado:native sun/nio/fs/UnixFileSystem.bufferedCopy0(IIJIJ)V
func bufferedCopy(t *thread.Thread, to, from int, _ libc.Address, _ int, cancelled libc.Address) {
	copyFile(t, to, from, cancelled)
}

//cortado:native sun/nio/fs/UnixNativeDispatcher.fchmodat0(IJII)V
func chmodAt(t *thread.Thread, folder int, path libc.Address, mode, flags int) {
	check(t, posix.Do(t, func() error { return unix.Fchmodat(folder, path.String(), uint32(mode), flags) }))
}

// Linux cannot change a symbolic link's mode.
//
//cortado:native sun/nio/fs/UnixNativeDispatcher.fchmodatNoFollowSupported0()Z
func canChmodLinks() bool { return false }

//cortado:native sun/nio/fs/UnixNativeDispatcher.utimensat0(IJJJI)V
func setTimesAt(t *thread.Thread, folder int, path libc.Address, accessed, modified int64, flags int) {
	setTimes(t, folder, path, uintptr(flags), accessed, modified, nanoseconds)
}
