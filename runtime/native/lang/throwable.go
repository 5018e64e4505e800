package lang

import (
	"cortado/runtime/class"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

//cortado:native java/lang/Throwable.fillInStackTrace(I)Ljava/lang/Throwable;
func fillInStackTrace(t *thread.Thread, this thread.Handle, _ int32) thread.Handle {
	t.FillInStackTrace(this, true)
	return this
}

const elementClass = "java/lang/StackTraceElement"

var (
	elementArray         = thread.Class{Name: "[L" + elementClass + ";"}
	elementType          = thread.Class{Name: elementClass}
	elementMirror        = thread.RefField{Class: elementClass, Name: "declaringClassObject"}
	elementLoaderName    = thread.RefField{Class: elementClass, Name: "classLoaderName"}
	elementModuleName    = thread.RefField{Class: elementClass, Name: "moduleName"}
	elementModuleVersion = thread.RefField{Class: elementClass, Name: "moduleVersion"}
	elementClassName     = thread.RefField{Class: elementClass, Name: "declaringClass"}
	elementMethodName    = thread.RefField{Class: elementClass, Name: "methodName"}
	elementFileName      = thread.RefField{Class: elementClass, Name: "fileName"}
	elementLine          = thread.Field[int32]{Class: elementClass, Name: "lineNumber"}
	loaderName           = thread.RefField{Class: "java/lang/ClassLoader", Name: "name"}
)

//cortado:native java/lang/StackTraceElement.initStackTraceElements([Ljava/lang/StackTraceElement;Ljava/lang/Throwable;)V
func initStackTraceElements(t *thread.Thread, elements, exception thread.Handle) {
	fillStackTrace(t, elements, t.StackTrace(t.NonNull(exception.Get())))
}

//cortado:native java/lang/StackTraceElement.initStackTraceElements([Ljava/lang/StackTraceElement;Ljava/lang/Object;I)V
func initFromBacktrace(t *thread.Thread, elements, backtrace thread.Handle, _ int32) {
	fillStackTrace(t, elements, t.DecodeBacktrace(t.NonNull(backtrace.Get())))
}

func fillStackTrace(t *thread.Thread, elements thread.Handle, positions []thread.Position) {
	if t.NonNull(elements.Get()).Len() != len(positions) {
		t.Throw("java/lang/IndexOutOfBoundsException", "")
	}
	for i, p := range positions {
		FillStackTraceElement(t, t.NonNull(elements.Get().At(i)), p)
	}
}

// NewStackTrace returns a StackTraceElement[].
func NewStackTrace(t *thread.Thread, positions []thread.Position) *layout.Object {
	return t.NewFilledArray(elementArray.Get(t), len(positions), func(i int) *layout.Object {
		return FillStackTraceElement(t, t.NewInstance(elementType.Get(t)), positions[i])
	})
}

// FillStackTraceElement makes a StackTraceElement describe a position, and returns it.
func FillStackTraceElement(t *thread.Thread, o *layout.Object, p thread.Position) *layout.Object {
	defer t.ReleaseHandles(t.MarkHandles())
	element, holder := t.Handle(o), p.Method.Holder.Get()
	elementMirror.Set(t, o, holder.MirrorObject())
	elementLine.Set(t, o, int32(p.Method.LineAt(p.BCI)))
	if loader := t.VM.Memory.Object(holder.Loader.Get().Object); loader != nil {
		elementLoaderName.Set(t, o, loaderName.Get(t, loader))
	}
	set := func(field *thread.RefField, text string) {
		if text != "" {
			s := class.Of(t).InternText(t, text)
			field.Set(t, element.Get(), s)
		}
	}
	module := holder.Package.Get().Module.Get()
	set(&elementModuleName, module.Name.Get().String())
	set(&elementModuleVersion, module.Version.Get().String())
	set(&elementClassName, holder.JavaName())
	set(&elementMethodName, p.Method.Name.Get().String())
	set(&elementFileName, holder.SourceFile.Get().String())
	return element.Get()
}
