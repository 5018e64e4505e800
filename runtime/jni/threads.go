package jni

import (
	"slices"

	"cortado/runtime/class"
	"cortado/runtime/libc"
	"cortado/runtime/thread"
)

// versions are the JNI versions that a library may ask for. The first is also that of a library with no JNI_OnLoad.
var versions = [...]int32{0x10001, 0x10002, 0x10004, 0x10006, 0x10008, 0x90000, 0xa0000, 0x130000, 0x140000, 0x150000, 0x180000}

func (b *bridge) isSupported(version int32) bool {
	return version <= b.vm.Release.JNIVersion && slices.Contains(versions[:], version)
}

func (c call) getVersion() thread.Value { return thread.Int(c.vm.Release.JNIVersion) }

func (c call) isVirtualThread() thread.Value {
	o := c.object(0)
	return thread.Bool(o != nil && class.IsInstanceOf(o, "java/lang/BaseVirtualThread"))
}

func (c call) getStringUTFLengthAsLong() thread.Value {
	return thread.Long(int64(len(thread.ModifiedUTF8(c.t.NonNull(c.object(0))))))
}

func (c call) lockOwner() thread.Value {
	c.t.EnterMonitor(c.object(0))
	return statusOK
}

func (c call) monitorEnter() thread.Value {
	c.t.KeepMonitor(c.t.NonNull(c.object(0)))
	return statusOK
}

func (c call) monitorExit() thread.Value {
	c.t.ReleaseMonitor(c.t.NonNull(c.object(0)))
	return statusOK
}

func (b *bridge) javaVM() libc.Address { return addressOf(&b.shared.javaVM) }

func (c call) getJavaVM() thread.Value {
	*libc.Pointer[libc.Address](c.address(0)) = c.javaVM()
	return statusOK
}

// getCreatedJavaVMs has an array where other functions have their JNIEnv.
func (c call) getCreatedJavaVMs() thread.Value {
	if c.int(0) > 0 {
		*libc.Pointer[libc.Address](c.address(-1)) = c.javaVM()
	}
	if count := libc.Pointer[int32](c.address(1)); count != nil {
		*count = 1
	}
	return statusOK
}

func (c call) getEnv() thread.Value {
	result := libc.Pointer[libc.Address](c.address(0))
	switch *result = 0; {
	case c.env == nil:
		return statusDetached
	case !c.isSupported(int32(c.int(1))):
		return statusVersion
	}
	*result = addressOf(c.env)
	return statusOK
}

// attachArguments is JavaVMAttachArgs.
type attachArguments struct {
	version int32
	name    libc.Address
	group   reference
}

func (c call) attach(daemon bool) thread.Value {
	if c.env == nil {
		var arguments attachArguments
		if given := libc.Pointer[attachArguments](c.address(1)); given != nil && c.isSupported(given.version) {
			arguments = *given
		}
		if status := c.adopt(arguments, daemon); status != statusOK {
			return status
		}
	}
	*libc.Pointer[libc.Address](c.address(0)) = addressOf(c.env)
	return statusOK
}

// adopt makes a Java thread of the one that C has made, and sets the call's thread and JNIEnv.
func (c *call) adopt(arguments attachArguments, daemon bool) thread.Value {
	t, err := c.vm.NewThread(0)
	if err != nil {
		return statusNoMemory
	}
	if t.Run(func() {
		c.t, c.env = t, c.ensureEnv(t)
		t.AttachTo(t.Handle(c.resolve(arguments.group)), arguments.name.String(), daemon)
	}) != nil {
		t.Close()
		return statusError
	}
	return statusOK
}

// detach refuses a thread that has Java frames.
func (c call) detach() thread.Value {
	switch {
	case c.env == nil:
	case c.t.ExitFrame() != nil:
		return statusError
	default:
		c.t.Detach(c.pending())
	}
	return statusOK
}
