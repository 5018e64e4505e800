package cache

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"golang.org/x/sys/unix"
)

// SizeLimit is how many bytes the files of a folder may take.
const SizeLimit = 1 << 30

// maxFiles bounds the time that listing the folder takes: a small file counts as that share of the limit.
const maxFiles = 1024

// abandonedAfter is the age at which a partly written file is taken to be left by a process that died.
const abandonedAfter = time.Minute

// The endings of the names of cache files. Nothing else in the folder is ever listed or removed.
const (
	ImageSuffix = ".image"
	WarmSuffix  = ".warm"
)

// A Folder is the path of a cache folder, which need not exist yet.
type Folder string

// UserFolder returns $XDG_CACHE_HOME/cortado, or else ~/.cache/cortado.
func UserFolder() (Folder, error) {
	root, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("there is no cache folder: %w", err)
	}
	return Folder(filepath.Join(root, "cortado")), nil
}

// Prepare makes the folder if need be, and returns an error unless it is this user's alone and can be written.
func (d Folder) Prepare() error {
	if err := os.MkdirAll(string(d), 0o700); err != nil {
		return err
	}
	var status unix.Stat_t
	err := unix.Stat(string(d), &status)
	if err == nil && !isPrivate(&status) {
		if err = ErrForeign; int(status.Uid) == os.Geteuid() {
			err = unix.Chmod(string(d), 0o700)
		}
	}
	if err == nil {
		err = unix.Access(string(d), unix.W_OK)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", d, err)
	}
	return nil
}

// An Entry describes a cache file.
type Entry struct {
	Name string
	Size int64
	Used time.Time
}

func (e Entry) isPart() bool { return strings.HasSuffix(e.Name, partSuffix) }

// List returns the folder's files, the most recently used first.
func (d Folder) List() ([]Entry, error) {
	files, err := os.ReadDir(string(d))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var entries []Entry
	for _, file := range files {
		if !slices.Contains([]string{ImageSuffix, WarmSuffix, partSuffix}, filepath.Ext(file.Name())) {
			continue
		}
		info, err := file.Info()
		if err != nil {
			continue // another run has just dropped it
		}
		e := Entry{file.Name(), info.Size(), info.ModTime()}
		if seal, err := os.Lstat(filepath.Join(string(d), e.Name+sealSuffix)); err == nil && seal.ModTime().After(e.Used) {
			e.Used = seal.ModTime()
		}
		entries = append(entries, e)
	}
	slices.SortFunc(entries, func(a, b Entry) int { return b.Used.Compare(a.Used) })
	return entries, err
}

// Remove drops a file. Runs that have it open are not disturbed.
func (d Folder) Remove(name string) error {
	path := filepath.Join(string(d), name)
	_ = os.Remove(path + sealSuffix) // there may be none
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (d Folder) trim(limit int64) {
	least := limit / maxFiles
	entries, _ := d.List() // what cannot be listed or removed stays for the next attempt
	for _, e := range entries {
		if !e.isPart() {
			limit -= max(e.Size, least)
		}
		if e.isPart() && time.Since(e.Used) > abandonedAfter || !e.isPart() && limit < 0 {
			_ = d.Remove(e.Name)
		}
	}
}

// Clear drops every file and says so on w.
func (d Folder) Clear(w io.Writer) error {
	entries, err := d.List()
	for _, e := range entries {
		err = errors.Join(err, d.Remove(e.Name))
	}
	if err == nil {
		_, err = fmt.Fprintf(w, "Removed %s from %s\n", summary(entries), d)
	}
	return err
}

// Describe writes a table of the folder's files.
func (d Folder) Describe(w io.Writer) error {
	entries, err := d.List()
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "%s: %s, of at most %d MiB\n", d, summary(entries), SizeLimit>>20)
	for _, e := range entries {
		fmt.Fprintf(table, "  %s\t%.1f MiB\tlast used %s\n", e.Name, mebibytes(e.Size), e.Used.Format("2006-01-02 15:04"))
	}
	return table.Flush()
}

func summary(entries []Entry) string {
	var total int64
	for _, e := range entries {
		total += e.Size
	}
	noun := "files"
	if len(entries) == 1 {
		noun = "file"
	}
	return fmt.Sprintf("%d %s, %.1f MiB", len(entries), noun, mebibytes(total))
}

func mebibytes(size int64) float64 { return float64(size) / (1 << 20) }
