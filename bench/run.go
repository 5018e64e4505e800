package bench

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// A Run is one successful execution of a program. Times are in seconds.
type Run struct {
	Wall        float64            `json:"wallSeconds"`
	CPU         float64            `json:"cpuSeconds"`
	PeakBytes   int64              `json:"peakBytes"`
	Iterations  []float64          `json:"iterationSeconds,omitempty"` // from lines "iteration_ns N" on standard error
	YoungPauses []float64          `json:"-"`                          // from -Xlog:gc on standard error
	FullPauses  []float64          `json:"-"`
	Compiler    map[string]float64 `json:"compiler,omitempty"` // the rows of -XX:+CITime
	Output      string             `json:"outputSHA256"`
}

// A failure is a run's bad end, as opposed to a fault that stops the experiment.
type failure string

func (f failure) Error() string { return string(f) }

const (
	iterationMark = "iteration_ns "
	totalsHeading = "Compiler totals\n"
	totalsRoom    = 8 << 10
	quotedLines   = 4
	quotedWidth   = 200
)

func (e *Experiment) run(ctx context.Context, s Setting, arguments []string) (run Run, err error) {
	var files [2]*os.File
	for i, name := range []string{"stdout", "stderr"} {
		if files[i], err = os.Create(filepath.Join(e.Folder, name)); err != nil {
			return run, err
		}
		defer files[i].Close()
	}
	limited, cancel := context.WithTimeout(ctx, e.Timeout)
	defer cancel()
	environment := append(os.Environ(), "XDG_CACHE_HOME="+filepath.Join(e.Folder, "cache"))
	used, err := execute(limited, slices.Concat(s.Command, arguments), environment, files[0], files[1])
	if errors.Is(err, context.DeadlineExceeded) {
		return run, failure(fmt.Sprintf("still running after %v", e.Timeout))
	} else if err != nil {
		return run, err
	}
	run = Run{Wall: used.wall.Seconds(), CPU: used.cpu.Seconds(), PeakBytes: used.peakBytes}
	complaint := run.readErrors(files[1])
	switch {
	case used.status.Signaled():
		return run, failure(fmt.Sprintf("killed by %s%s", unix.SignalName(used.status.Signal()), complaint))
	case used.status.ExitStatus() != 0:
		return run, failure(fmt.Sprintf("exit status %d%s", used.status.ExitStatus(), complaint))
	}
	return run, run.readOutput(files[0], s.Value != "")
}

// readErrors collects the iterations from standard error, and returns its first other lines.
func (r *Run) readErrors(file *os.File) (complaint string) {
	lines := bufio.NewReader(io.NewSectionReader(file, 0, 1<<62))
	for quoted := 0; ; {
		line, _, err := lines.ReadLine()
		if err != nil {
			return complaint
		}
		_, number, marked := bytes.Cut(line, []byte(iterationMark))
		if nanoseconds, err := strconv.ParseInt(string(number), 10, 64); marked && err == nil && nanoseconds > 0 {
			r.Iterations = append(r.Iterations, time.Duration(nanoseconds).Seconds())
		} else if r.notePause(line) {
			continue
		} else if quoted++; quoted <= quotedLines {
			complaint += "\n" + strings.ToValidUTF8(string(line[:min(len(line), quotedWidth)]), "")
		}
	}
}

// readOutput digests standard output, after taking the compiler's totals from its end if they were asked for.
func (r *Run) readOutput(file *os.File, hasTotals bool) error {
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	if hasTotals {
		tail := make([]byte, min(size, totalsRoom))
		if _, err := file.ReadAt(tail, size-int64(len(tail))); err != nil {
			return err
		}
		if at := bytes.LastIndex(tail, []byte(totalsHeading)); at >= 0 {
			size, r.Compiler = size-int64(len(tail)-at), parseTotals(string(tail[at:]))
		}
	}
	digest := sha256.New()
	_, err = io.Copy(digest, io.NewSectionReader(file, 0, size))
	r.Output = hex.EncodeToString(digest.Sum(nil))
	return err
}

func parseTotals(text string) map[string]float64 {
	totals := map[string]float64{}
	for line := range strings.Lines(text) {
		label, rest, _ := strings.Cut(line, ":")
		var value float64
		if _, err := fmt.Sscan(rest, &value); err == nil {
			totals[strings.TrimSpace(label)] = value
		}
	}
	return totals
}
