package cache

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

const (
	name = "a" + ImageSuffix
	key  = Key(7)
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(d Folder, name, text string) error {
	return d.Write(name, key, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

func read(d Folder, key Key) (string, error) {
	f, err := d.Open(name, key)
	if err != nil {
		return "", err
	}
	defer f.Close()
	data, err := f.Map()
	return string(data), err
}

// sealed returns a folder with one file that has been read often enough to have a seal.
func sealed(t *testing.T) (d Folder, path string) {
	t.Helper()
	d = Folder(filepath.Join(t.TempDir(), "cortado"))
	path = filepath.Join(string(d), name)
	must(t, write(d, name, "contents"))
	for {
		if text, err := read(d, key); text != "contents" {
			t.Fatalf("read %q, %v", text, err)
		}
		if _, err := os.Lstat(path + sealSuffix); err == nil {
			return d, path
		}
		time.Sleep(10 * time.Millisecond)
	}
}

func TestUntrustedFilesAreRefusedAndReplaced(t *testing.T) {
	flip := func(path string) error {
		info, _ := os.Stat(path)
		data, _ := os.ReadFile(path)
		data[3] ^= 1
		return errors.Join(os.WriteFile(path, data, 0), os.Chtimes(path, info.ModTime(), info.ModTime()))
	}
	for title, c := range map[string]struct {
		spoil func(path string) error
		want  error
	}{
		"emptied":                    {func(path string) error { return os.Truncate(path, 0) }, ErrDamaged},
		"truncated":                  {func(path string) error { return os.Truncate(path, trailerSize+2) }, ErrDamaged},
		"edited, same size and time": {flip, ErrDamaged},
		"writable by the group":      {func(path string) error { return os.Chmod(path, 0o620) }, ErrForeign},
		"removed":                    {os.Remove, fs.ErrNotExist},
	} {
		t.Run(title, func(t *testing.T) {
			d, path := sealed(t)
			must(t, c.spoil(path))
			if _, err := read(d, key); !errors.Is(err, c.want) {
				t.Fatalf("got %v, want %v", err, c.want)
			}
			must(t, write(d, name, "again"))
			if text, err := read(d, key); text != "again" {
				t.Fatalf("read %q, %v", text, err)
			}
		})
	}
}

func TestAnotherKeyIsStale(t *testing.T) {
	d, _ := sealed(t)
	if _, err := read(d, key.With("other")); !errors.Is(err, ErrStale) {
		t.Fatal(err)
	}
	if key.With("ab", "c") == key.With("a", "bc") {
		t.Error("keys ignore where texts end")
	}
}

func TestFailedWriteKeepsTheOldFile(t *testing.T) {
	d, _ := sealed(t)
	full := errors.New("no space left")
	if err := d.Write(name, key, func(io.Writer) error { return full }); !errors.Is(err, full) {
		t.Fatal(err)
	}
	entries, _ := d.List()
	if text, err := read(d, key); text != "contents" || len(entries) != 1 {
		t.Fatalf("read %q, %v; files %v", text, err, entries)
	}
}

func TestReadersSeeWholeVersions(t *testing.T) {
	d := Folder(t.TempDir())
	var group sync.WaitGroup
	for _, letter := range "abcdefghijklmnopqrst" {
		group.Go(func() {
			if err := write(d, name, strings.Repeat(string(letter), 100_000)); err != nil {
				t.Error(err)
			}
			text, err := read(d, key)
			if !errors.Is(err, fs.ErrNotExist) && (err != nil || strings.Count(text, text[:1]) != 100_000) {
				t.Errorf("read a mixture: %v", err)
			}
		})
	}
	group.Wait()
}

func TestTrimDropsTheLeastRecentlyUsed(t *testing.T) {
	d := Folder(t.TempDir())
	ages := map[string]int{"new.warm": 1, "middle.warm": 2, "old.warm": 3, "dead.part": 4, "live.part": 0, "notes.txt": 9}
	for name, hours := range ages {
		path, when := filepath.Join(string(d), name), time.Now().Add(-time.Duration(hours)*time.Hour)
		must(t, errors.Join(os.WriteFile(path, make([]byte, 100), 0o600), os.Chtimes(path, when, when)))
	}
	d.trim(250)
	for name := range ages {
		_, err := os.Stat(filepath.Join(string(d), name))
		if dropped := name == "old.warm" || name == "dead.part"; dropped != (err != nil) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestDescribeAndClear(t *testing.T) {
	d, _ := sealed(t)
	var out bytes.Buffer
	must(t, errors.Join(d.Describe(&out), d.Clear(&out)))
	left, _ := os.ReadDir(string(d))
	if text := out.String(); !strings.Contains(text, name) || !strings.Contains(text, "Removed 1 file") || len(left) != 0 {
		t.Fatalf("%s\nleft %v", text, left)
	}
}
