package vm

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync/atomic"

	"cortado/runtime/heapdump"
	"cortado/runtime/options"
	"cortado/runtime/thread"
)

// The exit statuses of -XX:+ExitOnOutOfMemoryError and -XX:+CrashOnOutOfMemoryError, which is that of an abort.
const exhaustedStatus, abortedStatus = 3, 134

// onOutOfMemory returns what the flags ask for when memory runs out. Only the first thread to run out acts.
func onOutOfMemory(o *options.Options) func(*thread.Thread, string) {
	var seen atomic.Bool
	return func(t *thread.Thread, message string) {
		if seen.Swap(true) {
			return
		}
		if o.Bool(options.HeapDumpOnOutOfMemoryError) {
			fmt.Println("java.lang.OutOfMemoryError:", message)
			heapdump.WriteAndReport(t, o.Text(options.HeapDumpPath))
		}
		if commands := o.Text(options.OnOutOfMemoryError); commands != "" {
			t.StopTheWorld(func() { runCommands(commands) })
		}
		if o.Bool(options.CrashOnOutOfMemoryError) {
			fmt.Println("Aborting due to java.lang.OutOfMemoryError:", message)
			t.Halt(abortedStatus)
		}
		if o.Bool(options.ExitOnOutOfMemoryError) {
			fmt.Println("Terminating due to java.lang.OutOfMemoryError:", message)
			t.Halt(exhaustedStatus)
		}
	}
}

// runCommands runs a shell line in which %p stands for this process's ID, and %% for a percent sign.
func runCommands(line string) {
	shell := exec.Command("/bin/sh", "-c", strings.NewReplacer("%%", "%", "%p", strconv.Itoa(os.Getpid())).Replace(line))
	shell.Stdout, shell.Stderr = os.Stdout, os.Stderr
	if err := shell.Run(); err != nil {
		fmt.Fprintln(os.Stderr, "-XX:OnOutOfMemoryError:", err)
	}
}
