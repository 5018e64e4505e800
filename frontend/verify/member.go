package verify

import (
	"slices"

	"cortado/frontend/bytecode"
	"cortado/frontend/classfile"
)

func (v *verifier) accessField(in *bytecode.Instruction) {
	f := v.file
	v.expect(in.Index, f.Tag(in.Index) == classfile.TagFieldref)
	owner, value := v.class(f.First(in.Index)), v.fieldType(f.Second(f.Second(in.Index)))
	if v.isArray(owner) {
		v.fail("Expecting reference to class in a field instruction")
	}
	stores := in.Op == bytecode.Putfield || in.Op == bytecode.Putstatic
	if stores {
		v.pop(value)
	}
	if in.Op.HasReceiver() {
		// A constructor may set its class's own fields before it calls another constructor.
		if stack := v.frame.stack; stores && len(stack) > 0 && stack[len(stack)-1] == uninitializedThis && owner == v.current && v.declares(in.Index) {
			v.popAny()
		} else {
			v.checkProtected(in, owner, v.pop(owner))
		}
	}
	if !stores {
		v.push(value)
	}
}

func (v *verifier) declares(field uint16) bool {
	f := v.file
	v.spend(len(f.Fields))
	_, name, descriptor := f.Member(field)
	return slices.ContainsFunc(f.Fields, func(m classfile.Member) bool {
		return f.Utf8(m.Name) == name && f.Utf8(m.Descriptor) == descriptor
	})
}

// checkProtected requires that a protected member inherited from another package is used only on instances of the current class.
func (v *verifier) checkProtected(in *bytecode.Instruction, owner, receiver vtype) {
	if receiver == v.current || receiver == null || owner == v.current || v.isArray(owner) {
		return
	}
	class, name, descriptor := v.file.Member(in.Index)
	if !v.hierarchy.IsProtected(class, name, descriptor) || owner == object && name == "clone" && v.isArray(receiver) {
		return
	}
	if receiver == object || !v.assignable(receiver, v.current) {
		v.mismatch("Bad access to protected data in "+in.Op.String(), receiver, v.describe(v.current))
	}
}

func (v *verifier) checkCallEntry(in *bytecode.Instruction) {
	tag, code := v.file.Tag(in.Index), v.method.Code
	switch in.Op {
	case bytecode.Invokedynamic:
		v.expect(in.Index, tag == classfile.TagInvokeDynamic)
		if code[in.BCI+3]|code[in.BCI+4] != 0 {
			v.fail("Third and fourth operand bytes of invokedynamic must be zero")
		}
	case bytecode.Invokeinterface:
		v.expect(in.Index, tag == classfile.TagInterfaceMethodref)
		if int(in.Value) != 1+bytecode.ParameterSlots(v.file.Descriptor(in.Index)) {
			v.fail("Inconsistent args count operand in invokeinterface")
		}
		if code[in.BCI+4] != 0 {
			v.fail("Fourth operand byte of invokeinterface must be zero")
		}
	default:
		v.expect(in.Index, tag == classfile.TagMethodref ||
			tag == classfile.TagInterfaceMethodref && in.Op != bytecode.Invokevirtual && v.file.Major >= classfile.Java8)
	}
}

func (v *verifier) invoke(in *bytecode.Instruction) {
	f := v.file
	v.checkCallEntry(in)
	name := f.Name(in.Index)
	if name[0] == '<' && (in.Op != bytecode.Invokespecial || name != classfile.Constructor) {
		v.fail("Illegal call to internal method")
	}
	parameters, result := v.signature(f.Second(f.Second(in.Index)))
	for _, t := range slices.Backward(parameters) {
		v.pop(t)
	}
	if in.Op.HasReceiver() {
		switch owner := v.class(f.First(in.Index)); {
		case name[0] == '<':
			v.construct(in, owner)
		case in.Op == bytecode.Invokespecial:
			v.checkSpecialOwner(in, owner)
			v.pop(v.current)
		case in.Op == bytecode.Invokevirtual:
			v.checkProtected(in, owner, v.pop(owner))
		default:
			v.pop(owner)
		}
	}
	if result != top {
		v.push(result)
	}
}

func (v *verifier) checkSpecialOwner(in *bytecode.Instruction, owner vtype) {
	f := v.file
	if owner == v.current || v.name(owner) == f.SuperName() {
		return
	}
	v.spend(f.Interfaces.Len())
	for index := range f.Interfaces.All() {
		if v.class(index) == owner {
			return
		}
	}
	if !v.assignable(v.current, owner) {
		v.fail("Bad invokespecial instruction: current class isn't assignable to reference class.")
	}
	if f.Tag(in.Index) == classfile.TagInterfaceMethodref {
		v.fail("Bad invokespecial instruction: interface method reference is in an indirect superinterface.")
	}
}

// construct applies a constructor's call to the object on top of the stack.
func (v *verifier) construct(in *bytecode.Instruction, owner vtype) {
	switch receiver := v.popAny(); {
	case receiver == uninitializedThis:
		if owner != v.current && v.name(owner) != v.file.SuperName() {
			v.mismatch("Bad <init> method call", owner, v.describe(v.current))
		}
		v.initialize(receiver, v.current)
	case receiver >= uninitialized && !receiver.isNamed():
		if created := v.class(bytecode.Decode(v.method.Code, int(receiver-uninitialized)).Index); created != owner {
			v.mismatch("Call to wrong <init> method", owner, v.describe(created))
		}
		v.checkProtected(in, owner, owner)
		v.initialize(receiver, owner)
	default:
		v.mismatch("Bad operand type when invoking <init>", receiver, "an uninitialized object")
	}
}
