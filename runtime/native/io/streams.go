// Package io holds the natives of java.io, and the others by which java.base reads its own files and the time zone.
package io

import (
	"math"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"cortado/runtime/layout"
	"cortado/runtime/native/posix"
	"cortado/runtime/thread"
)

var (
	inputDescriptor  = thread.RefField{Class: "java/io/FileInputStream", Name: "fd"}
	outputDescriptor = thread.RefField{Class: "java/io/FileOutputStream", Name: "fd"}
	randomDescriptor = thread.RefField{Class: "java/io/RandomAccessFile", Name: "fd"}
	descriptorAppend = thread.Field[bool]{Class: "java/io/FileDescriptor", Name: "append"}
	fileNotFound     = thread.Method{Class: "java/io/FileNotFoundException", Name: "<init>", Descriptor: "(Ljava/lang/String;Ljava/lang/String;)V"}
)

//cortado:native java/io/FileDescriptor.initIDs()V
//cortado:native java/io/FileInputStream.initIDs()V
//cortado:native java/io/FileOutputStream.initIDs()V
//cortado:native java/io/RandomAccessFile.initIDs()V
//cortado:native java/io/UnixFileSystem.initIDs()V
func nothingToPrepare() {}

// descriptorOf returns the FileDescriptor of a FileInputStream, FileOutputStream or RandomAccessFile.
func descriptorOf(t *thread.Thread, stream *layout.Object) *layout.Object {
	field := &randomDescriptor
	for c := stream.Class(); c != nil; c = c.Super.Get() {
		switch c.Name.Get().String() {
		case inputDescriptor.Class:
			field = &inputDescriptor
		case outputDescriptor.Class:
			field = &outputDescriptor
		}
	}
	return field.Get(t, stream)
}

// openFD returns a stream's descriptor, or throws if it is closed.
func openFD(t *thread.Thread, stream *layout.Object) posix.FD {
	fd := posix.Closed
	if descriptor := descriptorOf(t, stream); descriptor != nil {
		fd = posix.FDOf(t, descriptor)
	}
	if fd == posix.Closed {
		t.Throw(posix.IOException, "Stream Closed")
	}
	return fd
}

// must makes a system call outside the VM, and throws an IOException if it fails.
func must[T any](t *thread.Thread, call func() (T, error)) T {
	result, err := posix.Get(t, call)
	posix.Check(t, posix.IOException, err)
	return result
}

func openFile(path string, flags int) (posix.FD, error) {
	for len(path) > 1 && strings.HasSuffix(path, "/") {
		path = path[:len(path)-1]
	}
	fd, err := unix.Open(path, flags|unix.O_CLOEXEC, 0o666)
	var stat unix.Stat_t
	if err == nil && flags&unix.O_ACCMODE == unix.O_RDONLY && unix.Fstat(fd, &stat) == nil && stat.Mode&unix.S_IFMT == unix.S_IFDIR {
		unix.Close(fd)
		return posix.Closed, unix.EISDIR
	}
	return fd, err
}

func openStream(t *thread.Thread, stream, name thread.Handle, flags int) {
	path := posix.Encode(t, name.Get())
	fd, err := posix.Get(t, func() (posix.FD, error) { return openFile(path, flags) })
	if err != nil {
		reason := t.NewString(posix.Text(err))
		t.ThrowObject(fileNotFound.New(t, name.Value(), thread.Ref(reason)))
	}
	descriptor := descriptorOf(t, stream.Get())
	posix.SetFD(t, descriptor, fd)
	descriptorAppend.Set(t, descriptor, flags&unix.O_APPEND != 0)
}

//cortado:native java/io/FileInputStream.open0(Ljava/lang/String;)V
func openInput(t *thread.Thread, this, name thread.Handle) { openStream(t, this, name, unix.O_RDONLY) }

//cortado:native java/io/FileOutputStream.open0(Ljava/lang/String;Z)V
func openOutput(t *thread.Thread, this, name thread.Handle, appending bool) {
	flags := unix.O_WRONLY | unix.O_CREAT | unix.O_TRUNC
	if appending {
		flags = unix.O_WRONLY | unix.O_CREAT | unix.O_APPEND
	}
	openStream(t, this, name, flags)
}

// The bits of RandomAccessFile's mode.
const (
	modeReadWrite = 2
	modeSync      = 4
	modeDataSync  = 8
)

//cortado:native java/io/RandomAccessFile.open0(Ljava/lang/String;I)V
func openRandom(t *thread.Thread, this, name thread.Handle, mode int) {
	flags := unix.O_RDONLY
	if mode&modeReadWrite != 0 {
		flags = unix.O_RDWR | unix.O_CREAT
	}
	if mode&modeSync != 0 {
		flags |= unix.O_SYNC
	} else if mode&modeDataSync != 0 {
		flags |= unix.O_DSYNC
	}
	openStream(t, this, name, flags)
}

//cortado:native java/io/FileInputStream.read0()I
//cortado:native java/io/RandomAccessFile.read0()I
func readByte(t *thread.Thread, this *layout.Object) int {
	var one [1]byte
	fd := openFD(t, this)
	if must(t, func() (int, error) { return unix.Read(fd, one[:]) }) == 0 {
		return posix.EndOfFile
	}
	return int(one[0])
}

// An array may move while a system call waits, so data passes through a buffer.
type buffer [64 << 10]byte

var buffers = sync.Pool{New: func() any { return new(buffer) }}

// maxWrite is the most that is written by one system call, and so the largest record that appending keeps whole.
const maxWrite = 4 << 20

func checkRange(t *thread.Thread, array *layout.Object, offset, length int) {
	if size := t.NonNull(array).Len(); offset < 0 || length < 0 || size-offset < length {
		t.Throw("java/lang/IndexOutOfBoundsException", "")
	}
}

//cortado:native java/io/FileInputStream.readBytes([BII)I
//cortado:native java/io/RandomAccessFile.readBytes([BII)I
func readBytes(t *thread.Thread, this *layout.Object, array thread.Handle, offset, length int) int {
	if checkRange(t, array.Get(), offset, length); length == 0 {
		return 0
	}
	fd, b, total := openFD(t, this), buffers.Get().(*buffer), 0
	defer buffers.Put(b)
	for {
		n, err := posix.Get(t, func() (int, error) { return unix.Read(fd, b[:min(length-total, len(b))]) })
		if n <= 0 && total > 0 {
			return total
		} else if n <= 0 {
			posix.Check(t, posix.IOException, err)
			return posix.EndOfFile
		}
		total += copy(layout.Elements[byte](array.Get())[offset+total:], b[:n])
		if total == length || n < len(b) || !isReadable(fd) {
			return total
		}
	}
}

func isReadable(fd posix.FD) bool {
	ready, _ := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
	return ready > 0
}

func writeAll(t *thread.Thread, fd posix.FD, data []byte) {
	for len(data) > 0 {
		data = data[must(t, func() (int, error) { return unix.Write(fd, data) }):]
	}
}

//cortado:native java/io/RandomAccessFile.write0(I)V
func writeByte(t *thread.Thread, this *layout.Object, b int) {
	writeAll(t, openFD(t, this), []byte{byte(b)})
}

//cortado:native java/io/FileOutputStream.write(IZ)V
func writeOutputByte(t *thread.Thread, this *layout.Object, b int, _ bool) { writeByte(t, this, b) }

//cortado:native java/io/RandomAccessFile.writeBytes([BII)V
func writeBytes(t *thread.Thread, this, array thread.Handle, offset, length int) {
	checkRange(t, array.Get(), offset, length)
	pooled := buffers.Get().(*buffer)
	defer buffers.Put(pooled)
	b := pooled[:]
	if length > len(b) {
		b = make([]byte, min(length, maxWrite))
	}
	for end := offset + length; offset < end; {
		n := copy(b, layout.Elements[byte](array.Get())[offset:end])
		writeAll(t, openFD(t, this.Get()), b[:n])
		offset += n
	}
}

//cortado:native java/io/FileOutputStream.writeBytes([BIIZ)V
func writeOutputBytes(t *thread.Thread, this, array thread.Handle, offset, length int, _ bool) {
	writeBytes(t, this, array, offset, length)
}

func seek(t *thread.Thread, fd posix.FD, offset int64, whence int) int64 {
	return must(t, func() (int64, error) { return unix.Seek(fd, offset, whence) })
}

//cortado:native java/io/FileInputStream.length0()J
//cortado:native java/io/RandomAccessFile.length()J
func streamLength(t *thread.Thread, this *layout.Object) int64 {
	fd := openFD(t, this)
	return must(t, func() (int64, error) { return posix.SizeOf(fd) })
}

//cortado:native java/io/FileInputStream.position0()J
//cortado:native java/io/RandomAccessFile.getFilePointer()J
func streamPosition(t *thread.Thread, this *layout.Object) int64 {
	return seek(t, openFD(t, this), 0, unix.SEEK_CUR)
}

//cortado:native java/io/RandomAccessFile.seek0(J)V
func seekRandom(t *thread.Thread, this *layout.Object, position int64) {
	seek(t, openFD(t, this), position, unix.SEEK_SET)
}

//cortado:native java/io/FileInputStream.skip0(J)J
func skipInput(t *thread.Thread, this *layout.Object, count int64) int64 {
	seek(t, openFD(t, this), count, unix.SEEK_CUR)
	return count
}

//cortado:native java/io/RandomAccessFile.setLength(J)V
func setLength(t *thread.Thread, this *layout.Object, length int64) {
	fd := openFD(t, this)
	position := seek(t, fd, 0, unix.SEEK_CUR)
	posix.Check(t, posix.IOException, posix.Do(t, func() error { return unix.Ftruncate(fd, length) }))
	if position > length {
		seek(t, fd, length, unix.SEEK_SET)
	}
}

//cortado:native java/io/FileInputStream.available0()I
func availableInput(t *thread.Thread, this *layout.Object) int {
	fd := openFD(t, this)
	return int(min(max(must(t, func() (int64, error) { return available(fd) }), 0), math.MaxInt32))
}

func available(fd posix.FD) (int64, error) {
	var stat unix.Stat_t
	if err := unix.Fstat(fd, &stat); err != nil {
		return 0, err
	}
	kind := stat.Mode & unix.S_IFMT
	if kind == unix.S_IFCHR || kind == unix.S_IFIFO || kind == unix.S_IFSOCK {
		if n, err := unix.IoctlGetUint32(fd, unix.TIOCINQ); err == nil {
			return int64(n), nil
		}
	}
	position, err := unix.Seek(fd, 0, unix.SEEK_CUR)
	if err == nil && kind == unix.S_IFBLK {
		stat.Size, err = posix.SizeOf(fd)
	}
	return stat.Size - position, err
}

//cortado:native java/io/FileDescriptor.sync()V
func syncDescriptor(t *thread.Thread, fd posix.FD) {
	if posix.Do(t, func() error { return unix.Fsync(fd) }) != nil {
		t.Throw("java/io/SyncFailedException", "sync failed")
	}
}

// Handles are for Windows.
//
//cortado:native java/io/FileDescriptor.getHandle(I)J
func windowsHandle() int64 { return -1 }

//cortado:native java/io/FileDescriptor.getAppend(I)Z
func isAppending(fd int) bool {
	flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0)
	return err == nil && flags&unix.O_APPEND != 0
}

//cortado:native java/io/FileDescriptor.close0()V
func closeDescriptor(t *thread.Thread, this *layout.Object) {
	fd := posix.FDOf(t, this)
	posix.SetFD(t, this, posix.Closed)
	if fd < unix.Stdin || fd > unix.Stderr {
		closeUnreachable(t, fd, 0)
		return
	}
	// A standard stream's number stays taken, or the next file opened would receive its output.
	null := must(t, func() (posix.FD, error) { return openFile("/dev/null", unix.O_WRONLY) })
	defer unix.Close(null)
	posix.Check(t, posix.IOException, posix.Redirect(null, fd))
}

//cortado:native java/io/FileCleanable.cleanupClose0(IJ)V
func closeUnreachable(t *thread.Thread, fd int, _ int64) {
	if fd != posix.Closed {
		posix.Check(t, posix.IOException, posix.Close(t, fd))
	}
}
