package jit

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"cortado/backend/amd64/masm"
	"cortado/runtime/class"
	"cortado/runtime/interp"
	"cortado/runtime/layout"
	"cortado/runtime/options"
	"cortado/runtime/thread"
	"cortado/ssa"
)

// A JIT is a VM's compiler.
type JIT struct {
	vm           *thread.VM
	memory       layout.Memory
	options      *options.Options
	classes      *class.System
	interpreter  *interp.Interpreter
	features     masm.Features
	passesOff    []string
	policy       policy
	warm         *warmCache // nil if it is not used
	report       report
	deoptBuffers sync.Pool

	mu        sync.Mutex
	queue     queue
	idle      []*worker
	inquiries []*inquiry     // the open ones, whose objects and classes are roots
	young     []*layout.Code // the code that may name young objects
	code      space
	tables    space
}

// New gives a VM that is not interpreted only a compiler. It starts no goroutine until there is something to compile.
func New(vm *thread.VM, classes *class.System, interpreter *interp.Interpreter) (*JIT, error) {
	o, cache := vm.Options, &vm.Globals.CodeCache
	j := &JIT{
		vm: vm, memory: vm.Memory, options: o, classes: classes, interpreter: interpreter,
		features: interp.Features(o), policy: newPolicy(o),
	}
	size := uint32(min(o.Int(options.ReservedCodeCacheSize)/2, layout.TablesStart-layout.CompiledStart))
	j.code = space{start: layout.CompiledStart, size: size, top: &cache.CodeTop}
	j.code.preferHugePages(j.memory)
	j.tables = space{start: layout.TablesStart, size: size, top: &cache.TablesTop}
	j.queue.init(o, vm.Heap.Config().Machine.Processors)
	if err := j.choosePasses(); err != nil {
		return nil, err
	}
	if err := j.report.open(vm); err != nil {
		return nil, err
	}
	j.provideServices()
	interpreter.FirstCall = j.firstCall
	classes.Hooks.Initializing, classes.Hooks.CallSiteChanged = j.initializing, j.callSiteChanged
	classes.Hooks.Redefined = j.redefined
	vm.Heap.AddRoots(j)
	vm.Heap.AddWeakRoots(j)
	vm.Heap.AddUnloader(j)
	if o.Bool(options.StressDeopt) {
		go j.stress()
	}
	return j, nil
}

func (j *JIT) provideServices() {
	s := &j.vm.Services
	s[layout.ServiceCounterOverflow] = j.serveCounterOverflow
	s[layout.ServiceLoopOverflow] = j.serveLoopOverflow
	s[layout.ServiceDeoptimize] = j.serveDeoptimize
	s[layout.ServiceDeoptimizeLate] = j.serveDeoptimizeLate
	interpreted := s[layout.ServiceNullFault]
	s[layout.ServiceNullFault] = func(t *thread.Thread, frame *layout.ExitFrame) {
		if j.memory.CodeOffsetOf(frame.ReturnPC) >= layout.CompiledStart {
			j.serveDeoptimize(t, frame)
		} else {
			interpreted(t, frame)
		}
	}
}

// passSwitches names the passes that each of HotSpot's optimisation switches turns off.
var passSwitches = [...]struct {
	flag options.BoolFlag
	pass string
}{
	{options.DoEscapeAnalysis, "escape"},
	{options.EliminateLocks, "locks"},
	{options.RangeCheckElimination, "predicate"},
	{options.UseSuperWord, "vectorize"},
}

func (j *JIT) choosePasses() error {
	for name := range strings.FieldsFuncSeq(j.options.Text(options.DisablePasses), func(r rune) bool { return r == ',' }) {
		if known := ssa.PassNames(); !slices.Contains(known, name) {
			return fmt.Errorf("-XX:DisablePasses: there is no pass %q; the passes are %s", name, strings.Join(known, ", "))
		}
		j.passesOff = append(j.passesOff, name)
	}
	for _, s := range passSwitches {
		if !j.options.Bool(s.flag) {
			j.passesOff = append(j.passesOff, s.pass)
		}
	}
	return nil
}
