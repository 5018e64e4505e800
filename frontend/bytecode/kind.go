package bytecode

// A Kind is a Java type with all reference types taken as one.
type Kind uint8

// The kinds.
const (
	Void Kind = iota
	Boolean
	Byte
	Char
	Short
	Int
	Long
	Float
	Double
	Ref
)

// NumKinds is the number of kinds.
const NumKinds = int(Ref) + 1

var kinds = [NumKinds]struct {
	name        string
	letter      byte
	size, slots uint8
}{
	Void:    {"void", 'V', 0, 0},
	Boolean: {"boolean", 'Z', 1, 1},
	Byte:    {"byte", 'B', 1, 1},
	Char:    {"char", 'C', 2, 1},
	Short:   {"short", 'S', 2, 1},
	Int:     {"int", 'I', 4, 1},
	Long:    {"long", 'J', 8, 2},
	Float:   {"float", 'F', 4, 1},
	Double:  {"double", 'D', 8, 2},
	Ref:     {"reference", 'L', 4, 1},
}

var kindOfLetter = [256]Kind{
	'Z': Boolean, 'B': Byte, 'C': Char, 'S': Short, 'I': Int, 'J': Long, 'F': Float, 'D': Double,
	'L': Ref, '[': Ref, 'A': Ref,
}

// KindOf returns the kind of the descriptor that starts with letter, or of a letter of [Op.Signature].
func KindOf(letter byte) Kind { return kindOfLetter[letter] }

// ArrayTypeKind returns the element kind that newarray's operand names, or Void if it names none.
func ArrayTypeKind(code int32) Kind {
	const first, letters = 4, "ZCFDBSIJ"
	if code < first || int(code) >= first+len(letters) {
		return Void
	}
	return KindOf(letters[code-first])
}

// String returns the Java keyword, or "reference".
func (k Kind) String() string { return kinds[k].name }

// Letter returns the descriptor's first character; L for a reference.
func (k Kind) Letter() byte { return kinds[k].letter }

// Size returns the bytes that a field or array element takes.
func (k Kind) Size() int { return int(kinds[k].size) }

// Slots returns the local or stack slots that a value takes.
func (k Kind) Slots() int { return int(kinds[k].slots) }

// OnStack returns the kind that a value has once loaded: Int for the kinds narrower than int.
func (k Kind) OnStack() Kind {
	if k >= Boolean && k < Int {
		return Int
	}
	return k
}

// WidensTo reports whether a primitive kind is another, or has a widening conversion (JLS 5.1.2) to it.
func (k Kind) WidensTo(wider Kind) bool {
	return k != Void && wider != Ref && (k == wider || Boolean < k && k < wider && wider != Char && (k != Char || wider != Short))
}
