package amd64

import (
	"math"
	"slices"

	"cortado/backend/amd64/asm"
	"cortado/runtime/layout"
	"cortado/ssa"
)

func (l *lowerer) control(v *ssa.Value) {
	switch v.Op {
	case ssa.OpJump:
		if next := l.block.Succs[0]; next.IsHeader() && next.Idom == l.block {
			l.hoistAddresses(next.Loop)
		}
		l.add(form{emit: (*emitter).jump}, noValue)
	case ssa.OpSwitch:
		l.add(form{emit: (*emitter).switchOn, temps: 2}, noValue, register(v.Args[0].ID))
	case ssa.OpReturn:
		if f := (form{emit: (*emitter).leave}); len(v.Args) == 0 {
			l.add(f, noValue)
		} else {
			l.add(f, noValue, fixed(l.bitsOf(v.Args[0]), asm.RAX))
		}
	case ssa.OpThrow:
		l.needsFrame = true
		l.add(form{emit: (*emitter).throw}, noValue, fixed(v.Args[0].ID, asm.RAX))
	case ssa.OpDeoptimize:
		l.add(form{emit: (*emitter).deoptimize, state: v.State}, noValue)
	default:
		l.add(form{emit: func(e *emitter) { e.UD2() }}, noValue)
	}
}

func (e *emitter) jump() {
	if b := e.target(e.block.Succs[0]); e.isWorthRepeating(b) {
		e.block = b
		e.emitBody(b)
	} else {
		e.jumpTo(b)
	}
}

func (e *emitter) leave() {
	e.leaveVectors()
	switch {
	case e.frameSize() > 0:
		e.LEAVEQ()
	case e.needsFrame:
		e.POPQ(asm.RBP)
	}
	e.Return()
}

func (e *emitter) throw() {
	e.leaveVectors()
	e.JumpExternal(e.Linker.Stub(layout.StubUnwindCaller))
}

func (e *emitter) deoptimize() {
	e.CallService(layout.ServiceDeoptimize)
	e.returnsHere(e.site())
}

// switchOn tests first for any key that is far likelier than the rest, then searches for runs of keys that a table can hold.
func (e *emitter) switchOn() {
	const mostPeeled = 2
	cases, rest := e.block.Cases, float32(1)
	for range mostPeeled {
		for _, c := range cases {
			if c.Odds > 0.6*rest && rest > 0.1 && len(cases) > 1 && c.Odds <= rest {
				e.jumpIfKey(c)
				rest -= c.Odds
				break
			}
		}
	}
	e.search(cases)
}

func (e *emitter) successor(i int32) asm.Label { return e.label(e.target(e.block.Succs[i])) }

func (e *emitter) jumpIfKey(c ssa.Case) {
	e.CMPL(e.input(0), asm.Imm(c.Key))
	e.JumpIf(asm.Equal, e.successor(c.Succ))
}

// search jumps to the successor of one of the cases, or to the default.
func (e *emitter) search(cases []ssa.Case) {
	const smallestTable, sparseness = 5, 6
	switch n := len(cases); {
	case n < smallestTable:
		for _, c := range cases {
			e.jumpIfKey(c)
		}
		e.Jump(e.successor(0))
	case int64(cases[n-1].Key)-int64(cases[0].Key) < int64(n)*sparseness && cases[0].Key != math.MinInt32:
		e.jumpThroughTable(cases)
	default:
		upper := e.NewLabel()
		e.CMPL(e.input(0), asm.Imm(cases[n/2].Key))
		e.JumpIf(asm.GreaterEqual, upper)
		e.search(cases[:n/2])
		e.Bind(upper)
		e.search(cases[n/2:])
	}
}

// A jumpTable holds the distance from itself to the code for each key from the first of its cases to the last.
type jumpTable struct {
	label asm.Label
	block *ssa.Block
	cases []ssa.Case
}

func (e *emitter) jumpThroughTable(cases []ssa.Case) {
	i := slices.IndexFunc(e.jumpTables, func(t jumpTable) bool { return &t.cases[0] == &cases[0] })
	if i < 0 {
		i, e.jumpTables = len(e.jumpTables), append(e.jumpTables, jumpTable{e.NewLabel(), e.block, cases})
	}
	index, base, target, first := e.input(0), e.temp(0), e.temp(1), cases[0].Key
	if first != 0 {
		e.LEAL(target, asm.At(index, -first))
		index = target
	}
	e.CMPL(index, asm.Imm(cases[len(cases)-1].Key-first))
	e.JumpIf(asm.Above, e.successor(0))
	e.LEAQ(base, asm.AtLabel(e.jumpTables[i].label))
	e.MOVLQSX(target, asm.Indexed(base, index, 4, 0))
	e.ADDQ(target, base)
	e.JumpIndirect(target)
}

func (e *emitter) emitJumpTables() {
	for _, table := range e.jumpTables {
		e.Align(4)
		e.Bind(table.label)
		e.block = table.block
		key := table.cases[0].Key
		for _, c := range table.cases {
			for ; key != c.Key; key++ {
				e.Distance(table.label, e.successor(0))
			}
			e.Distance(table.label, e.successor(c.Succ))
			key++
		}
	}
}
