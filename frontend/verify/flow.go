package verify

import (
	"fmt"
	"math/bits"

	"cortado/frontend/bytecode"
)

// check goes through the code once, comparing the frames that it computes with those of the stack map.
func (v *verifier) check() {
	code, reachable := v.method.Code, true
	for bci := 0; bci < len(code); {
		v.bci = bci
		if recorded := v.recorded(bci); recorded != nil {
			if reachable {
				v.flowTo(bci, v.frame.stack)
			}
			v.resume(recorded)
		} else if !reachable {
			v.fail("Expecting a stack map frame")
		}
		bci, reachable = v.step()
	}
	if reachable {
		v.fail("Control flow falls through code end")
	}
}

// infer follows the code from each frame that has changed, until none has.
func (v *verifier) infer() {
	code := v.method.Code
	v.leaders, v.pending = zeroed(v.leaders, len(v.starts)), zeroed(v.pending, len(v.starts))
	for in := range bytecode.Instructions(code) {
		for target := range in.Targets(code) {
			v.leaders.Add(target)
		}
	}
	for _, h := range v.method.Handlers {
		v.leaders.Add(int(h.Target))
	}
	v.flowTo(0, nil)
	for v.pending.Count() > 0 {
		v.spend(len(v.pending))
		for word := range v.pending {
			for v.pending[word] != 0 {
				v.inferFrom(word*64 + bits.TrailingZeros64(v.pending[word]))
			}
		}
	}
}

func (v *verifier) inferFrom(bci int) {
	v.pending.Remove(bci)
	v.resume(v.recorded(bci))
	for {
		v.bci = bci
		v.spend(16)
		var reachable bool
		switch bci, reachable = v.step(); {
		case !reachable:
			return
		case bci == len(v.method.Code):
			v.fail("Falling off the end of the code")
		case v.leaders.Has(bci):
			v.flowTo(bci, v.frame.stack)
			return
		}
	}
}

// step applies the current instruction, and returns the next and whether control passes to it.
func (v *verifier) step() (next int, reachable bool) {
	in := bytecode.Decode(v.method.Code, v.bci)
	if len(v.method.Handlers) > 0 {
		v.dirty = v.dirty || v.guarded.Has(v.bci)
		v.flowToHandlers()
	}
	if v.execute(&in); in.Op.Is(bytecode.Branches) {
		v.flowTo(in.Target, v.frame.stack)
	} else if in.Op.Is(bytecode.Switches) {
		for target := range in.Targets(v.method.Code) {
			v.flowTo(target, v.frame.stack)
		}
	}
	return in.Next, !in.Op.Is(bytecode.Stops)
}

func (v *verifier) flowToHandlers() {
	if !v.dirty {
		return
	}
	v.dirty = false
	v.spend(len(v.method.Handlers))
	for _, h := range v.method.Handlers {
		if !h.Covers(v.bci) {
			continue
		}
		if v.method.MaxStack == 0 {
			v.failBecause("Operand stack overflow", "An exception handler needs room for the exception.")
		}
		v.flowTo(int(h.Target), []vtype{v.caught(h)})
	}
}

// flowTo lets the current locals and the given stack reach an instruction.
func (v *verifier) flowTo(bci int, stack []vtype) {
	target := v.recorded(bci)
	switch {
	case target == nil && v.inferring:
		v.record(bci, &frame{v.keep(v.frame.locals), v.keep(stack), v.frame.thisUninitialized})
		v.pending.Add(bci)
		return
	case target == nil:
		v.fail(fmt.Sprint("Expecting a stackmap frame at branch target ", bci))
	case len(target.stack) != len(stack):
		v.inconsistent(bci, "The stacks' sizes differ.")
	}
	v.spend(len(target.locals) + len(stack))
	if !v.inferring {
		v.compare(bci, target, stack)
	} else if v.merge(bci, target, stack) {
		v.pending.Add(bci)
	}
}

func (v *verifier) inconsistent(bci int, reason string) {
	if v.inferring {
		v.failBecause(fmt.Sprint("Inconsistent stacks at branch target ", bci), reason)
	}
	v.failBecause(fmt.Sprint("Inconsistent stackmap frames at branch target ", bci), reason)
}

func (v *verifier) compare(bci int, target *frame, stack []vtype) {
	const format = "Type %[1]s (current frame, %[3]s[%[4]d]) is not assignable to %[2]s (stack map, %[3]s[%[4]d])"
	for i, want := range target.locals {
		if found := v.frame.local(i); found != want && !v.assignable(found, want) {
			v.inconsistent(bci, fmt.Sprintf(format, v.describe(found), v.describe(want), "locals", i))
		}
	}
	for i, want := range target.stack {
		if !v.assignable(stack[i], want) {
			v.inconsistent(bci, fmt.Sprintf(format, v.describe(stack[i]), v.describe(want), "stack", i))
		}
	}
	if v.frame.thisUninitialized && !target.thisUninitialized {
		v.inconsistent(bci, "Current frame's flags are not assignable to stack map frame's.")
	}
}

func (v *verifier) merge(bci int, target *frame, stack []vtype) (changed bool) {
	for i, old := range target.locals {
		if found := v.frame.local(i); found != old {
			target.locals[i] = v.join(old, found)
			changed = changed || target.locals[i] != old
		}
	}
	for i, old := range target.stack {
		if target.stack[i] = v.join(old, stack[i]); target.stack[i] == top {
			v.inconsistent(bci, fmt.Sprintf("Types %s and %s meet at stack[%d]", v.describe(old), v.describe(stack[i]), i))
		}
		changed = changed || target.stack[i] != old
	}
	if v.frame.thisUninitialized && !target.thisUninitialized {
		target.thisUninitialized, changed = true, true
	}
	return changed
}
