package ssa

import "slices"

// RemoveDeadCode drops the values that nothing needs, and makes all arguments and states skip copies.
func (f *Func) RemoveDeadCode() {
	f.epoch++
	m := marker{epoch: f.epoch, live: Zeroed(f.scratch.live, f.numValues), work: f.scratch.work[:0]}
	for _, b := range f.Blocks {
		last := len(b.Values) - 1
		for i, v := range b.Values {
			if v.Block == b && (i == last || !v.Removable()) {
				m.mark(v)
			}
		}
		m.drain()
	}
	for _, b := range f.Blocks {
		dead := func(v *Value) bool {
			if !m.live[v.ID] {
				v.Block = nil
			}
			return v.Block != b
		}
		b.Phis = slices.DeleteFunc(b.Phis, dead)
		b.Values = slices.DeleteFunc(b.Values, dead)
	}
	f.scratch.live, f.scratch.work = m.live, m.work
}

type marker struct {
	epoch uint32
	live  []bool
	work  []*Value
}

func (m *marker) mark(v *Value) {
	if !m.live[v.ID] {
		m.live[v.ID] = true
		m.work = append(m.work, v)
	}
}

func (m *marker) markAll(values []*Value) {
	for i, v := range values {
		if v == nil {
			continue
		}
		if v.Op == OpCopy {
			v = v.Resolved()
			values[i] = v
		}
		m.mark(v)
	}
}

func (m *marker) drain() {
	for len(m.work) > 0 {
		v := m.work[len(m.work)-1]
		m.work = m.work[:len(m.work)-1]
		m.markAll(v.Args)
		for s := v.State; s != nil && s.mark != m.epoch; s = s.Parent {
			s.mark = m.epoch
			m.markAll(s.Values)
		}
	}
}
