// Package stubs generates the code that the interpreter and compiled methods share: the exit stub of each layout.Service,
// and each layout.Stub.
//
// A stub without a frame must not fault or call a service that walks the stack, because RBP is still its caller's. It may
// jump to an exit stub, or make a frame first.
package stubs
