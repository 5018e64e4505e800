// Package fs holds the natives of sun.nio.fs. The JDK passes paths as C strings in native memory, and takes errors as UnixException.
package fs

import (
	"sync/atomic"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"cortado/runtime/layout"
	"cortado/runtime/libc"
	"cortado/runtime/native/posix"
	"cortado/runtime/thread"
)

var unixException = thread.Method{Class: "sun/nio/fs/UnixException", Name: "<init>", Descriptor: "(I)V"}

func check(t *thread.Thread, err error) {
	if err != nil {
		t.ThrowObject(unixException.New(t, thread.Int(int32(posix.Errno(err)))))
	}
}

// try makes a system call outside the VM, again if a signal interrupts it.
//
//go:uintptrescapes
func try(t *thread.Thread, number uintptr, arguments ...uintptr) (int, error) {
	for {
		if result, err := posix.Syscall(t, number, arguments...); posix.Errno(err) != unix.EINTR {
			return result, err
		}
	}
}

// call is try with a UnixException for an error.
//
//go:uintptrescapes
func call(t *thread.Thread, number uintptr, arguments ...uintptr) int {
	result, err := try(t, number, arguments...)
	check(t, err)
	return result
}

func must[T any](t *thread.Thread, call func() (T, error)) T {
	result, err := posix.Get(t, call)
	check(t, err)
	return result
}

// The capabilities that UnixNativeDispatcher asks about.
const (
	supportsOpenat   = 1 << 1
	supportsFutimes  = 1 << 2
	supportsFutimens = 1 << 3
	supportsLutimes  = 1 << 4
	supportsXattr    = 1 << 5
	supportsBirth    = 1 << 16
)

//cortado:native sun/nio/fs/UnixNativeDispatcher.init()I
func capabilities() int {
	return supportsOpenat | supportsFutimes | supportsFutimens | supportsLutimes | supportsXattr | supportsBirth
}

//cortado:native sun/nio/fs/LinuxNativeDispatcher.init()V
func nothingToPrepare() {}

//cortado:native sun/nio/fs/UnixNativeDispatcher.strerror(I)[B
func strerror(t *thread.Thread, errno int) *layout.Object {
	return t.NewBytes([]byte(libc.ErrorText(unix.Errno(errno))))
}

//cortado:native sun/nio/fs/UnixNativeDispatcher.getcwd()[B
func getcwd(t *thread.Thread) *layout.Object { return t.NewBytes([]byte(must(t, syscall.Getwd))) }

//cortado:native sun/nio/fs/UnixNativeDispatcher.dup(I)I
func dup(t *thread.Thread, fd int) int {
	return call(t, unix.SYS_FCNTL, uintptr(fd), unix.F_DUPFD_CLOEXEC)
}

//cortado:native sun/nio/fs/UnixNativeDispatcher.open0(JII)I
func open(t *thread.Thread, path libc.Address, flags, mode int) int {
	return openAt(t, unix.AT_FDCWD, path, flags, mode)
}

//cortado:native sun/nio/fs/UnixNativeDispatcher.openat0(IJII)I
func openAt(t *thread.Thread, folder int, path libc.Address, flags, mode int) int {
	return call(t, unix.SYS_OPENAT, uintptr(folder), uintptr(path), uintptr(flags|unix.O_CLOEXEC), uintptr(mode))
}

//cortado:native sun/nio/fs/UnixNativeDispatcher.close0(I)V
func closeFile(t *thread.Thread, fd int) { check(t, posix.Close(t, fd)) }

//cortado:native sun/nio/fs/UnixNativeDispatcher.read(IJI)I
func read(t *thread.Thread, fd int, buffer libc.Address, size int) int {
	return call(t, unix.SYS_READ, uintptr(fd), uintptr(buffer), uintptr(size))
}

//cortado:native sun/nio/fs/UnixNativeDispatcher.write(IJI)I
func write(t *thread.Thread, fd int, buffer libc.Address, size int) int {
	return call(t, unix.SYS_WRITE, uintptr(fd), uintptr(buffer), uintptr(size))
}

//cortado:native sun/nio/fs/UnixNativeDispatcher.link0(JJ)V
func link(t *thread.Thread, existing, path libc.Address) {
	call(t, unix.SYS_LINK, uintptr(existing), uintptr(path))
}

//cortado:native sun/nio/fs/UnixNativeDispatcher.symlink0(JJ)V
func symlink(t *thread.Thread, target, path libc.Address) {
	call(t, unix.SYS_SYMLINK, uintptr(target), uintptr(path))
}

//cortado:native sun/nio/fs/UnixNativeDispatcher.unlink0(J)V
func unlink(t *thread.Thread, path libc.Address) { call(t, unix.SYS_UNLINK, uintptr(path)) }

//cortado:native sun/nio/fs/UnixNativeDispatcher.unlinkat0(IJI)V
func unlinkAt(t *thread.Thread, folder int, path libc.Address, flags int) {
	call(t, unix.SYS_UNLINKAT, uintptr(folder), uintptr(path), uintptr(flags))
}

//cortado:native sun/nio/fs/UnixNativeDispatcher.mknod0(JIJ)V
func mknod(t *thread.Thread, path libc.Address, mode int, device int64) {
	call(t, unix.SYS_MKNOD, uintptr(path), uintptr(mode), uintptr(device))
}

//cortado:native sun/nio/fs/UnixNativeDispatcher.rename0(JJ)V
func rename(t *thread.Thread, from, to libc.Address) {
	call(t, unix.SYS_RENAME, uintptr(from), uintptr(to))
}

//cortado:native sun/nio/fs/UnixNativeDispatcher.renameat0(IJIJ)V
func renameAt(t *thread.Thread, fromFolder int, from libc.Address, toFolder int, to libc.Address) {
	call(t, unix.SYS_RENAMEAT, uintptr(fromFolder), uintptr(from), uintptr(toFolder), uintptr(to))
}

//cortado:native sun/nio/fs/UnixNativeDispatcher.mkdir0(JI)V
func mkdir(t *thread.Thread, path libc.Address, mode int) {
	call(t, unix.SYS_MKDIR, uintptr(path), uintptr(mode))
}

//cortado:native sun/nio/fs/UnixNativeDispatcher.rmdir0(J)V
func rmdir(t *thread.Thread, path libc.Address) { call(t, unix.SYS_RMDIR, uintptr(path)) }

//cortado:native sun/nio/fs/UnixNativeDispatcher.readlink0(J)[B
func readlink(t *thread.Thread, path libc.Address) *layout.Object {
	var target [unix.PathMax]byte
	return t.NewBytes(target[:call(t, unix.SYS_READLINK, uintptr(path), uintptr(unsafe.Pointer(&target)), unix.PathMax)])
}

//cortado:native sun/nio/fs/UnixNativeDispatcher.realpath0(J)[B
func realpath(t *thread.Thread, path libc.Address) *layout.Object {
	return t.NewBytes([]byte(must(t, func() (string, error) { return posix.RealPath(path.String()) })))
}

//cortado:native sun/nio/fs/UnixNativeDispatcher.access0(JI)V
func access(t *thread.Thread, path libc.Address, mode int) {
	call(t, unix.SYS_ACCESS, uintptr(path), uintptr(mode))
}

//cortado:native sun/nio/fs/UnixNativeDispatcher.exists0(J)Z
func exists(t *thread.Thread, path libc.Address) bool {
	_, err := try(t, unix.SYS_ACCESS, uintptr(path), unix.F_OK)
	return err == nil
}

// copyChunk is how much is copied between looks at the flag that cancels a copy.
const copyChunk = 1 << 20

//cortado:native sun/nio/fs/UnixCopyFile.transfer(IIJ)V
func copyFile(t *thread.Thread, to, from int, cancelled libc.Address) {
	var buffer []byte // for files that the kernel cannot copy by itself
	for cancelled == 0 || atomic.LoadInt32(libc.Pointer[int32](cancelled)) == 0 {
		var n int
		if buffer == nil {
			var err error
			if n, err = try(t, unix.SYS_SENDFILE, uintptr(to), uintptr(from), 0, copyChunk); posix.Errno(err) == unix.EINVAL {
				buffer = make([]byte, copyChunk/16)
				continue
			}
			check(t, err)
		} else {
			n = must(t, func() (int, error) { return unix.Read(from, buffer) })
			for rest := buffer[:n]; len(rest) > 0; {
				rest = rest[must(t, func() (int, error) { return unix.Write(to, rest) }):]
			}
		}
		if n == 0 {
			return
		}
	}
	check(t, unix.ECANCELED)
}
