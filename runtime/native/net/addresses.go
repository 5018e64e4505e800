// Package net holds the natives for sockets, name lookup and network interfaces: those of java.net, jdk.net and the socket
// half of sun.nio.ch. Names are looked up by the C library, so every source that the system is set to use is asked.
package net

import (
	"net/netip"
	"os"
	"strings"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"

	"cortado/runtime/layout"
	"cortado/runtime/libc"
	"cortado/runtime/native/posix"
	"cortado/runtime/thread"
)

var (
	addressBytes     = thread.Method{Class: "java/net/InetAddress", Name: "getAddress", Descriptor: "()[B"}
	addressScope     = thread.Method{Class: "java/net/Inet6Address", Name: "getScopeId", Descriptor: "()I"}
	newInet4         = thread.Method{Class: "java/net/Inet4Address", Name: "<init>", Descriptor: "(Ljava/lang/String;[B)V"}
	newInet6         = thread.Method{Class: "java/net/Inet6Address", Name: "<init>", Descriptor: "(Ljava/lang/String;[BI)V"}
	newSocketAddress = thread.Method{Class: "java/net/InetSocketAddress", Name: "<init>", Descriptor: "(Ljava/net/InetAddress;I)V"}
	addressArray     = thread.Class{Name: "[Ljava/net/InetAddress;"}
)

//cortado:native sun/nio/ch/Net.initIDs()V
//cortado:native sun/nio/ch/InheritedChannel.initIDs()V
//cortado:native java/net/InetAddress.init()V
//cortado:native java/net/Inet4Address.init()V
//cortado:native java/net/Inet6Address.init()V
//cortado:native java/net/DatagramPacket.init()V
//cortado:native java/net/NetworkInterface.init()V
func nothingToPrepare() {}

// An endpoint is an IP address with its port and, for IPv6, the index of its interface or zero.
type endpoint struct {
	ip    netip.Addr
	scope uint32
	port  uint16
}

func ipOf(array *layout.Object) netip.Addr {
	ip, _ := netip.AddrFromSlice(layout.Elements[byte](array))
	return ip
}

// endpointOf reads an InetAddress. It is a safepoint.
func endpointOf(t *thread.Thread, address thread.Handle, port int) endpoint {
	e := endpoint{ip: ipOf(addressBytes.Call(t, address.Value()).Object(t)), port: uint16(port)}
	if e.ip.Is6() {
		e.scope = uint32(addressScope.Call(t, address.Value()).Int())
	}
	return e
}

// object returns a new InetAddress. The host name may be null.
func (e endpoint) object(t *thread.Thread, host thread.Handle) *layout.Object {
	ip := e.ip.Unmap()
	bytes := thread.Ref(t.NewBytes(ip.AsSlice()))
	if ip.Is4() {
		return newInet4.New(t, host.Value(), bytes)
	}
	scope := int32(e.scope)
	if scope == 0 {
		scope = -1
	}
	return newInet6.New(t, host.Value(), bytes, thread.Int(scope))
}

// A socketAddress has room for the struct sockaddr of any family.
type socketAddress struct {
	raw  unix.RawSockaddrAny
	size uint32
}

func newSocketAddressBuffer() *socketAddress { return &socketAddress{size: unix.SizeofSockaddrAny} }

func view[T any](s *socketAddress) *T { return (*T)(unsafe.Pointer(&s.raw)) }

func swapBytes(port uint16) uint16 { return port<<8 | port>>8 }

// encode returns the endpoint for a socket of either family. An IPv6 socket takes IPv4 addresses in their mapped form.
func (e endpoint) encode(t *thread.Thread, ipv6 bool) *socketAddress {
	s := new(socketAddress)
	switch {
	case ipv6:
		raw := unix.RawSockaddrInet6{Family: unix.AF_INET6, Port: swapBytes(e.port), Scope_id: e.scope}
		if !e.ip.IsUnspecified() {
			raw.Addr = e.ip.As16()
		}
		*view[unix.RawSockaddrInet6](s), s.size = raw, unix.SizeofSockaddrInet6
	case e.ip.Is4():
		*view[unix.RawSockaddrInet4](s) = unix.RawSockaddrInet4{Family: unix.AF_INET, Port: swapBytes(e.port), Addr: e.ip.As4()}
		s.size = unix.SizeofSockaddrInet4
	default:
		t.Throw(posix.SocketException, "Protocol family unavailable")
	}
	return s
}

// endpointAt reads a struct sockaddr. The IP address is not valid unless its family is one of the Internet's.
func endpointAt(raw *unix.RawSockaddr) endpoint {
	switch {
	case raw != nil && raw.Family == unix.AF_INET:
		v4 := (*unix.RawSockaddrInet4)(unsafe.Pointer(raw))
		return endpoint{ip: netip.AddrFrom4(v4.Addr), port: swapBytes(v4.Port)}
	case raw != nil && raw.Family == unix.AF_INET6:
		v6 := (*unix.RawSockaddrInet6)(unsafe.Pointer(raw))
		return endpoint{netip.AddrFrom16(v6.Addr), v6.Scope_id, swapBytes(v6.Port)}
	}
	return endpoint{}
}

func endpointAtAddress(raw libc.Address) endpoint {
	return endpointAt(libc.Pointer[unix.RawSockaddr](raw))
}

func (s *socketAddress) endpoint() endpoint { return endpointAt(&s.raw.Addr) }

func canOpen(family int) bool {
	fd, err := unix.Socket(family, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	return err == nil && unix.Close(fd) == nil
}

// ipv6Use is decided once, since sockets of the two families cannot be mixed.
type ipv6Use struct{ decided atomic.Pointer[bool] }

//cortado:native sun/nio/ch/Net.isIPv6Available0()Z
//cortado:native java/net/InetAddressImplFactory.isIPv6Supported()Z
func hasIPv6(t *thread.Thread) bool {
	use := thread.State[ipv6Use](t.VM)
	if use.decided.Load() == nil {
		addresses, _ := os.ReadFile("/proc/net/if_inet6") // absent when the kernel has no IPv6
		refused := strings.EqualFold(posix.Property(t, "java.net.preferIPv4Stack"), "true")
		use.decided.CompareAndSwap(nil, new(!refused && len(addresses) > 0 && canOpen(unix.AF_INET6)))
	}
	return *use.decided.Load()
}

//cortado:native sun/nio/ch/NativeSocketAddress.AFINET()I
func familyInet4() int { return unix.AF_INET }

//cortado:native sun/nio/ch/NativeSocketAddress.AFINET6()I
func familyInet6() int { return unix.AF_INET6 }

//cortado:native sun/nio/ch/NativeSocketAddress.sizeofSockAddr4()I
func sizeOfInet4() int { return unix.SizeofSockaddrInet4 }

//cortado:native sun/nio/ch/NativeSocketAddress.sizeofSockAddr6()I
func sizeOfInet6() int { return unix.SizeofSockaddrInet6 }

//cortado:native sun/nio/ch/NativeSocketAddress.sizeofFamily()I
func sizeOfFamily() int { return int(unsafe.Sizeof(unix.RawSockaddr{}.Family)) }

//cortado:native sun/nio/ch/NativeSocketAddress.offsetFamily()I
func offsetOfFamily() int { return int(unsafe.Offsetof(unix.RawSockaddr{}.Family)) }

//cortado:native sun/nio/ch/NativeSocketAddress.offsetSin4Port()I
//cortado:native sun/nio/ch/NativeSocketAddress.offsetSin6Port()I
func offsetOfPort() int { return int(unsafe.Offsetof(unix.RawSockaddrInet4{}.Port)) }

//cortado:native sun/nio/ch/NativeSocketAddress.offsetSin4Addr()I
func offsetOfInet4() int { return int(unsafe.Offsetof(unix.RawSockaddrInet4{}.Addr)) }

//cortado:native sun/nio/ch/NativeSocketAddress.offsetSin6Addr()I
func offsetOfInet6() int { return int(unsafe.Offsetof(unix.RawSockaddrInet6{}.Addr)) }

//cortado:native sun/nio/ch/NativeSocketAddress.offsetSin6ScopeId()I
func offsetOfScope() int { return int(unsafe.Offsetof(unix.RawSockaddrInet6{}.Scope_id)) }

//cortado:native sun/nio/ch/NativeSocketAddress.offsetSin6FlowInfo()I
func offsetOfFlow() int { return int(unsafe.Offsetof(unix.RawSockaddrInet6{}.Flowinfo)) }
