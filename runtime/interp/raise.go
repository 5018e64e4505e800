package interp

import (
	"fmt"

	"cortado/frontend/bytecode"
	"cortado/runtime/class"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

const monitorStateException = "java/lang/IllegalMonitorStateException"

func serveRaise(t *thread.Thread, frame *layout.ExitFrame) {
	var name, message string
	switch layout.Fault(t.Operand(0)) {
	case layout.FaultNullPointer:
		name = "java/lang/NullPointerException"
	case layout.FaultDivideByZero:
		name, message = "java/lang/ArithmeticException", "/ by zero"
	case layout.FaultIndex:
		name = "java/lang/ArrayIndexOutOfBoundsException"
		message = fmt.Sprintf("Index %d out of bounds for length %d", t.Operand(1).Int(), t.Operand(2).Int())
	case layout.FaultNegativeSize:
		name, message = "java/lang/NegativeArraySizeException", fmt.Sprint(t.Operand(1).Int())
	case layout.FaultClassCast:
		name, message = "java/lang/ClassCastException", class.CastMessage(t, t.ClassOperand(1), t.ClassOperand(2))
	case layout.FaultArrayStore:
		name, message = "java/lang/ArrayStoreException", t.ClassOperand(1).JavaName()
	case layout.FaultMonitorState:
		name = monitorStateException
	case layout.FaultStackOverflow:
		name = "java/lang/StackOverflowError"
	case layout.FaultNotImplementing:
		receiver, wanted, at := t.ClassOperand(1), t.ClassOperand(2), positionOf(t.VM.Memory, frame)
		if bytecode.Decode(at.Method.Bytecode.Slice(), at.BCI).Op != bytecode.Invokespecial {
			class.ThrowNotImplementing(t, receiver, wanted)
		}
		name = "java/lang/IllegalAccessError"
		message = fmt.Sprintf("Receiver class %s must be the current class or a subtype of interface %s", receiver.JavaName(), wanted.JavaName())
	}
	t.Raise(frame, t.NewThrowable(name, message))
}

// serveUnbalanced must not throw, since the frame's handlers have had their turn.
func serveUnbalanced(t *thread.Thread, _ *layout.ExitFrame) {
	t.SetResult(thread.Ref(t.Try(func() { t.Throw(monitorStateException, "") })))
}

func (in *Interpreter) serveFindHandler(t *thread.Thread, frame *layout.ExitFrame) {
	exception := t.Handle(t.Operand(0).Object(t))
	catcher := layout.ID[layout.Catcher](t.Operand(1)).In(in.vm.Memory)
	m := positionOf(in.vm.Memory, frame).Method
	row := (layout.OffsetOf(catcher) - uintptr(m.Body.Get().Catchers.First.ID())) / layout.CatcherSize
	if failure := t.Try(func() {
		catcher.Class = layout.IDOf(in.classes.ResolveClass(t, m.Holder.Get(), m.Handlers.Slice()[row].CatchType))
	}); failure != nil {
		exception.Set(failure)
	}
	t.SetResult(exception.Value())
}
