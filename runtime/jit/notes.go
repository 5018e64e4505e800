package jit

import (
	"cmp"
	"slices"
	"time"
)

// A savedNote is what another part of the VM has asked to keep. The table is in the order of keys.
type savedNote struct {
	key  uint64
	data blob
	age  uint64 // how many runs have saved the file since one used it
}

// Recall is part of class.Notes.
func (w *warmCache) Recall(key uint64, buffer []byte) []byte {
	index, found := slices.BinarySearchFunc(w.notes, key, func(n savedNote, key uint64) int { return cmp.Compare(n.key, key) })
	if !found {
		return nil
	}
	w.recalled[index].Store(true)
	return w.source(w.notes[index].data).readInto(buffer)
}

// Remember is part of class.Notes.
func (w *warmCache) Remember(key uint64, data []byte, saves time.Duration) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if s, ok := w.spoolLocked(data); ok {
		w.freshNotes[key], w.spent = s, w.spent+saves
	}
}

// gatherNotes fills in the next file's table of notes.
func (w *warmCache) gatherNotes(place func(source) blob) {
	for i, n := range w.notes {
		if n.age++; w.recalled[i].Load() {
			n.age = 0
		}
		if _, replaced := w.freshNotes[n.key]; !replaced && n.age <= maxAge {
			w.next.notes = append(w.next.notes, savedNote{n.key, place(w.source(n.data)), n.age})
		}
	}
	for key, s := range w.freshNotes {
		w.next.notes = append(w.next.notes, savedNote{key: key, data: place(s)})
	}
	slices.SortFunc(w.next.notes, func(a, b savedNote) int { return cmp.Compare(a.key, b.key) })
}
