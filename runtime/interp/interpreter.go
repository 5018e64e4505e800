package interp

import (
	"sync"

	"cortado/backend/amd64/interp"
	"cortado/backend/amd64/intrinsic"
	"cortado/backend/amd64/masm"
	"cortado/backend/amd64/stubs"
	"cortado/runtime/class"
	"cortado/runtime/layout"
	"cortado/runtime/options"
	"cortado/runtime/thread"
)

// An Interpreter is the Go side of a VM's interpreter. It keeps nothing that a saved VM needs.
type Interpreter struct {
	// FirstCall, if set, runs when a method has been given its interpreter entry and before that call goes on. The profile's
	// counters are at layout.Never until it sets them. It may reach safepoints and may change the entry.
	FirstCall func(t *thread.Thread, m *layout.Method)

	vm       *thread.VM
	classes  *class.System
	table    *interp.Table
	features masm.Features

	mu         sync.Mutex // never held across a safepoint
	translator translator
	tracer     tracer
}

// Features returns the instruction sets that generated code may use under some options.
func Features(o *options.Options) masm.Features { return masm.HostFeatures(o.Int(options.UseAVX)) }

// Generate writes the stubs and the interpreter into a new reservation. The code depends only on Features and on whether the
// mode is options.Interpreted, in which nothing is counted.
func Generate(m layout.Memory, o *options.Options) {
	stubs.Generate(m, Features(o))
	interp.Generate(m, Features(o), o.Mode != options.Interpreted)
}

// Extents returns the start and end of each part of the reservation that holds the interpreter, stubs and intrinsics.
func Extents(m layout.Memory) [3][2]uintptr {
	table := interp.TableOf(m)
	start, end := table.Extent()
	return [...][2]uintptr{
		{layout.InterpreterStart, layout.InterpreterStart + uintptr(table.CodeSize)},
		{start, end},
		{layout.StubsStart, uintptr(m.Globals().StubsEnd)},
	}
}

// New provides the interpreter's services to a VM whose memory has been through Generate, in this process or another.
func New(vm *thread.VM, classes *class.System) *Interpreter {
	in := &Interpreter{vm: vm, classes: classes, table: interp.TableOf(vm.Memory), features: Features(vm.Options)}
	in.translator.table = in.table
	s := &vm.Services
	s[layout.ServiceFirstCall] = in.serveFirstCall
	s[layout.ServiceSelectInterface] = in.serveSelectInterface
	s[layout.ServiceSupplyArray] = serveSupplyArray
	s[layout.ServiceResolve] = in.serveResolve
	s[layout.ServiceFindHandler] = in.serveFindHandler
	s[layout.ServiceRaise] = serveRaise
	s[layout.ServiceUnbalanced] = serveUnbalanced
	s[layout.ServiceTrace] = in.serveTrace
	return in
}

// EntryOf returns the entry that interprets m, which has bytecode, after making its Body and Profile if it has none. Any
// goroutine may call it, and it is no safepoint.
func (in *Interpreter) EntryOf(m *layout.Method) layout.CodeOffset {
	if m.Body.Get() == nil {
		in.mu.Lock()
		defer in.mu.Unlock()
		in.prepare(m)
	}
	return in.table.Entry(m)
}

func (in *Interpreter) prepare(m *layout.Method) {
	if m.Body.Get() != nil {
		return
	}
	in.translator.scan(m, in.traces(m))
	in.classes.Prepare(m, func(arena *layout.Arena) *layout.Body {
		if in.table.Profiles && m.Profile.Get() == nil {
			m.Profile.Set(in.translator.newProfile(arena))
		}
		return in.translator.newBody(arena)
	})
}

// HasOwnEntry reports whether m's entry is, or will be, hand-written or traced. The compiler should call such a method, or do
// the same inline, but not compile its bytecode.
func (in *Interpreter) HasOwnEntry(m *layout.Method) bool {
	return intrinsic.For(m, in.features).Exists() || in.traces(m)
}

func (in *Interpreter) serveFirstCall(t *thread.Thread, frame *layout.ExitFrame) {
	m := frame.Method(in.vm.Memory)
	if m.Access.Has(layout.AccAbstract) {
		class.ThrowUnselectable(t, receiverOf(t, frame).Class(), m)
	}
	entry := in.vm.Globals.Exits[layout.ServiceNative]
	interpreted := m.Bytecode.Length != 0
	if interpreted {
		entry = in.EntryOf(m)
	}
	if routine := intrinsic.For(m, in.features); routine.Exists() {
		entry, interpreted = in.generate(t, routine, m, entry), false
	}
	first := m.Entry.CompareAndSwap(uint32(in.vm.Globals.Exits[layout.ServiceFirstCall]), uint32(entry))
	if first && interpreted && in.FirstCall != nil {
		in.FirstCall(t, m)
	}
	t.Dispatch(frame, m)
}

func (in *Interpreter) generate(t *thread.Thread, routine intrinsic.Routine, m *layout.Method, fallback layout.CodeOffset) layout.CodeOffset {
	env := intrinsic.Environment{Features: in.features, Fallback: fallback}
	if name := intrinsic.Needs(m); name != "" {
		env.Needed = in.classes.BootClass(t, name)
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	return routine.Generate(m, env)
}

func serveSupplyArray(t *thread.Thread, frame *layout.ExitFrame) {
	argument := &frame.Registers[layout.ArgumentRegister(int(t.Operand(2).Int()))]
	*argument = uint64(t.NewArray(t.ClassOperand(0), int(t.Operand(1).Int())).Ref())
	t.Dispatch(frame, frame.Method(t.VM.Memory))
}

func receiverOf(t *thread.Thread, frame *layout.ExitFrame) *layout.Object {
	return thread.Value(frame.Registers[layout.ArgumentRegister(0)]).Object(t)
}

func (in *Interpreter) serveSelectInterface(t *thread.Thread, frame *layout.ExitFrame) {
	t.Dispatch(frame, in.classes.SelectMethod(t, t.NonNull(receiverOf(t, frame)).Class(), frame.Method(in.vm.Memory)))
}
