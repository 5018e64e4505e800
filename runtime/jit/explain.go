package jit

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"cortado/runtime/explain"
	"cortado/runtime/options"
)

// openPage arranges for the page that -XX:Explain asks for to be written at exit.
func (r *report) openPage() {
	o := r.vm.Options
	if !o.IsSet(options.Explain) {
		return
	}
	r.page = new(explain.Page)
	r.explained, _ = options.ParsePattern(o.Text(options.Explain)) // the options have been checked
	r.vm.AtHalt(func() {
		classPath, _ := o.Property("java.class.path")
		roots, path := append(filepath.SplitList(classPath), ".", "src", "src/main/java"), cmp.Or(o.Text(options.ExplainFile), "explain.html")
		if err := os.WriteFile(path, r.page.HTML(o.Text(options.Explain), roots), 0o666); err != nil {
			fmt.Fprintln(os.Stderr, "-XX:Explain:", err)
		} else {
			fmt.Fprintln(os.Stderr, "-XX:Explain: wrote", path)
		}
	})
}

// beginExplaining starts c's record if the page is to show it.
func (r *report) beginExplaining(c *compilation) {
	if m := c.method; r.page != nil && r.explained.Matches(m.Holder.Get().Name.Get().String(), m.Name.Get().String()) {
		c.record = r.page.Begin(m, c.number, title(m, c.loop))
	}
}
