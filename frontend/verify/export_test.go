package verify

import "cortado/frontend/classfile"

// Infer verifies a class of any version without its stack maps.
func Infer(file *classfile.File, hierarchy Hierarchy) error {
	var v verifier
	v.reset(file, hierarchy)
	v.inferring = true
	return v.verifyMethods()
}
