// Package vm assembles a Java virtual machine from the rest of the runtime, boots the JDK in it and runs programs.
// It is the Go API, and all that the launcher calls.
package vm
