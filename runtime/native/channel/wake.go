package channel

import (
	"sync"

	"golang.org/x/sys/unix"

	"cortado/runtime/libc"
	"cortado/runtime/native/posix"
	"cortado/runtime/thread"
)

// wakeSignal is a real-time signal that Go's handler ignores.
const wakeSignal = unix.Signal(62)

// restartFlag is SA_RESTART.
const restartFlag = 0x10000000

// A waker is what closing a channel needs, made on first use.
type waker struct {
	mu       sync.Mutex
	hungUp   posix.FD // a socket whose peer is closed
	prepared bool
}

func wakerOf(t *thread.Thread) *waker {
	w := thread.State[waker](t.VM)
	posix.Check(t, posix.IOException, w.prepare())
	return w
}

func (w *waker) prepare() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.prepared {
		return nil
	}
	if err := libc.ChangeAction(wakeSignal, func(a *libc.SignalAction) { a.Flags &^= restartFlag }); err != nil {
		return err
	}
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	w.hungUp, w.prepared = pair[0], true
	return unix.Close(pair[1])
}

// The socket is made early, since closing must work when descriptors have run out.
//
//cortado:native sun/nio/ch/FileDispatcherImpl.init()V
func prepareToClose(t *thread.Thread) { wakerOf(t) }

//cortado:native sun/nio/ch/FileDispatcherImpl.preClose0(Ljava/io/FileDescriptor;)V
func beginClose(t *thread.Thread, fd posix.FD) { redirect(t, wakerOf(t).hungUp, fd) }

//cortado:native sun/nio/ch/NativeThread.current()J
func currentThread(t *thread.Thread) int64 { return int64(t.OSThread) }

//cortado:native sun/nio/ch/NativeThread.signal(J)V
func wakeThread(t *thread.Thread, id int64) {
	wakerOf(t)
	if err := unix.Tgkill(unix.Getpid(), int(id), wakeSignal); posix.Errno(err) != unix.ESRCH {
		posix.Check(t, posix.IOException, err)
	}
}

// A signal that arrives just before a call is lost, so the JDK must close in two steps.
//
//cortado:native sun/nio/ch/NativeThread.supportPendingSignals0()Z
func signalsStayPending() bool { return false }
