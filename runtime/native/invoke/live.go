package invoke

import (
	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

// The JDK's internal LiveStackFrame gets its monitors, which -Djdk.tracePinnedThreads prints. Its locals and operands,
// which nothing in the JDK reads, are null.

const liveClass = "java/lang/LiveStackFrameInfo"

var (
	liveMonitors = thread.RefField{Class: liveClass, Name: "monitors"}
	liveLocals   = thread.RefField{Class: liveClass, Name: "locals"}
	liveOperands = thread.RefField{Class: liveClass, Name: "operands"}
)

// heldMonitors is the monitors of a walk's frames.
type heldMonitors struct {
	byDepth map[int][]thread.Handle
	depth   int // of the next frame, among those that are not hidden
}

// monitorsBelow returns those of a walk that starts some frames below the walker's own. They last as long as the service.
func monitorsBelow(t *thread.Thread, skip int) *heldMonitors {
	held := &heldMonitors{byDepth: map[int][]thread.Handle{}, depth: skip}
	for _, monitor := range t.LockedMonitors() {
		held.byDepth[monitor.Depth] = append(held.byDepth[monitor.Depth], t.Handle(monitor.Object))
	}
	for f := range t.Frames {
		if !isWalkerFrame(f.Method) {
			break
		}
		if !f.Method.Is(layout.MethodHidden) {
			held.depth++
		}
	}
	return held
}

// describeNext completes the next frame, which is at an index of an array.
func (h *heldMonitors) describeNext(t *thread.Thread, frames thread.Handle, index int, m *layout.Method) {
	var own []thread.Handle
	if !m.Is(layout.MethodHidden) {
		own = h.byDepth[h.depth]
		h.depth++
	}
	monitors := t.NewPrimitiveArray(bytecode.Ref, len(own))
	for i, monitor := range own {
		monitors.SetAt(i, monitor.Get())
	}
	frame := frames.Get().At(index)
	liveMonitors.Set(t, frame, monitors)
	liveLocals.Set(t, frame, nil)
	liveOperands.Set(t, frame, nil)
}
