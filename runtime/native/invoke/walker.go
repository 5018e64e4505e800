package invoke

import (
	"slices"
	"sync"

	"cortado/runtime/class"
	"cortado/runtime/layout"
	"cortado/runtime/native/lang"
	"cortado/runtime/thread"
)

const (
	walkerClass = "java/lang/StackStreamFactory$AbstractStackWalker"
	frameClass  = "java/lang/StackFrameInfo"
)

var (
	frameMember = thread.RefField{Class: frameClass, Name: "memberName"}
	frameBCI    = thread.Field[int32]{Class: frameClass, Name: "bci"}
	doStackWalk = thread.Method{Class: walkerClass, Name: "doStackWalk", Descriptor: "(JIIII)Ljava/lang/Object;"}
)

// A walkMode is a set of StackStreamFactory's flags.
type walkMode int64

const (
	classesOnly walkMode = 0x2
	callerClass walkMode = 0x4
	showHidden  walkMode = 0x20
	liveFrames  walkMode = 0x100
)

// A walk is a traversal of the frames below one call of callStackWalk, which stay as they are while it lasts.
type walk struct {
	thread   *thread.Thread
	base     uintptr // the native's frame, which is also the anchor that Java holds
	mode     walkMode
	given    int               // how many frames have been skipped or handed out
	ahead    []thread.Position // the ones after those, as far as they have been read
	monitors *heldMonitors     // nil unless live frames are wanted
	frozen   bool              // ahead is all of a continuation that is not running
}

// walks holds the walks in progress, by anchor.
type walks struct{ sync.Map }

func isWalkerFrame(m *layout.Method) bool {
	holder := m.Holder.Get()
	name, super := holder.Name.Get().String(), holder.Super.Get()
	return name == "java/lang/StackWalker" || name == walkerClass || super != nil && super.Name.Get().String() == walkerClass
}

// next returns up to count more frames. Each time that it goes back to the stack it reads twice as far.
func (w *walk) next(count int) []thread.Position {
	if len(w.ahead) < count && !w.frozen {
		w.ahead = nil
		reached, started, skip := false, false, w.given
		for f := range w.thread.Frames {
			reached = reached || f.Activation.Header.Address() == w.base
			started = started || reached && !isWalkerFrame(f.Method)
			if !started || w.hides(f.Position) {
				continue
			}
			if skip--; skip < 0 {
				if w.ahead = append(w.ahead, f.Position); len(w.ahead) >= count+w.given {
					break
				}
			}
		}
	}
	batch := w.ahead[:min(count, len(w.ahead))]
	w.ahead, w.given = w.ahead[len(batch):], w.given+len(batch)
	return batch
}

func (w *walk) hides(p thread.Position) bool {
	return p.Method.Is(layout.MethodHidden) && (w.mode&showHidden == 0 || w.mode&callerClass != 0)
}

// enter makes the walk go on with a continuation that is not running.
func (w *walk) enter(continuation *layout.Object) {
	frames, _ := w.thread.Frozen(continuation)
	w.ahead, w.frozen = slices.DeleteFunc(frames, w.hides), true
}

// fill describes the next frames in an array from an index on, and returns the index after them.
func (w *walk) fill(frames thread.Handle, start, count int32) int32 {
	t, batch := w.thread, w.next(min(int(count), w.thread.NonNull(frames.Get()).Len()-int(start)))
	for i, p := range batch {
		holder, index := p.Method.Holder.Get(), int(start)+i
		switch {
		case t.VM.Release.FramesHoldResolvedMethods:
			w.describeResolved(frames, index, p)
		case w.mode&callerClass != 0 && i == 0 && p.Method.Is(layout.MethodCallerSensitive):
			t.Throwf("java/lang/UnsupportedOperationException",
				"StackWalker::getCallerClass called from @CallerSensitive %s method", class.DescribeMethod(p.Method))
		case w.mode&classesOnly != 0:
			frames.Get().SetAt(index, holder.MirrorObject())
		default:
			frame := frames.Get().At(index)
			setMethod(t, frameMember.Get(t, frame), p.Method, holder, class.DispatchOf(p.Method))
			frameBCI.Set(t, frame, int32(p.BCI))
		}
		if w.monitors != nil {
			w.monitors.describeNext(t, frames, index, p.Method)
		}
	}
	return start + int32(len(batch))
}

// begin runs a walk over the thread's frames, or over those of a continuation that is not running.
func begin(t *thread.Thread, this, frames thread.Handle, continuation *layout.Object, mode walkMode, skip, batchSize, start int32) *layout.Object {
	if mode&liveFrames != 0 && continuation != nil {
		t.Throw("java/lang/UnsupportedOperationException", "this VM does not show the live frames of a continuation that is not running")
	}
	w := &walk{thread: t, base: t.ExitFrame().Address(), mode: mode, given: int(skip)}
	if continuation != nil {
		w.enter(continuation)
	} else if mode&liveFrames != 0 {
		w.monitors = monitorsBelow(t, int(skip))
	}
	end := w.fill(frames, start, batchSize)
	if t.VM.Release.FramesHoldResolvedMethods {
		batchSize = end - start
	}
	active := thread.State[walks](t.VM)
	active.Store(w.base, w)
	defer active.Delete(w.base)
	return doStackWalk.Call(t, this.Value(), thread.Long(int64(w.base)),
		thread.Int(skip), thread.Int(batchSize), thread.Int(start), thread.Int(end)).Object(t)
}

//cortado:native java/lang/StackStreamFactory$AbstractStackWalker.callStackWalk(JIII[Ljava/lang/Object;)Ljava/lang/Object;
func callStackWalk(t *thread.Thread, this thread.Handle, mode walkMode, skip, batchSize, start int32, frames thread.Handle) *layout.Object {
	return begin(t, this, frames, nil, mode, skip, batchSize, start)
}

//cortado:native java/lang/StackStreamFactory$AbstractStackWalker.fetchStackFrames(JJII[Ljava/lang/Object;)I
func fetchStackFrames(t *thread.Thread, _ walkMode, anchor int64, batchSize, start int32, frames thread.Handle) int32 {
	return walkAt(t, anchor).fill(frames, start, batchSize)
}

//cortado:native java/lang/StackStreamFactory$AbstractStackWalker.setContinuation(J[Ljava/lang/Object;Ljdk/internal/vm/Continuation;)V
func setContinuation(t *thread.Thread, anchor int64, _, continuation *layout.Object) {
	walkAt(t, anchor).enter(continuation)
}

func walkAt(t *thread.Thread, anchor int64) *walk {
	w, ok := thread.State[walks](t.VM).Load(uintptr(anchor))
	if !ok || w.(*walk).thread != t {
		t.Throw(internalError, "the stack walk has ended, or is another thread's")
	}
	return w.(*walk)
}

// The flags above are those of every supported JDK.
//
//cortado:native java/lang/StackStreamFactory.checkStackWalkModes()Z
func checkStackWalkModes() bool { return true }

//cortado:native java/lang/StackTraceElement.initStackTraceElement(Ljava/lang/StackTraceElement;Ljava/lang/StackFrameInfo;)V
func describeFrame(t *thread.Thread, element, frame *layout.Object) {
	lang.FillStackTraceElement(t, element, thread.Position{Method: methodOfFrame(t, frame), BCI: int(frameBCI.Get(t, frame))})
}
