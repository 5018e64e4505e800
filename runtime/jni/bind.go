package jni

import (
	"fmt"
	"strings"
	"unicode/utf16"

	"cortado/backend/amd64/foreign"
	"cortado/backend/amd64/masm"
	"cortado/frontend/classfile"
	"cortado/runtime/class"
	"cortado/runtime/layout"
	"cortado/runtime/libc"
	"cortado/runtime/options"
	"cortado/runtime/thread"
)

const (
	linkError      = "java/lang/UnsatisfiedLinkError"
	librariesClass = "jdk/internal/loader/NativeLibraries"
	stubAlignment  = 32
)

var (
	bootLibraries   = thread.Method{Class: "jdk/internal/loader/BootLoader", Name: "getNativeLibraries", Descriptor: "()L" + librariesClass + ";"}
	loaderLibraries = thread.RefField{Class: "java/lang/ClassLoader", Name: "libraries"}
	findSymbol      = thread.Method{Class: librariesClass, Name: "find", Descriptor: "(Ljava/lang/String;)J"}
	initCause       = thread.Method{Class: "java/lang/Throwable", Name: "initCause", Descriptor: "(Ljava/lang/Throwable;)Ljava/lang/Throwable;"}
)

// Call serves layout.ServiceNative for a method that is not written in Go: it binds the method and has it called again, now
// through its stub.
func Call(t *thread.Thread, m *layout.Method) thread.Value {
	b := thread.State[bridgeState](t.VM).ready.Load()
	if b == nil {
		throwUnbound(t, m, "no library has been loaded")
	}
	if m.Native&layout.NativeForeign == 0 {
		b.bind(t, m, b.find(t, m))
	}
	b.ensureEnv(t)
	m.SetEntryPoint(b.stubFor(t, m))
	t.Dispatch(t.ExitFrame(), m)
	return 0
}

// find searches the libraries of the method's loader.
func (b *bridge) find(t *thread.Thread, m *layout.Method) libc.Address {
	holder := m.Holder.Get()
	short, long := symbolsOf(m)
	libraries := t.Handle(bootLibraries.Call(t).Object(t))
	if loader := class.Of(t).LoaderObject(holder.Loader.Get()); loader != nil {
		libraries.Set(loaderLibraries.Get(t, loader))
	}
	for _, symbol := range [...]string{short, long} {
		name := t.NewString(symbol)
		if address := findSymbol.Call(t, libraries.Value(), thread.Ref(name)); address != 0 {
			b.vm.Options.Logf(options.LogJNI, "%v is %s", m, symbol)
			return libc.Address(address)
		}
	}
	b.mu.Lock()
	loaded := strings.Join(b.libraries, ", ")
	b.mu.Unlock()
	throwUnbound(t, m, "loaded so far: "+loaded)
	return 0
}

// throwUnbound throws the error that programs expect, with a cause that says what was looked for and where.
func throwUnbound(t *thread.Thread, m *layout.Method, searched string) {
	short, long := symbolsOf(m)
	cause := t.Handle(t.NewThrowable(linkError, fmt.Sprintf("neither %s nor %s is in a library of the class's loader; %s", short, long, searched)))
	failure := t.NewThrowable(linkError, class.DescribeMethod(m))
	t.ThrowObject(initCause.Call(t, thread.Ref(failure), cause.Value()).Object(t))
}

func symbolsOf(m *layout.Method) (short, long string) {
	return symbolNames(m.Holder.Get().Name.Get().String(), m.Name.Get().String(), m.Descriptor.Get().String())
}

// symbolNames returns the two names that a method's C function may have.
func symbolNames(class, method, descriptor string) (short, long string) {
	short = "Java_" + mangle(class) + "_" + mangle(method)
	return short, short + "__" + mangle(descriptor[1:strings.IndexByte(descriptor, ')')])
}

func mangle(name string) string {
	var symbol strings.Builder
	for _, unit := range utf16.Encode([]rune(classfile.ToUTF8(name))) {
		switch escape := strings.IndexRune("_;[", rune(unit)); {
		case unit == '/':
			symbol.WriteByte('_')
		case escape >= 0:
			fmt.Fprintf(&symbol, "_%d", escape+1)
		case 'a' <= unit|0x20 && unit|0x20 <= 'z' || '0' <= unit && unit <= '9':
			symbol.WriteByte(byte(unit))
		default:
			fmt.Fprintf(&symbol, "_0%04x", unit)
		}
	}
	return symbol.String()
}

// bind makes a C function the body of a method.
func (b *bridge) bind(t *thread.Thread, m *layout.Method, function libc.Address) {
	b.mu.Lock()
	index := m.Native &^ layout.NativeForeign
	if m.Native == index {
		index = b.bound
		b.bound++
	}
	b.mu.Unlock()
	if int(index) >= len(b.shared.targets) {
		t.Throw("java/lang/OutOfMemoryError", "too many native methods")
	}
	b.shared.targets[index] = function
	m.Native = layout.NativeForeign | index
}

func (b *bridge) stubFor(t *thread.Thread, m *layout.Method) layout.CodeOffset {
	shape := foreign.ShapeOf(m)
	return b.stub(t, fmt.Sprint(shape), func(a *masm.Assembler) { foreign.Method(a, shape) })
}

// stub returns the code that emit writes, which is the same whenever the key is.
func (b *bridge) stub(t *thread.Thread, key string, emit func(*masm.Assembler)) layout.CodeOffset {
	const largestStub = 16 << 10
	b.mu.Lock()
	entry, ok := b.stubs[key]
	if !ok && b.stubsEnd+largestStub <= layout.CompiledStart {
		a := masm.New(b.features, masm.Installed{Globals: b.vm.Globals})
		emit(a)
		entry, b.stubs[key] = b.stubsEnd, b.stubsEnd
		size := len(a.Install(b.vm.Memory, entry, layout.CompiledStart).Bytes)
		b.stubsEnd += layout.CodeOffset(size+stubAlignment-1) &^ (stubAlignment - 1)
	}
	b.mu.Unlock()
	if entry == 0 {
		t.Throw("java/lang/OutOfMemoryError", "no room for the code that calls a native method")
	}
	return entry
}

// A registration is JNINativeMethod.
type registration struct{ name, descriptor, function libc.Address }

func (c call) registerNatives() thread.Value {
	holder := c.class(0)
	for _, r := range libc.Slice[registration](c.address(1), c.int(2)) {
		m := class.Of(c.t).LookupMethod(holder, r.name.String(), r.descriptor.String())
		if m == nil || !m.Access.Has(layout.AccNative) {
			c.t.Throwf("java/lang/NoSuchMethodError", "%s has no native method %s%s", holder.JavaName(), r.name, r.descriptor)
		}
		if r.function == 0 {
			c.unbind(m)
		} else {
			c.bind(c.t, m, r.function)
		}
	}
	return statusOK
}

// unbind stops the world, because a stub that is under way reads Method.Native.
func (c call) unbind(m *layout.Method) {
	if m.Access.Has(layout.AccNative) && m.Native&layout.NativeForeign != 0 {
		c.t.StopTheWorld(func() {
			m.SetEntryPoint(c.vm.Globals.Exits[layout.ServiceNative])
			m.Native = 0
		})
	}
}

func (c call) unregisterNatives() thread.Value {
	methods := c.class(0).Methods.Slice()
	for i := range methods {
		c.unbind(&methods[i])
	}
	return statusOK
}
