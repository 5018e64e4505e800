// Package class loads, links and initialises classes, and resolves the references between them, as chapter 5 of the
// JVM specification lays down.
//
// All that it knows is in records of package layout, inside the reservation; a [System] holds only locks, buffers
// and the files of classes that are yet to be verified. One lock guards its tables. That lock is never held across a
// safepoint, so the collector and the compiler may take it too.
//
// archive.go explains how records are kept from one run to the next, and apppath.go when the class path is read
// without calling its loader.
//
// Resolution is written once for two kinds of caller. With a thread it loads classes, runs Java code and throws.
// The Find methods run the same code without a thread, and give up where it would do any of those.
package class
