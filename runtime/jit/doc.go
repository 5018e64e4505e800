// Package jit decides what to compile, runs the compiler, and installs, invalidates and frees its code.
//
// A method's counters overflow into the policy, which queues it. A worker translates it, asking the VM only through an
// oracle that logs each answer as a fact. The result is a unit: code and facts that name classes and methods through
// one table, and so belong to no process. Installing a unit binds that table, checks the facts that can change, and
// registers those as assumptions. The warm cache stores units, and a later run installs one when asking its
// questions again gives the same answers.
//
// JIT.mu guards the queue and all installed code. It is taken only by a thread that holds the VM, and never held across
// a safepoint, so code that runs while the world is stopped needs no lock. Workers hold the VM only while they answer
// one question or install.
package jit
