package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTablesAreCurrent(t *testing.T) {
	files, err := generate("..")
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range files {
		if got, _ := os.ReadFile(path); !bytes.Equal(got, want) {
			t.Errorf("%s is stale: run go generate ./runtime/native", path)
		}
	}
}

func TestSignaturesAreChecked(t *testing.T) {
	for _, c := range []struct{ key, function, want string }{
		{"p/C.m(JI)Z", "func f(this *layout.Object, x int64, y int32) bool", "f(a.This().Object(t), a.Slot(1).Long(), a.Slot(2).Int())"},
		{"p/C.m(I)V", "func f(x descriptor)", "f(descriptor(a.Slot(0).Int()))"},
		{"p/C.m(J)V", "func f(x int32)", "int32 cannot stand for J"},
		{"p/C.m([Ljava/lang/String;)V", "func f(x string)", "string cannot stand for"},
		{"p/C.m(III)V", "func f(x int32)", "number of parameters"},
		{"p/C.m()I", "func f()", "result does not match"},
	} {
		folder := t.TempDir()
		source := "package p\ntype descriptor int32\n" + directive + c.key + "\n" + c.function
		if err := os.WriteFile(filepath.Join(folder, "p.go"), []byte(source), 0o600); err != nil {
			t.Fatal(err)
		}
		var got string
		if p, err := scan(folder); err != nil {
			got = err.Error()
		} else {
			got = p.calls[c.key]
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s for %s gives %q, want %q in it", c.function, c.key, got, c.want)
		}
	}
}
