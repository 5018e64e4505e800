package class

import (
	"slices"

	"cortado/frontend/classfile"
	"cortado/frontend/verify"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

// verify verifies a class, unless the archive shows that it passed before among classes that were related in the same ways.
func (s *System) verify(t *thread.Thread, c *layout.Class) {
	entry := entryOf(c)
	if entry != nil && entry.Verified && s.answersHold(t, c, entry.Answers.Slice()) {
		return
	}
	s.lock.Lock()
	data, waiting := s.files[c]
	s.lock.Unlock()
	if !waiting { // another thread has linked it meanwhile
		return
	}
	fetched := data == nil
	if fetched {
		data = s.readFromClassPath(t, c)
	}
	b := s.newBuilder()
	defer b.release()
	throwFileError(t, b.file.Parse(data, classfile.Options{}))
	if b.Definition, b.inImage = (Definition{Loader: c.Loader.Get()}), false; fetched && b.content(b.hashFile()) != entry.Content {
		t.Throwf(linkageError, "the class file of %s has changed since the class was loaded", c.JavaName())
	}
	answers := b.verify(t, c)
	if entry != nil {
		s.locked(func() {
			if !entry.Verified {
				entry.Answers.Set(layout.Clone(&s.archive.Fixed, answers))
				entry.Verified = true
				s.archive.changes++
			}
		})
	}
}

func (b *builder) verify(t *thread.Thread, c *layout.Class) []layout.Answer {
	h := &hierarchy{System: b.System, thread: t, class: c, name: b.file.ClassName(), recording: entryOf(c) != nil}
	throwFileError(t, verify.Class(&b.file, h))
	return h.answers
}

// The questions of a layout.Answer. Whether a member is protected depends only on what adoption has already compared.
const (
	askInterface = iota
	askSubclass
	askSuperclass
)

// answersHold asks the questions again, which loads the same classes in the same order.
func (s *System) answersHold(t *thread.Thread, c *layout.Class, answers []layout.Answer) bool {
	h := hierarchy{System: s, thread: t, class: c} // the class's own name is recorded as ""
	for _, a := range answers {
		class, other := a.Class.In(s.memory).String(), a.Other.In(s.memory).String()
		if a.Question == askInterface && h.IsInterface(class) != a.Yes ||
			a.Question == askSubclass && h.IsSubclass(class, other) != a.Yes ||
			a.Question == askSuperclass && h.Superclass(class) != other {
			return false
		}
	}
	return true
}

// A hierarchy answers the verifier's questions about one class.
type hierarchy struct {
	*System
	thread    *thread.Thread
	class     *layout.Class
	name      string // in its file
	recording bool
	answers   []layout.Answer
}

func (h *hierarchy) record(question uint8, class, other string, yes bool) bool {
	symbol := func(name string) layout.ID[layout.Symbol] {
		if name == h.name && question != askSuperclass || name == "" {
			return 0
		}
		return layout.IDOf(h.Symbol(name))
	}
	if h.recording {
		const recent = 64 // a repeat costs only time
		a := layout.Answer{Class: symbol(class), Other: symbol(other), Question: question, Yes: yes}
		if !slices.Contains(h.answers[max(0, len(h.answers)-recent):], a) {
			h.answers = append(h.answers, a)
		}
	}
	return yes
}

func (h *hierarchy) load(name string) *layout.Class {
	if name == h.name {
		return h.class
	}
	return h.LoadFrom(h.thread, h.class, name)
}

// IsInterface implements [verify.Hierarchy].
func (h *hierarchy) IsInterface(class string) bool {
	return h.record(askInterface, class, "", h.load(class).IsInterface())
}

// IsSubclass implements [verify.Hierarchy].
func (h *hierarchy) IsSubclass(class, super string) bool {
	wanted := h.load(super)
	return h.record(askSubclass, class, super, !wanted.IsInterface() && h.load(class).IsSubtypeOf(wanted) || class == super)
}

// Superclass implements [verify.Hierarchy].
func (h *hierarchy) Superclass(class string) string {
	super := h.load(class).Super.Get().Name.Get().String()
	if class != h.name {
		h.record(askSuperclass, class, super, true)
	}
	return super
}

// IsProtected implements [verify.Hierarchy].
func (h *hierarchy) IsProtected(class, name, descriptor string) bool {
	super := h.class.Super.Get()
	for super != nil && super.Name.Get().String() != class {
		super = super.Super.Get()
	}
	if super == nil {
		return false
	}
	wanted := newSignature(h.FindSymbol(name), h.FindSymbol(descriptor))
	foreign := func(access layout.Access, holder *layout.Class) bool {
		return access.Has(layout.AccProtected) && holder.Package.ID() != h.class.Package.ID()
	}
	if descriptor[0] == '(' {
		m := wanted.inSuperclasses(super)
		return m != nil && foreign(m.Access, m.Holder.Get())
	}
	f := wanted.field(super)
	return f != nil && foreign(f.Access, f.Holder.Get())
}
