package interp

import (
	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/masm"
	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
)

// reference is an operand that is an object.
const reference = "Aal"

// element checks an array access, with the array in RSI and the index in RDI, and returns the element's address.
func (h *handler) element(kind bytecode.Kind) asm.Mem {
	array, index := h.load(0, rsi), h.load(1, rdi)
	h.CMPL(index, masm.Field(array, layout.ArrayLength))
	h.JumpIf(asm.AboveEqual, h.badIndex)
	h.LEAQ(rdx, masm.Field(array, 0))
	return asm.Indexed(rdx, index, uint8(kind.Size()), layout.ArrayElements)
}

func (g *generator) arrays() {
	for op := bytecode.Iaload; op <= bytecode.Saload; op++ {
		s := plain(op)
		s.operands[0] = reference
		g.define(s, func(h *handler) { h.yield(op.Kind(), h.element(op.Kind())) })
	}
	for op := bytecode.Iastore; op <= bytecode.Sastore; op++ {
		s, kind := plain(op), op.Kind()
		s.operands[0], s.operands[2] = reference, bits(kind)
		g.define(s, func(h *handler) {
			element, value := h.element(kind), h.register(2)
			if kind == bytecode.Ref {
				g.checkArrayStore(value)
				g.MarkElement(rsi, rdi, rcx)
			} else if kind == bytecode.Byte {
				g.narrowIfBoolean(value)
			}
			g.Store(kind, element, value)
			h.next()
		})
	}
	s := plain(bytecode.Arraylength)
	s.operands[0] = reference
	g.define(s, func(h *handler) { h.yield(bytecode.Int, masm.Field(h.register(0), layout.ArrayLength)) })
}

func (g *generator) checkArrayStore(value asm.Reg) {
	done := g.NewLabel()
	g.TESTL(value, value)
	g.JumpIf(asm.Zero, done)
	g.LoadClass(rcx, rsi)
	g.MOVL(rcx, masm.Record(rcx, layout.ClassElement))
	g.LoadClass(rbx, value)
	g.CheckSubtype(rbx, rcx, r9, g.raising(layout.FaultArrayStore, rbx))
	g.Bind(done)
}

// narrowIfBoolean keeps only the low bit of a value that bastore puts in a boolean array.
func (g *generator) narrowIfBoolean(value asm.Reg) {
	g.LoadClass(rcx, rsi)
	g.MOVL(rbx, value)
	g.ANDL(rbx, asm.Imm(1))
	g.CMPB(masm.Record(rcx, layout.ClassElementKind), asm.Imm(bytecode.Boolean))
	g.CMOVLEQ(value, rbx)
}

func (g *generator) fields() {
	for kind := bytecode.Boolean; kind <= bytecode.Ref; kind++ {
		result := kind.OnStack()
		g.define(spec{op: Immediate.OfKind(kind), header: PoolHeader, result: result}, func(h *handler) {
			h.yield(kind, cell(CellLink))
		})
		g.define(spec{op: GetStatic.OfKind(kind), header: PoolHeader, result: result}, func(h *handler) {
			h.yield(kind, g.staticField())
		})
		g.define(spec{op: GetField.OfKind(kind), header: FieldHeader, operands: []string{reference}, result: result}, func(h *handler) {
			h.yield(kind, g.instanceField(h.register(0)))
		})
		g.fieldStores(kind, PutStatic, PutField, false)
		g.fieldStores(kind, PutStaticVolatile, PutFieldVolatile, true)
	}
}

func (g *generator) staticField() asm.Mem {
	g.MOVL(rdx, cell(CellLink))
	return masm.Record(rdx, 0)
}

func (g *generator) instanceField(object asm.Reg) asm.Mem {
	g.MOVL(rdx, cell(CellLink))
	g.ADDQ(rdx, masm.Base)
	return asm.Indexed(rdx, object, 1<<layout.RefShift, 0)
}

func (g *generator) fieldStores(kind bytecode.Kind, static, instance Operation, volatile bool) {
	store := func(h *handler, field asm.Mem, value asm.Reg, holder asm.Operand) {
		if kind == bytecode.Boolean {
			g.ANDL(value, asm.Imm(1))
		}
		g.Store(kind, field, value)
		if kind == bytecode.Ref {
			g.MOVL(rcx, holder)
			g.MarkField(rcx, rcx)
		}
		if volatile {
			g.Fence()
		}
		h.next()
	}
	g.define(spec{op: static.OfKind(kind), header: PoolHeader, operands: []string{bits(kind)}}, func(h *handler) {
		store(h, g.staticField(), h.register(0), cell(CellExtra))
	})
	g.define(spec{op: instance.OfKind(kind), header: FieldHeader, operands: []string{reference, bits(kind)}}, func(h *handler) {
		object := h.register(0)
		store(h, g.instanceField(object), h.register(1), object)
	})
}

// allocating returns a slow path that has a service make the object, and continues at done with it in RAX.
func (g *generator) allocating(done asm.Label, service layout.Service, operands ...asm.Operand) asm.Label {
	return g.Cold(func() {
		g.service(service, operands...)
		g.MOVL(rax, masm.Operand(0))
		g.Jump(done)
	})
}

func (g *generator) allocation() {
	for duplicate := range Operation(2) {
		g.define(spec{op: New + duplicate, header: PoolHeader}, func(h *handler) {
			done := g.NewLabel()
			g.MOVL(rdx, cell(CellLink))
			g.MOVL(rcx, cell(CellExtra))
			g.AllocateWords(rax, rcx, g.allocating(done, layout.ServiceNewInstance, rdx))
			g.MOVL(masm.Field(rax, layout.ObjectClass), rdx)
			g.Bind(done)
			if duplicate == 1 {
				g.PUSHQ(rax)
			}
			h.next()
		})
	}
	for shift := range uint8(layout.RefShift + 1) {
		s := spec{op: NewArray + Operation(shift), header: FieldHeader, operands: anywhere("I"), result: bytecode.Ref}
		g.define(s, func(h *handler) {
			done, length := g.NewLabel(), h.load(0, rsi)
			g.MOVL(rdx, cell(CellLink))
			g.NewArray(rax, rcx, length, rdx, shift, g.allocating(done, layout.ServiceNewArray, rdx, length))
			g.Bind(done)
			h.next()
		})
	}
	g.define(spec{op: Operation(bytecode.Multianewarray), header: PoolHeader}, func(h *handler) {
		g.MOVL(rdx, cell(CellLink))
		g.MOVL(rcx, cell(CellExtra))
		g.service(layout.ServiceNewMultiArray, rdx, rcx, rsp)
		g.LEAQ(rsp, asm.Indexed(rsp, rcx, slotSize, 0))
		g.MOVL(rax, masm.Operand(0))
		h.next()
	})
}

// typeCounter emits the routine that counts the class in RBX in the TypeProfile in R12.
func (g *generator) typeCounter() {
	row := func(i int, field uintptr) asm.Mem { return masm.Record(r12, uintptr(i)*layout.TypeCountSize+field) }
	g.countType = g.Here()
	for i := 1; i < layout.TypeRows; i++ {
		g.CMPL(row(i, layout.TypeCountClass), rbx)
		g.JumpIf(asm.Equal, g.Cold(func() {
			g.INCL(row(i, layout.TypeCountCount))
			g.Return()
		}))
	}
	for i := range layout.TypeRows {
		g.CMPL(row(i, layout.TypeCountClass), asm.Imm(0))
		g.JumpIf(asm.Equal, g.Cold(func() {
			g.MOVL(row(i, layout.TypeCountCount), asm.Imm(1))
			g.MOVL(row(i, layout.TypeCountClass), rbx)
			g.Return()
		}))
	}
	g.INCL(masm.Record(r12, layout.TypeProfileOthers))
	g.Return()
	g.EmitCold()
}

// profileType counts the class in RBX in the instruction's TypeProfile. It changes R12.
func (g *generator) profileType() {
	if !g.table.Profiles {
		return
	}
	done := g.NewLabel()
	g.MOVL(r12, cell(CellExtra))
	g.CMPL(masm.Record(r12, layout.TypeCountClass), rbx)
	g.JumpIf(asm.NotEqual, g.Cold(func() {
		g.Call(g.countType)
		g.Jump(done)
	}))
	g.INCL(masm.Record(r12, layout.TypeCountCount))
	g.Bind(done)
}

func (g *generator) typeTests() {
	for _, family := range [...]Operation{CheckCast, InstanceOf} {
		s := spec{op: family + TestUnresolved, header: PoolHeader, operands: []string{reference}, result: bytecode.Ref}
		g.define(s, func(h *handler) {
			object := h.register(0)
			g.TESTL(object, object)
			g.JumpIf(asm.NotZero, g.Cold(func() {
				if h.form.Source(0) == Stack {
					g.PUSHQ(object)
				}
				g.Jump(g.resolve)
			}))
			g.XORL(rax, rax)
			h.next()
		})
		for _, test := range [...]Operation{TestAny, TestHashed} {
			s.op = family + test
			g.define(s, func(h *handler) { h.typeTest(family, test) })
		}
	}
}

func (h *handler) typeTest(family, test Operation) {
	null, fail := h.NewLabel(), h.NewLabel()
	h.TESTL(h.load(0, rax), rax)
	h.JumpIf(asm.Zero, null)
	h.LoadClass(rbx, rax)
	h.profileType()
	h.MOVL(rcx, cell(CellLink))
	if test == TestHashed {
		h.FindSupertype(rdx, rsi, rbx, rcx, masm.Record(rcx, layout.ClassHash), fail)
	} else {
		h.CheckSubtype(rbx, rcx, rdx, fail)
	}
	if family == InstanceOf {
		h.MOVL(rax, asm.Imm(1))
	}
	h.next()

	h.Bind(null)
	h.count(CellExtra, layout.TypeProfileNulls)
	if family == InstanceOf {
		h.Bind(fail)
		h.XORL(rax, rax)
	}
	h.next()
	if family == CheckCast {
		h.Bind(fail)
		h.Jump(h.raising(layout.FaultClassCast, rbx, rcx))
	}
}
