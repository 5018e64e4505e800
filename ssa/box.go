package ssa

import "slices"

// BoxCacheOffset is the offset of the slot by which an OpVirtual says that it is a box: the slot's value is OpBox's cache,
// from which deoptimisation must take the object if it is there. The other slot is the boxed number.
const BoxCacheOffset = 0

// BoxCacheLow is the number in the first element of a box cache.
const BoxCacheLow = -128

// BoxAux returns the Aux of an OpBox whose objects have the given size and field offset, and whose cache has the given length.
func BoxAux(size, offset uint8, cached int32) int64 {
	return int64(cached)<<16 | int64(size)<<8 | int64(offset)
}

func (v *Value) boxOffset() int64 { return int64(uint8(v.Aux)) }

// expandBoxes turns each box that escape analysis has left into a look in the cache, or else an allocation.
// It also drops the checkpoints that only escape analysis needed.
func expandBoxes(f *Func, _ *Options) {
	expanded, dropped := false, false
	for _, b := range f.Blocks {
		dropped = b.dropCheckpoints() || dropped
	}
	for i := 0; i < len(f.Blocks); i++ {
		b := f.Blocks[i]
		if at := slices.IndexFunc(b.Values, func(v *Value) bool { return v.Op == OpBox }); at >= 0 {
			f.expandBox(b, at)
			expanded = true
		}
	}
	if expanded {
		f.Analyze()
		f.stale = true
	}
	if dropped && !f.stale {
		f.RemoveDeadCode()
	}
}

func (f *Func) expandBox(b *Block, at int) {
	box := b.Values[at]
	number, cache := box.Args[0], box.Args[1]
	rest, cached, fresh := f.SplitBlock(b, at+1), f.NewBlock(), f.NewBlock()
	b.Values = b.Values[:at]
	add := func(to *Block, op Op, t Type, args ...*Value) *Value {
		v := to.Append(f.NewValue(op, t, args...))
		v.Pos = box.Pos
		return v
	}
	index := add(b, OpAdd, number.Type, number, f.Const(number.Type, -BoxCacheLow))
	add(b, OpIf, Void, index, f.Const(number.Type, box.Aux>>16)).Cond = Below
	b.AddEdge(cached, 0.5)
	b.AddEdge(fresh, 0.5)

	if index.Type == Long {
		index = add(cached, OpConvert, Int, index)
	}
	old := add(cached, OpLoadElement, Ref, cache, index)
	old.Mem, old.Class, old.Flags = Ref, box.Class, FlagNonNull|FlagExact
	f.Jump(cached, rest)

	object := add(fresh, OpNew, Ref)
	object.Sym, object.Class, object.Aux, object.Flags, object.State = box.Class, box.Class, int64(uint8(box.Aux>>8)), box.Flags, box.State
	store := add(fresh, OpStoreField, Void, object, number)
	store.Sym, store.Mem, store.Aux, store.Alias, store.Flags = box.Class, box.Mem, box.boxOffset(), box.Alias, FlagFinal
	f.Jump(fresh, rest)

	phi := f.NewPhi(rest, Ref, old, object)
	phi.Class, phi.Flags, phi.Pos = box.Class, FlagNonNull|FlagExact, box.Pos
	box.ReplaceWith(phi)
}
