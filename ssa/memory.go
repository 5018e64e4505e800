package ssa

import "slices"

// A cell says what one location holds.
type cell struct {
	access *Value // a load or store of it
	value  *Value // not yet narrowed, if it came from a store
}

// maxCells bounds what is remembered. The oldest cell makes room, but those of new objects go last.
const maxCells = 56

// Suspend leaves the current block, which it returns, to be resumed or joined later.
func (b *Builder) Suspend() *Block {
	block := b.Block
	if b.dirty {
		b.origin = b.cells.take(len(b.memory))
		copy(b.origin, b.memory)
	}
	b.save(block, b.origin)
	b.Block, b.dirty = nil, false
	return block
}

// Resume makes a block current that was suspended, or made by Successor or Branch.
func (b *Builder) Resume(block *Block) {
	b.Block, b.origin, b.dirty = block, b.memoryAfter(block), false
	b.memory = append(b.memory[:0], b.origin...)
}

func (b *Builder) save(block *Block, cells []cell) {
	for int(block.ID) >= len(b.saved) {
		b.saved = append(b.saved, nil)
	}
	b.saved[block.ID] = cells
}

func (b *Builder) memoryAfter(block *Block) []cell {
	if int(block.ID) >= len(b.saved) {
		return nil
	}
	return b.saved[block.ID]
}

// meet keeps the locations that are known at the end of all preds. If their values differ and phis is set, it makes a phi.
func (b *Builder) meet(preds []*Block, phis bool) {
	b.origin = b.memoryAfter(preds[0])
	b.memory, b.dirty = b.memory[:0], len(preds) > 1
	if len(preds) == 1 {
		b.memory = append(b.memory, b.origin...)
		return
	}
	var buffer [4]*Value
	for _, c := range b.origin {
		values, same := append(buffer[:0], c.value), true
		for _, pred := range preds[1:] {
			other := findCell(b.memoryAfter(pred), c.access)
			if other == nil {
				break
			}
			values, same = append(values, other.value), same && other.value == c.value
		}
		switch {
		case len(values) < len(preds):
		case same:
			b.memory = append(b.memory, c)
		case phis && len(preds) <= len(buffer):
			b.memory = append(b.memory, cell{c.access, b.Phi(values)})
		}
	}
}

// EnterLoop forgets all that a loop whose body is not yet known might change.
func (b *Builder) EnterLoop() { b.forget(AliasAny) }

// forgetAfter drops what v may change. A call may be its receiver's constructor, which overwrites whatever was stored in the
// final fields of an object that escaped just before it.
func (b *Builder) forgetAfter(v *Value) {
	b.forget(v.Written())
	if v.Op == OpCall && len(v.Args) > 0 {
		b.dirty = true
		b.memory = slices.DeleteFunc(b.memory, func(c cell) bool { return c.access.Op == OpStoreField && c.access.Args[0] == v.Args[0] })
	}
}

// forget drops what is known of a class of memory. Final fields outlast all but a store to them.
func (b *Builder) forget(alias Alias) {
	if alias == AliasNone || len(b.memory) == 0 {
		return
	}
	b.dirty = true
	b.memory = slices.DeleteFunc(b.memory, func(c cell) bool {
		return c.access.Alias == alias || alias == AliasAny && !c.access.Is(FlagFinal)
	})
}

// isStore reports whether v stores to a field, a static or an element; the load of the same is the op before.
func (v *Value) isStore() bool {
	return v.Op == OpStoreField || v.Op == OpStoreStatic || v.Op == OpStoreElement
}

// address returns the arguments of an access that say where it is.
func (v *Value) address() []*Value {
	if v.isStore() {
		return v.Args[:len(v.Args)-1]
	}
	return v.Args
}

func sameLocation(v, w *Value) bool {
	return v.Alias == w.Alias && v.Aux == w.Aux && v.Sym == w.Sym && v.Mem == w.Mem && slices.Equal(v.address(), w.address())
}

func findCell(cells []cell, access *Value) *cell {
	for i := range cells {
		if c := &cells[i]; c.access.Alias == access.Alias && sameLocation(c.access, access) {
			return c
		}
	}
	return nil
}

// Stored returns what a field of an object is known to hold, or nil.
func (b *Builder) Stored(object *Value, alias Alias) *Value {
	for _, c := range b.memory {
		if c.access.Alias == alias && len(c.access.address()) == 1 && c.access.Args[0] == object {
			return c.value
		}
	}
	return nil
}

// access emits a load or store of a field, static or element.
func (b *Builder) access(v *Value) *Value {
	known, value := findCell(b.memory, v), v
	switch {
	case v.isStore():
		value = v.Args[len(v.Args)-1]
		if value.Op == OpNarrow && v.Mem.Size() <= value.Mem.Size() {
			value = value.Args[0]
			v.Args[len(v.Args)-1] = value
		}
		if known != nil && known.value == value {
			return nil
		}
		if value.IsNull() {
			v.Flags |= FlagNoBarrier
		}
		b.memory = slices.DeleteFunc(b.memory, func(c cell) bool { return mayOverlap(c.access, v) })
	case known != nil:
		return b.Narrow(v.Mem, known.value)
	}
	if len(b.memory) == maxCells {
		i := max(0, slices.IndexFunc(b.memory[:maxCells-8], func(c cell) bool { return !c.access.isStore() || c.access.Args[0].Op != OpNew }))
		b.memory = slices.Delete(b.memory, i, i+1)
	}
	b.memory, b.dirty = append(b.memory, cell{v, value}), true
	return b.append(v)
}

// mayOverlap reports whether two accesses of fields, statics or elements can touch the same bytes.
func mayOverlap(v, w *Value) bool {
	if !v.Alias.Overlaps(w.Alias) {
		return false
	}
	x, y := v.address(), w.address()
	if len(x) == 0 || len(x) != len(y) {
		return true
	}
	if distinctObjects(x[0], y[0]) {
		return false
	}
	if len(x) == 1 || v.Mem != w.Mem || v.Aux != w.Aux || v.Mem.IsVector() {
		return true
	}
	i, m := splitOffset(x[1])
	j, n := splitOffset(y[1])
	return i != j || m == n
}

// splitOffset writes an integer as base + offset, where the base of a constant is nil.
func splitOffset(v *Value) (base *Value, offset int64) {
	switch {
	case v.IsConst():
		return nil, v.Aux
	case v.Op == OpAdd && v.Args[1].IsConst():
		return v.Args[0], v.Args[1].Aux
	}
	return v, 0
}

// IsAllocation reports whether v makes an object.
func (v *Value) IsAllocation() bool { return v.Op == OpNew || v.Op == OpNewArray }

// distinctObjects reports whether two references are sure not to name one object.
func distinctObjects(x, y *Value) bool {
	if !x.IsAllocation() {
		x, y = y, x
	}
	if x.IsAllocation() {
		return x != y && (y.IsAllocation() || y.Op == OpParam || y.Op == OpConstObject)
	}
	return x != y && x.Op == OpConstObject && y.Op == OpConstObject
}
