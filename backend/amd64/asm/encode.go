package asm

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"strings"
	"sync"

	"github.com/twitchyliquid64/golang-asm/obj"
	"github.com/twitchyliquid64/golang-asm/obj/x86"
	"github.com/twitchyliquid64/golang-asm/objabi"
)

// batchSize is the number of instructions handed to golang-asm at once.
const batchSize = 64

// These values hold the place of 32-bit fields that are filled in later. They have no shorter encoding, and no
// sequence of prefixes and opcodes spells the first.
const (
	displacementMarker = 0x7e5d4c3b
	immediateMarker    = 0x7a695847
)

// encoderTables guards golang-asm's global tables, which its first user fills.
var encoderTables sync.Once

// An encoder turns batches of instructions that hold no branch into bytes.
type encoder struct {
	link   obj.Link
	symbol obj.LSym
	body   obj.FuncInfo
	progs  [batchSize]obj.Prog
	middle [batchSize][3]obj.Addr
	count  int
}

func (e *encoder) init() {
	e.link.Arch = &x86.Linkamd64
	e.link.Headtype = objabi.Hlinux
	e.link.IsAsm = true
	e.link.DiagFunc = func(format string, args ...any) { panic(fmt.Errorf("asm: "+format, args...)) }
	e.symbol.Func = &e.body
	encoderTables.Do(func() { e.link.Arch.Init(&e.link) })
}

// encode returns the bytes of the batch, and leaves each instruction's offset in its Pc.
func (e *encoder) encode() []byte {
	for i := range e.count - 1 {
		e.progs[i].Link = &e.progs[i+1]
	}
	e.body.Text = &e.progs[0]
	e.symbol.P = nil
	e.link.Arch.Assemble(&e.link, &e.symbol, nil)
	return e.symbol.P
}

// Emit adds one instruction.
func (a *Assembler) Emit(op Op, operands ...Operand) {
	e := &a.encoder
	if e.count == batchSize {
		a.flush()
	}
	p := &e.progs[e.count]
	*p = obj.Prog{Ctxt: &e.link, As: obj.As(op)}
	middle := e.middle[e.count][:]
	e.count++
	switch n := len(operands); {
	case n == 0:
	case n == 1 && (p.As == obj.AJMP || p.As == obj.ACALL || e.link.Arch.UnaryDst[p.As]):
		a.translate(op, &p.To, operands[0])
	case n == 1:
		a.translate(op, &p.From, operands[0])
	case op == CMPL || op == CMPQ || op == CMPB || op == CMPW:
		a.translate(op, &p.From, operands[0])
		a.translate(op, &p.To, operands[1])
	case op == CMPSD || op == CMPSS || op == CMPPD || op == CMPPS:
		p.RestArgs = middle[:1]
		a.translate(op, &middle[0], operands[0])
		a.translate(op, &p.From, operands[1])
		a.translate(op, &p.To, operands[2])
	default:
		a.translate(op, &p.To, operands[0])
		a.translate(op, &p.From, operands[n-1])
		if n > 2 {
			p.RestArgs = middle[:n-2]
		}
		for i := range p.RestArgs {
			a.translate(op, &middle[i], operands[n-2-i])
		}
	}
	if op == MOVQ {
		checkStoredImmediate(p)
	}
}

// checkStoredImmediate refuses a 64-bit store of an immediate that the processor would sign-extend to another value.
func checkStoredImmediate(p *obj.Prog) {
	if p.From.Type == obj.TYPE_CONST && p.To.Type == obj.TYPE_MEM && p.From.Offset > math.MaxInt32 {
		panic(fmt.Errorf("asm: MOVQ cannot store the immediate %#x", p.From.Offset))
	}
}

// Suffix gives the last instruction AVX-512 suffixes as Go spells them: "Z" (zero the masked lanes), "BCST", "RZ_SAE.Z"...
func (a *Assembler) Suffix(suffixes string) {
	if err := x86.ParseSuffix(&a.encoder.progs[a.encoder.count-1], suffixes); err != nil {
		panic(fmt.Errorf("asm: %w", err))
	}
}

func (a *Assembler) translate(op Op, to *obj.Addr, operand Operand) {
	switch o := operand.(type) {
	case Reg:
		*to = obj.Addr{Type: obj.TYPE_REG, Reg: x86.REG_AX + int16(o)}
	case Mem:
		a.translateMem(to, o)
	case Imm:
		if o > math.MaxInt32 && o <= math.MaxUint32 && op != MOVQ && strings.HasSuffix(op.String(), "Q") {
			panic(fmt.Errorf("asm: %v would sign-extend the immediate %#x", op, int64(o)))
		}
		*to = obj.Addr{Type: obj.TYPE_CONST, Offset: int64(o)}
	case Imm32:
		*to = obj.Addr{Type: obj.TYPE_CONST, Offset: immediateMarker}
		a.mark(mark{kind: immediateField, value: o.Value, tag: o.Tag})
	case Address:
		*to = obj.Addr{Type: obj.TYPE_CONST, Offset: immediateMarker}
		a.mark(mark{kind: immediateField, label: Label(o)})
	case XMM:
		*to = obj.Addr{Type: obj.TYPE_REG, Reg: x86.REG_X0 + int16(o)}
	case YMM:
		*to = obj.Addr{Type: obj.TYPE_REG, Reg: x86.REG_Y0 + int16(o)}
	case ZMM:
		*to = obj.Addr{Type: obj.TYPE_REG, Reg: x86.REG_Z0 + int16(o)}
	case Mask:
		*to = obj.Addr{Type: obj.TYPE_REG, Reg: x86.REG_K0 + int16(o)}
	default:
		panic(fmt.Errorf("asm: %v has a nil operand", op))
	}
}

func (a *Assembler) translateMem(to *obj.Addr, m Mem) {
	*to = obj.Addr{Type: obj.TYPE_MEM, Offset: int64(m.Disp)}
	if m.Label != NoLabel {
		// [rbp+disp32] differs from [rip+disp32] only in the mode bits, which locateField clears.
		to.Reg, to.Offset = x86.REG_BP, displacementMarker
		a.mark(mark{kind: relativeField, label: m.Label, value: m.Disp})
		return
	}
	if m.Base != NoReg {
		to.Reg = x86.REG_AX + int16(m.Base)
	}
	if m.Index != NoReg {
		first := [...]int16{x86.REG_AX, x86.REG_X0, x86.REG_Y0, 4: x86.REG_Z0}[m.vector/16]
		to.Index, to.Scale = first+int16(m.Index), int16(m.Scale)
	}
	if m.Tag != 0 {
		to.Offset = displacementMarker
		a.mark(mark{kind: displacementField, value: m.Disp, tag: m.Tag})
	}
}

// flush encodes the pending instructions, and turns the positions of their marks from instruction counts into bytes.
func (a *Assembler) flush() {
	e := &a.encoder
	var code []byte
	if e.count > 0 {
		code = e.encode()
	}
	for i := a.placed; i < len(a.marks); i++ {
		m := &a.marks[i]
		end := 0
		if m.at > 0 {
			p := &e.progs[m.at-1]
			end = int(p.Pc) + int(p.Isize)
			if m.kind == displacementField || m.kind == relativeField {
				m.locateField(code[p.Pc:end])
			}
		}
		m.at = int32(len(a.plain) + end)
	}
	a.placed = len(a.marks)
	a.plain = append(a.plain, code...)
	e.count = 0
}

// locateField finds the displacement within its instruction.
func (m *mark) locateField(instruction []byte) {
	var marker [4]byte
	binary.LittleEndian.PutUint32(marker[:], displacementMarker)
	at := bytes.Index(instruction, marker[:])
	m.after = uint8(len(instruction) - at - len(marker))
	if m.kind == relativeField {
		instruction[at-1] &^= 0xc0
	}
}
