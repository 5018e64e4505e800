package jit

import (
	"bytes"
	"reflect"
	"slices"
	"testing"

	"cortado/backend/amd64"
	"cortado/runtime/layout"
)

func TestSpaceReusesWhatASweepFrees(t *testing.T) {
	s := space{start: 1024, size: 4 * granule, top: new(uint32)}
	first, second, third := s.take(1), s.take(granule+1), s.take(granule)
	if first != 1024 || second != 1024+granule || third != 1024+3*granule || s.take(1) != 0 {
		t.Fatal(first, second, third)
	}
	s.keepOnly([]block{{third, granule}, {first, 1}})
	if s.take(3*granule) != 0 || s.take(granule) != second || s.take(granule) != second+granule || s.take(1) != 0 {
		t.Fatal("the gap is not handed out exactly once")
	}
	if s.keepOnly(nil); s.take(4*granule) != first {
		t.Fatal("an empty space is not whole")
	}
}

func TestSavedUnitsAndTablesReadBack(t *testing.T) {
	want := savedUnit{
		unit: unit{loop: 7, made: []madeClass{{5, 1}}, Output: amd64.Output{
			Code: []byte{1, 2, 3}, Relocations: []amd64.Relocation{{Offset: 1, Symbol: 2}}, Sites: []layout.Site{{Return: 3}},
			Scopes: []amd64.Scope{{Method: 1, Caller: -1}}, Roots: []layout.Root{-8}, Deopt: []byte{0, 9}, FrameSize: 16,
		}},
		names: []uint32{0, 4, 2}, factList: []uint32{6},
	}
	var got savedUnit
	if got.decode(want.appendTo(nil)); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}

	method := name{fingerprint: 9, member: 2, sort: aMethod}
	tables := warmTables{
		saves: 3, names: []name{{}, method}, facts: []fact{{question: question{topicSelect, 1, 1}}},
		methods: []savedMethod{{name: method, versions: 1}}, versions: []savedVersion{{loop: -1}},
	}
	var file bytes.Buffer
	var read warmTables
	added := tables
	added.names = added.names[1:]
	if err := added.write(&file, &warmTables{saves: 2, names: tables.names[:1]}); err != nil || read.read(file.Bytes()) != int64(file.Len()) || !reflect.DeepEqual(read, tables) {
		t.Errorf("got %+v, %v", read, err)
	}
	if _, found := read.find(name{fingerprint: 9, member: 1}); found {
		t.Error("found another method of the class")
	}
}

func TestVersionsThatLastedComeFirst(t *testing.T) {
	w := &warmCache{}
	w.retired = map[uint32]bool{1: true}
	versions := []version{{loop: -1, number: 1}, {loop: 5, number: 2}, {loop: -1, number: 3, retired: true}}
	for range maxVersions {
		versions = append(versions, version{loop: -1, retired: true})
	}
	var numbers []uint32
	for _, v := range w.choose(versions) {
		numbers = append(numbers, v.number)
	}
	if want := []uint32{3, 1, 0, 0, 2}; !slices.Equal(numbers, want) {
		t.Errorf("got %v, want %v", numbers, want)
	}
}

func TestTriesEndWhenCompilationIsDue(t *testing.T) {
	count, tries := uint32(0), 0
	for wait := nextTry(count, 500, 4); wait > 0; wait = nextTry(count, 500, 4) {
		count, tries = count+uint32(wait), tries+1
	}
	if count != 500 || tries > 30 || nextTry(10, 0, 4) != 0 {
		t.Error(count, tries)
	}
}
