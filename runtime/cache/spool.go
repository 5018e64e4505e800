package cache

import (
	"io"
	"os"
)

// A Spool keeps what is to go into a cache file out of memory until that is written. It is a file without a name on the
// folder's disk, made once there is enough to write. Its user does the locking.
type Spool struct {
	folder  Folder
	file    *os.File
	written int64
	pending []byte // follows what is in the file
	err     error
}

// spoolBatch is how much is gathered for each write.
const spoolBatch = 64 << 10

// Spool returns an empty spool.
func (d Folder) Spool() *Spool { return &Spool{folder: d} }

// Size returns how much has been appended.
func (s *Spool) Size() int64 { return s.written + int64(len(s.pending)) }

// Err returns why appended data has been lost, if any has. Nothing can be read after that.
func (s *Spool) Err() error { return s.err }

// Append adds data, and returns its offset.
func (s *Spool) Append(data []byte) (offset int64) {
	offset = s.Size()
	if len(s.pending)+len(data) > spoolBatch {
		s.write(s.pending)
		s.pending = s.pending[:0]
	}
	if len(data) > spoolBatch {
		s.write(data)
	} else {
		s.pending = append(s.pending, data...)
	}
	return offset
}

func (s *Spool) write(data []byte) {
	if s.file == nil && s.err == nil {
		s.err = s.create()
	}
	if s.err == nil {
		_, s.err = s.file.Write(data)
	}
	s.written += int64(len(data))
}

func (s *Spool) create() (err error) {
	if err := s.folder.Prepare(); err != nil {
		return err
	}
	if s.file, err = os.CreateTemp(string(s.folder), "spool.*"+partSuffix); err == nil {
		_ = os.Remove(s.file.Name()) // else it is dropped as abandoned
	}
	return err
}

// ReadAt fills data from an offset.
func (s *Spool) ReadAt(data []byte, offset int64) (n int, err error) {
	if s.err != nil {
		return 0, s.err
	}
	if offset < s.written {
		if n, err = s.file.ReadAt(data[:min(int64(len(data)), s.written-offset)], offset); err != nil || n == len(data) {
			return n, err
		}
	}
	if n += copy(data[n:], s.pending[min(offset+int64(n), s.Size())-s.written:]); n < len(data) {
		return n, io.EOF
	}
	return n, nil
}
