package ssa

// A Builder appends values to blocks, and improves each as it comes: it folds, reuses an equal value, forwards a store to a load,
// and drops a check whose answer is known. The translator and the simplify pass both work through one.
//
// Blocks must come to it after their dominators, with Idom set. What it learns holds in the block where it learnt it and
// in all that this block dominates.
type Builder struct {
	Func  *Func
	Block *Block   // where values go; nil if control cannot get here
	Pos   Position // given to the values that it makes

	notes   []note // by value
	buckets []*Value
	facts   []fact
	memory  []cell   // what memory is known to hold here
	saved   [][]cell // by block: what it holds at the end
	cells   slab[cell]
	dirty   bool // whether memory differs from origin
	origin  []cell
}

// A note is what a Builder knows of one value.
type note struct {
	sameHash *Value
	bounds   Range
	bounded  bool
	fact     int32 // the newest; 0 for none
}

const (
	numBuckets = 1 << 10
	// searchLimit bounds every walk of a chain, so that compile time stays linear.
	searchLimit = 24
)

// Builder returns f's one builder, knowing nothing.
func (f *Func) Builder() *Builder {
	b := &f.scratch.builder
	b.Func, b.Block, b.Pos = f, nil, Position{}
	b.notes = Zeroed(b.notes, f.numValues)
	b.buckets = Zeroed(b.buckets, numBuckets)
	b.facts = append(b.facts[:0], fact{})
	b.memory, b.saved = b.memory[:0], Zeroed(b.saved, f.numBlocks)
	b.cells.reset()
	return b
}

// note returns a pointer that is good until the next call.
func (b *Builder) note(v *Value) *note {
	if int(v.ID) >= len(b.notes) {
		b.notes = append(b.notes, make([]note, b.Func.numValues+32-len(b.notes))...)
	}
	return &b.notes[v.ID]
}

// New returns a value at the builder's position, for the caller to complete and pass to Emit.
func (b *Builder) New(op Op, t Type, args ...*Value) *Value {
	v := b.Func.NewValue(op, t, args...)
	v.Pos = b.Pos
	return v
}

// Op emits an op that needs nothing but its arguments.
func (b *Builder) Op(op Op, t Type, args ...*Value) *Value { return b.Emit(b.New(op, t, args...)) }

// Binary emits an op whose type is that of x.
func (b *Builder) Binary(op Op, x, y *Value) *Value { return b.Op(op, x.Type, x, y) }

// With emits an op on x and a constant.
func (b *Builder) With(op Op, x *Value, n int64) *Value {
	t := x.Type
	if op >= OpShl && op <= OpRotate {
		t = Int
	}
	return b.Binary(op, x, b.Func.Const(t, n))
}

// Narrow returns x as storing it as t and loading it again would leave it.
func (b *Builder) Narrow(t Type, x *Value) *Value {
	switch t {
	case Boolean:
		return b.With(OpAnd, x, 0xff)
	case Byte, Char, Short:
		v := b.New(OpNarrow, Int, x)
		v.Mem = t
		return b.Emit(v)
	}
	return x
}

// Compare returns 1 if the test holds, else 0.
func (b *Builder) Compare(t Test) *Value {
	v := b.New(OpCompare, Int, t.X, t.Y)
	v.Cond = t.Cond
	return b.Emit(v)
}

// Select returns yes if the test holds, else no.
func (b *Builder) Select(t Test, yes, no *Value) *Value {
	v := b.New(OpSelect, yes.Type, t.X, t.Y, yes, no)
	v.Cond = t.Cond
	return b.Emit(v)
}

// Emit appends v, or finds a better value with the same result, and returns the one to use. It returns nil if v has no
// result and was not needed. A guard must go through [Builder.Guard] instead.
func (b *Builder) Emit(v *Value) *Value {
	if v.Op >= OpLoadRaw && v.Op <= OpFetchAdd && b.RefInfo(v.Args[0]).NonNull {
		v.Flags |= FlagOnHeap
	}
	switch {
	case v.IsVector():
		b.forget(v.Written())
		return b.Block.Append(v)
	case v.Op == OpLoadField && v.Args[0].Op == OpBox && v.Sym == v.Args[0].Class:
		return v.Args[0].Args[0]
	case v.Op >= OpLoadField && v.Op <= OpStoreElement && v.Alias != AliasNone && !v.Is(FlagOrdered):
		return b.access(v)
	case v.Op.Has(Writes|Keep|Unique) || v.Is(FlagOrdered) || v.Op.Has(Reads) && v.Alias != AliasNone:
		b.forgetAfter(v)
		return b.append(v)
	}
	if better := b.fold(v); better != nil {
		return better
	}
	return b.number(v)
}

func (b *Builder) append(v *Value) *Value {
	if v.Type.IsInteger() {
		bounds := b.infer(v)
		if bounds.Min == bounds.Max && v.Removable() {
			return b.Func.Const(v.Type, bounds.Min)
		}
		b.setRange(v, bounds)
	}
	return b.Block.Append(v)
}

// number returns an available value that equals v, or appends v.
func (b *Builder) number(v *Value) *Value {
	hash := uint64(v.Op) + uint64(v.Aux)<<8 + uint64(v.Sym)<<20
	for _, arg := range v.Args {
		hash = (hash + uint64(arg.ID)) * 0x9E3779B97F4A7C15
		hash ^= hash >> 29
	}
	bucket := &b.buckets[hash*0x9E3779B97F4A7C15>>54]
	for w, n := *bucket, 0; w != nil && n < searchLimit; w, n = b.notes[w.ID].sameHash, n+1 {
		if sameComputation(v, w) && w.Block.Dominates(b.Block) {
			return w
		}
	}
	result := b.append(v)
	if result == v {
		b.note(v).sameHash, *bucket = *bucket, v
	}
	return result
}

func sameComputation(v, w *Value) bool {
	if v.Op != w.Op || v.Type != w.Type || v.Aux != w.Aux || v.Sym != w.Sym || v.Mem != w.Mem || v.Cond != w.Cond {
		return false
	}
	for i, arg := range v.Args {
		if arg != w.Args[i] {
			return false
		}
	}
	return true
}

// Guard appends a guard for a test that [Builder.Decide] left open.
func (b *Builder) Guard(t Test, reason Reason, state *State) {
	v := b.New(OpGuard, Void, t.X, t.Y)
	v.Cond, v.Reason, v.State = t.Cond, reason, state
	b.Block.Append(v)
	b.Assume(t)
}

// End appends the current block's control, and leaves no current block.
func (b *Builder) End(control *Value) {
	b.forgetAfter(control)
	b.Block.Append(control)
	b.Suspend()
}

// Successor returns a new block that only from, which has ended, leads to.
func (b *Builder) Successor(from *Block, odds float32) *Block {
	block := b.Func.NewBlock()
	from.AddEdge(block, odds)
	block.SetIdom(from)
	block.Freq = from.Freq * odds
	b.save(block, b.memoryAfter(from))
	return block
}

// Branch ends the current block with a test that [Builder.Decide] left open, and returns the two ways on.
func (b *Builder) Branch(t Test, odds float32) (yes, no *Block) {
	from := b.Block
	v := b.New(OpIf, Void, t.X, t.Y)
	v.Cond = t.Cond
	b.End(v)
	yes, no = b.Successor(from, odds), b.Successor(from, 1-odds)
	b.Block = yes
	b.Assume(t)
	b.Block = no
	b.Assume(t.Not())
	b.Block = nil
	return yes, no
}

// Join ends each of some suspended blocks with a jump to a new one, which becomes current.
func (b *Builder) Join(preds []*Block) *Block {
	block, idom := b.Func.NewBlock(), preds[0]
	for _, pred := range preds {
		pred.Append(b.New(OpJump, Void))
		pred.AddEdge(block, 1)
		block.Freq += pred.Freq
		idom = CommonDominator(idom, pred)
	}
	block.SetIdom(idom)
	b.Block = block
	b.meet(preds, false)
	return block
}

// Phi returns the value that is each of the given ones on the matching edge into the current block.
func (b *Builder) Phi(args []*Value) *Value {
	for _, arg := range args[1:] {
		if arg != args[0] {
			phi := b.Func.NewPhi(b.Block, args[0].Type, args...)
			phi.Pos = b.Pos
			return b.describePhi(phi)
		}
	}
	return args[0]
}

// describePhi gives a phi what all of its arguments have in common, and returns it or an equal phi.
func (b *Builder) describePhi(phi *Value) *Value {
	block := b.Block
	for _, other := range block.Phis[:min(len(block.Phis), searchLimit)] {
		if other == phi {
			break
		}
		if sameComputation(phi, other) {
			return other
		}
	}
	switch {
	case phi.Type.IsInteger():
		bounds := Range{Min: fullRange(Long).Max, Max: fullRange(Long).Min}
		for i, arg := range phi.Args {
			b.Block = block.Preds[i]
			bounds = bounds.union(b.Range(arg))
		}
		b.setRange(phi, bounds)
	case phi.Type == Ref:
		b.describeRefPhi(phi)
	}
	b.Block = block
	return phi
}

func (b *Builder) describeRefPhi(phi *Value) {
	common, first := RefInfo{NonNull: true}, true
	for i, arg := range phi.Args {
		b.Block = phi.Block.Preds[i]
		info := b.RefInfo(arg)
		common.NonNull = common.NonNull && info.NonNull
		switch {
		case info.Null:
		case first:
			common.Class, common.Exact, first = info.Class, info.Exact, false
		case info.Class == common.Class:
			common.Exact = common.Exact && info.Exact
		default:
			common.Class, common.Exact = b.wider(common.Class, info.Class), false
		}
	}
	if common.NonNull {
		phi.Flags |= FlagNonNull
	}
	if common.Exact {
		phi.Flags |= FlagExact
	}
	if common.Exact || common.Class != 0 && !phi.Is(FlagExact) {
		phi.Class = common.Class
	}
}

// wider returns whichever class is a supertype of the other, or 0.
func (b *Builder) wider(x, y Symbol) Symbol {
	switch {
	case x == 0 || y == 0:
	case b.Func.World.IsSubclass(x, y):
		return y
	case b.Func.World.IsSubclass(y, x):
		return x
	}
	return 0
}
