package asm

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"
)

func listing(c *Code) string {
	var lines []string
	for line := range Disassemble(c.Bytes, 0x1000, nil) {
		lines = append(lines, line.Text)
	}
	return strings.Join(lines, "; ")
}

func TestEncoding(t *testing.T) {
	tests := []struct {
		want string
		emit func(a *Assembler)
	}{
		{"mov eax, ecx", func(a *Assembler) { a.MOVL(RAX, RCX) }},
		{"mov eax, 0x0", func(a *Assembler) { a.MOVL(RAX, Imm(0)) }},
		{"mov r9, 0x123456789", func(a *Assembler) { a.MOVQ(R9, Imm(0x123456789)) }},
		{"cmp rsp, qword ptr [r14+0x8]", func(a *Assembler) { a.CMPQ(RSP, At(R14, 8)) }},
		{"mov byte ptr [r15+8*rax+0x10], sil", func(a *Assembler) { a.MOVB(Indexed(R15, RAX, 8, 16), RSI) }},
		{"lea rax, ptr [4*rcx+0x3]", func(a *Assembler) { a.LEAQ(RAX, Scaled(RCX, 4, 3)) }},
		{"imul eax, edx, 0x7", func(a *Assembler) { a.IMUL3L(RAX, RDX, Imm(7)) }},
		{"neg eax; push rbp; pop r12; idiv ecx", func(a *Assembler) { a.NEGL(RAX); a.PUSHQ(RBP); a.POPQ(R12); a.IDIVL(RCX) }},
		{"jmp rax; call qword ptr [rbx]; ret", func(a *Assembler) { a.JumpIndirect(RAX); a.CallIndirect(At(RBX, 0)); a.Return() }},
		{"setl dil; cmovnbe rax, rbx", func(a *Assembler) { a.Emit(Less.Set(), RDI); a.Emit(Below.Swap().MoveQ(), RAX, RBX) }},
		{"lock cmpxchg dword ptr [rdi], ecx", func(a *Assembler) { a.LOCK(); a.CMPXCHGL(At(RDI, 0), RCX) }},
		{"movq xmm1, rax; movd eax, xmm2", func(a *Assembler) { a.MOVQ(X1, RAX); a.MOVL(RAX, X2) }},
		{"cmpps xmm1, xmm2, 0x3", func(a *Assembler) { a.CMPPS(X1, X2, Imm(3)) }},
		{"vpsubd ymm1, ymm2, ymm3", func(a *Assembler) { a.VPSUBD(Y1, Y2, Y3) }},
		{"vpsubd zmm1 {k2} {z}, zmm20, zmm3", func(a *Assembler) { a.VPSUBD(ZMM(1), Mask(2), ZMM(20), ZMM(3)); a.Suffix("Z") }},
		{"jz 0x1003; ret; jmp 0x1003", func(a *Assembler) {
			l := a.NewLabel()
			a.JumpIf(Equal, l)
			a.Return()
			a.Bind(l)
			a.Jump(l)
		}},
		{"cmp dword ptr [rip+0x4], 0x5; mov eax, 0x1007", func(a *Assembler) {
			l := a.NewLabel()
			a.CMPL(AtLabel(l).Plus(4), Imm(5))
			a.Bind(l)
			a.MOVL(RAX, Address(l))
		}},
		{"call 0x40; jb 0x40", func(a *Assembler) {
			a.CallExternal(External{Offset: 0x40})
			a.JumpExternalIf(Below, External{Offset: 0x40})
		}},
	}
	a := New()
	for _, test := range tests {
		a.Reset()
		test.emit(a)
		if got := listing(a.Finish(0x1000)); got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}

func TestPatches(t *testing.T) {
	a := New()
	for range batchSize - 1 {
		a.CDQ()
	}
	a.MOVL(At(R15, 1).Patchable(7), Imm32{Value: 2, Tag: 8})
	a.CallExternal(External{Tag: 9})
	c := a.Finish(0)
	slices.SortFunc(c.Patches, func(x, y Patch) int { return int(x.Tag) - int(y.Tag) })
	const start = batchSize - 1
	if want := []Patch{{start + 3, 7, false}, {start + 7, 8, false}, {start + 12, 9, true}}; !slices.Equal(c.Patches, want) {
		t.Fatalf("got %v, want %v", c.Patches, want)
	}
	if got := binary.LittleEndian.Uint64(c.Bytes[start+3:]); got != 2<<32|1 {
		t.Errorf("the fields hold %#x", got)
	}
}

// Each branch of the chain goes out of range only once the next has grown.
func TestChainedBranchesReachTheirTargets(t *testing.T) {
	a := New()
	const count = 200
	var from, to [count]Label
	for i := range count {
		from[i], to[i] = a.Here(), a.NewLabel()
		a.Jump(to[i])
		if i > 0 {
			a.Bind(to[i-1])
		}
		a.Bytes(make([]byte, 124)...)
	}
	a.Bytes(make([]byte, 9)...)
	a.Align(16)
	a.Bind(to[count-1])
	c := a.Finish(0)
	for i := range count {
		at := c.Offset(from[i])
		target := at + 2 + int(int8(c.Bytes[at+1]))
		if c.Bytes[at] == 0xe9 {
			target = at + 5 + int(int32(binary.LittleEndian.Uint32(c.Bytes[at+1:])))
		}
		if target != c.Offset(to[i]) {
			t.Fatalf("branch %d goes to %d, want %d", i, target, c.Offset(to[i]))
		}
	}
	if len(c.Bytes)%16 != 0 {
		t.Errorf("the end, at %d, is not aligned", len(c.Bytes))
	}
}

func TestMistakesPanic(t *testing.T) {
	for name, emit := range map[string]func(a *Assembler){
		"two memory operands": func(a *Assembler) { a.MOVL(At(RAX, 0), At(RBX, 0)) },
		"unbound label":       func(a *Assembler) { a.Jump(a.NewLabel()) },
		"sign extension":      func(a *Assembler) { a.ANDQ(RAX, Imm(0xffffffff)) },
		"wide store":          func(a *Assembler) { a.MOVQ(At(RAX, 0), Imm(0x80000000)) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			a := New()
			emit(a)
			a.Finish(0)
		})
	}
}

func BenchmarkEmit(b *testing.B) {
	a := New()
	for b.Loop() {
		a.Reset()
		for i := range int32(500) {
			a.MOVL(RAX, Indexed(R15, RCX, 8, i))
			a.ADDL(RAX, Imm(i))
		}
		a.Finish(0)
	}
}
