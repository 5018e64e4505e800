package regalloc

import (
	"slices"

	"cortado/ssa"
)

// A picture says what the registers hold. A live value that is in none of them is in its slot.
type picture struct {
	holds [numRegisters]Value
	taken Mask // the registers whose element of holds counts
	clean Mask // those whose value is known to be in its slot as well
}

// find returns the register that holds v, or Nowhere.
func (p *picture) find(v Value) Place {
	for r := range p.taken.all {
		if p.holds[r] == v {
			return r
		}
	}
	return Nowhere
}

// An Allocator allocates one Function after another, reusing its storage.
type Allocator struct {
	Function

	lives     []life
	blocks    []blockInfo
	uses      []use
	exposures []exposure
	slots     [2][]slot // of one word, and of a vector
	spare     Place     // a slot for breaking cycles of moves

	picture
	block      *ssa.Block
	now        position
	nextCall   position // in this block
	locked     Mask     // the registers that the current instruction needs
	references []Value  // the live references, and some that have died

	stamp      int32
	work       []int32
	candidates []candidate
	pending    []Move
}

// A slot is a piece of the frame that serves one value after another.
type slot struct {
	place Place
	until position
}

// Allocate fills in the places, moves and roots of the Function.
func (a *Allocator) Allocate() {
	a.prepare()
	a.findUses()
	a.findLiveSets()
	for _, b := range a.Graph.Blocks {
		if b.Loop != nil {
			a.findPressure(b)
		}
	}
	for _, b := range a.Graph.Blocks {
		a.allocateBlock(b)
	}
	for _, b := range a.Graph.Blocks {
		if len(b.Succs) == 1 && len(b.Succs[0].Preds) > 1 {
			a.joinEdge(b, b.Succs[0])
		}
	}
	a.placeStores()
}

func (a *Allocator) prepare() {
	a.lives = slices.Grow(a.lives[:0], len(a.Values))[:len(a.Values)]
	for i := range a.lives {
		a.lives[i] = life{register: Nowhere, slot: Nowhere, want: Nowhere, partner: NoValue}
	}
	n := len(a.Graph.Blocks)
	a.blocks = slices.Grow(a.blocks[:0], n)[:n]
	for i := range a.blocks {
		a.blocks[i] = blockInfo{liveIn: a.blocks[i].liveIn[:0], stamp: NoValue, firstCall: never}
	}
	a.uses, a.exposures = append(a.uses[:0], use{}), append(a.exposures[:0], exposure{block: -1})
	a.slots[0], a.slots[1], a.spare, a.taken, a.stamp = a.slots[0][:0], a.slots[1][:0], Nowhere, 0, 0
}

func (a *Allocator) allocateBlock(b *ssa.Block) {
	info, code := &a.blocks[b.Index], a.Blocks[b.Index]
	a.block, a.now, a.nextCall, a.locked = b, a.start(b), info.firstCall, 0
	a.enterBlock(b)
	info.entry = a.picture
	a.findLastUses(b)
	a.references = a.references[:0]
	for _, v := range info.liveIn {
		a.noteReference(v)
	}
	for _, phi := range b.Phis {
		a.noteReference(phi.ID)
	}
	for i := code.Start; i < code.End; i++ {
		if in := &a.Instructions[i]; !in.Is(Dropped) {
			a.now = before(i)
			a.allocateInstruction(in)
			if in.Is(Calls) {
				a.nextCall = a.findCall(Range{i + 1, code.End})
			}
		}
	}
	for r := range a.taken.all {
		if v := a.holds[r]; a.lives[v].lastUse != never {
			a.release(r)
		}
	}
	info.exit = a.picture
	a.eachLiveOut(b, func(v Value) { a.lives[v].lastUse = 0 })
}

func (a *Allocator) findCall(code Range) position {
	for i := code.Start; i < code.End; i++ {
		if a.Instructions[i].Is(Calls) {
			return before(i)
		}
	}
	return never
}

func (a *Allocator) noteReference(v Value) {
	if a.Values[v].Kind.isRoot() {
		a.references = append(a.references, v)
	}
}

func (a *Allocator) bankOf(v Value) Mask { return banks[a.Values[v].Kind.bank()] }

// assign records that the free register r holds v, which is in no other.
func (a *Allocator) assign(v Value, r Place, clean bool) {
	a.holds[r], a.lives[v].register = v, r
	a.taken |= r.Mask()
	if a.clean &^= r.Mask(); clean {
		a.clean |= r.Mask()
	}
}

// release forgets what r holds, if anything.
func (a *Allocator) release(r Place) {
	if a.taken.has(r) {
		a.lives[a.holds[r]].register = Nowhere
		a.taken &^= r.Mask()
	}
}

// placeOf returns where v is best read from now.
func (a *Allocator) placeOf(v Value) Place {
	if r := a.lives[v].register; r != Nowhere {
		return r
	}
	return a.slotOf(v)
}

// save makes sure that the value in r is in its slot as well.
func (a *Allocator) save(r Place) {
	if v := a.holds[r]; !a.clean.has(r) && !a.Values[v].Constant {
		a.store(v, r, a.block.Freq)
		a.clean |= r.Mask()
	}
}

func (a *Allocator) store(v Value, from Place, frequency float32) {
	a.lives[v].storeCost += frequency
	a.Moves = append(a.Moves, Move{Value: v, From: from, To: a.slotOf(v), tentative: true})
}

// slotOf returns v's slot, giving it one if need be. For a constant it returns Nowhere.
func (a *Allocator) slotOf(v Value) Place {
	if l := &a.lives[v]; l.slot == Nowhere && !a.Values[v].Constant {
		a.takeSlot(v, Nowhere)
	}
	return a.lives[v].slot
}

const (
	wordSize   = 8
	vectorSize = 32
)

// takeSlot gives v a slot that is free for its whole life: the preferred one, if that is.
func (a *Allocator) takeSlot(v Value, preferred Place) {
	l, pool, size := &a.lives[v], &a.slots[0], int32(wordSize)
	if a.Values[v].Kind > Float {
		pool, size = &a.slots[1], vectorSize
	}
	var found *slot
	for i := range *pool {
		if s := &(*pool)[i]; s.until < l.start && (found == nil || s.place == preferred) {
			if found = s; preferred == Nowhere {
				break
			}
		}
	}
	if found == nil {
		*pool = append(*pool, slot{place: a.growFrame(size)})
		found = &(*pool)[len(*pool)-1]
	}
	l.slot, found.until = found.place, l.end
}

func (a *Allocator) growFrame(size int32) Place {
	a.FrameSize += size
	return Slot(-a.FrameSize)
}

// placeStores chooses, for each value that has been stored, between its tentative stores and one at its definition.
func (a *Allocator) placeStores() {
	for i := range a.lives {
		if l := &a.lives[i]; l.storeCost > 0 {
			// One store is less code than several, so it wins unless it runs much more often.
			l.storeAtDef = l.storeCost >= 0.9*a.Graph.Blocks[l.block].Freq
		}
	}
	for i := range a.Roots {
		if r := &a.Roots[i]; a.lives[r.Value].storeAtDef {
			r.Slot = a.lives[r.Value].slot
		}
	}
}

// Needed reports whether one of the Function's Moves is to be emitted.
func (a *Allocator) Needed(m *Move) bool { return !m.tentative || !a.lives[m.Value].storeAtDef }

// StoreAfter returns the move that must follow an instruction, if any.
func (a *Allocator) StoreAfter(in *Instruction) (Move, bool) {
	if in.Result == NoValue || !a.lives[in.Result].storeAtDef || !in.Place.IsRegister() {
		return Move{}, false
	}
	return Move{Value: in.Result, From: in.Place, To: a.lives[in.Result].slot}, true
}

// StoreOfPhi returns the move that must start the block of a phi, if any.
func (a *Allocator) StoreOfPhi(phi *ssa.Value) (Move, bool) {
	l := &a.lives[phi.ID]
	if !l.storeAtDef {
		return Move{}, false
	}
	from := a.blocks[phi.Block.Index].entry.find(phi.ID)
	return Move{Value: phi.ID, From: from, To: l.slot}, from != Nowhere
}
