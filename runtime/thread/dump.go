package thread

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"cortado/runtime/layout"
)

// A LockedMonitor is a monitor that a thread has entered.
type LockedMonitor struct {
	Object *layout.Object
	Depth  int // of the frame that entered it, among VisibleFrames; -1 if no frame did
}

// LockedMonitors returns the thread's monitor entries, newest first, leaving out those for an object that it is waiting
// on. Another thread may ask while the world is stopped.
func (t *Thread) LockedMonitors() []LockedMonitor {
	return slices.DeleteFunc(t.monitorsOf(t.Record.Locks()), func(m LockedMonitor) bool { return m.Object == t.monitor })
}

// monitorsOf shares a lock stack out among the thread's frames.
func (t *Thread) monitorsOf(locks []layout.LockEntry) (monitors []LockedMonitor) {
	depth := 0
	take := func(count, depth int) {
		for ; count > 0 && len(locks) > 0; count, locks = count-1, locks[:len(locks)-1] {
			if o := t.VM.Memory.Object(locks[len(locks)-1].Object); o != nil {
				monitors = append(monitors, LockedMonitor{o, depth})
			}
		}
	}
	for f := range t.Frames {
		take(t.locksOf(f, len(locks)), depth)
		if !f.Method.Is(layout.MethodHidden) {
			depth++
		}
	}
	take(len(locks), -1)
	return monitors
}

// locksOf returns how many of the lock stack's first count entries a frame has pushed.
func (t *Thread) locksOf(f Frame, count int) int {
	switch a := f.Activation; {
	case a.Kind == Compiled:
		return int(a.Code.Scopes.Slice()[f.Scope].Locks)
	case a.Kind == Interpreted && a.Interpreter().Body.In(t.VM.Memory).LockBytes != layout.NoLocks:
		return count - int((uintptr(a.Interpreter().LockBase)-layout.ThreadLocks)/layout.LockEntrySize)
	case a.Kind == Exit && f.Method.Access.Has(layout.AccSynchronized):
		return 1
	}
	return 0
}

// String returns the name of the Thread.State, with the cause of a wait.
func (s Status) String() string {
	name := "WAITING"
	if s&StatusTimed != 0 {
		name = "TIMED_WAITING"
	}
	switch {
	case s == StatusBlocked:
		return "BLOCKED (on object monitor)"
	case s&StatusInSleep != 0:
		return name + " (sleeping)"
	case s&StatusInWait != 0:
		return name + " (on object monitor)"
	case s&StatusInPark != 0:
		return name + " (parking)"
	}
	return "RUNNABLE"
}

var (
	threadNumber  = Field[int64]{Class: threadClass, Name: "tid"}
	threadBlocker = RefField{Class: threadClass, Name: "parkBlocker"}
)

// DumpThreads returns every Java thread's state, stack and locks, in the form that tools know from HotSpot.
func (t *Thread) DumpThreads() string {
	var text strings.Builder
	version, _ := t.VM.Options.Property("java.vm.version")
	fmt.Fprintf(&text, "%s\nFull thread dump cortado (%s %v):\n\n", time.Now().Format(time.DateTime), version, t.VM.Options.Mode)
	t.StopTheWorld(func() {
		for other := range t.VM.Threads {
			if o := other.Object(); o != nil && t.Find(o) != nil {
				other.dump(&text)
			}
		}
		t.dumpDeadlocks(&text)
	})
	return text.String()
}

func (t *Thread) dump(text *strings.Builder) {
	o, daemon := t.Object(), ""
	if t.daemon {
		daemon = " daemon"
	}
	fmt.Fprintf(text, "\"%s\" #%d%s prio=%d nid=%#x\n   java.lang.Thread.State: %v\n",
		t.Name(), threadNumber.Get(t, o), daemon, threadPriority.Get(t, t.holderOf(o)), t.OSThread, t.Status())
	lock := func(action string, o *layout.Object) {
		fmt.Fprintf(text, "\t- %s <0x%016x> (a %s)\n", action, layout.OffsetOf(o), o.Class().JavaName())
	}
	monitors := t.LockedMonitors()
	for depth, p := range t.VisibleFrames(-1) {
		fmt.Fprintf(text, "\tat %v\n", p)
		switch monitor, waiting := t.Monitor(); {
		case depth > 0:
		case waiting:
			lock("waiting on", monitor)
		case monitor != nil:
			lock("waiting to lock", monitor)
		case threadBlocker.Get(t, o) != nil:
			lock("parking to wait for ", threadBlocker.Get(t, o))
		}
		for ; len(monitors) > 0 && monitors[0].Depth == depth; monitors = monitors[1:] {
			lock("locked", monitors[0].Object)
		}
	}
	text.WriteByte('\n')
}

func (t *Thread) dumpDeadlocks(text *strings.Builder) {
	for i, stuck := range t.Deadlocked(true) {
		if i == 0 {
			text.WriteString("Found one Java-level deadlock:\n=============================\n")
		}
		lock, owner := stuck.Blocker()
		fmt.Fprintf(text, "\"%s\":\n  waiting to lock <0x%016x> (a %s),\n  which is held by \"%s\"\n\n",
			stuck.Name(), layout.OffsetOf(lock), lock.Class().JavaName(), t.Find(owner).Name())
	}
}
