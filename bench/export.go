package bench

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// PageName is the file that Save gives the HTML report.
const PageName = "report.html"

// Save writes every form of the report into a folder.
func (r *Report) Save(folder string) (err error) {
	for name, write := range map[string]func(io.Writer) error{
		"results.json": r.writeJSON, "results.csv": r.writeCSV, "results.benchstat": r.writeBenchstat, PageName: r.writeHTML,
	} {
		var content bytes.Buffer
		problem := write(&content)
		if problem == nil {
			problem = os.WriteFile(filepath.Join(folder, name), content.Bytes(), 0o666)
		}
		err = errors.Join(err, problem)
	}
	return err
}

func (r *Report) writeJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(r)
}

// inert keeps a spreadsheet from taking text for a formula.
func inert(text string) string {
	if start := strings.TrimSpace(text); start != "" && strings.ContainsRune("=+-@", rune(start[0])) {
		return "'" + text
	}
	return text
}

func (r *Report) writeCSV(w io.Writer) error {
	headings := []string{"program", "setting", "failure", "runs"}
	for _, m := range metrics {
		headings = append(headings, m.key, m.key+"Low", m.key+"High")
	}
	rows := [][]string{headings}
	for _, g := range r.Groups {
		for _, result := range g.Results {
			row := []string{inert(g.Program), inert(result.Setting.Name), inert(result.Failure), strconv.Itoa(len(result.Runs))}
			for _, m := range metrics {
				var cells [3]string
				if s, ok := result.Figures[m.key]; ok {
					for i, value := range append([]float64{s.Median}, s.Interval...) {
						cells[i] = strconv.FormatFloat(value, 'f', -1, 64)
					}
				}
				row = append(row, cells[:]...)
			}
			rows = append(rows, row)
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// writeBenchstat writes a line for each run. "benchstat -col /setting" sets the settings side by side.
func (r *Report) writeBenchstat(w io.Writer) error {
	word := func(text string) string {
		return strings.Join(strings.Fields(strings.NewReplacer("/", "_", "-", "_").Replace(printable(text))), "_")
	}
	lines := []string{"cpu: " + r.Machine}
	for _, g := range r.Groups {
		for _, result := range g.Results {
			for _, run := range result.Runs {
				line := fmt.Sprintf("BenchmarkJava/program=%s/setting=%s 1", word(g.Program), word(result.Setting.Name))
				for _, m := range metrics {
					if value, ok := m.of(run); ok {
						line += fmt.Sprintf(" %g %s", value, m.unit)
					}
				}
				lines = append(lines, line)
			}
		}
	}
	_, err := fmt.Fprintln(w, strings.Join(lines, "\n"))
	return err
}
