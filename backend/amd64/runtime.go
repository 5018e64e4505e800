package amd64

import (
	"math/bits"

	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/masm"
	"cortado/backend/amd64/regalloc"
	"cortado/runtime/layout"
	"cortado/ssa"
)

// shortArray is the longest array of a constant length whose size is worked out here.
const shortArray = 1 << 16

// runtime lowers allocation, locking and polls: short sequences whose slow paths keep every register.
func (l *lowerer) runtime(v *ssa.Value) {
	f := form{traits: regalloc.Safepoint | regalloc.EarlyResult, temps: 1, state: v.State}
	switch v.Op {
	case ssa.OpNew:
		f.emit = (*emitter).newInstance
		l.add(f, v.ID)
	case ssa.OpNewArray:
		f.emit = (*emitter).newArray
		class, isConstant := l.asImmediate(v.Args[0])
		if !isConstant {
			class = register(v.Args[0].ID)
		}
		length := register(v.Args[1].ID)
		if n := v.Args[1]; n.IsConst() && uint64(n.Aux) < shortArray {
			length = number(n.Aux)
		}
		l.add(f, v.ID, length, class)
	case ssa.OpNewBeside:
		l.add(form{emit: (*emitter).newBeside}, v.ID, register(v.Args[0].ID))
	case ssa.OpMonitorEnter:
		f.emit = (*emitter).monitorEnter
		l.add(f, noValue, register(v.Args[0].ID))
	case ssa.OpMonitorExit:
		l.needsFrame = true
		l.add(form{emit: func(e *emitter) { e.Unlock(e.temp(0), e.temp(1)) }, temps: 2}, noValue)
	case ssa.OpPoll:
		l.add(form{emit: (*emitter).poll, traits: regalloc.Safepoint, state: v.State}, noValue)
	case ssa.OpKeepAlive:
		l.add(form{emit: (*emitter).nothing}, noValue, flexible(v.Args[0].ID))
	case ssa.OpException:
		l.add(form{emit: (*emitter).resetStack, place: mask(asm.RAX)}, v.ID)
	default:
		unsupported(v)
	}
}

// A slowPath is a call from cold code on behalf of one instruction.
type slowPath struct {
	start, resume asm.Label
	instruction   int32
	site          layout.Site
	call          func(*emitter)
}

// slowly returns the label of a slow path that makes a call, and the label at which it resumes.
func (e *emitter) slowly(call func(*emitter)) (start, resume asm.Label) {
	path := slowPath{e.NewLabel(), e.NewLabel(), e.index, e.site(), call}
	e.slowPaths = append(e.slowPaths, path)
	return path.start, path.resume
}

func (e *emitter) emitSlowPaths() {
	for _, path := range e.slowPaths {
		e.visit(path.instruction)
		e.Bind(path.start)
		e.annotate()
		path.call(e)
		e.returnsHere(path.site)
		if e.in.Result != noValue {
			e.MOVL(e.result(), masm.Operand(0))
		}
		e.Jump(path.resume)
	}
}

func (e *emitter) classOf(v *ssa.Value) asm.Imm32 {
	return asm.Imm32{Tag: e.links.tag(RelocateClass, v.Sym)}
}

func (e *emitter) newInstance() {
	slow, resume := e.slowly(func(e *emitter) {
		e.CallService(layout.ServiceNewWithRoom, e.classOf(e.now.source), asm.Imm(e.now.source.Aux))
	})
	e.NewInstance(e.result(), e.temp(0), e.classOf(e.now.source), int32(e.now.source.Aux), slow)
	e.Bind(resume)
}

func (e *emitter) newBeside() {
	v := e.now.source
	e.LEAL(e.result(), asm.At(e.input(0), int32(v.Aux/refScale)))
	e.MOVL(masm.Field(e.result(), layout.ObjectClass), e.classOf(v))
	if length := v.Args[1].Aux; length >= 0 {
		e.MOVL(masm.Field(e.result(), layout.ArrayLength), asm.Imm(length))
	}
}

// arrayOperands returns the length and the class of a new array, each a register or an immediate.
func (e *emitter) arrayOperands() (length, class asm.Operand) {
	inputs := 0
	get := func(o *operand) asm.Operand {
		if o.isValue() {
			inputs++
			return e.input(inputs - 1)
		}
		return asm.Imm32{Value: int32(o.number), Tag: o.tag}
	}
	return get(&e.now.operands[0]), get(&e.now.operands[1])
}

func (e *emitter) newArray() {
	slow, resume := e.slowly(func(e *emitter) {
		length, class := e.arrayOperands()
		e.CallService(layout.ServiceNewArray, class, length)
	})
	size := e.now.source.Mem.Size()
	if length, class := e.arrayOperands(); e.now.operands[0].isValue() {
		e.NewArray(e.result(), e.temp(0), e.input(0), class, uint8(bits.TrailingZeros(uint(size))), slow)
	} else {
		bytes := layout.ArrayElements + int32(e.now.operands[0].number)*int32(size)
		e.NewInstance(e.result(), e.temp(0), class, (bytes+refScale-1)&^(refScale-1), slow)
		e.MOVL(masm.Field(e.result(), layout.ArrayLength), length)
	}
	e.Bind(resume)
}

func (e *emitter) monitorEnter() {
	slow, resume := e.slowly(func(e *emitter) { e.CallStub(layout.StubMonitorEnter, e.input(0)) })
	e.Lock(e.input(0), e.temp(0), slow)
	e.Bind(resume)
}

func (e *emitter) poll() {
	slow, resume := e.slowly(func(e *emitter) { e.CallService(layout.ServicePoll) })
	e.Poll(slow)
	e.Bind(resume)
}

// resetStack sets RSP from RBP.
func (e *emitter) resetStack() { e.LEAQ(asm.RSP, asm.At(asm.RBP, -e.frameSize())) }
