package thread

import (
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"golang.org/x/arch/x86/x86asm"
	"golang.org/x/sys/unix"

	"cortado/runtime/layout"
)

// crashStatus is what a shell reports for a process that aborted.
const crashStatus = 134

// crashFrames is how many Java frames a crash report shows.
const crashFrames = 40

// longestInstruction is the most bytes that an amd64 instruction has.
const longestInstruction = 15

// serveCrash handles a fault in generated code that is not a null check. SIGBUS is Unsafe touching a mapped file that
// has been cut short. There is no frame map at that place, so the access is skipped and InternalError thrown later.
func serveCrash(t *Thread, frame *layout.ExitFrame) {
	pc := uintptr(t.VM.Memory.CodeOffsetOf(frame.ReturnPC) - 1)
	access, err := x86asm.Decode(t.VM.Memory.Bytes(pc, pc+longestInstruction), 64)
	if signal := unix.Signal(t.Operand(0)); signal != unix.SIGBUS || err != nil {
		t.Crash(fmt.Sprintf("%s at address %#x, in generated code at offset %#x (%v)\n%s",
			unix.SignalName(signal), t.Operand(1), pc, access, describeRegisters(frame)))
	}
	frame.ReturnPC += uintptr(access.Len) - 1
	frame.Continue = addressOfRestoreFlags()
	t.faulted = true
	t.setLimit(t.limit)
}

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
