package ssa

import "slices"

// A carrier keeps in phis a location that a loop both loads and stores, such as a parser's position, so that no iteration
// waits for the last one's store to come back from memory. The stores stay.
type carrier struct {
	*nest
	load  *Value   // one of the location's, which is safe anywhere in the loop and before it
	atEnd []*Value // by a block's position in the loop: what the location holds, or nil if that is unknown
}

// mostCarried bounds the locations of one loop, each of which wants a register.
const mostCarried = 5

// kills reports whether v may change a load's location, other than by storing to just that.
func kills(v, load *Value) bool {
	alias := v.Written()
	if alias == AliasNone || !alias.Overlaps(load.Alias) {
		return false
	}
	return !v.isStore() || v.Is(FlagOrdered) || !sameLocation(v, load) && mayOverlap(v, load)
}

func (v *Value) isPlainLoad() bool {
	return (v.Op == OpLoadField || v.Op == OpLoadStatic || v.Op == OpLoadElement) && !v.Is(FlagOrdered)
}

// isWorthCarrying reports whether most iterations load the location, and few lose track of it.
func (n *nest) isWorthCarrying(load *Value) bool {
	var loads, losses float32
	for _, b := range n.Blocks {
		for _, v := range b.Values {
			if kills(v, load) {
				losses += b.Freq
			} else if v.Op == load.Op && b.Loop == n.Loop && sameLocation(v, load) {
				loads += b.Freq
			}
		}
	}
	return loads > n.Header.Freq/2 && losses < n.Header.Freq/8
}

// carry replaces the loop's loads of a location, but for those that follow something that may change it.
func (n *nest) carry(load *Value) {
	c := carrier{n, load, make([]*Value, len(n.Blocks))}
	var phis []*Value
	for i, b := range n.Blocks {
		var known *Value
		if len(b.Preds) == 1 {
			known = c.atEnd[b.Preds[0].Index-n.Header.Index]
		} else {
			known = n.f.NewPhi(b, load.Type)
			known.Class, known.Pos = c.load.Class, c.load.Pos
			phis = append(phis, known)
		}
		c.atEnd[i] = c.forward(b, known)
	}
	for _, phi := range phis {
		for _, pred := range phi.Block.Preds {
			var v *Value
			if n.Contains(pred) {
				v = c.atEnd[pred.Index-n.Header.Index]
			}
			if v == nil {
				v = pred.InsertBeforeControl(n.f.CloneValue(c.load))
			}
			phi.Args = append(phi.Args, v)
		}
	}
}

// forward goes through a block, given what the location holds at its start, and returns what it holds at the end.
func (c *carrier) forward(b *Block, known *Value) *Value {
	for i := 0; i < len(b.Values); i++ {
		switch v := b.Values[i]; {
		case kills(v, c.load):
			known = nil
		case !v.isStore() && !v.isPlainLoad() || !sameLocation(v, c.load):
		case v.isStore():
			if known = v.Args[len(v.Args)-1]; v.Mem >= Boolean {
				known = b.Insert(i+1, c.f.asLoaded(known, v.Mem))
				known.Pos = v.Pos
			}
		case known == nil:
			known = v
		default:
			v.ReplaceWith(known)
		}
	}
	return known
}

// asLoaded returns, in no block, an Int as storing it as a small type and loading it again would leave it.
func (f *Func) asLoaded(x *Value, mem Type) *Value {
	if mem == Boolean {
		return f.NewValue(OpAnd, Int, x, f.Int(0xff))
	}
	v := f.NewValue(OpNarrow, Int, x)
	v.Mem = mem
	return v
}

// noteCarried records a load that could leave the loop if the loop did not write its class of memory.
func (h *hoister) noteCarried(v *Value) {
	const longLoop, mostTried = 4, 4 * mostCarried
	if !v.isPlainLoad() || v.Block.Loop != h.Loop || h.trips() < longLoop || h.carriers == mostCopiedLoops || len(h.carried) == mostCarried || len(h.tried) == mostTried ||
		slices.ContainsFunc(h.tried, func(other *Value) bool { return sameLocation(v, other) }) {
		return
	}
	if h.tried = append(h.tried, v); h.isWorthCarrying(v) && h.unpin(v) {
		h.carried = append(h.carried, h.f.CloneValue(v))
	}
}
