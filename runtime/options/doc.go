// Package options holds what a VM is told before it starts: the table of -XX flags and [Options].
//
// It imports only the standard library, so any package may read a flag. An Options is filled in by
// [Options.Apply], closed by [Options.Finish], and from then on only read, from any thread.
//
// To add a flag, add a constant and a row in table.go, then run "go test ./runtime/options -update",
// which rewrites the tables in docs/options.md.
package options
