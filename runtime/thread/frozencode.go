package thread

import "cortado/runtime/layout"

// frozenCodes is what one thread remembers of the compiled code whose frames it has lately frozen or thawed, so that
// carriers neither search the same constants again nor contend for Code.Frozen.
type frozenCodes []frozenCode

type frozenCode struct {
	code       *layout.Code
	frames     int32    // not yet added to Code.Frozen
	perishable []uint32 // the indexes in Code.Kept of what might be collected
}

const frozenCodesKept = 256

func (all *frozenCodes) of(code *layout.Code) *frozenCode {
	if *all == nil {
		*all = make(frozenCodes, frozenCodesKept)
	}
	c := &(*all)[code.Number%frozenCodesKept]
	if c.code != code {
		c.flush()
		c.code = code
		memory := layout.MemoryOf(code)
		for i, ref := range code.Kept.Slice() {
			if o := memory.Object(ref); o != nil && (o.Class().Shape != layout.ShapeMirror || !o.Mirrored().IsPermanent()) {
				c.perishable = append(c.perishable, uint32(i))
			}
		}
	}
	return c
}

func (c *frozenCode) flush() {
	if c.frames != 0 {
		c.code.Frozen.Add(c.frames)
	}
	*c = frozenCode{perishable: c.perishable[:0]}
}

func (all *frozenCodes) flush() {
	for i := range *all {
		(*all)[i].flush()
	}
}

// CountFrozenFrames brings every Code.Frozen up to date. Call it, with the world stopped, before any code is freed.
func (vm *VM) CountFrozenFrames() {
	for t := range vm.Threads {
		t.survey.known.flush()
	}
}
