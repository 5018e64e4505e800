package classfile

import (
	"strings"
	"unicode"

	"cortado/frontend/bytecode"
)

// The limits of the class-file format.
const (
	MaxDimensions     = 255
	MaxParameterSlots = 255
)

// The names of constructors and static initialisers.
const (
	Constructor = "<init>"
	Initializer = "<clinit>"
)

// A nameRule says which punctuation a name may hold.
type nameRule uint8

const (
	fieldName nameRule = 1 << iota
	methodName
	className
)

var forbiddenIn = [256]nameRule{
	'.': fieldName | methodName | className, ';': fieldName | methodName | className, '[': fieldName | methodName | className,
	'/': fieldName | methodName, '<': methodName, '>': methodName,
}

// A syntax checks names and descriptors. Before Java 5, names had to be Java identifiers.
type syntax struct{ identifiersOnly bool }

func (s syntax) name(name string, rule nameRule) bool {
	if s.identifiersOnly {
		return isIdentifier(name, rule == className)
	}
	for i := range len(name) {
		if forbiddenIn[name[i]]&rule != 0 || name[i] == '/' && (i == 0 || i == len(name)-1 || name[i-1] == '/') {
			return false
		}
	}
	return name != ""
}

func isIdentifier(name string, qualified bool) bool {
	for i, r := range ToUTF8(name) {
		starts := r == '_' || r == '$' || unicode.IsLetter(r) || r > unicode.MaxASCII && unicode.In(r, unicode.Nl, unicode.Sc, unicode.Pc)
		continues := unicode.IsDigit(r) || r > unicode.MaxASCII && unicode.In(r, unicode.Mn, unicode.Mc, unicode.Cf, unicode.Cc)
		if !starts && (!continues || i == 0) && (r != '/' || !qualified) {
			return false
		}
	}
	return name != "" && !strings.Contains(name, "//")
}

// skipType returns what follows the field descriptor at the start of text.
func (s syntax) skipType(text string) (rest string, ok bool) {
	dimensions := 0
	for dimensions < len(text) && text[dimensions] == '[' {
		dimensions++
	}
	if dimensions == len(text) || dimensions > MaxDimensions {
		return "", false
	}
	letter, rest := text[dimensions], text[dimensions+1:]
	if letter == 'L' {
		name, rest, closed := strings.Cut(rest, ";")
		return rest, closed && s.name(name, className)
	}
	kind := bytecode.KindOf(letter)
	return rest, kind != bytecode.Void && kind != bytecode.Ref
}

func (s syntax) fieldDescriptor(text string) bool {
	rest, ok := s.skipType(text)
	return ok && rest == ""
}

func (s syntax) methodDescriptor(text string) bool {
	rest, ok := strings.CutPrefix(text, "(")
	for ok && !strings.HasPrefix(rest, ")") {
		rest, ok = s.skipType(rest)
	}
	return ok && (rest == ")V" || s.fieldDescriptor(rest[1:]))
}

func (s syntax) classOrArray(name string) bool {
	if strings.HasPrefix(name, "[") {
		return s.fieldDescriptor(name)
	}
	return s.name(name, className)
}

// ValidClassName reports whether name is the internal name of a class or the descriptor of an array type.
func ValidClassName(name string) bool { return syntax{}.classOrArray(name) }

// ValidFieldDescriptor reports whether text is a field descriptor.
func ValidFieldDescriptor(text string) bool { return syntax{}.fieldDescriptor(text) }
