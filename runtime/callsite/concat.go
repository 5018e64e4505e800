package callsite

import (
	"slices"
	"strconv"
	"strings"

	"cortado/frontend/bytecode"
	"cortado/frontend/classfile"
	"cortado/runtime/class"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

// A concatenation measures its parts, makes one array of the right size and fills that from the end, with the JDK's
// StringConcatHelper. Sites whose arguments are of the same kinds share a class. Each has its own instance as its appendix,
// whose final fields hold the text before each argument, the text after the last, and the measure of those.
const (
	helperClass  = "java/lang/StringConcatHelper"
	concatPrefix = "java/lang/String$$Concat$"
	measureField = "measure" // the length, with bit 32 set if some character is not Latin-1
	wideMeasure  = 1 << 32
	suffixMark   = "$"
	argumentMark = '\x01'
	constantMark = '\x02'
	mostSlots    = 200
)

func textField(i int) string { return "text" + strconv.Itoa(i) }

// texts returns the constant text before each argument, and after the last.
func (s *site) texts() []string {
	texts, next := []string{""}, 1
	for recipe := s.text(0, classfile.TagString); recipe != ""; {
		end := strings.IndexAny(recipe, string([]byte{argumentMark, constantMark}))
		switch {
		case end < 0:
			end = len(recipe)
			fallthrough
		case end > 0:
			texts[len(texts)-1] += recipe[:end]
		case recipe[0] == argumentMark:
			texts = append(texts, "")
		default:
			texts[len(texts)-1] += s.text(next, classfile.TagString)
			next++
		}
		recipe = recipe[max(end, 1):]
	}
	require(next == s.arguments.Len())
	return texts
}

func (s *site) concatenation() class.Linkage {
	slots, result := bytecode.Shape(s.descriptor)
	texts, kinds := s.texts(), slices.Collect(bytecode.ParameterKinds(s.descriptor))
	require(result == stringType && slots <= mostSlots && len(texts) == len(kinds)+1)
	s.signature(s.descriptor)
	hasSuffix := texts[len(kinds)] != ""
	c, t := s.concatClass(kinds, hasSuffix), s.thread

	appendix, measure := t.Handle(t.NewInstance(c)), int64(0)
	for i, text := range texts {
		length, latin1 := classfile.Measure(text)
		if !latin1 {
			measure |= wideMeasure
		}
		if i < len(kinds) {
			measure += int64(length)
		}
		if text != "" || !t.VM.Release.ConcatTakesNull {
			value := t.NewString(text)
			layout.RefOffset(c.Fields.Slice()[i].Offset).Set(appendix.Get(), value)
		}
	}
	layout.Offset[int64](thread.FieldOf(c, measureField).Offset).Set(appendix.Get(), measure)
	return class.Linkage{Adapter: adapterOf(c), Appendix: appendix.Get()}
}

func (s *site) concatClass(kinds []bytecode.Kind, hasSuffix bool) *layout.Class {
	name := concatPrefix
	for _, kind := range kinds {
		name += printedType(kind)[:1]
	}
	if hasSuffix {
		name += suffixMark
	}
	c := s.Initiated(s.BootLoader(), name)
	if c == nil {
		c = s.Define(s.thread, class.Definition{Loader: s.BootLoader(), Name: name, Source: stringClass, Generated: true, Racing: true},
			writeConcat(name, kinds, hasSuffix))
	}
	s.Initialize(s.thread, c)
	return c
}

func writeConcat(name string, kinds []bytecode.Kind, hasSuffix bool) []byte {
	w := newWriter(name)
	for i := range len(kinds) + 1 {
		w.AddField(classfile.Private|classfile.Final, textField(i), stringType)
	}
	w.AddField(classfile.Private|classfile.Final, measureField, "J")

	var parameters, types []string // as the site passes them, and as the helper takes them
	var locals []int
	self := 0
	for _, kind := range kinds {
		parameters, locals = append(parameters, printedType(kind)), append(locals, self)
		types = append(types, w.stringify(kind, self))
		self += kind.Slots()
	}
	buffer := self + 1
	own := func(field, descriptor string) {
		w.load(bytecode.Ref, self)
		w.field(bytecode.Getfield, name, field, descriptor)
	}
	own(measureField, "J")
	for i, each := range types {
		w.load(kindOf(each), locals[i])
		w.call(bytecode.Invokestatic, helperClass, "mix", "(J"+each+")J")
	}
	if w.code.Emit(bytecode.Dup2); hasSuffix {
		own(textField(len(kinds)), stringType)
		w.code.Emit(bytecode.DupX2, bytecode.Pop)
		w.call(bytecode.Invokestatic, helperClass, "newArrayWithSuffix", "("+stringType+"J)[B")
	} else {
		w.call(bytecode.Invokestatic, helperClass, "newArray", "(J)[B")
	}
	w.store(bytecode.Ref, buffer)
	for i, each := range slices.Backward(types) {
		w.load(bytecode.Ref, buffer)
		w.load(kindOf(each), locals[i])
		own(textField(i), stringType)
		w.call(bytecode.Invokestatic, helperClass, "prepend", "(J[B"+each+stringType+")J")
	}
	w.load(bytecode.Ref, buffer)
	w.code.Emit(bytecode.DupX2, bytecode.Pop)
	w.call(bytecode.Invokestatic, helperClass, "newString", "([BJ)"+stringType)
	w.leave(bytecode.Ref)
	w.adapter(methodDescriptor(append(parameters, objectType), stringType), 7)
	return w.Bytes()
}

// stringify replaces a local by its text, unless the helper can print it directly. It returns the local's type.
func (w *writer) stringify(kind bytecode.Kind, local int) string {
	switch kind {
	case bytecode.Ref:
		w.load(kind, local)
		w.call(bytecode.Invokestatic, helperClass, "stringOf", "("+objectType+")"+stringType)
	case bytecode.Float, bytecode.Double:
		w.load(kind, local)
		w.call(bytecode.Invokestatic, stringClass, "valueOf", "("+printedType(kind)+")"+stringType)
	default:
		return printedType(kind)
	}
	w.store(bytecode.Ref, local)
	return stringType
}
