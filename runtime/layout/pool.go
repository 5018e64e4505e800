package layout

import "cortado/frontend/bytecode"

// A ConstantPool is a class's constants, with what has been resolved of them.
type ConstantPool struct {
	Entries Span[Constant]
}

// A Constant is an entry of a ConstantPool.
type Constant struct {
	Descriptor Link[Symbol]
	Kind       bytecode.Kind
}

// Descriptor returns the descriptor of a field, method, call site or dynamic constant.
func (p *ConstantPool) Descriptor(index uint16) string {
	return p.Entries.Slice()[index].Descriptor.Get().String()
}

// ConstantKind returns what ldc pushes for an entry.
func (p *ConstantPool) ConstantKind(index uint16) bytecode.Kind { return p.Entries.Slice()[index].Kind }
