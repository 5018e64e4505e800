package io

import (
	"path"
	"time"

	"golang.org/x/sys/unix"

	"cortado/runtime/layout"
	"cortado/runtime/native/posix"
	"cortado/runtime/thread"
)

var filePath = thread.RefField{Class: "java/io/File", Name: "path"}

// The constants of java.io.FileSystem.
const (
	attributeExists    = 1
	attributeRegular   = 2
	attributeDirectory = 4

	spaceTotal  = 0
	spaceUsable = 2
)

func pathOf(t *thread.Thread, file *layout.Object) string {
	return posix.Encode(t, filePath.Get(t, t.NonNull(file)))
}

// succeeds makes a system call on a File's path, outside the VM.
func succeeds(t *thread.Thread, file *layout.Object, call func(path string) error) bool {
	name := pathOf(t, file)
	return posix.Do(t, func() error { return call(name) }) == nil
}

// statOf returns zeros for a file that cannot be reached.
func statOf(t *thread.Thread, file *layout.Object) (stat unix.Stat_t) {
	succeeds(t, file, func(path string) error { return unix.Stat(path, &stat) })
	return stat
}

//cortado:native java/io/UnixFileSystem.canonicalize0(Ljava/lang/String;)Ljava/lang/String;
func canonicalizePath(t *thread.Thread, name *layout.Object) *layout.Object {
	absolute := posix.Encode(t, name)
	return posix.Decode(t, must(t, func() (string, error) { return canonicalize(absolute) }))
}

// canonicalize resolves the links in as much of an absolute path as exists, and the dots in the rest.
func canonicalize(name string) (string, error) {
	if len(name) > unix.PathMax {
		return "", unix.ENAMETOOLONG
	}
	for end := len(name); end > 0; end-- {
		if end < len(name) && name[end] != '/' {
			continue
		}
		resolved, err := posix.RealPath(name[:end])
		if err == nil {
			return path.Clean(resolved + name[end:]), nil
		}
		if errno := posix.Errno(err); end < len(name) && errno != unix.ENOENT && errno != unix.ENOTDIR && errno != unix.EACCES {
			return "", err
		}
	}
	return path.Clean(name), nil
}

//cortado:native java/io/UnixFileSystem.getBooleanAttributes0(Ljava/io/File;)I
func fileAttributes(t *thread.Thread, file *layout.Object) int {
	switch statOf(t, file).Mode & unix.S_IFMT {
	case 0:
		return 0
	case unix.S_IFREG:
		return attributeExists | attributeRegular
	case unix.S_IFDIR:
		return attributeExists | attributeDirectory
	}
	return attributeExists
}

// FileSystem's ACCESS_ bits are those of access and, for others, of chmod.
//
//cortado:native java/io/UnixFileSystem.checkAccess(Ljava/io/File;I)Z
func checkAccess(t *thread.Thread, file *layout.Object, access int) bool {
	return succeeds(t, file, func(path string) error { return unix.Access(path, uint32(access)) })
}

//cortado:native java/io/UnixFileSystem.getLastModifiedTime(Ljava/io/File;)J
func lastModified(t *thread.Thread, file *layout.Object) int64 {
	stat := statOf(t, file)
	return time.Unix(stat.Mtim.Unix()).UnixMilli()
}

//cortado:native java/io/UnixFileSystem.getLength(Ljava/io/File;)J
func fileLength(t *thread.Thread, file *layout.Object) int64 { return statOf(t, file).Size }

//cortado:native java/io/UnixFileSystem.setPermission(Ljava/io/File;IZZ)Z
func setPermission(t *thread.Thread, file *layout.Object, access int, enable, ownerOnly bool) bool {
	bits := uint32(access) * 0o111
	if ownerOnly {
		bits &= 0o700
	}
	return succeeds(t, file, func(path string) error {
		var stat unix.Stat_t
		if err := unix.Stat(path, &stat); err != nil {
			return err
		}
		if enable {
			return unix.Chmod(path, stat.Mode|bits)
		}
		return unix.Chmod(path, stat.Mode&^bits)
	})
}

//cortado:native java/io/UnixFileSystem.setReadOnly(Ljava/io/File;)Z
func setReadOnly(t *thread.Thread, file *layout.Object) bool {
	return setPermission(t, file, unix.W_OK, false, false)
}

//cortado:native java/io/UnixFileSystem.createFileExclusively(Ljava/lang/String;)Z
func createExclusively(t *thread.Thread, name *layout.Object) bool {
	path := posix.Encode(t, name)
	fd, err := posix.Get(t, func() (posix.FD, error) { return openFile(path, unix.O_RDWR|unix.O_CREAT|unix.O_EXCL) })
	if posix.Errno(err) == unix.EEXIST {
		return false
	}
	posix.Check(t, posix.IOException, err)
	posix.Check(t, posix.IOException, posix.Close(t, fd))
	return true
}

//cortado:native java/io/UnixFileSystem.delete0(Ljava/io/File;)Z
func deleteFile(t *thread.Thread, file *layout.Object) bool {
	return succeeds(t, file, func(path string) error {
		if err := unix.Unlink(path); posix.Errno(err) != unix.EISDIR {
			return err
		}
		return unix.Rmdir(path)
	})
}

//cortado:native java/io/UnixFileSystem.list(Ljava/io/File;)[Ljava/lang/String;
func listFolder(t *thread.Thread, file *layout.Object) *layout.Object {
	name := pathOf(t, file)
	names, err := posix.Get(t, func() ([]string, error) { return posix.ListDirectory(name) })
	if err != nil {
		return nil
	}
	return posix.DecodeAll(t, names)
}

//cortado:native java/io/UnixFileSystem.createDirectory(Ljava/io/File;)Z
func createFolder(t *thread.Thread, file *layout.Object) bool {
	return succeeds(t, file, func(path string) error { return unix.Mkdir(path, 0o777) })
}

//cortado:native java/io/UnixFileSystem.rename0(Ljava/io/File;Ljava/io/File;)Z
func renameFile(t *thread.Thread, from, to thread.Handle) bool {
	target := pathOf(t, to.Get())
	return succeeds(t, from.Get(), func(path string) error { return unix.Rename(path, target) })
}

//cortado:native java/io/UnixFileSystem.setLastModifiedTime(Ljava/io/File;J)Z
func setLastModified(t *thread.Thread, file *layout.Object, millis int64) bool {
	times := []unix.Timespec{{Nsec: unix.UTIME_OMIT}, {Sec: millis / 1000, Nsec: millis % 1000 * 1e6}}
	return succeeds(t, file, func(path string) error { return unix.UtimesNanoAt(unix.AT_FDCWD, path, times, 0) })
}

//cortado:native java/io/UnixFileSystem.getSpace(Ljava/io/File;I)J
func space(t *thread.Thread, file *layout.Object, kind int) int64 {
	var stat unix.Statfs_t
	succeeds(t, file, func(path string) error { return unix.Statfs(path, &stat) })
	switch kind {
	case spaceTotal:
		return int64(stat.Blocks) * stat.Frsize
	case spaceUsable:
		return int64(stat.Bavail) * stat.Frsize
	}
	return int64(stat.Bfree) * stat.Frsize
}

//cortado:native java/io/UnixFileSystem.getNameMax0(Ljava/lang/String;)J
func longestName(t *thread.Thread, name *layout.Object) int64 {
	stat := unix.Statfs_t{Namelen: unix.NAME_MAX}
	if name != nil {
		path := posix.Encode(t, name)
		_ = posix.Do(t, func() error { return unix.Statfs(path, &stat) }) // else the usual limit stands
	}
	return stat.Namelen
}
