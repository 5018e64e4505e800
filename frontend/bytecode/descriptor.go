package bytecode

import (
	"iter"
	"strings"
)

// typeEnd returns the index after the well-formed field descriptor that starts at start.
func typeEnd(descriptor string, start int) int {
	for descriptor[start] == '[' {
		start++
	}
	if descriptor[start] == 'L' {
		start += strings.IndexByte(descriptor[start:], ';')
	}
	return start + 1
}

// Parameters yields the field descriptor of each parameter of a method descriptor.
func Parameters(descriptor string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for start := 1; descriptor[start] != ')'; {
			end := typeEnd(descriptor, start)
			if !yield(descriptor[start:end]) {
				return
			}
			start = end
		}
	}
}

// ParameterKinds yields the kind of each parameter of a method descriptor.
func ParameterKinds(descriptor string) iter.Seq[Kind] {
	return func(yield func(Kind) bool) {
		for at := 1; descriptor[at] != ')' && yield(KindOf(descriptor[at])); {
			at = typeEnd(descriptor, at)
		}
	}
}

// Shape returns the slots that a method descriptor's parameters take, without a receiver, and its result's descriptor.
func Shape(descriptor string) (slots int, result string) {
	at := 1
	for ; descriptor[at] != ')'; at = typeEnd(descriptor, at) {
		slots += KindOf(descriptor[at]).Slots()
	}
	return slots, descriptor[at+1:]
}

// ParameterSlots returns the slots that a method descriptor's parameters take, without a receiver.
func ParameterSlots(descriptor string) int {
	slots, _ := Shape(descriptor)
	return slots
}

// ParameterCount returns the number of parameters of a method descriptor.
func ParameterCount(descriptor string) int {
	count := 0
	for range ParameterKinds(descriptor) {
		count++
	}
	return count
}

// ReturnType returns the descriptor of a method descriptor's result, which may be "V".
func ReturnType(descriptor string) string {
	_, result := Shape(descriptor) // a class name may hold ')', so the last one proves nothing
	return result
}

// ReturnKind returns the kind of a method descriptor's result.
func ReturnKind(descriptor string) Kind { return KindOf(ReturnType(descriptor)[0]) }

// ClassName returns the internal name for a reference type's descriptor: "Lp/C;" gives "p/C", and an array is its own name.
func ClassName(descriptor string) string {
	if descriptor[0] == 'L' {
		return descriptor[1 : len(descriptor)-1]
	}
	return descriptor
}

// SourceType spells a field descriptor as Java source does: "[Ljava/lang/String;" gives "java.lang.String[]".
func SourceType(descriptor string) string {
	element := strings.TrimLeft(descriptor, "[")
	brackets := strings.Repeat("[]", len(descriptor)-len(element))
	if element[0] == 'L' {
		return strings.ReplaceAll(ClassName(element), "/", ".") + brackets
	}
	return KindOf(element[0]).String() + brackets
}

// SourceParameters spells a method descriptor's parameter types as Java source does, joined by ", ".
func SourceParameters(descriptor string) string {
	var names []string
	for parameter := range Parameters(descriptor) {
		names = append(names, SourceType(parameter))
	}
	return strings.Join(names, ", ")
}
