package net

import (
	"bytes"
	"encoding/binary"
	"time"

	"golang.org/x/sys/unix"

	"cortado/runtime/layout"
	"cortado/runtime/native/posix"
	"cortado/runtime/thread"
)

// A probe is one call of InetAddress.isReachable.
type probe struct {
	target, source endpoint // the source may be left to the system
	hops           int      // zero for the system's default
	deadline       time.Time
}

const (
	echoPort = 7

	echoRequest4, echoReply4 = 8, 0
	echoRequest6, echoReply6 = 128, 129
)

//cortado:native java/net/Inet4AddressImpl.isReachable0([BI[BI)Z
func isReachable4(t *thread.Thread, target *layout.Object, timeout int, source *layout.Object, hops int) bool {
	return isReachable(t, target, 0, timeout, source, hops, 0)
}

// isReachable sends an ICMP echo request if the process may, and otherwise tries TCP's echo port.
//
//cortado:native java/net/Inet6AddressImpl.isReachable0([BII[BII)Z
func isReachable(t *thread.Thread, target *layout.Object, scope, timeout int, source *layout.Object, hops, sourceScope int) bool {
	p := probe{target: endpoint{ip: ipOf(target), scope: uint32(max(scope, 0))}, hops: hops}
	p.deadline = time.Now().Add(time.Duration(timeout) * time.Millisecond)
	if source != nil {
		p.source = endpoint{ip: ipOf(source), scope: uint32(max(sourceScope, 0))}
	}
	family, protocol := unix.AF_INET, unix.IPPROTO_ICMP
	if p.target.ip.Is6() {
		family, protocol = unix.AF_INET6, unix.IPPROTO_ICMPV6
	}
	const flags = unix.SOCK_CLOEXEC | unix.SOCK_NONBLOCK
	attempt := p.ping
	fd, err := unix.Socket(family, unix.SOCK_RAW|flags, protocol)
	if err != nil {
		attempt, p.target.port = p.knock, echoPort
		fd, err = unix.Socket(family, unix.SOCK_STREAM|flags, 0)
		check(t, err)
	}
	defer unix.Close(fd)
	return attempt(t, fd, p.connect(t, fd))
}

func (p *probe) connect(t *thread.Thread, fd posix.FD) error {
	ipv6 := p.target.ip.Is6()
	if p.hops > 0 && ipv6 {
		setOption(t, fd, unix.IPPROTO_IPV6, unix.IPV6_UNICAST_HOPS, p.hops)
	} else if p.hops > 0 {
		setOption(t, fd, unix.IPPROTO_IP, unix.IP_TTL, p.hops)
	}
	if p.source.ip.IsValid() {
		p.source.encode(t, ipv6).bind(t, fd)
	}
	_, err := p.target.encode(t, ipv6).connect(t, fd)
	return err
}

// await reports whether an event occurs before a time.
func await(t *thread.Thread, fd posix.FD, event int16, until time.Time) bool {
	for {
		left := time.Until(until).Milliseconds()
		if occurred := poll(t, fd, int(event), max(left, 0)); occurred != 0 || left <= 0 {
			return occurred != 0
		}
	}
}

// knock takes a refusal as an answer too.
func (p *probe) knock(t *thread.Thread, fd posix.FD, err error) bool {
	if posix.Errno(err) == unix.EINPROGRESS && await(t, fd, unix.POLLOUT, p.deadline) {
		err = pendingError(fd)
	}
	return err == nil || posix.Errno(err) == unix.ECONNREFUSED
}

// ping sends a request each second.
func (p *probe) ping(t *thread.Thread, fd posix.FD, err error) bool {
	request, reply := echoRequest(p.target.ip.Is6(), uint32(t.OSThread))
	packet := make([]byte, 128)
	for again := err == nil; again; again = time.Until(p.deadline) > time.Millisecond {
		if _, err := unix.Write(fd, request); err != nil {
			return false
		}
		for until := time.Now().Add(min(time.Until(p.deadline), time.Second)); await(t, fd, unix.POLLIN, until); {
			n, _ := unix.Read(fd, packet)
			if answer := packet[max(n-len(request), 0):max(n, 0)]; len(answer) == len(request) && answer[0] == reply && bytes.Equal(answer[4:], request[4:]) {
				return true
			}
		}
	}
	return false
}

// echoRequest returns an ICMP message, and the type of its reply. For IPv6 the kernel fills in the checksum.
func echoRequest(ipv6 bool, identity uint32) (request []byte, reply byte) {
	if ipv6 {
		return binary.BigEndian.AppendUint32([]byte{echoRequest6, 0, 0, 0}, identity), echoReply6
	}
	sum := echoRequest4<<8 + identity>>16 + identity&0xffff
	sum = sum>>16 + sum&0xffff
	request = binary.BigEndian.AppendUint16([]byte{echoRequest4, 0}, ^uint16(sum+sum>>16))
	return binary.BigEndian.AppendUint32(request, identity), echoReply4
}
