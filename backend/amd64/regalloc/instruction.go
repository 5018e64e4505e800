package regalloc

import "slices"

// allocateInstruction places an instruction's operands and result, adding the moves that they need.
func (a *Allocator) allocateInstruction(in *Instruction) {
	in.Moves.Start, a.locked = int32(len(a.Moves)), 0
	a.releaseDead(a.now - 1)
	if in.Is(Catches) {
		a.saveForPad()
	}
	if in.Is(Calls) {
		a.passArguments(in)
	} else {
		a.placeInputs(in)
	}
	for i := range a.Temps(in) {
		r := a.takeRegister(General, Nowhere)
		a.Temps(in)[i].Place = r
		a.locked |= r.Mask()
	}
	if in.Result != NoValue && in.Place == Nowhere {
		in.Place = a.chooseResult(in)
	}
	if in.Is(Safepoint) {
		a.listRoots(in)
	}
	state := a.State(in)
	for i := range state {
		state[i].Place = a.placeOf(state[i].Value)
	}
	for r := range (in.Clobbers & a.taken).all {
		a.release(r)
	}
	if in.Result != NoValue {
		a.defineResult(in)
	}
	in.Moves.End = int32(len(a.Moves))
}

// releaseDead frees the registers of the values whose last use is no later than a position.
func (a *Allocator) releaseDead(at position) {
	for m := a.taken; m != 0; m &= m - 1 {
		if r := m.first(); a.lives[a.holds[r]].lastUse <= at {
			a.release(r)
		}
	}
}

func (a *Allocator) livesOn(v Value) bool { return a.lives[v].lastUse > a.now }

// saveForPad stores what the landing pad needs, since it is entered with nothing in registers.
func (a *Allocator) saveForPad() {
	for _, v := range a.blocks[a.block.Succs[1].Index].liveIn {
		if r := a.lives[v].register; r != Nowhere {
			a.save(r)
		}
	}
}

// passArguments stores what outlives a call, and moves its inputs to their registers all at once.
func (a *Allocator) passArguments(in *Instruction) {
	for r := range a.taken.all {
		if a.livesOn(a.holds[r]) {
			a.save(r)
		}
	}
	for _, o := range a.Inputs(in) {
		a.addPending(o.Value, a.placeOf(o.Value), o.Place)
	}
	a.flushPending()
	for r := range a.taken.all {
		a.release(r)
	}
}

func (a *Allocator) placeInputs(in *Instruction) {
	inputs := a.Inputs(in)
	a.placeFixed(in)
	if in.Is(InPlace) && in.Is(Commutes) && a.betterInPlace(inputs[1].Value, inputs[0].Value, in.Result) {
		inputs[0].Value, inputs[1].Value = inputs[1].Value, inputs[0].Value
	}
	for i := range inputs {
		if o := &inputs[i]; o.Place == Nowhere {
			o.Place = a.lives[o.Value].register
			a.locked |= o.Place.Mask()
		}
	}
	for i := range inputs {
		o := &inputs[i]
		switch {
		case o.Place != Nowhere:
		case i == 0 && in.Is(InPlace) && !a.worthLoading(o.Value): // chooseResult loads it
		case o.Flexible && !a.Values[o.Value].Constant && !a.worthLoading(o.Value):
			o.Place = a.placeOf(o.Value)
		default:
			o.Place = a.load(o.Value)
		}
		a.locked |= o.Place.Mask()
	}
}

// worthLoading reports whether v, which the instruction could take from the stack, is soon wanted again and there is room.
func (a *Allocator) worthLoading(v Value) bool {
	if a.Values[v].Constant || !a.livesOn(v) || a.bankOf(v)&^a.taken&^a.locked == 0 {
		return false
	}
	u := a.upcoming(v)
	for u != 0 && a.uses[u].at == a.now {
		u = a.uses[u].next
	}
	return u != 0 && a.uses[u].at < min(a.nextCall, a.end(a.block))
}

// betterInPlace reports whether the result had better replace x than y.
func (a *Allocator) betterInPlace(x, y, result Value) bool {
	score := func(v Value) int {
		switch r := a.lives[v].register; {
		case r == Nowhere:
			return 1
		case a.livesOn(v):
			return 0
		case r == a.wanted(result):
			return 3
		}
		return 2
	}
	return score(x) > score(y)
}

// placeFixed clears the registers that an instruction names, and copies its fixed inputs into them.
func (a *Allocator) placeFixed(in *Instruction) {
	written := in.Clobbers | in.Place.Mask()
	named, settled := written, Mask(0)
	for _, o := range a.Inputs(in) {
		named |= o.Place.Mask()
		if o.Place != Nowhere && a.lives[o.Value].register == o.Place {
			settled |= o.Place.Mask()
		}
	}
	a.locked = named
	for r := range (named & a.taken).all {
		v := a.holds[r]
		usedLoosely := slices.ContainsFunc(a.Inputs(in), func(o Operand) bool { return o.Value == v && o.Place == Nowhere })
		if !settled.has(r) || written.has(r) && (a.livesOn(v) || usedLoosely) {
			a.relocate(r)
		}
	}
	for _, o := range a.Inputs(in) {
		if o.Place != Nowhere && !settled.has(o.Place) {
			a.Moves = append(a.Moves, Move{Value: o.Value, From: a.placeOf(o.Value), To: o.Place})
		}
	}
}

// relocate moves the value in r, which is locked, to another register or to its slot. r keeps its contents.
func (a *Allocator) relocate(r Place) {
	v := a.holds[r]
	allowed, d := a.bankOf(v)&^a.locked, a.distance(v)
	if d >= pastCall && (d >= unneeded || a.clean.has(r)) || allowed == 0 || allowed&^a.taken == 0 && d >= a.distance(a.holds[a.victim(allowed)]) {
		a.save(r)
		a.release(r)
		return
	}
	to, clean := a.takeRegister(allowed, a.wanted(v)), a.clean.has(r)
	a.release(r)
	a.assign(v, to, clean)
	a.Moves = append(a.Moves, Move{Value: v, From: r, To: to})
}

// load brings v into a register, if it is not in one.
func (a *Allocator) load(v Value) Place {
	l := &a.lives[v]
	if l.register == Nowhere {
		r := a.takeRegister(a.bankOf(v), a.wanted(v))
		a.Moves = append(a.Moves, Move{Value: v, From: a.slotOf(v), To: r})
		a.assign(v, r, true)
	}
	return l.register
}

// wanted returns the register in which v would save a move, or Nowhere.
func (a *Allocator) wanted(v Value) Place {
	if loop := a.block.Loop; loop != nil && a.lives[v].start < a.start(loop.Header) && !a.Values[v].Constant {
		if r := a.blocks[loop.Header.Index].entry.find(v); r != Nowhere {
			return r
		}
	}
	for steps := 0; steps < 8 && v != NoValue; steps++ {
		l := &a.lives[v]
		if l.want != Nowhere {
			return l.want
		}
		v = l.partner
	}
	return Nowhere
}

// takeRegister returns a free register that is allowed and not locked, making one if there is none.
func (a *Allocator) takeRegister(allowed Mask, wanted Place) Place {
	allowed &^= a.locked
	if free := allowed &^ a.taken; free != 0 {
		return a.pick(free, wanted)
	}
	r := a.victim(allowed)
	a.save(r)
	a.release(r)
	return r
}

// pick chooses among free registers. It avoids those that the loop must refill before it repeats.
func (a *Allocator) pick(free Mask, wanted Place) Place {
	if free.has(wanted) {
		return wanted
	}
	if loop := a.block.Loop; loop != nil {
		if spare := free &^ a.blocks[loop.Header.Index].entry.taken; spare != 0 {
			free = spare
		}
	}
	return free.first()
}

// victim returns the register whose value can best be done without.
func (a *Allocator) victim(among Mask) Place {
	best, furthest := Nowhere, int32(-1)
	for r := range among.all {
		v := a.holds[r]
		d := a.distance(v)
		if a.clean.has(r) || a.Graph.Blocks[a.lives[v].block].Freq < a.block.Freq/2 {
			d += d / 2 // it needs no store here
		}
		if d > furthest {
			best, furthest = r, d
		}
	}
	return best
}

// chooseResult returns the register for a result. A value that dies here may still be in it.
func (a *Allocator) chooseResult(in *Instruction) Place {
	bank, wanted := a.bankOf(in.Result), a.wanted(in.Result)
	if in.Is(InPlace) {
		return a.chooseInPlace(in, bank, wanted)
	}
	var dying Mask
	if !in.Is(EarlyResult) {
		for r := range (a.taken & bank &^ in.Clobbers).all {
			if !a.livesOn(a.holds[r]) {
				dying |= r.Mask()
			}
		}
	}
	free := dying | bank&^a.taken&^a.locked
	switch {
	case free.has(wanted):
		return wanted
	case in.Is(PrefersFirst) && dying.has(a.Inputs(in)[0].Place):
		return a.Inputs(in)[0].Place
	case free != 0:
		return a.pick(free, Nowhere)
	}
	return a.takeRegister(bank, Nowhere)
}

// chooseInPlace returns a register that holds the first input and may be overwritten.
func (a *Allocator) chooseInPlace(in *Instruction, bank Mask, wanted Place) Place {
	first := &a.Inputs(in)[0]
	v, r := first.Value, first.Place
	shared := in.Is(EarlyResult) && slices.ContainsFunc(a.Inputs(in)[1:], func(o Operand) bool { return o.Value == v })
	if r.IsRegister() && !shared {
		if !a.livesOn(v) {
			return r
		}
		if r == wanted || bank&^a.taken&^a.locked == 0 {
			a.relocate(r)
			return r
		}
	}
	first.Place = a.takeRegister(bank, wanted)
	a.Moves = append(a.Moves, Move{Value: v, From: a.placeOf(v), To: first.Place})
	return first.Place
}

func (a *Allocator) defineResult(in *Instruction) {
	v := in.Result
	a.noteReference(v)
	l := &a.lives[v]
	if in.Place.IsSlot() {
		l.slot = in.Place
		return
	}
	a.release(in.Place)
	a.assign(v, in.Place, false)
	if l.partner != NoValue && a.wanted(l.partner) == Nowhere {
		a.lives[l.partner].want = in.Place // so that the phi's other arguments come here too
	}
}

// listRoots records where the references that outlive a safepoint are, and gives up the registers that it would spoil.
func (a *Allocator) listRoots(in *Instruction) {
	for r := range a.taken.all {
		if d := a.Values[a.holds[r]]; d.Kind > Float || d.Constant && d.Kind.isRoot() {
			a.save(r)
			a.release(r)
		}
	}
	in.Roots.Start = int32(len(a.Roots))
	live := a.references[:0]
	for _, v := range a.references {
		if !a.livesOn(v) {
			continue
		}
		live = append(live, v)
		l := &a.lives[v]
		root := Root{v, l.register, Nowhere}
		if l.register == Nowhere || a.clean.has(l.register) {
			root.Slot = a.slotOf(v)
		}
		a.Roots = append(a.Roots, root)
	}
	a.references, in.Roots.End = live, int32(len(a.Roots))
}
