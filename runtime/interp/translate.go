package interp

import (
	"math"

	"cortado/backend/amd64/interp"
	"cortado/frontend/bytecode"
	"cortado/frontend/classfile"
	"cortado/runtime/layout"
)

// A translator turns bytecode into cells in one pass. It needs no analysis, because only the pending values' kinds matter
// and nothing is pending at a branch target. It is reused from one method to the next.
type translator struct {
	writer
	method *layout.Method
	pool   *layout.ConstantPool
	code   []byte
	traced bool

	targets   []bool  // by bytecode index
	positions []int32 // the cell of each target
	locks     bool    // the method is synchronized or has a monitor instruction
	sites     []layout.ProfileSite
	jumps     []jump

	in   bytecode.Instruction // the one being translated
	next int                  // the first bytecode that has not been translated
}

// A jump is an operand that is to hold the PC of a bytecode.
type jump struct {
	cell   int
	target int // or its complement, to go by way of a GotoBack
}

// scan starts on a method, by finding its branch targets and what it has to count.
func (t *translator) scan(m *layout.Method, traced bool) {
	t.method, t.pool, t.code, t.traced = m, &m.Holder.Get().Pool, m.Bytecode.Slice(), traced
	t.targets = append(t.targets[:0], make([]bool, len(t.code)+1)...)
	t.positions = append(t.positions[:0], make([]int32, len(t.code))...)
	t.locks, t.sites = m.Access.Has(layout.AccSynchronized), t.sites[:0]
	for _, h := range m.Handlers.Slice() {
		t.targets[h.Target] = true
	}
	for bci := 0; bci < len(t.code); bci = bytecode.Next(t.code, bci) {
		op := bytecode.Op(t.code[bci])
		if op.Is(bytecode.Branches | bytecode.Switches) {
			for target := range bytecode.Decode(t.code, bci).Targets(t.code) {
				t.targets[target] = true
			}
		}
		switch {
		case op.Is(bytecode.Switches):
			t.sites = append(t.sites, layout.ProfileSite{BCI: uint16(bci), Kind: layout.SiteSwitch})
		case op.Is(bytecode.Invokes) || op.Conditional() || op == bytecode.Checkcast || op == bytecode.Instanceof:
			t.sites = append(t.sites, layout.ProfileSite{BCI: uint16(bci)})
		case op == bytecode.Monitorenter || op == bytecode.Monitorexit:
			t.locks = true
		}
	}
}

func (t *translator) restart(bci int) {
	t.cells, t.pending, t.jumps, t.next = t.cells[:0], t.pending[:0], t.jumps[:0], bci
}

// translateMethod translates the whole method.
func (t *translator) translateMethod() {
	t.restart(0)
	t.prologue()
	for t.next < len(t.code) {
		if t.targets[t.next] {
			t.flushAll()
			t.positions[t.next] = int32(len(t.cells))
		}
		t.step()
	}
}

// translateFragment translates from a bytecode up to the next branch target, and returns the first instruction's cell.
func (t *translator) translateFragment(bci int) (first int) {
	t.restart(bci)
	t.write(instruction{op: interp.Mark}, uint16(bci))
	t.step()
	first = t.last
	for !t.in.Op.Is(bytecode.Stops) {
		if t.targets[t.next] {
			t.jumpForwards(t.next)
			break
		}
		t.step()
	}
	return first
}

func (t *translator) prologue() {
	m := t.method
	receiver := value{source: interp.Local, kind: bytecode.Ref}
	if t.traced {
		t.write(instruction{op: interp.Trace + 1}, 0)
	}
	if t.locks {
		t.write(instruction{op: interp.BeginLocks})
	}
	if m.Access.Has(layout.AccSynchronized) {
		if m.IsStatic() {
			receiver = value{source: interp.Constant, kind: bytecode.Ref, bits: uint64(m.Holder.Get().Mirror)}
		}
		t.push(receiver)
		t.write(instruction{op: interp.Operation(bytecode.Monitorenter), operands: 1}, 0)
	}
	if isObjectConstructor(m) {
		t.push(receiver)
		t.write(instruction{op: interp.ObjectInit + 1, operands: 1}, 0)
	}
}

func isObjectConstructor(m *layout.Method) bool {
	return m.Holder.Get().Super.ID() == 0 && m.Name.Get().String() == "<init>"
}

// peek returns the following instruction if it may be fused with the current one, and otherwise a nop.
func (t *translator) peek() bytecode.Instruction {
	if t.traced || t.next == len(t.code) || t.targets[t.next] {
		return bytecode.Instruction{}
	}
	return bytecode.Decode(t.code, t.next)
}

// fuse makes an instruction from peek the current one.
func (t *translator) fuse(following bytecode.Instruction) { t.in, t.next = following, following.Next }

func localOf(in bytecode.Instruction) value {
	return value{source: interp.Local, kind: in.Op.Kind(), local: int(in.Index)}
}

// produce writes an instruction, together with a store of its result if one follows.
func (t *translator) produce(in instruction, header ...uint16) {
	following := t.peek()
	if following.Op.Is(bytecode.StoresLocal) && following.Op.Kind() == in.result {
		in.store = localOf(following)
	}
	if t.write(in, header...) {
		t.fuse(following)
	}
}

func (t *translator) step() {
	t.fuse(bytecode.Decode(t.code, t.next))
	in := &t.in
	if t.traced {
		t.write(instruction{op: interp.Trace, alone: true}, uint16(in.BCI))
	}
	switch op := in.Op; {
	case op.Is(bytecode.LoadsLocal):
		t.push(localOf(*in))
	case op.Is(bytecode.UsesPool):
		t.poolInstruction()
	case op.Is(bytecode.Constant):
		t.push(value{source: interp.Constant, kind: op.Kind().OnStack(), bits: constantBits(op.Kind(), in.Value)})
	case op.Is(bytecode.StoresLocal):
		t.write(instruction{op: interp.Move.OfKind(op.Kind()), operands: 1, store: localOf(*in)})
	case op.Is(bytecode.Shuffles):
		t.shuffle(op)
	case op.Is(bytecode.Branches | bytecode.Switches | bytecode.Returns):
		t.control()
	case op == bytecode.Iinc:
		t.increment()
	case op == bytecode.Newarray:
		t.unresolved(instruction{op: interp.NewArray, operands: 1, result: bytecode.Ref}, interp.FieldHeader)
	case op >= bytecode.Lcmp && op <= bytecode.Dcmpg && t.compareAndBranch():
	case op != bytecode.Nop:
		t.simple()
	}
	if in.Op.Is(bytecode.Stops) {
		t.pending = t.pending[:0]
	}
}

func constantBits(kind bytecode.Kind, number int32) uint64 {
	switch kind {
	case bytecode.Float:
		return uint64(math.Float32bits(float32(number)))
	case bytecode.Double:
		return math.Float64bits(float64(number))
	default:
		return uint64(int64(number))
	}
}

// simple translates a bytecode that is an operation as it stands.
func (t *translator) simple() {
	op := t.in.Op
	pops, pushes := op.Signature()
	in := instruction{op: interp.Operation(op), operands: len(pops)}
	if pushes != "" {
		in.result = bytecode.KindOf(pushes[0])
	}
	if op.Is(bytecode.Throws) {
		t.produce(in, uint16(t.in.BCI))
	} else {
		t.produce(in)
	}
}

func (t *translator) increment() {
	local := value{source: interp.Local, kind: bytecode.Int, local: int(t.in.Index)}
	operands := [...]uint16{interp.LocalCell(local.local), uint16(t.in.Value)}
	if following := t.peek(); following.Op == bytecode.Goto && following.Target <= following.BCI {
		t.fuse(following)
		t.jumpBack(interp.GotoBack+1, following.Target, operands[:]...)
		return
	}
	if n := len(t.pending); n > 0 && t.pending[n-1] == local { // as in a[i++]
		t.write(instruction{op: interp.Move.OfKind(bytecode.Int), operands: 1, result: bytecode.Int})
	}
	t.flush(t.readers(local, len(t.pending)))
	t.write(instruction{op: interp.Increment, keeps: true}, operands[:]...)
}

// poolHeader writes an instruction whose header, of some size, is filled in when it is resolved.
func (t *translator) poolHeader(in instruction, size int) {
	header := [interp.PoolHeader / interp.CellSize]uint16{uint16(t.in.BCI)}
	in.pool = true
	t.produce(in, header[:size/interp.CellSize-1]...)
}

func (t *translator) unresolved(in instruction, size int) {
	in.unresolved = true
	t.poolHeader(in, size)
}

func (t *translator) poolInstruction() {
	switch op := t.in.Op; op {
	case bytecode.Ldc, bytecode.Ldc2W:
		kind := t.pool.ConstantKind(t.in.Index).OnStack()
		if kind != bytecode.Ref && t.pool.Tag(t.in.Index) != classfile.TagDynamic {
			t.push(value{source: interp.Constant, kind: kind, bits: t.pool.Bits(t.in.Index)})
		} else {
			t.unresolved(instruction{op: interp.Immediate.OfKind(kind), result: kind}, interp.PoolHeader)
		}
	case bytecode.Getstatic, bytecode.Putstatic, bytecode.Getfield, bytecode.Putfield:
		t.fieldAccess()
	case bytecode.New:
		in := instruction{op: interp.New, result: bytecode.Ref}
		if following := t.peek(); following.Op == bytecode.Dup {
			in.state, in.alone, t.next = interp.Duplicates, true, following.Next
		}
		t.unresolved(in, interp.PoolHeader)
	case bytecode.Anewarray:
		t.unresolved(instruction{op: interp.NewArray, operands: 1, result: bytecode.Ref}, interp.FieldHeader)
	case bytecode.Multianewarray:
		t.unresolved(instruction{op: interp.Operation(op), alone: true, result: bytecode.Ref}, interp.PoolHeader)
	case bytecode.Checkcast:
		t.poolHeader(instruction{op: interp.CheckCast, operands: 1, result: bytecode.Ref}, interp.PoolHeader)
	case bytecode.Instanceof:
		t.poolHeader(instruction{op: interp.InstanceOf, operands: 1, result: bytecode.Int}, interp.PoolHeader)
	default:
		t.call()
	}
}

func (t *translator) fieldAccess() {
	kind := bytecode.KindOf(t.pool.Descriptor(t.in.Index)[0])
	in, size := instruction{op: fieldOperation(t.in.Op, kind, false)}, interp.PoolHeader
	if t.in.Op.HasReceiver() {
		in.operands, size = 1, interp.FieldHeader
	}
	if t.in.Op == bytecode.Getstatic || t.in.Op == bytecode.Getfield {
		in.result = kind.OnStack()
	} else {
		in.operands++
	}
	t.unresolved(in, size)
}

func fieldOperation(op bytecode.Op, kind bytecode.Kind, volatile bool) interp.Operation {
	families := [...]interp.Operation{interp.GetStatic, interp.PutStatic, interp.GetField, interp.PutField}
	if volatile {
		families = [...]interp.Operation{interp.GetStatic, interp.PutStaticVolatile, interp.GetField, interp.PutFieldVolatile}
	}
	return families[op-bytecode.Getstatic].OfKind(kind)
}

func (t *translator) call() {
	slots, result := t.in.Effect(t.pool)
	in := instruction{op: interp.CallStatic + interp.CallVariant(slots), result: result, pool: true, unresolved: true}
	header := [...]uint16{uint16(t.in.BCI), interp.CellSlots/interp.CellSize - 1: uint16(slots)}
	if slots > layout.NumArgumentRegisters {
		in.alone = true
		t.write(in, header[:]...)
		return
	}
	if t.mayTakeAppendix() {
		t.flushAll()
	}
	t.splitArguments(slots)
	in.operands, in.alone = min(slots, interp.MaxOperands), slots > interp.MaxOperands
	t.write(in, header[:len(header)-1]...)
}

func (t *translator) mayTakeAppendix() bool {
	return t.in.Op == bytecode.Invokedynamic || t.in.Op == bytecode.Invokevirtual && t.pool.Slot(t.in.Index) != 0
}
