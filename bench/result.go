package bench

import (
	"fmt"
	"math"
	"os"
	"regexp"
	"runtime"
	"slices"
	"time"

	"golang.org/x/perf/benchmath"
)

// A Report is the outcome of an experiment.
type Report struct {
	Flag        string    `json:"flag,omitempty"`
	Started     time.Time `json:"started"`
	Machine     string    `json:"machine"`
	Rounds      int       `json:"rounds"`
	Interrupted bool      `json:"interrupted"`
	Groups      []*Group  `json:"programs"`
}

// A Group holds one program's results.
type Group struct {
	Program   string    `json:"name"`
	Arguments []string  `json:"arguments"`
	Output    string    `json:"output"` // the verdict on the runs' standard output
	Results   []*Result `json:"results"`
	Reference string    `json:"reference,omitempty"` // the setting that ratios are to
	Best      string    `json:"best,omitempty"`      // the setting with the least median total time
	Ties      []string  `json:"ties,omitempty"`      // settings that are not significantly slower
}

// A Result is what one program did under one setting. With a Failure it has no figures.
type Result struct {
	Setting Setting            `json:"setting"`
	Failure string             `json:"failure,omitempty"`
	Runs    []Run              `json:"runs,omitempty"`
	Figures map[string]Summary `json:"figures,omitempty"` // by metric
}

// A Summary is a metric's median over the runs.
type Summary struct {
	Median   float64   `json:"median"`
	Interval []float64 `json:"interval95,omitempty"` // low and high; it takes six runs
}

// Failed reports whether any result is a failure.
func (r *Report) Failed() bool {
	return slices.ContainsFunc(r.Groups, func(g *Group) bool {
		return slices.ContainsFunc(g.Results, func(r *Result) bool { return r.Failure != "" })
	})
}

func describeMachine() string {
	info, _ := os.ReadFile("/proc/cpuinfo") // without it the model is unknown
	model := "unknown CPU"
	if match := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(info); match != nil {
		model = string(match[1])
	}
	return fmt.Sprintf("%s, %d CPUs", model, runtime.NumCPU())
}

// A metric is a figure that a run may have. Every form of report is a loop over the table.
type metric struct {
	key, heading string
	unit         string // for benchstat
	format       func(float64) string
	of           func(Run) (float64, bool)
}

const (
	totalKey = "totalSeconds"
	peakKey  = "peakIterationSeconds"
)

var metrics = []metric{
	{totalKey, "total time", "sec/op", seconds, func(r Run) (float64, bool) { return r.Wall, true }},
	{"cpuSeconds", "CPU time", "cpu-sec/op", seconds, func(r Run) (float64, bool) { return r.CPU, true }},
	{"peakBytes", "memory", "peak-B", byteSize, func(r Run) (float64, bool) { return float64(r.PeakBytes), true }},
	{peakKey, "peak iteration", "peak-sec/op", seconds, Run.peak},
	{"secondsToPeak", "time to peak", "to-peak-sec", seconds, Run.timeToPeak},
	{"youngPauseSeconds", "young pause, 99%", "young-pause-sec", seconds, Run.longYoungPause},
	{"fullPauseSeconds", "full pause", "full-pause-sec", seconds, Run.usualFullPause},
	{"methodsCompiled", "compiled", "methods", count, total("methods compiled", 1)},
	{"compileSeconds", "compile time", "compile-sec", seconds, total("compile time", 1e-3)},
	{"codeBytes", "code size", "code-B", byteSize, total("code size", 1)},
	{"deoptimizations", "deopts", "deopts", count, total("deoptimizations", 1)},
}

func total(label string, scale float64) func(Run) (float64, bool) {
	return func(r Run) (float64, bool) {
		value, ok := r.Compiler[label]
		return value * scale, ok
	}
}

// peak returns the median of the last half of the iterations.
func (r Run) peak() (float64, bool) {
	if len(r.Iterations) == 0 {
		return 0, false
	}
	return summarize(r.Iterations[len(r.Iterations)/2:]).Median, true
}

// timeToPeak returns the time of the iterations up to the end of the first within 10% of the peak.
// For a program without iterations it is when the last compiled code was installed.
func (r Run) timeToPeak() (elapsed float64, ok bool) {
	const margin = 1.1
	peak, ok := r.peak()
	if !ok {
		return total("last install", 1e-3)(r)
	}
	for _, iteration := range r.Iterations {
		if elapsed += iteration; iteration <= margin*peak {
			break
		}
	}
	return elapsed, true
}

func sample(values []float64) *benchmath.Sample {
	return benchmath.NewSample(slices.Clone(values), &benchmath.DefaultThresholds)
}

func summarize(values []float64) Summary {
	s := benchmath.AssumeNothing.Summary(sample(values), 0.95)
	if math.IsInf(s.Lo, 0) || math.IsInf(s.Hi, 0) {
		return Summary{Median: s.Center}
	}
	return Summary{s.Center, []float64{s.Lo, s.Hi}}
}

func (r *Result) values(m metric) (values []float64) {
	for _, run := range r.Runs {
		if value, ok := m.of(run); ok {
			values = append(values, value)
		}
	}
	return values
}

func (r *Result) summarize() {
	r.Figures = map[string]Summary{}
	for _, m := range metrics {
		if values := r.values(m); values != nil {
			r.Figures[m.key] = summarize(values)
		}
	}
}

// timed returns the results that have figures.
func (g *Group) timed() []*Result {
	return slices.DeleteFunc(slices.Clone(g.Results), func(r *Result) bool { return len(r.Runs) == 0 })
}

func (g *Group) rank() {
	timed := g.timed()
	if len(timed) == 0 {
		return
	}
	best, reference := timed[0], g.reference()
	for _, r := range timed {
		if r.Figures[totalKey].Median < best.Figures[totalKey].Median {
			best = r
		}
	}
	if reference.Setting.Value != "" {
		reference = best
	}
	g.Best, g.Reference = best.Setting.Name, reference.Setting.Name
	for _, r := range timed {
		test := benchmath.AssumeNothing.Compare(sample(best.values(metrics[0])), sample(r.values(metrics[0])))
		if r != best && test.P > test.Alpha && len(test.Warnings) == 0 {
			g.Ties = append(g.Ties, r.Setting.Name)
		}
	}
}

func (g *Group) result(setting string) *Result {
	if at := slices.IndexFunc(g.Results, func(r *Result) bool { return r.Setting.Name == setting }); at >= 0 {
		return g.Results[at]
	}
	return &Result{}
}

// ratio returns a result's figure divided by the reference's.
func (g *Group) ratio(r *Result, key string) (float64, bool) {
	own, reference := r.Figures[key].Median, g.result(g.Reference).Figures[key].Median
	return own / reference, own > 0 && reference > 0
}
