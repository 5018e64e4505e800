package bench

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode"
)

// threeDigits formats a number with three significant digits, or as a whole number if it has more.
func threeDigits(value float64) string {
	decimals := 0
	if value > 0 {
		decimals = max(0, 2-int(math.Floor(math.Log10(value))))
	}
	return fmt.Sprintf("%.*f", decimals, value)
}

func seconds(value float64) string {
	switch {
	case value >= 1:
		return threeDigits(value) + " s"
	case value >= 1e-3 || value == 0:
		return threeDigits(value*1e3) + " ms"
	}
	return threeDigits(value*1e6) + " µs"
}

func byteSize(value float64) string {
	if value >= 1<<20 {
		return threeDigits(value/(1<<20)) + " MiB"
	}
	return threeDigits(value/(1<<10)) + " KiB"
}

func count(value float64) string { return fmt.Sprintf("%.0f", value) }

// printable replaces the characters that a terminal would obey.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

// A table is a part of a report as people read it, on the terminal or in the page.
type table struct {
	Title    string
	Headings []string
	Rows     [][]string
	Notes    []string
	Failures []string
}

func (g *Group) table() table {
	t := table{Title: g.Program, Headings: []string{"setting"}, Notes: []string{"Output: " + g.Output + "."}}
	for _, r := range g.Results {
		t.Rows = append(t.Rows, []string{r.Setting.Name})
	}
	for _, m := range metrics {
		t.addColumn(g, m.heading, func(r *Result) string { return figure(r, m) })
		if m.key == totalKey || m.key == peakKey {
			t.addColumn(g, "ratio", func(r *Result) string { return formatRatio(g.ratio(r, m.key)) })
		}
	}
	for i, r := range g.Results {
		if r.Failure != "" {
			t.Rows[i] = append(append(t.Rows[i][:1], "FAILED"), make([]string, max(0, len(t.Headings)-2))...)
			t.Failures = append(t.Failures, r.Setting.Name+" failed: "+r.Failure)
		}
	}
	if g.Best != "" {
		best := fmt.Sprintf("Best total time: %s. Ratios are to %s.", g.Best, g.Reference)
		if g.Ties != nil {
			best += " Not significantly slower than the best: " + strings.Join(g.Ties, ", ") + "."
		}
		t.Notes = append(t.Notes, best)
	}
	return t
}

// addColumn adds a column unless all of its cells are empty.
func (t *table) addColumn(g *Group, heading string, cell func(*Result) string) {
	if !slices.ContainsFunc(g.Results, func(r *Result) bool { return cell(r) != "" }) {
		return
	}
	t.Headings = append(t.Headings, heading)
	for i, r := range g.Results {
		t.Rows[i] = append(t.Rows[i], cell(r))
	}
}

func figure(r *Result, m metric) string {
	s, ok := r.Figures[m.key]
	switch {
	case !ok:
		return ""
	case s.Interval == nil || s.Median == 0 || m.key != totalKey && m.key != peakKey:
		return m.format(s.Median)
	}
	return fmt.Sprintf("%s ±%.0f%%", m.format(s.Median), 100*max(s.Interval[1]-s.Median, s.Median-s.Interval[0])/s.Median)
}

func formatRatio(ratio float64, ok bool) string {
	if !ok {
		return ""
	}
	return threeDigits(ratio)
}

// means returns the geometric means of the ratios over all programs. A setting that lacks a ratio has none.
func (r *Report) means() table {
	first := r.Groups[0]
	t := table{Title: "Geometric mean of the ratios", Headings: []string{"setting"}}
	for _, result := range first.Results {
		t.Rows = append(t.Rows, []string{result.Setting.Name})
	}
	for _, m := range metrics {
		t.addColumn(first, m.heading, func(result *Result) string {
			sum, complete := 0.0, true
			for _, g := range r.Groups {
				ratio, ok := g.ratio(g.result(result.Setting.Name), m.key)
				sum, complete = sum+math.Log(ratio), complete && ok && (r.Flag != "" || g.Reference == first.Reference)
			}
			return formatRatio(math.Exp(sum/float64(len(r.Groups))), complete)
		})
	}
	return t
}

func (r *Report) method() string {
	text := fmt.Sprintf("Medians of %d interleaved runs on %s.", r.Rounds, r.Machine)
	if r.Rounds == 1 {
		text = fmt.Sprintf("One run each on %s.", r.Machine)
	} else if summarize(make([]float64, r.Rounds)).Interval != nil {
		text += " ± spans the median's 95% confidence interval."
	}
	if r.Interrupted {
		text += " Interrupted: only the runs that had finished count."
	}
	return text
}

// WriteText writes the report for a terminal.
func (r *Report) WriteText(w io.Writer) error {
	var tables []table
	for _, g := range r.Groups {
		tables = append(tables, g.table())
	}
	if len(tables) > 1 {
		tables = append(tables, r.means())
	}
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.AlignRight)
	for _, t := range tables {
		fmt.Fprintf(out, "\n%s\n", printable(t.Title))
		for _, row := range append([][]string{t.Headings}, t.Rows...) {
			for _, cell := range row {
				fmt.Fprintf(out, "%s\t", printable(cell))
			}
			fmt.Fprintln(out)
		}
		for line := range strings.FieldsFuncSeq(strings.Join(slices.Concat(t.Failures, t.Notes), "\n"), func(r rune) bool { return r == '\n' }) {
			fmt.Fprintln(out, printable(line))
		}
	}
	fmt.Fprintf(out, "\n%s\n", r.method())
	return out.Flush()
}
