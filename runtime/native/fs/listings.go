package fs

import (
	"os"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"cortado/runtime/layout"
	"cortado/runtime/libc"
	"cortado/runtime/native/posix"
	"cortado/runtime/thread"
)

// A listing is the number by which Java knows an open folder or mount table.
type listing int64

// listings holds a VM's open listings of one type. The JDK lets one thread at a time use each.
type listings[T any] struct {
	mu   sync.Mutex
	open map[listing]*T
	last listing
}

func addListing[T any](t *thread.Thread, value *T) listing {
	l := thread.State[listings[T]](t.VM)
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.open == nil {
		l.open = map[listing]*T{}
	}
	l.last++
	l.open[l.last] = value
	return l.last
}

func findListing[T any](t *thread.Thread, id listing, remove bool) *T {
	l := thread.State[listings[T]](t.VM)
	l.mu.Lock()
	value := l.open[id]
	if remove {
		delete(l.open, id)
	}
	l.mu.Unlock()
	if value == nil {
		check(t, unix.EBADF)
	}
	return value
}

//cortado:native sun/nio/fs/UnixNativeDispatcher.opendir0(J)J
func openFolder(t *thread.Thread, path libc.Address) listing {
	return addListing(t, must(t, func() (*posix.Directory, error) { return posix.OpenDirectory(path.String()) }))
}

//cortado:native sun/nio/fs/UnixNativeDispatcher.fdopendir(I)J
func adoptFolder(t *thread.Thread, fd int) listing {
	var s unix.Stat_t
	if check(t, unix.Fstat(fd, &s)); s.Mode&unix.S_IFMT != unix.S_IFDIR {
		check(t, unix.ENOTDIR)
	}
	return addListing(t, &posix.Directory{FD: fd})
}

//cortado:native sun/nio/fs/UnixNativeDispatcher.readdir(J)[B
func readFolder(t *thread.Thread, id listing) *layout.Object {
	if name := must(t, findListing[posix.Directory](t, id, false).Next); name != "" {
		return t.NewBytes([]byte(name))
	}
	return nil
}

//cortado:native sun/nio/fs/UnixNativeDispatcher.closedir(J)V
func closeFolder(t *thread.Thread, id listing) {
	check(t, posix.Close(t, findListing[posix.Directory](t, id, true).FD))
}

// A mountTable is a file in the format of /etc/mtab, and how much of it is unread.
type mountTable struct{ text, rest string }

func (m *mountTable) nextLine() (line string) {
	line, m.rest, _ = strings.Cut(m.rest, "\n")
	return line
}

// nextEntry returns the device, folder, type and options of the next mount, or nil at the end.
func (m *mountTable) nextEntry() []string {
	unescape := strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`, `\\`, `\`)
	for m.rest != "" {
		fields := strings.FieldsFunc(m.nextLine(), func(r rune) bool { return r == ' ' || r == '\t' })
		if len(fields) >= len(mountFields) && fields[0][0] != '#' {
			for i, field := range fields {
				fields[i] = unescape.Replace(field)
			}
			return fields[:len(mountFields)]
		}
	}
	return nil
}

const mountClass = "sun/nio/fs/UnixMountEntry"

var mountFields = [...]thread.RefField{
	{Class: mountClass, Name: "name"}, {Class: mountClass, Name: "dir"}, {Class: mountClass, Name: "fstype"}, {Class: mountClass, Name: "opts"},
}

//cortado:native sun/nio/fs/LinuxNativeDispatcher.setmntent0(JJ)J
func openMounts(t *thread.Thread, path, _ libc.Address) listing {
	text := string(must(t, func() ([]byte, error) { return os.ReadFile(path.String()) }))
	return addListing(t, &mountTable{text, text})
}

//cortado:native sun/nio/fs/UnixNativeDispatcher.getlinelen(J)I
func skipMountLine(t *thread.Thread, id listing) int {
	if table := findListing[mountTable](t, id, false); table.rest != "" {
		return len(table.nextLine()) + len("\n")
	}
	return posix.EndOfFile
}

//cortado:native sun/nio/fs/UnixNativeDispatcher.rewind(J)V
func rewindMounts(t *thread.Thread, id listing) {
	table := findListing[mountTable](t, id, false)
	table.rest = table.text
}

//cortado:native sun/nio/fs/LinuxNativeDispatcher.getmntent0(JLsun/nio/fs/UnixMountEntry;JI)I
func readMount(t *thread.Thread, id listing, entry thread.Handle, _ libc.Address, _ int) int {
	fields := findListing[mountTable](t, id, false).nextEntry()
	if fields == nil {
		return posix.EndOfFile
	}
	for i, field := range fields {
		bytes := t.NewBytes([]byte(field))
		mountFields[i].Set(t, entry.Get(), bytes)
	}
	return 0
}

//cortado:native sun/nio/fs/LinuxNativeDispatcher.endmntent(J)V
func closeMounts(t *thread.Thread, id listing) { findListing[mountTable](t, id, true) }
