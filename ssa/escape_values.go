package ssa

import "slices"

// A walker adds values at one place: the end of a block so far, or before the control of a finished one.
type walker struct {
	*escaper
	*point
	block    *Block
	finished bool
	// skipFence is set after a volatile store to a virtual object.
	skipFence bool
}

func (w *walker) add(v *Value) *Value {
	if w.finished {
		return w.block.InsertBeforeControl(v)
	}
	return w.block.Append(v)
}

// visit reports whether v stays. It does not look through the copies that loads become, so that every walk decides alike.
func (w *walker) visit(v *Value) bool {
	skipFence := w.skipFence
	w.skipFence = false
	switch {
	case v.Op == OpFence && skipFence:
		return false
	case (v.IsAllocation() || v.Op == OpBox) && w.startObject(v):
		return false
	case len(w.objects) == 0:
	case v.Op.Has(HasCond):
		w.test(v)
	case len(v.Args) > 0:
		if t := w.virtual(w.point, v.Args[0]); t != nil && w.access(v, t) {
			return false
		}
		w.materializeAll(v.Args)
	}
	if v.State != nil && !w.trial {
		v.State = w.describe(v.State)
	}
	switch {
	case v.Op == OpCheckpoint, v.Op == OpPoll, v.Op == OpMonitorEnter, v.IsAllocation(), v.Op == OpGuard && v.Reason != ReasonUnreached:
		w.resume = v.State
	case v.Op.Has(Writes):
		w.resume = nil
	}
	return true
}

func (w *walker) startObject(v *Value) bool {
	if !virtualizable(v) || len(w.objects) >= maxTracked {
		return false
	}
	o := w.consider(v, v)
	if o.neverVirtual {
		return false
	}
	w.resume = w.describe(v.State)
	w.setAlias(v, o)
	if !w.trial && w.f.Explain {
		w.f.Remark(v.Pos, "escape", true, "the "+w.f.World.Name(v.Class, ClassSymbol)+" is kept in registers unless it escapes")
	}
	t := tracked{object: o}
	if v.Op == OpBox {
		t.fields = []*Value{v.Args[0]}
	}
	w.objects = append(w.objects, t)
	return true
}

// slotOf returns where an access to a virtual object lands, if that is known.
func slotOf(v, template *Value) (slot Slot, known bool) {
	if v.Op == OpLoadField || v.Op == OpStoreField {
		return Slot{int32(v.Aux), v.Mem}, template.Op == OpNew || template.Op == OpBox && v.Op == OpLoadField && v.Aux == template.boxOffset()
	}
	index := v.Args[1]
	if template.Op != OpNewArray || !index.IsConst() || v.Aux != 0 || ElementAlias(v.Mem) != ElementAlias(template.Mem) || v.Mem.IsVector() {
		return Slot{}, false
	}
	return Slot{int32(index.Aux) * int32(v.Mem.Size()), v.Mem}, uint64(index.Aux) < uint64(template.Args[1].Aux)
}

// access does to a virtual object what v does to its first argument, if it can.
func (w *walker) access(v *Value, t *tracked) bool {
	switch v.Op {
	case OpLoadField, OpLoadElement, OpStoreField, OpStoreElement:
		if v.Op <= OpStoreField && v.Sym != 0 && !w.f.World.IsSubclass(t.template.Class, v.Sym) {
			// The object has no such field, so this lies behind a type test that is yet to be folded.
			if !v.isStore() {
				w.load(v, nil)
			}
			return true
		}
		slot, known := slotOf(v, t.template)
		if !known {
			return false
		}
		if v.isStore() {
			w.store(v, t, slot)
		} else {
			w.load(v, t.field(slices.Index(t.shape.slots, slot)))
		}
	case OpLoadClass:
		w.load(v, w.f.ConstClass(t.template.Class))
	case OpArrayLength:
		if t.template.Op != OpNewArray {
			return false
		}
		w.load(v, t.template.Args[1])
	case OpMonitorEnter:
		if t.realLocks || t.template.Op == OpBox || len(v.State.Locks()) > MaxElided {
			return false
		}
		t.locks++
	case OpMonitorExit:
		t.locks--
	default:
		return v.Op == OpKeepAlive
	}
	return true
}

func (w *walker) load(v, value *Value) {
	if o := w.objectOf(value); o != nil {
		w.setAlias(v, o)
	} else if !w.trial {
		v.ReplaceWith(w.orZero(value, v.Type))
	}
}

func (e *escaper) orZero(v *Value, t Type) *Value {
	if v == nil {
		return e.f.Const(t.Widened(), 0)
	}
	return v.Resolved()
}

func (w *walker) store(v *Value, t *tracked, slot Slot) {
	i := slices.Index(t.shape.slots, slot)
	if i < 0 {
		i = len(t.shape.slots)
		t.shape.slots, t.shape.stores = append(t.shape.slots, slot), append(t.shape.stores, v)
	}
	value := v.Args[len(v.Args)-1]
	if o := w.objectOf(value); o != nil {
		value = o.value
	} else if !w.trial && v.Mem > Boolean {
		value = w.add(w.f.NewValue(OpNarrow, Int, value))
		value.Mem, value.Pos = v.Mem, v.Pos
	}
	fields := w.f.pointers.take(len(t.shape.slots))
	copy(fields, t.fields)
	fields[i], t.fields = value, fields
	w.skipFence = v.Is(FlagOrdered)
}

// test decides a condition on a virtual object, which differs from every other reference.
func (w *walker) test(v *Value) {
	x, y := w.virtual(w.point, v.Args[0]), w.virtual(w.point, v.Args[1])
	isBox := func(t *tracked, other *Value) bool {
		return t != nil && t.template.Op == OpBox && x != y && !other.IsNull()
	}
	if v.Cond <= Ne && (isBox(x, v.Args[1]) || isBox(y, v.Args[0])) || x == nil && y == nil {
		w.materializeAll(v.Args)
		return
	}
	w.materializeAll(v.Args[2:])
	switch {
	case w.trial:
	case v.Cond > Ne:
		v.Cond, v.Args[0] = Subclass|v.Cond&1, w.f.ConstClass(x.template.Class)
	case x == y:
		v.Args[0], v.Args[1] = w.f.Int(0), w.f.Int(0)
	default:
		v.Args[0], v.Args[1] = w.f.Int(0), w.f.Int(1)
	}
}

func (w *walker) materializeAll(args []*Value) {
	for i, arg := range args {
		if real := w.materialize(arg); !w.trial {
			args[i] = real
		}
	}
}

// materialize returns a real value for v, allocating it and what it refers to if need be.
func (w *walker) materialize(v *Value) *Value {
	o := w.objectOf(v)
	if o == nil {
		return v
	}
	t := w.find(o)
	if t.real != nil {
		return t.real
	}
	if t.locks > 0 {
		o.realLocks, w.failed = true, true
	} else if w.resume == nil {
		o.neverVirtual, w.failed = true, true
	}
	t.real = o.value
	if !w.trial {
		t.real = w.allocation(t)
	}
	// What it refers to comes first, so that its own stores follow its allocation and need no card marks. In a cycle they cannot.
	cyclic := w.reaches(t.fields, o, maxTracked)
	if cyclic && !w.trial {
		w.add(t.real)
	}
	for _, field := range t.fields {
		w.materialize(field)
	}
	if !w.trial {
		if !cyclic {
			w.add(t.real)
		}
		w.initialize(t)
	}
	return t.real
}

// reaches reports whether any of the values leads through virtual objects to o. When its budget runs out it says yes.
func (w *walker) reaches(values []*Value, o *object, budget int) bool {
	work := append(make([]*Value, 0, 16), values...)
	for ; len(work) > 0 && budget > 0; work = work[1:] {
		if w.objectOf(work[0]) == o {
			return true
		}
		if t := w.virtual(w.point, work[0]); t != nil {
			work, budget = append(work, t.fields...), budget-1
		}
	}
	return len(work) > 0
}

func (w *walker) allocation(t *tracked) *Value {
	w.unfinished, w.onEdge = true, w.onEdge || w.finished
	v := w.f.CloneValue(t.template)
	if v.State, v.Flags = w.resume, v.Flags&^FlagCatchByDeopt; w.resume.Protected {
		v.Flags |= FlagCatchByDeopt
	}
	if v.Op == OpBox {
		v.Args[0] = t.fields[0].Resolved()
	}
	if w.f.Explain {
		w.f.Remark(t.template.Pos, "escape", false, "the "+w.f.World.Name(v.Class, ClassSymbol)+" is allocated where it escapes")
	}
	return v
}

func (w *walker) initialize(t *tracked) {
	for i, field := range t.fields {
		if field == nil || t.template.Op == OpBox {
			continue
		}
		if field = w.materialize(field).Resolved(); field.IsConst() && field.Aux == 0 {
			continue
		}
		store := w.f.CloneValue(t.shape.stores[i])
		store.Flags &= FlagFinal
		store.Args[0], store.Args[len(store.Args)-1] = t.real, field
		w.add(store)
	}
}
