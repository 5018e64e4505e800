package random

import (
	"math"
	"math/rand/v2"
	"slices"

	"cortado/frontend/bytecode"
	"cortado/frontend/classfile"
)

// The locals of a generated method. It starts with round, a and b.
const (
	localFuel    = 7
	localHash    = 8
	localArray   = 15
	localAddress = 16
	localScratch = 17 // holds any kind, within one block
	numLocals    = 19

	maxStack    = 40
	softStack   = 10 // in values
	arrayLength = 16
	fuel        = 50 // the blocks that one call runs
)

var (
	valueKinds = []bytecode.Kind{bytecode.Int, bytecode.Int, bytecode.Long, bytecode.Float, bytecode.Double, bytecode.Ref}
	localsOf   = [bytecode.NumKinds][]uint16{
		bytecode.Int: {0, 1, 4}, bytecode.Long: {2, 5}, bytecode.Float: {10}, bytecode.Double: {11, 13}, bytecode.Ref: {localArray},
	}
	loads = [bytecode.NumKinds]bytecode.Op{
		bytecode.Int: bytecode.Iload, bytecode.Long: bytecode.Lload, bytecode.Float: bytecode.Fload, bytecode.Double: bytecode.Dload, bytecode.Ref: bytecode.Aload,
	}
)

func storeOf(kind bytecode.Kind) bytecode.Op { return loads[kind] - bytecode.Iload + bytecode.Istore }

// A bytecodeGenerator writes blocks that all start with the same kinds on the stack, so any may branch to any other.
// Each burns fuel. Every reference is an int[] or null.
type bytecodeGenerator struct {
	*rand.Rand
	bytecode.Assembler
	class        *classfile.Builder
	shape, stack []bytecode.Kind // one element for each value
	blocks       []bytecode.Label
	exit         bytecode.Label
}

// Bytecode returns a class file with the given name.
func Bytecode(name string, seed uint64) ([]byte, error) {
	g := &bytecodeGenerator{Rand: rand.New(rand.NewPCG(seed, 2)), class: classfile.NewBuilder(classfile.Java5, name, classfile.ObjectName)}
	g.exit = g.NewLabel()
	for range g.IntN(4) {
		g.shape = append(g.shape, pick(g.Rand, valueKinds...))
	}
	for range 2 + g.IntN(12) {
		g.blocks = append(g.blocks, g.NewLabel())
	}
	g.prologue()
	for i := range g.blocks {
		g.block(i)
	}
	g.epilogue()
	code, err := g.class.Code(&g.Assembler, maxStack, numLocals)
	g.class.AddMethod(classfile.Public|classfile.Static, "run", "(IIJ)J", code)
	return g.class.Bytes(), err
}

func (g *bytecodeGenerator) prologue() {
	g.Emit(bytecode.Iload1, bytecode.Istore, 4, bytecode.Lload2, bytecode.Lstore, 5, bytecode.Lconst0, bytecode.Lstore, localHash)
	g.Emit(bytecode.Bipush, fuel, bytecode.Istore, localFuel, bytecode.Iload1, bytecode.I2f, bytecode.Fstore, 10)
	g.Emit(bytecode.Lload2, bytecode.L2d, bytecode.Dstore, 11, bytecode.Dconst1, bytecode.Dstore, 13)
	g.Emit(bytecode.Bipush, arrayLength, bytecode.Newarray, 10, bytecode.Astore, localArray)
	g.settle()
}

func (g *bytecodeGenerator) epilogue() {
	g.Bind(g.exit)
	g.stack = slices.Clone(g.shape)
	for kind, locals := range localsOf {
		for _, local := range locals {
			g.EmitLocal(loads[kind], local)
			g.stack = append(g.stack, bytecode.Kind(kind))
		}
	}
	for len(g.stack) > 0 {
		g.absorb()
	}
	g.Emit(bytecode.Lload, localHash, bytecode.Lreturn)

	// Handlers cover runs of blocks. The last catches whatever the others do not.
	bounds := append(slices.Clone(g.blocks), g.exit)
	for remaining := g.IntN(4); remaining >= 0; remaining-- {
		from, to, class := 0, len(g.blocks), uint16(0)
		if remaining > 0 {
			from = g.IntN(to)
			to = from + 1 + g.IntN(to-from)
			class = g.class.Class(pick(g.Rand, "java/lang/ArithmeticException", "java/lang/NullPointerException", "java/lang/RuntimeException"))
		}
		g.Catch(bounds[from], bounds[to], g.Here(), class)
		g.Emit(bytecode.Pop, bytecode.Iinc, 1, bytecode.Op(1+remaining))
		g.settle()
		g.EmitBranch(bytecode.Goto, pick(g.Rand, g.blocks...))
		g.stack = nil
	}
}

// push pushes a local or a constant.
func (g *bytecodeGenerator) push(kind bytecode.Kind) {
	g.stack = append(g.stack, kind)
	number := pick(g.Rand, 0, 1, -1, 2, 31, 64, 0.5, -1e18, 3e9, math.MinInt32)
	switch {
	case g.IntN(4) > 0 || kind == bytecode.Ref && g.IntN(8) > 0:
		g.EmitLocal(loads[kind], pick(g.Rand, localsOf[kind]...))
	case kind == bytecode.Int:
		g.EmitIndex(bytecode.LdcW, g.class.Int(int32(int64(number))))
	case kind == bytecode.Long:
		g.EmitIndex(bytecode.Ldc2W, g.class.Long(int64(number)))
	case kind == bytecode.Float:
		g.EmitIndex(bytecode.LdcW, g.class.Float(float32(number)))
	case kind == bytecode.Double:
		g.EmitIndex(bytecode.Ldc2W, g.class.Double(number))
	default:
		g.Emit(bytecode.AconstNull)
	}
}

func (g *bytecodeGenerator) pop() bytecode.Kind {
	top := g.stack[len(g.stack)-1]
	g.stack = g.stack[:len(g.stack)-1]
	return top
}

// absorb pops a value into the hash.
func (g *bytecodeGenerator) absorb() {
	switch g.pop() {
	case bytecode.Ref:
		g.EmitIndex(bytecode.Invokestatic, g.class.Member(classfile.TagMethodref, "java/util/Arrays", "hashCode", "([I)I"))
		fallthrough
	case bytecode.Int:
		g.Emit(bytecode.I2l)
	case bytecode.Float:
		g.Emit(bytecode.F2d)
		fallthrough
	case bytecode.Double:
		g.EmitIndex(bytecode.Invokestatic, g.class.Member(classfile.TagMethodref, "java/lang/Double", "doubleToLongBits", "(D)J"))
	default:
	}
	g.Emit(bytecode.Lload, localHash, bytecode.Bipush, 31, bytecode.I2l, bytecode.Lmul, bytecode.Ladd, bytecode.Lstore, localHash)
}

// settle brings the stack to the shape with which blocks start.
func (g *bytecodeGenerator) settle() {
	for len(g.stack) > len(g.shape) || !slices.Equal(g.stack, g.shape[:len(g.stack)]) {
		g.absorb()
	}
	for _, kind := range g.shape[len(g.stack):] {
		g.push(kind)
	}
}

// supply makes the stack end with an opcode's operands, using what is there if it can, and takes them off the model.
func (g *bytecodeGenerator) supply(op bytecode.Op) {
	pops, _ := op.Signature()
	var wanted []bytecode.Kind
	for i := range len(pops) {
		wanted = append(wanted, bytecode.KindOf(pops[i]))
	}
	have := min(len(wanted), len(g.stack))
	for !slices.Equal(g.stack[len(g.stack)-have:], wanted[:have]) {
		have--
	}
	for _, kind := range wanted[have:] {
		g.push(kind)
	}
	g.stack = g.stack[:len(g.stack)-len(wanted)]
}

func (g *bytecodeGenerator) apply(op bytecode.Op) {
	g.supply(op)
	g.Emit(op)
	if _, pushes := op.Signature(); pushes != "" {
		g.stack = append(g.stack, bytecode.KindOf(pushes[0]))
	}
}

func (g *bytecodeGenerator) between(first, last bytecode.Op) bytecode.Op {
	return first + bytecode.Op(g.IntN(int(last-first)+1))
}

// shuffle applies a random dup, pop or swap, unless it would part a long or double.
func (g *bytecodeGenerator) shuffle() {
	op := g.between(bytecode.Pop, bytecode.Swap)
	var slots []bytecode.Kind
	for _, kind := range g.stack {
		slots = append(slots, []bytecode.Kind{kind, bytecode.Void}[:kind.Slots()]...)
	}
	pops, pushes := op.Signature()
	base := len(slots) - len(pops)
	if base < 0 || slots[base] == bytecode.Void || pushes != "" && slots[base+int(pushes[0]-'0')] == bytecode.Void {
		return
	}
	g.Emit(op)
	g.stack = slices.DeleteFunc(bytecode.Shuffle(op, slots), func(kind bytecode.Kind) bool { return kind == bytecode.Void })
}

// subroutine writes a small subroutine and two calls of it.
func (g *bytecodeGenerator) subroutine() {
	start, end := g.NewLabel(), g.NewLabel()
	g.EmitBranch(bytecode.Jsr, start)
	g.EmitBranch(bytecode.Jsr, start)
	g.EmitBranch(bytecode.Goto, end)
	g.Bind(start)
	g.Emit(bytecode.Astore, localAddress, bytecode.Iinc, 4, 7, bytecode.Ret, localAddress)
	g.Bind(end)
}

// object makes an object and uses it, with other operands below it on the stack.
func (g *bytecodeGenerator) object() {
	invoke := func(op bytecode.Op, class, name, descriptor string) {
		g.EmitIndex(op, g.class.Member(classfile.TagMethodref, class, name, descriptor))
	}
	switch g.IntN(3) {
	case 0:
		g.push(bytecode.Long)
		invoke(bytecode.Invokestatic, "java/lang/Long", "valueOf", "(J)Ljava/lang/Long;")
		g.push(bytecode.Int)
		g.Emit(bytecode.Iconst3, bytecode.Swap, bytecode.Irem, bytecode.Istore, 4) // may throw while the box is on the stack
		g.pop()
		invoke(bytecode.Invokevirtual, "java/lang/Long", "longValue", "()J")
	case 1:
		const counter = "java/util/concurrent/atomic/AtomicInteger"
		g.EmitIndex(bytecode.New, g.class.Class(counter))
		g.Emit(bytecode.Dup)
		g.push(bytecode.Int)
		invoke(bytecode.Invokespecial, counter, "<init>", "(I)V")
		g.Emit(bytecode.Iload1)
		invoke(bytecode.Invokevirtual, counter, "addAndGet", "(I)I")
	default:
		g.Emit(bytecode.Bipush, pick[bytecode.Op](g.Rand, 4, arrayLength), bytecode.Newarray, 10, bytecode.Dup, bytecode.Iconst2, bytecode.Iload1, bytecode.Iastore)
		g.Emit(bytecode.Astore, localArray)
	}
}

func (g *bytecodeGenerator) instruction() {
	switch choice := g.IntN(20); {
	case len(g.stack) > softStack:
		g.absorb()
	case len(g.stack) == 0 || choice < 2:
		g.push(pick(g.Rand, valueKinds...))
	case choice < 6:
		g.shuffle()
	case choice < 9:
		if kind := g.stack[len(g.stack)-1]; kind != bytecode.Ref {
			g.EmitLocal(storeOf(g.pop()), pick(g.Rand, localsOf[kind]...))
		}
	case choice < 10:
		kind := g.stack[len(g.stack)-1]
		g.EmitLocal(storeOf(kind), localScratch)
		if g.IntN(2) == 0 {
			g.subroutine()
		}
		g.EmitLocal(loads[kind], localScratch)
	case choice < 11 && g.IntN(2) == 0:
		g.object()
	case choice < 12:
		g.push(bytecode.Ref)
		g.push(bytecode.Int)
		g.Emit(bytecode.Bipush, pick[bytecode.Op](g.Rand, arrayLength-1, arrayLength-1, arrayLength+1), bytecode.Iand)
		g.apply(pick(g.Rand, bytecode.Iaload, bytecode.Iastore))
	default:
		if op := g.between(bytecode.Iadd, bytecode.Dcmpg); op == bytecode.Iinc {
			g.Emit(op, 4, bytecode.Op(g.IntN(256)))
		} else {
			g.apply(op)
		}
	}
}

func (g *bytecodeGenerator) block(index int) {
	g.Bind(g.blocks[index])
	g.Emit(bytecode.Iinc, localFuel, 0xff, bytecode.Iload, localFuel)
	g.EmitBranch(bytecode.Iflt, g.exit)
	for range g.IntN(20) {
		g.instruction()
	}
	g.settle()
	g.stack = nil // so that a branch's operands are pushed afresh
	if g.IntN(5) == 0 {
		step := pick[int32](g.Rand, 1, 2)
		g.push(bytecode.Int)
		g.Emit(bytecode.Iconst5, bytecode.Irem)
		g.EmitSwitch([]int32{-step, 0, step}, []bytecode.Label{pick(g.Rand, g.blocks...), pick(g.Rand, g.blocks...), pick(g.Rand, g.blocks...)}, pick(g.Rand, g.blocks...))
	} else {
		op := pick(g.Rand, g.between(bytecode.Ifeq, bytecode.IfAcmpne), g.between(bytecode.Ifeq, bytecode.IfIcmple), g.between(bytecode.Ifeq, bytecode.Ifle), bytecode.Ifnull)
		g.supply(op)
		if g.EmitBranch(op, pick(g.Rand, g.blocks...)); index == len(g.blocks)-1 {
			g.EmitBranch(bytecode.Goto, pick(g.Rand, g.blocks...))
		}
	}
	g.stack = slices.Clone(g.shape)
}
