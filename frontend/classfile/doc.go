// Package classfile reads, checks and writes class files.
//
// [File.Parse] only finds where the parts lie, and allocates nothing once a File has been used a few times.
// [File.Check] applies the format checks of JVMS 4.8, which the JDK's own classes may skip. Every accessor trusts
// its indexes, so a file from anywhere else must pass Check first.
//
// Each string and slice that an accessor returns is a view of File.Data: copy what must outlive those bytes.
// Strings are in modified UTF-8. The package imports only frontend/bytecode.
package classfile
