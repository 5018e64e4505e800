// Package loader holds the natives behind System.loadLibrary.
package loader

import (
	"slices"
	"strings"

	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

// builtIn lists the JDK's libraries whose natives are written in Go. Loading one does nothing.
var builtIn = [...]string{"extnet", "instrument", "java", "jimage", "management", "management_agent", "management_ext", "net", "nio", "rmi", "zip"}

// builtInHandle stands for a built-in library, as the JDK takes zero for "not loaded".
const builtInHandle = -1

var libraryHandle = thread.Field[int64]{Class: "jdk/internal/loader/NativeLibraries$NativeLibraryImpl", Name: "handle"}

//cortado:native jdk/internal/loader/NativeLibraries.findBuiltinLib(Ljava/lang/String;)Ljava/lang/String;
func findBuiltIn(t *thread.Thread, file string) *layout.Object {
	if name := strings.TrimSuffix(strings.TrimPrefix(file, "lib"), ".so"); slices.Contains(builtIn[:], name) {
		return t.NewString(name)
	}
	return nil
}

//cortado:native jdk/internal/loader/NativeLibraries.load(Ljdk/internal/loader/NativeLibraries$NativeLibraryImpl;Ljava/lang/String;ZZZ)Z
func load(t *thread.Thread, library *layout.Object, name string, isBuiltIn, _, _ bool) bool {
	if !isBuiltIn {
		t.Throw("java/lang/UnsatisfiedLinkError", name+": JNI is not supported")
	}
	libraryHandle.Set(t, library, builtInHandle)
	return true
}

//cortado:native jdk/internal/loader/NativeLibraries.load(Ljdk/internal/loader/NativeLibraries$NativeLibraryImpl;Ljava/lang/String;ZZ)Z
func loadForJNI(t *thread.Thread, library *layout.Object, name string, isBuiltIn, throws bool) bool {
	return load(t, library, name, isBuiltIn, true, throws)
}
