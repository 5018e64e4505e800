package random

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

const (
	maxCost    = 4000 // roughly, the statements that one call of a method may run
	maxNesting = 4
	slack      = 4 // between a counter's limit and the arrays' length
)

type method struct {
	name       string
	result     javaType
	parameters []javaType
	cost       int
}

type sourceGenerator struct {
	*rand.Rand
	out     strings.Builder
	length  int // of every array
	caution int // the higher, the fewer exceptions
	methods []method
	names   int

	// The method being written.
	result   javaType
	scope    []variable
	counters []string
	labels   []string
	nesting  int
	repeats  int // how often the current statement runs for each call
	cost     int
	budget   int // of statements
}

// Source returns a Java class with the given name.
func Source(name string, seed uint64) string {
	g := &sourceGenerator{Rand: rand.New(rand.NewPCG(seed, 1))}
	g.length, g.caution = pick(g.Rand, 36, 41, 67, 100, 140), pick(g.Rand, 2, 8, 50)
	g.line("public class %s extends Statics {", name)
	g.line("static final int LENGTH = %d;", g.length)
	g.declareStatics()
	for range pick(g.Rand, 1, 1, 2, 2, 3) {
		g.method()
	}
	g.entry()
	g.line("}")
	return g.out.String()
}

func (g *sourceGenerator) line(format string, arguments ...any) {
	fmt.Fprintf(&g.out, strings.Repeat("  ", g.nesting)+format+"\n", arguments...)
}

func (g *sourceGenerator) declare(t javaType, constant bool) string {
	g.names++
	name := fmt.Sprint(strings.ToLower(string(t[:1])), g.names)
	g.scope = append(g.scope, variable{name, t, constant})
	return name
}

func (g *sourceGenerator) anyType() javaType {
	return pick(g.Rand, pick(g.Rand, primitives...), pick(g.Rand, primitives...), pick(g.Rand, primitives...), nodeType, pick(g.Rand, opType, pick(g.Rand, numbers...).array()))
}

// declareStatics puts the fields of Statics in scope.
func (g *sourceGenerator) declareStatics() {
	for _, t := range slices.Compact(slices.Clone(primitives)) {
		name := string(t)
		g.scope = append(g.scope, variable{name: name + "Value", typ: t}, variable{name: name + "sA", typ: t.array()}, variable{name: name + "sB", typ: t.array()})
	}
	g.scope = append(g.scope, variable{name: "node", typ: nodeType}, variable{name: "op", typ: opType})
}

func (g *sourceGenerator) entry() {
	g.scope = append(g.scope, variable{"a", intType, false}, variable{"b", longType, false})
	g.line("public static long run(int r, int a, long b) {\nreset(LENGTH, %d, r, a, b);", g.IntN(3))
	for _, m := range g.methods {
		g.line("try { hash = mix(hash, %s); } catch (RuntimeException e) { hash = mix(hash, e); }", g.invocation(m, 0))
	}
	g.line("return digest();\n}")
}

func (g *sourceGenerator) observe(variables []variable) {
	for _, v := range variables {
		g.line("hash = mix(hash, %s);", v.name)
	}
}

func (g *sourceGenerator) method() {
	statics := len(g.scope)
	m := method{name: fmt.Sprint("m", len(g.methods)), result: pick(g.Rand, append(slices.Clone(numbers), nodeType)...)}
	var parameters []string
	for range pick(g.Rand, 1, 2, 3, 4, 11) {
		t := g.anyType()
		m.parameters, parameters = append(m.parameters, t), append(parameters, string(t)+" "+g.declare(t, false))
	}
	g.result, g.repeats, g.cost, g.budget = m.result, 1, 0, pick(g.Rand, 2, 5, 8, 12, 25)
	g.line("static %s%s %s(%s) {", pick(g.Rand, "", "", "", "synchronized "), m.result, m.name, strings.Join(parameters, ", "))
	for range g.IntN(5) {
		g.local()
	}
	for g.budget > 0 {
		g.statement()
	}
	g.observe(slices.DeleteFunc(slices.Clone(g.scope[statics:]), func(v variable) bool { return !slices.Contains(primitives, v.typ) && !g.oneIn(3) }))
	g.line("return %s;\n}", g.expression(m.result, 2))
	m.cost, g.scope = g.cost, g.scope[:statics]
	g.methods = append(g.methods, m)
}

// callable returns the earlier methods with a result type that are cheap enough to call here.
func (g *sourceGenerator) callable(t javaType) (methods []method) {
	for _, m := range g.methods {
		if m.result == t && g.cost+g.repeats*m.cost <= maxCost {
			methods = append(methods, m)
		}
	}
	return methods
}

func (g *sourceGenerator) call(t javaType, depth int) string {
	m := pick(g.Rand, g.callable(t)...)
	g.cost += g.repeats * m.cost
	return g.invocation(m, min(depth, 1))
}

func (g *sourceGenerator) invocation(m method, depth int) string {
	var arguments []string
	for _, t := range m.parameters {
		arguments = append(arguments, g.expression(t, depth))
	}
	return m.name + "(" + strings.Join(arguments, ", ") + ")"
}

// block writes a header, and in braces first the given lines and then a few statements.
func (g *sourceGenerator) block(header string, first ...string) {
	g.line("%s {", header)
	outer := len(g.scope)
	g.nesting++
	for _, text := range first {
		g.line("%s", text)
	}
	for range 1 + g.IntN(3) {
		g.statement()
	}
	g.nesting--
	g.scope = g.scope[:outer]
	g.line("}")
}

func (g *sourceGenerator) statement() {
	g.budget--
	g.cost += g.repeats
	simple := []func(){g.assignment, g.assignment, g.assignment, g.assignment, g.assignment, g.assignment, g.local, g.local, g.jump, g.library}
	if g.nesting < maxNesting && g.budget > 0 {
		simple = append(simple, g.branch, g.branch, g.choice, g.attempt, g.locked)
		if g.cost+4*g.repeats < maxCost {
			simple = append(simple, g.loop, g.loop, g.loop, g.oddLoop, g.arrayLoop, g.arrayLoop, g.arrayLoop, g.filterLoop)
		}
	}
	pick(g.Rand, simple...)()
}

func (g *sourceGenerator) local() {
	t := g.anyType()
	value := g.expression(t, 2)
	if element, isArray := strings.CutSuffix(string(t), "[]"); isArray && g.oneIn(2) {
		value = pick(g.Rand, "new "+element+"[LENGTH]", value+".clone()")
	}
	g.line("%s %s = %s;", t, g.declare(t, false), value)
}

func (g *sourceGenerator) operator(t javaType) string {
	switch {
	case t.isIntegral():
		return pick(g.Rand, "=", "=", "+=", "+=", "-=", "*=", "^=", "|=", "&=", ">>>=")
	case slices.Contains(numbers, t):
		return pick(g.Rand, "=", "+=", "*=")
	}
	return "="
}

func (g *sourceGenerator) assignment() {
	t := g.anyType()
	g.line("%s %s %s;", g.place(t, 2), g.operator(t), g.expression(t, 1+g.IntN(3)))
}

func (g *sourceGenerator) library() {
	t := pick(g.Rand, numbers...)
	g.line("%s", g.expand(strings.ReplaceAll(pick(g.Rand,
		"System.arraycopy({A}, {int} & 7, {A}, {int} & 7, {int} & 27);", "java.util.Arrays.fill({A}, {int} & 7, 8 + ({int} & 27), {T});",
		"INTS.set({byte[]}, {int} & 31, {int});", "grid[{I}][{I}] += {int};", "hash += grid[{I}][{I}];", "grid[{int} & 31] = {int[]};",
		"putShort({byte[]}, {I}, {int});", "putIntReversed({byte[]}, {I}, {int});", "putLong({byte[]}, {int} & 15, {long});",
		"hash += java.util.Arrays.mismatch({A}, {A});", "{Node}.next = {Node};", "hash = mix(hash, {T});",
	), "{A}", "{"+string(t.array())+"}"), t, 1))
}

func (g *sourceGenerator) jump() {
	jumps := []string{"hash++;"}
	if g.oneIn(3) {
		jumps = append(jumps, "return "+g.expression(g.result, 1)+";")
	}
	if g.oneIn(g.caution) {
		jumps = append(jumps, "throw new IllegalStateException();")
	}
	for _, label := range g.labels {
		jumps = append(jumps, "break "+label+";", "continue "+label+";")
	}
	g.line("if (%s) %s", g.expression("boolean", 2), pick(g.Rand, jumps...))
}

func (g *sourceGenerator) branch() {
	if g.block("if (" + g.expression("boolean", 2) + ")"); g.oneIn(2) {
		g.block("else")
	}
}

func (g *sourceGenerator) choice() {
	step := pick(g.Rand, 1, 1, 37)
	g.line("switch ((%s & 7) * %d) {", g.expression(intType, 2), step)
	for _, key := range g.Perm(8)[:2+g.IntN(4)] {
		if g.block(fmt.Sprintf("case %d:", key*step)); !g.oneIn(4) {
			g.line("break;")
		}
	}
	g.line("}")
}

func (g *sourceGenerator) attempt() {
	caution := g.caution
	g.caution = 1
	g.block("try")
	g.caution = caution
	g.names++
	class := pick(g.Rand, "RuntimeException", "RuntimeException", "RuntimeException", "ArithmeticException", "IndexOutOfBoundsException")
	if g.block(fmt.Sprintf("catch (%s e%d)", class, g.names), "hash++;"); g.oneIn(3) {
		g.line("finally {")
		g.assignment()
		g.line("}")
	}
}

func (g *sourceGenerator) locked() { g.block("synchronized (" + g.expression(nodeType, 1) + ")") }

// counted runs body, which writes a loop, with a counter that takes values from 0 to below the limit. body gets the
// loop's header, the counter as an int expression, and a fresh name.
func (g *sourceGenerator) counted(body func(header, counter, name string)) {
	outer, repeats := len(g.scope), g.repeats
	trips := max(2, min(g.length-slack, (maxCost-g.cost)/(4*repeats)))
	limit := pick(g.Rand, fmt.Sprint(trips), fmt.Sprint(1+g.IntN(trips)), fmt.Sprintf("Math.min(%s, %d)", g.variable(intType, false), trips),
		fmt.Sprintf("%s.length - %d", g.variable(intType.array(), false), g.length-trips), fmt.Sprintf("round %% %d", trips))
	if trips == g.length-slack && g.oneIn(g.caution) {
		limit = "LENGTH + round / 50"
	}
	i := g.declare(intType, true)
	header := fmt.Sprintf(pick(g.Rand,
		"for (int %[1]s = 0; %[1]s < %[2]s; %[1]s++)", "for (int %[1]s = 0, %[1]sEnd = %[2]s; %[1]s < %[1]sEnd; %[1]s++)", "for (int %[1]s = 1; %[1]s <= %[2]s; %[1]s++)",
		"for (long %[1]sLong = 0; %[1]sLong < %[2]s; %[1]sLong++)", "for (long %[1]sLong = (%[2]s) - 1L; %[1]sLong >= 0; %[1]sLong -= 1 + LENGTH %% 2)",
		"for (int %[1]s = round & 3; %[1]s < %[2]s; %[1]s += 3)", "for (int %[1]s = Math.max(0, %[2]s) - 1; %[1]s >= 0; %[1]s--)", "for (int %[1]s = %[2]s; %[1]s > 0; %[1]s -= 2)",
	), i, limit)
	counter := i
	if strings.HasPrefix(header, "for (long") {
		counter = "((int) " + i + "Long)"
		g.scope[outer].name = counter
	}
	g.counters, g.repeats = append(g.counters, counter), repeats*trips
	body(header, counter, i)
	g.counters, g.repeats, g.scope = g.counters[:len(g.counters)-1], repeats, g.scope[:outer]
}

func (g *sourceGenerator) loop() {
	g.counted(func(header, _, name string) {
		g.labels = append(g.labels, "loop"+name)
		g.block("loop" + name + ": " + header)
		g.labels = g.labels[:len(g.labels)-1]
	})
}

// oddLoop writes a loop whose own counter is a long, is narrow, or comes close to overflowing.
func (g *sourceGenerator) oddLoop() {
	g.counted(func(_, _, i string) {
		g.scope[len(g.scope)-1].name, g.counters[len(g.counters)-1] = i, i
		trips := pick(g.Rand, 3, 7, 20)
		header, derived, _ := strings.Cut(fmt.Sprintf(pick(g.Rand,
			"for (long %[1]sOwn = 0; %[1]sOwn < %[2]d; %[1]sOwn++)|(int) %[1]sOwn",
			"for (long %[1]sOwn = round * 40_000_000L; %[1]sOwn <= round * 40_000_000L + %[2]d; %[1]sOwn += 2)|(int) (%[1]sOwn - round * 40_000_000L)",
			"for (int %[1]sOwn = Integer.MAX_VALUE - %[2]d; %[1]sOwn > 0; %[1]sOwn += 2)|Integer.MAX_VALUE - %[1]sOwn",
			"for (int %[1]sOwn = Integer.MAX_VALUE - round %% %[2]d; %[1]sOwn < Integer.MAX_VALUE; %[1]sOwn++)|Integer.MAX_VALUE - %[1]sOwn",
			"for (int %[1]sOwn = Integer.MIN_VALUE + round %% %[2]d; %[1]sOwn > Integer.MIN_VALUE; %[1]sOwn--)|%[1]sOwn - Integer.MIN_VALUE",
			"for (byte %[1]sOwn = (byte) (127 - %[2]d); %[1]sOwn > 0; %[1]sOwn++)|127 - %[1]sOwn",
			"for (int %[1]sOwn = 0, %[1]sEnd = %[2]d; %[1]sOwn != %[1]sEnd && %[1]sOwn < --%[1]sEnd; %[1]sOwn++)|%[1]sEnd",
			"for (int %[1]sOwn = -%[2]d; %[1]sOwn != 0; %[1]sOwn++)|%[1]sOwn + %[2]d",
		), i, trips), "|")
		g.block(header, "int "+i+" = "+derived+";")
	})
}

// arrayLoop writes a loop of the sort that a compiler can vectorise, or nearly can.
func (g *sourceGenerator) arrayLoop() {
	g.counted(func(header, counter, _ string) {
		t := pick(g.Rand, numbers...)
		element := func() string {
			if t == intType && g.oneIn(6) {
				return "grid[" + pick(g.Rand, g.counters...) + "][" + counter + "]"
			}
			if g.oneIn(8) {
				return g.variable(t.array(), false) + pick(g.Rand, "[3]", "[round & 31]", "[LENGTH - 1]")
			}
			return g.variable(pick(g.Rand, t, t, t, t, pick(g.Rand, numbers...)).array(), false) + "[" + counter + pick(g.Rand, "", "", "", " + 1", " + 2") + "]"
		}
		var term func(depth int) string
		term = func(depth int) string {
			if depth == 0 {
				return "((" + string(t) + ") " + pick(g.Rand, element(), element(), element(), g.leaf(t), counter) + ")"
			}
			forms := []string{"(%s + %s)", "(%s - %s)", "(%s * %s)", "Math.min(%s, %s)", "Math.max(%s, %s)", "(Math.abs(%s) + %s)", "(%[1]s > %[2]s ? %[1]s : 1)"}
			if t.isIntegral() {
				forms = append(forms, "(%s & %s)", "(%s ^ %s)", "((%s & 255) * %s)", "((%s >> 3) | %s)", "((%s << 2) + (%s >>> 5))", "(Integer.reverseBytes((int) %s) + %s)")
			}
			return fmt.Sprintf(pick(g.Rand, forms...), term(depth-1), term(g.IntN(depth)))
		}
		g.line("%s {", header)
		for range 1 + g.IntN(2) {
			g.cost += g.repeats
			target, guard := g.variable(t.array(), false)+"["+counter+"]", pick(g.Rand, "", "", "", "if ("+term(0)+" < "+term(0)+") ")
			if g.oneIn(10) {
				g.line("if (%s == %s) break;", term(0), term(0))
			}
			if g.oneIn(6) {
				g.line("%s += (long) %s * %s;", g.variable(pick(g.Rand, intType, longType), true), element(), element())
			}
			g.line("%s%s %s (%s) %s;", guard, pick(g.Rand, target, target, g.variable(t, true)), g.operator(t), t, term(g.IntN(3)))
		}
		g.line("}")
	})
}

// filterLoop writes a loop over a short window inside a long loop. The window's size is steady, or changes late.
func (g *sourceGenerator) filterLoop() {
	g.counted(func(header, counter, name string) {
		t := pick(g.Rand, numbers...)
		array := func() string { return g.variable(t.array(), false) }
		g.cost += 4 * g.repeats
		g.line("int %sSize = %s;\n%s {\n%s sum = 0;", name, pick(g.Rand, "2 + round / 100", "1 + round / 45", "2 - round / 55"), header, t)
		g.line(pick(g.Rand, "for (int k = 0; k < %sSize; k++)", "for (int k = 0; k <= %sSize; k++)", "for (int k = -%[1]sSize; k <= %[1]sSize; k++)"), name)
		g.line("sum %s (%s) (%s[%s + k + 2] * %s[k + 2]);", g.operator(t), t, array(), counter, array())
		g.line("%s[%s] = sum;\n}", array(), counter)
	})
}
