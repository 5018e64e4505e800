package management

import (
	"sync/atomic"

	"cortado/runtime/heap"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

var (
	threadID    = thread.Field[int64]{Class: "java/lang/Thread", Name: "tid"}
	threadArray = thread.Class{Name: "[Ljava/lang/Thread;"}
)

// switches holds what ThreadMXBean lets a program turn off. The JDK asks before each measurement.
type switches struct{ noCPUTime, noAllocation atomic.Bool }

//cortado:native sun/management/VMManagementImpl.isThreadCpuTimeEnabled()Z
func measuresCPU(t *thread.Thread) bool { return !thread.State[switches](t.VM).noCPUTime.Load() }

//cortado:native sun/management/ThreadImpl.setThreadCpuTimeEnabled0(Z)V
func measureCPU(t *thread.Thread, on bool) { thread.State[switches](t.VM).noCPUTime.Store(!on) }

//cortado:native sun/management/VMManagementImpl.isThreadAllocatedMemoryEnabled()Z
func measuresAllocation(t *thread.Thread) bool {
	return !thread.State[switches](t.VM).noAllocation.Load()
}

//cortado:native sun/management/ThreadImpl.setThreadAllocatedMemoryEnabled0(Z)V
func measureAllocation(t *thread.Thread, on bool) {
	thread.State[switches](t.VM).noAllocation.Store(!on)
}

//cortado:native sun/management/VMManagementImpl.isThreadContentionMonitoringEnabled()Z
func measuresWaits(t *thread.Thread) bool { return t.VM.Totals.TimeWaits.Load() }

//cortado:native sun/management/ThreadImpl.setThreadContentionMonitoringEnabled0(Z)V
func measureWaits(t *thread.Thread, on bool) { t.VM.Totals.TimeWaits.Store(on) }

//cortado:native sun/management/ThreadImpl.resetContentionTimes0(J)V
func resetWaitTimes(t *thread.Thread, id int64) {
	for otherID, other := range threadsByID(t) {
		if id == 0 || id == otherID {
			other.ResetWaitTimes()
		}
	}
}

//cortado:native sun/management/VMManagementImpl.getTotalThreadCount()J
func startedThreads(t *thread.Thread) int64 { return int64(t.Counts(false).Started) }

//cortado:native sun/management/VMManagementImpl.getLiveThreadCount()I
func liveThreads(t *thread.Thread) int32 { return int32(t.Counts(false).Live) }

//cortado:native sun/management/VMManagementImpl.getPeakThreadCount()I
func peakThreads(t *thread.Thread) int32 { return int32(t.Counts(false).Peak) }

//cortado:native sun/management/VMManagementImpl.getDaemonThreadCount()I
func daemonThreads(t *thread.Thread) int32 { return int32(t.Counts(false).Daemons) }

//cortado:native sun/management/ThreadImpl.resetPeakThreadCount0()V
func resetPeakThreads(t *thread.Thread) { t.Counts(true) }

// javaThreads returns the threads that Java code knows. Call it while no thread can end.
func javaThreads(t *thread.Thread) (alive []*thread.Thread) {
	for other := range t.VM.Threads {
		if o := other.Object(); o != nil && t.Find(o) != nil {
			alive = append(alive, other)
		}
	}
	return alive
}

// threadsByID yields each Java thread with its ID. None ends meanwhile.
func threadsByID(t *thread.Thread) func(yield func(int64, *thread.Thread) bool) {
	return func(yield func(int64, *thread.Thread) bool) {
		t.WithSteadyThreads(func() {
			for _, other := range javaThreads(t) {
				if !yield(threadID.Get(t, other.Object()), other) {
					return
				}
			}
		})
	}
}

func handlesOf(t *thread.Thread, threads []*thread.Thread) []thread.Handle {
	handles := make([]thread.Handle, len(threads))
	for i, other := range threads {
		handles[i] = t.Handle(other.Object())
	}
	return handles
}

//cortado:native sun/management/ThreadImpl.getThreads()[Ljava/lang/Thread;
func allThreads(t *thread.Thread) *layout.Object {
	var alive []thread.Handle
	t.WithSteadyThreads(func() { alive = handlesOf(t, javaThreads(t)) })
	return newArray(t, &threadArray, alive)
}

func deadlocked(t *thread.Thread, synchronizers bool) *layout.Object {
	var stuck []thread.Handle
	if t.StopTheWorld(func() { stuck = handlesOf(t, t.Deadlocked(synchronizers)) }); len(stuck) == 0 {
		return nil
	}
	return newArray(t, &threadArray, stuck)
}

//cortado:native sun/management/ThreadImpl.findMonitorDeadlockedThreads0()[Ljava/lang/Thread;
func deadlockedOnMonitors(t *thread.Thread) *layout.Object { return deadlocked(t, false) }

//cortado:native sun/management/ThreadImpl.findDeadlockedThreads0()[Ljava/lang/Thread;
func deadlockedOnAnyLock(t *thread.Thread) *layout.Object { return deadlocked(t, true) }

// A measure is a number that each thread has.
type measure func(*thread.Thread) int64

func cpuTime(t *thread.Thread) int64   { return int64(t.CPUTime(thread.TotalTime)) }
func userTime(t *thread.Thread) int64  { return int64(t.CPUTime(thread.UserTime)) }
func allocated(t *thread.Thread) int64 { return int64(heap.AllocatedBy(t.Record)) }

// of measures the thread with an ID, or t for zero. It returns -1 if there is no such thread.
func (m measure) of(t *thread.Thread, id int64) int64 {
	if id == 0 {
		return m(t)
	}
	for otherID, other := range threadsByID(t) {
		if otherID == id {
			return m(other)
		}
	}
	return -1
}

// ofEach leaves the results for IDs of no thread as they are.
func (m measure) ofEach(t *thread.Thread, ids, results thread.Handle) {
	places := placesOf(ids)
	for id, other := range threadsByID(t) {
		for _, i := range places[id] {
			layout.Elements[int64](results.Get())[i] = m(other)
		}
	}
}

// placesOf returns where each ID is in a long[].
func placesOf(ids thread.Handle) map[int64][]int {
	places := map[int64][]int{}
	for i, id := range layout.Elements[int64](ids.Get()) {
		places[id] = append(places[id], i)
	}
	return places
}

//cortado:native sun/management/ThreadImpl.getThreadTotalCpuTime0(J)J
func threadCPUTime(t *thread.Thread, id int64) int64 { return measure(cpuTime).of(t, id) }

//cortado:native sun/management/ThreadImpl.getThreadTotalCpuTime1([J[J)V
func threadCPUTimes(t *thread.Thread, ids, results thread.Handle) {
	measure(cpuTime).ofEach(t, ids, results)
}

//cortado:native sun/management/ThreadImpl.getThreadUserCpuTime0(J)J
func threadUserTime(t *thread.Thread, id int64) int64 { return measure(userTime).of(t, id) }

//cortado:native sun/management/ThreadImpl.getThreadUserCpuTime1([J[J)V
func threadUserTimes(t *thread.Thread, ids, results thread.Handle) {
	measure(userTime).ofEach(t, ids, results)
}

//cortado:native sun/management/ThreadImpl.getThreadAllocatedMemory0(J)J
func threadAllocation(t *thread.Thread, id int64) int64 { return measure(allocated).of(t, id) }

//cortado:native sun/management/ThreadImpl.getThreadAllocatedMemory1([J[J)V
func threadAllocations(t *thread.Thread, ids, results thread.Handle) {
	measure(allocated).ofEach(t, ids, results)
}

//cortado:native sun/management/ThreadImpl.getTotalThreadAllocatedMemory()J
func totalAllocation(t *thread.Thread) (total int64) {
	t.StopTheWorld(func() {
		total = int64(t.VM.Totals.AllocatedByEnded.Load())
		for other := range t.VM.Threads {
			total += allocated(other)
		}
	})
	return total
}
