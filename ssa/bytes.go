package ssa

import (
	"cmp"
	"slices"
	"sync"
)

// joinBytes makes one load of those that put a number together from neighbouring bytes of an array, and one store of
// those that take a number apart, in either order.
func joinBytes(f *Func, o *Options) {
	changed, uses := false, sync.OnceValue(f.countUses)
	for _, b := range f.Blocks {
		first := slices.IndexFunc(b.Values, isByteAccess)
		for i := len(b.Values) - 1; first >= 0 && i > first; i-- {
			j := joiner{cursor{f, new(Block), b.Values[i].Pos}, o, b.Values[:i+1], uses}
			if !j.load() && !j.store() {
				continue
			}
			for k, step := range j.block.Values {
				b.Insert(i+k, step)
			}
			changed = true
		}
	}
	if changed {
		f.RemoveDeadCode()
		f.stale = true
	}
}

func isByteAccess(v *Value) bool {
	return isElementAccess(v) && v.Mem == Byte && v.Aux == 0 && !v.Is(FlagOrdered)
}

// A joiner looks at the last of some values of a block. Its cursor collects what is to go before that one.
type joiner struct {
	cursor
	*Options
	values []*Value
	uses   func() []int32 // by value
}

// A placedByte is an access of the byte that lies at some shift in a number.
type placedByte struct {
	access *Value
	shift  int64
	signed bool // whether its sign fills the bits above it
}

// widestNumber is the most bytes that are joined.
const widestNumber = 8

// arrange sorts bytes by their shifts, and reports whether they make up a whole number in neighbouring elements.
func arrange(bytes []placedByte) (bigEndian, ok bool) {
	if n := len(bytes); n < 2 || n&(n-1) != 0 {
		return false, false
	}
	slices.SortFunc(bytes, func(x, y placedByte) int { return cmp.Compare(x.shift, y.shift) })
	base, first := splitOffset(bytes[0].access.Args[1])
	_, second := splitOffset(bytes[1].access.Args[1])
	step := second - first
	for i, p := range bytes {
		own, offset := splitOffset(p.access.Args[1])
		if p.access.Args[0] != bytes[0].access.Args[0] || own != base || offset != first+int64(i)*step || p.shift != 8*int64(i) ||
			p.signed && i < len(bytes)-1 {
			return false, false
		}
	}
	return step < 0, step == 1 || step == -1
}

// whole returns, in no block, an access to all of the arranged bytes.
func (j *joiner) whole(op Op, bytes []placedByte, bigEndian bool) *Value {
	lowest := bytes[0].access
	if bigEndian {
		lowest = bytes[len(bytes)-1].access
	}
	v := j.f.NewValue(op, Void, lowest.Args[0], j.with(OpAdd, j.op(OpZeroExtend, Long, lowest.Args[1]), j.ArrayBase))
	v.Mem, v.Alias, v.Flags = integerLane(len(bytes)), lowest.Alias, FlagOnHeap
	return v
}

// swapped reverses the low bytes of x, and extends their sign.
func (j *joiner) swapped(x *Value, bytes int) *Value {
	return j.with(OpShr, j.op(OpByteSwap, x.Type, x), int64(8*(x.Type.Size()-bytes)))
}

func (j *joiner) load() bool {
	v := j.values[len(j.values)-1]
	if v.Op != OpOr && v.Op != OpAdd && v.Op != OpXor || !v.Type.IsInteger() {
		return false
	}
	var buffer [widestNumber]placedByte
	bytes := loadedBytes(buffer[:0], v, 0)
	bigEndian, ok := arrange(bytes)
	if !ok || !j.areCurrent(bytes) || !j.ownsParts() {
		return false
	}
	x := j.add(j.whole(OpLoadRaw, bytes, bigEndian))
	if x.Type = x.Mem.Widened(); bigEndian {
		x = j.swapped(x, len(bytes))
	}
	if x = j.convert(v.Type, x); !bytes[len(bytes)-1].signed && len(bytes) < v.Type.Size() {
		x = j.with(OpAnd, x, 1<<(8*len(bytes))-1)
	}
	v.ReplaceWith(x)
	return true
}

// loadedBytes appends the bytes that v is the sum of. It returns nil if v has any other part.
func loadedBytes(bytes []placedByte, v *Value, depth int) []placedByte {
	if bytes == nil || len(bytes) == widestNumber || depth > widestNumber {
		return nil
	}
	if v.Op == OpOr || v.Op == OpAdd || v.Op == OpXor {
		return loadedBytes(loadedBytes(bytes, v.Args[0], depth+1), v.Args[1], depth+1)
	}
	p := placedByte{signed: true}
	if v.Op == OpShl && v.Args[1].IsConst() {
		p.shift, v = v.Args[1].Aux, v.Args[0]
	}
	for v.Op == OpAnd && v.Args[1].IsInt(0xff) || isWidenedInt(v) {
		p.signed, v = p.signed && v.Op != OpAnd, v.Args[0]
	}
	if p.access = v; v.Op != OpLoadElement || !isByteAccess(v) {
		return nil
	}
	return append(bytes, p)
}

// areCurrent reports whether the loads were done shortly before, and nothing may have changed the array since.
func (j *joiner) areCurrent(bytes []placedByte) bool {
	missing := len(bytes)
	for _, v := range slices.Backward(j.recent()) {
		if alias := v.Written(); alias != AliasNone && alias.Overlaps(bytes[0].access.Alias) {
			break
		}
		if slices.ContainsFunc(bytes, func(p placedByte) bool { return p.access == v }) {
			missing--
		}
	}
	return missing == 0
}

// countUses returns how often each value is an argument or is in a state.
func (f *Func) countUses() []int32 {
	uses := make([]int32, f.numValues)
	use := func(v *Value) { uses[v.ID]++ }
	for _, b := range f.Blocks {
		for _, v := range slices.Concat(b.Phis, b.Values) {
			for _, arg := range v.Args {
				use(arg)
			}
			v.State.EachValue(use)
		}
	}
	return uses
}

// ownsParts reports whether the bytes, and what is made of them on the way, serve only the last value. The joined load
// reads them again, so any other user might see what another thread has since overwritten. An earlier state does not
// count: if it is resumed, that load never runs.
func (j *joiner) ownsParts() bool {
	uses, own := j.uses(), map[*Value]int32{}
	var visit func(*Value)
	visit = func(v *Value) {
		for _, arg := range v.Args {
			if v.Op != OpLoadElement && !arg.IsConst() {
				own[arg]++
				visit(arg)
			}
		}
	}
	visit(j.values[len(j.values)-1])
	for _, v := range j.recent() {
		v.State.EachValue(func(held *Value) {
			if own[held] > 0 {
				own[held]++
			}
		})
	}
	for v, count := range own {
		if int(v.ID) >= len(uses) || uses[v.ID] != count {
			return false
		}
	}
	return true
}

// recent returns the values among which the loads of one number are sought.
func (j *joiner) recent() []*Value {
	const horizon = 12 * widestNumber
	return j.values[max(len(j.values)-horizon, 0):]
}

// storedByte returns the number that a store takes a byte from.
func storedByte(store *Value) (*Value, placedByte) {
	v, p := store.Args[2], placedByte{access: store}
	for v.Op == OpAnd && v.Args[1].IsInt(0xff) || v.Op == OpConvert && v.Type == Int && v.Args[0].Type == Long {
		v = v.Args[0]
	}
	if (v.Op == OpShr || v.Op == OpUShr) && v.Args[1].IsConst() {
		p.shift, v = v.Args[1].Aux, v.Args[0]
	}
	return v, p
}

// store joins a run of stores, between which nothing can look at the array.
func (j *joiner) store() bool {
	last := j.values[len(j.values)-1]
	if last.Op != OpStoreElement || !isByteAccess(last) {
		return false
	}
	number, _ := storedByte(last)
	bytes := make([]placedByte, 0, widestNumber)
	for _, v := range slices.Backward(j.values) {
		if !v.Op.Has(Reads | Writes | Keep | HasState) {
			continue
		}
		if v.Op != OpStoreElement || !isByteAccess(v) || len(bytes) == number.Type.Size() {
			break
		}
		source, p := storedByte(v)
		if source != number {
			break
		}
		bytes = append(bytes, p)
	}
	bigEndian, ok := arrange(bytes)
	if !ok {
		return false
	}
	v := j.whole(OpStoreRaw, bytes, bigEndian)
	if number = j.convert(v.Mem.Widened(), number); bigEndian {
		number = j.swapped(number, len(bytes))
	}
	v.Args = append(v.Args, number)
	j.add(v)
	for _, p := range bytes {
		p.access.Remove()
	}
	return true
}
