package ssa

import (
	"fmt"
	"strconv"
	"strings"
)

var flagNames = [...]string{
	"nonnull", "exact", "ordered", "nobarrier", "onheap", "catchbydeopt", "nooverflow", "nonnegative", "final", "escapes", "nowrites",
}

// String returns the function in the text form that [Parse] reads.
func (f *Func) String() string {
	var text strings.Builder
	f.Lines(func(line string, _ *Value) { text.WriteString(line + "\n") })
	return text.String()
}

// Lines passes each line of the text form to write, with the value that it shows, or nil.
func (f *Func) Lines(write func(line string, v *Value)) {
	p := printer{f: f, write: write, states: map[*State]int{}, virtuals: map[*Value]bool{}}
	types := make([]string, len(f.Params))
	for i, t := range f.Params {
		types[i] = t.String()
	}
	write(fmt.Sprintf("func %s(%s) %s", f.Name, strings.Join(types, ", "), f.Result), nil)
	for _, b := range f.Blocks {
		p.block(b)
	}
}

type printer struct {
	f        *Func
	write    func(string, *Value)
	states   map[*State]int
	virtuals map[*Value]bool
}

func (b *Block) String() string { return "b" + strconv.Itoa(int(b.ID)) }

// String returns the name by which the text form refers to v. A number or null stands for itself.
func (v *Value) String() string {
	switch {
	case v == nil:
		return "_"
	case v.IsNull():
		return "null"
	case v.Op != OpConst || v.Type > Double:
		return "v" + strconv.Itoa(int(v.ID))
	case v.Type == Int:
		return strconv.FormatInt(v.Aux, 10)
	case v.Type == Long:
		return strconv.FormatInt(v.Aux, 10) + "L"
	case v.Type == Float:
		return strconv.FormatFloat(v.Float(), 'g', -1, 32) + "F"
	}
	return strconv.FormatFloat(v.Float(), 'g', -1, 64) + "D"
}

func join[T fmt.Stringer](items []T) string {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = item.String()
	}
	return strings.Join(names, " ")
}

func (p *printer) symbol(s Symbol, kind SymbolKind) string {
	if p.f.World == nil {
		return strconv.Itoa(int(s))
	}
	return strings.ReplaceAll(p.f.World.Name(s, kind), " ", "_")
}

func (p *printer) block(b *Block) {
	line := b.String() + ":"
	if len(b.Preds) > 0 {
		line += fmt.Sprintf(" <- %s  # %.3g", join(b.Preds), b.Freq)
	}
	if b.IsHeader() {
		line += " loop"
	}
	p.write(line, nil)
	for _, phi := range b.Phis {
		p.write(p.value(phi), phi)
	}
	for _, v := range b.Values {
		if v.Op == OpConst && v.Type <= Ref {
			continue
		}
		line := p.value(v)
		if v == b.Control() {
			line += edges(b)
		}
		p.write(line, v)
	}
}

func edges(b *Block) string {
	var text string
	for _, c := range b.Cases {
		text += fmt.Sprintf(" case=%d:%d", c.Key, c.Succ)
	}
	for i, succ := range b.Succs {
		if i == 0 {
			text += " ->"
		}
		text += " " + succ.String()
		if len(b.Succs) > 1 {
			text += fmt.Sprintf(":%.3g", b.Odds[i])
		}
	}
	return text
}

func (p *printer) value(v *Value) string {
	words := []string{" "}
	add := func(wanted bool, word string) {
		if wanted {
			words = append(words, word)
		}
	}
	add(v.Type != Void, fmt.Sprintf("v%d =", v.ID))
	add(true, v.Op.String())
	add(v.Type != Void, v.Type.String())
	add(v.Op.Has(HasCond), v.Cond.String())
	add(len(v.Args) > 0, join(v.Args))
	add(v.Mem != Void, "mem="+v.Mem.String())
	if v.Op == OpVirtual {
		add(v.Mem != Void, "length="+strconv.Itoa(v.VirtualLength()))
		for _, slot := range p.f.Slots(v) {
			add(true, fmt.Sprintf("slot=%d:%s", slot.Offset, slot.Mem))
		}
	} else {
		add(v.Aux != 0 || v.Op == OpParam, "aux="+strconv.FormatInt(v.Aux, 10))
	}
	add(v.Alias != defaultAlias(v.Op), "alias="+strconv.Itoa(int(v.Alias)))
	add(v.Reason != ReasonNone, "reason="+v.Reason.String())
	if v.Sym != 0 {
		add(true, "sym="+p.symbol(v.Sym, v.Op.SymbolKind()))
	}
	if v.Class != 0 && v.Class != v.Sym {
		add(true, "class="+p.symbol(v.Class, ClassSymbol))
	}
	for i, name := range flagNames {
		add(v.Is(1<<i), "+"+name)
	}
	if v.State != nil {
		add(true, "state="+p.state(v.State))
	}
	return strings.Join(words, " ")
}

// state writes the lines that define s, unless that is done, and returns its name.
func (p *printer) state(s *State) string {
	if n, done := p.states[s]; done {
		return "s" + strconv.Itoa(n)
	}
	line := fmt.Sprintf("bci=%d %s | %s | %s", s.Pos.BCI, join(s.Locals()), join(s.Stack()), join(s.Locks()))
	if s.Method != 0 {
		line = "sym=" + p.symbol(s.Method, MethodSymbol) + " " + line
	}
	line += [...]string{InCall: " +incall", Rethrow: " +rethrow"}[s.Resume]
	if s.Elided != 0 {
		line += " elided=" + strconv.Itoa(int(s.Elided))
	}
	if s.Parent != nil {
		line += " state=" + p.state(s.Parent)
	}
	p.defineVirtuals(s.Values)
	p.states[s] = len(p.states)
	p.write("    "+p.state(s)+" = state "+strings.Join(strings.Fields(line), " "), nil)
	return p.state(s)
}

func (p *printer) defineVirtuals(values []*Value) {
	for _, v := range values {
		if v != nil && v.Op == OpVirtual && !p.virtuals[v] {
			p.virtuals[v] = true
			p.defineVirtuals(v.Args)
			p.write("  "+p.value(v), nil)
		}
	}
}

func defaultAlias(op Op) Alias {
	if op.Has(Reads) && op.Has(Writes) {
		return AliasAny
	}
	return AliasNone
}
