package bench

import (
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"
	"strings"
)

//go:embed page.html
var pageTemplate string

type section struct {
	table
	Command string
	Plots   []picture
	Hint    bool // the program reports no iterations
}

type picture struct {
	Title  string
	Source template.URL
}

func (r *Report) writeHTML(w io.Writer) error {
	page := struct {
		*Report
		Method   string
		Sections []section
	}{Report: r, Method: r.method()}
	if len(r.Groups) > 1 {
		page.Sections = append(page.Sections, section{table: r.means()})
	}
	for _, g := range r.Groups {
		s := section{table: g.table(), Command: strings.Join(g.Arguments, " "), Hint: g.Best != "" && !g.hasCurves()}
		for _, c := range g.charts(r.Flag) {
			svg, err := c.render()
			if err != nil {
				return err
			}
			s.Plots = append(s.Plots, picture{c.Title.Text, template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg))})
		}
		page.Sections = append(page.Sections, s)
	}
	return template.Must(template.New("page").Parse(pageTemplate)).Execute(w, page)
}
