// Package loader holds the natives behind System.loadLibrary.
package loader

import (
	"slices"
	"strings"

	"cortado/runtime/jni"
	"cortado/runtime/layout"
	"cortado/runtime/libc"
	"cortado/runtime/native/posix"
	"cortado/runtime/thread"
)

// builtIn lists the JDK's libraries whose natives are written in Go. Loading one does nothing.
var builtIn = [...]string{"extnet", "instrument", "java", "jimage", "management", "management_agent", "management_ext", "net", "nio", "rmi", "zip"}

// builtInHandle stands for a built-in library, as the JDK takes zero for "not loaded".
const builtInHandle = -1

const libraryClass = "jdk/internal/loader/NativeLibraries$NativeLibraryImpl"

var (
	libraryHandle  = thread.Field[int64]{Class: libraryClass, Name: "handle"}
	libraryVersion = thread.Field[int32]{Class: libraryClass, Name: "jniVersion"}
)

//cortado:native jdk/internal/loader/NativeLibraries.findBuiltinLib(Ljava/lang/String;)Ljava/lang/String;
func findBuiltIn(t *thread.Thread, file string) *layout.Object {
	if name := strings.TrimSuffix(strings.TrimPrefix(file, "lib"), ".so"); slices.Contains(builtIn[:], name) {
		return t.NewString(name)
	}
	return nil
}

//cortado:native jdk/internal/loader/NativeLibraries.load(Ljdk/internal/loader/NativeLibraries$NativeLibraryImpl;Ljava/lang/String;ZZZ)Z
func load(t *thread.Thread, this thread.Handle, name *layout.Object, isBuiltIn, isJNI, mustLoad bool) bool {
	if isBuiltIn {
		libraryHandle.Set(t, this.Get(), builtInHandle)
		return true
	}
	path := posix.Encode(t, name)
	library, err := jni.Open(t, path)
	if err != nil {
		if mustLoad {
			t.Throwf("java/lang/UnsatisfiedLinkError", "%s: %v", path, err)
		}
		return false
	}
	if isJNI {
		version := jni.Start(t, library, path)
		libraryVersion.Set(t, this.Get(), version)
	}
	libraryHandle.Set(t, this.Get(), int64(library))
	return true
}

//cortado:native jdk/internal/loader/NativeLibraries.load(Ljdk/internal/loader/NativeLibraries$NativeLibraryImpl;Ljava/lang/String;ZZ)Z
func loadForJNI(t *thread.Thread, library thread.Handle, name *layout.Object, isBuiltIn, throws bool) bool {
	return load(t, library, name, isBuiltIn, true, throws)
}

//cortado:native jdk/internal/loader/NativeLibraries.unload(Ljava/lang/String;ZZJ)V
func unload(t *thread.Thread, _ *layout.Object, isBuiltIn, isJNI bool, handle int64) {
	if isBuiltIn {
		return
	}
	library := libc.Library(handle)
	if isJNI {
		jni.Stop(t, library)
	}
	_ = posix.Do(t, library.Close) // nothing can be done about a library that stays
}

//cortado:native jdk/internal/loader/NativeLibraries.findEntry0(Ljdk/internal/loader/NativeLibraries$NativeLibraryImpl;Ljava/lang/String;)J
func findSymbolIn(t *thread.Thread, this *layout.Object, name string) libc.Address {
	return findSymbol(t, libraryHandle.Get(t, this), name)
}

//cortado:native jdk/internal/loader/NativeLibrary.findEntry0(JLjava/lang/String;)J
func findSymbol(t *thread.Thread, handle int64, name string) libc.Address {
	if handle == builtInHandle {
		return 0
	}
	address, _ := posix.Get(t, func() (libc.Address, error) { return libc.Library(handle).Find(name) }) // zero if it is absent
	return address
}

//cortado:native jdk/internal/loader/NativeLibraries.unload(Ljava/lang/String;ZJ)V
func unloadForJNI(t *thread.Thread, _ *layout.Object, isBuiltIn bool, handle int64) {
	unload(t, nil, isBuiltIn, true, handle)
}
