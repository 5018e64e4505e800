package ssa

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Names is the World of a parsed function. A symbol is a name, and a class is a subclass of each prefix of its name
// that ends before a "<", so Shape<Circle is a Shape. A name that ends in "!" is a leaf.
type Names []string

// Name returns the symbol's name.
func (n *Names) Name(s Symbol, _ SymbolKind) string { return (*n)[s-1] }

// IsSubclass reports whether super's name is, or starts, that of sub.
func (n *Names) IsSubclass(sub, super Symbol) bool {
	return sub == super || strings.HasPrefix((*n)[sub-1], (*n)[super-1]+"<")
}

// Disjoint reports whether neither class is a subclass of the other.
func (n *Names) Disjoint(a, b Symbol) bool { return !n.IsSubclass(a, b) && !n.IsSubclass(b, a) }

// IsLeaf reports whether the name ends in "!".
func (n *Names) IsLeaf(class Symbol) bool { return strings.HasSuffix((*n)[class-1], "!") }

// Symbol returns the symbol with that name.
func (n *Names) Symbol(name string) Symbol {
	if !slices.Contains(*n, name) {
		*n = append(*n, name)
	}
	return Symbol(slices.Index(*n, name) + 1)
}

// Parse reads a function in the text form, which docs/compiler.md describes, and returns it analysed. Its World is a *Names.
func Parse(text string) (*Func, error) {
	p := parser{
		f: new(Func), names: new(Names),
		blocks: map[string]*Block{}, values: map[string]*Value{}, states: map[string]*State{}, preds: map[*Block][]*Block{},
	}
	p.f.Reset("", p.names)
	p.f.Scopes = append(p.f.Scopes, Scope{})
	for i, line := range strings.Split(text, "\n") {
		line, _, _ = strings.Cut(line, "# ")
		if words := strings.Fields(strings.ReplaceAll(line, ",", " ")); len(words) > 0 {
			if p.line(words); p.err != nil {
				return nil, fmt.Errorf("line %d: %w", i+1, p.err)
			}
		}
	}
	if p.finish(); p.err != nil {
		return nil, p.err
	}
	p.f.Analyze()
	return p.f, p.f.Verify()
}

type parser struct {
	f      *Func
	names  *Names
	block  *Block
	blocks map[string]*Block
	values map[string]*Value
	states map[string]*State
	preds  map[*Block][]*Block // the order that a label gave
	err    error
}

func (p *parser) line(words []string) {
	switch {
	case words[0] == "func":
		p.signature(strings.Join(words[1:], " "))
	case strings.HasSuffix(words[0], ":"):
		p.label(strings.TrimSuffix(words[0], ":"), words[1:])
	case p.block == nil:
		p.err = errors.New("a value before the first label")
	case len(words) > 2 && words[1] == "=" && words[2] == "state":
		p.state(words[0], words[3:])
	case len(words) > 3 && words[1] == "=":
		v := p.value(words[0])
		v.Type = p.typeNamed(words[3])
		p.instruction(v, words[2], words[4:])
	default:
		p.instruction(p.f.NewValue(OpInvalid, Void), words[0], words[1:])
	}
}

func (p *parser) signature(text string) {
	name, rest, _ := strings.Cut(text, "(")
	params, result, _ := strings.Cut(rest, ")")
	p.f.Name = name
	for _, word := range strings.Fields(params) {
		p.f.Params = append(p.f.Params, p.typeNamed(word))
	}
	if result = strings.TrimSpace(result); result != "" {
		p.f.Result = p.typeNamed(result)
	}
}

func (p *parser) label(name string, preds []string) {
	if p.block == nil {
		p.blocks[name] = p.f.Entry()
	}
	p.block = p.blockNamed(name)
	for _, word := range preds {
		if word != "<-" {
			p.preds[p.block] = append(p.preds[p.block], p.blockNamed(word))
		}
	}
}

func (p *parser) blockNamed(name string) *Block {
	if p.blocks[name] == nil {
		p.blocks[name] = p.f.NewBlock()
	}
	return p.blocks[name]
}

// find returns the first number below count that has the given name.
func (p *parser) find(kind, word string, count int, name func(int) string) int {
	for i := range count {
		if name(i) == word {
			return i
		}
	}
	p.err = fmt.Errorf("no %s is called %q", kind, word)
	return 0
}

func (p *parser) typeNamed(word string) Type {
	lane, lanes, isVector := strings.Cut(word, "x")
	t := Type(p.find("type", lane, int(numScalars), func(i int) string { return scalars[i].name }))
	if isVector {
		return VectorOf(t, int(p.number(lanes)))
	}
	return t
}

func (p *parser) number(word string) int64 {
	n, err := strconv.ParseInt(word, 0, 64)
	p.err = errors.Join(p.err, err)
	return n
}

// value returns a literal, or the value with that name, which may be defined later.
func (p *parser) value(word string) *Value {
	digits, suffix := word[:len(word)-1], word[len(word)-1]
	if x, err := strconv.ParseFloat(digits, 64); err == nil && suffix == 'F' {
		return p.f.FloatConst(Float, x)
	} else if err == nil && suffix == 'D' {
		return p.f.FloatConst(Double, x)
	}
	switch {
	case word == "_":
		return nil
	case word == "null":
		return p.f.Null()
	case strings.ContainsAny(word[:1], "-0123456789") && suffix == 'L':
		return p.f.Long(p.number(digits))
	case strings.ContainsAny(word[:1], "-0123456789"):
		return p.f.Int(int32(p.number(word)))
	case p.values[word] == nil:
		p.values[word] = p.f.NewValue(OpInvalid, Void)
	}
	return p.values[word]
}

func (p *parser) instruction(v *Value, op string, words []string) {
	v.Op = Op(p.find("op", op, int(NumOps), func(i int) string { return ops[i].name }))
	v.Alias = defaultAlias(v.Op)
	if v.Op == OpVirtual {
		v.Aux = int64(len(p.f.slots))
	}
	if arrow := slices.Index(words, "->"); arrow >= 0 {
		p.edges(words[arrow+1:])
		words = words[:arrow]
	}
	for i, word := range words {
		key, text, isAttribute := strings.Cut(word, "=")
		switch {
		case i == 0 && v.Op.Has(HasCond):
			v.Cond = Cond(p.find("condition", word, int(numConds), func(i int) string { return condNames[i] }))
		case isAttribute:
			p.attribute(v, key, text)
		case word[0] == '+' && !strings.HasPrefix(word, "+Inf"):
			v.Flags |= 1 << p.find("flag", word[1:], len(flagNames), func(i int) string { return flagNames[i] })
		default:
			v.Args = append(v.Args, p.value(word))
		}
	}
	p.place(v)
}

func (p *parser) place(v *Value) {
	b := p.block
	if v.Op == OpNew || v.Op == OpVirtual {
		v.Class, v.Flags = v.Sym, v.Flags|FlagNonNull|FlagExact
	}
	switch {
	case v.Op == OpVirtual:
	case v.Op == OpPhi:
		v.Block, b.Phis = b, append(b.Phis, v)
	case v.Op.IsConstant():
		p.f.constants[constantKey{v.Aux + int64(v.Sym), v.Op, v.Type}] = v
		p.f.Entry().InsertBeforeControl(v)
	case b != p.f.Entry():
		b.Append(v)
	case v.Op.Has(Ends):
		v.Block, b.Values[len(b.Values)-1] = b, v
	default:
		b.InsertBeforeControl(v)
	}
}

func (p *parser) edges(words []string) {
	for _, word := range words {
		name, text, given := strings.Cut(word, ":")
		odds, err := strconv.ParseFloat(text, 32)
		if !given {
			odds, err = 1/float64(len(words)), nil
		}
		p.err = errors.Join(p.err, err)
		p.block.AddEdge(p.blockNamed(name), float32(odds))
	}
}

func (p *parser) attribute(v *Value, key, text string) {
	first, second, _ := strings.Cut(text, ":")
	switch key {
	case "mem":
		v.Mem = p.typeNamed(text)
	case "aux":
		v.Aux = p.number(text)
	case "alias":
		v.Alias = Alias(p.number(text))
	case "reason":
		v.Reason = Reason(p.find("reason", text, int(NumReasons), func(i int) string { return reasonNames[i] }))
	case "sym":
		v.Sym = p.names.Symbol(text)
	case "class":
		v.Class = p.names.Symbol(text)
	case "state":
		v.State = p.stateNamed(text)
	case "length":
		v.Aux |= p.number(text) << 32
	case "slot":
		p.f.slots = append(p.f.slots, Slot{int32(p.number(first)), p.typeNamed(second)})
	case "case":
		p.block.Cases = append(p.block.Cases, Case{Key: int32(p.number(first)), Succ: int32(p.number(second))})
	default:
		p.err = fmt.Errorf("no attribute is called %q", key)
	}
}

// stateNamed returns a state; one that is never defined is empty.
func (p *parser) stateNamed(name string) *State {
	if p.states[name] == nil {
		p.states[name] = p.f.NewState(0)
	}
	return p.states[name]
}

func (p *parser) state(name string, words []string) {
	s, part := p.stateNamed(name), 0
	for _, word := range words {
		switch key, text, _ := strings.Cut(word, "="); key {
		case "|":
			part++
		case "+incall":
			s.Resume = InCall
		case "+rethrow":
			s.Resume = Rethrow
		case "sym":
			s.Method = p.names.Symbol(text)
		case "bci":
			s.Pos.BCI = uint16(p.number(text))
		case "elided":
			s.Elided = uint32(p.number(text))
		case "state":
			s.Parent = p.stateNamed(text)
		default:
			s.Values = append(s.Values, p.value(word))
			if part == 0 {
				s.NumLocals++
			} else if part == 1 {
				s.NumStack++
			}
		}
	}
}

func (p *parser) finish() {
	for name, v := range p.values {
		if v.Op == OpInvalid {
			p.err = fmt.Errorf("%s is not defined", name)
		}
	}
	for name, b := range p.blocks {
		order := p.preds[b]
		switch {
		case len(b.Values) == 0:
			p.err = fmt.Errorf("%s is not defined", name)
		case len(order) == len(b.Preds):
			b.Preds = order
		case len(order) > 0:
			p.err = fmt.Errorf("%s has %d predecessors", name, len(b.Preds))
		}
	}
}
