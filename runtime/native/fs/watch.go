package fs

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
	"cortado/runtime/libc"
	"cortado/runtime/native/posix"
	"cortado/runtime/thread"
)

//cortado:native sun/nio/fs/LinuxWatchService.eventSize()I
func eventSize() int { return unix.SizeofInotifyEvent }

//cortado:native sun/nio/fs/LinuxWatchService.eventOffsets()[I
func eventOffsets(t *thread.Thread) *layout.Object {
	var e unix.InotifyEvent
	return thread.NewArrayOf(t, bytecode.Int, []int32{
		int32(unsafe.Offsetof(e.Wd)), int32(unsafe.Offsetof(e.Mask)), int32(unsafe.Offsetof(e.Cookie)), int32(unsafe.Offsetof(e.Len)),
		unix.SizeofInotifyEvent,
	})
}

//cortado:native sun/nio/fs/LinuxWatchService.inotifyInit()I
func newWatcher(t *thread.Thread) int { return call(t, unix.SYS_INOTIFY_INIT1, unix.IN_CLOEXEC) }

//cortado:native sun/nio/fs/LinuxWatchService.inotifyAddWatch(IJI)I
func addWatch(t *thread.Thread, fd int, path libc.Address, mask int) int {
	return call(t, unix.SYS_INOTIFY_ADD_WATCH, uintptr(fd), uintptr(path), uintptr(mask))
}

//cortado:native sun/nio/fs/LinuxWatchService.inotifyRmWatch(II)V
func removeWatch(t *thread.Thread, fd, watch int) {
	call(t, unix.SYS_INOTIFY_RM_WATCH, uintptr(fd), uintptr(watch))
}

//cortado:native sun/nio/fs/LinuxWatchService.configureBlocking(IZ)V
func configureBlocking(t *thread.Thread, fd int, blocking bool) {
	check(t, unix.SetNonblock(fd, !blocking))
}

//cortado:native sun/nio/fs/LinuxWatchService.socketpair([I)V
func socketPair(t *thread.Thread, ends *layout.Object) {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	check(t, err)
	copy(layout.Elements[int32](ends), []int32{int32(pair[0]), int32(pair[1])})
}

//cortado:native sun/nio/fs/LinuxWatchService.poll(II)I
func awaitEither(t *thread.Thread, first, second int32) int {
	ready, err := posix.Poll(t, []unix.PollFd{{Fd: first, Events: unix.POLLIN}, {Fd: second, Events: unix.POLLIN}}, -1)
	check(t, err)
	return ready
}
