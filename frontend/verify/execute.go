package verify

import (
	"fmt"

	"cortado/frontend/bytecode"
	"cortado/frontend/classfile"
)

// execute checks an instruction's operands, and changes the frame as running it would.
func (v *verifier) execute(in *bytecode.Instruction) {
	switch op := in.Op; {
	case op.Is(bytecode.LoadsLocal):
		v.push(v.load(int(in.Index), op.Kind()))
	case op.Is(bytecode.Invokes):
		v.invoke(in)
	case op.Is(bytecode.StoresLocal):
		v.store(int(in.Index), v.popKind(op.Kind()))
	case op.Is(bytecode.AccessesField):
		v.accessField(in)
	case op.Is(bytecode.Shuffles):
		v.shuffle(op)
	case op.Is(bytecode.LoadsElement | bytecode.StoresElement):
		v.accessElement(op)
	case op.Is(bytecode.Returns):
		v.leave(op.Kind())
	default:
		v.executeOther(in)
	}
}

func (v *verifier) executeOther(in *bytecode.Instruction) {
	switch in.Op {
	case bytecode.AconstNull:
		v.push(null)
	case bytecode.Ldc, bytecode.Ldc2W:
		v.loadConstant(in)
	case bytecode.Iinc:
		v.load(int(in.Index), bytecode.Int)
	case bytecode.Jsr, bytecode.Ret:
		v.refuseSubroutine()
	case bytecode.New:
		if v.isArray(v.class(in.Index)) {
			v.fail("Illegal new instruction")
		}
		v.push(uninitialized + vtype(in.BCI))
	case bytecode.Newarray, bytecode.Anewarray, bytecode.Multianewarray:
		v.newArray(in)
	case bytecode.Arraylength:
		if array := v.popAny(); array != null && !v.isArray(array) {
			v.mismatch(badOperand+" in arraylength", array, "an array")
		}
		v.push(integer)
	case bytecode.Athrow:
		v.pop(throwable)
	case bytecode.Checkcast:
		v.pop(object)
		v.push(v.class(in.Index))
	case bytecode.Instanceof:
		v.class(in.Index)
		v.pop(object)
		v.push(integer)
	default:
		pops, pushes := in.Op.Signature()
		for i := len(pops) - 1; i >= 0; i-- {
			v.popKind(bytecode.KindOf(pops[i]))
		}
		if pushes != "" {
			v.push(primitives[bytecode.KindOf(pushes[0])])
		}
	}
}

// expect fails, blaming a constant-pool entry, unless ok.
func (v *verifier) expect(index uint16, ok bool) {
	switch {
	case ok:
	case index == 0 || int(index) >= v.file.Len():
		v.fail(fmt.Sprintf("Illegal constant pool index %d in class %s", index, v.file.ClassName()))
	default:
		v.fail(fmt.Sprintf("Illegal type at constant pool entry %d in class %s", index, v.file.ClassName()))
	}
}

func (v *verifier) loadConstant(in *bytecode.Instruction) {
	tag, kind := v.file.Tag(in.Index), v.file.ConstantKind(in.Index)
	v.expect(in.Index, tag.Loadable() && (kind.Slots() == 2) == (in.Op == bytecode.Ldc2W))
	switch tag {
	case classfile.TagString:
		v.push(v.named("java/lang/String"))
	case classfile.TagClass:
		v.expect(in.Index, v.file.Major >= classfile.Java5)
		v.push(v.named("java/lang/Class"))
	case classfile.TagMethodType:
		v.push(v.named("java/lang/invoke/MethodType"))
	case classfile.TagMethodHandle:
		v.push(v.named("java/lang/invoke/MethodHandle"))
	case classfile.TagDynamic:
		v.push(v.described(v.file.Descriptor(in.Index)))
	default:
		v.push(primitives[kind])
	}
}

func (v *verifier) newArray(in *bytecode.Instruction) {
	var array vtype
	lengths := 1
	switch in.Op {
	case bytecode.Newarray:
		kind := bytecode.ArrayTypeKind(in.Value)
		if kind == bytecode.Void {
			v.fail("Illegal primitive array type")
		}
		array = v.named("[" + string(kind.Letter()))
	case bytecode.Anewarray:
		array = v.arrayOf(v.class(in.Index))
	default:
		array, lengths = v.class(in.Index), int(in.Value)
	}
	if dimensions := v.dimensions(array); lengths == 0 || lengths > dimensions || dimensions > classfile.MaxDimensions {
		v.fail("Illegal dimension in " + in.Op.String() + " instruction")
	}
	for range lengths {
		v.pop(integer)
	}
	v.push(array)
}

func (v *verifier) accessElement(op bytecode.Op) {
	kind := op.Kind()
	if op == bytecode.Aastore {
		v.pop(object)
	} else if op.Is(bytecode.StoresElement) {
		v.popKind(kind)
	}
	v.pop(integer)
	array := v.popAny()
	if found := v.elementKind(array); array != null && found != kind && (found != bytecode.Boolean || kind != bytecode.Byte) {
		v.mismatch(badOperand+" in "+op.String(), array, "an array of "+kind.String())
	}
	switch {
	case op.Is(bytecode.StoresElement):
	case kind != bytecode.Ref:
		v.push(primitives[kind.OnStack()])
	case array == null:
		v.push(null)
	default:
		v.push(v.element(array))
	}
}

func (v *verifier) leave(kind bytecode.Kind) {
	switch {
	case kind == bytecode.Void && v.result != top:
		v.fail("Method expects a return value")
	case kind == bytecode.Void && v.frame.thisUninitialized:
		v.fail("Constructor must call super() or this() before return")
	case kind == bytecode.Void:
	case v.result == top:
		v.fail("Method does not expect a return value")
	default:
		if found := v.popKind(kind); !v.assignable(found, v.result) {
			v.mismatch("Bad return type", found, v.describe(v.result))
		}
	}
}
