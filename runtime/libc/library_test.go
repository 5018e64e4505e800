package libc

import (
	"errors"
	"testing"

	"golang.org/x/sys/unix"
)

func TestCallsTheCLibrary(t *testing.T) {
	if text := ErrorText(unix.ENOENT); text != "No such file or directory" {
		t.Errorf("got %q", text)
	}
	name := Calloc(8)
	defer Free(name)
	copy(name.Bytes(8), "root")
	if user, err := UserByName(name); err != nil || user.ID != 0 || user.Name != "root" {
		t.Errorf("got %+v, %v", user, err)
	}
	if _, err := GroupByID(0x7ffffff0); !errors.Is(err, unix.ENOENT) {
		t.Errorf("got %v for a group that does not exist", err)
	}
}

func TestMissingLibrary(t *testing.T) {
	missing := Function{Library: "libnot-installed.so", Name: "f"}
	if _, err := missing.Resolve(); err == nil {
		t.Error("no error")
	}
}

func TestNullIsNil(t *testing.T) {
	for _, address := range []Address{0} {
		if Pointer[int32](address) != nil {
			t.Error("NULL is not nil")
		}
	}
}
