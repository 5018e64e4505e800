package layout

import (
	"iter"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A Table is an open-addressed multimap from hashes to values that are not zero. Its user does the locking.
type Table struct {
	rows  Span[TableRow]
	count uint32
}

// A TableRow is an entry of a Table; an empty one has a zero Value.
type TableRow struct{ Hash, Value uint32 }

// Len returns the number of entries.
func (t *Table) Len() int { return int(t.count) }

// Rows returns all rows in place, the empty ones too.
func (t *Table) Rows() []TableRow { return t.rows.Slice() }

// Matches yields each row that has the hash.
func (t *Table) Matches(hash uint32) iter.Seq[*TableRow] {
	return func(yield func(*TableRow) bool) {
		rows := t.rows.Slice()
		for i := hash; len(rows) > 0; i++ {
			row := &rows[i&uint32(len(rows)-1)]
			if row.Value == 0 || row.Hash == hash && !yield(row) {
				return
			}
		}
	}
}

// Add makes an entry, growing the table within an arena if need be.
func (t *Table) Add(a *Arena, hash, value uint32) {
	if old := t.rows.Slice(); (t.count+1)*5 > uint32(len(old))*4 {
		rows := NewSlice[TableRow](a, max(2*len(old), 4))
		for _, row := range old {
			if row.Value != 0 {
				place(rows, row)
			}
		}
		t.rows.Set(rows)
		discard(old)
	}
	place(t.rows.Slice(), TableRow{hash, value})
	t.count++
}

func place(rows []TableRow, row TableRow) {
	i, mask := row.Hash, uint32(len(rows)-1)
	for rows[i&mask].Value != 0 {
		i++
	}
	rows[i&mask] = row
}

// discard gives back the whole pages under rows that are no longer used.
func discard(rows []TableRow) {
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(rows))), len(rows)*int(unsafe.Sizeof(TableRow{})))
	if len(bytes) >= 4*PageSize {
		bytes = bytes[-OffsetOf(&bytes[0])&(PageSize-1):]
		_ = unix.Madvise(bytes[:len(bytes)&^(PageSize-1)], unix.MADV_DONTNEED) // only advice
	}
}

// Remove takes out the entry in a row. Later rows may move.
func (t *Table) Remove(row *TableRow) {
	rows := t.rows.Slice()
	mask := uint32(len(rows) - 1)
	hole := uint32((OffsetOf(row) - OffsetOf(&rows[0])) / unsafe.Sizeof(*row))
	for i := (hole + 1) & mask; rows[i].Value != 0; i = (i + 1) & mask {
		if (i-rows[i].Hash)&mask >= (i-hole)&mask {
			rows[hole], hole = rows[i], i
		}
	}
	rows[hole] = TableRow{}
	t.count--
}

// Update replaces each value, exactly once, with what update returns for it, and takes out the entry if that is zero.
func (t *Table) Update(update func(value uint32) uint32) {
	rows := t.rows.Slice()
	start := 0
	for start < len(rows) && rows[start].Value != 0 {
		start++
	}
	// From an empty row on, a removal moves only rows that have not been visited.
	for i := start; i < start+len(rows); i++ {
		for row := &rows[i&(len(rows)-1)]; row.Value != 0; t.Remove(row) {
			if value := update(row.Value); value != 0 {
				if value != row.Value { // a page of an image stays shared until it is written
					row.Value = value
				}
				break
			}
		}
	}
}
