package misc

import (
	"os"
	"os/signal"
	"runtime"
	"sync"

	"golang.org/x/sys/unix"

	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

// A disposition is what jdk.internal.misc.Signal calls a native handler.
type disposition int64

const (
	refused disposition = iota - 1
	byDefault
	ignored
	handledInJava
)

// signals is the VM's signal dispatcher.
type signals struct {
	mu           sync.Mutex
	arrived      chan os.Signal
	dispositions map[unix.Signal]disposition
}

var dispatchSignal = thread.Method{Class: "jdk/internal/misc/Signal", Name: "dispatch", Descriptor: "(I)V"}

// signalBacklog is how many signals may wait for the dispatcher.
const signalBacklog = 32

//cortado:native jdk/internal/misc/Signal.findSignal0(Ljava/lang/String;)I
func findSignal(name string) int32 {
	if number := unix.SignalNum("SIG" + name); number != 0 {
		return int32(number)
	}
	return -1
}

//cortado:native jdk/internal/misc/Signal.handle0(IJ)J
func handleSignal(t *thread.Thread, number int32, wanted disposition) disposition {
	which := unix.Signal(number)
	switch which {
	case unix.SIGFPE, unix.SIGILL, unix.SIGSEGV, unix.SIGQUIT, unix.SIGKILL, unix.SIGSTOP:
		return refused
	case unix.SIGHUP, unix.SIGINT, unix.SIGTERM:
		if signal.Ignored(which) { // as under nohup
			return ignored
		}
	}
	s := thread.State[signals](t.VM)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.arrived == nil {
		s.arrived, s.dispositions = make(chan os.Signal, signalBacklog), map[unix.Signal]disposition{}
		signal.Notify(s.arrived, unix.SIGQUIT)
		go s.dispatch(t.VM)
	}
	old := s.dispositions[which]
	s.dispositions[which] = wanted
	switch wanted {
	case handledInJava:
		signal.Notify(s.arrived, which)
	case ignored:
		signal.Ignore(which)
	default:
		signal.Reset(which)
	}
	return old
}

// dispatch hands signals to Java. It becomes a Java thread only when the first arrives.
func (s *signals) dispatch(vm *thread.VM) {
	var t *thread.Thread
	for arrived := range s.arrived {
		if t == nil {
			var err error
			if t, err = vm.NewThread(0); err != nil {
				continue // there is no memory to run a handler in
			}
			runtime.LockOSThread()
		}
		_ = t.Run(func() { // a handler's own exceptions are its thread's; what is left is exhaustion
			if arrived == unix.SIGQUIT {
				_, _ = os.Stdout.WriteString(t.DumpThreads())
				return
			}
			if t.Object() == nil {
				t.Attach(layout.RootSystemGroup, "Signal Dispatcher", true)
				t.JoinGroup(layout.RootSystemGroup)
			}
			dispatchSignal.Call(t, thread.Int(int32(arrived.(unix.Signal))))
		})
	}
}

//cortado:native jdk/internal/misc/Signal.raise0(I)V
func raiseSignal(number int32) { _ = unix.Kill(unix.Getpid(), unix.Signal(number)) } // Signal has checked the number
