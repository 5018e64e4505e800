package lang

import (
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

const (
	snapshotClass = "jdk/internal/vm/ThreadSnapshot"
	lockClass     = snapshotClass + "$ThreadLock"
)

var (
	snapshotType        = thread.Class{Name: snapshotClass}
	snapshotName        = thread.RefField{Class: snapshotClass, Name: "name"}
	snapshotStatus      = thread.Field[int32]{Class: snapshotClass, Name: "threadStatus"}
	snapshotCarrier     = thread.RefField{Class: snapshotClass, Name: "carrierThread"}
	snapshotTrace       = thread.RefField{Class: snapshotClass, Name: "stackTrace"}
	snapshotLocks       = thread.RefField{Class: snapshotClass, Name: "locks"}
	snapshotBlocker     = thread.RefField{Class: snapshotClass, Name: "blockerObject"}
	snapshotBlockerKind = thread.Field[int32]{Class: snapshotClass, Name: "blockerTypeOrdinal"}

	lockType   = thread.Class{Name: lockClass}
	lockArray  = thread.Class{Name: "[L" + lockClass + ";"}
	lockDepth  = thread.Field[int32]{Class: lockClass, Name: "depth"}
	lockObject = thread.RefField{Class: lockClass, Name: "obj"}

	formatTrace = thread.Method{Class: "java/lang/StackTraceElement", Name: "of", Descriptor: "([Ljava/lang/StackTraceElement;)[Ljava/lang/StackTraceElement;"}
	threadName  = thread.RefField{Class: "java/lang/Thread", Name: "name"}
	parkBlocker = thread.RefField{Class: "java/lang/Thread", Name: "parkBlocker"}
)

// A blockerKind is the ordinal of a ThreadSnapshot.BlockerLockType.
type blockerKind int32

const (
	parkedOn blockerKind = iota
	waitingToLock
	waitingOn
)

// takeSnapshot returns null for a thread that is not alive.
//
//cortado:native jdk/internal/vm/ThreadSnapshot.create(Ljava/lang/Thread;)Ljdk/internal/vm/ThreadSnapshot;
func takeSnapshot(t *thread.Thread, target thread.Handle) *layout.Object {
	result := t.Handle(t.NewInstance(snapshotType.Get(t)))
	var s thread.Snapshot
	var locked []thread.Handle
	t.StopTheWorld(func() {
		s = t.SnapshotOf(target.Get())
		describeState(t, result.Get(), target.Get(), &s)
		t.Keep(s.Frames)
		for _, monitor := range s.Monitors {
			locked = append(locked, t.Handle(monitor.Object))
		}
	})
	if s.Status&thread.StatusAlive == 0 {
		return nil
	}
	trace := formatTrace.Call(t, thread.Ref(NewStackTrace(t, visible(s.Frames)))).Object(t)
	snapshotTrace.Set(t, result.Get(), trace)
	locks := t.NewFilledArray(lockArray.Get(t), len(locked), func(i int) *layout.Object {
		lock := t.NewInstance(lockType.Get(t))
		lockDepth.Set(t, lock, int32(s.Monitors[i].Depth))
		lockObject.Set(t, lock, locked[i].Get())
		return lock
	})
	snapshotLocks.Set(t, result.Get(), locks)
	return result.Get()
}

// describeState fills in what needs no allocation.
func describeState(t *thread.Thread, result, target *layout.Object, s *thread.Snapshot) {
	snapshotName.Set(t, result, threadName.Get(t, target))
	snapshotStatus.Set(t, result, int32(s.Status))
	if s.Runner != nil && s.Runner.Object() != target {
		snapshotCarrier.Set(t, result, s.Runner.Object())
	}
	kind, blocker := waitingOn, s.Awaited
	if blocker == nil {
		kind, blocker = parkedOn, parkBlocker.Get(t, target)
	} else if s.Status == thread.StatusBlocked {
		kind = waitingToLock
	}
	snapshotBlockerKind.Set(t, result, int32(kind))
	snapshotBlocker.Set(t, result, blocker)
}
