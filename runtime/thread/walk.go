package thread

import (
	"fmt"
	"unsafe"

	"cortado/runtime/layout"
)

// An ActivationKind says what made a frame on the stack.
type ActivationKind uint8

// The kinds of activation.
const (
	Exit ActivationKind = iota
	Interpreted
	Compiled
)

// An Activation is one frame on a thread's stack. A compiled one may stand for several methods.
type Activation struct {
	Kind   ActivationKind
	Header *layout.FrameHeader
	// Callee is the header of the next newer frame, whose ReturnPC leads here. It is nil for an exit frame.
	Callee *layout.FrameHeader
	// Exit is the frame itself if it is an exit frame. Otherwise it is Callee's frame if that is one, or nil.
	Exit *layout.ExitFrame
	Code *layout.Code // if compiled
	Site *layout.Site // if compiled; nil at a fault that the compiler did not expect
}

// SP returns the address of the frame's lowest slot in use, outgoing stack arguments included.
func (a *Activation) SP() uintptr { return a.Callee.Address() + unsafe.Sizeof(*a.Callee) }

// Interpreter returns the fixed part of an interpreted frame.
func (a *Activation) Interpreter() *layout.InterpreterFrame {
	return (*layout.InterpreterFrame)(unsafe.Pointer(a.Header.Slot(-int(layout.InterpreterFrameSize))))
}

// Slot returns a local of an interpreted frame or, counting on from its MaxLocals, a slot of its operand stack.
func (a *Activation) Slot(i int) *uint64 {
	return a.Header.Slot(-int(layout.InterpreterFrameSize) - (i+1)*layout.SlotSize)
}

// Position returns where an interpreted frame is.
func (a *Activation) Position(m layout.Memory) Position {
	frame := a.Interpreter()
	body := frame.Body.In(m)
	return Position{body.Method.Get(), body.BCI(frame.PC)}
}

// Activations yields the frames on the stack, newest first, but for entry frames. The Activation is reused from one to
// the next. Another thread may walk while the world is stopped.
func (t *Thread) Activations(yield func(*Activation) bool) { t.walk(new(Activation), yield) }

// walk is Activations, with the room for the Activation.
func (t *Thread) walk(a *Activation, yield func(*Activation) bool) {
	memory := t.VM.Memory
	for exit := t.ExitFrame(); exit != nil; {
		*a = Activation{Kind: Exit, Header: &exit.FrameHeader, Exit: exit}
		if !yield(a) {
			return
		}
		callee := &exit.FrameHeader
		for ; ; callee, exit = callee.CallerFP, nil {
			pc := t.returnOffset(callee)
			if pc == 0 {
				break
			}
			*a = Activation{Kind: Interpreted, Header: callee.CallerFP, Callee: callee, Exit: exit}
			if pc >= layout.CompiledStart {
				a.Kind, a.Code = Compiled, memory.CodeAt(pc)
				a.Site = a.Code.SiteAt(pc)
			} else if pc >= layout.StubsStart {
				continue // a stub with a frame of its own, which holds no references
			}
			if !yield(a) {
				return
			}
		}
		exit = nil
		if below := callee.CallerFP.CallerFP; below != nil {
			exit = onStack[layout.ExitFrame](t, below.Address()-layout.ExitFrameSize)
		}
	}
}

// returnOffset returns the code that a frame was called from, or zero if its caller is an entry frame.
func (t *Thread) returnOffset(callee *layout.FrameHeader) layout.CodeOffset {
	pc := t.VM.Memory.CodeOffsetOf(callee.ReturnPC)
	if pc != 0 && pc == t.VM.Globals.Stubs[layout.StubDeoptimizeOnReturn] {
		return t.redirected[callee.CallerFP]
	}
	return pc
}

// Caller returns the frame that asked for the current service.
func (t *Thread) Caller() Activation {
	a := &t.survey.activation
	if t.walk(a, func(a *Activation) bool { return a.Kind == Exit }); a.Kind == Exit {
		panic(fmt.Errorf("service %d has no Java caller", t.ExitFrame().Service))
	}
	return *a
}

// Redirect makes a compiled frame go to StubDeoptimizeOnReturn when its callee returns or throws. Walks still see the
// frame at its site. Another thread may do it while the world is stopped.
func (t *Thread) Redirect(a *Activation) {
	if t.redirected == nil {
		t.redirected = map[*layout.FrameHeader]layout.CodeOffset{}
	}
	t.redirected[a.Header] = t.returnOffset(a.Callee)
	a.Callee.ReturnPC = t.VM.Memory.Address(t.VM.Globals.Stubs[layout.StubDeoptimizeOnReturn])
}

// Unredirect undoes Redirect, and reports whether the frame had been redirected.
func (t *Thread) Unredirect(a *Activation) bool {
	pc, ok := t.redirected[a.Header]
	if ok {
		a.Callee.ReturnPC = t.VM.Memory.Address(pc)
		delete(t.redirected, a.Header)
	}
	return ok
}

// A Frame is a running method as Java sees it, whether native, interpreted, compiled or inlined.
type Frame struct {
	Position
	Activation *Activation // valid until the next Frame
	Scope      int32       // in Activation.Code.Scopes, if compiled
}

// Frames yields the running methods, newest first, hidden ones too; for a virtual thread, only its own. Another thread
// may walk while the world is stopped.
func (t *Thread) Frames(yield func(Frame) bool) { t.walkFrames(t.virtualBase(), yield) }

// walkFrames yields the frames that are newer than an exit frame, or all for nil.
func (t *Thread) walkFrames(base *layout.ExitFrame, yield func(Frame) bool) {
	memory := t.VM.Memory
	for a := range t.Activations {
		switch {
		case a.Kind == Exit && a.Exit == base:
			return
		case a.Kind == Interpreted:
			if !yield(Frame{Position: a.Position(memory), Activation: a}) {
				return
			}
		case a.Kind == Exit:
			if a.Exit.Service == layout.ServiceNative && !yield(Frame{Position: Position{Method: a.Exit.Method(memory)}, Activation: a}) {
				return
			}
		case a.Site != nil:
			scopes := a.Code.Scopes.Slice()
			for i := int32(a.Site.Scope); i != layout.NoCaller; i = scopes[i].Caller {
				if !yield(Frame{Position{scopes[i].Method.Get(), int(scopes[i].BCI)}, a, i}) {
					return
				}
			}
		}
	}
}
