package foreign

import (
	"cortado/backend/amd64/asm"
	"cortado/backend/amd64/masm"
	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
)

// A Storage is where the JDK's foreign linker wants an argument or finds a result.
type Storage struct {
	Kind  StorageKind
	Index int32 // of a register or placeholder, or in bytes from the first stack argument
}

// A StorageKind is a kind of Storage.
type StorageKind int8

// The kinds, numbered as in the JDK's X64Architecture.
const (
	Nowhere StorageKind = iota - 1 // an offset, to be added to the address of the array before it
	InGeneral
	InVector
	_ // x87, which the JDK never asks for
	OnStack
	InPlaceholder
)

// The arguments that are in no register, numbered as in the JDK's StubLocations.
const (
	targetAddress = iota
	returnBuffer
	capturedState
)

// Size returns how many bytes a result takes in a return buffer.
func (s Storage) Size() int {
	if s.Kind == InVector {
		return 2 * layout.SlotSize
	}
	return layout.SlotSize
}

// A Downcall is a call of C by the foreign function API.
type Downcall struct {
	Shape              // of MethodHandle.linkToNative, whose last parameter has no Storage
	Arguments, Results []Storage
	Buffered           bool    // the results go to the return buffer
	Critical           bool    // the VM stays held, so arrays may be passed
	ErrnoLocation      uintptr // C's __errno_location, if errno is to be captured
}

// Emit writes the code that linkToNative goes on to. That falls back on layout.ServiceNative if the thread has no JNIEnv.
func (d *Downcall) Emit(a *masm.Assembler) {
	g := generator{a}
	arguments := g.enter(d.Shape)
	g.SUBQ(rsp, asm.Imm(d.stackBytes()))
	placeholders := map[int32]int{}
	for i, s := range d.Arguments {
		switch s.Kind {
		case InGeneral:
			d.load(g, asm.Reg(s.Index), arguments, i)
		case InVector:
			g.MOVSD(asm.XMM(s.Index), arguments[i].place)
		case OnStack:
			d.load(g, asm.R11, arguments, i)
			g.MOVQ(asm.At(rsp, s.Index), asm.R11)
		case InPlaceholder:
			placeholders[s.Index] = i
		case Nowhere:
		}
	}
	placeholder := func(index int32) asm.Reg {
		d.load(g, asm.R11, arguments, placeholders[index])
		return asm.R11
	}
	g.EndVectors()
	if !d.Critical {
		g.release(masm.Thread)
	}
	g.CallIndirect(placeholder(targetAddress))
	if d.Buffered {
		g.storeResults(d.Results, placeholder(returnBuffer))
	}
	g.keepResult(d.Result)
	if d.ErrnoLocation != 0 {
		g.callC(d.ErrnoLocation)
		g.MOVL(rax, at(rax, 0))
		g.MOVL(at(placeholder(capturedState), 0), rax)
	}
	g.hold(envRegister, masm.Thread, rax)
	g.leave(d.Shape)
}

func (d *Downcall) stackBytes() (size int32) {
	for _, s := range d.Arguments {
		if s.Kind == OnStack {
			size = max(size, (s.Index+layout.SlotSize+stackAlignment-1)&^(stackAlignment-1))
		}
	}
	return size
}

// load loads an argument. A reference, which may be null, and the offset after it make one address. It changes R10.
func (d *Downcall) load(g generator, to asm.Reg, arguments []argument, i int) {
	if arguments[i].kind != bytecode.Ref {
		g.MOVQ(to, arguments[i].place)
		return
	}
	g.MOVL(to, arguments[i].place)
	g.LEAQ(asm.R10, masm.Field(to, 0))
	g.TESTL(to, to)
	g.Emit(asm.NotZero.MoveQ(), to, asm.R10)
	g.ADDQ(to, arguments[i+1].place)
}

func (g generator) storeResults(results []Storage, buffer asm.Reg) {
	place := at(buffer, 0)
	for _, s := range results {
		if s.Kind == InVector {
			g.Emit(asm.MOVUPS, place, asm.XMM(s.Index))
		} else {
			g.MOVQ(place, asm.Reg(s.Index))
		}
		place = place.Plus(int32(s.Size()))
	}
}
