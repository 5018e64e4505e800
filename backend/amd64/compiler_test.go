package amd64

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"

	"cortado/backend/amd64/masm"
	"cortado/ssa"
)

// shallowClasses answers as if every class extended Object directly.
type shallowClasses struct{}

func (shallowClasses) Depth(ssa.Symbol) (uint8, bool)                 { return 1, false }
func (shallowClasses) InterfaceSlot(m ssa.Symbol) (ssa.Symbol, int32) { return m, 0 }

var modern = masm.Features{SSE4: true, AVX2: true}

func compile(t *testing.T, c *Compiler, text string) (listing string, err error) {
	t.Helper()
	f, err := ssa.Parse(text)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	f.Scopes[0].Method = f.World.(*ssa.Names).Symbol(f.Name)
	var out strings.Builder
	_, err = c.Compile(f, shallowClasses{}, Options{Verify: true, Listing: func(line string, _ *ssa.Value) { out.WriteString(line + "\n") }})
	return out.String(), err
}

// TestListings compiles the functions of a file, each of which is followed by patterns that its code must or must not match.
func TestListings(t *testing.T) {
	data, err := os.ReadFile("testdata/code.ssa")
	if err != nil {
		t.Fatal(err)
	}
	directive := regexp.MustCompile(`(?m)^(want|not|sse): (.*)\n`)
	for text := range strings.SplitSeq(string(data), "\n\n") {
		function := directive.ReplaceAllString(text+"\n", "")
		for _, d := range directive.FindAllStringSubmatch(text+"\n", -1) {
			features := modern
			if d[1] == "sse" {
				features = masm.Features{}
			}
			listing, err := compile(t, NewCompiler(features), function)
			if err != nil || regexp.MustCompile(d[2]).MatchString(listing) == (d[1] == "not") {
				t.Errorf("%s: %s fails (%v) on\n%s", d[1], d[2], err, listing)
			}
		}
	}
}

// A shuffler writes nested loops and branches that keep changing and exchanging more variables than there are registers.
type shuffler struct {
	*rand.Rand
	text      strings.Builder
	names     int
	block     string
	variables []string
}

var variableTypes = [...]string{"int", "long", "double", "ref"}

func (s *shuffler) name(prefix string) string {
	s.names++
	return fmt.Sprint(prefix, s.names)
}

func (s *shuffler) line(format string, args ...any) { fmt.Fprintf(&s.text, format+"\n", args...) }

func (s *shuffler) start(block string, preds ...string) {
	if s.block = block; len(preds) > 0 {
		block += ": <- " + strings.Join(preds, " ")
	} else {
		block += ":"
	}
	s.line("%s", block)
}

// pick returns the index of a variable of a type.
func (s *shuffler) pick(typ int) int {
	return s.IntN(len(s.variables)/len(variableTypes))*len(variableTypes) + typ
}

func (s *shuffler) any(typ int) string { return s.variables[s.pick(typ)] }

func (s *shuffler) state() string {
	name := s.name("s")
	s.line("%s = state %s | |", name, strings.Join(s.variables[:s.IntN(len(s.variables))], " "))
	return name
}

func (s *shuffler) statement(depth int) {
	typ, v := s.IntN(len(variableTypes)), s.name("v")
	target, x, y, t := s.pick(typ), s.any(typ), s.any(typ), variableTypes[typ]
	switch choice := s.IntN(12); {
	case choice == 0 && depth > 0:
		s.branch(depth - 1)
		return
	case choice == 1 && depth > 0:
		s.loop(depth - 1)
		return
	case choice == 2:
		s.line("%s = call %s %s %s %s %s 7L %s %s sym=g state=%s", v, t, y, s.any(2), x, s.any(1), s.any(3), s.any(0), s.state())
	case choice == 3:
		s.line("guard ne %s %s reason=unreached state=%s", x, y, s.state())
		return
	case choice == 4:
		v = x
	case choice == 5:
		s.line("%s = select %s lt %s %s %s %s", v, t, s.any(0), s.any(0), x, y)
	case t == "ref":
		s.line("%s = new ref sym=C aux=16 state=%s\nstoreelement %s %s %s mem=ref", v, s.state(), x, s.any(0), y)
	case t != "double" && choice == 6:
		s.line("%s = shl %s %s %s", v, t, x, s.any(0))
	default:
		s.line("%s = %s %s %s %s", v, [...]string{"add", "sub", "mul", "div", "rem", "min"}[s.IntN(6)], t, x, y)
	}
	s.variables[target] = v
}

func (s *shuffler) sequence(depth int) {
	for range 1 + s.IntN(12) {
		s.statement(depth)
	}
}

func (s *shuffler) branch(depth int) {
	ways, join, before := [2]string{s.name("b"), s.name("b")}, s.name("b"), s.variables
	odds := s.Float32()
	s.line("if lt %s %s -> %s:%f %s:%f", s.any(0), s.any(0), ways[0], odds, ways[1], 1-odds)
	var after [2][]string
	for i := range ways {
		s.variables = append([]string(nil), before...)
		s.start(ways[i])
		s.sequence(depth)
		s.line("jump -> %s", join)
		ways[i], after[i] = s.block, s.variables
	}
	s.start(join, ways[:]...)
	for i := range s.variables {
		if after[0][i] != after[1][i] {
			v := s.name("v")
			s.line("%s = phi %s %s %s", v, variableTypes[i%len(variableTypes)], after[0][i], after[1][i])
			s.variables[i] = v
		}
	}
}

// loop writes the header last, when it knows what comes back to it.
func (s *shuffler) loop(depth int) {
	header, body, exit, entry := s.name("b"), s.name("b"), s.name("b"), s.block
	s.line("jump -> %s", header)
	first := append([]string(nil), s.variables...)
	for i := range s.variables {
		if s.IntN(3) == 0 {
			s.variables[i] = s.name("v")
		}
	}
	phis := append([]string(nil), s.variables...)
	s.start(body)
	s.sequence(depth)
	s.line("poll state=%s\njump -> %s", s.state(), header)
	s.start(header, entry, s.block)
	for i, phi := range phis {
		if phi != first[i] {
			s.line("%s = phi %s %s %s", phi, variableTypes[i%len(variableTypes)], first[i], s.variables[i])
		}
	}
	s.variables = phis
	s.line("if lt %s %s -> %s:0.9 %s:0.1", s.any(0), s.any(0), body, exit)
	s.start(exit)
}

func shuffled(seed uint64) string {
	s := shuffler{Rand: rand.New(rand.NewPCG(seed, 0))}
	var types []string
	var params strings.Builder
	for i, slot := 0, 0; i < len(variableTypes)*(1+int(seed%20)); i++ {
		t := variableTypes[i%len(variableTypes)]
		types, s.variables = append(types, t), append(s.variables, s.name("v"))
		fmt.Fprintf(&params, "%s = param %s aux=%d\n", s.variables[i], t, slot)
		if slot++; t == "long" || t == "double" {
			slot++
		}
	}
	s.line("func f(%s) void\nb0:\n%sjump -> start", strings.Join(types, ", "), &params)
	s.start("start")
	s.loop(3)
	s.branch(3)
	s.line("deoptimize reason=unreached state=%s", s.state())
	return s.text.String()
}

// TestAllocation relies on the allocator's checker, which panics.
func TestAllocation(t *testing.T) {
	compilers := [...]*Compiler{NewCompiler(modern), NewCompiler(masm.Features{})}
	for seed := range uint64(200) {
		if _, err := compile(t, compilers[seed/20%2], shuffled(seed)); err != nil {
			t.Fatal(seed, err)
		}
	}
}

func TestFrameLimit(t *testing.T) {
	var text, state strings.Builder
	text.WriteString("func f() void\nb0:\njump -> b1\nb1:\n")
	for i := range 4200 {
		fmt.Fprintf(&text, "v%d = loadstatic int sym=C mem=int aux=%d\n", i, 4*i)
		fmt.Fprintf(&state, " v%d", i)
	}
	fmt.Fprintf(&text, "s = state%s | |\ndeoptimize reason=unreached state=s\n", &state)
	if _, err := compile(t, NewCompiler(modern), text.String()); !errors.Is(err, ErrFrameTooLarge) {
		t.Errorf("got %v, want %v", err, ErrFrameTooLarge)
	}
}
