// Package invoke holds the natives of java.lang.invoke, and those of StackWalker, whose frames are MemberNames.
//
// A resolved MemberName holds the ID of its method or field in a hidden field, layout.Globals.MemberTarget. Its clazz is
// that member's holder or a subtype, which keeps the member from being unloaded.
package invoke
