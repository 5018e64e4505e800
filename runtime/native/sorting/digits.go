package sorting

import "math/bits"

const (
	// fewKeys is the most that are sorted by insertion alone.
	fewKeys = 24
	// spareBits is how many more bits are sorted by than it takes to count the keys, so that few keys tie.
	spareBits = 4
	digitBits = 11
)

// sortByDigits sorts keys by the two leading digits of their distance from the least, and then each run that ties in those.
func sortByDigits[K key](keys, room []K) {
	least, greatest := keys[0], keys[0]
	for _, k := range keys {
		least, greatest = min(least, k), max(greatest, k)
	}
	span := bits.Len64(uint64(greatest) - uint64(least))
	width := (min(span, bits.Len(uint(len(keys)))+spareBits, 2*digitBits) + 1) / 2
	d := digits[K]{least, uint(max(span-2*width, 0)), uint(width)}
	if width <= smallDigitBits { // clearing the larger tables would take longer than sorting
		var starts [2][1 << smallDigitBits]uint32
		d.sort(keys, room, starts[0][:1<<width], starts[1][:1<<width])
	} else {
		d.sortWithLargeTables(keys, room)
	}
	if d.shift > 0 {
		d.breakTies(keys, room)
	}
}

const smallDigitBits = 7

// digits says which bits of a key are sorted by: two digits of a width, above a shift.
type digits[K key] struct {
	least        K
	shift, width uint
}

func (d digits[K]) of(k K) uint64 { return (uint64(k) - uint64(d.least)) >> (d.shift & 63) }

//go:noinline
func (d digits[K]) sortWithLargeTables(keys, room []K) {
	var starts [2][1 << digitBits]uint32
	d.sort(keys, room, starts[0][:1<<d.width], starts[1][:1<<d.width])
}

// sort takes a table of zeros for each digit.
func (d digits[K]) sort(keys, room []K, low, high []uint32) {
	mask, width := uint64(len(low)-1), d.width&63
	for _, k := range keys {
		both := d.of(k)
		low[both&mask]++
		high[both>>width]++
	}
	var lowSum, highSum uint32
	for i := range low {
		low[i], lowSum = lowSum, lowSum+low[i]
		high[i], highSum = highSum, highSum+high[i]
	}
	for _, k := range keys {
		next := &low[d.of(k)&mask]
		room[*next] = k
		*next++
	}
	for _, k := range room {
		next := &high[d.of(k)>>width]
		keys[*next] = k
		*next++
	}
}

// breakTies sorts the runs of keys with the same digits. It looks at a run only if that is out of order.
func (d digits[K]) breakTies(keys, room []K) {
	for i := 1; i < len(keys); i++ {
		if keys[i-1] <= keys[i] {
			continue
		}
		tied, start := d.of(keys[i]), i-1
		for start > 0 && d.of(keys[start-1]) == tied {
			start--
		}
		for i < len(keys) && d.of(keys[i]) == tied {
			i++
		}
		if run := keys[start:i]; len(run) <= fewKeys {
			insert(run)
		} else {
			sortByDigits(run, room[:len(run)])
		}
	}
}

func insert[K key](keys []K) {
	for i, k := range keys {
		for ; i > 0 && keys[i-1] > k; i-- {
			keys[i] = keys[i-1]
		}
		keys[i] = k
	}
}
