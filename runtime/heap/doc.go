// Package heap allocates and collects Java objects.
//
// It imports layout, options and machine, and knows threads, classes and code only as [Roots], [WeakRoots] and
// [Unloader]. The spaces, from low addresses to high:
//
//	pinned     mirrors and constant arrays; never moved, freed only after [Heap.Disown]
//	image      what [Heap.Freeze] saved; never moved or freed
//	old        grows upward; compacted by a full collection
//	large      grows downward; never moved; young until it has survived
//	young      a survivor space, eden and another survivor space; copied by a young collection
//
// So one comparison tells that a reference cannot be young. Between collections, every place outside the young
// objects that refers to one lies under a dirty card, or in an instance that starts under one.
//
// A class lives as long as its mirror. An object keeps its class's mirror alive, and a mirror keeps those of its
// supertypes, its element type and its array type.
//
// docs/memory.md describes the policy.
package heap
