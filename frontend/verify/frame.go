package verify

import "cortado/frontend/bytecode"

const badOperand = "Bad type on operand stack"

// A frame holds the types at one point of a method. Locals beyond its slice are top.
type frame struct {
	locals, stack     []vtype
	thisUninitialized bool // the method is a constructor that has yet to call another
}

func (f *frame) local(index int) vtype {
	if index < len(f.locals) {
		return f.locals[index]
	}
	return top
}

// keep returns a copy of slots that lasts until the next method.
func (v *verifier) keep(slots []vtype) []vtype {
	v.stored += len(slots)
	v.spend(len(slots))
	start := len(v.arena)
	v.arena = append(v.arena, slots...)
	return v.arena[start:len(v.arena):len(v.arena)]
}

// record makes f the frame of an instruction.
func (v *verifier) record(bci int, f *frame) {
	v.frames = append(v.frames, *f)
	v.frameAt[bci] = int32(len(v.frames))
}

// recorded returns the frame of an instruction, or nil.
func (v *verifier) recorded(bci int) *frame {
	if v.frameAt[bci] == 0 {
		return nil
	}
	return &v.frames[v.frameAt[bci]-1]
}

// resume makes a copy of from the current frame.
func (v *verifier) resume(from *frame) {
	v.spend(len(from.locals) + len(from.stack))
	f := &v.frame
	f.locals, f.stack, f.thisUninitialized = append(f.locals[:0], from.locals...), append(f.stack[:0], from.stack...), from.thisUninitialized
	v.dirty = true
}

func (v *verifier) push(t vtype) {
	v.frame.stack = appendSlots(v.frame.stack, t, half)
	v.checkDepth()
}

func (v *verifier) checkDepth() {
	if len(v.frame.stack) > v.method.MaxStack {
		v.failBecause("Operand stack overflow", "Exceeded max stack size.")
	}
}

// need fails unless the stack has that many slots.
func (v *verifier) need(slots int) {
	if len(v.frame.stack) < slots {
		v.failBecause("Operand stack underflow", "Attempt to pop empty stack.")
	}
}

// popAny pops one value, of either size.
func (v *verifier) popAny() vtype {
	v.need(1)
	stack := v.frame.stack
	last := len(stack) - 1
	if stack[last] == half {
		last--
	}
	v.frame.stack = stack[:last]
	return stack[last]
}

// pop pops a value that must be assignable to want, and returns its own type.
func (v *verifier) pop(want vtype) vtype {
	found := v.popAny()
	if found != want && !v.assignable(found, want) {
		v.mismatch(badOperand, found, v.describe(want))
	}
	return found
}

// popKind pops a value of a kind; a reference may be uninitialised.
func (v *verifier) popKind(kind bytecode.Kind) vtype {
	if kind != bytecode.Ref {
		return v.pop(primitives[kind.OnStack()])
	}
	found := v.popAny()
	if !found.isReference() {
		v.mismatch(badOperand, found, "reference type")
	}
	return found
}

func (v *verifier) load(index int, kind bytecode.Kind) vtype {
	found := v.frame.local(index)
	if kind == bytecode.Ref && !found.isReference() || kind != bytecode.Ref && found != primitives[kind] {
		v.mismatch("Bad local variable type", found, kind.String())
	}
	return found
}

func (v *verifier) store(index int, t vtype) {
	f := &v.frame
	if f.local(index) == t {
		return
	}
	if missing := index + 2 - len(f.locals); missing > 0 {
		v.spend(missing)
		f.locals = append(f.locals, make([]vtype, missing)...)
	}
	if index > 0 && f.locals[index-1].isWide() {
		f.locals[index-1] = top
	}
	appendSlots(f.locals[:index], t, top)
	v.dirty = true
}

// initialize replaces every copy of an uninitialised type.
func (v *verifier) initialize(before, after vtype) {
	f := &v.frame
	v.spend(len(f.locals) + len(f.stack))
	for i, t := range f.stack {
		if t == before {
			f.stack[i] = after
		}
	}
	for i, t := range f.locals {
		if t == before {
			f.locals[i], v.dirty = after, true
		}
	}
	// The constructor may still throw, so the handlers must cope with the object in either state.
	v.flowToHandlers()
	if before == uninitializedThis {
		f.thisUninitialized = false
	}
}

// shuffle applies a dup, pop or swap, which must not part the slots of a long or double.
func (v *verifier) shuffle(op bytecode.Op) {
	pops, pushes := op.Signature()
	v.need(len(pops))
	taken := v.frame.stack[len(v.frame.stack)-len(pops):]
	for i, t := range taken {
		// A value may start at the deepest slot taken and at the slot that is pushed first.
		if t == top || t == half && (i == 0 || pushes != "" && i == int(pushes[0]-'0')) {
			v.mismatch(badOperand, t, "category1 type")
		}
	}
	v.frame.stack = bytecode.Shuffle(op, v.frame.stack)
	v.checkDepth()
}
