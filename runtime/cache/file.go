package cache

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
)

// The reasons why [Folder.Open] refuses a file that exists.
var (
	ErrForeign = errors.New("someone else could have written it")
	ErrStale   = errors.New("it was made by another build, or for another JDK or CPU")
	ErrDamaged = errors.New("it is damaged")
)

// A trailer follows a file's contents, which therefore start on a page boundary.
type trailer struct {
	key      Key
	size     uint64
	checksum uint32
}

const (
	trailerSize = 20
	sealSuffix  = ".seal"
	partSuffix  = ".part"
)

func (t trailer) encode() []byte {
	order := binary.LittleEndian
	return order.AppendUint32(order.AppendUint64(order.AppendUint64(nil, uint64(t.key)), t.size), t.checksum)
}

func decodeTrailer(data []byte) trailer {
	order := binary.LittleEndian
	return trailer{Key(order.Uint64(data)), order.Uint64(data[8:]), order.Uint32(data[16:])}
}

// A File is a cache file that has been checked.
type File struct {
	Descriptor int
	Size       int64 // of the contents
	Written    time.Time
}

// Open returns the file of that name if it can be trusted and was written for key. It counts as a use of the file.
func (d Folder) Open(name string, key Key) (*File, error) {
	path := filepath.Join(string(d), name)
	descriptor, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	f := &File{Descriptor: descriptor}
	if err := f.check(path, key); err != nil {
		f.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

func (f *File) check(path string, key Key) error {
	var status unix.Stat_t
	if err := unix.Fstat(f.Descriptor, &status); err != nil {
		return err
	}
	if !isPrivate(&status) || status.Mode&unix.S_IFMT != unix.S_IFREG {
		return ErrForeign
	}
	f.Size, f.Written = status.Size-trailerSize, time.Unix(status.Mtim.Unix())
	var data [trailerSize]byte
	if _, err := f.ReadAt(data[:], f.Size); err != nil {
		return ErrDamaged
	}
	t := decodeTrailer(data[:])
	switch {
	case t.size != uint64(f.Size):
		return ErrDamaged
	case t.key != key:
		return ErrStale
	}
	return f.checkContents(path+sealSuffix, stampOf(&status), t.checksum)
}

// isPrivate reports whether only this user can write a file or folder.
func isPrivate(status *unix.Stat_t) bool {
	return int(status.Uid) == os.Geteuid() && status.Mode&(unix.S_IWGRP|unix.S_IWOTH) == 0
}

func (f *File) checkContents(seal string, stamp Stamp, checksum uint32) error {
	var status unix.Stat_t
	if target, _ := os.Readlink(seal); target == stamp.String() && unix.Lstat(seal, &status) == nil && int(status.Uid) == os.Geteuid() {
		if time.Since(time.Unix(status.Mtim.Unix())) > time.Minute {
			_ = unix.Lutimes(seal, nil) // in a read-only folder nothing is dropped either
		}
		return nil
	}
	settled := stamp.settled()
	sum := crc32.NewIEEE()
	if _, err := io.Copy(sum, io.NewSectionReader(f, 0, f.Size)); err != nil || sum.Sum32() != checksum {
		return ErrDamaged
	}
	if settled {
		_ = os.Remove(seal)
		_ = os.Symlink(stamp.String(), seal) // without a seal, the next run checks again
	}
	return nil
}

// ReadAt fills data from an offset.
func (f *File) ReadAt(data []byte, offset int64) (int, error) {
	n, err := unix.Pread(f.Descriptor, data, offset)
	if err == nil && n < len(data) {
		err = io.ErrUnexpectedEOF
	}
	return max(n, 0), err
}

// Map returns the contents, read-only. They stay mapped after Close.
func (f *File) Map() ([]byte, error) {
	return unix.Mmap(f.Descriptor, 0, int(f.Size), unix.PROT_READ, unix.MAP_PRIVATE)
}

// Close releases the descriptor.
func (f *File) Close() { _ = unix.Close(f.Descriptor) }

// Write makes or replaces the file of that name, and then drops the least recently used files if the folder is too large.
// If it fails, or the process dies, the old file stays as it was.
func (d Folder) Write(name string, key Key, contents func(w io.Writer) error) error {
	if err := d.Prepare(); err != nil {
		return err
	}
	part, err := os.CreateTemp(string(d), name+".*"+partSuffix)
	if err != nil {
		return err
	}
	defer os.Remove(part.Name())
	if err := errors.Join(writeContents(part, key, contents), part.Close()); err != nil {
		return err
	}
	// Some file systems write a file out at once when it is renamed over another. The checksum makes that needless.
	path := filepath.Join(string(d), name)
	_ = os.Remove(path)
	if err := os.Rename(part.Name(), path); err != nil {
		return err
	}
	d.trim(SizeLimit)
	return nil
}

func writeContents(file *os.File, key Key, contents func(w io.Writer) error) error {
	sum := crc32.NewIEEE()
	w := bufio.NewWriterSize(io.MultiWriter(file, sum), 256<<10)
	if err := errors.Join(contents(w), w.Flush()); err != nil {
		return err
	}
	size, err := file.Seek(0, io.SeekCurrent)
	if err == nil {
		_, err = file.Write(trailer{key, uint64(size), sum.Sum32()}.encode())
	}
	return err
}
