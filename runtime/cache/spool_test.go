package cache

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestSpoolGivesBackWhatItWasGiven(t *testing.T) {
	folder := Folder(filepath.Join(t.TempDir(), "cache"))
	s := folder.Spool()
	var all []byte
	for i, size := range []int{0, 10, spoolBatch - 10, 1, 3 * spoolBatch, 7, spoolBatch, 5} {
		piece := bytes.Repeat([]byte{byte(i)}, size)
		if offset := s.Append(piece); offset != int64(len(all)) {
			t.Fatalf("piece %d is at %d, want %d", i, offset, len(all))
		}
		all = append(all, piece...)
		for _, start := range []int{0, len(all) / 2, len(all) - size} {
			got := make([]byte, len(all)-start)
			if _, err := s.ReadAt(got, int64(start)); err != nil || !bytes.Equal(got, all[start:]) {
				t.Fatalf("after piece %d, reading from %d gives other bytes (%v)", i, start, err)
			}
		}
	}
	if n, err := s.ReadAt(make([]byte, 9), s.Size()-4); n != 4 || !errors.Is(err, io.EOF) {
		t.Errorf("reading past the end gives %d, %v", n, err)
	}
	if names, _ := os.ReadDir(string(folder)); len(names) != 0 {
		t.Errorf("the folder holds %v", names)
	}
}

func TestSpoolThatLostDataCannotBeRead(t *testing.T) {
	s := Folder(filepath.Join(os.DevNull, "cache")).Spool()
	s.Append(make([]byte, 2*spoolBatch))
	offset := s.Append([]byte{1})
	if _, err := s.ReadAt(make([]byte, 1), offset); err == nil || s.Err() == nil {
		t.Error("no error is reported")
	}
}
