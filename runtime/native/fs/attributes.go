package fs

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"cortado/runtime/layout"
	"cortado/runtime/libc"
	"cortado/runtime/native/posix"
	"cortado/runtime/thread"
)

const (
	attributesClass = "sun/nio/fs/UnixFileAttributes"
	storeClass      = "sun/nio/fs/UnixFileStoreAttributes"
)

var (
	statInts = [...]thread.Field[int32]{
		{Class: attributesClass, Name: "st_mode"}, {Class: attributesClass, Name: "st_nlink"},
		{Class: attributesClass, Name: "st_uid"}, {Class: attributesClass, Name: "st_gid"},
	}
	statLongs = [...]thread.Field[int64]{
		{Class: attributesClass, Name: "st_ino"}, {Class: attributesClass, Name: "st_dev"},
		{Class: attributesClass, Name: "st_rdev"}, {Class: attributesClass, Name: "st_size"},
		{Class: attributesClass, Name: "st_atime_sec"}, {Class: attributesClass, Name: "st_atime_nsec"},
		{Class: attributesClass, Name: "st_mtime_sec"}, {Class: attributesClass, Name: "st_mtime_nsec"},
		{Class: attributesClass, Name: "st_ctime_sec"}, {Class: attributesClass, Name: "st_ctime_nsec"},
		{Class: attributesClass, Name: "st_birthtime_sec"},
	}
	storeLongs = [...]thread.Field[int64]{
		{Class: storeClass, Name: "f_frsize"}, {Class: storeClass, Name: "f_blocks"},
		{Class: storeClass, Name: "f_bfree"}, {Class: storeClass, Name: "f_bavail"},
	}
)

func setAll[T layout.Primitive](t *thread.Thread, o *layout.Object, fields []thread.Field[T], values ...T) {
	for i, value := range values {
		fields[i].Set(t, o, value)
	}
}

func storeStat(t *thread.Thread, o *layout.Object, s *unix.Statx_t) {
	setAll(t, o, statInts[:], int32(s.Mode), int32(s.Nlink), int32(s.Uid), int32(s.Gid))
	born := s.Btime
	if s.Mask&unix.STATX_BTIME == 0 {
		born = s.Mtime
	}
	setAll(t, o, statLongs[:], int64(s.Ino), int64(unix.Mkdev(s.Dev_major, s.Dev_minor)), int64(unix.Mkdev(s.Rdev_major, s.Rdev_minor)),
		int64(s.Size), s.Atime.Sec, int64(s.Atime.Nsec), s.Mtime.Sec, int64(s.Mtime.Nsec), s.Ctime.Sec, int64(s.Ctime.Nsec), born.Sec)
	setIfDeclared(o, "st_birthtime_nsec", int64(born.Nsec))
	setIfDeclared(o, "birthtime_available", true)
}

// setIfDeclared sets a field that only some updates of the JDK have.
func setIfDeclared[T layout.Primitive](o *layout.Object, name string, value T) {
	if f := o.Class().DeclaredField(name); f != nil {
		layout.Offset[T](f.Offset).Set(o, value)
	}
}

// readAttributes fills in a UnixFileAttributes, or returns the kernel's error.
func readAttributes(t *thread.Thread, folder int, path libc.Address, flags int, attributes thread.Handle) error {
	var s unix.Statx_t
	_, err := try(t, unix.SYS_STATX, uintptr(folder), uintptr(path), uintptr(flags|unix.AT_NO_AUTOMOUNT), statFields, uintptr(unsafe.Pointer(&s)))
	if err == nil {
		storeStat(t, attributes.Get(), &s)
	}
	return err
}

const statFields = unix.STATX_BASIC_STATS | unix.STATX_BTIME

//cortado:native sun/nio/fs/UnixNativeDispatcher.fstatat0(IJILsun/nio/fs/UnixFileAttributes;)V
func statAt(t *thread.Thread, folder int, path libc.Address, flags int, attributes thread.Handle) {
	check(t, readAttributes(t, folder, path, flags, attributes))
}

//cortado:native sun/nio/fs/UnixNativeDispatcher.stat0(JLsun/nio/fs/UnixFileAttributes;)V
func stat(t *thread.Thread, path libc.Address, attributes thread.Handle) {
	statAt(t, unix.AT_FDCWD, path, 0, attributes)
}

//cortado:native sun/nio/fs/UnixNativeDispatcher.lstat0(JLsun/nio/fs/UnixFileAttributes;)V
func lstat(t *thread.Thread, path libc.Address, attributes thread.Handle) {
	statAt(t, unix.AT_FDCWD, path, unix.AT_SYMLINK_NOFOLLOW, attributes)
}

//cortado:native sun/nio/fs/UnixNativeDispatcher.fstat(ILsun/nio/fs/UnixFileAttributes;)V
func fstat(t *thread.Thread, fd int, attributes thread.Handle) {
	var s unix.Statx_t
	check(t, posix.Do(t, func() error { return unix.Statx(fd, "", unix.AT_EMPTY_PATH, statFields, &s) }))
	storeStat(t, attributes.Get(), &s)
}

//cortado:native sun/nio/fs/UnixNativeDispatcher.stat1(J)I
func modeOf(t *thread.Thread, path libc.Address) int {
	var s unix.Stat_t
	_, _ = try(t, unix.SYS_STAT, uintptr(path), uintptr(unsafe.Pointer(&s))) // a failure leaves the mode zero
	return int(s.Mode)
}

//cortado:native sun/nio/fs/UnixNativeDispatcher.statvfs0(JLsun/nio/fs/UnixFileStoreAttributes;)V
func statStore(t *thread.Thread, path libc.Address, attributes thread.Handle) {
	var s unix.Statfs_t
	call(t, unix.SYS_STATFS, uintptr(path), uintptr(unsafe.Pointer(&s)))
	setAll(t, attributes.Get(), storeLongs[:], s.Frsize, int64(s.Blocks), int64(s.Bfree), int64(s.Bavail))
}

//cortado:native sun/nio/fs/UnixNativeDispatcher.chown0(JII)V
func chown(t *thread.Thread, path libc.Address, user, group int) {
	call(t, unix.SYS_CHOWN, uintptr(path), uintptr(user), uintptr(group))
}

//cortado:native sun/nio/fs/UnixNativeDispatcher.lchown0(JII)V
func lchown(t *thread.Thread, path libc.Address, user, group int) {
	call(t, unix.SYS_LCHOWN, uintptr(path), uintptr(user), uintptr(group))
}

//cortado:native sun/nio/fs/UnixNativeDispatcher.fchown(III)V
func fchown(t *thread.Thread, fd, user, group int) {
	call(t, unix.SYS_FCHOWN, uintptr(fd), uintptr(user), uintptr(group))
}

//cortado:native sun/nio/fs/UnixNativeDispatcher.chmod0(JI)V
func chmod(t *thread.Thread, path libc.Address, mode int) {
	call(t, unix.SYS_CHMOD, uintptr(path), uintptr(mode))
}

//cortado:native sun/nio/fs/UnixNativeDispatcher.fchmod(II)V
func fchmod(t *thread.Thread, fd, mode int) { call(t, unix.SYS_FCHMOD, uintptr(fd), uintptr(mode)) }

// The units of the times that the JDK passes, by how many make a second.
const (
	microseconds = 1e6
	nanoseconds  = 1e9
)

// setTimes leaves a time before 1970 with a negative fraction, which the kernel refuses and the JDK then replaces.
func setTimes(t *thread.Thread, fd int, path libc.Address, flags uintptr, accessed, modified, perSecond int64) {
	var times [2]unix.Timespec
	for i, value := range [...]int64{accessed, modified} {
		times[i] = unix.Timespec{Sec: value / perSecond, Nsec: value % perSecond * (nanoseconds / perSecond)}
	}
	call(t, unix.SYS_UTIMENSAT, uintptr(fd), uintptr(path), uintptr(unsafe.Pointer(&times)), flags)
}

//cortado:native sun/nio/fs/UnixNativeDispatcher.utimes0(JJJ)V
func utimes(t *thread.Thread, path libc.Address, accessed, modified int64) {
	setTimes(t, unix.AT_FDCWD, path, 0, accessed, modified, microseconds)
}

//cortado:native sun/nio/fs/UnixNativeDispatcher.lutimes0(JJJ)V
func lutimes(t *thread.Thread, path libc.Address, accessed, modified int64) {
	setTimes(t, unix.AT_FDCWD, path, unix.AT_SYMLINK_NOFOLLOW, accessed, modified, microseconds)
}

//cortado:native sun/nio/fs/UnixNativeDispatcher.futimes(IJJ)V
func futimes(t *thread.Thread, fd int, accessed, modified int64) {
	setTimes(t, fd, 0, 0, accessed, modified, microseconds)
}

//cortado:native sun/nio/fs/UnixNativeDispatcher.futimens(IJJ)V
func futimens(t *thread.Thread, fd int, accessed, modified int64) {
	setTimes(t, fd, 0, 0, accessed, modified, nanoseconds)
}

//cortado:native sun/nio/fs/UnixNativeDispatcher.fgetxattr0(IJJI)I
func getExtended(t *thread.Thread, fd int, name, value libc.Address, size int) int {
	return call(t, unix.SYS_FGETXATTR, uintptr(fd), uintptr(name), uintptr(value), uintptr(size))
}

//cortado:native sun/nio/fs/UnixNativeDispatcher.fsetxattr0(IJJI)V
func setExtended(t *thread.Thread, fd int, name, value libc.Address, size int) {
	call(t, unix.SYS_FSETXATTR, uintptr(fd), uintptr(name), uintptr(value), uintptr(size))
}

//cortado:native sun/nio/fs/UnixNativeDispatcher.fremovexattr0(IJ)V
func removeExtended(t *thread.Thread, fd int, name libc.Address) {
	call(t, unix.SYS_FREMOVEXATTR, uintptr(fd), uintptr(name))
}

//cortado:native sun/nio/fs/UnixNativeDispatcher.flistxattr(IJI)I
func listExtended(t *thread.Thread, fd int, list libc.Address, size int) int {
	return call(t, unix.SYS_FLISTXATTR, uintptr(fd), uintptr(list), uintptr(size))
}

//cortado:native sun/nio/fs/UnixNativeDispatcher.getpwuid(I)[B
func userName(t *thread.Thread, id int32) *layout.Object {
	return t.NewBytes([]byte(must(t, func() (libc.Account, error) { return libc.UserByID(uint32(id)) }).Name))
}

//cortado:native sun/nio/fs/UnixNativeDispatcher.getgrgid(I)[B
func groupName(t *thread.Thread, id int32) *layout.Object {
	return t.NewBytes([]byte(must(t, func() (libc.Account, error) { return libc.GroupByID(uint32(id)) }).Name))
}

//cortado:native sun/nio/fs/UnixNativeDispatcher.getpwnam0(J)I
func userID(t *thread.Thread, name libc.Address) int32 { return accountID(t, libc.UserByName, name) }

//cortado:native sun/nio/fs/UnixNativeDispatcher.getgrnam0(J)I
func groupID(t *thread.Thread, name libc.Address) int32 { return accountID(t, libc.GroupByName, name) }

func accountID(t *thread.Thread, lookUp func(libc.Address) (libc.Account, error), name libc.Address) int32 {
	account, err := posix.Get(t, func() (libc.Account, error) { return lookUp(name) })
	switch posix.Errno(err) {
	case unix.ENOENT, unix.ESRCH, unix.EBADF, unix.EPERM: // how name services say "not found"
		return -1
	}
	check(t, err)
	return int32(account.ID)
}
