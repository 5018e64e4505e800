//go:build go1.27

package thread

// The offsets that tick.go describes are not known for this release of Go, which costs some speed.
const (
	countsTurns  = false
	processorOfM = 0
	turnsOfP     = 0
)
