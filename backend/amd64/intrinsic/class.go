package intrinsic

import (
	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/masm"
	"cortado/runtime/layout"
)

// mirrored is where the routines for java.lang.Class have the class that the receiver stands for.
const mirrored = rcx

func classRoutine(name string) emitter {
	var emit emitter
	switch name {
	case "isInstance":
		emit = (*generator).isInstance
	case "isAssignableFrom":
		emit = (*generator).isAssignableFrom
	case "isArray":
		emit = func(g *generator) {
			g.compareArrayShape(mirrored)
			g.returnIf(asm.BelowEqual)
		}
	case "isInterface":
		emit = hasFlag(layout.ClassAccess, int(layout.AccInterface))
	case "isPrimitive":
		emit = hasFlag(layout.ClassTraitsOffset, int(layout.ClassPrimitive))
	case "isHidden":
		emit = hasFlag(layout.ClassTraitsOffset, int(layout.ClassHidden))
	case "getModifiers":
		emit = func(g *generator) {
			g.MOVWLZX(rax, masm.Record(mirrored, layout.ClassModifiers))
			g.Return()
		}
	case "getSuperclass":
		emit = (*generator).getSuperclass
	default:
		return nil
	}
	return func(g *generator) {
		g.MOVL(mirrored, masm.Field(rdi, layout.MirrorClass))
		emit(g)
	}
}

func hasFlag(offset uintptr, flag int) emitter {
	return func(g *generator) {
		g.MOVWLZX(rax, masm.Record(mirrored, offset))
		g.TESTL(rax, asm.Imm(flag))
		g.returnIf(asm.NotZero)
	}
}

func (g *generator) isInstance() {
	no := g.returning(0)
	g.TESTL(rsi, rsi)
	g.JumpIf(asm.Zero, no)
	g.LoadClass(rdx, rsi)
	g.CheckSubtype(rdx, mirrored, rax, no)
	g.returnInt(1)
}

func (g *generator) isAssignableFrom() {
	g.needObjects(rsi)
	g.MOVL(rdx, masm.Field(rsi, layout.MirrorClass))
	g.TESTB(masm.Record(rdx, layout.ClassTraitsOffset), asm.Imm(layout.ClassPrimitive))
	g.JumpIf(asm.NotZero, g.Cold(func() {
		g.CMPL(rdx, mirrored)
		g.returnIf(asm.Equal)
	}))
	g.CheckSubtype(rdx, mirrored, rax, g.returning(0))
	g.returnInt(1)
}

func (g *generator) getSuperclass() {
	none := g.returning(0)
	g.MOVWLZX(rax, masm.Record(mirrored, layout.ClassAccess))
	g.TESTL(rax, asm.Imm(layout.AccInterface))
	g.JumpIf(asm.NotZero, none)
	g.MOVL(rax, masm.Record(mirrored, layout.ClassSuper))
	g.TESTL(rax, rax)
	g.JumpIf(asm.Zero, none)
	g.MOVL(rax, masm.Record(rax, layout.ClassMirror))
	g.Return()
}

func (g *generator) classAccessFlags() {
	g.needObjects(rdi)
	g.MOVL(mirrored, masm.Field(rdi, layout.MirrorClass))
	g.compareArrayShape(mirrored)
	g.fallBackIf(asm.BelowEqual)
	g.MOVWLZX(rax, masm.Record(mirrored, layout.ClassAccess))
	g.Return()
}
