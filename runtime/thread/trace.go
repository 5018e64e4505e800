package thread

import (
	"fmt"
	"strings"

	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
	"cortado/runtime/options"
)

// Throwable.backtrace is an Object[]: first an int[] with a method's ID and a bytecode index for each frame, then
// the mirrors that keep those methods from being unloaded.
var (
	throwableBacktrace = RefField{Class: throwableClass, Name: "backtrace"}
	throwableDepth     = Field[int32]{Class: throwableClass, Name: "depth"}
)

// A Position is a place in a method.
type Position struct {
	Method *layout.Method
	BCI    int
}

// String spells the position as a stack trace does, without its module.
func (p Position) String() string { return p.spell("") }

// qualified spells the position with its module, as HotSpot does when it cannot rely on Java code.
func (p Position) qualified() string {
	module := p.Method.Holder.Get().Package.Get().Module.Get()
	if !module.IsNamed() {
		return p.spell("")
	}
	return p.spell(strings.TrimSuffix(module.Name.Get().String()+"@"+module.Version.Get().String(), "@") + "/")
}

func (p Position) spell(module string) string {
	holder, place := p.Method.Holder.Get(), "Unknown Source"
	switch file, line := holder.SourceFile.Get(), p.Method.LineAt(p.BCI); {
	case line == layout.NativeLine:
		place = "Native Method"
	case file != nil && line >= 0:
		place = fmt.Sprintf("%s:%d", file, line)
	case file != nil:
		place = file.String()
	}
	return fmt.Sprintf("%s.%s(%s%s)", holder.JavaName(), p.Method.Name.Get(), module, place)
}

// hiddenTop is set in the first bytecode index of a backtrace if the frame that threw is left out.
const hiddenTop = 1 << 16

// FillInStackTrace records the current frames in a Throwable. With constructing, it leaves out the frames of
// fillInStackTrace and of the exception's constructors.
func (t *Thread) FillInStackTrace(exception Handle, constructing bool) {
	o := t.VM.Options
	limit, showHidden := 2*o.Int(options.MaxJavaStackTraceDepth), o.Bool(options.ShowHiddenFrames)
	class := exception.Get().Class()
	var frameBuffer [128]int32
	var keptBuffer [8]*layout.Class
	frames, kept := frameBuffer[:0], keptBuffer[:0]
	flags := 0
	for f := range t.Frames {
		holder := f.Method.Holder.Get()
		if constructing {
			name := f.Method.Name.Get().String()
			if constructing = (name == "fillInStackTrace" || name == "<init>") && class.IsSubtypeOf(holder); constructing {
				continue
			}
		}
		if f.Method.Is(layout.MethodHidden) && !showHidden {
			flags = hiddenTop
			continue
		}
		if len(frames) > 0 {
			flags = 0
		}
		frames = append(frames, int32(layout.IDOf(f.Method)), int32(f.BCI|flags))
		if len(kept) == 0 || holder.Arena.ID() != kept[len(kept)-1].Arena.ID() {
			kept = append(kept, holder)
		}
		if len(frames) == limit {
			break
		}
	}
	positions := t.Handle(NewArrayOf(t, bytecode.Int, frames))
	backtrace := t.NewPrimitiveArray(bytecode.Ref, 1+len(kept))
	backtrace.SetAt(0, positions.Get())
	for i, c := range kept {
		backtrace.SetAt(1+i, c.MirrorObject())
	}
	throwableBacktrace.Set(t, exception.Get(), backtrace)
	throwableDepth.Set(t, exception.Get(), int32(len(frames)/2))
}

func (t *Thread) backtrace(exception *layout.Object) []int32 {
	if backtrace := throwableBacktrace.Get(t, exception); backtrace != nil {
		return layout.Elements[int32](backtrace.At(0))
	}
	return nil
}

// StackTrace returns the positions that a Throwable has recorded, newest first.
func (t *Thread) StackTrace(exception *layout.Object) []Position {
	return t.DecodeBacktrace(throwableBacktrace.Get(t, exception))
}

// DecodeBacktrace returns the positions in a Throwable's backtrace, which may be nil.
func (t *Thread) DecodeBacktrace(backtrace *layout.Object) []Position {
	if backtrace == nil {
		return nil
	}
	frames := layout.Elements[int32](backtrace.At(0))
	positions := make([]Position, len(frames)/2)
	for i := range positions {
		positions[i] = Position{layout.ID[layout.Method](frames[2*i]).In(t.VM.Memory), int(frames[2*i+1] &^ hiddenTop)}
	}
	return positions
}

// ThrowPosition returns where a Throwable was made, unless that is unknown or in a hidden frame.
func (t *Thread) ThrowPosition(exception *layout.Object) (Position, bool) {
	if frames := t.backtrace(exception); len(frames) == 0 || frames[1]&hiddenTop != 0 {
		return Position{}, false
	}
	return t.StackTrace(exception)[0], true
}

// VisibleFrames returns up to limit of the positions that a stack trace would show now, or all for a negative limit.
// Another thread may ask while the world is stopped.
func (t *Thread) VisibleFrames(limit int) []Position { return t.Positions(limit, false) }

// Positions is VisibleFrames with the choice of keeping the hidden frames.
func (t *Thread) Positions(limit int, withHidden bool) []Position {
	var positions []Position
	for f := range t.Frames {
		if len(positions) == limit {
			break
		}
		if withHidden || !f.Method.Is(layout.MethodHidden) {
			positions = append(positions, f.Position)
		}
	}
	return positions
}

// Keep stops the positions' methods from being unloaded until the current service returns.
func (t *Thread) Keep(positions []Position) {
	for _, p := range positions {
		t.Handle(p.Method.Holder.Get().MirrorObject())
	}
}
