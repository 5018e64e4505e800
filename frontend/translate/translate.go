package translate

import (
	"errors"
	"fmt"

	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
	"cortado/ssa"
)

// ErrNotCompilable is wrapped by the error for a method that is best left to the interpreter, such as one that
// would be too large. It is no fault of the compiler.
var ErrNotCompilable = errors.New("not compilable")

// NoOSR is the Request.OSR of a compilation that starts at the method's entry.
const NoOSR = -1

// A Request says what to translate, and how.
type Request struct {
	Method *layout.Method
	// OSR is the bytecode index of the loop header to enter at, with an empty operand stack, or NoOSR.
	OSR    int
	Oracle Oracle
	// Hurried says that many methods are waiting, so that compile time counts for more than the last calls saved.
	Hurried bool
	// Frugal says that the method's time goes on work beside which its calls cost nothing, so little is worth inlining.
	Frugal bool
	Options
}

// Options are the settings that hold for every compilation.
type Options struct {
	CPU          CPU
	NoInlining   bool
	NoIntrinsics bool
	// MaxInlineSize and FreqInlineSize are the largest callee, in bytes of bytecode, to inline at a cold and at a hot call.
	// MaxInlineLevel limits the depth. Zero stands for the default.
	MaxInlineSize, FreqInlineSize, MaxInlineLevel int
	// Command, unless it is nil, tells whether the user forces (Yes) or forbids (No) the inlining of a method.
	Command func(*layout.Method) ssa.Answer
	// HasOwnEntry, unless it is nil, tells whether the VM generates better code for a method than compiling it would give.
	HasOwnEntry func(*layout.Method) bool
	// Explain asks for the reasons of decisions in Func.Remarks.
	Explain bool
}

// CPU says which optional instructions the code may use.
type CPU struct {
	SSE41, POPCNT, LZCNT, BMI1, FMA bool
}

// A Translator holds the storage that one compiler thread reuses. Its zero value is ready.
type Translator struct {
	// Bytes is how much bytecode the last translation took in, inlined methods included.
	Bytes int

	request Request
	oracle  Oracle
	world   world
	f       *ssa.Func
	b       *ssa.Builder
	a       *activation // the method being translated

	flows       map[*layout.Method]*flow
	activations []*activation // by depth, for reuse
	aliases     map[*layout.Field]ssa.Alias
	stable      map[ssa.Symbol]bool // the constant arrays whose elements are @Stable
	pureCalls   []pureCall
	escaped     map[*ssa.Value]bool // the new objects that have been passed to a call or stored in an old one
	live        bytecode.Bits
	doomed      *ssa.Block // a block that holds a check that always fails
	allocated   bool       // whether escape analysis will have work to do
}

// maxValues bounds the size of a function, and so the time that the later stages take.
const maxValues = 200_000

// Translate resets f and fills it with the requested method, ready for ssa.Optimize.
func (t *Translator) Translate(f *ssa.Func, request Request) error {
	m := request.Method
	t.reset(f, request)
	if m.Bytecode.Length == 0 || isObjectConstructor(m) || m.Is(layout.MethodPrivileged) || t.hasOwnEntry(m) && !f.OSR {
		return fmt.Errorf("%w: the VM has its own code for it", ErrNotCompilable)
	}
	f.Folded = true
	root := t.activate(m)
	start := t.b.Successor(f.Entry(), 1)
	start.Freq = 1
	t.b.Resume(start)
	if f.OSR {
		if err := t.enterLoop(request.OSR); err != nil {
			return err
		}
	} else {
		t.enterMethod(t.parameters(m))
	}
	t.translateBody(root)
	if t.tooLarge() {
		return fmt.Errorf("%w: too large", ErrNotCompilable)
	}
	f.Folded = f.Folded && t.doomed == nil
	f.Analyze()
	return nil
}

func (t *Translator) reset(f *ssa.Func, request Request) {
	m := request.Method
	t.world = world{layout.MemoryOf(m)}
	f.Reset(m.String(), &t.world)
	f.OSR, f.Explain, f.Result = request.OSR != NoOSR, request.Explain, typeOf(m.Result).Widened()
	if !m.IsStatic() {
		f.Params = append(f.Params, ssa.Ref)
	}
	for kind := range bytecode.ParameterKinds(m.Descriptor.Get().String()) {
		f.Params = append(f.Params, typeOf(kind).Widened())
	}
	if t.flows == nil {
		t.flows, t.aliases, t.stable = map[*layout.Method]*flow{}, map[*layout.Field]ssa.Alias{}, map[ssa.Symbol]bool{}
		t.escaped = map[*ssa.Value]bool{}
	}
	clear(t.aliases)
	clear(t.escaped)
	clear(t.stable)
	t.request, t.oracle, t.f, t.b, t.a = request, request.Oracle, f, f.Builder(), nil
	t.Bytes, t.doomed, t.allocated, t.pureCalls = 0, nil, false, t.pureCalls[:0]
}

func (t *Translator) tooLarge() bool { return t.f.NumValues() > maxValues }

// parameters returns the compiled method's arguments.
func (t *Translator) parameters(m *layout.Method) []*ssa.Value {
	var args []*ssa.Value
	slot := 0
	if !m.IsStatic() {
		this := t.f.NewParam(ssa.OpParam, ssa.Ref, 0)
		this.Class, this.Flags = symbolOf(m.Holder.Get().Original()), ssa.FlagNonNull
		args, slot = append(args, this), 1
	}
	for descriptor := range bytecode.Parameters(m.Descriptor.Get().String()) {
		v := t.f.NewParam(ssa.OpParam, typeOf(bytecode.KindOf(descriptor[0])).Widened(), slot)
		v.Class = t.declaredClass(m.Holder.Get(), descriptor)
		args, slot = append(args, v), slot+v.Type.Slots()
	}
	return args
}

// enterLoop starts from the locals and locks of an interpreted frame at a loop header.
func (t *Translator) enterLoop(bci int) error {
	a := t.a
	block := a.flow.BlockAt(bci)
	frame := a.flow.SlotTypes().AtEntry(block)
	locks, balanced := a.flow.locksAt(block)
	if !balanced || len(frame.Stack) > 0 || a.flow.Blocks[block].Start != bci {
		return fmt.Errorf("%w: no entry at that loop", ErrNotCompilable)
	}
	live := a.flow.live.AtEntry(block)
	for slot, kind := range frame.Locals {
		if kind != bytecode.Void && live.Has(slot) {
			a.setLocal(slot, t.f.NewParam(ssa.OpParam, typeOf(kind), slot))
		}
	}
	t.describeUnchangedArguments()
	if a.method.Access.Has(layout.AccSynchronized) {
		locks++
	}
	for depth := locks - 1; depth >= 0; depth-- {
		lock := t.f.NewParam(ssa.OpHeldLock, ssa.Ref, depth)
		lock.Flags = ssa.FlagNonNull
		a.locks = append(a.locks, lock)
	}
	t.goTo(bci)
	return nil
}

// describeUnchangedArguments gives their declared classes to the locals that still hold the method's arguments.
func (t *Translator) describeUnchangedArguments() {
	a, holder := t.a, t.a.method.Holder.Get()
	unchanged := func(slot int) *ssa.Value {
		if v := a.values[slot]; v != nil && !a.flow.assigned.Has(slot) {
			return v
		}
		return nil
	}
	slot := 0
	if !a.method.IsStatic() {
		if this := unchanged(0); this != nil {
			this.Class, this.Flags = symbolOf(holder), ssa.FlagNonNull
		}
		slot++
	}
	for descriptor := range bytecode.Parameters(a.flow.Descriptor) {
		if v := unchanged(slot); v != nil {
			v.Class = t.declaredClass(holder, descriptor)
		}
		slot += bytecode.KindOf(descriptor[0]).Slots()
	}
}
