package interp

import (
	"math"
	"strings"

	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/masm"
	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
)

const (
	pc = asm.Reg(layout.PCRegister)

	rax, rbx, rcx, rdx = asm.RAX, asm.RBX, asm.RCX, asm.RDX
	rsi, rdi, rsp, rbp = asm.RSI, asm.RDI, asm.RSP, asm.RBP
	r8, r9, r12        = asm.R8, asm.R9, asm.R12

	slotSize  = layout.SlotSize
	frameSize = int32(layout.InterpreterFrameSize)
	// localBias is the distance from RBP of the local whose cell is zero.
	localBias = -frameSize - (math.MaxUint16+1)*slotSize

	handlerAlignment = 16
)

type generator struct {
	*masm.Assembler
	table    *Table
	rowsUsed int
	handlers []placedHandler

	// Code that handlers share.
	catch, resolve, countType, badIndex, divideByZero, badMonitor asm.Label
}

type placedHandler struct {
	cell  int // in Table.cells
	label asm.Label
}

// Generate writes the interpreter into the reservation, after the stubs. With profiles false its handlers count nothing.
func Generate(m layout.Memory, features masm.Features, profiles bool) *Table {
	g := &generator{Assembler: masm.New(features, masm.Installed{Globals: m.Globals()}), table: TableOf(m)}
	g.table.Profiles = profiles
	g.exceptions() // first, since the unwinder jumps to layout.InterpreterStart
	g.sharedPaths()
	g.entries()
	g.moves()
	g.arithmetic()
	g.branches()
	g.switches()
	g.arrays()
	g.fields()
	g.allocation()
	g.typeTests()
	g.calls()
	g.monitors()
	code := g.Install(m, layout.InterpreterStart, tableStart)
	for _, h := range g.handlers {
		g.table.cells[h.cell] = uint16(code.Offset(h.label) / granule)
	}
	g.table.CodeSize = uint32(len(code.Bytes))
	return g.table
}

// A spec describes an operation.
type spec struct {
	op     Operation
	header int32
	// operands has, for each, the letter of its kind and then those of the sources that it may have besides the machine
	// stack: "Ialc" is an int from anywhere. A kind in lower case, f or d, is wanted as bits in a general register.
	operands []string
	result   bytecode.Kind // if not Void, the handlers also have forms that store it in a local
	homes    []asm.Reg     // where the operands go when popped or loaded; RSI, RDI and R8 by default
	peeks    bool          // the handler pops its operands itself
}

// anywhere returns the operands of a bytecode signature, each from any source.
func anywhere(kinds string) []string {
	operands := make([]string, len(kinds))
	for i := range operands {
		operands[i] = kinds[i:i+1] + "alc"
	}
	return operands
}

// bits returns an operand, from any source, that is wanted in a general register whatever its kind.
func bits(kind bytecode.Kind) string {
	if isFloating(kind) {
		return strings.ToLower(string(kind.Letter())) + "alc"
	}
	return string(kind.OnStack().Letter()) + "alc"
}

func isFloating(kind bytecode.Kind) bool { return kind == bytecode.Float || kind == bytecode.Double }

// allows reports whether the form can arise and is wanted, and whether it can follow a Spill.
func (s *spec) allows(form Form) (allowed, spills bool) {
	if form&ToLocal != 0 && s.result == bytecode.Void {
		return false, false
	}
	var count [Constant + 1]int
	for i, operand := range s.operands {
		source := form.Source(i)
		if source == Stack && count[Stack] < i || source != Stack && !strings.Contains(operand[1:], " alc"[source:source+1]) {
			return false, false
		}
		count[source]++
	}
	return count[Accumulator] <= 1, count[Stack]+count[Accumulator] == 0
}

// define emits the handlers of an operation.
func (g *generator) define(s spec, emit func(h *handler)) {
	if s.homes == nil {
		s.homes = []asm.Reg{rsi, rdi, r8}
	}
	row, forms := g.rowsUsed, 2<<(2*len(s.operands))
	g.table.rows[s.op] = uint16(row)
	g.rowsUsed += forms
	for form := range Form(forms) {
		allowed, spills := s.allows(form)
		if !allowed {
			continue
		}
		g.Align(handlerAlignment)
		if spills && s.op < resume {
			g.spills()
		}
		g.handlers = append(g.handlers, placedHandler{row + int(form), g.Here()})
		h := newHandler(g, &s, form)
		if !s.peeks {
			h.popOperands()
		}
		emit(h)
		g.EmitCold()
	}
}

// spills emits the code that each Spill enters. It is padded to whole granules with segment prefixes, which cost nothing.
func (g *generator) spills() {
	const pad = 0x2e
	g.Bytes(pad, pad, pad)
	g.MOVQ(rax, asm.X0)
	for range 2 {
		g.Bytes(pad, pad, pad)
		g.PUSHQ(rax)
	}
}

// cell returns the address of an operand of the current instruction.
func cell(offset int32) asm.Mem { return asm.At(pc, offset) }

func inFrame(offset int32) asm.Mem { return asm.At(rbp, offset) }

// dispatch continues at the instruction that is a number of bytes after the current one.
func (g *generator) dispatch(distance int32) {
	g.MOVWLZX(rbx, cell(distance))
	if distance != 0 {
		g.ADDQ(pc, asm.Imm(distance))
	}
	g.jumpToHandler()
}

// jumpToHandler continues at the handler whose cell is in RBX.
func (g *generator) jumpToHandler() {
	g.LEAQ(rbx, asm.Indexed(masm.Base, rbx, granule, layout.InterpreterStart))
	g.JumpIndirect(rbx)
}

// loadPC makes the PC at an address the current instruction.
func (g *generator) loadPC(from asm.Mem) {
	g.MOVL(pc, from)
	g.ADDQ(pc, masm.Base)
}

// jumpTo continues at the PC that is at an address.
func (g *generator) jumpTo(target asm.Mem) {
	g.loadPC(target)
	g.dispatch(0)
}

// savePC lets stack walks see the current instruction. The base is aligned, so the low half of its address is its offset.
func (g *generator) savePC() { g.MOVL(inFrame(layout.FramePC), pc) }

func (g *generator) service(service layout.Service, operands ...asm.Operand) {
	g.savePC()
	g.CallService(service, operands...)
}

// raising returns the label of a cold path that throws.
func (g *generator) raising(fault layout.Fault, details ...asm.Operand) asm.Label {
	return g.Cold(func() {
		g.savePC()
		g.Raise(fault, details...)
	})
}

// localAt returns the slot of the local whose cell is at an offset in the instruction.
func (g *generator) localAt(offset int32, scratch asm.Reg) asm.Mem {
	g.MOVWLZX(scratch, cell(offset))
	return asm.Indexed(rbp, scratch, slotSize, localBias)
}

func (g *generator) sharedPaths() {
	g.divideByZero = g.raising(layout.FaultDivideByZero)
	g.badMonitor = g.raising(layout.FaultMonitorState)
	g.badIndex = g.Here() // of the array in RSI, with the index in RDI
	g.MOVL(rsi, masm.Field(rsi, layout.ArrayLength))
	g.Jump(g.raising(layout.FaultIndex, rdi, rsi))
	g.typeCounter()

	// The service answers with the handler to run this time, whether or not it has rewritten the instruction.
	g.define(spec{op: Resolve}, func(*handler) {
		g.resolve = g.Here()
		g.service(layout.ServiceResolve)
		g.MOVL(rbx, masm.Operand(0))
		g.jumpToHandler()
	})
	g.define(spec{op: Mark, header: throwsHeader}, (*handler).next)
	for entering := range Operation(2) {
		g.define(spec{op: Trace + entering, header: throwsHeader}, func(h *handler) {
			g.service(layout.ServiceTrace, asm.Imm(entering))
			h.next()
		})
	}
}
