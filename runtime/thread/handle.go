package thread

import (
	"sync"

	"cortado/runtime/layout"
)

// A Handle follows an object, or null, when the collector moves it. It lasts until the service that made it returns.
// The zero Handle holds null.
type Handle struct{ slot **layout.Object }

// Get returns the object's place now.
func (h Handle) Get() *layout.Object {
	if h.slot == nil {
		return nil
	}
	return *h.slot
}

// Set makes the handle follow another object.
func (h Handle) Set(o *layout.Object) { *h.slot = o }

// Value returns the object's place now, as an argument.
func (h Handle) Value() Value { return Ref(h.Get()) }

const handlesPerChunk = 64

type handleStack struct {
	chunks []*[handlesPerChunk]*layout.Object
	count  HandleMark
}

// A HandleMark is how many handles a thread has.
type HandleMark uint

// Handle returns a new handle for o, which may be nil.
func (t *Thread) Handle(o *layout.Object) Handle {
	s := &t.handles
	if int(s.count/handlesPerChunk) == len(s.chunks) {
		s.chunks = append(s.chunks, new([handlesPerChunk]*layout.Object))
	}
	slot := s.at(s.count)
	s.count++
	*slot = o
	return Handle{slot}
}

func (s *handleStack) at(i HandleMark) **layout.Object {
	return &s.chunks[i/handlesPerChunk][i%handlesPerChunk]
}

// MarkHandles returns a mark for ReleaseHandles, for long loops: defer t.ReleaseHandles(t.MarkHandles()).
func (t *Thread) MarkHandles() HandleMark { return t.handles.count }

// ReleaseHandles ends the handles made since the mark.
func (t *Thread) ReleaseHandles(mark HandleMark) { t.handles.count = mark }

type globalHandles struct {
	mu   sync.Mutex
	live map[Handle]struct{}
}

// NewGlobal returns a handle that any thread may use until it is given to DeleteGlobal. It is not saved in an image.
func (vm *VM) NewGlobal(o *layout.Object) Handle {
	g, h := &vm.globals, Handle{&o}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.live == nil {
		g.live = map[Handle]struct{}{}
	}
	g.live[h] = struct{}{}
	return h
}

// DeleteGlobal ends a handle from NewGlobal. Any goroutine may call it.
func (vm *VM) DeleteGlobal(h Handle) {
	vm.globals.mu.Lock()
	defer vm.globals.mu.Unlock()
	delete(vm.globals.live, h)
}
