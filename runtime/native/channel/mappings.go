package channel

import (
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"

	"cortado/runtime/layout"
	"cortado/runtime/libc"
	"cortado/runtime/native/posix"
	"cortado/runtime/thread"
)

var channelDescriptor = thread.RefField{Class: "sun/nio/ch/FileChannelImpl", Name: "fd"}

// The modes of FileChannelImpl.map0.
const (
	mapReadOnly = 0
	mapPrivate  = 2
)

//cortado:native sun/nio/ch/FileChannelImpl.initIDs()J
func mappingGranule() int64 { return layout.PageSize }

//cortado:native sun/nio/ch/FileChannelImpl.map0(IJJZ)J
func mapFile(t *thread.Thread, this *layout.Object, mode int, position, length int64, synchronous bool) libc.Address {
	return mapDescriptor(t, posix.FDOf(t, channelDescriptor.Get(t, this)), mode, position, length, synchronous)
}

//cortado:native sun/nio/ch/UnixFileDispatcherImpl.map0(Ljava/io/FileDescriptor;IJJZ)J
func mapDescriptor(t *thread.Thread, fd posix.FD, mode int, position, length int64, synchronous bool) libc.Address {
	protection, flags := uintptr(unix.PROT_READ|unix.PROT_WRITE), uintptr(unix.MAP_SHARED)
	switch mode {
	case mapReadOnly:
		protection = unix.PROT_READ
	case mapPrivate:
		flags = unix.MAP_PRIVATE
	}
	if synchronous {
		flags = unix.MAP_SHARED_VALIDATE | unix.MAP_SYNC
	}
	address, err := posix.Syscall(t, unix.SYS_MMAP, 0, uintptr(length), protection, flags, uintptr(fd), uintptr(position))
	if errno := posix.Errno(err); errno == unix.ENOMEM {
		t.Throw("java/lang/OutOfMemoryError", "Map failed")
	} else if errno == unix.ENOTSUP && synchronous {
		t.Throw(posix.IOException, "map with mode MAP_SYNC unsupported")
	}
	posix.Check(t, posix.IOException, err)
	return libc.Address(address)
}

//cortado:native sun/nio/ch/FileChannelImpl.unmap0(JJ)I
func unmap(t *thread.Thread, address libc.Address, length int64) int {
	return status(t, unix.SYS_MUNMAP, uintptr(address), uintptr(length))
}

//cortado:native java/nio/MappedMemoryUtils.isLoaded0(JJJ)Z
func isLoaded(t *thread.Thread, address libc.Address, length, pages int64) bool {
	resident := make([]byte, pages+1)
	status(t, unix.SYS_MINCORE, uintptr(address), uintptr(length), uintptr(unsafe.Pointer(&resident[0])))
	return !slices.ContainsFunc(resident[:pages], func(page byte) bool { return page&1 == 0 })
}

//cortado:native java/nio/MappedMemoryUtils.load0(JJ)V
func load(t *thread.Thread, address libc.Address, length int64) {
	status(t, unix.SYS_MADVISE, uintptr(address), uintptr(length), unix.MADV_WILLNEED)
}

//cortado:native java/nio/MappedMemoryUtils.unload0(JJ)V
func unload(t *thread.Thread, address libc.Address, length int64) {
	status(t, unix.SYS_MADVISE, uintptr(address), uintptr(length), unix.MADV_DONTNEED)
}

//cortado:native java/nio/MappedMemoryUtils.force0(Ljava/io/FileDescriptor;JJ)V
func forceMapping(t *thread.Thread, _ *layout.Object, address libc.Address, length int64) {
	status(t, unix.SYS_MSYNC, uintptr(address), uintptr(length), unix.MS_SYNC)
}
