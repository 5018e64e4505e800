package heap

import (
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"cortado/runtime/layout"
	"cortado/runtime/options"
)

// resident returns how many bytes of an extent are in memory.
func (w *world) resident(e Extent) (size uintptr) {
	e = Extent{alignDown(e.Start, layout.PageSize), alignDown(e.End, layout.PageSize)}
	pages := make([]byte, e.size()/layout.PageSize)
	if _, _, errno := unix.Syscall(unix.SYS_MINCORE, w.memory.Base()+e.Start, e.size(), uintptr(unsafe.Pointer(&pages[0]))); errno != 0 {
		w.Fatal(errno)
	}
	for _, page := range pages {
		size += uintptr(page&1) * layout.PageSize
	}
	return size
}

func TestARefusedRequestDoesNotRaiseTheNextFullCollection(t *testing.T) {
	w := newWorld(t, Config{MaxSize: 256 << 20})
	if w.newArray(w.longs, 1<<27) != nil || w.policy.fullAt > leastFullAt {
		t.Errorf("the next is at %d", w.policy.fullAt)
	}
}

func TestHolesBetweenLargeArraysAreGivenBack(t *testing.T) {
	const count, short, long = 40, largeSize / 8, 200_000
	w := newWorld(t, Config{MaxSize: 256 << 20})
	w.roots[0] = w.newArray(w.array, 2*count).Ref()
	for i := range 2 * count {
		array := w.newArray(w.longs, [...]int{short, long}[i%2])
		clear(layout.Elements[int64](array))
		w.root(0).SetAt(i, array)
	}
	for i := range count {
		w.root(0).SetAt(2*i+1, nil)
	}
	w.full()
	if size := w.resident(Extent{w.large.low, w.large.end}); size > 2*w.large.used {
		t.Errorf("%d bytes are resident for %d", size, w.large.used)
	}
}

func TestAnEdenThatShrinksSlowlyIsGivenBack(t *testing.T) {
	w := newWorld(t, Config{MaxSize: 256 << 20})
	const large = 32 << 20
	w.policy.fixedEden = true
	for size := uintptr(large); size >= smallestEden; size -= hugePage / 2 {
		w.policy.resizeEden(size)
		w.young()
		clear(w.bytes(w.eden))
	}
	if size := w.resident(Extent{w.eden.Start, w.eden.Start + large}); size > smallestEden+3*hugePage {
		t.Errorf("%d bytes are resident", size)
	}
}

func TestStripesCrossALongFiller(t *testing.T) {
	w := newWorld(t, Config{MaxSize: 64 << 20})
	first, space := w.old.Start+2*stripeSize, Extent{w.old.Start, w.old.Start + 4*stripeSize}
	w.fill(Extent{space.Start, first})
	w.fill(Extent{first, space.End})
	if stripes := w.stripesOf(space); stripes[0].End != first || stripes[len(stripes)-1].End != space.End {
		t.Errorf("the stripes are %v", stripes)
	}
}

func TestTheDefaultHeapIsWithinReach(t *testing.T) {
	o := options.New()
	if err := o.Apply("-XX:MaxRAM=512g"); err != nil {
		t.Fatal(err)
	}
	if size := ConfigFrom(o).MaxSize; size != options.MaxHeap {
		t.Errorf("it has %d bytes", size)
	}
}
