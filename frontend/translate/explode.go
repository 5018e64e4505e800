package translate

import (
	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
	"cortado/ssa"
)

// Limits on translating a loop trip by trip.
const (
	maxExplodedTrips = 8
	explodedBytes    = 320 // of bytecode, for all the trips of a counted loop
)

// explodes reports whether the next trip of a loop, whose header is about to be translated, is best translated by itself:
// the header's test is known, and it ends the loop, counts a few trips, or follows a chain of new objects. What such a trip
// computes stays exact, so that a loop over a stream's stages or over variable arguments leaves nothing behind.
func (t *Translator) explodes(header bytecode.BlockID, body []bytecode.BlockID) bool {
	f := t.a.flow
	last := bytecode.Decode(f.Code, f.Blocks[header].Last)
	if !last.Op.Conditional() || t.f.NumValues() > hotBudget {
		return false
	}
	test, throughObject, known := t.probe(f.Blocks[header].Start, last)
	if !known {
		return false
	}
	next := last.Next
	switch t.b.Answer(test) {
	case ssa.Maybe:
		return false
	case ssa.Yes:
		next = last.Target
	}
	if !f.InLoop(f.BlockAt(next), header) {
		return true
	}
	size := 0
	for _, id := range body {
		if f.Blocks[id].LoopHeader {
			return false
		}
		size += f.Blocks[id].End - f.Blocks[id].Start
	}
	if throughObject && test.Y.Aux == 0 {
		return size <= explodedBytes/4
	}
	trips := max(test.X.Aux-test.Y.Aux, test.Y.Aux-test.X.Aux)
	return test.X.IsConst() && test.Y.IsConst() && test.X.Type == ssa.Int && trips <= maxExplodedTrips &&
		int(trips)*size <= explodedBytes && t.b.Block.Freq >= warmFrequency && (!f.calls || t.allocated)
}

// probe finds the test of a branch without emitting anything, if the code before it only reads what is known.
// It also reports whether that code reads a field of a new object.
func (t *Translator) probe(bci int, branch bytecode.Instruction) (test ssa.Test, throughObject, known bool) {
	a := t.a
	stack := make([]*ssa.Value, 0, 4)
	for bci < branch.BCI {
		in, top := bytecode.Decode(a.flow.Code, bci), len(stack)-1
		var v *ssa.Value
		switch bci = in.Next; {
		case in.Op == bytecode.Iload || in.Op == bytecode.Aload:
			v = a.values[in.Index]
		case in.Op.Is(bytecode.Constant) && in.Op.Kind().OnStack() == bytecode.Int:
			v = t.f.Int(in.Value)
		case top < 0:
		case in.Op == bytecode.Arraylength && stack[top].Op == ssa.OpNewArray:
			v, stack = stack[top].Args[1], stack[:top]
		case in.Op == bytecode.Getfield && stack[top].Op == ssa.OpNew:
			v, stack, throughObject = t.storedField(stack[top], t.oracle.Field(a.method, in)), stack[:top], true
		}
		if v == nil {
			return test, false, false
		}
		stack = append(stack, v)
	}
	if pops, _ := branch.Effect(nil); len(stack) != pops || branch.Op == bytecode.IfAcmpeq || branch.Op == bytecode.IfAcmpne {
		return test, false, false
	}
	depth := len(a.values)
	a.values = append(a.values, stack...)
	test = t.branchTest(branch.Op)
	a.values = a.values[:depth]
	return test, throughObject, true
}

func (t *Translator) storedField(object *ssa.Value, field *layout.Field) *ssa.Value {
	if field == nil || field.Kind != bytecode.Int && field.Kind != bytecode.Ref {
		return nil
	}
	return t.b.Stored(object, t.aliasOf(field))
}
