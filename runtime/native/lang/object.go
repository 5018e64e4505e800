package lang

import (
	"time"

	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

// Natives are bound by name, so there is nothing to register.
//
//cortado:native java/lang/System.registerNatives()V
//cortado:native java/lang/Thread.registerNatives()V
func registerNatives() {}

//cortado:native java/lang/Object.hashCode()I
//cortado:native java/lang/System.identityHashCode(Ljava/lang/Object;)I
func identityHashCode(t *thread.Thread, o *layout.Object) int32 {
	if o == nil {
		return 0
	}
	return t.IdentityHash(o)
}

//cortado:native java/lang/Object.clone()Ljava/lang/Object;
func objectClone(t *thread.Thread, this *layout.Object) *layout.Object {
	// The collector tracks a Reference by its identity, so a copy of one could not work.
	if c := this.Class(); !c.IsArray() && (!c.Is(layout.ClassCloneable) || c.Shape >= layout.ShapeSoft) {
		t.Throw("java/lang/CloneNotSupportedException", c.JavaName())
	}
	return t.Clone(this)
}

//cortado:native java/lang/Object.notify()V
func objectNotify(t *thread.Thread, this *layout.Object) { t.Notify(this, false) }

//cortado:native java/lang/Object.notifyAll()V
func objectNotifyAll(t *thread.Thread, this *layout.Object) { t.Notify(this, true) }

//cortado:native java/lang/Object.wait(J)V
func objectWait(t *thread.Thread, this *layout.Object, millis int64) {
	timeout := checkedTimeout(t, millis)
	if millis == 0 {
		timeout = thread.Forever
	}
	t.Wait(this, timeout)
}

//cortado:native java/lang/StringUTF16.isBigEndian()Z
func isBigEndian() bool { return false }

func checkedTimeout(t *thread.Thread, millis int64) time.Duration {
	if millis < 0 {
		t.Throw("java/lang/IllegalArgumentException", "timeout value is negative")
	}
	return thread.Millis(millis)
}
