package intrinsic

import "cortado/backend/amd64/asm"

// numberRoutine has the wrapper classes' methods that are one instruction on every processor with AVX2.
func numberRoutine(key string) emitter {
	switch key {
	case "java/lang/Integer.compress(II)I":
		return moveBits(asm.PEXTL, rdi, rsi)
	case "java/lang/Integer.expand(II)I":
		return moveBits(asm.PDEPL, rdi, rsi)
	case "java/lang/Long.compress(JJ)J":
		return moveBits(asm.PEXTQ, rsi, rcx)
	case "java/lang/Long.expand(JJ)J":
		return moveBits(asm.PDEPQ, rsi, rcx)
	case "java/lang/Float.float16ToFloat(S)F":
		return (*generator).fromHalfFloat
	case "java/lang/Float.floatToFloat16(F)S":
		return (*generator).toHalfFloat
	}
	return nil
}

func moveBits(op asm.Op, value, mask asm.Reg) emitter {
	return func(g *generator) {
		g.Emit(op, rax, value, mask)
		g.Return()
	}
}

func (g *generator) fromHalfFloat() {
	g.VMOVD(asm.X0, rdi)
	g.Emit(asm.VCVTPH2PS, asm.X0, asm.X0)
	g.VMOVD(rax, asm.X0)
	g.Return()
}

func (g *generator) toHalfFloat() {
	const toNearestEven = 0
	g.VMOVD(asm.X0, rdi)
	g.Emit(asm.VCVTPS2PH, asm.X0, asm.X0, asm.Imm(toNearestEven))
	g.VMOVD(rax, asm.X0)
	g.Emit(asm.MOVWLSX, rax, rax)
	g.Return()
}
