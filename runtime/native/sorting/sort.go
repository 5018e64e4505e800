// Package sorting sorts Java's arrays of int, long, float and double, in place of the JDK's quicksort.
//
// An array is partitioned in place, without branches, until each part fits the processor's cache. A part is then
// sorted by its digits. Generated code has checked the range, and sorts the shortest ones itself.
package sorting

import (
	"math/rand/v2"
	"slices"
	"sync"
	"unsafe"

	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

// A key is an element, or the bits of a floating-point one.
type key interface{ int32 | int64 }

//cortado:native java/util/DualPivotQuicksort.sort(Ljava/util/DualPivotQuicksort$Sorter;[IIII)V
func sortInts(t *thread.Thread, _ *layout.Object, array thread.Handle, _, low, high int) {
	sorterOf[int32](t, array).sort(low, high)
}

//cortado:native java/util/DualPivotQuicksort.sort(Ljava/util/DualPivotQuicksort$Sorter;[JIII)V
func sortLongs(t *thread.Thread, _ *layout.Object, array thread.Handle, _, low, high int) {
	sorterOf[int64](t, array).sort(low, high)
}

//cortado:native java/util/DualPivotQuicksort.sort(Ljava/util/DualPivotQuicksort$Sorter;[FIII)V
func sortFloats(t *thread.Thread, _ *layout.Object, array thread.Handle, _, low, high int) {
	sorterOf[int32](t, array).sortBits(low, high)
}

//cortado:native java/util/DualPivotQuicksort.sort(Ljava/util/DualPivotQuicksort$Sorter;[DIII)V
func sortDoubles(t *thread.Thread, _ *layout.Object, array thread.Handle, _, low, high int) {
	sorterOf[int64](t, array).sortBits(low, high)
}

// A sorter sorts ranges of one array, which may move whenever it lets the world stop.
type sorter[K key] struct {
	thread *thread.Thread
	array  thread.Handle
}

func sorterOf[K key](t *thread.Thread, array thread.Handle) sorter[K] { return sorter[K]{t, array} }

func (s sorter[K]) keys(low, high int) []K { return layout.Elements[K](s.array.Get())[low:high] }

// keysPerPoll is how many keys any pass goes over before it lets the world stop.
const keysPerPoll = 1 << 20

// sortBits sorts floating-point numbers, of which the JDK has taken out the NaNs. As integers they are in the right
// order, but that the negative ones run backwards.
func (s sorter[K]) sortBits(low, high int) {
	s.sort(low, high)
	negatives, _ := slices.BinarySearch(s.keys(low, high), 0)
	s.reverse(low, low+negatives)
}

func (s sorter[K]) sort(low, high int) {
	for {
		switch run := s.leadingRun(low, high); {
		case run == high:
		case high-low <= fewKeys:
			insert(s.keys(low, high))
		case run-low >= (high-low)/2: // as when a few are added to a sorted array
			s.sort(run, high)
			s.merge(low, run, high)
		case high-low <= partLength[K]():
			s.withScratch(func(room *scratch) { sortPart(s.keys(low, high), room) })
		default:
			below, above := s.partition(low, high)
			s.sort(low, low+below)
			low += above
			continue
		}
		return
	}
}

// leadingRun returns where the keys at the start stop being in order, after turning them round if they descend.
func (s sorter[K]) leadingRun(low, high int) int {
	up, down := s.runEnd(low, high, 0), s.runEnd(low, high, -1)
	if down > up {
		s.reverse(low, down)
	}
	return max(up, down)
}

// runEnd returns where the keys stop ascending or, if their bits are flipped by -1, descending.
func (s sorter[K]) runEnd(low, high int, flip K) int {
	for end := min(low+1, high); ; s.thread.Poll() {
		keys := s.keys(0, min(end+keysPerPoll, high))
		for end < len(keys) && keys[end-1]^flip <= keys[end]^flip {
			end++
		}
		if end < len(keys) || end == high {
			return end
		}
	}
}

func (s sorter[K]) reverse(low, high int) {
	for ; high-low > 1; s.thread.Poll() {
		keys, count := s.keys(low, high), min((high-low)/2, keysPerPoll)
		for i := range count {
			keys[i], keys[len(keys)-1-i] = keys[len(keys)-1-i], keys[i]
		}
		low, high = low+count, high-count
	}
}

// merge joins two sorted ranges. While the second does not fit the scratch, its lower half changes places with the keys
// of the first that belong after that.
func (s sorter[K]) merge(low, split, high int) {
	for high-split > partLength[K]() {
		keys, half := s.keys(0, high), (high-split)/2
		stay, _ := slices.BinarySearch(keys[low:split], keys[split+half])
		cut := low + stay
		s.reverse(cut, split)
		s.reverse(split, split+half)
		s.reverse(cut, split+half)
		s.merge(low, cut, cut+half)
		low, split = cut+half, split+half
	}
	s.withScratch(func(room *scratch) {
		later := append(view[K](room, 0)[:0], s.keys(split, high)...)
		for ; split > low && len(later) > 0; s.thread.Poll() {
			from := max(low, split-keysPerPoll)
			earlier, left := mergeBackwards(s.keys(from, split+len(later)), later)
			split, later = from+earlier, later[:left]
		}
		copy(s.keys(low, high), later)
	})
}

// mergeBackwards fills keys from the end, whose last places are free, with its own and the later ones until either run
// out. It returns how many of each remain.
func mergeBackwards[K key](keys, later []K) (i, j int) {
	for i, j = len(keys)-len(later), len(later); i > 0 && j > 0; {
		x, y, step := keys[i-1], later[j-1], 0
		if x > y {
			step = 1
		}
		keys[i+j-1] = max(x, y)
		i, j = i-step, j-1+step
	}
	return i, j
}

// partition divides a range around a pivot. Those between below and above are equal to it, and need no more sorting.
func (s sorter[K]) partition(low, high int) (below, above int) {
	keys := s.keys(low, high)
	var sample [15]K
	for i := range sample {
		sample[i] = keys[rand.IntN(len(keys))] //nolint:gosec // so that no input is always slow
	}
	insert(sample[:])
	pivot := sample[len(sample)/2]
	if below = s.moveForward(low, high, pivot); below > 0 {
		return below, below
	}
	if pivot+1 < pivot {
		return 0, high - low
	}
	return 0, s.moveForward(low, high, pivot+1)
}

// moveForward puts first the keys that are below a limit, and returns how many they are.
func (s sorter[K]) moveForward(low, high int, limit K) (count int) {
	for done := low; done < high; done += keysPerPoll {
		count = moveMore(s.keys(low, min(done+keysPerPoll, high)), done-low, count, limit)
		s.thread.Poll()
	}
	return count
}

// moveMore goes on from an index, before which count keys have been moved.
func moveMore[K key](keys []K, from, count int, limit K) int {
	for i := from; i < len(keys); i++ {
		k := keys[i]
		keys[i] = keys[count]
		keys[count] = k
		step := 0
		if k < limit {
			step = 1
		}
		count += step
	}
	return count
}

// scratch is room for two copies of a part. Java may change the array meanwhile, which must not upset the counts.
type scratch [2][partBytes / 8]int64

const partBytes = 256 << 10

// spare is a VM's scratch that is not in use.
type spare struct{ sync.Pool }

// withScratch lends a scratch to work.
func (s sorter[K]) withScratch(work func(*scratch)) {
	pool := thread.State[spare](s.thread.VM)
	room, _ := pool.Get().(*scratch)
	if room == nil {
		room = new(scratch)
	}
	work(room)
	pool.Put(room)
}

func partLength[K key]() int { return partBytes / int(unsafe.Sizeof(K(0))) }

func sortPart[K key](keys []K, room *scratch) {
	sorted := view[K](room, 0)[:len(keys)]
	copy(sorted, keys)
	sortByDigits(sorted, view[K](room, 1)[:len(keys)])
	copy(keys, sorted)
}

func view[K key](room *scratch, half int) []K {
	return unsafe.Slice((*K)(unsafe.Pointer(&room[half])), partLength[K]())
}
