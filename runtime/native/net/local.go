package net

import (
	"bytes"

	"golang.org/x/sys/unix"

	"cortado/runtime/layout"
	"cortado/runtime/native/posix"
	"cortado/runtime/thread"
)

// localName is struct sockaddr_un.
type localName struct {
	family uint16
	path   [108]byte
}

func localAddressFor(t *thread.Thread, path *layout.Object) *socketAddress {
	s := &socketAddress{size: unix.SizeofSockaddrUnix}
	name := view[localName](s)
	if t.NonNull(path).Len() >= len(name.path) {
		t.Throw(posix.SocketException, "Unix domain path too long")
	}
	name.family = unix.AF_UNIX
	copy(name.path[:], layout.Elements[byte](path))
	return s
}

func (s *socketAddress) path(t *thread.Thread) *layout.Object {
	path, _, _ := bytes.Cut(view[localName](s).path[:], []byte{0})
	return t.NewBytes(path)
}

//cortado:native sun/nio/ch/UnixDomainSockets.socket0()I
func newLocalSocket(t *thread.Thread) int {
	fd, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	check(t, err)
	return fd
}

//cortado:native sun/nio/ch/UnixDomainSockets.bind0(Ljava/io/FileDescriptor;[B)V
func bindLocal(t *thread.Thread, fd posix.FD, path *layout.Object) {
	localAddressFor(t, path).bind(t, fd)
}

//cortado:native sun/nio/ch/UnixDomainSockets.connect0(Ljava/io/FileDescriptor;[B)I
func connectLocal(t *thread.Thread, fd posix.FD, path *layout.Object) int {
	result, err := localAddressFor(t, path).connect(t, fd)
	if posix.Errno(err) == unix.EAGAIN { // the listener's queue is full, and nothing is in progress
		check(t, err)
	}
	return status(t, result, err)
}

//cortado:native sun/nio/ch/UnixDomainSockets.accept0(Ljava/io/FileDescriptor;Ljava/io/FileDescriptor;[Ljava/lang/Object;)I
func acceptLocal(t *thread.Thread, fd posix.FD, descriptor, peers thread.Handle) int {
	return acceptInto(t, fd, descriptor, peers, func(peer *socketAddress) *layout.Object { return peer.path(t) })
}

//cortado:native sun/nio/ch/UnixDomainSockets.localAddress0(Ljava/io/FileDescriptor;)[B
func localPath(t *thread.Thread, fd posix.FD) *layout.Object {
	return mustAddressOf(t, unix.SYS_GETSOCKNAME, fd).path(t)
}

// unknown is InheritedChannel's answer for a descriptor that is not a socket of a kind it knows.
const unknown = -1

// InheritedChannel's SOCK_ constants are Linux's.
//
//cortado:native sun/nio/ch/InheritedChannel.soType0(I)I
func inheritedType(fd int) int {
	if kind, _ := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_TYPE); kind == unix.SOCK_STREAM || kind == unix.SOCK_DGRAM {
		return kind
	}
	return unknown
}

//cortado:native sun/nio/ch/InheritedChannel.addressFamily(I)I
func inheritedFamily(fd int) int {
	family, _ := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_DOMAIN)
	for i, known := range [...]int{unix.AF_INET, unix.AF_INET6, unix.AF_UNIX} {
		if family == known {
			return i + 1
		}
	}
	return unknown
}

//cortado:native sun/nio/ch/InheritedChannel.isConnected(I)Z
func inheritedIsConnected(fd int) bool {
	_, err := addressOf(unix.SYS_GETPEERNAME, fd)
	return err == nil
}

//cortado:native sun/nio/ch/InheritedChannel.inetPeerAddress0(I)Ljava/net/InetAddress;
func inheritedPeer(t *thread.Thread, fd int) *layout.Object {
	if peer, _ := addressOf(unix.SYS_GETPEERNAME, fd); peer.endpoint().ip.IsValid() {
		return peer.endpoint().object(t, thread.Handle{})
	}
	return nil
}

//cortado:native sun/nio/ch/InheritedChannel.peerPort0(I)I
func inheritedPeerPort(fd int) int {
	if peer, _ := addressOf(unix.SYS_GETPEERNAME, fd); peer.endpoint().ip.IsValid() {
		return int(peer.endpoint().port)
	}
	return unknown
}

//cortado:native sun/nio/ch/InheritedChannel.unixPeerAddress0(I)[B
func inheritedPeerPath(t *thread.Thread, fd int) *layout.Object {
	if peer, _ := addressOf(unix.SYS_GETPEERNAME, fd); peer.raw.Addr.Family == unix.AF_UNIX {
		return peer.path(t)
	}
	return nil
}
