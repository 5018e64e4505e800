package amd64

import (
	"errors"
	"math"

	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/masm"
	"cortado/backend/amd64/regalloc"
	"cortado/runtime/layout"
	"cortado/ssa"
)

// Options are the settings of one compilation.
type Options struct {
	Verify bool // check the register allocation
	// Listing, if not nil, receives each line of the annotated disassembly, with the value that it comes from or nil.
	Listing func(line string, v *ssa.Value)
	// Origin, if not nil, is told in order where the code of each value starts.
	Origin func(offset int, v *ssa.Value)
}

// The limits of a compiled method.
var (
	ErrFrameTooLarge = errors.New("the frame is too large")
	ErrTooManyScopes = errors.New("too many inlined positions")
)

// A Compiler serves one goroutine, and keeps its storage from one function to the next.
type Compiler struct {
	unit
	lowerer lowerer
	emitter emitter
}

// A unit is the function being compiled, as machine instructions.
type unit struct {
	regalloc.Allocator
	features masm.Features
	symbols  Symbols

	code      []instruction // one for each of the allocator's
	constants []*ssa.Value  // by ID
	patterns  []poolKey
	links     links

	outgoing    int32 // bytes of the frame that hold stack arguments for calls
	needsFrame  bool
	callsJava   bool
	wideVectors bool
}

// NewCompiler returns a compiler for a processor with the given features.
func NewCompiler(features masm.Features) *Compiler {
	c := new(Compiler)
	c.features = features
	c.lowerer.unit, c.emitter.unit = &c.unit, &c.unit
	c.emitter.Assembler = masm.New(features, &c.links)
	return c
}

// Compile generates code for an optimised function, which it changes. It returns an error for a function past its
// limits, and panics if the function is malformed or fails verification.
func (c *Compiler) Compile(f *ssa.Func, symbols Symbols, options Options) (*Output, error) {
	splitCriticalEdges(f)
	c.Reset(f)
	c.symbols, c.code, c.links = symbols, c.code[:0], c.links[:0]
	c.patterns = c.patterns[:0]
	c.outgoing, c.needsFrame, c.callsJava, c.wideVectors = 0, f.OSR, false, false
	c.lowerer.lower()
	c.Allocate()
	if options.Verify {
		if err := c.Check(); err != nil {
			panic(err)
		}
	}
	// Compiled code does not check the lock stack, so a frame is at least as large as the entries that it pushes.
	const header = 2 * layout.SlotSize
	c.outgoing = max(c.outgoing, int32(mostLocks(f)*int(layout.LockEntrySize))-header-c.FrameSize)
	if c.frameSize() >= layout.StackSlack {
		return nil, ErrFrameTooLarge
	}
	out := c.emitter.emit(&options)
	if len(out.Scopes) > math.MaxUint16 {
		return nil, ErrTooManyScopes
	}
	return out, nil
}

func (u *unit) frameSize() int32 { return u.FrameSize + u.outgoing }

// mostLocks returns how many monitors a function may hold at once.
func mostLocks(f *ssa.Func) (most int) {
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			held := 0
			for s := v.State; s != nil && v.Op == ssa.OpMonitorEnter; s = s.Parent {
				held += len(s.Locks())
			}
			most = max(most, held)
		}
	}
	return most
}

// splitCriticalEdges makes room for the moves between blocks. The layout leaves out the blocks that get none.
func splitCriticalEdges(f *ssa.Func) {
	count, trivial := len(f.Blocks), false
	for _, b := range f.Blocks {
		if len(b.Preds) == 1 {
			for _, phi := range b.Phis {
				phi.ReplaceWith(phi.Args[0])
				trivial = true
			}
		}
	}
	if trivial {
		f.RemoveDeadCode()
	}
	if f.SplitCriticalEdges(); len(f.Blocks) != count {
		f.Analyze()
	}
}

// links lists what the code names outside itself. An asm.Tag is a position in it, counted from one.
type links []Relocation

func (l *links) tag(kind RelocationKind, symbol ssa.Symbol) asm.Tag {
	*l = append(*l, Relocation{Kind: kind, Symbol: symbol})
	return asm.Tag(len(*l))
}

// Stub implements masm.Linker.
func (l *links) Stub(stub layout.Stub) asm.External {
	return asm.External{Tag: l.tag(RelocateStub, ssa.Symbol(stub))}
}

// Exit implements masm.Linker.
func (l *links) Exit(service layout.Service) asm.External {
	return asm.External{Tag: l.tag(RelocateExit, ssa.Symbol(service))}
}
