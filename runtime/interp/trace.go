package interp

import (
	"cortado/runtime/layout"
	"cortado/runtime/options"
	"cortado/runtime/thread"
)

// traces reports whether -XX:+TraceFrames applies to m.
func (in *Interpreter) traces(m *layout.Method) bool {
	o := in.vm.Options
	return o.Bool(options.TraceFrames) && o.Prints(options.TraceFrames, m.Holder.Get().JavaName(), m.Name.Get().String())
}

func serveTrace(*thread.Thread, *layout.ExitFrame) {}
