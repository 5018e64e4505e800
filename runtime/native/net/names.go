package net

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"

	"cortado/runtime/layout"
	"cortado/runtime/libc"
	"cortado/runtime/native/posix"
	"cortado/runtime/thread"
)

const unknownHost = "java/net/UnknownHostException"

var (
	getaddrinfo  = libc.Function{Name: "getaddrinfo"}
	freeaddrinfo = libc.Function{Name: "freeaddrinfo"}
	getnameinfo  = libc.Function{Name: "getnameinfo"}
	lookupError  = libc.Function{Name: "gai_strerror"}

	inetAddress = thread.Class{Name: "java/net/InetAddress"}
)

// addressInfo is struct addrinfo.
type addressInfo struct {
	_, family, kind, _ int32
	_                  uint32
	address, _, next   libc.Address
}

// Constants of netdb.h.
const (
	maxHostName  = 1025
	nameRequired = 8
)

// The values of InetAddress.preferIPv6Address.
const (
	preferIPv4   = 0
	preferIPv6   = 1
	preferSystem = 2
)

// resolve returns a host's distinct addresses, or the reason why it has none.
func resolve(host string, family int32) (found []endpoint, failure string) {
	name, err := unix.BytePtrFromString(host)
	if err != nil {
		return nil, "the name has a NUL character"
	}
	var list libc.Address
	hints := addressInfo{family: family, kind: unix.SOCK_STREAM}
	if code := getaddrinfo.Call(uintptr(unsafe.Pointer(name)), 0, uintptr(unsafe.Pointer(&hints)), uintptr(unsafe.Pointer(&list))); int32(code) != 0 {
		return nil, libc.Address(lookupError.Call(code)).String()
	}
	defer freeaddrinfo.Call(uintptr(list))
	for info := libc.Pointer[addressInfo](list); info != nil; info = libc.Pointer[addressInfo](info.next) {
		if e := endpointAtAddress(info.address); e.ip.IsValid() && !slices.Contains(found, e) {
			found = append(found, e)
		}
	}
	return found, ""
}

func lookUp(t *thread.Thread, host thread.Handle, family, order int32) *layout.Object {
	name := posix.Encode(t, host.Get())
	var found []endpoint
	var failure string
	if t.Blocking(func() { found, failure = resolve(name, family) }); failure != "" {
		t.Throw(unknownHost, thread.GoString(host.Get())+": "+failure)
	}
	switch order {
	case preferIPv4:
		slices.SortStableFunc(found, func(a, b endpoint) int { return cmp.Compare(a.ip.BitLen(), b.ip.BitLen()) })
	case preferIPv6:
		slices.SortStableFunc(found, func(a, b endpoint) int { return cmp.Compare(b.ip.BitLen(), a.ip.BitLen()) })
	}
	return t.NewFilledArray(addressArray.Get(t), len(found), func(i int) *layout.Object { return found[i].object(t, host) })
}

//cortado:native java/net/Inet4AddressImpl.lookupAllHostAddr(Ljava/lang/String;)[Ljava/net/InetAddress;
func lookUpIPv4(t *thread.Thread, host thread.Handle) *layout.Object {
	return lookUp(t, host, unix.AF_INET, preferIPv4)
}

//cortado:native java/net/Inet6AddressImpl.lookupAllHostAddr(Ljava/lang/String;)[Ljava/net/InetAddress;
func lookUpEither(t *thread.Thread, host thread.Handle) *layout.Object {
	c := inetAddress.Get(t)
	return lookUp(t, host, unix.AF_UNSPEC, layout.Offset[int32](thread.FieldOf(c, "preferIPv6Address").Offset).Get(c.MirrorObject()))
}

// The bits of a LookupPolicy's characteristics.
const (
	wantIPv4 = 1 << iota
	wantIPv6
	ipv4First
	ipv6First
)

//cortado:native java/net/Inet6AddressImpl.lookupAllHostAddr(Ljava/lang/String;I)[Ljava/net/InetAddress;
func lookUpByPolicy(t *thread.Thread, host thread.Handle, policy int32) *layout.Object {
	family := [...]int32{wantIPv4: unix.AF_INET, wantIPv6: unix.AF_INET6, wantIPv4 | wantIPv6: unix.AF_UNSPEC}[policy&(wantIPv4|wantIPv6)]
	switch {
	case policy&ipv4First != 0:
		return lookUp(t, host, family, preferIPv4)
	case policy&ipv6First != 0:
		return lookUp(t, host, family, preferIPv6)
	}
	return lookUp(t, host, family, preferSystem)
}

//cortado:native java/net/InetAddress.isIPv4Available()Z
func isIPv4Available() bool {
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	return err == nil && unix.Close(fd) == nil
}

//cortado:native java/net/Inet4AddressImpl.getHostByAddr([B)Ljava/lang/String;
//cortado:native java/net/Inet6AddressImpl.getHostByAddr([B)Ljava/lang/String;
func nameOf(t *thread.Thread, address *layout.Object) string {
	ip := ipOf(address)
	s, name := endpoint{ip: ip}.encode(t, ip.Is6()), new([maxHostName]byte)
	var code uintptr
	t.Blocking(func() {
		code = getnameinfo.Call(uintptr(unsafe.Pointer(&s.raw)), uintptr(s.size), uintptr(unsafe.Pointer(name)), maxHostName, 0, 0, nameRequired)
	})
	if int32(code) != 0 {
		t.Throw(unknownHost, "")
	}
	return unix.ByteSliceToString(name[:])
}

//cortado:native java/net/Inet4AddressImpl.getLocalHostName()Ljava/lang/String;
//cortado:native java/net/Inet6AddressImpl.getLocalHostName()Ljava/lang/String;
func hostName() string {
	name, _ := os.Hostname()
	return cmp.Or(name, "localhost")
}

//cortado:native sun/net/dns/ResolverConfigurationImpl.fallbackDomain0()Ljava/lang/String;
func hostDomain(t *thread.Thread) *layout.Object {
	if _, domain, ok := strings.Cut(hostName(), "."); ok {
		return t.NewString(domain)
	}
	return nil
}
