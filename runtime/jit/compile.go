package jit

import (
	"bytes"
	"errors"
	"fmt"
	"runtime/debug"
	"sync/atomic"
	"time"

	"cortado/backend/amd64"
	"cortado/frontend/translate"
	"cortado/runtime/explain"
	"cortado/runtime/layout"
	"cortado/runtime/options"
	"cortado/runtime/profile"
	"cortado/runtime/thread"
	"cortado/ssa"
)

// A worker is what one compilation at a time needs. It keeps its storage from one to the next.
type worker struct {
	jit        *JIT
	thread     *thread.Thread
	oracle     oracle
	translator translate.Translator
	function   ssa.Func
	backend    *amd64.Compiler
	units      unitMaker
}

// A compilation is one run of the compiler, as reports see it.
type compilation struct {
	task
	number  uint32
	phases  [numPhases]time.Duration
	bytes   int                  // of bytecode, inlined methods included
	listing bytes.Buffer         // what the printing flags asked for
	record  *explain.Compilation // if -XX:Explain asks for one
	origins []profile.Origin     // under -XX:Profile
}

// A phase is a part of a compilation that -XX:+CITime times.
type phase int

const (
	phaseTranslate phase = iota
	phaseOptimize
	phaseGenerate
	phaseInstall
	numPhases
)

var (
	errBug      = errors.New("the compiler failed")
	errSkipped  = errors.New("outside -XX:CIStart and -XX:CIStop")
	errOutdated = errors.New("an assumption failed meanwhile")
	errFull     = errors.New("the code cache is full")
)

func (j *JIT) newWorker() *worker {
	t, err := j.vm.NewThread(1)
	if err != nil {
		return nil // without memory for a thread, the program goes on in the interpreter
	}
	return &worker{jit: j, thread: t, backend: amd64.NewCompiler(j.features)}
}

// dropStorage lets go of what the worker has kept from earlier compilations.
func (w *worker) dropStorage() {
	w.translator, w.function, w.backend, w.units = translate.Translator{}, ssa.Func{}, amd64.NewCompiler(w.jit.features), unitMaker{}
}

// holding runs work while the worker holds the VM. Work that runs out of memory is abandoned.
func (w *worker) holding(work func()) { _ = w.thread.Run(work) }

// run compiles and installs the task that next gives, and reports whether there was one.
func (w *worker) run(next func() task) bool {
	j, c, needless := w.jit, &compilation{}, false
	w.holding(func() {
		if c.task = next(); c.method == nil {
			return
		}
		w.oracle.open(w, c.task)
		if needless = j.codeFor(c.task) != nil || j.warm.reuse(w.thread, c.task); needless {
			j.finish(c.task, nil)
			w.oracle.close()
		}
	})
	if c.method == nil || needless {
		return needless
	}
	c.number = atomic.AddUint32(&j.vm.Globals.CodeCache.Compilations, 1)
	j.report.beginExplaining(c)
	u, err := w.compile(c)
	var code *layout.Code
	w.holding(func() {
		start := time.Now()
		if err == nil {
			code, err = j.install(w.thread, u, &w.oracle.inquiry, c.number)
		}
		c.phases[phaseInstall] = time.Since(start)
		j.finish(c.task, err)
		j.report.compiled(c, code, err)
	})
	if code != nil && j.warm != nil {
		j.warm.add(u, c)
	}
	w.holding(w.oracle.close)
	if w.function.NumValues() > mostKeptValues {
		w.dropStorage()
	}
	return true
}

// mostKeptValues is the size of the largest function whose storage is kept. Few are larger, and Go's heap would stay as
// large as they left it.
const mostKeptValues = 5000

// finish notes that a task is no longer under way. After a failure it is tried again later, or never.
func (j *JIT) finish(task task, err error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	queued, refused := task.flags()
	*queued = false
	if errors.Is(err, errOutdated) || errors.Is(err, errFull) {
		j.reprofile(task)
	} else if err != nil {
		*refused = true
	}
}

// compile runs the pipeline. The unit shares the worker's storage.
func (w *worker) compile(c *compilation) (u *unit, err error) {
	j, f := w.jit, &w.function
	if n := int(c.number); n < j.options.Int(options.CIStart) || n > j.options.Int(options.CIStop) {
		return nil, errSkipped
	}
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("%w: %v\n%s", errBug, failure, debug.Stack())
			w.dropStorage()
		}
	}()
	last := time.Now()
	lap := func(p phase) {
		now := time.Now()
		c.phases[p], last = now.Sub(last), now
	}
	if err := w.translator.Translate(f, w.request(c)); err != nil {
		return nil, err
	}
	c.bytes = w.translator.Bytes
	lap(phaseTranslate)
	if err := ssa.Optimize(f, w.passOptions(c)); err != nil {
		return nil, fmt.Errorf("%w: %w", errBug, err)
	}
	if j.prints(options.PrintInlining, c.method) {
		printInlining(&c.listing, f)
	}
	if c.record != nil {
		c.record.AddRemarks(f)
	}
	lap(phaseOptimize)
	output, err := w.backend.Compile(f, &w.oracle, w.backendOptions(c))
	if err != nil {
		return nil, err
	}
	u = w.units.make(c.task, output, w.oracle.log)
	lap(phaseGenerate)
	return u, nil
}

func (j *JIT) prints(flag options.BoolFlag, m *layout.Method) bool {
	return j.options.Prints(flag, m.Holder.Get().Name.Get().String(), m.Name.Get().String())
}

func (w *worker) request(c *compilation) translate.Request {
	j, o, cpu := w.jit, w.jit.options, w.jit.features
	r := translate.Request{Method: c.method, OSR: c.loop, Oracle: &w.oracle, Hurried: j.isBehind(), Frugal: findsClasses(c.method), Options: translate.Options{
		CPU:        translate.CPU{SSE41: cpu.SSE4, POPCNT: cpu.SSE4, LZCNT: cpu.AVX2, BMI1: cpu.AVX2, FMA: cpu.AVX2},
		NoInlining: !o.Bool(options.Inline), NoIntrinsics: !o.Bool(options.UseIntrinsics),
		MaxInlineSize: o.Int(options.MaxInlineSize), FreqInlineSize: o.Int(options.FreqInlineSize),
		MaxInlineLevel: o.Int(options.MaxInlineLevel),
		HasOwnEntry:    j.interpreter.HasOwnEntry,
		Explain:        j.prints(options.PrintInlining, c.method) || c.record != nil,
	}}
	if o.HasCommand(options.CommandInline) || o.HasCommand(options.CommandDontInline) || o.HasCommand(options.CommandExclude) {
		r.Command = j.inliningCommand
	}
	return r
}

func (j *JIT) inliningCommand(m *layout.Method) ssa.Answer {
	commanded := func(command options.Command) bool {
		return j.options.Commanded(command, m.Holder.Get().Name.Get().String(), m.Name.Get().String())
	}
	switch {
	case commanded(options.CommandDontInline) || commanded(options.CommandExclude):
		return ssa.No
	case commanded(options.CommandInline):
		return ssa.Yes
	}
	return ssa.Maybe
}

func (w *worker) passOptions(c *compilation) *ssa.Options {
	j := w.jit
	o := &ssa.Options{Off: j.passesOff, Verify: j.options.Bool(options.VerifyJIT), MaxUnroll: j.options.Int(options.LoopMaxUnroll)}
	o.Strip, o.ArrayBase = j.options.Int(options.LoopStripMiningIter), layout.ArrayElements
	o.Lost = func(s *ssa.State, reason ssa.Reason) bool {
		return w.oracle.Deoptimizations(w.oracle.method(uint32(s.Method)), trapPlace(int(s.Pos.BCI), reason), reason) > 0
	}
	if j.features.AVX2 {
		o.VectorBytes = 32
	}
	if j.prints(options.PrintIR, c.method) {
		o.Dump = func(pass string, f *ssa.Func) { fmt.Fprintf(&c.listing, "# after %s\n%s\n", pass, f) }
	} else if c.record != nil {
		o.Dump = c.record.AddStage
	}
	return o
}

func (w *worker) backendOptions(c *compilation) amd64.Options {
	j, f := w.jit, &w.function
	o := amd64.Options{Verify: j.options.Bool(options.VerifyJIT)}
	if j.prints(options.PrintAssembly, c.method) {
		o.Listing = func(line string, _ *ssa.Value) { c.listing.WriteString(line + "\n") }
	} else if c.record != nil {
		o.Listing = func(line string, v *ssa.Value) { c.record.AddMachineLine(f, line, v) }
	}
	if j.report.profiler != nil {
		o.Origin = func(offset int, v *ssa.Value) {
			c.origins = append(c.origins, profile.Origin{Offset: uint32(offset), Positions: w.positionsOf(v)})
		}
	}
	return o
}

// positionsOf returns where a value comes from, innermost method first.
func (w *worker) positionsOf(v *ssa.Value) (positions []thread.Position) {
	for at := v.Pos; ; at = w.function.Scopes[at.Scope].Caller {
		m := w.oracle.method(uint32(w.function.Scopes[at.Scope].Method))
		if positions = append(positions, thread.Position{Method: m, BCI: int(at.BCI)}); at.Scope == 0 {
			return positions
		}
	}
}

// ReportTo has the compiler tell a profiler where its code comes from.
func (j *JIT) ReportTo(p *profile.Profiler) { j.report.profiler = p }
