package class

import (
	"cortado/frontend/bytecode"
	"cortado/frontend/classfile"
	"cortado/runtime/layout"
)

func alignUp(n, to uint32) uint32 { return (n + to - 1) &^ (to - 1) }

// layOut gives every field its offset, and the class and its mirror their sizes.
func (b *builder) layOut(c *layout.Class) {
	start, special := uint32(layout.HeaderSize), ""
	if b.super != nil {
		start, c.Shape = b.super.FieldsEnd, b.super.Shape
	}
	if b.Loader == b.boot {
		special = c.Name.Get().String()
		c.Shape = bootShape(special, c.Shape)
	}
	if c.Shape == layout.ShapeMirror {
		start = layout.MirrorClass + layout.RefSize
	}
	padding := b.padding()
	refs, end := pack(c.Fields.Slice(), false, start+padding, 0)
	c.FieldsEnd = end + padding
	c.InstanceSize = alignUp(c.FieldsEnd, 8)
	if special == referenceClass {
		refs = withoutReferent(c, refs)
	}
	b.inheritRefs(c, refs)
	if b.globals.ClassClass.Get() != nil {
		b.layOutMirror(c)
	}
}

// padding returns the bytes to leave before and after the fields, so that those of a @Contended class have a cache line to themselves.
func (b *builder) padding() uint32 {
	const cacheLine = 64
	if b.privileged() {
		for annotation := range classfile.AnnotationTypes(b.file.ClassAttribute(classfile.AttrRuntimeVisibleAnnotations)) {
			if b.annotationName(annotation) == contendedAnnotation {
				return cacheLine - layout.HeaderSize
			}
		}
	}
	return 0
}

// layOutMirror places the static fields and constant slots, which needs the size of java.lang.Class.
func (s *System) layOutMirror(c *layout.Class) {
	slots := c.Pool.Slotted.Length + c.Pool.Sites.Length
	refs, end := pack(c.Fields.Slice(), true, s.globals.ClassClass.Get().FieldsEnd, slots)
	c.StaticRefs, c.MirrorSize = refs, alignUp(end, 8)
	c.Pool.FirstSlot = refs.Start + layout.RefOffset(refs.Count-slots)*layout.RefSize
}

// pack places the static or the instance fields from an offset on. The references, with some extra ones after them,
// are one run at the first place that suits; each other place takes the largest field that is aligned there.
func pack(fields []layout.Field, static bool, at, extraRefs uint32) (refs layout.RefRun, end uint32) {
	const largest = 8
	var left, next [largest + 1]int // by size, with the references at 0
	total := 0
	for i := range fields {
		if fields[i].IsStatic() == static {
			left[sizeClass(&fields[i])]++
			total++
		}
	}
	place := func(class int, size uint32) {
		for fields[next[class]].IsStatic() != static || sizeClass(&fields[next[class]]) != class {
			next[class]++
		}
		fields[next[class]].Offset = at
		at += size
		next[class]++
		left[class]--
		total--
	}
	for total > 0 || extraRefs > 0 {
		if at%layout.RefSize == 0 && (left[0] > 0 || extraRefs > 0) {
			refs = layout.RefRun{Start: layout.RefOffset(at), Count: uint32(left[0]) + extraRefs}
			for left[0] > 0 {
				place(0, layout.RefSize)
			}
			at, extraRefs = at+extraRefs*layout.RefSize, 0
			continue
		}
		size := uint32(largest)
		for size > 0 && (left[size] == 0 || at%size != 0) {
			size /= 2
		}
		if size == 0 {
			at++
		} else {
			place(int(size), size)
		}
	}
	return refs, at
}

func sizeClass(f *layout.Field) int {
	if f.Kind == bytecode.Ref {
		return 0
	}
	return f.Kind.Size()
}

// withoutReferent moves Reference.referent to the front of the class's references, and leaves it out of the run.
func withoutReferent(c *layout.Class, refs layout.RefRun) layout.RefRun {
	referent, fields := c.DeclaredField("referent"), c.Fields.Slice()
	for i := range fields {
		if f := &fields[i]; !f.IsStatic() && f.Offset == uint32(refs.Start) {
			f.Offset, referent.Offset = referent.Offset, f.Offset
			break
		}
	}
	return layout.RefRun{Start: refs.Start + layout.RefSize, Count: refs.Count - 1}
}

func (b *builder) inheritRefs(c *layout.Class, own layout.RefRun) {
	var inherited []layout.RefRun
	if b.super != nil {
		inherited = b.super.RefRuns.Slice()
	}
	if own.Count == 0 {
		c.SetRefRuns(inherited)
		return
	}
	if n := len(inherited); n > 0 {
		if last := inherited[n-1]; last.Start+layout.RefOffset(last.Count)*layout.RefSize == own.Start {
			own, inherited = layout.RefRun{Start: last.Start, Count: last.Count + own.Count}, inherited[:n-1]
		}
	}
	runs := layout.NewSlice[layout.RefRun](b.mutable, len(inherited)+1) // beside the class, which the collector reads too
	runs[copy(runs, inherited)] = own
	c.SetRefRuns(runs)
}
