// Package nullpointer words the message of a NullPointerException from the bytecode that threw it: what could
// not be done, and which expression was null. The wording is HotSpot's, since programs and their tests compare it.
//
// It imports only frontend/bytecode, and expects verified code.
package nullpointer

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"cortado/frontend/bytecode"
)

// Names supplies the names that a message quotes.
type Names struct {
	Member func(index uint16) (class, name, descriptor string) // of a constant-pool entry
	Local  func(slot, bci int) string                          // "" if the class file does not say
}

// maxDetail is how many steps of an expression such as a.b.c[i] are spelt out.
const maxDetail = 5

type describer struct {
	bytecode.Method
	names  Names
	states map[int]state
}

// Message describes the null dereference at bci. It returns "" if that instruction makes none, as when a program constructs the exception itself.
func Message(method bytecode.Method, names Names, bci int) string {
	d := describer{Method: method, names: names}
	in := bytecode.Decode(d.Code, bci)
	action := d.action(in)
	if action == "" {
		return ""
	}
	d.trace(bci)
	operands, _ := in.Effect(d.Pool)
	subject := d.expression(bci, operands-1, maxDetail)
	switch source, _ := d.source(bci, operands-1); {
	case subject == "":
		return action
	case source.Op.Is(bytecode.Invokes):
		return action + ` because the return value of "` + subject + `" is null`
	}
	return action + ` because "` + subject + `" is null`
}

func (d *describer) action(in bytecode.Instruction) string {
	switch in.Op {
	case bytecode.Arraylength:
		return "Cannot read the array length"
	case bytecode.Athrow:
		return "Cannot throw exception"
	case bytecode.Monitorenter:
		return "Cannot enter synchronized block"
	case bytecode.Monitorexit:
		return "Cannot exit synchronized block"
	case bytecode.Getfield:
		return `Cannot read field "` + d.memberName(in) + `"`
	case bytecode.Putfield:
		return `Cannot assign field "` + d.memberName(in) + `"`
	default:
	}
	switch {
	case in.Op.Is(bytecode.LoadsElement):
		return "Cannot load from " + elementName(in.Op.Kind()) + " array"
	case in.Op.Is(bytecode.StoresElement):
		return "Cannot store to " + elementName(in.Op.Kind()) + " array"
	case in.Op.HasReceiver() && d.memberName(in) != "<init>":
		return `Cannot invoke "` + d.qualifiedName(in) + `"`
	}
	return ""
}

func elementName(kind bytecode.Kind) string {
	switch kind {
	case bytecode.Byte:
		return "byte/boolean"
	case bytecode.Ref:
		return "object"
	default:
		return kind.String()
	}
}

func (d *describer) memberName(in bytecode.Instruction) string {
	_, name, _ := d.names.Member(in.Index)
	return name
}

// qualifiedName spells a static field or a method with its class.
func (d *describer) qualifiedName(in bytecode.Instruction) string {
	class, name, descriptor := d.names.Member(in.Index)
	if class == "java/lang/Object" || class == "java/lang/String" {
		class = strings.TrimPrefix(class, "java/lang/")
	}
	name = strings.ReplaceAll(class, "/", ".") + "." + name
	if !in.Op.Is(bytecode.Invokes) {
		return name
	}
	// In parameters, any class whose name merely starts so loses its package.
	shorten := strings.NewReplacer(" java.lang.Object", " Object", " java.lang.String", " String")
	return name + "(" + shorten.Replace(" " + bytecode.SourceParameters(descriptor))[1:] + ")"
}

// expression spells what computed a stack slot, counted from the top, of the instruction at bci; or returns "".
func (d *describer) expression(bci, depth, detail int) string {
	in, known := d.source(bci, depth)
	switch {
	case !known || detail == 0:
		return ""
	case in.Op == bytecode.Aload || in.Op == bytecode.Iload:
		return d.local(int(in.Index), in.BCI, d.states[bci].overwritten(int(in.Index)))
	case in.Op == bytecode.AconstNull:
		return "null"
	case in.Op.Is(bytecode.Constant):
		return strconv.Itoa(int(in.Value))
	case in.Op == bytecode.Aaload || in.Op == bytecode.Iaload:
		return cmp.Or(d.expression(in.BCI, 1, detail-1), "<array>") + "[" + cmp.Or(d.expression(in.BCI, 0, detail), "...") + "]"
	case in.Op == bytecode.Getfield:
		if object := d.expression(in.BCI, 0, detail-1); object != "" {
			return object + "." + d.memberName(in)
		}
		return d.memberName(in)
	case in.Op == bytecode.Getstatic || in.Op.Is(bytecode.Invokes) && in.Op != bytecode.Invokedynamic:
		return d.qualifiedName(in)
	}
	return ""
}

func (d *describer) local(slot, bci int, overwritten bool) string {
	if name := d.names.Local(slot, bci); name != "" {
		return name
	}
	next, number := 0, 0
	if !d.Static {
		if next++; slot == 0 && !overwritten {
			return "this"
		}
	}
	for kind := range bytecode.ParameterKinds(d.Descriptor) {
		if number++; next == slot && !overwritten {
			return fmt.Sprintf("<parameter%d>", number)
		}
		next += kind.Slots()
	}
	return fmt.Sprintf("<local%d>", slot)
}
