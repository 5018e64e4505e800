package ssa

import "slices"

// trimStores removes a store that is overwritten before anything can see it, and the card mark of a store to an object
// that is new, or whose card has been marked, since the last safepoint. No later pass may add a safepoint or move a store.
func trimStores(f *Func, _ *Options) {
	marked := make([][]*Value, f.numBlocks) // by block: the objects that need no mark at its end
	for _, b := range f.Blocks {
		removeOverwrittenStores(b)
		var clean []*Value
		if len(b.Preds) == 1 {
			clean = slices.Clip(marked[b.Preds[0].ID])
		}
		for _, v := range b.Values {
			if v.Op.Has(Safepoint) {
				clean = nil
			}
			switch {
			case v.Op == OpNew, v.Op == OpNewBeside, v.Op == OpNewArray && v.Args[1].IsConst() && v.Args[1].Aux <= maxVirtualLength:
				clean = append(clean, v)
			case v.Op != OpStoreField && v.Op != OpStoreElement || v.Mem != Ref || v.Is(FlagNoBarrier):
			case slices.Contains(clean, v.Args[0]):
				v.Flags |= FlagNoBarrier
			case v.Op == OpStoreField && len(clean) < searchLimit:
				clean = append(clean, v.Args[0])
			}
		}
		marked[b.ID] = clean
	}
}

func removeOverwrittenStores(b *Block) {
	var buffer [8]*Value
	unseen, removed := buffer[:0], false
	for _, v := range b.Values {
		switch {
		case v.isStore() && !v.Is(FlagOrdered):
			if i := slices.IndexFunc(unseen, func(earlier *Value) bool { return sameLocation(earlier, v) }); i >= 0 {
				unseen[i].Remove()
				unseen[i], removed = v, true
			} else if len(unseen) < len(buffer) {
				unseen = append(unseen, v)
			}
		case v.State != nil && v.Op != OpCheckpoint || v.Is(FlagOrdered):
			unseen = unseen[:0]
		case v.Op.Has(Reads):
			unseen = slices.DeleteFunc(unseen, func(store *Value) bool { return store.Alias.Overlaps(v.Alias) })
		}
	}
	if removed {
		b.Compact()
	}
}
