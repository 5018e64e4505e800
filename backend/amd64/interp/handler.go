package interp

import (
	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/masm"
	"cortado/frontend/bytecode"
)

// A handler emits one form of an operation. Its methods hide where the operands are.
type handler struct {
	*generator
	*spec
	form    Form
	offsets [MaxOperands]int32 // of each operand's local or constant in the instruction
	size    int32              // of the instruction
}

func newHandler(g *generator, s *spec, form Form) *handler {
	h := &handler{generator: g, spec: s, form: form, size: s.header}
	for i := range s.operands {
		h.offsets[i] = h.size
		if source := form.Source(i); source == Local {
			h.size += CellSize
		} else if source == Constant {
			h.size += int32(h.kind(i).Size())
		}
	}
	if form&ToLocal != 0 {
		h.size += CellSize
	}
	return h
}

func (h *handler) kind(i int) bytecode.Kind {
	const lowerCase = 'a' - 'A'
	return bytecode.KindOf(h.operands[i][0] &^ lowerCase)
}

func (h *handler) wantsVector(i int) bool { return isFloating(bytecode.KindOf(h.operands[i][0])) }

// vectorHome returns where a floating-point operand goes when popped or loaded.
func vectorHome(i int) asm.XMM { return asm.XMM(1 + i) }

// popOperands moves the operands that are on the machine stack to their homes.
func (h *handler) popOperands() {
	for i := len(h.operands) - 1; i >= 0; i-- {
		if h.form.Source(i) != Stack {
			continue
		}
		slots := h.kind(i).Slots()
		if h.wantsVector(i) {
			h.MOVSD(vectorHome(i), asm.At(rsp, 0))
		} else {
			h.POPQ(h.homes[i])
			slots--
		}
		for range slots {
			h.POPQ(rbx)
		}
	}
}

// operand returns the register or memory that holds operand i. It may use the operand's home to form the address.
func (h *handler) operand(i int) asm.Operand {
	switch source := h.form.Source(i); {
	case source == Local:
		return h.localAt(h.offsets[i], h.homes[i])
	case source == Constant:
		return cell(h.offsets[i])
	case source == Accumulator && isFloating(h.kind(i)):
		return asm.X0
	case source == Accumulator:
		return rax
	case h.wantsVector(i):
		return vectorHome(i)
	}
	return h.homes[i]
}

// load puts the bits of operand i in a general register.
func (h *handler) load(i int, to asm.Reg) asm.Reg {
	switch from := h.operand(i); {
	case h.form.Source(i) == Local:
		h.MOVQ(to, from) // a slot is whole whatever its kind, so calls and pushes need not know it
	case from != to:
		h.Emit(masm.Pick(h.kind(i), asm.MOVL, asm.MOVQ), to, from)
	}
	return to
}

// register returns a general register that holds operand i: RAX if it is there already, and otherwise its home.
func (h *handler) register(i int) asm.Reg {
	if h.form.Source(i) == Accumulator && !isFloating(h.kind(i)) {
		return rax
	}
	return h.load(i, h.homes[i])
}

// loadVector puts operand i in a vector register. Bits 32 to 63 of a float are zero there, as they are in a slot.
func (h *handler) loadVector(i int, to asm.XMM) asm.XMM {
	from := h.operand(i)
	if _, inMemory := from.(asm.Mem); inMemory {
		h.Emit(masm.Pick(h.kind(i), asm.MOVSS, asm.MOVSD), to, from)
	} else if from != to {
		h.MOVAPS(to, from)
	}
	return to
}

// vector returns a vector register that holds operand i.
func (h *handler) vector(i int) asm.XMM {
	if h.form.Source(i) == Accumulator {
		return asm.X0
	}
	return h.loadVector(i, vectorHome(i))
}

// pair puts the first of two operands in the accumulator, and returns where the second is.
func (h *handler) pair() asm.Operand {
	var second asm.Operand
	floating := h.wantsVector(0)
	switch {
	case h.form.Source(1) != Accumulator:
		second = h.operand(1)
	case floating:
		second = h.loadVector(1, vectorHome(1))
	default:
		second = h.load(1, h.homes[1])
	}
	if floating {
		h.loadVector(0, asm.X0)
	} else {
		h.load(0, rax)
	}
	return second
}

// next stores the accumulator if the form says so, and continues at the following instruction.
func (h *handler) next() {
	if isFloating(h.result) {
		h.nextWith(asm.X0)
	} else {
		h.nextWith(rax)
	}
}

func (h *handler) nextWith(result asm.Operand) {
	if h.form&ToLocal != 0 {
		h.MOVQ(h.localAt(h.size-CellSize, rbx), result)
	}
	h.dispatch(h.size)
}

// yield finishes an instruction whose result is the field, element or constant of a kind at an address.
func (h *handler) yield(kind bytecode.Kind, from asm.Mem) {
	if isFloating(kind) && h.form&ToLocal == 0 {
		h.Emit(masm.Pick(kind, asm.MOVSS, asm.MOVSD), asm.X0, from)
	} else {
		h.Load(kind, rax, from)
	}
	h.nextWith(rax)
}
