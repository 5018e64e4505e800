package bench

import (
	"bytes"
	"cmp"
	"image/color"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	chartWidth, chartHeight = 16 * vg.Centimeter, 9 * vg.Centimeter
	maxCurvePoints          = 500
)

// palette is Okabe and Ito's, whose colours most colour-blind readers can tell apart.
var palette = [...]color.RGBA{
	{0xe6, 0x9f, 0x00, 0xff}, {0x56, 0xb4, 0xe9, 0xff}, {0x00, 0x9e, 0x73, 0xff}, {0xd5, 0x5e, 0x00, 0xff},
	{0x00, 0x72, 0xb2, 0xff}, {0xcc, 0x79, 0xa7, 0xff}, {0x00, 0x00, 0x00, 0xff},
}

type chart struct{ *plot.Plot }

func newChart(title, xLabel string) *chart {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Legend.Top = title, xLabel, true
	sans := font.Font{Typeface: "Liberation", Variant: "Sans", Size: 10}
	p.X.Label.TextStyle.Font, p.X.Tick.Label.Font, p.Y.Tick.Label.Font, p.Legend.TextStyle.Font = sans, sans, sans, sans
	p.Title.TextStyle.Font = font.From(sans, 12)
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = nil, color.Gray{Y: 0xe0}
	p.Add(grid)
	return &chart{Plot: p}
}

func (c *chart) render() ([]byte, error) {
	svg, err := c.WriterTo(chartWidth, chartHeight, "svg")
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	_, err = svg.WriteTo(&out)
	return out.Bytes(), err
}

func (c *chart) line(points plotter.XYs, style int) *plotter.Line {
	line := &plotter.Line{XYs: points}
	line.Color, line.Width, line.Dashes = palette[style%len(palette)], 1.5, plotutil.Dashes(style/len(palette))
	c.Add(line)
	return line
}

func (c *chart) dots(points plotter.XYs, radius vg.Length, ink color.Color) {
	c.Add(&plotter.Scatter{XYs: points, GlyphStyle: draw.GlyphStyle{Color: ink, Radius: radius, Shape: draw.CircleGlyph{}}})
}

// labelY labels the vertical axis in a metric's unit. It starts at zero, unless the values are so far apart that it is logarithmic.
func (c *chart) labelY(m metric, headroom float64) {
	const logarithmicFrom = 20
	place, unit := evenSteps, 1.0
	if c.Y.Min > 0 && c.Y.Max/c.Y.Min > logarithmicFrom {
		c.Y.Scale, place = plot.LogScale{}, oneTwoFive
		c.Y.Min, c.Y.Max = c.Y.Min/1.3, c.Y.Max*math.Pow(c.Y.Max/c.Y.Min, headroom)
	} else {
		c.Y.Min, c.Y.Max = 0, cmp.Or(c.Y.Max*(1+headroom), 1)
	}
	for strings.HasSuffix(m.unit, "-B") && unit*1024 <= c.Y.Max {
		unit *= 1024
	}
	var ticks plot.ConstantTicks
	for _, value := range place(c.Y.Min/unit, c.Y.Max/unit) {
		if label := m.format(value * unit); len(ticks) == 0 || label != ticks[len(ticks)-1].Label {
			ticks = append(ticks, plot.Tick{Value: value * unit, Label: label})
		}
	}
	c.Y.Tick.Marker = ticks
}

// evenSteps returns a few multiples of a round number, from low on.
func evenSteps(low, high float64) (values []float64) {
	step := oneTwoFive(high/7, high)[0]
	for i := math.Ceil(low / step); i*step <= high; i++ {
		values = append(values, i*step)
	}
	return values
}

// oneTwoFive returns the round numbers in a range.
func oneTwoFive(low, high float64) (values []float64) {
	steps := []float64{1, 2, 5}
	if high/low > 1e4 {
		steps = steps[:1]
	}
	for decade := math.Pow(10, math.Floor(math.Log10(low))); decade <= high; decade *= 10 {
		for _, step := range steps {
			if value := decade * step; low <= value && value <= high {
				values = append(values, value)
			}
		}
	}
	return values
}

func (g *Group) hasCurves() bool {
	return slices.ContainsFunc(g.Results, func(r *Result) bool { return len(r.curve()) > 1 })
}

// charts returns the plots of a group; flag is the one that a sweep varies.
func (g *Group) charts(flag string) (charts []*chart) {
	for _, m := range metrics {
		if c := g.figureChart(m, flag); c != nil && m.key != "cpuSeconds" {
			charts = append(charts, c)
		}
	}
	if g.hasCurves() {
		charts = slices.Insert(charts, 1, g.warmUpChart())
	}
	return charts
}

// figureChart shows each run's figure and their median for each setting, or returns nil if none has the figure.
func (g *Group) figureChart(m metric, flag string) *chart {
	var names []string
	var runs, medians plotter.XYs
	for i, r := range g.Results {
		names = append(names, cmp.Or(r.Setting.Value, r.Setting.Name))
		if r.Failure != "" {
			names[i] += "\n(failed)"
		}
		for _, value := range r.values(m) {
			runs = append(runs, plotter.XY{X: float64(i), Y: value})
		}
		if s, ok := r.Figures[m.key]; ok {
			medians = append(medians, plotter.XY{X: float64(i), Y: s.Median})
		}
	}
	if medians == nil {
		return nil
	}
	const ink = 4
	c := newChart(m.heading+": each run and the median", flag)
	c.NominalX(names...)
	c.dots(runs, 2, color.Gray{Y: 0xa0})
	if c.dots(medians, 4, palette[ink]); flag != "" {
		c.line(medians, ink)
	}
	c.X.Min, c.X.Max = -0.5, float64(len(names))-0.5
	c.labelY(m, 0.1)
	return c
}

// curve returns the median time of each iteration over the runs; of a long series, the start and then ever fewer.
func (r *Result) curve() (points plotter.XYs) {
	for i := 0; ; i += 1 + i/maxCurvePoints {
		var times []float64
		for _, run := range r.Runs {
			if i < len(run.Iterations) {
				times = append(times, run.Iterations[i])
			}
		}
		if times == nil {
			return points
		}
		points = append(points, plotter.XY{X: float64(i + 1), Y: summarize(times).Median})
	}
}

func (g *Group) warmUpChart() *chart {
	c := newChart("warm-up: the time of each iteration", "iteration")
	for i, r := range g.Results {
		if points := r.curve(); points != nil {
			c.Legend.Add(r.Setting.Name, c.line(points, i))
		}
	}
	var ticks plot.ConstantTicks
	for _, value := range evenSteps(1, max(7, c.X.Max)) {
		ticks = append(ticks, plot.Tick{Value: value, Label: count(value)})
	}
	c.X.Tick.Marker = ticks
	c.labelY(metrics[0], 0.08*float64(len(g.Results))) // room for the legend
	return c
}
