package bytecode

import (
	"bytes"
	"errors"
	"maps"
	"math"
	"slices"
)

// Inlined is a method's code with a copy of each subroutine for each of its calls.
type Inlined struct {
	Code     []byte
	Handlers []Handler
	Origins  []Origin // one for each instruction copied, in order
}

// An Origin says where an instruction of inlined code came from.
type Origin struct{ BCI, Original uint16 }

// maxNesting limits the depth of subroutine calls; compilers nest them as deep as the source nests finally blocks.
const maxNesting = 64

var (
	errStrayRet  = errors.New("Register does not contain a return address")
	errRecursion = errors.New("Recursive or too deeply nested call to jsr entry")
)

// InlineSubroutines rewrites the code of m without jsr and ret, or returns nil if it has neither. It accepts any bytes.
//
// A jsr becomes aconst_null and a goto to a fresh copy of the blocks that the subroutine reaches and its callers do not.
// A ret becomes a goto to the instruction after the innermost open call whose subroutine starts by storing to ret's local.
// The result is ordinary code, and is safe once it has been verified as such.
func InlineSubroutines(m Method) (*Inlined, error) {
	if !bytes.Contains(m.Code, []byte{byte(Jsr)}) && !bytes.Contains(m.Code, []byte{byte(JsrW)}) {
		return nil, nil
	}
	if _, fault := Check(&m, nil); fault != nil {
		return nil, fault
	}
	for in := range Instructions(m.Code) {
		if in.Op != Jsr {
			continue
		}
		graph := NewGraph(m)
		inlined, err := inline(graph, false)
		if errors.Is(err, ErrTooFar) {
			return inline(graph, true)
		}
		return inlined, err
	}
	return nil, nil
}

// An activation is the method's body, or one call of a subroutine.
type activation struct {
	caller *activation
	depth  int
	entry  BlockID
	start  Label
	resume int               // the index after the jsr
	blocks map[BlockID]Label // its own copies
}

func (a *activation) find(id BlockID) (Label, bool) {
	for ; a != nil; a = a.caller {
		if label, ok := a.blocks[id]; ok {
			return label, true
		}
	}
	return 0, false
}

func (a *activation) isInside(subroutine BlockID) bool {
	return a.caller != nil && (a.entry == subroutine || a.caller.isInside(subroutine))
}

type inliner struct {
	Assembler
	graph   *Graph
	current *activation
	waiting []*activation
	origins []Origin
}

func inline(g *Graph, far bool) (*Inlined, error) {
	n := inliner{Assembler: Assembler{Far: far}, graph: g}
	n.waiting = []*activation{{start: n.NewLabel()}}
	for len(n.waiting) > 0 {
		n.current, n.waiting = n.waiting[0], n.waiting[1:]
		if err := n.copyActivation(); err != nil {
			return nil, err
		}
	}
	handlers, err := n.Finish()
	if err != nil {
		return nil, err
	}
	return &Inlined{n.Code, handlers, n.origins}, nil
}

// claim gives the current activation a block and those that it reaches, unless a caller has them.
func (n *inliner) claim(id BlockID) {
	if _, ok := n.current.find(id); ok {
		return
	}
	n.current.blocks[id] = n.NewLabel()
	block := &n.graph.Blocks[id]
	for _, row := range block.Handlers {
		n.claim(n.graph.HandlerBlock(row))
	}
	if Decode(n.graph.Code, block.Last).Op != Jsr {
		for _, to := range block.Successors {
			n.claim(to)
		}
	} else if block.End < len(n.graph.Code) {
		n.claim(id + 1)
	}
}

func (n *inliner) label(bci int) Label {
	label, _ := n.current.find(n.graph.BlockAt(bci))
	return label
}

func (n *inliner) copyActivation() error {
	a := n.current
	a.blocks = map[BlockID]Label{}
	n.claim(a.entry)
	order := slices.Sorted(maps.Keys(a.blocks))
	if n.Bind(a.start); len(order) == 0 || order[0] != a.entry {
		n.EmitBranch(Goto, n.label(n.graph.Blocks[a.entry].Start))
	}
	for _, id := range order {
		if err := n.copyBlock(id); err != nil {
			return err
		}
		if len(n.Code) > MaxCodeLength || len(n.catches) > math.MaxUint16 {
			return ErrTooLarge
		}
	}
	return nil
}

func (n *inliner) copyBlock(id BlockID) error {
	g, start := n.graph, n.current.blocks[id]
	block := &g.Blocks[id]
	n.Bind(start)
	var in Instruction
	for bci := block.Start; bci < block.End; bci = in.Next {
		in = Decode(g.Code, bci)
		n.origins = append(n.origins, Origin{uint16(len(n.Code)), uint16(bci)})
		if err := n.copyInstruction(in); err != nil {
			return err
		}
	}
	end := n.Here()
	for _, row := range block.Handlers {
		n.Catch(start, end, n.label(int(g.Handlers[row].Target)), g.Handlers[row].CatchType)
	}
	if _, follows := n.current.blocks[id+1]; follows || in.Op.Is(Stops) || in.Op == Jsr {
		return nil
	}
	return n.continueAt(n.current, block.End)
}

func (n *inliner) continueAt(a *activation, bci int) error {
	if bci == len(n.graph.Code) {
		return &Fault{bci - 1, "Falling off the end of the code"}
	}
	label, _ := a.find(n.graph.BlockAt(bci))
	n.EmitBranch(Goto, label)
	return nil
}

func (n *inliner) copyInstruction(in Instruction) error {
	code := n.graph.Code
	switch {
	case in.Op == Jsr:
		if n.current.depth == maxNesting || n.current.isInside(n.graph.BlockAt(in.Target)) {
			return errRecursion
		}
		call := &activation{caller: n.current, depth: n.current.depth + 1, entry: n.graph.BlockAt(in.Target), start: n.NewLabel(), resume: in.Next}
		n.waiting = append(n.waiting, call)
		n.Emit(AconstNull)
		n.EmitBranch(Goto, call.start)
	case in.Op == Ret:
		return n.copyRet(in.Index)
	case in.Op.Is(Branches):
		n.EmitBranch(in.Op, n.label(in.Target))
	case in.Op.Is(Switches):
		table := DecodeSwitch(code, in.BCI)
		keys, targets := make([]int32, table.Count), make([]Label, table.Count)
		for i := range keys {
			key, target := table.Case(i)
			keys[i], targets[i] = key, n.label(target)
		}
		n.EmitSwitch(keys, targets, n.label(table.Default))
	default:
		n.Code = append(n.Code, code[in.BCI:in.Next]...)
	}
	return nil
}

func (n *inliner) copyRet(local uint16) error {
	for a := n.current; a.caller != nil; a = a.caller {
		if first := Decode(n.graph.Code, n.graph.Blocks[a.entry].Start); first.Op != Pop && (first.Op != Astore || first.Index == local) {
			n.EmitLocal(Aload, local) // so that the verifier sees whether the address was overwritten
			n.Emit(Pop)
			return n.continueAt(a.caller, a.resume)
		}
	}
	return errStrayRet
}
