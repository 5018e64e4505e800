package ssa

// mostJoined is the most bytes that are allocated at once for several objects.
const mostJoined = 512

// joinAllocations has an instance's allocation take the room of the small objects that follow it before the next
// safepoint. Those then need no test and no slow path. No later pass may add a safepoint.
func joinAllocations(f *Func, o *Options) {
	for _, b := range f.Blocks {
		var first, last *Value
		var lastSize int64
		for _, v := range b.Values {
			if !v.Op.Has(Safepoint) {
				continue
			}
			switch size := joinableSize(v, o); {
			case size > 0 && first != nil && first.Aux+size <= mostJoined:
				first.Aux += size
				f.placeBeside(v, last, lastSize)
				last, lastSize = v, size
			case size > 0 && v.Op == OpNew:
				first, last, lastSize = v, v, size
			default:
				first = nil
			}
		}
	}
}

// joinableSize returns the size of an allocation whose failure no handler in this function would see, or else zero.
func joinableSize(v *Value, o *Options) int64 {
	const alignment = 8
	switch {
	case !v.IsAllocation() || v.State.Protected:
		return 0
	case v.Op == OpNew:
		return v.Aux
	case v.Args[0].Op == OpConstClass && v.Args[1].IsConst() && uint64(v.Args[1].Aux) <= mostJoined:
		return (o.ArrayBase + v.Args[1].Aux*int64(v.Mem.Size()) + alignment - 1) &^ (alignment - 1)
	}
	return 0
}

func (f *Func) placeBeside(v, neighbour *Value, distance int64) {
	f.Remark(v.Pos, "allocations", true, "allocated the object together with the one before it")
	length := int32(-1)
	if v.Op == OpNewArray {
		v.Sym, length = v.Args[0].Sym, int32(v.Args[1].Aux)
	}
	v.Op, v.Aux, v.State, v.Args = OpNewBeside, distance, nil, append(v.inline[:0], neighbour, f.Int(length))
}
