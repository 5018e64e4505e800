package ssa

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var seeds = flag.Int("seeds", 200, "how many random functions to optimise")

// A generator writes a random function of integers, small objects, branches and loops.
type generator struct {
	*rand.Rand
	text  strings.Builder
	names int
	block string
	scope scope
}

// A scope holds the variables of each type, which are the values that may be used.
type scope [3][4]string

const (
	ints = iota
	longs
	refs
)

var edgeCases = []int64{0, 1, -1, 2, 3, 7, 8, 31, 32, 63, 127, 128, 255, 256, -128, 65535, math.MaxInt32, math.MinInt32, math.MaxInt32 - 1}

func pick[T any](g *generator, list ...T) T { return list[g.IntN(len(list))] }

func (g *generator) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func (g *generator) line(format string, args ...any) { fmt.Fprintf(&g.text, format+"\n", args...) }

func (g *generator) define(kind int, op, rest string) string {
	name := g.name("v")
	g.line("%s = %s %s %s", name, op, [...]string{"int", "long", "ref"}[kind], rest)
	return name
}

func (g *generator) variable(kind int) string { return pick(g, g.scope[kind][:]...) }

func (g *generator) operand(kind int) string {
	switch {
	case kind == refs || g.IntN(3) > 0:
		return g.variable(kind)
	case kind == longs:
		return fmt.Sprint(pick(g, pick(g, edgeCases...), pick[int64](g, math.MinInt64, math.MaxInt64, math.MaxUint32)), "L")
	}
	return fmt.Sprint(pick(g, edgeCases...))
}

func (g *generator) test() string {
	kind := pick(g, ints, ints, ints, longs, refs)
	cond := pick(g, condNames[:Above+1]...)
	if kind == refs {
		cond = pick(g, "eq", "ne")
	}
	return cond + " " + g.variable(kind) + " " + g.operand(kind)
}

func (g *generator) state() string {
	name := g.name("s")
	g.line("%s = state %s %s | |", name, strings.Join(g.scope[ints][:], " "), strings.Join(g.scope[refs][:1+g.IntN(2)], " "))
	return "state=" + name
}

func (g *generator) expression(kind int) string {
	x, y := g.operand(kind), g.operand(kind)
	switch choice := g.IntN(12); {
	case choice < 6:
		return g.define(kind, pick(g, "add", "add", "sub", "mul", "and", "and", "or", "xor", "min", "max"), x+" "+y)
	case choice < 8:
		return g.define(kind, pick(g, "shl", "shr", "ushr"), x+" "+g.operand(ints))
	case choice == 8:
		g.line("guard ne %s %s reason=divide_by_zero %s", y, [...]string{"0", "0L"}[kind], "state=none")
		return g.define(kind, pick(g, "div", "rem", "udiv"), x+" "+y)
	case choice == 9:
		return g.define(kind, pick(g, "neg", "abs"), x)
	case kind == longs:
		return g.define(kind, pick(g, "convert", "zeroextend"), g.operand(ints))
	}
	op := pick(g, [2]string{"narrow", x + " mem=" + pick(g, "byte", "char", "short")}, [2]string{"compare", g.test()},
		[2]string{"convert", g.operand(longs)}, [2]string{"compare3", x + " " + y}, [2]string{"select", g.test() + " " + x + " " + y})
	return g.define(kind, op[0], op[1])
}

func (g *generator) assign(kind int, value string) { g.scope[kind][g.IntN(len(g.scope[kind]))] = value }

// newObject makes an object that refers to itself, so that no reference is null.
func (g *generator) newObject() string {
	o := g.define(refs, "new", "aux=24 sym=C state=none")
	g.line("storefield %s %s mem=ref aux=16 alias=22", o, pick(g, o, g.scope[refs][0]))
	return o
}

func (g *generator) statement(depth int) {
	field := pick(g, "mem=int aux=8 alias=20", "mem=int aux=12 alias=21")
	const link, global = "mem=ref aux=16 alias=22", "mem=ref aux=8 alias=23 sym=C"
	switch choice := g.IntN(20); {
	case choice < 8:
		kind := pick(g, ints, ints, longs)
		g.assign(kind, g.expression(kind))
	case choice < 10:
		g.line("storefield %s %s %s", g.variable(refs), g.operand(ints), field)
	case choice < 12:
		g.assign(ints, g.define(ints, "loadfield", g.variable(refs)+" "+field))
	case choice < 14:
		g.assign(refs, g.newObject())
	case choice == 14:
		g.assign(refs, pick(g, g.define(refs, "loadfield", g.variable(refs)+" "+link), g.define(refs, "loadstatic", global)))
	case choice == 15:
		g.line("checkpoint %s", g.state())
		g.line("%s", pick(g, "storestatic "+g.variable(refs)+" "+global, "storefield "+g.variable(refs)+" "+g.variable(refs)+" "+link))
	case depth == 0:
		g.assign(ints, g.operand(ints))
	case choice < 19:
		g.branch(depth - 1)
	default:
		g.loop(depth - 1)
	}
}

func (g *generator) statements(depth int) {
	for range g.IntN(6) {
		g.statement(depth)
	}
}

func (g *generator) start(block string, preds ...string) {
	g.block = block
	g.line("%s: <- %s", block, strings.Join(preds, " "))
}

func (g *generator) branch(depth int) {
	from, before, join := g.block, g.scope, g.name("b")
	ways := [2]string{g.name("b"), g.name("b")}
	g.line("if %s -> %s %s", g.test(), ways[0], ways[1])
	var ends [2]scope
	for i := range ways {
		g.scope = before
		g.start(ways[i], from)
		if g.statements(depth); g.IntN(8) == 0 {
			g.line("guard %s reason=null_check %s", g.test(), g.state())
		}
		g.line("jump -> %s", join)
		ways[i], ends[i] = g.block, g.scope
	}
	g.start(join, ways[:]...)
	for kind := range g.scope {
		for i := range g.scope[kind] {
			g.scope[kind][i] = g.define(kind, "phi", ends[0][kind][i]+" "+ends[1][kind][i])
		}
	}
	if g.IntN(2) == 0 {
		g.line("checkpoint %s", g.state())
	}
}

// loop makes a loop with a counter that may wrap, and a second that ends it after a few trips.
func (g *generator) loop(depth int) {
	head, body, more, latch, exits := g.name("b"), g.name("b"), g.name("b"), g.name("b"), [3]string{g.name("b"), g.name("b"), g.name("b")}
	from, fuel := g.block, g.name("v")
	g.line("jump -> %s", head)
	g.start(head, from, latch)
	for kind := range g.scope {
		for i, first := range g.scope[kind] {
			g.scope[kind][i] = g.define(kind, "phi", fmt.Sprintf("%s %s_%d_%d", first, head, kind, i))
		}
	}
	top := g.scope
	g.line("%s = phi int 4 %s_next\ncheckpoint %s", fuel, fuel, g.state())
	g.line("if %s %s %s -> %s %s", pick(g, condNames[:Above+1]...), top[ints][0], g.operand(ints), more, exits[0])
	g.line("%s:\nif gt %s 0 -> %s %s", more, fuel, body, exits[1])
	g.start(body, more)
	g.statements(depth)
	g.line("jump -> %s\n%s:\n%s_next = add int %s -1", latch, latch, fuel, fuel)
	g.scope[ints][0] = g.define(ints, "add", top[ints][0]+" "+pick(g, "1", "-1", "2", "-3"))
	g.line("poll %s\njump -> %s", g.state(), head)
	text := g.text.String()
	for kind := range g.scope {
		for i, last := range g.scope[kind] {
			text = strings.Replace(text, fmt.Sprintf("%s_%d_%d", head, kind, i), last, 1)
		}
	}
	g.text.Reset()
	g.line("%s%s:\njump -> %s\n%s:\njump -> %s", text, exits[0], exits[2], exits[1], exits[2])
	g.scope = top
	g.start(exits[2], exits[:2]...)
}

func randomFunction(seed uint64) string {
	g := generator{Rand: rand.New(rand.NewPCG(seed, 1))}
	g.line("func random(int, int, long) long\nb0:\nx = param int aux=0\ny = param int aux=1\nz = param long aux=2\njump -> entry")
	g.start("entry", "b0")
	first := g.define(refs, "new", "aux=24 sym=C state=none")
	g.line("storefield %s %s mem=ref aux=16 alias=22\nstorestatic %s mem=ref aux=8 alias=23 sym=C", first, first, first)
	g.scope = scope{{"x", "y", "x", "1"}, {"z", "z", "z", "5L"}, {first}}
	for i := range g.scope[refs] {
		g.scope[refs][i] = g.newObject()
	}
	for range 4 {
		g.statements(3)
	}
	sum := g.scope[longs][0]
	last := g.define(ints, "loadfield", g.variable(refs)+" mem=int aux=8 alias=20")
	for _, v := range append(g.scope[ints][:], last) {
		sum = g.define(longs, "add", g.define(longs, "mul", sum+" 31L")+" "+g.define(longs, "convert", v))
	}
	g.line("return %s", sum)
	return g.text.String()
}

// TestRandomFunctions checks that the scalar passes keep each function's result and deoptimisation state.
func TestRandomFunctions(t *testing.T) {
	names := strings.Fields("simplify cleanup tidy escape tidy cleanup escape boxes tidy cleanup stores")
	for seed := range uint64(*seeds) {
		text := randomFunction(seed)
		plain, optimized := mustParse(t, text), mustParse(t, text)
		runPasses(t, optimized, names)
		random := rand.New(rand.NewPCG(seed, 2))
		for range 12 {
			args := make([]int64, 3)
			for i := range args {
				args[i] = int64(int32(edgeCases[random.IntN(len(edgeCases))] - int64(random.IntN(2))))
			}
			args[2] <<= 32 * random.IntN(2)
			if want, got := interpret(plain, slices.Clone(args)), interpret(optimized, args); got != want {
				t.Fatalf("seed %d, arguments %v: got %s, want %s\n%s\n%s", seed, args, got, want, plain, optimized)
			}
		}
	}
}
