package instrument

import (
	"path"
	"slices"
	"strings"

	"cortado/runtime/class"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

var (
	callTransform = thread.Method{
		Class: implementation, Name: "transform",
		Descriptor: "(Ljava/lang/Module;Ljava/lang/ClassLoader;Ljava/lang/String;Ljava/lang/Class;Ljava/security/ProtectionDomain;[BZ)[B",
	}
	letModuleReadAgents = thread.Method{Class: "jdk/internal/module/Modules", Name: "transformedByAgent", Descriptor: "(Ljava/lang/Module;)V"}

	definitionClass = thread.RefField{Class: "java/lang/instrument/ClassDefinition", Name: "mClass"}
	definitionFile  = thread.RefField{Class: "java/lang/instrument/ClassDefinition", Name: "mClassFile"}
	moduleName      = thread.RefField{Class: "java/lang/Module", Name: "name"}
)

// The two rounds of transformers. Retransformation repeats only the second.
const (
	firstRound = iota
	repeatedRound
)

// A subject is a class whose file is being offered to transformers.
type subject struct {
	className
	existing *layout.Class // if it is being redefined
	domain   thread.Handle
}

func (s *subject) module(t *thread.Thread) *layout.Object {
	classes := class.Of(t)
	if p := classes.FindPackage(s.loader, path.Dir(s.name)); p != nil {
		return classes.ModuleObject(p.Module.Get())
	}
	return nil // which stands for the loader's unnamed module
}

// offer passes a file through one round of every agent's transformers. It returns nil if none changes it.
func (s *subject) offer(t *thread.Thread, round int, file []byte) (changed []byte) {
	for _, a := range agentsOf(t) {
		if !a.hasTransformers[round].Load() {
			continue
		}
		if _, inside := a.busy.LoadOrStore(t, true); !inside {
			t.Try(func() { // what a transformer throws is ignored
				if result := s.offerTo(t, a, round, file); result != nil {
					file, changed = result, result
				}
			})
			a.busy.Delete(t)
		}
	}
	return changed
}

func (s *subject) offerTo(t *thread.Thread, a *agent, round int, file []byte) []byte {
	defer t.ReleaseHandles(t.MarkHandles())
	var name thread.Handle
	if s.name != "" {
		name = t.Handle(t.NewString(s.name))
	}
	bytes := t.NewBytes(file)
	result := callTransform.Call(t, a.instance.Value(), thread.Ref(s.module(t)), thread.Ref(class.Of(t).LoaderObject(s.loader)),
		name.Value(), thread.Mirror(s.existing), s.domain.Value(), thread.Ref(bytes), thread.Bool(round == repeatedRound)).Object(t)
	if result == nil {
		return nil
	}
	file = slices.Clone(layout.Elements[byte](result))
	if module := s.module(t); module != nil && moduleName.Get(t, module) != nil {
		letModuleReadAgents.Call(t, thread.Ref(module))
	}
	return file
}

func either(changed, original []byte) []byte {
	if changed != nil {
		return changed
	}
	return original
}

// setBase records the file that retransformation starts from; nil stands for the one that the class was made from.
func (all *agents) setBase(name className, file []byte) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.bases == nil {
		all.bases = map[className][]byte{}
	}
	if delete(all.bases, name); file != nil {
		all.bases[name] = slices.Clone(file)
	}
}

func (all *agents) base(t *thread.Thread, s *subject) []byte {
	all.mu.Lock()
	file := all.bases[s.className]
	all.mu.Unlock()
	if file == nil {
		file = class.Of(t).File(s.existing)
	}
	if file == nil {
		t.Throwf("java/lang/instrument/UnmodifiableClassException", "%s was loaded before any agent, and its file was not kept", s.existing.JavaName())
	}
	return file
}

// transformNew is class.Hooks.Transform.
func transformNew(t *thread.Thread, d *class.Definition, file []byte) []byte {
	s := subject{className: className{d.Loader, strings.Clone(d.Name)}, domain: d.Domain}
	first := s.offer(t, firstRound, file)
	second := s.offer(t, repeatedRound, either(first, file))
	var base []byte
	if second != nil {
		base = either(first, file)
	}
	thread.State[agents](t.VM).setBase(s.className, base)
	return either(second, first)
}

func subjectOf(t *thread.Thread, mirror *layout.Object) *subject {
	c := t.NonNull(mirror).Mirrored()
	if !class.IsModifiable(c) {
		t.Throw("java/lang/instrument/UnmodifiableClassException", c.JavaName())
	}
	return &subject{className{c.Loader.Get(), strings.Clone(c.Name.Get().String())}, c, t.Handle(class.Of(t).DomainOf(c))}
}

// redefine gives classes the files that the repeated round makes of their bases.
func redefine(t *thread.Thread, count int, next func(i int) (*subject, []byte)) {
	subjects, bases, redefinitions := make([]*subject, count), make([][]byte, count), make([]class.Redefinition, count)
	for i := range count {
		subjects[i], bases[i] = next(i)
		redefinitions[i] = class.Redefinition{Class: subjects[i].existing, File: either(subjects[i].offer(t, repeatedRound, bases[i]), bases[i])}
	}
	class.Of(t).Redefine(t, redefinitions)
	for i, s := range subjects {
		thread.State[agents](t.VM).setBase(s.className, bases[i])
	}
}

//cortado:native sun/instrument/InstrumentationImpl.retransformClasses0(J[Ljava/lang/Class;)V
func retransformClasses(t *thread.Thread, _ agentID, classes thread.Handle) {
	redefine(t, t.NonNull(classes.Get()).Len(), func(i int) (*subject, []byte) {
		s := subjectOf(t, classes.Get().At(i))
		return s, thread.State[agents](t.VM).base(t, s)
	})
}

//cortado:native sun/instrument/InstrumentationImpl.redefineClasses0(J[Ljava/lang/instrument/ClassDefinition;)V
func redefineClasses(t *thread.Thread, _ agentID, definitions thread.Handle) {
	redefine(t, definitions.Get().Len(), func(i int) (*subject, []byte) {
		file := slices.Clone(layout.Elements[byte](definitionFile.Get(t, definitions.Get().At(i))))
		s := subjectOf(t, definitionClass.Get(t, definitions.Get().At(i)))
		return s, either(s.offer(t, firstRound, file), file)
	})
}

//cortado:native sun/instrument/InstrumentationImpl.isModifiableClass0(JLjava/lang/Class;)Z
func isModifiable(_ agentID, c *layout.Class) bool { return class.IsModifiable(c) }

//cortado:native sun/instrument/InstrumentationImpl.isRetransformClassesSupported0(J)Z
func mayRetransform(t *thread.Thread, id agentID) bool { return agentsOf(t)[id].mayRetransform }

//cortado:native sun/instrument/InstrumentationImpl.setHasTransformers(JZ)V
func setHasTransformers(t *thread.Thread, id agentID, has bool) {
	agentsOf(t)[id].hasTransformers[firstRound].Store(has)
}

//cortado:native sun/instrument/InstrumentationImpl.setHasRetransformableTransformers(JZ)V
func setHasRepeatedTransformers(t *thread.Thread, id agentID, has bool) {
	agentsOf(t)[id].hasTransformers[repeatedRound].Store(has)
}
