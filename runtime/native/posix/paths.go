package posix

import (
	"errors"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"
)

// RealPath is realpath.
func RealPath(path string) (string, error) {
	if !filepath.IsAbs(path) {
		folder, err := syscall.Getwd()
		if err != nil {
			return "", err
		}
		path = folder + "/" + path // not cleaned, as .. may follow a link
	}
	resolved, err := filepath.EvalSymlinks(path)
	if _, ok := errors.AsType[unix.Errno](err); err != nil && !ok {
		err = unix.ELOOP // the only failure that has no number
	}
	return resolved, err
}

// A Directory reads the names in a folder, without . and .., in the file system's order.
type Directory struct {
	FD     FD
	buffer []byte
	names  []string
}

const directoryBuffer = 8 << 10

// OpenDirectory opens a folder.
func OpenDirectory(path string) (*Directory, error) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	return &Directory{FD: fd}, err
}

// Next returns the next name, or "" at the end.
func (d *Directory) Next() (name string, err error) {
	if d.buffer == nil {
		d.buffer = make([]byte, directoryBuffer)
	}
	for len(d.names) == 0 {
		n, err := unix.Getdents(d.FD, d.buffer)
		if Errno(err) == unix.ENOENT { // the folder has been removed
			return "", nil
		}
		if n <= 0 {
			return "", err
		}
		_, _, d.names = unix.ParseDirent(d.buffer[:n], -1, nil)
	}
	name, d.names = d.names[0], d.names[1:]
	return name, nil
}

// ListDirectory returns all the names in a folder.
func ListDirectory(path string) (names []string, err error) {
	d, err := OpenDirectory(path)
	if err != nil {
		return nil, err
	}
	defer unix.Close(d.FD)
	for {
		name, err := d.Next()
		if name == "" {
			return names, err
		}
		names = append(names, name)
	}
}

// SizeOf returns the size of an open file or block device.
func SizeOf(fd FD) (int64, error) {
	var stat unix.Stat_t
	if err := unix.Fstat(fd, &stat); err != nil || stat.Mode&unix.S_IFMT != unix.S_IFBLK {
		return stat.Size, err
	}
	size, err := unix.IoctlGetInt(fd, unix.BLKGETSIZE64)
	return int64(size), err
}
