package jit

import (
	"strings"

	"cortado/runtime/interp"
	"cortado/runtime/layout"
	"cortado/runtime/options"
	"cortado/runtime/thread"
	"cortado/ssa"
)

// A policy says when a method is compiled.
type policy struct {
	calls, backEdges int32
	blocking         bool // a thread that finds a method hot compiles it, and waits
	replaceLoops     bool
}

const (
	// loopPoll is how many back edges an interpreted loop takes between looks for the code that it is waiting for.
	loopPoll = 500
	// longLoop is the number of back edges in each call above which a running loop is worth compiling by itself.
	longLoop = 1000
	// The calls and back edges for which a method is profiled again after its code was given up for the first time.
	// They double with each retirement, up to so many times. A method with a series of loops loses the code of each at its end.
	reprofileCalls, reprofileBackEdges = 100, 2000
	maxBackOff, maxLoopBackOff         = 10, 5
	// After so many retirements, code is compiled without betting on the profile, then without any bet, then not at all.
	distrustAfter, cautiousAfter, refuseAfter = 12, 40, 200
	// maxRetargets is how often a method's code may be lost to a changed call site before it stops folding call sites.
	maxRetargets = 4
)

func newPolicy(o *options.Options) policy {
	p := policy{
		calls: int32(o.Int(options.CompileThreshold)), backEdges: int32(o.Int(options.BackEdgeThreshold)),
		blocking: !o.Bool(options.BackgroundCompilation), replaceLoops: o.Bool(options.UseOnStackReplacement),
	}
	if o.Mode == options.Compiled {
		p.calls, p.blocking = 1, true
	}
	return p
}

// historyOf returns a method's history, making it if need be.
func historyOf(m *layout.Method) *layout.History {
	if m.History.Get() == nil {
		m.History.CompareAndSwap(nil, layout.New[layout.History](m.Holder.Get().MutableArena.Get()))
	}
	return m.History.Get()
}

// firstCall starts a method's counters.
func (j *JIT) firstCall(_ *thread.Thread, m *layout.Method) {
	j.arm(m, j.policy.calls, j.policy.backEdges)
}

// arm has m compiled after so many more calls or back edges. If the warm cache has code for it, that is tried sooner.
func (j *JIT) arm(m *layout.Method, calls, backEdges int32) {
	profile := m.Profile.Get()
	if j.warm.offers(m) {
		h := historyOf(m)
		h.CallsDue = profile.Calls() + uint32(max(calls, patienceCalls))
		h.BackEdgesDue = profile.BackEdges() + uint32(max(backEdges, patienceBackEdges))
		calls, backEdges = min(calls, firstTryCalls), min(backEdges, firstTryBackEdges)
	}
	profile.OverflowAfterCalls(calls)
	profile.OverflowAfterBackEdges(backEdges)
}

// nextTry returns after how many more events the warm cache is tried again, or zero if compilation is due.
func nextTry(count, due, least uint32) int32 {
	if due == 0 || int32(due-count) <= 0 {
		return 0
	}
	return int32(min(due-count, max(count/4, least), 16*least))
}

// profiledMethods yields every method that has a profile.
func (j *JIT) profiledMethods(yield func(*layout.Method) bool) {
	for _, c := range j.classes.All() {
		methods := c.Methods.Slice()
		for i := range methods {
			if methods[i].Profile.Get() != nil && !yield(&methods[i]) {
				return
			}
		}
	}
}

func (j *JIT) serveCounterOverflow(t *thread.Thread, frame *layout.ExitFrame) {
	m := frame.Method(j.memory)
	whole, profile := task{method: m, loop: layout.NoLoop}, m.Profile.Get()
	profile.OverflowAfterCalls(layout.Never)
	if m.Code.Get() == nil && !j.warm.reuse(t, whole) {
		if wait := nextTry(profile.Calls(), historyOf(m).CallsDue, firstTryCalls); wait > 0 {
			profile.OverflowAfterCalls(wait + 1) // this call is counted again
		} else {
			if j.warm.offers(m) { // saved code may still become valid before the compiler gets to it
				profile.OverflowAfterCalls(patienceCalls / 4)
			}
			j.request(t, whole)
		}
	}
	j.reconnect(m)
	t.Dispatch(frame, m)
}

func (j *JIT) serveLoopOverflow(t *thread.Thread, _ *layout.ExitFrame) {
	a := t.Caller()
	at := a.Position(j.memory)
	m, profile, history := at.Method, at.Method.Profile.Get(), historyOf(at.Method)
	whole, loop := task{method: m, loop: layout.NoLoop}, task{method: m, loop: at.BCI}
	outrun := m.Code.Get() != nil && profile.BackEdges()-history.BackEdgesAtInstall > longLoop
	if m.Code.Get() == nil && profile.Calls() > 1 {
		j.warm.reuse(t, whole)
	}
	// A loop is entered only with an empty operand stack.
	replaceable := j.policy.replaceLoops && !history.LoopRefused && a.SP() == a.Header.Address()-interp.FrameSize(m, 0)
	if replaceable && j.codeFor(loop) == nil {
		j.warm.reuse(t, loop)
	}
	if wait := nextTry(profile.BackEdges(), history.BackEdgesDue, firstTryBackEdges); wait > 0 {
		profile.OverflowAfterBackEdges(wait)
	} else {
		profile.OverflowAfterBackEdges(min(loopPoll, j.policy.backEdges))
		if !replaceable || profile.Calls() > 1 && !j.policy.blocking {
			j.request(t, whole)
		}
		long := j.policy.blocking || outrun || profile.BackEdges()/longLoop >= profile.Calls()
		if replaceable && long && j.codeFor(loop) == nil {
			j.request(t, loop)
		}
	}
	if code := j.codeFor(loop); code != nil && replaceable {
		j.replaceFrame(t, &a, code)
	}
}

// codeFor returns the installed code for a task, or nil.
func (j *JIT) codeFor(k task) *layout.Code {
	if k.loop == layout.NoLoop {
		return k.method.Code.Get()
	}
	for code := historyOf(k.method).Loops.Get(); code != nil; code = code.NextLoop.Get() {
		if int(code.Loop) == k.loop {
			return code
		}
	}
	return nil
}

// request has a task compiled, now or in the background, unless that is needless, under way or refused.
func (j *JIT) request(t *thread.Thread, wanted task) {
	if !j.claim(wanted) {
		return
	}
	if !j.policy.blocking {
		j.enqueue(wanted)
		return
	}
	t.Blocking(func() {
		if w := j.borrowWorker(); w != nil {
			w.run(func() task { return wanted })
			j.returnWorker(w)
		}
	})
}

// flags returns the fields of its method's history that say whether a task is under way, and whether it is refused.
func (k task) flags() (queued, refused *bool) {
	h := historyOf(k.method)
	if k.loop == layout.NoLoop {
		return &h.Queued, &h.Refused
	}
	return &h.LoopQueued, &h.LoopRefused
}

// retirements returns the count of how often code for a task, or for another loop of its method, has been given up.
func (k task) retirements() *uint16 {
	if k.loop == layout.NoLoop {
		return &historyOf(k.method).Retirements
	}
	return &historyOf(k.method).LoopRetirements
}

func (j *JIT) claim(task task) bool {
	m := task.method
	queued, refused := task.flags()
	j.mu.Lock()
	defer j.mu.Unlock()
	if *queued || *refused || j.codeFor(task) != nil {
		return false
	}
	*refused = *task.retirements() >= refuseAfter || j.interpreter.HasOwnEntry(m) || m.Is(layout.MethodPrivileged|layout.MethodReplaced) ||
		!j.options.MayCompile(m.Holder.Get().Name.Get().String(), m.Name.Get().String())
	*queued = !*refused
	return *queued
}

// reprofile sends a method whose code was given up back to the interpreter for a while.
func (j *JIT) reprofile(lost task) {
	m, profile, count := lost.method, lost.method.Profile.Get(), lost.retirements()
	backOff := min(*count, maxBackOff)
	*count = min(*count+1, refuseAfter)
	calls := min(j.policy.calls, reprofileCalls) << backOff
	if profile.CallsLeft <= j.policy.calls { // a loop's code has gone, and the method is still counting
		calls = max(profile.CallsLeft, 1)
	}
	j.arm(m, calls, min(j.policy.backEdges, reprofileBackEdges)<<min(backOff, maxLoopBackOff))
}

// trapPlace returns the bytecode under which a lost bet is counted. The loops of a method tend to change their lengths
// together, so one such loss counts for them all.
func trapPlace(bci int, reason ssa.Reason) int {
	if reason == ssa.ReasonLongLoop || reason == ssa.ReasonTripCount {
		return 0
	}
	return bci
}

// trapAt returns the count of deoptimisations for a reason at a bytecode, or nil.
func trapAt(m *layout.Method, bci int, reason ssa.Reason) *layout.Trap {
	if h := m.History.Get(); h != nil {
		for trap := h.Traps.Get(); trap != nil; trap = trap.Next.Get() {
			if int(trap.BCI) == bci && trap.Reason == uint8(reason) {
				return trap
			}
		}
	}
	return nil
}

// addTraps adds to the count of lost bets at a bytecode. The caller holds JIT.mu.
func addTraps(m *layout.Method, bci int, reason ssa.Reason, count uint8) {
	const most = 100
	trap := trapAt(m, bci, reason)
	if trap == nil {
		h := historyOf(m)
		trap = layout.New[layout.Trap](m.Holder.Get().MutableArena.Get())
		trap.BCI, trap.Reason = uint16(bci), uint8(reason)
		trap.Next.Set(h.Traps.Get())
		h.Traps.Set(trap)
	}
	trap.Count = min(trap.Count+count, most)
}

// findsClasses reports whether m is part of the JDK's search for class files. That is a deep chain of calls around system
// calls and inflating, whose rare branches each class path takes differently: inlined whole, it is compiled again and again.
func findsClasses(m *layout.Method) bool {
	holder := m.Holder.Get()
	switch holder.Package.Get().Name.Get().String() {
	case "jdk/internal/loader", "jdk/internal/jimage", "jdk/internal/jrtfs", "java/util/jar":
		return true
	}
	name := holder.Name.Get().String()
	return name == "java/lang/ClassLoader" || name == "java/util/zip/ZipFile" || strings.HasPrefix(name, "java/net/URLClassLoader")
}
