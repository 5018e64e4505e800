package verify

import (
	"errors"
	"fmt"
	"sync"

	"cortado/frontend/bytecode"
	"cortado/frontend/classfile"
)

// A Hierarchy answers questions about classes, named as the class under verification names them. None is an array type.
// A method that cannot load a class panics, and the verifier lets the panic pass.
type Hierarchy interface {
	// IsInterface reports whether the class is an interface.
	IsInterface(class string) bool
	// IsSubclass reports whether super is the class or one of its superclasses.
	IsSubclass(class, super string) bool
	// Superclass returns the name of the direct superclass. It is never asked about java/lang/Object.
	Superclass(class string) string
	// IsProtected reports whether class names a superclass of the class under verification, in which the
	// field or method resolves to a protected member of another run-time package.
	IsProtected(class, name, descriptor string) bool
}

// The limits on one method, in slots. No compiler's output comes near them.
const (
	maxWork   = 1 << 29 // copied or compared
	maxStored = 1 << 24 // kept in frames
)

type verifier struct {
	typeTable
	file      *classfile.File
	hierarchy Hierarchy
	current   vtype
	inferring bool

	// The method being verified.
	member *classfile.Member
	method bytecode.Method
	result vtype // top for void
	starts bytecode.Bits
	bci    int
	frame  frame
	dirty  bool // the locals have changed since they last flowed to the handlers
	work   int
	stored int

	frames  []frame // recorded or inferred
	frameAt []int32 // for each bytecode index, one more than the index of its frame, or 0
	arena   []vtype // the frames' slots
	guarded bytecode.Bits
	pending bytecode.Bits
	leaders bytecode.Bits
}

// spare holds verifiers for the sake of their buffers.
var spare = sync.Pool{New: func() any { return new(verifier) }}

// Class verifies every method of a file that has passed its format checks. Its error is a [*classfile.Error].
func Class(file *classfile.File, hierarchy Hierarchy) error {
	v := spare.Get().(*verifier)
	defer spare.Put(v)
	v.reset(file, hierarchy)
	if file.Major >= classfile.Java6 {
		// Version 50 made stack maps optional, so a class with wrong ones or none gets a second chance.
		if err := v.verifyMethods(); err == nil || file.Major > classfile.Java6 {
			return err
		}
	}
	v.inferring = true
	return v.verifyMethods()
}

func (v *verifier) reset(file *classfile.File, hierarchy Hierarchy) {
	v.forgetTypes(file.Len())
	v.file, v.hierarchy, v.current, v.inferring = file, hierarchy, v.named(file.ClassName()), false
}

func (v *verifier) verifyMethods() (err error) {
	defer classfile.Catch(&err)
	for i := range v.file.Methods {
		v.member = &v.file.Methods[i]
		code := v.file.Code(v.member)
		if len(code.Bytes) == 0 {
			continue
		}
		v.begin(code)
		if v.inferring {
			v.infer()
		} else {
			v.readStackMap(code.Attributes.Find(&v.file.Pool, classfile.AttrStackMapTable))
			v.check()
		}
	}
	return nil
}

// zeroed returns a slice of zeros that reuses the storage of s.
func zeroed[S ~[]T, T any](s S, length int) S { return append(s[:0], make(S, length)...) }

func (v *verifier) begin(code classfile.Code) {
	m := &v.method
	*m = bytecode.Method{
		Code: code.Bytes, Handlers: code.Handlers.AppendTo(m.Handlers[:0]), MaxLocals: int(code.MaxLocals), MaxStack: int(code.MaxStack),
	}
	v.bci, v.work, v.stored = 0, 0, 0
	v.frames, v.arena, v.frameAt = v.frames[:0], v.arena[:0], zeroed(v.frameAt, len(m.Code))
	var fault *bytecode.Fault
	if v.starts, fault = bytecode.Check(m, v.starts); fault != nil {
		if fault.BCI < 0 {
			v.malformed(fault.Reason)
		}
		v.bci = fault.BCI
		v.fail(fault.Reason)
	}
	v.guarded = zeroed(v.guarded, len(v.starts))
	for _, h := range m.Handlers {
		if v.bci = int(h.Target); !v.assignable(v.caught(h), throwable) {
			v.fail("Catch type is not a subclass of Throwable in exception handler")
		}
		v.guarded.Add(int(h.Start))
	}
	v.bci = 0
	v.enter()
}

// enter sets the frame to the method's arguments.
func (v *verifier) enter() {
	f := &v.frame
	f.locals, f.stack = f.locals[:0], f.stack[:0]
	f.thisUninitialized = v.isConstructor() && v.current != object
	if f.thisUninitialized {
		f.locals = append(f.locals, uninitializedThis)
	} else if !v.member.Flags.Has(classfile.Static) {
		f.locals = append(f.locals, v.current)
	}
	parameters, result := v.signature(v.member.Descriptor)
	for _, t := range parameters {
		f.locals = appendSlots(f.locals, t, top)
	}
	v.result, v.dirty = result, true
}

func (v *verifier) isConstructor() bool { return v.file.Utf8(v.member.Name) == classfile.Constructor }

func (v *verifier) caught(h bytecode.Handler) vtype {
	if h.CatchType == 0 {
		return throwable
	}
	return v.class(h.CatchType)
}

// spend counts work on that many slots.
func (v *verifier) spend(slots int) {
	if v.work += slots; v.work > maxWork || v.stored > maxStored {
		v.fail("Method is too complex to verify")
	}
}

// fail reports a VerifyError at the current instruction, in HotSpot's layout.
func (v *verifier) fail(message string) { v.failBecause(message, "") }

func (v *verifier) failBecause(message, reason string) {
	class, name, descriptor := v.file.ClassName(), v.file.Utf8(v.member.Name), v.file.Utf8(v.member.Descriptor)
	if v.inferring {
		if reason != "" {
			message += ": " + reason
		}
		classfile.Fail(classfile.VerifyError, "(class: %s, method: %s signature: %s) %s", class, name, descriptor, message)
	}
	message = fmt.Sprintf("%s\nException Details:\n  Location:\n    %s.%s%s @%d: %v\n",
		message, class, name, descriptor, v.bci, bytecode.Op(v.method.Code[v.bci]))
	if reason != "" {
		message += "  Reason:\n    " + reason + "\n"
	}
	classfile.Fail(classfile.VerifyError, "%s", message)
}

func (v *verifier) mismatch(message string, found vtype, wanted string) {
	v.failBecause(message, fmt.Sprintf("Type %s is not assignable to %s", v.describe(found), wanted))
}

// malformed reports a ClassFormatError in the current method.
func (v *verifier) malformed(message string) {
	classfile.Fail(classfile.ClassFormatError, "%s in method '%s.%s%s'",
		message, v.file.ClassName(), v.file.Utf8(v.member.Name), v.file.Utf8(v.member.Descriptor))
}

// refuseSubroutine explains why a jsr or ret is still in the code.
func (v *verifier) refuseSubroutine() {
	if !v.inferring {
		v.fail("Bad instruction")
	}
	_, err := bytecode.InlineSubroutines(v.method)
	if err == nil {
		err = errors.New("there is no jsr")
	}
	v.failBecause("Bad subroutine", err.Error())
}
