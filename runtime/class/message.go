package class

import (
	"fmt"
	"slices"
	"strings"

	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

// The linkage errors. Their messages follow HotSpot's, which programs and people search for.
const (
	linkageError       = "java/lang/LinkageError"
	illegalAccess      = "java/lang/IllegalAccessError"
	incompatibleChange = "java/lang/IncompatibleClassChangeError"
	noSuchField        = "java/lang/NoSuchFieldError"
	noSuchMethod       = "java/lang/NoSuchMethodError"
	abstractMethod     = "java/lang/AbstractMethodError"
)

var loaderNameAndID = thread.RefField{Class: loaderClass, Name: "nameAndId"}

// gaveUp is the value of the panic that ends a resolution without a thread.
type gaveUp struct{}

// needThread gives up a resolution that has no thread.
func needThread(t *thread.Thread) {
	if t == nil {
		panic(gaveUp{})
	}
}

// catchGivingUp, when deferred, ends the panic of needThread.
func catchGivingUp() {
	if cause := recover(); cause != nil && cause != (gaveUp{}) {
		panic(cause)
	}
}

func throw(t *thread.Thread, class, format string, arguments ...any) {
	needThread(t)
	t.Throwf(class, format, arguments...)
}

func dotted(name string) string { return strings.ReplaceAll(name, "/", ".") }

func kindOf(c *layout.Class) string {
	switch {
	case c.IsInterface():
		return "interface"
	case c.Access.Has(layout.AccAbstract):
		return "abstract class"
	}
	return "class"
}

// spellMethod returns a declaration such as "void p.C.run(int)"; prefix comes before the name.
func spellMethod(prefix, name, descriptor string) string {
	return fmt.Sprintf("%s %s%s(%s)", bytecode.SourceType(bytecode.ReturnType(descriptor)), prefix, name, bytecode.SourceParameters(descriptor))
}

func quoteMethod(c *layout.Class, name, descriptor string) string {
	return "'" + spellMethod(c.JavaName()+".", name, descriptor) + "'"
}

func describeMethod(c *layout.Class, m *layout.Method) string {
	return quoteMethod(c, m.Name.Get().String(), m.Descriptor.Get().String())
}

// DescribeMethod returns a method as error messages quote it: 'void p.C.run(int)'.
func DescribeMethod(m *layout.Method) string { return describeMethod(m.Holder.Get(), m) }

func describeAccess(access layout.Access) (words string) {
	for _, each := range [...]struct {
		flag layout.Access
		word string
	}{{layout.AccAbstract, "abstract "}, {layout.AccProtected, "protected "}, {layout.AccPrivate, "private "}} {
		if access.Has(each.flag) {
			words += each.word
		}
	}
	return words
}

func objectName(t *thread.Thread, loader *layout.Object) string {
	if loader == nil {
		return "'bootstrap'"
	}
	return thread.GoString(loaderNameAndID.Get(t, loader))
}

func loaderName(t *thread.Thread, l *layout.Loader) string {
	needThread(t)
	return objectName(t, Of(t).LoaderObject(l))
}

func placeOf(t *thread.Thread, c *layout.Class, withParent bool) string {
	l, place := c.Loader.Get(), "unnamed module"
	if m := c.Module(); m.IsNamed() {
		place = "module " + m.Name.Get().String()
		if version := m.Version.Get().String(); version != "" && !m.InImage {
			place += "@" + version
		}
	}
	place += " of loader " + loaderName(t, l)
	if withParent && !l.IsPermanent() {
		s := Of(t)
		place += ", parent loader " + objectName(t, s.tables.Fields.LoaderParent.Get(s.LoaderObject(l)))
	}
	return place
}

func whereIs(t *thread.Thread, c *layout.Class, withParent bool) string {
	return c.JavaName() + " is in " + placeOf(t, c, withParent)
}

func whereAre(t *thread.Thread, a, b *layout.Class, withParent bool) string {
	if a.Module() == b.Module() {
		return a.JavaName() + " and " + b.JavaName() + " are in " + placeOf(t, b, withParent)
	}
	return whereIs(t, a, withParent) + "; " + whereIs(t, b, withParent)
}

// CastMessage returns the message of the ClassCastException for an instance of from that is not a to.
func CastMessage(t *thread.Thread, from, to *layout.Class) string {
	return fmt.Sprintf("class %s cannot be cast to class %s (%s)", from.JavaName(), to.JavaName(), whereAre(t, from, to, false))
}

// ThrowNotImplementing throws the error of an interface call whose receiver does not implement the interface.
func ThrowNotImplementing(t *thread.Thread, receiver, wanted *layout.Class) {
	t.Throwf(incompatibleChange, "Class %s does not implement the requested interface %s", receiver.JavaName(), wanted.JavaName())
}

// ThrowUnselectable throws the error of a call for which [Select] gives nil, such as that of an abstract method.
func ThrowUnselectable(t *thread.Thread, receiver *layout.Class, resolved *layout.Method) {
	holder := resolved.Holder.Get()
	if !receiver.IsSubtypeOf(holder) {
		ThrowNotImplementing(t, receiver, holder)
	}
	selected, conflict := signatureOf(resolved).selectFrom(receiver)
	if conflict {
		throwConflict(t, receiver, signatureOf(resolved))
	}
	if selected != nil && holder.IsInterface() && !selected.Access.Has(layout.AccPublic) {
		t.Throw(illegalAccess, describeMethod(receiver, selected))
	}
	declaration := spellMethod("", resolved.Name.Get().String(), resolved.Descriptor.Get().String())
	message := fmt.Sprintf("Receiver class %s does not define or inherit an implementation of the resolved method '%s%s' of %s %s.",
		receiver.JavaName(), describeAccess(resolved.Access&layout.AccAbstract), declaration, kindOf(holder), holder.JavaName())
	if selected != nil && selected != resolved {
		message += " Selected method is 'abstract " + DescribeMethod(selected)[1:] + "."
	}
	t.Throw(abstractMethod, message)
}

func throwConflict(t *thread.Thread, c *layout.Class, wanted signature) {
	var names []string
	for _, m := range wanted.maximallySpecific(c, nil) {
		if !isAbstract(m) {
			names = append(names, m.Holder.Get().Name.Get().String()+"."+m.Name.Get().String())
		}
	}
	slices.Sort(names)
	throw(t, incompatibleChange, "Conflicting default methods: %s", strings.Join(names, " "))
}
