package translate

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
	"cortado/ssa"
)

// Limits on inlining. Sizes are bytes of bytecode; frequencies are runs of the call for each entry to the compiled method.
const (
	trivialSize           = 12 // no larger than the call that it replaces
	defaultMaxInlineSize  = 35
	defaultFreqInlineSize = 325
	sizeAtEveryEntry      = 80 // worth inlining at a frequency of 1
	leisure               = 3  // the factor on that when the compiler has time
	defaultMaxInlineLevel = 20
	hardInlineLevel       = 100 // even for forced inlining
	maxRecursion          = 2   // copies of a method inside itself
	recursiveSize         = 100 // the largest method that gets more than one

	coldFrequency = 0.002
	warmFrequency = 0.02
	hotFrequency  = 0.15
	loopFrequency = 8

	// The size of the function so far, in values, up to which calls are inlined.
	frugalBudget = 300
	warmBudget   = 2500
	hotBudget    = 5000
	smallBudget  = 9000
	forcedBudget = 40_000

	largeCode = 2500 // bytes of machine code that a callee is known to take
	fewCalls  = 20
)

// shouldInline decides, and records why.
func (t *Translator) shouldInline(c call) bool {
	inline, reason := t.weigh(c)
	if t.f.Explain {
		t.f.Remark(t.b.Pos, "inline", inline, fmt.Sprintf("%s (%d bytes): %s", c.method, c.method.Bytecode.Length, reason))
	}
	return inline
}

func (t *Translator) weigh(c call) (inline bool, reason string) {
	m, command := c.method, ssa.Maybe
	if t.request.Command != nil {
		command = t.request.Command(m)
	}
	switch {
	case m.Bytecode.Length == 0:
		return false, "it has no bytecode"
	case t.hasOwnEntry(m):
		return false, "the VM has faster code for it"
	case command == ssa.No:
		return false, "forbidden by a compile command"
	case m.Is(layout.MethodDontInline):
		return false, "forbidden by an annotation"
	case t.a.depth >= hardInlineLevel || t.f.NumValues() > forcedBudget || len(t.f.Scopes) > forcedBudget:
		return false, "the compilation is too large"
	case t.copiesOf(m) > maxRecursion && !m.Is(layout.MethodLambdaForm):
		return false, "recursion is too deep"
	case command == ssa.Yes:
		return true, "forced by a compile command"
	case t.request.NoInlining:
		return false, "inlining is off"
	case m.Is(layout.MethodForceInline | layout.MethodLambdaForm):
		return true, "forced by an annotation"
	case t.level() >= cmp.Or(t.request.MaxInlineLevel, defaultMaxInlineLevel):
		return false, "inlining is too deep"
	}
	return t.weighBenefit(c)
}

func (t *Translator) weighBenefit(c call) (inline bool, reason string) {
	m, size, frequency, used := c.method, int(c.method.Bytecode.Length), t.b.Block.Freq, t.f.NumValues()
	small := cmp.Or(t.request.MaxInlineSize, defaultMaxInlineSize)
	large := cmp.Or(t.request.FreqInlineSize, defaultFreqInlineSize)
	switch {
	case size <= min(trivialSize, small) && used < 2*smallBudget && (frequency >= warmFrequency || !t.flowOf(m).calls):
		return true, "trivial"
	case frequency < coldFrequency:
		return false, "the call is cold"
	case t.request.Frugal && used > frugalBudget && frequency < loopFrequency:
		return false, "its caller spends its time elsewhere"
	case size > max(small, large):
		return false, "too large"
	case t.oracle.Invocations(m) == 0:
		return false, "never run"
	case t.copiesOf(m) > 0 && (frequency < hotFrequency || t.copiesOf(m) > 1 && size > recursiveSize):
		return false, "recursion is too deep"
	}
	g := t.gainOf(c)
	switch {
	case g < gainObject && frequency < warmFrequency:
		return false, "the call is cold"
	case g < gainObject && t.oracle.CompiledSize(m) >= largeCode:
		return false, "its own code is large"
	case size <= small && used < smallBudget:
		return true, "small"
	case !t.runsWithin(m, int(t.sizeWorthInlining(m, g))):
		return false, "too large for so cool a call"
	case used+size > hotBudget || used+size > warmBudget && frequency < 1:
		return false, "the compilation is too large"
	case t.oracle.Invocations(m) < fewCalls && frequency < 1:
		return false, "seldom run"
	}
	return true, "hot"
}

// A gain is what inlining saves besides the call, as a factor on the size that is worth inlining.
type gain float64

const (
	gainLoop   gain = 0.6 // the callee's loop makes the call matter less
	gainCall   gain = 1
	gainClass  gain = 2 // generic code learns the class of an argument
	gainObject gain = 4 // an object may not be allocated, a lambda is known, or a stack walk is saved
)

// sizeWorthInlining grows with the root of the call's frequency, so that large methods are copied only into loops.
func (t *Translator) sizeWorthInlining(m *layout.Method, g gain) float64 {
	size := float64(g) * sizeAtEveryEntry * math.Sqrt(float64(t.b.Block.Freq))
	if !t.request.Hurried {
		size *= leisure
	}
	if g == gainObject || t.copiesOf(m) > 0 {
		return max(size, recursiveSize)
	}
	return size
}

// runsWithin reports whether the blocks of m that would be translated, going by its profile, have no more than so many bytes.
func (t *Translator) runsWithin(m *layout.Method, bytes int) bool {
	if int(m.Bytecode.Length) <= bytes {
		return true
	}
	f := t.flowOf(m)
	reached := append(make([]bytecode.BlockID, 0, 32), 0)
	for i := 0; i < len(reached) && bytes >= 0; i++ {
		block := &f.Blocks[reached[i]]
		bytes -= block.End - block.Start
		next := block.Successors
		if len(next) == 2 && bytecode.Op(f.Code[block.Last]).Conditional() {
			if taken, notTaken := t.oracle.Branch(m, block.Last); taken == 0 && notTaken >= matureCount {
				next = next[:1]
			} else if notTaken == 0 && taken >= matureCount {
				next = next[1:]
			}
		}
		for _, id := range next {
			if !slices.Contains(reached, id) {
				reached = append(reached, id)
			}
		}
	}
	return bytes >= 0
}

func (t *Translator) gainOf(c call) gain {
	if c.method.Is(layout.MethodCallerSensitive) {
		return gainObject
	}
	for _, arg := range c.args {
		if arg.Op == ssa.OpNew && !t.escaped[arg] || arg.Op == ssa.OpConstObject && t.world.class(arg.Class).Is(layout.ClassHidden) {
			return gainObject
		}
	}
	i := len(c.args) - bytecode.ParameterCount(c.method.Descriptor.Get().String())
	for parameter := range bytecode.Parameters(c.method.Descriptor.Get().String()) {
		if parameter == "Ljava/lang/Object;" && t.b.RefInfo(c.args[i]).Exact {
			return gainClass
		}
		i++
	}
	if t.flowOf(c.method).HasLoops {
		return gainLoop
	}
	return gainCall
}

// copiesOf returns how many of the frames being translated are m's.
func (t *Translator) copiesOf(m *layout.Method) (n int) {
	for a := t.a; a != nil; a = a.caller {
		if a.method == m {
			n++
		}
	}
	return n
}

// level returns the depth of inlining, not counting the adapters of lambdas and method handles.
func (t *Translator) level() (n int) {
	for a := t.a; a.caller != nil; a = a.caller {
		if !a.method.Is(layout.MethodForceInline | layout.MethodHidden) {
			n++
		}
	}
	return n
}
