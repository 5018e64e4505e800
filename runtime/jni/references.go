package jni

import (
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"

	"cortado/runtime/layout"
	"cortado/runtime/libc"
	"cortado/runtime/thread"
)

// A reference is a jobject: the address of a layout.Ref, or zero.
type reference uintptr

const refSize = unsafe.Sizeof(layout.Ref(0))

func (r reference) slot() *layout.Ref { return libc.Pointer[layout.Ref](libc.Address(r)) }

func (r reference) isIn(slots []layout.Ref) bool {
	return uintptr(r)-uintptr(libc.AddressOf(slots)) < uintptr(len(slots))*refSize
}

func (b *bridge) resolve(r reference) *layout.Object {
	if r == 0 {
		return nil
	}
	return b.vm.Memory.Object(*r.slot())
}

// maxLocals bounds a thread's local references. The room beyond is for the marks that stubs add without a check.
const maxLocals = 15 << 20

// An env is a JNIEnv with its local references.
type env struct {
	layout.JNIEnv
	slots [maxLocals + 1<<20]layout.Ref
}

func envOf(t *thread.Thread) *env { return libc.Pointer[env](libc.Address(t.Record.JNIEnv)) }

// ensureEnv returns the thread's JNIEnv, making it if it must.
func (b *bridge) ensureEnv(t *thread.Thread) *env {
	if e := envOf(t); e != nil {
		return e
	}
	e, err := reserve[env]()
	if err != nil {
		t.Throw("java/lang/OutOfMemoryError", "no room for JNI's local references")
	}
	e.JNIEnv = layout.JNIEnv{
		Functions: uintptr(addressOf(&b.shared.functions)), Targets: uintptr(addressOf(&b.shared.targets)),
		Thread: uintptr(addressOf(t.Record)), Stopping: uintptr(addressOf(b.vm.Stopping())), StackBottom: t.StackBottom(),
		Top: uintptr(addressOf(&e.slots)),
	}
	e.push(layout.LocalsOfMethod)
	t.Record.JNIEnv = uintptr(addressOf(e))
	b.threads.Store(addressOf(e), t)
	setSpecific.Call(uintptr(b.key), t.Record.JNIEnv)
	t.Closing = func() {
		setSpecific.Call(uintptr(b.key), 0)
		setSpecific.Call(uintptr(b.exitKey), 0)
		b.threads.Delete(addressOf(e))
		_ = unix.MunmapPtr(unsafe.Pointer(e), unsafe.Sizeof(*e)) // our own mapping
	}
	return e
}

func (e *env) locals() []layout.Ref {
	return e.slots[:(e.Top-uintptr(addressOf(&e.slots)))/refSize]
}

func (e *env) push(value layout.Ref) reference {
	r := reference(e.Top)
	*r.slot(), e.Top = value, e.Top+refSize
	return r
}

// local returns a new local reference, or NULL for null.
func (c call) local(o *layout.Object) thread.Value {
	if o == nil {
		return 0
	}
	if hole := reference(c.env.Hole); hole.isIn(c.env.locals()) && *hole.slot() == 0 {
		*hole.slot() = o.Ref()
		return thread.Value(hole)
	}
	c.requireLocals(1)
	return thread.Value(c.env.push(o.Ref()))
}

func (c call) requireLocals(count int) {
	if count < 0 || len(c.env.locals())+count > maxLocals {
		c.t.Throw("java/lang/OutOfMemoryError", "too many JNI local references")
	}
}

func (c call) newLocalRef() thread.Value { return c.local(c.object(0)) }

func (c call) deleteLocalRef() thread.Value {
	if r := reference(c.word(0)); r.isIn(c.env.locals()) {
		*r.slot(), c.env.Hole = 0, uintptr(r)
		for *reference(c.env.Top - refSize).slot() == 0 {
			c.env.Top -= refSize
		}
	}
	return 0
}

func (c call) ensureLocalCapacity() thread.Value {
	c.requireLocals(c.int(0))
	return statusOK
}

func (c call) pushLocalFrame() thread.Value {
	c.requireLocals(c.int(0))
	c.env.push(layout.LocalsOfFrame)
	c.env.Hole = 0 // what is made in the frame must end with it
	return statusOK
}

func (c call) popLocalFrame() thread.Value {
	result, locals := c.object(0), c.env.locals()
	for i := len(locals) - 1; locals[i] != layout.LocalsOfMethod; i-- {
		if locals[i] == layout.LocalsOfFrame {
			c.env.Top = uintptr(addressOf(&locals[i]))
			break
		}
	}
	return c.local(result)
}

type referenceSlots [1 << 26]layout.Ref

// A referenceTable holds global or weak global references. Only threads that hold the VM use it.
type referenceTable struct {
	mu    sync.Mutex
	slots *referenceSlots
	used  int
	free  []reference
}

func (table *referenceTable) add(t *thread.Thread, o *layout.Object) thread.Value {
	if o == nil {
		return 0
	}
	var r reference
	table.mu.Lock()
	if last := len(table.free) - 1; last >= 0 {
		r, table.free = table.free[last], table.free[:last]
	} else if table.used < len(table.slots) {
		r = reference(addressOf(&table.slots[table.used]))
		table.used++
	}
	table.mu.Unlock()
	if r == 0 {
		t.Throw("java/lang/OutOfMemoryError", "too many JNI global references")
	}
	*r.slot() = o.Ref()
	return thread.Value(r)
}

func (table *referenceTable) remove(r reference) thread.Value {
	if r.isIn(table.slots[:]) {
		table.mu.Lock()
		defer table.mu.Unlock()
		*r.slot(), table.free = 0, append(table.free, r)
	}
	return 0
}

func (c call) newGlobalRef() thread.Value        { return c.globals.add(c.t, c.object(0)) }
func (c call) deleteGlobalRef() thread.Value     { return c.globals.remove(reference(c.word(0))) }
func (c call) newWeakGlobalRef() thread.Value    { return c.weaks.add(c.t, c.object(0)) }
func (c call) deleteWeakGlobalRef() thread.Value { return c.weaks.remove(reference(c.word(0))) }
func (c call) isSameObject() thread.Value        { return thread.Bool(c.object(0) == c.object(1)) }

func (c call) getObjectRefType() thread.Value {
	const invalid, local, global, weak = 0, 1, 2, 3
	switch r := reference(c.word(0)); {
	case r == 0:
		return invalid
	case r.isIn(c.globals.slots[:]):
		return global
	case r.isIn(c.weaks.slots[:]):
		return weak
	}
	return local
}

// VisitRoots shows the collector the global and local references and the pending exceptions.
func (b *bridge) VisitRoots(_ bool, visit func(*layout.Ref)) {
	visitAll := func(slots []layout.Ref) {
		for i := range slots {
			if slots[i] > layout.LocalsOfFrame {
				visit(&slots[i])
			}
		}
	}
	visitAll(b.globals.slots[:b.globals.used])
	for t := range b.vm.Threads {
		if e := envOf(t); e != nil {
			visit(&e.Pending)
			visitAll(e.locals())
		}
	}
}

// VisitWeakRoots shows the collector the weak global references.
func (b *bridge) VisitWeakRoots(_ bool, survives func(*layout.Ref) bool) {
	for i := range b.weaks.used {
		if slot := &b.weaks.slots[i]; *slot != 0 {
			survives(slot)
		}
	}
}
