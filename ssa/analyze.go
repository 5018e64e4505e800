package ssa

import "slices"

// A Loop is a natural loop: a header, and the blocks that it dominates and that lead back to it.
type Loop struct {
	Header *Block
	Parent *Loop
	Blocks []*Block // the header first, inner loops included; a part of Func.Blocks
	Depth  int      // 1 for an outermost loop
	Inner  bool     // whether it holds no other loop

	size, next int32   // while blocks are being ordered
	trips      float32 // runs of the header for each entry
}

// Contains reports whether b is in l or in a loop inside it.
func (l *Loop) Contains(b *Block) bool {
	inner := b.Loop
	for inner != nil && inner.Depth > l.Depth {
		inner = inner.Parent
	}
	return inner == l
}

// IsHeader reports whether b is the header of a loop.
func (b *Block) IsHeader() bool { return b.Loop != nil && b.Loop.Header == b }

// scratch is storage that the passes reuse from one function to the next.
type scratch struct {
	order, stack []*Block
	cursor       []int32
	live         []bool
	work, values []*Value
	loops        []*Loop
	escaper      escaper
	builder      Builder
}

// maxTrips bounds the estimate of how often a loop runs for each entry.
const maxTrips = 1e6

// Analyze drops unreachable blocks, orders the rest, and finds dominators, loops and frequencies.
// A pass that changes edges calls it before it returns.
func (f *Func) Analyze() {
	f.orderBlocks()
	f.findDominators()
	f.findLoops()
	f.groupLoops()
	f.findFrequencies()
}

// orderBlocks puts the reachable blocks in reverse postorder, in which a first successor comes before a second.
func (f *Func) orderBlocks() {
	s := &f.scratch
	s.cursor = Zeroed(s.cursor, f.numBlocks) // 0 if not seen, else 1 + the successors followed
	order, stack := s.order[:0], append(s.stack[:0], f.Entry())
	s.cursor[f.Entry().ID] = 1
	for len(stack) > 0 {
		b := stack[len(stack)-1]
		i := len(b.Succs) - int(s.cursor[b.ID])
		if i < 0 {
			order, stack = append(order, b), stack[:len(stack)-1]
			continue
		}
		s.cursor[b.ID]++
		if succ := b.Succs[i]; s.cursor[succ.ID] == 0 {
			s.cursor[succ.ID] = 1
			stack = append(stack, succ)
		}
	}
	for _, b := range f.Blocks {
		if s.cursor[b.ID] != 0 {
			continue
		}
		for _, succ := range b.Succs {
			if s.cursor[succ.ID] != 0 {
				succ.RemovePred(b)
			}
		}
	}
	slices.Reverse(order)
	for i, b := range order {
		b.Index, b.Loop, b.Idom = int32(i), nil, nil
	}
	f.Blocks, s.order, s.stack = order, f.Blocks, stack
}

// findDominators needs one sweep over forward edges unless the graph is irreducible.
func (f *Func) findDominators() {
	f.Entry().SetIdom(nil)
	for _, b := range f.Blocks[1:] {
		var idom *Block
		for _, pred := range b.Preds {
			if pred.Index >= b.Index {
				continue
			}
			if idom == nil {
				idom = pred
			} else {
				idom = CommonDominator(idom, pred)
			}
		}
		b.SetIdom(idom)
	}
	f.Irreducible = false
	for _, b := range f.Blocks {
		for _, succ := range b.Succs {
			if succ.Index <= b.Index && !succ.Dominates(b) {
				f.Irreducible = true
			}
		}
	}
	if f.Irreducible {
		f.iterateDominators()
	}
}

func (f *Func) iterateDominators() {
	for changed := true; changed; {
		changed = false
		for _, b := range f.Blocks[1:] {
			idom := b.Idom
			for _, pred := range b.Preds {
				for pred != idom {
					if pred.Index > idom.Index {
						pred = pred.Idom
					} else {
						idom = idom.Idom
					}
				}
			}
			changed = changed || idom != b.Idom
			b.Idom = idom
		}
	}
	for _, b := range f.Blocks[1:] {
		b.SetIdom(b.Idom)
	}
}

// findLoops walks back from each header's back edges, innermost loops first.
func (f *Func) findLoops() {
	f.Loops = f.Loops[:0]
	for _, header := range slices.Backward(f.Blocks) {
		stack := f.scratch.stack[:0]
		for _, pred := range header.Preds {
			if pred.Index >= header.Index && header.Dominates(pred) {
				stack = append(stack, pred)
			}
		}
		if len(stack) > 0 {
			f.scratch.stack = f.newLoop(header).collect(stack)
		}
	}
	slices.Reverse(f.Loops)
	for _, l := range f.Loops {
		if l.Depth = 1; l.Parent != nil {
			l.Depth = l.Parent.Depth + 1
		}
	}
}

func (f *Func) newLoop(header *Block) *Loop {
	if len(f.Loops) == len(f.scratch.loops) {
		f.scratch.loops = append(f.scratch.loops, new(Loop))
	}
	l := f.scratch.loops[len(f.Loops)]
	*l = Loop{Header: header, Inner: true, size: 1}
	header.Loop = l
	f.Loops = append(f.Loops, l)
	return l
}

// collect adds to l the blocks on the stack and all that lead to them. It returns the emptied stack.
func (l *Loop) collect(stack []*Block) []*Block {
	for len(stack) > 0 {
		b := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if b.Loop == nil {
			b.Loop = l
			l.size++
			stack = append(stack, b.Preds...)
			continue
		}
		outer := b.Loop
		for outer.Parent != nil {
			outer = outer.Parent
		}
		if outer != l {
			outer.Parent, l.Inner = l, false
			l.size += outer.size
			stack = append(stack, outer.Header.Preds...)
		}
	}
	return stack
}

// groupLoops moves the blocks of each loop together, which keeps the order topological.
func (f *Func) groupLoops() {
	if len(f.Loops) == 0 {
		return
	}
	order := Zeroed(f.scratch.order, len(f.Blocks))
	var top int32
	reserve := func(l *Loop, n int32) int32 {
		next := &top
		if l != nil {
			next = &l.next
		}
		*next += n
		return *next - n
	}
	for _, b := range f.Blocks {
		if l := b.Loop; b.IsHeader() {
			l.next = reserve(l.Parent, l.size)
			l.Blocks = order[l.next:][:l.size:l.size]
		}
		b.Index = reserve(b.Loop, 1)
		order[b.Index] = b
	}
	f.Blocks, f.scratch.order = order, f.Blocks
}

// findFrequencies finds each loop's trip count from the chance of leaving it, inner loops first.
func (f *Func) findFrequencies() {
	for _, l := range slices.Backward(f.Loops) {
		spread(l.Blocks)
		var leaving float32
		for _, b := range l.Blocks {
			for i, succ := range b.Succs {
				if !l.Contains(succ) {
					leaving += b.Freq * b.Odds[i]
				}
			}
		}
		l.trips = 1 / max(leaving, 1.0/maxTrips)
	}
	spread(f.Blocks)
}

// spread sets the frequencies of blocks, for one run of the first.
func spread(blocks []*Block) {
	for _, b := range blocks {
		b.Freq = 0
	}
	first, last := blocks[0], blocks[len(blocks)-1]
	first.Freq = 1
	for _, b := range blocks {
		if b != first && b.IsHeader() {
			b.Freq = min(b.Freq*b.Loop.trips, 1e20)
		}
		for i, succ := range b.Succs {
			if succ.Index > b.Index && succ.Index <= last.Index {
				succ.Freq += b.Freq * b.Odds[i]
			}
		}
	}
}
