package image

import (
	"errors"
	"fmt"
	"io"
	"time"

	"cortado/frontend/bytecode"
	"cortado/runtime/class"
	"cortado/runtime/heap"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

// Protect stops the compiler from folding the fields that [Plan.Resume] sets. Call it before any code is compiled in a
// VM that is to be saved.
func Protect(t *thread.Thread) {
	for _, row := range &redoneFields {
		if holder := class.Of(t).LoadOrNil(t, class.Of(t).BootLoader(), row.class); holder != nil {
			thread.FieldOf(holder, row.field).Reassigned = true
		}
	}
}

var awaitReferences = thread.Method{Class: "java/lang/ref/Reference", Name: "waitForReferenceProcessing", Descriptor: "()Z"}

// Save writes the image of a VM that has booted and whose main thread is t. The VM must not be used afterwards.
func (p *Plan) Save(t *thread.Thread) (err error) {
	for _, name := range neverInitialized {
		if c := class.Of(t).FindLoaded(class.Of(t).BootLoader(), name); c != nil && c.State.Load() >= layout.ClassInitializing {
			err = errors.Join(err, fmt.Errorf("this JDK's boot has initialised %s, which depends on the process", name))
		}
	}
	if err != nil {
		return err
	}
	// Each round lets the cleaners release what the one before has found dead.
	const rounds = 2
	for range rounds {
		t.Collect(heap.CauseExplicit)
		for awaitReferences.Call(t).Bool() {
		}
		if err := awaitIdleThreads(t); err != nil {
			return err
		}
	}
	listThreads(t)
	var properties []byte
	for _, property := range p.options.Properties {
		properties = append(properties, encodeProperty(property)...)
	}
	t.VM.Globals.ImageProperties.Set(layout.Clone(class.Of(t).BootLoader().Arena.Get(), properties))
	t.StopTheWorld(func() {
		for other := range t.VM.Threads {
			t.VM.Heap.Retire(other.Record)
		}
		objects := t.VM.Heap.Freeze()
		err = p.Folder.Write(p.name, p.key, func(w io.Writer) error { return write(w, t.VM.Memory, objects) })
	})
	return err
}

// awaitIdleThreads waits until every other Java thread is waiting for references.
func awaitIdleThreads(t *thread.Thread) error {
	for start := time.Now(); time.Since(start) < time.Minute; {
		idle := true
		t.StopTheWorld(func() {
			for other := range t.VM.Threads {
				idle = idle && (other == t || other.Object() == nil || isIdle(other))
			}
		})
		if idle {
			return nil
		}
		t.Blocking(func() { time.Sleep(time.Millisecond) })
	}
	return errors.New("the JDK's threads do not come to rest")
}

func isIdle(t *thread.Thread) bool {
	for f := range t.Frames {
		if f.Method.Name.Get().String() == "waitForReferencePendingList" {
			return !t.VM.HasPendingReferences()
		}
		break
	}
	if condition := awaitedCondition(t, t.Object()); condition != nil {
		return t.Status()&thread.StatusInPark != 0 && firstWaiter.Get(t, condition) != nil
	}
	monitor, waiting := t.Monitor()
	return waiting && t.Status()&thread.StatusInWait != 0 && monitor.Mark.Load()&layout.MarkLocked == 0
}

const conditionClass = "java/util/concurrent/locks/AbstractQueuedSynchronizer$ConditionObject"

var (
	parkBlocker = thread.RefField{Class: "java/lang/Thread", Name: "parkBlocker"}
	firstWaiter = thread.RefField{Class: conditionClass, Name: "firstWaiter"}
	lastWaiter  = thread.RefField{Class: conditionClass, Name: "lastWaiter"}
)

// awaitedCondition returns the Condition that a java.lang.Thread is waiting for, or nil.
func awaitedCondition(t *thread.Thread, o *layout.Object) *layout.Object {
	if blocker := parkBlocker.Get(t, o); blocker != nil && blocker.Class().Name.Get().String() == conditionClass {
		return blocker
	}
	return nil
}

// startedFlags are the fields by which the JDK's own threads refuse to run twice.
var startedFlags = [...]string{"running", "hasRun"}

// rewind makes an idle java.lang.Thread as it was before its run method began.
func rewind(t *thread.Thread, o *layout.Object) {
	for _, name := range startedFlags {
		if f := o.Class().DeclaredField(name); f != nil {
			layout.Offset[bool](f.Offset).Set(o, false)
		}
	}
	if condition := awaitedCondition(t, o); condition != nil { // each of these threads has a queue to itself
		firstWaiter.Set(t, condition, nil)
		lastWaiter.Set(t, condition, nil)
		parkBlocker.Set(t, o, nil)
	}
}

// listThreads leaves the live java.lang.Threads, the main one first, where Resume finds them, ready to run again.
func listThreads(t *thread.Thread) {
	objects := []thread.Handle{t.Handle(t.Object())}
	for other := range t.VM.Threads {
		if other != t && other.Object() != nil {
			objects = append(objects, t.Handle(other.Object()))
		}
	}
	list := t.NewPrimitiveArray(bytecode.Ref, len(objects))
	for i, o := range objects {
		list.SetAt(i, o.Get())
		rewind(t, o.Get())
	}
	t.VM.Globals.Roots[layout.RootImageThreads] = list.Ref()
}
