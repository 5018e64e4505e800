package jit

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"cortado/runtime/explain"
	"cortado/runtime/layout"
	"cortado/runtime/options"
	"cortado/runtime/profile"
	"cortado/runtime/thread"
	"cortado/ssa"
)

// Statistics are the compiler's totals.
type Statistics struct {
	Compilations    int // that were installed
	Reused          int // installed from the warm cache
	Refused         int // methods that the compiler leaves to the interpreter by design
	Failures        int // methods on which it failed
	Deoptimizations int // of frames
	Retirements     int // of code
	BytecodeBytes   int // compiled, inlined methods included
	CodeBytes       int
	TableBytes      int
	phases          [numPhases]time.Duration
	lastInstall     time.Duration
}

// Time returns how long compilations have taken.
func (s *Statistics) Time() (total time.Duration) {
	for _, d := range s.phases {
		total += d
	}
	return total
}

// Statistics returns the totals so far.
func (j *JIT) Statistics() Statistics {
	j.report.mu.Lock()
	defer j.report.mu.Unlock()
	return j.report.totals
}

// A report counts what the compiler does, and prints what the flags ask for.
type report struct {
	mu      sync.Mutex
	vm      *thread.VM
	start   time.Time
	perfMap io.Writer
	totals  Statistics

	page      *explain.Page // under -XX:Explain
	explained options.Pattern
	profiler  *profile.Profiler
}

// failureStatus is the exit status when a compilation fails under -XX:+VerifyJIT.
const failureStatus = 134

func (r *report) open(vm *thread.VM) error {
	r.vm, r.start = vm, time.Now()
	r.openPage()
	if vm.Options.Bool(options.CITime) {
		vm.AtHalt(r.printTotals)
	}
	if !vm.Options.Bool(options.PerfMap) {
		return nil
	}
	path := fmt.Sprintf("/tmp/perf-%d.map", os.Getpid()) // the only place where perf looks
	_ = os.Remove(path)                                  // left by an earlier process with this ID
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return fmt.Errorf("-XX:+PerfMap: %w", err)
	}
	r.perfMap = file
	r.name(layout.InterpreterStart, layout.StubsStart-layout.InterpreterStart, "interpreter")
	r.name(layout.StubsStart, layout.CompiledStart-layout.StubsStart, "stubs")
	for code := vm.Globals.CodeCache.All.Get(); code != nil; code = code.Next.Get() {
		r.nameCode(code)
	}
	return nil
}

func (r *report) name(start layout.CodeOffset, size uint32, name string) {
	fmt.Fprintf(r.perfMap, "%x %x %s\n", r.vm.Memory.Address(start), size, name)
}

func (r *report) nameCode(code *layout.Code) {
	if r.perfMap != nil {
		r.name(code.Start, code.Size, fmt.Sprintf("%s #%d", title(code.Method.Get(), int(code.Loop)), code.Number))
	}
}

func title(m *layout.Method, loop int) string {
	if loop == layout.NoLoop {
		return m.String()
	}
	return fmt.Sprintf("%s @ %d", m, loop)
}

// line prints a line of -XX:+PrintCompilation, in HotSpot's columns.
func (r *report) line(number uint32, m *layout.Method, loop int, remark string) {
	if !r.vm.Options.Bool(options.PrintCompilation) {
		return
	}
	marks := []byte("   ")
	for i, marked := range [...]bool{loop != layout.NoLoop, m.Access.Has(layout.AccSynchronized), m.Handlers.Length > 0} {
		if marked {
			marks[i] = "%s!"[i]
		}
	}
	text := fmt.Sprintf("%7d %4d %s     %s (%d bytes)   %s",
		time.Since(r.start).Milliseconds(), number, marks, title(m, loop), m.Bytecode.Length, remark)
	fmt.Fprintln(os.Stdout, strings.TrimRight(text, " "))
}

func (r *report) compiled(c *compilation, code *layout.Code, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for p, d := range c.phases {
		r.totals.phases[p] += d
		r.vm.Totals.CompileTime.Add(int64(d))
	}
	r.totals.BytecodeBytes += c.bytes
	remark := ""
	switch {
	case errors.Is(err, errSkipped):
		return
	case errors.Is(err, errBug):
		r.totals.Failures++
	case err != nil:
		r.totals.Refused++
	case code != nil:
		r.totals.Compilations++
		r.installed(code)
	}
	if err != nil {
		first, _, _ := strings.Cut(err.Error(), "\n")
		remark = "COMPILE SKIPPED: " + first
	}
	if c.record != nil {
		r.page.End(c.record, cmp.Or(remark, fmt.Sprintf("%d bytes of bytecode", c.bytes)))
	}
	if r.profiler != nil && code != nil {
		r.profiler.Describe(code, c.origins)
	}
	r.line(c.number, c.method, c.loop, remark)
	_, _ = c.listing.WriteTo(os.Stdout) // as for any print
	if errors.Is(err, errBug) && r.vm.Options.Bool(options.VerifyJIT) {
		fmt.Fprintf(os.Stderr, "Error: compilation %d of %s: %v\n", c.number, title(c.method, c.loop), err)
		r.vm.Exit(failureStatus)
	}
}

func (r *report) reused(code *layout.Code) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.totals.Reused++
	r.installed(code)
	r.line(code.Number, code.Method.Get(), int(code.Loop), "from the warm cache")
}

func (r *report) installed(code *layout.Code) {
	r.totals.lastInstall = time.Since(r.start)
	r.totals.CodeBytes += int(code.Size)
	r.totals.TableBytes += int(code.TablesSize)
	r.nameCode(code)
}

func (r *report) retired(code *layout.Code, why string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.totals.Retirements++
	if r.page != nil {
		r.page.Retired(code, why)
	}
	r.line(code.Number, code.Method.Get(), int(code.Loop), "made not entrant: "+why)
}

func (r *report) deoptimized(code *layout.Code, site *layout.Site, why ssa.Reason) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.totals.Deoptimizations++
	if r.page != nil {
		r.page.Deoptimized(code, int32(site.Scope), why)
	}
	if r.vm.Options.Bool(options.TraceDeoptimization) {
		at := &code.Scopes.Slice()[site.Scope]
		m := at.Method.Get()
		fmt.Fprintf(os.Stdout, "%7d %4d deoptimised %s: %s in %s at bytecode %d, line %d\n", time.Since(r.start).Milliseconds(),
			code.Number, title(code.Method.Get(), int(code.Loop)), why, m, at.BCI, m.LineAt(int(at.BCI)))
	}
}

func (r *report) printTotals() {
	r.mu.Lock()
	defer r.mu.Unlock()
	s := &r.totals
	fmt.Fprintf(os.Stdout, `Compiler totals
  methods compiled: %d
  methods reused:   %d
  methods refused:  %d
  compiler faults:  %d
  deoptimizations:  %d
  code retired:     %d
  bytecode size:    %d bytes
  code size:        %d bytes
  table size:       %d bytes
  compile time:     %.1f ms
  translating:      %.1f ms
  optimising:       %.1f ms
  generating:       %.1f ms
  installing:       %.1f ms
  last install:     %.1f ms
  speed:            %.0f bytes/s
`, s.Compilations, s.Reused, s.Refused, s.Failures, s.Deoptimizations, s.Retirements, s.BytecodeBytes, s.CodeBytes, s.TableBytes,
		milliseconds(s.Time()), milliseconds(s.phases[phaseTranslate]), milliseconds(s.phases[phaseOptimize]),
		milliseconds(s.phases[phaseGenerate]), milliseconds(s.phases[phaseInstall]), milliseconds(s.lastInstall),
		float64(s.BytecodeBytes)/max(s.Time(), 1).Seconds())
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// printInlining lists the decisions about calls, each indented by the depth of its caller.
func printInlining(w io.Writer, f *ssa.Func) {
	for _, remark := range f.Remarks {
		if remark.Topic != "inline" {
			continue
		}
		depth := 0
		for scope := remark.Pos.Scope; scope != 0; scope = f.Scopes[scope].Caller.Scope {
			depth++
		}
		fmt.Fprintf(w, "%*s@ %d   %s\n", 26+2*depth, "", remark.Pos.BCI, remark.Text)
	}
}
