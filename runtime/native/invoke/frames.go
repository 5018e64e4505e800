package invoke

import (
	"cortado/runtime/class"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

// This file holds the forms that StackWalker's natives and frames have after JDK 17.

const (
	classFrameClass = "java/lang/ClassFrameInfo"
	resolvedClass   = "java/lang/invoke/ResolvedMethodName"

	isHiddenMember  = 0x400000
	memberInfoFlags = 0xffffff // the rest of a frame's flags are the JDK's
)

var (
	resolvedType   = thread.Class{Name: resolvedClass}
	resolvedHolder = thread.RefField{Class: resolvedClass, Name: "vmholder"}
	resolvedTarget = thread.Field[int32]{Class: resolvedClass, Name: "vm/target"}
	frameSubject   = thread.RefField{Class: classFrameClass, Name: "classOrMemberName"}
	frameFlags     = thread.Field[int32]{Class: classFrameClass, Name: "flags"}
	frameName      = thread.RefField{Class: frameClass, Name: "name"}
	frameType      = thread.RefField{Class: frameClass, Name: "type"}
)

func (w *walk) describeResolved(frames thread.Handle, index int, p thread.Position) {
	t, subject := w.thread, p.Method.Holder.Get().MirrorObject()
	if w.mode&classesOnly == 0 {
		resolved := t.NewInstance(resolvedType.Get(t))
		resolvedHolder.Set(t, resolved, subject)
		resolvedTarget.Set(t, resolved, int32(layout.IDOf(p.Method)))
		frameBCI.Set(t, frames.Get().At(index), int32(p.BCI))
		subject = resolved
	}
	frame := frames.Get().At(index)
	flags := frameFlags.Get(t, frame)&^memberInfoFlags | int32(p.Method.Access)
	if p.Method.Is(layout.MethodCallerSensitive) {
		flags |= isCallerSensitive
	}
	if p.Method.Is(layout.MethodHidden) {
		flags |= isHiddenMember
	}
	frameSubject.Set(t, frame, subject)
	frameFlags.Set(t, frame, flags)
}

func methodOfFrame(t *thread.Thread, frame *layout.Object) *layout.Method {
	if t.VM.Release.FramesHoldResolvedMethods {
		return layout.ID[layout.Method](resolvedTarget.Get(t, frameSubject.Get(t, frame))).In(t.VM.Memory)
	}
	return class.MemberMethod(frameMember.Get(t, frame))
}

//cortado:native java/lang/StackFrameInfo.expandStackFrameInfo()V
func expandFrame(t *thread.Thread, frame thread.Handle) {
	m := methodOfFrame(t, frame.Get())
	fillText(t, frame, &frameName, m.Name.Get())
	fillText(t, frame, &frameType, m.Descriptor.Get())
}

//cortado:native java/lang/StackStreamFactory$AbstractStackWalker.callStackWalk(JILjdk/internal/vm/ContinuationScope;Ljdk/internal/vm/Continuation;II[Ljava/lang/Object;)Ljava/lang/Object;
func walkContinuation(t *thread.Thread, this thread.Handle, mode walkMode, skip int32, _, continuation *layout.Object, batchSize, start int32, frames thread.Handle) *layout.Object {
	return begin(t, this, frames, continuation, mode, skip, batchSize, start)
}

//cortado:native java/lang/StackStreamFactory$AbstractStackWalker.callStackWalk(IILjdk/internal/vm/ContinuationScope;Ljdk/internal/vm/Continuation;II[Ljava/lang/Object;)Ljava/lang/Object;
func walkWithIntMode(t *thread.Thread, this thread.Handle, mode, skip int32, _, continuation *layout.Object, size, start int32, frames thread.Handle) *layout.Object {
	return begin(t, this, frames, continuation, walkMode(mode), skip, size, start)
}

//cortado:native java/lang/StackStreamFactory$AbstractStackWalker.fetchStackFrames(IJIII[Ljava/lang/Object;)I
func fetchCounted(t *thread.Thread, mode int32, anchor int64, _, size, start int32, frames thread.Handle) int32 {
	return fetchStackFrames(t, walkMode(mode), anchor, size, start, frames) - start
}
