package thread

import (
	"unsafe"

	"cortado/runtime/layout"
)

// A continuation runs on its thread's own stack, above an entry frame. Yielding freezes its frames into a StackChunk
// and returns to that entry frame; running it again thaws them above a new one. A frame of Go's in between pins it.

const continuationClass = "jdk/internal/vm/Continuation"

var (
	continuationChunk     = RefField{Class: continuationClass, Name: "tail"}
	continuationScope     = RefField{Class: continuationClass, Name: "scope"}
	continuationPreempted = Field[bool]{Class: continuationClass, Name: "preempted"}
	continuationEnter     = Method{Class: continuationClass, Name: "enter", Descriptor: "(L" + continuationClass + ";Z)V"}
)

// A mount is a continuation that is running.
type mount struct {
	outer        *mount
	continuation Handle
	exit         *layout.ExitFrame // of the call that mounted it
	locks        int               // how many entries the lock stack had then
	outerPins    uint32            // what Record.Pins was then
	virtual      bool              // it is a virtual thread's
}

// entry returns the header of the mount's entry frame.
func (m *mount) entry(t *Thread) *layout.FrameHeader {
	return t.HeaderAt(uintptr(unsafe.Pointer(m.exit)) - unsafe.Sizeof(layout.FrameHeader{}))
}

// A Pin is why a continuation cannot yield, numbered as the JDK does.
type Pin int32

// The reasons.
const (
	NotPinned       Pin = 0
	PinnedOnRequest Pin = 2
	PinnedByNative  Pin = 3
	PinnedByMonitor Pin = 4
)

// RunContinuation starts or resumes a continuation, and returns when it yields or ends.
func (t *Thread) RunContinuation(continuation Handle, resume, virtual bool) {
	enter := continuationEnter.Get(t)
	m := &t.firstMount
	if t.mount != nil {
		m = new(mount)
	}
	*m = mount{t.mount, continuation, t.ExitFrame(), len(t.Record.Locks()), t.Record.Pins, virtual}
	t.mount, t.Record.Pins = m, 0
	defer func() { t.mount, t.Record.Pins = m.outer, m.outerPins }()
	if !resume {
		t.Call(enter, continuation.Value(), Bool(false))
		return
	}
	entry := t.pushEntry(chunkBytes(t, continuationChunk.Get(t, continuation.Get())))
	if entry == nil {
		t.ThrowObject(t.newStackOverflow())
	}
	if blocked := t.thaw(m); blocked.why != yielded {
		continuationPreempted.Set(t, continuation.Get(), false)
		frame := t.ExitFrame()
		if exception := t.Try(func() { t.reenter(blocked) }); exception != nil {
			t.Raise(frame, exception)
		}
	}
	if _, exception := t.runAbove(entry); exception != nil {
		t.ThrowObject(exception)
	}
}

// Yield unmounts the innermost continuation, unless it is pinned. The native that calls it must return at once; to
// Java it returns zero when the continuation is resumed.
func (t *Thread) Yield() Pin {
	pin := t.pin()
	if pin == NotPinned {
		t.measure(yielded)
		t.freeze(suspension{why: yielded})
	}
	return pin
}

// Pinned returns why the continuations up to the one with a scope could not yield.
func (t *Thread) Pinned(scope *layout.Object) Pin {
	for m, top, pins := t.mount, t.ExitFrame(), t.Record.Pins; m != nil; m, top, pins = m.outer, m.exit, m.outerPins {
		if pin := t.pinOf(m, top, pins); pin != NotPinned || continuationScope.Get(t, m.continuation.Get()) == scope {
			return pin
		}
	}
	return NotPinned
}

func (t *Thread) pin() Pin { return t.pinOf(t.mount, t.ExitFrame(), t.Record.Pins) }

func (t *Thread) pinOf(m *mount, top *layout.ExitFrame, pins uint32) Pin {
	header := &top.FrameHeader
	for t.VM.Memory.CodeOffsetOf(header.ReturnPC) != 0 {
		header = header.CallerFP
	}
	switch {
	case pins > 0:
		return PinnedOnRequest
	case header.CallerFP != m.entry(t):
		return PinnedByNative
	case len(t.kept) > 0, len(t.Record.Locks()) > m.locks && !(m.virtual && t.VM.Release.UnmountsWithMonitors):
		return PinnedByMonitor
	}
	return NotPinned
}

// InContinuation reports whether one is running.
func (t *Thread) InContinuation() bool { return t.mount != nil }

// virtualBase returns the exit frame below a mounted virtual thread's frames, or nil.
func (t *Thread) virtualBase() *layout.ExitFrame {
	for m := t.mount; m != nil; m = m.outer {
		if m.virtual {
			return m.exit
		}
	}
	return nil
}

// Frozen returns the positions in a continuation that is not running and the monitors that it holds, newest first.
func (t *Thread) Frozen(continuation *layout.Object) (positions []Position, monitors []LockedMonitor) {
	chunk := continuationChunk.Get(t, continuation)
	if chunk == nil || chunkBytes(t, chunk) == 0 {
		return nil, nil
	}
	const headerSize = unsafe.Sizeof(layout.FrameHeader{})
	stack := make([]byte, layout.ExitFrameSize+chunkBytes(t, chunk)+headerSize) // this thread's own may be too small
	reader := &Thread{VM: t.VM, Record: new(layout.Thread), mapping: stack}
	reader.restoreFrames(chunk, reader.HeaderAt(reader.StackBottom()+uintptr(len(stack))-headerSize))
	locks, _ := frozenLocks(t, chunk)
	return reader.Positions(-1, true), reader.monitorsOf(locks)
}
