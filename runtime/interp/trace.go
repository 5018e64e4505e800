package interp

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"

	"cortado/frontend/bytecode"
	"cortado/frontend/classfile"
	"cortado/runtime/layout"
	"cortado/runtime/options"
	"cortado/runtime/thread"
)

// traces reports whether -XX:+TraceFrames applies to m: it is named by a print command or, without one, is not the JDK's.
func (in *Interpreter) traces(m *layout.Method) bool {
	o, holder := in.vm.Options, m.Holder.Get()
	if !o.Bool(options.TraceFrames) || !o.HasCommand(options.CommandPrint) && (holder.Loader.Get().IsJDK() || m.Is(layout.MethodHidden)) {
		return false
	}
	return o.Prints(options.TraceFrames, holder.JavaName(), m.Name.Get().String())
}

// A tracer prints what traced methods do.
type tracer struct {
	mu     sync.Mutex
	types  map[*layout.Method]*bytecode.SlotTypes
	epoch  uint32 // of the metadata that types describes
	frames map[*thread.Thread][]tracedFrame
	latest *thread.Thread // the last to print
}

type tracedFrame struct {
	address uintptr
	name    string
}

// serveTrace runs before each bytecode of a traced method, with the whole operand stack in the frame. It is no safepoint.
func (in *Interpreter) serveTrace(t *thread.Thread, exit *layout.ExitFrame) {
	tr := &in.tracer
	tr.mu.Lock()
	defer tr.mu.Unlock()
	position, frame := positionOf(in.vm.Memory, exit), exit.CallerFP
	m := position.Method
	var out strings.Builder
	if tr.latest != nil && tr.latest != t {
		fmt.Fprintf(&out, "thread %q\n", t.Name())
	}
	if tr.latest = t; tr.frames == nil {
		tr.frames = map[*thread.Thread][]tracedFrame{}
	}
	frames := tr.frames[t]
	line := func(format string, arguments ...any) {
		const deepestIndent = 30
		fmt.Fprintf(&out, "%*s%s\n", 2*min(len(frames), deepestIndent), "", fmt.Sprintf(format, arguments...))
	}
	pop := func(how string) {
		top := frames[len(frames)-1]
		frames = frames[:len(frames)-1]
		line("pop %s%s", top.name, how)
	}
	entering := t.Operand(0).Bool()
	for n := len(frames); n > 0 && (frames[n-1].address < frame.Address() || entering && frames[n-1].address == frame.Address()); n-- {
		pop(", by an exception")
	}
	if n := len(frames); n == 0 || frames[n-1].address != frame.Address() {
		line("push %v%s", m, m.Descriptor.Get())
		frames = append(frames, tracedFrame{frame.Address(), m.String()})
	}
	if instruction := bytecode.Decode(m.Bytecode.Slice(), position.BCI); !entering {
		var kinds bytecode.Frame
		tr.slotTypes(m).Before(position.BCI, &kinds)
		line("%3d: %-32s locals [%s] stack [%s]", position.BCI, SpellInstruction(m, instruction),
			spellSlots(t, frame, 0, kinds.Locals), spellSlots(t, frame, int(m.MaxLocals), kinds.Stack))
		if instruction.Op.Is(bytecode.Returns) {
			pop("")
		}
	}
	if tr.frames[t] = frames; len(frames) == 0 {
		delete(tr.frames, t)
	}
	_, _ = os.Stdout.WriteString(out.String()) // as with the program's own output, a closed pipe is not an error
}

func (tr *tracer) slotTypes(m *layout.Method) *bytecode.SlotTypes {
	if epoch := layout.MemoryOf(m).Globals().Metadata.Epoch; tr.types == nil || tr.epoch != epoch {
		tr.types, tr.epoch = map[*layout.Method]*bytecode.SlotTypes{}, epoch
	}
	if tr.types[m] == nil {
		tr.types[m] = bytecode.NewGraph(m.Analysable()).SlotTypes()
	}
	return tr.types[m]
}

// SpellInstruction returns an instruction much as javap shows it, with names in place of constant-pool indexes.
func SpellInstruction(m *layout.Method, in bytecode.Instruction) string {
	op := bytecode.Op(m.Bytecode.Slice()[in.BCI])
	if op == bytecode.Wide {
		op = in.Op
	}
	switch {
	case op.Is(bytecode.UsesPool):
		return fmt.Sprint(op, " ", spellConstant(&m.Holder.Get().Pool, in.Index))
	case op.Length() == 1 || op.Is(bytecode.Switches):
		return op.String()
	case op.Is(bytecode.Branches):
		return fmt.Sprint(op, " ", in.Target)
	case op == bytecode.Iinc:
		return fmt.Sprintf("%v %d, %d", op, in.Index, in.Value)
	case op == bytecode.Newarray:
		return fmt.Sprint(op, " ", bytecode.ArrayTypeKind(in.Value))
	case op.Is(bytecode.Constant):
		return fmt.Sprint(op, " ", in.Value)
	}
	return fmt.Sprint(op, " ", in.Index)
}

func spellConstant(pool *layout.ConstantPool, index uint16) string {
	switch pool.Tag(index) {
	case classfile.TagFieldref, classfile.TagMethodref, classfile.TagInterfaceMethodref:
		holder, name, _ := pool.Member(index)
		return holder[strings.LastIndexByte(holder, '/')+1:] + "." + name
	case classfile.TagInvokeDynamic, classfile.TagDynamic:
		name, _ := pool.NameAndType(index)
		return name.String()
	case classfile.TagString:
		return quote(pool.Symbol(index).String())
	case classfile.TagClass, classfile.TagMethodType:
		return pool.Symbol(index).String()
	case classfile.TagMethodHandle:
		return spellConstant(pool, pool.Second(index))
	default:
		return spellNumber(pool.ConstantKind(index), thread.Value(pool.Bits(index)))
	}
}

// spellSlots returns the values of a frame's slots, from the first on. One that holds no value is a dash.
func spellSlots(t *thread.Thread, frame *layout.FrameHeader, first int, kinds []bytecode.Kind) string {
	var values []string
	for i := 0; i < len(kinds); i += max(kinds[i].Slots(), 1) {
		switch kind := kinds[i]; kind {
		case bytecode.Void:
			values = append(values, "-")
		case bytecode.Ref:
			values = append(values, spellObject(t, thread.Value(*FrameSlot(frame, first+i)).Object(t)))
		default:
			values = append(values, spellNumber(kind, thread.Value(*FrameSlot(frame, first+i+kind.Slots()-1))))
		}
	}
	return strings.Join(values, ", ")
}

func spellNumber(kind bytecode.Kind, v thread.Value) string {
	switch kind {
	case bytecode.Long:
		return fmt.Sprint(v.Long(), "L")
	case bytecode.Float:
		return fmt.Sprint(v.Float(), "F")
	case bytecode.Double:
		return fmt.Sprint(v.Double(), "D")
	default:
		return fmt.Sprint(v.Int())
	}
}

// spellObject names an object without running Java code or giving it an identity hash.
func spellObject(t *thread.Thread, o *layout.Object) string {
	if o == nil {
		return "null"
	}
	c := o.Class()
	switch {
	case c == t.VM.Globals.StringClass.Get() && t.VM.Globals.StringValue.Get(o) != nil:
		return quote(thread.GoString(o))
	case c.IsArray():
		return strings.Replace(bytecode.SourceType(c.Name.Get().String()), "[]", fmt.Sprintf("[%d]", o.Len()), 1)
	}
	return c.JavaName()
}

func quote(text string) string {
	const longest = 24
	if characters := []rune(text); len(characters) > longest {
		return strconv.Quote(string(characters[:longest])) + "..."
	}
	return strconv.Quote(text)
}
