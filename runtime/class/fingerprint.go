package class

import (
	"cortado/frontend/bytecode"
	"cortado/runtime/layout"
)

// Fingerprints name classes from one run to the next, so no two loaded classes may share one, and two classes with the
// same fingerprint must be laid out and trusted alike.

func mix(sum, part uint64) uint64 { return (sum^part)*0x9e3779b97f4a7c15 + sum>>29 }

// registerLocked finishes the fingerprint of a class that is about to be published, and files the class under it.
func (s *System) registerLocked(c *layout.Class) {
	sum := c.Fingerprint()
	if !c.Is(layout.ClassInImage) {
		const decisive = layout.ClassHidden | layout.ClassTrustedFinals | layout.ClassUnchecked
		sum = mix(sum, uint64(c.Loader.Get().Role)<<32|uint64(c.Traits&decisive))
		for super := c.Super.Get(); super != nil; super = super.Super.Get() {
			if super.Package.ID() == c.Package.ID() { // which decides what overrides what
				sum = mix(sum, super.Fingerprint())
			}
		}
	}
	// The first few copies of a class are told apart by their order, and any others for this run only.
	const orderedCopies = 32
	for copies := uint64(1); s.findFingerprintLocked(sum) != nil; copies++ {
		if sum = mix(sum, copies); copies >= orderedCopies {
			sum = mix(sum, uint64(s.tables.Loaded))
		}
	}
	c.SetFingerprint(sum)
	s.tables.Fingerprints.Add(s.boot.MutableArena.Get(), uint32(sum>>32), uint32(layout.IDOf(c)))
}

func (s *System) unregisterLocked(c *layout.Class) {
	removeValue(&s.tables.Fingerprints, uint32(c.Fingerprint()>>32), uint32(layout.IDOf(c)))
}

// FindFingerprint returns the class, interface or primitive type that has a fingerprint, or nil.
func (s *System) FindFingerprint(fingerprint uint64) *layout.Class {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.findFingerprintLocked(fingerprint)
}

func (s *System) findFingerprintLocked(fingerprint uint64) *layout.Class {
	if kind := fingerprint - 1; kind < uint64(bytecode.Ref) {
		return s.Primitive(bytecode.Kind(kind))
	}
	for row := range s.tables.Fingerprints.Matches(uint32(fingerprint >> 32)) {
		if c := layout.ID[layout.Class](row.Value).In(s.memory); c.Fingerprint() == fingerprint {
			return c
		}
	}
	return nil
}

// FindPolymorphic returns the form of invokeBasic or linkTo* that match accepts, or nil.
func (s *System) FindPolymorphic(match func(*layout.Method) bool) *layout.Method {
	s.lock.Lock()
	defer s.lock.Unlock()
	for _, row := range s.tables.Polymorphic.Rows() {
		if m := layout.ID[layout.Method](row.Value).In(s.memory); m != nil && match(m) {
			return m
		}
	}
	return nil
}
