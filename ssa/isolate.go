package ssa

import "slices"

// isolate makes the rare ways through a loop leave it, and come back by an outer loop. What they call or change then
// no longer keeps the common way from being hoisted or vectorised.
func isolate(f *Func, _ *Options) {
	const longLoop, largeLoop, rounds = 32, 120, 3
	for round, changed := 0, true; changed && round < rounds; round++ {
		changed = false
		f.copyLoops(func(loop *Loop) bool {
			n, ok := f.nestOf(loop)
			if !ok || !n.Inner || n.trips() < longLoop || n.size() > largeLoop || n.Header.Values[0].Op != OpCheckpoint ||
				!n.canCopy() || n.any(func(v *Value) bool { return isCall(v) && !n.isRare(v.Block) }) {
				return false
			}
			for _, b := range n.Blocks[1:] {
				if rare := n.hindrances(b); len(rare) > 0 {
					n.isolate(b, rare)
					f.Remark(n.Header.Values[0].Pos, "isolate", true, "moved a rare way out of the loop")
					changed = true
					return true
				}
			}
			return false
		})
	}
}

func (n *nest) isRare(b *Block) bool { return b.Freq < n.Header.Freq/48 }

// hindrances returns the predecessors of a block that every iteration passes, which end rare ways that masks could not
// stand for. Masks are better where they can, since a way may not stay as rare as the profile says.
func (n *nest) hindrances(merge *Block) []*Block {
	common := slices.IndexFunc(merge.Preds, func(pred *Block) bool { return !n.isRare(pred) })
	if len(merge.Preds) < 2 || common < 0 || !merge.Dominates(n.latch) {
		return nil
	}
	needsBranch := func(v *Value) bool {
		if v.Op == OpStoreElement && v.Mem != Ref {
			_, steady := n.strideOf(v.Args[1])
			return !steady
		}
		return v.Op.Has(Writes | Throws)
	}
	hinders := func(pred *Block) bool {
		for b := pred; n.isRare(b); b = b.Idom {
			if slices.ContainsFunc(b.Values, needsBranch) || len(b.Preds) > 1 && slices.ContainsFunc(b.Preds, func(way *Block) bool {
				return slices.ContainsFunc(way.Values, needsBranch)
			}) {
				return true
			}
		}
		return slices.ContainsFunc(merge.Phis, func(phi *Value) bool {
			usual, v := phi.Args[common], phi.Args[merge.PredIndex(pred)]
			isCarried := usual.Op == OpPhi && usual.Block == n.Header
			return isCarried && v != usual && !n.isInvariant(v) && (v.Op != OpAdd || v.Type.IsFloat() || !slices.Contains(v.Args, usual))
		})
	}
	return slices.DeleteFunc(slices.Clone(merge.Preds), func(pred *Block) bool {
		return !n.isRare(pred) || pred.Control().Op != OpJump || !hinders(pred)
	})
}

// isolate gives the rare predecessors of a block their own copy of the rest of the iteration.
func (n *nest) isolate(merge *Block, rare []*Block) {
	n.close()
	n.prepend(func(c *cursor) []*Value {
		phis := n.enclose(c)
		rest := cursor{n.f, n.f.NewBlock(), c.pos}
		for _, phi := range merge.Phis {
			n.f.NewPhi(rest.block, phi.Type)
		}
		for _, pred := range rare {
			for i, phi := range merge.Phis {
				rest.block.Phis[i].Args = append(rest.block.Phis[i].Args, phi.Args[merge.PredIndex(pred)])
			}
			pred.Redirect(merge, rest.block)
		}
		copier := n.copier()
		next := copier.from(merge, &rest, rest.block.Phis, everyWay)
		n.f.arrive(arrival{rest.block, next}, c.block)
		return phis
	})
}
