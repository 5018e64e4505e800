package thread

import (
	"iter"

	"cortado/runtime/layout"
)

var virtualContinuation = RefField{Class: virtualClass, Name: "cont"}

// A Snapshot is what a platform or virtual thread is doing. Its objects are stale after a safepoint.
type Snapshot struct {
	Status   Status
	Frames   []Position      // newest first, with the hidden ones
	Monitors []LockedMonitor // that it has entered, also one that it is waiting on
	Awaited  *layout.Object  // the monitor that it is blocked or waiting on
	Runner   *Thread         // nil for a virtual thread that is not mounted
}

// Runner returns the thread that runs a live platform thread or a mounted virtual one, or else nil. The world is stopped.
func (t *Thread) Runner(o *layout.Object) *Thread {
	if runner := t.Find(o); runner != nil {
		return runner
	}
	for other := range t.VM.Threads {
		if other.Current() == o {
			return other
		}
	}
	return nil
}

// SnapshotOf describes a java.lang.Thread, and is empty for one that has no frames. The world is stopped.
func (t *Thread) SnapshotOf(o *layout.Object) (s Snapshot) {
	if s.Runner = t.Runner(o); s.Runner != nil {
		s.Status = s.Runner.Status()
	}
	switch runner := s.Runner; {
	case runner == nil && o.Class().Name.Get().String() == virtualClass:
		s.Status = unmountedStatus(virtualState.Get(t, o))
		continuation := virtualContinuation.Get(t, o)
		if s.Frames, s.Monitors = t.Frozen(continuation); s.Frames != nil {
			_, s.Awaited = frozenLocks(t, continuationChunk.Get(t, continuation))
		}
	case runner == nil:
	case runner.Current() != o:
		for f := range runner.carrierFrames() {
			s.Frames = append(s.Frames, f.Position)
		}
	default:
		s.Frames, s.Monitors, s.Awaited = runner.Positions(-1, true), runner.monitorsOf(runner.Record.Locks()), runner.monitor
	}
	return s
}

// carrierFrames yields the frames below those of the mounted virtual thread.
func (t *Thread) carrierFrames() iter.Seq[Frame] {
	base := t.virtualBase()
	return func(yield func(Frame) bool) {
		t.walkFrames(nil, func(f Frame) bool { return base != nil && f.Activation.Header.Address() <= base.Address() || yield(f) })
	}
}
