package thread

import (
	"slices"

	"cortado/runtime/layout"
)

// Everything in this file is for use while the world is stopped.

const ownableClass = "java/util/concurrent/locks/AbstractOwnableSynchronizer"

var ownableOwner = RefField{Class: ownableClass, Name: "exclusiveOwnerThread"}

func isOwnable(o *layout.Object) bool {
	base := o.Class().Display[1].Get()
	return base != nil && base.Name.Get().String() == ownableClass
}

// SynchronizerOwner returns the java.lang.Thread that owns o, if that is a lock of java.util.concurrent.
func (t *Thread) SynchronizerOwner(o *layout.Object) *layout.Object {
	if isOwnable(o) {
		return ownableOwner.Get(t, o)
	}
	return nil
}

// Blocker returns the object that a Java thread is blocked, waiting or parked on, and the java.lang.Thread that owns
// it. Either may be nil.
func (t *Thread) Blocker() (lock, owner *layout.Object) {
	if lock = t.monitor; lock != nil {
		for other := range t.VM.Threads {
			if lock.Mark.Load()&layout.MarkLocked != 0 && other.HoldsLock(lock) {
				return lock, other.Object()
			}
		}
	} else if lock = threadBlocker.Get(t, t.Object()); lock != nil && t.Status()&StatusInPark != 0 {
		return lock, t.SynchronizerOwner(lock)
	} else {
		lock = nil
	}
	return lock, nil
}

// Deadlocked returns the threads that wait for each other in cycles, to enter monitors or, with synchronizers set,
// for locks of java.util.concurrent too.
func (t *Thread) Deadlocked(synchronizers bool) (stuck []*Thread) {
	awaited := func(from *Thread) *Thread {
		if from.Status() == StatusBlocked || synchronizers && from.Status()&StatusInPark != 0 {
			if _, owner := from.Blocker(); owner != nil {
				return t.Find(owner)
			}
		}
		return nil
	}
	seen := map[*Thread]bool{}
	for at := range t.VM.Threads {
		var path []*Thread
		for ; at != nil && at.Object() != nil && !seen[at]; at = awaited(at) {
			seen[at], path = true, append(path, at)
		}
		if i := slices.Index(path, at); i >= 0 {
			stuck = append(stuck, path[i:]...)
		}
	}
	return stuck
}
