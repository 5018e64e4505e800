package posix

import (
	"sync/atomic"
	"unicode/utf8"

	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

var (
	stringGetBytes  = thread.Method{Class: "java/lang/String", Name: "getBytes", Descriptor: "(Ljava/lang/String;)[B"}
	stringFromBytes = thread.Method{Class: "java/lang/String", Name: "<init>", Descriptor: "([BLjava/lang/String;)V"}
	stringArray     = thread.Class{Name: "[Ljava/lang/String;"}
	systemClass     = thread.Class{Name: "java/lang/System"}
	propertiesGet   = thread.Method{Class: "java/util/Properties", Name: "getProperty", Descriptor: "(Ljava/lang/String;)Ljava/lang/String;"}
)

// Property returns a system property, or "", whatever a security manager would say.
func Property(t *thread.Thread, key string) string {
	system := systemClass.Get(t)
	name := t.NewString(key)
	return thread.GoString(propertiesGet.Call(t, thread.Ref(thread.StaticRef(system, "props")), thread.Ref(name)).Object(t))
}

// nameEncoding is the charset of file names, which is read once, as the JDK does.
type nameEncoding struct{ name atomic.Pointer[string] }

func encodingOfNames(t *thread.Thread) *layout.Object {
	e := thread.State[nameEncoding](t.VM)
	if e.name.Load() == nil {
		e.name.Store(new(Property(t, "sun.jnu.encoding")))
	}
	return t.NewString(*e.name.Load())
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// Encode returns a String as the system spells file names. It is a safepoint, and null throws NullPointerException.
func Encode(t *thread.Thread, s *layout.Object) string {
	if text := thread.GoString(t.NonNull(s)); isASCII(text) {
		return text
	}
	held := t.Handle(s)
	encoding := encodingOfNames(t)
	return string(layout.Elements[byte](stringGetBytes.Call(t, held.Value(), thread.Ref(encoding)).Object(t)))
}

// Decode returns the String for a name that the system gave.
func Decode(t *thread.Thread, name string) *layout.Object {
	if isASCII(name) {
		return t.NewString(name)
	}
	bytes := t.Handle(t.NewBytes([]byte(name)))
	encoding := encodingOfNames(t)
	return stringFromBytes.New(t, bytes.Value(), thread.Ref(encoding))
}

// DecodeAll returns the String[] for names that the system gave.
func DecodeAll(t *thread.Thread, names []string) *layout.Object {
	return t.NewFilledArray(stringArray.Get(t), len(names), func(i int) *layout.Object { return Decode(t, names[i]) })
}
