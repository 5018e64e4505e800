package bytecode

import (
	"encoding/binary"
	"iter"
)

// A Handler is a row of a method's exception table. It covers Start up to but not including End.
type Handler struct {
	Start, End, Target uint16
	CatchType          uint16 // a class in the constant pool, or 0 for any exception
}

// Covers reports whether the handler guards the instruction at bci.
func (h Handler) Covers(bci int) bool { return int(h.Start) <= bci && bci < int(h.End) }

// A Pool answers what the analyses need from a constant pool.
type Pool interface {
	// Descriptor returns the descriptor of a field, method, invokedynamic or dynamic constant entry.
	Descriptor(index uint16) string
	// ConstantKind returns the kind that ldc pushes for an entry.
	ConstantKind(index uint16) Kind
}

// A Method is the input of the analyses.
type Method struct {
	Code                []byte
	Handlers            []Handler
	MaxLocals, MaxStack int
	Descriptor          string
	Static              bool
	Pool                Pool
}

// An Instruction is a decoded instruction in its general form: iload_0 and wide iload are Iload,
// and likewise for the other locals' opcodes; ldc_w is Ldc, goto_w is Goto and jsr_w is Jsr.
type Instruction struct {
	Op    Op
	Index uint16 // the local or constant-pool entry
	// Value is the number that a Constant pushes (fconst_2 has 2), iinc's increment, newarray's type code,
	// multianewarray's dimensions or invokeinterface's count.
	Value int32
	Place
}

// A Place is where an instruction is and where it leads. It is a struct of its own because Go keeps a struct in registers
// only if it has at most four fields, which makes decoding several times faster.
type Place struct {
	BCI    int // where it starts
	Next   int // where the following instruction starts
	Target int // where it branches; a switch's default
}

func u16(code []byte, at int) uint16 { return binary.BigEndian.Uint16(code[at:]) }
func s32(code []byte, at int) int32  { return int32(binary.BigEndian.Uint32(code[at:])) }

// Decode returns the instruction at bci.
func Decode(code []byte, bci int) Instruction {
	op := Op(code[bci])
	info := &ops[op]
	in := Instruction{Op: op, Place: Place{BCI: bci, Next: bci + int(info.length)}}
	if info.general != Nop {
		in.Op = info.general
	}
	switch {
	case info.length == 1:
		if info.flags&Constant != 0 {
			in.Value = int32(info.implied)
		} else {
			in.Index = uint16(info.implied)
		}
	case info.flags&UsesPool != 0 && op != Ldc:
		in.Index = u16(code, bci+1)
		if info.length > 3 {
			in.Value = int32(code[bci+3])
		}
	case op == GotoW || op == JsrW:
		in.Target = bci + int(s32(code, bci+1))
	case info.flags&Branches != 0:
		in.Target = bci + int(int16(u16(code, bci+1)))
	case op == Bipush || op == Newarray:
		in.Value = int32(int8(code[bci+1]))
	case info.length == 2:
		in.Index = uint16(code[bci+1])
	case op == Sipush:
		in.Value = int32(int16(u16(code, bci+1)))
	case op == Iinc:
		in.Index, in.Value = uint16(code[bci+1]), int32(int8(code[bci+2]))
	case op == Wide:
		in.Op, in.Index, in.Next = Op(code[bci+1]), u16(code, bci+2), bci+4
		if in.Op == Iinc {
			in.Value, in.Next = int32(int16(u16(code, bci+4))), bci+6
		}
	default:
		table := DecodeSwitch(code, bci)
		in.Target, in.Next = table.Default, table.next
	}
	return in
}

// Next returns where the instruction after the one at bci starts.
func Next(code []byte, bci int) int {
	if length := ops[code[bci]].length; length != 0 {
		return bci + int(length)
	}
	return Decode(code, bci).Next
}

// Instructions yields each instruction of code in turn.
func Instructions(code []byte) iter.Seq[Instruction] {
	return func(yield func(Instruction) bool) {
		for bci := 0; bci < len(code); {
			in := Decode(code, bci)
			if !yield(in) {
				return
			}
			bci = in.Next
		}
	}
}

// Effect returns how many slots the instruction pops, and the stack kind of the one value that it pushes, or Void.
// It does not describe an opcode that [Shuffles]; [Instruction.SlotEffect] does.
func (in Instruction) Effect(pool Pool) (pops int, result Kind) {
	info := &ops[in.Op]
	switch {
	case info.flags&Variable == 0:
		for i := range len(info.pops) {
			pops += KindOf(info.pops[i]).Slots()
		}
		if info.pushes != "" {
			result = KindOf(info.pushes[0])
		}
	case info.flags&Invokes != 0:
		slots, returned := Shape(pool.Descriptor(in.Index))
		pops, result = slots, KindOf(returned[0])
	case in.Op == Getfield || in.Op == Getstatic:
		result = KindOf(pool.Descriptor(in.Index)[0])
	case info.flags&AccessesField != 0:
		pops = KindOf(pool.Descriptor(in.Index)[0]).Slots()
	case in.Op == Multianewarray:
		pops, result = int(in.Value), Ref
	default:
		result = pool.ConstantKind(in.Index)
	}
	if in.Op.HasReceiver() {
		pops++
	}
	return pops, result.OnStack()
}

// SlotEffect returns how many slots the instruction pops and pushes.
func (in Instruction) SlotEffect(pool Pool) (pops, pushes int) {
	if info := &ops[in.Op]; info.flags&Shuffles != 0 {
		return len(info.pops), len(info.pushes)
	}
	pops, result := in.Effect(pool)
	return pops, result.Slots()
}

// Shuffle applies an opcode that [Shuffles] to a stack with one element for each slot.
func Shuffle[T any](op Op, stack []T) []T {
	var taken [4]T
	info := &ops[op]
	base := len(stack) - len(info.pops)
	copy(taken[:], stack[base:])
	stack = stack[:base]
	for i := range len(info.pushes) {
		stack = append(stack, taken[info.pushes[i]-'0'])
	}
	return stack
}

// Targets yields every place but the next instruction where a branch or switch may continue, perhaps more than once.
func (in Instruction) Targets(code []byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		if !in.Op.Is(Branches|Switches) || !yield(in.Target) || !in.Op.Is(Switches) {
			return
		}
		table := DecodeSwitch(code, in.BCI)
		for i := range table.Count {
			if _, target := table.Case(i); !yield(target) {
				return
			}
		}
	}
}

// A Switch is a view of a tableswitch or lookupswitch. Its keys ascend.
type Switch struct {
	Default int   // the target when no key matches
	Count   int   // the number of cases
	Dense   bool  // it is a tableswitch: the keys count up from Low
	Low     int32 // the first key of a dense switch

	rows      []byte
	bci, next int
}

// switchOperands returns where the aligned operands of the switch at bci start.
func switchOperands(bci int) int { return (bci + 4) &^ 3 }

// DecodeSwitch returns the switch at bci.
func DecodeSwitch(code []byte, bci int) Switch {
	at := switchOperands(bci)
	s := Switch{Default: bci + int(s32(code, at)), Dense: Op(code[bci]) == Tableswitch, bci: bci}
	if s.Dense {
		s.Low = s32(code, at+4)
		s.Count = int(s32(code, at+8)) - int(s.Low) + 1
		s.rows, s.next = code[at+12:], at+12+4*s.Count
	} else {
		s.Count = int(s32(code, at+4))
		s.rows, s.next = code[at+8:], at+8+8*s.Count
	}
	return s
}

// Case returns the i'th key and where it leads.
func (s Switch) Case(i int) (key int32, target int) {
	if s.Dense {
		return s.Low + int32(i), s.bci + int(s32(s.rows, 4*i))
	}
	return s32(s.rows, 8*i), s.bci + int(s32(s.rows, 8*i+4))
}
