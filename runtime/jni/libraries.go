package jni

import (
	"cortado/frontend/classfile"
	"cortado/runtime/class"
	"cortado/runtime/layout"
	"cortado/runtime/libc"
	"cortado/runtime/native/posix"
	"cortado/runtime/thread"
)

// hookClass has the native method through which Go calls C functions that may use JNI, such as JNI_OnLoad.
const (
	hookClass   = "jdk/internal/loader/NativeLibraryHook"
	hookVersion = 52
)

func (b *bridge) defineHook(t *thread.Thread, body libc.Address) {
	file := classfile.NewBuilder(hookVersion, hookClass, "java/lang/Object")
	file.AddMethod(classfile.Flags(layout.AccPrivate|layout.AccStatic|layout.AccNative), "call", "(JJJ)I")
	classes := class.Of(t)
	holder := classes.Define(t, class.Definition{Loader: classes.BootLoader(), Name: hookClass}, file.Bytes())
	classes.Initialize(t, holder)
	b.hook = &holder.Methods.Slice()[0]
	b.bind(t, b.hook, body)
	b.hook.SetEntryPoint(b.stubFor(t, b.hook))
}

// callHook calls a C function, and throws the exception that it leaves pending.
func (b *bridge) callHook(t *thread.Thread, function, first, second libc.Address) int32 {
	b.ensureEnv(t)
	return t.Call(b.hook, thread.Value(function), thread.Value(first), thread.Value(second)).Int()
}

// Open opens a shared library, after the libjvm.so that it may need.
func Open(t *thread.Thread, path string) (libc.Library, error) {
	b := bridgeOf(t)
	library, err := posix.Get(t, func() (libc.Library, error) { return libc.Open(path) })
	if err == nil {
		b.prepareLibJava(t, library)
		b.mu.Lock()
		defer b.mu.Unlock()
		b.libraries = append(b.libraries, path)
	}
	return library, err
}

// Start runs a library's JNI_OnLoad, and returns the JNI version that it needs. If that throws, the library is closed.
func Start(t *thread.Thread, library libc.Library, path string) (version int32) {
	b, version := bridgeOf(t), versions[0]
	failure := t.Try(func() {
		if onLoad, err := library.Find("JNI_OnLoad"); err == nil {
			version = b.callHook(t, onLoad, b.javaVM(), 0)
		}
		if !b.isSupported(version) {
			t.Throwf(linkError, "unsupported JNI version 0x%X required by %s", uint32(version), path)
		}
	})
	if failure != nil {
		_ = library.Close() // the first failure is the one to report
		t.ThrowObject(failure)
	}
	return version
}

// Stop runs a library's JNI_OnUnload.
func Stop(t *thread.Thread, library libc.Library) {
	if onUnload, err := library.Find("JNI_OnUnload"); err == nil {
		b := bridgeOf(t)
		b.callHook(t, onUnload, b.javaVM(), 0)
	}
}
