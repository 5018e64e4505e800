package regalloc

import (
	"math"
	"slices"

	"cortado/ssa"
)

const never position = math.MaxInt32

// A life is what the allocator knows of one value.
type life struct {
	start, end position // bound the whole of it, in the order of the blocks
	lastUse    position // in the current block; never if it lives on. A stale figure is always in the past
	lastRead   position // the latest hot use that has been passed
	nextUse    int32    // in Allocator.uses; zero ends the list
	exposed    int32    // in Allocator.exposures
	block      int32    // that defines it
	stamp      int32

	register Place // now
	slot     Place
	want     Place // a register that would save a move
	partner  Value // a value whose register would

	storeCost  float32 // how often its tentative stores run
	storeAtDef bool
	used       bool
}

// A use is a place where a value is better in a register.
type use struct {
	at     position
	next   int32
	weight float32
}

// An exposure says that a value is live at the start of a block.
type exposure struct{ block, next int32 }

// A blockInfo is what the allocator knows of one block.
type blockInfo struct {
	liveIn      []Value // without its phis
	stamp       Value
	pressure    [numBanks]int32 // the most values that are live at once
	firstCall   position
	calls       int32
	entry, exit picture
}

// findUses walks the code backward. It drops what is unused, and lists each value's uses and the blocks that read it.
func (a *Allocator) findUses() {
	for _, b := range a.Graph.Blocks {
		for _, phi := range b.Phis {
			a.define(phi.ID, b, a.start(b))
			for _, arg := range phi.Args {
				a.lives[arg.ID].used = true
			}
		}
		for i := a.Blocks[b.Index].Start; i < a.Blocks[b.Index].End; i++ {
			if v := a.Instructions[i].Result; v != NoValue {
				a.define(v, b, before(i)+1)
			}
		}
	}
	for _, b := range slices.Backward(a.Graph.Blocks) {
		a.eachPhiArgument(b, func(phi, arg Value) {
			a.noteUse(arg, b, a.end(b)-1, b.Freq)
			a.lives[arg].partner = phi
		})
		for i := a.Blocks[b.Index].End - 1; i >= a.Blocks[b.Index].Start; i-- {
			a.noteInstruction(b, i)
		}
	}
}

func (a *Allocator) define(v Value, b *ssa.Block, at position) {
	l := &a.lives[v]
	l.block, l.start, l.end = b.Index, at, at
}

// eachPhiArgument visits what b passes to the phis of its successor.
func (a *Allocator) eachPhiArgument(b *ssa.Block, visit func(phi, arg Value)) {
	if len(b.Succs) != 1 || len(b.Succs[0].Phis) == 0 {
		return
	}
	edge := b.Succs[0].PredIndex(b)
	for _, phi := range b.Succs[0].Phis {
		visit(phi.ID, phi.Args[edge].ID)
	}
}

func (a *Allocator) noteInstruction(b *ssa.Block, i int32) {
	in := &a.Instructions[i]
	if in.Is(Dropped) && a.lives[in.Result].used {
		panic("regalloc: the result of a dropped instruction is used")
	}
	if in.Is(Dropped) || in.Is(Pure) && !a.lives[in.Result].used {
		*in = Instruction{Traits: Dropped, Result: NoValue, Place: Nowhere}
		return
	}
	if in.Is(Calls) {
		a.blocks[b.Index].firstCall = before(i)
		a.blocks[b.Index].calls++
	}
	for _, o := range a.State(in) {
		a.noteRead(o.Value, b, before(i)+1)
	}
	for n, o := range a.Inputs(in) {
		l, weight := &a.lives[o.Value], b.Freq
		if o.Flexible {
			weight /= 2
		}
		last := l.end <= before(i) && l.block == b.Index
		switch {
		case o.Place != Nowhere && banks[a.Values[o.Value].Kind.bank()].has(o.Place):
			l.want = o.Place
		case last && in.Is(InPlace|PrefersFirst) && n == 0:
			l.partner = in.Result
		}
		a.noteUse(o.Value, b, before(i), weight)
	}
}

func (a *Allocator) noteUse(v Value, b *ssa.Block, at position, weight float32) {
	if a.Values[v].Constant {
		return
	}
	a.noteRead(v, b, at)
	l := &a.lives[v]
	a.uses = append(a.uses, use{at, l.nextUse, weight})
	l.nextUse = int32(len(a.uses) - 1)
}

func (a *Allocator) noteRead(v Value, b *ssa.Block, at position) {
	l := &a.lives[v]
	l.used, l.end = true, max(l.end, at)
	if l.block != b.Index && a.exposures[l.exposed].block != b.Index {
		a.exposures = append(a.exposures, exposure{b.Index, l.exposed})
		l.exposed = int32(len(a.exposures) - 1)
	}
}

// findLiveSets follows each value back from the blocks that read it to the one that defines it.
func (a *Allocator) findLiveSets() {
	for i := range a.lives {
		v, l, work := Value(i), &a.lives[i], a.work[:0]
		for e := l.exposed; e != 0; e = a.exposures[e].next {
			work = append(work, a.exposures[e].block)
		}
		for len(work) > 0 {
			index := work[len(work)-1]
			work = work[:len(work)-1]
			info := &a.blocks[index]
			if info.stamp == v || index == l.block {
				continue
			}
			info.stamp, info.liveIn = v, append(info.liveIn, v)
			for _, pred := range a.Graph.Blocks[index].Preds {
				l.end = max(l.end, a.end(pred))
				work = append(work, pred.Index)
			}
		}
		a.work = work
	}
}

// eachLiveOut visits the values that are live at the end of b, some perhaps twice.
func (a *Allocator) eachLiveOut(b *ssa.Block, visit func(Value)) {
	for _, succ := range b.Succs {
		for _, v := range a.blocks[succ.Index].liveIn {
			visit(v)
		}
	}
	a.eachPhiArgument(b, func(_, arg Value) {
		if !a.Values[arg].Constant {
			visit(arg)
		}
	})
}

// findPressure counts, for a block in a loop, the most values of each bank that are live at once.
func (a *Allocator) findPressure(b *ssa.Block) {
	a.stamp++
	var live [numBanks]int32
	add := func(v Value) {
		if l := &a.lives[v]; l.stamp != a.stamp && !a.Values[v].Constant {
			l.stamp = a.stamp
			live[a.Values[v].Kind.bank()]++
		}
	}
	a.eachLiveOut(b, add)
	most := live
	for i := a.Blocks[b.Index].End - 1; i >= a.Blocks[b.Index].Start; i-- {
		in := &a.Instructions[i]
		if v := in.Result; v != NoValue && a.lives[v].stamp == a.stamp {
			live[a.Values[v].Kind.bank()]--
		}
		for _, o := range a.State(in) {
			add(o.Value)
		}
		var extra [numBanks]int32
		for _, o := range a.Inputs(in) {
			if add(o.Value); a.Values[o.Value].Constant {
				extra[a.Values[o.Value].Kind.bank()]++
			}
		}
		most[0], most[1] = max(most[0], live[0]+extra[0]+int32(in.Temps)), max(most[1], live[1]+extra[1])
	}
	a.blocks[b.Index].pressure = most
}

// findLastUses sets lastUse for every value that is live anywhere in b.
func (a *Allocator) findLastUses(b *ssa.Block) {
	for i := a.Blocks[b.Index].Start; i < a.Blocks[b.Index].End; i++ {
		in := &a.Instructions[i]
		for _, o := range a.Inputs(in) {
			a.lives[o.Value].lastUse = before(i)
		}
		at := before(i) + 1
		if in.Is(EarlyState) {
			at--
		}
		for _, o := range a.State(in) {
			a.lives[o.Value].lastUse = at
		}
	}
	a.eachLiveOut(b, func(v Value) { a.lives[v].lastUse = never })
}

// upcoming returns the first use of v that has not been passed, or zero.
func (a *Allocator) upcoming(v Value) int32 {
	l := &a.lives[v]
	for l.nextUse != 0 && a.uses[l.nextUse].at < a.now {
		if u := &a.uses[l.nextUse]; u.weight >= a.block.Freq*coldShare {
			l.lastRead = u.at
		}
		l.nextUse = a.uses[l.nextUse].next
	}
	return l.nextUse
}

// Code that runs less than this share as often as other code is cold beside it.
const coldShare = 1.0 / 32

// Distances beyond any in the code.
const (
	pastCall = 1 << 24
	pastLoop = 1 << 25
	unneeded = 1 << 27
)

// distance estimates how long it is until v is next wanted in a register.
func (a *Allocator) distance(v Value) int32 {
	if a.Values[v].Constant {
		return 2 * unneeded
	}
	u := a.upcoming(v)
	for skips := 8; u != 0 && skips > 0 && a.uses[u].weight < a.block.Freq*coldShare; skips-- {
		u = a.uses[u].next
	}
	d := int32(unneeded)
	if u != 0 {
		d = a.uses[u].at - a.now
	}
	if loop := a.block.Loop; loop != nil {
		start, end := a.start(loop.Header), a.end(loop.Blocks[len(loop.Blocks)-1])
		switch l := &a.lives[v]; {
		case d <= end-a.now:
		case l.start < start && l.lastRead > start:
			d = end - a.now + (l.lastRead-start)/2 // in the next iteration
		default:
			d += pastLoop
		}
	}
	if d > a.nextCall-a.now {
		d += pastCall
	}
	return d
}

// weightBetween returns how often v is used from now until a position.
func (a *Allocator) weightBetween(v Value, end position) (weight float32) {
	for u := a.upcoming(v); u != 0 && a.uses[u].at <= end; u = a.uses[u].next {
		weight += a.uses[u].weight
	}
	return weight
}
