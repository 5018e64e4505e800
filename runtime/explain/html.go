package explain

import (
	"bytes"
	"cmp"
	_ "embed"
	"fmt"
	"html"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The launcher writes the page with fmt, because html/template would add its start-up time and size to every run.

var (
	//go:embed page.css
	style string
	//go:embed page.js
	script string
)

// A writer escapes every string that it is given as an argument.
type writer struct{ bytes.Buffer }

func (w *writer) printf(format string, arguments ...any) {
	for i, argument := range arguments {
		if text, ok := argument.(string); ok {
			arguments[i] = html.EscapeString(strings.ToValidUTF8(text, "\ufffd"))
		}
	}
	fmt.Fprintf(w, format, arguments...)
}

// HTML returns the page for a pattern. Source files are looked for below the roots.
func (p *Page) HTML(pattern string, roots []string) []byte {
	p.mu.Lock()
	defer p.mu.Unlock()
	var w writer
	w.printf(`<!doctype html><html lang="en"><meta charset="utf-8"><title>%s: cortado explains</title>`, pattern)
	w.WriteString("<style>" + style + "</style>")
	w.printf(`<header><h1>%s</h1>`, pattern)
	if len(p.compilations) == 0 {
		w.printf(`</header><p class="empty">No method that matches was compiled. It may not have run often enough ` +
			`(try <code>-XX:CompileThreshold=1 -Xbatch</code>), or the pattern may need the class's package.</p></html>`)
		return w.Bytes()
	}
	w.printf(`<label>Compilation <select id="compilation">`)
	for _, c := range p.compilations {
		w.printf(`<option>#%d %s: %s</option>`, c.number, c.title, c.outcome)
	}
	w.printf(`</select></label>`)
	if p.leftOut > 0 {
		w.printf(`<span>%d later compilations are left out; narrow the pattern.</span>`, p.leftOut)
	}
	w.printf(`</header>`)
	for _, c := range p.compilations {
		c.write(&w, roots)
	}
	w.WriteString("<script>" + script + "</script></html>")
	return w.Bytes()
}

func (c *Compilation) write(w *writer, roots []string) {
	w.printf(`<main hidden><div class="panes"><section class="source"><h2>Source</h2><div class="rows">`)
	c.writeSource(w, roots)
	w.printf(`</div></section><section class="bytecode"><h2>Bytecode</h2><div class="rows">`)
	c.writeRows(w, c.bytecode)
	w.printf(`</div></section><section class="ssa"><h2><label>SSA after <select>`)
	for _, s := range c.stages {
		w.printf(`<option>%s</option>`, s.name)
	}
	w.printf(`</select></label></h2>`)
	for _, s := range c.stages {
		w.printf(`<div class="rows" hidden>`)
		c.writeRows(w, s.rows)
		w.printf(`</div>`)
	}
	w.printf(`</section><section class="machine"><h2>Machine code</h2><div class="rows">`)
	c.writeRows(w, c.machine)
	w.printf(`</div></section></div><div class="decisions">`)
	c.writeRemarks(w)
	w.printf(`</div></main>`)
}

func (c *Compilation) openRow(w *writer, r row, class string) {
	w.printf(`<div class="%s"`, class)
	if r.bci != nowhere {
		w.printf(` data-bci="%d" data-line="%d"`, r.bci, c.lines[r.bci])
	}
	if r.origin != "" {
		w.printf(` title="inlined from %s"`, r.origin)
	}
	w.printf(`>`)
}

func (c *Compilation) writeRows(w *writer, rows []row) {
	for _, r := range rows {
		c.openRow(w, r, "row")
		w.printf(`%s</div>`, r.text)
	}
}

func (c *Compilation) writeSource(w *writer, roots []string) {
	numbers := slices.Sorted(maps.Values(c.lines))
	lines := readSource(c.file, roots)
	if numbers[0] < 1 || numbers[len(numbers)-1] > len(lines) {
		w.printf(`<p>%s was not found in a folder of the class path, the working folder, src or src/main/java.</p>`, cmp.Or(c.file, "The source"))
		return
	}
	const context = 2 // lines around the code, which take in its signature
	for n := max(numbers[0]-context, 1); n <= min(numbers[len(numbers)-1]+context, len(lines)); n++ {
		w.printf(`<div class="row" data-line="%d">%4d  %s</div>`, n, n, strings.TrimSuffix(lines[n-1], "\r"))
	}
}

// readSource returns the lines of a .java file. Its name comes from a class file, so it may not leave the root.
func readSource(file string, roots []string) []string {
	for _, root := range roots {
		if !filepath.IsLocal(file) {
			break
		}
		if text, err := os.ReadFile(filepath.Join(root, file)); err == nil {
			return strings.Split(strings.TrimPrefix(string(text), "\ufeff"), "\n")
		}
	}
	return nil
}

func heading(topic string) string {
	switch topic {
	case "inline":
		return "Calls"
	case "escape", "locks":
		return "Allocations and locks"
	case "simplify", "predicate":
		return "Checks"
	case deoptimizations:
		return "Deoptimisations"
	}
	return "Loops"
}

func (c *Compilation) writeRemarks(w *writer) {
	for _, title := range [...]string{"Calls", "Checks", "Allocations and locks", "Loops", "Deoptimisations"} {
		w.printf(`<section><h2>%s</h2><div class="rows">`, title)
		none := true
		for _, r := range c.remarks {
			if heading(r.topic) != title {
				continue
			}
			none = false
			c.openRow(w, r.row, map[bool]string{true: "row done", false: "row undone"}[r.done])
			if r.bci != nowhere {
				w.printf(`Line %d: `, c.lines[r.bci])
			}
			if r.topic == "inline" {
				w.printf(`%s `, map[bool]string{true: "inlined", false: "did not inline"}[r.done])
			}
			w.printf(`%s`, r.text)
			if r.origin != "" {
				w.printf(` (in %s)`, r.origin)
			}
			w.printf(`</div>`)
		}
		if none {
			w.printf(`<p>None.</p>`)
		}
		w.printf(`</div></section>`)
	}
}
