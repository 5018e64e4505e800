package io

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
)

func TestCanonicalize(t *testing.T) {
	root, _ := filepath.EvalSymlinks(t.TempDir())
	if err := os.MkdirAll(root+"/real/deep", 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("real/deep", root+"/link"); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"/link": "/real/deep", "/link/..": "/real", "/link/absent/./more": "/real/deep/absent/more", "/absent/../x": "/x",
	} {
		if got, err := canonicalize(root + name); err != nil || got != root+want {
			t.Errorf("%s: got %s, %v", name, got, err)
		}
	}
}

func TestConfiguredZone(t *testing.T) {
	for want, root := range map[string]fstest.MapFS{
		"Europe/Paris": {"etc/timezone": {Data: []byte("Europe/Paris\n")}},
		"Asia/Tokyo":   {"etc/localtime": {Data: []byte("../usr/share/zoneinfo/Asia/Tokyo"), Mode: fs.ModeSymlink}},
		"Africa/Cairo": {"etc/localtime": {Data: []byte("b")}, zoneFolder + "/UTC": {Data: []byte("a")}, zoneFolder + "/Africa/Cairo": {Data: []byte("b")}},
		"":             {},
	} {
		if got := configuredZone(root); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
