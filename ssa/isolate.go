package ssa

import "slices"

// isolate makes the rare ways through a loop leave it, and come back by an outer loop. What they call or change then
// no longer keeps the common way from being hoisted or vectorised.
func isolate(f *Func, _ *Options) {
	const longLoop, shortLatch = 32, 12
	f.copyLoops(func(loop *Loop) bool {
		n, ok := f.nestOf(loop)
		if !ok || !n.Inner || n.latch == nil || len(n.latch.Preds) < 2 || n.latch.IsHeader() || n.trips() < longLoop ||
			len(n.latch.Values) > shortLatch || n.latch.Control().Op != OpJump || n.Header.Values[0].Op != OpCheckpoint {
			return false
		}
		rare := slices.DeleteFunc(slices.Clone(n.latch.Preds), func(pred *Block) bool { return !n.isRare(pred) || !n.hinders(pred) })
		calls := slices.ContainsFunc(n.Blocks, func(b *Block) bool { return !n.isRare(b) && slices.ContainsFunc(b.Values, isCall) })
		if len(rare) == 0 || len(rare) == len(n.latch.Preds) || calls {
			return false
		}
		n.isolate(rare)
		f.Remark(n.Header.Values[0].Pos, "isolate", true, "moved the rare ways out of the loop")
		return true
	})
}

func (n *nest) isRare(b *Block) bool { return b.Freq < n.Header.Freq/48 }

// hinders reports whether the rare way to the latch that ends in pred does more than add to a total.
func (n *nest) hinders(pred *Block) bool {
	for b := pred; n.isRare(b); b = b.Idom {
		if len(b.Preds) > 1 || slices.ContainsFunc(b.Values, func(v *Value) bool { return v.Op.Has(Writes | Throws) }) {
			return pred.Control().Op == OpJump
		}
	}
	return pred.Control().Op == OpJump && slices.ContainsFunc(n.latch.Phis, func(phi *Value) bool {
		arg := phi.Args[n.latch.PredIndex(pred)]
		return arg.Type.IsFloat() && slices.ContainsFunc(phi.Args, func(other *Value) bool { return other != arg }) ||
			!n.isCarriedBy(arg, phi) && (arg.Op != OpAdd || !n.isCarriedBy(arg.Args[0], phi) && !n.isCarriedBy(arg.Args[1], phi))
	})
}

// isCarriedBy reports whether v is the phi of the header that takes next in the following iteration.
func (n *nest) isCarriedBy(v, next *Value) bool {
	return v.Op == OpPhi && v.Block == n.Header && n.next(v) == next
}

func (n *nest) isolate(rare []*Block) {
	f, copier := n.f, n.copier()
	n.prepend(func(c *cursor) []*Value {
		phis := c.join(arrival{c.block, n.starts()})
		outer := c.block
		for i, phi := range n.Header.Phis {
			phis[i].Class, phis[i].Flags, copier.values[phi.ID] = phi.Class, phi.Flags, phis[i]
		}
		c.add(f.CloneValue(n.Header.Values[0]))
		f.mapUses(outer.Values, copier.copyOf)
		clear(copier.values)

		latch := f.NewBlock()
		for _, phi := range n.latch.Phis {
			copier.values[phi.ID] = f.NewPhi(latch, phi.Type)
		}
		for _, pred := range rare {
			for i, phi := range n.latch.Phis {
				latch.Phis[i].Args = append(latch.Phis[i].Args, phi.Args[n.latch.PredIndex(pred)])
			}
			pred.Redirect(n.latch, latch)
		}
		for _, v := range n.latch.Values[:len(n.latch.Values)-1] {
			copier.values[v.ID] = latch.Append(f.CloneValue(v))
		}
		f.mapUses(latch.Values, copier.copyOf)
		next := make([]*Value, len(phis))
		for i, phi := range n.Header.Phis {
			next[i] = copier.copyOf(n.next(phi))
		}
		f.arrive(arrival{latch, next}, outer)
		return phis
	})
}
