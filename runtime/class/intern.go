package class

import (
	"bytes"

	"github.com/cespare/xxhash/v2"

	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

// Intern returns the interned String that is equal to text, which becomes it if there is none. It is no safepoint.
func (s *System) Intern(text *layout.Object) *layout.Object {
	g := s.globals
	content, coder := layout.Elements[byte](g.StringValue.Get(text)), g.StringCoder.Get(text)
	hash := uint32(xxhash.Sum64(content))
	s.lock.Lock()
	defer s.lock.Unlock()
	for row := range s.tables.Strings.Matches(hash) {
		other := s.memory.Object(layout.Ref(row.Value))
		if g.StringCoder.Get(other) == coder && bytes.Equal(layout.Elements[byte](g.StringValue.Get(other)), content) {
			return other
		}
	}
	s.tables.Strings.Add(s.boot.MutableArena.Get(), hash, uint32(text.Ref()))
	if s.vm.Heap.IsYoung(text.Ref()) {
		s.youngStrings = append(s.youngStrings, layout.TableRow{Hash: hash, Value: uint32(text.Ref())})
	}
	return text
}

// MayBeInterned reports whether a VM that is not running may hold an interned String equal to an ASCII text.
func MayBeInterned(m layout.Memory, text string) bool {
	for range m.Globals().Classes.Strings.Matches(uint32(xxhash.Sum64String(text))) {
		return true
	}
	return false
}

// InternText returns the interned String for a text in modified UTF-8.
func (s *System) InternText(t *thread.Thread, text string) *layout.Object {
	return s.Intern(t.NewString(text))
}

// VisitWeakRoots implements [heap.WeakRoots] for the interned strings and the loaders' objects.
func (s *System) VisitWeakRoots(full bool, survives func(*layout.Ref) bool) {
	s.lock.Lock()
	defer s.lock.Unlock()
	for l := s.tables.Loaders.Get(); l != nil; l = l.Next.Get() {
		if l.Object != 0 {
			survives(&l.Object)
		}
	}
	update := func(value uint32) uint32 {
		ref := layout.Ref(value)
		survives(&ref)
		return uint32(ref)
	}
	if full {
		s.tables.Strings.Update(update)
		s.youngStrings = nil
		for _, row := range s.tables.Strings.Rows() {
			s.noteIfYoung(row)
		}
		return
	}
	young := s.youngStrings
	s.youngStrings = young[:0]
	for _, before := range young {
		for row := range s.tables.Strings.Matches(before.Hash) {
			if row.Value != before.Value {
				continue
			}
			if after := update(row.Value); after == 0 {
				s.tables.Strings.Remove(row)
			} else {
				row.Value = after
				s.noteIfYoung(*row)
			}
			break
		}
	}
}

func (s *System) noteIfYoung(row layout.TableRow) {
	if row.Value != 0 && s.vm.Heap.IsYoung(layout.Ref(row.Value)) {
		s.youngStrings = append(s.youngStrings, row)
	}
}
