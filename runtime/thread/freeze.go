package thread

import (
	"unsafe"

	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
)

// A StackChunk has two hidden arrays. The long[] is a frozen record and then a copy of the stack. The Object[] is the
// frames' references, the locked objects, the monitor waited for, and what keeps the frames' code alive. In the copy,
// each place that held a reference holds instead the index of the next such place, doubled, plus one if it is wide.

const chunkClass = "jdk/internal/vm/StackChunk"

var (
	chunkType  = Class{Name: chunkClass}
	chunkWords = RefField{Class: chunkClass, Name: "vm/words"}
	chunkRefs  = RefField{Class: chunkClass, Name: "vm/refs"}
	chunkSize  = Field[int32]{Class: chunkClass, Name: "bottom"} // in words; the JDK takes it as empty if this equals sp, zero
)

// frozen is the start of a chunk's words.
type frozen struct {
	entry      uintptr // where the entry frame was
	firstPlace uint32
	places     uint32
	locks      uint32
	lockBase   uint16 // the entries that were below the continuation's own
	why        reason
}

const frozenWords = int(unsafe.Sizeof(frozen{}) / layout.SlotSize)

// A reason is why a continuation was frozen.
type reason uint8

const (
	yielded reason = iota
	blockedEntering
	blockedWaiting
	blockedReentering // after a wait
)

// A suspension is a reason with the monitor that it concerns.
type suspension struct {
	why     reason
	monitor *layout.Object
}

// A survey is what measure has found in the frames that are to be frozen.
type survey struct {
	stack      []uint64
	places     []place
	mirrors    []layout.Ref // which never move
	keepers    []Handle
	codes      []*layout.Code
	known      frozenCodes
	activation Activation
}

type place struct {
	slot *uint64
	wide bool
}

func chunkBytes(t *Thread, chunk *layout.Object) uintptr {
	return uintptr(chunkSize.Get(t, chunk)) * layout.SlotSize
}

func chunkContents(t *Thread, chunk *layout.Object) (*frozen, []uint64, *layout.Object) {
	words := layout.Elements[int64](chunkWords.Get(t, chunk))
	all := unsafe.Slice((*uint64)(unsafe.Pointer(&words[0])), len(words))
	return (*frozen)(unsafe.Pointer(&all[0])), all[frozenWords:], chunkRefs.Get(t, chunk)
}

// frozenLocks returns the lock stack as it was, with null for the entries that are not the chunk's, and the monitor
// that its thread is blocked or waiting on.
func frozenLocks(t *Thread, chunk *layout.Object) (locks []layout.LockEntry, awaited *layout.Object) {
	record, _, array := chunkContents(t, chunk)
	locks = make([]layout.LockEntry, record.lockBase)
	for _, ref := range array.Refs()[record.places:][:record.locks] {
		locks = append(locks, layout.LockEntry{Object: ref})
	}
	return locks, array.At(int(record.places + record.locks))
}

// ownActivations yields the frames of the innermost continuation.
func (t *Thread) ownActivations(yield func(*Activation) bool) {
	t.walk(&t.survey.activation, func(a *Activation) bool { return (a.Kind != Exit || a.Exit != t.mount.exit) && yield(a) })
}

// measure surveys the innermost continuation and makes room in its chunk. freeze may follow in the same service.
// The registers of a continuation that yields are dead, so they are left out.
func (t *Thread) measure(why reason) {
	m, s := t.mount, &t.survey
	start := uintptr(unsafe.Pointer(t.ExitFrame()))
	if why == yielded {
		start = t.Record.ExitFP
	}
	s.stack = unsafe.Slice(onStack[uint64](t, start), (m.entry(t).Address()-start)/layout.SlotSize)
	s.places, s.mirrors, s.codes, s.keepers = s.places[:0], s.mirrors[:0], s.codes[:0], s.keepers[:0]
	for a := range t.ownActivations {
		t.VM.visitFrame(&t.slots, a, s)
	}
	for _, code := range s.codes {
		s.keepers = append(s.keepers, t.Handle(t.keeperOf(code)))
	}
	t.makeRoom(frozenWords+len(s.stack), len(s.places)+len(t.Record.Locks())-m.locks+1+len(s.mirrors)+len(s.keepers))
}

func (s *survey) reference(slot *uint64, wide bool) { s.places = append(s.places, place{slot, wide}) }

func (s *survey) class(c *layout.Class) {
	if !c.IsPermanent() {
		s.mirrors = append(s.mirrors, c.Mirror)
	}
}

func (s *survey) code(code *layout.Code) { s.codes = append(s.codes, code) }

func (t *Thread) makeRoom(words, refs int) {
	if continuation := t.mount.continuation; continuationChunk.Get(t, continuation.Get()) == nil {
		chunk := t.NewInstance(chunkType.Get(t))
		continuationChunk.Set(t, continuation.Get(), chunk)
	}
	t.growChunk(&chunkWords, bytecode.Long, words)
	t.growChunk(&chunkRefs, bytecode.Ref, refs)
}

func (t *Thread) growChunk(field *RefField, kind bytecode.Kind, length int) {
	continuation := t.mount.continuation
	if array := field.Get(t, continuationChunk.Get(t, continuation.Get())); array != nil && array.Len() >= length {
		return
	}
	array := t.NewPrimitiveArray(kind, length)
	field.Set(t, continuationChunk.Get(t, continuation.Get()), array)
}

// freeze moves the measured frames and their locks into the chunk, and makes the current service end at the entry frame.
func (t *Thread) freeze(blocked suspension) {
	m, s := t.mount, &t.survey
	chunk, entry := continuationChunk.Get(t, m.continuation.Get()), m.entry(t)
	for _, code := range s.codes {
		s.known.of(code).frames++
	}
	if len(t.redirected) > 0 {
		for a := range t.ownActivations {
			if a.Kind == Compiled {
				t.Unredirect(a)
			}
		}
	}
	record, words, array := chunkContents(t, chunk)
	copy(words, s.stack)
	refs, locks := array.Refs()[:0], t.Record.Locks()[m.locks:]
	next := uint64(0)
	for _, p := range s.places {
		ref, link := layout.Ref(*p.slot), next<<1
		if p.wide {
			ref, link = layout.Ref(*p.slot>>layout.RefShift), link|1
		}
		next = uint64(uintptr(unsafe.Pointer(p.slot))-uintptr(unsafe.Pointer(&s.stack[0]))) / layout.SlotSize
		words[next], refs = link, append(refs, ref)
	}
	for _, lock := range locks {
		refs = append(refs, lock.Object)
	}
	refs = append(append(refs, blocked.monitor.Ref()), s.mirrors...)
	for i, keeper := range s.keepers {
		array.Refs()[len(refs)+i] = keeper.Get().Ref()
	}
	array.Dirty(0, array.Size())
	*record = frozen{entry.Address(), uint32(next), uint32(len(s.places)), uint32(len(locks)), uint16(m.locks), blocked.why}
	chunkSize.Set(t, chunk, int32(len(s.stack)))
	t.Record.SetLockCount(m.locks)
	t.ResumeAt(addressOfReturn(), entry, entry.Address())
}

// restoreFrames copies a chunk's frames, without their references, above an entry frame and makes them the newest.
func (t *Thread) restoreFrames(chunk *layout.Object, entry *layout.FrameHeader) (stack []uint64) {
	record, words, _ := chunkContents(t, chunk)
	start := entry.Address() - chunkBytes(t, chunk)
	stack = unsafe.Slice(onStack[uint64](t, start), chunkSize.Get(t, chunk))
	copy(stack, words)
	t.Record.ExitFP = start
	if record.why != yielded {
		t.Record.ExitFP += layout.ExitFrameSize
	}
	for at := t.Record.ExitFP; at != entry.Address(); {
		saved := onStack[uintptr](t, at)
		*saved += entry.Address() - record.entry
		at = *saved
	}
	if record.why == yielded {
		frame := t.ExitFrame()
		frame.Continue, frame.Service, frame.Registers[layout.ResultRegister] = 0, layout.ServicePoll, uint64(NotPinned)
	}
	return stack
}

// reviveFrames fits the thawed frames above an entry frame to a lock stack that is deeper by some entries, and to
// code that has become invalid meanwhile.
func (t *Thread) reviveFrames(entry *layout.FrameHeader, deeper int) {
	memory := t.VM.Memory
	for callee := &t.ExitFrame().FrameHeader; callee.CallerFP != entry; callee = callee.CallerFP {
		a := Activation{Header: callee.CallerFP, Callee: callee}
		switch pc := memory.CodeOffsetOf(callee.ReturnPC); {
		case pc >= layout.CompiledStart:
			code := memory.CodeAt(pc)
			if t.survey.known.of(code).frames--; code.State == layout.CodeInvalid {
				t.Redirect(&a)
			}
		case pc < layout.StubsStart:
			a.Interpreter().LockBase += uint32(deeper * int(layout.LockEntrySize))
		}
	}
}

// thaw moves a continuation's frames and locks back from its chunk, ready to be run.
func (t *Thread) thaw(m *mount) suspension {
	memory, chunk := t.VM.Memory, continuationChunk.Get(t, m.continuation.Get())
	stack := t.restoreFrames(chunk, m.entry(t))
	record, _, array := chunkContents(t, chunk)
	refs := array.Refs()
	for i, at := int(record.places)-1, uint64(record.firstPlace); i >= 0; i-- {
		link := stack[at]
		if stack[at] = uint64(refs[i]); link&1 != 0 {
			stack[at] = uint64(memory.Base()) + uint64(refs[i])<<layout.RefShift
		}
		at = link >> 1
	}
	for _, ref := range refs[record.places:][:record.locks] {
		t.pushLock(memory.Object(ref), t.HoldsLock(memory.Object(ref)))
	}
	t.reviveFrames(m.entry(t), m.locks-int(record.lockBase))
	blocked := suspension{record.why, memory.Object(refs[record.places+record.locks])}
	clear(refs)
	chunkSize.Set(t, chunk, 0)
	return blocked
}
