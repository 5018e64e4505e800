package bench

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Loads compiles the loads on the collector and the threads whose names match, and returns them as programs.
func (w Workshop) Loads(ctx context.Context, only *regexp.Regexp, iterations, scale int) ([]Program, error) {
	return w.suite(ctx, "loads/[HT]*.java", only, iterations, scale, "loads/Load.java", "loads/HeapLive100MB.java")
}

// Collectors returns settings for HotSpot's three collectors and for cortado, each logging its pauses.
func Collectors(cortado, hotSpot []string) (settings []Setting) {
	const log = "-Xlog:gc:stderr"
	for _, name := range []string{"Serial", "Parallel", "G1"} {
		settings = append(settings, Setting{Name: HotSpot + "-" + strings.ToLower(name), Command: append(slices.Clone(hotSpot), log, "-XX:+Use"+name+"GC")})
	}
	return append(settings, Setting{Name: "cortado", Command: append(slices.Clone(cortado), log)})
}

var pauseLine = regexp.MustCompile(`GC\(\d+\) Pause (Young|Full) .* ([\d.]+)ms$`)

// notePause records the pause that a line of -Xlog:gc reports, if it does.
func (r *Run) notePause(line []byte) bool {
	match := pauseLine.FindSubmatch(line)
	if match == nil {
		return false
	}
	pauses := &r.YoungPauses
	if string(match[1]) == "Full" {
		pauses = &r.FullPauses
	}
	milliseconds, _ := strconv.ParseFloat(string(match[2]), 64)
	*pauses = append(*pauses, milliseconds/1000)
	return true
}

func quantile(values []float64, q float64) (float64, bool) {
	if len(values) == 0 {
		return 0, false
	}
	return slices.Sorted(slices.Values(values))[int(q*float64(len(values)-1)+0.5)], true
}

func (r Run) longYoungPause() (float64, bool) { return quantile(r.YoungPauses, 0.99) }
func (r Run) usualFullPause() (float64, bool) { return quantile(r.FullPauses, 0.5) }
