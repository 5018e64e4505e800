package intrinsic

import (
	"path"
	"strings"

	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/masm"
	"cortado/runtime/layout"
)

const (
	rax, rbx, rcx, rdx, rsi, rdi = asm.RAX, asm.RBX, asm.RCX, asm.RDX, asm.RSI, asm.RDI
	r8, r9, r10, r11, r12, r13   = asm.R8, asm.R9, asm.R10, asm.R11, asm.R12, asm.R13
	rsp                          = asm.RSP

	entryAlignment = 64
)

// A Routine is the recipe for one method's entry.
type Routine struct {
	emit func(*generator)
	// shared, if not nil, is where the entry is remembered for all methods that need the same one.
	shared *layout.CodeOffset
}

// Exists reports whether there is such a routine.
func (r Routine) Exists() bool { return r.emit != nil }

// For returns the routine for m on a processor with the given features.
func For(m *layout.Method, features masm.Features) Routine {
	if m.Is(layout.MethodPolymorphic) {
		return linkerFor(m)
	}
	holder := m.Holder.Get()
	if holder.Loader.Get().Role != layout.LoaderBoot {
		return Routine{}
	}
	if holder.Name.Get().String() == "java/lang/StrictMath" && m.Access.Has(layout.AccNative) {
		if emit := strictRoutine(m.Name.Get().String()); emit != nil {
			return Routine{emit: emit}
		}
	}
	return Routine{emit: find(holder.Name.Get().String(), m.Name.Get().String(), m.Descriptor.Get().String(), features)}
}

// Needs returns the name of a class that must be loaded before the routine for m is generated, or "".
func Needs(m *layout.Method) string {
	switch {
	case m.Is(layout.MethodPolymorphic) && m.Name.Get().String() == "linkToNative":
		return entryPointClass
	case m.Is(layout.MethodPolymorphic):
		return lambdaFormClass
	case strings.HasPrefix(m.Holder.Get().Name.Get().String(), path.Dir(aesClass)):
		return aesClass
	}
	return ""
}

// An Environment is what generating a routine needs of the VM.
type Environment struct {
	Features masm.Features
	// Fallback is the entry that the method would otherwise have.
	Fallback layout.CodeOffset
	// Needed is the class that [Needs] names.
	Needed *layout.Class
}

type generator struct {
	*masm.Assembler
	needed   *layout.Class
	method   *layout.Method
	globals  *layout.Globals
	fallback asm.Label
	// lacksField says that this JDK does not have a field that the routine reads, so the method keeps its own code.
	lacksField bool
}

// Generate writes the routine after the stubs and returns its entry. Only one goroutine may do so at a time.
func (r Routine) Generate(m *layout.Method, env Environment) layout.CodeOffset {
	if r.shared != nil && *r.shared != 0 {
		return *r.shared
	}
	memory := layout.MemoryOf(m)
	g := &generator{needed: env.Needed, method: m, globals: memory.Globals()}
	g.Assembler = masm.New(env.Features, masm.Installed{Globals: g.globals})
	g.fallback = g.Cold(func() { g.JumpExternal(asm.External{Offset: uint32(env.Fallback)}) })
	if r.emit(g); g.lacksField {
		return env.Fallback
	}
	entry := (g.globals.StubsEnd + entryAlignment - 1) &^ (entryAlignment - 1)
	g.globals.StubsEnd = entry + layout.CodeOffset(len(g.Install(memory, entry, layout.ForeignStart).Bytes))
	if r.shared != nil {
		*r.shared = entry
	}
	return entry
}

// data returns the address of constants that emit writes out of line.
func (g *generator) data(emit func()) asm.Mem {
	const alignment = 16
	start := g.NewLabel()
	g.Cold(func() {
		g.Align(alignment)
		g.Bind(start)
		emit()
	})
	return asm.AtLabel(start)
}

// fallBackIf leaves the call to the method's ordinary code if a condition holds. The arguments and RBX must be unchanged.
func (g *generator) fallBackIf(cond asm.Cond) { g.JumpIf(cond, g.fallback) }

// needObjects falls back if any of the references is null.
func (g *generator) needObjects(refs ...asm.Reg) {
	for _, ref := range refs {
		g.TESTL(ref, ref)
		g.fallBackIf(asm.Zero)
	}
}

// needRange falls back unless an array has count elements from start. It changes RAX.
func (g *generator) needRange(array, start, count asm.Reg) {
	g.LEAQ(rax, asm.Indexed(start, count, 1, 0)) // a negative operand is zero-extended, so the sum is at least 2^31
	g.needLength(array, rax)
}

// needLength falls back unless an array has at least the length in a 64-bit register, which it changes.
func (g *generator) needLength(array, length asm.Reg) {
	g.CMPQ(length, asm.Imm(layout.MaxArrayLength))
	g.fallBackIf(asm.Above)
	g.CMPL(length, masm.Field(array, layout.ArrayLength))
	g.fallBackIf(asm.Above)
}

// elements loads the address of an array's first element.
func (g *generator) elements(to, array asm.Reg) { g.LEAQ(to, masm.Field(array, layout.ArrayElements)) }

// elementAt loads the address of an element of some size. to may be array, but not index.
func (g *generator) elementAt(to, array, index asm.Reg, size uint8) {
	g.elements(to, array)
	g.LEAQ(to, asm.Indexed(to, index, size, 0))
}

// field returns the offset of an instance field that the method's class declares or inherits.
func (g *generator) field(name string) uintptr { return g.fieldOf(g.method.Holder.Get(), name) }

func (g *generator) fieldOf(class *layout.Class, name string) uintptr {
	for c := class; c != nil; c = c.Super.Get() {
		if f := c.DeclaredField(name); f != nil {
			return uintptr(f.Offset)
		}
	}
	g.lacksField = true
	return 0
}

// returnIf returns whether a condition holds.
func (g *generator) returnIf(cond asm.Cond) {
	g.Emit(cond.Set(), rax)
	g.MOVBLZX(rax, rax)
	g.Return()
}

func (g *generator) returnInt(value int32) {
	g.MOVL(rax, asm.Imm(value))
	g.Return()
}

// returning returns the label of a cold path that returns an int.
func (g *generator) returning(value int32) asm.Label { return g.Cold(func() { g.returnInt(value) }) }
