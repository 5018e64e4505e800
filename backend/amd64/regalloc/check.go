package regalloc

import (
	"fmt"

	"cortado/ssa"
)

// A checker follows values through the moves and instructions of one block, by name. Each block starts from the picture
// that the allocator claims for it, and must deliver the pictures of its successors, so no fixed point is needed.
type checker struct {
	*Allocator
	contents map[Place]Value
	problem  error
	where    int32 // the current instruction
}

// Check returns an error unless every instruction finds its operands where it was told to, and the collector is told of
// every reference that is read after a safepoint.
func (a *Allocator) Check() error {
	c := checker{Allocator: a, contents: map[Place]Value{}}
	for _, b := range a.Graph.Blocks {
		if c.checkBlock(b); c.problem != nil {
			return fmt.Errorf("register allocation, in b%d: %w", b.ID, c.problem)
		}
	}
	return nil
}

func (c *checker) expect(v Value, at Place) {
	if got, ok := c.contents[at]; c.problem == nil && (!ok || got != v) && (at != Nowhere || !c.Values[v].Constant) {
		c.problem = fmt.Errorf("at instruction %d, v%d is not in place %#x", c.where, v, at)
	}
}

// eachPromise visits the places where b's picture says that the values that live into it are.
func (c *checker) eachPromise(b *ssa.Block, visit func(Value, Place)) {
	entry := &c.blocks[b.Index].entry
	for _, v := range c.blocks[b.Index].liveIn {
		r := entry.find(v)
		if r != Nowhere {
			visit(v, r)
		}
		if r == Nowhere || entry.clean.has(r) || c.lives[v].storeAtDef {
			visit(v, c.lives[v].slot)
		}
	}
}

func (c *checker) placeOfPhi(phi *ssa.Value) Place {
	if r := c.blocks[phi.Block.Index].entry.find(phi.ID); r != Nowhere {
		return r
	}
	return c.lives[phi.ID].slot
}

func (c *checker) checkBlock(b *ssa.Block) {
	clear(c.contents)
	c.eachPromise(b, func(v Value, at Place) { c.contents[at] = v })
	for _, phi := range b.Phis {
		c.contents[c.placeOfPhi(phi)] = phi.ID
	}
	for _, phi := range b.Phis {
		if m, ok := c.StoreOfPhi(phi); ok {
			c.move(m)
		}
	}
	for c.where = c.Blocks[b.Index].Start; c.where < c.Blocks[b.Index].End; c.where++ {
		c.checkInstruction(b, &c.Instructions[c.where])
	}
	for _, succ := range b.Succs {
		c.eachPromise(succ, c.expect)
		for _, phi := range succ.Phis {
			c.expect(phi.Args[succ.PredIndex(b)].ID, c.placeOfPhi(phi))
		}
	}
}

func (c *checker) move(m Move) {
	c.expect(m.Value, m.From)
	if m.Swap {
		c.contents[m.From] = c.contents[m.To]
	}
	c.contents[m.To] = m.Value
}

func (c *checker) checkInstruction(b *ssa.Block, in *Instruction) {
	for i := in.Moves.Start; i < in.Moves.End; i++ {
		if c.Needed(&c.Moves[i]) {
			c.move(c.Moves[i])
		}
	}
	c.checkInputs(in)
	if in.Is(EarlyState) {
		c.expectAll(c.State(in))
	}
	if in.Is(Calls) {
		c.spoil(General | Floats)
	}
	c.spoil(in.Clobbers | in.Place.Mask())
	if in.Is(Safepoint) {
		c.collect(in)
	}
	if !in.Is(EarlyState) {
		c.expectAll(c.State(in))
	}
	if in.Is(Catches) {
		c.eachPromise(b.Succs[1], c.expect)
	}
	if in.Result != NoValue {
		c.contents[in.Place] = in.Result
	}
	if m, ok := c.StoreAfter(in); ok {
		c.move(m)
	}
}

func (c *checker) checkInputs(in *Instruction) {
	for _, temp := range c.Temps(in) {
		delete(c.contents, temp.Place)
	}
	c.expectAll(c.Inputs(in))
	for i, o := range c.Inputs(in) {
		replaced := i == 0 && in.Is(InPlace)
		if replaced && o.Place != in.Place || !replaced && in.Is(EarlyResult) && o.Place == in.Place ||
			!o.Flexible && !o.Place.IsRegister() {
			c.problem = fmt.Errorf("at instruction %d, v%d cannot be in place %#x", c.where, o.Value, o.Place)
		}
	}
}

func (c *checker) expectAll(operands []Operand) {
	for _, o := range operands {
		c.expect(o.Value, o.Place)
	}
}

func (c *checker) spoil(registers Mask) {
	for r := range registers.all {
		delete(c.contents, r)
	}
}

// collect forgets the references that the collector is not told of, and the vectors in registers.
func (c *checker) collect(in *Instruction) {
	roots := c.Roots[in.Roots.Start:in.Roots.End]
	each := func(visit func(Value, Place)) {
		for _, root := range roots {
			for _, at := range [...]Place{root.Register, root.Slot} {
				if at != Nowhere {
					visit(root.Value, at)
				}
			}
		}
	}
	each(c.expect)
	for at, v := range c.contents {
		if kind := c.Values[v].Kind; kind.isRoot() || kind > Float && at.IsRegister() {
			delete(c.contents, at)
		}
	}
	each(func(v Value, at Place) { c.contents[at] = v })
}
