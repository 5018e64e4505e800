package io

import (
	"cortado/runtime/class"
	"cortado/runtime/layout"
	"cortado/runtime/libc"
	"cortado/runtime/native/posix"
	"cortado/runtime/thread"
)

// The JDK shares the VM's mapping of its own image. Null makes it map another by itself.
//
//cortado:native jdk/internal/jimage/NativeImageBuffer.getNativeMap(Ljava/lang/String;)Ljava/nio/ByteBuffer;
func mapImage(t *thread.Thread, path *layout.Object) *layout.Object {
	boot := class.Of(t).Path()
	if posix.Encode(t, path) != boot.JDK.ImagePath() {
		return nil
	}
	return posix.NewDirectBuffer(t, libc.AddressOf(boot.Image.Bytes()), int32(len(boot.Image.Bytes())))
}
