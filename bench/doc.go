// Package bench times Java programs under several settings of one or more VMs, and reports the results.
//
// An [Experiment] runs each program under each setting in turn, round after round, so that drift in the machine
// falls on all settings alike. A run that fails, hangs or prints other output than the rest never counts as a time.
// The VMs are separate processes: the package links none of the run-time, and the launcher links none of it.
package bench
