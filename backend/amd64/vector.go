package amd64

import (
	"cortado/backend/amd64/asm"
	"cortado/ssa"
)

func isVectorOp(v *ssa.Value) bool { return v.Type.IsVector() || v.Mem.IsVector() || v.Op == ssa.OpReduce }

func vectorMove(t ssa.Type) asm.Op {
	switch t.Size() {
	case 4:
		return asm.VMOVD
	case 8:
		return asm.VMOVQ
	}
	return asm.VMOVDQU
}

func (l *lowerer) vector(v *ssa.Value) { unsupported(v) }
