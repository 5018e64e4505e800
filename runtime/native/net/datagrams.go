package net

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"cortado/runtime/libc"
	"cortado/runtime/native/posix"
	"cortado/runtime/thread"
)

// checkPort throws if an earlier datagram was answered with "port unreachable".
func checkPort(t *thread.Thread, err error) {
	if posix.Errno(err) == unix.ECONNREFUSED {
		t.Throw("java/net/PortUnreachableException", "")
	}
}

//cortado:native sun/nio/ch/DatagramChannelImpl.disconnect0(Ljava/io/FileDescriptor;Z)V
func disconnect(t *thread.Thread, fd posix.FD, _ bool) {
	_, err := newSocketAddressBuffer().connect(t, fd) // to AF_UNSPEC
	check(t, err)
}

//cortado:native sun/nio/ch/DatagramChannelImpl.receive0(Ljava/io/FileDescriptor;JIJZ)I
func receive(t *thread.Thread, fd posix.FD, buffer libc.Address, length int, sender libc.Address, connected bool) int {
	for {
		size := uint32(unix.SizeofSockaddrInet6)
		n, err := posix.Syscall(t, unix.SYS_RECVFROM, uintptr(fd), uintptr(buffer), uintptr(length), 0, uintptr(sender), uintptr(unsafe.Pointer(&size)))
		if connected || posix.Errno(err) != unix.ECONNREFUSED {
			checkPort(t, err)
			return status(t, n, err)
		}
	}
}

//cortado:native sun/nio/ch/DatagramChannelImpl.send0(Ljava/io/FileDescriptor;JIJI)I
func send(t *thread.Thread, fd posix.FD, buffer libc.Address, length int, target libc.Address, targetSize int) int {
	n, err := posix.Syscall(t, unix.SYS_SENDTO, uintptr(fd), uintptr(buffer), uintptr(length), 0, uintptr(target), uintptr(targetSize))
	checkPort(t, err)
	return status(t, n, err)
}

// transferConnected reads or writes a datagram socket that has a peer.
func transferConnected(t *thread.Thread, call uintptr, fd posix.FD, address libc.Address, length int) int {
	n, err := posix.Syscall(t, call, uintptr(fd), uintptr(address), uintptr(length))
	checkPort(t, err)
	if call == unix.SYS_READ || call == unix.SYS_READV {
		return posix.ReadStatus(t, n, err)
	}
	return posix.Status(t, n, err)
}

//cortado:native sun/nio/ch/DatagramDispatcher.read0(Ljava/io/FileDescriptor;JI)I
func readDatagram(t *thread.Thread, fd posix.FD, buffer libc.Address, length int) int {
	if length == 0 { // read would leave the datagram in the queue
		return receive(t, fd, buffer, 0, 0, true)
	}
	return transferConnected(t, unix.SYS_READ, fd, buffer, length)
}

//cortado:native sun/nio/ch/DatagramDispatcher.readv0(Ljava/io/FileDescriptor;JI)J
func readScatteredDatagram(t *thread.Thread, fd posix.FD, vectors libc.Address, count int) int64 {
	return int64(transferConnected(t, unix.SYS_READV, fd, vectors, count))
}

//cortado:native sun/nio/ch/DatagramDispatcher.write0(Ljava/io/FileDescriptor;JI)I
func writeDatagram(t *thread.Thread, fd posix.FD, buffer libc.Address, length int) int {
	return transferConnected(t, unix.SYS_WRITE, fd, buffer, length)
}

//cortado:native sun/nio/ch/DatagramDispatcher.writev0(Ljava/io/FileDescriptor;JI)J
func writeGatheredDatagram(t *thread.Thread, fd posix.FD, vectors libc.Address, count int) int64 {
	return int64(transferConnected(t, unix.SYS_WRITEV, fd, vectors, count))
}
