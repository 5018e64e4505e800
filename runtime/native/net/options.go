package net

import (
	"encoding/binary"
	"fmt"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"

	"cortado/runtime/layout"
	"cortado/runtime/native/posix"
	"cortado/runtime/thread"
)

func getOption(t *thread.Thread, fd posix.FD, level, option int) int {
	value, err := unix.GetsockoptInt(fd, level, option)
	posix.Check(t, posix.SocketException, err)
	return value
}

func setOption(t *thread.Thread, fd posix.FD, level, option, value int) {
	posix.Check(t, posix.SocketException, unix.SetsockoptInt(fd, level, option, value))
}

//cortado:native sun/nio/ch/Net.getIntOption0(Ljava/io/FileDescriptor;ZII)I
func getSocketOption(t *thread.Thread, fd posix.FD, convert bool, level, option int) int {
	switch {
	case level == unix.SOL_SOCKET && option == unix.SO_LINGER:
		linger, err := unix.GetsockoptLinger(fd, level, option)
		if posix.Check(t, posix.SocketException, err); linger.Onoff == 0 {
			return -1
		}
		return int(linger.Linger)
	case level == unix.SOL_SOCKET && (option == unix.SO_SNDBUF || option == unix.SO_RCVBUF) && convert:
		return getOption(t, fd, level, option) / 2 // Linux doubles the size that it is given
	}
	return getOption(t, fd, level, option)
}

//cortado:native sun/nio/ch/Net.setIntOption0(Ljava/io/FileDescriptor;ZIIIZ)V
func setSocketOption(t *thread.Thread, fd posix.FD, convert bool, level, option, value int, _ bool) {
	switch {
	case level == unix.SOL_SOCKET && option == unix.SO_LINGER:
		linger := unix.Linger{Onoff: int32(thread.Bool(value >= 0)), Linger: int32(max(value, 0))}
		posix.Check(t, posix.SocketException, unix.SetsockoptLinger(fd, level, option, &linger))
	case level == unix.IPPROTO_IP && option == unix.IP_TOS && convert:
		setOption(t, fd, level, option, value&0xfe) // the lowest bit must be zero
	default:
		setOption(t, fd, level, option, value)
	}
}

//cortado:native jdk/net/LinuxSocketOptions.getTcpKeepAliveProbes0(I)I
func keepAliveProbes(t *thread.Thread, fd int) int {
	return getOption(t, fd, unix.SOL_TCP, unix.TCP_KEEPCNT)
}

//cortado:native jdk/net/LinuxSocketOptions.setTcpKeepAliveProbes0(II)V
func setKeepAliveProbes(t *thread.Thread, fd, count int) {
	setOption(t, fd, unix.SOL_TCP, unix.TCP_KEEPCNT, count)
}

//cortado:native jdk/net/LinuxSocketOptions.getTcpKeepAliveTime0(I)I
func keepAliveTime(t *thread.Thread, fd int) int {
	return getOption(t, fd, unix.SOL_TCP, unix.TCP_KEEPIDLE)
}

//cortado:native jdk/net/LinuxSocketOptions.setTcpKeepAliveTime0(II)V
func setKeepAliveTime(t *thread.Thread, fd, seconds int) {
	setOption(t, fd, unix.SOL_TCP, unix.TCP_KEEPIDLE, seconds)
}

//cortado:native jdk/net/LinuxSocketOptions.getTcpKeepAliveIntvl0(I)I
func keepAliveInterval(t *thread.Thread, fd int) int {
	return getOption(t, fd, unix.SOL_TCP, unix.TCP_KEEPINTVL)
}

//cortado:native jdk/net/LinuxSocketOptions.setTcpKeepAliveIntvl0(II)V
func setKeepAliveInterval(t *thread.Thread, fd, seconds int) {
	setOption(t, fd, unix.SOL_TCP, unix.TCP_KEEPINTVL, seconds)
}

//cortado:native jdk/net/LinuxSocketOptions.getQuickAck0(I)Z
func quickAck(t *thread.Thread, fd int) bool {
	return getOption(t, fd, unix.SOL_TCP, unix.TCP_QUICKACK) != 0
}

//cortado:native jdk/net/LinuxSocketOptions.setQuickAck0(IZ)V
func setQuickAck(t *thread.Thread, fd int, on bool) {
	setOption(t, fd, unix.SOL_TCP, unix.TCP_QUICKACK, int(thread.Bool(on)))
}

//cortado:native jdk/net/LinuxSocketOptions.getIpDontFragment0(IZ)Z
func dontFragment(t *thread.Thread, fd int, ipv6 bool) bool {
	if ipv6 {
		return getOption(t, fd, unix.IPPROTO_IPV6, unix.IPV6_MTU_DISCOVER) == unix.IPV6_PMTUDISC_DO
	}
	return getOption(t, fd, unix.IPPROTO_IP, unix.IP_MTU_DISCOVER) == unix.IP_PMTUDISC_DO
}

// An IPv6 socket may send IPv4 packets too, so it gets both options.
//
//cortado:native jdk/net/LinuxSocketOptions.setIpDontFragment0(IZZ)V
func setDontFragment(t *thread.Thread, fd int, on, ipv6 bool) {
	discovery := unix.IP_PMTUDISC_DONT
	if on {
		discovery = unix.IP_PMTUDISC_DO
	}
	if ipv6 {
		setOption(t, fd, unix.IPPROTO_IPV6, unix.IPV6_MTU_DISCOVER, discovery)
	}
	setOption(t, fd, unix.IPPROTO_IP, unix.IP_MTU_DISCOVER, discovery)
}

//cortado:native jdk/net/LinuxSocketOptions.getIncomingNapiId0(I)I
func incomingQueue(t *thread.Thread, fd int) int {
	return getOption(t, fd, unix.SOL_SOCKET, unix.SO_INCOMING_NAPI_ID)
}

//cortado:native jdk/net/LinuxSocketOptions.getSoPeerCred0(I)J
func peerCredentials(t *thread.Thread, fd int) int64 {
	peer, err := unix.GetsockoptUcred(fd, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err == nil && int32(peer.Uid) == -1 {
		err = unix.ENOTCONN
	}
	posix.Check(t, posix.SocketException, err)
	return int64(peer.Uid)<<32 | int64(peer.Gid)
}

// inNetworkOrder returns IPv4 addresses, which Java passes as ints, as consecutive struct in_addr.
func inNetworkOrder(addresses ...int32) (bytes []byte) {
	for _, address := range addresses {
		bytes = binary.BigEndian.AppendUint32(bytes, uint32(address))
	}
	return bytes
}

// membership sets one of two opposite multicast options.
func membership(t *thread.Thread, fd posix.FD, level int, first bool, firstOption, secondOption int, request []byte) int {
	option := secondOption
	if first {
		option = firstOption
	}
	err := unix.SetsockoptString(fd, level, option, string(request))
	if errno := posix.Errno(err); first && (errno == unix.ENOPROTOOPT || errno == unix.EOPNOTSUPP) {
		return posix.Unavailable
	}
	check(t, err)
	return 0
}

//cortado:native sun/nio/ch/Net.joinOrDrop4(ZLjava/io/FileDescriptor;III)I
func joinGroup4(t *thread.Thread, join bool, fd posix.FD, group, local, source int32) int {
	if source == 0 {
		return membership(t, fd, unix.IPPROTO_IP, join, unix.IP_ADD_MEMBERSHIP, unix.IP_DROP_MEMBERSHIP, inNetworkOrder(group, local))
	}
	return membership(t, fd, unix.IPPROTO_IP, join, unix.IP_ADD_SOURCE_MEMBERSHIP, unix.IP_DROP_SOURCE_MEMBERSHIP, inNetworkOrder(group, local, source))
}

//cortado:native sun/nio/ch/Net.blockOrUnblock4(ZLjava/io/FileDescriptor;III)I
func blockSource4(t *thread.Thread, block bool, fd posix.FD, group, local, source int32) int {
	return membership(t, fd, unix.IPPROTO_IP, block, unix.IP_BLOCK_SOURCE, unix.IP_UNBLOCK_SOURCE, inNetworkOrder(group, local, source))
}

// sourceRequest returns a struct group_source_req.
func sourceRequest(index int32, group, source *layout.Object) []byte {
	const storageSize = 128 // of struct sockaddr_storage
	request := binary.LittleEndian.AppendUint64(nil, uint64(uint32(index)))
	for _, address := range [...]*layout.Object{group, source} {
		var storage [storageSize]byte
		storage[0] = unix.AF_INET6
		copy(storage[unsafe.Offsetof(unix.RawSockaddrInet6{}.Addr):], layout.Elements[byte](address))
		request = append(request, storage[:]...)
	}
	return request
}

//cortado:native sun/nio/ch/Net.joinOrDrop6(ZLjava/io/FileDescriptor;[BI[B)I
func joinGroup6(t *thread.Thread, join bool, fd posix.FD, group *layout.Object, index int32, source *layout.Object) int {
	if source == nil {
		request := binary.LittleEndian.AppendUint32(ipOf(group).AsSlice(), uint32(index))
		return membership(t, fd, unix.IPPROTO_IPV6, join, unix.IPV6_JOIN_GROUP, unix.IPV6_LEAVE_GROUP, request)
	}
	return membership(t, fd, unix.IPPROTO_IPV6, join, unix.MCAST_JOIN_SOURCE_GROUP, unix.MCAST_LEAVE_SOURCE_GROUP, sourceRequest(index, group, source))
}

//cortado:native sun/nio/ch/Net.blockOrUnblock6(ZLjava/io/FileDescriptor;[BI[B)I
func blockSource6(t *thread.Thread, block bool, fd posix.FD, group *layout.Object, index int32, source *layout.Object) int {
	return membership(t, fd, unix.IPPROTO_IPV6, block, unix.MCAST_BLOCK_SOURCE, unix.MCAST_UNBLOCK_SOURCE, sourceRequest(index, group, source))
}

//cortado:native sun/nio/ch/Net.setInterface4(Ljava/io/FileDescriptor;I)V
func setInterface4(t *thread.Thread, fd posix.FD, local int32) {
	check(t, unix.SetsockoptInet4Addr(fd, unix.IPPROTO_IP, unix.IP_MULTICAST_IF, [4]byte(inNetworkOrder(local))))
}

//cortado:native sun/nio/ch/Net.getInterface4(Ljava/io/FileDescriptor;)I
func interface4(t *thread.Thread, fd posix.FD) int32 {
	local, err := unix.GetsockoptInet4Addr(fd, unix.IPPROTO_IP, unix.IP_MULTICAST_IF)
	check(t, err)
	return int32(binary.BigEndian.Uint32(local[:]))
}

//cortado:native sun/nio/ch/Net.setInterface6(Ljava/io/FileDescriptor;I)V
func setInterface6(t *thread.Thread, fd posix.FD, index int) {
	setOption(t, fd, unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_IF, index)
}

//cortado:native sun/nio/ch/Net.getInterface6(Ljava/io/FileDescriptor;)I
func interface6(t *thread.Thread, fd posix.FD) int {
	return getOption(t, fd, unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_IF)
}

// ephemeralPorts returns -1 for a bound that is not known.
func ephemeralPorts() (lower, upper int) {
	text, _ := os.ReadFile("/proc/sys/net/ipv4/ip_local_port_range")
	if _, err := fmt.Sscan(string(text), &lower, &upper); err != nil {
		return -1, -1
	}
	return lower, upper
}

//cortado:native sun/net/PortConfig.getLower0()I
func lowestEphemeralPort() int {
	lower, _ := ephemeralPorts()
	return lower
}

//cortado:native sun/net/PortConfig.getUpper0()I
func highestEphemeralPort() int {
	_, upper := ephemeralPorts()
	return upper
}

// The desktop's proxy settings are not read.
//
//cortado:native sun/net/spi/DefaultProxySelector.init()Z
func hasSystemProxies() bool { return false }
