package layout

import (
	"math/rand/v2"
	"testing"
)

// Few distinct hashes make long clusters, which wrap around the table's end.
func TestTableAgreesWithAMap(t *testing.T) {
	m, err := Reserve()
	if err != nil {
		t.Fatal(err)
	}
	defer m.Release()
	arena, random := m.NewArena(), rand.New(rand.NewPCG(1, 2))
	table, want := New[Table](arena), map[uint32]uint32{}
	const moved = 1 << 20
	for value := uint32(1); value < 5000; value++ {
		want[value] = -random.Uint32N(40)
		table.Add(arena, want[value], value)
		if value%500 != 0 {
			continue
		}
		before, visits := table.Len(), 0
		table.Update(func(old uint32) uint32 {
			visits++
			hash := want[old]
			if delete(want, old); random.IntN(3) == 0 {
				return 0
			}
			want[old+moved] = hash
			return old + moved
		})
		if visits != before || table.Len() != len(want) {
			t.Fatalf("%d visits of %d entries left %d, want %d", visits, before, table.Len(), len(want))
		}
	}
	for value, hash := range want {
		found := 0
		for row := range table.Matches(hash) {
			if row.Value == value {
				found++
			}
		}
		if found != 1 {
			t.Fatalf("value %d is found %d times", value, found)
		}
	}
}
