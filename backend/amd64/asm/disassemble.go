package asm

import (
	"fmt"
	"iter"

	"golang.org/x/arch/x86/x86asm"
)

// An Instruction is one line of a disassembly.
type Instruction struct {
	Offset int // from the start of the code
	Size   int
	Text   string // in Intel's syntax
}

// Disassemble decodes code that lies at origin. If name is not nil, it may name the targets of jumps and calls; it returns
// "" for the rest. A byte that starts no known instruction is listed as data.
func Disassemble(code []byte, origin uint64, name func(target uint64) string) iter.Seq[Instruction] {
	symbols := func(target uint64) (string, uint64) {
		if name == nil {
			return "", 0
		}
		return name(target), target
	}
	return func(yield func(Instruction) bool) {
		for at := 0; at < len(code); {
			line := Instruction{Offset: at, Size: 1, Text: fmt.Sprintf("db %#02x", code[at])}
			if decoded, err := x86asm.Decode(code[at:], 64); err == nil && decoded.Op != 0 {
				line.Size, line.Text = decoded.Len, x86asm.IntelSyntax(decoded, origin+uint64(at), symbols)
			}
			if !yield(line) {
				return
			}
			at += line.Size
		}
	}
}
