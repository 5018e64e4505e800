package translate

import (
	"bytes"
	"slices"

	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
)

// A flow is what is known of a method's bytecode, whatever it is inlined into.
type flow struct {
	*bytecode.Graph
	live     *bytecode.Liveness
	order    []bytecode.BlockID // the reachable blocks, each after its forward predecessors, and each loop's together
	loops    []loop             // by header; nil if there is no loop
	assigned bytecode.Bits      // the locals that the method stores to, if it has a loop
	calls    bool               // whether it has an invoke
	computes bool               // whether all its instructions pass onlyComputes
}

type loop struct {
	size     int // in blocks, inner loops included
	assigned bytecode.Bits
}

// maxFlows bounds the cache of flows.
const maxFlows = 1024

// flowOf analyses m, unless that was done for the same code. A record's place may be reused when classes are unloaded.
func (t *Translator) flowOf(m *layout.Method) *flow {
	code, handlers := m.Bytecode.Slice(), m.Handlers.Slice()
	method := bytecode.Method{
		MaxLocals: int(m.MaxLocals), MaxStack: int(m.MaxStack), Descriptor: m.Descriptor.Get().String(),
		Static: m.IsStatic(), Pool: &m.Holder.Get().Pool,
	}
	if f := t.flows[m]; f != nil && f.MaxLocals == method.MaxLocals && bytes.Equal(f.Code, code) && slices.Equal(f.Handlers, handlers) {
		method.Code, method.Handlers = f.Code, f.Handlers
		f.Method = method
		return f
	}
	method.Code, method.Handlers = slices.Clone(code), slices.Clone(handlers)
	f := newFlow(method)
	if len(t.flows) == maxFlows {
		clear(t.flows)
	}
	t.flows[m] = f
	return f
}

func newFlow(m bytecode.Method) *flow {
	f := &flow{Graph: bytecode.NewGraph(m)}
	f.live, f.order, f.computes = f.Liveness(), f.Order, true
	for in := range bytecode.Instructions(m.Code) {
		f.calls = f.calls || in.Op.Is(bytecode.Invokes)
		f.computes = f.computes && onlyComputes(in)
	}
	if f.HasLoops {
		f.measureLoops()
		f.groupLoops()
	}
	return f
}

// innermostLoop returns the header of the innermost loop that holds a block, which may be the block itself.
func (f *flow) innermostLoop(id bytecode.BlockID) bytecode.BlockID {
	if f.Blocks[id].LoopHeader {
		return id
	}
	return f.Blocks[id].Loop
}

func (f *flow) measureLoops() {
	f.loops, f.assigned = make([]loop, len(f.Blocks)), bytecode.NewBits(f.MaxLocals)
	stored := bytecode.NewBits(f.MaxLocals)
	for _, id := range f.Order {
		clear(stored)
		for bci := f.Blocks[id].Start; bci < f.Blocks[id].End; {
			in := bytecode.Decode(f.Code, bci)
			if bci = in.Next; in.Op.Is(bytecode.StoresLocal) || in.Op == bytecode.Iinc {
				stored.Add(int(in.Index))
				stored.Add(int(in.Index) + max(in.Op.Kind().Slots(), 1) - 1)
			}
		}
		f.assigned.Union(stored)
		for header := f.innermostLoop(id); header != bytecode.NoBlock; header = f.Blocks[header].Loop {
			l := &f.loops[header]
			if l.size++; l.assigned == nil {
				l.assigned = bytecode.NewBits(f.MaxLocals)
			}
			l.assigned.Union(stored)
		}
	}
}

func (f *flow) groupLoops() {
	f.order = make([]bytecode.BlockID, len(f.Order))
	next := make([]int, len(f.Blocks)+1) // by header + 1: where the loop's next block goes
	for _, id := range f.Order {
		outer := f.Blocks[id].Loop + 1
		f.order[next[outer]] = id
		next[id+1] = next[outer] + 1
		next[outer] += max(f.loops[id].size, 1)
	}
}

// locksAt returns how many monitors the bytecode has entered at the start of a block, and whether all paths agree.
func (f *flow) locksAt(target bytecode.BlockID) (locks int, balanced bool) {
	depths := make([]int, len(f.Blocks)) // one more than the count; 0 until the block is reached
	depths[0], balanced = 1, true
	reach := func(id bytecode.BlockID, depth int) {
		if depths[id] == 0 {
			depths[id] = depth
		}
		balanced = balanced && depths[id] == depth && depth > 0
	}
	for _, id := range f.Order {
		block, depth := &f.Blocks[id], depths[id]
		for _, row := range block.Handlers {
			reach(f.HandlerBlock(row), depth)
		}
		for bci := block.Start; bci < block.End; bci = bytecode.Next(f.Code, bci) {
			if op := bytecode.Op(f.Code[bci]); op == bytecode.Monitorenter {
				depth++
			} else if op == bytecode.Monitorexit {
				depth--
			}
		}
		for _, succ := range block.Successors {
			reach(succ, depth)
		}
	}
	return depths[target] - 1, balanced
}
