package foreign

import (
	"cortado/runtime/libc"
	"cortado/runtime/thread"
)

var libraryHandle = thread.Field[int64]{Class: "jdk/internal/loader/RawNativeLibraries$RawNativeLibraryImpl", Name: "handle"}

//cortado:native jdk/internal/loader/RawNativeLibraries.load0(Ljdk/internal/loader/RawNativeLibraries$RawNativeLibraryImpl;Ljava/lang/String;)Z
func openLibrary(t *thread.Thread, library thread.Handle, path string) bool {
	var handle libc.Library
	t.Blocking(func() { handle, _ = libc.Open(path) }) // the JDK words the failure
	libraryHandle.Set(t, library.Get(), int64(handle))
	return handle != 0
}

//cortado:native jdk/internal/loader/RawNativeLibraries.unload0(Ljava/lang/String;J)V
func closeLibrary(t *thread.Thread, _ string, handle int64) {
	t.Blocking(func() { _ = libc.Library(handle).Close() }) // there is nobody to tell
}
