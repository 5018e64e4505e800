package amd64

import (
	"fmt"
	"math/bits"
	"slices"

	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/masm"
	"cortado/backend/amd64/regalloc"
	"cortado/runtime/layout"
	"cortado/ssa"
)

// A lowerer selects the machine instructions for a graph, in order. It lowers every value, and a pattern that takes in
// an argument just leaves that unused, for the allocator to drop.
type lowerer struct {
	*unit
	block  *ssa.Block
	source *ssa.Value // the value being lowered
	facts  []facts    // by ID

	epoch int32 // changes wherever a load cannot be moved down
	calls int32 // how many have been lowered
	// nullCheck is a guard that nullAccess, a later access to the same object, is to stand for.
	nullCheck, nullAccess *ssa.Value
	faults                *ssa.Value // the guard that the next access to memory stands for
	compared              comparison // what the flags hold
	marked                value      // an object whose card is known to be dirty

	state       *ssa.State // the state that stateValues lists
	stateValues []regalloc.Operand
	stamp       int32
}

// facts is what the lowerer knows of one ssa.Value.
type facts struct {
	uses    int32
	load    int32 // the instruction that loads it, plus one
	epoch   int32 // of that load
	renames value // the value that it is another name for, plus one
	stamp   int32
	fused   bool // its load has become part of its user's instruction, so it is in no register

	wide      value // for an array, its address, if wideBlock is set
	wideBlock *ssa.Block
	wideCalls int32 // lowerer.calls when that was computed, or hoisted
}

const hoisted = -1

func (l *lowerer) lower() {
	f := l.Graph
	l.facts, l.constants = ssa.Zeroed(l.facts, f.NumValues()), ssa.Zeroed(l.constants, f.NumValues())
	l.state, l.stamp, l.nullCheck, l.nullAccess, l.faults = nil, 0, nil, nil, nil
	for _, b := range f.Blocks {
		l.describe(b.Phis)
		l.describe(b.Values)
	}
	for _, b := range f.Blocks {
		l.lowerBlock(b)
	}
}

// describe tells the allocator of values, and counts their uses.
func (l *lowerer) describe(values []*ssa.Value) {
	for _, v := range values {
		l.Values[v.ID] = regalloc.Description{Kind: kindOf(v.Type), Constant: v.Op.IsConstant()}
		if v.Op.IsConstant() {
			l.constants[v.ID] = v
		}
		l.wideVectors = l.wideVectors || v.Type.Size() > 16
		for _, arg := range v.Args {
			l.facts[arg.ID].uses++
		}
		if v.State != nil && v.State != l.state && v.Op != ssa.OpCheckpoint {
			for _, o := range l.listState(v.State) {
				l.facts[o.Value].uses++
			}
		}
	}
}

// listState returns the values of a state that need a place, once each.
func (l *lowerer) listState(s *ssa.State) []regalloc.Operand {
	if s != l.state {
		l.state, l.stateValues = s, l.stateValues[:0]
		l.stamp++
		s.EachValue(func(v *ssa.Value) {
			if f := &l.facts[v.ID]; f.stamp != l.stamp && !v.Op.IsConstant() {
				f.stamp = l.stamp
				l.stateValues = append(l.stateValues, regalloc.Operand{Value: v.ID, Flexible: true})
			}
		})
	}
	return l.stateValues
}

func (l *lowerer) lowerBlock(b *ssa.Block) {
	l.block, l.compared, l.marked = b, comparison{}, noValue
	l.epoch++
	l.Blocks[b.Index].Start = int32(len(l.code))
	if b == l.Graph.Entry() {
		l.parameters(b)
	}
	for i, v := range b.Values {
		l.source = v
		if v.IsNullCheck() && l.deferNullCheck(v, b.Values[i+1:]) {
			continue
		}
		l.lowerValue(v)
		if v.Op.Has(ssa.Writes|ssa.Safepoint) || v.Is(ssa.FlagOrdered) {
			l.epoch++
		}
		if v.Op.Has(ssa.Safepoint) {
			l.marked = noValue
		}
	}
	if b.Control().Op.Has(ssa.Throws) {
		l.add(form{emit: (*emitter).jump}, noValue)
	}
	l.Blocks[b.Index].End = int32(len(l.code))
}

func (l *lowerer) lowerValue(v *ssa.Value) {
	switch op := v.Op; {
	case op <= ssa.OpPhi || op == ssa.OpCheckpoint:
	case v.IsVector():
		l.vector(v)
	case op == ssa.OpCompare || op == ssa.OpSelect || op == ssa.OpGuard || op == ssa.OpIf:
		l.conditional(v)
	case op == ssa.OpConvert || op == ssa.OpBitcast || op == ssa.OpCompare3:
		l.conversion(v)
	case op < ssa.OpLoadField && v.Type.IsFloat():
		l.floating(v)
	case op < ssa.OpLoadField:
		l.integer(v)
	case op < ssa.OpNew:
		l.memory(v)
	case op.IsCall():
		l.call(v)
	case op.Has(ssa.Ends):
		l.control(v)
	default:
		l.runtime(v)
	}
}

func unsupported(v *ssa.Value) {
	panic(fmt.Errorf("amd64: cannot lower %v = %v %v", v, v.Op, v.Type))
}

// parameters defines the values that the code is entered with, those in registers first.
func (l *lowerer) parameters(entry *ssa.Block) {
	slots := 0
	for _, t := range l.Graph.Params {
		slots += t.Slots()
	}
	var arrived [layout.NumArgumentRegisters]value
	slotOf := func(v *ssa.Value) int { return int(v.Aux) + v.Type.Slots() - 1 }
	for _, v := range entry.Values {
		if l.source = v; v.Op == ssa.OpParam && !l.Graph.OSR {
			if got := l.argument(v, slotOf(v), slots); got != v.ID {
				arrived[slotOf(v)] = got
			}
		}
	}
	for _, v := range entry.Values {
		switch l.source = v; {
		case v.Op == ssa.OpHeldLock:
			top := l.load(l.temporary(), ssa.Int, from(masm.Thread, noValue, 1, int64(layout.ThreadLockTop)))
			l.load(v.ID, ssa.Ref, from(masm.Thread, top, 1, -(v.Aux+1)*int64(layout.LockEntrySize)))
		case v.Op == ssa.OpParam && l.Graph.OSR:
			locals := l.load(l.temporary(), ssa.Long, from(masm.Thread, noValue, 1, int64(layout.ThreadTransfer)))
			l.load(v.ID, v.Type, at(locals, noValue, 1, int64(slotOf(v))*layout.SlotSize))
		case v.Op == ssa.OpParam && v.Type.IsFloat() && slotOf(v) < len(arrived):
			l.toFloat(v.ID, v.Type, arrived[slotOf(v)])
		}
	}
}

// argument returns the value that a parameter arrives as, which for a float in a general register is another.
func (l *lowerer) argument(v *ssa.Value, slot, slots int) value {
	const header = 2 * layout.SlotSize
	result, place := v.ID, regalloc.Slot(header+int32(slots-1-slot)*layout.SlotSize)
	if slot < layout.NumArgumentRegisters {
		if place = regalloc.Place(masm.Argument(slot)); v.Type.IsFloat() {
			result = l.temporary()
		}
	} else {
		l.needsFrame = true
	}
	l.add(form{emit: (*emitter).nothing, traits: regalloc.Pure}, result)
	l.Instructions[len(l.code)-1].Place = place
	return result
}

func (l *lowerer) temporary() value { return l.NewValue(regalloc.Integer) }

// add appends an instruction, and returns its result.
func (l *lowerer) add(f form, result value, operands ...operand) value {
	code := instruction{emit: f.emit, op: f.op, cond: f.cond, keepsFlags: f.keepsFlags, source: l.source}
	in := regalloc.Instruction{
		First: int32(len(l.Operands)), Traits: f.traits, Temps: f.temps, Result: result, Place: regalloc.Nowhere, Clobbers: f.clobbers,
	}
	if f.place != 0 {
		in.Place = regalloc.Place(bits.TrailingZeros32(uint32(f.place)))
	}
	for i, o := range operands {
		if o.isValue() || o.kind == inMemory {
			o.value, o.index = l.original(o.value), l.original(o.index)
		}
		if i < len(code.operands) {
			code.operands[i] = o
		}
		l.addInputs(o)
		if o.kind == inMemory && l.faults != nil {
			code.nullCheck, f.state, l.faults = l.faults, l.faults.State, nil
			if in.Traits &^= regalloc.Pure; !in.Is(regalloc.InPlace) {
				in.Traits |= regalloc.EarlyState
			}
		}
	}
	if in.Is(regalloc.Commutes) && !(operands[0].isValue() && operands[1].isValue()) {
		in.Traits &^= regalloc.Commutes
	}
	in.Inputs = uint8(int32(len(l.Operands)) - in.First)
	for range f.temps {
		l.Operands = append(l.Operands, regalloc.Operand{Value: noValue})
	}
	if f.state != nil {
		state := l.listState(f.state)
		l.Operands, in.States, l.needsFrame = append(l.Operands, state...), int32(len(state)), true
	}
	if in.Is(regalloc.Safepoint) && len(l.block.Succs) == 2 && l.source == l.block.Control() {
		in.Traits |= regalloc.Catches
	}
	if !f.keepsFlags {
		l.compared = comparison{}
	}
	l.code, l.Instructions = append(l.code, code), append(l.Instructions, in)
	return result
}

func (l *lowerer) addInputs(o operand) {
	switch {
	case o.isValue():
		place := regalloc.Nowhere
		if o.register != asm.NoReg {
			place = regalloc.Place(o.register)
		}
		l.Operands = append(l.Operands, regalloc.Operand{Value: o.value, Place: place, Flexible: o.kind == anywhere})
	case o.kind == inMemory:
		for _, v := range [...]value{o.value, o.index} {
			if v != noValue {
				l.Operands = append(l.Operands, regalloc.Operand{Value: v, Place: regalloc.Nowhere})
			}
		}
	}
}

// pure adds an instruction that computes a result from its operands.
func (l *lowerer) pure(op asm.Op, result value, operands ...operand) value {
	return l.add(form{op: op, traits: regalloc.Pure}, result, operands...)
}

// inPlace adds an instruction whose result replaces x.
func (l *lowerer) inPlace(op asm.Op, result, x value, operands ...operand) value {
	all := [4]operand{register(x)}
	copy(all[1:], operands)
	return l.add(form{op: op, traits: regalloc.Pure | regalloc.InPlace}, result, all[:1+len(operands)]...)
}

// effect adds an instruction without a result.
func (l *lowerer) effect(op asm.Op, operands ...operand) { l.add(form{op: op}, noValue, operands...) }

// rename makes result another name for x.
func (l *lowerer) rename(result, x value) {
	if l.Values[result] == l.Values[x] {
		l.facts[result].renames = l.original(x) + 1
	}
	l.add(form{emit: (*emitter).nothing, traits: regalloc.Pure | regalloc.InPlace}, result, register(x))
}

// original returns the value that v is another name for, or v.
func (l *lowerer) original(v value) value {
	if uint(v) < uint(len(l.facts)) && l.facts[v].renames != 0 {
		return l.facts[v].renames - 1
	}
	return v
}

// asImmediate returns an integer constant as an immediate, if it can be one.
func (l *lowerer) asImmediate(v *ssa.Value) (operand, bool) {
	o := number(v.Aux)
	switch v.Op {
	case ssa.OpConstClass:
		o.tag = l.links.tag(RelocateClass, v.Sym)
	default:
		return o, v.IsConst() && !v.Type.IsFloat() && fitsImmediate(v.Aux)
	}
	return o, true
}

// any returns the cheapest operand for v: an immediate, or what readable gives.
func (l *lowerer) any(v *ssa.Value) operand {
	if o, ok := l.asImmediate(v); ok {
		return o
	}
	return l.readable(v)
}

// readable returns a register or memory operand for v. It must go to the very next instruction that is added.
func (l *lowerer) readable(v *ssa.Value) operand {
	switch {
	case v.Op == ssa.OpConstObject:
		return global(l.links.tag(RelocateObjectSlot, v.Sym), 0)
	case v.IsConst() && (v.Type.IsFloat() || !fitsImmediate(v.Aux)):
		return pooled(v.Aux, 8)
	case l.canFuse(v) && v.Mem.Widened() == v.Mem:
		return l.fuse(v)
	}
	return flexible(v.ID)
}

// canFuse reports whether v is a load that the next instruction can do in its place.
func (l *lowerer) canFuse(v *ssa.Value) bool {
	f := &l.facts[v.ID]
	return f.load != 0 && f.uses == 1 && f.epoch == l.epoch && (l.code[f.load-1].nullCheck == nil || int(f.load) == len(l.code))
}

// fuse takes back the load of v, and returns its address.
func (l *lowerer) fuse(v *ssa.Value) operand {
	i := l.facts[v.ID].load - 1
	l.Instructions[i].Traits |= regalloc.Dropped
	l.faults, l.facts[v.ID].load, l.facts[v.ID].fused = l.code[i].nullCheck, 0, true
	return l.code[i].operands[0]
}

// is reports whether v has the given op, and a pattern may use its arguments in its place.
func (l *lowerer) is(v *ssa.Value, op ssa.Op) bool {
	return v.Op == op && !slices.ContainsFunc(v.Args, func(arg *ssa.Value) bool { return l.facts[arg.ID].fused })
}

// only reports whether, moreover, v is computed in this block for one use alone.
func (l *lowerer) only(v *ssa.Value, op ssa.Op) bool {
	return l.is(v, op) && l.facts[v.ID].uses == 1 && v.Block == l.block
}

// ordered returns the arguments of a commutative op with the better one for a memory or immediate operand second.
func (l *lowerer) ordered(v *ssa.Value) (x, y *ssa.Value) {
	x, y = v.Args[0], v.Args[1]
	if !y.Op.IsConstant() && (x.Op.IsConstant() || l.canFuse(x) && !l.canFuse(y)) {
		return y, x
	}
	return x, y
}
