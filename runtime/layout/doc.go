// Package layout defines every offset, record and number that Go code and generated code share.
//
// It imports only frontend/bytecode and frontend/classfile. Records live in the VM's reservation, outside Go's heap, and must never hold
// a Go pointer or an absolute address: they name each other with [Link] and [Span], and objects with [Ref]. The
// reservation is aligned to its size, so a pointer to anything inside it finds the base by masking. That is why a
// Link or Span works only in place: a copy on Go's stack has no base to find.
//
// docs/runtime.md gives the conventions that go with these definitions.
package layout
