// Package explain collects what the compiler did with chosen methods, and writes it as one HTML page.
//
// Every row of every pane carries the bytecode index, in the compiled method, that it comes from; code that was inlined
// carries that of its call. The page links rows by that index.
package explain

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"cortado/frontend/bytecode"
	"cortado/runtime/interp"
	"cortado/runtime/layout"
	"cortado/ssa"
)

// nowhere is the bytecode index of a row that comes from none.
const nowhere = -1

type row struct {
	text   string
	bci    int
	origin string // the inlined method and line that it comes from, if any
}

type stage struct {
	name string
	rows []row
}

type remark struct {
	row
	topic string
	done  bool
}

// A Compilation is the record of one run of the compiler. It copies what it needs, so it outlives the method.
type Compilation struct {
	memory   layout.Memory
	number   uint32
	title    string
	file     string // the source's path below a source root
	bytecode []row
	lines    map[int]int // the source line of each bytecode index
	stages   []stage
	machine  []row
	remarks  []remark
	outcome  string
}

// A Page is the compilations so far. The zero Page is empty.
type Page struct {
	mu           sync.Mutex
	compilations []*Compilation
	leftOut      int
}

// maxCompilations bounds a page, which a pattern such as *::* would otherwise make too large for a browser.
const maxCompilations = 200

// Begin starts the record of a compilation, or returns nil if the page is full.
func (p *Page) Begin(m *layout.Method, number uint32, title string) *Compilation {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.compilations) >= maxCompilations {
		p.leftOut++
		return nil
	}
	holder := m.Holder.Get()
	c := &Compilation{memory: layout.MemoryOf(m), number: number, title: title, lines: map[int]int{}}
	if name, file := holder.Name.Get().String(), holder.SourceFile.Get(); file != nil {
		c.file = name[:strings.LastIndexByte(name, '/')+1] + file.String()
	}
	for in := range bytecode.Instructions(m.Bytecode.Slice()) {
		c.bytecode = append(c.bytecode, row{text: fmt.Sprintf("%4d  %s", in.BCI, interp.SpellInstruction(m, in)), bci: in.BCI})
		c.lines[in.BCI] = m.LineAt(in.BCI)
	}
	return c
}

// End puts a compilation on the page.
func (p *Page) End(c *Compilation, outcome string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	c.outcome = outcome
	p.compilations = append(p.compilations, c)
}

func (c *Compilation) rowAt(f *ssa.Func, text string, position ssa.Position) row {
	r := row{text: text}
	if position.Scope != 0 {
		m := layout.ID[layout.Method](f.Scopes[position.Scope].Method).In(c.memory)
		r.origin = fmt.Sprintf("%v, line %d", m, m.LineAt(int(position.BCI)))
	}
	for position.Scope != 0 {
		position = f.Scopes[position.Scope].Caller
	}
	r.bci = int(position.BCI)
	return r
}

func (c *Compilation) rowOf(f *ssa.Func, text string, v *ssa.Value) row {
	if v == nil {
		return row{text: text, bci: nowhere}
	}
	return c.rowAt(f, text, v.Pos)
}

// AddStage records the function after a pass, unless the pass changed nothing.
func (c *Compilation) AddStage(pass string, f *ssa.Func) {
	s := stage{name: pass}
	f.Lines(func(line string, v *ssa.Value) { s.rows = append(s.rows, c.rowOf(f, line, v)) })
	if last := len(c.stages) - 1; last < 0 || !slices.Equal(c.stages[last].rows, s.rows) {
		c.stages = append(c.stages, s)
	}
}

// AddRemarks records the compiler's decisions, each once.
func (c *Compilation) AddRemarks(f *ssa.Func) {
	seen := map[remark]bool{}
	for _, each := range f.Remarks {
		if r := (remark{c.rowAt(f, each.Text, each.Pos), each.Topic, each.Done}); !seen[r] {
			seen[r] = true
			c.remarks = append(c.remarks, r)
		}
	}
}

// AddMachineLine records a line of the disassembly, with the value that it comes from, or nil.
func (c *Compilation) AddMachineLine(f *ssa.Func, line string, v *ssa.Value) {
	c.machine = append(c.machine, c.rowOf(f, line, v))
}

// deoptimizations is the topic of what happened to the code after it was installed.
const deoptimizations = "deoptimize"

var causes = [ssa.NumReasons]string{
	ssa.ReasonNone:          "something that the code assumed is no longer so",
	ssa.ReasonNullCheck:     "a reference was null",
	ssa.ReasonBoundsCheck:   "an index or size was out of range",
	ssa.ReasonDivideByZero:  "a divisor was zero",
	ssa.ReasonClassCheck:    "a cast failed",
	ssa.ReasonStoreCheck:    "an array could not hold the object stored",
	ssa.ReasonTypeProfile:   "it met a class, or a null, that it had not seen here",
	ssa.ReasonUnreached:     "it took a branch that had never been taken",
	ssa.ReasonUnresolved:    "it reached a class, member or call site that was not linked yet",
	ssa.ReasonUninitialized: "it reached a class that was not initialised yet",
	ssa.ReasonException:     "an exception came where none had before",
	ssa.ReasonIntrinsic:     "an intrinsic met arguments that it leaves to the method's own code",
	ssa.ReasonHoisted:       "a check that had been moved before a loop failed",
	ssa.ReasonLoopLimit:     "a loop's counter might overflow",
	ssa.ReasonLongLoop:      "a loop was too long to run without a safepoint poll",
	ssa.ReasonTripCount:     "an inner loop had another number of iterations than before",
}

// Deoptimized records, once for each place and cause, that a frame of some code went back to the interpreter.
func (p *Page) Deoptimized(code *layout.Code, scope int32, reason ssa.Reason) {
	scopes := code.Scopes.Slice()
	r := remark{row: row{text: "went back to the interpreter: " + causes[reason]}, topic: deoptimizations}
	if at := &scopes[scope]; at.Caller != layout.NoCaller {
		r.origin = fmt.Sprintf("%v, line %d", at.Method.Get(), at.Method.Get().LineAt(int(at.BCI)))
	}
	for scopes[scope].Caller != layout.NoCaller {
		scope = scopes[scope].Caller
	}
	r.bci = int(scopes[scope].BCI)
	p.addLater(code, r)
}

// Retired records that code is no longer entered.
func (p *Page) Retired(code *layout.Code, cause string) {
	p.addLater(code, remark{row: row{text: "the code was given up: " + cause, bci: nowhere}, topic: deoptimizations})
}

func (p *Page) addLater(code *layout.Code, r remark) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, c := range p.compilations {
		if c.number == code.Number && !slices.Contains(c.remarks, r) {
			c.remarks = append(c.remarks, r)
		}
	}
}
