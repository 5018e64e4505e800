// Package profile samples the CPU time of Java code and writes it in pprof's format.
//
// A timer signal copies the interrupted frames into a ring, wherever the thread is, so the samples have no bias towards
// safepoints. A goroutine turns them into methods and lines while the code that they name still exists.
package profile

import (
	"fmt"
	"os"
	"runtime"
	"sort"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

const (
	period      = 10 * time.Millisecond
	drainPeriod = 100 * time.Millisecond
	maxFrames   = 254
	ringSize    = 1024 // a power of two
)

// A rawFrame is a pc and the two words below the frame's RBP, which mean something if it is interpreted.
type rawFrame struct {
	pc    uintptr
	fixed layout.InterpreterFrame
}

// A sample is written by the handler in sample_amd64.s.
type sample struct {
	count  atomic.Uint64 // of frames; stored last, and zero while the slot is free
	top    uintptr       // the word at RSP, which is the return address of code without a frame
	frames [maxFrames]rawFrame
}

type ring struct {
	next    uint64 //nolint:unused // counted by sample_amd64.s
	samples [ringSize]sample
}

// active is where the handler writes. Signals belong to the process, so one VM can be profiled.
var active *ring

// Constants for sample_amd64.s.
//
//nolint:unused // read through go_asm.h
const (
	codeStart = layout.InterpreterStart
	codeEnd   = layout.CodeEnd
	baseMask  = layout.ReservationSize - 1
)

func addressOfHandler() uintptr

// An Origin says where the machine code from an offset on comes from, innermost method first.
type Origin struct {
	Offset    uint32
	Positions []thread.Position
}

// A Profiler gathers the samples of one VM.
type Profiler struct {
	vm      *thread.VM
	thread  *thread.Thread
	origins sync.Map // from a Code's Number to its []Origin, in order
	mu      sync.Mutex
	result  *builder
}

// Start begins sampling, and arranges for the file to be written when the VM halts.
func Start(vm *thread.VM, path string) (*Profiler, error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, fmt.Errorf("-XX:Profile: %w", err)
	}
	p := &Profiler{vm: vm, result: newBuilder()}
	if p.thread, err = vm.NewThread(1); err != nil {
		return nil, err
	}
	active = new(ring)
	if err := thread.HandleSignal(unix.SIGPROF, addressOfHandler()); err != nil {
		return nil, err
	}
	tick := unix.NsecToTimeval(int64(period))
	if _, err := unix.Setitimer(unix.ItimerProf, unix.Itimerval{Interval: tick, Value: tick}); err != nil {
		return nil, fmt.Errorf("-XX:Profile: %w", err)
	}
	go func() {
		for range time.Tick(drainPeriod) {
			p.drain()
		}
	}()
	vm.AtHalt(func() { p.write(file) })
	return p, nil
}

// Describe gives the origins of a compilation's code. Other code is placed by its nearest site.
func (p *Profiler) Describe(code *layout.Code, origins []Origin) {
	p.origins.Store(code.Number, origins)
}

func (p *Profiler) write(file *os.File) {
	p.drain()
	p.mu.Lock()
	defer p.mu.Unlock()
	_, err := file.Write(p.result.encode())
	if closeErr := file.Close(); err != nil || closeErr != nil {
		fmt.Fprintln(os.Stderr, "-XX:Profile:", err, closeErr)
	}
}

func (p *Profiler) drain() {
	p.mu.Lock()
	defer p.mu.Unlock()
	_ = p.thread.Run(func() { // nothing here throws
		for i := range active.samples {
			if s := &active.samples[i]; s.count.Load() != 0 {
				p.result.add(p.stackOf(s))
				s.count.Store(0)
			}
		}
	})
}

// stackOf returns a sample's frames, innermost first.
func (p *Profiler) stackOf(s *sample) (stack []frame) {
	memory, frames := p.vm.Memory, s.frames[:s.count.Load()]
	pc := memory.CodeOffsetOf(frames[0].pc)
	if pc == 0 {
		name := "C code"
		if f := runtime.FuncForPC(frames[0].pc); f != nil {
			name = f.Name()
		}
		return []frame{{function: function{name: name}}, {function: function{name: "VM"}}}
	}
	if code := memory.CodeAt(pc); pc >= layout.StubsStart && (code == nil || code.FrameSize == 0 && code.Sites.Length == 0) {
		if stack = p.appendFrames(stack, rawFrame{pc: frames[0].pc + 1}); code == nil {
			stack = append(stack, frame{function: function{name: "stub"}})
		}
		frames[0].pc = s.top
	} else {
		frames[0].pc++ // as if it were a return address
	}
	for _, raw := range frames {
		stack = p.appendFrames(stack, raw)
	}
	return stack
}

func (p *Profiler) appendFrames(stack []frame, raw rawFrame) []frame {
	var positions []thread.Position
	switch pc := p.vm.Memory.CodeOffsetOf(raw.pc); {
	case pc >= layout.CompiledStart:
		positions = p.compiled(pc)
	case pc != 0 && pc < layout.StubsStart:
		positions = p.interpreted(raw.fixed)
	}
	for i, position := range positions {
		m := position.Method
		stack = append(stack, frame{function{m.String(), m.Holder.Get().SourceFile.Get().String()}, max(m.LineAt(position.BCI), 0), i < len(positions)-1})
	}
	return stack
}

// compiled returns the positions of the instruction that ends at pc.
func (p *Profiler) compiled(pc layout.CodeOffset) (positions []thread.Position) {
	code := p.vm.Memory.CodeAt(pc - 1)
	if code == nil {
		return nil
	}
	offset, sites := uint32(pc-code.Start), code.Sites.Slice()
	site := sort.Search(len(sites), func(i int) bool { return sites[i].Return >= offset })
	if found, ok := p.origins.Load(code.Number); ok && (site == len(sites) || sites[site].Return != offset) {
		origins := found.([]Origin)
		if i := sort.Search(len(origins), func(i int) bool { return origins[i].Offset >= offset }); i > 0 {
			return origins[i-1].Positions
		}
	} else if site < len(sites) {
		for scopes, i := code.Scopes.Slice(), int32(sites[site].Scope); i != layout.NoCaller; i = scopes[i].Caller {
			positions = append(positions, thread.Position{Method: scopes[i].Method.Get(), BCI: int(scopes[i].BCI)})
		}
		return positions
	}
	return []thread.Position{{Method: code.Method.Get()}}
}

// interpreted returns a frame's position. A frame that was being built or left may hold anything, so it is checked.
func (p *Profiler) interpreted(fixed layout.InterpreterFrame) []thread.Position {
	isRecord := func(offset uint32) bool {
		return offset >= layout.MetadataStart && offset < layout.HeapStart-layout.PageSize && offset%4 == 0
	}
	if !isRecord(uint32(fixed.Body)) {
		return nil
	}
	body := fixed.Body.In(p.vm.Memory)
	m := body.Method.Get()
	if !isRecord(uint32(body.Method.ID())) || m.Body.Get() != body {
		return nil
	}
	position := thread.Position{Method: m}
	if fixed.PC-body.Start() < body.CellCount*uint32(unsafe.Sizeof(uint16(0))) {
		position.BCI = body.BCI(fixed.PC)
	}
	return []thread.Position{position}
}
