package jit

import (
	"encoding/binary"
	"slices"

	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
	"cortado/ssa"
)

// A deoptimizer replaces the compiled frame that asked for the current service with interpreted ones.
type deoptimizer struct {
	jit       *JIT
	thread    *thread.Thread
	frame     thread.Activation
	point     layout.DeoptPoint
	objects   []thread.Handle // for point.Objects
	exception thread.Handle   // to throw in the innermost frame, if any
	result    thread.Value    // of the call that the innermost frame is in, if that is a primitive
	reference thread.Handle   // or else this
	*deoptBuffers
}

// deoptBuffers is what one deoptimisation leaves to the next. Virtual threads that slept in the same code lose the same
// bet when they wake, and may be a million.
type deoptBuffers struct {
	decoded [8]decodedPoint
	written []interpretedFrame
	slots   []uint64
}

type decodedPoint struct {
	compilation, record uint32
	layout.DeoptPoint
}

func (b *deoptBuffers) pointAt(code *layout.Code, site *layout.Site) layout.DeoptPoint {
	p := &b.decoded[(code.Number+site.Deopt)%uint32(len(b.decoded))]
	if p.compilation != code.Number || p.record != site.Deopt {
		*p = decodedPoint{code.Number, site.Deopt, code.DeoptAt(site)}
	}
	return p.DeoptPoint
}

func (j *JIT) newDeoptimizer(t *thread.Thread) deoptimizer {
	d := deoptimizer{jit: j, thread: t, frame: t.Caller()}
	if a := &d.frame; a.Site == nil || a.Site.Deopt == 0 {
		t.Crash("an unexpected fault or deoptimisation in the code of " + a.Code.Method.Get().String())
	}
	if d.deoptBuffers, _ = j.deoptBuffers.Get().(*deoptBuffers); d.deoptBuffers == nil {
		d.deoptBuffers = new(deoptBuffers)
	}
	d.point = d.pointAt(d.frame.Code, d.frame.Site)
	return d
}

func (d *deoptimizer) scope() *layout.Scope { return &d.frame.Code.Scopes.Slice()[d.frame.Site.Scope] }

// serveDeoptimize serves a guard that has failed.
func (j *JIT) serveDeoptimize(t *thread.Thread, _ *layout.ExitFrame) {
	d := j.newDeoptimizer(t)
	d.run(ssa.Reason(d.point.Reason))
}

// serveDeoptimizeLate serves a call that has come back to invalid code, or has thrown where the code has no handler.
func (j *JIT) serveDeoptimizeLate(t *thread.Thread, _ *layout.ExitFrame) {
	value, thrown := t.Operand(0), t.Operand(1).Bool()
	d, reason := j.newDeoptimizer(t), ssa.ReasonNone
	switch {
	case thrown:
		d.exception = t.Handle(value.Object(t))
		if d.frame.Site.Pad == layout.PadDeoptimize {
			reason = ssa.ReasonException
		}
	case ssa.Resume(d.point.Resume) != ssa.InCall:
	case resultKind(d.scope().Method.Get(), int(d.scope().BCI)) == bytecode.Ref:
		d.reference = t.Handle(value.Object(t))
	default:
		d.result = value
	}
	d.run(reason)
}

// resultKind returns what the call at a bytecode returns.
func resultKind(m *layout.Method, bci int) bytecode.Kind {
	return bytecode.ReturnKind(m.Holder.Get().Pool.Descriptor(bytecode.Decode(m.Bytecode.Slice(), bci).Index))
}

func (d *deoptimizer) run(reason ssa.Reason) {
	j, t, code := d.jit, d.thread, d.frame.Code
	defer j.deoptBuffers.Put(d.deoptBuffers)
	j.report.deoptimized(code, d.frame.Site, reason)
	if reason != ssa.ReasonNone {
		d.giveUp(reason)
	}
	if failure := t.TryOverdrawing(d.allocate); failure != nil {
		d.abandon(failure)
		return
	}
	// From here on nothing moves.
	t.Unredirect(&d.frame)
	d.fillObjects()
	frames := d.frames()
	exception := d.exception.Get()
	switch top := &frames[len(frames)-1]; {
	case ssa.Resume(d.point.Resume) == ssa.Rethrow:
		exception, top.stack = thread.Value(top.stack[0]).Object(t), nil
	case exception != nil:
		top.stack = nil
	case ssa.Resume(d.point.Resume) == ssa.InCall:
		d.finishCall(top)
	}
	j.resume(t, d.frame.Header, frames, exception)
}

// giveUp counts a lost bet and retires the code that made it.
func (d *deoptimizer) giveUp(reason ssa.Reason) {
	j, at := d.jit, d.scope()
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.retire(d.frame.Code, reason.String()) {
		addTraps(at.Method.Get(), trapPlace(int(at.BCI), reason), reason, 1)
	}
}

// allocate makes the objects that the code had left out, still empty.
func (d *deoptimizer) allocate() {
	t, made := d.thread, d.frame.Code.Made.Slice()
	for _, o := range d.point.Objects {
		c := made[slices.IndexFunc(made, func(m layout.MadeClass) bool { return m.Symbol == o.Class })].Class.In(t.VM.Memory)
		if box := d.cachedBox(o); box != nil {
			d.objects = append(d.objects, t.Handle(box))
		} else if c.IsArray() {
			d.objects = append(d.objects, t.Handle(t.NewArray(c, int(o.Length))))
		} else {
			d.objects = append(d.objects, t.Handle(t.NewInstance(c)))
		}
	}
}

// cachedBox returns the object that valueOf would give for a box that the code had left out, if that is a shared one.
func (d *deoptimizer) cachedBox(o layout.DeoptObject) *layout.Object {
	if len(o.Fields) != 2 || o.Fields[1].Offset != ssa.BoxCacheOffset {
		return nil
	}
	unused := 64 - 8*o.Fields[0].Size
	index := int64(d.value(o.Fields[0].Value))<<unused>>unused - ssa.BoxCacheLow
	if cache := thread.Value(d.value(o.Fields[1].Value)).Object(d.thread); uint64(index) < uint64(cache.Len()) {
		return cache.At(int(index))
	}
	return nil
}

// abandon is what remains when even the overdraft has no room for the frame's objects: the frame ends with the error, as on HotSpot.
func (d *deoptimizer) abandon(failure *layout.Object) {
	t, header := d.thread, d.frame.Header
	t.Unredirect(&d.frame)
	t.ExitMonitorsAbove(len(t.Record.Locks()) - d.heldLocks())
	exit := t.ResumeAt(t.VM.Memory.Address(t.VM.Globals.Stubs[layout.StubUnwindCaller]), header, header.Address())
	exit.Registers[layout.ResultRegister] = uint64(failure.Ref())
}

// heldLocks returns how many entries of the lock stack belong to the compiled frame.
func (d *deoptimizer) heldLocks() (count int) {
	for _, f := range d.point.Frames {
		for i := range f.Locks {
			count += int(^f.Elided >> i & 1)
		}
	}
	return count
}

// value returns what a slot of an interpreted frame would hold.
func (d *deoptimizer) value(v layout.DeoptValue) uint64 {
	switch v.Where {
	case layout.OfSymbol:
		return uint64(d.frame.Code.Kept.Slice()[v.Index-1])
	case layout.OfObject:
		return uint64(d.objects[v.Index].Value())
	default:
		return v.Bits(d.frame.Header, d.frame.Exit)
	}
}

func (d *deoptimizer) values(list []layout.DeoptValue) []uint64 {
	start := len(d.slots)
	for _, v := range list {
		d.slots = append(d.slots, d.value(v))
	}
	return slices.Clip(d.slots[start:])
}

func (d *deoptimizer) fillObjects() {
	for i, description := range d.point.Objects {
		o := d.objects[i].Get()
		for _, field := range description.Fields {
			if field.Offset == ssa.BoxCacheOffset {
				continue
			}
			var bits [8]byte
			binary.LittleEndian.PutUint64(bits[:], d.value(field.Value))
			copy(o.Bytes(uintptr(field.Offset), uintptr(field.Offset)+uintptr(field.Size)), bits[:])
		}
		if o.Class().Shape != layout.ShapePrimitiveArray {
			o.Dirty(0, o.Size())
		}
	}
}

// frames returns the interpreted frames, outermost first, and makes the lock stack what they expect.
func (d *deoptimizer) frames() []interpretedFrame {
	t, scopes := d.thread, d.frame.Code.Scopes.Slice()
	frames := slices.Grow(d.written[:0], len(d.point.Frames))[:len(d.point.Frames)]
	d.written, d.slots = frames, d.slots[:0]
	scope := int32(d.frame.Site.Scope)
	for i, f := range d.point.Frames {
		s := &scopes[scope]
		frames[len(frames)-1-i] = interpretedFrame{method: s.Method.Get(), bci: int(s.BCI), locals: d.values(f.Locals), stack: d.values(f.Stack)}
		scope = s.Caller
	}
	depth := len(t.Record.Locks()) - d.heldLocks()
	for i := range frames {
		f := &d.point.Frames[len(frames)-1-i]
		frames[i].lockBase = depth
		for k, lock := range f.Locks {
			if f.Elided>>k&1 != 0 {
				d.relock(thread.Value(d.value(lock)).Object(t), depth)
			}
			depth++
		}
	}
	return frames
}

// relock takes a lock that the code had left out, and puts its entry at an index of the lock stack. No other thread can
// hold it: either the object has not escaped, or this thread holds it already.
func (d *deoptimizer) relock(o *layout.Object, index int) {
	d.thread.EnterMonitor(o)
	locks := d.thread.Record.Locks()
	for i := len(locks) - 1; i > index; i-- {
		if locks[i-1].Object != locks[i].Object { // of two entries for one object, the first must stay first
			locks[i-1], locks[i] = locks[i], locks[i-1]
		}
	}
}

// finishCall moves a frame past the call that has just returned.
func (d *deoptimizer) finishCall(f *interpretedFrame) {
	result := uint64(d.result | d.reference.Value())
	switch resultKind(f.method, f.bci).Slots() {
	case 1:
		f.stack = append(f.stack, result)
	case 2:
		f.stack = append(f.stack, 0, result)
	}
	f.bci = bytecode.Decode(f.method.Bytecode.Slice(), f.bci).Next
}
