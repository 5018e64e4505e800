package random

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A javaType is a type as source spells it.
type javaType string

const (
	intType  javaType = "int"
	longType javaType = "long"
	nodeType javaType = "Node"
	opType   javaType = "Op"
)

var (
	numbers    = []javaType{intType, intType, intType, longType, longType, "float", "double", "byte", "short", "char"}
	primitives = append(slices.Clone(numbers), "boolean")
)

func (t javaType) array() javaType { return t + "[]" }

func (t javaType) isIntegral() bool {
	return t != "float" && t != "double" && slices.Contains(numbers, t)
}

// field returns the field of Driver.Node that has a primitive type.
func (t javaType) field() string {
	if t == "boolean" {
		return "z"
	}
	return string(t[:1])
}

type variable struct {
	name     string
	typ      javaType
	constant bool // a loop's counter
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// In a template, {int} stands for an expression of that type, {T} for one of the type being made, {N} for one of any
// numeric type, {K} for a constant and {I} for an index.
var (
	arithmetic = []string{"({T} + {T})", "({T} - {T})", "({T} * {T})", "({T} + {K})", "({T} * {K})", "(- {T})", "Math.min({T}, {T})", "Math.max({T}, {T})", "Math.abs({T})"}
	integral   = []string{
		"({T} & {T})", "({T} | {T})", "({T} ^ {T})", "({T} & {K})", "(~{T})", "({T} << {int})", "({T} >> {int})", "({T} >>> {int})",
		"({T} << {K})", "({T} >> {K})", "({T} >>> {K})", "({T} / ({T} | 1))", "({T} % ({T} | 1))", "({T} / ({K} | 2))", "({T} % ({K} | 4))",
		"Math.floorMod({T}, {K} | 1)",
	}
	templates = map[javaType][]string{
		intType: slices.Concat(arithmetic, integral, []string{
			"{byte}", "{short}", "((int) {char})", "{int[]}.length", "Integer.bitCount({T})", "Integer.rotateLeft({T}, {T})", "Integer.reverseBytes({T})",
			"Integer.numberOfLeadingZeros({T})", "Long.numberOfTrailingZeros({long})", "Long.compare({long}, {long})", "Integer.compareUnsigned({T}, {T})",
			"Float.floatToIntBits({float})", "Math.round({float})", "{Op}.apply({T})", "{Op}.apply({T})", "{Node}.apply({T})", "{Node}.bump({T})",
			"pack({T}, {T}, {T})[{T} & 1]", "pack({T}, {T})[1]", "((int) INTS.get({byte[]}, {T} & 31))", "Integer.remainderUnsigned({T}, {K} | 1)", "Math.floorDiv({T}, {K} | 1)",
			"text({byte[]}, {T} & 31).indexOf({T} & 127)", "String.valueOf({char[]}).hashCode()", "(\"\" + {T} + {char}).compareTo(text({byte[]}, 3))",
			"((int) ({long} >>> 32))", "({T} << {K} >> {K})", "(({T} << 7) | ({T} >>> 25))", "({boolean} ? 1 : 0)",
			"getShort({byte[]}, {I})", "getChar({byte[]}, {I})", "getInt({byte[]}, {I})", "getIntReversed({byte[]}, {I})",
			"recurse({T} & 3, {T})", "Integer.valueOf({T}).intValue()", "new Pair({T}, {long}).x()", "\"random \\u4e2d\".charAt({T} & 7)",
		}),
		longType: slices.Concat(arithmetic, integral, []string{
			"((long) {int})", "({int} & 0xffffffffL)", "Long.rotateRight({T}, {int})", "Math.multiplyHigh({T}, {T})", "Double.doubleToLongBits({double})",
			"java.util.Objects.checkIndex(({I}) * 4L, 700L - 4 * round)", "getLong({byte[]}, {int} & 15)", "getUnsigned({byte[]}, {I})", "Math.round({double})", "new Pair({int}, {T}).y()", "Long.valueOf({T}).longValue()",
		}),
		"float": slices.Concat(arithmetic, []string{"({T} / {T})", "({T} / {K})", "({T} % {T})", "Float.intBitsToFloat({int})"}),
		"double": slices.Concat(arithmetic, []string{
			"({T} / {T})", "({T} / {K})", "({T} % {T})", "Math.sqrt({T})", "Math.floor({T})", "Math.ceil({T})", "Math.rint({T})", "Math.signum({T})",
		}),
		"boolean": {
			"({N} < {N})", "({N} <= {N})", "({N} == {N})", "({N} != {N})", "({int} > {int})", "({int} >= ({I}))", "(({int} & 3) == 0)", "({long} < 0)",
			"(!{T})", "({T} && {T})", "({T} || {T})", "({T} ^ {T})", "(round > 45)", "({Node}.next == null)", "({Node} == {Node})", "({Op} instanceof Node)",
			"((Object) ({int} & 127) == (Object) ({int} & 127))", "({int} + {int} < {int})", "({byte} >= 0)", "Double.isNaN({double})",
		},
		nodeType: {"new Node({int}, {long}, null)", "new Node({int}, {long}, {T})", "((Node) new Leaf({int}))", "{T}.swapped()"},
		opType:   {"op({int})", "op({int} & 1)", "op(round / 20)", "((Op) {Node})", "pack({T}, {T})[{int} & 1]", "((Op) new Pair({int}, {long}))"},
	}
	// Templates that may throw. They are used sparingly, or little else would run.
	risky = map[javaType][]string{
		intType:  {"({T} / {T})", "({T} % {T})", "Math.addExact({T}, {T})", "Math.multiplyExact({T}, {T})", "Math.toIntExact({long})", "{Node}.next.i", "(new int[{T} % 9]).length"},
		longType: {"({T} / {T})", "({T} % {T})", "Math.subtractExact({T}, {T})", "((Node) {Op}).l", "java.util.Objects.checkIndex(({I}) * 4L + {K}, {long})"},
	}
)

func (g *sourceGenerator) oneIn(n int) bool { return g.IntN(n) == 0 }

// expand fills in a template.
func (g *sourceGenerator) expand(template string, t javaType, depth int) string {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(template, "{")
		if out.WriteString(before); !found {
			return out.String()
		}
		var hole string
		switch hole, template, _ = strings.Cut(rest, "}"); hole {
		case "T":
			out.WriteString(g.expression(t, depth))
		case "N":
			out.WriteString(g.expression(pick(g.Rand, numbers...), depth))
		case "K":
			out.WriteString(g.constant(t))
		case "I":
			out.WriteString(g.index(depth))
		default:
			out.WriteString(g.expression(javaType(hole), depth))
		}
	}
}

func (g *sourceGenerator) expression(t javaType, depth int) string {
	isPrimitive := slices.Contains(primitives, t)
	switch choice := g.IntN(20); {
	case depth <= 0 || choice < 2:
		return g.leaf(t)
	case choice < 3:
		return g.expand("({boolean} ? {T} : {T})", t, depth-1)
	case strings.HasSuffix(string(t), "[]"):
		return g.leaf(t)
	case choice < 7 && isPrimitive:
		return g.place(t, depth)
	case choice < 8 && g.callable(t) != nil:
		return g.call(t, depth-1)
	case choice < 9 && risky[t] != nil && g.oneIn(g.caution):
		return g.expand(pick(g.Rand, risky[t]...), t, depth-1)
	case templates[t] == nil || choice < 11 && slices.Contains(numbers, t):
		return g.expand("(("+string(t)+") {N})", t, depth-1)
	case t == intType: // some of its templates are narrower, which would choose other overloads
		return g.expand("(+"+pick(g.Rand, templates[t]...)+")", t, depth-1)
	}
	return g.expand(pick(g.Rand, templates[t]...), t, depth-1)
}

// variables returns the names in scope with a type, the latest last.
func (g *sourceGenerator) variables(t javaType, assignable bool) (names []string) {
	for _, v := range g.scope {
		if v.typ == t && (!assignable || !v.constant) {
			names = append(names, v.name)
		}
	}
	return names
}

// variable picks a variable, favouring the recent ones. There is a static field of every type.
func (g *sourceGenerator) variable(t javaType, assignable bool) string {
	names := g.variables(t, assignable)
	return names[max(g.IntN(len(names)), g.IntN(len(names)))]
}

func (g *sourceGenerator) leaf(t javaType) string {
	if slices.Contains(numbers, t) && g.oneIn(5) {
		return g.constant(t)
	}
	return g.variable(t, false)
}

// place returns something of a type that can be assigned to.
func (g *sourceGenerator) place(t javaType, depth int) string {
	switch choice := g.IntN(6); {
	case choice < 2 || !slices.Contains(primitives, t):
		return g.variable(t, true)
	case choice < 3:
		return g.variable(nodeType, false) + "." + t.field()
	}
	return g.variable(t.array(), false) + "[" + g.index(depth-1) + "]"
}

// index returns an index that is nearly always in range.
func (g *sourceGenerator) index(depth int) string {
	switch {
	case g.oneIn(10 * g.caution):
		return g.expression(intType, depth)
	case len(g.counters) > 0 && !g.oneIn(4):
		counter := g.counters[max(g.IntN(len(g.counters)), g.IntN(len(g.counters)))]
		return fmt.Sprintf(pick(g.Rand, "%s", "%s", "%s", "%s + 1", "%s + 3", "%s / 2", "LENGTH - 1 - %s"), counter)
	}
	return g.expression(intType, depth) + " & 31"
}

func (g *sourceGenerator) constant(t javaType) string {
	small := fmt.Sprint(g.IntN(40) - 8)
	var text string
	switch t {
	case longType:
		text = pick(g.Rand, small, small, "4294967296", "-9223372036854775808", "9223372036854775807", "2147483648", fmt.Sprint(g.Int64())) + "L"
	case "float", "double":
		text = pick(g.Rand, small, small, "0.5", "-0.0", "0.1", "1e30", "3e9", "0.0 / 0", "1.0 / 0", "1e-40")
	default:
		text = pick(g.Rand, small, small, small, "255", "65536", "-2147483648", "2147483647", "1000", fmt.Sprint(g.Int32()))
	}
	return "((" + string(t) + ") (" + text + "))"
}
