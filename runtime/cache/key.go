package cache

import (
	"encoding/binary"
	"fmt"
	"time"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/sys/unix"
)

// A Key is a hash of everything that a file's contents depend on.
type Key uint64

// With returns the key of k followed by the texts.
func (k Key) With(texts ...string) Key {
	data := binary.LittleEndian.AppendUint64(make([]byte, 0, 256), uint64(k))
	for _, text := range texts {
		data = append(binary.AppendUvarint(data, uint64(len(text))), text...)
	}
	return Key(xxhash.Sum64(data))
}

// A Stamp changes whenever a file is replaced or written. Unlike the modification time, the change time cannot be set.
type Stamp struct {
	device, inode uint64
	size          int64
	changed       unix.Timespec
}

// StampOf returns the stamp of the file at path.
func StampOf(path string) (Stamp, error) {
	var status unix.Stat_t
	if err := unix.Stat(path, &status); err != nil {
		return Stamp{}, fmt.Errorf("%s: %w", path, err)
	}
	return stampOf(&status), nil
}

// StampBeforeStart returns the stamp of an open file, and reports whether the file is sure to have been as it is now ever
// since this process started.
func StampBeforeStart(descriptor int) (Stamp, bool) {
	var status unix.Stat_t
	err := unix.Fstat(descriptor, &status)
	return stampOf(&status), err == nil && stampOf(&status).settledAt(started)
}

// started is close to when this process did.
var started = time.Now()

func stampOf(status *unix.Stat_t) Stamp {
	return Stamp{status.Dev, status.Ino, status.Size, status.Ctim}
}

func (s Stamp) String() string {
	return fmt.Sprintf("%x-%x-%x-%x", s.device, s.inode, s.size, s.changed.Nano())
}

// settled reports whether a write from now on is sure to change the stamp. File times advance in ticks of the kernel's
// clock, or on some file systems in whole seconds.
func (s Stamp) settled() bool { return s.settledAt(time.Now()) }

func (s Stamp) settledAt(moment time.Time) bool {
	tick := 20 * time.Millisecond
	if s.changed.Nsec == 0 {
		tick = 2 * time.Second
	}
	return moment.Sub(time.Unix(s.changed.Unix())) > tick
}
