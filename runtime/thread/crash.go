package thread

import (
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"cortado/runtime/layout"
)

// crashStatus is what a shell reports for a process that aborted.
const crashStatus = 134

// crashFrames is how many Java frames a crash report shows.
const crashFrames = 40

// Crash reports a fault in the VM itself, with the Java and Go stacks, and ends the process.
func (t *Thread) Crash(cause string) {
	defer os.Exit(crashStatus) // also if the stack is too damaged to walk
	fmt.Fprintf(os.Stderr, "cortado: internal error: %s\n\nGo stack:\n%s\nJava stack:\n", cause, debug.Stack())
	debug.SetPanicOnFault(true)
	shown := 0
	for a := range t.Activations {
		if a.Kind == Compiled {
			fmt.Fprintf(os.Stderr, "\tin the compiled code of %v, at offset %#x\n",
				a.Code.Method.Get(), t.returnOffset(a.Callee)-a.Code.Start)
		}
		if a.Kind != Exit {
			break
		}
	}
	for f := range t.Frames {
		fmt.Fprintf(os.Stderr, "\tat %v, %s, bytecode %d\n", f.Position, [...]string{"native", "interpreted", "compiled"}[f.Activation.Kind], f.BCI)
		if shown++; shown == crashFrames {
			break
		}
	}
}

func describeRegisters(frame *layout.ExitFrame) string {
	var text strings.Builder
	for i, name := range strings.Fields("rax rcx rdx rbx - - rsi rdi r8 r9 r10 r11 r12 r13") {
		if name != "-" {
			fmt.Fprintf(&text, "%s=%#x ", name, frame.Registers[i])
		}
	}
	return text.String()
}
