package thread

import (
	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
)

// frozenCodes is what one thread remembers of the compiled code whose frames it has lately frozen or thawed, so that
// carriers do not contend for Code.Frozen, and chunks share what keeps the code alive.
type frozenCodes []frozenCode

type frozenCode struct {
	code   *layout.Code
	frames int32          // not yet added to Code.Frozen
	keeper *layout.Object // an Object[] of Code.Kept, or nil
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
	}
	return c
}

func (c *frozenCode) flush() {
	if c.frames != 0 {
		c.code.Frozen.Add(c.frames)
	}
	*c = frozenCode{}
}

func (all *frozenCodes) flush() {
	for i := range *all {
		(*all)[i].flush()
	}
}

// keeperOf returns the keeper of code that has a frame on the stack. It may allocate.
func (t *Thread) keeperOf(code *layout.Code) *layout.Object {
	keeper := t.survey.known.of(code).keeper
	if keeper == nil {
		keeper = t.NewPrimitiveArray(bytecode.Ref, len(code.Kept.Slice()))
		copy(keeper.Refs(), code.Kept.Slice())
		keeper.Dirty(0, keeper.Size())
		t.survey.known.of(code).keeper = keeper
	}
	return keeper
}

// forgetKeepers is called at each collection, so that a keeper keeps nothing alive by being remembered.
func (all *frozenCodes) forgetKeepers() {
	for i := range *all {
		(*all)[i].keeper = nil
	}
}

// CountFrozenFrames brings every Code.Frozen up to date. Call it, with the world stopped, before any code is freed.
func (vm *VM) CountFrozenFrames() {
	for t := range vm.Threads {
		t.survey.known.flush()
	}
}
