package intrinsic

import (
	"strings"

	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/masm"
	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
)

// arrayRoutine has the natives of java.lang.reflect.Array. Its accessors leave boxing and widening to Go.
func arrayRoutine(name string) emitter {
	switch name {
	case "newArray":
		return (*generator).newArray
	case "getLength":
		return (*generator).arrayLength
	case "get":
		return with((*generator).getElement, bytecode.Ref)
	case "set":
		return with((*generator).setElement, bytecode.Ref)
	}
	for kind := bytecode.Boolean; kind < bytecode.Ref; kind++ {
		switch strings.ToLower(name) {
		case "get" + kind.String():
			return with((*generator).getElement, kind)
		case "set" + kind.String():
			return with((*generator).setElement, kind)
		}
	}
	return nil
}

func (g *generator) newArray() {
	const class = r8
	g.needObjects(rdi)
	g.MOVL(class, masm.Field(rdi, layout.MirrorClass))
	g.MOVL(class, masm.Record(class, layout.ClassArrayClass))
	g.needObjects(class)
	g.NewArrayOfClass(rax, rdx, rsi, class, g.fallback)
	g.Return()
}

func (g *generator) arrayLength() {
	g.needObjects(rdi)
	g.LoadClass(rax, rdi)
	g.compareArrayShape(rax)
	g.fallBackIf(asm.Above)
	g.MOVL(rax, masm.Field(rdi, layout.ArrayLength))
	g.Return()
}

// reflectedElement falls back unless RDI is an array of the kind with an element RSI. It leaves the array's class in R8.
func (g *generator) reflectedElement(kind bytecode.Kind) asm.Mem {
	g.needObjects(rdi)
	g.LoadClass(r8, rdi)
	g.compareArrayShape(r8)
	g.fallBackIf(asm.Above)
	g.CMPB(masm.Record(r8, layout.ClassElementKind), asm.Imm(kind))
	g.fallBackIf(asm.NotEqual)
	g.CMPL(rsi, masm.Field(rdi, layout.ArrayLength))
	g.fallBackIf(asm.AboveEqual)
	g.elements(r9, rdi)
	return asm.Indexed(r9, rsi, uint8(kind.Size()), 0)
}

func (g *generator) getElement(kind bytecode.Kind) {
	g.Load(kind, rax, g.reflectedElement(kind))
	g.Return()
}

func (g *generator) setElement(kind bytecode.Kind) {
	place, value := g.reflectedElement(kind), masm.Argument(1+kind.Slots())
	if kind == bytecode.Ref {
		fits := g.NewLabel()
		g.TESTL(value, value)
		g.JumpIf(asm.Zero, fits)
		g.LoadClass(r10, value)
		g.MOVL(r8, masm.Record(r8, layout.ClassElement))
		g.CheckSubtype(r10, r8, rax, g.fallback)
		g.Bind(fits)
	}
	g.Store(kind, place, value)
	if kind == bytecode.Ref {
		g.MarkElement(rdi, rsi, rax)
	}
	g.Return()
}
