package masm

import (
	"strings"
	"testing"

	"cortado/backend/amd64/asm"
	"cortado/frontend/bytecode"
)

func TestSequences(t *testing.T) {
	tests := []struct {
		name, want string
		emit       func(a *Assembler)
	}{{
		"a field's card is its object's", "mov ecx, eax; shr ecx, 0x6; mov byte ptr [r15+rcx+0x10000000], 0x1",
		func(a *Assembler) { a.MarkField(asm.RAX, asm.RCX) },
	}, {
		"an element's card is its own", "lea rcx, ptr [rdx+2*rax+0x4]; shr rcx, 0x7; mov byte ptr [r15+rcx+0x10000000], 0x1",
		func(a *Assembler) { a.MarkElement(asm.RAX, asm.RDX, asm.RCX) },
	}, {
		"a short is loaded with its sign", "movsx eax, word ptr [r15+8*rsi+0xc]",
		func(a *Assembler) { a.Load(bytecode.Short, asm.RAX, Field(asm.RSI, 12)) },
	}, {
		"division by -1 is out of line", "cmp ecx, -0x1; jz 0x1009; cdq; idiv ecx; ret; neg eax; xor edx, edx; jmp 0x1008",
		func(a *Assembler) {
			a.Divide(bytecode.Int, asm.RCX)
			a.Return()
		},
	}}
	a := New(Features{}, nil)
	for _, test := range tests {
		a.Reset()
		test.emit(a)
		a.EmitCold()
		var lines []string
		for line := range asm.Disassemble(a.Finish(0).Bytes, 0x1000, nil) {
			lines = append(lines, line.Text)
		}
		if got := strings.Join(lines, "; "); got != test.want {
			t.Errorf("%s:\n got %s\nwant %s", test.name, got, test.want)
		}
	}
}

func TestUseAVXLimitsFeatures(t *testing.T) {
	if f := HostFeatures(0); f.AVX2 || f.AVX512 || f.ADX || f.SHA {
		t.Errorf("UseAVX=0 allows %+v", f)
	}
	if HostFeatures(2).AVX512 {
		t.Error("UseAVX=2 allows AVX-512")
	}
}
