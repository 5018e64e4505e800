package translate

// The translator visits a method's blocks in an order that puts each after its forward predecessors, so all the ways into
// a block are known when its turn comes, but for a loop's back edges. A loop header gets a phi for each local that the loop
// assigns, and back edges fill those in.
//
// If control arrives in the middle of a loop, as at an on-stack replacement or in an irreducible graph, the rest of that trip is
// translated by itself first, and ends at the header like any other way in. So every loop of the result has one entry.

import (
	"slices"

	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
	"cortado/ssa"
)

// enterMethod puts the arguments in the current frame, takes the method's lock and goes to the first block.
func (t *Translator) enterMethod(args []*ssa.Value) {
	a, slot := t.a, 0
	for _, arg := range args {
		a.setLocal(slot, arg)
		slot += arg.Type.Slots()
	}
	if m := a.method; m.Access.Has(layout.AccSynchronized) {
		if m.IsStatic() {
			t.lock(t.mirror(m.Holder.Get()), 0)
		} else {
			t.lock(args[0], 0)
		}
	}
	t.goTo(0)
}

func (t *Translator) translateBody(a *activation) {
	waiting := func(e blockEntry) bool { return len(e.arrivals) > 0 }
	for !t.tooLarge() && slices.ContainsFunc(a.blocks, waiting) {
		t.translateBlocks(a.flow.order)
	}
}

func (t *Translator) translateBlocks(order []bytecode.BlockID) {
	a := t.a
	for i := 0; i < len(order) && !t.tooLarge(); i++ {
		id := order[i]
		if !a.flow.Blocks[id].LoopHeader {
			if t.merge(id) {
				t.translateBlock(id)
			}
			continue
		}
		body := order[i+1 : i+a.flow.loops[id].size]
		i += len(body)
		if slices.ContainsFunc(body, func(id bytecode.BlockID) bool { return len(a.blocks[id].arrivals) > 0 }) {
			t.translateBlocks(body)
		}
		for trip := 0; !t.tooLarge() && t.merge(id); trip++ {
			var trips float32
			if trip > maxExplodedTrips || !t.explodes(id, body) {
				trips = t.trips(id, body)
				t.openLoop(id, min(trips, maxTrips))
			}
			t.translateBlock(id)
			t.translateBlocks(body)
			if trips > maxTrips {
				a.scaleExits(a.blocks[id].header, trips/maxTrips)
			}
			a.blocks[id].header = nil
		}
	}
}

// goTo continues at bci with the current frame, and leaves no current block.
func (t *Translator) goTo(bci int) { t.arrive(t.snapshot(t.a, bci, t.a.stack())) }

// arrive continues at the start of a block with the given frame.
func (t *Translator) arrive(frame *ssa.State) {
	entry := &t.a.blocks[t.a.flow.BlockAt(int(frame.Pos.BCI))]
	model := entry.phis
	if entry.header == nil {
		if model = frame; len(entry.arrivals) > 0 {
			model = entry.arrivals[0].frame
		}
	}
	switch {
	case len(frame.Values) != len(model.Values) || frame.Elided != model.Elided: // they hold different locks
		t.deoptimize(ssa.ReasonNone, frame)
	case entry.header == nil:
		entry.arrivals = append(entry.arrivals, arrival{t.b.Suspend(), frame})
	default:
		t.closeLoop(entry, frame)
	}
}

// merge goes on from all the arrivals at a block, and reports whether there were any.
func (t *Translator) merge(id bytecode.BlockID) bool {
	a := t.a
	arrivals := a.blocks[id].arrivals
	a.blocks[id].arrivals = arrivals[:0]
	switch len(arrivals) {
	case 0:
		return false
	case 1:
		t.b.Resume(arrivals[0].block)
		a.restore(arrivals[0].frame)
		return true
	}
	blocks, args := make([]*ssa.Block, 0, 8), make([]*ssa.Value, 0, 8)
	for _, arrival := range arrivals {
		blocks = append(blocks, arrival.block)
	}
	frame := arrivals[0].frame
	t.b.Pos = frame.Pos
	t.b.Join(blocks)
	for slot, first := range frame.Values {
		if first == nil {
			continue
		}
		args = args[:0]
		for _, arrival := range arrivals {
			if v := arrival.frame.Values[slot]; v != nil && v.Type == first.Type {
				args = append(args, v)
			}
		}
		if frame.Values[slot] = nil; len(args) == len(arrivals) {
			frame.Values[slot] = t.b.Phi(args)
		}
	}
	if t.allocated {
		t.withState(ssa.OpCheckpoint, frame)
	}
	a.restore(frame)
	return true
}

// openLoop makes the current block a preheader, and starts the header.
func (t *Translator) openLoop(id bytecode.BlockID, trips float32) {
	a := t.a
	frame := t.snapshot(a, a.flow.Blocks[id].Start, a.stack())
	t.b.Pos = frame.Pos
	header := t.b.Join([]*ssa.Block{t.b.Suspend()})
	header.Freq *= trips
	t.b.EnterLoop()
	t.f.Folded = false
	for slot, v := range frame.Values {
		isLocal, isLock := slot < a.flow.MaxLocals, slot >= len(a.values)
		if v != nil && !isLock && (!isLocal || a.flow.loops[id].assigned.Has(slot)) {
			frame.Values[slot] = t.f.NewPhi(header, v.Type, v)
			frame.Values[slot].Pos = frame.Pos
		}
	}
	t.withState(ssa.OpCheckpoint, frame)
	a.restore(frame)
	a.blocks[id].header, a.blocks[id].phis = header, frame
}

// scaleExits multiplies the frequency of each way out of a loop that has just been translated. A loop that is taken to
// run less often than it does is still left as often as it is entered.
func (a *activation) scaleExits(header *ssa.Block, factor float32) {
	scale := func(b *ssa.Block) {
		if b.ID > header.ID {
			b.Freq = min(b.Freq*factor, header.Freq/maxTrips)
		}
	}
	for i := range a.blocks {
		for _, arrival := range a.blocks[i].arrivals {
			scale(arrival.block)
		}
	}
	for _, result := range a.returns {
		scale(result.block)
	}
}

// closeLoop ends the current block with a back edge.
func (t *Translator) closeLoop(entry *blockEntry, frame *ssa.State) {
	if !slices.Equal(frame.Locks(), entry.phis.Locks()) {
		t.deoptimize(ssa.ReasonNone, frame)
		return
	}
	t.jumpBack(entry.header, frame)
	for slot, phi := range entry.phis.Values {
		if phi != nil && phi.Op == ssa.OpPhi && phi.Block == entry.header {
			v := frame.Values[slot]
			if v == nil || v.Type != phi.Type { // the local only seemed live
				v = phi
			}
			phi.Args = append(phi.Args, v)
		}
	}
}

func (t *Translator) jumpBack(header *ssa.Block, frame *ssa.State) {
	t.withState(ssa.OpPoll, frame)
	latch := t.b.Block
	t.b.End(t.b.New(ssa.OpJump, ssa.Void))
	latch.AddEdge(header, 1)
}

// The number of times that a loop is taken to run for each entry.
const (
	usualTrips = 8
	maxTrips   = 100
)

// trips estimates how often a loop's header runs for each entry, from the counts of the branches that leave it.
func (t *Translator) trips(header bytecode.BlockID, body []bytecode.BlockID) float32 {
	f := t.a.flow
	var runs, exits int64
	count := func(id bytecode.BlockID) {
		in := bytecode.Decode(f.Code, f.Blocks[id].Last)
		if !in.Op.Conditional() {
			return
		}
		takenLeaves, nextLeaves := !f.InLoop(f.BlockAt(in.Target), header), !f.InLoop(f.BlockAt(in.Next), header)
		if takenLeaves == nextLeaves {
			return
		}
		leaving, staying := t.oracle.Branch(t.a.method, in.BCI)
		if nextLeaves {
			leaving, staying = staying, leaving
		}
		if exits += leaving; f.innermostLoop(id) == header {
			runs = max(runs, leaving+staying)
		}
	}
	count(header)
	for _, id := range body {
		count(id)
	}
	if runs == 0 {
		return usualTrips
	}
	return min(max(float32(runs)/max(float32(exits), 0.5), 1), 1/rare)
}

func (t *Translator) translateBlock(id bytecode.BlockID) {
	a := t.a
	block := &a.flow.Blocks[id]
	t.Bytes += block.End - block.Start
	for bci := block.Start; bci < block.End; bci = a.in.Next {
		a.in, a.operands, a.before, a.inCall = bytecode.Decode(a.flow.Code, bci), len(a.values), nil, nil
		t.b.Pos = ssa.Position{Scope: a.scope, BCI: uint16(bci)}
		t.instruction(a.in)
		if t.endIfDoomed(); t.b.Block == nil || t.tooLarge() {
			return
		}
	}
	t.goTo(block.End)
}

// endIfDoomed ends the current block if control cannot get to its end.
func (t *Translator) endIfDoomed() {
	if t.doomed != nil && t.b.Block != nil && t.doomed.Dominates(t.b.Block) {
		t.b.End(t.b.New(ssa.OpUnreachable, ssa.Void))
	}
}

// The odds of a way that is thought all but never to be taken, and the count from which a profile is believed.
const (
	rare        = 1e-5
	matureCount = 40
)

// branch translates a conditional branch, which is taken if the test holds.
func (t *Translator) branch(in bytecode.Instruction, test ssa.Test) {
	test, answer := t.b.Decide(test)
	switch {
	case answer == ssa.Yes || in.Target == in.Next:
		t.goTo(in.Target)
		return
	case answer == ssa.No:
		t.goTo(in.Next)
		return
	}
	taken, notTaken := t.oracle.Branch(t.a.method, in.BCI)
	often, seldom := in.Target, in.Next
	if taken < notTaken {
		test, often, seldom, taken, notTaken = test.Not(), seldom, often, notTaken, taken
	}
	if notTaken == 0 && taken >= matureCount && t.mayOmit(seldom) && !t.endsLoop(seldom) {
		t.b.Guard(test, ssa.ReasonUnreached, t.snapshot(t.a, seldom, t.a.stack()))
		t.goTo(often)
		return
	}
	odds := (float32(taken) + 0.5) / (float32(taken+notTaken) + 1)
	if taken == 0 {
		odds = t.guessOdds(often, seldom)
	}
	yes, no := t.b.Branch(test, min(odds, 1-rare))
	t.b.Resume(yes)
	t.goTo(often)
	t.b.Resume(no)
	t.goTo(seldom)
}

// mayOmit reports whether a way to bci that was never taken may be left to the interpreter.
func (t *Translator) mayOmit(bci int) bool {
	return t.oracle.Deoptimizations(t.a.method, bci, ssa.ReasonUnreached) == 0
}

// leavesLoop reports whether going to bci leaves the innermost loop of the current instruction.
func (t *Translator) leavesLoop(bci int) bool {
	f := t.a.flow
	header := f.innermostLoop(f.BlockAt(t.a.in.BCI))
	return header != bytecode.NoBlock && !f.InLoop(f.BlockAt(bci), header)
}

// endsLoop reports whether going to bci is the ordinary way out of a loop, which will be taken even if it has not been yet.
func (t *Translator) endsLoop(bci int) bool {
	a := t.a
	return t.leavesLoop(bci) && !t.throwsAt(bci) && (a.block().LoopHeader || a.in.Target <= a.in.BCI)
}

func (t *Translator) throwsAt(bci int) bool {
	f := t.a.flow
	return bytecode.Op(f.Code[f.Blocks[f.BlockAt(bci)].Last]) == bytecode.Athrow
}

// guessOdds returns the chance of going to one bci rather than another, at a branch that was never counted.
func (t *Translator) guessOdds(one, other int) float32 {
	weight := func(bci int) float32 {
		switch {
		case t.throwsAt(bci):
			return 0.01
		case t.leavesLoop(bci):
			return 1.0 / usualTrips
		}
		return 1
	}
	return weight(one) / (weight(one) + weight(other))
}

// switchOn translates a tableswitch or lookupswitch.
func (t *Translator) switchOn(in bytecode.Instruction, key *ssa.Value) {
	table := bytecode.DecodeSwitch(t.a.flow.Code, in.BCI)
	possible := t.b.Range(key)
	counts := t.oracle.Switch(t.a.method, in.BCI)
	if len(counts) != table.Count+1 {
		counts = make([]int64, table.Count+1)
	}
	from := t.b.Block
	targets, weights, total := []int{table.Default}, []int64{counts[0]}, counts[0]
	succs := map[int]int{table.Default: 0}
	for i := range table.Count {
		k, target := table.Case(i)
		if int64(k) < possible.Min || int64(k) > possible.Max {
			continue
		}
		if possible.Min == possible.Max {
			t.goTo(target)
			return
		}
		succ, seen := succs[target]
		if !seen {
			succ, succs[target] = len(targets), len(targets)
			targets, weights = append(targets, target), append(weights, 0)
		}
		weights[succ] += counts[i+1]
		total += counts[i+1]
		if succ != 0 {
			from.Cases = append(from.Cases, ssa.Case{Key: k, Succ: int32(succ), Odds: float32(counts[i+1])})
		}
	}
	if len(targets) == 1 {
		t.goTo(table.Default)
		return
	}
	t.endWithSwitch(key, targets, weights, total)
}

func (t *Translator) endWithSwitch(key *ssa.Value, targets []int, weights []int64, total int64) {
	const unseen = 0.1 // what a count of zero stands for
	from, sum := t.b.Block, float32(total)+unseen*float32(len(targets))
	for i := range from.Cases {
		from.Cases[i].Odds = (from.Cases[i].Odds + unseen) / sum
	}
	t.b.End(t.b.New(ssa.OpSwitch, ssa.Void, key))
	for i, target := range targets {
		t.b.Resume(t.b.Successor(from, (float32(weights[i])+unseen)/sum))
		if weights[i] == 0 && total >= matureCount*int64(len(targets)) && t.mayOmit(target) && (i == 0 || t.a.caller != nil) {
			t.deoptimize(ssa.ReasonUnreached, t.snapshot(t.a, target, t.a.stack()))
		} else {
			t.goTo(target)
		}
	}
}
