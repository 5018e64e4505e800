package bytecode

import "math/bits"

// Bits is a set of small numbers, such as locals or bytecode indexes.
type Bits []uint64

func wordsFor(size int) int { return (size + 63) / 64 }

// NewBits returns an empty set for numbers below size.
func NewBits(size int) Bits { return make(Bits, wordsFor(size)) }

// Has reports whether n is in the set.
func (b Bits) Has(n int) bool {
	return uint(n)/64 < uint(len(b)) && b[uint(n)/64]&(1<<(uint(n)%64)) != 0
}

// Add puts n in the set.
func (b Bits) Add(n int) { b[uint(n)/64] |= 1 << (uint(n) % 64) }

// Remove takes n out of the set.
func (b Bits) Remove(n int) { b[uint(n)/64] &^= 1 << (uint(n) % 64) }

// Union adds the members of other, and reports whether any was new.
func (b Bits) Union(other Bits) bool {
	var added uint64
	for i, word := range other {
		added |= word &^ b[i]
		b[i] |= word
	}
	return added != 0
}

// Count returns the number of members.
func (b Bits) Count() int {
	count := 0
	for _, word := range b {
		count += bits.OnesCount64(word)
	}
	return count
}
