package bytecode

import "slices"

// A BlockID is an index into Graph.Blocks.
type BlockID int32

// NoBlock is the absent block.
const NoBlock BlockID = -1

// A Block is a run of instructions that is entered only at its start and has the same exception handlers throughout.
type Block struct {
	Start, Last, End int       // its first instruction, its last, and the index after that
	Successors       []BlockID // the distinct normal successors; the one that it falls into comes first
	Handlers         []uint16  // the rows of the exception table that cover it, up to the first that catches everything
	Predecessors     int32     // the normal edges from reachable blocks; the method's entry counts as one
	Rank             int32     // its place in Graph.Order, or -1 if it is unreachable
	Loop             BlockID   // the header of the innermost loop around it, other than its own; or NoBlock
	LoopHeader       bool      // a normal or exceptional edge leads back to it
	Irreducible      bool      // it heads a loop that can also be entered elsewhere
	Catches          bool      // an exception handler starts here
}

// A Graph is a method's control flow.
type Graph struct {
	Method
	Blocks      []Block   // in bytecode order; the first is the entry
	Order       []BlockID // the reachable blocks in reverse postorder, exceptional edges included
	HasLoops    bool
	Irreducible bool // some loop has several entries

	blockAt []uint16
}

// NewGraph finds the basic blocks and loops of m, of which it reads only Code and Handlers.
func NewGraph(m Method) *Graph {
	g := &Graph{Method: m, blockAt: make([]uint16, len(m.Code))}
	g.split()
	g.connect()
	g.cover()
	g.findLoops()
	return g
}

// BlockAt returns the block that holds bci.
func (g *Graph) BlockAt(bci int) BlockID { return BlockID(g.blockAt[bci]) }

// HandlerBlock returns the block at which a row of the exception table continues.
func (g *Graph) HandlerBlock(row uint16) BlockID { return g.BlockAt(int(g.Handlers[row].Target)) }

// InLoop reports whether block belongs to the loop with the given header, or is that header.
func (g *Graph) InLoop(block, header BlockID) bool {
	for block != NoBlock && block != header {
		block = g.Blocks[block].Loop
	}
	return block == header
}

func (g *Graph) split() {
	starts := NewBits(len(g.Code) + 1)
	starts.Add(0)
	for bci := 0; bci < len(g.Code); {
		next := Next(g.Code, bci)
		if Op(g.Code[bci]).Is(Branches | Stops) {
			starts.Add(next)
			for target := range Decode(g.Code, bci).Targets(g.Code) {
				starts.Add(target)
			}
		}
		bci = next
	}
	for _, h := range g.Handlers {
		starts.Add(int(h.Start))
		starts.Add(int(h.End))
		starts.Add(int(h.Target))
	}
	g.Blocks = make([]Block, 0, starts.Count())
	for bci := 0; bci < len(g.Code); {
		if starts.Has(bci) {
			g.Blocks = append(g.Blocks, Block{Start: bci, Rank: -1, Loop: NoBlock})
		}
		id := len(g.Blocks) - 1
		block := &g.Blocks[id]
		block.Last, block.End = bci, Next(g.Code, bci)
		for ; bci < block.End; bci++ {
			g.blockAt[bci] = uint16(id)
		}
	}
}

func (g *Graph) connect() {
	edges := make([]BlockID, 0, 2*len(g.Blocks))
	seenFrom := make([]int, len(g.Blocks))
	for id := range g.Blocks {
		block, first := &g.Blocks[id], len(edges)
		add := func(bci int) {
			if to := g.BlockAt(bci); seenFrom[to] != id+1 {
				seenFrom[to] = id + 1
				edges = append(edges, to)
			}
		}
		last := Decode(g.Code, block.Last)
		if !last.Op.Is(Stops) && block.End < len(g.Code) {
			add(block.End)
		}
		for target := range last.Targets(g.Code) {
			add(target)
		}
		block.Successors = slices.Clip(edges[first:])
	}
}

// cover lists each block's handlers. Blocks between two range boundaries share one list.
func (g *Graph) cover() {
	if len(g.Handlers) == 0 {
		return
	}
	boundaries, waiting := NewBits(len(g.Code)+1), make([]uint16, len(g.Handlers))
	for row, h := range g.Handlers {
		boundaries.Add(int(h.Start))
		boundaries.Add(int(h.End))
		g.Blocks[g.HandlerBlock(uint16(row))].Catches = true
		waiting[row] = uint16(row)
	}
	slices.SortFunc(waiting, func(a, b uint16) int { return int(g.Handlers[a].Start) - int(g.Handlers[b].Start) })
	var active, rows []uint16
	for id := range g.Blocks {
		block := &g.Blocks[id]
		if boundaries.Has(block.Start) {
			for len(waiting) > 0 && int(g.Handlers[waiting[0]].Start) == block.Start {
				active, waiting = append(active, waiting[0]), waiting[1:]
			}
			active = slices.DeleteFunc(active, func(row uint16) bool { return int(g.Handlers[row].End) <= block.Start })
			slices.Sort(active)
			rows = active
			if last := slices.IndexFunc(rows, func(row uint16) bool { return g.Handlers[row].CatchType == 0 }); last >= 0 {
				rows = rows[:last+1]
			}
			rows = slices.Clip(slices.Clone(rows))
		}
		block.Handlers = rows
	}
}

// A loopFinder orders the blocks and nests their loops in one depth-first search. When the search meets a block
// on its current path, that block heads a loop; each block's chain of headers is kept sorted by depth on the path.
type loopFinder struct {
	*Graph
	depth []int32 // a block's depth while it is on the path, 0 before that and -1 after
}

func (g *Graph) findLoops() {
	f := loopFinder{g, make([]int32, len(g.Blocks))}
	g.Order = make([]BlockID, 0, len(g.Blocks))
	g.Blocks[0].Predecessors = 1
	f.visit(0, 1)
	slices.Reverse(g.Order)
	for rank, id := range g.Order {
		g.Blocks[id].Rank = int32(rank)
	}
}

func (f *loopFinder) visit(id BlockID, depth int32) {
	f.depth[id] = depth
	block := &f.Blocks[id]
	for _, row := range slices.Backward(block.Handlers) {
		f.follow(id, f.HandlerBlock(row))
	}
	for _, to := range slices.Backward(block.Successors) {
		f.Blocks[to].Predecessors++
		f.follow(id, to)
	}
	f.depth[id] = -1
	f.Order = append(f.Order, id)
}

func (f *loopFinder) follow(from, to BlockID) {
	header := to
	switch {
	case f.depth[to] == 0:
		f.visit(to, f.depth[from]+1)
		header = f.Blocks[to].Loop
	case f.depth[to] > 0:
		f.Blocks[to].LoopHeader, f.HasLoops = true, true
	default:
		for header = f.Blocks[to].Loop; header != NoBlock && f.depth[header] < 0; header = f.Blocks[header].Loop {
			f.Blocks[header].Irreducible, f.Irreducible = true, true
		}
	}
	f.nest(from, header)
}

// nest weaves header into the chain of loops around block.
func (f *loopFinder) nest(block, header BlockID) {
	for header != NoBlock && block != header {
		inner := f.Blocks[block].Loop
		if inner == NoBlock || f.depth[inner] < f.depth[header] {
			f.Blocks[block].Loop = header
			block, header = header, inner
		} else {
			block = inner
		}
	}
}
