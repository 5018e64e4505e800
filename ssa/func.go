package ssa

import "math"

// A Func is one compilation. [Func.Reset] keeps its storage for the next, so a compiler thread needs only one.
type Func struct {
	Name   string
	World  World
	Blocks []*Block // the entry first; in reverse postorder, with each loop's blocks together, after Analyze
	Loops  []*Loop  // set by Analyze; an outer loop comes before those inside it
	Scopes []Scope
	Params []Type // the compiled method's, the receiver first
	Result Type
	// OSR is true if the code is entered at a loop header from an interpreted frame, whose locals its OpParams read.
	OSR bool
	// Folded says that every value came through a Builder with all of its arguments known.
	Folded bool
	// Irreducible is set by Analyze if some cycle has two entries. Such a cycle is not a Loop.
	Irreducible bool
	// Remarks explains the compiler's decisions, if Explain is set.
	Remarks []Remark
	Explain bool

	numValues, numBlocks int
	constants            map[constantKey]*Value
	values               slab[Value]
	states               slab[State]
	pointers             slab[*Value]
	blocks               []*Block // every block made so far, with its slices, for reuse
	slots                []Slot
	stale                bool // whether a pass has left work for simplify
	late                 bool // whether simplify expands divisions, which hides what is known of their results
	cuts                 int  // counts the times that edges have been removed or threaded
	epoch                uint32
	scratch              scratch
}

// A Remark is one decision of the compiler, in plain words.
type Remark struct {
	Pos   Position
	Topic string // "inline", or the name of a pass
	Done  bool   // whether the optimisation was made
	Text  string
}

// Remark records a decision if f.Explain is set. Callers that format the text test that first.
func (f *Func) Remark(pos Position, topic string, done bool, text string) {
	if f.Explain {
		f.Remarks = append(f.Remarks, Remark{pos, topic, done, text})
	}
}

type constantKey struct {
	aux int64
	op  Op
	typ Type
}

// Reset empties f, leaving an entry block that jumps nowhere yet. Nothing taken from f before may be used again.
func (f *Func) Reset(name string, world World) {
	f.Name, f.World, f.Result, f.OSR, f.Irreducible, f.Remarks = name, world, Void, false, false, nil
	f.Blocks, f.Loops, f.Scopes, f.Params, f.slots = f.Blocks[:0], f.Loops[:0], f.Scopes[:0], f.Params[:0], f.slots[:0]
	f.numValues, f.numBlocks, f.late, f.stale, f.Folded = 0, 0, false, false, false
	if f.constants == nil {
		f.constants = map[constantKey]*Value{}
	}
	clear(f.constants)
	f.values.reset()
	f.states.reset()
	f.pointers.reset()
	entry := f.NewBlock()
	entry.SetIdom(nil)
	entry.Append(f.NewValue(OpJump, Void))
}

// Entry returns the first block, which holds only parameters, constants and a jump.
func (f *Func) Entry() *Block { return f.Blocks[0] }

// NumValues returns a bound on the IDs of f's values.
func (f *Func) NumValues() int { return f.numValues }

// NewBlock adds an empty block to f.
func (f *Func) NewBlock() *Block {
	if f.numBlocks == len(f.blocks) {
		f.blocks = append(f.blocks, new(Block))
	}
	b := f.blocks[f.numBlocks]
	*b = Block{
		ID: ID(f.numBlocks), Phis: b.Phis[:0], Values: b.Values[:0], Preds: b.Preds[:0], Succs: b.Succs[:0],
		Odds: b.Odds[:0], Cases: b.Cases[:0],
	}
	f.numBlocks++
	f.Blocks = append(f.Blocks, b)
	return b
}

// NewValue returns a value that is in no block yet. Calls, fences, atomics and monitors start with AliasAny.
func (f *Func) NewValue(op Op, t Type, args ...*Value) *Value {
	v := &f.values.take(1)[0]
	v.ID, v.Op, v.Type = ID(f.numValues), op, t
	f.numValues++
	if len(args) <= len(v.inline) {
		v.Args = v.inline[:len(args)]
	} else {
		v.Args = f.pointers.take(len(args))
	}
	copy(v.Args, args)
	v.Alias = defaultAlias(op)
	return v
}

// CloneValue returns a new value like v, in no block, with the same arguments and state.
func (f *Func) CloneValue(v *Value) *Value {
	w := f.NewValue(v.Op, v.Type, v.Args...)
	w.Mem, w.Cond, w.Reason, w.Flags, w.Alias, w.Pos = v.Mem, v.Cond, v.Reason, v.Flags, v.Alias, v.Pos
	w.Sym, w.Class, w.Aux, w.State = v.Sym, v.Class, v.Aux, v.State
	return w
}

// NewPhi adds a phi to b.
func (f *Func) NewPhi(b *Block, t Type, args ...*Value) *Value {
	phi := f.NewValue(OpPhi, t, args...)
	phi.Block = b
	b.Phis = append(b.Phis, phi)
	return phi
}

// NewParam adds an OpParam or OpHeldLock to the entry block.
func (f *Func) NewParam(op Op, t Type, index int) *Value {
	v := f.NewValue(op, t)
	v.Aux = int64(index)
	return f.Entry().InsertBeforeControl(v)
}

// Jump ends from with a jump to to. The caller gives each phi of to its argument.
func (f *Func) Jump(from, to *Block) {
	from.Append(f.NewValue(OpJump, Void))
	from.AddEdge(to, 1)
}

// SplitEdge puts a new block, which only jumps, on the edge from pred to succ. Neither end may be an op that throws or its pad.
func (f *Func) SplitEdge(pred, succ *Block) *Block {
	b := f.NewBlock()
	b.Append(f.NewValue(OpJump, Void)).Pos = pred.Control().Pos
	b.Preds, b.Succs, b.Odds = append(b.Preds, pred), append(b.Succs, succ), append(b.Odds, 1)
	i := pred.SuccIndex(succ)
	b.Freq = pred.Freq * pred.Odds[i]
	pred.Succs[i] = b
	succ.Preds[succ.PredIndex(pred)] = b
	return b
}

// constant returns the one value with the given op, type and contents.
func (f *Func) constant(op Op, t Type, aux int64) *Value {
	key := constantKey{aux, op, t}
	v := f.constants[key]
	if v != nil && v.Block != nil {
		return v
	}
	if v == nil {
		v = f.NewValue(op, t)
		if op == OpConst {
			v.Aux = aux
		} else {
			v.Sym = Symbol(aux)
		}
		f.constants[key] = v
	}
	return f.Entry().InsertBeforeControl(v)
}

// Const returns the constant of type t with the given bits.
func (f *Func) Const(t Type, bits int64) *Value {
	if t == Int || t == Float {
		bits = int64(int32(bits))
	}
	return f.constant(OpConst, t, bits)
}

// Int returns an Int constant.
func (f *Func) Int(n int32) *Value { return f.constant(OpConst, Int, int64(n)) }

// Long returns a Long constant.
func (f *Func) Long(n int64) *Value { return f.constant(OpConst, Long, n) }

// FloatConst returns x as a constant of type Float or Double.
func (f *Func) FloatConst(t Type, x float64) *Value {
	if t == Float {
		return f.Const(t, int64(math.Float32bits(float32(x))))
	}
	return f.Const(t, int64(math.Float64bits(x)))
}

// Null returns the null reference.
func (f *Func) Null() *Value { return f.constant(OpConst, Ref, 0) }

// ConstClass returns a class's link.
func (f *Func) ConstClass(class Symbol) *Value { return f.constant(OpConstClass, Int, int64(class)) }

// ConstObject returns a reference to an object of the given class.
func (f *Func) ConstObject(object, class Symbol) *Value {
	v := f.constant(OpConstObject, Ref, int64(object))
	v.Class, v.Flags = class, FlagNonNull|FlagExact
	return v
}

// A slab hands out zeroed pieces of large chunks, and takes them all back at once.
type slab[T any] struct {
	chunks [][]T
	next   int // the chunk to use when free runs out
	free   []T
}

const slabChunk = 512

func (s *slab[T]) take(n int) []T {
	if n > len(s.free) {
		if n > slabChunk {
			return make([]T, n)
		}
		if s.next == len(s.chunks) {
			s.chunks = append(s.chunks, make([]T, slabChunk))
		}
		s.free = s.chunks[s.next]
		s.next++
	}
	piece := s.free[:n:n]
	s.free = s.free[n:]
	return piece
}

func (s *slab[T]) reset() {
	for i, chunk := range s.chunks[:s.next] {
		if i == s.next-1 {
			chunk = chunk[:slabChunk-len(s.free)]
		}
		clear(chunk)
	}
	s.next, s.free = 0, nil
}

// Zeroed returns a slice of n zero elements, in list's storage if that is large enough.
func Zeroed[T any](list []T, n int) []T {
	if cap(list) < n {
		return make([]T, n, n+n/2)
	}
	list = list[:n]
	clear(list)
	return list
}
