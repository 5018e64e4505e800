package translate

import (
	"slices"
	"strings"

	"cortado/frontend/bytecode"
	"cortado/frontend/classfile"
	"cortado/runtime/layout"
	"cortado/ssa"
)

// A pureCall is a call, already translated, of a method whose result depends on nothing but its arguments.
type pureCall struct {
	call
	result *ssa.Value
	after  *ssa.Block
}

// Bounds on the methods that a pure one may call, and on the earlier calls that are searched.
const (
	maxPureMethods = 6
	maxPureCalls   = 64
)

// onlyComputes reports whether an instruction does no more than compute, load a constant or call a static method.
func onlyComputes(in bytecode.Instruction) bool {
	divides := in.Op >= bytecode.Idiv && in.Op <= bytecode.Drem
	return divides || in.Op == bytecode.Invokestatic || in.Op == bytecode.Ldc || in.Op == bytecode.Ldc2W || !in.Op.Is(bytecode.Throws) || in.Op.Is(bytecode.Returns)
}

// isMathFunction reports whether m is one of the JDK's functions of numbers, which may be native or use tables.
func isMathFunction(m *layout.Method) bool {
	name := nameOf(m.Holder.Get())
	return (name == "java/lang/Math" || name == "java/lang/StrictMath") && m.IsStatic() && m.ArgumentSlots > 0 && m.Result != bytecode.Void
}

// onlyReads reports whether m is one of the JDK's comparisons or searches of arrays.
func onlyReads(m *layout.Method) bool {
	switch name := m.Name.Get().String(); nameOf(m.Holder.Get()) {
	case "java/lang/StringLatin1", "java/lang/StringUTF16":
		return name == "equals" || name == "hashCode" || name == "compareTo" || strings.HasPrefix(name, "indexOf")
	case "jdk/internal/util/ArraysSupport":
		return name == "vectorizedMismatch"
	}
	return false
}

// isPure reports whether m and all that it calls only compute with numbers.
func (t *Translator) isPure(m *layout.Method) bool {
	methods := append(make([]*layout.Method, 0, maxPureMethods), m)
	for i := 0; i < len(methods); i++ {
		m := methods[i]
		if isMathFunction(m) {
			continue
		}
		if !m.IsStatic() || m.Access.Has(layout.AccSynchronized) || m.Bytecode.Length == 0 || m.Handlers.Length > 0 ||
			m.Result == bytecode.Void || m.Result == bytecode.Ref || m.Bytecode.Length > defaultFreqInlineSize || !t.flowOf(m).computes {
			return false
		}
		for in := range bytecode.Instructions(m.Bytecode.Slice()) {
			if in.Op == bytecode.Ldc || in.Op == bytecode.Ldc2W {
				if tag := m.Holder.Get().Pool.Tag(in.Index); tag == classfile.TagDynamic || tag.Kind() == bytecode.Ref {
					return false
				}
			}
			if in.Op != bytecode.Invokestatic {
				continue
			}
			callee, linked := t.oracle.Callee(m, in)
			if !linked || !t.oracle.IsInitialized(callee.Method.Holder.Get()) || len(methods) == maxPureMethods {
				return false
			}
			if !slices.Contains(methods, callee.Method) {
				methods = append(methods, callee.Method)
			}
		}
	}
	return true
}

// callPure runs a pure method, unless an earlier call with the same arguments has returned on every path to here.
func (t *Translator) callPure(c call) *ssa.Value {
	for _, earlier := range t.pureCalls {
		if earlier.method == c.method && slices.Equal(earlier.args, c.args) && earlier.after.Dominates(t.b.Block) {
			if t.f.Explain {
				t.f.Remark(t.b.Pos, "inline", true, c.method.String()+": has no effects, and its result is at hand")
			}
			return earlier.result
		}
	}
	var result *ssa.Value
	if t.shouldInline(c) {
		result = t.inline(c)
	} else {
		result = t.emitCallWith(ssa.OpCall, c, ssa.FlagNoWrites)
	}
	if t.b.Block != nil && len(t.pureCalls) < maxPureCalls {
		t.pureCalls = append(t.pureCalls, pureCall{call{c.method, slices.Clone(c.args)}, result, t.b.Block})
	}
	return result
}
