package management

import (
	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
	"cortado/runtime/native/lang"
	"cortado/runtime/thread"
)

const infoClass = "java/lang/management/ThreadInfo"

var (
	infoArray     = thread.Class{Name: "[L" + infoClass + ";"}
	newThreadInfo = thread.Method{
		Class: infoClass, Name: "<init>",
		Descriptor: "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V",
	}
)

// The bits that ThreadInfo expects beside a thread's status.
const (
	flagSuspended thread.Status = 0x100000
	flagInNative  thread.Status = 0x400000
)

// A snapshot is a thread at one moment.
type snapshot struct {
	object, lock, owner       thread.Handle
	status                    thread.Status
	blockedCount, waitedCount int64
	blockedTime, waitedTime   int64 // in milliseconds, or -1
	frames                    []thread.Position
	monitors, synchronizers   []thread.Handle
	depths                    []int32 // of the monitors
}

// A query says what to put in snapshots.
type query struct {
	depth                   int // negative for every frame
	monitors, synchronizers bool
}

// take returns snapshots of the threads with the IDs in a long[], nil for those that are not alive; or, without the
// array, of all.
func (q query) take(t *thread.Thread, ids thread.Handle) (shots []*snapshot) {
	t.StopTheWorld(func() {
		var places map[int64][]int
		if ids.Get() != nil {
			places, shots = placesOf(ids), make([]*snapshot, ids.Get().Len())
		}
		byObject := map[*layout.Object]*snapshot{}
		for _, other := range javaThreads(t) {
			o := other.Object()
			if places == nil {
				byObject[o] = q.snapshot(t, other)
				shots = append(shots, byObject[o])
			}
			for _, i := range places[threadID.Get(t, o)] {
				if byObject[o] == nil {
					byObject[o] = q.snapshot(t, other)
				}
				shots[i] = byObject[o]
			}
		}
		if q.synchronizers {
			t.VM.Heap.Walk(func(o *layout.Object) {
				if s := byObject[t.SynchronizerOwner(o)]; s != nil {
					s.synchronizers = append(s.synchronizers, t.Handle(o))
				}
			})
		}
	})
	return shots
}

func (q query) snapshot(t, other *thread.Thread) *snapshot {
	lock, owner := other.Blocker()
	s := &snapshot{
		object: t.Handle(other.Object()), lock: t.Handle(lock), owner: t.Handle(owner), status: other.Status(),
		blockedCount: other.BlockedCount.Load(), waitedCount: other.WaitedCount.Load(), blockedTime: -1, waitedTime: -1,
		frames: other.VisibleFrames(q.depth),
	}
	t.Keep(s.frames)
	if other.IsSuspended() {
		s.status |= flagSuspended
	}
	if top := other.VisibleFrames(1); other != t && s.status == thread.StatusRunnable && len(top) > 0 && top[0].Method.Access.Has(layout.AccNative) {
		s.status |= flagInNative
	}
	if t.VM.Totals.TimeWaits.Load() {
		blocked, waited := other.WaitTimes()
		s.blockedTime, s.waitedTime = blocked.Milliseconds(), waited.Milliseconds()
	}
	for _, held := range other.LockedMonitors() {
		if q.monitors && held.Depth < len(s.frames) {
			s.monitors, s.depths = append(s.monitors, t.Handle(held.Object)), append(s.depths, int32(held.Depth))
		}
	}
	return s
}

// newInfo returns a ThreadInfo, or nil for a nil snapshot.
func (s *snapshot) newInfo(t *thread.Thread) *layout.Object {
	if s == nil {
		return nil
	}
	defer t.ReleaseHandles(t.MarkHandles())
	trace, depths := t.Handle(lang.NewStackTrace(t, s.frames)), t.Handle(thread.NewArrayOf(t, bytecode.Int, s.depths))
	monitors, synchronizers := t.Handle(newArray(t, &objectArray, s.monitors)), t.Handle(newArray(t, &objectArray, s.synchronizers))
	return newThreadInfo.New(t, s.object.Value(), thread.Int(int32(s.status)), s.lock.Value(), s.owner.Value(),
		thread.Long(s.blockedCount), thread.Long(s.blockedTime), thread.Long(s.waitedCount), thread.Long(s.waitedTime),
		trace.Value(), monitors.Value(), depths.Value(), synchronizers.Value())
}

//cortado:native sun/management/ThreadImpl.getThreadInfo1([JI[Ljava/lang/management/ThreadInfo;)V
func threadInfos(t *thread.Thread, ids thread.Handle, depth int32, results thread.Handle) {
	for i, s := range (query{depth: int(depth)}).take(t, ids) {
		info := s.newInfo(t)
		results.Get().SetAt(i, info)
	}
}

//cortado:native sun/management/ThreadImpl.dumpThreads0([JZZI)[Ljava/lang/management/ThreadInfo;
func dumpThreads(t *thread.Thread, ids thread.Handle, monitors, synchronizers bool, depth int32) *layout.Object {
	shots := query{int(depth), monitors, synchronizers}.take(t, ids)
	return t.NewFilledArray(infoArray.Get(t), len(shots), func(i int) *layout.Object { return shots[i].newInfo(t) })
}
