package ssa

import (
	"errors"
	"fmt"
	"slices"
)

// Verify checks the rules that hold between passes. The function must be analysed.
func (f *Func) Verify() error {
	c := checker{f: f, place: make([]int, f.numValues)}
	for _, b := range f.Blocks {
		for _, phi := range b.Phis {
			c.place[phi.ID] = 1
		}
		for i, v := range b.Values {
			c.place[v.ID] = 2 + i
		}
	}
	for i, b := range f.Blocks {
		if err := c.block(i, b); err != nil {
			return fmt.Errorf("b%d: %w", b.ID, err)
		}
	}
	for _, b := range f.Blocks {
		for _, v := range slices.Concat(b.Phis, b.Values) {
			if err := c.value(b, v); err != nil {
				return fmt.Errorf("b%d: v%d (%s): %w", b.ID, v.ID, v.Op, err)
			}
		}
	}
	return nil
}

type checker struct {
	f     *Func
	place []int // of each value in its block: 1 for a phi, then from 2; 0 if it is in none
}

func (c *checker) holds(b *Block) bool {
	return b != nil && int(b.Index) < len(c.f.Blocks) && c.f.Blocks[b.Index] == b
}

func (c *checker) block(index int, b *Block) error {
	switch {
	case int(b.Index) != index:
		return errors.New("the graph is not analysed")
	case len(b.Values) == 0:
		return errors.New("no control")
	case len(b.Odds) != len(b.Succs):
		return errors.New("odds do not match successors")
	case (index == 0) != (len(b.Preds) == 0):
		return errors.New("only the entry has no predecessors")
	}
	for i, succ := range b.Succs {
		if !c.holds(succ) || succ.PredIndex(b) < 0 || b.SuccIndex(succ) != i {
			return fmt.Errorf("bad edge to b%d", succ.ID)
		}
	}
	for i, pred := range b.Preds {
		if !c.holds(pred) || pred.SuccIndex(b) < 0 || b.PredIndex(pred) != i {
			return fmt.Errorf("bad edge from b%d", pred.ID)
		}
	}
	return checkControl(b)
}

func checkControl(b *Block) error {
	want := 0
	switch control := b.Control(); {
	case control.Op == OpJump:
		want = 1
	case control.Op == OpIf:
		want = 2
	case control.Op == OpSwitch:
		want = max(len(b.Succs), 1)
		for i, c := range b.Cases {
			if int(c.Succ) >= want || i > 0 && b.Cases[i-1].Key >= c.Key {
				return fmt.Errorf("bad case %d", c.Key)
			}
		}
	case control.Op.Has(Throws):
		want = 2
		if len(b.Succs) == 2 && (len(b.Succs[0].Preds) != 1 || len(b.Succs[1].Preds) != 1 || !b.Succs[1].IsLandingPad()) {
			return errors.New("an op that throws needs a successor and a landing pad of its own")
		}
	case !control.Op.Has(Ends):
		return fmt.Errorf("%s cannot end a block", control.Op)
	}
	if len(b.Succs) != want {
		return fmt.Errorf("%d successors, want %d", len(b.Succs), want)
	}
	return nil
}

func (c *checker) value(b *Block, v *Value) error {
	info := ops[v.Op]
	switch {
	case v.Block != b:
		return errors.New("it names another block")
	case v.Op <= OpCopy || v.Op == OpVirtual:
		return errors.New("it may not be in a block")
	case (v.Op == OpPhi) != (c.place[v.ID] == 1):
		return errors.New("phis and only phis belong in Block.Phis")
	case v.Op.Has(Ends) && v != b.Control():
		return errors.New("it is not last")
	case v.Op >= OpConst && v.Op <= OpHeldLock && b.Index != 0:
		return errors.New("it is not in the entry")
	case v.Op == OpException && (b.Values[0] != v || !b.Preds[0].Control().Op.Has(Throws)):
		return errors.New("it does not start a landing pad")
	case info.args != variadic && int(info.args) != len(v.Args), v.Op == OpPhi && len(v.Args) != len(b.Preds):
		return fmt.Errorf("%d arguments", len(v.Args))
	case v.Op.Has(HasState) != (v.State != nil):
		return errors.New("a state is missing or out of place")
	}
	for i, arg := range v.Args {
		at, place := b, c.place[v.ID]
		if v.Op == OpPhi {
			at, place = b.Preds[i], len(b.Preds[i].Values)+2
		}
		if err := c.use(arg, at, place); err != nil {
			return err
		}
	}
	var err error
	v.State.EachValue(func(w *Value) { err = errors.Join(err, c.use(w, b, c.place[v.ID])) })
	return errors.Join(err, checkTypes(v))
}

// use checks that v is available at a place in block b.
func (c *checker) use(v *Value, b *Block, place int) error {
	switch {
	case v == nil:
		return errors.New("a nil argument")
	case c.place[v.ID] == 0 || !c.holds(v.Block):
		return fmt.Errorf("v%d (%s) is in no block", v.ID, v.Op)
	case v.Type == Void:
		return fmt.Errorf("v%d has no result", v.ID)
	}
	available := v.Block.Dominates(b) && (v.Block != b || c.place[v.ID] < place)
	if v == v.Block.Control() {
		available = v.Block.Succs[0].Dominates(b)
	}
	if !available {
		return fmt.Errorf("v%d does not dominate its use", v.ID)
	}
	return nil
}

func checkTypes(v *Value) error {
	if v.Type.IsVector() || len(v.Args) > 0 && v.Args[len(v.Args)-1].Type.IsVector() {
		return nil
	}
	var buffer [5]Type
	for i, want := range argumentTypes(v, buffer[:0]) {
		if got := v.Args[i].Type; got != want && !got.IsVector() {
			return fmt.Errorf("argument %d is %s, want %s", i, got, want)
		}
	}
	if v.Op.Has(Reads) && v.Op < OpAddress && v.Type != v.Mem.Widened() && v.Type != Addr {
		return fmt.Errorf("a load of %s gives %s", v.Mem, v.Type)
	}
	return nil
}

// argumentTypes appends the types that v's first arguments must have.
func argumentTypes(v *Value, types []Type) []Type {
	t, stored := v.Type, v.Mem.Widened()
	switch op := v.Op; {
	case op >= OpShl && op <= OpRotate:
		return append(types, t, Int)
	case op == OpPhi, op >= OpAdd && op <= OpFMA, op == OpByteSwap:
		for range v.Args {
			types = append(types, t)
		}
		return types
	case op.Has(HasCond) && v.Cond >= Instance && v.Cond <= NotCastable:
		return append(types, Ref, Int)
	case op == OpSelect:
		return append(types, v.Args[0].Type, v.Args[0].Type, t, t)
	case op.Has(HasCond), op == OpCompare3:
		return append(types, v.Args[0].Type, v.Args[0].Type)
	}
	switch v.Op {
	case OpLoadField, OpArrayLength, OpLoadClass, OpMonitorEnter, OpMonitorExit, OpKeepAlive, OpThrow:
		return append(types, Ref)
	case OpZeroExtend, OpNarrow, OpSwitch, OpLoadRecord:
		return append(types, Int)
	case OpStoreField:
		return append(types, Ref, stored)
	case OpStoreStatic:
		return append(types, stored)
	case OpLoadElement:
		return append(types, Ref, Int)
	case OpStoreElement:
		return append(types, Ref, Int, stored)
	case OpLoadRaw, OpAddress:
		return append(types, Ref, Long)
	case OpStoreRaw, OpSwap, OpFetchAdd:
		return append(types, Ref, Long, stored)
	case OpCompareSwap:
		return append(types, Ref, Long, stored, stored)
	case OpArrayCopy:
		return append(types, Ref, Int, Ref, Int, Int)
	case OpNewArray:
		return append(types, Int, Int)
	}
	return types
}
