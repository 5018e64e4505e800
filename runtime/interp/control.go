package interp

import (
	"cortado/backend/amd64/interp"
	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
)

// control translates a branch, a switch or a return.
func (t *translator) control() {
	switch op := t.in.Op; {
	case op.Is(bytecode.Returns):
		t.leave()
	case op.Is(bytecode.Switches):
		t.switchOn()
	case op.Conditional():
		if pops, _ := op.Signature(); len(pops) == 1 {
			t.push(value{source: interp.Constant, kind: bytecode.Int})
		}
		t.branch(interp.IfInt)
	case t.in.Target > t.in.BCI:
		t.jumpForwards(t.in.Target)
	default:
		t.jumpBack(interp.GotoBack, t.in.Target)
	}
}

func (t *translator) leave() {
	if t.locks {
		op := interp.EndLocks
		if t.method.Access.Has(layout.AccSynchronized) {
			op++
		}
		t.write(instruction{op: op, keeps: true}, uint16(t.in.BCI))
	}
	result := t.method.Result
	t.write(instruction{op: interp.Return.OfKind(result), operands: min(result.Slots(), 1)})
}

func low(word uint32) uint16  { return uint16(word) }
func high(word uint32) uint16 { return uint16(word >> 16) }

// link makes the operand at an offset in the last instruction lead to a bytecode. If that is not ahead of the current one, it
// goes by way of a GotoBack, so that every loop counts and polls.
func (t *translator) link(offset, target int) {
	if target <= t.in.BCI {
		target = ^target
	}
	t.jumps = append(t.jumps, jump{t.last + offset/interp.CellSize, target})
}

func (t *translator) jumpForwards(target int) {
	t.write(instruction{op: interp.Goto, alone: true}, 0, 0)
	t.link(interp.CellTarget, target)
}

func (t *translator) jumpBack(op interp.Operation, target int, increment ...uint16) {
	profile := uint32(t.method.Profile.ID())
	t.write(instruction{op: op, alone: true}, uint16(target), 0, 0, low(profile), high(profile))
	t.cells = append(t.cells, increment...)
	t.jumps = append(t.jumps, jump{t.last + interp.CellBackTarget/interp.CellSize, target})
}

// addBackEdges writes the GotoBack instructions that link asked for, and returns their cells by jump target.
func (t *translator) addBackEdges() (detours map[int]int) {
	for _, j := range t.jumps {
		if _, done := detours[j.target]; j.target < 0 && !done {
			if detours == nil {
				detours = map[int]int{}
			}
			detours[j.target] = len(t.cells)
			t.jumpBack(interp.GotoBack, ^j.target)
		}
	}
	return detours
}

// site returns the current instruction's counts, or nil.
func (t *translator) site() *layout.ProfileSite { return t.method.Profile.Get().Site(t.in.BCI) }

func (t *translator) branch(family interp.Operation) {
	counts := wordsOf(t.site())
	t.write(instruction{op: family + interp.Comparison(t.in.Op), operands: 2, alone: true}, 0, 0, low(counts), high(counts))
	t.link(interp.CellTarget, t.in.Target)
}

// wordsOf returns the offset of a site's counters, or zero for nil.
func wordsOf(site *layout.ProfileSite) uint32 {
	if site == nil {
		return 0
	}
	return uint32(layout.IDOf(&site.Words))
}

// compareAndBranch translates a comparison together with the branch on its result, if that follows.
func (t *translator) compareAndBranch() bool {
	following := t.peek()
	if following.Op < bytecode.Ifeq || following.Op > bytecode.Ifle {
		return false
	}
	family := [...]interp.Operation{
		interp.IfLong, interp.IfFloat, interp.IfFloat + interp.NaNGreater, interp.IfDouble, interp.IfDouble + interp.NaNGreater,
	}[t.in.Op-bytecode.Lcmp]
	t.fuse(following)
	t.branch(family)
	return true
}

func (t *translator) switchOn() {
	table := bytecode.DecodeSwitch(t.code, t.in.BCI)
	var counts uint32
	if site := t.site(); site != nil {
		counts = site.Words[0]
	}
	cases, first := uint32(table.Count), uint32(table.Low)
	t.write(instruction{op: interp.Operation(t.in.Op), operands: 1, alone: true},
		0, 0, low(counts), high(counts), low(cases), high(cases), low(first), high(first))
	t.link(interp.CellTarget, table.Default)
	for i := range table.Count {
		key, target := table.Case(i)
		if !table.Dense {
			t.cells = append(t.cells, low(uint32(key)), high(uint32(key)))
		}
		t.link((len(t.cells)-t.last)*interp.CellSize, target)
		t.cells = append(t.cells, 0, 0)
	}
}
