// Package zip holds the natives of java.util.zip.
//
// Inflater and Deflater are the system's zlib: their API says exactly how much input was used, and users compare the
// archives byte for byte. zlib works on the arrays in place, so a call holds the VM throughout.
package zip

import (
	"unsafe"

	"cortado/runtime/layout"
	"cortado/runtime/libc"
	"cortado/runtime/thread"
)

const zlib = "libz.so.1"

var zlibVersion = libc.Function{Library: zlib, Name: "zlibVersion"}

// A status is the result of a zlib function.
type status int32

const (
	statusOK             status = 0
	statusStreamEnd      status = 1
	statusNeedDictionary status = 2
	statusStreamError    status = -2
	statusDataError      status = -3
	statusMemoryError    status = -4
	statusBufferError    status = -5
)

const (
	windowBits = 15
	syncFlush  = 2
)

// A stream is z_stream. It lives in the C heap, and Java keeps its address.
type stream struct {
	input      libc.Address
	inputLeft  uint32
	_          uint64
	output     libc.Address
	outputLeft uint32
	_          uint64
	message    libc.Address
	_          [4]libc.Address
	_          int32
	adler      uint64
	_          uint64
}

// requireZlib loads the library, and returns its version string.
func requireZlib(t *thread.Thread) uintptr {
	if _, err := zlibVersion.Resolve(); err != nil {
		t.Throwf("java/lang/UnsatisfiedLinkError", "java.util.zip needs the system's zlib: %v", err)
	}
	return zlibVersion.Call()
}

// newStream calls one of zlib's Init2_ functions, with the arguments that come between the stream and the version.
func newStream(t *thread.Thread, initialize *libc.Function, settings ...uintptr) libc.Address {
	const size = unsafe.Sizeof(stream{})
	version, address, result := requireZlib(t), libc.Calloc(int(size)), statusMemoryError
	if address != 0 {
		result = status(initialize.Call(append(append([]uintptr{uintptr(address)}, settings...), version, size)...))
	}
	if result != statusOK {
		libc.Free(address)
		fail(t, result, "")
	}
	return address
}

func window(raw bool) uintptr {
	bits := windowBits
	if raw {
		bits = -bits
	}
	return uintptr(bits)
}

func fail(t *thread.Thread, result status, message string) {
	switch result {
	case statusMemoryError:
		t.Throw("java/lang/OutOfMemoryError", message)
	case statusStreamError, statusDataError:
		t.Throw("java/lang/IllegalArgumentException", message)
	}
	t.Throwf("java/lang/InternalError", "zlib failed with status %d %s", result, message)
}

// must calls a function of a stream that has no result but its status.
func must(t *thread.Thread, f *libc.Function, address libc.Address, data []byte) {
	if result := status(f.Call(uintptr(address), uintptr(libc.AddressOf(data)), uintptr(len(data)))); result != statusOK {
		fail(t, result, libc.Pointer[stream](address).message.String())
	}
}

// step gives a stream its buffers, calls work, and returns how much of each was used.
func step(address libc.Address, input, output []byte, work func() uintptr) (result status, read, written int) {
	s := libc.Pointer[stream](address)
	s.input, s.inputLeft = libc.AddressOf(input), uint32(len(input))
	s.output, s.outputLeft = libc.AddressOf(output), uint32(len(output))
	if s.output == 0 {
		s.output = address // zlib refuses NULL even where there is no room
	}
	result = status(work())
	return result, len(input) - int(s.inputLeft), len(output) - int(s.outputLeft)
}

// pack makes the result of a step as Inflater and Deflater read it.
func pack(read, written int, finished, flag bool) int64 {
	return int64(uint64(read) | uint64(written)<<31 | uint64(thread.Bool(finished))<<62 | uint64(thread.Bool(flag))<<63)
}

func region(array *layout.Object, offset, length int) []byte {
	return layout.Elements[byte](array)[offset : offset+length]
}

//cortado:native java/util/zip/Inflater.getAdler(J)I
//cortado:native java/util/zip/Deflater.getAdler(J)I
func streamChecksum(address libc.Address) int32 { return int32(libc.Pointer[stream](address).adler) }
