package io

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"
	"unsafe"

	"cortado/runtime/layout"
	"cortado/runtime/libc"
	"cortado/runtime/thread"
)

const zoneFolder = "usr/share/zoneinfo"

//cortado:native java/util/TimeZone.getSystemTimeZoneID(Ljava/lang/String;)Ljava/lang/String;
func systemZone(t *thread.Thread) *layout.Object {
	zone := os.Getenv("TZ")
	if zone == "" {
		zone = configuredZone(os.DirFS("/"))
	}
	if zone == "" {
		return nil
	}
	return t.NewString(strings.TrimPrefix(strings.TrimPrefix(zone, ":"), "posix/"))
}

// configuredZone returns the name of the zone that a system is set to, or "".
func configuredZone(root fs.FS) string {
	if text, _ := fs.ReadFile(root, "etc/timezone"); len(bytes.TrimSpace(text)) > 0 {
		line, _, _ := strings.Cut(string(text), "\n")
		return strings.TrimSpace(line)
	}
	if target, err := fs.ReadLink(root, "etc/localtime"); err == nil && strings.Contains(target, "zoneinfo/") {
		_, zone, _ := strings.Cut(target, "zoneinfo/")
		return strings.TrimLeft(zone, "/")
	}
	rules, err := fs.ReadFile(root, "etc/localtime")
	if err != nil {
		return ""
	}
	return zoneWithRules(root, rules)
}

// zoneWithRules finds the zone of which /etc/localtime is a copy.
func zoneWithRules(root fs.FS, rules []byte) (zone string) {
	matches := func(path string) bool {
		if info, err := fs.Stat(root, path); err != nil || info.Size() != int64(len(rules)) {
			return false
		}
		data, _ := fs.ReadFile(root, path)
		return bytes.Equal(data, rules)
	}
	if matches(zoneFolder + "/UTC") {
		return "UTC"
	}
	_ = fs.WalkDir(root, zoneFolder, func(path string, entry fs.DirEntry, err error) error { // what cannot be read is passed over
		if err == nil && entry.Type().IsRegular() && entry.Name() != "posixrules" && matches(path) {
			zone = strings.TrimPrefix(path, zoneFolder+"/")
			return fs.SkipAll
		}
		return nil
	})
	return zone
}

var localtime = libc.Function{Name: "localtime_r"}

// brokenTime is struct tm.
type brokenTime struct {
	_      [9]int32
	offset int64
	_      libc.Address
}

// The C library is asked because TZ may hold a rule, such as JST-9, that Go does not read.
//
//cortado:native java/util/TimeZone.getSystemGMTOffsetID()Ljava/lang/String;
func systemOffset() string {
	now, local := time.Now().Unix(), brokenTime{}
	localtime.Call(uintptr(unsafe.Pointer(&now)), uintptr(unsafe.Pointer(&local)))
	minutes, sign := local.offset/60, '+'
	if minutes == 0 {
		return "GMT"
	} else if minutes < 0 {
		minutes, sign = -minutes, '-'
	}
	return fmt.Sprintf("GMT%c%02d:%02d", sign, minutes/60, minutes%60)
}
