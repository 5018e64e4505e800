package net

import (
	"errors"
	"unsafe"

	"golang.org/x/sys/unix"

	"cortado/runtime/layout"
	"cortado/runtime/libc"
	"cortado/runtime/native/posix"
	"cortado/runtime/thread"
)

// check throws the kind of SocketException that goes with an error, unless that is nil.
func check(t *thread.Thread, err error) {
	class := posix.SocketException
	switch posix.Errno(err) {
	case unix.EPROTO:
		class = "java/net/ProtocolException"
	case unix.ECONNREFUSED, unix.ETIMEDOUT, unix.ENOTCONN:
		class = "java/net/ConnectException"
	case unix.EHOSTUNREACH:
		class = "java/net/NoRouteToHostException"
	case unix.EADDRINUSE, unix.EADDRNOTAVAIL, unix.EACCES:
		class = "java/net/BindException"
	}
	posix.Check(t, class, err)
}

// status returns a call's result, or the IOStatus for its error, or throws a SocketException.
func status(t *thread.Thread, result int, err error) int {
	switch posix.Errno(err) {
	case unix.EAGAIN, unix.EINPROGRESS:
		return posix.Unavailable
	case unix.EINTR:
		return posix.Interrupted
	}
	check(t, err)
	return result
}

// What the JDK asks about the system, and Linux's answers.
//
//cortado:native sun/nio/ch/Net.isReusePortAvailable0()Z
//cortado:native sun/nio/ch/Net.shouldSetBothIPv4AndIPv6Options0()Z
//cortado:native sun/nio/ch/Net.canIPv6SocketJoinIPv4Group0()Z
//cortado:native sun/nio/ch/Net.canUseIPv6OptionsWithIPv4LocalAddress0()Z
//cortado:native sun/nio/ch/UnixDomainSockets.init()Z
//cortado:native jdk/net/LinuxSocketOptions.keepAliveOptionsSupported0()Z
//cortado:native jdk/net/LinuxSocketOptions.quickAckSupported0()Z
//cortado:native jdk/net/LinuxSocketOptions.incomingNapiIdSupported0()Z
func trueOnLinux() bool { return true }

//cortado:native sun/nio/ch/Net.canJoin6WithIPv4Group0()Z
//cortado:native sun/nio/ch/Net.shouldShutdownWriteBeforeClose0()Z
func falseOnLinux() bool { return false }

// Only Windows has exclusive binding.
//
//cortado:native sun/nio/ch/Net.isExclusiveBindAvailable()I
func exclusiveBinding() int { return -1 }

//cortado:native sun/nio/ch/Net.socket0(ZZZZ)I
func newSocket(t *thread.Thread, preferIPv6, stream, reuse, _ bool) int {
	family, kind := unix.AF_INET, unix.SOCK_DGRAM
	if preferIPv6 && hasIPv6(t) {
		family = unix.AF_INET6
	}
	if stream {
		kind = unix.SOCK_STREAM
	}
	fd, err := unix.Socket(family, kind|unix.SOCK_CLOEXEC, 0)
	check(t, err)
	set := func(wanted bool, level, option, value int) {
		if wanted && err == nil {
			if err = unix.SetsockoptInt(fd, level, option, value); errors.Is(err, unix.ENOPROTOOPT) {
				err = nil
			}
		}
	}
	set(family == unix.AF_INET6, unix.IPPROTO_IPV6, unix.IPV6_V6ONLY, 0)
	set(reuse, unix.SOL_SOCKET, unix.SO_REUSEADDR, 1)
	set(!stream, unix.IPPROTO_IP, unix.IP_MULTICAST_ALL, 0)
	set(!stream && family == unix.AF_INET6, unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_HOPS, 1)
	if err != nil {
		unix.Close(fd)
		check(t, err)
	}
	return fd
}

func (s *socketAddress) bind(t *thread.Thread, fd posix.FD) {
	_, err := posix.Syscall(t, unix.SYS_BIND, uintptr(fd), uintptr(unsafe.Pointer(&s.raw)), uintptr(s.size))
	check(t, err)
}

func (s *socketAddress) connect(t *thread.Thread, fd posix.FD) (connected int, err error) {
	_, err = posix.Syscall(t, unix.SYS_CONNECT, uintptr(fd), uintptr(unsafe.Pointer(&s.raw)), uintptr(s.size))
	return 1, err
}

//cortado:native sun/nio/ch/Net.bind0(Ljava/io/FileDescriptor;ZZLjava/net/InetAddress;I)V
func bind(t *thread.Thread, fd posix.FD, preferIPv6, _ bool, address thread.Handle, port int) {
	endpointOf(t, address, port).encode(t, preferIPv6 && hasIPv6(t)).bind(t, fd)
}

//cortado:native sun/nio/ch/Net.listen(Ljava/io/FileDescriptor;I)V
func listen(t *thread.Thread, fd posix.FD, backlog int) { check(t, unix.Listen(fd, backlog)) }

//cortado:native sun/nio/ch/Net.connect0(ZLjava/io/FileDescriptor;Ljava/net/InetAddress;I)I
func connect(t *thread.Thread, preferIPv6 bool, fd posix.FD, address thread.Handle, port int) int {
	result, err := endpointOf(t, address, port).encode(t, preferIPv6 && hasIPv6(t)).connect(t, fd)
	return status(t, result, err)
}

// acceptInto stores a new connection in a FileDescriptor, and its peer in the first element of an array.
func acceptInto(t *thread.Thread, fd posix.FD, descriptor, array thread.Handle, describe func(*socketAddress) *layout.Object) int {
	for {
		peer := newSocketAddressBuffer()
		accepted, err := posix.Wait(t, unix.SYS_ACCEPT4, uintptr(fd), uintptr(unsafe.Pointer(&peer.raw)), uintptr(unsafe.Pointer(&peer.size)), unix.SOCK_CLOEXEC)
		if posix.Errno(err) == unix.ECONNABORTED {
			continue
		}
		if err != nil {
			return posix.Status(t, 0, err)
		}
		posix.SetFD(t, descriptor.Get(), accepted)
		address := describe(peer)
		array.Get().SetAt(0, address)
		return 1
	}
}

//cortado:native sun/nio/ch/Net.accept(Ljava/io/FileDescriptor;Ljava/io/FileDescriptor;[Ljava/net/InetSocketAddress;)I
func accept(t *thread.Thread, fd posix.FD, descriptor, peers thread.Handle) int {
	return acceptInto(t, fd, descriptor, peers, func(peer *socketAddress) *layout.Object {
		e := peer.endpoint()
		return newSocketAddress.New(t, thread.Ref(e.object(t, thread.Handle{})), thread.Int(int32(e.port)))
	})
}

// Net's SHUT_ constants are Linux's.
//
//cortado:native sun/nio/ch/Net.shutdown(Ljava/io/FileDescriptor;I)V
func shutdown(t *thread.Thread, fd posix.FD, how int) {
	if err := unix.Shutdown(fd, how); posix.Errno(err) != unix.ENOTCONN {
		check(t, err)
	}
}

// addressOf is getsockname or getpeername.
func addressOf(call uintptr, fd posix.FD) (*socketAddress, error) {
	s := newSocketAddressBuffer()
	if _, _, errno := unix.RawSyscall(call, uintptr(fd), uintptr(unsafe.Pointer(&s.raw)), uintptr(unsafe.Pointer(&s.size))); errno != 0 {
		return s, errno
	}
	return s, nil
}

func mustAddressOf(t *thread.Thread, call uintptr, fd posix.FD) *socketAddress {
	s, err := addressOf(call, fd)
	check(t, err)
	return s
}

//cortado:native sun/nio/ch/Net.localPort(Ljava/io/FileDescriptor;)I
func localPort(t *thread.Thread, fd posix.FD) int {
	return int(mustAddressOf(t, unix.SYS_GETSOCKNAME, fd).endpoint().port)
}

//cortado:native sun/nio/ch/Net.localInetAddress(Ljava/io/FileDescriptor;)Ljava/net/InetAddress;
func localAddress(t *thread.Thread, fd posix.FD) *layout.Object {
	return mustAddressOf(t, unix.SYS_GETSOCKNAME, fd).endpoint().object(t, thread.Handle{})
}

//cortado:native sun/nio/ch/Net.remotePort(Ljava/io/FileDescriptor;)I
func remotePort(t *thread.Thread, fd posix.FD) int {
	return int(mustAddressOf(t, unix.SYS_GETPEERNAME, fd).endpoint().port)
}

//cortado:native sun/nio/ch/Net.remoteInetAddress(Ljava/io/FileDescriptor;)Ljava/net/InetAddress;
func remoteAddress(t *thread.Thread, fd posix.FD) *layout.Object {
	return mustAddressOf(t, unix.SYS_GETPEERNAME, fd).endpoint().object(t, thread.Handle{})
}

//cortado:native sun/nio/ch/Net.poll(Ljava/io/FileDescriptor;IJ)I
func poll(t *thread.Thread, fd posix.FD, events int, timeout int64) int {
	occurred, err := posix.PollOne(t, fd, int16(events), timeout)
	check(t, err)
	return int(occurred)
}

//cortado:native sun/nio/ch/Net.pollConnect(Ljava/io/FileDescriptor;J)Z
func pollConnect(t *thread.Thread, fd posix.FD, timeout int64) bool {
	occurred := poll(t, fd, unix.POLLOUT, timeout)
	if occurred == 0 {
		return false
	}
	if check(t, pendingError(fd)); occurred&unix.POLLHUP != 0 {
		check(t, unix.ENOTCONN)
	}
	return true
}

func pendingError(fd posix.FD) error {
	errno, err := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_ERROR)
	if errno != 0 {
		return unix.Errno(errno)
	}
	return err
}

//cortado:native sun/nio/ch/UnixAsynchronousSocketChannelImpl.checkConnect(I)V
func checkConnect(t *thread.Thread, fd int) { check(t, pendingError(fd)) }

//cortado:native sun/nio/ch/Net.pollinValue()S
func pollIn() int16 { return unix.POLLIN }

//cortado:native sun/nio/ch/Net.polloutValue()S
//cortado:native sun/nio/ch/Net.pollconnValue()S
func pollOut() int16 { return unix.POLLOUT }

//cortado:native sun/nio/ch/Net.pollerrValue()S
func pollError() int16 { return unix.POLLERR }

//cortado:native sun/nio/ch/Net.pollhupValue()S
func pollHangUp() int16 { return unix.POLLHUP }

//cortado:native sun/nio/ch/Net.pollnvalValue()S
func pollInvalid() int16 { return unix.POLLNVAL }

//cortado:native sun/nio/ch/Net.available(Ljava/io/FileDescriptor;)I
func available(t *thread.Thread, fd posix.FD) int {
	count, err := unix.IoctlGetUint32(fd, unix.SIOCINQ)
	check(t, err)
	return int(count)
}

//cortado:native sun/nio/ch/Net.sendOOB(Ljava/io/FileDescriptor;B)I
func sendUrgent(t *thread.Thread, fd posix.FD, data int8) int {
	n, err := posix.Syscall(t, unix.SYS_SENDTO, uintptr(fd), uintptr(unsafe.Pointer(&data)), 1, unix.MSG_OOB)
	return posix.Status(t, n, err)
}

//cortado:native sun/nio/ch/Net.discardOOB(Ljava/io/FileDescriptor;)Z
func discardUrgent(fd posix.FD) bool {
	n, _, _ := unix.Recvfrom(fd, make([]byte, 1), unix.MSG_OOB|unix.MSG_DONTWAIT) // a failure means that there is none
	return n > 0
}

func readStream(t *thread.Thread, call uintptr, fd posix.FD, address libc.Address, length int) int {
	n, err := posix.Syscall(t, call, uintptr(fd), uintptr(address), uintptr(length))
	if posix.Errno(err) == unix.ECONNRESET {
		t.Throw("sun/net/ConnectionResetException", "Connection reset")
	}
	return posix.ReadStatus(t, n, err)
}

//cortado:native sun/nio/ch/SocketDispatcher.read0(Ljava/io/FileDescriptor;JI)I
func read(t *thread.Thread, fd posix.FD, buffer libc.Address, length int) int {
	return readStream(t, unix.SYS_READ, fd, buffer, length)
}

//cortado:native sun/nio/ch/SocketDispatcher.readv0(Ljava/io/FileDescriptor;JI)J
func readScattered(t *thread.Thread, fd posix.FD, vectors libc.Address, count int) int64 {
	return int64(readStream(t, unix.SYS_READV, fd, vectors, count))
}

//cortado:native java/net/SocketCleanable.cleanupClose0(I)V
func closeUnreachable(t *thread.Thread, fd int) { check(t, posix.Close(t, fd)) }
