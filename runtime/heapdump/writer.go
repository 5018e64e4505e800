package heapdump

import (
	"bufio"
	"encoding/binary"
	"math"
	"slices"
	"time"

	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
	"cortado/runtime/thread"
)

// The tags of records.
const (
	recordString  = 0x01
	recordClass   = 0x02
	recordFrame   = 0x04
	recordTrace   = 0x05
	recordSegment = 0x1C
	recordEnd     = 0x2C
)

// The tags of the entries in a segment.
const (
	entryRoot           = 0xFF
	entryStickyClass    = 0x05
	entryThread         = 0x08
	entryClass          = 0x20
	entryInstance       = 0x21
	entryObjectArray    = 0x22
	entryPrimitiveArray = 0x23
)

const (
	idSize      = 8 // an object's ID is its offset, a name's that of its symbol
	emptyTrace  = 1
	segmentSize = 1 << 20
	// longestArray is the most bytes of an array that are written, as a record's length has 32 bits.
	longestArray = math.MaxUint32 - 64
)

func typeCode(k bytecode.Kind) byte {
	return [...]byte{
		bytecode.Ref: 2, bytecode.Boolean: 4, bytecode.Char: 5, bytecode.Float: 6, bytecode.Double: 7,
		bytecode.Byte: 8, bytecode.Short: 9, bytecode.Int: 10, bytecode.Long: 11,
	}[k]
}

// data is bytes in the file's order, which is big-endian.
type data []byte

func (d data) u8(v byte) data { return append(d, v) }
func (d data) u16(v int) data { return binary.BigEndian.AppendUint16(d, uint16(v)) }
func (d data) u32(v int) data { return binary.BigEndian.AppendUint32(d, uint32(v)) }

func (d data) id(v uintptr) data            { return binary.BigEndian.AppendUint64(d, uint64(v)) }
func (d data) ref(r layout.Ref) data        { return d.id(uintptr(r) << layout.RefShift) }
func (d data) object(o *layout.Object) data { return d.ref(o.Ref()) }

func (d data) class(c *layout.Class) data {
	if c == nil {
		return d.id(0)
	}
	return d.ref(c.Mirror)
}

// value appends the field or element at an offset.
func (d data) value(o *layout.Object, offset uintptr, k bytecode.Kind) data {
	if k == bytecode.Ref {
		return d.ref(layout.Ref(binary.LittleEndian.Uint32(o.Bytes(offset, offset+uintptr(k.Size())))))
	}
	d = append(d, o.Bytes(offset, offset+uintptr(k.Size()))...)
	slices.Reverse(d[len(d)-k.Size():])
	return d
}

func writtenSize(k bytecode.Kind) int {
	if k == bytecode.Ref {
		return idSize
	}
	return k.Size()
}

// A writer leaves errors to its bufio.Writer, which keeps the first.
type writer struct {
	t       *thread.Thread
	out     *bufio.Writer
	segment data
	named   map[*layout.Symbol]bool
	serials map[*layout.Class]int
	frames  uintptr
}

func newWriter(t *thread.Thread, out *bufio.Writer) *writer {
	return &writer{t: t, out: out, named: map[*layout.Symbol]bool{}, serials: map[*layout.Class]int{}}
}

func (w *writer) emit(d data)                    { _, _ = w.out.Write(d) }
func (w *writer) beginRecord(tag byte, size int) { w.emit(data{tag}.u32(0).u32(size)) }

func (w *writer) record(tag byte, body data) {
	w.beginRecord(tag, len(body))
	w.emit(body)
}

func (w *writer) flush() {
	if len(w.segment) > 0 {
		w.record(recordSegment, w.segment)
		w.segment = w.segment[:0]
	}
}

// name returns the ID of a symbol, having written it if that is still to do.
func (w *writer) name(s *layout.Symbol) uintptr {
	if !w.named[s] && s != nil {
		w.named[s] = true
		w.record(recordString, append(data{}.id(layout.OffsetOf(s)), s.String()...))
	}
	return layout.OffsetOf(s)
}

// classOf returns the class that o is the mirror of, unless it is a primitive type, whose mirror is a plain instance here.
func classOf(o *layout.Object) *layout.Class {
	if o.Class().Shape == layout.ShapeMirror && o.Mirrored() != nil && !o.Mirrored().Is(layout.ClassPrimitive) {
		return o.Mirrored()
	}
	return nil
}

func (w *writer) write() {
	vm := w.t.VM
	w.emit(data("JAVA PROFILE 1.0.2\x00").u32(idSize).id(uintptr(time.Now().UnixMilli())))
	w.record(recordTrace, data{}.u32(emptyTrace).u32(0).u32(0))
	for l := vm.Globals.Classes.Loaders.Get(); l != nil; l = l.Next.Get() {
		for c := l.Classes.Get(); c != nil; c = c.Next.Get() {
			w.declare(c)
		}
	}
	for other := range vm.Threads {
		if other.Object() != nil {
			w.thread(other)
		}
	}
	vm.Heap.VisitRoots(func(r *layout.Ref) {
		if *r != 0 {
			w.segment = w.segment.u8(entryRoot).ref(*r)
		}
	})
	vm.Heap.Walk(w.object)
	w.flush()
	w.record(recordEnd, nil)
}

// declare writes a class's names and returns its serial number.
func (w *writer) declare(c *layout.Class) int {
	if w.serials[c] == 0 {
		w.serials[c] = len(w.serials) + 1
		w.record(recordClass, data{}.u32(w.serials[c]).class(c).u32(emptyTrace).id(w.name(c.Name.Get())))
		for i := range c.Fields.Slice() {
			w.name(c.Fields.Slice()[i].Name.Get())
		}
	}
	return w.serials[c]
}

func (w *writer) thread(t *thread.Thread) {
	w.frames++
	serial, positions := int(w.frames)+emptyTrace, t.VisibleFrames(-1) // for both the thread and its trace
	trace := data{}.u32(serial).u32(serial).u32(len(positions))
	for _, p := range positions {
		m, holder, line := p.Method, p.Method.Holder.Get(), p.Method.LineAt(p.BCI)
		if line == layout.NativeLine {
			line = -3
		}
		w.frames++
		w.record(recordFrame, data{}.id(w.frames).id(w.name(m.Name.Get())).id(w.name(m.Descriptor.Get())).
			id(w.name(holder.SourceFile.Get())).u32(w.declare(holder)).u32(line))
		trace = trace.id(w.frames)
	}
	w.record(recordTrace, trace)
	w.segment = w.segment.u8(entryThread).object(t.Object()).u32(serial).u32(serial)
}

func (w *writer) object(o *layout.Object) {
	switch {
	case classOf(o) != nil:
		w.class(classOf(o))
	case o.Class().IsArray():
		w.array(o)
	default:
		w.instance(o)
	}
	if len(w.segment) > segmentSize {
		w.flush()
	}
}

func (w *writer) class(c *layout.Class) {
	w.declare(c)
	var statics, fields data
	var staticCount, fieldCount int
	for i := range c.Fields.Slice() {
		f := &c.Fields.Slice()[i]
		if name := w.name(f.Name.Get()); f.Access.Has(layout.AccStatic) {
			statics, staticCount = statics.id(name).u8(typeCode(f.Kind)).value(c.MirrorObject(), uintptr(f.Offset), f.Kind), staticCount+1
		} else {
			fields, fieldCount = fields.id(name).u8(typeCode(f.Kind)), fieldCount+1
		}
	}
	loader := c.Loader.Get()
	if loader.Role == layout.LoaderBoot {
		w.segment = w.segment.u8(entryStickyClass).class(c)
	}
	// The signers, the protection domain, two reserved IDs and the constant pool are left empty.
	d := w.segment.u8(entryClass).class(c).u32(emptyTrace).class(c.Super.Get()).ref(loader.Object).id(0).id(0).id(0).id(0)
	d = append(d.u32(int(c.InstanceSize)).u16(0).u16(staticCount), statics...)
	w.segment = append(d.u16(fieldCount), fields...)
}

func (w *writer) instance(o *layout.Object) {
	d := w.segment.u8(entryInstance).object(o).u32(emptyTrace).class(o.Class()).u32(0)
	start := len(d)
	for c := o.Class(); c != nil; c = c.Super.Get() {
		for i := range c.Fields.Slice() {
			if f := &c.Fields.Slice()[i]; !f.Access.Has(layout.AccStatic) {
				d = d.value(o, uintptr(f.Offset), f.Kind)
			}
		}
	}
	d[:start-4].u32(len(d) - start)
	w.segment = d
}

func (w *writer) array(o *layout.Object) {
	kind := o.Class().ElementKind
	length := min(o.Len(), longestArray/writtenSize(kind))
	head := data{entryPrimitiveArray}.object(o).u32(emptyTrace).u32(length).u8(typeCode(kind))
	if kind == bytecode.Ref {
		head = data{entryObjectArray}.object(o).u32(emptyTrace).u32(length).class(o.Class())
	}
	size := length * writtenSize(kind)
	streamed := size > segmentSize // in a segment of its own
	if streamed {
		w.flush()
		w.beginRecord(recordSegment, len(head)+size)
	}
	w.segment = append(w.segment, head...)
	for i := range length {
		w.segment = w.segment.value(o, layout.ArrayElements+uintptr(i*kind.Size()), kind)
		if streamed && (len(w.segment) > segmentSize || i == length-1) {
			w.emit(w.segment)
			w.segment = w.segment[:0]
		}
	}
}
