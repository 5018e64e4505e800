package interp

import (
	"slices"

	"cortado/backend/amd64/interp"
	"cortado/frontend/bytecode"
)

// A value is an entry of the operand stack that is not on the machine stack.
type value struct {
	source interp.Source
	kind   bytecode.Kind
	local  int    // its first slot, if it is in a local
	bits   uint64 // if it is a constant
}

func (v value) overlaps(other value) bool {
	return v.source == interp.Local && v.local < other.local+other.kind.Slots() && other.local < v.local+v.kind.Slots()
}

// movesAsInt reports whether the handlers for ints can move the value.
func (v value) movesAsInt() bool {
	return v.kind.Slots() == 1 && (v.kind != bytecode.Float || v.source != interp.Accumulator)
}

// An instruction is what the translator asks a writer for.
type instruction struct {
	op       interp.Operation
	operands int           // how many values it takes
	result   bytecode.Kind // of the value that it leaves, if any
	store    value         // the local that takes the result, if its kind is not Void
	// alone says that nothing may be left pending beneath the operands, as before a branch.
	alone bool
	// keeps says that the handler preserves the accumulator.
	keeps bool
	// pool says that the header, after the bytecode index, starts with an interp.State, to which these bits are added.
	pool  bool
	state interp.State
	// unresolved says that the handler is to be interp.Resolve, until that chooses op or something with the same forms.
	unresolved bool
}

// A writer appends instructions, choosing each one's form from where the top of the operand stack is.
type writer struct {
	table *interp.Table
	cells []uint16
	// pending is the part of the operand stack above the machine stack, deepest first. At most one is in the accumulator.
	pending []value
	last    int // where the last instruction starts
}

// maxPending bounds the work for each instruction.
const maxPending = 16

func (w *writer) push(v value) {
	if len(w.pending) == maxPending {
		w.flush(maxPending / 2)
	}
	w.pending = append(w.pending, v)
}

func (w *writer) accumulator() int {
	return slices.IndexFunc(w.pending, func(v value) bool { return v.source == interp.Accumulator })
}

// readers returns how many of the first limit pending values must be flushed before a local changes.
func (w *writer) readers(local value, limit int) int {
	for limit > 0 && !w.pending[limit-1].overlaps(local) {
		limit--
	}
	return limit
}

// flush moves the first count pending values to the machine stack. It leaves the accumulator as it is.
func (w *writer) flush(count int) {
	for values := w.pending[:count]; len(values) > 0; {
		op, n := interp.Push.OfKind(values[0].kind), 0
		for n < min(len(values), interp.MaxOperands) && values[n].movesAsInt() {
			n++
		}
		if n > 1 {
			op = interp.PushSlots + interp.Operation(n)
		}
		n = max(n, 1)
		w.cells = append(w.cells, w.table.Handler(op, formOf(values[:n], n)))
		w.appendOperands(values[:n])
		values = values[n:]
	}
	w.pending = slices.Delete(w.pending, 0, count)
}

func (w *writer) flushAll() { w.flush(len(w.pending)) }

// formOf returns the form of an instruction with count operands, of which the last are values.
func formOf(values []value, count int) (form interp.Form) {
	for i, v := range values {
		form = form.With(count-len(values)+i, v.source)
	}
	return form
}

func (w *writer) appendOperands(values []value) {
	for _, v := range values {
		if v.source == interp.Local {
			w.cells = append(w.cells, interp.LocalCell(v.local+v.kind.Slots()-1))
		} else if v.source == interp.Constant {
			for shift := 0; shift < 8*v.kind.Size(); shift += 8 * interp.CellSize {
				w.cells = append(w.cells, uint16(v.bits>>shift))
			}
		}
	}
}

// choose returns the best form that has a handler, and how many pending values must be flushed to use it.
func (w *writer) choose(in *instruction) (form interp.Form, flushed int) {
	beneath := max(len(w.pending)-in.operands, 0)
	if at := w.accumulator(); at < beneath && !in.keeps {
		flushed = at + 1
	}
	if in.alone {
		flushed = beneath
	}
	for first := beneath; ; first++ {
		if form = formOf(w.pending[first:], in.operands); w.table.Handler(in.op, form) != 0 {
			if first > beneath {
				flushed = first
			}
			break
		}
	}
	if in.store.kind != bytecode.Void && w.table.Handler(in.op, form|interp.ToLocal) != 0 {
		return form | interp.ToLocal, max(flushed, w.readers(in.store, beneath))
	}
	return form, flushed
}

var spills = [bytecode.NumKinds]interp.Spill{
	bytecode.Int: interp.SpillSlot, bytecode.Ref: interp.SpillSlot, bytecode.Long: interp.SpillLong, bytecode.Double: interp.SpillDouble,
}

// write appends an instruction with the rest of its header, and reports whether it has stored its result in in.store.
func (w *writer) write(in instruction, header ...uint16) (stored bool) {
	form, flushed := w.choose(&in)
	spill := interp.NoSpill
	if flushed > 0 && flushed <= len(w.pending)-in.operands && w.accumulator() == flushed-1 {
		spill = spills[w.pending[flushed-1].kind]
	}
	if spill != interp.NoSpill {
		w.flush(flushed - 1)
		w.pending = slices.Delete(w.pending, 0, 1)
	} else {
		w.flush(flushed)
	}

	handler := w.table.Handler(in.op, form)
	if in.unresolved {
		handler = w.table.Handler(interp.Resolve, 0)
	}
	w.last = len(w.cells)
	w.cells = append(append(w.cells, handler-uint16(spill)), header...)
	if in.pool {
		at := w.accumulator()
		state := interp.NewState(form, spill, at >= 0 && w.pending[at].kind == bytecode.Ref)
		w.cells[w.last+interp.CellState/interp.CellSize] = uint16(state | in.state)
	}
	beneath := max(len(w.pending)-in.operands, 0)
	w.appendOperands(w.pending[beneath:])
	w.pending = w.pending[:beneath]

	if stored = form&interp.ToLocal != 0; stored {
		w.appendOperands([]value{in.store})
	} else if in.result != bytecode.Void {
		w.push(value{source: interp.Accumulator, kind: in.result})
	}
	return stored
}

// splitArguments makes each of the top slots a value of its own that moves as an int, flushing what cannot be.
func (w *writer) splitArguments(slots int) {
	for i := len(w.pending) - 1; i >= 0 && slots > 0; i-- {
		v := w.pending[i]
		slots -= v.kind.Slots()
		if v.source == interp.Local && v.kind.Slots() == 2 {
			half := value{source: interp.Local, kind: bytecode.Int, local: v.local + 1}
			w.pending = slices.Replace(w.pending, i, i+1, half, half)
		} else if !v.movesAsInt() {
			w.flush(i + 1)
			return
		}
	}
}

// shuffle does a pop, dup or swap, where it can by rearranging the pending values alone.
func (w *writer) shuffle(op bytecode.Op) {
	pops, pushes := op.Signature()
	first, slots := len(w.pending), 0
	for first > 0 && slots < len(pops) {
		first--
		slots += w.pending[first].kind.Slots()
	}
	taken := w.pending[first:]
	duplicates := op == bytecode.Dup || op == bytecode.Dup2
	switch {
	case slots != len(pops):
	case pushes == "":
		w.pending = w.pending[:first]
		return
	case duplicates && w.accumulator() < first:
		w.pending = append(w.pending, taken...)
		return
	case duplicates: // the originals go to the machine stack, and the copies are where they were
		var copies [2]value
		n := copy(copies[:], taken)
		w.flushAll()
		w.pending = append(w.pending, copies[:n]...)
		return
	}
	w.write(instruction{op: interp.Operation(op), alone: true})
}
