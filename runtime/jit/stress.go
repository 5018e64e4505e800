package jit

import (
	"math/rand/v2"
	"time"
)

// stress is -XX:+StressDeopt: again and again it stops the world wherever that is, and has about half of the compiled
// frames deoptimise when they go on. Their code stays in use.
func (j *JIT) stress() {
	const longestPause = 2 * time.Millisecond
	t, err := j.vm.NewThread(1)
	for err == nil {
		time.Sleep(rand.N(longestPause)) //nolint:gosec // no secret depends on it
		err = t.Run(func() { t.StopTheWorld(j.deoptimizeSomeFrames) })
	}
}

func (j *JIT) deoptimizeSomeFrames() {
	for t, a := range j.compiledFrames {
		if rand.N(2) == 0 { //nolint:gosec // no secret depends on it
			t.Redirect(a)
		}
	}
}
