package class

import (
	"cortado/frontend/bytecode"
	"cortado/frontend/classfile"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

// A Constant is the value of a loadable entry of a class's pool.
type Constant struct {
	Kind  bytecode.Kind    // Void if there is no answer
	Bits  thread.Value     // of a primitive
	Class *layout.Class    // of a class entry, whose value is the mirror
	Slot  layout.RefOffset // of any other reference: where it is in the mirror of the pool's class. It may hold null
}

// Object returns the value of a constant of kind Ref from the pool of from.
func (c Constant) Object(from *layout.Class) *layout.Object {
	if c.Class != nil {
		return c.Class.MirrorObject()
	}
	return c.Slot.Get(from.MirrorObject())
}

// ResolveConstant resolves the entry that an ldc instruction names.
func (s *System) ResolveConstant(t *thread.Thread, from *layout.Class, index uint16) Constant {
	return s.resolveConstant(t, from, index, 0)
}

// FindConstant is ResolveConstant without a thread; see [System.FindClass]. A string has no answer until it has been resolved.
func (s *System) FindConstant(from *layout.Class, index uint16) Constant {
	if from.Pool.Tag(index) == classfile.TagClass {
		if s.FindClass(from, index) == nil {
			return Constant{}
		}
	} else if from.Pool.Slot(index) != 0 && from.Pool.Resolved.Slice()[index].Load() == 0 {
		return Constant{}
	}
	return s.resolveConstant(nil, from, index, 0)
}

// resolveConstant is ResolveConstant within depth dynamic constants, which may form a cycle.
func (s *System) resolveConstant(t *thread.Thread, from *layout.Class, index uint16, depth int) Constant {
	pool := &from.Pool
	c := Constant{Kind: pool.ConstantKind(index)}
	if pool.Tag(index) == classfile.TagClass {
		c.Class = s.ResolveClass(t, from, index)
		return c
	}
	slot := pool.Slot(index)
	if slot == 0 {
		c.Bits = thread.Value(pool.Bits(index))
		return c
	}
	if state := &pool.Resolved.Slice()[index]; state.Load() == 0 {
		value := s.makeConstant(t, from, index, depth)
		s.lock.Lock()
		if state.Load() == 0 {
			setSlot(from, slot, value)
			state.Store(1)
		}
		s.lock.Unlock()
	}
	if c.Kind == bytecode.Ref {
		c.Slot = slot
	} else {
		_, c.Bits = Unbox(slot.Get(from.MirrorObject()))
	}
	return c
}

func (s *System) makeConstant(t *thread.Thread, from *layout.Class, index uint16, depth int) (value *layout.Object) {
	tag := from.Pool.Tag(index)
	if tag == classfile.TagString {
		return s.InternText(t, from.Pool.Symbol(index).String())
	}
	defer t.ReleaseHandles(t.MarkHandles())
	s.remembering(t, from, uint32(index), func() {
		switch tag {
		case classfile.TagMethodType:
			value = s.MethodType(t, from, from.Pool.Symbol(index).String())
		case classfile.TagMethodHandle:
			value = s.makeMethodHandle(t, from, index)
		default:
			value = s.makeDynamicConstant(t, from, index, depth+1)
		}
	})
	return value
}

// setSlot fills a constant slot, which is in the mirror or, for a revision, an element of an array.
func setSlot(c *layout.Class, slot layout.RefOffset, value *layout.Object) {
	slot.Set(c.MirrorObject(), value)
	if c.Original() != c {
		c.MirrorObject().Dirty(uintptr(int32(slot)), uintptr(int32(slot))+1)
	}
}
