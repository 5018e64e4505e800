package regalloc

import (
	"cmp"
	"math/bits"
	"slices"

	"cortado/ssa"
)

// enterBlock chooses what the registers hold at the start of b.
func (a *Allocator) enterBlock(b *ssa.Block) {
	for r := range a.taken.all {
		a.release(r)
	}
	var pred *ssa.Block
	for _, p := range b.Preds {
		if p.Index < b.Index && (pred == nil || p.Freq > pred.Freq) {
			pred = p
		}
	}
	if pred == nil || b.IsLandingPad() {
		return
	}
	a.markLiveIn(b)
	exit := &a.blocks[pred.Index].exit
	for r := range exit.taken.all {
		if v := exit.holds[r]; a.lives[v].stamp == a.stamp {
			a.assign(v, r, exit.clean.has(r))
		}
	}
	switch {
	case b.IsHeader():
		a.enterLoop(b, pred)
	case len(b.Preds) > 1:
		a.enterMerge(b, pred)
	}
}

func (a *Allocator) markLiveIn(b *ssa.Block) {
	a.stamp++
	for _, v := range a.blocks[b.Index].liveIn {
		a.lives[v].stamp = a.stamp
	}
}

// enterMerge keeps what most runs arrive with, and puts each phi where its hottest argument is.
func (a *Allocator) enterMerge(b, hottest *ssa.Block) {
	for r := range a.taken.all {
		v := a.holds[r]
		var absent, dirty float32
		for _, p := range b.Preds {
			exit := &a.blocks[p.Index].exit
			switch there := exit.find(v); {
			case p.Index >= b.Index:
			case there == Nowhere:
				absent += p.Freq
			case !exit.clean.has(there):
				dirty += p.Freq
			}
		}
		if dirty > 0 {
			a.clean &^= r.Mask()
		}
		if absent > b.Freq/2 || absent > b.Freq/8 && a.distance(v) >= pastCall {
			a.release(r)
		}
	}
	edge, exit := b.PredIndex(hottest), &a.blocks[hottest.Index].exit
	for _, phi := range b.Phis {
		if r := exit.find(phi.Args[edge].ID); r != Nowhere && !a.taken.has(r) {
			a.assign(phi.ID, r, false)
		}
	}
	for _, phi := range b.Phis {
		if a.lives[phi.ID].register == Nowhere {
			a.placeMergedPhi(phi.ID, phi.Args[edge].ID)
		}
	}
}

// placeMergedPhi places a phi that cannot have the register of its hottest argument.
func (a *Allocator) placeMergedPhi(phi, arg Value) {
	bank, d := a.bankOf(phi), a.distance(phi)
	if bank&^a.taken == 0 {
		if r := a.victim(bank); a.distance(a.holds[r]) > d && a.lives[a.holds[r]].start < a.now {
			a.release(r)
		}
	}
	if free := bank &^ a.taken; free != 0 && (d < pastCall || a.lives[arg].slot == Nowhere) {
		a.assign(phi, a.pick(free, a.wanted(phi)), false)
	} else {
		a.takeSlot(phi, a.lives[arg].slot)
	}
}

// A candidate is a value that could stay in a register from one iteration of a loop to the next.
type candidate struct {
	value  Value
	from   Place // where it, or a phi's argument, is before the loop
	weight float32
}

// The most registers that a loop keeps free for the values that live within one iteration.
var mostTemporaries = [numBanks]int{5, 8}

// enterLoop gives the registers to the phis and invariants that the loop uses most.
func (a *Allocator) enterLoop(header, pred *ssa.Block) {
	pressure, horizon, calls := a.surveyLoop(header.Loop)
	edge, exit := header.PredIndex(pred), &a.blocks[pred.Index].exit
	var count [numBanks]int
	candidates := a.candidates[:0]
	for _, v := range a.blocks[header.Index].liveIn {
		count[a.Values[v].Kind.bank()]++
		if weight := a.weightBetween(v, horizon); weight >= header.Freq*coldShare || !calls && a.lives[v].register != Nowhere {
			candidates = append(candidates, candidate{v, a.lives[v].register, weight})
		}
	}
	for _, phi := range header.Phis {
		count[a.Values[phi.ID].Kind.bank()]++
		// A phi on the stack costs a store as well as a load.
		if weight := a.weightBetween(phi.ID, horizon); weight > 0 || !calls {
			candidates = append(candidates, candidate{phi.ID, exit.find(phi.Args[edge].ID), 2*weight + header.Freq/2})
		}
	}
	slices.SortStableFunc(candidates, func(x, y candidate) int { return cmp.Compare(y.weight, x.weight) })
	var kept [numBanks]int
	a.candidates = slices.DeleteFunc(candidates, func(c candidate) bool {
		bank := a.Values[c.value].Kind.bank()
		reserve := max(int(pressure[bank])-count[bank], 1)
		if c.weight >= header.Freq/4 {
			reserve = min(reserve, mostTemporaries[bank])
		}
		if kept[bank]+reserve >= bits.OnesCount32(uint32(banks[bank])) {
			return true
		}
		kept[bank]++
		return false
	})
	a.seatCandidates(exit)
	for _, phi := range header.Phis {
		if l := &a.lives[phi.ID]; l.register == Nowhere {
			a.takeSlot(phi.ID, a.lives[phi.Args[edge].ID].slot)
		} else {
			l.want = l.register
		}
	}
}

// surveyLoop returns the pressure in a loop's hot blocks, whether it is likely to call at all, and the position up to which a
// register that is filled at the header is of use: the first call if most iterations make one, else the end.
func (a *Allocator) surveyLoop(loop *ssa.Loop) (pressure [numBanks]int32, horizon position, calls bool) {
	var callFrequency float32
	horizon = never
	for _, b := range loop.Blocks {
		info := &a.blocks[b.Index]
		if b.Freq >= loop.Header.Freq/8 {
			pressure[0], pressure[1] = max(pressure[0], info.pressure[0]), max(pressure[1], info.pressure[1])
			horizon = min(horizon, info.firstCall)
		}
		if info.calls > 0 {
			callFrequency += b.Freq
		}
	}
	if horizon == never || callFrequency < loop.Header.Freq/2 {
		horizon = a.end(loop.Blocks[len(loop.Blocks)-1])
	}
	return pressure, horizon, callFrequency > loop.Header.Idom.Freq/4
}

// seatCandidates makes the chosen candidates the only values in registers, leaving each where it is if it can.
func (a *Allocator) seatCandidates(before *picture) {
	for r := range a.taken.all {
		a.release(r)
	}
	for _, c := range a.candidates {
		if c.from != Nowhere && !a.taken.has(c.from) {
			a.assign(c.value, c.from, a.lives[c.value].start < a.now && before.clean.has(c.from))
		}
	}
	for _, c := range a.candidates {
		if a.lives[c.value].register == Nowhere {
			free := a.bankOf(c.value) &^ a.taken
			last := Place(bits.Len32(uint32(free)) - 1) // far from the registers that instructions name
			a.assign(c.value, last, a.lives[c.value].start < a.now && c.from == Nowhere)
		}
	}
}
