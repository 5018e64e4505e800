package jni

import (
	"fmt"
	"os"

	"cortado/backend/amd64/foreign"
	"cortado/runtime/libc"
	"cortado/runtime/thread"
)

// The foreign function API crosses between Java and C in the same way as JNI.

// DowncallStub returns the address of the code for a downcall. It lasts as long as the VM.
func DowncallStub(t *thread.Thread, d *foreign.Downcall) libc.Address {
	return libc.Address(t.VM.Memory.Address(bridgeOf(t).stub(t, fmt.Sprint(*d), d.Emit)))
}

// PrepareThread gives a thread what a downcall's stub needs.
func PrepareThread(t *thread.Thread) { bridgeOf(t).ensureEnv(t) }

// An Upcall runs Java code for C. It must not throw.
type Upcall func(t *thread.Thread, first, second libc.Address)

// UpcallFunction returns a C function of two arguments that runs the VM's one Upcall, on any thread.
func UpcallFunction(t *thread.Thread, run Upcall) libc.Address {
	b := bridgeOf(t)
	b.upcall.Store(&run)
	return b.shared.functions[runUpcall]
}

// runUpcall attaches a thread that C has made, as a daemon, until it ends.
func (c call) runUpcall() thread.Value {
	if c.t != nil {
		(*c.upcall.Load())(c.t, c.address(-1), c.address(0))
		return statusOK
	}
	if c.adopt(attachArguments{}, true) != statusOK {
		fmt.Fprintln(os.Stderr, "cortado: no memory for the Java thread of an upcall")
		c.vm.Exit(1)
	}
	setSpecific.Call(uintptr(c.exitKey), uintptr(addressOf(c.env)))
	_ = c.t.Run(c.run) // run lets nothing escape
	return statusOK
}

// detachAtExit is the destructor of exitKey.
func (b *bridge) detachAtExit(env libc.Address) {
	found, _ := b.threads.Load(env)
	t := found.(*thread.Thread)
	_ = t.Run(func() { t.Detach(nil) }) // Detach lets nothing escape
	t.Close()
}
