package thread

import (
	"math"
	"unsafe"

	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
)

// A Value is an argument or result, as a register holds it. One that is a reference is stale after a safepoint.
type Value uint64

// Int returns the Value of an int, or of a byte, char or short widened to one.
func Int(v int32) Value { return Value(uint32(v)) }

// Long returns the Value of a long.
func Long(v int64) Value { return Value(v) }

// Float returns the Value of a float.
func Float(v float32) Value { return Value(math.Float32bits(v)) }

// Double returns the Value of a double.
func Double(v float64) Value { return Value(math.Float64bits(v)) }

// Ref returns the Value of an object or null.
func Ref(o *layout.Object) Value { return Value(o.Ref()) }

// Bool returns the Value of a boolean.
func Bool(v bool) Value {
	if v {
		return 1
	}
	return 0
}

// Int returns v as an int.
func (v Value) Int() int32 { return int32(v) }

// Long returns v as a long.
func (v Value) Long() int64 { return int64(v) }

// Float returns v as a float.
func (v Value) Float() float32 { return math.Float32frombits(uint32(v)) }

// Double returns v as a double.
func (v Value) Double() float64 { return math.Float64frombits(uint64(v)) }

// Bool returns v as a boolean.
func (v Value) Bool() bool { return uint32(v) != 0 }

// Object returns v as an object, or nil.
func (v Value) Object(t *Thread) *layout.Object { return t.VM.Memory.Object(layout.Ref(v)) }

// Narrow returns a value from C, whose unused bits may be anything, as Java holds one of its kind.
func (v Value) Narrow(kind bytecode.Kind) Value {
	switch kind {
	case bytecode.Boolean:
		return Bool(uint8(v) != 0)
	case bytecode.Byte:
		return Int(int32(int8(v)))
	case bytecode.Char:
		return Value(uint16(v))
	case bytecode.Short:
		return Int(int32(int16(v)))
	case bytecode.Int, bytecode.Float:
		return Value(uint32(v))
	default:
		return v
	}
}

// Class returns the class that the java.lang.Class v stands for, or nil.
func (v Value) Class(t *Thread) *layout.Class {
	if v == 0 {
		return nil
	}
	return v.Object(t).Mirrored()
}

// Mirror returns the Value of a class's java.lang.Class, or null for nil.
func Mirror(c *layout.Class) Value {
	if c == nil {
		return 0
	}
	return Value(c.Mirror)
}

// Call runs exactly the method m, with one Value for the receiver and for each parameter, and throws what it throws.
// It neither checks the arguments nor initialises m's class.
func (t *Thread) Call(m *layout.Method, arguments ...Value) Value {
	result, exception := t.TryCall(m, arguments...)
	if exception != nil {
		t.ThrowObject(exception)
	}
	return result
}

// TryCall is like Call, but returns the exception.
func (t *Thread) TryCall(m *layout.Method, arguments ...Value) (result Value, exception *layout.Object) {
	entry := t.pushEntry(0)
	if entry == nil {
		return 0, t.newStackOverflow()
	}
	stacked := uintptr(max(int(m.ArgumentSlots)-layout.NumArgumentRegisters, 0)) * layout.SlotSize
	frame := t.ResumeAt(addressOfReturn(), entry, entry.Address()-stacked)
	placeArguments(frame, m, arguments)
	t.Dispatch(frame, m)
	return t.runAbove(entry)
}

// pushEntry writes an entry frame on the Java stack, or returns nil if it would not leave room for so many bytes.
func (t *Thread) pushEntry(room uintptr) *layout.FrameHeader {
	top := uintptr(unsafe.Pointer(t.Record))
	var below *layout.FrameHeader
	if frame := t.ExitFrame(); frame != nil {
		top, below = uintptr(unsafe.Pointer(frame)), &frame.FrameHeader
	}
	if top-room < t.limit-layout.StackSlack {
		return nil
	}
	entry := t.HeaderAt(top - unsafe.Sizeof(*below))
	*entry = layout.FrameHeader{CallerFP: below}
	return entry
}

// runAbove resumes the newest exit frame, and runs until the entry frame is returned or thrown to.
func (t *Thread) runAbove(entry *layout.FrameHeader) (result Value, exception *layout.Object) {
	record := t.Record
	runJava(t, record)
	record.ExitFP = entry.CallerFP.Address()
	exception, record.Exception = t.VM.Memory.Object(record.Exception), 0
	return Value(record.Operands[0]), exception
}

func placeArguments(frame *layout.ExitFrame, m *layout.Method, arguments []Value) {
	count := int(m.ArgumentSlots)
	if len(arguments) == count {
		for slot, v := range arguments {
			*frame.Argument(slot, count) = uint64(v)
		}
		return
	}
	slot := 0
	for kind := range argumentKinds(m.Descriptor.Get().String(), m.IsStatic()) {
		slot += kind.Slots()
		*frame.Argument(slot-1, count), arguments = uint64(arguments[0]), arguments[1:]
	}
}

// argumentKinds yields the kinds of a method's receiver and parameters.
func argumentKinds(descriptor string, static bool) func(func(bytecode.Kind) bool) {
	return func(yield func(bytecode.Kind) bool) {
		if static || yield(bytecode.Ref) {
			bytecode.ParameterKinds(descriptor)(yield)
		}
	}
}

// A Native is a native method written in Go. Generated tables hold them.
type Native struct {
	Key  string // java/lang/Object.hashCode()I
	Call func(t *Thread, a Arguments) Value
}

// Arguments is the arguments of a native method, in its exit frame, where the collector keeps them up to date.
type Arguments struct {
	frame        *layout.ExitFrame
	first, count int
}

// ArgumentsOf returns the arguments of the call of m that an argument service is serving.
func ArgumentsOf(frame *layout.ExitFrame, m *layout.Method) Arguments {
	a := Arguments{frame: frame, count: int(m.ArgumentSlots)}
	if !m.IsStatic() {
		a.first = 1
	}
	return a
}

// This returns the receiver.
func (a Arguments) This() Value { return Value(*a.frame.Argument(0, a.count)) }

// Slot returns a slot, counted from the first declared parameter. A long or double is in the second of its two.
func (a Arguments) Slot(slot int) Value { return Value(*a.frame.Argument(a.first+slot, a.count)) }
