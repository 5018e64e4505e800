package verify

import (
	"slices"

	"cortado/frontend/bytecode"
	"cortado/frontend/classfile"
)

// The first frame type of each form of stack-map frame.
const (
	frameOneOperand         = 64
	frameReserved           = 128
	frameOneOperandExtended = 247
	frameSameExtended       = 251 // those just below it chop locals, and those above append
	frameFull               = 255
)

// The tags of the types in a stack map that have an operand.
const (
	itemObject        = 7
	itemUninitialized = 8
)

var plainItems = [itemObject]vtype{top, integer, float, double, long, null, uninitializedThis}

func (v *verifier) badStackMap(what string) { v.malformed("StackMapTable format error: " + what) }

// readStackMap records the frames of a StackMapTable, which may be nil. Frames with the same locals share them.
func (v *verifier) readStackMap(body []byte) {
	if len(body) == 0 {
		return
	}
	r := &classfile.Reader{Rest: body}
	f, bci := frame{locals: v.keep(v.frame.locals), thisUninitialized: v.frame.thisUninitialized}, -1
	for count := r.U16(); count > 0; count-- {
		bci += 1 + v.readFrame(r, &f)
		switch {
		case r.Short:
			v.badStackMap("access beyond the end of attribute")
		case len(f.locals) > v.method.MaxLocals || len(f.stack) > v.method.MaxStack:
			v.badStackMap("bad type array size")
		case !v.starts.Has(bci):
			v.fail("StackMapTable error: bad offset")
		}
		v.record(bci, &f)
	}
	if !r.Done() {
		v.badStackMap("wrong attribute size")
	}
}

// readFrame changes f into the next frame, and returns its offset delta.
func (v *verifier) readFrame(r *classfile.Reader, f *frame) (delta int) {
	form := int(r.U8())
	if delta, f.stack = form%frameOneOperand, nil; form >= frameReserved {
		delta = int(r.U16())
	}
	switch {
	case form < frameOneOperand || form == frameSameExtended:
		return delta
	case form < frameReserved || form == frameOneOperandExtended:
		f.stack = v.readTypes(r, nil, 1, half)
		f.thisUninitialized = f.thisUninitialized || f.stack[0] == uninitializedThis
		return delta
	case form < frameOneOperandExtended:
		v.badStackMap("reserved frame type")
	case form < frameSameExtended:
		f.locals = v.chop(f.locals, frameSameExtended-form)
	case form < frameFull:
		f.locals = v.readTypes(r, f.locals, form-frameSameExtended, top)
	default:
		f.locals = v.readTypes(r, nil, int(r.U16()), top)
		f.stack = v.readTypes(r, nil, int(r.U16()), half)
	}
	v.spend(len(f.locals))
	f.thisUninitialized = slices.Contains(f.locals, uninitializedThis) || slices.Contains(f.stack, uninitializedThis)
	return delta
}

func (v *verifier) chop(locals []vtype, count int) []vtype {
	for range count {
		end := len(locals) - 1
		if end < 0 {
			v.badStackMap("bad chop")
		}
		if end > 0 && locals[end-1].isWide() {
			end--
		}
		locals = locals[:end]
	}
	return locals
}

// readTypes returns a copy of prefix followed by count more types.
func (v *verifier) readTypes(r *classfile.Reader, prefix []vtype, count int, filler vtype) []vtype {
	start := len(v.arena)
	v.keep(prefix)
	for ; count > 0 && !r.Short; count-- {
		v.arena = appendSlots(v.arena, v.readType(r), filler)
	}
	if r.Short {
		v.badStackMap("access beyond the end of attribute")
	}
	return v.arena[start:]
}

func (v *verifier) readType(r *classfile.Reader) vtype {
	switch tag := r.U8(); {
	case tag < itemObject:
		return plainItems[tag]
	case tag == itemObject:
		if index := r.U16(); v.file.Tag(index) == classfile.TagClass {
			return v.class(index)
		}
		v.badStackMap("bad class index")
	case tag == itemUninitialized:
		if bci := int(r.U16()); v.starts.Has(bci) && bytecode.Op(v.method.Code[bci]) == bytecode.New {
			return uninitialized + vtype(bci)
		}
		v.badStackMap("bad offset for Uninitialized")
	}
	v.badStackMap("bad verification type")
	return top
}
