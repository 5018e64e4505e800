package thread

import (
	"slices"

	"cortado/runtime/layout"
)

// C may enter a monitor in one native method and leave it in another, while frames expect the lock stack to be as they
// left it. So C's entries are kept in a list of their own. While an object is in that list, the list owns its lock: every
// entry for it on the lock stack is nested.

// KeepMonitor is JNI's MonitorEnter.
func (t *Thread) KeepMonitor(o *layout.Object) {
	t.EnterMonitor(o)
	locks := t.Record.Locks()
	entered := locks[len(locks)-1].Object
	t.oldestEntry(entered).Nested = 1
	t.Record.SetLockCount(len(locks) - 1)
	t.kept = append(t.kept, entered)
}

// ReleaseMonitor is JNI's MonitorExit. It throws IllegalMonitorStateException unless KeepMonitor has entered o.
func (t *Thread) ReleaseMonitor(o *layout.Object) {
	i := slices.Index(t.kept, o.Ref())
	if i < 0 {
		t.throwNotOwner()
	}
	if t.kept = slices.Delete(t.kept, i, i+1); slices.Contains(t.kept, o.Ref()) {
		return
	}
	if entry := t.oldestEntry(o.Ref()); entry != nil {
		entry.Nested = 0
	} else {
		t.unlock(o)
	}
}

func (t *Thread) releaseKeptMonitors() {
	for len(t.kept) > 0 {
		t.ReleaseMonitor(t.VM.Memory.Object(t.kept[0]))
	}
}

// oldestEntry returns the first entry for an object on the lock stack, or nil.
func (t *Thread) oldestEntry(object layout.Ref) *layout.LockEntry {
	locks := t.Record.Locks()
	if i := slices.IndexFunc(locks, func(e layout.LockEntry) bool { return e.Object == object }); i >= 0 {
		return &locks[i]
	}
	return nil
}
