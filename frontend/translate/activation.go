package translate

import (
	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
	"cortado/ssa"
)

// An activation is the translation of one method: the compiled one, or one inlining of another.
type activation struct {
	method *layout.Method
	flow   *flow
	caller *activation
	scope  uint16
	depth  int

	// The interpreter's frame, in the layout of a State.
	values []*ssa.Value
	locks  []*ssa.Value
	elided uint32 // as in a State

	in       bytecode.Instruction // the one being translated
	operands int                  // the length of values before it
	before   *ssa.State           // the state that runs it again, once one is made
	inCall   *ssa.State           // the state within it, once one is made

	blocks  []blockEntry
	returns []outcome // the ways out of an inlined method, with the result
	unwinds []outcome // and with an exception
	args    []*ssa.Value
}

// A blockEntry holds the ways into a bytecode block that have been found so far.
type blockEntry struct {
	arrivals []arrival
	header   *ssa.Block // while the loop that the block heads is being translated
	phis     *ssa.State // the frame at that header
}

// An arrival is a suspended block that goes on with the given frame.
type arrival struct {
	block *ssa.Block
	frame *ssa.State
}

// An outcome is a suspended block with the value that it has computed.
type outcome struct {
	block *ssa.Block
	value *ssa.Value
}

// activate makes an empty frame of m the current one.
func (t *Translator) activate(m *layout.Method) *activation {
	depth := 0
	if t.a != nil {
		depth = t.a.depth + 1
	}
	if depth == len(t.activations) {
		t.activations = append(t.activations, new(activation))
	}
	a, flow := t.activations[depth], t.flowOf(m)
	blocks := a.blocks[:cap(a.blocks)]
	if len(blocks) < len(flow.Blocks) {
		blocks = make([]blockEntry, len(flow.Blocks))
	}
	blocks = blocks[:len(flow.Blocks)]
	for i := range blocks {
		blocks[i] = blockEntry{arrivals: blocks[i].arrivals[:0]}
	}
	*a = activation{
		method: m, flow: flow, caller: t.a, scope: uint16(len(t.f.Scopes)), depth: depth, blocks: blocks,
		values: ssa.Zeroed(a.values, flow.MaxLocals+flow.MaxStack)[:flow.MaxLocals], locks: a.locks[:0],
		returns: a.returns[:0], unwinds: a.unwinds[:0], args: a.args[:0],
	}
	t.f.Scopes = append(t.f.Scopes, ssa.Scope{Method: methodSymbol(m), Caller: t.b.Pos})
	t.a = a
	t.b.Pos = ssa.Position{Scope: a.scope}
	return a
}

func (a *activation) push(v *ssa.Value) {
	if v.Type.Slots() == 2 {
		a.values = append(a.values, nil)
	}
	a.values = append(a.values, v)
}

// pop leaves the value in place, so that the state before the instruction can be made until something is pushed.
func (a *activation) pop() *ssa.Value {
	v := a.values[len(a.values)-1]
	a.values = a.values[:len(a.values)-v.Type.Slots()]
	return v
}

func (a *activation) setLocal(slot int, v *ssa.Value) {
	a.values[slot] = nil
	a.values[slot+v.Type.Slots()-1] = v
}

func (a *activation) stack() []*ssa.Value { return a.values[a.flow.MaxLocals:] }

// block returns the bytecode block of the current instruction.
func (a *activation) block() *bytecode.Block { return &a.flow.Blocks[a.flow.BlockAt(a.in.BCI)] }

// longBlock is the number of bytes to a block's end beyond which dead locals are not worth finding.
const longBlock = 400

// snapshot returns the state that resumes a at bci with the given stack, without the locals that are dead there.
func (t *Translator) snapshot(a *activation, bci int, stack []*ssa.Value) *ssa.State {
	locals := a.flow.MaxLocals
	s := t.f.NewState(locals + len(stack) + len(a.locks))
	s.Method, s.Pos = methodSymbol(a.method), ssa.Position{Scope: a.scope, BCI: uint16(bci)}
	s.NumLocals, s.NumStack = uint16(locals), uint16(len(stack))
	s.Elided = a.elided
	copy(s.Values, a.values[:locals])
	copy(s.Stack(), stack)
	copy(s.Locks(), a.locks)
	if live, known := t.liveAt(a.flow, bci); known {
		for slot := range locals {
			if !live.Has(slot) {
				s.Values[slot] = nil
			}
		}
	}
	s.Protected = len(a.locks) > 0 || len(a.flow.Blocks[a.flow.BlockAt(bci)].Handlers) > 0
	if a.caller != nil {
		s.Parent = t.callState(a.caller)
		s.Protected = s.Protected || s.Parent.Protected
	}
	return s
}

func (t *Translator) liveAt(f *flow, bci int) (live bytecode.Bits, known bool) {
	id := f.BlockAt(bci)
	switch block := &f.Blocks[id]; {
	case bci == block.Start:
		return f.live.AtEntry(id), true
	case block.End-bci > longBlock:
		return nil, false
	}
	t.live = f.live.Before(bci, t.live)
	return t.live, true
}

// state returns the state that runs the current instruction again.
func (t *Translator) state() *ssa.State {
	a := t.a
	if a.before == nil {
		a.before = t.snapshot(a, a.in.BCI, a.values[a.flow.MaxLocals:a.operands])
	}
	return a.before
}

// callState returns the state within a's current instruction, an invoke whose arguments have been popped.
func (t *Translator) callState(a *activation) *ssa.State {
	if a.inCall == nil {
		a.inCall = t.snapshot(a, a.in.BCI, a.stack())
		a.inCall.Resume = ssa.InCall
	}
	return a.inCall
}

// restore makes the current frame that of a snapshot.
func (a *activation) restore(s *ssa.State) {
	a.values = append(a.values[:0], s.Values[:int(s.NumLocals)+int(s.NumStack)]...)
	a.locks, a.elided = append(a.locks[:0], s.Locks()...), s.Elided
}

// withState emits an op that has no result but carries a state.
func (t *Translator) withState(op ssa.Op, s *ssa.State, args ...*ssa.Value) {
	v := t.b.New(op, ssa.Void, args...)
	v.State = s
	t.b.Emit(v)
}

// mayEscape offers escape analysis a state in which to allocate any of the values, which are about to escape.
func (t *Translator) mayEscape(values ...*ssa.Value) {
	if !t.allocated {
		return
	}
	for _, v := range values {
		if v.Type == ssa.Ref && v.Op != ssa.OpParam && !v.Op.IsConstant() && !v.Op.IsCall() {
			t.withState(ssa.OpCheckpoint, t.state())
			return
		}
	}
}

// escape notes that inlining can no longer keep these values from being allocated.
func (t *Translator) escape(values ...*ssa.Value) {
	for _, v := range values {
		if v.Op == ssa.OpNew && t.b.Block.Freq >= v.Block.Freq/2 {
			t.escaped[v] = true
		}
	}
}

// suspend leaves the current block, unless there is none, as one more outcome.
func (t *Translator) suspend(outcomes []outcome, v *ssa.Value) []outcome {
	if t.endIfDoomed(); t.b.Block == nil {
		return outcomes
	}
	return append(outcomes, outcome{t.b.Suspend(), v})
}

// gather goes on from all the outcomes at once, and returns their value. With none, it leaves no current block.
func (t *Translator) gather(outcomes []outcome) *ssa.Value {
	switch len(outcomes) {
	case 0:
		return nil
	case 1:
		t.b.Resume(outcomes[0].block)
		return outcomes[0].value
	}
	blocks, values := make([]*ssa.Block, 0, 8), make([]*ssa.Value, 0, 8)
	for _, o := range outcomes {
		blocks, values = append(blocks, o.block), append(values, o.value)
	}
	t.b.Join(blocks)
	return t.b.Phi(values)
}

// choose returns what yes computes if the test holds, as it does with the given odds, and else what no computes.
func (t *Translator) choose(test ssa.Test, odds float32, yes, no func() *ssa.Value) *ssa.Value {
	test, answer := t.b.Decide(test)
	if answer == ssa.Yes {
		return yes()
	} else if answer == ssa.No {
		return no()
	}
	yesBlock, noBlock := t.b.Branch(test, odds)
	t.b.Resume(yesBlock)
	outcomes := t.suspend(make([]outcome, 0, 2), yes())
	t.b.Resume(noBlock)
	return t.gather(t.suspend(outcomes, no()))
}

// rarely runs body if the test holds, which it seldom does.
func (t *Translator) rarely(test ssa.Test, body func()) {
	t.choose(test, rare, func() *ssa.Value { body(); return nil }, func() *ssa.Value { return nil })
}
