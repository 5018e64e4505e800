package net

import (
	"math/bits"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"

	"cortado/runtime/layout"
	"cortado/runtime/libc"
	"cortado/runtime/native/posix"
	"cortado/runtime/thread"
)

const (
	interfaceClass = "java/net/NetworkInterface"
	bindingClass   = "java/net/InterfaceAddress"
)

var (
	getifaddrs  = libc.Function{Name: "getifaddrs"}
	freeifaddrs = libc.Function{Name: "freeifaddrs"}

	newInterface      = thread.Method{Class: interfaceClass, Name: "<init>", Descriptor: "(Ljava/lang/String;I[Ljava/net/InetAddress;)V"}
	interfaceArray    = thread.Class{Name: "[L" + interfaceClass + ";"}
	interfaceDisplay  = thread.RefField{Class: interfaceClass, Name: "displayName"}
	interfaceBindings = thread.RefField{Class: interfaceClass, Name: "bindings"}
	interfaceChildren = thread.RefField{Class: interfaceClass, Name: "childs"}
	interfaceParent   = thread.RefField{Class: interfaceClass, Name: "parent"}
	interfaceVirtual  = thread.Field[bool]{Class: interfaceClass, Name: "virtual"}

	newBinding       = thread.Method{Class: bindingClass, Name: "<init>", Descriptor: "()V"}
	bindingArray     = thread.Class{Name: "[L" + bindingClass + ";"}
	bindingAddress   = thread.RefField{Class: bindingClass, Name: "address"}
	bindingBroadcast = thread.RefField{Class: bindingClass, Name: "broadcast"}
	bindingPrefix    = thread.Field[int16]{Class: bindingClass, Name: "maskLength"}

	addressHolder6 = thread.RefField{Class: "java/net/Inet6Address", Name: "holder6"}
	scopeInterface = thread.RefField{Class: "java/net/Inet6Address$Inet6AddressHolder", Name: "scope_ifname"}
	scopeIsNamed   = thread.Field[bool]{Class: "java/net/Inet6Address$Inet6AddressHolder", Name: "scope_ifname_set"}
)

// A device is a network interface. One whose name has a colon is an alias, and its addresses are its parent's too.
type device struct {
	name     string
	index    int32
	hardware []byte
	bindings []binding
	aliases  []*device
}

type binding struct {
	address, broadcast endpoint
	prefix             int
}

// interfaceRecord is struct ifaddrs.
type interfaceRecord struct {
	next, name               libc.Address
	flags                    uint32
	address, mask, broadcast libc.Address
}

// devices returns the interfaces that have addresses. Like their addresses they are in HotSpot's order, the last found first.
func devices(t *thread.Thread) []*device {
	ipv6 := hasIPv6(t)
	var first libc.Address
	var code uintptr
	if t.Blocking(func() { code = getifaddrs.Call(uintptr(unsafe.Pointer(&first))) }); int32(code) != 0 {
		t.Throw(posix.SocketException, "the network interfaces cannot be listed")
	}
	defer freeifaddrs.Call(uintptr(first))
	var found []*device
	links := map[string]unix.RawSockaddrLinklayer{} // these come first
	for r := libc.Pointer[interfaceRecord](first); r != nil; r = libc.Pointer[interfaceRecord](r.next) {
		name, b := r.name.String(), r.binding()
		parent, _, alias := strings.Cut(name, ":")
		if link := libc.Pointer[unix.RawSockaddrLinklayer](r.address); link != nil && link.Family == unix.AF_PACKET {
			links[name] = *link
		} else if b.address.ip.Is4() || b.address.ip.Is6() && ipv6 {
			if d := addBinding(&found, parent, links[parent], b); alias {
				addBinding(&d.aliases, name, links[parent], b)
			}
		}
	}
	return found
}

func (r *interfaceRecord) binding() binding {
	b := binding{address: endpointAtAddress(r.address)}
	for _, part := range endpointAtAddress(r.mask).ip.AsSlice() {
		b.prefix += bits.OnesCount8(part)
	}
	if r.flags&unix.IFF_BROADCAST != 0 && b.address.ip.Is4() {
		b.broadcast = endpointAtAddress(r.broadcast)
	}
	return b
}

func addBinding(list *[]*device, name string, link unix.RawSockaddrLinklayer, b binding) *device {
	i := slices.IndexFunc(*list, func(d *device) bool { return d.name == name })
	if i < 0 {
		i, *list = 0, slices.Insert(*list, 0, &device{name: name, index: link.Ifindex, hardware: link.Addr[:6]})
	}
	d := (*list)[i]
	if b.address.ip.Is6() {
		b.address.scope = uint32(d.index)
	}
	d.bindings = slices.Insert(d.bindings, 0, b)
	return d
}

// object returns a new NetworkInterface, or nil for nil.
func (d *device) object(t *thread.Thread) *layout.Object {
	if d == nil {
		return nil
	}
	addresses := t.Handle(t.NewFilledArray(addressArray.Get(t), len(d.bindings), func(i int) *layout.Object {
		return d.bindings[i].address.object(t, thread.Handle{})
	}))
	name := t.Handle(posix.Decode(t, d.name))
	this := t.Handle(newInterface.New(t, name.Value(), thread.Int(d.index), addresses.Value()))
	bindings := t.Handle(t.NewFilledArray(bindingArray.Get(t), len(d.bindings), func(i int) *layout.Object {
		return d.bindings[i].object(t, t.Handle(addresses.Get().At(i)), this)
	}))
	children := t.NewFilledArray(interfaceArray.Get(t), len(d.aliases), func(i int) *layout.Object {
		child := d.aliases[i].object(t)
		interfaceParent.Set(t, child, this.Get())
		return child
	})
	interfaceDisplay.Set(t, this.Get(), name.Get())
	interfaceBindings.Set(t, this.Get(), bindings.Get())
	interfaceChildren.Set(t, this.Get(), children)
	interfaceVirtual.Set(t, this.Get(), strings.Contains(d.name, ":"))
	return this.Get()
}

func (b binding) object(t *thread.Thread, address, owner thread.Handle) *layout.Object {
	var broadcast thread.Handle
	if b.broadcast.ip.IsValid() {
		broadcast = t.Handle(b.broadcast.object(t, thread.Handle{}))
	}
	this := newBinding.New(t)
	bindingAddress.Set(t, this, address.Get())
	bindingBroadcast.Set(t, this, broadcast.Get())
	bindingPrefix.Set(t, this, int16(b.prefix))
	if b.address.ip.Unmap().Is6() {
		holder := addressHolder6.Get(t, address.Get())
		scopeInterface.Set(t, holder, owner.Get())
		scopeIsNamed.Set(t, holder, true)
	}
	return this
}

func findDevice(list []*device, wanted func(*device) bool) *device {
	for _, d := range list {
		if wanted(d) {
			return d
		}
		if alias := findDevice(d.aliases, wanted); alias != nil {
			return alias
		}
	}
	return nil
}

func deviceNamed(t *thread.Thread, name string) *device {
	return findDevice(devices(t), func(d *device) bool { return d.name == name })
}

func deviceWith(t *thread.Thread, address thread.Handle) *device {
	ip := endpointOf(t, address, 0).ip
	return findDevice(devices(t), func(d *device) bool {
		return slices.ContainsFunc(d.bindings, func(b binding) bool { return b.address.ip == ip })
	})
}

//cortado:native java/net/NetworkInterface.getAll()[Ljava/net/NetworkInterface;
func allInterfaces(t *thread.Thread) *layout.Object {
	list := devices(t)
	if list == nil {
		return nil
	}
	return t.NewFilledArray(interfaceArray.Get(t), len(list), func(i int) *layout.Object { return list[i].object(t) })
}

//cortado:native java/net/NetworkInterface.getByName0(Ljava/lang/String;)Ljava/net/NetworkInterface;
func interfaceByName(t *thread.Thread, name string) *layout.Object {
	return deviceNamed(t, name).object(t)
}

//cortado:native java/net/NetworkInterface.getByIndex0(I)Ljava/net/NetworkInterface;
func interfaceByIndex(t *thread.Thread, index int32) *layout.Object {
	return findDevice(devices(t), func(d *device) bool { return d.index == index }).object(t)
}

//cortado:native java/net/NetworkInterface.getByInetAddress0(Ljava/net/InetAddress;)Ljava/net/NetworkInterface;
func interfaceByAddress(t *thread.Thread, address thread.Handle) *layout.Object {
	return deviceWith(t, address).object(t)
}

//cortado:native java/net/NetworkInterface.boundInetAddress0(Ljava/net/InetAddress;)Z
func isBound(t *thread.Thread, address thread.Handle) bool { return deviceWith(t, address) != nil }

//cortado:native java/net/NetworkInterface.getMacAddr0([BLjava/lang/String;I)[B
func hardwareAddress(t *thread.Thread, _ *layout.Object, name string, _ int) *layout.Object {
	if d := deviceNamed(t, name); d != nil && slices.Max(d.hardware) != 0 {
		return t.NewBytes(d.hardware)
	}
	return nil
}

func ask(t *thread.Thread, name string, question uint) *unix.Ifreq {
	request, err := unix.NewIfreq(name)
	posix.Check(t, posix.SocketException, err)
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	posix.Check(t, posix.SocketException, err)
	defer unix.Close(fd)
	posix.Check(t, posix.SocketException, unix.IoctlIfreq(fd, question, request))
	return request
}

func hasFlags(t *thread.Thread, name string, flags uint16) bool {
	return ask(t, name, unix.SIOCGIFFLAGS).Uint16()&flags == flags
}

//cortado:native java/net/NetworkInterface.isUp0(Ljava/lang/String;I)Z
func isUp(t *thread.Thread, name string, _ int) bool {
	return hasFlags(t, name, unix.IFF_UP|unix.IFF_RUNNING)
}

//cortado:native java/net/NetworkInterface.isLoopback0(Ljava/lang/String;I)Z
func isLoopback(t *thread.Thread, name string, _ int) bool {
	return hasFlags(t, name, unix.IFF_LOOPBACK)
}

//cortado:native java/net/NetworkInterface.isP2P0(Ljava/lang/String;I)Z
func isPointToPoint(t *thread.Thread, name string, _ int) bool {
	return hasFlags(t, name, unix.IFF_POINTOPOINT)
}

//cortado:native java/net/NetworkInterface.supportsMulticast0(Ljava/lang/String;I)Z
func supportsMulticast(t *thread.Thread, name string, _ int) bool {
	return hasFlags(t, name, unix.IFF_MULTICAST)
}

//cortado:native java/net/NetworkInterface.getMTU0(Ljava/lang/String;I)I
func largestPacket(t *thread.Thread, name string, _ int) int {
	return int(ask(t, name, unix.SIOCGIFMTU).Uint32())
}
