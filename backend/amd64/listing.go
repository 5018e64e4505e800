package amd64

import (
	"fmt"
	"strings"

	"cortado/backend/amd64/asm"
	"cortado/runtime/layout"
	"cortado/ssa"
)

// A listing holds the notes that go with the disassembly.
type listing struct {
	headings, comments []note
	source             *ssa.Value // of the last comment
}

type note struct {
	label  asm.Label
	text   string
	source *ssa.Value
}

func (e *emitter) note(heading string) {
	if l := e.listing; l != nil {
		l.headings = append(l.headings, note{label: e.Here(), text: heading})
	}
}

func (e *emitter) annotateBlock() {
	if b := e.block; e.listing != nil {
		text := fmt.Sprintf("%v, frequency %.3g", b, b.Freq)
		if b.IsHeader() {
			text += fmt.Sprintf(", head of a loop at depth %d", b.Loop.Depth)
		}
		e.note(text)
	}
}

// annotate names the value and the bytecode that the current instruction comes from.
func (e *emitter) annotate() {
	l, v := e.listing, e.now.source
	if l == nil || v == l.source || v.Op == ssa.OpJump || v.Op == ssa.OpParam {
		return
	}
	text := fmt.Sprintf("%v %v", v, v.Op)
	if v.Reason != ssa.ReasonNone {
		text += " " + v.Reason.String()
	}
	if method := e.Graph.Scopes[v.Pos.Scope].Method; method != 0 {
		text += fmt.Sprintf(" in %s@%d", e.Graph.World.Name(method, ssa.MethodSymbol), v.Pos.BCI)
	}
	l.comments, l.source = append(l.comments, note{e.Here(), text, v}), v
}

func (e *emitter) report(options *Options, code *asm.Code, end asm.Label) {
	if options.Origin != nil {
		for _, comment := range e.listing.comments {
			options.Origin(code.Offset(comment.label), comment.source)
		}
	}
	if options.Listing != nil {
		e.printListing(options.Listing, code, end)
	}
}

func (e *emitter) printListing(write func(string, *ssa.Value), code *asm.Code, end asm.Label) {
	o := &e.output
	headings, comments, relocations, sites := e.listing.headings, e.listing.comments, o.Relocations, o.Sites
	var source *ssa.Value
	write(fmt.Sprintf("%s: %d bytes, frame of %d", e.Graph.Name, len(o.Code), o.FrameSize), nil)
	// The disassembler shows the targets of jumps only for code that is not at zero.
	const origin = 0x100000
	for line := range asm.Disassemble(code.Bytes[:code.Offset(end)], origin, nil) {
		for ; len(headings) > 0 && code.Offset(headings[0].label) <= line.Offset; headings = headings[1:] {
			write(headings[0].text+":", nil)
			source = nil
		}
		var remarks []string
		for ; len(comments) > 0 && code.Offset(comments[0].label) <= line.Offset; comments = comments[1:] {
			remarks, source = append(remarks[:0], comments[0].text), comments[0].source
		}
		for ; len(relocations) > 0 && int(relocations[0].Offset) < line.Offset+line.Size; relocations = relocations[1:] {
			remarks = append(remarks, e.nameOf(relocations[0]))
		}
		for ; len(sites) > 0 && int(sites[0].Return) <= line.Offset+line.Size; sites = sites[1:] {
			remarks = append(remarks, e.describeSite(sites[0]))
		}
		row := fmt.Sprintf("  %#x  %-48s; %s", origin+line.Offset, line.Text, strings.Join(remarks, "; "))
		write(strings.TrimRight(row, "; "), source)
	}
}

func (e *emitter) nameOf(r Relocation) string {
	kind := [numRelocationKinds]string{"class", "method", "object", "statics of", "card of", "stub", "service"}[r.Kind]
	if r.Kind >= RelocateStub {
		return fmt.Sprintf("%s %d", kind, r.Symbol)
	}
	names := [numRelocationKinds]ssa.SymbolKind{RelocateMethod: ssa.MethodSymbol, RelocateObjectSlot: ssa.ObjectSymbol}
	return kind + " " + e.Graph.World.Name(r.Symbol, names[r.Kind])
}

func (e *emitter) describeSite(s layout.Site) string {
	var names []string
	for _, root := range e.output.Roots[s.FirstRoot:][:s.RootCount] {
		if root&layout.RootInRegister != 0 {
			names = append(names, asm.Reg(root.Register()).String())
		} else {
			names = append(names, fmt.Sprintf("[rbp%+d]", root.Offset()))
		}
	}
	return "roots {" + strings.Join(names, " ") + "}"
}
